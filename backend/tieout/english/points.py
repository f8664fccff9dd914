"""Finds single calendar points: a day, month, quarter, half or year, written out or relative to today."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date

from tieout.domain.periods import DAY, MONTHS, Unit, counted_back, long_date
from tieout.english.patterns import Gated

COUNTS = {
    word: number
    for number, word in enumerate(
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "  # noqa: SIM905
        "eighteen nineteen twenty".split(),
        1,
    )
} | {"a": 1, "an": 1, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90, "hundred": 100, "couple": 2}
COUNT = (
    r"\d{1,5}(?:\.\d{1,2})?|(?:twenty|thirty|forty|fifty)[- ](?:one|two|three|four|five|six|seven|eight|nine)"
    rf"|(?:a )?couple(?: of)?|{'|'.join(sorted(set(COUNTS) - {'couple'}, key=len, reverse=True))}"
)
_ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}

_A_MONTH = "|".join(_MONTH_NUMBERS)

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|sept|{'|'.join(_MONTH_NUMBERS)})\b\.?"
_WEEKDAY = rf"(?:(?:{'|'.join(_WEEKDAYS)}),? )?"
_DAY = r"(?:the )?(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_TO_DAY = r"(?:(?: ?[-–] ?| to | through | and )(?:the )?(?P<to_day>\d{1,2})(?:st|nd|rd|th)?)?"
_FULL_YEAR = r"(?:19|20|21)\d\d(?![\d%]|[.,]\d)"
_YEAR = rf"(?P<year>{_FULL_YEAR}|['’]\d\d\b|(?:last|this|the (?:previous|prior|current)) (?:calendar )?year|the year\b)"
_OF_YEAR = rf"(?:(?:,? |,|-|/)?(?:of |in )?{_YEAR})?"
_BEFORE_A_MONTH = re.compile(
    r"\b(?:in|since|from|to|through|until|during|for|of|and|between|over|vs|or|mid)[ -]$", re.I
)


@dataclass(frozen=True)
class Point:
    start: int
    end: int
    kind: str  # a Unit's kind; or "now"; or "invalid"
    year: int | None = None
    month: int = 1  # the first, for a quarter or a half
    day: int = 1
    last_day: int | None = None  # "Oct 6-17"
    edge: str | None = None  # "start" or "end", as in "the end of 2023"
    period: str | None = None  # its own words, for one that is relative to today
    note: str | None = None

    def unit(self, today: date, year: int | None = None) -> Unit:
        """Without a year, its latest occurrence. Raises ValueError for a day that does not exist."""
        year = self.year or year or today.year - ((self.month, self.day) > (today.month, today.day))
        return Unit.holding(date(year, self.month, self.day), "on" if self.kind == "now" else self.kind)


def count_of(text: str) -> float:
    words = [word for word in re.split("[- ]", text.lower()) if word != "of"]
    return (
        float(text)
        if text[0].isdigit()
        else COUNTS["couple"]
        if "couple" in words
        else sum(map(COUNTS.__getitem__, words))
    )


Reader = Callable[[re.Match[str], date], Point | None]
_READERS: list[tuple[Gated, Reader]] = []


def _reads(signs: str, *patterns: str) -> Callable[[Reader], Reader]:
    """Each match holds one of the `signs`."""

    def register(reader: Reader) -> Reader:
        _READERS.extend((Gated(signs, rf"(?<![\w$€£])(?:{each})(?!\w)"), reader) for each in patterns)
        return reader

    return register


def find_points(text: str, today: date) -> list[Point]:
    """In order and apart: where two overlap, the earlier and then the longer stands."""
    found = sorted(_all_points(text, today), key=lambda point: (point.start, -point.end))
    points: list[Point] = []
    for point in found:
        if not points or point.start >= points[-1].end:
            points.append(point)
    return [_with_edge(text, point) for point in points]


def _all_points(text: str, today: date) -> Iterator[Point]:
    lowered = text.lower()
    for pattern, reader in _READERS:
        for match in pattern.matches(text, lowered):
            if point := reader(match, today):
                yield point


_EDGE = re.compile(
    r"\b(?:the )?(?:(?P<start>start|beginning|(?P<first>first (?:trading day|session|close)))"
    r"|end|(?<=the )close|(?:last|final) (?:(?:trading )?day|close|session))"
    r"(?: of |[ -])$"
    r"|\b(?:year[- ]?end|eoy) (?:of )?$",
    re.I,
)


def _with_edge(text: str, point: Point) -> Point:
    if point.kind in ("on", "now", "invalid") or not (
        edge := _EDGE.search(text, max(0, point.start - 32), point.start)
    ):
        return point
    if edge["first"] and point.year:
        day = _first_session(date(point.year, point.month, 1))
        return Point(edge.start(), point.end, "on", day.year, day.month, day.day)
    if point.period and not edge[0].endswith("of "):
        return point  # in "did it end last year higher?" it is a verb
    return replace(point, start=edge.start(), edge="start" if edge["start"] else "end", period=None)


def _first_session(day: date) -> date:
    """Of a month, by New York's holidays."""
    is_new_years = day.month == 1 and (day.day == 1 or (day.day, day.weekday()) == (2, 0))
    is_labor_day = (day.month, day.weekday()) == (9, 0)
    return _first_session(day + DAY) if day.weekday() > 4 or is_new_years or is_labor_day else day


