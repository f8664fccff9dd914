"""Keeps requests to one service polite: spaced out, retried with back-off, and stopped for a while after a failure.

The state is one record, kept in this process or, for a team, in Redis. The same rules work on either:

    due     when the token bucket will be full again
    places  until when each recent request counts against `most_a_second`
    rest    when the cool-down ends, and the error to give meanwhile

A process also keeps `answered`: when it sent the latest request that has been answered. And since each command is a
new process, a cool-down that the service asked for is written to a file as well.
"""

import copy
import json
import math
import random
import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from tieout.domain.errors import MissingData, SourceUnavailable
from tieout.sources.shared import Record, RedisLost, Shared
from tieout.sources.storage import Storage

INTERVAL_WITHOUT_REDIS = 1.0  # a process cannot tell how many others there are
ARRIVAL_SECONDS = 10  # a request has arrived by then or never will, so a killed process gives up its places
NO_REPLY_CODES = ("network", "timeout")
IDLE_SECONDS, PROBE_SECONDS = 60, 2
Result = TypeVar("Result")


class Pacer:
    def __init__(
        self,
        interval: float = 0.2,
        burst: int = 1,
        most_a_second: int | None = None,
        back_off: tuple[float, ...] = (0.5, 1.5),
        patience: float = 8.0,
        cool_down: float = 15.0,
        refusals: Mapping[str, float] | None = None,
        longest_wait: float = math.inf,
        probes: bool = False,
        remembered: Collection[str] = ("rate_limited",),
    ) -> None:
        """After a pause, `burst` requests may start together. From then on they are `interval` seconds apart.

        The service receives no more than `most_a_second` in any second, however they are delayed on the way.
        No retry starts after `patience` seconds. After a last failure, calls fail at once for `cool_down` seconds.
        `refusals` are the error codes that are never retried, each with its own cool-down. A call whose turn is more
        than `longest_wait` seconds away fails instead of waiting. With `probes`, the first call after an idle
        minute goes alone, so that a refusal costs one request and not a burst. The cool-downs of `remembered` codes
        outlast the process.
        """
        self._interval, self._burst, self._most_a_second = interval, burst, most_a_second
        self._back_off, self._patience, self._cool_down = back_off, patience, cool_down
        self._refusals, self._longest_wait = refusals or {}, longest_wait
        self._in_flight = threading.Semaphore(max(burst, 4))
        self._lock = threading.Lock()
        self._local: Record = {}
        self._shared: Shared | None = None
        self._key = ""
        self._probe = threading.Lock() if probes else None
        self._remembered = remembered
        self._cool_down_file: Path | None = None
        self._clock: Callable[[], float] = time.time

    def shared_through(self, storage: Storage, service: str, clock: Callable[[], float] = time.time) -> "Pacer":
        """A copy that shares its pace through Redis, and its cool-downs through the cache's folder."""
        if self._key:
            return self
        joined = copy.copy(self)
        joined._shared, joined._key = storage.shared, f"pace:{service}"
        joined._cool_down_file, joined._clock = storage.folder / "rests" / service.replace(":", "-"), clock
        return joined

    def call(self, request: Callable[[], Result], paces_itself: bool = False) -> Result:
        """Runs a request, paced and retried. Work that `paces_itself` puts `turn` around each of its requests."""
        with self._in_flight, self._probe_after_idle():
            started, waits = time.monotonic(), iter(self._back_off)
            while True:
                self._fail_if_cool_down_is_saved()
                with nullcontext() if paces_itself else self.turn():
                    sent = time.monotonic()
                    try:
                        result = request()
                    except _CoolingDown:
                        raise
                    except SourceUnavailable as error:
                        wait = None if error.code in self._refusals else next(waits, None)
                        # Silence on one request, while later ones were answered, is no outage.
                        is_isolated = error.code in NO_REPLY_CODES and self._local.get("answered", -math.inf) > sent
                        if wait is None or (time.monotonic() - started > self._patience and not is_isolated):
                            if not is_isolated:
                                self.cool_down_after(error)
                            raise
                    except MissingData:
                        self._note_answer(sent)
                        raise
                    else:
                        self._note_answer(sent)
                        return result
                time.sleep(wait * random.uniform(1, 1.25))

    def _note_answer(self, sent: float) -> None:
        with self._lock:
            self._local["answered"] = max(sent, self._local.get("answered", sent))

    @contextmanager
    def _probe_after_idle(self) -> Iterator[None]:
        def is_idle() -> bool:
            return bool(time.monotonic() - self._local.get("answered", -math.inf) > IDLE_SECONDS)

        with ExitStack() as held:
            if self._probe and is_idle() and self._probe.acquire(timeout=PROBE_SECONDS):
                held.callback(self._probe.release)
                if not is_idle():  # the call before this one was answered
                    held.close()
            yield

    @contextmanager
    def turn(self) -> Iterator[None]:
        time.sleep(self._apply(self._take_token))
        name = uuid4().hex
        while wait := self._apply(partial(self._take_slot, name)):
            time.sleep(wait)
        try:
            yield
        finally:
            if self._most_a_second:
                self._edit_local_and_shared(partial(_release_slot, name))

    def _apply(self, rule: Callable[[Record, float, bool], float]) -> float:
        """Applies a rule to the shared record, or else the local one. Its last argument says if Redis is down."""
        with self._lock:
            if not self._shared:
                return rule(self._local, time.monotonic(), False)
            _fail_if_cooling_down(self._local, time.monotonic())
        try:
            return self._shared.change(self._key, lambda record, now: rule(record, now, False))
        except RedisLost as lost:
            with self._lock:
                now = time.monotonic()
                self._local["forgotten"] = now - lost.seconds
                return rule(self._local, now, True)

    def _edit_local_and_shared(self, edit: Callable[[Record, float], None], with_team: bool = True) -> None:
        with self._lock:
            edit(self._local, time.monotonic())
        if self._shared and with_team:
            with suppress(RedisLost):
                self._shared.change(self._key, edit)

    def _take_token(self, record: Record, now: float, redis_is_down: bool) -> float:
        """Takes a token from the bucket, and returns the seconds until it may be used."""
        _fail_if_cooling_down(record, now)
        interval = max(self._interval, INTERVAL_WITHOUT_REDIS) if redis_is_down else self._interval
        due = max(now, record.get("due", now))
        wait: float = max(due - now - (self._burst - 1) * interval, 0)
        if wait > self._longest_wait:
            raise SourceUnavailable(
                "rate_limited", f"It allows one request in {interval:g} seconds. Ask again in a moment."
            )
        record["due"] = due + interval
        return wait

    def _take_slot(self, name: str, record: Record, now: float, redis_is_down: bool) -> float:
        """Takes one of this second's slots and returns zero, or returns the seconds to wait for one."""
        _fail_if_cooling_down(record, now)  # another caller may have been refused meanwhile
        if not self._most_a_second:
            return 0
        places = {other: until for other, until in record.get("places", {}).items() if until > now}
        free_at: float = record.get("forgotten", -math.inf) + 1  # before that, every place may have been taken
        if len(places) >= (1 if redis_is_down else self._most_a_second):
            free_at = max(free_at, min(places.values()))
        if free_at > now:
            return min(free_at - now, 0.5)
        record["places"] = places | {name: now + ARRIVAL_SECONDS}
        return 0

    def cool_down_after(self, error: SourceUnavailable) -> None:
        seconds = self._refusals.get(error.code, self._cool_down)

        def extend(record: Record, now: float) -> None:
            until = now + seconds
            if "rest" not in record or record["rest"][0] <= until:
                record["rest"] = [until, error.code, error.message]

        # A garbled reply concerns one request, silence one machine, and a refusal the whole team.
        if error.code != "bad_reply":
            self._edit_local_and_shared(extend, with_team=error.code == "rate_limited")
        if self._cool_down_file and error.code in self._remembered:
            with suppress(OSError):
                self._cool_down_file.parent.mkdir(parents=True, exist_ok=True)
                self._cool_down_file.write_text(json.dumps([self._clock(), seconds, error.code, error.message]))

    def _fail_if_cool_down_is_saved(self) -> None:
        if self._cool_down_file:
            with suppress(OSError, ValueError, TypeError):
                since, seconds, code, message = json.loads(self._cool_down_file.read_text())
                if 0 <= self._clock() - since < seconds:
                    raise _CoolingDown(code, message)


class _CoolingDown(SourceUnavailable):
    """No request was sent, so there is nothing to retry, and the cool-down is not extended."""


def _release_slot(name: str, record: Record, now: float) -> None:
    """Frees the slot a second from now, since the request has reached the service by now."""
    if name in record.get("places", ()):
        record["places"][name] = now + 1


def _fail_if_cooling_down(record: Record, now: float) -> None:
    if "rest" in record and now < record["rest"][0]:
        raise _CoolingDown(*record["rest"][1:])
