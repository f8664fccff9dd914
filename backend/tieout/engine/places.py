"""Where a formula's measure is read: from a symbol and a period to its prices or its statements."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date

from tieout.domain import fiscal, periods
from tieout.domain.catalogue import Metric
from tieout.domain.errors import Withheld
from tieout.domain.limits import MAX_SYMBOLS
from tieout.domain.period import LATEST, PAST_YEAR, TTM, Period
from tieout.domain.periods import DAY, Unit, Window, long_date, months_before
from tieout.engine.company import figures
from tieout.engine.company.figures import Ledger
from tieout.engine.company.periods import checked, name_of, periods_of
from tieout.engine.company.reports import company_of
from tieout.engine.company.statements import ledgers_in
from tieout.engine.evaluator import Place, evaluate
from tieout.engine.inputs import Scope, Terms
from tieout.engine.market import Call
from tieout.engine.windows import HOLIDAYS, TradingWindow, stops_before, trading_day, trading_window

MOST_PERIODS = 600


@dataclass(frozen=True)
class Span:
    """A period that a formula holds. One that came from a company's reports knows its dates, and so fits another."""

    period: Period
    owner: str | None = None
    start: date | None = None
    end: date | None = None


def fiscal_periods(call: Call, symbol: str, span: Span, kind: str) -> list[Span]:
    """A company's years or quarters that lie in a span, oldest first."""
    books, period = company_of(call, symbol).books(call.as_of), Period(fiscal.as_fiscal(span.period))
    among, run = books.years if kind == "year" else books.quarters, period.form in ("range", "since")
    if period.form == "half":
        first = 1 if period.value.endswith("1") else 3
        period = Period(f"FY{period.year}-Q{first}..FY{period.year}-Q{first + 1}")
    elif run and all(each.form in ("year", "quarter") for each in period.ends if each):
        period = Period(fiscal.as_fiscal(period.ends[0])).until(period.ends[1])
    if period.form == "max":
        found = list(among)
    elif period.form in ("trailing", "ttm"):
        count, unit = period.length if period.form == "trailing" else (1, "year")
        months = count * {"year": 12, "quarter": 3, "month": 1}.get(unit, 0)
        found = periods_of(books, Period.last(max(months // (12 if kind == "year" else 3), 1), kind))
    elif period.form == "to_date":
        found = [each for each in among if not books.years or each.end > books.years[-1].end]
    elif period.is_fiscal:
        whole = periods_of(books, period)
        named = [name_of(whole[0]), name_of(whole[-1])]
        if period.form == "fiscal_run" and not all(end in (None, *named) for end in period.ends):
            raise Withheld(f"its reports at hand cover only {' to '.join(str(fiscal.name_of(n or '')) for n in named)}")
        found = [each for each in among if whole[0].start <= each.start and each.end <= whole[-1].end]
    else:
        window = period.window(call.as_of)
        found = [each for each in among if window.start <= each.start + (each.end - each.start) / 2 <= window.end]
    if not found:
        raise Withheld(f"its reports at hand hold no whole {kind} of that time")
    return [Span(Period(name_of(each) or Period.ended(kind, each.end)), symbol, each.start, each.end) for each in found]


def calendar_periods(window: Window, kind: str, as_of: date) -> list[Span]:
    """Those that lie wholly in the window. One that is still running counts only where the window starts with it."""
    found, day = list[Span](), window.start
    while day <= window.end:
        if kind == "week":
            first = day - day.weekday() * DAY
            period, last = Period(f"week:{first}"), first + 6 * DAY
        else:
            unit = Unit.holding(day, kind)
            period, first, last = Period(unit.period), unit.first, unit.last
        if (first >= window.start or kind == "week") and (last <= window.end or (window.whole and window.end == as_of)):
            found.append(Span(period, None, first, last))
        day = last + DAY
    if not 0 < len(found) <= MOST_PERIODS:
        raise Withheld(f"that period holds {'no whole ' + kind if not found else f'over {MOST_PERIODS} {kind}s'}")
    return found


class Places:
    """Keeps each place, so that a figure is worked out once, and makes the windows of compared symbols alike."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._kept: dict[tuple[object, ...], Place] = {}
        self._shared: dict[Period, TradingWindow] = {}
        self._set_aside: dict[tuple[str, Period], str] = {}

    def of(self, metric: Metric, symbol: str, span: Span | None, back: int, terms: Terms) -> Place:
        """`back` is how many quarters before the span it lies."""
        key = (metric.scope, symbol, span, back, terms, self._call.currency)
        if key not in self._kept:
            if metric.scope == "fiscal":
                ledger = self._ledger(symbol, span or Span(TTM))
                self._kept[key] = figures.earlier(ledger, back) if back else ledger
            else:
                self._kept[key] = self._scope(metric, symbol, self.in_calendar(metric, symbol, span, back), terms)
        return self._kept[key]

    def _ledger(self, symbol: str, span: Span) -> Ledger:
        period = Period(fiscal.as_fiscal(span.period))
        if span.start and span.end and span.owner != symbol:
            period = Period.ended("year" if (span.end - span.start).days > 350 else "quarter", span.end)
        elif period.form == "month":
            period = Period.ended("quarter", period.window(date.max).end)
        ledgers = ledgers_in(company_of(self._call, symbol), checked(period))
        if len(ledgers) > 1:
            raise Withheld("that period holds several reports: take each of its fiscal_years or fiscal_quarters")
        return ledgers[0]

    def in_calendar(self, metric: Metric, symbol: str, span: Span | None, back: int = 0) -> Period:
        """For prices, a fiscal period is its dates."""
        period = span.period if span else LATEST if metric.scope == "day" else PAST_YEAR
        if period.form == "ttm":
            period = LATEST if metric.scope == "day" else PAST_YEAR
        elif period.form == "trailing" and period.length[1] == "quarter":
            period = Period.last(period.length[0] * 3, "month")
        elif span and period.is_fiscal:
            whole = periods_of(company_of(self._call, span.owner or symbol).books(self._call.as_of), period)
            period = Period.on(whole[0].start - DAY).until(Period.on(whole[-1].end))
        if not back:
            return period
        if period.form in ("year", "half", "quarter", "month") and back % 4 == 0:
            return Period(Unit.holding(months_before(Unit.parse(period.value).first, back * 3), period.form).period)
        window = period.window(self._call.as_of)
        first, last = (Period.on(months_before(day, back * 3)) for day in (window.anchor, window.end))
        return last if period.is_day else first.until(last)

    def _scope(self, metric: Metric, symbol: str, period: Period, terms: Terms) -> Scope:
        call = self._call
        history, window = call.history(symbol), period.window(call.as_of)
        if reason := self._set_aside.get((symbol, period)):
            raise Withheld(reason)
        if metric.scope == "day":
            day = history.day(trading_day(history, window.end, latest=period == LATEST))
            is_short = stops_before(history, window.end, call.as_of)
            days = TradingWindow(day, day, day, ends_early=(symbol,) if is_short else ())
        else:
            if period.is_day:  # one day's return runs from the close before
                day = history.day(trading_day(history, window.end, latest=period == LATEST))
                window = Window(day, day, whole=True)
            days = self._shared.get(period) or trading_window([history], window, call.as_of)
        scope = Scope(call, history, period, window, days, terms)
        call.use(history, min(days.first, window.end), max(days.last, window.end))
        for name, short in (("first_day", days.starts_late), ("last_day", days.ends_early)):
            if symbol in short:
                evaluate(scope, name)
        return scope

    def align(self, is_a_screen: bool) -> bool:
        """Compared symbols share the days that all have; in a screen, a short one is set aside. True if any changes."""
        groups: dict[tuple[object, Period], dict[str, Scope]] = defaultdict(dict)
        for key, place in self._kept.items():
            if isinstance(place, Scope):
                groups[key[0], Period(place.period)][place.symbol] = place
        for (kind, period), scopes in groups.items():
            if len({(each.days.first, each.days.last) for each in scopes.values()}) == 1:
                continue
            if is_a_screen or len(scopes) > MAX_SYMBOLS:
                self._set_aside |= _short_ones(list(scopes.values()), period)
            elif kind == "window" and not period.is_day:
                histories = [each.history for each in scopes.values()]
                self._shared[period] = trading_window(histories, period.window(self._call.as_of), self._call.as_of)
        return bool(self._shared or self._set_aside)

    def forget(self) -> None:
        self._kept.clear()

    def window_of(self, scope: Scope) -> Scope:
        """A day's scope, over the whole of the period that it was asked for."""
        return replace(scope, days=trading_window([scope.history], scope.window, self._call.as_of), facts={})


def _short_ones(scopes: list[Scope], period: Period) -> dict[tuple[str, Period], str]:
    first, last = min(each.days.first for each in scopes), max(each.days.last for each in scopes)
    found = {}
    for scope in scopes:
        if scope.days.last < last - HOLIDAYS:
            found[scope.symbol, period] = f"its data ends on {long_date(scope.days.last)}"
        elif scope.days.starts_late and scope.days.first > first + HOLIDAYS:
            found[scope.symbol, period] = f"its data starts on {periods.long_date(scope.days.first)}"
    return found
