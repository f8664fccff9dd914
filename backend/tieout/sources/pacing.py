"""Keeps requests to one service polite: spaced out, retried with back-off, and stopped for a while after a failure.

The state is one record, kept in this process or, for a team, in Redis. The same rules work on either:

    due     when the token bucket will be full again
    places  until when each recent request counts against `most_a_second`
    rest    until when the service is left alone, and the error to give meanwhile

A process also keeps `answered`: when it sent the latest request that has been answered. And since each command is a
new process, a rest that the service asked for is written to a file as well.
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
SILENCES = ("network", "timeout")
LULL_SECONDS, PROBE_SECONDS = 60, 2
Result = TypeVar("Result")


class Pacer:
    def __init__(
        self,
        interval: float = 0.2,
        burst: int = 1,
        most_a_second: int | None = None,
        back_off: tuple[float, ...] = (0.5, 1.5),
        patience: float = 8.0,
        rest: float = 15.0,
        refusals: Mapping[str, float] | None = None,
        longest_wait: float = math.inf,
        probes: bool = False,
        remembered: Collection[str] = ("rate_limited",),
    ) -> None:
        """After a lull, `burst` requests may start together. From then on they are `interval` seconds apart.

        The service receives no more than `most_a_second` in any second, however they are delayed on the way.
        No retry starts after `patience` seconds. After a last failure, calls fail at once for `rest` seconds.
        `refusals` are the error codes that are never retried, each with a rest of its own. A call whose turn is more
        than `longest_wait` seconds away fails instead of waiting. With `probes`, the first call after a lull goes
        alone, so that a refusal costs one request and not a burst. The rests of `remembered` codes outlast the process.
        """
        self._interval, self._burst, self._most_a_second = interval, burst, most_a_second
        self._back_off, self._patience, self._rest = back_off, patience, rest
        self._refusals, self._longest_wait = refusals or {}, longest_wait
        self._under_way = threading.Semaphore(max(burst, 4))
        self._lock = threading.Lock()
        self._own: Record = {}
        self._shared: Shared | None = None
        self._key = ""
        self._probe = threading.Lock() if probes else None
        self._remembered = remembered
        self._rest_file: Path | None = None
        self._clock: Callable[[], float] = time.time

    def through(self, storage: Storage, service: str, clock: Callable[[], float] = time.time) -> "Pacer":
        """The same pace, kept together with every process that uses this Redis, and rests with all on this cache."""
        if self._key:
            return self
        joined = copy.copy(self)
        joined._shared, joined._key = storage.shared, f"pace:{service}"
        joined._rest_file, joined._clock = storage.folder / "rests" / service.replace(":", "-"), clock
        return joined

    def call(self, request: Callable[[], Result], takes_its_turns: bool = False) -> Result:
        """Work that sends several requests `takes_its_turns`: it puts `turn` around each."""
        with self._under_way, self._alone_after_a_lull():
            started, waits = time.monotonic(), iter(self._back_off)
            while True:
                self._fail_if_told_to_rest()
                with nullcontext() if takes_its_turns else self.turn():
                    sent = time.monotonic()
                    try:
                        result = request()
                    except _Resting:
                        raise
                    except SourceUnavailable as error:
                        wait = None if error.code in self._refusals else next(waits, None)
                        # Silence on one request, while later ones were answered, is no outage.
                        is_alone = error.code in SILENCES and self._own.get("answered", -math.inf) > sent
                        if wait is None or (time.monotonic() - started > self._patience and not is_alone):
                            if not is_alone:
                                self.rest_after(error)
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
            self._own["answered"] = max(sent, self._own.get("answered", sent))

    @contextmanager
    def _alone_after_a_lull(self) -> Iterator[None]:
        def is_a_lull() -> bool:
            return bool(time.monotonic() - self._own.get("answered", -math.inf) > LULL_SECONDS)

        with ExitStack() as held:
            if self._probe and is_a_lull() and self._probe.acquire(timeout=PROBE_SECONDS):
                held.callback(self._probe.release)
                if not is_a_lull():  # the call before this one was answered
                    held.close()
            yield

    @contextmanager
    def turn(self) -> Iterator[None]:
        time.sleep(self._change(self._take_token))
        name = uuid4().hex
        while wait := self._change(partial(self._take_place, name)):
            time.sleep(wait)
        try:
            yield
        finally:
            if self._most_a_second:
                self._everywhere(partial(_leave_place, name))

    def _change(self, rule: Callable[[Record, float, bool], float]) -> float:
        """Applies a rule to the record in force. Its last argument says that the team's record is out of reach."""
        with self._lock:
            if not self._shared:
                return rule(self._own, time.monotonic(), False)
            _fail_if_resting(self._own, time.monotonic())
        try:
            return self._shared.change(self._key, lambda record, now: rule(record, now, False))
        except RedisLost as lost:
            with self._lock:
                now = time.monotonic()
                self._own["forgotten"] = now - lost.seconds
                return rule(self._own, now, True)

    def _everywhere(self, edit: Callable[[Record, float], None], with_team: bool = True) -> None:
        with self._lock:
            edit(self._own, time.monotonic())
        if self._shared and with_team:
            with suppress(RedisLost):
                self._shared.change(self._key, edit)

    def _take_token(self, record: Record, now: float, cut_off: bool) -> float:
        """The seconds until it may be used."""
        _fail_if_resting(record, now)
        interval = max(self._interval, INTERVAL_WITHOUT_REDIS) if cut_off else self._interval
        due = max(now, record.get("due", now))
        wait: float = max(due - now - (self._burst - 1) * interval, 0)
        if wait > self._longest_wait:
            raise SourceUnavailable(
                "rate_limited", f"It allows one request in {interval:g} seconds. Ask again in a moment."
            )
        record["due"] = due + interval
        return wait

    def _take_place(self, name: str, record: Record, now: float, cut_off: bool) -> float:
        """Zero, or the seconds after which to try again."""
        _fail_if_resting(record, now)  # another caller may have been refused meanwhile
        if not self._most_a_second:
            return 0
        places = {other: until for other, until in record.get("places", {}).items() if until > now}
        free_at: float = record.get("forgotten", -math.inf) + 1  # before that, every place may have been taken
        if len(places) >= (1 if cut_off else self._most_a_second):
            free_at = max(free_at, min(places.values()))
        if free_at > now:
            return min(free_at - now, 0.5)
        record["places"] = places | {name: now + ARRIVAL_SECONDS}
        return 0

    def rest_after(self, error: SourceUnavailable) -> None:
        seconds = self._refusals.get(error.code, self._rest)

        def rest(record: Record, now: float) -> None:
            until = now + seconds
            if "rest" not in record or record["rest"][0] <= until:
                record["rest"] = [until, error.code, error.message]

        # A garbled reply concerns one request, silence one machine, and a refusal the whole team.
        if error.code != "bad_reply":
            self._everywhere(rest, with_team=error.code == "rate_limited")
        if self._rest_file and error.code in self._remembered:
            with suppress(OSError):
                self._rest_file.parent.mkdir(parents=True, exist_ok=True)
                self._rest_file.write_text(json.dumps([self._clock(), seconds, error.code, error.message]))

    def _fail_if_told_to_rest(self) -> None:
        if self._rest_file:
            with suppress(OSError, ValueError, TypeError):
                since, seconds, code, message = json.loads(self._rest_file.read_text())
                if 0 <= self._clock() - since < seconds:
                    raise _Resting(code, message)


class _Resting(SourceUnavailable):
    """No request was sent, so there is nothing to retry, and the rest grows no longer."""


def _leave_place(name: str, record: Record, now: float) -> None:
    """The request arrived at the latest now, so one that starts a second later cannot share a second with it."""
    if name in record.get("places", ()):
        record["places"][name] = now + 1


def _fail_if_resting(record: Record, now: float) -> None:
    if "rest" in record and now < record["rest"][0]:
        raise _Resting(*record["rest"][1:])
