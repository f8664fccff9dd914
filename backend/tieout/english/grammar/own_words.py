"""A company's own words in a question, as tokens, once its documents have told what they name."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from tieout.domain import parts
from tieout.domain.catalogue import LABELLED
from tieout.domain.meaning import Phrase
from tieout.english.grammar.lexicon import word_lists
from tieout.english.grammar.own_names import is_needed
from tieout.english.grammar.tokens import NOTHING, Token, holds

_LOSES = "lose|lost|loss|losses|losing|in_the_red"
_PROFITS = {
    "operating_income": "operating_margin",
    "net_income": "net_margin",
    "pretax_income": "pretax_margin",
    "gross_profit": "gross_margin",
}


class OwnPart(NamedTuple):
    starts: tuple[int, ...]  # of its tokens
    symbols: tuple[str, ...]
    measures: tuple[str, ...] = ()  # what the company gives for it


class OwnLine(NamedTuple):
    starts: tuple[int, ...]
    measure: str  # with its label


class OwnWords(NamedTuple):
    owners: tuple[str, ...] = ()  # those that the question leaves unnamed
    parts: tuple[OwnPart, ...] = ()
    lines: tuple[OwnLine, ...] = ()
    follows: bool = False  # an earlier question may lend its measure

    @property
    def starts(self) -> set[int]:
        return set[int]().union(*(each.starts for each in self.parts), *(each.starts for each in self.lines))


def placed(tokens: list[Token], own: OwnWords) -> list[Token]:
    for line in own.lines:
        tokens = _as_one(tokens, line.starts, Token(0, 0, "", phrase=Phrase(measure=line.measure)))
        tokens = _about_a_line(tokens, line.measure) if len(own.lines) == 1 else tokens
        if line.measure.startswith(LABELLED["fraction"]) and len(own.lines) == 1:
            tokens = [each for each in tokens if not each.has("PORTION|PERCENT_WORD|share")]
    for part in own.parts:
        tokens = _as_one(tokens, part.starts, _subject(part.symbols))
    is_a_verb = [each.has("UNKNOWN") and each.word in word_lists()["getting"] for each in tokens]
    tokens = [each for each, is_one in zip(tokens, is_a_verb, strict=True) if not is_one]
    if own.parts:
        return _about_parts(tokens, own.parts, own.follows)
    return [*([_subject(own.owners)] if own.owners else []), *tokens]


def _about_a_line(tokens: list[Token], measure: str) -> list[Token]:
    """Its name may have stood all around its owner's: "outstanding under Tesla's facility". It now follows that."""
    line = next(each for each in tokens if each.meaning.measure == measure)
    is_tested = holds(tokens, "FIGURE|than")
    rest = [each for each in tokens if each is not line and not (each.has("under|over|ADD|NOW") and not is_tested)]
    rest = [
        each
        for before, each in pairwise([NOTHING, *rest])
        if not (before.has("#how_much|#how_many") and each.has("of"))
    ]
    owner = next((n for n, each in enumerate(rest) if each.has("OWNER") and each.start > line.start), None)
    place = owner + 1 if owner else sum(each.start < line.start for each in rest)
    return [*rest[:place], line, *rest[place:]]


def _subject(symbols: tuple[str, ...]) -> Token:
    return Token(0, 0, "", frozenset({"NAMED"}), Phrase(subjects=symbols))


def _as_one(tokens: list[Token], starts: tuple[int, ...], made: Token) -> list[Token]:
    """It stands where the first of its tokens that names something did, and takes the links between them."""
    own = [each for each in tokens if each.start in starts]
    first = next((each for each in own if is_needed(each)), own[0])
    said = " ".join(each.word for each in own)
    phrase = made.meaning.but(said=dict.fromkeys(made.meaning.slots, said))
    inner = {
        each.start
        for run in _between(tokens, starts)
        if all(one.has("LINK|AND|HYPHEN|COMMA|SLASH") for one in run)
        for each in run
    }
    return [
        replace(made, start=first.start, end=first.end, word=said, phrase=phrase) if each is first else each
        for each in tokens
        if each is first or each.start not in {*starts, *inner}
    ]


def _between(tokens: list[Token], starts: tuple[int, ...]) -> Iterator[list[Token]]:
    places = [n for n, each in enumerate(tokens) if each.start in starts]
    return (tokens[first + 1 : last] for first, last in pairwise(places))


