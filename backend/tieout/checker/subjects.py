"""Whose figure it is: the company that a sentence speaks of there, and any benchmark."""

import re

from tieout.checker.claims import UNKNOWN
from tieout.checker.clauses import Clauses
from tieout.domain import catalogue
from tieout.english.spans import Figure, Mention, Term, Unplaced, When

_LEADS_A_BENCHMARK = re.compile(r"\b(?:against|with|to|versus|vs\.?|on) (?:the |that of |those of )?$")
_LEADS_AN_OBJECT = re.compile(
    r"\b(?:than|versus|vs\.?|against|with|to|alongside|unlike|like|above|below) (?:the |rival |that of )?$", re.I
)
_HANGS = re.compile(r" (?:so far )?(?:(?:in|on|over|during|for|against|with|to|versus) (?:the )?)?")
_TO_ITS_COMPANY = re.compile(r" (?:(?:\w+ed|seen|shown|made) )?(?:for|in|at|from|by) (?:the |rival )?")
# What may stand between an object and a figure of its own: "ahead of SPY at 21%", "than Ford, which rose 3%".
_TO_ITS_OWN = re.compile(
    r"['’]s? |,? (?:at|on) | \(|,? (?:which|whose|who)\b| (?!with\b|by\b|in\b|over\b|on\b|as\b|after\b|during\b"
    r"|for\b|and\b)"
)
_ASIDE = re.compile(
    r", (?:an?|the|which|who|whose|often|long|once|one|part|like|unlike|not|along|rather|\w+(?:ed|ing|ly)) [^,]{0,120},"
    r"|, (?!and |or |but |while )[a-z][^,]{0,120},(?= (?!wh|and |but |or |the )[a-z])"
    r"| ?[—(][a-z ][^—)]{0,120}[—)]"
)
_PAIRED = re.compile(r",? (?:to|versus|vs\.?|against|compared (?:with|to)) ")


