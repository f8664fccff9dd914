"""The formulas that answer one clause: figures, a verdict or a choice."""

from functools import partial
from typing import TYPE_CHECKING

from tieout.domain import catalogue
from tieout.domain.formula.nodes import Node
from tieout.domain.meaning import Phrase
from tieout.domain.parts import is_a_part
from tieout.english.grammar.senses import says
from tieout.planner.asking import GATHERS, as_asked, is_a_run, is_a_test
from tieout.planner.binding.loops import has_a_list, looped
from tieout.planner.binding.parts import listed, parts_of
from tieout.planner.measures import BUNDLES, MOVES, is_of_filings, settled
from tieout.planner.outcomes import clarify

if TYPE_CHECKING:
    from tieout.planner.binding.binder import Binder


def formulas(binder: "Binder", phrase: Phrase) -> list[Node]:
    phrase = _summed(as_asked(settled(phrase)))
    if phrase.measure in BUNDLES and not phrase.test and not phrase.rank:
        phrase = phrase.but(
            measure=None, operator="list", parts=tuple(Phrase(measure=each) for each in BUNDLES[phrase.measure])
        )
    if (
        phrase.operator == "list"
        and "versus" in phrase.marks
        and "market_cap" in phrase.parts[0].hints
        and len(phrase.parts) == 2
    ):
        phrase = phrase.but(operator="share")  # "how big is its goodwill against its equity?"
    if phrase.operator == "list" and _is_of_each_part(binder, phrase):
        return [each for part in listed(phrase) for each in formulas(binder, part)]
    if (
        is_a_test(phrase)
        and "how_much" not in phrase.marks
        and "ratio" not in phrase.steps
        and not _wants_the_margin(phrase)
    ):
        return [looped(partial(binder.verdict, phrase), {})]
    if phrase.rank and "ratio" not in phrase.steps and has_a_list(binder, phrase, True):
        gap = phrase.but(rank=None, steps=phrase.steps | {"gap"}).without("how_much")
        is_of_two = len(phrase.subjects) == 2 or (len(phrase.subjects), len(phrase.times)) == (1, 2)
        is_by_how_much = "how_much" in phrase.marks and phrase.marks & {"which", "points", "basis_points"} and is_of_two
        return [
            looped(partial(binder.pick, phrase), {}),
            *([looped(partial(binder.figure, gap), {})] if is_by_how_much else []),
        ]
    return list(dict.fromkeys(looped(partial(binder.figure, each), {}) for each in _ways_to_give(phrase)))


def _is_of_each_part(binder: "Binder", phrase: Phrase) -> bool:
    if phrase.test or phrase.steps & {"gap", "ratio", "sum"} or (phrase.rank and "sorted" not in phrase.marks):
        return False
    return not phrase.steps & set(GATHERS) or has_a_list(binder, phrase)


def _ways_to_give(phrase: Phrase) -> list[Phrase]:
    """Where the words allow two figures, both are given."""
    if phrase.operator == "share" and _is_the_dividends_part(*phrase.parts):
        whole = parts_of(phrase)[1].without("dividends")
        points = whole.but(measure="dividend_return")
        return [points, phrase.but(parts=(points, whole))]
    if (
        phrase.operator == "share"
        and phrase.parts[0].operator == "list"
        and "sum" not in phrase.parts[0].steps | phrase.steps
    ):
        listed_parts, whole = phrase.parts
        return [phrase, *(phrase.but(parts=(part.placed_like(listed_parts), whole)) for part in listed_parts.parts)]
    if phrase.operator == "share" and "dollars" in phrase.marks and not (phrase.steps or phrase.rank or phrase.test):
        return [parts_of(phrase)[0], phrase]  # "how much of it did they keep, in dollars?"
    if (
        phrase.steps == {"of_the_whole"}
        and len(phrase.subjects) == 1
        and not (phrase.rank or phrase.test or phrase.unit)
    ):
        ways = [phrase, phrase.without("of_the_whole", "percent")]
        return ways[::-1] if "dollars" in phrase.marks else ways
    if (
        len(phrase.times) == 2
        and "versus" in phrase.marks
        and not phrase.steps
        and is_of_filings(phrase)
        and len(phrase.subjects) == 1
    ):
        phrase = phrase.but(steps=frozenset({"move"}))
    if {"yearly", "sequential"} <= phrase.marks:
        return [phrase.without("yearly").marked("percent"), phrase.without("sequential").marked("percent")]
    if _is_either_move(phrase):
        ways = [phrase.without("percent").marked("dollars"), phrase.without("dollars").marked("percent")]
        # A company may give only the rate of a part, or of a line of its own.
        return ways[::-1] if any(map(is_a_part, phrase.subjects)) or ":" in (phrase.measure or "") else ways
    return [phrase]


def _is_the_dividends_part(part: Phrase, whole: Phrase) -> bool:
    """As in "how much of its return came from dividends?"."""
    is_spelt_out = [each.measure for each in part.parts] == ["total_return", "price_return"] and part.operator == "-"
    return whole.measure in ("return", "total_return") and (
        is_spelt_out or part.measure in ("dividends", "dividend_return")
    )


def _summed(phrase: Phrase) -> Phrase:
    """What was spent or earned over several periods is their sum."""
    metric = catalogue.find(phrase.measure or "")
    is_a_flow = metric and metric.is_filed and metric.unit == "money" and not metric.is_a_balance
    is_of_each = (
        phrase.steps
        or phrase.unit
        or phrase.marks & {"each", "trend", "always", "ever", "any", "picks_time", "when", "how_many", "all", "a_year"}
    )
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
    is_open |= (
        phrase.steps & MOVES == {"growth"}
        and "how_much" in phrase.marks
        and "percent" not in phrase.marks
        and "dollars" not in phrase.marks
    )
    is_open |= bool(phrase.steps & MOVES) and {"percent", "dollars"} <= phrase.marks
    return bool(
        is_open
        and len(phrase.subjects) == 1
        and not phrase.steps & {*GATHERS, "gap"}
        and not phrase.marks & {"each", "a_year"}
        and not phrase.rank
        and not phrase.test
    )


def _wants_the_margin(phrase: Phrase) -> bool:
    asks = phrase.marks & {"points", "basis_points", "percent", "dollars"} and not phrase.marks & {
        "yes_no",
        "which",
        "any",
    }
    return bool(asks and phrase.test and not phrase.test.other.number and len(phrase.subjects) < 2)
