"""The periods that a formula holds, and the runs of them that it can loop over."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from tieout.domain import fiscal
from tieout.domain.errors import Withheld
from tieout.domain.period import Period
from tieout.domain.periods import DAY, Unit, Window, counted_back
from tieout.engine.company.foreign import reporting_quarters
from tieout.engine.company.periods import name_of, periods_of
from tieout.engine.company.reports import company_of
from tieout.engine.market import Call

if TYPE_CHECKING:
    from tieout.sources.accounts import Books, FiscalPeriod

MOST_PERIODS = 600
_MONTHS = {"year": 12, "quarter": 3, "month": 1}


@dataclass(frozen=True)
class Span:
    """One of a run knows its dates, and so fits any company. `owner` is the one from whose reports it came."""

    period: Period
    owner: str | None = None
    start: date | None = None
    end: date | None = None
    is_joined: bool = False  # its quarters are taken as one period


def fiscal_periods(call: Call, symbol: str, span: Span, kind: str) -> list[Span]:
    """A company's years or quarters that lie in a span, oldest first."""
    company, period = company_of(call, symbol), _as_fiscal(span.period)
    books = (company if kind == "year" else reporting_quarters(company)).newest_books()
    among = books.years if kind == "year" else books.quarters
    if span.start and span.end:
        found = _mostly_in(among, Window(span.start, span.end))
    elif period.form == "max":
        found = list(among)
    elif count := _count_in(period, kind):
        found = list(among[-count:]) if periods_of(books, Period.last(1, kind)) else []
        if len(found) < count:
            call.warn(
                f"{symbol}: the reports at hand hold only {len(found)} of the {count} {kind}s that were asked for."
            )
    elif period == "ytd":
        found = [each for each in among if not books.years or each.end > books.years[-1].end]
    elif period.form == "fiscal_year" and kind == "quarter":  # the year itself may not be over
        found = [each for each in among if each.year == period.year]
    elif period.is_fiscal:
        found = _within(among, books, period)
    else:
        found = _mostly_in(among, period.window(call.as_of))
    if not found:
        raise Withheld(f"its reports at hand hold no whole {kind} of that time")
    books.prepare(found)
    return [Span(Period(name_of(each) or Period.ended(kind, each.end)), symbol, each.start, each.end) for each in found]


def _as_fiscal(written: Period) -> Period:
    """For a company's reports, bare years, halves and quarters are its own."""
    period = Period(fiscal.as_fiscal(written))
    if period.form == "half":
        first = 1 if period.value.endswith("1") else 3
        return Period(f"FY{period.year}-Q{first}..FY{period.year}-Q{first + 1}")
    if period.form in ("range", "since") and all(each.form in ("year", "quarter") for each in period.ends if each):
        return Period(fiscal.as_fiscal(period.ends[0])).until(period.ends[1])
    return period


def _count_in(period: Period, kind: str) -> int | None:
    """How many of that kind a trailing period holds, unless it is counted in days or weeks."""
    if period.form not in ("trailing", "ttm"):
        return None
    count, unit = period.length if period.form == "trailing" else (1, "year")
    return max(count * _MONTHS[unit] // _MONTHS[kind], 1) if unit in _MONTHS else None


def _mostly_in(among: Sequence["FiscalPeriod"], window: Window) -> list["FiscalPeriod"]:
    return [each for each in among if window.start <= each.start + (each.end - each.start) / 2 <= window.end]


def _within(among: Sequence["FiscalPeriod"], books: "Books", period: Period) -> list["FiscalPeriod"]:
    whole = periods_of(books, period)
    ends = [name_of(whole[0]), name_of(whole[-1])]
    if period.form == "fiscal_run" and not all(end in (None, *ends) for end in period.ends):
        first, last = (fiscal.name_of(each or "") for each in ends)
        raise Withheld(f"its reports at hand cover only {first} to {last}")
    is_open = period.form == "fiscal_run" and not period.ends[1]
    return [each for each in among if whole[0].start <= each.start and (is_open or each.end <= whole[-1].end)]


def window_for(span: Span, kind: str, as_of: date) -> Window:
    """The days in which to look for years, quarters or months. The last five years are the last five that are over."""
    if span.start and span.end:
        return Window(span.start, min(span.end, as_of))
    if kind not in _MONTHS or not (count := _count_in(span.period, kind)):
        return span.period.window(as_of)
    following = Unit.holding(as_of + DAY, kind).first
    return Window(counted_back(following, count * _MONTHS[kind], "month"), following - DAY)


def calendar_periods(window: Window, kind: str, as_of: date, only_finished: bool) -> list[Span]:
    """Those that lie wholly in the window; and the one still running, where the window is one such as "since 2020"."""
    runs_on = window.whole and window.end == as_of and not only_finished
    found = [
        Span(period, None, first, last)
        for period, first, last in _touching(window, kind)
        if (first >= window.start or kind == "week") and (last <= window.end or runs_on)
    ]
    if not found:
        raise Withheld(f"that period holds no whole {kind}")
    if len(found) > MOST_PERIODS:
        raise Withheld(f"that period holds over {MOST_PERIODS} {kind}s")
    return found


def _touching(window: Window, kind: str) -> Iterator[tuple[Period, date, date]]:
    day = window.start
    while day <= window.end:
        if kind == "week":
            first = day - day.weekday() * DAY
            period, last = Period(f"week:{first}"), first + 6 * DAY
        else:
            unit = Unit.holding(day, kind)
            period, first, last = Period(unit.period), unit.first, unit.last
        yield period, first, last
        day = last + DAY
