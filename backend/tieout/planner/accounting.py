"""Holds the formulas against the question's tokens, so that no word that matters is lost on the way."""

from itertools import pairwise

from tieout.domain import catalogue
from tieout.domain.formula import text_of, type_of
from tieout.domain.formula.nodes import Call, Each, Measure, Node, Number, When, walk
from tieout.domain.formula.parser import parse_input
from tieout.english.grammar import Understood
from tieout.english.grammar.asides import parted
from tieout.english.grammar.tokens import NOTHING, holds
from tieout.planner.measures import DEFINED
from tieout.planner.outcomes import clarify
from tieout.planner.shapes import is_a_report, is_a_view

_YEARLY = ("cagr", "annualized", "sharpe")


def check(understood: Understood, formulas: list[Node]) -> None:
    """Raises where "what" gets a yes or no, a cost no measure, a breakdown one figure, or a year no period."""
    asking = understood.asking
    if any(isinstance(each, Number) for each in formulas) or _is_an_unasked_verdict(understood, formulas):
        raise clarify("no_measure")
    costs = [each for each in asking if each.has("expense|expenses|provision|charge")]
    if costs and not holds(asking, "VALUE|HAS_HINTS|HAS_VIEWS|MOVE|GROWTH"):
        raise clarify("which_measure", understood.said(costs[0]))
    lines = [each for each in formulas if isinstance(each, Measure) and type_of(each).kind == "money"]
    if len(lines) == len(formulas) == 1 and holds(asking, "IN_PARTS"):  # a ratio's parts are in its working
        raise clarify("not_used", *(understood.said(each) for each in asking if each.has("IN_PARTS")))
    years = [
        each
        for each in asking
        if not each.has("CUTOFF|NO_YEAR") and any(time.meant(True).year for time in each.meaning.times)
    ]
    if years and not any(isinstance(each, When) or is_a_report(each) for formula in formulas for each in walk(formula)):
        raise clarify("not_used", understood.said(years[0]))


def _is_an_unasked_verdict(understood: Understood, formulas: list[Node]) -> bool:
    """A question that opens with no "is" or "did", and asks what, which or how much, wants no yes or no."""
    verdicts = [not (isinstance(each, Each) or is_a_view(each)) and type_of(each).kind == "truth" for each in formulas]
    marks = {mark for clause in understood.clauses for each in clause.everything() for mark in each.marks}
    is_open = any(
        word.has("what|whats|#how_much|#how_many|#which") and not after.has("about|if")
        for word, after in pairwise([*understood.asking, NOTHING])
    )
    questions = [each for each in parted(understood.asking, "STOP") if each[-1].word == "?"]
    ends_with_what = bool(questions) and questions[-1][0].has("what|whats") and not holds(questions[-1][:2], "about|if")
    return (any(verdicts) and is_open and not marks & {"yes_no", "any"}) or (all(verdicts) and ends_with_what)


def check_its_remarks(understood: Understood, formulas: list[Node]) -> None:
    """What was passed over as a remark may not hold the only fiscal year, yearly rate or arithmetic."""
    tokens, nodes = understood.tokens, [each for formula in formulas for each in walk(formula)]
    is_filed = any(catalogue.metric(each).is_filed for each in _measures_in(formulas))
    fiscal = [each for each in tokens if any(time.meant(False).form == "fiscal_year" for time in each.meaning.times)]
    if fiscal and is_filed and not any(isinstance(each, When) for each in nodes):
        raise clarify("not_used", understood.said(fiscal[0]))
    yearly = [each for each in tokens if each.has("#annualized|#cagr") and each not in understood.asking]
    if yearly and all(map(is_a_view, formulas)) and not any(name in text_of(formulas[0]) for name in _YEARLY):
        raise clarify("not_used", understood.said(yearly[0]))
    signs = (
        sign
        for first, sign, second in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if first.has("VALUE") and sign.has("MINUS|LESS|DIVIDED") and second.has("VALUE")
    )
    if (sign := next(signs, None)) and all(is_a_view(each) and not is_a_report(each) for each in formulas):
        raise clarify("not_used", understood.said(sign))


def check_its_ratios(understood: Understood, formulas: list[Node]) -> None:
    """A line may be named only as an input, but a ratio that is named is asked for, unless the question defines it."""
    views = [each for each in formulas if isinstance(each, Call) and is_a_view(each)]
    if any(each.function != "filings" or each.option("action") for each in views) or holds(
        understood.asking, "DEFINED"
    ):
        return
    given = _measures_in(formulas)
    for token in understood.asking:
        name = token.meaning.measure or ""
        metric = catalogue.find(name)
        is_a_ratio = metric and metric.topic in ("fundamentals", "valuation") and metric.unit in ("fraction", "ratio")
        wanted = (
            _measures_in([parse_input(DEFINED[name])])
            if name in DEFINED
            else {metric.name}
            if metric and is_a_ratio
            else set()
        )
        if not all(any(each in other for other in given) for each in wanted):
            raise clarify("not_used", understood.said(token))


def _measures_in(formulas: list[Node]) -> set[str]:
    return {each.name for formula in formulas for each in walk(formula) if isinstance(each, Measure)}


def check_a_follow_up(understood: Understood, formulas: list[Node], earlier: list[str]) -> None:
    """Its words are few, so each counts, and it asks for something new."""
    if understood.pointers:
        raise clarify("not_understood", *map(understood.said, understood.pointers))
    tokens = understood.tokens
    if holds(tokens, "use|using") and _are_inputs(_measures_in(formulas), earlier):
        raise clarify("not_used", "use")  # after a return on equity, "use closing equity" asks for no equity
    is_open = any(isinstance(each, Call) and each.function in ("news", "filings", "brief") for each in formulas)
    may_repeat = any(each.has("again|repeat|#when") or "dividends" in each.meaning.terms for each in tokens)
    if list(map(text_of, formulas)) == earlier and not may_repeat and (not is_open or holds(tokens, "TIME")):
        raise clarify("nothing_new")


def _are_inputs(names: set[str], earlier: list[str]) -> bool:
    asked = _measures_in([parse_input(each) for each in earlier])
    definitions = " ".join(catalogue.metric(each).definition or "" for each in asked)
    return bool(names) and all(each in definitions for each in names)
