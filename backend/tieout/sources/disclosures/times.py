"""The period that a header or a sentence names, counted from the period of the document in which it stands."""

import re
from datetime import date
from typing import NamedTuple

from tieout.domain.periods import MONTHS, months_before

_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_COUNTS = {"three": 3, "six": 6, "nine": 9, "twelve": 12, "thirteen": 13, "fourteen": 14, "sixteen": 16}
_COUNTS |= {"twenty-six": 26, "twenty-seven": 27, "thirty-nine": 39, "forty": 40, "fifty-two": 52, "fifty-three": 53}
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]}|t?\\.?)" if name[3:] else "(?-i:May|MAY)" for name in MONTHS)
_YEAR = r"(?:19|20)\d\d"
PHRASE = re.compile(
    rf"\b(?:(?P<dashed>\d\d?-(?:{_MONTH})-\d\d)"
    rf"|(?P<month>{_MONTH}) ?(?P<day>\d\d?(?!\d))?(?:,? ?(?P<its_year>{_YEAR}))?"
    rf"|(?P<slashed>\d\d?/\d\d?/(?:20)?\d\d)"
    rf"|(?P<count>\d\d?|{'|'.join(_COUNTS)})[ -]?(?:fiscal )?(?P<unit>mo(?:nth)?|week)s?"
    rf"|(?P<ordinal>{'|'.join(_ORDINALS)})[ -](?:fiscal )?(?:quarter|qtr)|"
    rf"Q(?P<number>[1-4])(?: ?(?:FY ?)?['’]?(?P<short>\d\d)(?!\d))?"
    rf"|(?P<leading>[1-4])Q(?: ?(?:FY)?['’]?(?P<trailing>\d\d)(?!\d))?"
    rf"|(?P<to_date>year[ -]to[ -]date|ytd|first half)"
    rf"|(?P<other>(?:prior|previous|last|preceding)[ -](?:fiscal )?(?:year|quarter)|year[ -]ago|year[ -]earlier|"
    rf"trailing|ttm|since)"
    rf"|(?P<idle>(?:year|quarter)[ -](?:over|on)[ -](?:year|quarter)|(?:multi|one|\w+ than one|per|a)[ -]year|"
    rf"(?:quarter|"
    rf"year)[ -]end(?:ing)?|end of (?:the )?(?:fiscal )?(?:year|quarter|period))"
    rf"|(?P<quarter>quarters?(?:ly)?)|(?P<whole>(?:full[ -])?years?|annual(?! recurring))"
    rf"|(?:FY ?['’]?(?P<fy>\d\d)|(?:FY ?)?(?P<year>{_YEAR})))(?!\w)",
    re.I,
)
# A period that a figure is only compared with, the day on which a forecast's exchange rates stood, and a dateline.
_ANOTHERS = re.compile(
    rf"(?i)\b(?:from|over|than|off|versus|vs\.?|rates as of) (?:in |our |the )?(?:(?:same|comparable) \w+ (?:of|in) )?"
    rf"(?:fiscal (?:year )?)?(?:{_YEAR}\b(?! to )|\d\d?/\d\d?/\d+)|"
    rf"^[^$%]{{0,60}}?, {_YEAR}\)? ?(?:[—–]|--|/)"
)
_RUN_OF_MONTHS = re.compile(rf"(?i)\b({_MONTH}) ?[-–] ?({_MONTH})(?= {_YEAR})")
_BALANCE = re.compile(
    rf"(?i)\b(?:as of|as at|at|on) (?:the end|(?:fiscal )?(?:year|quarter)[ -]end|{_MONTH})|exiting|\bended (?:the|"
    rf"fiscal|20)"
)


class Own(NamedTuple):
    """The quarter with which a document's figures end, as the company names it. An annual report's is the fourth."""

    end: date
    year: int
    quarter: int

    def end_of(self, year: int, quarter: int) -> date:
        return months_before(self.end, 3 * (4 * (self.year - year) + self.quarter - quarter))


class When(NamedTuple):
    """The months that end about then. A balance has none."""

    months: int
    end: date


class Said(NamedTuple):
    """As much of a period as some words give."""

    months: int | None = None  # 0 for a balance, and -1 for the year to date
    month: int | None = None
    day: int | None = None
    year: int | None = None
    quarter: int | None = None
    is_unclear: bool = False  # it names two periods, or one by its distance from another

    @property
    def is_empty(self) -> bool:
        return self == Said()

    def within(self, outer: "Said") -> "Said":
        """With what it lacks from the words around it."""
        if self.is_unclear:
            return self
        months = self.months if self.months is not None else outer.months
        is_named = self.year is not None and self.months is not None
        month, day = (self.month, self.day) if self.month or (is_named and self.quarter) else (outer.month, outer.day)
        quarter = self.quarter or (outer.quarter if months == 3 else None)
        return Said(months, month, day, self.year or outer.year, quarter, outer.is_unclear and self.is_empty)