def _year(match: re.Match[str], today: date) -> int | None:
    text = (match["year"] or "").lower().lstrip("'’")
    if text.isdigit():
        return int(text) if len(text) == 4 else int(text) + (2000 if int(text) <= today.year % 100 + 10 else 1900)
    return today.year - any(word in text for word in ("last", "previous", "prior")) if text else None


def _month(match: re.Match[str]) -> int:
    return _MONTH_NUMBERS[match["month"][:3].lower()]


def _at(match: re.Match[str], unit: Unit, period: str | None = None) -> Point:
    return Point(*match.span(), unit.kind, unit.first.year, unit.first.month, unit.first.day, period=period)


@_reads(
    "-|/|.|19|20",
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    r"(?P<year>(?:19|20)\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)",
)
def _year_first(match: re.Match[str], today: date) -> Point:
    return Point(*match.span(), "on", int(match["year"]), int(match["month"]), int(match["day"]))


@_reads("-|/|.", r"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)")
def _year_last(match: re.Match[str], today: date) -> Point:
    a, b, year = int(match["a"]), int(match["b"]), _year(match, today)
    month, day = (b, a) if a > 12 or (match["mark"] == "." and b <= 12) else (a, b)
    note = None
    if a != b and 0 < min(a, b) <= max(a, b) <= 12 and year:
        note = f"{match[0]} is read as {long_date(date(year, month, day))}; write the month's name to say otherwise."
    return Point(*match.span(), "on", year, month, day, note=note)


@_reads(
    _A_MONTH,
    rf"{_WEEKDAY}{_MONTH}[ -]?{_DAY}{_TO_DAY}(?![\d%]|\.\d| (?:day|week|month|year)){_OF_YEAR}",
    rf"{_WEEKDAY}{_DAY}{_TO_DAY}[ -]?(?:of )?{_MONTH}{_OF_YEAR}",
)
def _named_day(match: re.Match[str], today: date) -> Point:
    last_day = int(match["to_day"]) if match["to_day"] else None
    return Point(*match.span(), "on", _year(match, today), _month(match), int(match["day"]), last_day)


