"""Finds periods: points joined into ranges, windows that trail today, cutoffs and fiscal periods."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from tieout.domain.limits import FIRST_YEAR
from tieout.domain.periods import DAY, LATEST, Unit, counted_back, months_before
from tieout.english.occasions import occasion_before
from tieout.english.patterns import Gated
from tieout.english.points import COUNT, Point, count_of, find_points
from tieout.english.spans import Unplaced, When

_FLAGS = re.I | re.A
_TO = re.compile(
    r",? ?(?:[-–—→]|->|\.\.) ?| (?:up |right )?(?:to|through|thru|until|till|til)(?: to)? |,? (?:and )?(?:end"
    r"(?:ing|s)?|sold)(?: date)?:?(?: on| in| at)? ",
    _FLAGS,
)
_LEAD = re.compile(
    r"\b(?:(?P<since>since|starting(?: from| in| on| at)?|beginning(?: in| on)?|after)|(?P<from>from)|"
    r"(?P<between>between)"
    r"|(?P<cutoff>as of|as at|as known on|as it stood on)|(?P<until>until|till|before|prior to|through|up to)"
    r"|(?P<week>(?:the )?week of))"
    r" (?:(?P<part>early|mid|late|the middle of)[ -])?$|\b(?P<bare_part>early|mid|late)[ -]$",
    _FLAGS,
)
_UNITS = {
    "d": "day", "w": "week", "wk": "week", "m": "month", "mo": "month", "mth": "month", "y": "year", "yr": "year",
    "trading day": "session", "business day": "session", "trading session": "session", "calendar day": "day",
}  # fmt: skip
_UNIT = (
    r"(?P<unit>(?:trading|business|calendar) day|(?:trading )?session|day|week|fortnight|month|quarter|year|decade"
    r"|wk|mth|mo|yr)s?"
)
_HALF = r"(?P<half> and a half)?"
_A_UNIT = "day|session|week|fortnight|month|quarter|year|decade|wk|mth|mo|yr"
_A_SHORT_UNIT = "|".join(digit + unit for digit in "0123456789" for unit in "dwmy")
_TRAILING = [
    Gated(signs, rf"(?<![\w$€£.,])(?:{pattern})(?!\w)")
    for signs, pattern in (
        (
            _A_UNIT,
            rf"(?:the )?(?:(?:last|past|previous|prior|trailing|recent|latest|preceding) )?(?P<count>{COUNT})"
            r"(?P<half> and a half)?"
            rf"[ -]?(?P<whole>(?:full|complete|calendar) (?=year|month|quarter))?{_UNIT}(?P<half_after> and a half)?"
            r"(?! (?:ago|back))",
        ),
        ("past|trailing", rf"(?:the |this )?(?:past|trailing) {_UNIT}{_HALF}"),
        ("a half", rf"(?:the )?last {_UNIT}(?P<half> and a half)"),
        ("last", r"(?:(?<=over )|(?<=within ))(?:the )?last (?P<unit>year|month|quarter|week)(?! of)"),
        ("last", r"the last (?P<unit>year|month|week)(?! of)|(?:the )?last (?P<long>decade|fortnight)"),
        (
            "few|several|recent",
            rf"(?:the )?(?:(?:last|past|previous) (?P<vague>few|several)|(?P<recent>recent)) {_UNIT}",
        ),
        ("half", r"(?:the )?(?:(?:last|past) )?(?P<halfyear>half[- ](?:a )?year)"),
        (
            _A_SHORT_UNIT,
            r"(?:the )?(?:(?:last|past) )?(?P<count>\d{1,3})(?P<unit>[dwy]|(?<![05]0)(?-i:m)|(?<=[136])M)(?! (?:in"
            r"|into|of|invested|dollars)\b)",
        ),
    )
]
_FIXED = [
    (Gated(signs, rf"\b(?:{pattern})\b"), period)
    for signs, pattern, period in (
        ("ytd|year", r"ytd|year[- ]to[- ]date|so far this year|this year so far|on the year", "ytd"),
        ("qtd|quarter", r"qtd|quarter[- ]to[- ]date", "qtd"),
        ("mtd|month", r"mtd|month[- ]to[- ]date", "mtd"),
        ("week", r"(?<!the )(?:last|previous|prior) week", "previous_week"),
        (
            "since|from|time|history|period|range|at hand",
            r"(?:since|from) (?:its |the |their )?(?:ipo|inception|listing|debut|launch|day one)|all[- ]time"
            r"|since (?:it|they) (?:went public|listed|ipo['’]?e?d|launched|began trading|started trading)"
            r"|since going public|(?:entire|full|whole|complete|max(?:imum)?) (?:price )?(?:history|period|range)"
            r"|over all the data at hand",
            "max",
        ),
    )
]
# All but the last of "1, 3 and 5 year".
_LISTED_COUNTS = Gated(
    "week|month|year|yr",
    r"\b(?P<counts>(?:[1-9]\d?-?(?:, and |, | and |/)){1,5})\d\d?[- ](?P<unit>week|month|year|yr)s?\b",
)
_THIS_DECADE = Gated("decade", r"\bthis decade\b")
_THIS_WEEK = Gated("week", r"\bthis week\b")
_CALENDAR = Gated("cy", r"\bcy ?((?:19|20)\d\d)(?:[ -]?q([1-4]))?\b")
_DECADE = Gated("the 19|the 20", r"\bthe ((?:19|20)\d0)['’]?s\b")
_SHORT_YEARS = Gated("-|–|/", r"\b((?:19|20)\d\d)[-–/](\d\d)\b(?![-/.]\d)")
_PART_OF = re.compile(
    rf"\b(?:the )?(?P<side>first|last|final) (?:(?P<count>{COUNT}) )?(?P<unit>day|week|month)s? (?:of|in) $", _FLAGS
)
_ENDING = re.compile(
    r"(?: (?:total )?(?:returns?|performance))?,? (?:up to|to|through|until|before|ending(?: on| in)?|ended"
    r"(?: on| in)?|leading up to) ",
    _FLAGS,
)
_FISCAL_YEAR = r"(?:fye?|ye|fiscal(?: years?)?) ?['’]?(?P<year>(?:19|20)\d\d|\d\d)"
_QUARTER = r"(?:q(?P<quarter>[1-4])|(?P<ordinal>first|second|third|fourth)[ -](?:fiscal )?quarter)"
_FISCAL = [
    Gated("fy|ye|fiscal|ttm|ltm", rf"\b{pattern}\b")
    for pattern in (
        rf"(?:{_QUARTER},? ?(?:of |in )?)?{_FISCAL_YEAR}",
        rf"{_FISCAL_YEAR}[ -]?{_QUARTER}",
        rf"fiscal {_QUARTER} (?:of )?(?P<year>(?:19|20)\d\d)",
        rf"(?:(?:the )?(?P<half>first|second)[ -]half|h(?P<h>[12])) (?:of )?{_FISCAL_YEAR}",
        rf"{_FISCAL_YEAR}(?: ?[-–] ?| (?:to|through) (?=\d{{4}}))(?P<until>(?:19|20)\d\d|\d\d)(?![-/.]\d)",
        r"(?P<ttm>ttm|ltm)",
        rf"(?:last|latest|past|most recent|previous) (?:(?P<count>{COUNT}) )?fiscal (?P<latest>year|quarter)s?",
    )
]
_NEXT_TO = re.compile(r"\b(?:(?:year|quarter)s? (?:before|after|prior to|following)|(?:rest|remainder) of) $", _FLAGS)
_YEAR_ENDED = re.compile(
    r"\b(?:(?:fiscal year|fy|(?P<quarter>quarter)) (?:end(?:ed|ing)|through)|fye) (?:on |in )?$", _FLAGS
)


def find_periods(text: str, today: date) -> Iterator[When | Unplaced]:
    """Candidates, which may overlap. The reader keeps the longest."""
    points, lowered = find_points(text, today), text.lower()
    yield from _from_points(text, points, today)
    by_start = {point.start: point for point in points}
    for pattern in _TRAILING:
        for match in pattern.matches(text, lowered):
            if when := _trailing(match, today):
                yield when
                yield from _ending_earlier(text, when, by_start, today)
    for match in _LISTED_COUNTS.matches(text, lowered):
        unit = _UNITS.get(match["unit"].lower(), match["unit"].lower())
        for count in re.finditer(r"[1-9]\d?", match["counts"]):
            yield When(match.start() + count.start(), match.start() + count.end(), f"last_{count[0]}_{unit}s")
    yield from (When(*match.span(), f"since:{today.year // 10 * 10}") for match in _THIS_DECADE.matches(text, lowered))
    for pattern, period in _FIXED:
        yield from (When(*match.span(), period) for match in pattern.matches(text, lowered))
    for match in _THIS_WEEK.matches(text, lowered):
        yield When(*match.span(), f"week:{today - today.weekday() * DAY}")
    for match in _DECADE.matches(text, lowered):
        yield When(*match.span(), f"range:{match[1]}..{int(match[1]) + 9}")
    for match in _SHORT_YEARS.matches(text, lowered):
        if int(match[2]) > max(12, int(match[1][2:])):
            yield When(*match.span(), f"range:{match[1]}..{match[1][:2]}{match[2]}")
    for match in _CALENDAR.matches(text, lowered):
        yield When(*match.span(), f"quarter:{match[1]}-Q{match[2]}" if match[2] else f"year:{match[1]}")
    yield from (_fiscal(match) for pattern in _FISCAL for match in pattern.matches(text, lowered))


def _from_points(text: str, points: list[Point], today: date) -> Iterator[When | Unplaced]:
    place = 0
    while place < len(points):
        first, last = points[place], points[place + 1] if place + 1 < len(points) else None
        lead = _LEAD.search(text, max(0, first.start - 40), first.start)
        gap = text[first.end : last.start] if last else ""
        if not (
            len(gap) < 24 and (_TO.fullmatch(gap) or (gap.lower() == " and " and _is_between(text, first, last, lead)))
        ):
            first, last = _sharing_a_year(first, last, gap), None
        place += 2 if last else 1
        try:
            yield _range(first, last, lead, today) if last else _lone(text, first, lead, today)
            if lead and lead["from"] and not last:  # its lead may be the end of a longer phrase: "start from 2025"
                yield _lone(text, first, None, today)
        except (ValueError, OverflowError):
            yield Unplaced(first.start, (last or first).end, "period", reason="there is no such date")


def _is_between(text: str, first: Point, last: Point | None, lead: re.Match[str] | None) -> bool:
    """After an event only "now" closes the range: "between the two in 2023 and 2024" names two years."""
    opening = lead or (occasion_before(text, first.start) if last and last.kind == "now" else None)
    return bool(opening and opening["between"])


def _sharing_a_year(point: Point, following: Point | None, gap: str) -> Point:
    """In "Q1 and Q2 2024", both are of 2024."""
    alike = following and following.kind == point.kind and re.fullmatch(r",? (?:and|or|vs\.?|versus) (?:in )?|, ", gap)
    return replace(point, year=following.year) if following and alike and not point.year else point


def _range(first: Point, last: Point, lead: re.Match[str] | None, today: date) -> When | Unplaced:
    start = lead.start() if lead and (lead["from"] or lead["between"] or lead["since"]) else first.start
    if lead and (lead["part"] or lead["bare_part"]):
        return Unplaced(lead.start(), last.end, "period")
    if first.year and not last.year:
        opening = first.unit(today)
        closing = last.unit(today, opening.first.year + ((last.month, last.day) < (first.month, first.day)))
    else:
        closing = last.unit(today)
        opening = first.unit(
            today, closing.first.year - ((first.month, first.day) > (closing.last.month, closing.last.day))
        )
    if last.kind == "now":
        return When(start, last.end, f"since:{_opening_code(first, opening)}", note=first.note)
    end = closing.first.isoformat() if last.edge == "start" else closing.code
    return When(start, last.end, f"range:{_opening_code(first, opening)}..{end}", note=first.note or last.note)


def _opening_code(point: Point, unit: Unit) -> str:
    return unit.last.isoformat() if point.edge == "end" else unit.code


def _lone(text: str, point: Point, lead: re.Match[str] | None, today: date) -> When | Unplaced:
    if point.kind == "now":
        return When(lead.start() if lead and lead["cutoff"] else point.start, point.end, LATEST)
    unit, before = point.unit(today), max(0, point.start - 40)
    if point.last_day:
        last = unit.first.replace(day=point.last_day)
        return When(lead.start() if lead else point.start, point.end, f"range:{unit.code}..{last}")
    if ended := _YEAR_ENDED.search(text, before, point.start):
        return When(
            ended.start(), point.end, f"{'quarter' if ended['quarter'] else 'year'}_ended:{unit.last}", "fiscal"
        )
    if (part := _PART_OF.search(text, before, point.start)) and not point.edge:
        return When(part.start(), point.end, _part_of(part, unit))
    occasion = occasion_before(text, point.start)
    if occasion and occasion["unit"] and not point.edge:
        return _after(occasion, point, unit)
    if lead and not lead["between"]:
        return _led(text, point, unit, lead)
    if occasion and occasion["since"]:
        return _since_an_event(point, unit)
    if occasion and not occasion.lastgroup:
        return Unplaced(occasion.start(), point.end, "period")
    if point.edge:
        return When(point.start, point.end, f"on:{unit.first if point.edge == 'start' else unit.last}")
    return When(point.start, point.end, point.period or unit.period, note=point.note)


def _since_an_event(point: Point, unit: Unit) -> When:
    """Its span is the date alone, since the event's name may hold a company."""
    when = When(point.start, point.end, f"since:{_opening_code(point, unit)}", note=point.note)
    if point.edge or unit.kind == "on":
        return when
    note = f"The event's day is not given, so the window runs from the start of {unit.name}."
    return replace(when, note=note, is_rough=True)


