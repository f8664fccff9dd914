"""The first New York session that can react to a filing."""

from datetime import date, datetime, time
from functools import cache

from tieout.domain.facts import LONGEST_CLOSURE
from tieout.domain.periods import DAY
from tieout.sources.calendars import NEW_YORK, exchange_calendar, half_days


def first_session(moment: datetime) -> date:
    """The first session to close after this moment of New York time."""
    day = moment.date()
    close = time(13 if day in half_days(NEW_YORK, day.year) else 16)
    return _session_from(day + DAY if moment.time() >= close else day)


@cache
def _session_from(day: date) -> date:
    session: date = exchange_calendar(NEW_YORK).sessions(day, day + LONGEST_CLOSURE)[0].item()
    return session
