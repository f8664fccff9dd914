"""The file under examination, and what has been found in it."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

import numpy as np

from tieout import __version__
from tieout.domain.errors import TieoutError, Withheld
from tieout.domain.verification import Counts, Effect, Finding, FindingKind
from tieout.engine.maths import Series
from tieout.render.export.bundle import Bundle, catalogue_hash

# Another machine's maths library differs in the last digits, and a difference of two large values magnifies that.
RELATIVE, ABSOLUTE = 1e-9, 1e-12
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, TieoutError, Withheld)


class Audit:
    def __init__(self, bundle: Bundle) -> None:
        self.report, self.counts = bundle, Counts(facts=len(bundle.facts))
        self.findings: list[Finding] = []
        self.facts = {fact.id: fact for fact in bundle.facts}
        self.listings = {each.symbol: each for each in bundle.inputs.listings}
        self.is_of_this_version = (bundle.export.version, bundle.export.catalogue) == (__version__, catalogue_hash())
        self.series: dict[str, Series] = {}
        self.by_column: dict[tuple[str, str], list[Series]] = defaultdict(list)
        for uri, each in bundle.inputs.series.items():
            days, values = np.array(each.dates, "datetime64[D]"), np.array(each.values, float)
            if len(days) == len(values):
                self.series[uri] = Series(each.symbol, each.column, days, values, each.days_a_year)
                self.by_column[each.symbol, each.column].append(self.series[uri])
        self.are_all_daily = all(each.days_a_year for each in self.series.values())
        # Their prices may stand in the file in two currencies.
        self.converted = {fact.symbol for fact in bundle.facts if "in" in fact.params}

    def add(self, effect: Effect, kind: FindingKind, place: str, message: str) -> None:
        self.findings.append(Finding(kind=kind, effect=effect, place=place[:200], message=message[:600]))

    def altered(self, kind: FindingKind, place: str, message: str) -> None:
        self.add("altered", kind, place, message)

    def differs(self, kind: FindingKind, place: str, message: str) -> None:
        """From this version's rules, which another version's file need not have been written under."""
        if self.is_of_this_version:
            self.altered(kind, place, message)
        else:
            cause = f"Tieout {self.report.export.version[:20]} wrote the file: verify it with that version to be sure."
            self.add("incomplete", kind, place, f"{message} {cause}")

    @contextmanager
    def reading(self, kind: FindingKind, place: str) -> Iterator[None]:
        """An edited file can be wrong in any way, and one such part must not hide the findings in the rest."""
        try:
            with np.errstate(all="ignore"):
                yield
        except _MALFORMED as error:
            self.differs(kind, place, f"It does not hold together ({str(error)[:200].rstrip('.')}).")

    def values_on(self, symbol: str, column: str, day: date) -> list[float]:
        """In each daily series that has the day."""
        wanted = np.datetime64(day)
        return [
            float(each.values[place])
            for each in self.by_column.get((symbol, column), ())
            if each.days_a_year
            and (place := int(each.days.searchsorted(wanted))) < len(each)
            and each.days[place] == wanted
        ]


def same(one: float | date | None, other: float | date | None, within: float = ABSOLUTE) -> bool:
    if isinstance(one, float | int) and isinstance(other, float | int):
        return math.isclose(one, other, rel_tol=RELATIVE, abs_tol=within)
    return one == other


def quoted(text: object, most: int = 90) -> str:
    """What cannot be seen, such as a no-break space, is written as its code."""
    words = str(text)
    shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in words[:most])
    return f"“{shown}…”" if len(words) > most else f"“{shown}”"


def contrasted(one: str, other: str) -> tuple[str, str]:
    """Each from a little before where they part."""
    place = next((n for n, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), None)
    start = one.rfind(" ", 0, max((min(len(one), len(other)) if place is None else place) - 25, 0)) + 1
    cut = "…" if start else ""
    return quoted(cut + one[start:]), quoted(cut + other[start:])