def _after(stretch: re.Match[str], point: Point, unit: Unit) -> When | Unplaced:
    """As in "the three months after the vote on 5 May"."""
    is_of_an_event = not stretch[0].lower().endswith(("after ", "following "))
    if (stretch["several"] and not stretch["count"]) or (is_of_an_event and unit.kind != "on"):
        return Unplaced(stretch.start(), point.end, "period")
    count, kind = round(count_of(stretch["count"] or "1")), stretch["unit"].lower()
    months = {"month": 1, "year": 12}.get(kind, 0) * min(count, 1_200)
    last = unit.last + count * (7 if kind == "week" else 1) * DAY
    if months:
        last = months_before(unit.last, -months) if unit.kind == "on" else months_before(unit.last + DAY, -months) - DAY
    return When(stretch.start(), point.end, f"range:{unit.last}..{last}")


def _led(text: str, point: Point, unit: Unit, lead: re.Match[str]) -> When | Unplaced:
    """A point after "since", "as of", "the week of" and the like."""
    span, part = (lead.start(), point.end), (lead["part"] or lead["bare_part"] or "").lower()
    if lead["cutoff"]:
        return When(*span, f"on:{unit.first if point.edge == 'start' else unit.last}", "cutoff", point.note)
    if lead["week"] and unit.kind == "on":
        return When(*span, f"week:{unit.first - unit.first.weekday() * DAY}", note=point.note)
    if not (lead["since"] or lead["from"]) or (part and (unit.kind != "year" or part == "late")):
        return Unplaced(*span, "period")
    if part:
        month = Unit.holding(unit.first.replace(month=1 if part == "early" else 7), "month")
        return When(*span, f"since:{month.code}", note=f'"{text[span[0] : span[1]]}" is read as since {month.name}.')
    if lead[0].lower().startswith("after") and unit.kind != "on":
        return When(*span, f"since:{unit.last}")
    if lead["from"] and point.period:  # "the chart from last year"
        return When(point.start, point.end, point.period)
    return When(*span, f"since:{_opening_code(point, unit)}", note=point.note)


