"""The evaluator's measures: a metric at one place in; a fact, or the reason for none, out.

A place is a symbol's prices over a period (Scope) or its statements over one (Ledger). calculation.py composes these.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np

from tieout.domain import catalogue, periods
from tieout.domain.catalogue import Metric
from tieout.domain.display import currency_name
from tieout.domain.errors import MissingData, Withheld
from tieout.domain.facts import Fact, Params
from tieout.domain.formula.nodes import Call as Operation
from tieout.domain.formula.nodes import Measure, Node
from tieout.domain.formula.parser import parse_input
from tieout.domain.parts import is_a_part
from tieout.domain.symbols import whole_currency
from tieout.engine import own_past
from tieout.engine.company import figures, fourth_quarter, multiples
from tieout.engine.company.figures import Ledger
from tieout.engine.inputs import SERIES, Scope, Terms, reported
from tieout.engine.market import Call
from tieout.engine.maths import METHODS, Series
from tieout.engine.maths.gaps import check_it_stands
from tieout.engine.maths.registry import apply
from tieout.engine.windows import TradingWindow, stops_before, trading_day
from tieout.sources.history import History

Place = Scope | Ledger
FEW_RETURNS = 15
FEWEST_MONTHS = 24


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
        call.use(history, history.day(max(history.position(day) - 1, 0)) + periods.DAY, max(day, window.end))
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
    """At the last close on or before that day."""
    traded = scope.history.day(scope.history.position(day))
    return replace(scope, period=f"on:{day}", days=TradingWindow(traded, traded, traded), facts={}, series={})


def gather(place: Place, names: Sequence[str], optional: bool = False) -> None:
    """Evaluate each with its date. What is withheld is noted, unless it is optional, and its stand-in given."""
    for metric in map(catalogue.metric, names):
        try:
            fact = evaluate(place, metric.name)
            if isinstance(place, Scope):
                _add_its_day(place, metric, fact)
        except Withheld as reason:
            if not optional:
                place.call.withhold(place.symbol, metric.name, str(reason))
            if metric.stand_in:
                gather(place, [metric.stand_in], optional)


def _add_its_day(scope: Scope, metric: Metric, fact: Fact) -> None:
    day = fact.start if metric.method == "first" else fact.end
    if metric.dated_by and isinstance(dated := evaluate(scope, metric.dated_by).value, date):
        day = dated
    if metric.as_it_stood and day and scope.history.split_factor_after(scope.history.position(day)) != 1:
        evaluate(on_day(scope, day), metric.as_it_stood)


def evaluate(place: Place, name: str) -> Fact:
    metric = catalogue.metric(name)
    if metric.name not in place.facts:
        if isinstance(place, Ledger):
            place.facts[metric.name] = (
                _of_a_part(place, metric) if is_a_part(place.symbol) else _of_the_statements(place, metric)
            )
        elif metric.scope == "fiscal":
            place.facts[metric.name] = evaluate(multiples.ledger_in(place), name)
        else:
            own = _read if metric.column else _from_profile if metric.profile else _derive
            place.facts[metric.name] = _SPECIAL.get(name, own)(place, metric)
    return place.facts[metric.name]


def if_any(ledger: Ledger, name: str) -> Fact | None:
    """A line that a company need not have."""
    with suppress(Withheld):
        return evaluate(ledger, name)
    figures.check_it_has_none(ledger, name)
    return None


def _of_a_part(ledger: Ledger, metric: Metric) -> Fact:
    from tieout.engine.company import own_lines

    try:
        return _of_the_statements(ledger, metric)
    except Withheld:
        if metric.name == f"{metric.follows}_growth" and (rate := own_lines.stated_growth(ledger, metric)):
            return rate
        raise


def _of_the_statements(ledger: Ledger, metric: Metric) -> Fact:
    figures.check_it_applies(metric, ledger.books)
    if metric.needs_a_year and ledger.period.kind == "quarter":
        raise Withheld("it is given for a year or twelve months, and not for a quarter")
    if metric.is_labelled:
        from tieout.engine.company import own_lines

        return own_lines.fact(ledger, metric)
    if metric.item:
        return _of_a_line(ledger, metric)
    inputs = list(filter(None, (_input(ledger, metric, parse_input(each)) for each in metric.inputs)))
    params: Params = {"days": (ledger.period.end - ledger.period.start).days + 1} if metric.method == "days_of" else {}
    is_per_share = metric.method == "yearly_growth" and inputs[0].unit in ("price", "shares")
    if is_per_share and inputs[0].share_basis != ledger.call.as_of:
        figures.check_no_split_between(figures.earlier(ledger, 4 * (metric.length or 1)), ledger)
    start = ledger.period.start if any(each.start for each in inputs) else None
    return figures.computed(ledger, metric, inputs, params, start=start)


def _of_a_line(ledger: Ledger, metric: Metric) -> Fact:
    try:
        found = ledger.books.figure(metric.item or "", ledger.period)
    except Withheld:
        if fourth_quarter.can_derive(ledger, metric):
            return fourth_quarter.derived_eps(ledger, metric)
        raise
    return figures.filed(ledger, metric, found)


def average_balance(ledger: Ledger, name: str) -> Fact:
    """The mean of a closing balance and the one with which its period began."""
    own, metric = evaluate(ledger, name), catalogue.metric(name)
    if metric.item:
        return figures.mean_balance(ledger, figures.opening_balance(ledger, metric), own)
    before = figures.earlier(ledger, 1 if ledger.period.kind == "quarter" else 4)
    return figures.mean_balance(ledger, evaluate(before, name), own)


def _input(place: Place, metric: Metric, formula: Node) -> Fact | None:
    """One input of a definition. Beside a price, a filed figure is that of the filings dated before the day."""
    measure = formula.arguments[0] if isinstance(formula, Operation) else formula
    assert isinstance(measure, Measure)
    if isinstance(place, Scope) and catalogue.metric(measure.name).is_filed:
        place = multiples.ledger_before(place, metric)
    match formula, place:
        case Operation("optional"), Ledger() as ledger:
            return if_any(ledger, measure.name)
        case Operation("average"), Ledger() as ledger:
            return average_balance(ledger, measure.name)
        case Operation("before") as before, Ledger() as ledger:
            return evaluate(figures.earlier(ledger, 4 * int(before.number("years", 1))), measure.name)
    return evaluate(place, measure.name)


def computed(
    scope: Scope, name: str, inputs: Sequence[Series | Fact], params: Params | None = None, **fields: Any
) -> Fact:
    """A fact from inputs that the caller has gathered. `fields` replace those that the catalogue and scope give."""
    metric, params = catalogue.metric(name), dict(params or {})
    method = METHODS[fields.pop("method", metric.method)]
    value = apply(method, inputs, metric.arguments | params)
    if isinstance(value, float) and not math.isfinite(value):
        raise Withheld("the data gives no finite value")
    check_it_stands(value, metric.unit, method, inputs, metric.arguments | params)
    if scope.days.cut_short and metric.scope != "day":
        params["cut_short"] = True
    series = next((item for item in inputs if isinstance(item, Series)), None)
    dates = {
        "start": None if metric.scope == "day" else series.day(0) if series else scope.days.first,
        "end": series.day(-1) if series else scope.days.last,
    }
    names = [item.id if isinstance(item, Fact) else scope.call.publish(item) for item in inputs]
    filed = [
        item for item in inputs if isinstance(item, Fact) and item.source != scope.history.source and item.published
    ]
    fields = dates | {"formula": metric.formula} | ({"source": filed[-1].source} if filed else {}) | fields
    return stated(
        scope, metric, value, fields.pop("kind", "derived"), params=params, method=method.id, inputs=names, **fields
    )


def _read(scope: Scope, metric: Metric) -> Fact:
    history = scope.history
    if history.native and metric.unit == "price":
        native = evaluate(replace(scope, history=history.native, facts={}, supporting=True), metric.name)
        # The close before is converted at its own day's rate.
        day = scope.days.last - periods.DAY if metric.column == "previous_close" else scope.days.last
        if history.position(day) < 0:
            raise Withheld("there is no exchange rate for that day")
        rate = evaluate(replace(on_day(scope, day), supporting=True), "exchange_rate")
        return computed(scope, metric.name, [native, rate], method="product", formula=f"{metric.label} × exchange rate")
    value, day = reported(scope, metric.column or "")
    params: Params = {"time": history.live.time} if history.live and metric.column == "last_price" else {}
    return stated(scope, metric, value, "reported", end=day, params=params)


def _from_profile(scope: Scope, metric: Metric) -> Fact:
    if scope.history.native and metric.unit == "price":
        raise Withheld("it is not converted")
    if scope.history.listing.kind not in ("equity", "fund"):
        raise Withheld("it is no company or fund")
    if scope.window.end < scope.call.as_of:
        raise Withheld("Yahoo knows only today's")
    profile = scope.call.profile(scope.history.symbol)
    kind = "estimate" if metric.estimated else "reported"
    return stated(scope, metric, profile.figure(metric.profile or ""), kind, end=scope.days.last, published=profile.day)


def _derive(scope: Scope, metric: Metric) -> Fact:
    if metric.scope == "group":
        raise Withheld("only a task tool gives it")
    if metric.not_for_banks:
        multiples.ledger_before(scope, metric)
    if scope.history.listing.kind == "rate" and metric.unit == "fraction" and metric.scope == "window":
        raise Withheld("it is a yield, which has levels and no returns")
    if metric.over_a_year and not scope.window.over_a_year:
        raise Withheld("the window is not longer than a year, and a shorter run is not annualized")
    inputs: list[Series | Fact] = []
    params: Params = {"amount": scope.terms.amount or 0} if metric.name == "invested_value" else {}
    for name in metric.inputs:
        if name in SERIES:
            given = SERIES[name](scope, metric)
            inputs += given.series
            params |= given.params
        elif found := _past(scope, name) if ":" in name else _input(scope, metric, parse_input(name)):
            inputs.append(found)
            if isinstance(found, Fact) and found.metric == "risk_free_rate" and found.kind == "assumption":
                params["risk_free"] = "zero"
    fact = computed(scope, metric.name, inputs, params)
    if metric.name in _STATISTICS and isinstance(inputs[0], Series) and len(inputs[0]) <= FEW_RETURNS:
        scope.call.warn("The window holds few trading days, so its risk figures are rough.")
    return fact


def _past(scope: Scope, written: str) -> Series:
    way, _, name = written.partition(":")
    return _turning(scope, name) if way == "turning" else monthly(scope, name)


def _amount(scope: Scope, metric: Metric) -> Fact:
    if scope.terms.amount is None:
        raise Withheld("no sum was given")
    if scope.terms.currency not in (None, own := whole_currency(scope.history.listing.price_currency)) and own:
        raise Withheld(
            f"the sum is in {scope.terms.currency} and the listing trades in "
            f"{currency_name(scope.history.listing.currency or own)}, "
            f"so the result depends on exchange rates, which were not applied; give the sum in {own}"
        )
    return stated(
        scope, metric, scope.terms.amount, "assumption", source="the question", params={"amount": scope.terms.amount}
    )


def _risk_free_rate(scope: Scope, metric: Metric) -> Fact:
    try:
        return _derive(scope, metric)
    except Withheld as reason:
        return stated(scope, metric, 0.0, "assumption", source=f"taken as zero: {reason}")


def _share_price(scope: Scope, metric: Metric) -> Fact:
    factor, close = multiples.price_factor(scope), evaluate(scope, "close")
    if factor == 1:
        return close
    apart, entry = replace(scope, supporting=True), catalogue.metric("price_factor")
    inputs = [close, stated(apart, entry, factor, "reported", end=scope.days.last, formula=entry.formula)]
    return computed(
        apart,
        metric.name,
        inputs,
        method="product",
        formula="close × price factor",
        currency=whole_currency(close.currency),
    )


def _market_cap(scope: Scope, metric: Metric) -> Fact:
    price = evaluate(scope, "share_price")
    multiples.check_against_a_second_source(scope)
    return computed(scope, metric.name, [price, multiples.shares_at_its_price(scope)])


def on_days(scope: Scope, name: str, days: list[date]) -> Series:
    """A multiple as it was known on each of them."""
    apart, found = replace(scope, call=scope.call.apart()), {}
    for day in days:
        with suppress(Withheld):
            found[day] = evaluate(on_day(apart, day), name).number
    return Series(scope.history.symbol, name, np.array(list(found), "datetime64[D]"), np.array([*found.values()]), None)


def _turning(scope: Scope, name: str) -> Series:
    """The month-ends, and each day on which it may have been at its highest or lowest."""
    if (key := f"turning:{name}") not in scope.series:
        ends = monthly(scope, name)
        turns = on_days(scope, name, own_past.turning_points(scope))
        days, places = np.unique(np.concatenate([ends.days, turns.days]), return_index=True)
        values, closes = np.concatenate([ends.values, turns.values])[places], own_past.closes_of(scope)
        scope.series[key] = replace(ends, days=days, values=values, missing=closes.missing, breaks=closes.breaks)
    return scope.series[key]


def _monthly(scope: Scope, name: str) -> Series:
    evaluate(scope, name)
    history, found = scope.history, on_days(scope, name, own_past.month_ends(scope))
    if len(found) < FEWEST_MONTHS:
        raise Withheld("it can be given for too few of the months of those years")
    if len(found) < 57:
        scope.call.warn(
            f"{history.symbol}: the five-year figures of its {catalogue.metric(name).label} rest on "
            f"{len(found)} month-ends."
        )
    return found


def monthly(scope: Scope, name: str) -> Series:
    if name not in scope.series:
        scope.series[name] = _monthly(scope, name)
    return scope.series[name]


_SPECIAL = {
    "amount_invested": _amount,
    "market_cap": _market_cap,
    "risk_free_rate": _risk_free_rate,
    "share_price": _share_price,
    "shares_outstanding": multiples.shares,
}
_STATISTICS = frozenset({"sharpe_ratio", "sortino_ratio", "beta", "correlation"})


def stated(scope: Scope, metric: Metric, value: float | date, kind: str, **fields: Any) -> Fact:
    """Adds a fact to the call's, with what the scope tells of it."""
    call, history, listing = scope.call, scope.history, scope.history.listing
    currency = (listing.currency if history.native else listing.price_currency) if metric.unit == "price" else None
    if metric.unit == "money":
        currency = whole_currency(listing.price_currency) or scope.terms.currency
    basis = fields.get("end") if "split_factor" in metric.inputs else history.share_basis
    per_share = metric.unit in ("price", "shares") and listing.kind in ("equity", "fund")
    if call.currency and call.currency == listing.currency and _depends_on_currency(metric) and call.converts:
        fields["params"] = fields.get("params", {}) | {"in": call.currency}
    told = {
        "symbol": history.symbol,
        "period": scope.period,
        "unit": metric.unit,
        "currency": currency,
        "share_basis": basis if per_share else None,
        "source": history.source,
        "published": fields.get("end"),
    }
    kind = "invented" if listing.invented and kind != "assumption" else kind
    fact = Fact.about(**told | fields, metric=metric.name, value=value, kind=kind)
    (call.supporting if scope.supporting else call.facts)[fact.id] = fact
    return fact


def _depends_on_currency(metric: Metric) -> bool:
    return (
        metric.topic in ("quote", "performance", "technicals", "events", "dividends", "portfolio")
        and not metric.profile
    )
