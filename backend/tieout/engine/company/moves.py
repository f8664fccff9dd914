"""Accounts for a move: the market's part, the industry's and the company's own, and the days that mattered."""

from concurrent.futures import Future
from dataclasses import replace
from datetime import date
from functools import reduce

import numpy as np

from tieout.domain import periods
from tieout.domain.errors import MissingData, TieoutError, Withheld
from tieout.domain.facts import Fact
from tieout.domain.notices import Notice
from tieout.domain.period import Period
from tieout.domain.replies import Mark, MoveReply, Quotation
from tieout.domain.symbols import PEERS_SUFFIX
from tieout.engine import charts
from tieout.engine.company import news
from tieout.engine.company.filings import ROUTINE, as_quotation
from tieout.engine.evaluator import computed, day_scopes, gather, on_day, window_scopes
from tieout.engine.inputs import Scope, Terms, benchmark_of, best_series, like_series
from tieout.engine.market import Call
from tieout.engine.maths import Series, moves
from tieout.engine.peer_choice import choose
from tieout.engine.windows import TradingWindow, trading_day
from tieout.sources.history import History
from tieout.sources.web import in_background

ESTIMATION_DAYS, FEWEST_DAYS = 252, 60
MOST_DAYS, HEADLINES_A_DAY = 3, 3
MATTERS = 1 / 3  # of the largest day's move


def explain(call: Call, written: str, period: str, terms: Terms, chart: bool) -> MoveReply:
    periods.resolve(period, call.as_of)
    histories = call.histories([written], [terms.benchmark or "SPY"])
    scopes = (
        _one_day(call, histories, period, terms)
        if Period(period).is_day
        else window_scopes(call, histories, period, terms)
    )
    if not scopes:
        return call.reply(MoveReply)
    scope, days = scopes[0], _days_that_mattered(scopes[0])
    # The sources are slow, so they are asked while the rest is worked out.
    pending = [in_background(lambda: _filings(scope, days)), in_background(lambda: _headlines(scope, days))]
    gather(scope, ["total_return", "end_close"])
    market, peers = None, []
    try:
        market = _market(scope)
        peers = _split(scope, market, Period(period).is_day)
    except Withheld as reason:
        call.withhold(scope.history.symbol, "market_part", str(reason))
    for day in days:
        for history in filter(None, [scope.history, market]):
            gather(on_day(replace(scope, history=history), day), ["day_return"], optional=True)
    drawn, on_total = [], not any(fact.params.get("basis") == "price" for fact in call.facts.values())
    if chart and not Period(period).is_day:
        drawn.append(
            charts.line_chart(
                call, [scope.history, *filter(None, [market]), *peers[:4]], scope.days, "normalized", on_total
            )
        )
        drawn[0].marks = [Mark(day=day, label="A day that mattered") for day in days]
    call.quotations += [each for future in pending for each in _result(call, future)]
    reply = call.reply(MoveReply)
    reply.benchmark, reply.peers = market.symbol if market else None, [each.symbol for each in peers]
    reply.days, reply.charts = days, drawn
    return reply


def _one_day(call: Call, histories: list[History], period: str, terms: Terms) -> list[Scope]:
    """From the close before it."""
    found = []
    for scope in day_scopes(call, histories, period):
        if scope.history.position(scope.days.last) < 1:
            raise MissingData(
                "no_data", f"{scope.history.symbol} has no close before {scope.days.last}. Name a later day."
            )
        day = scope.days.last
        before = scope.history.day(trading_day(scope.history, day - periods.DAY, latest=False))
        found.append(replace(scope, period=f"range:{before}..{day}", days=TradingWindow(before, day, day), terms=terms))
    return found


def _days_that_mattered(scope: Scope) -> list[date]:
    closes = scope.history.series("close", scope.days.first, scope.days.last)
    sizes = np.abs(closes.values[1:] / closes.values[:-1] - 1)
    after_holes = np.searchsorted(closes.days, closes.missing)
    sizes[after_holes[after_holes < len(closes)] - 1] = 0  # that move is not one day's
    largest = np.argsort(-sizes, kind="stable")[:MOST_DAYS]
    return [closes.day(place + 1) for place in largest if sizes[place] >= MATTERS * sizes[largest[0]]]


