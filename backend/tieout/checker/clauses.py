"""A sentence as spans in clauses, and the look-ups that the rules of binding share."""

import re
from collections.abc import Callable, Iterable
from itertools import accumulate

from tieout.checker.prose import harmless_words, verbs
from tieout.english.spans import Figure, Span, Term
from tieout.english.words import lexicon

Say = Callable[[int], str | None]
_BREAK = re.compile(
    r"[,;:()—]|\s[–-]\s|\b(?:and|but|while|whereas|though|although|yet|when|then|as (?!of\b|at\b))", re.I
)
_BREAKING_TERMS = frozenset({"versus", "vs", "compared", "against"})
_LIST = re.compile(r",? (?:and |or |& )?(?:the |in )?|/")
_LAST_WORD = re.compile(r"([^\W\d][\w-]*) $")
_AUXILIARIES = re.compile(r"(?:\b(?:has|have|had|is|are|was|were|been|[a-z]+ly|also|still) )+$")


class Clauses:
    def __init__(self, text: str, whole: Span, spans: list[Span]) -> None:
        self.text, self.whole, self.spans = text, whole, spans
        self.everywhere = range(len(spans))
        breaks = (
            bool(place and _BREAK.search(self.gap(place - 1))) or self.said(place) in _BREAKING_TERMS
            for place in self.everywhere
        )
        self.clause = list(accumulate(breaks))
        self.figures = [place for place in self.everywhere if isinstance(spans[place], Figure)]
        self._cues = {place: span.cues for place, span in enumerate(spans) if isinstance(span, Term)}
        self._ends = {span.end for span in spans}

    def said(self, place: int) -> str:
        return self.text[self.spans[place].start : self.spans[place].end].lower()

    def gap(self, place: int) -> str:
        """What lies between this span and the next."""
        return (
            self.text[self.spans[place].end : self.spans[place + 1].start] if 0 <= place < len(self.spans) - 1 else "."
        )

    def lead(self, place: int, length: int = 40) -> str:
        """The text just before it."""
        start = self.spans[place].start
        return self.text[max(self.whole.start, start - length) : start]

    def tail(self, place: int, length: int = 40) -> str:
        end = self.spans[place].end
        return self.text[end : min(self.whole.end, end + length)]

    def holds(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search(self.text, self.whole.start, self.whole.end) is not None

    @staticmethod
    def first(places: Iterable[int], say: Say) -> str | None:
        return next(filter(None, map(say, places)), None)

    def before(self, place: int) -> range:
        """Nearest first. Nothing binds across more spans than a real sentence has."""
        return range(place - 1, max(place - 80, -1), -1)

    def after(self, place: int) -> range:
        return range(place + 1, min(place + 80, len(self.spans)))

    def nearest(self, place: int, say: Say) -> str | None:
        """Before it, else after it."""
        return self.first(self.before(place), say) or self.first(self.after(place), say)

    def own(self, place: int, places: range) -> list[int]:
        """Those of `places` that are in its clause, up to another figure."""
        found = []
        for each in places:
            if self.clause[each] != self.clause[place] or isinstance(self.spans[each], Figure):
                break
            found.append(each)
        return found

    def cue(self, places: Iterable[int], *cues: str) -> str | None:
        for place in places:
            if (own := self._cues.get(place)) and not own.isdisjoint(cues):
                return next(cue for cue in cues if cue in own)
        return None

    def is_denied(self, place: int) -> bool:
        return bool(self.cue(self.own(place, self.before(place)), "not"))

    def list_around(self, place: int) -> list[int]:
        """The spans of its kind that stand in one list with it."""

        def joins(left: int) -> bool:
            return bool(_LIST.fullmatch(self.gap(left))) and type(self.spans[left]) is type(self.spans[left + 1])

        first = last = place
        while first and place - first < 25 and joins(first - 1):
            first -= 1
        while last - place < 25 and joins(last):
            last += 1
        return list(range(first, last + 1))

    def attached(self, place: int, hangs: re.Pattern[str], say: Say) -> str | None:
        """What is said of one of the next few spans, which `hangs` ties to it with no other figure between."""
        for each in range(place + 1, min(place + 4, len(self.spans))):
            if found := say(each):
                return found
            if not hangs.fullmatch(self.gap(each - 1)) or isinstance(self.spans[each], Figure):
                break
        return None

    def figures_with(self, place: int) -> list[int]:
        """The list of figures in which it stands. Empty, unless there are several."""
        figures = self.list_around(place) if isinstance(self.spans[place], Figure) else []
        return figures if len(figures) > 1 else []

    def in_turn(self, place: int, say: Say, or_after: bool = False, of_each: bool = False) -> int | None:
        """A figure in a list goes with the span of the same turn in the nearest list that is as long.

        `say` has to tell something of one span in that list, or `of_each`.
        """
        if not (figures := self.figures_with(place)):
            return None
        near = (*self.before(figures[0]), *(self.after(figures[-1]) if or_after else ()))
        for listed in map(self.list_around, filter(say, near)):
            if len(listed) == len(figures) and (not of_each or all(map(say, listed))):
                return listed[figures.index(place)]
        return None

    def stranger_before(self, place: int, is_a_verb: bool = False) -> str | None:
        """A word that was not read, and that may say whose figure this is: "iPhone" sales, or "shipments" rose."""
        lead = self.lead(place, 60)
        cut = len(lead) - len(_AUXILIARIES.sub("", lead) if is_a_verb else lead)
        word = _LAST_WORD.search(lead[: len(lead) - cut])
        if not word or self.spans[place].start - cut - 1 in self._ends:
            return None
        low = word[1].lower()
        is_plain = low in harmless_words() or low in lexicon().function or low == "s"
        is_verbal = low.endswith(("ed", "ly")) or low in verbs()
        follows_a_subject = re.search(r"\b(?:we|i|you|they|to) $", lead[: word.start()], re.I)
        is_present = not is_a_verb and low == word[1] and low.endswith("s") and self.gap(place - 1) == f" {low} "
        return None if is_plain or is_verbal or follows_a_subject or is_present else word[1]

    def term_before(self, verb: int) -> int | None:
        """The phrase that stands as its subject."""
        is_next_to_it = _AUXILIARIES.sub("", self.gap(verb - 1)) == " "
        return verb - 1 if is_next_to_it and isinstance(self.spans[verb - 1], Term) else None
