"""The sentences that give the metrics asked for, on any topic, with any winner, level, or yes or no."""

import re
from collections import defaultdict
from datetime import date

from tieout.domain import catalogue, periods
from tieout.domain.display import listed, show
from tieout.domain.facts import Fact, Problem
from tieout.domain.request import Topic
from tieout.domain.views import View
from tieout.render.text import clauses
from tieout.render.text.draft import Draft
from tieout.render.text.sheet import Sheet, basis_of

MOST_CLAUSES = 6


def asked_of(request: View, *topics: Topic) -> list[str]:
    """The metrics of these topics, or of any, that the evaluator can give."""
    entries = [catalogue.metric(name) for name in request.metrics]
    return [entry.name for entry in entries if entry.is_computed and (not topics or entry.topic in topics)]


def answer(sheet: Sheet, asked: list[str], request: View, draft: Draft) -> None:
    """Where the very figure asked for is withheld, that comes first."""
    metrics = [name for name in dict.fromkeys(common_metric(sheet, name) for name in asked) if sheet.across(name)]
    refusals, is_there = refusals_in(sheet, asked, request), bool(sheet.across(asked[0]))
    # A level or a yes or no belongs to the question's first metric, which may be another topic's.
    is_the_lead = is_there and request.metrics[:1] == asked[:1]
    plain = View(
        name="",
        as_of=request.as_of,
        rank=request.rank if is_there else None,
        tickers=request.tickers,
        benchmark=request.benchmark,
    )
    verdict, found = answers_to(sheet, metrics, request if is_the_lead else plain, draft) if metrics else ("", [])
    if not is_there and refusals:
        found.insert(0, refusals.pop(0))
        if common_metric(sheet, asked[0]) not in metrics:
            draft.unanswered = Problem(code="withheld", message=sheet.sentence(found[0]))
    if found:
        stale = staleness(sheet)
        found[0] = stale + (f"{verdict}, " if verdict and not stale else "") + found[0]
    draft.summary += map(sheet.sentence, [*found, *refusals])


def staleness(sheet: Sheet) -> str:
    """The start of the first sentence, where the data stops before the day asked about."""
    ends = [f"for {sheet.names[fact.symbol]} the data ends on {show(fact)}" for fact in sheet.across("last_day")[:3]]
    return f"{listed(ends)}: " if ends else ""


def closed_days(sheet: Sheet) -> list[str]:
    """A sentence for a day that was asked about and has no close."""
    wanted = {
        day
        for close in sheet.across("close")
        if periods.is_day(close.period) and close.period != periods.LATEST and not sheet.get(close.symbol, "last_day")
        if (day := periods.resolve(close.period, sheet.as_of).end) != close.end
    }
    return [f"There is no close for {periods.long_date(day)}, so this is the last one before it." for day in wanted]


def days_asked(request: View) -> list[str]:
    """Beside "now", a window belongs to the question's other topic, if it has one."""
    if request.and_now:
        return [
            *(() if {"performance", "events", "portfolio"} & set(request.topics) else request.periods),
            periods.LATEST,
        ]
    return request.periods or [periods.LATEST]


def common_metric(sheet: Sheet, metric: str) -> str:
    """The metric, or its stand-in. Returns are compared on price where any symbol lacks a total return."""
    facts, stand_in = sheet.across(metric), catalogue.metric(metric).stand_in
    lacking = len(facts) < len(sheet.across("price_return")) if metric == "total_return" else not facts
    # A currency or a future pays nothing, and "total" would suggest that its interest or roll is counted.
    priced = metric == "total_return" and all(
        sheet.kinds[symbol] in ("currency", "commodity") for symbol in sheet.symbols
    )
    return common_metric(sheet, stand_in) if (lacking or priced) and stand_in else metric