def _part_of(part: re.Match[str], unit: Unit) -> str:
    """The first or last few days, weeks or months of a unit."""
    count, kind = max(1, round(count_of(part["count"] or "1"))), part["unit"].lower()
    first, last = unit.first, unit.last
    if part["side"].lower() == "first":
        span = (
            months_before(first, -min(count, 12)) - first
            if kind == "month"
            else count * (7 if kind == "week" else 1) * DAY
        )
        last = min(last, first + span - DAY)
    else:
        first = max(first, counted_back(last + DAY, count, kind))
    if kind == "month":
        return f"range:{first:%Y-%m}..{last:%Y-%m}"
    return f"on:{first}" if first == last else f"range:{first}..{last}"


def _trailing(match: re.Match[str], today: date) -> When | None:
    parts = match.groupdict()
    if parts.get("halfyear"):
        return When(*match.span(), "last_6_months")
    written = (parts.get("unit") or parts["long"]).lower()
    unit, note = _UNITS.get(written, written), None
    count = count_of(parts.get("count") or "1") + (0.5 if parts.get("half") or parts.get("half_after") else 0)
    if unit in ("quarter", "year") and count >= FIRST_YEAR:
        return None  # "the July 2024 quarter", "the 2024 calendar year"
    is_led = re.search(r"\b(over|in|within) $", match.string[max(0, match.start() - 7) : match.start()])
    if (parts.get("count") or "").lower() in ("a", "an") and not (is_led or parts.get("half_after")):
        return None  # "$100 a month", "12% a year"
    if re.fullmatch(r"(?:a|one) day", match[0], re.I):
        return None  # "fell 10% in a day"
    if parts.get("vague") or parts.get("recent"):
        count, note = 3, f'"{match[0]}" is read as the last 3 {unit}s.'
    if parts.get("whole") and count >= 1:
        last = Unit.holding(Unit.holding(today, unit).first - DAY, unit)
        first = Unit.holding(counted_back(last.first, round(count) - 1, unit), unit)
        return When(*match.span(), f"range:{first.code}..{last.code}" if count > 1 else last.period)
    unit, multiple = {"decade": ("year", 10), "quarter": ("month", 3), "fortnight": ("week", 2)}.get(unit, (unit, 1))
    count *= multiple
    if count % 1:
        unit, multiple = {"year": ("month", 12), "month": ("day", 30), "week": ("day", 7)}.get(unit, (unit, 1))
        count *= multiple
    return When(*match.span(), f"last_{round(count)}_{unit}s", note=note) if 1 <= count < 100_000 else None


