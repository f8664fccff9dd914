"""Dividends, from a daily series that holds the cash per share on each ex-date and zero elsewhere."""

import math
from datetime import date, timedelta

import numpy as np

from tieout.domain.errors import Withheld
from tieout.domain.periods import long_date, months_before
from tieout.engine.maths.registry import method
from tieout.engine.maths.series import Days, Series

YEAR = 365
DRIFT = 15  # the days by which an ex-date may move from one year to the next


def _last(dividends: Series) -> int:
    if not len(paid := np.flatnonzero(dividends.values > 0)):
        raise Withheld(f"none is listed since {long_date(dividends.day(0))}")
    return int(paid[-1])


@method(version=1)
def last_payment(dividends: Series) -> float:
    return float(dividends.values[_last(dividends)])


@method(version=1)
def day_of_last_payment(dividends: Series) -> date:
    return dividends.day(_last(dividends))


def _spacing(days: Days) -> float:
    return float(np.median(np.diff(days).astype(int))) if len(days) > 1 else YEAR


def _year_to(dividends: Series, end: date) -> float:
    """Ex-dates drift, so 365 days can hold three or five quarterly payments.

    A payment therefore counts until next year's has come, or is overdue.
    """
    ages = (np.datetime64(end) - dividends.days).astype(int)
    if ages[0] < YEAR - 5:
        raise Withheld(
            f"it needs more years of dividends than the data holds, which starts on {long_date(dividends.day(0))}"
        )
    paid = (dividends.values > 0) & (ages >= 0) & (ages < YEAR + DRIFT)
    if not paid.any():
        return 0.0
    amounts, ages = dividends.values[paid], ages[paid]
    drift = min(DRIFT, _spacing(dividends.days[paid]) / 2)
    return math.fsum(amounts[(ages - ages[-1] < YEAR - drift) & (ages < YEAR + drift)])


@method(version=1)
def trailing_dividend(dividends: Series) -> float:
    return _year_to(dividends, dividends.day(-1))


@method(version=1)
def dividend_growth(dividends: Series, *, length: int) -> float:
    """A year, compounded over `length` years."""
    if dividends.day(-1).year - length < dividends.day(0).year:
        raise Withheld(
            f"it needs more years of dividends than the data holds, which starts on {long_date(dividends.day(0))}"
        )
    # The earlier year ends with the payment that answers to the latest, on whichever side of its date that fell.
    paid = dividends.days[dividends.values > 0]
    is_paying = len(paid) and (dividends.days[-1] - paid[-1]).astype(int) < YEAR
    end = paid[-1].item() + timedelta(days=min(DRIFT, _spacing(paid[-5:]) // 2)) if is_paying else dividends.day(-1)
    if not (before := _year_to(dividends, months_before(end, 12 * length))):
        raise Withheld("it paid no dividend in the earlier year")
    return float((trailing_dividend(dividends) / before) ** (1 / length) - 1)
