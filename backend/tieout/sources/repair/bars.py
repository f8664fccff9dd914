"""The bars under repair, and what has been found out about them."""

import math
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from tieout.domain.facts import Listing
from tieout.engine.maths.series import NO_DAYS, Days, Values
from tieout.sources.calendars import Calendar
from tieout.sources.history import PRICE_COLUMNS, Note

LIQUID = 100_000  # shares a day, at which a listing trades in every session
SUSPECT_MOVE = math.log(1.85)  # a real day is rarely larger, and a 2-for-1 split is
# A move of 18 times the usual one should bring 3 times the usual range or volume, within these bounds.
LEAP_PER_SIGN, BUSY = 6, (1.5, 5)
REACH = 30  # bars on either side, which tell what is usual


@dataclass
class Bars:
    listing: Listing
    days: Days
    columns: dict[str, Values]
    calendar: Calendar
    notes: list[Note] = field(default_factory=list)
    no_total_return: list[Note] = field(default_factory=list)
    missing: Days = field(default_factory=lambda: NO_DAYS)
    breaks: Days = field(default_factory=lambda: NO_DAYS)

    @property
    def close(self) -> Values:
        return self.columns["close"]

    @property
    def factor(self) -> Values:
        """What the adjusted close takes off for later dividends. It steps up on each ex-date, and is else level."""
        return self.columns["adjusted"] / self.close

    def day(self, position: int) -> date:
        day: date = self.days[position].item()
        return day

    def note(self, text: str, first: int, last: int) -> None:
        self.notes.append(Note(f"{self.listing.symbol}: {text}", self.day(first), self.day(last)))

    def events(self, column: str) -> list[int]:
        return [int(position) for position in np.flatnonzero(self.columns.get(column, np.empty(0)) > 0) if position]

    def log_moves(self) -> Values:
        """Each bar's move from the one before, with any dividend added back."""
        worth = self.close[1:] + (self.columns["dividends"][1:] if "dividends" in self.columns else 0)
        return np.concatenate([[0.0], np.log(worth / self.close[:-1])])

    def rescale(self, factors: Values) -> None:
        """Multiply the prices. The adjusted close follows only if it shared the fault."""
        for name in PRICE_COLUMNS:
            if name in self.columns and (name != "adjusted" or self._adjusted_shares(factors)):
                self.columns[name] = self.columns[name] * factors

    def _adjusted_shares(self, factors: Values) -> bool:
        logs = np.log(self.columns["adjusted"])
        return bool(np.nansum(np.abs(np.diff(logs + np.log(factors)))) < np.nansum(np.abs(np.diff(logs))))

    def keep(self, kept: np.ndarray) -> None:
        """Drops the other bars. Their dividends and splits pass to the next that is kept."""
        places = np.flatnonzero(kept)
        for name in ("dividends", "gains", "splits"):
            events = self.columns.get(name, np.empty(0))
            for position in np.flatnonzero(events > 0):
                later = int(np.searchsorted(places, position))
                # Earlier prices count a split already, so one that no bar follows must still be listed.
                if not kept[position] and (later < len(places) or name == "splits"):
                    heir = places[min(later, len(places) - 1)]
                    # A row that was filled forward may repeat the event of the row before it.
                    if not (position and events[position - 1] == events[position]):
                        events[heir] = events[heir] or events[position]
        self.days = self.days[kept]
        self.columns = {name: values[kept] for name, values in self.columns.items()}

    def usual(self, values: Values, first: int, last: int) -> float:
        """The median on either side of these bars; NaN where there is none."""
        around = np.concatenate([values[max(first - REACH, 0) : first], values[last + 1 : last + 1 + REACH]])
        return float(np.median(known)) if len(known := around[np.isfinite(around)]) else np.nan

    def is_busy(self, place: int) -> bool | None:
        """Whether the range or volume bears out a large move. None if the rows have neither."""
        high, low, volume = (self.columns.get(name, self.close * np.nan) for name in ("high", "low", "volume"))
        with np.errstate(all="ignore"):
            leap, *signs = (
                each[place] / self.usual(each, place, place)
                for each in (np.abs(self.log_moves()), np.log(high / low), volume)
            )
        known = [each for each in signs if np.isfinite(each)]
        return bool(max(known) > np.clip(leap / LEAP_PER_SIGN, *BUSY)) if known else None

    def may_hide_a_split(self, place: int) -> bool:
        """Whether the source lists no splits, and the close jumps as it would at one."""
        is_a_leap = abs(math.log(self.close[place] / self.close[place - 1])) > SUSPECT_MOVE
        return is_a_leap and self.listing.kind in ("equity", "fund") and "splits" not in self.columns


def runs_of(flags: np.ndarray) -> list[tuple[int, int]]:
    """The first and last position of each stretch that is true."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [(int(first), int(after) - 1) for first, after in zip(edges[::2], edges[1::2], strict=True)]