def answers_to(sheet: Sheet, metrics: list[str], request: View, draft: Draft) -> tuple[str, list[str]]:
    """A yes or no, if one was asked for, and the clauses."""
    lead = sheet.across(metrics[0])
    if request.threshold is not None and lead[0].unit != "date":
        judged = [clauses.against_threshold(fact, request) for fact in lead]
        draft.facts += [level for fact in lead for level in clauses.threshold_fact(fact, request)]
        clause = "; ".join(clauses.stated(sheet, [fact]) + words for fact, (words, _) in zip(lead, judged, strict=True))
        # Across a split, the level may be meant on either share basis.
        is_split = lead[0].unit == "price" and sheet.get(lead[0].symbol, "close_as_traded")
        holds = judged[0][1] if request.yes_or_no and len(lead) == 1 and not is_split else None
        rest = (
            answers_to(sheet, metrics[1:], View(name="", as_of=date.min), draft)[1]
            if metrics[1:] and lead[0].start is None
            else []
        )
        return "" if holds is None else clauses.yes_or_no(holds), [clause, *rest]
    if len(sheet.symbols) == 1:
        groups: dict[str, list[Fact]] = defaultdict(list)
        for fact in (fact for name in metrics for fact in sheet.across(name)):
            groups[sheet.when(fact)].append(fact)
        return "", [clauses.stated(sheet, facts) for facts in groups.values()]
    verdict, found = "", []
    for name in metrics[:MOST_CLAUSES]:
        facts, metric, is_lead = sheet.across(name), catalogue.metric(name), name == metrics[0]
        if name == "correlation" and not request.benchmark:
            found.append(pairs_compared(sheet, request))
        elif (
            len({(sheet.when(fact), basis_of(fact), fact.params.get("benchmark")) for fact in facts}) > 1
            or len(facts) == 1
        ):
            few = facts[:MOST_CLAUSES]
            found += (
                [clauses.stated(sheet, [fact]) for fact in few] if basis_of(few[0]) else [clauses.in_turn(sheet, few)]
            )
        elif metric.unit == "date" and metric.scope == "day":
            found.append("; ".join(clauses.stated(sheet, [fact]) for fact in facts[:MOST_CLAUSES]))
        elif not _is_a_contest(facts, request):
            found.append(clauses.side_by_side(sheet, facts))
        else:
            alike = metric.better == catalogue.metric(metrics[0]).better
            rank = request.rank if alike and request.rank else metric.better
            asks = is_lead and request.yes_or_no and len(facts) == 2
            verdict = clauses.yes_or_no(clauses.is_as_ranked(facts, rank)) if asks else verdict
            found.append(clauses.compared(sheet, facts, rank, keep_order=asks))
    return verdict, found


def _is_a_contest(facts: list[Fact], request: View) -> bool:
    """Prices of different shares never are, and outside performance only where a winner is asked for."""
    metric = catalogue.metric(facts[0].metric)
    if metric.unit in ("price", "date") or len({fact.currency for fact in facts}) > 1:
        return False
    return bool(request.rank) or (metric.topic == "performance" and metric.unit != "number")


def pairs_compared(sheet: Sheet, request: View) -> str:
    """Each pair once, from the end that is asked for."""
    place = {symbol: index for index, symbol in enumerate(request.tickers)}
    facts = [
        fact
        for fact in sheet.facts
        if fact.metric == "correlation"
        and place.get(fact.symbol, len(place)) < place.get(str(fact.params["benchmark"]), len(place))
    ]
    return clauses.in_turn(sheet, clauses.ranked(facts, request.rank or "highest")[:3])


def refusals_in(sheet: Sheet, asked: list[str], request: View) -> list[str]:
    """Each figure asked for and withheld, with the reason."""
    found = []
    for name in asked:
        by_reason = defaultdict(list)
        for symbol in sheet.symbols:
            is_benchmark = catalogue.metric(name).relative and (symbol == request.benchmark or sheet.get(symbol, name))
            if (reason := sheet.reasons.get((symbol, name))) and not is_benchmark:
                by_reason[reason].append(sheet.names[symbol])
        for reason, names in by_reason.items():
            judged = (
                ", so all are judged on price returns"
                if name == "total_return" and len(sheet.across("price_return")) > 1
                else ""
            )
            if name == "total_return" and len(names) == 1 and reason.startswith("it is "):
                found.append(f"{names[0]}{reason.removeprefix('it')}{judged}")
            else:
                label = catalogue.metric(name).label
                is_plural = catalogue.metric(name).is_filed and re.search(r"[a-rt-z]s$", label)
                found.append(
                    f"no {label} {'are' if is_plural else 'is'} given for {listed(names, 'or')}: {reason}{judged}"
                )
    return found
