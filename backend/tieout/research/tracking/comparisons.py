"""The parts of a thesis's formula: comparisons joined by "and" and "or", over measures of named periods."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from tieout.domain.formula.functions import COMPARISONS
from tieout.domain.formula.nodes import Call, Items, Measure, Node, Symbol, When, walk
from tieout.domain.formula.reading import reading_of
from tieout.domain.period import LAST_DAY, Period


def comparisons_in(formula: Node) -> list[Call]:
    return list(
        dict.fromkeys(each for each in walk(formula) if isinstance(each, Call) and each.function in COMPARISONS)
    )


def measures_in(formula: Node) -> list[Measure]:
    return list(dict.fromkeys(each for each in walk(formula) if isinstance(each, Measure)))


def symbol_of(measure: Measure) -> str:
    assert isinstance(measure.subject, Symbol)
    return measure.subject.symbol


def period_of(measure: Measure) -> Period:
    assert isinstance(measure.period, When)
    return measure.period.period


def with_measures(formula: Node, changed: Callable[[Measure], Node]) -> Node:
    match formula:
        case Measure():
            return changed(formula)
        case Call(_, arguments):
            return replace(formula, arguments=tuple(with_measures(each, changed) for each in arguments))
        case Items(items):
            return Items(tuple(with_measures(each, changed) for each in items))
    return formula


def holds(formula: Node, verdicts: Mapping[Call, bool]) -> bool:
    """From the verdict on each of its comparisons."""
    assert isinstance(formula, Call)
    if formula.function in COMPARISONS:
        return verdicts[formula]
    parts = [holds(each, verdicts) for each in formula.arguments]
    return all(parts) if formula.function == "and" else any(parts)


def in_words(formula: Node, inside: str = "") -> str:
    """As a sentence, where `reading_of` gives the name of a test. `inside` is the operator that holds it."""
    assert isinstance(formula, Call)
    if formula.function in COMPARISONS:
        left, right = (reading_of(each, str, LAST_DAY) for each in formula.arguments)
        return f"{left}{',' if ', ' in left else ''} is {COMPARISONS[formula.function]} {right}"
    words = f", {formula.function} ".join(in_words(each, formula.function) for each in formula.arguments)
    return words if inside in ("", formula.function) else f"({words})"
