"""Bad closes: blank, stale, or far off for a while. Each is rebuilt from its own row, or dropped."""

import numpy as np

from tieout.domain.errors import MissingData
from tieout.engine.maths.indicators import windows
from tieout.engine.maths.series import Values
from tieout.sources.repair.bars import LIQUID, Bars, runs_of
from tieout.sources.repair.sessions import mark_missing

FEWEST_REPEATS, UNLIKELY = 3, 1e-7
OUT_OF_STEP, LONGEST_OUT_OF_STEP = 0.01, 5  # by which the adjusted close strays from the close, and for how many days
MANY_TICKS = 0.2  # a narrower range can repeat by chance
OUT_OF_RANGE = 1.02
LEAP, SMALLEST_LEAP = 7, 0.05  # times the median daily move, and in logs
LONGEST_SPIKE, CALM_DAYS = 5, 10


def drop_empty(bars: Bars) -> None:
    # Yields and futures can truly be zero or negative.
    signed = bars.listing.kind in ("rate", "commodity")
    empty = ~(np.isfinite(bars.close) & (signed | (bars.close > 0)))
    if empty.all():
        raise MissingData("no_data", f"{bars.listing.symbol} has no closing prices in its source. Check the symbol.")
    # Where the holidays are not known, a blank row may be one.
    is_due = (bars.days >= np.datetime64(bars.calendar.exact_from)) | np.isfinite(bars.close)
    _drop(bars, empty, "the source has no usable close", is_due)


def mend_lone_prices(bars: Bars) -> None:
    """The close and the adjusted close keep their ratio between ex-dates, so either can stand in for the other."""
    if "adjusted" not in bars.columns or len(bars.days) < 3:
        return
    close, adjusted = bars.close, bars.columns["adjusted"]
    with np.errstate(all="ignore"):
        factor, outside = bars.factor, _is_outside_its_range(bars, 1.0001)
        for first, last in runs_of(_is_out_of_step(bars)):
            if not first or last - first >= LONGEST_OUT_OF_STEP:
                continue
            after = last + 1 if last + 1 < len(close) else first - 1
            paid = [each for each in bars.events("dividends") if first <= each <= last + 1]
            is_ratio_known = after > last if paid else abs(factor[after] / factor[first - 1] - 1) < 1e-4
            if not is_ratio_known:
                continue  # an ex-date lies among them, and its day or its ratio is not known
            middle = (close[first - 1] + close[after]) / 2
            for place in range(first, last + 1):
                due = factor[after if paid and paid[0] <= place else first - 1]
                rebuilt = adjusted[place] / due
                if rebuilt > 0 and (outside[place] or not _is_likelier(bars, place, rebuilt, middle)):
                    close[place] = rebuilt
                    bars.note(
                        f"the close of {bars.day(place)} was unusable; rebuilt from the adjusted close.", place, place
                    )
                elif close[place] > 0:
                    adjusted[place] = close[place] * due
                    bars.note(
                        f"the adjusted close of {bars.day(place)} was unusable; rebuilt from the close.", place, place
                    )


def _is_out_of_step(bars: Bars) -> np.ndarray:
    """Finds outliers in the adjustment ratio. It only steps up, so a running median leaves true values as they are."""
    factor = bars.factor
    if not (is_known := np.isfinite(factor) & (factor > 0)).any():
        return np.zeros(len(factor), bool)
    known = factor[is_known]
    smooth = known.copy()
    if (known < np.maximum.accumulate(known) * (1 - OUT_OF_STEP)).any():  # the median is slow, and seldom needed
        padded = np.pad(known, LONGEST_OUT_OF_STEP, "edge")
        smooth = np.median(windows(padded, 2 * LONGEST_OUT_OF_STEP + 1), axis=1)
    # The last row has no later ones to outvote it. It may rise only by a dividend.
    if len(known) > 1 and (
        known[-1] < known[-2] or ("dividends" in bars.columns and not bars.columns["dividends"][-1])
    ):
        smooth[-1] = known[-1] if "splits" in bars.columns and bars.columns["splits"][-1] else smooth[-2]
    found = ~is_known
    rounding = 0.011 / bars.columns["adjusted"][is_known]
    found[is_known] = np.abs(known / smooth - 1) > OUT_OF_STEP + rounding
    return found


def _is_likelier(bars: Bars, place: int, other: float, middle: float) -> bool:
    """Whether the close as it stands is likelier than another."""
    if _has_a_range(bars, place):
        return bool(bars.close[place] > 0)
    return bool(abs(bars.close[place] - middle) <= abs(other - middle))


def drop_stale(bars: Bars) -> None:
    """Rows that repeat the day before, in a listing whose price does not stand still of itself."""
    repeats = _repeats(bars.close)
    stale = _unlikely_runs(repeats, ~_is_a_real_bar(bars))
    if (volume := bars.columns.get("volume")) is not None:
        is_a_copy = (volume == 0) | _repeats(volume)
        if {"open", "high", "low"} <= bars.columns.keys():
            opens, highs, lows = (bars.columns[name] for name in ("open", "high", "low"))
            is_a_copy |= _repeats(opens) & _repeats(highs) & _repeats(lows) & (highs - lows > MANY_TICKS)
        if (volume >= LIQUID).any():
            for first, last in runs_of(repeats & is_a_copy):
                stale[first : last + 1] |= bars.usual(volume, first, last) >= LIQUID
            for first, last in runs_of((volume == 0) & ~repeats):  # it moved, so it traded
                volume[first : last + 1] = np.nan if bars.usual(volume, first, last) >= LIQUID else 0
    _drop(bars, stale, "the source repeats an earlier close")
    if "adjusted" in bars.columns:
        frozen = _unlikely_runs(_repeats(bars.columns["adjusted"]), ~_repeats(bars.close))
        bars.columns["adjusted"][frozen] = np.nan


