"""What a team's processes share through Redis: stored downloads, locks, and small records that they change in turn.

Every key expires. Redis may be lost at any moment: a call then gives up within seconds, and the caller goes on alone.
"""

import json
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, TypeVar

from tieout.domain.errors import InvalidRequest

if TYPE_CHECKING:
    from redis import Redis
    from redis.client import Pipeline

PREFIX = "tieout:sources:"
KEPT_SECONDS = 86_400
TIMEOUT_SECONDS = 2
LOCK_SECONDS = 15  # so a killed holder delays the others no longer than this
Record = dict[str, Any]
Result = TypeVar("Result")
log = logging.getLogger(__name__)


class RedisLost(Exception):
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds  # since this process found it missing


class Shared:
    def __init__(self, url: str) -> None:
        if not find_spec("redis"):
            raise InvalidRequest(
                "team_not_installed",
                'TIEOUT_REDIS_URL needs the redis package. Run pip install ".[team]", or leave the setting out.',
            )
        self._url = url
        self._client: Redis | None = None
        self._opening = threading.Lock()
        self._lost_at: float | None = None
        self._retry_at = 0.0

    def get(self, key: str) -> bytes | None:
        with suppress(RedisLost), self._redis() as redis:
            return value if isinstance(value := redis.get(PREFIX + key), bytes) else None
        return None

    def put(self, key: str, value: bytes) -> None:
        with suppress(RedisLost), self._redis() as redis:
            redis.set(PREFIX + key, value, ex=KEPT_SECONDS)

    @contextmanager
    def exclusive(self, key: str) -> Iterator[None]:
        """Holds a lock across machines if it can. It goes ahead without one rather than wait long or fail."""
        from redis.exceptions import LockError

        held, gives_up = None, time.monotonic() + LOCK_SECONDS
        with suppress(RedisLost):
            while not (held := self._lock(key)) and time.monotonic() < gives_up:
                time.sleep(0.03)
        try:
            yield
        finally:
            if held:
                with suppress(RedisLost), self._redis(), suppress(LockError):  # it has expired
                    held.release()

    def change(self, key: str, edit: Callable[[Record, float], Result]) -> Result:
        """Lets `edit` alter a record atomically, given Redis's own time. It may be called more than once.

        A record that Redis may have forgotten within the last second, by restarting, begins as {"forgotten": time}.
        """

        def attempt(pipe: "Pipeline") -> Result:
            direct: Any = pipe  # until multi(), it answers at once
            stored, (seconds, micros) = direct.get(PREFIX + key), direct.time()
            now = seconds + micros / 1e6
            record = _record(stored) or ({"forgotten": now} if _has_just_started(direct) else {})
            result = edit(record, now)
            pipe.multi()
            if (text := json.dumps(record).encode()) != stored:
                pipe.set(PREFIX + key, text, ex=KEPT_SECONDS)
            return result

        with self._redis() as redis:
            result: Any = redis.transaction(attempt, PREFIX + key, value_from_callable=True)  # type: ignore[arg-type]
            return result  # type: ignore[no-any-return]

    def _lock(self, key: str) -> Any:
        with self._redis() as redis:
            lock = redis.lock(f"{PREFIX}lock:{key}", timeout=LOCK_SECONDS)
            return lock if lock.acquire(blocking=False) else None

    @contextmanager
    def _redis(self) -> Iterator["Redis"]:
        from redis.exceptions import RedisError

        started = time.monotonic()
        if (lost_at := self._lost_at) and started < self._retry_at:
            raise RedisLost(started - lost_at)
        try:
            yield self._opened()
        except (RedisError, OSError) as error:
            now = time.monotonic()
            if not self._lost_at:  # the error's text is left out, since it may hold the address
                log.warning("Redis cannot be used (%s). Going on with the local cache.", type(error).__name__)
            lost_at = self._lost_at = self._lost_at or now
            # A refused connection costs nothing to try again; silence costs a timeout each time.
            self._retry_at = now + min(10 * (now - started), 20)
            raise RedisLost(now - lost_at) from error
        self._lost_at = None

    def _opened(self) -> "Redis":
        from redis import Redis

        with self._opening:
            try:
                self._client = self._client or Redis.from_url(
                    self._url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS
                )
            except ValueError:
                raise InvalidRequest(
                    "bad_setting", "TIEOUT_REDIS_URL cannot be read. Write it as redis://:PASSWORD@HOST:6379/0."
                ) from None
            return self._client


def _record(stored: bytes | None) -> Record:
    with suppress(ValueError):
        if isinstance(record := json.loads(stored or b""), dict):
            return record
    return {}


def _has_just_started(redis: Any) -> bool:
    from redis.exceptions import ResponseError

    try:
        return bool(redis.info("server")["uptime_in_seconds"] < 2)
    except (ResponseError, KeyError):  # a hosted Redis may not tell
        return False
