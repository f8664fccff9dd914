"""A portfolio's path from its holdings' prices, and each holding's part in it."""

import numpy as np

from tieout.domain.errors import Withheld
from tieout.domain.request import Rebalancing
from tieout.engine.maths.registry import method
from tieout.engine.maths.returns import daily_returns
from tieout.engine.maths.risk import FLAT
from tieout.engine.maths.series import Days, Series, Values

SMALLEST_SHARED_GAIN = 0.01  # of the starting value; shares of less would run to thousands of percent


def period_ends(days: Days, rebalancing: Rebalancing | None) -> list[int]:
    """The positions of the closes at which the weights are restored."""
    if not rebalancing:
        return []
    months = days.astype("datetime64[M]").astype(int)
    # Day 0 of the epoch was a Thursday, so three days on, weeks start on Mondays.
    numbers = {
        "daily": days.astype(int),
        "weekly": (days.astype(int) + 3) // 7,
        "monthly": months,
        "quarterly": months // 3,
        "half-yearly": months // 6,
        "yearly": months // 12,
    }[rebalancing]
    return [int(position) for position in np.flatnonzero(np.diff(numbers)) if position]


def simulate(prices: Values, stakes: Values, ends: list[int]) -> tuple[Values, Values]:
    """Each holding's value, and its gain so far. `prices` has a row a holding. Trading costs nothing."""
    values, gains = np.empty_like(prices), np.zeros_like(prices)
    values[:, 0] = stakes
    for start, end in zip([0, *ends], [*ends, prices.shape[1] - 1], strict=True):
        held = (stakes / stakes.sum() * values[:, start].sum())[:, None]
        span = slice(start + 1, end + 1)
        values[:, span] = held * prices[:, span] / prices[:, [start]]
        gains[:, span] = gains[:, [start]] + values[:, span] - held
    return values, gains


@method(version=1)
def share_of_first(part: Series, whole: Series) -> float:
    return float(part.values[0] / whole.values[0])


@method(version=1)
def share_of_last(part: Series, whole: Series) -> float:
    return float(part.values[-1] / whole.values[-1])


@method(version=1)
def contribution(gain: Series, whole: Series) -> float:
    """The holdings' contributions add up to the portfolio's return."""
    return float(gain.values[-1] / whole.values[0])


@method(version=1)
def share_of_gain(gain: Series, whole: Series) -> float:
    change = whole.values[-1] - whole.values[0]
    if abs(change) < SMALLEST_SHARED_GAIN * whole.values[0]:
        raise Withheld("the portfolio's return is too near zero to share out")
    return float(gain.values[-1] / change)


@method(version=1)
def share_of_variance(gain: Series, whole: Series) -> float:
    """The shares add up to one. A holding that moves against the rest has a negative share."""
    returns = daily_returns(whole, at_least=3)
    centred = returns - returns.mean()
    if (variance := centred @ centred) < FLAT:
        raise Withheld("the portfolio's value did not vary")
    return float(np.diff(gain.values) / whole.values[:-1] @ centred / variance)
