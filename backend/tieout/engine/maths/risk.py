"""Risk, from simple daily returns. Deviations are sample deviations."""

import math
from datetime import date

import numpy as np

from tieout.domain.errors import Withheld
from tieout.engine.maths.registry import method
from tieout.engine.maths.returns import daily_returns, positive
from tieout.engine.maths.series import Series, Values

# Below this a deviation is rounding error, and a ratio to it would be noise.
FLAT = 1e-12
# Vendors store prices in single precision, so a smaller fall is no fall.
PRICE_NOISE = 2e-7


@method(version=1)
def daily_volatility(prices: Series) -> float:
    return float(daily_returns(prices, at_least=2).std(ddof=1))


@method(version=1)
def annualized_volatility(prices: Series) -> float:
    return daily_volatility(prices) * _root_of_a_year(prices)


def drawdowns(prices: Series) -> Values:
    """Each day's fall from the highest value so far: -0.25 is 25% below it. The first close can be the peak."""
    values = positive(prices)
    falls: Values = values / np.maximum.accumulate(values) - 1
    return np.where(falls > -PRICE_NOISE, 0.0, falls)


@method(version=1)
def max_drawdown(prices: Series) -> float:
    return float(drawdowns(prices).min())


@method(version=1)
def drawdown_peak(prices: Series) -> date:
    return prices.day(_deepest_fall(prices)[0])


@method(version=1)
def drawdown_trough(prices: Series) -> date:
    return prices.day(_deepest_fall(prices)[1])


@method(version=1)
def drawdown_recovery(prices: Series) -> date:
    peak, trough = _deepest_fall(prices)
    regained = np.flatnonzero(prices.values[trough:] >= prices.values[peak])
    if not len(regained):
        raise Withheld("it had not regained its peak by the end of the window")
    return prices.day(trough + regained[0])


@method(version=1)
def break_even(prices: Series) -> date:
    regained = np.flatnonzero(prices.values[1:] >= prices.values[0])
    if not len(regained):
        raise Withheld("it had not regained that value by the end of the window")
    return prices.day(1 + regained[0])


@method(version=1)
def days_to_break_even(prices: Series) -> float:
    return (break_even(prices) - prices.day(0)).days


@method(version=1)
def sharpe_ratio(prices: Series, risk_free_rate: float) -> float:
    excess = _excess_returns(prices, risk_free_rate)
    return _ratio(excess.mean(), excess.std(ddof=1), "the price did not vary") * _root_of_a_year(prices)


@method(version=1)
def sortino_ratio(prices: Series, risk_free_rate: float) -> float:
    """The downside deviation is taken over all days, with a gain counted as zero."""
    excess = _excess_returns(prices, risk_free_rate)
    downside = math.sqrt(np.mean(np.minimum(excess, 0) ** 2))
    return _ratio(excess.mean(), downside, "no day in the window was a loss") * _root_of_a_year(prices)


@method(version=1)
def beta(prices: Series, benchmark: Series) -> float:
    covariance = _covariance(prices, benchmark)
    return _ratio(covariance[0, 1], covariance[1, 1], "the benchmark did not vary")


@method(version=1)
def correlation(prices: Series, benchmark: Series) -> float:
    covariance = _covariance(prices, benchmark)
    scale = math.sqrt(covariance[0, 0] * covariance[1, 1])
    return max(-1.0, min(1.0, _ratio(covariance[0, 1], scale, "one of the two prices did not vary")))


def _deepest_fall(prices: Series) -> tuple[int, int]:
    falls = drawdowns(prices)
    trough = int(falls.argmin())
    if falls[trough] == 0:
        raise Withheld("it never fell in this window")
    return int(np.flatnonzero(falls[:trough] == 0)[-1]), trough


def _root_of_a_year(prices: Series) -> float:
    return math.sqrt(prices.days_a_year or math.nan)


def _excess_returns(prices: Series, yearly_rate: float) -> Values:
    returns = daily_returns(prices, at_least=2)
    daily_rate: float = (1 + yearly_rate) ** (1 / (prices.days_a_year or math.nan)) - 1
    return returns - daily_rate


def _covariance(first: Series, second: Series) -> Values:
    """Of the returns between the days that both traded."""
    days, *positions = np.intersect1d(first.days, second.days, assume_unique=True, return_indices=True)
    returns = [
        daily_returns(Series(each.symbol, each.column, days, each.values[kept], each.days_a_year), at_least=3)
        for each, kept in zip((first, second), positions, strict=True)
    ]
    return np.cov(returns[0], returns[1])


def _ratio(top: float, bottom: float, otherwise: str) -> float:
    if bottom < FLAT:
        raise Withheld(otherwise)
    return float(top / bottom)
