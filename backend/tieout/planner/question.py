"""A question's reading, with the look-ups that the planner's rules share."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from tieout.english.directory import KnownListings
from tieout.english.reader import read
from tieout.english.spans import Mention, Span, Term, Unplaced
from tieout.english.words import Word, lexicon


class Question:
    def __init__(self, text: str, today: date, held: KnownListings) -> None:
        self.text, self.today, self.held = text, today, held
        self.reading = read(text, today, held)
        self.spans, self.said = self.reading.spans, self.reading.said
        self.terms, self.mentions = self.reading.all(Term), self.reading.all(Mention)
        self.unplaced_names = [span for span in self.reading.all(Unplaced) if span.kind == "name"]
        self.unplaced_periods = [span for span in self.reading.all(Unplaced) if span.kind == "period"]
        self.metrics = list(dict.fromkeys(term.metric for term in self.terms if term.metric))
        self._places = {span.start: place for place, span in enumerate(self.spans)}
        self._word_starts = [word.start for word in self.reading.words]
        self._by_cue: dict[str, list[Term]] = defaultdict(list)
        for term in self.terms:
            for cue in term.cues:
                self._by_cue[cue].append(term)

    def has(self, *cues: str) -> bool:
        return any(cue in self._by_cue for cue in cues)

    def first(self, *cues: str) -> Term | None:
        return min(
            (self._by_cue[cue][0] for cue in cues if cue in self._by_cue), key=lambda term: term.start, default=None
        )

    def with_cue(self, cue: str) -> list[Term]:
        return self._by_cue.get(cue, [])

    def named(self, table: str) -> list[str]:
        """The cues of one table ("topic", "hint", "refuse"), in order of mention."""
        return [
            cue.partition(":")[2]
            for cue in sorted(self._by_cue, key=lambda cue: (self._by_cue[cue][0].start, cue))
            if cue.startswith(f"{table}:")
        ]

    def before(self, span: Span) -> tuple[Span | None, str]:
        """The span before this one, and the text between them."""
        place = self._places[span.start]
        other = self.spans[place - 1] if place else None
        return other, self.text[other.end if other else 0 : span.start]

    def after(self, span: Span) -> tuple[Span | None, str]:
        place = self._places[span.start] + 1
        other = self.spans[place] if place < len(self.spans) else None
        return other, self.text[span.end : other.start if other else None]

    def words_before(self, span: Span, count: int = 1) -> str:
        place = bisect_left(self._word_starts, span.start)
        return " ".join(word.low for word in self.reading.words[max(0, place - count) : place])

    def words_after(self, span: Span, count: int = 1) -> str:
        place = bisect_left(self._word_starts, span.end)
        return " ".join(word.low for word in self.reading.words[place : place + count])

    def unread(self) -> Iterator[Word]:
        """The words that belong to no span and are not filler: what the planner may have missed."""
        spans, place = self.spans, 0
        for word in self.reading.words:
            while place < len(spans) and spans[place].end <= word.start:
                place += 1
            inside = place < len(spans) and spans[place].start <= word.start
            if not inside and word.low not in lexicon().filler and word.low not in lexicon().places:
                yield word

    def unknown_words(self) -> list[Word]:
        """Those that were not read, and the first of each name that was not placed."""
        names = {span.start for span in self.unplaced_names}
        return sorted(
            [*self.unread(), *(word for word in self.reading.words if word.start in names)], key=lambda word: word.start
        )
