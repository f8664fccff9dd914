"""Reads sentences and tables that call facts by their own names, as the answers to formulas do.

It is strict. A sentence is read only where every word is a fact's name, a figure, or one of a few links; any other
is left to the reader of free prose.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from tieout.checker.claims import About, Settled, ValueClaim
from tieout.checker.fact_names import SIGNS, FactNames, Token
from tieout.checker.tolerance import holds
from tieout.domain.checks import Verdict
from tieout.domain.display import show
from tieout.domain.facts import CONSTANT, Fact, Listing
from tieout.domain.formula import steps
from tieout.domain.formula.naming import ends_of, extreme, nth

_NAMES = ("subject", "measure", "when")
_SENTENCE = re.compile(r"\s*(.*?(?:\.(?= |$)|$))")


@dataclass
class Context:
    """What the words so far are about."""

    subject: str = ""
    measure: str = ""
    when: str = ""
    last: Fact | None = None
    ranked: list[float] = field(default_factory=list)  # the values that "followed by" has yet to name


class Unreadable(Exception):
    """A word is not known, or the words do not make a claim of a known form."""


class NamedFacts:
    def __init__(self, facts: Sequence[Fact], listings: Sequence[Listing], as_of: date) -> None:
        self._names = FactNames(facts, listings, as_of)

    def sentence(self, line: str, start: int, context: Context) -> tuple[list[Settled], int] | None:
        """The claims of the sentence that starts there, and its end. It moves the context on."""
        trial = replace(context)
        try:
            found = self._sentence(list(self._names.tokens(line, start)), trial)
        except Unreadable:
            return self._unread_screen(line, start)
        vars(context).update(vars(trial))
        return found

    def _sentence(self, tokens: list[Token], context: Context) -> tuple[list[Settled], int]:
        if not tokens or tokens[-1].said != ".":
            raise Unreadable
        claims, first = list[Settled](), 0
        for place, token in enumerate(tokens):
            if token.kind == "stop":
                claims += _Clause(self._names, tokens[first:place], context).claims()
                first = place + 1
        return claims, tokens[-1].end

    def _unread_screen(self, line: str, start: int) -> tuple[list[Settled], int] | None:
        """As prose, a list of those that pass a test could be taken on the word of one of them."""
        sentence = _SENTENCE.match(line, start)
        if not sentence or not self._names.tests_in(sentence[1]):
            return None
        reason = "It names a test, with a company or a period for which no fact has that test."
        return [Settled(*sentence.span(1), "unchecked", (), reason)], sentence.end()

    def table(self, rows: list[list[tuple[str, int]]]) -> list[Settled] | None:
        """A figure is named by its column's header and by the cells before it. Each cell comes with its offset."""
        try:
            headers = [self._cell(text) for text, _ in rows[0]]
            claims = [claim for row in rows[1:] for claim in self._row(headers, row)]
        except Unreadable:
            return None
        return claims if claims and all(each.verdict != "unchecked" for each in claims) else None

    def _cell(self, text: str) -> list[Token]:
        if (tokens := [] if text == "n/a" else self._names.whole(text)) is None:
            raise Unreadable
        return tokens

    def _row(self, headers: list[list[Token]], row: list[tuple[str, int]]) -> list[Settled]:
        claims, names = list[Settled](), list[Token]()
        for header, (text, offset) in zip(headers, row, strict=False):
            tokens = self._cell(text)
            if len(tokens) == 1 and tokens[0].value:
                said = {each.kind: each.said for each in (*names, *header)}
                context = Context(said.get("subject", ""), said.get("measure", ""), said.get("when", ""))
                figure = tokens[0]._replace(start=offset, end=offset + len(text))
                claims.append(_judged(figure, _figures_about(self._names, context)))
            elif any(each.value for each in tokens):
                raise Unreadable
            else:
                names += tokens
        return claims


