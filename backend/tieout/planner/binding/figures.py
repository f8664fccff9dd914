"""A phrase's value: its steps are taken off from the outermost, down to arithmetic and measures."""

from typing import TYPE_CHECKING

from tieout.domain import catalogue
from tieout.domain.formula import type_of
from tieout.domain.formula.nodes import Call, Node, Number, call
from tieout.domain.meaning import Phrase
from tieout.domain.parts import owner_of
from tieout.planner.asking import GATHERS, constant
from tieout.planner.binding.aggregates import gathered
from tieout.planner.binding.comparisons import margin
from tieout.planner.binding.guidance import guided
from tieout.planner.binding.leaves import leaf_of
from tieout.planner.binding.loops import Bound, kinds_of
from tieout.planner.binding.moves import move
from tieout.planner.binding.parts import listed, parts_of
from tieout.planner.binding.rankings import extreme
from tieout.planner.measures import BUNDLES, MOVES, is_of_filings, settled
from tieout.planner.outcomes import clarify, unused

if TYPE_CHECKING:
    from tieout.planner.binding.binder import Binder

DAYS_A_YEAR = 365


def figure(binder: "Binder", phrase: Phrase, bound: Bound, in_arithmetic: bool = False) -> Node:
    phrase = settled(phrase, in_arithmetic)
    node = _unshown(binder, phrase, bound, in_arithmetic)
    kind = type_of(node, kinds_of(bound)).kind if not in_arithmetic else ""
    if "percent" in phrase.marks and kind == "ratio" and isinstance(node, Call):
        return call("share", *node.arguments) if node.function == "/" else call("as_percent", node)
    if "portion" in phrase.marks and kind not in ("fraction", "points", ""):
        raise unused(phrase, "portion")
    return call("as_basis_points", node) if "basis_points" in phrase.marks and kind == "points" else node


def _unshown(binder: "Binder", phrase: Phrase, bound: Bound, in_arithmetic: bool) -> Node:
    steps = phrase.steps
    if "defined" in phrase.marks and phrase.unit == "day":
        phrase = phrase.but(unit=None).without("how_many")  # "as a number of days"
    if back := phrase.terms.get("back"):
        return call("before", binder.figure(phrase.without("back"), bound), quarters=back)
    if "guidance" in steps:
        return guided(binder, phrase, bound)
    if "absolute" in steps:
        return call("abs", binder.figure(phrase.without("absolute"), bound, True))
    if phrase.terms.get("factor") == 4 or any(each.measure == "annualized_volatility" for each in phrase.parts):
        phrase = phrase.without("annualized")
        steps = phrase.steps
    if factor := phrase.terms.get("factor"):
        return call("*", Number(factor), binder.figure(phrase.without("factor"), bound, True))
    if _is_per_day(phrase):
        return call("/", binder.figure(phrase.without("each", "mean").but(unit=None), bound, True), Number(DAYS_A_YEAR))
    if phrase.test:
        return margin(binder, phrase, bound)
    if "gap" in steps and phrase.operator == "-":
        return binder.figure(phrase.without("gap"), bound, in_arithmetic)
    if steps & {"gap", "ratio"} and not (
        steps & {"ratio"} and phrase.operator in ("/", "share") and len(phrase.subjects) < 2
    ):
        return _of_two(binder, phrase, bound)
    if phrase.rank:
        return extreme(binder, phrase, bound)
    if gather := next((each for each in GATHERS if each in steps), None):
        return gathered(binder, gather, phrase, bound, in_arithmetic)
    if steps & MOVES:
        return move(binder, phrase, bound)
    if "of_the_whole" in steps:
        own = phrase.without("of_the_whole")
        whole = own.but(subjects=tuple(dict.fromkeys(map(owner_of, phrase.subjects))))
        return call("share", binder.figure(own, bound, True), binder.figure(whole, bound, True))
    if "annualized" in steps:
        quarter = phrase.without("annualized").but(unit=None if phrase.times else "quarter")
        if not is_of_filings(phrase) or any(
            not (each.meant(True).quarter or "quarter" in each.fiscal) for each in phrase.times
        ):
            raise unused(phrase, "annualized")
        return call("*", binder.figure(quarter, bound, True), Number(4))
    if "per_share" in steps:
        return call("per_share", binder.figure(phrase.without("per_share"), bound, True))
    if phrase.number:
        return constant(phrase.number)
    return _arithmetic(binder, phrase, bound) if phrase.operator else leaf_of(binder, phrase, bound)


