"""Fiscal periods in words: `FY2024`, `FY2025-Q2`, `ttm`, `last_8_quarters`. Only a company's reports can date them."""

import re

from tieout.domain.facts import Fact
from tieout.domain.period import Period
from tieout.domain.periods import between, long_date

TRAILING = "ttm"
FISCAL_FORMS = (
    "ttm, FY2024, FY2025-Q2, FY2021..FY2024, last_5_years, last_8_quarters, year_ended:2024-09-28, on:2024-01-15"
)
NAME = re.compile(r"FY(\d{4})(?:-Q([1-4]))?")


def as_fiscal(period: str) -> str:
    return Period(period).as_fiscal


def name_of(code: str) -> str | None:
    """As in "fiscal 2024" and "Q2 of fiscal 2025"."""
    period = Period(code)
    if not period.is_a_fiscal_name:
        return None
    return f"{f'Q{period.quarter} of ' if period.quarter else ''}fiscal {period.year:04}"


def shifted(name: str, quarters: int) -> str:
    """The year or quarter so many quarters after one such as FY2024-Q4."""
    period = Period(name)
    assert period.is_a_fiscal_name
    year, quarter = divmod((period.year or 0) * 4 + (period.quarter or 1) - 1 + quarters, 4)
    return f"FY{year}-Q{quarter + 1}" if period.quarter else f"FY{year}"


def describe(fact: Fact, in_full: bool) -> str:
    """In full it is the company's own name for the period, with its dates. Else it is what fits several companies."""
    assert fact.end
    own = name_of(str(fact.params.get("fiscal", "")))
    shared = _SHARED.get(fact.period) if not fact.params.get("cut_short") else None
    if not in_full and (words := shared or name_of(fact.period)):
        return f"{'in' if fact.start else 'at the end of'} {words}"
    period = Period(fact.period)
    if not in_full and period.form in _OF_A_DAY:
        return f"{_OF_A_DAY[period.form]} {long_date(period.day)}"
    if not fact.start:
        return f"at the end of {own} ({long_date(fact.end)})" if own and in_full else f"on {long_date(fact.end)}"
    if own:
        return f"in {own} ({between(fact.start, fact.end)})" if in_full else f"in {own}"
    return (
        f"in the twelve months {between(fact.start, fact.end)}"
        if (fact.end - fact.start).days > 350
        else between(fact.start, fact.end)
    )


_OF_A_DAY = {
    "on": "as last reported on",
    "year_ended": "for the year that ends nearest",
    "quarter_ended": "for the quarter that ends nearest",
}
_SHARED = {
    TRAILING: "the trailing twelve months",
    "last_1_years": "the last fiscal year",
    "last_1_quarters": "the last fiscal quarter",
}


def is_of(fact: Fact, code: str) -> bool:
    """Whether a filed fact is of a period as a text names it."""
    period, own = Period(code).as_fiscal, Period(fact.period)
    if period.form == "range" or period.is_ended:
        return period == own or _has_the_dates(fact, period)
    is_its_last_day = (not fact.start and period.value == str(fact.end)) or (own.is_ended and own.value == period.value)
    if period.form == "on" and is_its_last_day:
        return True
    return period == fact.params.get("fiscal") or (period == own and not fact.params.get("cut_short"))


def _has_the_dates(fact: Fact, period: Period) -> bool:
    if period.form == "range":
        return period.value.endswith(f"{fact.start or ''}..{fact.end}")  # a balance is of its last day
    is_a_year = not fact.start or not fact.end or (fact.end - fact.start).days > 350
    return period.value == str(fact.end) and (not fact.start or is_a_year != period.is_a_quarter)


def short_name(fact: Fact) -> str:
    """For a chart's axis: "FY2025 Q2"."""
    name = str(fact.params.get("fiscal", fact.period))
    return name.replace("-", " ") if Period(name).is_a_fiscal_name else ""
