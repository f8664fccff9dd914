"""Reads a line or a cell into sentences, knowing the companies and the labels at hand."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from tieout.checker.labels import Labels
from tieout.checker.prose import with_phrases
from tieout.checker.sentences import Sentence
from tieout.english.directory import KnownListings
from tieout.english.reader import NOTHING_HELD, read
from tieout.english.spans import Group, Mention, Span, Term, Unplaced

_SENTENCE_END = re.compile(r"[.!?](?=\s|$)")
_CLOCK = re.compile(r"\b\d\d:\d\d(?: [A-Z]{2,5}\b| [+-]\d{2,4}\b)?")
_LEGAL_FORM = re.compile(r",? (?:Corp|Inc|Co|Ltd)\.?$")
_TELLING = frozenset({
    "more", "less", "better", "worse", "level", "rose", "fell", "returns", "doubled", "tripled", "quadrupled", "halved",
    "profitable", "unprofitable", "former", "latter", "pronoun", "stock", "with_dividends", "without_dividends",
})  # fmt: skip
_STAND_INS = frozenset({"former", "latter", "the_fund"})


class LineReader:
    def __init__(self, today: date, held: KnownListings, labels: Labels) -> None:
        self._today, self._held, self._labels = today, held, labels
        self._symbols = {_LEGAL_FORM.sub("", name): symbol for symbol, name in held.names.items() if name.istitle()}
        self.named: tuple[str, ...] = ()  # by the last sentence that named several; the caller keeps it up

    def sentences(self, text: str) -> Iterator[Sentence]:
        # A time of day is no figure. Blanks keep the offsets.
        text = _CLOCK.sub(lambda clock: " " * len(clock[0]), text) if ":" in text else text
        names = [name for name in self._symbols if name in text]
        is_of_the_held = self._held.may_be_in(text)
        is_particular = names or is_of_the_held or self._labels.are_in(text)
        if not is_particular and (known := _impersonal(text, self._today)) is not None:
            yield from known
            return
        spans = None if is_of_the_held else read(text, self._today, NOTHING_HELD, mend_slips=False).spans
        if spans is None or any(map(_is_a_name, spans)):
            spans = read(text, self._today, self._held, mend_slips=False).spans
        spans = self._labels.among(text, self._with_held_names(text, spans, names))
        for whole, own in _split(text, with_phrases(text, spans)):
            yield Sentence(text, whole, self._with_stand_ins(own), self._today)

    def _with_held_names(self, text: str, spans: list[Span], names: list[str]) -> list[Span]:
        """A company at hand is meant by its name, though that be an ordinary word such as Intel or Target."""
        matches = _whole_words(text, names)
        exact = {(each.start, each.end) for each in matches}
        kept = [span for span in spans if not (isinstance(span, Unplaced) and (span.start, span.end) in exact)]
        taken = {place for span in kept for place in range(span.start, span.end)} if matches else set()
        free = (
            (each, text[each.start : each.end]) for each in matches if taken.isdisjoint(range(each.start, each.end))
        )
        found = [Mention(each.start, each.end, self._symbols[name], name) for each, name in free]
        return sorted([*kept, *found], key=lambda span: span.start)

    def _with_stand_ins(self, spans: list[Span]) -> list[Span]:
        """ "The former", "the latter" and "the fund" stand for companies that were just named."""
        if not any(map(_stands_in, spans)):
            return spans
        found, named = list[Span](), list(self.named)
        for span in spans:
            cues = span.cues if isinstance(span, Term) else frozenset()
            meant = named[-2:][: 1 if "former" in cues else 2] if cues & {"former", "latter"} and len(named) > 1 else []
            meant += [
                each
                for each in named[-4:]
                if "the_fund" in cues and self._held.listing_of(each).kind in ("fund", "index")
            ]
            found.append(Mention(span.start, span.end, meant[-1], "") if meant else span)
            named += [span.symbol] if isinstance(span, Mention) else []
        return found


@lru_cache(maxsize=256)
def _impersonal(text: str, today: date) -> tuple[Sentence, ...] | None:
    """A line that names nobody, such as a heading or a row's label, reads alike in every report. Null for others."""
    spans = read(text, today, NOTHING_HELD, mend_slips=False).spans
    if any(map(_is_a_name, spans)) or any(map(_stands_in, spans := with_phrases(text, spans))):
        return None
    return tuple(Sentence(text, whole, own, today) for whole, own in _split(text, spans))


def _split(text: str, spans: list[Span]) -> Iterator[tuple[Span, list[Span]]]:
    """Each sentence that matters, with its spans."""
    start = place = 0
    for stop in (*(end.end() for end in _SENTENCE_END.finditer(text)), len(text)):
        first = place
        while place < len(spans) and spans[place].end <= stop:
            place += 1
        if place < len(spans) and spans[place].start < stop:  # the full stop of "Inc." or "U.S."
            place = first
            continue
        if any(map(_matters, spans[first:place])):
            yield Span(start, stop), spans[first:place]
        start = stop


def _whole_words(text: str, names: list[str]) -> list[Span]:
    """In order and apart. A pattern for each name is compiled once, where one for them all would be for each report."""
    found = (match.span() for name in names for match in re.finditer(rf"\b{re.escape(name)}\b", text))
    kept: list[Span] = []
    for start, end in sorted(found, key=lambda span: span[0]):
        kept += [] if kept and start < kept[-1].end else [Span(start, end)]
    return kept


def _is_a_name(span: Span) -> bool:
    return isinstance(span, Mention | Group | Unplaced)


def _stands_in(span: Span) -> bool:
    return isinstance(span, Term) and not span.cues.isdisjoint(_STAND_INS)


def _matters(span: Span) -> bool:
    """A sentence with no such span neither claims anything nor sets the context."""
    return not isinstance(span, Term) or bool(span.metric) or not span.cues.isdisjoint(_TELLING)
