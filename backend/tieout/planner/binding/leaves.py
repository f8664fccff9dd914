"""One measure of one subject over one period. Either may be picked by another phrase."""

from dataclasses import replace
from typing import TYPE_CHECKING

from tieout.domain import catalogue
from tieout.domain.catalogue import Metric
from tieout.domain.formula import type_of
from tieout.domain.formula.nodes import Call, Items, Measure, Node, Symbol, When, call, options_of
from tieout.domain.formula.parser import parse_input
from tieout.domain.meaning import Phrase, Time
from tieout.domain.period import LATEST, TTM
from tieout.english.grammar.senses import says
from tieout.planner import spans
from tieout.planner.asking import as_asked, is_a_test, is_upward
from tieout.planner.binding.loops import Bound, Several, kinds_of, looped
from tieout.planner.measures import DEFINED, settled
from tieout.planner.outcomes import clarify, unused

if TYPE_CHECKING:
    from tieout.planner.binding.binder import Binder

_IDLE_TERMS = frozenset({"chart", "excluded", "dividends", "currency", "benchmark", "span", "order"})


def leaf_of(binder: "Binder", phrase: Phrase, bound: Bound) -> Node:
    if not phrase.measure:
        raise clarify("no_measure")
    if phrase.measure in DEFINED:
        return _defined(binder, parse_input(DEFINED[phrase.measure]), phrase, bound)
    is_of_a_day = len(phrase.times) == 1 and phrase.times[0].meant(False).is_day
    metric = catalogue.find(
        f"day_{phrase.measure}" if is_of_a_day and phrase.measure in ("high", "low") else phrase.measure
    )
    if not metric or not (metric.is_computed or metric.name == "last_report_date") or metric.plural:
        raise clarify("which_measure", phrase.said.get("measure", phrase.measure))
    left = [
        *(phrase.terms.keys() - _IDLE_TERMS),
        *(phrase.marks & {"not", "how_many", "previous"}),
        *phrase.views,
        *(phrase.steps - {"ratio"}),
    ]
    if left and not (
        left == ["how_many"]
        and metric.unit in ("shares", "number", "money", "ratio", "price")
        and not phrase.unit
        and not (metric.unit == "money" and "stock" in phrase.marks)
    ):
        raise unused(phrase, left[0])
    subject = subject_of(binder, phrase, bound)
    benchmark, currency = phrase.terms.get("benchmark"), phrase.terms.get("currency")
    takes_dividends = bool({"performance", "like_pair"} & set(metric.inputs))
    if currency not in (None, "USD") and metric.topic in ("fundamentals", "valuation"):
        raise unused(phrase, "currency")
    if "dividends" in phrase.terms and metric.is_filed and "part" not in phrase.marks:
        raise unused(phrase, "dividends")
    options = {
        "label": phrase.measure.partition(":")[2] or None,
        "benchmark": Symbol(str(benchmark)) if benchmark and metric.relative else None,
        "dividends": False if phrase.terms.get("dividends") == "without" and takes_dividends else None,
        "currency": currency if metric.topic not in ("fundamentals", "valuation") else None,
    }
    return Measure(metric.name, subject, _period(binder, phrase, metric, subject, bound), options_of(options))


def _defined(binder: "Binder", formula: Node, phrase: Phrase, bound: Bound) -> Node:
    if isinstance(formula, Call):
        return replace(formula, arguments=tuple(_defined(binder, each, phrase, bound) for each in formula.arguments))
    return leaf_of(binder, phrase.but(measure=formula.name), bound) if isinstance(formula, Measure) else formula


def subject_of(binder: "Binder", phrase: Phrase, bound: Bound) -> Node:
    key = ("subjects", phrase.subjects, repr(phrase.among))
    if key in bound:
        return bound[key]
    node = selected(binder, phrase.among) if phrase.among else binder.members(phrase)
    if type_of(node).many:
        raise Several(key, node, of_time=False)
    return node


def selected(binder: "Binder", phrase: Phrase) -> Node:
    phrase = as_asked(settled(phrase).marked("which").without("yes_no", "how_many", "how_much"))
    return looped(lambda bound: binder.verdict(phrase, bound) if is_a_test(phrase) else binder.pick(phrase, bound), {})


def _period(binder: "Binder", phrase: Phrase, metric: Metric, subject: Node, bound: Bound) -> Node | None:
    key = ("times", phrase.times, repr(phrase.when), phrase.unit)
    if key in bound:
        return bound[key]
    if phrase.when:
        picked = _picked_time(binder, phrase.when, bound)
        if type_of(picked, kinds_of(bound)).many:
            raise Several(key, picked, of_time=True)
        return picked
    if len(phrase.times) > 1:
        ones = [phrase.but(times=(each,)) for each in phrase.times]
        if any(spans.run_of(each, metric, subject, False) for each in ones):
            raise clarify("one_period")
        raise Several(
            key,
            Items(tuple(When(spans.one_period(each, metric) or (TTM if metric.is_filed else LATEST)) for each in ones)),
            of_time=True,
        )
    if run := spans.run_of(phrase, metric, subject, "wants_a_run" in phrase.marks):
        raise Several(key, run, of_time=True)
    period = spans.one_period(phrase, metric)
    if period and not period.is_fiscal and not metric.is_filed:
        period.window(binder.today)  # one that lies in the future is refused here
    return When(period) if period else None


def _picked_time(binder: "Binder", picker: Phrase, bound: Bound) -> Node:
    picker = settled(picker)
    if picker.measure == "total_return" and picker.subjects and all(each[0] == "^" for each in picker.subjects):
        picker = picker.but(measure="price_return")  # else its lack of dividends would hold for the whole formula
    metric = catalogue.find(picker.measure or "")
    if picker.rank and picker.measure == "close" and picker.unit in (None, "day"):
        metric, picker = (catalogue.metric("high" if is_upward(picker.rank, picker) else "low"), picker.but(rank=None))
    if not picker.has_period and (picker.unit == "year" or says(picker, "a_peak")):
        picker = picker.but(times=(Time.of("max"),))
    if metric and (metric.dated_by or metric.unit == "date") and picker.unit in (None, "day"):
        if picker.test:
            raise unused(picker, "test")
        picked = leaf_of(binder, picker.but(measure=metric.dated_by or metric.name, unit=None, rank=None), bound)
    elif is_a_test(picker):
        picked = binder.verdict(picker.marked("which", "picks_time"), bound)
    else:
        if metric and metric.dated_by:  # "the year it peaked"
            picker = picker.but(rank="highest" if metric.name in ("high", "best_day") else "lowest")
        picked = binder.pick(picker.marked("picks_time"), bound)
    return call("since", picked) if "since" in picker.marks else picked
