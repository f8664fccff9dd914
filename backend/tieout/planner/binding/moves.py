"""Change, growth and CAGR, and the two ends that each is counted between."""

from typing import TYPE_CHECKING

from tieout.domain import catalogue
from tieout.domain.formula import type_of
from tieout.domain.formula.nodes import Node, call
from tieout.domain.meaning import Phrase, Time
from tieout.domain.period import LATEST, TTM, Period
from tieout.english.grammar.senses import says
from tieout.planner import spans
from tieout.planner.asking import is_a_run
from tieout.planner.binding.loops import Bound, kinds_of
from tieout.planner.measures import MOVES, is_of_filings, settled

if TYPE_CHECKING:
    from tieout.planner.binding.binder import Binder


def move(binder: "Binder", phrase: Phrase, bound: Bound) -> Node:
    inner = phrase.without(*MOVES, "annualized", "percent", "basis_points", "span", "a_year", "against_before").but(
        sign=0
    )
    first = next((each for each in map(settled, inner.everything()) if each.measure), inner)
    metric = catalogue.find(first.measure or "") or catalogue.metric("revenue" if is_of_filings(first) else "close")
    if not inner.has_period and (lender := next((each for each in inner.parts if each.has_period), None)):
        inner = inner.but(
            times=lender.times, when=lender.when, parts=tuple(each.but(times=(), when=None) for each in inner.parts)
        )
    is_yearly = bool(phrase.steps & {"cagr", "annualized"}) or "a_year" in phrase.marks
    period = inner.times[0].meant(metric.is_filed) if len(inner.times) == 1 else None
    is_each = not is_yearly and len(inner.times) < 2 and _is_of_each_period(phrase, inner, period)

    def at(when: Period | None) -> Node:
        return binder.figure(
            inner.but(times=(Time.of(when),) if when else (), unit=None).without("each", "trend", "wants_a_run"),
            bound,
            True,
        )

    def moved(*figures: Node, **back: float | None) -> Node:
        kind, is_in_percent = type_of(figures[0], kinds_of(bound)).kind, "percent" in phrase.marks
        is_a_rate = kind in ("fraction", "points") and not (is_in_percent and "growth" in phrase.steps)
        is_a_term = phrase.marks & {"defined", "lent", "part"} or kind in ("ratio", "number")
        is_a_sum = phrase.marks & {"dollars", "points", "basis_points"} or (
            phrase.steps & MOVES == {"move"} and not is_in_percent and is_a_term
        )
        name = "change" if is_a_rate or is_a_sum else "cagr" if is_yearly else "growth"
        return call(name, *figures, **back)

    if len(inner.times) == 2 and _is_between_the_two(phrase):
        both = _in_one_year([each.meant(metric.is_filed) for each in inner.times])
        in_order = sorted(both, key=lambda each: (each.form in ("latest", "ttm", "trailing"), each.value or each))
        return moved(*map(at, both if "from_to" in phrase.marks else in_order))
    span = phrase.terms.get("span") or (
        period.length[0]
        if period and period.form == "trailing" and period.length[1] == "year" and metric.is_filed
        else None
    )
    if span and not is_each:
        last = period if "span" in phrase.terms else spans.LAST_YEAR
        return moved(at(last), years=span if span != 1 or is_yearly else None)
    if period and period.form == "on" and metric.scope == "day" and {"verb", "past"} <= phrase.marks:
        return moved(at(spans.shifted(Time.of(period), "-day").meant(False)), at(period))  # "what did it lose on ...?"
    if (
        period
        and not is_each
        and (ends := spans.ends_of(period, metric, binder.today) if period != TTM and period != LATEST else None)
    ):
        return moved(*map(at, ends))
    if is_yearly and "cagr" in phrase.steps and (not period or period.form != "trailing"):
        return moved(at(period or spans.LAST_YEAR), years=3)
    is_yearly = False
    figure = binder.figure(
        inner.but(terms=inner.terms | {"span": phrase.terms["span"]}) if "span" in phrase.terms else inner, bound, True
    )
    return (
        moved(figure, quarters=1 if "sequential" in phrase.marks else None)
        if "sequential" not in phrase.marks or inner.has_period or inner.unit
        else moved(at(spans.LAST_QUARTER), quarters=1)
    )


def _is_of_each_period(phrase: Phrase, inner: Phrase, period: Period | None) -> bool:
    """Over a run, a move is from its first period to its last, unless each one's own is asked for."""
    if phrase.marks & {"each", "wants_a_run"} or (
        phrase.unit == "quarter" and ("trend" in phrase.marks or is_a_run(inner))
    ):
        return True
    has_two_ends = bool(period and period.form in ("range", "fiscal_run"))
    return not has_two_ends and bool(
        "trend" in phrase.marks or (phrase.marks & {"yearly", "sequential"} and is_a_run(inner))
    )


def _in_one_year(periods: list[Period]) -> list[Period]:
    """In "Q4 FY26 over Q3" the bare quarter is of the same year."""
    year = next((each.year for each in periods if each.form == "fiscal_quarter"), None)
    return [Period(f"FY{year}-{each}") if year and each.form == "latest_quarter" else each for each in periods]


def _is_between_the_two(phrase: Phrase) -> bool:
    """ "Growth in 2023 and 2024" is two rates, and "2023 vs 2024" is one."""
    if "each" in phrase.marks or (phrase.marks & {"yearly", "sequential"} and "versus" not in phrase.marks):
        return False
    return not says(phrase, "a_rate_of_growth") or bool(phrase.marks & {"from_to", "versus"})
