"""Whether a figure stands in spite of holes in its series.

It is computed again with the missing closes filled in: high, low and halfway. A return between two good closes
never changes. A high changes only if the hole lies near it, and an RSI only if the hole is recent. So no metric needs a
rule of its own.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from tieout.domain.errors import Withheld
from tieout.domain.facts import Fact, FactUnit, Params
from tieout.domain.periods import long_date
from tieout.engine.maths.registry import Method, apply
from tieout.engine.maths.series import NO_DAYS, NOT_DAILY, Series

# How far a missing close may lie beyond its neighbours, in daily deviations. Over several days much more can happen.
LONE_REACH, RUN_REACH = 2, 6
_FILLINGS = ((1,), (-1,), (0,), (1, -1), (-1, 1))  # high, low, halfway, and by turns
# These are estimates from all their days, so a lone close is taken to lie between its neighbours.
_ESTIMATES = frozenset({
    "mean_percent", "median", "median_product", "variance", "mean_return", "daily_volatility", "annualized_volatility",
    "sharpe_ratio", "sortino_ratio", "beta", "correlation", "share_of_variance",
})  # fmt: skip
# These would stand anyway, and a large portfolio has hundreds of them.
_OF_THE_ENDS = frozenset({"growth", "last", "share_of_first", "share_of_last", "contribution", "share_of_gain"})
# Weekly or monthly closes would miss the true one.
_EXTREMES = frozenset({
    "highest", "lowest", "day_of_highest", "day_of_lowest", "max_drawdown", "drawdown_peak", "drawdown_trough",
    "drawdown_recovery", "break_even", "days_to_break_even",
})  # fmt: skip
_UNSEEN = {"fraction": 2e-4, "points": 2e-4, "ratio": 0.01, "number": 0.1, "price": 0.005}  # about a printed digit


def check_it_stands(
    value: float | date, unit: FactUnit, method: Method, inputs: Sequence[Series | Fact], arguments: Params
) -> None:
    series, name = [each for each in inputs if isinstance(each, Series)], method.function.__name__
    if name in _EXTREMES and not series[0].days_a_year and series[0].column in ("close", "adjusted"):
        raise Withheld(NOT_DAILY)
    faulty = [each for each in series if len(each.breaks) or (len(each.missing) and name not in _OF_THE_ENDS)]
    if not faulty:
        return
    spoiled = Withheld(_reason(faulty[0], inputs[0].symbol))
    is_an_estimate = name in _ESTIMATES and unit != "price"
    share = 0.004 if is_an_estimate else 0.001
    for sides in _FILLINGS:
        mended = [_mended(each, sides, is_an_estimate) if each in faulty else each for each in inputs]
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


def _mended(series: Series, sides: tuple[int, ...], is_an_estimate: bool) -> Series:
    values = series.values.copy()
    if not series.holds_events:
        for place in np.searchsorted(series.days, series.breaks):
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
        run, side = np.bincount(places)[places], np.resize(sides, len(places))
        reach = np.where(run > 1, RUN_REACH * np.sqrt(run), 0 if is_an_estimate else LONE_REACH) * _deviation(values)
        ends = values[np.array([places - 1, places]).clip(0, len(values) - 1)]
        nearest = np.select([side > 0, side < 0], [ends.max(axis=0), ends.min(axis=0)], ends.mean(axis=0))
        fill = nearest * np.exp(side * reach.clip(max=2))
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
