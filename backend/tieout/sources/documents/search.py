"""Answers a question about a filing with quotations from it. docs/filings.md gives the method and its figures."""

from collections.abc import Iterable
from dataclasses import replace

from tieout.domain.errors import InvalidRequest
from tieout.sources.documents.document import Document
from tieout.sources.documents.embeddings import Embedder
from tieout.sources.documents.keywords import Keywords
from tieout.sources.documents.passages import Passage, passages
from tieout.sources.documents.question import Question

ENOUGH_LIKENESS = 0.4  # for a passage that its words alone would not admit
CUE_BOOST = 0.5  # of a keyword score, for the form of answer that was asked for
CUE_LIKENESS = 0.08  # the same, added to a likeness
KEYWORD_LIKENESS = 0.1  # what the best keyword score adds to a likeness
LONGEST_CAPTION = 80


class Index:
    """Safe across threads. With an `embedder` it searches by meaning too, and takes seconds to build."""

    def __init__(self, document: Document, embedder: Embedder | None = None) -> None:
        self._document = document
        self._passages = [passage for section in document.sections for passage in passages(section)]
        self._keywords = Keywords(self._passages)
        self._likeness = embedder.likeness_to(list(map(_in_context, self._passages))) if embedder else None

    def search(
        self, question: str, limit: int = 5, item: str | None = None, ignore: Iterable[str] = ()
    ) -> list[Passage]:
        """Best first, and empty where the filing is not about it. `item` is any name that `Document.section` takes."""
        if limit < 1:
            raise InvalidRequest("invalid_limit", f"A search cannot return {limit} passages. Ask for 1 or more.")
        asked = Question.read(question, ignore)
        within = {(each.item, each.text) for each in passages(self._document.section(item))} if item else None
        scores = self._scores(asked)
        distinct: dict[str, Passage] = {}  # filings repeat whole paragraphs, and one copy is enough
        for at in sorted(scores, key=lambda at: (-scores[at], at)):
            found = self._passages[at]
            if len(distinct) < limit and (within is None or (found.item, found.text) in within):
                distinct.setdefault(found.text, replace(found, score=scores[at]))
        return list(distinct.values())

    def _scores(self, asked: Question) -> dict[int, float]:
        """The score of each relevant passage, keyed by its index."""
        matches = self._keywords.match(asked.terms)
        relevant = {at for at, match in matches.items() if match.is_relevant}
        if not self._likeness or not asked.terms:
            return {at: matches[at].score * (1 + CUE_BOOST * self._is_cued(asked, at)) for at in relevant}
        top = max((match.score for match in matches.values()), default=1.0)
        shares = {at: match.score / top for at, match in matches.items()}
        return {
            at: alike + KEYWORD_LIKENESS * shares.get(at, 0.0) + CUE_LIKENESS * self._is_cued(asked, at)
            for at, alike in enumerate(self._likeness(asked.gist))
            if at in relevant or alike >= ENOUGH_LIKENESS
        }

    def _is_cued(self, asked: Question, at: int) -> bool:
        return asked.is_cued(self._passages[at].text)


def _in_context(passage: Passage) -> str:
    """The passage with its caption, which tells its subject. A long heading would outweigh it, and is left off."""
    heading = passage.heading or ""
    is_caption = 0 < len(heading) <= LONGEST_CAPTION and heading != passage.text
    return f"{heading}: {passage.text}" if is_caption else passage.text
