"""Fiscal periods in words: `FY2024`, `FY2025-Q2`, `ttm`, `last_8_quarters`. Only a company's reports can date them."""

import re
from datetime import date

from tieout.domain.facts import Fact
from tieout.domain.periods import between, long_date

TRAILING = "ttm"
FISCAL_FORMS = (
    "ttm, FY2024, FY2025-Q2, FY2021..FY2024, last_5_years, last_8_quarters, year_ended:2024-09-28, on:2024-01-15"
)
NAME = re.compile(r"FY(\d{4})(?:-Q([1-4]))?")
_CALENDAR = re.compile(r"(?:year|quarter):(.+)")


def as_fiscal(period: str) -> str:
    """For filed figures a bare year or quarter is the fiscal one."""
    if calendar := _CALENDAR.fullmatch(period):
        return f"FY{calendar[1].upper()}"
    return {
        "last_12_months": TRAILING,
        "latest": TRAILING,
        "previous_year": "last_1_years",
        "previous_quarter": "last_1_quarters",
    }.get(period, period)


def name_of(period: str) -> str | None:
    """As in "fiscal 2024" and "Q2 of fiscal 2025"."""
    named = NAME.fullmatch(period)
    return named and f"{f'Q{named[2]} of ' if named[2] else ''}fiscal {named[1]}"


def shifted(name: str, quarters: int) -> str:
    """The year or quarter so many quarters after one such as FY2024-Q4."""
    named = NAME.fullmatch(name)
    assert named
    year, quarter = divmod(int(named[1]) * 4 + int(named[2] or 1) - 1 + quarters, 4)
    return f"FY{year}-Q{quarter + 1}" if named[2] else f"FY{year}"


def is_a_run(period: str) -> bool:
    """Whether it can stand for more than one report."""
    return ".." in period or bool(re.match(r"last_(?!1_)", period))


def describe(fact: Fact, in_full: bool) -> str:
    """In full it is the company's own name for the period, with its dates. Else it is what fits several companies."""
    assert fact.end
    own = name_of(str(fact.params.get("fiscal", "")))
    shared = _SHARED.get(fact.period) if not fact.params.get("cut_short") else None
    if not in_full and (words := shared or name_of(fact.period)):
        return f"{'in' if fact.start else 'at the end of'} {words}"
    form, _, day = fact.period.partition(":")
    if not in_full and form in _OF_A_DAY:
        return f"{_OF_A_DAY[form]} {long_date(date.fromisoformat(day))}"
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


def is_of(fact: Fact, period: str) -> bool:
    """Whether a filed fact is of a period as a text names it."""
    period = as_fiscal(period)
    form, _, days = period.partition(":")
    if form == "range" or form.endswith("_ended"):
        return period == fact.period or _has_the_dates(fact, form, days)
    if form == "on" and ((not fact.start and days == str(fact.end)) or fact.period.endswith(f"_ended:{days}")):
        return True
    return period == fact.params.get("fiscal") or (period == fact.period and not fact.params.get("cut_short"))


def _has_the_dates(fact: Fact, form: str, days: str) -> bool:
    if form == "range":
        return days.endswith(f"{fact.start or ''}..{fact.end}")  # a balance is of its last day
    is_a_year = not fact.start or not fact.end or (fact.end - fact.start).days > 350
    return days == str(fact.end) and (not fact.start or is_a_year == (form == "year_ended"))


def short_name(fact: Fact) -> str:
    """For a chart's axis: "FY2025 Q2"."""
    name = str(fact.params.get("fiscal", fact.period))
    return name.replace("-", " ") if NAME.fullmatch(name) else ""
