"""A question's own words say what kind of answer it wants. Formulas of another kind answer some other question."""

from tieout.domain.formula import type_of
from tieout.domain.formula.functions import VIEWS
from tieout.domain.formula.nodes import Call, Each, Name, Node, walk
from tieout.domain.meaning import Phrase
from tieout.english.grammar.senses import says
from tieout.planner.outcomes import clarify, unused

_OF_FIGURES = frozenset({"quote", "performance", "statements"})


def check(clause: Phrase, formulas: list[Node]) -> None:
    """Raises unless a yes or no gets a comparison, "which" a choice, and a percentage a fraction."""
    views = {each.function for each in formulas if isinstance(each, Call) and each.function in VIEWS}
    if views == {"dividends"} and "percent" in clause.marks and clause.measure == "dividends" and not clause.steps:
        raise unused(clause, "percent")
    if views == {"quote"} and "points" in clause.marks:
        raise unused(clause, "points")
    if views - _OF_FIGURES:
        return
    kinds = {"view"} if views else {type_of(each).kind for each in formulas}
    asks_which = "which" in clause.marks and len(clause.subjects) > 1 and not clause.marks & {"how_much", "how_many"}
    if asks_which and not kinds & {"subject", "period", "truth", "number"}:
        raise clarify("which_by_what")
    is_open = (
        clause.marks & {"how_much", "how_many", "which", "when", "versus", "either", "trend"}
        or clause.steps
        or clause.views
    )
    if (
        "yes_no" in clause.marks
        and not is_open
        and not says(clause, "a_request")
        and not views
        and not clause.rank
        and "truth" not in kinds
        and clause.has_period
        and kinds & {"money", "price"}
    ):
        raise clarify("yes_or_no")
    if (
        clause.marks & {"percent", "basis_points"}
        and "dollars" not in clause.marks
        and kinds <= {"money", "price", "shares"}
    ):
        raise unused(clause, min(clause.marks & {"percent", "basis_points"}))
    for node in (each for formula in formulas for each in walk(formula)):
        if isinstance(node, Each) and node.condition and not _is_of_each(node.condition, node.loops[0][0]):
            raise clarify("which_by_what")
        if (
            isinstance(node, Call)
            and node.function in ("and", "or", "-", "/", "share")
            and len(set(node.arguments)) == 1
        ):
            raise clarify("no_measure")  # its other side was not understood


def _is_of_each(condition: Node, variable: str) -> bool:
    """A screen's condition that ignores its members has taken a word for a company."""
    if isinstance(condition, Call) and condition.function in ("and", "or"):
        return all(_is_of_each(each, variable) for each in condition.arguments)
    return Name(variable) in walk(condition)
