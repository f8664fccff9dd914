"""What a source returns, and the cache of parsed replies behind it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

from tieout.domain.errors import MissingData
from tieout.domain.notices import Notice
from tieout.sources.cache import DiskCache, Entry, Served

MINUTE, HOUR, DAY = 60, 3_600, 86_400
FOR_EVER = math.inf
FRESH_WHEN_MISSING = 10 * MINUTE
Json = dict[str, Any]
Value = TypeVar("Value")


@dataclass(frozen=True)
class Fetched(Generic[Value]):
    value: Value
    warnings: tuple[Notice, ...] = ()


class ParsedCache:
    """Caches a service's parsed replies. Callers share each value, so none may change it."""

    def __init__(self, cache: DiskCache, service: str, clock: Callable[[], float]) -> None:
        self._cache, self._service, self._clock = cache, service, clock

    def get(
        self, key: str, subject: str, fresh_for: Callable[[float], float], download: Callable[[], Json]
    ) -> Fetched[Json]:
        """`fresh_for` gives the seconds that a value lasts, from the moment it was fetched."""

        def is_fresh(entry: Entry) -> bool:
            lasts = FRESH_WHEN_MISSING if "missing" in entry.about else fresh_for(entry.fetched)
            return lasts == FOR_EVER or 0 <= self._clock() - entry.fetched < lasts

        served = self._cache.get(key, is_fresh, lambda: self._entry(download))
        if "missing" in served.entry.about:
            raise served.stale_because or MissingData(*served.entry.about["missing"])
        return Fetched(served.entry.about["value"], (*served.warnings, *self._staleness(subject, served)))

    def _entry(self, download: Callable[[], Json]) -> Entry:
        started = self._clock()
        try:
            return Entry(started, {"value": download()})
        except MissingData as error:
            return Entry(started, {"missing": [error.code, error.message]})

    def _staleness(self, subject: str, served: Served) -> list[Notice]:
        if not served.stale_because:
            return []
        origin = from_the_cache(served.entry, self._clock())
        return [Notice(f"{self._service}'s {subject} come {origin}. {served.stale_because}", "stale_cache")]


def from_the_cache(entry: Entry, now: float) -> str:
    stamp = datetime.fromtimestamp(entry.fetched, UTC).strftime("%Y-%m-%d %H:%M UTC")
    return f"from the cache, which is {_age_in_words(now - entry.fetched)} old (saved {stamp})"


def _age_in_words(seconds: float) -> str:
    unit, size = ("day", DAY) if seconds >= 2 * DAY else ("hour", HOUR) if seconds >= 2 * HOUR else ("minute", MINUTE)
    count = max(int(seconds // size), 1)
    return f"1 {unit}" if count == 1 else f"{count} {unit}s"
