"""One symbol's daily bars, and the view of them that a cutoff allows."""

from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

import numpy as np

from tieout.domain.errors import MissingData
from tieout.domain.facts import Listing
from tieout.domain.notices import NoticeCode
from tieout.domain.periods import DAY
from tieout.engine.maths.series import CALENDAR_DAYS_A_YEAR, NO_DAYS, TRADING_DAYS_A_YEAR, Days, Series, Values
from tieout.engine.maths.specials import regular_parts
from tieout.sources.calendars import WEEKDAYS, Calendar

PRICE_COLUMNS = ("open", "high", "low", "close", "adjusted")
PER_SHARE_COLUMNS = (*PRICE_COLUMNS, "dividends", "gains")


@dataclass(frozen=True)
class Note:
    """A warning for any window that touches these days."""

    text: str
    first: date = date.min
    last: date = date.max
    code: NoticeCode = "general"

    def touches(self, first: date, last: date) -> bool:
        return self.first <= last and first <= self.last


@dataclass(frozen=True)
class LiveBar:
    """A last bar whose session had not ended when it was fetched. Its price is not a close."""

    day: date
    price: float
    time: str
    current: bool = True  # False once it comes from a stale cache


@dataclass(frozen=True)
class History:
    """Oldest first. `columns` always has `close`, and may have the other PER_SHARE_COLUMNS, `volume` and `splits`.

    Prices count every listed split. `adjusted` counts dividends too, and `splits` is new shares per old, or 0.
    `gains` are a fund's payouts of capital gains, and are no part of `dividends`. A dividend that was lost is NaN.
    """

    listing: Listing
    source: str
    days: Days
    columns: dict[str, Values]
    notes: tuple[Note, ...] = ()
    no_total_return: tuple[Note, ...] = ()  # where `adjusted` must not be used, and why
    live: LiveBar | None = None
    share_basis: date | None = None
    days_a_year: int | None = TRADING_DAYS_A_YEAR
    native: "History | None" = None  # what it was converted from, at the rates in the column `rate`
    calendar: Calendar = WEEKDAYS
    missing: Days = field(default_factory=lambda: NO_DAYS)  # sessions with no usable close, after the last bar too
    breaks: Days = field(default_factory=lambda: NO_DAYS)  # jumps that may be splits which the source does not list

    @property
    def symbol(self) -> str:
        return self.listing.symbol

    def day(self, position: int) -> date:
        day: date = self.days[position].item()
        return day

    def position(self, day: date) -> int:
        """The index of the last bar on or before `day`, or -1 if there is none."""
        return int(np.searchsorted(self.days, np.datetime64(day), side="right")) - 1

    def series(self, column: str, first: date, last: date) -> Series:
        span = slice(int(np.searchsorted(self.days, np.datetime64(first))), self.position(last) + 1)
        faults = self.missing_in(first, last), _within(self.breaks, first + DAY, last)
        return Series(self.symbol, column, self.days[span], self.columns[column][span], self.days_a_year, *faults)

    @cached_property
    def regular_dividends(self) -> Values:
        """`dividends` without the special ones, as far as these bars can tell them."""
        own = self.native or self
        paid, closes = (own.series(name, date.min, date.max) for name in ("dividends", "close"))
        parts = regular_parts(paid, closes, pays_level=own.listing.kind == "equity" and "." not in own.symbol)
        return parts[np.searchsorted(own.days, self.days)] * self.columns.get("rate", 1)

    def missing_in(self, first: date, last: date) -> Days:
        return _within(self.missing, first, last)

    def missing_up_to(self, day: date) -> Days:
        """The sessions between that day and the last close on or before it, which would wrongly stand in for them."""
        position = self.position(day)
        return self.missing_in(self.day(position), day) if position >= 0 else NO_DAYS

    def split_factor_after(self, position: int) -> float:
        later = self.columns["splits"][position + 1 :] if "splits" in self.columns else np.empty(0)
        return float(later[later > 0].prod())

    def as_of(self, cutoff: date) -> "History":
        """The bars as they stood on `cutoff`: none later or unfinished, and later splits and dividends undone."""
        known = self.position(cutoff) + 1
        live = self.live if self.live and self.live.day <= cutoff else None
        end = known - 1 if live else known
        if end == 0:
            raise MissingData(
                "no_data",
                f"{self.symbol} has no prices on or before {cutoff}: its data runs from {self.day(0)} to "
                f"{self.day(-1)}. Use a later date.",
            )
        # A split that took effect in the unfinished session already counts, so that column keeps its last entry.
        columns = {name: values[: known if name == "splits" else end] for name, values in self.columns.items()}
        if (factor := self.split_factor_after(known - 1)) != 1:
            columns |= {name: columns[name] * factor for name in PER_SHARE_COLUMNS if name in columns}
            columns |= {"volume": columns["volume"] / factor} if "volume" in columns else {}
        if "adjusted" in columns and columns["adjusted"][-1] > 0:
            columns["adjusted"] = columns["adjusted"] * (columns["close"][-1] / columns["adjusted"][-1])
        return replace(
            self,
            listing=self.listing.model_copy(update={"first": self.day(0), "last": self.day(end - 1)}),
            days=self.days[:end],
            columns=columns,
            live=live if live and live.current else None,
            share_basis=cutoff if "splits" in columns else None,
            missing=self.missing_in(date.min, cutoff),
        )


def _within(days: Days, first: date, last: date) -> Days:
    return days[(days >= np.datetime64(first)) & (days <= np.datetime64(last))] if len(days) else days


def days_a_year(days: Days, listing: Listing) -> int | None:
    """252, or 365 for an asset that trades every day, or None if nearly all bars are weekly or sparser."""
    if len(days) > 2 and (np.diff(days).astype(int) > 4).mean() > 0.9:
        return None
    if len(days) < 14:
        return CALENDAR_DAYS_A_YEAR if listing.kind == "crypto" else TRADING_DAYS_A_YEAR
    # Two days in seven are weekends; an exchange that opens on Sundays has one in five.
    return CALENDAR_DAYS_A_YEAR if (~np.is_busday(days)).mean() > 0.24 else TRADING_DAYS_A_YEAR
