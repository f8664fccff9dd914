"""Whether a figure stands in spite of holes in its series.

It is computed again with the missing closes filled in, high and then low. A return between two good closes never
changes. A high changes only if the hole lies near it, and an RSI only if the hole is recent. So no metric needs a rule
of its own.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from tieout.analytics.registry import Method, apply
from tieout.analytics.series import NO_DAYS, Series
from tieout.domain.errors import Withheld
from tieout.domain.facts import Fact, FactUnit, Params
from tieout.domain.periods import long_date

# How far a missing close may lie from the line between its neighbours, in daily deviations. Over several days anything
# may have happened.
LONE_REACH, RUN_REACH = 2, 6
# These average over all their days, so a lone hole is filled with its likeliest value.
_AVERAGES = frozenset({
    "mean", "mean_percent", "median", "median_product", "variance", "sma", "ema", "mean_return", "daily_volatility",
    "annualized_volatility", "sharpe_ratio", "sortino_ratio", "beta", "correlation", "share_of_variance",
})  # fmt: skip
# Weekly or monthly closes would miss the true one.
_EXTREMES = frozenset({
    "highest", "lowest", "day_of_highest", "day_of_lowest", "max_drawdown", "drawdown_peak", "drawdown_trough",
    "drawdown_recovery",
})  # fmt: skip
_UNSEEN = {"fraction": 2e-4, "points": 2e-4, "ratio": 0.01, "number": 0.1, "price": 0.005}  # about a printed digit


def check_it_stands(
    value: float | date, unit: FactUnit, method: Method, inputs: Sequence[Series | Fact], arguments: Params
) -> None:
    series, name = [each for each in inputs if isinstance(each, Series)], method.function.__name__
    if name in _EXTREMES and not series[0].days_a_year and series[0].column in ("close", "adjusted"):
        raise Withheld("it needs daily prices, and these are further apart")
    if not (faulty := [each for each in series if len(each.missing) or len(each.breaks)]):
        return
    spoiled = Withheld(_reason(faulty[0], inputs[0].symbol))
    is_an_average = name in _AVERAGES
    share = 0.004 if is_an_average and unit != "price" else 0.001
    for side in (1, -1):
        mended = [_mended(each, side, is_an_average) if each in faulty else each for each in inputs]
        try:
            other = apply(method, mended, arguments)
        except Withheld:
            raise spoiled from None
        if isinstance(value, date) or isinstance(other, date):
            stands = value == other
        else:
            stands = abs(other - value) <= max(share * abs(value), _UNSEEN.get(unit, 0))
        if not stands:
            raise spoiled


def _mended(series: Series, side: int, is_an_average: bool) -> Series:
    values = series.values.copy()
    for place in np.searchsorted(series.days, series.breaks) if not series.holds_events else ():
        if 0 < place < len(values) and values[place - 1]:
            values[:place] *= values[place] / values[place - 1]
    if not len(series.missing) or not len(values):
        return replace(series, values=values)
    places = np.searchsorted(series.days, series.missing)
    if series.holds_events:  # one that is listed just after a hole may belong in it
        fill, (heirs, firsts) = np.zeros(len(places)), np.unique(places, return_index=True)
        heirs, firsts = heirs[heirs < len(values)], firsts[heirs < len(values)]
        fill[firsts], values[heirs] = values[heirs], 0
    else:
        run = np.bincount(places)[places]
        reach = np.where(run > 1, RUN_REACH * np.sqrt(run), 0 if is_an_average else LONE_REACH)
        line = np.interp(series.missing.astype(int), series.days.astype(int), values)
        fill = line * np.exp(side * (reach * _deviation(values)).clip(max=2))
    days = np.insert(series.days, places, series.missing)
    return replace(series, days=days, values=np.insert(values, places, fill), missing=NO_DAYS)


def _deviation(values: np.ndarray) -> float:
    """Of the daily changes. A few closes say too little, so a stock's usual one stands in."""
    known = values[values > 0]
    return float(np.diff(np.log(known)).std()) if len(known) > 10 else 0.02


def _reason(series: Series, symbol: str) -> str:
    whose = "its data" if series.symbol == symbol else f"the data of {series.symbol}"
    if len(series.breaks):
        return f"{whose} has a jump on {long_date(series.breaks[-1].item())} that may be a split which is not listed"
    first, last = (long_date(series.missing[end].item()) for end in (0, -1))
    days = f"for {last}" if first == last else f"for some of the days from {first} to {last}"
    return f"{whose} has no usable close {days}, which could change it"
