"""Mends the faults that vendors' prices are known to have, and records the sessions that cannot be mended.

A repair needs evidence besides the size of a move: the trading calendar, the rest of the row, a listed split or
dividend, or a ratio of 100. Each that changes a price leaves a note, which is shown with any window that it touches.
"""

import numpy as np

from tieout.domain.facts import Listing
from tieout.engine.maths.series import NO_DAYS, Days, Values
from tieout.sources.calendars import calendar_of
from tieout.sources.history import History, days_a_year
from tieout.sources.repair import closes, payouts, scale, sessions
from tieout.sources.repair.bars import Bars


def repaired(
    listing: Listing, source: str, days: Days, columns: dict[str, Values], is_trading: bool = False
) -> History:
    """`days` must be sorted and unique. With `is_trading`, the last one's session has not ended."""
    bars = Bars(listing, days, {name: values.copy() for name, values in columns.items()}, calendar_of(listing))
    for name, neutral in (("dividends", 0.0), ("gains", 0.0), ("splits", 1.0)):
        if (events := bars.columns.get(name)) is not None:
            events[~np.isfinite(events) | (events == neutral)] = 0
    # A weekly row may bear a holiday's date, and no session is missing from it.
    if is_daily := bool(days_a_year(days, listing)):
        sessions.drop_filled_days(bars)
        sessions.settle_calendar(bars)
    first, last = bars.day(0), bars.day(-1)
    closes.mend_lone_prices(bars)
    closes.drop_empty(bars)
    if listing.kind != "rate" and bars.close.min() > 0:
        _mend_prices(bars, is_daily, is_trading)
    if is_daily:
        sessions.find_missing(bars, first, last)
    payouts.settle_total_return(bars)
    payouts.take_out_gains(bars)
    payouts.mark_lost_dividends(bars)
    return History(
        listing,
        source,
        bars.days,
        bars.columns,
        tuple(bars.notes),
        tuple(bars.no_total_return),
        days_a_year=days_a_year(bars.days, listing),
        calendar=bars.calendar,
        missing=bars.missing[bars.missing > np.datetime64(bars.day(0))] if is_daily else NO_DAYS,
        breaks=bars.breaks,
    )


def _mend_prices(bars: Bars, is_daily: bool, is_trading: bool) -> None:
    if is_daily:
        closes.drop_stale(bars)
    payouts.check_adjusted_is_whole(bars)
    scale.mend_units(bars)
    scale.list_implied_splits(bars)
    scale.mend_splits(bars)
    payouts.count_gains_once(bars)
    if is_daily:
        closes.drop_spikes(bars, is_trading)
    payouts.mend_listed_amounts(bars)
    payouts.mend_dividends(bars)
    scale.flag_suspect_moves(bars)
