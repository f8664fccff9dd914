"""Ranks passages by their words, with SQLite's FTS5."""

import math
import sqlite3
import threading
import weakref
from dataclasses import dataclass

from tieout.sources.documents.passages import Passage
from tieout.sources.documents.question import Term

ALIKE_WEIGHT = 0.7
VAGUE_WEIGHT = 0.5
SOME_COVERAGE = 0.25
MUCH_COVERAGE = 0.4


@dataclass(frozen=True)
class Match:
    score: float
    coverage: float  # the share of the question that the passage holds, rare words counting for more
    is_specific: bool  # it holds two terms or a name, where one common word could be chance

    @property
    def is_relevant(self) -> bool:
        return self.coverage >= (SOME_COVERAGE if self.is_specific else MUCH_COVERAGE)


class Keywords:
    def __init__(self, passages: list[Passage]) -> None:
        self._count = len(passages)
        self._lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.execute(
            "CREATE VIRTUAL TABLE passages USING fts5(text, heading, content='', tokenize='porter unicode61')"
        )
        self._database.executemany(
            "INSERT INTO passages(rowid, text, heading) VALUES (?, ?, ?)",
            ((at, passage.text, passage.heading) for at, passage in enumerate(passages)),
        )

    def match(self, terms: tuple[Term, ...]) -> dict[int, Match]:
        """Every passage that holds any of the terms, keyed by its index."""
        found = {term: self._term_scores(term) for term in terms}
        subject = [term for term in terms if not term.vague] or terms
        rarity = {term: self._rarity(len(found[term])) for term in subject}
        matches = {}
        for at in set().union(*found.values()):
            held = [term for term in subject if at in found[term]]
            matches[at] = Match(
                score=sum(found[term].get(at, 0.0) * (VAGUE_WEIGHT if term.vague else 1) for term in terms),
                coverage=sum(rarity[term] for term in held) / sum(rarity.values()),
                is_specific=len(held) > 1 or any(term.is_name for term in held),
            )
        return matches

    def _term_scores(self, term: Term) -> dict[int, float]:
        """A term counts once, by its best wording, and as rare as all of its wordings together."""
        own = self._scores(term.words)
        others = [self._scores(words) for words in term.alike]
        rarity = self._rarity(len(set(own).union(*others)))
        best = dict(own)
        for found in others:
            weight = ALIKE_WEIGHT * rarity / self._rarity(len(found))
            for at, score in found.items():
                best[at] = max(best.get(at, 0.0), score * weight)
        return best

    def _scores(self, phrase: str) -> dict[int, float]:
        with self._lock:
            rows = self._database.execute(
                "SELECT rowid, -bm25(passages) FROM passages WHERE passages MATCH ?", (f'"{phrase}"',)
            )
            return dict(rows)

    def _rarity(self, holders: int) -> float:
        return math.log(1 + (self._count - holders + 0.5) / (holders + 0.5))
