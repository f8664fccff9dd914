"""Dividends, a fund's capital gains, and the adjusted close that should count each of them once."""

import math

import numpy as np

from tieout.domain.symbols import MINOR_CURRENCIES, TOTAL_RETURN_INDICES
from tieout.engine.maths.series import Values
from tieout.sources.history import Note
from tieout.sources.repair.bars import Bars

TINY_DIVIDEND = 0.001  # of the price; a pence dividend applied as pounds is always below it
PLAIN_TO_SEE = 6  # times the median daily move, at which a payout shows in the price


def check_adjusted_is_whole(bars: Bars) -> None:
    """A hole in the adjusted close takes the next day's factor, and no total return is given across it."""
    if "adjusted" not in bars.columns:
        return
    factor = bars.factor
    good = np.isfinite(factor) & (factor > 0)
    if not good.any():
        del bars.columns["adjusted"]
    elif not good.all():
        known = np.flatnonzero(good)
        after = np.searchsorted(known, np.arange(len(good)))
        later, earlier = factor[known[after.clip(max=len(known) - 1)]], factor[known[(after - 1).clip(min=0)]]
        bars.columns["adjusted"] = np.where(good, bars.columns["adjusted"], bars.close * later)
        edge = (after == 0) | (after == len(known))
        unsure = np.flatnonzero(~good & (edge | (np.abs(later / earlier - 1) > 1e-4)))
        if len(unsure):
            reason = "its adjusted close is missing on some days"
            bars.no_total_return.append(Note(reason, bars.day(unsure[0]), bars.day(unsure[-1])))


def count_gains_once(bars: Bars) -> None:
    """Yahoo adds a fund's capital gains to its dividends, and then adjusts for both columns.

    This leaves the whole payout in `dividends`, for the other repairs. `take_out_gains` parts the two.
    """
    if not bars.events("gains") and "adjusted" in bars.columns:
        _infer_gains(bars)
    if not (paid := bars.events("gains")):
        return
    gains, dividends = bars.columns["gains"], bars.columns.setdefault("dividends", np.zeros(len(bars.days)))
    told = [_is_in_the_dividend(bars, position) for position in paid]
    as_a_rule = told.count(True) >= told.count(False)
    for position, is_included in zip(paid, told, strict=True):
        if not (as_a_rule if is_included is None else is_included):
            dividends[position] += gains[position]
        due = dividends[position] / bars.close[position - 1]
        if "adjusted" in bars.columns and due < 0.95 and abs(due - (applied := _applied(bars, position))) > 1e-4:
            bars.columns["adjusted"][:position] *= (1 - due) / (1 - applied)
            fault = "was counted twice in" if applied > due else "was missing from"
            text = f"the capital gain of {bars.day(position)} {fault} the adjusted close at the source; repaired."
            bars.note(text, position, position)


def take_out_gains(bars: Bars) -> None:
    if bars.events("gains"):
        bars.columns["dividends"] = (bars.columns["dividends"] - bars.columns["gains"]).round(8).clip(min=0)


def _applied(bars: Bars, position: int) -> float:
    """The share of the price that the adjusted close takes to have been paid out that day."""
    before, after = bars.columns["adjusted"][position - 1 : position + 1] / bars.close[position - 1 : position + 1]
    return float(1 - before / after)


def _all_applied(bars: Bars) -> Values:
    factor = bars.factor
    return np.concatenate([[0.0], 1 - factor[:-1] / factor[1:]])


def _fell_by(bars: Bars, position: int, one: float, other: float) -> bool | None:
    """Whether the price fell by the one sum rather than the other; None if a day's noise hides the difference."""
    before = bars.close[position - 1]
    if not abs(one - other) > PLAIN_TO_SEE * before * bars.usual(np.abs(bars.log_moves()), position, position):
        return None
    fall = before - bars.close[position]
    return bool(abs(fall - one) < abs(fall - other))