def drop_spikes(bars: Bars, is_trading: bool) -> None:
    """A close outside its own day's range, and a leap between calm days that the day's trading does not bear out.

    A leap is a fault if it is soon undone, or is the last row. Any other may be a split.
    """
    spikes, at_all = np.zeros(len(bars.days), bool), _is_outside_its_range(bars, 1.001)
    for first, last in runs_of(_is_outside_its_range(bars, OUT_OF_RANGE)):
        # In some files the range is on another basis throughout.
        spikes[first : last + 1] = at_all[max(first - CALM_DAYS, 0) : last + CALM_DAYS].sum() <= LONGEST_SPIKE
    moves = bars.log_moves()
    sizes = np.abs(moves)
    leaps = np.flatnonzero(sizes > SMALLEST_LEAP)
    next_moves = windows(np.append(moves, [np.inf] * LONGEST_SPIKE), LONGEST_SPIKE)[leaps + 1]
    undone = np.abs(next_moves + moves[leaps, None]) < sizes[leaps, None] / 3
    for first, is_undone in zip(leaps.tolist(), undone.tolist(), strict=True):
        if any(is_undone):
            back = first + 1 + is_undone.index(True)
            if _stands_out(bars, sizes, first, back) and not (bars.is_busy(first) and bars.is_busy(back)):
                spikes[first:back] = True
        elif first == len(moves) - 1 and not is_trading and sizes[first] > 2 * SMALLEST_LEAP:
            is_busy = bars.is_busy(first)
            is_doubtful = bars.may_hide_a_split(first) if is_busy is None else not is_busy
            spikes[first] |= is_doubtful and _stands_out(bars, sizes, first, first + 1)
    _drop(bars, spikes, "the source has a close that is far out of line")


def _stands_out(bars: Bars, sizes: Values, first: int, back: int) -> bool:
    """A leap between calm days, to prices that the day's own range does not join to the close before."""
    others = np.concatenate(
        [sizes[max(first - CALM_DAYS, 1) : first], sizes[first + 1 : back], sizes[back + 1 :][:CALM_DAYS]]
    )
    if len(others) < CALM_DAYS / 2 or sizes[first] <= 2 * others.max():
        return False
    if not sizes[first] > LEAP * bars.usual(sizes, first, first):
        return False
    if not _has_a_range(bars, first):  # with the closes alone to go by, it takes more
        return bool(sizes[first] > 3 * max(SMALLEST_LEAP, others.max()))
    low, high = bars.columns["low"][first], bars.columns["high"][first]
    return not low / OUT_OF_RANGE < bars.close[first - 1] < high * OUT_OF_RANGE


def _has_a_range(bars: Bars, place: int) -> bool:
    return {"high", "low"} <= bars.columns.keys() and bool(0 < bars.columns["low"][place] < bars.columns["high"][place])


def _repeats(values: Values) -> np.ndarray:
    return np.concatenate([[False], values[1:] == values[:-1]])


def _unlikely_runs(repeats: np.ndarray, is_suspect: np.ndarray) -> np.ndarray:
    """Runs far too long for how often the price repeats around them. A money fund or a thin stock has none."""
    found = np.zeros(len(repeats), bool)
    for first, last in runs_of(repeats):
        around = np.concatenate([repeats[max(first - 61, 1) : first], repeats[last + 1 :][:60]])
        length, chance = last - first + 1, (around.sum() + 1) / (len(around) + 2)
        if length >= FEWEST_REPEATS and len(around) >= 20 and chance < 0.2 and chance**length < UNLIKELY:
            found[first : last + 1] = is_suspect[first : last + 1].any()
    return found


def _is_outside_its_range(bars: Bars, leeway: float) -> np.ndarray:
    if not {"high", "low"} <= bars.columns.keys():
        return np.zeros(len(bars.days), bool)
    high, low = bars.columns["high"], bars.columns["low"]
    outside: np.ndarray = (low > 0) & (high >= low) & ((bars.close > high * leeway) | (bars.close < low / leeway))
    return outside


def _is_a_real_bar(bars: Bars) -> np.ndarray:
    """It traded over a range of its own, which holds its close: so does a stock that is pinned at a bid's price."""
    if not {"high", "low", "volume"} <= bars.columns.keys():
        return np.zeros(len(bars.days), bool)
    high, low, volume = (bars.columns[name] for name in ("high", "low", "volume"))
    has_traded = (high > low) & (volume > 0) & ~(_repeats(high) & _repeats(low))
    return np.asarray(has_traded & ~_is_outside_its_range(bars, 1.0001))


def _drop(bars: Bars, dropped: np.ndarray, fault: str, is_due: np.ndarray | bool = True) -> None:
    if dropped.any():
        mark_missing(bars, bars.days[dropped & is_due & bars.calendar.is_session(bars.days)], fault)
        bars.keep(~dropped)
