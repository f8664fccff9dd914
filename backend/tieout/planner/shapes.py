"""A question's own words say what kind of answer it wants. Formulas of another kind answer some other question."""

from tieout.domain import catalogue
from tieout.domain.formula import text_of, type_of
from tieout.domain.formula.functions import VIEWS
from tieout.domain.formula.nodes import Call, Each, Name, Node, Number, When, Words, symbols_in, walk
from tieout.domain.meaning import Phrase
from tieout.english.grammar import Understood
from tieout.english.grammar.senses import says
from tieout.english.grammar.tokens import holds
from tieout.planner.outcomes import clarify, unused

_OF_FIGURES = frozenset({"quote", "performance", "statements"})


def check(clause: Phrase, formulas: list[Node]) -> None:
    """Raises unless a yes or no gets a comparison, "which" a choice, and a percentage a fraction."""
    views = {each.function for each in formulas if isinstance(each, Call) and each.function in VIEWS}
    _check_its_years(clause, formulas)
    named = {each for phrase in clause.everything() for each in phrase.subjects if each[0] != "@"}
    if lost := named - {*symbols_in(formulas), *clause.terms.get("excluded", ())}:
        if not any(isinstance(each, Call) and each.function in ("macro", "news") for each in formulas):
            raise clarify("not_used", min(lost))
    check_its_unit(clause, formulas)
    if clause.measure == "upside" and views != {"analysts"}:
        raise clarify("which_measure", clause.said.get("measure", "upside"))
    if "worth" in clause.marks and clause.measure == "volume":
        raise unused(clause, "worth")
    if (
        views == {"portfolio"}
        and "owner" in clause.marks
        and len(clause.subjects) == 1
        and not clause.terms
        and clause.subjects[0][0] != "@"
    ):
        raise clarify("index_members", clause.subjects[0])
    if "would" in clause.marks and clause.sign and clause.measure in ("high", "low", "high_52w", "low_52w"):
        raise clarify("no_scenario", "answer")
    if clause.marks & {"base", "other", "former", "latter", "against_it"}:  # each needs an earlier turn
        raise clarify("unclear")
    if views == {"quote"} and "points" in clause.marks:
        raise unused(clause, "points")
    if views - _OF_FIGURES:
        return
    kinds = {"view"} if views else {type_of(each).kind for each in formulas}
    asks_which = "which" in clause.marks and len(clause.subjects) > 1 and not clause.marks & {"how_much", "how_many"}
    if asks_which and not kinds & {"subject", "period", "truth", "number"}:
        raise clarify("which_by_what")
    if "yes_no" in clause.marks and kinds == {"subject"} and not clause.marks & {"which", "either", "how_much"}:
        raise clarify("yes_or_no")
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
    for node in (each for formula in formulas for each in walk(formula)):
        if isinstance(node, Each) and node.condition and not _is_of_each(node.condition, node.loops[0][0]):
            raise clarify("which_by_what")
        if (
            isinstance(node, Call)
            and node.function in ("and", "or", "-", "/", "share")
            and len(set(node.arguments)) == 1
        ):
            raise clarify("no_measure")  # its other side was not understood


def check_its_unit(clause: Phrase, formulas: list[Node]) -> None:
    """Raises where a percentage is asked for, and only sums are given."""
    is_of_an_index = any(each[0] == "^" for each in symbols_in(formulas))
    asked, units = (
        clause.marks & {"percent", "basis_points", "" if is_of_an_index else "points"},
        set[str]().union(*map(_units_of, formulas)),
    )
    if asked and "dollars" not in clause.marks and units <= {"money", "price", "shares"}:
        raise unused(clause, min(asked))


def check_the_whole(understood: Understood, formulas: list[Node]) -> None:
    """Raises where the question names a year, and the formulas take none."""
    nodes = [each for formula in formulas for each in walk(formula)]
    asks_whether = holds(understood.asking, "#yes_no|#which|#any|is|are|was|were|did|does|has|have|#supposing")
    is_a_verdict = all(not isinstance(each, Each) and _units_of(each) == {"truth"} for each in formulas)
    if any(isinstance(each, Number) for each in formulas) or (
        is_a_verdict and holds(understood.asking, "what") and not asks_whether
    ):
        raise clarify("no_measure")
    if not holds(understood.asking, "VALUE|HAS_HINTS|HAS_VIEWS|MOVE|GROWTH") and (
        cost := next((each for each in understood.asking if each.has("expense|expenses|provision|charge")), None)
    ):
        raise clarify("which_measure", understood.said(cost))
    if any(isinstance(each, When) or _is_a_report(each) for each in nodes):
        return
    for token in understood.asking:
        if not token.has("CUTOFF|NO_YEAR") and any(time.meant(True).year for time in token.meaning.times):
            raise clarify("not_used", understood.said(token))


def check_a_follow_up(understood: Understood, formulas: list[Node], earlier: list[str]) -> None:
    """It leans on words that are few, so each counts, and it asks for something new."""
    if understood.pointers:
        raise clarify("not_understood", *map(understood.said, understood.pointers))
    is_a_report = any(isinstance(each, Call) and each.function in ("news", "filings", "brief") for each in formulas)
    is_a_report = is_a_report and not holds(understood.tokens, "TIME")
    may_repeat = is_a_report or any(
        each.has("again|repeat|#when") or "dividends" in each.meaning.terms for each in understood.tokens
    )
    if list(map(text_of, formulas)) == earlier and not may_repeat:
        raise clarify("nothing_new")


def _units_of(formula: Node) -> set[str]:
    if not (isinstance(formula, Call) and formula.function in VIEWS):
        return {type_of(formula).kind}
    names = [each.text for each in walk(formula.option("measures") or formula) if isinstance(each, Words)]
    units: set[str] = {metric.unit for metric in map(catalogue.find, names) if metric}
    is_exact = formula.function in ("technicals", "dividends")
    return (units or {"price"}) if is_exact and (units or formula.function == "dividends") else {"view"}


def _is_a_report(node: Node) -> bool:
    return isinstance(node, Call) and node.function in VIEWS.keys() - _OF_FIGURES


def _is_of_each(condition: Node, variable: str) -> bool:
    """A screen's condition that ignores its members has taken a word for a company."""
    if isinstance(condition, Call) and condition.function in ("and", "or"):
        return all(_is_of_each(each, variable) for each in condition.arguments)
    return Name(variable) in walk(condition)


def _check_its_years(clause: Phrase, formulas: list[Node]) -> None:
    """Each year that is named is in a period of the formulas."""
    nodes = [each for formula in formulas for each in walk(formula)]
    if any(map(_is_a_report, nodes)):
        return
    written = " ".join(each.period for each in nodes if isinstance(each, When))
    for phrase in clause.everything():
        years = [time.meant(True).year for time in phrase.times if "no_year" not in phrase.marks]
        if any(year and str(year) not in written for year in years):
            raise unused(phrase, "times")