class _Clause:
    """Reads one clause from left to right. A name moves the context on, and a figure is judged by the context."""

    def __init__(self, names: FactNames, tokens: list[Token], context: Context) -> None:
        self._names, self._facts, self._tokens, self._context = names, names.facts, tokens, context
        self._place = 0  # of the next token
        self._waiting: list[Token] = []  # words such as "above" and "fell by", which the next figure settles
        self._move: Fact | None = None  # the change that was just stated, whose ends may follow
        self._follows = False  # after "followed by"

    def claims(self) -> list[Settled]:
        tokens = self._tokens
        if len(tokens) == 1 and tokens[0].kind == "answer":
            return [self._answer(tokens[0])]
        if not any(each.value for each in tokens):
            return self._screened()
        claims = list[Settled]()
        while self._place < len(tokens):
            token, before = tokens[self._place], tokens[self._place - 1].said if self._place else ""
            self._place += 1
            if token.value:
                claims += self._figure(token, before)
            else:
                self._word(token)
        if self._waiting or any(each.verdict == "unchecked" for each in claims):
            raise Unreadable
        return claims

    def _word(self, token: Token) -> None:
        if token.kind in _NAMES:
            setattr(self._context, token.kind, token.said)
        elif token.kind in ("side", "rank", "move"):
            self._waiting.append(token)
        elif token.kind in ("denial", "answer") or (token.said == "a year" and not self._move):
            raise Unreadable
        elif token.said == "or by" and self._move:  # the same move, in another unit
            self._waiting = [each for each in self._tokens[: self._place] if each.kind == "move"][-1:]
            self._move, self._context.when = None, ""
        elif token.said == "followed by":
            self._follows = True

    def _figure(self, token: Token, before: str) -> list[Settled]:
        earlier = self._context.last
        if self._move and before in ("from", "to") and (ends := ends_of(self._move, self._facts)):
            return [_judged(token, [ends[0] if before == "from" else ends[1]])]
        if before == "dated":
            day = earlier and steps.day_of(earlier, self._facts.values())
            return [_judged(token, [day] if day else [])]
        verb = next((each for each in self._waiting if each.kind == "move"), None)
        claims = [claim := _judged(token, self._candidates(before, verb), SIGNS[verb.said] if verb else 1)]
        self._context.last = fact = self._facts[claim.fact_ids[0]] if claim.fact_ids else None
        if fact and claim.verdict == "supported":
            claims += [_side(each, earlier, fact) for each in self._waiting if each.kind == "side"]
            claims += [self._rank(each, fact) for each in self._waiting if each.kind == "rank"]
            claims += [self._next_in_rank(token, fact)] if self._follows else []
        self._move, self._waiting = fact if verb else None, []
        return claims

    def _candidates(self, before: str, verb: Token | None) -> list[Fact]:
        """The facts that the figure just read may stand for."""
        last, constants = self._context.last, [each for each in self._facts.values() if each.metric == CONSTANT]
        if before == "comes to":
            return constants
        is_yearly = any(each.said == "a year" for each in self._tokens[self._place : self._place + 1])
        self._look_ahead()
        if self._waiting and self._waiting[-1].kind == "side" and before == self._waiting[-1].said:
            # A number of the question's own, against which the figure before it was held.
            beside = {key for each in self._facts.values() if last and last.id in each.inputs for key in each.inputs}
            return [each for each in constants if each.id in beside]
        facts = _figures_about(self._names, self._context, moves=bool(verb))
        return [each for each in facts if not verb or steps.is_yearly(each) == is_yearly]

    def _look_ahead(self) -> None:
        """A company and a period that follow a figure are its own: "5% for Apple in 2024"."""

        def coming(count: int) -> list[str]:
            tokens = self._tokens[self._place : self._place + count]
            return [each.said if each.kind == "link" else each.kind for each in tokens]

        if coming(2) == ["for", "subject"]:
            self._context.subject, self._place = self._tokens[self._place + 1].said, self._place + 2
        elif coming(2) == ["a year", "when"]:
            self._place += 1
        if coming(1) == ["when"]:
            self._context.when, self._place = self._tokens[self._place].said, self._place + 1

    def _rank(self, token: Token, fact: Fact) -> Settled:
        for ranking in (each for each in self._facts.values() if steps.operation_of(each) == "rank"):
            first, facts = str(ranking.params["first"]), [self._facts[key] for key in ranking.inputs]
            if any((each.symbol, each.end, each.value) == (fact.symbol, fact.end, fact.value) for each in facts):
                values = sorted((each.number for each in facts), reverse=first == "highest")
                place, tie = values.index(fact.number) + 1, "joint " if values.count(fact.number) > 1 else ""
                if token.said == tie + nth(place) + extreme(fact, first):
                    self._context.ranked = values[place:]
                    return _settled(token, True, [ranking], "That is its place among them.")
        return _settled(token, False, [fact], "No ranking gives it that place.")

    def _next_in_rank(self, token: Token, fact: Fact) -> Settled:
        is_next, self._context.ranked = self._context.ranked[:1] == [fact.value], self._context.ranked[1:]
        return _settled(token, is_next, [fact], f"It is {'' if is_next else 'not '}next in the ranking.")

    def _answer(self, token: Token) -> Settled:
        """It is the outcome of the first test that no other step builds on: what was asked for comes first."""
        used = {key for fact in self._facts.values() for key in fact.inputs}
        test = next((fact for fact in self._facts.values() if fact.unit == "truth" and fact.id not in used), None)
        if not test:
            return Settled(token.start, token.end, "unchecked", (), "No test is among the facts.")
        return self._outcome(token, token.said == show(test), test)

    def _outcome(self, token: Token, is_so: bool, test: Fact) -> Settled:
        return _settled(token, is_so, [test], f"{self._names.namer(test).words()}: {show(test)}.")

    def _screened(self) -> list[Settled]:
        """As in "Apple and IBM had net debt below $0", "Ford did not" and "none of them had"."""
        said = {kind: [each for each in self._tokens if each.kind == kind] for kind in (*_NAMES, "denial")}
        others = [each.said for each in self._tokens if each.kind not in said]
        is_plain = all(each in (",", "and", "had") or "window" in each for each in others)
        if not is_plain or not (said["denial"] or said["measure"]) or len(said["measure"]) > 1:
            raise Unreadable
        if said["measure"]:
            self._context.measure = said["measure"][0].said
        nobody = [each for each in said["denial"] if each.said.startswith("none")]
        if not (who := said["subject"] or nobody):
            raise Unreadable
        whens = [each.said for each in said["when"]] or [""]
        return [self._passed(token, when, not said["denial"]) for token in who for when in whens]

    def _passed(self, who: Token, when: str, is_said_to: bool) -> Settled:
        tests = [
            fact
            for subject, whens, fact in self._names.by_measure.get(self._context.measure, ())
            if fact.unit == "truth" and (who.kind == "denial" or subject == who.said) and (not when or when in whens)
        ]
        if not tests:
            raise Unreadable
        return self._outcome(who, all(bool(each.value) == is_said_to for each in tests), tests[0])


def _figures_about(names: FactNames, context: Context, moves: bool = False) -> list[Fact]:
    def is_of_its_time(whens: set[str], fact: Fact) -> bool:
        is_the_same_move = moves and not context.when and context.last and fact.end == context.last.end
        return context.when in whens or whens == {""} or bool(is_the_same_move) or steps.is_timeless(fact)

    return [
        fact
        for subject, whens, fact in (names.moves if moves else names.by_measure).get(context.measure, ())
        if subject in ("", context.subject) and fact.unit != "truth" and is_of_its_time(whens, fact)
    ]


def _side(token: Token, earlier: Fact | None, fact: Fact) -> Settled:
    if not earlier or "date" in (earlier.unit, fact.unit):
        raise Unreadable
    side = steps.side_of(earlier, fact)
    return _settled(token, side == token.said, [earlier, fact], f"{show(earlier)} is {side} {show(fact)}.")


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