def _is_in_the_dividend(bars: Bars, position: int) -> bool | None:
    dividend, gain = bars.columns["dividends"][position], bars.columns["gains"][position]
    return False if dividend < gain * 0.999 else _fell_by(bars, position, dividend, dividend + gain)


def _infer_gains(bars: Bars) -> None:
    """With no column of gains, the double count shows as an adjustment of up to twice what the price fell by."""
    steps, dividends = _all_applied(bars), bars.columns.get("dividends")
    cash, places = steps * np.roll(bars.close, 1), [int(each) for each in np.flatnonzero(steps > 0.005)]
    places = [each for each in places if each not in bars.events("splits")]
    if dividends is not None:
        places = [each for each in places if 1.1 * dividends[each] < cash[each] < 2.01 * dividends[each]]
        if any(_fell_by(bars, each, dividends[each], cash[each]) for each in places):
            bars.columns["gains"] = np.zeros(len(cash))
            bars.columns["gains"][places] = np.minimum(cash - dividends, dividends)[places]
    elif any(_is_half_paid(bars, each, cash[each]) for each in places):
        reason = "its adjusted close counts a payout twice, as Yahoo's does a fund's capital gains"
        bars.no_total_return += [Note(reason, bars.day(each), bars.day(each)) for each in places if steps[each] > 0.01]


def _is_half_paid(bars: Bars, position: int, cash: float) -> bool:
    return bool(_fell_by(bars, position, cash / 2, cash) and _fell_by(bars, position, cash / 2, 0))


def mend_listed_amounts(bars: Bars) -> None:
    """A dividend that is listed twice, far too large or not at all, where the adjusted close tells what was paid."""
    paid = bars.events("dividends")
    if "adjusted" not in bars.columns or len(paid) < 3:
        return
    steps, dividends = _all_applied(bars), bars.columns["dividends"]
    for position in np.flatnonzero((steps > TINY_DIVIDEND) | (dividends > 0)).tolist():
        listed, cash = dividends[position], round(steps[position] * bars.close[position - 1], 4)
        if not position or abs(cash - listed) < listed / 2:
            continue
        if len(bars.calendar.sessions(bars.day(position - 1), bars.day(position))) > 2:
            continue  # after a missing row, the step gives neither the day nor the sum
        nearest = dividends[min((each for each in paid if each != position), key=lambda each: abs(each - position))]
        is_a_usual_sum = abs(cash - nearest) < 0.3 * nearest and steps[position] > TINY_DIVIDEND
        is_unlisted = not dividends[max(position - 4, 0) : position + 5].any()
        if listed and listed == dividends[position - 1] and steps[position - 1] > TINY_DIVIDEND > steps[position]:
            dividends[position] = 0
        elif is_a_usual_sum and (_fell_by(bars, position, cash, listed) if listed else is_unlisted):
            dividends[position] = cash
        else:
            continue
        text = f"the dividend listed for {bars.day(position)} did not agree with the adjusted close; repaired."
        bars.note(text, position, position)


def mend_dividends(bars: Bars) -> None:
    """A dividend left on the old share basis, and one that the adjusted close omits."""
    if "adjusted" not in bars.columns:
        return
    paid = bars.events("dividends")
    for position in paid:
        dividends, before = bars.columns["dividends"], bars.close[position - 1]
        rebased = _rebase_dividend(bars, position, paid)
        factor = bars.factor
        applied, due = _applied(bars, position), dividends[position] / before
        fall = 1 - bars.close[position] / before
        # An adjustment a few days late is no omission, and a huge dividend must show in the price.
        nearby = 1 - factor[max(position - 4, 0)] / factor[min(position + 3, len(factor) - 1)]
        omitted = due > TINY_DIVIDEND and nearby < due / 4 and (due < 0.1 or fall > due / 2) and due < 0.95
        if rebased or omitted:
            bars.columns["adjusted"][:position] *= (1 - due) / (1 - applied)
            fault = "was not adjusted for the split" if rebased else "was missing from the adjusted close"
            bars.note(f"the dividend of {bars.day(position)} {fault} at the source; repaired.", position, position)


