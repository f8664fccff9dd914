"""The formulas that answer one clause: figures, a verdict or a choice."""

from typing import TYPE_CHECKING

from tieout.domain import catalogue
from tieout.domain.formula.nodes import Node
from tieout.domain.meaning import Phrase
from tieout.english.grammar.senses import says
from tieout.planner.asking import GATHERS, as_asked, is_a_run, is_a_test
from tieout.planner.binding.loops import has_a_list, looped
from tieout.planner.binding.parts import listed
from tieout.planner.measures import BUNDLES, MOVES, is_of_filings, settled
from tieout.planner.outcomes import clarify

if TYPE_CHECKING:
    from tieout.planner.binding.binder import Binder


def formulas(binder: "Binder", phrase: Phrase) -> list[Node]:
    phrase = _summed(as_asked(settled(phrase)))
    if phrase.measure in BUNDLES and not phrase.test and not phrase.rank:
        phrase = phrase.but(measure=None, operator="list", parts=tuple(Phrase(measure=each) for each in BUNDLES[phrase.measure]))
    if phrase.operator == "list" and not (phrase.test or phrase.steps & {"gap", "ratio", "sum"} or phrase.rank and "sorted" not in phrase.marks) and not (phrase.steps & set(GATHERS) and not has_a_list(binder, phrase)):
        return [each for part in listed(phrase) for each in formulas(binder, part)]
    if is_a_test(phrase) and not phrase.marks & {"how_much"} and "ratio" not in phrase.steps and not _wants_the_margin(phrase):
        return [looped(lambda bound: binder.verdict(phrase, bound), {})]
    if phrase.rank and has_a_list(binder, phrase, True):
        margin = [looped(lambda bound: binder.figure(phrase.but(rank=None, steps=phrase.steps | {"gap"}).without("how_much"), bound), {})] if "how_much" in phrase.marks and "which" in phrase.marks and len(phrase.subjects) == 2 else []
        return [looped(lambda bound: binder.pick(phrase, bound), {}), *margin]
    if phrase.operator == "share" and phrase.parts[0].operator == "list" and "sum" not in phrase.parts[0].steps | phrase.steps:
        each_alone = [phrase.but(parts=(part.placed_like(phrase.parts[0]), phrase.parts[1])) for part in phrase.parts[0].parts]
        return [looped(lambda bound, one=one: binder.figure(one, bound), {}) for one in (phrase, *each_alone)]
    if len(phrase.times) == 2 and "versus" in phrase.marks and not phrase.steps and is_of_filings(phrase) and len(phrase.subjects) == 1:
        phrase = phrase.but(steps=frozenset({"move"}))
    ways = [phrase.without("percent").marked("dollars"), phrase.without("dollars").marked("percent")] if _is_either_move(phrase) else [phrase]
    if {"yearly", "sequential"} <= phrase.marks:
        ways = [phrase.without("yearly").marked("percent"), phrase.without("sequential").marked("percent")]
    return list(dict.fromkeys(looped(lambda bound, way=way: binder.figure(way, bound), {}) for way in ways))


def _summed(phrase: Phrase) -> Phrase:
    """What was spent or earned over several periods is their sum."""
    metric = catalogue.find(phrase.measure or "")
    is_a_flow = metric and metric.is_filed and metric.unit == "money" and not metric.is_a_balance
    is_of_each = phrase.steps or phrase.unit or phrase.marks & {"each", "trend", "always", "ever", "any", "picks_time", "when", "how_many", "all", "a_year"}
    if not is_a_flow or is_of_each or len(phrase.times) != 1 or not is_a_run(phrase):
        return phrase
    is_a_half = phrase.times[0].meant(False).form == "half" or says(phrase, "a_half")
    if is_a_half or phrase.marks & {"spend", "accrues", "how_much"}:
        return phrase.but(steps=frozenset({"sum"})).marked("weak_sum", "of_a_run")
    if phrase.test:
        raise clarify("one_period")
    return phrase


def _is_either_move(phrase: Phrase) -> bool:
    """ "How much did it rise?" may want the sum or the rate, so both are given."""
    is_open = phrase.steps & MOVES == {"move"} and not phrase.marks & {"percent", "dollars", "points", "basis_points"}
    is_open |= phrase.steps & MOVES == {"growth"} and "how_much" in phrase.marks and "percent" not in phrase.marks and "dollars" not in phrase.marks
    is_open |= bool(phrase.steps & MOVES) and {"percent", "dollars"} <= phrase.marks
    return bool(is_open and len(phrase.subjects) == 1 and not phrase.steps & {*GATHERS, "gap"} and not phrase.marks & {"each", "a_year"} and not phrase.rank and not phrase.test)


def _wants_the_margin(phrase: Phrase) -> bool:
    asks = phrase.marks & {"points", "basis_points", "percent", "dollars"} and not phrase.marks & {"yes_no", "which", "any"}
    return bool(asks and phrase.test and not phrase.test.other.number and len(phrase.subjects) < 2)
