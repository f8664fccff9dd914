"""Closes that are no closes: blank, stale, or far off for a day. Each is rebuilt from its own row, or dropped."""

import math

import numpy as np

from tieout.analytics.series import Values
from tieout.domain.errors import MissingData
from tieout.sources.repair.bars import Bars, runs_of
from tieout.sources.repair.sessions import note_days

LIQUID = 100_000  # shares a day, at which a session with no trade is the source's failure
FEWEST_REPEATS, UNLIKELY = 3, 1e-5
SMALLEST_SPIKE, LONGEST_SPIKE = 0.15, 3  # in logs, and in days
OUT_OF_RANGE = 1.05
HEAVY_TRADING = 3  # times the usual volume; a real leap brings it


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
        factor = bars.factor
        is_level = np.abs(factor[2:] / factor[:-2] - 1) < 1e-4
        for place in (np.flatnonzero(is_level & ~(np.abs(factor[1:-1] / factor[:-2] - 1) < 0.02)) + 1).tolist():
            rebuilt, middle = adjusted[place] / factor[place - 1], (close[place - 1] + close[place + 1]) / 2
            if rebuilt > 0 and not abs(close[place] - middle) <= abs(rebuilt - middle):
                close[place] = rebuilt
                text = f"the close of {bars.day(place)} was unusable, and has been rebuilt from the adjusted close."
                bars.note(text, place, place)
            elif close[place] > 0:
                adjusted[place] = close[place] * factor[place - 1]


def drop_stale(bars: Bars) -> None:
    """Rows that repeat the day before, in a listing whose price does not stand still of itself."""
    repeats = _repeats(bars.close)
    stale = _unlikely_runs(repeats, ~_is_a_real_bar(bars))
    if (volume := bars.columns.get("volume")) is not None:
        is_a_copy = repeats & ((volume == 0) | (_repeats(volume) & (volume > 0)))
        for first, last in runs_of(is_a_copy):
            stale[first : last + 1] |= bars.usual(volume, first, last) >= LIQUID
    _drop(bars, stale, "the source repeats an earlier close")
    if "adjusted" in bars.columns:
        frozen = _unlikely_runs(_repeats(bars.columns["adjusted"]), ~_repeats(bars.close))
        bars.columns["adjusted"][frozen] = np.nan


def drop_spikes(bars: Bars) -> None:
    """A close far outside its own day's range; or a leap between calm days that is undone at once, on no volume."""
    outside = _is_outside_its_range(bars, OUT_OF_RANGE)
    moves, spikes = bars.log_moves(), np.zeros(len(bars.days), bool)
    for first, last in runs_of(outside):
        spikes[first : last + 1] = last - first < LONGEST_SPIKE and abs(moves[first]) > math.log(OUT_OF_RANGE)
    for first in np.flatnonzero(np.abs(moves) > SMALLEST_SPIKE).tolist():
        size = abs(moves[first])
        for back in range(first + 1, min(first + LONGEST_SPIKE + 1, len(moves))):
            others = np.concatenate(
                [moves[max(first - 10, 1) : first], moves[first + 1 : back], moves[back + 1 :][:10]]
            )
            is_undone = abs(moves[first] + moves[back]) < size / 4
            if is_undone and len(others) >= 5 and np.abs(others).max() < size / 3 and not _is_heavy(bars, first):
                spikes[first:back] = True
    _drop(bars, spikes, "the source has a close that is far out of line")


def _is_heavy(bars: Bars, place: int) -> bool:
    volume = bars.columns.get("volume")
    return volume is not None and volume[place] > HEAVY_TRADING * bars.usual(volume, place, place)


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
        lost = bars.days[dropped & is_due & bars.calendar.is_session(bars.days)]
        note_days(bars, lost, fault)
        bars.missing = np.union1d(bars.missing, lost)
        bars.keep(~dropped)