class Subjects:
    def __init__(self, sentence: Clauses) -> None:
        self._in = sentence
        spans = sentence.spans
        metrics = [span.names[0] for span in spans if isinstance(span, Term) and span.metric]
        relative = {name for name in metrics if catalogue.metric(name).relative}
        named = [place for place in sentence.everywhere if self._names(place)]
        self._asides = self._in_asides(named)
        self.places = [place for place in named if place not in self._asides]
        self._benchmarks = {
            place for place in self.places if relative and _LEADS_A_BENCHMARK.search(sentence.lead(place))
        }
        if relative == {"correlation"} and len(self.places) == 2 and not self._benchmarks:
            self._benchmarks = {self.places[1]}  # "between Ford and GM"

    def _names(self, place: int) -> str | None:
        span = self._in.spans[place]
        if isinstance(span, Unplaced) and span.kind == "name" and self._in.text[span.start].isupper():
            return UNKNOWN
        return span.symbol if isinstance(span, Mention) else None

    def _in_asides(self, named: list[int]) -> set[int]:
        """In "Nvidia, a rival of AMD, rose 5%" AMD is no subject."""
        text, spans, found = self._in.text, self._in.spans, set[int]()
        for place in named[:40]:
            aside = _ASIDE.match(text, spans[place].end)
            inside = [each for each in self._in.after(place) if aside and spans[each].end <= aside.end()]
            if not any(isinstance(spans[each], Figure) or self._in.cue([each], "better", "worse") for each in inside):
                found.update(inside)
        return found

    def symbol(self, place: int) -> str | None:
        return None if place in self._benchmarks or place in self._asides else self._names(place)

    def benchmark(self, place: int) -> str | None:
        return self._names(place) if place in self._benchmarks else None

    def is_an_object(self, place: int) -> bool:
        """The other side of a comparison."""
        sentence = self._in
        is_after_a_verb = sentence.cue([place - 1], "better", "worse") or (
            place and sentence.said(place - 1).startswith("out")
        )
        is_beaten = is_after_a_verb and sentence.gap(place - 1) in (" ", " the ", " rival ")
        return bool(is_beaten or _LEADS_AN_OBJECT.search(sentence.lead(place)))

    def subject(self, place: int) -> str | None:
        return None if self.is_an_object(place) else self.symbol(place)

    def of(self, place: int) -> str | None:
        return self._attached(place) or self._in_turn(place) or self._before(place) or self._after(place)

    def _after(self, place: int) -> str | None:
        """In "it rose 5%, against 3% for Ford" the first figure is of the company that the text was speaking of."""
        sentence = self._in
        is_its = any(sentence.said(each).lower() in ("it", "its") for each in sentence.before(place))
        has_a_rival = any(isinstance(sentence.spans[each], Figure) for each in sentence.after(place))
        return None if is_its and has_a_rival else sentence.first(sentence.after(place), self.symbol)

    def fellows(self, place: int, symbol: str | None) -> list[str]:
        """In "Apple and Intel rose", the others of whom the same is said."""
        sentence = self._in
        last = next((each for each in sentence.before(place) if self.symbol(each)), None)
        if (
            last is None
            or self.symbol(last) != symbol
            or self.is_an_object(last)
            or not sentence.tail(last).startswith(" ")
        ):
            return []
        listed, is_one_figure = sentence.list_around(last), len(sentence.figures) < 2
        is_joined = (
            len(listed) > 1
            and "and" in sentence.gap(last - 1)
            and ("," not in sentence.gap(last - 1) or len(listed) > 2)
        )
        is_the_subject = sentence.clause[listed[0]] <= 1 and not re.search(
            r"\b(?:of|among|between) $", sentence.lead(listed[0]), re.I
        )
        return (
            list(filter(None, map(self.symbol, listed[:-1]))) if is_joined and is_one_figure and is_the_subject else []
        )

    def _attached(self, place: int) -> str | None:
        """As in "30% in 2024 for Apple" and "a 5% gain for Apple"."""
        sentence = self._in

        def owner(each: int) -> str | None:
            gap, before = sentence.gap(each - 1), sentence.spans[each - 1]
            is_of = each - 1 > place and gap in (" of ", " of the ") and isinstance(before, Term)
            return self.symbol(each) if is_of or _TO_ITS_COMPANY.fullmatch(gap) else None

        return sentence.attached(place, _HANGS, owner)

    def _in_turn(self, place: int) -> str | None:
        """Figures in a list go to as many companies in a list, and a pair to the two sides of a comparison."""
        sentence = self._in
        if (company := sentence.in_turn(place, self.symbol)) is not None:
            return self._names(company)
        figures = sentence.figures_with(place)
        pair = (figures[0], figures[1]) if len(figures) == 2 else self.pair_of(place)
        sides = [each for each in self.places if pair and each < pair[0] and each not in self._benchmarks][-2:]
        if pair and len(sides) == 2 and (self.is_an_object(sides[1]) or len(sentence.list_around(sides[1])) == 2):
            return self._names(sides[pair.index(place)])
        return None

    def pair_of(self, place: int) -> tuple[int, int] | None:
        """As in "7% to 5%" and "7% versus 5%", but not "from 7% to 5%"."""
        sentence = self._in
        near = [
            each
            for each in (*sentence.before(place)[:2], *sentence.after(place)[:2])
            if isinstance(sentence.spans[each], Figure)
        ]
        for first, second in (sorted((place, each)) for each in near):
            is_paired = _PAIRED.fullmatch(sentence.text, sentence.spans[first].end, sentence.spans[second].start)
            if is_paired and not sentence.lead(first).endswith("from "):
                return first, second
        return None

    def _before(self, place: int) -> str | None:
        sentence = self._in
        for each in sentence.before(place):
            if (symbol := self.symbol(each)) and (not self.is_an_object(each) or self._owns(each, place)):
                return symbol
        return None

    def _owns(self, mention: int, place: int) -> bool:
        sentence = self._in
        between = sentence.spans[mention + 1 : place]
        is_first = not any(isinstance(span, Figure) for span in between) or re.match(r",? wh", sentence.tail(mention))
        is_dated = between and isinstance(between[0], When) and not sentence.tail(mention).startswith(("'", "’"))
        return bool(is_first and not is_dated and _TO_ITS_OWN.match(sentence.tail(mention)))