@_reads(_A_MONTH, rf"(?:(?:the )?month of |(?P<which>last|this(?: past)?) )?{_MONTH}{_OF_YEAR}")
def _named_month(match: re.Match[str], today: date) -> Point | None:
    word, year = match["month"], _year(match, today)
    led = match.start() < match.start("month") or _BEFORE_A_MONTH.search(
        match.string, max(0, match.start() - 9), match.start()
    )
    leads_a_range = re.match(r" ?[-–] ?[A-Za-z]{3}| (?:to|through) ", match.string[match.end() : match.end() + 9])
    ends_a_quarter = match.string.startswith((" qtr", " quarter"), match.end())
    ranged = leads_a_range or ends_a_quarter or match.string[match.start() - 1 : match.start()] in ("-", "–")
    if word.isupper() and len(word) == 3 and not match.string.isupper():  # MAR is also a ticker
        return None
    doubtful = len(word) <= 4 and word.lower() not in ("june", "july")
    if not year and not (led or ranged) and (doubtful or word.islower()):
        return None
    if (match["which"] or "").lower() == "last" and not year and _month(match) == today.month:
        year = today.year - 1
    end = match.end() - match[0].endswith(".")
    return Point(match.start(), end, "month", year, _month(match))


@_reads(
    "-|/",
    r"(?P<year>(?:19|20)\d\d)[-/](?P<number>0[1-9]|1[0-2])",
    r"(?P<number>0?[1-9]|1[0-2])/(?P<year>(?:19|20)\d\d)",
)
def _numbered_month(match: re.Match[str], today: date) -> Point:
    return Point(*match.span(), "month", int(match["year"]), int(match["number"]))


