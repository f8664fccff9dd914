"""The work of `screen_symbols`: its arguments become formulas, and their answers its lists."""

from dataclasses import dataclass
from typing import cast

from tieout.domain import catalogue, fiscal, periods
from tieout.domain.errors import InvalidRequest
from tieout.domain.facts import Gap
from tieout.domain.formula.naming import Namer
from tieout.domain.formula.nodes import Each, Items, Key, Measure, Name, Node, Number, Symbol, When, options_of
from tieout.domain.formula.nodes import call as operation
from tieout.domain.period import Period
from tieout.domain.replies import ScreenReply
from tieout.domain.request import Condition, Rank
from tieout.engine import formulas
from tieout.engine.calculation.chart import bars
from tieout.engine.inputs import Terms
from tieout.engine.market import Call
from tieout.engine.tasks import need_a_window, scopes_of
from tieout.engine.windows import NO_CLOSE

MOST_BARS = 25
_SIGNS = {"above": ">", "below": "<", "at_least": ">=", "at_most": "<="}
_MEMBER = "s"


@dataclass(frozen=True)
class Screen:
    symbols: list[str]
    is_a_folder: bool
    where: list[Condition]
    any_of: bool
    metrics: list[str]
    rank: Rank | None
    top: int | None
    period: str | None
    fiscal_period: str | None
    terms: Terms


def screen(call: Call, asked: Screen, chart: bool) -> ScreenReply:
    tested = [catalogue.metric(each.metric).name for each in asked.where]
    names = list(dict.fromkeys([*(catalogue.metric(name).name for name in asked.metrics), *tested]))
    if not names or any(catalogue.metric(name).unit == "date" for name in (names[0], *tested)):
        raise InvalidRequest("bad_metric", "Give `where` or `metrics`, with a metric that is a number, such as rsi_14.")
    symbols, measures = call.symbols(asked.symbols), _measures(call, asked, names)
    members = Items(tuple(map(Symbol, symbols)))
    loop, lead = ((_MEMBER, members),), measures[names[0]]
    order, passing, *figures = formulas.evaluated(
        call,
        [
            operation(_end_that_leads(asked, names[0]), members, key=Key(_MEMBER, lead)),
            Each(Name(_MEMBER), loop, _test(asked, measures)),
            *(Each(each, loop) for each in measures.values()),
        ],
        screened="folder" if asked.is_a_folder else "list",
    )
    _set_short_data_aside(call, [*order.withheld, *passing.withheld])
    untested = {gap.symbol for gap in passing.withheld}
    judged = [symbol for symbol in cast(list[str], order.answer or []) if symbol not in untested]
    meeting = set(passing.answer or ())
    passed = [symbol for symbol in judged if symbol in meeting][: asked.top]
    columns = [[call.facts[key] for key in each.fact_ids] for each in figures]
    call.used = {symbol: call.used[symbol] for symbol in (*passed, *judged) if symbol in call.used} | call.used
    reply = call.reply(ScreenReply)
    # A total return may have given way to a price return.
    reply.metrics = list(
        dict.fromkeys(own[0].metric if own else name for name, own in zip(names, columns, strict=True))
    )
    reply.passed, reply.failed = passed, [symbol for symbol in judged if symbol not in passed]
    leads = {fact.symbol: fact for fact in columns[0]}
    drawn = chart and bars([leads[each] for each in passed[:MOST_BARS]], Namer(reply.listings, call.as_of))
    reply.charts = [drawn] if drawn else []
    return reply


def _set_short_data_aside(call: Call, gaps: list[Gap]) -> None:
    """To have no close in the period is an error of a formula, but only a gap in a screen."""
    short = {each.message for each in call.errors if each.code in ("no_data", NO_CLOSE)}
    call.errors = [each for each in call.errors if each.message not in short]
    for gap in (gap for gap in gaps if gap.reason in short):
        call.withhold(gap.symbol, gap.metric, gap.reason)


def _measures(call: Call, asked: Screen, names: list[str]) -> dict[str, Measure]:
    """Filed figures are of the fiscal period that is named, and else the latest by the window's end."""
    has_a_window = bool(scopes_of(names)["window"])
    period = Period(asked.period or (periods.DEFAULT_PERIOD if has_a_window else periods.LATEST))
    if has_a_window:
        need_a_window(period, call.as_of)
    named, end = fiscal.as_fiscal(period), periods.resolve(period, call.as_of).end
    latest = Period(fiscal.TRAILING) if end == call.as_of else Period.on(end)
    filed = Period(asked.fiscal_period or (named if Period(named).is_a_fiscal_name else latest))
    benchmark = Symbol(asked.terms.benchmark) if asked.terms.benchmark else None
    options = options_of({"benchmark": benchmark, "dividends": asked.terms.dividends})
    return {
        name: Measure(name, Name(_MEMBER), When(filed if catalogue.metric(name).scope == "fiscal" else period), options)
        for name in names
    }


def _end_that_leads(asked: Screen, name: str) -> str:
    """By default the end that a condition on it asks for, and else the better one. A loss goes by its size."""
    metric = catalogue.metric(name)
    sides = (each.side for each in asked.where if catalogue.metric(each.metric).name == name)
    implied = next(("highest" if side in ("above", "at_least") else "lowest" for side in sides), metric.better)
    return "top" if ((asked.rank or implied) == "highest") != metric.by_size else "bottom"


def _test(asked: Screen, measures: dict[str, Measure]) -> Node | None:
    found: Node | None = None
    for condition in asked.where:
        metric = catalogue.metric(condition.metric)
        level: Node = Number(metric.size(condition.level))
        if condition.currency and metric.unit in ("price", "money"):
            level = operation(metric.unit, level, currency=condition.currency)
        figure = operation("abs", measures[metric.name]) if metric.by_size else measures[metric.name]
        test = operation(_SIGNS[condition.side], figure, level)
        found = operation("or" if asked.any_of else "and", found, test) if found else test
    return found
