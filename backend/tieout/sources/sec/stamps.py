"""When a filing was accepted.

Every acceptanceDateTime ends in Z, but some lists hold UTC and others New York time. EDGAR's own rules tell which: it
is open from 06:00 to 22:00, and dates most forms that arrive after 17:30 on the next business day. Each filing that
fits only one reading is a vote for it. Without a clear vote, a filing keeps every reading that fits it.
"""

from collections import Counter
from datetime import UTC, date, datetime, time, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

NEW_YORK = ZoneInfo("America/New_York")
OPENS, CLOSES = time(6), time(22, 30)  # a transmission begun by 22:00 may end later
DATED_NEXT_DAY, SURELY_NEXT_DAY = time(17, 30), time(17, 45)
# Forms to which the 17:30 rule has always applied. Ownership forms have until 22:00, and staff letters any hour.
REPORTS = ("8-K", "10-K", "10-Q", "6-K", "20-F", "40-F", "DEF", "424B")
LONGEST_WEEKEND = 5  # days
LEAST_VOTES, LEAST_SHARE = 3, 0.9


class Stamp(NamedTuple):
    text: str
    form: str
    filed: date


def moments(stamps: list[Stamp]) -> list[list[datetime]]:
    """For each stamp of one list, the New York times that it may mean: one, two or none."""
    readings = [_readings(stamp.text) for stamp in stamps]
    fitting = [
        {zone: moment for zone, moment in each.items() if _fits(moment, stamp)}
        for stamp, each in zip(stamps, readings, strict=True)
    ]
    zone = _majority_zone(Counter(zone for each in fitting if len(each) == 1 for zone in each))
    if zone is None:
        return [list(each.values()) for each in fitting]
    return [
        [each[zone]] if each and _is_possible(each[zone], stamp.filed) else []
        for stamp, each in zip(stamps, readings, strict=True)
    ]


def _readings(text: str) -> dict[tzinfo, datetime]:
    try:
        written = datetime.fromisoformat(text)
    except ValueError:
        return {}
    if written.time() == time(0):  # what old filings have in place of a time
        return {}
    zones: tuple[tzinfo, ...] = (UTC, NEW_YORK)
    return {
        zone: (written if written.utcoffset() else written.replace(tzinfo=zone)).astimezone(NEW_YORK) for zone in zones
    }


def _is_possible(moment: datetime, filed: date) -> bool:
    """A filing that is dated later than its stamp explains was not public when it was stamped."""
    delay, clock = (filed - moment.date()).days, moment.time()
    return OPENS <= clock <= CLOSES and (delay == 0 or (0 < delay <= LONGEST_WEEKEND and clock >= DATED_NEXT_DAY))


def _fits(moment: datetime, stamp: Stamp) -> bool:
    too_late = stamp.form.startswith(REPORTS) and moment.date() == stamp.filed and moment.time() > SURELY_NEXT_DAY
    return _is_possible(moment, stamp.filed) and not too_late


def _majority_zone(votes: Counter[tzinfo]) -> tzinfo | None:
    least = max(LEAST_VOTES, LEAST_SHARE * votes.total())
    return next((zone for zone, count in votes.items() if count >= least), None)
