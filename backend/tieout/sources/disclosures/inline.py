"""Inline XBRL: each tagged number's value, period, unit and dimensions, from the document alone."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from tieout.domain.facts import FactUnit
from tieout.domain.limits import MAX_NUMBER
from tieout.sources.disclosures.records import Dimensions, Tagged

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_COUNTS = {word: n for n, word in enumerate(_SMALL.split())} | {"no": 0, "none": 0, "nil": 0, "and": 0}
_COUNTS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_POWERS = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SWAPPED, _GROUPING = str.maketrans(".,", ",."), re.compile("[,'’]")
_DIGITS = re.compile(r"\d{1,30}(?:\.\d{0,30})?|\.\d{1,30}")
FIRST_DAY, LAST_DAY = date(1800, 1, 1), date(2200, 1, 1)  # so that no sum of dates overflows
LARGEST_SCALE = 18
LONGEST_NUMBER = 200  # characters
_FAULTS = (KeyError, ValueError, ArithmeticError)


class Context(NamedTuple):
    start: date | None
    end: date
    dimensions: Dimensions


class Inline:
    """The HTML parser has put names in lower case, and left their prefixes on."""

    def __init__(self, root: "Element") -> None:
        # A prefix may be bound on any element, or on one that the parser has dropped.
        tags = (str(each.tag) for each in root.iter())
        self._prefix = next((tag for tag in tags if tag.endswith(":resources")), "ix:").partition(":")[0]
        self._root = root
        self._contexts: dict[str, Context] = {}
        self._units: dict[str, tuple[FactUnit, str]] = {}
        for element in (each for resources in root.iter(self.name("resources")) for each in resources):
            with suppress(*_FAULTS):
                if _local(element) == "context":
                    self._contexts[_attribute(element, "id")] = _context(element)
                elif _local(element) == "unit":
                    self._units[_attribute(element, "id")] = _unit(element)

    def name(self, local: str) -> str:
        return f"{self._prefix}:{local}"

    def numbers(self) -> list["Element"]:
        return [each for each in self._root.iter(self.name("nonfraction")) if each.text or not _is_nil(each)]

    def number(self, element: "Element") -> Tagged | None:
        """None where it is faulty."""
        try:
            start, end, dimensions = self._contexts[_attribute(element, "contextref")]
            unit, measure = self._units[_attribute(element, "unitref")]
            if abs(scale := int(element.get("scale", "0"))) > LARGEST_SCALE:
                return None
            size = _size(_text(element), element.get("format", "")).scaleb(scale)
            decimals = element.get("decimals", "INF")
            value = float(-size if element.get("sign") == "-" else size)
            precision = None if decimals == "INF" else max(-18, min(int(decimals), 18))
            tag, anchor = _attribute(element, "name"), element.get("id", "")
        except _FAULTS:
            return None
        if unit == "number" and measure == "pure" and scale in (-2, -4):
            unit = "fraction"
        return (
            Tagged(tag, value, unit, measure, start, end, dimensions, precision, anchor) if size <= MAX_NUMBER else None
        )

    def cover(self) -> tuple[dict[str, str], Context | None]:
        """The SEC's own fields, and the period that they are of."""
        fields = [each for each in self._root.iter(self.name("nonnumeric")) if each.get("name", "").startswith("dei:")]
        said = {each.get("name", "")[4:]: " ".join(_text(each).split())[:200] for each in reversed(fields)}
        kind = next((each for each in fields if each.get("name") == "dei:DocumentType"), None)
        return said, None if kind is None else self._contexts.get(kind.get("contextref", ""))


def _local(element: "Element") -> str:
    return str(element.tag).rpartition(":")[2]


def _attribute(element: "Element", name: str) -> str:
    return str(element.attrib[name])


def _is_nil(element: "Element") -> bool:
    return any(str(name).endswith(":nil") and said in ("true", "1") for name, said in element.items())


def _text(element: "Element") -> str:
    return ("".join(map(str, element.itertext())) if len(element) else element.text or "").strip()


def _context(element: "Element") -> Context:
    days, dimensions = dict[str, date](), list[tuple[str, str]]()
    for each in element.iter():
        if (name := _local(each)) in ("startdate", "enddate", "instant"):
            days[name] = date.fromisoformat(_text(each)[:10])
        elif name in ("explicitmember", "typedmember"):
            dimensions.append((_attribute(each, "dimension"), _text(each)))
    start, end = days.get("startdate"), days.get("instant") or days["enddate"]
    if not FIRST_DAY <= (start or end) <= end <= LAST_DAY:
        raise ValueError(days)
    return Context(start, end, tuple(sorted(dimensions)))


def _unit(element: "Element") -> tuple[FactUnit, str]:
    first, *per = (_text(each) for each in element.iter() if _local(each) == "measure")
    prefix, _, name = first.rpartition(":")
    if prefix.lower() == "iso4217":
        return "price" if per else "money", name
    return "shares" if name == "shares" and not per else "number", name


def _size(text: str, written_as: str) -> Decimal:
    """By the transformation registries' formats, whose names have changed in spelling and not in sense."""
    kind = written_as.rpartition(":")[2].removesuffix("-apos").replace("-", "")
    if kind in ("fixedzero", "zerodash", "numdash"):
        return Decimal(0)
    if len(text) > LONGEST_NUMBER:
        raise ValueError(text[:LONGEST_NUMBER])
    if kind == "numwordsen":
        return Decimal(_in_words(text))
    if kind in ("numcommadecimal", "numdotcomma", "numspacecomma", "numcomma"):
        text = text.translate(_SWAPPED)
    elif kind not in ("", "numdotdecimal", "numcommadot", "numspacedot", "numdotdecimalin"):
        raise ValueError(written_as)
    whole, point, fraction = "".join(text.split()).partition(".")
    if not _DIGITS.fullmatch(digits := (_GROUPING.sub("", whole) if kind else whole) + point + fraction):
        raise ValueError(text)
    return Decimal(digits)


def _in_words(text: str) -> int:
    total = group = 0
    for word in re.findall("[a-z]+", text.lower()) or [""]:
        if word in _POWERS:
            total, group = total + group * _POWERS[word], 0
        else:
            group = group * 100 if word == "hundred" else group + _COUNTS[word]
    return total + group