@_reads(
    "q1|q2|q3|q4|h1|h2|h3|h4|1q|2q|3q|4q|1h|2h|3h|4h|quarter|half",
    rf"(?P<kind>[qh])(?P<number>[1-4]){_OF_YEAR}",
    r"(?P<kind>q)(?P<number>[1-4]) ?(?P<year>[12]\d)(?![%.,\d]| (?:billion|million|bn|percent))",
    r"(?P<number>[1-4])(?P<kind>[qh]) ?(?P<year>\d{4}|['’]?\d\d)",
    rf"(?P<year>{_FULL_YEAR})[ -]?(?P<kind>[qh])(?P<number>[1-4])",
    rf"(?:the )?(?P<number>{'|'.join(_ORDINALS)})[ -](?:calendar |fiscal )?(?P<kind>quarter|half){_OF_YEAR}",
    rf"(?:the )?(?P<number>last|final|back|latter) (?P<kind>quarter|half) of {_YEAR}",
)
def _part_of_year(match: re.Match[str], today: date) -> Point:
    kind, months = ("quarter", 3) if match["kind"][0].lower() == "q" else ("half", 6)
    text = match["number"].lower()
    number = int(text) if text.isdigit() else _ORDINALS.get(text, 12 // months)
    return Point(*match.span(), kind, _year(match, today), (number - 1) * months + 1)


@_reads(
    "19|20|21|'|’",
    rf"(?<![\d][.,])(?:(?:calendar |the )?year |calendar |cal |cy ?)?(?P<year>{_FULL_YEAR})",
    r"(?<= )(?P<year>['’]\d\d)",
)
def _whole_year(match: re.Match[str], today: date) -> Point | None:
    before = match.string[max(0, match.start() - 11) : match.start()].lower()
    after = match.string[match.end() : match.end() + 9].lower()
    is_a_sum = re.search(r"\b(above|below|under|than|hit|invest(ed)?|(?<!that )(?<!this )(?<!it )put) $", before)
    is_compared = before.endswith("than ") and 2005 <= (_year(match, today) or 0) <= today.year
    if (is_a_sum and not is_compared) or re.match(
        r" ?(shares|dollars|bucks|euros|usd|eur|pounds|into|invested|[$€])", after
    ):
        return None
    return Point(*match.span(), "year", _year(match, today))


@_reads(
    "year|quarter|month",
    r"(?<!the )(?:the )?(?P<which>last|previous|prior|this|current) (?:full |complete )?(?:calendar )?"
    r"(?P<kind>year|quarter|month)",
)
def _relative_unit(match: re.Match[str], today: date) -> Point | None:
    if re.fullmatch("the last (year|month)", match[0], re.I):
        return None  # it trails today
    kind, unit = match["kind"].lower(), Unit.holding(today, match["kind"].lower())
    if match["which"].lower() in ("this", "current"):
        return _at(match, unit, f"{kind[0]}td")
    unit = Unit.holding(unit.first - DAY, kind)
    return _at(match, unit, unit.period)


@_reads(" of the ", r"(?:(?<=start of )|(?<=beginning of )|(?<=end of ))the (?P<kind>year|quarter|month)(?! \d)")
def _current_unit(match: re.Match[str], today: date) -> Point:
    return _at(match, Unit.holding(today, match["kind"].lower()))


@_reads("year before", r"(?:the )?year before last")
def _year_before_last(match: re.Match[str], today: date) -> Point:
    return Point(*match.span(), "year", today.year - 2)


@_reads(
    " ago| back|this time",
    rf"(?:(?P<count>{COUNT}) )(?P<unit>day|week|month|year|yr|decade)s? (?:ago|back)",
    r"this time last (?P<unit>year|month|week)(?P<count>)",
)
def _ago(match: re.Match[str], today: date) -> Point:
    count, unit = count_of(match["count"] or "1"), match["unit"].lower()
    months = {"decade": 120, "year": 12, "yr": 12}.get(unit)
    day = counted_back(today, round(count * months), "month") if months else counted_back(today, round(count), unit)
    return _at(match, Unit.holding(day, "on"))


@_reads(
    "day",
    rf"yesterday|(?:last |this past |this )?(?P<weekday>{'|'.join(_WEEKDAYS)})(?!,? (?:the )?(?:\d"
    rf"|{'|'.join(_MONTH_NUMBERS)}))",
)
def _recent_day(match: re.Match[str], today: date) -> Point:
    back = (today.weekday() - _WEEKDAYS.index(match["weekday"].lower())) % 7 if match["weekday"] else 1
    return _at(match, Unit.holding(today - (back or (7 if "last" in match[0].lower() else 0)) * DAY, "on"))


@_reads(
    "now|today|present|moment|latest close|date",
    r"right now|today|(?-i:[Nn]ow)|(?:the )?present(?: day)?|at the moment|at the latest close|(?<=to )date",
)
def _now(match: re.Match[str], today: date) -> Point:
    return Point(*match.span(), "now", today.year, today.month, today.day)


@_reads(_A_MONTH, rf"(?P<day>\d\d?)-{_MONTH}-(?P<year>\d\d)")
def _spreadsheet_day(match: re.Match[str], today: date) -> Point:
    return Point(*match.span(), "on", _year(match, today), _month(match), int(match["day"]))


@_reads("yesterday", r"(?:the )?day before yesterday")
def _two_days_ago(match: re.Match[str], today: date) -> Point:
    return _at(match, Unit.holding(today - 2 * DAY, "on"))


@_reads(
    "christmas|new year|thanksgiving|black friday",
    rf"(?P<name>christmas(?: eve| day)?|new year['’]?s(?: eve| day)?|thanksgiving|black friday){_OF_YEAR}",
)
def _holiday(match: re.Match[str], today: date) -> Point:
    name, year = match["name"].lower(), _year(match, today)
    if name[0] in "cn":
        month, day = ((12, 25), (12, 24))["eve" in name] if name[0] == "c" else ((1, 1), (12, 31))["eve" in name]
        return Point(*match.span(), "on", year, month, day)
    year = year or today.year - (today.month < 12)
    fourth_thursday = 22 + (3 - date(year, 11, 22).weekday()) % 7
    return Point(*match.span(), "on", year, 11, fourth_thursday + (name[0] == "b"))


@_reads("since ", r"(?<=since )(?:the|this) year (?:began|started)")
def _year_began(match: re.Match[str], today: date) -> Point:
    return Point(*match.span(), "year", today.year)


@_reads("cy| yr", r"cy ?(?P<year>\d\d)", r"(?P<year>last|this) yr")
def _abbreviated_year(match: re.Match[str], today: date) -> Point:
    return Point(*match.span(), "year", _year(match, today))
