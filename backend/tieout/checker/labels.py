"""The names that only the facts at hand can tell: subjects that are no listing, and the labels of facts."""

import re
from collections.abc import Iterable

from tieout.domain.facts import Fact, Listing
from tieout.domain.symbols import UNLISTED
from tieout.english.spans import Label, Mention, Span, Term

SLOTS = ("of", "at")  # a cell of a sensitivity table needs two labels


class Labels:
    def __init__(self, facts: Iterable[Fact], listings: Iterable[Listing]) -> None:
        self._subjects = {each.name.lower(): each for each in listings if each.kind in UNLISTED}
        self._labels = {
            label.lower(): (label, slot)
            for fact in facts
            for slot in SLOTS
            if (label := str(fact.params.get(slot, "")))
        }
        phrases = sorted({*self._subjects, *self._labels}, key=len, reverse=True)
        self._pattern = (
            re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, phrases))})(?!\w|[.,]\d)", re.I) if phrases else None
        )

    def are_in(self, text: str) -> bool:
        return bool(self._pattern and self._pattern.search(text))

    def among(self, text: str, spans: list[Span]) -> list[Span]:
        """They replace what they overlap, unless they are part of a longer name, as in "Micron Technology"."""
        for match in self._pattern.finditer(text) if self._pattern else ():
            start, end = match.span()
            overlapped = [span for span in spans if span.start < end and start < span.end]
            if any(_is_a_name(span) and span.end - span.start > end - start for span in overlapped):
                continue
            subject, label = self._subjects.get(match[0].lower()), self._labels.get(match[0].lower(), ("", ""))
            found = Mention(start, end, subject.symbol, subject.name) if subject else Label(start, end, *label)
            spans = sorted([*(span for span in spans if span not in overlapped), found], key=lambda span: span.start)
        return spans


def _is_a_name(span: Span) -> bool:
    return isinstance(span, Mention) or (isinstance(span, Term) and bool(span.metric))
