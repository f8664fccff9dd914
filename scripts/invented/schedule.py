"""Fiscal quarters, and the days on which each is announced, filed and pays its dividend."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from invented.spec import FIRST_YEAR, Calendar, Company

DAY = timedelta(days=1)
SATURDAY = 5
CLOSE = time(16)
EX_DIVIDEND_LAG = 55 * DAY  # into the quarter: after the release that declares it, and in time to be paid


@dataclass(frozen=True)
class Quarter:
    year: int
    number: int
    start: date
    end: date
    released: datetime  # New York time
    filed: datetime
    ex_dividend: date
    dividend: int  # cents

    @property
    def name(self) -> str:
        return f"{self.year}Q{self.number}"


def quarters(company: Company, days: list[date]) -> list[Quarter]:
    """Every quarter that began by the last day. The last has not been reported."""
    found: list[Quarter] = []
    for position in count():
        quarter = _quarter(company, FIRST_YEAR + position // 4, position % 4 + 1, days)
        if quarter.start > days[-1]:
            break
        found.append(quarter)
    return found


def reaction_day(moment: datetime, days: list[date]) -> date:
    return _session_from(moment.date() + DAY if moment.time() >= CLOSE else moment.date(), days)


def in_utc(moment: datetime) -> datetime:
    return moment.replace(tzinfo=ZoneInfo("America/New_York")).astimezone(UTC)


def _quarter(company: Company, year: int, number: int, days: list[date]) -> Quarter:
    calendar = company.calendar
    start, end = _end(calendar, year, number - 1) + DAY, _end(calendar, year, number)
    earliest = end + DAY * (calendar.year_lag if number == 4 else calendar.quarter_lag)
    released = _session_from(earliest + DAY * ((calendar.release_weekday - earliest.weekday()) % 7), days)
    filed = _session_from(released + DAY * calendar.filing_lag, days)
    rates = [cents for since, cents in company.stock.dividends.items() if since <= f"{year}Q{number}"]
    return Quarter(
        year,
        number,
        start,
        end,
        released=datetime.combine(released, calendar.release_time),
        filed=datetime.combine(filed, calendar.filing_time),
        ex_dividend=_session_from(start + EX_DIVIDEND_LAG, days),
        dividend=rates[-1] if rates else 0,
    )


def _end(calendar: Calendar, year: int, number: int) -> date:
    """Quarter 0 is the last of the year before. A 53rd week falls in the fourth quarter."""
    if calendar.ends_on_saturday and number in (1, 2, 3):
        return _end(calendar, year, 0) + timedelta(weeks=13 * number)
    next_year, next_month = divmod(year * 12 + calendar.year_end_month - 3 * (4 - number), 12)
    last = date(next_year, next_month + 1, 1) - DAY
    return last - DAY * ((last.weekday() - SATURDAY) % 7) if calendar.ends_on_saturday else last


def _session_from(day: date, days: list[date]) -> date:
    """The first session on or after `day`. Outside the price history any weekday will do."""
    if days[0] <= day <= days[-1]:
        return days[bisect_left(days, day)]
    return day + DAY * (7 - day.weekday()) if day.weekday() >= SATURDAY else day
