"""A clause's own words say what kind of answer it wants. Formulas of another kind answer some other question."""

from tieout.domain import catalogue
from tieout.domain.formula import type_of
from tieout.domain.formula.functions import VIEWS
from tieout.domain.formula.nodes import Call, Each, Name, Node, When, Words, symbols_in, walk
from tieout.domain.meaning import Phrase
from tieout.domain.parts import owner_of
from tieout.english.grammar.senses import says
from tieout.planner.outcomes import clarify, unused

_OF_FIGURES = frozenset({"quote", "performance", "statements"})
_NEED_AN_EARLIER_TURN = frozenset({"base", "other", "former", "latter", "against_it"})


def check(clause: Phrase, formulas: list[Node]) -> None:
    """Raises unless they hold all that it names, and give the kind of thing that it asks for."""
    views = {each.function for each in formulas if isinstance(each, Call) and each.function in VIEWS}
    _check_its_places(clause, formulas, views)
    check_its_unit(clause, formulas)
    _check_its_sense(clause, views)
    if views == {"technicals"} and "which" in clause.marks and len(clause.subjects) > 1:
        raise clarify("which_by_what")
    if not views - _OF_FIGURES:
        _check_its_kind(clause, {"view"} if views else {type_of(each).kind for each in formulas})
        _check_its_sides(formulas)


def check_its_unit(clause: Phrase, formulas: list[Node]) -> None:
    """Raises where a percentage is asked for, and only sums are given. An index is in points itself."""
    asked = clause.marks & {"percent", "basis_points", "points"}
    asked -= {"points"} if any(each[0] == "^" for each in symbols_in(formulas)) else set()
    units = set[str]().union(*map(_units_of, formulas))
    if asked and "dollars" not in clause.marks and units <= {"money", "price", "shares"}:
        raise unused(clause, min(asked))


def is_a_view(node: Node) -> bool:
    return isinstance(node, Call) and node.function in VIEWS


def is_a_report(node: Node) -> bool:
    """A view that may have no use for a period, such as the analysts'."""
    return isinstance(node, Call) and node.function in VIEWS.keys() - _OF_FIGURES


def _units_of(formula: Node) -> set[str]:
    if not (isinstance(formula, Call) and is_a_view(formula)):
        return {type_of(formula).kind}
    names = [each.text for each in walk(formula.option("measures") or formula) if isinstance(each, Words)]
    units: set[str] = {metric.unit for metric in map(catalogue.find, names) if metric}
    if formula.function == "dividends":
        return units or {"price"}
    return units if formula.function == "technicals" and units else {"view"}


def _check_its_places(clause: Phrase, formulas: list[Node], views: set[str]) -> None:
    nodes = [each for formula in formulas for each in walk(formula)]
    written = " ".join(each.period for each in nodes if isinstance(each, When))
    for phrase in () if any(map(is_a_report, nodes)) else clause.everything():
        years = [time.meant(True).year for time in phrase.times if "no_year" not in phrase.marks]
        if any(year and str(year) not in written for year in years):
            raise unused(phrase, "times")
    named = {owner_of(each) for phrase in clause.everything() for each in phrase.subjects if each[0] != "@"}
    lost = named - {*symbols_in(formulas), *clause.terms.get("excluded", ())}
    if lost and not views & {"macro", "news"}:
        raise clarify("not_used", min(lost))


def _check_its_sense(clause: Phrase, views: set[str]) -> None:
    """Words that a view or a measure would pass over."""
    marks, is_one_fund = clause.marks, len(clause.subjects) == 1 and clause.subjects[0][0] != "@"
    if clause.measure == "upside" and views != {"analysts"}:
        raise clarify("which_measure", clause.said.get("measure", "upside"))
    if "worth" in marks and clause.measure == "volume":
        raise unused(clause, "worth")
    if views == {"portfolio"} and is_one_fund and "mine" not in marks and not clause.terms:
        raise clarify("index_members", clause.subjects[0])  # "SPY's biggest holding"
    if "would" in marks and clause.sign and clause.measure in ("high", "low", "high_52w", "low_52w"):
        raise clarify("no_scenario", "answer")
    if marks & _NEED_AN_EARLIER_TURN:
        raise clarify("unclear")
    if views == {"quote"} and "points" in marks:
        raise unused(clause, "points")


def _check_its_kind(clause: Phrase, kinds: set[str]) -> None:
    """ "Which" wants a choice, and a yes or no a comparison."""
    marks = clause.marks
    asks_which = "which" in marks and len(clause.subjects) > 1 and not marks & {"how_much", "how_many"}
    if asks_which and not kinds & {"subject", "period", "truth", "number"}:
        raise clarify("which_by_what")
    if "when" in marks and "yes_no" not in marks and kinds == {"truth"}:
        raise unused(clause, "when")
    if "yes_no" not in marks or marks & {"which", "either", "how_much"}:
        return
    is_open = marks & {"how_many", "when", "versus", "trend"} or clause.steps or clause.views or clause.rank
    is_only_a_sum = kinds & {"money", "price"} and "truth" not in kinds and clause.has_period
    if kinds == {"subject"} or (is_only_a_sum and not is_open and not says(clause, "a_request")):
        raise clarify("yes_or_no")


def _check_its_sides(formulas: list[Node]) -> None:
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
