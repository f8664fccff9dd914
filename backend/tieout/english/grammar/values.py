"""Phrases that rules build from others: numbers, lists and operations."""

from tieout.domain import catalogue
from tieout.domain.meaning import Amount, Phrase
from tieout.english.grammar.rules import join
from tieout.english.grammar.tokens import Token

MOVES = frozenset({"growth", "move", "cagr"})
GATHERS = frozenset({"mean", "median", "sum"})
# What is said of one side of an operator, and is meant of the whole.
_LIFTED = frozenset({*GATHERS, "gap", "ratio"})


def metric_of(phrase: Phrase) -> catalogue.Metric | None:
    return catalogue.find(phrase.measure or "")


def number(amount: Amount) -> Phrase:
    return Phrase(number=amount)


def operand(token: Token) -> Phrase:
    return number(token.amount) if token.amount else token.meaning


def listed(first: Phrase, second: Phrase) -> Phrase:
    def items(phrase: Phrase) -> tuple[Phrase, ...]:
        return phrase.parts if phrase.operator == "list" and phrase.slots == {"operator", "parts"} else (phrase,)

    views = tuple(dict.fromkeys([*first.views, *second.views]))
    return Phrase(operator="list", parts=(*items(first), *items(second)), views=views, marks=first.marks | second.marks)


def operation(operator: str, left: Phrase, right: Phrase) -> Phrase:
    """A rank, a test or an average on either side is of the whole. A side with no measure repeats the other's."""
    is_from_one = left.operator in ("-", "+") and left.parts[0].number == Amount(1) and "bracketed" not in left.marks
    if operator in ("/", "share") and is_from_one:  # "1 minus tax divided by profit"
        return left.but(parts=(left.parts[0], operation(operator, left.parts[1], right)))
    whole, sides = Phrase(operator=operator), []
    for side, other in ((left, right), (right, left)):
        metric = metric_of(side)
        is_a_balance = "mean" in side.steps and (
            (operator == "/" and side is right)
            or (
                bool(metric and metric.is_a_balance)
                and (side is right or "defined" in side.marks or len(side.subjects) < 2)
            )
        )
        is_placed_apart = (
            len(side.times) > 1
            or (len(side.subjects) > 1 and other.has_subject)
            or bool(side.times and other.times and side.times != other.times)
        )
        is_its_own = (
            is_a_balance
            or is_placed_apart
            or not other.has_value
            or other.steps & _LIFTED
            or side.operator == "list"
            or "opening" in side.marks
        )
        steps = frozenset() if is_its_own else side.steps & _LIFTED
        steps |= side.steps & {"annualized"} | (
            side.steps & MOVES if "verb" in side.marks and not other.steps & MOVES and other.has_value else set()
        )
        has_own_rank = side.rank and (other.rank or side.unit)
        lifted = Phrase(
            steps=steps,
            rank=None if has_own_rank else side.rank,
            test=side.test,
            views=side.views,
            marks=side.marks - {"opening"},
            sign=side.sign if steps & MOVES else 0,
            said=side.said,
        )
        kept = {
            name: each for name, each in side.terms.items() if name in ("count", "place", "excluded", "order", "chart")
        }
        whole = join(whole, lifted.but(terms=kept)) or whole.but(terms={"refuse": "unclear"})
        sides.append(
            side.without(*kept).but(
                steps=side.steps - steps,
                rank=side.rank if has_own_rank else None,
                test=None,
                views=(),
                sign=0 if steps & MOVES else side.sign,
            )
        )
    return whole.but(parts=tuple(sides))
