"""The one evaluator: a symbol, a metric, a period and parameters in; a fact, or the reason for none, out."""

import math
from dataclasses import replace
from datetime import date
from typing import Any

from tieout.analytics import METHODS, Series
from tieout.analytics.registry import apply
from tieout.domain import catalogue, periods
from tieout.domain.catalogue import Metric
from tieout.domain.display import currency_name
from tieout.domain.errors import MissingData, Withheld
from tieout.domain.facts import Fact, Gap, Params
from tieout.domain.symbols import MINOR_CURRENCIES
from tieout.sources.history import History
from tieout.tools.inputs import SERIES, Scope, Terms, reported
from tieout.tools.market import Call
from tieout.tools.windows import TradingWindow, stops_before, trading_day

FEW_RETURNS = 15


def day_scopes(call: Call, histories: list[History], period: str) -> list[Scope]:
    """Each symbol at its last close on or before the period's end."""
    window, scopes = periods.resolve(period, call.as_of), []
    for history in histories:
        try:
            day = history.day(trading_day(history, window.end, latest=period == periods.LATEST))
        except MissingData as error:
            call.fail(error)
            continue
        scopes.append(scope := Scope(call, history, period, window, TradingWindow(day, day, day)))
        call.use(history, day, day)
        if stops_before(history, window.end, call.as_of):
            evaluate(scope, "last_day")
    return scopes


def window_scopes(call: Call, histories: list[History], period: str, terms: Terms) -> list[Scope]:
    """The symbols over the one window that they share."""
    window = periods.resolve(period, call.as_of)
    histories, days = call.shared(histories, window)
    scopes = [Scope(call, history, period, window, days, terms) for history in histories if days]
    for scope in scopes:
        call.use(scope.history, scope.days.first, scope.days.last)
        if scope.history.symbol in scope.days.starts_late:
            evaluate(scope, "first_day")
        if scope.history.symbol in scope.days.ends_early:
            evaluate(scope, "last_day")
    return scopes


def on_day(scope: Scope, day: date) -> Scope:
    return replace(scope, period=f"on:{day}", days=TradingWindow(day, day, day), facts={})


def gather(scope: Scope, names: list[str], optional: bool = False) -> None:
    """Evaluate each with its date. What is withheld is noted, unless it is optional, and its stand-in given."""
    for name in names:
        metric = catalogue.metric(name)
        try:
            fact = evaluate(scope, name)
            day = (
                evaluate(scope, metric.dated_by).value
                if metric.dated_by
                else fact.start
                if metric.method == "first"
                else fact.end
            )
            if (
                metric.is_a_close
                and isinstance(day, date)
                and scope.history.split_factor_after(scope.history.position(day)) != 1
            ):
                evaluate(on_day(scope, day), "close_as_traded")
        except Withheld as reason:
            gap = Gap(symbol=scope.history.symbol, metric=name, reason=str(reason))
            if not optional and gap not in scope.call.withheld:
                scope.call.withheld.append(gap)
            if metric.stand_in:
                gather(scope, [metric.stand_in], optional)


def evaluate(scope: Scope, name: str) -> Fact:
    if name not in scope.facts:
        metric = catalogue.metric(name)
        fact = (
            _ASSUMED[name](scope)
            if name in _ASSUMED
            else _read(scope, metric)
            if metric.column
            else _derive(scope, metric)
        )
        scope.facts[name] = scope.call.facts[fact.id] = fact
    return scope.facts[name]


def _read(scope: Scope, metric: Metric) -> Fact:
    value, day = reported(scope, metric.column or "")
    live = scope.history.live
    params: Params = {"time": live.time} if live and metric.column == "last_price" else {}
    return _fact(scope, metric, value, "reported", end=day, params=params)


def _derive(scope: Scope, metric: Metric) -> Fact:
    if not metric.method:
        raise Withheld("this version of Tieout does not compute it")
    if scope.history.listing.kind == "rate" and metric.unit == "fraction" and metric.scope == "window":
        raise Withheld("it is a yield, which has levels and no returns")
    if metric.over_a_year and not scope.window.over_a_year:
        raise Withheld("the window is not longer than a year, and a shorter run is not annualized")
    inputs: list[Series | Fact] = []
    params: Params = {}
    for name in metric.inputs:
        if name in SERIES:
            given = SERIES[name](scope)
            inputs += given.series
            params |= given.params
        else:
            inputs.append(evaluate(scope, name))
    method = METHODS[metric.method]
    value = apply(method, inputs)
    if isinstance(value, float) and not math.isfinite(value):
        raise Withheld("the data gives no finite value")
    series = next((item for item in inputs if isinstance(item, Series)), None)
    if series and metric.name in _STATISTICS and len(series) <= FEW_RETURNS:
        scope.call.warnings.append("The window holds few trading days, so its risk figures are rough.")
    if scope.days.cut_short:
        params["cut_short"] = True
    if metric.name == "invested_value":
        params["amount"] = scope.terms.amount or 0
    return _fact(
        scope,
        metric,
        value,
        "derived",
        start=None if metric.scope == "day" else series.day(0) if series else scope.days.first,
        end=series.day(-1) if series else scope.days.last,
        params=params,
        formula=metric.formula,
        method=method.id,
        inputs=[item.id if isinstance(item, Fact) else scope.call.publish(item) for item in inputs],
    )


def _amount(scope: Scope) -> Fact:
    if scope.terms.amount is None:
        raise Withheld("no sum was given")
    if scope.terms.currency not in (None, own := _whole_currency(scope)) and own:
        raise Withheld(
            f"the sum is in {scope.terms.currency} and the listing trades in "
            f"{currency_name(scope.history.listing.currency or own)}, "
            f"so the result would depend on exchange rates; give the sum in {own}"
        )
    metric = catalogue.metric("amount_invested")
    return _fact(
        scope, metric, scope.terms.amount, "assumption", source="the question", params={"amount": scope.terms.amount}
    )


def _risk_free_rate(scope: Scope) -> Fact:
    metric = catalogue.metric("risk_free_rate")
    try:
        return _derive(scope, metric)
    except Withheld as reason:
        return _fact(scope, metric, 0.0, "assumption", source=f"taken as zero: {reason}")


_ASSUMED = {"amount_invested": _amount, "risk_free_rate": _risk_free_rate}
_STATISTICS = frozenset({"sharpe_ratio", "sortino_ratio", "beta", "correlation"})


def _whole_currency(scope: Scope) -> str | None:
    currency = scope.history.listing.price_currency
    return MINOR_CURRENCIES.get(currency or "", currency)


def _fact(scope: Scope, metric: Metric, value: float | date, kind: str, **fields: Any) -> Fact:
    history, listing = scope.history, scope.history.listing
    per_share = metric.unit in ("price", "shares") and listing.kind in ("equity", "fund")
    if metric.unit == "money":
        currency = _whole_currency(scope) or scope.terms.currency
    else:
        currency = listing.price_currency if metric.unit == "price" else None
    basis = fields.get("end") if metric.name == "close_as_traded" else history.share_basis
    return Fact.about(
        **{"source": history.source, "published": fields.get("end")} | fields,
        symbol=history.symbol,
        metric=metric.name,
        period=scope.period,
        value=value,
        unit=metric.unit,
        currency=currency,
        share_basis=basis if per_share else None,
        kind="invented" if listing.invented and kind != "assumption" else kind,
    )
