"""A figure as the company guided to it, or its result against that."""

from datetime import date
from typing import TYPE_CHECKING

from tieout.domain import catalogue
from tieout.domain.catalogue import LABELLED
from tieout.domain.formula.nodes import Measure, Node, call
from tieout.domain.meaning import Phrase, Time
from tieout.domain.periods import months_before
from tieout.planner.binding.loops import Bound
from tieout.planner.outcomes import unused
from tieout.planner.spans import LAST_QUARTER, LAST_YEAR, shifted

if TYPE_CHECKING:
    from tieout.planner.binding.binder import Binder


def guided(binder: "Binder", phrase: Phrase, bound: Bound) -> Node:
    is_held, end = "against_guidance" in phrase.marks, phrase.terms.get("end")
    own = phrase.without("guidance", "end", "against_guidance", "missed", "yes_no", "gaap")
    is_this_year = any(each.calendar == "ytd" for each in own.times)
    horizon = "year" if is_this_year else None if own.has_period else own.unit
    if is_held and not own.has_period:
        own = own.but(times=(Time.of(LAST_YEAR if own.unit == "year" else LAST_QUARTER),), unit=None)
    elif horizon:
        own = own.but(unit=None, times=())
    if not is_held and not any(map(str.isdigit, own.said.get("times", ""))):
        own = own.but(times=tuple(_coming(each, binder.today) for each in own.times))
    if own.steps & {"growth", "move"} and (metric := catalogue.find(own.measure or "")) and metric.grows:
        own = own.without("growth", "move").but(measure=f"{metric.name}_growth", sign=0)
    if (
        "gaap" in phrase.marks
        and not is_held
        and (metric := catalogue.find(own.measure or ""))
        and metric.unit in LABELLED
    ):
        own = own.but(measure=f"{LABELLED[metric.unit]}:GAAP {metric.label}")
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


def _coming(time: Time, today: date) -> Time:
    """Guidance for "the March quarter" is for the next one, unless the last has only just ended."""
    period = time.meant(True)
    is_old = period.form == "quarter_ended" and date.fromisoformat(period.value) < months_before(today, 6)
    return shifted(time, "+year") if is_old else time
