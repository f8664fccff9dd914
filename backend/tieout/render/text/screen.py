"""A screen: which of a set meet the conditions, or come first."""

from collections import defaultdict
from itertools import product
from typing import Any

from tieout.domain import catalogue, fiscal
from tieout.domain.display import listed, show, with_article
from tieout.domain.facts import Fact, Problem
from tieout.domain.replies import ScreenReply
from tieout.domain.request import AnalysisRequest, Condition, Screen
from tieout.render.text import answers, clauses, tables
from tieout.render.text.draft import Draft, Results, ToolCall, given, terms_of
from tieout.render.text.sheet import Sheet, basis_of, label_of

MOST_NAMED, MOST_OTHERS, MOST_WINDOWS = 10, 25, 4
_SIDES = {"at_least": "at or above", "at_most": "at or below"}
_SETS = {
    "tickers": "of these",
    "holdings": "of the holdings",
    "class": "of that class",
    "folder": "in the data folder",
    "folder_stocks": "of the data folder's stocks",
}


def calls(request: AnalysisRequest) -> list[ToolCall]:
    assert request.screen
    arguments = terms_of(request) | given(
        symbols=[symbol for symbol in request.tickers if symbol != request.benchmark]
        if "folder" not in request.screen.among
        else None,
        stocks_only=request.screen.among == "folder_stocks" or None,
        where=[each.model_dump(exclude_none=True) for each in request.screen.conditions],
        any_of=request.screen.any_of or None,
        exclude=request.excluded,
        metrics=answers.asked_of(request),
        rank=request.rank,
        top=request.screen.top,
        chart=request.chart != "none",
    )
    return [ToolCall("screen_symbols", arguments | each, ScreenReply) for each in _periods(request)[:MOST_WINDOWS]]


def _periods(request: AnalysisRequest) -> list[dict[str, Any]]:
    """Each window of prices, with each fiscal period that is named apart from them."""
    is_filed = any(catalogue.metric(name).is_filed for name in request.metrics)
    implied = set(map(fiscal.as_fiscal, request.periods))
    filed = [each for each in request.fiscal_periods if is_filed and each not in implied and not fiscal.is_a_run(each)]
    windows = [given(period=each) for each in request.periods] or [{}]
    reports = [given(fiscal_period=each) for each in filed] or [{}]
    return [window | report for window, report in product(windows, reports)]


def write(request: AnalysisRequest, results: Results) -> Draft:
    draft = Draft()
    for _, reply in results:
        if isinstance(reply, ScreenReply) and reply.metrics and request.screen:
            _write_one(reply, request.screen, request, draft)
    is_over_a_window = any(catalogue.metric(name).scope == "window" for name in answers.asked_of(request))
    if draft.blocks and is_over_a_window and not request.periods:
        draft.summary.append("No window was named, so this covers one year.")
    if len(_periods(request)) > MOST_WINDOWS:
        draft.warnings.append(f"Only the first {MOST_WINDOWS} windows are screened.")
    return draft


def _write_one(reply: ScreenReply, screen: Screen, request: AnalysisRequest, draft: Draft) -> None:
    judged = [*reply.passed, *reply.failed]
    sheet = Sheet([reply], judged, reply.as_of)
    set_aside = _set_aside(reply, set(judged))
    if not judged:
        if set_aside:
            draft.summary.append("None could be judged.")
            draft.unanswered = Problem(code="withheld", message=f"Set aside: {set_aside}.")
        return
    draft.found += reply.passed
    found = _outcome(reply, sheet, screen, draft)
    if "total_return" in request.metrics and "total_return" not in reply.metrics:
        found.append("not all have a total return, so all are judged on price returns")
    if set_aside:
        draft.warnings.append(f"Set aside: {set_aside}.")
        unjudged = list(dict.fromkeys(gap.symbol for gap in reply.withheld if gap.symbol not in judged))
        found += [f"{listed(unjudged[:MOST_NAMED])} could not be judged"] * ("folder" not in screen.among)
    draft.summary += map(sheet.sentence, found)
    draft.warnings += [f"{len(judged)} symbols in the data folder were judged."] * ("folder" in screen.among)
    if reply.passed:
        title = "Those that pass" if screen.conditions else "In order"
        draft.blocks.append(tables.in_rows(sheet, title, reply.metrics, reply.passed))
    if others := reply.failed[: MOST_OTHERS if "folder" not in screen.among else MOST_NAMED]:
        title = "The others" if len(others) == len(reply.failed) else "The next in order"
        draft.blocks.append(tables.in_rows(sheet, title, reply.metrics, others))


