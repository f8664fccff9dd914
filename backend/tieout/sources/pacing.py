"""Keeps requests to one service polite: spaced out, retried with back-off, and stopped for a while after a failure."""

import random
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from tieout.domain.errors import SourceUnavailable

Result = TypeVar("Result")


class Pacer:
    def __init__(
        self,
        interval: float = 0.2,
        at_once: int = 4,
        back_off: tuple[float, ...] = (0.5, 1.5),
        patience: float = 8.0,
        rest: float = 15.0,
    ) -> None:
        """No retry starts after `patience` seconds. After a last failure, calls fail at once for `rest` seconds."""
        self._interval, self._back_off, self._patience, self._rest = interval, back_off, patience, rest
        self._slots = threading.Semaphore(at_once)
        self._lock = threading.Lock()
        self._next_start = 0.0
        self._failure: tuple[float, SourceUnavailable] | None = None

    def call(self, request: Callable[[], Result]) -> Result:
        with self._slots:
            started, waits = time.monotonic(), iter(self._back_off)
            while True:
                self._wait_for_turn()
                try:
                    return request()
                except SourceUnavailable as error:
                    wait = next(waits, None)
                    if wait is None or time.monotonic() - started > self._patience:
                        # A garbled reply concerns one request; a refusal or silence concerns them all.
                        if error.code != "bad_reply":
                            self._failure = (time.monotonic(), error)
                        raise
                    time.sleep(wait * random.uniform(1, 1.25))

    def _wait_for_turn(self) -> None:
        with self._lock:
            now = time.monotonic()
            if self._failure and now - self._failure[0] < self._rest:
                raise SourceUnavailable(self._failure[1].code, self._failure[1].message)
            start = max(now, self._next_start)
            self._next_start = start + self._interval
        time.sleep(start - now)