def said_in(text: str) -> Said:
    fields: dict[str, set[int]] = {name: set() for name in Said._fields[:5]}
    is_unclear, text = False, _RUN_OF_MONTHS.sub(_as_months_ended, text)
    for match in PHRASE.finditer(text):
        is_unclear |= bool(match["other"])
        for name, value in _fields_of(match).items():
            fields[name].add(value)
    if fields["months"] >= {3, 12} and not re.search(
        r"(?i)\b(?:and|&)\b|full", text
    ):  # "the first quarter of fiscal year 2023"
        fields["months"].discard(12)
    if fields["months"] == {-1, 12} or (
        3 in fields["months"] and -1 in fields["months"] and len(fields["months"]) == 2
    ):
        fields["months"] = {-1}
    if _BALANCE.search(text) and not re.search(
        r"(?i)(?:months?|mos\.|weeks?|years?|quarters?|periods?) end(?:ed|ing) ", text
    ):
        fields["months"] = {0}
    is_unclear |= any(len(each) > 1 for each in fields.values())
    months, month, day, year, quarter = (next(iter(each)) if len(each) == 1 else None for each in fields.values())
    return Said(months, month, day, year, quarter, is_unclear)


def _as_months_ended(run: re.Match[str]) -> str:
    return f"{(_number_of(run[2].lower()) - _number_of(run[1].lower())) % 12 + 1} months ended {run[2]}"


def its_own_in(text: str) -> Said:
    return said_in(_ANOTHERS.sub(" ", text))


def _fields_of(match: re.Match[str]) -> dict[str, int]:
    part = {name: text.lower() for name, text in match.groupdict().items() if text}
    if "month" in part:
        return {"month": _number_of(part["month"])} | {
            name: int(part[key]) for name, key in (("day", "day"), ("year", "its_year")) if key in part
        }
    if "dashed" in part:
        first, name, last = part["dashed"].split("-")
        return {"month": _number_of(name), "day": int(first), "year": int(last) + 2000}
    if "slashed" in part:
        month, day, year = map(int, part["slashed"].split("/"))
        return {"month": month, "day": day, "year": year % 2000 + 2000}
    if "count" in part:
        count = _COUNTS.get(part["count"]) or int(part["count"])
        return {"months": count if part["unit"] != "week" else 3 * round(count / 13)}
    short = part.get("short") or part.get("trailing") or part.get("fy")
    found = {"year": 2000 + int(short)} if short else {"year": int(part["year"])} if "year" in part else {}
    if number := _ORDINALS.get(part.get("ordinal", "")) or int(part.get("number") or part.get("leading") or 0):
        return found | {"months": 3, "quarter": number}
    lengths = {"to_date": -1, "quarter": 3, "whole": 12, "fy": 12}
    months = next((each for key, each in lengths.items() if key in part), None)
    return found | ({"months": months} if months else {})


def _number_of(month: str) -> int:
    return [each[:3].lower() for each in MONTHS].index(month[:3]) + 1


def without_periods(text: str) -> str:
    return PHRASE.sub(lambda match: match[0] if match["idle"] and "end" not in match[0].lower() else " ", text)


def when(said: Said, own: Own, looks_ahead: bool = False) -> When | None:
    """None unless the words settle it."""
    if said.is_unclear or said.is_empty:
        return None
    months = 3 * own.quarter if said.months == -1 else said.months
    if said.month:
        return _by_its_day(said, months, own)
    if said.quarter:
        is_next = said.quarter <= own.quarter if looks_ahead else False
        year = said.year or own.year + is_next - (not looks_ahead and said.quarter > own.quarter)
        return When(3 if months is None else months, own.end_of(year, said.quarter))
    if months in (12, None) and (own.quarter == 4 or looks_ahead or months):
        return When(12, own.end_of(said.year or own.year + (looks_ahead and own.quarter == 4), 4))
    if months is None:
        return None
    if looks_ahead:
        return When(3, months_before(own.end, -3)) if months == 3 else None
    return When(months, own.end_of(said.year or own.year, own.quarter))


def _by_its_day(said: Said, months: int | None, own: Own) -> When | None:
    year = said.year or (own.end.year if said.month == own.end.month else 0)
    try:
        first = date(year, said.month or 0, said.day or 1)
    except ValueError:
        return None
    return When(months or 0, first if said.day else months_before(first, -1) - date.resolution)
