"""From a fiscal period in words to the periods of one company's reports."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import TYPE_CHECKING

from tieout.domain import fiscal
from tieout.domain.display import listed
from tieout.domain.errors import InvalidRequest, MissingData, SourceUnavailable, Withheld
from tieout.domain.limits import MAX_WINDOWS
from tieout.domain.period import Period
from tieout.domain.periods import Window, long_date
from tieout.engine.company.reports import company_of
from tieout.engine.market import Call

if TYPE_CHECKING:
    from tieout.sources.accounts import Books, FiscalPeriod

MOST_COUNTED = 999
NEAR_ITS_END = 10  # days: a 52-week year ends near a month's end, and not on it
HALF_A_QUARTER = 46


def checked(code: str) -> str:
    period = Period(code).as_fiscal
    with suppress(ValueError):
        if period.is_ended or period.form == "on":
            is_sound = str(period.day) == period.value
        elif period.form == "trailing":
            is_sound = period.length[0] <= MOST_COUNTED and period.length[1] in ("year", "quarter", "month")
        elif period.form == "range":
            is_sound = bool(period.value and period.window(date.max))
        else:
            is_sound = period.is_fiscal
        if is_sound:
            return period
    raise InvalidRequest("bad_period", f"{period!a:.60} is not a fiscal period. Use one of: {fiscal.FISCAL_FORMS}.")


def checked_as_one(code: str) -> str:
    if (period := Period(checked(code))).is_a_run or period.form == "on":
        raise InvalidRequest("bad_period", f"{period} is not one fiscal period. Give one such as FY2024 or FY2025-Q2.")
    return period


def name_of(period: "FiscalPeriod") -> str | None:
    if period.kind == "year":
        return f"FY{period.year}"
    return f"FY{period.year}-Q{period.quarter}" if period.kind == "quarter" and period.quarter else None


def periods_of(books: "Books", code: str) -> list["FiscalPeriod"]:
    """Oldest first. Raises Withheld where the reports hold none; a day gives any period that ends about then."""
    asked = Period(code)
    if asked.form == "ttm":
        return [books.trailing()]
    if asked.form == "on":
        day = asked.day
        return [each for each in (*books.years, *books.quarters) if abs((each.end - day).days) <= NEAR_ITS_END][:1]
    if asked.form == "latest_quarter":
        found = [each for each in books.quarters if each.quarter == asked.quarter][-1:]
        if found and (books.trailing().end - found[0].end).days < 350:
            return found
        raise Withheld(f"its reports at hand hold no {asked} of the last twelve months")
    of_quarters = is_of_quarters(asked)
    among = books.quarters if of_quarters else books.years
    if asked.form == "trailing":
        count, unit = asked.length
        found = among[-(max(count // 3, 1) if unit == "month" else count) :]
        if found and books.years and found[-1].end < books.years[-1].end:
            raise Withheld(f"its figures by quarter stop on {long_date(found[-1].end)}; ask for a year")
    elif asked.is_ended:
        found = _ending_near(books, asked.day, of_quarters)
    elif asked.form == "range":
        found = _mostly_within(among, asked.window(date.max))
    else:
        first, last = asked.ends if asked.form == "fiscal_run" else (asked, asked)
        low, high = _place(first, 1), _place(last or Period("FY9999"), 4)
        found = [each for each in among if name_of(each) and low <= (each.year, each.quarter or low[1]) <= high]
    if not found:
        kind = "quarter" if of_quarters else "year"
        year = asked.year if asked.is_a_fiscal_name else None
        if among and year and among[0].year < year < among[-1].year:
            near = [fiscal.name_of(name_of(each) or "") for each in books.years if abs(each.year - year) == 1]
            raise Withheld(
                f"its reports hold no whole {kind} of that name; nearest are {listed(list(filter(None, near)))}"
            )
        if among:
            held = f"the {kind}s at hand end from {long_date(among[0].end)} to {long_date(among[-1].end)}"
        else:
            held = "it reports by year, and not by quarter" if of_quarters else "it has filed no annual report yet"
        raise Withheld(f"no report of that period was filed by the cutoff: {held}")
    return found[-MAX_WINDOWS:]


def is_of_quarters(asked: Period) -> bool:
    if asked.form == "trailing":
        return asked.length[1] != "year"
    if asked.form == "fiscal_run":
        return any(each.is_a_quarter for each in asked.ends if each)
    return asked.is_a_quarter or asked.form == "range"


def _mostly_within(quarters: Sequence["FiscalPeriod"], window: Window) -> list["FiscalPeriod"]:
    """For a window too short to hold most of any, the one that holds the window's middle."""
    found = [each for each in quarters if window.start <= each.start + (each.end - each.start) / 2 <= window.end]
    middle = window.start + (window.end - window.start) / 2
    return found or [each for each in quarters if each.start <= middle <= each.end]


def _ending_near(books: "Books", day: date, of_quarters: bool) -> list["FiscalPeriod"]:
    """Where no fiscal year ends then, as for a calendar year, twelve months that do."""
    among = [*(() if of_quarters else books.years), *books.quarters]
    near = [each for each in among if abs((each.end - day).days) <= HALF_A_QUARTER][:1]
    return near if of_quarters else [books.trailing(each) for each in near]


def _place(name: Period, quarter: int) -> tuple[int, int]:
    assert name.is_a_fiscal_name
    return name.year or 0, name.quarter or quarter


def lies_in(call: Call, symbol: str, day: date, asked: list[str]) -> bool:
    try:
        books = company_of(call, symbol).books(call.as_of)
        spans = [each for words in asked for each in periods_of(books, checked(words))]
    except (MissingData, SourceUnavailable, Withheld):
        # With no statements to name its years, a fiscal year is the one in which it ends.
        firsts = (each.ends[0] if each.form == "fiscal_run" else each for each in map(Period, asked))
        years = [each.year for each in firsts if each.is_a_fiscal_name]
        return not years or day.year in years
    return any(each.start <= day <= each.end + timedelta(days=3) for each in spans)