def _is_per_day(phrase: Phrase) -> bool:
    """A year's flow, spread over its days."""
    metric = catalogue.find(phrase.measure or "")
    is_of_a_year = all(
        each.meant(True).form in ("fiscal_year", "ttm") or each.fiscal == "last_1_years" for each in phrase.times
    )
    is_a_flow = (
        metric and metric.is_filed and metric.unit == "money" and not (metric.is_a_balance or metric.is_labelled)
    )
    return bool(
        is_a_flow
        and phrase.unit == "day"
        and is_of_a_year
        and phrase.steps <= {"mean"}
        and not (phrase.test or phrase.rank)
    )


def _of_two(binder: "Binder", phrase: Phrase, bound: Bound) -> Node:
    step = "gap" if "gap" in phrase.steps else "ratio"
    inner = phrase.without(step, "percent", "basis_points").but(rank=None)
    if not inner.subjects and inner.parts and len(inner.parts[0].subjects) == 2:
        phrase = inner = inner.but(
            subjects=inner.parts[0].subjects, parts=(inner.parts[0].but(subjects=()), *inner.parts[1:])
        )
    if phrase.operator == "list" and len(phrase.parts) == 2:
        two = listed(inner)
    elif len(phrase.subjects) == 2:
        two = [inner.but(subjects=(each,)) for each in phrase.subjects]
    elif len(phrase.times) == 2:
        are_dated = "no_year" not in phrase.marks or len({len(each.fiscal) for each in phrase.times}) == 1
        times = sorted(phrase.times, key=lambda each: each.fiscal, reverse=True) if are_dated else phrase.times
        two = [inner.but(times=(each,)) for each in times]
    elif (
        len(phrase.times) == 1
        and step == "gap"
        and not phrase.steps & MOVES
        and phrase.operator != "-"
        and phrase.times[0].meant(False).form in ("range", "fiscal_run")
    ):
        return move(binder, inner.marked("dollars").but(steps=inner.steps | {"move"}, unit=inner.unit or "year"), bound)
    elif phrase.operator in ("-", "/", "share") or phrase.steps & MOVES:
        return binder.figure(inner, bound)
    elif phrase.measure in ("price_range", "year_range", "best_and_worst_days"):
        two = [inner.but(measure=each) for each in BUNDLES[phrase.measure]]
    else:
        raise unused(phrase, step)
    left, right = (binder.figure(each, bound, True) for each in two)
    if step == "ratio" and (metric := catalogue.find(inner.measure or "")) and metric.by_size:
        left, right = call("abs", left), call("abs", right)
    if (
        step == "gap"
        and "percent" in phrase.marks
        and type_of(left, kinds_of(bound)).kind not in ("fraction", "points")
    ):
        return call("share", call("-", left, right), right)
    return call("-" if step == "gap" else "/", left, right)


def _arithmetic(binder: "Binder", phrase: Phrase, bound: Bound) -> Node:
    operator, parts = phrase.operator or "", [each.marked("part") for each in parts_of(phrase)]
    if operator not in ("+", "-", "*", "/", "share", "list"):
        raise unused(phrase, "operator")
    if (
        operator in ("+", "-")
        and "per_share" in parts[-1].steps
        and not any(
            "per_share" in each.steps or "eps" in (each.measure or "") or each.measure == "close" for each in parts[:-1]
        )
    ):
        return call(
            "per_share",
            _arithmetic(binder, phrase.but(parts=(*phrase.parts[:-1], phrase.parts[-1].without("per_share"))), bound),
        )
    nodes = [binder.figure(each, bound, True) for each in parts]
    if operator in ("/", "share") and all(
        (metric := catalogue.find(each.measure or "")) and metric.by_size for each in parts
    ):
        nodes = [call("abs", each) for each in nodes]
    if len(set(nodes)) < len(nodes) and operator in ("/", "share", "-"):
        raise clarify("no_measure")
    is_a_bare_number = [each.number is not None and each.number.unit == "plain" for each in parts]
    if (
        operator in ("+", "-")
        and any(is_a_bare_number)
        and {"money", "shares"} & {type_of(each, kinds_of(bound)).kind for each in nodes}
    ):
        raise unused(phrase, "operator")
    whole = nodes[0]
    for part, node in zip(parts[1:], nodes[1:], strict=True):
        # "Less capex and dividends" takes off each.
        terms = _terms_of(node) if operator == "-" and part.operator == "list" else [node]
        for term in terms:
            whole = call("+" if operator == "list" else operator, whole, term)
    return whole


def _terms_of(node: Node) -> list[Node]:
    return (
        [*_terms_of(node.arguments[0]), node.arguments[1]]
        if isinstance(node, Call) and node.function == "+"
        else [node]
    )
