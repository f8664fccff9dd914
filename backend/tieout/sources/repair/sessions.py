"""Holds the rows against the trading calendar: rows for days with no trading, and sessions with no row."""

from datetime import date

import numpy as np

from tieout.domain.periods import long_date
from tieout.engine.maths.series import Days
from tieout.sources.calendars import EVERY_DAY, WEEKDAYS, Calendar
from tieout.sources.history import Note
from tieout.sources.repair.bars import Bars, runs_of

# Where the holidays are not known, it takes so many days in a row, or so many within a quarter, to be no holidays.
LONGEST_HOLIDAYS, MOST_HOLIDAYS, A_QUARTER = 7, 12, 61
MOST_NOTES = 200


def drop_filled_days(bars: Bars) -> None:
    """Weekends and holidays that a vendor or a spreadsheet filled in from the days beside them."""
    if not (closed := ~bars.calendar.is_session(bars.days)).any():
        return
    close, days = bars.close, bars.days.astype(int)
    empty = ~np.isfinite(close) | (close == 0)
    if not len(real := np.flatnonzero(~closed & ~empty)):
        return
    after = np.cumsum(~closed & ~empty)  # for a closed day, the place among `real` of the next
    is_a_copy = (close == close[real[(after - 1).clip(min=0)]]) | (close == close[real[after.clip(max=len(real) - 1)]])
    is_between = np.isclose(close, np.interp(days, days[real], close[real]), rtol=1e-4, atol=0)
    filled, is_a_weekday = closed & (empty | ((after > 0) & (is_a_copy | is_between))), WEEKDAYS.is_session(bars.days)
    for kind in (closed & is_a_weekday, closed & ~is_a_weekday):
        if filled[kind].sum() <= kind.sum() / 2:  # it trades on such days, and now and then does not move
            filled &= ~kind
    if filled.any():
        bars.keep(~filled)


def settle_calendar(bars: Bars) -> None:
    """Corrects the calendar by the days that have bars, since a symbol need not tell its exchange."""
    if bars.calendar is EVERY_DAY:
        weekends = ~WEEKDAYS.is_session(bars.days)
        bars.calendar = EVERY_DAY if weekends.any() or len(bars.days) < 14 else WEEKDAYS  # an export of weekdays
        return
    holidays = bars.calendar.days.holidays
    holidays = holidays[(holidays >= bars.days[0]) & (holidays <= bars.days[-1])]
    counts = np.bincount((bars.days.astype(int) + 3) % 7, minlength=7)  # day 0 was a Thursday
    week = counts > counts.max() / 4
    if len(bars.days) >= 14 and week[5:].any():
        bars.calendar = Calendar(np.busdaycalendar(week))
    elif (bars.days[np.searchsorted(bars.days, holidays)] == holidays).sum() > len(holidays) / 4:
        bars.calendar = WEEKDAYS


def find_missing(bars: Bars, first: date, last: date) -> None:
    """Adds the sessions from `first` to `last` that have no row to those whose row was unusable."""
    sessions = bars.calendar.sessions(first, last)
    absent = ~np.isin(sessions.astype(int), bars.days.astype(int), kind="table")
    if not absent.any():
        return
    nearby = np.convolve(absent, np.ones(A_QUARTER))[A_QUARTER // 2 :][: len(absent)]
    sure = (sessions >= np.datetime64(bars.calendar.exact_from)) | (nearby > MOST_HOLIDAYS)
    for start, end in runs_of(absent):
        sure[start : end + 1] |= end - start >= LONGEST_HOLIDAYS
    mark_missing(bars, np.setdiff1d(sessions[absent & sure], bars.missing), "the source has no close")


def mark_missing(bars: Bars, days: Days, fault: str) -> None:
    """Records the missing sessions, with one note for each cluster."""
    bars.missing = np.union1d(bars.missing, days)
    clusters = np.split(days, np.flatnonzero(np.diff(days) > np.timedelta64(30, "D")) + 1) if len(days) else []
    for cluster in clusters[-MOST_NOTES:]:
        first, last = cluster[0].item(), cluster[-1].item()
        which = f"{len(cluster):,} trading days from {long_date(first)} to " if len(cluster) > 1 else ""
        text = f"{bars.listing.symbol}: {fault} for {which}{long_date(last)}. A figure that depends on it is withheld."
        bars.notes.append(Note(text, first, last))
