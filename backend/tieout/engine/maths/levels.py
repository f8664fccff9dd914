"""Plain statistics of a series, in its own unit."""

import math
from datetime import date

import numpy as np

from tieout.domain.errors import Withheld
from tieout.engine.maths.registry import method
from tieout.engine.maths.series import Series


@method(version=1)
def first(series: Series) -> float:
    return float(series.values[0])


@method(version=1)
def last(series: Series) -> float:
    return float(series.values[-1])


@method(version=1)
def highest(series: Series) -> float:
    return float(series.values.max())


@method(version=1)
def lowest(series: Series) -> float:
    return float(series.values.min())


@method(version=1)
def day_of_highest(series: Series) -> date:
    return series.day(series.values.argmax())


@method(version=1)
def day_of_lowest(series: Series) -> date:
    return series.day(series.values.argmin())


@method(version=1)
def mean(series: Series) -> float:
    return float(series.values.mean())


@method(version=1)
def mean_percent(series: Series) -> float:
    """The mean of a yield quoted in percent, as a fraction."""
    return mean(series) / 100


@method(version=1)
def median(series: Series) -> float:
    return float(np.median(series.values))


@method(version=1)
def variance(series: Series) -> float:
    """The sample variance."""
    if len(series) < 2:
        raise Withheld("it needs at least two closes")
    return float(series.values.var(ddof=1))


@method(version=1)
def total(series: Series) -> float:
    return math.fsum(series.values)


@method(version=1)
def median_product(prices: Series, volumes: Series, *, hundredths: bool = False) -> float:
    """In whole units of currency, where the prices are in hundredths."""
    products = prices.values * volumes.values
    if not (known := products > 0).any():
        raise Withheld("its data lacks the volume")
    return float(np.median(products[known])) / (100 if hundredths else 1)
