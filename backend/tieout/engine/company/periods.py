"""From a fiscal period in words to the periods of one company's reports."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import TYPE_CHECKING

from tieout.domain import fiscal
from tieout.domain.display import listed
from tieout.domain.errors import InvalidRequest, MissingData, SourceUnavailable, Withheld
from tieout.domain.limits import MAX_WINDOWS
from tieout.domain.period import Period
from tieout.domain.periods import Window, long_date, resolve
from tieout.engine.company.reports import company_of
from tieout.engine.market import Call

if TYPE_CHECKING:
    from tieout.sources.accounts import Books, FiscalPeriod

_LAST = re.compile(r"last_(?:([1-9]\d{0,2})_)?(year|quarter|month)s?")
_ENDED = re.compile(r"(year_ended|quarter_ended|on):(\d{4}-\d\d-\d\d)")
_RANGE = re.compile(rf"({fiscal.NAME.pattern})\.\.({fiscal.NAME.pattern})?")
NEAR_ITS_END = 10  # days: a 52-week year ends near a month's end, and not on it
HALF_A_QUARTER = 46


def checked(period: str) -> str:
    period = fiscal.as_fiscal(period)
    ended = _ENDED.fullmatch(period)
    try:
        if Period(period).form in ("ttm", "latest_quarter") or (ended and date.fromisoformat(ended[2])):
            return period
    except ValueError:
        pass
    if (
        (period.startswith("range:") and resolve(period, date.max))
        or fiscal.NAME.fullmatch(period)
        or _LAST.fullmatch(period)
        or _RANGE.fullmatch(period)
    ):
        return period
    raise InvalidRequest("bad_period", f"{period!a:.60} is not a fiscal period. Use one of: {fiscal.FISCAL_FORMS}.")


def checked_as_one(period: str) -> str:
    if fiscal.is_a_run(period := checked(period)) or period.startswith("on:"):
        raise InvalidRequest("bad_period", f"{period} is not one fiscal period. Give one such as FY2024 or FY2025-Q2.")
    return period


def name_of(period: "FiscalPeriod") -> str | None:
    if period.kind == "year":
        return f"FY{period.year}"
    return f"FY{period.year}-Q{period.quarter}" if period.kind == "quarter" and period.quarter else None


def periods_of(books: "Books", asked: str) -> list["FiscalPeriod"]:
    """Oldest first. Raises Withheld where the reports hold none; a day gives any period that ends about then."""
    if asked == fiscal.TRAILING:
        return [books.trailing()]
    if asked.startswith("on:"):
        day = date.fromisoformat(asked[3:])
        return [each for each in (*books.years, *books.quarters) if abs((each.end - day).days) <= NEAR_ITS_END][:1]
    if Period(asked).form == "latest_quarter":
        found = [each for each in books.quarters if each.quarter == Period(asked).quarter][-1:]
        if found and (books.trailing().end - found[0].end).days < 350:
            return found
        raise Withheld(f"its reports at hand hold no {asked} of the last twelve months")
    of_quarters = any(sign in asked for sign in ("Q", "quarter", "month", "range"))
    among = books.quarters if of_quarters else books.years
    if last := _LAST.fullmatch(asked):
        count = int(last[1] or 1)
        found = among[-(max(count // 3, 1) if last[2] == "month" else count) :]
        if found and books.years and found[-1].end < books.years[-1].end:
            raise Withheld(f"its figures by quarter stop on {long_date(found[-1].end)}; ask for a year")
    elif ended := _ENDED.fullmatch(asked):
        found = _ending_near(books, date.fromisoformat(ended[2]), of_quarters)
    elif asked.startswith("range:"):
        found = _mostly_within(among, resolve(asked, date.max))
    else:
        first, _, end = asked.partition("..")
        low, high = _place(first, 1), _place(end or ("FY9999" if ".." in asked else first), 4)
        found = [each for each in among if name_of(each) and low <= (each.year, each.quarter or low[1]) <= high]
    if not found:
        kind = "quarter" if of_quarters else "year"
        if among and (named := fiscal.NAME.fullmatch(asked)) and among[0].year < int(named[1]) < among[-1].year:
            near = [fiscal.name_of(name_of(each) or "") for each in books.years if abs(each.year - int(named[1])) == 1]
            raise Withheld(
                f"its reports hold no whole {kind} of that name; nearest are {listed(list(filter(None, near)))}"
            )
        if among:
            held = f"the {kind}s at hand end from {long_date(among[0].end)} to {long_date(among[-1].end)}"
        else:
            held = "it reports by year, and not by quarter" if of_quarters else "it has filed no annual report yet"
        raise Withheld(f"no report of that period was filed by the cutoff: {held}")
    return found[-MAX_WINDOWS:]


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


def _place(name: str, quarter: int) -> tuple[int, int]:
    named = fiscal.NAME.fullmatch(name)
    assert named
    return int(named[1]), int(named[2] or quarter)


def lies_in(call: Call, symbol: str, day: date, asked: list[str]) -> bool:
    try:
        books = company_of(call, symbol).books(call.as_of)
        spans = [each for words in asked for each in periods_of(books, checked(words))]
    except (MissingData, SourceUnavailable, Withheld):
        # With no statements to name its years, a fiscal year is the one in which it ends.
        years = [words[2:6] for words in asked if words.startswith("FY")]
        return not years or str(day.year) in years
    return any(each.start <= day <= each.end + timedelta(days=3) for each in spans)
