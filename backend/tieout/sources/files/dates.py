"""Dates as people write them. The order of day and month is settled once for a file, from its own evidence."""

import re
from calendar import FRIDAY, SUNDAY
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np

from tieout.engine.maths.series import Days
from tieout.sources.files.table import BadFile, Row, Sheet, plain

# How the months begin in English, German, French, Spanish, Italian, Portuguese, Dutch, Polish and the Nordic languages.
_MONTH_STARTS = (
    "jan ene gen sty tammi", "feb fev lut helmi", "mar mrz maer mrt maa", "apr avr abr kwi huhti",
    "may mai mag mei maj touko", "jun juin giu cze kesa", "jul juil lug lip heina", "aug aou ago sie elo",
    "sep set wrz syys", "oct okt ott out paz loka", "nov lis marras", "dec dez dic des gru joulu",
)  # fmt: skip
_MONTHS = {start: month for month, starts in enumerate(_MONTH_STARTS, 1) for start in starts.split()}
_CLOCK = re.compile(
    r"(?:[T ]|, ?)(\d{1,2}:\d\d(?::\d\d)?|\d\d\.\d\d\.\d\d$)(?:[.,]\d+)? ?([AP]M)? ?(Z|UTC|GMT|[A-Z]{2,4})?"
    r" ?([-+]\d\d(?::?\d\d)?)?$",
    re.I,
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_THREE_NUMBERS = re.compile(r"(\d{1,4})([-/. ]) ?(\d{1,2})\2 ?(\d{1,4})\.?")
_LATE_IN_UTC = re.compile(r"[T ]2[123]:00(?::00(?:\.0+)?)? ?(?:Z|UTC|\+00)")
_EXCEL_EPOCH = date(1899, 12, 30)

Parts = tuple[int, int, int]


def looks_like_a_date(text: str) -> bool:
    """By its shape alone, so that 30 February is reported and not skipped as a footer."""
    return bool(_ISO.match(text)) or (len(text) < 60 and _readings(text, None) is not None)


def date_column(sheet: Sheet, rows: list[Row], column: int, zone: ZoneInfo | None) -> Days:
    """`zone` is the exchange's: a stamp in another zone is moved to it."""
    texts = [row.cell(column) for row in rows]
    if all(_ISO.fullmatch(text) for text in texts):
        try:
            return np.array(texts, dtype="datetime64[D]")
        except ValueError:
            pass
    day_first: list[date | None] = []
    month_first: list[date | None] = []
    for row, text in zip(rows, texts, strict=True):
        readings = [_date(parts) for parts in _readings(text, zone) or ()]
        if not any(readings):
            raise BadFile(sheet.name, f"{text[:40]!r} is not a date. Write it as YYYY-MM-DD.", row.line)
        day_first.append(readings[0])
        month_first.append(readings[-1])
    days = _choose_day_month_order(sheet, rows, texts, day_first, month_first)
    _check_for_utc_shift(sheet, rows, texts, days)
    return np.array(days, dtype="datetime64[D]")


def _check_for_utc_shift(sheet: Sheet, rows: list[Row], texts: list[str], days: list[date]) -> None:
    """Midnight in Europe, written in UTC, falls on the day before: such a week runs from Sunday to Thursday."""
    if any(day.weekday() == FRIDAY for day in days):
        return
    for row, text, day in zip(rows, texts, days, strict=True):
        if day.weekday() == SUNDAY and text.startswith(str(day)) and _LATE_IN_UTC.search(text):
            cause = f"{text[:40]!r} is a Sunday evening, and may be Monday in another time zone."
            raise BadFile(sheet.name, f"{cause} Write the dates as YYYY-MM-DD.", row.line)


def _choose_day_month_order(
    sheet: Sheet, rows: list[Row], texts: list[str], day_first: list[date | None], month_first: list[date | None]
) -> list[date]:
    whole = [[day for day in days if day] for days in (day_first, month_first) if all(days)]
    if not whole:
        one, other = sorted((day_first.index(None), month_first.index(None)))
        raise BadFile(
            sheet.name,
            f"{texts[other]!r} has day and month in another order than {texts[one]!r} on line {rows[one].line}. "
            "Write all dates as YYYY-MM-DD.",
            rows[other].line,
        )
    if whole[0] == whole[-1] or all(re.match(r"\d+\. ?\d+\.", text) for text in texts):  # dots put the day first
        return whole[0]
    in_order = [days for days in whole if len({a < b for a, b in pairwise(days)}) == 1]
    if len(in_order) == 1:
        return in_order[0]
    first = next(position for position, (a, b) in enumerate(zip(*whole, strict=True)) if a != b)
    raise BadFile(
        sheet.name,
        f"{texts[first]!r} could be day/month or month/day, and no other date settles it. Write dates as YYYY-MM-DD.",
        rows[first].line,
    )


def _date(parts: Parts) -> date | None:
    year, month, day = parts
    if year < 100:
        year += 2000 if year <= date.today().year % 100 + 1 else 1900
    try:
        return date(year, month, day) if year >= 1800 else None
    except ValueError:
        return None


def _readings(text: str, zone: ZoneInfo | None) -> list[Parts] | None:
    """One reading, or two where the order is open: day first, then month first."""
    text = text.strip("'=\" ")
    if re.fullmatch(r"\d+(\.\d+)?", text):
        return _from_number(text, zone)
    clock = _CLOCK.search(text)
    readings = _from_text(text[: clock.start()].strip() if clock else text)
    if readings and clock and (clock[4] or (clock[3] or "").upper() in ("Z", "UTC", "GMT")):
        return [_in_zone(parts, clock, zone) for parts in readings]
    return readings


def _from_text(text: str) -> list[Parts] | None:
    if match := _THREE_NUMBERS.fullmatch(re.sub(r"^[^\W\d]+\.?,? ", "", text)):
        a, b, c = int(match[1]), int(match[3]), int(match[4])
        return [(a, b, c)] if len(match[1]) == 4 else [(c, b, a), (c, a, b)]
    words = re.findall(r"[^\W\d]+|\d+", plain(text))
    numbers = [word for word in words if word.isdecimal()]
    if len(numbers) == 3 and len(numbers[0]) == 4 and "年" in text:
        return [(int(numbers[0]), int(numbers[1]), int(numbers[2]))]
    # The last such word: a weekday such as "martes" or "mardi" comes first.
    months = [month for word in words if (month := _month(word))]
    if len(numbers) != 2 or not months or len(words) > 6 or max(map(len, numbers)) > 4:
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return [(int(year), months[-1], int(day))]


def _month(word: str) -> int | None:
    return next((_MONTHS[word[:size]] for size in (6, 5, 4, 3) if word[:size] in _MONTHS), None)


def _from_number(text: str, zone: ZoneInfo | None) -> list[Parts] | None:
    digits = text.partition(".")[0]
    if len(digits) == 8 and digits[:2] in ("19", "20"):
        return [(int(digits[:4]), int(digits[4:6]), int(digits[6:]))]
    if len(digits) == 5 and 10_000 < int(digits) < 60_000:
        return [_parts(_EXCEL_EPOCH + timedelta(days=int(digits)))]
    if len(digits) in (9, 10, 12, 13):
        moment = datetime.fromtimestamp(0, UTC) + timedelta(seconds=int(digits) / (1000 if len(digits) > 10 else 1))
        return [_exchange_day(moment, zone)]
    return None


def _in_zone(parts: Parts, clock: re.Match[str], zone: ZoneInfo | None) -> Parts:
    hour, minute = (int(part) for part in re.split("[:.]", clock[1])[:2])
    hour = hour % 12 + (12 if clock[2].upper() == "PM" else 0) if clock[2] else hour
    try:
        moment = datetime.fromisoformat(f"{_date(parts)}T{hour:02}:{minute:02}{clock[4] or 'Z'}")
    except ValueError:
        return parts
    return _exchange_day(moment, zone)


def _exchange_day(moment: datetime, zone: ZoneInfo | None) -> Parts:
    # Midnight only marks a date. Another time is a real moment, and the exchange's clock dates it.
    if moment.time() != time(0) and (zone or not moment.utcoffset()):
        moment = moment.astimezone(zone or ZoneInfo("America/New_York"))
    return _parts(moment)


def _parts(day: date) -> Parts:
    return day.year, day.month, day.day
