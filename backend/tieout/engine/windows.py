"""From a calendar window to the trading days that it uses, for one symbol or shared by several."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import reduce

import numpy as np

from tieout.domain.display import listed
from tieout.domain.errors import MissingData
from tieout.domain.facts import LONGEST_CLOSURE
from tieout.domain.periods import DAY, Window, long_date
from tieout.engine.maths.series import Days
from tieout.sources.history import History

NO_CLOSE = "no_close"  # the code of the error that a session which is needed has no usable close
HOLIDAYS = 5 * DAY  # by which one exchange's last close may lag another's


@dataclass(frozen=True)
class TradingWindow:
    first: date  # the close from which it starts
    last: date
    inside_from: date  # `first` itself lies outside a window of whole months
    starts_late: tuple[str, ...] = ()  # the symbols whose data shortened it
    ends_early: tuple[str, ...] = ()
    cut_short: bool = False


def trading_window(histories: list[History], window: Window, as_of: date) -> TradingWindow:
    """Its ends are days on which all traded."""
    for history in histories:
        _check_ends(history, window, as_of)
    common = reduce(lambda a, b: np.intersect1d(a, b, assume_unique=True), (_near(each, window) for each in histories))
    last = int(np.searchsorted(common, np.datetime64(window.end), side="right")) - 1
    if window.sessions:
        first = last - window.sessions
    else:
        first = int(np.searchsorted(common, np.datetime64(window.anchor), side="right")) - 1
        # A close from before a hole in the data would bring in moves from outside the window.
        if 0 <= first < last - 1 and common[first].item() < window.anchor - _reach(histories):
            first += 1
    late = first < 0 or (not window.sessions and common[first].item() > window.anchor)
    first = max(first, 0)
    if last <= first or common[last].item() < window.start:
        raise _no_new_close(histories, window, as_of)
    first_day, last_day = common[first].item(), common[last].item()
    latest_start, earliest_end = max(each.day(0) for each in histories), min(each.day(-1) for each in histories)
    starts_late = late and (window.sessions or latest_start > window.anchor)
    ends_early = [
        each.symbol for each in histories if each.day(-1) == earliest_end and stops_before(each, window.end, as_of)
    ]
    # Weekly or monthly rows rarely fall on the window's own ends.
    is_rough = any(
        _sessions_after(each, first_day, window.anchor) or _sessions_after(each, last_day, window.end)
        for each in histories
        if not each.days_a_year
    )
    return TradingWindow(
        first_day,
        last_day,
        first_day if window.sessions else max(first_day, window.start),
        starts_late=tuple(each.symbol for each in histories if starts_late and each.day(0) == latest_start),
        ends_early=tuple(ends_early),
        cut_short=late or is_rough or bool(ends_early) or last_day < window.end - LONGEST_CLOSURE,
    )


def covers(history: History, days: TradingWindow) -> bool:
    return history.day(0) <= days.first and history.day(-1) >= days.last - HOLIDAYS


def stops_before(history: History, end: date, as_of: date) -> bool:
    """Its data ends with trading days still to come."""
    last = history.day(-1)
    if last >= end:
        return False
    if len(history.missing_up_to(end)):
        return True
    if last >= history.calendar.exact_from:
        return _sessions_after(history, last, min(end, _surely_closed())) > 0
    # Near the cutoff, today's close or a holiday may explain two.
    return _sessions_after(history, last, end) > (2 if as_of - end < 4 * DAY else 0)


def _surely_closed() -> date:
    """The latest day whose session has ended everywhere, whatever this machine's time zone."""
    return date.today() - 2 * DAY


def _sessions_after(history: History, day: date, until: date) -> int:
    return int(np.busday_count(day + DAY, until + DAY, busdaycal=history.calendar.days)) if day < until else 0


def _check_ends(history: History, window: Window, as_of: date) -> None:
    """An earlier close must not pass for a missing one. Only a window that runs to the present may stop short."""
    if not len(history.missing):
        return
    lost = history.missing_up_to(window.end)
    if len(lost) and not (window.end == as_of > _surely_closed() and len(lost) <= 2):
        last = history.day(history.position(window.end))
        raise _no_usable_close(history, lost, f"Name a window that ends by {long_date(last)}, or use --as-of {last}")
    if window.sessions:
        lost = history.missing_in(history.day(max(history.position(window.end) - window.sessions, 0)), window.end)
    else:
        lost = history.missing_up_to(window.anchor)
    if len(lost):
        raise _no_usable_close(history, lost, "Name a window that starts on another day")


def _no_usable_close(history: History, lost: Days, remedy: str) -> MissingData:
    first, last = (long_date(lost[end].item()) for end in (0, -1))
    days = f"for {last}" if first == last else f"from {first} to {last}"
    return MissingData(
        NO_CLOSE,
        f"{history.symbol} has no usable close {days}: its source leaves it out, or gives one that cannot be right. "
        f"{remedy}, or use a source that has it.",
    )


def trading_day(history: History, day: date, latest: bool) -> int:
    """The position of the last close on or before `day`."""
    position = history.position(day)
    if not latest and len(lost := history.missing_up_to(day)):
        raise _no_usable_close(history, lost, f"Name another day, such as {long_date(history.day(position))}")
    if 0 <= position < len(history.days) - 1 and history.day(position) < day - _reach([history]):
        hole = f"{history.day(position)} and {history.day(position + 1)}"
        raise MissingData("no_data", f"{history.symbol} has no prices between {hole}. Name a date outside that gap.")
    if position < 0 or (not latest and history.day(position) < day - _reach([history])):
        raise MissingData(
            "no_data",
            f"{history.symbol} has no close on or just before {day}: {_at_hand(history)}. Name a date in that range.",
        )
    return position


def _reach(histories: list[History]) -> timedelta:
    return LONGEST_CLOSURE if all(each.days_a_year for each in histories) else timedelta(days=35)


def _near(history: History, window: Window) -> np.ndarray:
    """Only the days that can matter, because intersecting decades of them is slow."""
    return (
        history.days
        if window.sessions
        else history.days[max(history.position(window.anchor) - 40, 0) : history.position(window.end) + 1]
    )


def _at_hand(history: History) -> str:
    data = "its data, with an exchange rate," if history.native else "its data"
    return f"{data} runs from {history.day(0)} to {history.day(-1)}"


def _no_new_close(histories: list[History], window: Window, as_of: date) -> MissingData:
    asked = f"from {window.start} to {window.end}"
    if len(histories) > 1:
        ranges = "; ".join(f"{each.symbol} {each.day(0)} to {each.day(-1)}" for each in histories)
        names = listed([each.symbol for each in histories])
        return MissingData("no_overlap", f"{names} share no two trading days {asked} ({ranges}). Ask about each alone.")
    history = histories[0]
    if history.day(-1) <= window.start and window.end == as_of:
        remedy = f"Use --as-of {history.day(-1)} to count back from its last day, or name a window in that range."
    elif history.day(-1) <= window.start:
        remedy = f'Name a window in that range, or use --as-of {history.day(-1)} with one such as "last 6 months".'
    else:
        remedy = "Name a window in that range that holds a trading day."
    return MissingData("no_data", f"{history.symbol} has no new close {asked}: {_at_hand(history)}. {remedy}")
