"""What the catalogue's `column` and `inputs` names mean: the values and series that a metric is made from."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from tieout.analytics import Series
from tieout.domain.errors import TieoutError, Withheld
from tieout.domain.facts import Fact, Params
from tieout.domain.periods import DAY, Window
from tieout.sources.history import History
from tieout.tools.market import Call
from tieout.tools.windows import TradingWindow, trading_window

DEFAULT_BENCHMARKS = ("SPY", "^GSPC")
BILL = "^IRX"


@dataclass(frozen=True)
class Terms:
    """The parameters of a query."""

    benchmark: str | None = None
    amount: float | None = None
    currency: str | None = None
    dividends: bool = True


@dataclass
class Scope:
    """One symbol over one period. For a single day, `days.first` and `days.last` are the same."""

    call: Call
    history: History
    period: str
    window: Window
    days: TradingWindow
    terms: Terms = Terms()
    facts: dict[str, Fact] = field(default_factory=dict)


@dataclass(frozen=True)
class Input:
    series: list[Series]
    params: Params = field(default_factory=dict)


def no_total_return(history: History, first: date, last: date) -> str | None:
    return next((note.text for note in history.no_total_return if note.touches(first + DAY, last)), None)


def best_series(history: History, first: date, last: date) -> Series:
    """Adjusted closes where they give a true total return, else closes."""
    return history.series("close" if no_total_return(history, first, last) else "adjusted", first, last)


def like_series(histories: list[History], first: date, last: date, dividends: bool = True) -> list[Series]:
    """All of one kind: where any lacks a total return, all are judged on price."""
    on_price = not dividends or any(no_total_return(history, first, last) for history in histories)
    return [history.series("close" if on_price else "adjusted", first, last) for history in histories]


def _basis(series: Series) -> Params:
    return {"basis": "total" if series.column == "adjusted" else "price"}


def _closes(scope: Scope) -> Input:
    return Input([scope.history.series("close", scope.days.first, scope.days.last)])


def _total(scope: Scope) -> Input:
    if reason := no_total_return(scope.history, scope.days.first, scope.days.last):
        raise Withheld(reason)
    return Input([scope.history.series("adjusted", scope.days.first, scope.days.last)])


def _performance(scope: Scope) -> Input:
    series = (
        best_series(scope.history, scope.days.first, scope.days.last)
        if scope.terms.dividends
        else _closes(scope).series[0]
    )
    return Input([series], _basis(series))


def _inside(column: str) -> Callable[[Scope], Input]:
    def series_inside(scope: Scope) -> Input:
        if column not in scope.history.columns:
            raise Withheld(f"its data has no {column} column")
        series = scope.history.series(column, scope.days.inside_from, scope.days.last)
        if (
            not np.isfinite(series.values).all()
            or not series.values.any()
            or (column == "low" and not series.values.all())
        ):
            raise Withheld(f"its data lacks the {column} for days in this window")
        return Input([series])

    return series_inside


def _benchmark(scope: Scope) -> tuple[History, TradingWindow]:
    """The benchmark, and the days that the two share. It must cover the window, and never shortens it."""
    choices = [
        each
        for each in ([scope.terms.benchmark] if scope.terms.benchmark else DEFAULT_BENCHMARKS)
        if each != scope.history.symbol
    ]
    window = Window(scope.days.first, scope.days.last)
    for symbol in choices:
        try:
            benchmark = scope.call.history(symbol)
            days = trading_window([scope.history, benchmark], window, scope.call.as_of)
        except TieoutError:
            continue
        if days.first <= window.start + 5 * DAY and days.last >= window.end - 5 * DAY:
            scope.call.use(benchmark, days.first, days.last)
            return benchmark, days
    if not choices:
        raise Withheld("it is the benchmark itself")
    raise Withheld(f"the prices of its benchmark, {' or '.join(choices)}, are not at hand for this window")


def _pair(scope: Scope) -> Input:
    benchmark, days = _benchmark(scope)
    series = [best_series(history, days.first, days.last) for history in (scope.history, benchmark)]
    return Input(series, _basis(series[0]) | {"benchmark": benchmark.symbol})


def _like_pair(scope: Scope) -> Input:
    benchmark, days = _benchmark(scope)
    series = like_series([scope.history, benchmark], days.first, days.last, scope.terms.dividends)
    return Input(series, _basis(series[0]) | {"benchmark": benchmark.symbol})


def _bill_yield(scope: Scope) -> Input:
    try:
        bill = scope.call.history(BILL)
    except TieoutError:
        raise Withheld("the 13-week bill's yield is not at hand") from None
    series = bill.series("close", scope.days.first, scope.days.last)
    if not len(series) or series.day(0) > scope.days.first + 10 * DAY or series.day(-1) < scope.days.last - 10 * DAY:
        raise Withheld("the 13-week bill's yield does not cover the window")
    scope.call.use(bill, scope.days.first, scope.days.last)
    return Input([series])


SERIES: dict[str, Callable[[Scope], Input]] = {
    "closes": _closes,
    "total": _total,
    "performance": _performance,
    "pair": _pair,
    "like_pair": _like_pair,
    "bill_yield": _bill_yield,
    **{f"{column}_inside": _inside(column) for column in ("close", "high", "low", "volume")},
}


def reported(scope: Scope, column: str) -> tuple[float | date, date]:
    """A value that is read and not computed, and the day that it belongs to."""
    history = scope.history
    position = history.position(scope.days.last)
    if column in ("first_day", "last_day"):
        day = history.day(0 if column == "first_day" else -1)
        return day, day
    if column == "last_price":
        if not history.live or scope.window.end < history.live.day:
            raise Withheld("the market is not trading")
        return history.live.price, history.live.day
    if column == "split_factor":
        if history.split_factor_after(position) == 1:
            raise Withheld("no listed split lies between that day and the cutoff, so the close is as it traded")
        return history.split_factor_after(position), scope.days.last
    if column == "previous_close":
        if position == 0 or not history.days_a_year:
            raise Withheld("its data has no close for the day before")
        return float(history.columns["close"][position - 1]), scope.days.last
    value = float(history.columns[column][position]) if column in history.columns else math.nan
    if not math.isfinite(value) or (value == 0 and column != "close"):
        raise Withheld(f"its data has no {column} for that day")
    return value, scope.days.last
