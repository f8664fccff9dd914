"""What the untagged numbers of tables and of prose share. One whose period or scale is in doubt makes no entry."""

import re
from dataclasses import dataclass, replace

from tieout.domain.places import Place
from tieout.sources.disclosures import times
from tieout.sources.disclosures.amounts import Amount
from tieout.sources.disclosures.entries import NEAR, Entry, Name, Qualifier
from tieout.sources.disclosures.headings import Sections
from tieout.sources.disclosures.records import Paragraph, Table
from tieout.sources.disclosures.times import Own, Said, When

UNASKED_SECTION, UNASKED_PART, UNASKED_BASIS = 0.6, 2.1, 3.0
LATEST_COUNT = 75  # days after the period's end
_A_BOUND = re.compile(r"(?i)(?:(?P<low>(?:greater|more) than|at least|\bover|in excess of|>)|less than|<) ?$")


@dataclass(frozen=True)
class Reader:
    own: Own
    sections: Sections

    @property
    def is_a_release(self) -> bool:
        return self.sections.is_a_release

    def by_default(self, said: Said, amount: Amount, is_ahead: bool) -> Said:
        """A release is about its quarter, and an annual report's counts are those at its year's end."""
        if not said.is_empty or is_ahead:
            return said
        if self.is_a_release:
            return Said(3)
        is_counted = amount.unit == "number" and self.own.quarter == 4
        return Said(0, self.own.end.month, self.own.end.day) if is_counted else said

    def when(self, said: Said, is_ahead: bool) -> When | None:
        """Only a release's guidance may be of a period that has yet to end."""
        when = times.when(said, self.own, is_ahead)
        is_to_come = when and (when.end - self.own.end).days > (NEAR if when.months else LATEST_COUNT)
        return when if not is_to_come or (is_ahead and self.is_a_release) else None

    def under(self, block: Table | Paragraph) -> tuple[Qualifier, ...]:
        return (Qualifier((name,), UNASKED_PART),) if (name := self.sections.part_above(block)) else ()

    def entry(
        self, amount: Amount, when: When, place: Place, names: tuple[Name, ...], qualifiers: tuple[Qualifier, ...]
    ) -> Entry:
        if amount.unit == "number":  # what a segment counts, the others seldom have
            qualifiers = tuple(
                each._replace(cost=UNASKED_SECTION) if each.cost == UNASKED_PART else each for each in qualifiers
            )
        line = (names[0].stems, tuple(each.names[0].stems for each in qualifiers), amount.unit)
        is_guidance = bool(when.months) and (when.end - self.own.end).days > NEAR
        entry = Entry(amount.value, amount.step, amount.unit, amount.currency, when, place, line, names, qualifiers)
        return replace(entry, ends=amount.ends, is_guidance=is_guidance)


def bound(before: str) -> tuple[Qualifier, ...]:
    """ "Greater than $4 billion" is no forecast of $4 billion."""
    if not (side := _A_BOUND.search(before)):
        return ()
    return (Qualifier((Name("a floor" if side["low"] else "a ceiling", frozenset({"bound"})),), 0.0),)
