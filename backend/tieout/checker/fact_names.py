"""The names that facts go by, and a text cut into those names, figures and the few words that link them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from tieout.domain.facts import CONSTANT, Fact, Listing
from tieout.domain.formula import steps
from tieout.domain.formula.naming import Namer, ends_of, event_in, nth, possessive
from tieout.domain.periods import MONTHS
from tieout.english.figures import figure_at
from tieout.english.spans import Figure

_PLAIN_LINKS = (
    ",", "and", "the", "its", "it", "was", "were", "is", "would be", "had", "at", "of", "on", "for", "from", "to",
    "followed by", "or by", "comes to", "dated", "a year", "company", "period", "figure", "value",
    "a shorter window than was asked",
)  # fmt: skip
SIGNS = {"rose by": 1, "would rise by": 1, "fell by": -1, "would fall by": -1}
_LINKS = {
    "link": _PLAIN_LINKS,
    "move": tuple(SIGNS),
    "side": ("above", "below", "equal to"),
    "denial": ("did not have", "did not", "none of them", "none of those that could be judged"),
    "answer": ("yes", "no"),
    "stop": (";", "."),
}
_ENDS = ("highest", "lowest", "deepest", "smallest")
_FIRST_WORD = re.compile(r"\w+|\S")
_DATE = re.compile(rf"(\d\d?) ({'|'.join(MONTHS)}) (\d{{4}})\b")


class Token(NamedTuple):
    kind: str
    said: str  # in lower case
    start: int
    end: int
    value: Figure | date | None = None


class Named(NamedTuple):
    """A fact with its subject and the ways to say its period, in lower case."""

    subject: str
    whens: set[str]
    fact: Fact


class FactNames:
    def __init__(self, facts: Sequence[Fact], listings: Sequence[Listing], as_of: date) -> None:
        self.facts, self.namer = {fact.id: fact for fact in facts}, Namer(listings, as_of)
        self.by_measure: dict[str, list[Named]] = defaultdict(list)
        self.moves: dict[str, list[Named]] = defaultdict(list)  # by the measure that moved
        kinds = {each: (kind, each) for kind, words in (_LINKS | {"rank": _places(facts)}).items() for each in words}
        for fact in facts:
            if fact.metric != CONSTANT:
                kinds |= self._learn(fact)
        self._phrases: dict[str, list[tuple[str, str, str]]] = defaultdict(list)  # by first word, the longest first
        for phrase in sorted(filter(None, kinds), key=len, reverse=True):
            self._phrases[_FIRST_WORD.findall(phrase)[0]].append((phrase, *kinds[phrase]))

    def _learn(self, fact: Fact) -> dict[str, tuple[str, str]]:
        """Files it under its names, and gives each phrase of them with its kind and what it stands for."""
        title = self.namer(fact)
        named = Named(title.subject.lower(), {title.when.lower(), title.dated.lower()}, fact)
        measures = {title.measure.lower(), event_in(title.measure).lower()}
        for measure in measures:
            self.by_measure[measure].append(named)
        if ends := ends_of(fact, self.facts):
            self.moves[self.namer(ends[1]).measure.lower()].append(named)
        owners = [named.subject, possessive(named.subject)] if named.subject else []
        phrases = {each: ("measure", each) for each in measures} | {each: ("when", each) for each in named.whens}
        return phrases | dict.fromkeys(owners, ("subject", named.subject))

    def tests_in(self, sentence: str) -> bool:
        """Whether it says that someone had, or did not have, what one of the facts tests."""
        tested = (measure for measure, named in self.by_measure.items() if named[0].fact.unit == "truth")
        return any(f" {verb} {measure}" in sentence.lower() for measure in tested for verb in ("had", "have"))

    def whole(self, text: str) -> list[Token] | None:
        """Null unless every word is known."""
        tokens = list(self.tokens(text, 0))
        return tokens if (tokens[-1].end if tokens else 0) == len(text.rstrip()) else None

    def tokens(self, line: str, place: int) -> Iterator[Token]:
        """Up to the end of a sentence, or the first word that is not known. The longest reading wins."""
        low = line.lower() if len(line.lower()) == len(line) else line
        while word := _FIRST_WORD.search(low, place):
            readings = [self._phrase_at(low, word), _date_at(line, word.start()) or _figure_at(line, word.start())]
            if not (token := max(filter(None, readings), key=lambda each: each.end, default=None)):
                return
            yield token
            if token.said == ".":
                return
            place = token.end

    def _phrase_at(self, low: str, word: re.Match[str]) -> Token | None:
        for phrase, kind, said in self._phrases.get(word[0], ()):
            end = word.start() + len(phrase)
            if low.startswith(phrase, word.start()) and not (phrase[-1].isalnum() and low[end : end + 1].isalnum()):
                return Token(kind, said, word.start(), end)
        return None


def _places(facts: Sequence[Fact]) -> list[str]:
    """Such as "joint second highest"."""
    most = max([5, *(len(fact.inputs) for fact in facts if steps.operation_of(fact) == "rank")])
    return [f"{tie}{nth(place + 1)}{end}" for tie in ("", "joint ") for place in range(most) for end in _ENDS]


def _date_at(line: str, start: int) -> Token | None:
    if not (day := _DATE.match(line, start)):
        return None
    try:
        return Token("figure", day[0], *day.span(), date(int(day[3]), MONTHS.index(day[2]) + 1, int(day[1])))
    except ValueError:
        return None


def _figure_at(line: str, start: int) -> Token | None:
    if not (figure := figure_at(line, start)):
        return None
    end = figure.end + (len(" shares") if line.startswith(" shares", figure.end) else 0)
    return Token("figure", line[start:end], start, end, figure)
