"""What the catalogue's `column` and `inputs` names mean: the values and series that a metric is made from."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np

from tieout.domain.catalogue import KINDS_OF_DIVIDEND, Metric
from tieout.domain.errors import StoppedPaying, TieoutError, Withheld
from tieout.domain.facts import Fact, Params
from tieout.domain.periods import DAY, Window, long_date
from tieout.domain.symbols import DEFAULT_BENCHMARKS, MINOR_CURRENCIES
from tieout.engine.market import Call
from tieout.engine.maths import Series
from tieout.engine.maths.events import GOLDEN_FAST, GOLDEN_SLOW, SMALLEST
from tieout.engine.maths.series import NOT_DAILY
from tieout.engine.maths.specials import last_before_stopping
from tieout.engine.windows import TradingWindow, trading_window
from tieout.sources.history import History
from tieout.sources.repair.payouts import TINY_DIVIDEND

BILL = "^IRX"
PLAUSIBLE_MOVE = 1.3  # how far a price paid in a month may lie from its first close
NOTED_BARS = 260  # a fault further back has faded from a smoothed indicator


@dataclass(frozen=True, kw_only=True)
class Terms:
    """The parameters of a query."""

    benchmark: str | None = None
    amount: float | None = None
    paid: float | None = None  # for a share, which tells the share basis that its buyer means
    currency: str | None = None
    dividends: bool = True
    label: str = ""  # the company's own words for a line
    at_least: float | None = None  # the smallest event that counts
    averages: tuple[int, int] = (GOLDEN_FAST, GOLDEN_SLOW)  # the lengths that cross; 1 is the close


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
    series: dict[str, Series] = field(default_factory=dict)
    supporting: bool = False  # its facts are wanted only as inputs

    @property
    def symbol(self) -> str:
        return self.history.symbol


@dataclass(frozen=True)
class Input:
    series: list[Series]
    params: Params = field(default_factory=dict)


Provider = Callable[[Scope, Metric], Input]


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


def _closes(scope: Scope, _: Metric) -> Input:
    return Input([scope.history.series("close", scope.days.first, scope.days.last)])


def _total(scope: Scope, _: Metric) -> Input:
    if reason := no_total_return(scope.history, scope.days.first, scope.days.last):
        raise Withheld(reason)
    return Input([scope.history.series("adjusted", scope.days.first, scope.days.last)])


def _performance(scope: Scope, _: Metric) -> Input:
    series = (
        best_series(scope.history, scope.days.first, scope.days.last)
        if scope.terms.dividends
        else scope.history.series("close", scope.days.first, scope.days.last)
    )
    return Input([series], _basis(series))


def _inside(column: str) -> Provider:
    def series_inside(scope: Scope, _: Metric) -> Input:
        series = _column(scope.history, column, scope.days.inside_from, scope.days.last)
        if (
            not np.isfinite(series.values).all()
            or not (series.values.any() or series.holds_events)
            or (column == "low" and not series.values.all())
        ):
            raise Withheld(f"its data lacks the {column} for days in this window")
        return Input([series])

    return series_inside


def _back(column: str) -> Provider:
    """With the earlier bars that the metric reads."""

    def series_back(scope: Scope, metric: Metric) -> Input:
        history, params = scope.history, _event_params(scope.terms, metric)
        if not history.days_a_year and not column.endswith(("dividends", "splits")):
            raise Withheld(NOT_DAILY)
        inside = history.position(scope.days.inside_from - DAY) + 1
        bars = int(params.get("slow", metric.bars))
        series = _column(history, column, history.day(max(inside - bars, 0)), scope.days.last)
        scope.call.use(history, history.day(max(inside - min(bars, NOTED_BARS), 0)), scope.days.last)
        if metric.unit == "money" and history.listing.currency in MINOR_CURRENCIES:
            params["hundredths"] = True
        return Input([series], params)

    return series_back


def _event_params(terms: Terms, metric: Metric) -> Params:
    event = metric.arguments.get("event")
    if metric.name.startswith(("upward_cross", "downward_cross")):
        fast, slow = terms.averages
        pair = f"{fast}-day and {slow}-day averages" if fast > 1 else f"close and the {slow}-day average"
        return {"fast": fast, "slow": slow, "of": f"of the {pair}"}
    if event == "move" or (terms.at_least and event == "gap" and terms.at_least < 1):
        size = terms.at_least or SMALLEST["move"]
        return {"at_least": size, "of": f"of at least {size * 100:g}%"}
    if terms.at_least and event == "volume" and terms.at_least > 1:
        return {"at_least": terms.at_least, "of": f"of at least {terms.at_least:g}×"}
    return {}


def _fifty_two_weeks(scope: Scope, _: Metric) -> Input:
    start = scope.days.last - 364 * DAY
    if scope.history.day(0) > start:
        raise Withheld(f"it needs a year of prices, and the data starts on {long_date(scope.history.day(0))}")
    scope.call.use(scope.history, start, scope.days.last)
    return Input([scope.history.series("close", start, scope.days.last)])


def _regular_dividends(scope: Scope, metric: Metric) -> Input:
    given = _back("regular_dividends")(scope, metric)
    if metric.method not in ("trailing_dividend", "dividend_growth"):
        return given
    # All the years before, since it takes several payments to know how long it usually waits.
    paid = scope.history.series("dividends", date.min, scope.days.last)
    if last := last_before_stopping(replace(paid, values=scope.history.regular_dividends[: len(paid)])):
        raise StoppedPaying(
            f"it appears to have stopped paying, as no regular payment is listed since {long_date(last)}"
        )
    return given


def _column(history: History, column: str, first: date, last: date) -> Series:
    if column in KINDS_OF_DIVIDEND:
        paid = _column(history, "dividends", first, last)
        regular = history.regular_dividends[np.searchsorted(history.days, paid.days)]
        values = regular if column == "regular_dividends" else (paid.values - regular).round(8)
        return replace(paid, column=column, values=values)
    if column not in history.columns:
        raise Withheld(f"its data has no {column} column")
    series, own = history.series(column, first, last), history.native or history
    if column == "dividends" and (lost := np.isnan(series.values)).any():
        raise Withheld(f"its data lacks the row of a dividend shortly before {long_date(series.day(lost.argmax()))}")
    if column == "dividends" and own.listing.currency in MINOR_CURRENCIES:
        yields = (series.values / history.series("close", first, last).values)[series.values > 0]
        if len(yields) and np.median(yields) < TINY_DIVIDEND:
            raise Withheld("its dividends seem to be in pounds beside prices in pence, a known fault of the source")
    return series


def benchmark_of(scope: Scope) -> tuple[History, TradingWindow]:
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


def _pair(scope: Scope, _: Metric) -> Input:
    benchmark, days = benchmark_of(scope)
    series = [best_series(history, days.first, days.last) for history in (scope.history, benchmark)]
    return Input(series, _basis(series[0]) | {"benchmark": benchmark.symbol})


def _like_pair(scope: Scope, _: Metric) -> Input:
    benchmark, days = benchmark_of(scope)
    series = like_series([scope.history, benchmark], days.first, days.last, scope.terms.dividends)
    return Input(series, _basis(series[0]) | {"benchmark": benchmark.symbol})


def _bill_yield(scope: Scope, _: Metric) -> Input:
    try:
        bill = scope.call.history(BILL)
    except TieoutError:
        raise Withheld("the 13-week bill's yield is not at hand") from None
    series = bill.series("close", scope.days.first, scope.days.last)
    if not len(series) or series.day(0) > scope.days.first + 10 * DAY or series.day(-1) < scope.days.last - 10 * DAY:
        raise Withheld("the 13-week bill's yield does not cover the window")
    scope.call.use(bill, scope.days.first, scope.days.last)
    return Input([series])


SERIES: dict[str, Provider] = {
    "closes": _closes,
    "total": _total,
    "performance": _performance,
    "pair": _pair,
    "like_pair": _like_pair,
    "bill_yield": _bill_yield,
    **{f"{column}_inside": _inside(column) for column in ("close", "high", "low", "volume", "dividends")},
    **{f"{column}_back": _back(column) for column in ("open", "high", "low", "close", "volume", "dividends", "splits")},
    **{f"{column}_inside": _inside(column) for column in KINDS_OF_DIVIDEND},
    "regular_dividends_back": _regular_dividends,
    "special_dividends_back": _back("special_dividends"),
    "close_52_weeks": _fifty_two_weeks,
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
    if column == "rate" and not history.native:
        raise Withheld("nothing was converted")
    if column == "split_factor":
        return _later_splits(scope, position), scope.days.last
    if column == "previous_close":
        if position == 0 or not history.days_a_year or len(history.missing_up_to(history.day(position) - DAY)):
            raise Withheld("its data has no close for the day before")
        if history.days[position] in history.breaks:
            raise Withheld("the close before it may be on another share basis")
        return float(history.columns["close"][position - 1]), scope.days.last
    value = float(history.columns[column][position]) if column in history.columns else math.nan
    if not math.isfinite(value) or (value == 0 and column != "close"):
        raise Withheld(f"its data has no {column} for that day")
    return value, scope.days.last


def _later_splits(scope: Scope, position: int) -> float:
    """A broker restates an old purchase after a split, and then its count of shares holds the split already."""
    history, paid = scope.history, scope.terms.paid
    if (factor := history.split_factor_after(position)) == 1:
        raise Withheld("no listed split lies between that day and the cutoff, so the close is as it traded")
    close = float(history.columns["close"][position])
    if paid and abs(math.log(paid / (close * factor))) > max(abs(math.log(paid / close)), math.log(PLAUSIBLE_MOVE)):
        scope.call.warn(
            f"The price paid fits {scope.symbol}'s price of that time only as adjusted for later splits, so the shares "
            "are taken as counted today."
        )
        raise Withheld("the price paid is adjusted for them already")
    return factor
