"""Returns, as fractions: 0.25 is a 25% gain. Adjusted closes give total returns, and closes give price returns."""

from datetime import date

from tieout.domain.errors import Withheld
from tieout.engine.maths.registry import method
from tieout.engine.maths.series import NOT_DAILY, Series, Values

DAYS_A_YEAR = 365.25


def positive(prices: Series) -> Values:
    if len(prices) < 2:
        raise Withheld("it needs at least two closes")
    if prices.values.min() <= 0:
        raise Withheld("the price was zero or negative in this window, so returns have no meaning")
    return prices.values


def relative_to_start(prices: Series) -> Values:
    values = positive(prices)
    relative: Values = values / values[0]
    return relative


def daily_returns(prices: Series, at_least: int = 1) -> Values:
    """Simple returns from each close to the next."""
    values = positive(prices)
    if prices.days_a_year is None:
        raise Withheld(NOT_DAILY)
    if len(values) <= at_least:
        raise Withheld("the window holds too few trading days; widen it")
    return values[1:] / values[:-1] - 1


@method(version=1)
def growth(prices: Series) -> float:
    return float(relative_to_start(prices)[-1] - 1)


@method(version=1)
def growth_gap(prices: Series, benchmark: Series) -> float:
    return growth(prices) - growth(benchmark)


@method(version=1)
def grown(amount: float, prices: Series) -> float:
    return amount * (1 + growth(prices))


@method(version=1)
def relative_change(before: float, after: float) -> float:
    if before <= 0:
        raise Withheld("the earlier price was zero or negative")
    return after / before - 1


@method(version=1)
def cagr(prices: Series) -> float:
    """By calendar days between the first and last close. Annualising a year or less would only magnify noise."""
    days = (prices.day(-1) - prices.day(0)).days
    if days <= 366:
        raise Withheld("the data covers a year or less, and a shorter run is not annualized")
    return float((1 + growth(prices)) ** (DAYS_A_YEAR / days) - 1)


@method(version=1)
def mean_return(prices: Series) -> float:
    return float(daily_returns(prices).mean())


@method(version=1)
def best_return(prices: Series) -> float:
    return float(daily_returns(prices).max())


@method(version=1)
def worst_return(prices: Series) -> float:
    return float(daily_returns(prices).min())


@method(version=1)
def day_of_best_return(prices: Series) -> date:
    return prices.day(daily_returns(prices).argmax() + 1)


@method(version=1)
def day_of_worst_return(prices: Series) -> date:
    return prices.day(daily_returns(prices).argmin() + 1)


@method(version=1)
def change(prices: Series) -> float:
    return float(prices.values[-1] - prices.values[0])
