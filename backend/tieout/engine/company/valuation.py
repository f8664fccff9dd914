"""Multiples on a day against the company's own five years, and a discounted cash flow in scenarios."""

from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from tieout.domain import catalogue, periods
from tieout.domain.discounting import DISCOUNT_RATE, GROWTH_STEP, RATE_STEP, TERMINAL_GROWTH, YEARS, default_growth
from tieout.domain.display import named
from tieout.domain.errors import InvalidRequest, Withheld
from tieout.domain.facts import Fact, Params
from tieout.domain.replies import AnalysisReply, Chart, Line
from tieout.domain.request import Assumptions
from tieout.domain.symbols import whole_currency
from tieout.engine.company import figures, multiples
from tieout.engine.company.receipts import fetch_ahead
from tieout.engine.evaluator import computed, day_scopes, evaluate, gather, monthly, stated
from tieout.engine.inputs import Scope
from tieout.engine.market import Call

CASES = {"low": -1, "high": 1}


def valuation(
    call: Call,
    written: list[str],
    period: str,
    metrics: list[str] | None,
    with_history: bool,
    dcf: Assumptions | None,
    chart: bool,
) -> AnalysisReply:
    entries = [catalogue.metric(name) for name in metrics or catalogue.MULTIPLES]
    if wrong := next((each for each in entries if each.scope != "day"), None):
        raise InvalidRequest(
            "bad_metric", f"{wrong.name} does not belong to one day. Use get_facts, or `dcf` for a DCF."
        )
    periods.resolve(period, call.as_of)
    scopes, drawn = day_scopes(call, call.histories(written), period), []
    fetch_ahead(call, [scope.history.symbol for scope in scopes], [each.name for each in entries])
    past = [each.name for each in entries if each.has_a_history and with_history]
    for scope in scopes:
        gather(scope, [each.name for each in entries])
        gather(scope, ["close", "close_as_traded"], optional=True)
        gather(scope, [f"{name}_{end}" for name in past if name in scope.facts for end in ("median", "low", "high")])
        if dcf:
            try:
                _discount(scope, dcf)
            except Withheld as reason:
                call.withhold(scope.history.symbol, "dcf_value", str(reason))
    for name in [name for name in past if any(name in scope.series for scope in scopes)][:1] if chart else ():
        drawn.append(_history_chart([scope for scope in scopes if name in scope.series], name))
    reply = call.reply(AnalysisReply)
    reply.charts = drawn
    return reply


def _discount(scope: Scope, given: Assumptions) -> None:
    ledger = multiples.ledger_before(scope, catalogue.metric("dcf_value"))
    cash_flow = evaluate(ledger, "free_cash_flow")
    shares, market_cap = multiples.shares_at_its_price(scope), evaluate(scope, "market_cap")
    growth, growth_source = (given.growth, "the question") if given.growth is not None else _default_growth(ledger)
    rate = given.discount_rate or DISCOUNT_RATE

    def assumed(name: str, value: float, is_given: object, params: Params, supporting: bool = False) -> Fact:
        source = growth_source if name == "assumed_growth" else "the question" if is_given is not None else "a default"
        where = replace(scope, supporting=supporting)
        return stated(
            where,
            catalogue.metric(name),
            round(value, 10),
            "assumption",
            end=scope.days.last,
            params=params,
            source=source,
        )

    terminal = TERMINAL_GROWTH if given.terminal_growth is None else given.terminal_growth
    fixed = [
        assumed("terminal_growth", terminal, given.terminal_growth, {}),
        assumed("growth_years", given.years or YEARS, given.years, {}),
    ]
    one_day: dict[str, Any] = {
        "start": None,
        "kind": "estimate",
        "currency": whole_currency(scope.history.listing.currency),
    }

    def scenario(growth_steps: int, rate_steps: int, params: Params, supporting: bool) -> Fact:
        rates = [
            assumed("assumed_growth", growth + growth_steps * GROWTH_STEP, given.growth, params, supporting),
            assumed("discount_rate", rate + rate_steps * RATE_STEP, given.discount_rate, params, supporting),
        ]
        computed(scope, "dcf_value", [cash_flow, shares, *rates, *fixed], params, **one_day)
        return rates[1]

    base_rate = scenario(0, 0, {"of": "in the base case"}, False)
    for case, side in CASES.items():
        with suppress(Withheld):
            scenario(side, -side, {"of": f"in the {case} case"}, False)
    for growth_steps, rate_steps in product(range(-2, 3), range(-1, 2)):
        labels: Params = {
            "of": f"with growth at {(growth + growth_steps * GROWTH_STEP) * 100:.4g}%",
            "at": f"discounted at {(rate + rate_steps * RATE_STEP) * 100:.4g}%",
        }
        with suppress(Withheld):
            scenario(growth_steps, rate_steps, labels, True)
    try:
        computed(scope, "implied_growth", [cash_flow, market_cap, base_rate, *fixed], **one_day | {"currency": None})
    except Withheld as reason:
        scope.call.withhold(scope.history.symbol, "implied_growth", str(reason))


def _default_growth(ledger: figures.Ledger) -> tuple[float, str]:
    try:
        return default_growth(evaluate(ledger, "revenue_cagr_3").number)
    except Withheld:
        return default_growth(None)


def _history_chart(scopes: list[Scope], name: str) -> Chart:
    metric, first = catalogue.metric(name), scopes[0].history
    series = [monthly(scope, name) for scope in scopes]
    subject = named(first.listing.name, first.symbol) if len(scopes) == 1 else f"{len(scopes)} companies"
    return Chart(
        kind="multiple",
        title=f"{subject}: {metric.label}",
        subtitle="At each month's end, from the filings dated before that day",
        footer=(
            f"Source: {' and '.join(dict.fromkeys([first.source, scopes[0].facts[name].source.partition(': ')[0]]))}."
        ),
        unit="fraction" if metric.unit == "fraction" else "number",
        lines=[
            Line(
                symbol=each.symbol,
                series=scopes[0].call.publish(each),
                dates=each.days.tolist(),
                values=each.values.tolist(),
            )
            for each in series
        ],
    )