def _rebase_dividend(bars: Bars, position: int, paid: list[int]) -> bool:
    ratio = bars.columns["splits"][position] if "splits" in bars.columns else 0
    others = sorted((each for each in paid if each != position), key=lambda each: abs(each - position))[:4]
    if ratio < 1.5 or not others:
        return False
    dividends = bars.columns["dividends"]
    multiple = math.log(dividends[position] / np.median(dividends[others]))
    fall = bars.close[position - 1] - bars.close[position]
    if abs(multiple - math.log(ratio)) > min(0.5, abs(multiple)) or fall > 0.75 * dividends[position]:
        return False
    dividends[position] /= ratio
    return True


def mark_lost_dividends(bars: Bars) -> None:
    """A missing row takes its dividend with it, and the adjusted close tells that there was one."""
    if len(bars.missing) and {"adjusted", "dividends"} <= bars.columns.keys():
        after = np.unique(np.searchsorted(bars.days, bars.missing))
        for position in after[(after > 0) & (after < len(bars.days))]:
            if not bars.columns["dividends"][position] and _applied(bars, position) > 0.0003:
                bars.columns["dividends"][position] = np.nan


def settle_total_return(bars: Bars) -> None:
    """Leave an `adjusted` column only where it gives a true total return."""
    kind = bars.listing.kind
    reason = None
    if kind in ("crypto", "currency", "commodity") or bars.listing.symbol in TOTAL_RETURN_INDICES:
        bars.columns["adjusted"] = bars.close
    elif kind in ("index", "rate"):
        reason = "it is a price index, which leaves out dividends" if kind == "index" else "it is a yield"
    elif "adjusted" not in bars.columns:
        if not _adjust_for_dividends(bars):
            reason = "its data has no adjusted close"
            _flag_adjusted_closes(bars)
    elif bars.listing.currency in MINOR_CURRENCIES:
        reason = _tiny_dividends(bars)
    if reason:
        bars.columns.pop("adjusted", None)
        bars.no_total_return.insert(0, Note(reason))


def _adjust_for_dividends(bars: Bars) -> bool:
    """Only closes in whole ticks are surely as traded. Others may hold the dividends already."""
    paid = bars.events("dividends")
    if not paid:
        return False
    before, dividends = bars.close[np.array(paid) - 1], bars.columns["dividends"]
    if (np.abs(before - before.round(2)) > before * 2e-7).any() or (dividends[paid] >= before).any():
        return False
    bars.columns["adjusted"] = bars.close.copy()
    for position in paid:
        bars.columns["adjusted"][:position] *= 1 - dividends[position] / bars.close[position - 1]
    return True


def _flag_adjusted_closes(bars: Bars) -> None:
    """Shares trade in ticks. Closes between them were scaled, and a split's ratio leaves at most a few more digits."""
    between = np.flatnonzero((np.abs(bars.close - bars.close.round(3)) > bars.close * 2e-7) & (bars.close > 5))
    if len(between) > 20 and len(between) > 0.9 * (between[-1] + 1):
        text = (
            "these closes are not in whole ticks, so they may already count dividends. Export Close and Adj Close both."
        )
        bars.note(text, 0, between[-1])


def _tiny_dividends(bars: Bars) -> str | None:
    """Yahoo can apply a dividend in pounds to a price in pence. The whole reason, if that is the rule here."""
    factor = bars.factor
    steps = factor[1:] / factor[:-1] - 1
    noise = max(5e-6, 10 * float(np.median(np.abs(steps)))) if len(steps) > 20 else 5e-6
    paid = np.flatnonzero(steps > noise)
    tiny = paid[steps[paid] < TINY_DIVIDEND]
    reason = "its adjusted close all but omits its dividends, a known fault of listings quoted in pence"
    if len(tiny) > len(paid) / 2:
        return reason
    bars.no_total_return += [Note(reason, bars.day(position + 1), bars.day(position + 1)) for position in tiny]
    return None