def _ending_earlier(text: str, when: When, points: dict[int, Point], today: date) -> Iterator[When]:
    """A window such as "the six months to June 2024"."""
    ending = _ENDING.match(text, when.end)
    point = points.get(ending.end()) if ending else None
    if not ending or not point or point.kind == "now" or not when.period.startswith("last_"):
        return
    try:
        unit = point.unit(today)
    except ValueError:
        return
    if not FIRST_YEAR <= unit.first.year < 3000:
        return
    _, count, kind = when.period.removesuffix("s").split("_")
    before = "before" in ending[0].lower() and unit.kind != "on"
    last = unit.first - DAY if before else unit.last
    if unit.kind != "on" and kind in ("month", "year"):
        yield When(when.start, point.end, f"range:{counted_back(last + DAY, int(count), kind):%Y-%m}..{last:%Y-%m}")
    else:
        yield When(when.start, point.end, f"range:{counted_back(last, int(count), kind)}..{last}")


def _fiscal(match: re.Match[str]) -> When | Unplaced:
    if shift := _NEXT_TO.search(match.string, max(0, match.start() - 30), match.start()):
        return Unplaced(shift.start(), match.end(), "period")
    parts = match.groupdict()
    if parts.get("ttm"):
        return When(*match.span(), "ttm", "fiscal")
    if parts.get("latest"):
        return When(
            *match.span(), f"last_{round(count_of(parts['count'] or '1'))}_{parts['latest'].lower()}s", "fiscal"
        )
    year = parts["year"] if len(parts["year"]) == 4 else f"20{parts['year']}"
    if until := parts.get("until"):
        last = year[: 4 - len(until)] + until
        # "FY2023-24" is also how one year that spans two is written.
        is_a_run = int(last) > int(year) + (len(until) == 2)
        return When(*match.span(), f"FY{year}..FY{last}", "fiscal") if is_a_run else Unplaced(*match.span(), "period")
    if half := parts.get("h") or parts.get("half"):
        first = 1 if half.lower() in ("1", "first") else 3
        return When(*match.span(), f"FY{year}-Q{first}..FY{year}-Q{first + 1}", "fiscal")
    quarter = parts["quarter"] or (
        parts["ordinal"] and ("fi", "se", "th", "fo").index(parts["ordinal"][:2].lower()) + 1
    )
    return When(*match.span(), f"FY{year}-Q{quarter}" if quarter else f"FY{year}", "fiscal")