def _market(scope: Scope) -> History:
    if scope.history.listing.kind == "index" or scope.history.symbol == "SPY":
        raise Withheld("it is itself a measure of the market")
    market, days = benchmark_of(scope)
    if (days.first, days.last) != (scope.days.first, scope.days.last):
        raise Withheld(f"its benchmark, {market.symbol}, did not trade on the window's first or last day")
    gather(replace(scope, history=market, facts={}), ["total_return"], optional=True)
    return market


def _split(scope: Scope, market: History, is_one_day: bool) -> list[History]:
    """Returns the peers that stood for the industry."""
    history, days = scope.history, scope.days
    start = history.day(max(history.position(days.first) - ESTIMATION_DAYS, 0))
    peers = _peers(scope, start)
    series = like_series([history, market], start, days.last, dividends=not is_one_day) + [
        best_series(each, start, days.last) for each in peers
    ]
    common = reduce(np.intersect1d, (each.days for each in series))
    edge = int(np.searchsorted(common, np.datetime64(days.first)))
    if edge < FEWEST_DAYS:
        raise Withheld("too few trading days lie before the window to estimate how it follows the market")
    prices = np.array([each.values[np.searchsorted(each.days, common)] for each in series])
    rows = [(each.symbol, each.column, values) for each, values in zip(series[:2], prices, strict=False)]
    rows += [(history.symbol + PEERS_SUFFIX, "equally_weighted", moves.equally_weighted(prices[2:]))] if peers else []
    before, during = (
        [Series(symbol, column, common[span], values[span]) for symbol, column, values in rows]
        for span in (slice(edge + 1), slice(edge, None))
    )
    earlier = replace(
        scope, period=f"range:{before[0].day(0)}..{before[0].day(-1)}", days=replace(days, cut_short=False)
    )
    betas: list[Fact] = [
        computed(earlier, name, before) for name in ("market_beta", "peers_beta", "industry_beta")[: 3 if peers else 1]
    ]
    inputs: list[Series | Fact] = [*during[:2], betas[0], *during[2:], *betas[1:]]
    basis = "total" if series[0].column == "adjusted" else "price"
    gather(scope, [f"{basis}_return"])
    for name in ("market_part", "industry_part", "own_part") if peers else ("market_part", "own_part"):
        computed(scope, name, inputs, {"basis": basis, **({"one_day": True} if is_one_day else {})})
    return peers


def _peers(scope: Scope, start: date) -> list[History]:
    """Chosen as they stood when the window began. The sector stands in only where the industry has none."""
    apart = replace(scope, call=scope.call.apart(), days=TradingWindow(start, scope.days.first, start), facts={})
    try:
        group = choose(apart, []).group
    except MissingData:
        return []
    symbols = [peer.symbol for peer in group.peers if peer.reason == "industry"] or [
        peer.symbol for peer in group.peers
    ]
    ends = (np.datetime64(scope.days.first), np.datetime64(scope.days.last))
    peers = [each for each in map(scope.call.history, symbols) if np.isin(ends, each.days).all()]
    for each in peers:
        scope.call.use(each, scope.days.first, scope.days.last)
    return peers


def _filings(scope: Scope, days: list[date]) -> list[Quotation]:
    listing, library = scope.history.listing, scope.call.market.library
    if listing.kind != "equity":
        return []
    last = min(max(days) + 4 * periods.DAY, scope.call.as_of)  # one accepted in the evening is dated the next day
    fetched = library.filings(listing.symbol, last, since=min(days) - 5 * periods.DAY)
    scope.call.warnings += fetched.warnings
    return [
        as_quotation(listing, each).model_copy(update={"trading_day": each.trading_day or each.filed})
        for each in fetched.value
        if (each.trading_day or each.filed) in days and not ROUTINE.fullmatch(each.form)
    ]


def _headlines(scope: Scope, days: list[date]) -> list[Quotation]:
    """Those from the close before each day to its own."""
    history, found = scope.history, []
    befores = {day: history.day(history.position(day) - 1) for day in days}
    every = news.headlines(scope.call, history.listing, min(befores.values()), max(days), news.MOST_FETCHED)
    for day, before in befores.items():
        own = [each for each in every if each.trading_day and before < each.trading_day <= day]
        found += [each.model_copy(update={"trading_day": day}) for each in own[-HEADLINES_A_DAY:]]
    return found


def _result(call: Call, future: "Future[list[Quotation]]") -> list[Quotation]:
    """A source that fails costs only its own part."""
    try:
        return future.result()
    except TieoutError as error:
        if error.code not in ("no_filings", "not_a_filer"):
            call.warnings.append(Notice.of(error))
        return []
