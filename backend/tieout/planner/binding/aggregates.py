"""Sums, means and medians over companies, periods or days."""

from dataclasses import replace
from typing import TYPE_CHECKING

from tieout.domain import catalogue
from tieout.domain.formula import type_of
from tieout.domain.formula.nodes import Each, Items, Measure, Name, Node, When, call
from tieout.domain.meaning import Phrase
from tieout.domain.period import Period
from tieout.english.grammar.senses import says
from tieout.planner.asking import has_a_set, is_a_run
from tieout.planner.binding.leaves import leaf_of
from tieout.planner.binding.loops import Bound, has_a_list, kinds_of, looped, one_loop
from tieout.planner.binding.parts import listed
from tieout.planner.measures import MOVES, is_of_filings
from tieout.planner.outcomes import unused
from tieout.planner.spans import LAST_QUARTER, LAST_YEAR

if TYPE_CHECKING:
    from tieout.planner.binding.binder import Binder


def gathered(binder: "Binder", gather: str, phrase: Phrase, bound: Bound, in_arithmetic: bool) -> Node:
    inner, metric = phrase.without(gather, "weak_sum", "percent"), catalogue.find(phrase.measure or "")
    inner = inner.marked("percent") if "percent" in phrase.marks and phrase.steps & MOVES else inner
    inner = inner.marked("gathered") if gather != "sum" else inner
    if gather == "sum" and phrase.operator in ("/", "share") and is_a_run(phrase) and is_of_filings(phrase):
        sums = tuple(
            each.but(steps=each.steps | {"sum"}).marked("of_a_run") for each in phrase.parts
        )  # "each summed over"
        return binder.figure(phrase.without("sum", "weak_sum", "each").but(parts=sums), bound, in_arithmetic)
    if phrase.operator == "list" and (gather == "sum" or not has_a_list(binder, phrase)):
        whole = inner.but(operator="+")
        if gather != "sum":
            return call(gather, Items(tuple(binder.figure(each, bound, True) for each in listed(inner))))
        return binder.figure(whole.but(steps=whole.steps | {"sum"}).marked("weak_sum"), bound)
    if gather == "mean" and _is_an_average_balance(phrase, in_arithmetic):
        return call("average", binder.figure(inner.without("opening"), bound, True))
    if inner.steps & MOVES and phrase.times and (phrase.unit or "a_year" in phrase.marks or len(phrase.subjects) == 1):
        inner = inner.marked("each").without("a_year") if "cagr" not in inner.steps else inner
    elif gather != "sum" and (phrase.unit or _is_of_its_usual_years(phrase)):
        inner = inner.marked("wants_a_run")

    def each(inside: Bound) -> Node:
        return binder.figure(inner, inside, True)

    if gather == "sum" and len(phrase.subjects) > 1 and says(phrase, "across_companies"):
        if metric and metric.unit in ("fraction", "ratio"):
            raise unused(phrase, "sum")  # two companies' combined margin is not the sum of their margins
        return call("sum", looped(each, bound))
    if "of_a_run" in phrase.marks:
        loop = one_loop(each, bound, of_time=True) if is_a_run(inner) else None
    else:
        is_across = (says(phrase, "across_companies") or "all" in phrase.marks) and not is_a_run(inner)
        loop = one_loop(each, bound, of_time=False if is_across else None)
    if loop:
        variable, among, body = loop
        kinds = kinds_of(bound | {variable: Name(variable)})
        is_of_time = kinds[variable] == "period"
        adds_up = type_of(body, kinds).kind in ("money", "price", "shares", "number") and not (
            is_of_time and metric and metric.is_a_balance
        )
        if gather != "sum" or adds_up:
            return call(gather, Each(body, ((variable, among),)))
        if "weak_sum" in phrase.marks or (phrase.measure in catalogue.RETURNS and not is_of_time):
            return binder.figure(inner, bound)
        raise unused(phrase, "sum")
    if metric and metric.scope == "day" and gather != "sum":
        return over_days(binder, gather, inner, bound)
    if (
        gather == "sum"
        or (metric and metric.name.startswith(("average", "share_count", "basic_shares")))
        or "defined" in phrase.marks
    ):
        return binder.figure(inner, bound, in_arithmetic)  # "total capex in 2024"
    raise unused(phrase, gather)


def _is_an_average_balance(phrase: Phrase, in_arithmetic: bool) -> bool:
    """ "Average assets" of one period are the mean of its opening and closing balances."""
    metric = catalogue.find(phrase.measure or "")
    is_a_balance = bool(metric and metric.is_a_balance) or (
        phrase.operator in ("+", "-") and is_of_filings(phrase) and in_arithmetic
    )
    runs = [
        each
        for each in phrase.times
        if each.meant(True).form in ("range", "fiscal_run", "trailing", "since")
        and each.fiscal not in (LAST_YEAR, LAST_QUARTER)
    ]
    is_one_period = bool(phrase.marks & {"lent", "opening"}) or (len(phrase.times) < 2 and not runs)
    return is_a_balance and is_one_period and (in_arithmetic or (len(phrase.subjects) < 2 and phrase.unit != "quarter"))


def _is_of_its_usual_years(phrase: Phrase) -> bool:
    """As in "its average ROE". A count of shares is an average already."""
    is_of_one = len(phrase.subjects) == 1 and not has_a_set(phrase)
    is_an_average = "defined" in phrase.marks or phrase.measure in ("share_count", "basic_shares")
    return is_of_one and not phrase.has_period and is_of_filings(phrase) and not is_an_average


def over_days(binder: "Binder", statistic: str, phrase: Phrase, bound: Bound) -> Node:
    own = {
        "close": {"high": "high", "low": "low", "mean": "average_close", "median": "median_close"},
        "volume": {"mean": "average_volume"},
    }
    phrase = phrase.but(unit=None).without("trend")
    if name := own.get(phrase.measure or "", {}).get(statistic):
        return leaf_of(binder, phrase.but(measure=name), bound)
    leaf = leaf_of(binder, phrase, bound)
    if not isinstance(leaf, Measure) or (isinstance(leaf.period, When) and leaf.period.period.is_day):
        raise unused(phrase, statistic)
    default = Period.last(5 if catalogue.metric(leaf.name).topic == "valuation" else 1, "year")
    return call(f"daily_{statistic}", replace(leaf, period=leaf.period or When(default)))
