"""Filters and ranks a set of symbols. One whose data falls short is set aside, and shortens no window."""

from collections import Counter

from tieout.domain import catalogue, fiscal, periods
from tieout.domain.display import capitalized, listed
from tieout.domain.errors import InvalidRequest, MissingData
from tieout.domain.facts import Fact
from tieout.domain.replies import Chart, Grid, ScreenReply
from tieout.domain.request import Condition, Rank
from tieout.domain.symbols import MINOR_CURRENCIES
from tieout.engine.company.receipts import fetch_ahead
from tieout.engine.evaluator import gather, on_day
from tieout.engine.inputs import Scope, Terms
from tieout.engine.market import Call
from tieout.engine.tasks import helpers, need_a_window, scopes_of, warn_of_currencies
from tieout.engine.windows import HOLIDAYS, NO_CLOSE, TradingWindow, trading_day, trading_window
from tieout.sources.history import History

MOST_BARS = 25
Figures = dict[str, Fact]


def screen(
    call: Call,
    written: list[str],
    is_named: bool,
    where: list[Condition],
    any_of: bool,
    order_by: list[str],
    rank: Rank | None,
    top: int | None,
    period: str | None,
    terms: Terms,
    chart: bool,
) -> ScreenReply:
    where = [each.model_copy(update={"metric": catalogue.metric(each.metric).name}) for each in where]
    names = list(dict.fromkeys([*(catalogue.metric(name).name for name in order_by), *(each.metric for each in where)]))
    if not names or any(catalogue.metric(name).unit == "date" for name in (names[0], *(each.metric for each in where))):
        raise InvalidRequest("bad_metric", "Give `where` or `metrics`, with a metric that is a number, such as rsi_14.")
    over_a_window = bool(scopes_of(names)["window"])
    period = period or (periods.DEFAULT_PERIOD if over_a_window else periods.LATEST)
    need_a_window(period, call.as_of) if over_a_window else periods.resolve(period, call.as_of)
    histories = call.histories(written, helpers(names, terms))
    fetch_ahead(call, [each.symbol for each in histories], names)
    scopes = _alike(call, histories, period, over_a_window, terms, names[0])
    day = Counter(scope.days.last for scope in scopes).most_common(1)[0][0] if scopes else call.as_of
    figures = {scope.history.symbol: _figures(scope, on_day(scope, day), names) for scope in scopes}
    if _judged_on_price(list(figures.values()), is_named):
        swapped = {"total_return": "price_return"}
        names = list(dict.fromkeys(swapped.get(name, name) for name in names))
        where = [each.model_copy(update={"metric": swapped.get(each.metric, each.metric)}) for each in where]
    judged = _comparable(call, figures, names[0], where)
    lead = catalogue.metric(names[0])
    side = next((each.side for each in where if each.metric == lead.name), None)
    rank = rank or (lead.better if not side else "highest" if side in ("above", "at_least") else "lowest")
    meets = any if any_of and where else all
    judged.sort(key=lambda symbol: lead.size(figures[symbol][lead.name].number), reverse=rank == "highest")
    passed = [symbol for symbol in judged if meets(_holds(each, figures[symbol][each.metric]) for each in where)][:top]
    if over_a_window:
        warn_of_currencies(call, [scope.history for scope in scopes if scope.history.symbol in passed])
    call.used = {symbol: call.used[symbol] for symbol in (*passed, *judged)} | call.used
    reply = call.reply(ScreenReply)
    reply.metrics, reply.passed, reply.failed = (
        names,
        passed,
        [symbol for symbol in judged if symbol not in set(passed)],
    )
    if chart and len(passed) > 2:
        reply.charts = [_bars(call, [figures[symbol][lead.name] for symbol in passed[:MOST_BARS]])]
    return reply


