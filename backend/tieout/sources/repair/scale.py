"""Prices in another unit, or on another share basis, than their neighbours."""

import math

import numpy as np

from tieout.domain.symbols import MINOR_CURRENCIES
from tieout.sources.repair.bars import LIQUID, SUSPECT_MOVE, Bars

UNIT_TOLERANCE = 0.3  # in logs, around a factor of 100
SPLIT_TOLERANCE = 0.12  # in logs, around a split's ratio
SPLIT_REACH = 30  # bars on either side of a split in which a jump of its ratio is taken for it


def mend_units(bars: Bars) -> None:
    """Stretches quoted in pounds among pence, or the like."""
    moves = np.diff(np.log(bars.close), prepend=np.log(bars.close[0]))
    jumps = np.where(np.abs(np.abs(moves) - math.log(100)) < UNIT_TOLERANCE, np.sign(moves), 0)
    for split in bars.events("splits"):
        jumps[max(split - 1, 0) : split + 2] = 0
    if not jumps.any():
        return
    level = np.cumsum(jumps)
    # Pence are the larger number. Elsewhere nothing tells which unit is right, so the commoner one stands.
    right = level.max() if bars.listing.currency in MINOR_CURRENCIES else np.round(np.median(level))
    wrong = np.flatnonzero(level != right)
    bars.rescale(100.0 ** (right - level))
    bars.note(
        f"prices on {len(wrong)} days from {bars.day(wrong[0])} to {bars.day(wrong[-1])} were out by a factor of 100 "
        "at the source, and have been rescaled.",
        wrong[0],
        wrong[-1],
    )


def list_implied_splits(bars: Bars) -> None:
    """Closes as traded beside an adjusted close: where only the close jumps, by a simple ratio, there was a split."""
    if "adjusted" not in bars.columns or "splits" in bars.columns:
        return
    factor = bars.factor
    steps = factor[1:] / factor[:-1]
    for position in np.flatnonzero(np.abs(np.log(steps)) > math.log(1.45)):
        step = steps[position]
        ratio = round(step * 2) / 2 if step > 1 else 2 / round(2 / step)
        if abs(step / ratio - 1) < 0.02:
            bars.columns.setdefault("splits", np.zeros(len(bars.days)))[position + 1] = ratio


def mend_splits(bars: Bars) -> None:
    """Prices near a listed split that were left on the other share basis."""
    for split in bars.events("splits"):
        size = abs(math.log(bars.columns["splits"][split]))
        if size < 0.15:
            continue
        # A small ratio could be an ordinary move, except on the day itself.
        reach = SPLIT_REACH if size > 0.6 else 1
        moves, factors = bars.log_moves(), np.ones(len(bars.days))
        for position in range(max(split - reach, 1), min(split + reach + 1, len(moves))):
            if abs(abs(moves[position]) - size) < min(SPLIT_TOLERANCE, size / 4):
                factors[:position] *= math.exp(math.copysign(size, moves[position]))
        wrong = np.flatnonzero(np.abs(factors - 1) > 1e-9)
        if len(wrong):
            bars.rescale(factors)
            if "volume" in bars.columns:
                bars.columns["volume"] = bars.columns["volume"] / factors
            text = f"the source had not applied the split of {bars.day(split)} to all earlier prices; repaired."
            bars.note(text, wrong[0], wrong[-1])


def flag_suspect_moves(bars: Bars) -> None:
    """Unlike a real leap, a split or a change of unit leaves the money traded and the day's range as they were."""
    volume = bars.columns.get("volume", np.full(len(bars.days), np.nan))
    traded = bars.close * volume
    # Rows a week or more apart can differ by any amount.
    is_a_day = np.diff(bars.days, prepend=bars.days[0]) < np.timedelta64(5, "D")
    for position in np.flatnonzero(np.abs(bars.log_moves()) > SUSPECT_MOVE)[-20:].tolist():
        text = (
            f"the close went from {bars.close[position - 1]:.6g} to {bars.close[position]:.6g} on "
            f"{bars.day(position)}, with no split listed."
        )
        is_calm = bars.usual(volume, position, position) >= LIQUID and bars.is_busy(position) is False
        is_a_rush = traded[position] > 2 * bars.usual(traded, position, position)
        if is_a_day[position] and (is_calm or (bars.may_hide_a_split(position) and not is_a_rush)):
            bars.breaks = np.append(bars.breaks, bars.days[position])
            text += " Figures that span that day are withheld."
            if bars.may_hide_a_split(position):
                text += " Add a Stock Splits column, with 0 for a real move."
        else:
            text += " It is used as it stands: if it was a split or an error, figures that span that day are wrong."
        bars.note(text, position, position)
