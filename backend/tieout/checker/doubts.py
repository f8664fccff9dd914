"""Why a figure may not mean what it seems to, and so is left unchecked."""

import re
from typing import cast

from tieout.checker.claims import ANY_RETURN
from tieout.checker.clauses import Clauses
from tieout.checker.measures import Measures
from tieout.domain import catalogue
from tieout.english.spans import Figure, Unplaced
from tieout.english.words import lexicon

_HELD = re.compile(r"\b(?:bought|held|invested|owned|kept)\b", re.I)
# Words that can stand before a verb which is about the share itself.
_OF_THE_SHARE = (
    "stock", "pronoun", "finance", "invest", "not", "rose", "fell", "above", "below", "about", "nearly", "addition",
    "finish", "hint:performance", "topic:performance", "topic:quote", "with_dividends", "without_dividends", "per_year",
    "better", "worse", "more", "less", "shareholders",
)  # fmt: skip
_A_BUSINESS = re.compile(r"\b(?:segment|division|subsidiary|unit|arm|region|product line|brand|franchise)s?\b", re.I)
_A_PART = re.compile(r" (?:from|per|in|of|at|for) (?:its |the |their )?([^\W\d][\w-]*)")
_NET_OF = re.compile(
    r"(?: \w+){0,3},? ((?:after|net of|adjusted for) (?:inflation|fees|taxes|tax)|in real terms)(?=[,.;]|$| in\b)", re.I
)
_NOT_AS_FILED = re.compile(
    r"\b(?:adjusted|non-gaap|core|organic|underlying|pro forma|implied|forward|segment|division|unit) $", re.I
)


class Doubts:
    def __init__(self, sentence: Clauses, measures: Measures) -> None:
        self._in, self._measures = sentence, measures

    def of_figure(self, place: int, figure: Figure, name: str | None) -> str | None:
        return self._of_its_metric(place, figure, name) or self._of_a_bare_number(place)

    def _of_its_metric(self, place: int, figure: Figure, name: str | None) -> str | None:
        """Why the figure may not be of the metric that its words name."""
        sentence, source = self._in, self._measures.source_of(place, figure)
        if self._is_supposed(place, name):
            return "It is an expectation or a supposition, which no record can bear out."
        if name in (ANY_RETURN, *catalogue.RETURNS) and (net := _NET_OF.match(sentence.tail(place))):
            return f'"{net[1]}" may make it a figure that Tieout does not have.'
        if source is None:
            return None
        if (
            name
            and name != ANY_RETURN
            and catalogue.metric(name).is_filed
            and (part := _A_BUSINESS.search(sentence.lead(place, 120)))
        ):
            return f'"{part[0]}" may make it a figure that Tieout does not have.'
        noun = self._measures.moved_by(source) if self._measures.named(source, figure) == ANY_RETURN else source
        return self.of_term(source, is_a_verb=True) if noun is None else self.of_term(noun)

    def _is_supposed(self, place: int, name: str | None) -> bool:
        sentence = self._in
        unsure = next((each for each in sentence.before(place) if sentence.cue([each], "unsure")), None)
        if unsure is None or name in ("invested_value", "amount_invested"):
            return False
        is_an_estimate = name and name != ANY_RETURN and catalogue.metric(name).topic in ("earnings", "analysts")
        is_cut_off = ";" in sentence.text[sentence.spans[unsure].end : sentence.spans[place].start]
        return not (is_an_estimate or is_cut_off or sentence.holds(_HELD))

    def of_term(self, place: int, is_a_verb: bool = False) -> str | None:
        """A word beside a metric's name, or before a verb, that may make it another figure."""
        sentence = self._in
        before = sentence.spans[place - 1] if sentence.gap(place - 1) == " " else None
        word = sentence.stranger_before(place, is_a_verb)
        if qualifier := _NOT_AS_FILED.search(
            sentence.lead(place).replace("split-adjusted", "").replace("dividend-adjusted", "")
        ):
            word = qualifier[0].strip()
        elif before and (
            sentence.cue([place - 1], "refuse:segments", "refuse:options")
            or (isinstance(before, Unplaced) and before.kind == "name")
        ):
            word = sentence.said(place - 1)
        elif (
            is_a_verb
            and (subject := sentence.term_before(place)) is not None
            and not sentence.cue([subject], *_OF_THE_SHARE)
            and self._measures.named(subject) is None
        ):
            word = word or sentence.said(subject)
        elif not is_a_verb and catalogue.metric(self._measures.named(place) or "close").is_filed:
            part = _A_PART.match(sentence.tail(place))
            is_read = (
                place + 1 < len(sentence.spans)
                and part
                and sentence.spans[place + 1].start <= sentence.spans[place].end + part.start(1)
            )
            is_a_part = part and (
                part[1].lower() in lexicon().regions
                or (not is_read and part[0].startswith((" from", " per")) and part[1] not in lexicon().function)
            )
            word = word or (part[1] if part and is_a_part else None)
        return word and f'"{word[:30]}" may make it a figure that Tieout does not have.'

    def _of_a_bare_number(self, place: int) -> str | None:
        """In "closed 12 stores" and "in 3 of 4 quarters" the number counts something else."""
        sentence = self._in
        figure, word = cast(Figure, sentence.spans[place]), re.match(r"[ -]([a-z]{3,}s|of)\b", sentence.tail(place))
        if re.search(r"\d[,–-]$", sentence.lead(place)) or (
            re.search(r"\d to $", sentence.lead(place))
            and getattr(sentence.spans[place - 1], "unit", "") == "plain" != figure.unit
        ):
            return "It is one end of a range, or has a decimal comma."
        is_read = (sentence.gap(place) == " " and not sentence.cue([place + 1], "refuse:segments")) or (
            word and word[1] in ("times", "shares", "days", "points", "was", "its", "versus", "across", "this")
        )
        if figure.unit == "plain" and word and not is_read and not figure.among and "." not in sentence.said(place):
            return "It is not clear what this number counts."
        return None
