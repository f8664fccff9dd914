"""What Yahoo says of a company today. It keeps no history, so none of this is given to a past-dated run."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

from tieout.domain.errors import Withheld
from tieout.domain.notices import Notice
from tieout.domain.symbols import MINOR_CURRENCIES, tidy_name


@dataclass(frozen=True)
class Member:
    """One of an industry's or a sector's largest companies."""

    symbol: str
    market_cap: float | None  # in dollars


@dataclass(frozen=True)
class Profile:
    modules: dict[str, Any]
    day: date  # on which it was fetched
    warnings: tuple[Notice, ...] = ()

    def at(self, path: str) -> Any:
        found: Any = self.modules
        for key in path.split("."):
            if isinstance(found, list) and key.isdecimal():
                found = dict(enumerate(found)).get(int(key))
            else:
                found = found.get(key) if isinstance(found, dict) else None
        return found

    def number(self, path: str) -> float | None:
        return number(self.at(path))

    def text(self, path: str) -> str | None:
        return tidy_name(text) or None if isinstance(text := self.at(path), str) else None

    def rows(self, path: str) -> list["Profile"]:
        return (
            [Profile(row, self.day) for row in rows if isinstance(row, dict)]
            if isinstance(rows := self.at(path), list)
            else []
        )

    def figure(self, name: str) -> float | date:
        """The value that a catalogue entry's `profile` names."""
        value = _FIGURES[name](self) if name in _FIGURES else self.number(name)
        if value is None:
            raise Withheld("Yahoo gives none")
        return value


def number(value: Any) -> float | None:
    """Yahoo sends a number bare, or as {raw, fmt}."""
    value = value.get("raw") if isinstance(value, dict) else value
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else None


def day_of(value: Any) -> date | None:
    seconds = number(value)
    return datetime.fromtimestamp(seconds, UTC).date() if seconds and 0 < seconds < 1e10 else None


def _next_ex_date(profile: Profile) -> date:
    """The next ex-dividend date. Yahoo repeats the last one until a new one is declared."""
    day = day_of(profile.at("calendarEvents.exDividendDate")) or day_of(profile.at("summaryDetail.exDividendDate"))
    return _still_to_come(day, profile)


def _still_to_come(day: date | None, profile: Profile) -> date:
    if not day or day < profile.day:
        raise Withheld("Yahoo lists none that is still to come")
    return day


def _forward_yield(profile: Profile) -> float | None:
    """Yahoo gives 0.40% as 0.40 in one reply and as 0.004 in another, so the dividend and the price settle which."""
    stated, rate, price = (
        profile.number(f"summaryDetail.{key}") for key in ("dividendYield", "dividendRate", "previousClose")
    )
    if not (stated and rate and price):
        return None
    # Beside a price in pence, the dividend is in pounds.
    implied = rate / price * (100 if profile.at("summaryDetail.currency") in MINOR_CURRENCIES else 1)
    if value := next((each for each in (stated, stated / 100) if 0.5 < each / implied < 2), None):
        return value
    raise Withheld("Yahoo's figure does not agree with its own dividend and price")


def _next_report_date(profile: Profile) -> date:
    """The next report date, or the first day of the range that Yahoo gives."""
    return _still_to_come(day_of(profile.at("calendarEvents.earnings.earningsDate.0")), profile)


def _forward_pe(profile: Profile) -> float | None:
    if (value := profile.number("defaultKeyStatistics.forwardPE")) and value <= 0:
        raise Withheld("analysts expect a loss")
    if profile.at("summaryDetail.currency") != profile.at("financialData.financialCurrency"):
        raise Withheld("its price and its accounts are in different units")
    return value


_FIGURES: dict[str, Callable[[Profile], float | date | None]] = {
    "next_ex_date": _next_ex_date,
    "forward_dividend_yield": _forward_yield,
    "next_report_date": _next_report_date,
    "forward_pe": _forward_pe,
    "short_interest_date": lambda profile: day_of(profile.at("defaultKeyStatistics.dateShortInterest")),
}
