"""Indicators, seeded and smoothed as TA-Lib does. A line is NaN until its first full window."""

from datetime import date

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tieout.domain.errors import Withheld
from tieout.domain.periods import long_date
from tieout.engine.maths.registry import method
from tieout.engine.maths.series import Series, Values

MACD_FAST, MACD_SLOW, MACD_SIGNAL = 12, 26, 9
SWING_SIDE = 5  # the days on either side that a swing must top


def _padded(values: Values, size: int) -> Values:
    return np.concatenate([np.full(size - len(values), np.nan), values])


def windows(values: Values, length: int) -> Values:
    return sliding_window_view(values, length) if len(values) >= length else np.empty((0, length))


def sma_line(values: Values, length: int) -> Values:
    return _padded(windows(values, length).mean(axis=1), len(values))


def _smoothed(values: Values, length: int, weight: float) -> Values:
    """From the mean of the first `length` values on."""
    if len(values) < length:
        return np.empty(0)
    line = [level := float(values[:length].mean())]
    for value in values[length:].tolist():
        line.append(level := level + weight * (value - level))
    return np.array(line)


def ema_line(values: Values, length: int) -> Values:
    return _padded(_smoothed(values, length, 2 / (length + 1)), len(values))


def rsi_line(closes: Values, length: int) -> Values:
    changes = np.diff(closes)
    gains, losses = (_smoothed(np.maximum(side * changes, 0), length, 1 / length) for side in (1, -1))
    with np.errstate(invalid="ignore"):
        return _padded(100 * (gains / (gains + losses)), len(closes))


def macd_lines(closes: Values) -> tuple[Values, Values]:
    """The MACD and its signal. Both averages start on the same day."""
    fast = _smoothed(closes[MACD_SLOW - MACD_FAST :], MACD_FAST, 2 / (MACD_FAST + 1))
    line = fast - _smoothed(closes, MACD_SLOW, 2 / (MACD_SLOW + 1))
    signal = _smoothed(line, MACD_SIGNAL, 2 / (MACD_SIGNAL + 1))
    return _padded(line[MACD_SIGNAL - 1 :], len(closes)), _padded(signal, len(closes))


def bollinger_line(closes: Values, length: int, deviations: float) -> Values:
    return sma_line(closes, length) + deviations * _padded(windows(closes, length).std(axis=1), len(closes))


def _need(series: Series, count: int) -> Values:
    if len(series) < count:
        raise Withheld(
            f"it needs more trading days than the data holds by then, which starts on {long_date(series.day(0))}"
        )
    return series.values


def _whole(values: Values, name: str) -> Values:
    if not (np.isfinite(values).all() and values.any()):
        raise Withheld(f"its data lacks the {name} for some of those days")
    return values


@method(version=1)
def sma(series: Series, *, length: int) -> float:
    return float(_whole(_need(series, length)[-length:], series.column).mean())


@method(version=1)
def ema(closes: Series, *, length: int) -> float:
    return float(ema_line(_need(closes, length), length)[-1])


@method(version=1)
def rsi(closes: Series, *, length: int) -> float:
    """From 0 to 100, and 100 where the price never fell."""
    if np.isnan(value := rsi_line(_need(closes, length + 1), length)[-1]):
        raise Withheld("the price did not move")
    return float(value)


@method(version=1)
def macd(closes: Series) -> float:
    return float(macd_lines(_need(closes, MACD_SLOW + MACD_SIGNAL - 1))[0][-1])


@method(version=1)
def macd_signal(closes: Series) -> float:
    return float(macd_lines(_need(closes, MACD_SLOW + MACD_SIGNAL - 1))[1][-1])


@method(version=1)
def bollinger(closes: Series, *, length: int, deviations: float) -> float:
    return float(bollinger_line(_need(closes, length)[-length:], length, deviations)[-1])


@method(version=1)
def atr(highs: Series, lows: Series, closes: Series, *, length: int) -> float:
    before = _need(closes, length + 1)[:-1]
    ranges = np.maximum(highs.values[1:], before) - np.minimum(lows.values[1:], before)
    if not (np.isfinite(ranges).all() and lows.values[1:].all() and highs.values[1:].all()):
        raise Withheld("its data lacks the high or low for some of those days")
    return float(_smoothed(ranges, length, 1 / length)[-1])


def _nearest_swing(closes: Series, side: int) -> int:
    """A swing is known only once five more days have closed, so none is found with later data."""
    values = side * _need(closes, 2 * SWING_SIDE + 1)
    swings = np.flatnonzero(windows(values, 2 * SWING_SIDE + 1).argmax(axis=1) == SWING_SIDE) + SWING_SIDE
    if not len(beyond := swings[values[swings] > values[-1]]):
        raise Withheld(f"no recent swing {'high lies above' if side > 0 else 'low lies below'} the close")
    return int(beyond[values[beyond].argmin()])


@method(version=1)
def nearest_swing(closes: Series, *, side: int) -> float:
    """The nearest swing high above the last close (side 1), or swing low below it (side -1)."""
    return float(closes.values[_nearest_swing(closes, side)])


@method(version=1)
def day_of_nearest_swing(closes: Series, *, side: int) -> date:
    return closes.day(_nearest_swing(closes, side))