def _alike(
    call: Call, histories: list[History], period: str, over_a_window: bool, terms: Terms, lead: str
) -> list[Scope]:
    """Those whose data reaches as far, at both ends, as any other's."""
    window, scopes = periods.resolve(period, call.as_of), []
    for history in histories:
        call.used.setdefault(history.symbol, history)
        if history.symbol in call.unconverted:
            call.withhold(history.symbol, lead, "there is no exchange rate for it")
            continue
        try:
            if over_a_window:
                days = trading_window([history], window, call.as_of)
            else:
                day = history.day(trading_day(history, window.end, latest=period == periods.LATEST))
                days = TradingWindow(day, day, day)
            scopes.append(Scope(call, history, period, window, days, terms))
        except MissingData as error:
            edge = ("ends", history.day(-1)) if history.day(-1) < window.end else ("starts", history.day(0))
            reason = f"its data {edge[0]} on {periods.long_date(edge[1])}"
            call.withhold(history.symbol, lead, "it lacks a close that is needed" if error.code == NO_CLOSE else reason)
    first = min((scope.days.first for scope in scopes), default=call.as_of)
    last = max((scope.days.last for scope in scopes), default=call.as_of)
    kept = []
    for scope in scopes:
        if scope.days.last < last - HOLIDAYS:
            call.withhold(scope.history.symbol, lead, f"its data ends on {periods.long_date(scope.days.last)}")
        elif scope.days.starts_late and scope.days.first > first + HOLIDAYS:
            call.withhold(scope.history.symbol, lead, f"its data starts on {periods.long_date(scope.days.first)}")
        else:
            call.use(scope.history, scope.days.first, scope.days.last)
            kept.append(scope)
    return kept


def _figures(over_the_window: Scope, last_day: Scope, names: list[str]) -> Figures:
    by_scope = scopes_of(names)
    gather(over_the_window, by_scope["window"] + by_scope["fiscal"])
    gather(over_the_window, ["price_return"] * ("total_return" in names), optional=True)
    gather(last_day, by_scope["day"])
    return last_day.facts | over_the_window.facts


def _judged_on_price(figures: list[Figures], is_named: bool) -> bool:
    """In a named list one price index decides it for all. In a whole folder, a few such are set aside."""
    priced = [each for each in figures if "price_return" in each]
    lacking = sum("total_return" not in each for each in priced)
    return lacking > (0 if is_named else len(priced) / 2)


def _comparable(call: Call, figures: dict[str, Figures], lead: str, where: list[Condition]) -> list[str]:
    """Those that have every figure needed, with prices and sums in one currency."""
    judged = list(figures)
    for name, stated in ((lead, None), *((each.metric, each.currency) for each in where)):
        judged = [symbol for symbol in judged if name in figures[symbol]]
        stated = stated or next((each.currency for each in where if each.metric == name and each.currency), None)
        currencies = Counter(figures[symbol][name].currency for symbol in judged)
        common = (
            stated if stated and None not in currencies else max(currencies, key=currencies.__getitem__, default=None)
        )
        common = next((minor for minor in currencies if MINOR_CURRENCIES.get(minor or "") == common), common)
        for symbol in [symbol for symbol in judged if figures[symbol][name].currency != common]:
            call.withhold(symbol, name, f"its figure is not in {common or 'points'}")
            judged.remove(symbol)
    return judged


def _holds(condition: Condition, fact: Fact) -> bool:
    metric = catalogue.metric(fact.metric)
    level = condition.level * (100 if MINOR_CURRENCIES.get(fact.currency or "", "") == condition.currency else 1)
    value, bound = metric.size(fact.number), metric.size(level)
    return {"above": value > bound, "below": value < bound, "at_least": value >= bound, "at_most": value <= bound}[
        condition.side
    ]


def _bars(call: Call, facts: list[Fact]) -> Chart:
    first = facts[0]
    when = (
        periods.between(first.start, first.end)
        if first.start and first.end
        else periods.describe(first.period, call.as_of)
    )
    if catalogue.metric(first.metric).scope == "fiscal":
        when = fiscal.describe(first, in_full=False)
    return Chart(
        kind="bars",
        title=capitalized(catalogue.metric(first.metric).label),
        subtitle=capitalized(when),
        footer=f"Source: {listed(list(dict.fromkeys(fact.source.partition(': ')[0] for fact in facts)))}.",
        unit="fraction"
        if first.unit in ("fraction", "points")
        else first.unit
        if first.unit in ("price", "money")
        else "number",
        currency=first.currency,
        grid=Grid(
            rows=[first.metric], columns=[fact.symbol for fact in facts], values=[[fact.number for fact in facts]]
        ),
    )
