"""The quarter that an earnings release is about. It has no cover to say so."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta

from tieout.domain.periods import DAY, months_before
from tieout.sources.disclosures import times
from tieout.sources.disclosures.entries import NEAR
from tieout.sources.disclosures.records import Content
from tieout.sources.disclosures.times import Own, Said

LATEST_RELEASE = timedelta(days=110)  # after its quarter's end
JUST_ENDED = timedelta(days=45)
_ENDED = re.compile(r"(?i)(?:quarter|weeks|months),? (?:which )?end(?:ed|ing) (?:on )?\w+\.? \d+, \d{4}")
_ON_A_DAY = re.compile(r"(?i)\b(?:as of|at) \w+\.? \d+, \d{4}")


def quarter_of(content: Content, filed: date) -> Own | None:
    """Its title names the quarter, and its tables give the last day."""
    named = (times.said_in(each[0]).quarter for each in times.PHRASE.finditer(content.opening))
    cells = ((table, cell) for table in content.tables for row in table.rows for cell in row.cells)
    headers = list(map(times.said_in, {" ".join((table.corner, *cell.headers)) for table, cell in cells}))
    quarter, end = next(filter(None, named), None), _last_day(content, headers, filed)
    if end and not quarter:  # "the June quarter" is the second where six months end with it
        lengths = {each.months for each in headers if each.month == end.month}
        quarter = max((each // 3 for each in (3, 6, 9, 12) if each in lengths), default=None) if 3 in lengths else None
    end = end or _of_the_calendar(quarter, filed)
    return Own(end, _fiscal_year(content, end, quarter), quarter) if end and quarter else None


def _of_the_calendar(quarter: int | None, filed: date) -> date | None:
    """One that gives no day is of the calendar's quarter, if that has the same number and has just ended."""
    end = filed.replace(month=filed.month - (filed.month - 1) % 3, day=1) - DAY
    return end if end.month == 3 * (quarter or 0) and filed - end <= JUST_ENDED else None


def _last_day(content: Content, headers: list[Said], filed: date) -> date | None:
    """That of a period which is said to have ended; or else the day on which most of its balances stand."""
    text = " ".join([content.opening, *(each.text for each in content.paragraphs)])
    periods = [*(each for each in headers if each.months), *map(times.said_in, _ENDED.findall(content.opening))]
    if ends := _recent(periods, filed):
        return max(ends)
    said = (*headers, *map(times.said_in, _ENDED.findall(text) + _ON_A_DAY.findall(text)))
    days = _recent((each for each in said if each.day), filed)
    return min(Counter(days).items(), key=lambda each: (-each[1], each[0]))[0] if days else None


def _recent(said: Iterable[Said], filed: date) -> list[date]:
    whens = (times.when(each, Own(filed, filed.year, 4)) for each in said if each.month and each.year)
    return [each.end for each in whens if each and timedelta(0) < filed - each.end < LATEST_RELEASE]


def _fiscal_year(content: Content, end: date, quarter: int) -> int:
    """A year that ends early in a calendar year is named for it by some companies, and for the one before by others."""
    last = months_before(end, -3 * (4 - quarter)) - timedelta(days=NEAR)
    if last.month > 3:
        return last.year
    text = " ".join([content.opening, *(each.text for each in content.paragraphs[:12])])
    named = re.findall(r"(?i)quarter(?: and [\w -]{0,20}?year)? (?:of )?(?:fiscal |FY ?)?(?:year )?(20\d\d)", text)
    return next((year for year in map(int, named) if year in (last.year, last.year - 1)), last.year)
