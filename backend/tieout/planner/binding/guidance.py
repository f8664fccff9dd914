"""A figure as the company guided to it, or its result against that."""

from typing import TYPE_CHECKING

from tieout.domain import catalogue
from tieout.domain.formula.nodes import Measure, Node, call
from tieout.domain.meaning import Phrase, Time
from tieout.planner.binding.loops import Bound
from tieout.planner.outcomes import unused
from tieout.planner.spans import LAST_QUARTER, LAST_YEAR

if TYPE_CHECKING:
    from tieout.planner.binding.binder import Binder


def guided(binder: "Binder", phrase: Phrase, bound: Bound) -> Node:
    is_held, end = "against_guidance" in phrase.marks, phrase.terms.get("end")
    own = phrase.without("guidance", "end", "against_guidance", "missed", "yes_no")
    is_this_year = any(each.calendar == "ytd" for each in own.times)
    horizon = "year" if is_this_year else None if own.has_period else own.unit
    if is_held and not own.has_period:
        own = own.but(times=(Time.of(LAST_YEAR if own.unit == "year" else LAST_QUARTER),), unit=None)
    elif horizon:
        own = own.but(unit=None, times=())
    if own.steps & {"growth", "move"} and (metric := catalogue.find(own.measure or "")) and metric.grows:
        own = own.without("growth", "move").but(measure=f"{metric.name}_growth", sign=0)
    result = binder.figure(own, bound, True)
    if not (isinstance(result, Measure) and catalogue.metric(result.name).scope == "fiscal"):
        raise unused(phrase, "step")
    guidance = call("guidance", result, end=end, horizon=None if is_held else horizon)
    if not is_held:
        return guidance
    return (
        call("<" if "missed" in phrase.marks else ">", result, guidance)
        if "yes_no" in phrase.marks
        else call("-", result, guidance)
    )
