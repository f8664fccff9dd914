"""Reads sentences and tables that call facts by their own names, as the answers to formulas do.

It is strict. A sentence is read only where every word is a fact's name, a figure, or one of a few links; any other
is left to the reader of free prose.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from tieout.checker.claims import About, Settled, ValueClaim
from tieout.checker.tolerance import holds
from tieout.domain import catalogue
from tieout.domain.checks import Verdict
from tieout.domain.display import show
from tieout.domain.facts import CONSTANT, Fact, Listing
from tieout.domain.formula import steps
from tieout.domain.formula.naming import Namer, ends_of, event_in, extreme, nth, possessive
from tieout.domain.periods import MONTHS
from tieout.english.figures import figure_at
from tieout.english.spans import Figure

_PLAIN_LINKS = (
    ",", "and", "the", "its", "it", "was", "were", "is", "would be", "had", "at", "of", "on", "for", "from", "to",
    "followed by", "or by", "comes to", "dated", "a year", "company", "period", "figure", "value",
    "a shorter window than was asked",
)  # fmt: skip
_SIGNS = {"rose by": 1, "would rise by": 1, "fell by": -1, "would fall by": -1}
_LINKS = {
    "link": _PLAIN_LINKS,
    "move": tuple(_SIGNS),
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


@dataclass
class Context:
    """What the words so far are about."""

    subject: str = ""
    measure: str = ""
    when: str = ""
    last: Fact | None = None
    ranked: list[Fact] = field(default_factory=list)  # those that "followed by" has yet to name


class Unreadable(Exception):
    """The words are all known, and do not make a claim of a known form."""


class NamedFacts:
    def __init__(self, facts: Sequence[Fact], listings: Sequence[Listing], as_of: date) -> None:
        self._facts, namer = {fact.id: fact for fact in facts}, Namer(listings, as_of)
        self._by_measure: dict[str, list[tuple[str, set[str], Fact]]] = defaultdict(list)
        self._moves: dict[str, list[tuple[str, set[str], Fact]]] = defaultdict(list)
        ranked = max([5, *(len(fact.inputs) for fact in facts if steps.operation_of(fact) == "rank")])
        places = [f"{tie}{nth(place + 1)}{end}" for tie in ("", "joint ") for place in range(ranked) for end in _ENDS]
        phrases = {each: (kind, each) for kind, words in (_LINKS | {"rank": places}).items() for each in words}
        for fact in (each for each in facts if each.metric != CONSTANT):
            title = namer(fact)
            subject, whens = title.subject.lower(), {title.when.lower(), title.dated.lower()}
            for measure in {title.measure.lower(), event_in(title.measure).lower()}:
                self._by_measure[measure].append((subject, whens, fact))
                phrases[measure] = ("measure", measure)
            if ends := ends_of(fact, self._facts):
                self._moves[namer(ends[1]).measure.lower()].append((subject, whens, fact))
            phrases |= {each: ("when", each) for each in whens}
            phrases |= dict.fromkeys([subject, possessive(subject)] if subject else [], ("subject", subject))
        self._phrases: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        for phrase in sorted(filter(None, phrases), key=len, reverse=True):
            self._phrases[_FIRST_WORD.findall(phrase)[0]].append((phrase, *phrases[phrase]))
        self._namer = namer

    def sentence(self, line: str, start: int, context: Context) -> tuple[list[Settled], int] | None:
        """The claims of the sentence that starts there, and its end. It moves the context on."""
        tokens, trial = list(self._tokens(line, start)), replace(context)
        if not tokens or tokens[-1].said != ".":
            return None
        try:
            claims, first = list[Settled](), 0
            for place, token in enumerate(tokens):
                if token.kind == "stop":
                    claims += self._clause(tokens[first:place], trial)
                    first = place + 1
        except Unreadable:
            return None
        vars(context).update(vars(trial))
        return claims, tokens[-1].end

    def table(self, rows: list[list[tuple[str, int]]]) -> list[Settled] | None:
        """A figure is named by its column's header and by the cells before it. Each cell comes with its offset."""
        headers = [self._whole(text) for text, _ in rows[0]]
        if None in headers or not any(rows[1:]):
            return None
        claims = []
        for row in rows[1:]:
            names = list[Token]()
            for header, (text, offset) in zip(headers, row, strict=False):
                if (tokens := [] if text == "n/a" else self._whole(text)) is None:
                    return None
                if len(tokens) == 1 and tokens[0].value:
                    said = {each.kind: each.said for each in (*names, *(header or ()))}
                    context = Context(*(said.get(kind, "") for kind in ("subject", "measure", "when")))
                    claims.append(self._figure(tokens[0]._replace(start=offset, end=offset + len(text)), context))
                elif any(each.value for each in tokens):
                    return None
                else:
                    names += tokens
        return claims if claims and all(each.verdict != "unchecked" for each in claims) else None

    def _whole(self, text: str) -> list[Token] | None:
        tokens = list(self._tokens(text, 0))
        return tokens if (tokens[-1].end if tokens else 0) == len(text.rstrip()) else None

    def _tokens(self, line: str, place: int) -> Iterator[Token]:
        """Up to the end of a sentence, or the first word that is not known."""
        low = line.lower() if len(line.lower()) == len(line) else line
        while word := _FIRST_WORD.search(low, place):
            start, found = word.start(), None
            for phrase, kind, said in self._phrases.get(word[0], ()):
                end = start + len(phrase)
                if low.startswith(phrase, start) and not (phrase[-1].isalnum() and low[end : end + 1].isalnum()):
                    found = Token(kind, said, start, end)
                    break
            if (day := _DATE.match(line, start)) and (not found or found.end < day.end()):
                try:
                    found = Token(
                        "figure", day[0], *day.span(), date(int(day[3]), MONTHS.index(day[2]) + 1, int(day[1]))
                    )
                except ValueError:
                    return
            elif (figure := figure_at(line, start)) and (not found or found.end < figure.end):
                end = figure.end + len(" shares") * line.startswith(" shares", figure.end)
                found = Token("figure", line[start:end], start, end, figure)
            if not found:
                return
            yield found
            if found.said == ".":
                return
            place = found.end

    def _clause(self, tokens: list[Token], context: Context) -> list[Settled]:
        if len(tokens) == 1 and tokens[0].kind == "answer":
            return [self._answer(tokens[0])]
        if not any(each.value for each in tokens):
            return self._screened(tokens, context)
        claims, waiting, move, follows, place = list[Settled](), list[Token](), None, False, 0
        while place < len(tokens):
            token, before = tokens[place], tokens[place - 1].said if place else ""
            place += 1
            if token.kind in ("subject", "measure", "when"):
                setattr(context, token.kind, token.said)
            elif token.kind in ("side", "rank", "move"):
                waiting.append(token)
            elif token.kind in ("denial", "answer") or (token.said == "a year" and not move):
                raise Unreadable
            elif token.said == "or by" and move:  # the same move, in another unit
                waiting, move = [each for each in tokens[:place] if each.kind == "move"][-1:], None
                context.when = ""
            elif token.said == "followed by":
                follows = True
            elif token.value and move and before in ("from", "to"):
                claims.append(_judged(token, list(ends_of(move, self._facts) or ())[before == "to" :][:1]))
            elif token.value and before == "dated":
                day = context.last and steps.day_of(context.last, self._facts.values())
                claims.append(_judged(token, [day] if day else []))
            elif token.value and before == "comes to":
                claims.append(self._remembered(_judged(token, self._constants()), context))
            elif token.value:
                place = self._look_ahead(tokens, place, context)
                verb = next((each for each in waiting if each.kind == "move"), None)
                earlier, is_a_level = (
                    context.last,
                    bool(waiting) and waiting[-1].kind == "side" and before == waiting[-1].said,
                )
                is_yearly = any(each.said == "a year" for each in tokens[place - 2 : place + 1])
                claim = self._level(token, context) if is_a_level else self._figure(token, context, verb, is_yearly)
                claims.append(claim)
                if context.last and claim.verdict == "supported":
                    claims += [self._relation(each, earlier, context) for each in waiting if each.kind != "move"]
                    claims += [self._next_in_rank(token, context)] if follows else []
                move, waiting = context.last if verb else None, []
        if waiting or any(each.verdict == "unchecked" for each in claims):
            raise Unreadable
        return claims

    @staticmethod
    def _look_ahead(tokens: list[Token], place: int, context: Context) -> int:
        """A company and a period that follow a figure are its own: "5% for Apple in 2024"."""
        kinds = [each.said if each.kind == "link" else each.kind for each in tokens[place : place + 3]]
        if kinds[:2] == ["for", "subject"]:
            context.subject, place, kinds = tokens[place + 1].said, place + 2, kinds[2:]
        elif kinds[:2] == ["a year", "when"]:
            place, kinds = place + 1, kinds[1:]
        if kinds[:1] == ["when"]:
            context.when, place = tokens[place].said, place + 1
        return place

    def _about(self, context: Context, moves: bool = False) -> list[Fact]:
        return [
            fact
            for subject, whens, fact in (self._moves if moves else self._by_measure).get(context.measure, ())
            if subject in ("", context.subject)
            and (
                context.when in whens
                or whens == {""}
                or (moves and not context.when and context.last and fact.end == context.last.end)
                or steps.is_timeless(fact)
            )
        ]

    def _figure(self, token: Token, context: Context, verb: Token | None = None, is_yearly: bool = False) -> Settled:
        facts = [each for each in self._about(context, bool(verb)) if each.unit != "truth"]
        if verb:
            facts = [each for each in facts if steps.is_yearly(each) == is_yearly]
        return self._remembered(_judged(token, facts, _SIGNS[verb.said] if verb else 1), context)

    def _remembered(self, claim: Settled, context: Context) -> Settled:
        context.last = self._facts[claim.fact_ids[0]] if claim.fact_ids else None
        return claim

    def _constants(self) -> list[Fact]:
        return [each for each in self._facts.values() if each.metric == CONSTANT]

    def _level(self, token: Token, context: Context) -> Settled:
        """A number of the question's own, against which the figure before it was held."""
        tests = [each for each in self._facts.values() if context.last and context.last.id in each.inputs]
        levels = [each for each in self._constants() if any(each.id in test.inputs for test in tests)]
        return self._remembered(_judged(token, levels), context)

    def _relation(self, token: Token, earlier: Fact | None, context: Context) -> Settled:
        fact = context.last
        assert fact
        if token.kind == "side":
            if not earlier:
                raise Unreadable
            side = steps.side_of(earlier, fact)
            return _settled(token, side == token.said, [earlier, fact], f"{show(earlier)} is {side} {show(fact)}.")
        for ranking in (each for each in self._facts.values() if steps.operation_of(each) == "rank"):
            first, facts = str(ranking.params["first"]), [self._facts[key] for key in ranking.inputs]
            if any((each.symbol, each.end, each.value) == (fact.symbol, fact.end, fact.value) for each in facts):
                facts.sort(key=lambda each: each.number, reverse=first == "highest")
                place = [each.value for each in facts].index(fact.value)
                context.ranked = facts[place + 1 :]
                tie = "joint " if [each.value for each in facts].count(fact.value) > 1 else ""
                if token.said == tie + nth(place + 1) + extreme(fact, first):
                    return _settled(token, True, [ranking], "That is its place among them.")
        return _settled(token, False, [fact], "No ranking gives it that place.")

    @staticmethod
    def _next_in_rank(token: Token, context: Context) -> Settled:
        due, context.ranked = context.ranked[:1], context.ranked[1:]
        is_next = bool(due and context.last and due[0].value == context.last.value)
        return _settled(
            token, is_next, due, "It is next in the ranking." if is_next else "It is not next in the ranking."
        )

    def _answer(self, token: Token) -> Settled:
        """It is the outcome of the first test that no other step builds on: what was asked for comes first."""
        used = {key for fact in self._facts.values() for key in fact.inputs}
        tests = [fact for fact in self._facts.values() if fact.unit == "truth" and fact.id not in used][:1]
        if not tests:
            return Settled(token.start, token.end, "unchecked", (), "No test is among the facts.")
        return _settled(
            token, token.said == show(tests[0]), tests, f"{self._namer(tests[0]).words()}: {show(tests[0])}."
        )

    def _screened(self, tokens: list[Token], context: Context) -> list[Settled]:
        """As in "Apple and IBM had net debt below $0", "Ford did not" and "none of them had"."""
        said = {
            kind: [each for each in tokens if each.kind == kind] for kind in ("subject", "measure", "when", "denial")
        }
        is_plain = all(
            each.kind in said or each.said in (",", "and", "had") or "window" in each.said for each in tokens
        )
        if not is_plain or not (said["denial"] or said["measure"]) or len(said["measure"]) > 1:
            raise Unreadable
        context.measure = said["measure"][0].said if said["measure"] else context.measure
        whens, claims = [each.said for each in said["when"]], []
        is_of_all = not said["subject"] and [each.said[:4] for each in said["denial"]] == ["none"]
        for token in said["denial"] if is_of_all else said["subject"]:
            for when in whens or [None]:
                tests = [
                    fact
                    for subject, own, fact in self._by_measure.get(context.measure, ())
                    if fact.unit == "truth" and (is_of_all or subject == token.said) and (not when or when in own)
                ]
                if not tests:
                    raise Unreadable
                is_so = all(bool(each.value) != bool(said["denial"]) for each in tests)
                claims.append(_settled(token, is_so, tests[:1], f"{self._namer(tests[0]).words()}: {show(tests[0])}."))
        if not claims:
            raise Unreadable
        return claims


def _judged(token: Token, facts: list[Fact], sign: int = 1) -> Settled:
    if not facts or token.value is None:
        return Settled(token.start, token.end, "unchecked", (), "No fact bears that name.")
    claim = ValueClaim(token.start, token.end, About(), token.value)
    turned = (each if sign > 0 else each.model_copy(update={"value": -each.number}) for each in facts)
    fact = next((each for each in turned if holds(claim, each) or show(each) == token.said), None)
    return _settled(
        token, bool(fact), [fact or facts[0]], f"The fact is {show(facts[0] if sign < 0 else fact or facts[0])}."
    )


def _settled(token: Token, is_so: bool, facts: list[Fact], reason: str) -> Settled:
    verdict: Verdict = "supported" if is_so else "contradicted"
    return Settled(token.start, token.end, verdict, tuple(each.id for each in facts), reason)