def _outcome(reply: ScreenReply, sheet: Sheet, screen: Screen, draft: Draft) -> list[str]:
    facts = sheet.across(reply.metrics[0])
    passed, among = facts[: len(reply.passed)], _SETS[screen.among]
    if not screen.conditions:
        rest = ["the table has the rest"] * (len(passed) > MOST_NAMED)
        return [f"{among}, {_in_order(sheet, passed, facts)}", *rest]
    tests = listed(
        [_condition(sheet, each, reply.metrics, draft) for each in screen.conditions], "or" if screen.any_of else "and"
    )
    if not passed:
        return [f"none {among} had {tests}", _in_order(sheet, facts[:3], facts)]
    names = [sheet.names[fact.symbol] for fact in passed[:MOST_NAMED]] + ["others in the table"] * (
        len(passed) > MOST_NAMED
    )
    figures = (
        []
        if facts[0].metric.endswith("_count") and facts[0].number <= 1
        else [_in_order(sheet, passed, facts, in_short=True)]
    )
    first = ", the first in order," if screen.top and len(passed) == screen.top else ""
    return [f"{among}, {listed(names)}{first} had {tests}", *figures]


def _in_order(sheet: Sheet, shown: list[Fact], everyone: list[Fact], in_short: bool = False) -> str:
    first, metric = shown[0], catalogue.metric(shown[0].metric)
    label = " ".join(filter(None, [label_of(first), sheet.against(first), basis_of(first)]))
    values = listed(
        [f"{show(fact)} for {fact.symbol if in_short else sheet.names[fact.symbol]}" for fact in shown[:MOST_NAMED]]
    )
    falls = metric.size(everyone[0].number) > metric.size(everyone[-1].number)
    order = f", {clauses.extreme(metric, 'highest' if falls else 'lowest')} first," if len(shown) > 1 else ""
    return f"the {label} {sheet.when(first, as_asked=True)}{order} was {values}"


def _condition(sheet: Sheet, condition: Condition, used: list[str], draft: Draft) -> str:
    """The level is the user's own figure, so it becomes a fact."""
    name = catalogue.metric(condition.metric).name
    fact = sheet.across(name if name in used else "price_return")[0]
    label, when = " ".join(filter(None, [label_of(fact), sheet.against(fact)])), sheet.when(fact, as_asked=True)
    if not condition.level and (plain := _with_no_level(sheet, fact, label, condition.side)):
        return f"{plain} {when}"
    words = clauses.bound(fact, condition.level, condition.side, condition.currency or fact.currency)
    about = {
        "symbol": "SCREEN",
        "period": fact.period,
        "unit": fact.unit,
        "currency": condition.currency or fact.currency,
    }
    params = {"metric": fact.metric, "of": words}
    draft.facts.append(
        Fact.about(
            **about, metric="threshold", value=condition.level, params=params, kind="assumption", source="the question"
        )
    )
    return f"{with_article(label)} {'of ' * (not words.startswith(('above', 'below')))}{words} {when}"


def _with_no_level(sheet: Sheet, fact: Fact, label: str, side: str) -> str | None:
    if level := sheet.level_of(fact):
        return f"a close {_SIDES.get(side, side)} the {label_of(level)}"
    if fact.metric.endswith("_count") and side == "above":
        return with_article(catalogue.metric(fact.metric.removesuffix("_count")).label)
    sign = {"above": "positive", "below": "negative"}.get(side)
    return f"a {sign} {label}" if sign and catalogue.metric(fact.metric).signed else None


def _set_aside(reply: ScreenReply, judged: set[str]) -> str:
    reasons: dict[str, str] = {}
    for gap in reply.withheld:
        if gap.symbol not in judged:
            reasons.setdefault(gap.symbol, gap.reason)
    by_reason = defaultdict(list)
    for symbol, reason in reasons.items():
        by_reason[reason].append(symbol)
    return "; ".join(
        f"{listed(symbols[:MOST_OTHERS])} ({reason})" for reason, symbols in list(by_reason.items())[:MOST_OTHERS]
    )
