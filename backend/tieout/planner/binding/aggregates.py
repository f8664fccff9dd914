"""Sums, means and medians over companies, periods or days."""

from dataclasses import replace
from typing import TYPE_CHECKING

from tieout.domain import catalogue
from tieout.domain.formula import type_of
from tieout.domain.formula.nodes import Each, Items, Measure, Node, When, call
from tieout.domain.meaning import Phrase
from tieout.domain.period import Period
from tieout.english.grammar.senses import says
from tieout.planner.asking import is_a_run
from tieout.planner.binding.leaves import leaf_of
from tieout.planner.binding.loops import Bound, has_a_list, kinds_of, looped, one_loop
from tieout.planner.binding.parts import listed
from tieout.planner.measures import MOVES, is_of_filings
from tieout.planner.outcomes import unused

if TYPE_CHECKING:
    from tieout.planner.binding.binder import Binder


def gathered(binder: "Binder", gather: str, phrase: Phrase, bound: Bound, in_arithmetic: bool) -> Node:
    inner, metric = phrase.without(gather, "weak_sum", "percent"), catalogue.find(phrase.measure or "")
    inner = inner.marked("percent") if "percent" in phrase.marks and phrase.steps & MOVES else inner
    inner = inner.marked("gathered") if gather != "sum" else inner
    if phrase.operator == "list" and (gather == "sum" or not has_a_list(binder, phrase)):
        whole = inner.but(operator="+")
        if gather != "sum":
            return call(gather, Items(tuple(binder.figure(each, bound, True) for each in listed(inner))))
        return binder.figure(whole.but(steps=whole.steps | {"sum"}).marked("weak_sum"), bound)
    is_a_balance = bool(metric and metric.is_a_balance) or (phrase.operator in ("+", "-") and is_of_filings(phrase) and in_arithmetic)
    is_one_period = "lent" in phrase.marks or "opening" in phrase.marks or (len(phrase.times) < 2 and not any(each.meant(True).form in ("range", "fiscal_run", "trailing", "since") and not each.fiscal.startswith("last_1_") for each in phrase.times))
    if gather == "mean" and is_a_balance and is_one_period and (len(phrase.subjects) < 2 or in_arithmetic) and (in_arithmetic or phrase.unit != "quarter"):
        return call("average", binder.figure(inner.without("opening"), bound, True))
    if inner.steps & MOVES and phrase.times and (phrase.unit or "a_year" in phrase.marks or len(phrase.subjects) == 1):
        inner = inner.marked("each").without("a_year") if "cagr" not in inner.steps else inner
    elif gather != "sum" and (phrase.unit or (not phrase.has_period and len(phrase.subjects) == 1 and phrase.subjects[0][0] != "@" and is_of_filings(phrase) and "defined" not in phrase.marks and not (metric and metric.name in ("share_count", "basic_shares")))):
        inner = inner.marked("wants_a_run")
    if gather == "sum" and len(phrase.subjects) > 1 and says(phrase, "across_companies"):
        return call("sum", looped(lambda inside: binder.figure(inner, inside, True), bound))
    is_across = says(phrase, "across_companies") or "all" in phrase.marks
    loop = one_loop(lambda inside: binder.figure(inner, inside, True), bound, True if "of_a_run" in phrase.marks and is_a_run(inner) else False if is_across and not is_a_run(inner) else None) if not ("of_a_run" in phrase.marks and not is_a_run(inner)) else None
    if loop:
        variable, among, body = loop
        if gather == "sum" and (type_of(body, kinds_of(bound) | {variable: "period" if variable in "pqrtu" else "subject"}).kind not in ("money", "price", "shares", "number") or (variable in "pq" and metric and metric.is_a_balance)):
            if "weak_sum" in phrase.marks or (metric and metric.name in catalogue.RETURNS and variable not in "pq"):
                return binder.figure(inner, bound)
            raise unused(phrase, "sum")
        return call(gather, Each(body, ((variable, among),)))
    if metric and metric.scope == "day" and gather != "sum":
        return over_days(binder, gather, inner, bound)
    if gather == "sum" or (metric and metric.name.startswith(("average", "share_count", "basic_shares"))) or "defined" in phrase.marks:
        return binder.figure(inner, bound, in_arithmetic)  # "total capex in 2024"
    raise unused(phrase, gather)


def over_days(binder: "Binder", statistic: str, phrase: Phrase, bound: Bound) -> Node:
    own = {"close": {"high": "high", "low": "low", "mean": "average_close", "median": "median_close"}, "volume": {"mean": "average_volume"}}  # fmt: skip
    phrase = phrase.but(unit=None).without("trend")
    if name := own.get(phrase.measure or "", {}).get(statistic):
        return leaf_of(binder, phrase.but(measure=name), bound)
    leaf = leaf_of(binder, phrase, bound)
    if not isinstance(leaf, Measure) or (isinstance(leaf.period, When) and leaf.period.period.is_day):
        raise unused(phrase, statistic)
    default = Period.last(5 if catalogue.metric(leaf.name).topic == "valuation" else 1, "year")
    return call(f"daily_{statistic}", replace(leaf, period=leaf.period or When(default)))
