"""Finds events. Each day gets the event's size, zero for none, or NaN where too little lies before it to tell."""

from collections.abc import Sequence

import numpy as np

from tieout.domain.errors import Withheld
from tieout.engine.maths.indicators import sma_line, windows
from tieout.engine.maths.registry import method
from tieout.engine.maths.risk import PRICE_NOISE
from tieout.engine.maths.series import Series, Values

SMALLEST = {"gap": 0.03, "move": 0.05, "volume": 2.0}  # unless another size is asked for
DAYS_BEFORE = 20
SPIKE_DEVIATIONS = 2
FIFTY_TWO_WEEKS = np.timedelta64(364, "D")
GOLDEN_FAST, GOLDEN_SLOW = 50, 200


def sizes(
    series: Sequence[Series],
    event: str,
    side: int = 1,
    at_least: float = 0,
    fast: int = GOLDEN_FAST,
    slow: int = GOLDEN_SLOW,
) -> Values:
    values = series[-1].values
    if event == "listed":
        return values
    if event == "record":
        return _records(series[-1], side)
    if event == "cross":
        return _crosses(values, side, int(fast), int(slow))
    with np.errstate(divide="ignore", invalid="ignore"):
        if event == "volume":
            measured = values / _of_the_days_before(windows(values, DAYS_BEFORE).mean(axis=1), len(values))
        else:
            measured = (
                np.where(series[0].values > 0, series[0].values, np.nan) / _of_the_days_before(values, len(values)) - 1
            )
    smallest = at_least or SMALLEST.get(event, 0)
    bar = np.full(len(values), smallest - PRICE_NOISE)
    if event == "spike":
        deviations = _of_the_days_before(windows(measured, DAYS_BEFORE).std(axis=1, ddof=1), len(values))
        bar = np.maximum(bar, SPIKE_DEVIATIONS * deviations + PRICE_NOISE / 100)
    return np.where(np.isfinite(measured + bar), np.where(side * measured >= bar, measured, 0.0), np.nan)


def _of_the_days_before(line: Values, size: int) -> Values:
    """A line that ends on the last day, moved on by one day."""
    return np.concatenate([np.full(size - len(line) + 1, np.nan), line])[:size]


def _records(closes: Series, side: int) -> Values:
    values, starts = side * closes.values, np.searchsorted(closes.days, closes.days - FIFTY_TWO_WEEKS)
    best = np.maximum.reduceat(values, np.column_stack([starts, np.arange(len(values))]).ravel())[::2]
    is_new = values > best + np.abs(best) * PRICE_NOISE
    return np.where(closes.days - FIFTY_TWO_WEEKS >= closes.days[0], np.where(is_new, closes.values, 0.0), np.nan)


def _crosses(closes: Values, side: int, fast: int, slow: int) -> Values:
    level = sma_line(closes, slow)
    lead = side * (sma_line(closes, fast) - level)
    before = _of_the_days_before(lead, len(lead))
    return np.where(np.isnan(before), np.nan, np.where((lead > 0) & (before <= 0), level, 0.0))


@method(version=1)
def event_size(
    *series: Series, event: str, side: int = 1, at_least: float = 0, fast: int = GOLDEN_FAST, slow: int = GOLDEN_SLOW
) -> float:
    """On the last day."""
    size = float(sizes(series, event, side, at_least, fast, slow)[-1])
    if np.isnan(size) or not size:
        raise Withheld("there was none that day" if not size else "too little data lies before that day to tell")
    return size


@method(version=1)
def event_count(
    inside: Series,
    *series: Series,
    event: str,
    side: int = 1,
    at_least: float = 0,
    fast: int = GOLDEN_FAST,
    slow: int = GOLDEN_SLOW,
) -> float:
    """On the days of `inside`, with which the other series end."""
    found = sizes(series, event, side, at_least, fast, slow)[-len(inside) :]
    if np.isnan(found).all():
        raise Withheld("too little data lies before those days to tell")
    return float(np.count_nonzero(np.nan_to_num(found)))
