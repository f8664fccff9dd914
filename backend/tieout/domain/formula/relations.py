"""Steps that a sentence tells by their parts: a move by its ends, a gap by its sides, and a long one by a short name.

The writer chooses its sentence by these, and the checker finds the same steps among the facts for itself.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from tieout.domain.catalogue import GUIDED
from tieout.domain.facts import CONSTANT, STEP, Fact
from tieout.domain.formula.functions import MOVES, RESTATED
from tieout.domain.formula.naming import RESULT, Namer
from tieout.domain.formula.steps import operation_of, side_of

LONGEST_NAME = 115  # characters that a reader can hold before the verb comes
LONGEST_SCENARIO = 80
_IMPLIED = {"money": "implied value", "price": "implied share price"}
_SHORT_NAMES = {
    "dcf": {"money": "DCF value", "price": "DCF value per share"},
    "at_multiple": _IMPLIED,
    "at_yield": _IMPLIED,
}

Facts = Mapping[str, Fact]


class Sides(NamedTuple):
    """The step says how far `figure` is from `base`, or how many times `base` it is."""

    figure: Fact
    base: Fact
    kind: Literal["gap", "times"]


def ends_of(fact: Fact, facts: Facts) -> tuple[Fact, Fact] | None:
    """Where the fact is a change or a growth of one figure, that figure's earlier and later values."""
    if operation_of(fact) in RESTATED and fact.inputs[0] in facts:
        return ends_of(facts[fact.inputs[0]], facts)
    is_a_move = operation_of(fact) in MOVES or (fact.method or "").startswith("yearly_growth")
    if not is_a_move or ("compound" in fact.params and not fact.params.get("when")) or len(fact.inputs) != 2:
        return None
    earlier, later = (facts.get(key) for key in fact.inputs)
    is_of_one = earlier and later and earlier.symbol == later.symbol and earlier.end != later.end
    return (earlier, later) if earlier and later and is_of_one else None


def range_of(fact: Fact, facts: Facts) -> tuple[Fact, Fact] | None:
    """The low and the high end of the guidance whose midpoint this is."""
    like = {each.params.get("end"): each for each in facts.values() if _of_guidance(each) == _of_guidance(fact)}
    return (like["low"], like["high"]) if fact.metric == GUIDED and like.keys() >= {"low", "high"} else None


def side_of_a_range(fact: Fact, low: Fact, high: Fact) -> str:
    """Its ends are within it."""
    return "below" if side_of(fact, low) == "below" else "above" if side_of(fact, high) == "above" else "within"


def _of_guidance(fact: Fact) -> tuple[object, ...]:
    return fact.symbol, fact.metric, fact.params.get("label"), fact.period, fact.published


def sides_of(fact: Fact, facts: Facts, namer: Namer) -> Sides | None:
    """Where the fact sets one figure against its like: as a difference, a percentage above or below, or a multiple."""
    operation, inputs = operation_of(fact), _inputs(fact, facts)
    if operation in (*RESTATED, "abs") and inputs:
        if operation == "as_percent" and operation_of(inputs[0]) == "/":
            return _relative(_inputs(inputs[0], facts), facts)
        sides = sides_of(inputs[0], facts, namer)
        return sides if sides and sides.kind == "gap" else None
    if operation == "share":
        return _relative(inputs, facts)
    if len(inputs) != 2 or inputs[0].metric == CONSTANT or not fact.value:
        return None
    own, other = map(namer, inputs)
    are_alike = own.measure == other.measure and (own.subject, own.when) != (other.subject, other.when)
    if operation == "/" and are_alike and fact.number > 0:
        return Sides(inputs[0], inputs[1], "times")
    # A price is held against any other, a holding against its cost, and a supposed ratio against the real one.
    is_a_level = fact.unit == "price" and not any(each.start and each.metric != STEP for each in inputs)
    is_a_holding = own.is_a_holding and other.is_constant
    is_supposed = fact.unit == "ratio" and "supposed" in inputs[0].params
    if fact.params.get("signs") == "+-" and (are_alike or is_a_level or is_a_holding or is_supposed):
        return Sides(inputs[0], inputs[1], "gap")
    return None


def _relative(inputs: list[Fact], facts: Facts) -> Sides | None:
    """Of the two inputs of (a - b) / b."""
    if len(inputs) != 2 or inputs[0].params.get("signs") != "+-" or not inputs[0].value:
        return None
    terms = _inputs(inputs[0], facts)
    is_so = len(terms) == 2 and terms[0].metric != CONSTANT and is_the_same(terms[1], inputs[1])
    return Sides(terms[0], terms[1], "gap") if is_so else None


def is_the_same(one: Fact, other: Fact) -> bool:
    """One figure may stand as two facts, as when its year was asked for by two names."""
    return identity(one) == identity(other)


def identity(fact: Fact) -> tuple[object, ...]:
    return fact.symbol, fact.metric, fact.params.get("label"), fact.end, fact.value


def short_names(facts: Facts, namer: Namer) -> dict[str, str]:
    """For measures that are too long to open a sentence. Of those that one name would fit, the longest takes it."""
    by_short_name: dict[str, str] = {}
    for fact in facts.values():
        if fact.metric != STEP or fact.unit == "truth" or operation_of(fact) == "rank":
            continue
        title, name = namer(fact), _short_name(fact, facts)
        measure = title.measure
        is_long = title.is_compound and len(measure) > (LONGEST_NAME if name == RESULT else LONGEST_SCENARIO)
        if is_long and not ends_of(fact, facts) and not _has_sides(fact, facts, namer):
            by_short_name[name] = max(by_short_name.get(name, ""), measure, key=lambda each: (len(each), each))
    return {measure: name for name, measure in by_short_name.items()}


def _has_sides(fact: Fact, facts: Facts, namer: Namer) -> bool:
    """It, or the percentage that it is a part of, is told by two other figures."""
    users = (each for each in facts.values() if each.inputs[:1] == [fact.id])
    return bool(sides_of(fact, facts, namer)) or any(
        _relative(_inputs(each, facts), facts) for each in users if operation_of(each) in ("share", "/")
    )


def _short_name(fact: Fact, facts: Facts) -> str:
    operation, inputs = operation_of(fact), _inputs(fact, facts)
    is_per_share = operation in ("/", "per_share") and inputs and (inputs[0].unit, fact.unit) == ("money", "price")
    whole = operation_of(inputs[0]) if is_per_share else operation
    return _SHORT_NAMES.get(whole or "", {}).get(fact.unit, RESULT)


def _inputs(fact: Fact, facts: Facts) -> list[Fact]:
    return [facts[key] for key in fact.inputs if key in facts] if fact.metric == STEP else []