def _about_parts(tokens: list[Token], named: tuple[OwnPart, ...], follows: bool) -> list[Token]:
    """The parts take their owner's place, and its revenue is what a part is measured by unless more is said."""
    owners, kept = {parts.owner_of(each) for part in named for each in part.symbols}, list[Token]()
    tokens, is_a_share = _one_over_the_other(tokens, named) or (tokens, _asks_for_a_share(tokens))
    for before, token in pairwise([NOTHING, *_without_strangers(tokens, owners)]):
        is_an_owner = token.has("NAMED") and set(token.meaning.subjects) <= owners
        is_compared = before.has("than|VERSUS") and not holds(
            [each for each in tokens if each.start > token.start][:2], "NAMED|OWNER"
        )
        is_repeated = (
            is_a_share and token.has("VALUE") and token.meaning.measure in (each.meaning.measure for each in kept)
        )
        is_idle = token.has(
            "DIVISION|IN_PARTS|business|company|overall|consolidated|market|markets|category|unit|brand|customers|operations"
        ) or (token.has("OWNER") and before not in kept)
        if is_a_share and token.has("PORTION|PERCENT_WORD|SHARE|mix|#contributes|#sum|#stock|share|#how_much"):
            continue
        if not ((is_an_owner and not is_compared) or is_repeated or is_idle):
            kept.append(token)
    is_only_a_name = follows and not is_a_share and not holds(kept, "VALUE|HAS_HINTS|HAS_STEPS|HAS_RANK|#how_much")
    kept = kept if is_only_a_name and not holds(tokens, "DIVISION") else _with_its_measure(kept, named[0].measures)
    if is_a_share:
        kept = [
            replace(each, phrase=each.meaning.but(steps=each.meaning.steps | {"of_the_whole"}))
            if each.has("VALUE")
            else each
            for each in kept
        ]
    return kept


def _without_strangers(tokens: list[Token], owners: set[str]) -> Iterator[Token]:
    """In "Platinum card fees" the metal is no second subject. It narrows the part, and was not understood."""
    for token, after in pairwise([*tokens, NOTHING]):
        if token.has("COUNT") and len(after.meaning.subjects) == token.figure.value:
            continue  # "its four segments"
        is_another = token.has("NAMED") and not {parts.owner_of(each) for each in token.meaning.subjects} & owners
        yield (
            Token(token.start, token.end, token.word, frozenset({"UNKNOWN"}))
            if is_another and after.has("NAMED")
            else token
        )


def _one_over_the_other(tokens: list[Token], named: tuple[OwnPart, ...]) -> tuple[list[Token], bool] | None:
    """In "Premium as a share of freight revenue" the whole is another part, and both have the one measure."""
    places = [n for n, each in enumerate(tokens) if any(each.meaning.subjects == part.symbols for part in named)]
    between = tokens[places[0] + 1 : places[-1]]
    if len(places) != 2 or not holds(between, "SHARE|PERCENT_WORD") or not between[-1].has("of|SHARE|the"):
        return None
    measure = next((each for each in tokens[places[1] :] if each.has("VALUE")), None)
    own = [] if holds(between, "VALUE") or not measure else [replace(measure, start=between[0].start)]
    return [*tokens[: places[0] + 1], *own, *tokens[places[0] + 1 :]], False


def _asks_for_a_share(tokens: list[Token]) -> bool:
    is_of = any(
        each.has("PORTION|SHARE|mix|#contributes") or (each.has("PERCENT_WORD|share|#how_much") and after.has("of"))
        for each, after in pairwise([*tokens, NOTHING])
    )
    return (
        is_of
        and len({each.meaning.measure for each in tokens if each.has("VALUE")}) < 2
        and not holds(tokens, "GROWTH")
    )


def _with_its_measure(tokens: list[Token], given: tuple[str, ...]) -> list[Token]:
    """A segment's "profit" is whichever the company gives for it, and its size is its revenue."""
    profit = next((each for each in _PROFITS if each in given), "operating_income")
    has_a_profit = profit in given or not holds(tokens, "money")  # "make money" of a product is its sales
    margin = _PROFITS[profit]
    has_a_value, found = holds(tokens, "VALUE"), list[Token]()
    is_tested = holds(tokens, "HAS_TEST") and not holds(tokens, "deep|far|#how_much")
    is_a_loss = not has_a_value and holds(tokens, _LOSES) and not is_tested
    for token in tokens:
        phrase, hints = token.meaning, set(token.meaning.hints)
        name = phrase.measure
        if is_a_loss and token.has(_LOSES):
            name, phrase = profit, Phrase()
        elif (name in ("earnings", "net_income") and "net" not in token.word) or (
            not has_a_value and hints & {"net_income", "money"} and not is_a_loss
        ):
            name = (
                "revenue"
                if hints and not phrase.test and (holds(tokens, "ADD|sell|sold") or not has_a_profit)
                else profit
            )
        elif token.has("in_the_red") and not has_a_value:
            name = profit
        elif name == "margin" or (not has_a_value and "net_margin" in hints):
            name = margin
        if name != token.meaning.measure or hints & {"market_cap", "net_income", "money", "return", "brief"}:
            phrase = phrase.but(measure=name, hints=())
            token = replace(token, own_tags=token.own_tags - {"MOVE"}, phrase=phrase if phrase != Phrase() else None)
        found += [token] if token.phrase or token.own_tags or token.amount else []
    if holds(found, "#how_many|number|number_of|count") and not holds(found, "#dollars|DIVISION"):
        return [*found, Token(0, 0, "units", frozenset({"UNKNOWN"}))]  # a count of what a part sold is a line
    if holds(found, "VALUE|#spend"):
        return [each for each in found if not each.has("ADD")]
    place = max(n for n, each in enumerate(found) if each.has("NAMED")) + 1
    revenue = Token(found[place - 1].end, found[place - 1].end, "revenue", phrase=Phrase(measure="revenue"))
    return [each for each in (*found[:place], revenue, *found[place:]) if not each.has("ADD|sell|sold")]
