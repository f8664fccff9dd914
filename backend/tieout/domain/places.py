"""Where a figure stands in its document."""

import math
import re
from typing import NamedTuple
from urllib.parse import quote

from tieout.domain.facts import Fact, Location, Params

LONGEST_TEXT = 600
LEVELS = " / "  # between a row's label and the headings over it, and between a column's headers
TELLING_DIGITS = 4  # a shorter number stands in many places
NUMBER = re.compile(r"\d(?:[\d,.]*\d)?")


class Place(NamedTuple):
    """A row of a table, or else a sentence."""

    shown: str  # the figure as it is printed there
    heading: str = ""
    row: str = ""
    headers: str = ""
    sentence: str = ""
    anchor: str = ""  # the id of a tagged number

    @property
    def label(self) -> str:
        """The row's own, without the headings that it stands under."""
        return self.row.rpartition(LEVELS)[2]

    def link(self, url: str) -> str:
        """A browser finds an untagged number by its text: after its row's label, or else by its digits."""
        if self.anchor:
            return f"{url}#{quote(self.anchor, safe='')}"
        if self.sentence:
            return f"{url}#:~:text={_as_a_fragment(' '.join(self.sentence.split()[:8]))}"
        digits = max(NUMBER.findall(self.shown), key=len, default="")
        alone = digits if len(digits) >= TELLING_DIGITS else self.label or self.shown
        in_its_row = f"text={_as_a_fragment(self.label)}-,{_as_a_fragment(self.shown)}&" if self.label else ""
        return f"{url}#:~:{in_its_row}text={_as_a_fragment(alone)}"

    def around_the_figure(self) -> tuple[str, str, str]:
        """Its sentence in three parts, of which the second is the figure. That is empty where it cannot be found."""
        found = re.search(rf"(?<![\w.,]){re.escape(self.shown)}(?!\w|[.,]\d)", self.sentence)
        first, last = found.span() if found else (len(self.sentence),) * 2
        return self.sentence[:first], self.sentence[first:last], self.sentence[last:]

    def in_words(self) -> str:
        """On one line, for where there is no card."""
        if self.sentence:
            return f"{self.shown} in “{self.sentence}”"
        said = [f"in the row “{self.row}”" if self.row else "", f"under “{self.headers}”" if self.headers else ""]
        return " ".join(filter(None, [self.shown, *said]))

    def could_show(self, value: float) -> bool:
        """At any scale and with either sign. True of words, such as "none" or a dash."""
        printed = [each.replace(",", "").replace(".", "").strip("0") for each in NUMBER.findall(self.shown)]
        if not printed or not value:
            return not all(printed) or not printed or "—" in self.shown or "–" in self.shown
        return any(
            math.isclose(powers := math.log10(abs(value) / float(each[:30])), round(powers), abs_tol=1e-9)
            for each in ["".join(printed), *printed]
            if each
        )

    def as_params(self) -> Params:
        """For a fact that was read from this place, which is thereby a part of its id."""
        return dict(self._texts())

    def as_a_location(self, url: str | None) -> Location:
        """For a fact that was found here afterwards."""
        return Location(url=url and self.link(url), **self._texts())

    def _texts(self) -> dict[str, str]:
        before, figure, after = self.around_the_figure()
        if figure and len(before) > (kept := LONGEST_TEXT * 2 // 3) and len(self.sentence) > LONGEST_TEXT:
            before = f"…{before[-kept:].partition(' ')[2]}"
        texts = self._replace(sentence=before + figure + after, anchor="")._asdict()
        return {
            name: text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…"
            for name, text in texts.items()
            if text
        }

    @classmethod
    def of(cls, fact: Fact) -> "Place | None":
        known = dict(fact.location) if fact.location else fact.params
        told = {name: str(known[name]) for name in cls._fields if name in known}
        return cls(**told) if told.get("shown") else None


def _as_a_fragment(text: str) -> str:
    return quote(text, safe="").replace("-", "%2D")
