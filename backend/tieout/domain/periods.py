"""Periods in words (`ytd`, `year:2024`, `last_6_months`), and the calendar windows that they mean on a given day."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from tieout.domain.errors import InvalidRequest
from tieout.domain.limits import FIRST_YEAR

DAY = timedelta(days=1)
LATEST = "latest"
UNIT_KINDS = ("on", "month", "quarter", "half", "year")  # finest first
DEFAULT_PERIOD = "last_1_years"
DEFAULT_NEWS_PERIOD = "last_30_days"
PERIOD_FORMS = (
    "latest, on:2024-01-15, ytd, qtd, mtd, last_6_months (or days, sessions, weeks, years), year:2025, "
    "half:2024-H1, quarter:2024-Q3, month:2024-05, week:2024-05-06, previous_year (or quarter, month, week), "
    "since:2024, since:2024-03-15, range:2021..2023, range:2025-02-05..2025-05-02, max"
)
# Not calendar.month_name, which follows the machine's locale.
MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip

_TRAILING = re.compile(r"last_(?:([1-9]\d{0,4})_)?(day|session|week|month|year)s?")
_UNIT = re.compile(r"(\d{4})(?:-(?:H([12])|Q([1-4])|(\d\d)(?:-(\d\d))?))?")
_UNIT_SHAPES = {"year": r"\d{4}", "half": r".{5}H.", "quarter": r".{5}Q.", "month": r".{5}\d\d", "on": ".{10}"}
_TO_DATE = {"ytd": "year", "qtd": "quarter", "mtd": "month"}
_MONTHS_IN = {"year": 12, "half": 6, "quarter": 3, "month": 1}


@dataclass(frozen=True)
class Window:
    """Calendar days, both ends included."""

    start: date
    end: date
    whole: bool = False  # named in whole months or weeks, so its first day's move counts
    sessions: int | None = None  # counted in trading days; `start` is then only an estimate

    @property
    def anchor(self) -> date:
        """The window starts from the last close on or before this day."""
        return self.start - DAY if self.whole else self.start

    @property
    def over_a_year(self) -> bool:
        return self.anchor < months_before(self.end, 12) - DAY


@dataclass(frozen=True)
class Unit:
    """A year, half, quarter, month or day: `2024`, `2024-H1`, `2024-Q3`, `2024-05`, `2024-05-06`."""

    first: date
    last: date
    kind: str

    @classmethod
    def holding(cls, day: date, kind: str) -> "Unit":
        if kind == "on":
            return cls(day, day, kind)
        months = _MONTHS_IN[kind]
        first = date(day.year, (day.month - 1) // months * months + 1, 1)
        return cls(first, months_before(first, -months) - DAY, kind)

    @classmethod
    def parse(cls, text: str) -> "Unit":
        match = _UNIT.fullmatch(text.upper())
        if not match:
            raise ValueError(text)
        if not FIRST_YEAR <= int(match[1]) < 3000:
            raise InvalidRequest(
                "no_such_date", f"The year {match[1]} is out of range. Name one from {FIRST_YEAR} to today."
            )
        year, half, quarter, month, day = match.groups()
        kind = "on" if day else "month" if month else "quarter" if quarter else "half" if half else "year"
        number = int(half or quarter or month or 1)
        return cls.holding(date(int(year), number if day else (number - 1) * _MONTHS_IN[kind] + 1, int(day or 1)), kind)

    def stepped(self, step: str, back: bool) -> "Unit | None":
        """The one beside it, or with a step of "year" the same one of the year beside. Other steps fit none."""
        if step == self.kind:
            return Unit.holding(self.first - DAY if back else self.last + DAY, self.kind)
        return Unit.holding(months_before(self.first, 12 if back else -12), self.kind) if step == "year" else None

    @property
    def code(self) -> str:
        if self.kind in ("half", "quarter"):
            return f"{self.first.year}-{self.kind[0].upper()}{self.last.month // _MONTHS_IN[self.kind]}"
        return self.first.isoformat()[: {"year": 4, "month": 7, "on": 10}[self.kind]]

    @property
    def period(self) -> str:
        return f"{self.kind}:{self.code}"

    @property
    def name(self) -> str:
        if self.kind == "on":
            return long_date(self.first)
        if self.kind == "month":
            return f"{MONTHS[self.first.month - 1]} {self.first.year}"
        return " ".join(reversed(self.code.split("-")))


def long_date(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def months_before(day: date, months: int) -> date:
    """The same day of the month, or the month's last day where it is shorter."""
    year, month = divmod(day.year * 12 + day.month - 1 - months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def counted_back(end: date, count: int, unit: str) -> date:
    """The day `count` units before `end`, and never before the first year that Tieout knows."""
    earliest = date(FIRST_YEAR, 1, 1)
    if unit in _MONTHS_IN:
        months = count * _MONTHS_IN[unit]
        return months_before(end, months) if months < (end.year - FIRST_YEAR) * 12 else earliest
    days = {"day": count, "week": count * 7, "session": round(count * 365.25 / 252)}[unit]
    return end - timedelta(days=min(days, (end - earliest).days))


def is_day(period: str) -> bool:
    return period == LATEST or period.startswith("on:")


@lru_cache(maxsize=4096)
def resolve(period: str, as_of: date) -> Window:
    """The window that a period means on `as_of`. One that is still running ends on that day."""
    try:
        window = _window(period, as_of)
    except (ValueError, KeyError):
        raise InvalidRequest("bad_period", f"{period!a:.60} is not a period. Use one of: {PERIOD_FORMS}.") from None
    if window.start > as_of:
        raise InvalidRequest(
            "future_window",
            f"{long_date(window.start)} is in the future: nothing after {long_date(as_of)} is known. "
            "Name a date on or before that day.",
        )
    if window.start > window.end:
        raise InvalidRequest(
            "reversed_window",
            f"The window ends ({long_date(window.end)}) before it starts ({long_date(window.start)}). "
            "Put the earlier date first.",
        )
    return Window(window.start, min(window.end, as_of), window.whole, window.sessions)


def _window(period: str, as_of: date) -> Window:
    form, _, value = _absolute(period, as_of).partition(":")
    if period == LATEST:
        return Window(as_of, as_of)
    if period == "max":
        return Window(date(FIRST_YEAR, 1, 1), as_of)
    if period in _TO_DATE:
        return Window(Unit.holding(as_of, _TO_DATE[period]).first, as_of, whole=True)
    if trailing := _TRAILING.fullmatch(period):
        count, unit = int(trailing[1] or 1), trailing[2]
        return Window(counted_back(as_of, count, unit), as_of, sessions=count if unit == "session" else None)
    if form == "week":
        monday = _monday(date.fromisoformat(value))
        return Window(monday, monday + 6 * DAY, whole=True)
    first_text, _, last_text = value.partition("..")
    first = Unit.parse(first_text)
    if form == "range":
        end = Unit.parse(last_text).last
    elif form == "since" and not last_text:
        end = as_of
    elif re.fullmatch(_UNIT_SHAPES[form], value.upper()):
        end = first.last
    else:
        raise ValueError(period)
    return Window(first.first, end, whole=first.kind != "on")


def _absolute(period: str, as_of: date) -> str:
    """`previous_year` as `year:2025`; any other form unchanged."""
    kind = period.removeprefix("previous_")
    if kind == period:
        return period
    if kind == "week":
        return f"week:{_monday(as_of) - 7 * DAY}"
    return Unit.holding(Unit.holding(as_of, kind).first - DAY, kind).period


def _monday(day: date) -> date:
    return day - day.weekday() * DAY


@lru_cache(maxsize=256)  # a write-up asks for each of its cells
def describe(period: str, as_of: date) -> str:
    """The period as it stands in a sentence: "in 2024", "over the last 6 months"."""
    window = resolve(period, as_of)
    form, _, value = _absolute(period, as_of).partition(":")
    if period == LATEST:
        return "at the latest close"
    if period == "max":
        return "over all the data at hand"
    if period in _TO_DATE:
        return f"so far in {Unit.holding(as_of, _TO_DATE[period]).name}"
    if trailing := _TRAILING.fullmatch(period):
        unit = trailing[2].replace("session", "trading day")
        return f"over the past {unit}" if int(trailing[1] or 1) == 1 else f"over the last {trailing[1]} {unit}s"
    if form == "week":
        return f"in the week of {long_date(window.start)}"
    units = [Unit.parse(text) for text in value.split("..")]
    if form == "range" and units[1].last <= as_of:
        return f"from {units[0].name} to {units[1].name}"
    if form in ("since", "range"):
        return f"since {units[0].name}"
    preposition = "on" if form == "on" else "in" if units[0].last <= as_of else "so far in"
    return f"{preposition} {units[0].name}"


def between(first: date, last: date) -> str:
    return f"from {long_date(first)} to {long_date(last)}"
