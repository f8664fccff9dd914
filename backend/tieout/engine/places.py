"""Where a formula's measure is read: from a symbol and a period to its prices or its statements."""

from collections import defaultdict
from dataclasses import replace
from datetime import date

from tieout.domain import fiscal
from tieout.domain.catalogue import Metric
from tieout.domain.display import show
from tieout.domain.errors import Withheld
from tieout.domain.limits import MAX_SYMBOLS
from tieout.domain.parts import is_a_part
from tieout.domain.period import LATEST, PAST_YEAR, TTM, Period
from tieout.domain.periods import DAY, Unit, Window, months_before
from tieout.engine.company import figures
from tieout.engine.company.figures import Ledger
from tieout.engine.company.foreign import reporting
from tieout.engine.company.periods import checked, periods_of
from tieout.engine.company.reports import company_of
from tieout.engine.company.statements import joined_ledger, ledgers_in
from tieout.engine.evaluator import Place, evaluate
from tieout.engine.inputs import Scope, Terms
from tieout.engine.market import Call
from tieout.engine.spans import Span
from tieout.engine.windows import HOLIDAYS, TradingWindow, stops_before, trading_day, trading_window

_EDGES = {"first_day": "starts", "last_day": "ends"}
_QUARTERS = {"year": 4, "half": 2, "quarter": 1, "month": 1}  # by how many a calendar unit can be moved whole


class Places:
    """Keeps each place, so that a figure is worked out once, and makes the windows of compared symbols alike."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._kept: dict[tuple[object, ...], Place] = {}
        self._shared: dict[Period, TradingWindow] = {}
        self._set_aside: dict[tuple[str, Period], str] = {}

    def of(self, metric: Metric, symbol: str, span: Span | None, back: int, terms: Terms) -> Place:
        """`back` is how many quarters before the span it lies."""
        key = (metric.scope, symbol, metric.is_labelled and metric.unit, span, back, terms, self._call.currency)
        if key not in self._kept:
            if metric.scope == "fiscal":
                ledger = self._with_its_line(metric, symbol, span, terms.label)
                self._kept[key] = figures.earlier(ledger, back) if back else ledger
            elif is_a_part(symbol):
                raise Withheld("a part of a company has no price of its own")
            else:
                self._kept[key] = self._scope(metric, symbol, self.in_calendar(metric, symbol, span, back), terms)
        return self._kept[key]

    def _with_its_line(self, metric: Metric, symbol: str, span: Span | None, label: str) -> Ledger:
        """With no period named, a part or a line of the company's own is of the latest period that has it."""
        has_only_a_release = company_of(self._call, symbol).statements.accounts.are_empty
        if span and span.period != LATEST:
            is_a_month = label and span.period.form == "month"  # a year or a quarter may end with it
            return replace(
                self._ledger(symbol, Span(Period.on(span.period.whole.end)) if is_a_month else span, label), label=label
            )
        ledger = replace(
            self._ledger(symbol, Span(Period.last(1, "quarter") if has_only_a_release else TTM)), label=label
        )
        if not (label or is_a_part(symbol)):
            return ledger
        from tieout.engine.company import own_lines

        return own_lines.latest(ledger, metric)

    def _ledger(self, symbol: str, span: Span, label: str = "") -> Ledger:
        period = Period(fiscal.as_fiscal(span.period))
        if span.start and span.end and span.owner != symbol:
            if span.period.form in ("month", "week"):  # each would stand for its quarter, and a sum count that again
                raise Withheld("it is reported by quarter and by year")
            period = Period.ended("year" if (span.end - span.start).days > 350 else "quarter", span.end)
        elif period.form == "month":
            period = Period.ended("quarter", period.window(date.max).end)
        if span.is_joined or (label and period == "ytd"):
            return joined_ledger(company_of(self._call, symbol), period, self._call.as_of)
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
            company = reporting(company_of(self._call, span.owner or symbol), period)
            whole = periods_of(company.books(self._call.as_of), period)
            period = Period.on(whole[0].start - DAY).until(Period.on(whole[-1].end))
        return self._earlier(period, back) if back else period

    def _earlier(self, period: Period, quarters: int) -> Period:
        """A year that is still running is set against the same part of the earlier one."""
        as_of = self._call.as_of
        if period.form in _QUARTERS and quarters % _QUARTERS[period.form] == 0:
            unit = Unit.parse(period.value)
            if unit.last <= as_of:
                return Period(Unit.holding(months_before(unit.first, quarters * 3), period.form).period)
        if period.form == "max":
            raise Withheld("nothing comes before all time")
        window = period.window(as_of)
        first, last = (Period.on(months_before(day, quarters * 3)) for day in (window.anchor, window.end))
        return last if period.is_day else first.until(last)

    def _scope(self, metric: Metric, symbol: str, period: Period, terms: Terms) -> Scope:
        call = self._call
        history, window = call.history(symbol), period.window(call.as_of)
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
        if edge := self._set_aside.get((symbol, period)):
            raise Withheld(f"its data {_EDGES[edge]} on {show(evaluate(scope, edge))}")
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
    """Each with the end at which its data falls short."""
    first, last = min(each.days.first for each in scopes), max(each.days.last for each in scopes)
    found = {}
    for scope in scopes:
        if scope.days.last < last - HOLIDAYS:
            found[scope.symbol, period] = "last_day"
        elif scope.days.starts_late and scope.days.first > first + HOLIDAYS:
            found[scope.symbol, period] = "first_day"
    return found
