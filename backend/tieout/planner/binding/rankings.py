"""The highest and the lowest: which company or period it is, or the value itself."""

from typing import TYPE_CHECKING

from tieout.domain import catalogue
from tieout.domain.formula.nodes import Each, Items, Key, Node, Number, Symbol, call
from tieout.domain.meaning import Phrase, Time
from tieout.english.grammar.senses import says
from tieout.planner.asking import GATHERS, is_upward
from tieout.planner.binding.aggregates import over_days
from tieout.planner.binding.loops import Bound, one_loop
from tieout.planner.binding.parts import listed, parts_of
from tieout.planner.measures import is_of_filings, settled
from tieout.planner.outcomes import unused

if TYPE_CHECKING:
    from tieout.planner.binding.binder import Binder


def pick(binder: "Binder", phrase: Phrase, bound: Bound) -> Node:
    phrase = settled(phrase)
    inner = phrase.but(rank=None).without("count", "place", "order", "own", "how_much")
    of_time = "picks_time" in phrase.marks or "when" in phrase.marks
    if phrase.operator == "list" and not phrase.steps & {"sum", "gap"}:
        return call(
            "max" if _wants_the_highest(phrase, parts_of(inner)[0]) else "min",
            Items(tuple(binder.figure(each, bound) for each in listed(inner))),
        )
    if of_time or (phrase.unit and len(phrase.subjects) == 1 and not phrase.steps & set(GATHERS)):
        inner = inner.marked("wants_a_run", "each")
        inner = (
            inner.but(times=(Time.of("max"),))
            if inner.unit == "year" and not any(each.has_period for each in inner.everything())
            else inner
        )
    elif is_of_filings(inner) and not inner.steps and "spend" in inner.marks and len(inner.subjects) != 1:
        inner = inner.but(steps=frozenset({"sum"})).marked("weak_sum", "of_a_run")
    loop = one_loop(
        lambda inside: binder.figure(inner, inside),
        bound,
        True if of_time else False if len(phrase.subjects) != 1 else None,
    )
    if not loop:
        raise unused(phrase, "rank")
    variable, among, body = loop
    key, count, place = Key(variable, body), phrase.terms.get("count"), phrase.terms.get("place")
    if own := phrase.terms.get("own"):
        ranked = call(
            "rank", Symbol(str(own)), among, key=key, lowest=None if _wants_the_highest(phrase, inner) else True
        )
        return call("==", ranked, Number(place or 1)) if "yes_no" in phrase.marks else ranked
    if count or ("sorted" in phrase.marks and not place):
        return call("top" if _wants_the_highest(phrase, inner) else "bottom", among, key=key, n=count)
    return call("max" if _wants_the_highest(phrase, inner) else "min", among, key=key, place=place)


def _wants_the_highest(phrase: Phrase, inner: Phrase) -> bool:
    return is_upward(str(phrase.terms.get("order", phrase.rank)), settled(inner))


def extreme(binder: "Binder", phrase: Phrase, bound: Bound) -> Node:
    """The highest or lowest value itself, where no company or period is to be named."""
    inner, metric = phrase.but(rank=None), catalogue.find(phrase.measure or "")
    if says(phrase, "a_comparative") and "yes_no" in phrase.marks:
        raise unused(phrase, "rank")  # bigger than what?
    if (
        metric
        and not phrase.steps
        and not phrase.terms.keys() & {"count", "place"}
        and len(phrase.subjects) == 1
        and len(phrase.times) < 2
    ):
        is_up = is_upward(str(phrase.rank), phrase)
        if "idle_rank" in phrase.marks or metric.name in ("high", "low", "best_day", "worst_day", "max_drawdown"):
            is_turned = (metric.name, phrase.rank) in (("best_day", "worse"), ("worst_day", "better"))
            if not is_turned and (metric.name, is_up) not in (("max_drawdown", True), ("high", False), ("low", True)):
                return binder.figure(inner, bound)
        elif metric.scope == "day" and not phrase.unit:
            return over_days(binder, "high" if is_up else "low", inner, bound)
    loop = one_loop(
        lambda inside: binder.figure(inner.marked("wants_a_run") if len(phrase.subjects) == 1 else inner, inside), bound
    )
    if not loop:
        raise unused(phrase, "rank")
    return call(
        "max" if _wants_the_highest(phrase, inner) else "min",
        Each(loop[2], (loop[:2],)),
        place=phrase.terms.get("place"),
    )
