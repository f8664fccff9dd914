"""A rule is a pattern over tokens, and the token that it makes of them. No rule reads the text again.

A pattern's elements are parted by spaces. Each lists tags or words, parted by bars; `?` after it makes it optional.
Links such as "of" and "the" are passed over between elements, unless the next begins with `^`. An element that begins
with `<` or `>` has to stand before or after the match, and is left in place.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from tieout.domain.meaning import Phrase
from tieout.english.grammar.tokens import Token

MOST_LINKS = 5
Made = Phrase | Token | Sequence[Token] | None
Action = Callable[..., Made]


class Element(NamedTuple):
    tags: frozenset[str]
    is_optional: bool
    is_tight: bool
    is_context: bool


@dataclass(frozen=True)
class Rule:
    elements: tuple[Element, ...]
    action: Action
    tags: frozenset[str]


class Rules:
    """They apply in the order in which they are written, each for as long as it can."""

    def __init__(self) -> None:
        self._rules: list[Rule] = []

    def __call__(self, *patterns: str, tags: str = "") -> Callable[[Action], Action]:
        """The action takes a token for each element, or None for one that is absent. It may return None to decline."""

        def register(action: Action) -> Action:
            for pattern in patterns:
                elements = (
                    Element(
                        frozenset(each.strip("^?<>").split("|")), each.endswith("?"), "^" in each[:2], each[0] in "<>"
                    )
                    for each in pattern.split()
                )
                self._rules.append(Rule(tuple(elements), action, frozenset(tags.split())))
            return action

        return register

    def apply(self, tokens: list[Token]) -> list[Token]:
        present = set[str]().union(*(each.tags for each in tokens))
        for rule in self._rules:
            may_match = all(each.is_optional or not present.isdisjoint(each.tags) for each in rule.elements)
            if may_match and (made := _applied(rule, tokens)) != tokens:
                tokens, present = made, set[str]().union(*(each.tags for each in made))
        return tokens


def _applied(rule: Rule, tokens: list[Token]) -> list[Token]:
    tokens, place, first = list(tokens), 0, rule.elements[0]
    while place < len(tokens):
        if _may_start(first, tokens, place):
            for places in _matches(rule.elements, tokens, place, True):
                taken = [
                    at
                    for at, element in zip(places, rule.elements, strict=True)
                    if at is not None and not element.is_context
                ]
                made = rule.action(*(None if at is None else tokens[at] for at in places))
                if made is not None:
                    made = _as_tokens(made, tokens[taken[0] : taken[-1] + 1], rule.tags)
                    tokens[taken[0] : taken[-1] + 1] = made
                    place -= len(made) <= taken[-1] - taken[0]  # what it made may match again
                    break
        place += 1
    return tokens


def _may_start(first: Element, tokens: list[Token], place: int) -> bool:
    if not first.is_optional:
        return not first.tags.isdisjoint(tokens[place].tags)
    # A neighbour that is there cannot be passed over as absent.
    return not (
        first.is_context
        and place
        and not first.tags.isdisjoint(tokens[place - 1].tags)
        and first.tags.isdisjoint(tokens[place].tags)
    )


def _matches(elements: Sequence[Element], tokens: list[Token], place: int, is_first: bool) -> Any:
    if not elements:
        yield []
        return
    element = elements[0]
    for at in range(place, min(place + (1 if is_first or element.is_tight else MOST_LINKS), len(tokens))):
        if not element.tags.isdisjoint(tokens[at].tags):
            yield from ([at, *rest] for rest in _matches(elements[1:], tokens, at + 1, False))
        if "LINK" not in tokens[at].tags:
            break
    is_there = element.is_context and place < len(tokens) and not element.tags.isdisjoint(tokens[place].tags)
    if element.is_optional and not (is_there and not is_first):
        yield from ([None, *rest] for rest in _matches(elements[1:], tokens, place, is_first))


def _as_tokens(made: Phrase | Token | Sequence[Token], taken: list[Token], tags: frozenset[str]) -> list[Token]:
    start, end = taken[0].start, taken[-1].end
    if isinstance(made, Phrase):
        return [Token(start, end, "", tags, made)]
    return (
        [replace(made, start=start, end=end, own_tags=made.own_tags | tags)] if isinstance(made, Token) else list(made)
    )


def join(*parts: Token | Phrase | None) -> Phrase | None:
    """The one phrase that they make, or None where they clash."""
    whole: Phrase | None = Phrase()
    for part in parts:
        if part is not None and whole is not None:
            whole = whole.joined(part.meaning if isinstance(part, Token) else part)
    return whole


def tagged(*tags: str, phrase: Phrase | None = None) -> Token:
    return Token(0, 0, "", frozenset(tags), phrase)
