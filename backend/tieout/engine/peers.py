"""A company beside its peers over one window, with its rank and their median."""

from dataclasses import replace
from functools import partial
from typing import Any

from tieout.domain import catalogue
from tieout.domain.errors import MissingData
from tieout.domain.facts import Fact, Listing, Params
from tieout.domain.replies import Chart, Peer, PeerGroup, PeersReply
from tieout.domain.symbols import PEERS_SUFFIX, canonical_symbol
from tieout.engine import charts
from tieout.engine.company.receipts import fetch_ahead
from tieout.engine.evaluator import computed, gather, on_day, stated, window_scopes
from tieout.engine.inputs import Scope, Terms
from tieout.engine.market import Call
from tieout.engine.peer_choice import Choice, Foresee, choose, look_ahead
from tieout.engine.tasks import helpers, need_a_window, scopes_of, warn_of_currencies
from tieout.english import industries
from tieout.english.directory import listing_of
from tieout.sources.history import History
from tieout.sources.web import in_background

METRICS = [
    "total_return",
    "annualized_volatility",
    "max_drawdown",
    "beta",
    "rsi_14",
    "sma_distance_200",
    "pe_ratio",
    "ps_ratio",
    "ev_to_ebitda",
    "gross_margin",
    "operating_margin",
    "revenue_growth",
]


def compare(
    call: Call,
    written: list[str],
    peers: list[str] | None,
    excluded: list[str],
    period: str,
    metrics: list[str] | None,
    terms: Terms,
    chart: bool,
) -> PeersReply:
    need_a_window(period, call.as_of)
    by_scope = scopes_of(metrics or METRICS)
    groups, drawn, medians = [], list[Chart](), []

    def foresee(symbols: list[str]) -> None:
        """Their statements are downloaded while their prices are. A failure is met again where they are used."""
        if call.market.source.remote and catalogue.needs_statements([*by_scope["day"], *by_scope["fiscal"]]):
            for symbol in symbols:
                in_background(partial(call.market.library.statements, listing_of(symbol), call.as_of))

    foresee(call.symbols([*written, *(peers or ())]))
    for symbol in () if peers else call.symbols(written):
        look_ahead(call, symbol)
    for history in call.histories(written, [*helpers(metrics or METRICS, terms)]):
        try:
            choice = _named(call, history, peers) if peers else _chosen(call, history, period, excluded, foresee)
        except MissingData as error:
            call.fail(error)
            continue
        members = [history, *(call.history(peer.symbol) for peer in choice.group.peers)] if choice else []
        scopes = window_scopes(call, members, period, terms)
        if not choice or len(scopes) < 2 or scopes[0].history is not history:
            continue
        at_hand = {scope.history.symbol for scope in scopes}
        choice.group.peers = [peer for peer in choice.group.peers if peer.symbol in at_hand]
        groups.append(choice.group)
        medians.append(
            Listing(symbol=history.symbol + PEERS_SUFFIX, name=f"{history.symbol} peer median", kind="composite")
        )
        _compare(scopes, by_scope, choice)
        if chart and len(drawn) < charts.MOST_CHARTS:
            drawn.append(
                charts.line_chart(
                    call, [each.history for each in scopes], scopes[0].days, "normalized", terms.dividends
                )
            )
    reply = call.reply(PeersReply)
    reply.groups, reply.charts, reply.listings = groups, drawn, [*reply.listings, *medians]
    return reply


def _chosen(call: Call, history: History, period: str, excluded: list[str], foresee: Foresee) -> Choice | None:
    scopes = window_scopes(call, [history], period, Terms())
    return choose(scopes[0], list(map(canonical_symbol, excluded)), foresee) if scopes else None


def _named(call: Call, subject: History, written: list[str]) -> Choice:
    placings = {each.symbol: industries.placing_of(each.listing) for each in (subject, *call.histories(written))}
    own = placings.pop(subject.symbol)
    if not placings:
        raise MissingData("no_peers", f"None of the peers named for {subject.symbol} has prices. Name others.")
    peers = [
        Peer(symbol=symbol, reason="named", industry=placing and placing.industry)
        for symbol, placing in placings.items()
    ]
    return Choice(
        PeerGroup(
            subject=subject.symbol, industry=own and own.industry, chosen_by="the peers are those named", peers=peers
        ),
        {},
    )


def _compare(scopes: list[Scope], by_scope: dict[str, list[str]], choice: Choice) -> None:
    subject = scopes[0]
    last_days = [on_day(scope, subject.days.last) for scope in scopes]
    over_the_window = [*by_scope["window"], *by_scope["fiscal"]]
    if "total_return" in by_scope["window"]:
        over_the_window.append("price_return")
    fetch_ahead(subject.call, [scope.history.symbol for scope in scopes], [*by_scope["day"], *by_scope["fiscal"]])
    for group, names in ((scopes, over_the_window), (last_days, by_scope["day"])):
        for scope in group:
            gather(scope, names)
        for name in dict.fromkeys(names):
            _stand(group, name)
    for scope, last_day in zip(scopes, last_days, strict=True):
        gather(scope, ["end_close"], optional=True)
        if scope is not subject:
            gather(replace(scope, terms=Terms(benchmark=subject.history.symbol), facts={}), ["correlation"])
        if size := choice.market_caps.get(scope.history.symbol):
            stated(last_day, catalogue.metric("size_at_yahoo"), size, "reported", currency="USD", end=subject.days.last)
        elif not choice.market_caps:
            gather(last_day, ["dollar_volume"], optional=True)
    warn_of_currencies(subject.call, [scope.history for scope in scopes])


def _stand(scopes: list[Scope], name: str) -> None:
    """The peers' median, without the subject, and the subject's rank. Prices of different shares do not compare."""
    metric, subject = catalogue.metric(name), scopes[0]
    peers: list[Fact] = [scope.facts[name] for scope in scopes[1:] if name in scope.facts]
    own = subject.facts.get(name)
    everyone = [*filter(None, [own]), *peers]
    is_whole = name != "total_return" or len(everyone) == len(scopes)
    if metric.unit in ("price", "date") or not peers or not is_whole or len({fact.currency for fact in everyone}) > 1:
        return
    first = peers[0]
    shared: Params = {
        key: value
        for key, value in first.params.items()
        if key not in ("fiscal", "signs", "days") and all(fact.params.get(key) == value for fact in peers)
    }
    when: dict[str, Any] = {"start": first.start, "end": first.end}
    if metric.scope == "day":
        when = {"start": None, "end": subject.days.last}
    elif metric.scope == "fiscal":
        when["period"] = first.period
        subject = replace(subject, days=replace(subject.days, cut_short=False))  # that tells only of its prices
    symbol = subject.history.symbol + PEERS_SUFFIX
    computed(
        subject,
        name,
        peers,
        shared,
        method="median_of",
        formula="median of the peers' figures",
        symbol=symbol,
        currency=first.currency,
        **when,
    )
    if own:
        end = "smallest" if metric.by_size else metric.better
        computed(subject, "peer_rank", everyone, {"metric": name, "first": end, "among": len(everyone)}, **when)
