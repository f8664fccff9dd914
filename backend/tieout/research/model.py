"""Gathers what a company's model in Excel is made from, through the tools, and has it written."""

import asyncio
from datetime import date
from typing import Any, TypeVar

from tieout.domain import fiscal
from tieout.domain.errors import NotFound, SourceUnavailable
from tieout.domain.formula import text_of
from tieout.domain.formula.nodes import Symbol, When
from tieout.domain.period import Period
from tieout.domain.replies import AnalysisReply, CalculationReply, FinancialsReply, Reply
from tieout.mcp.client import Caller
from tieout.render import model
from tieout.render.model import layout, segments
from tieout.render.model.material import Column, Material, columns_of
from tieout.trace import Trace

Kind = TypeVar("Kind", bound=Reply)
# The years come first, so that twelve trailing months which are a fiscal year get no column of their own.
PERIODS = ["last_5_years", "last_8_quarters", fiscal.TRAILING]
_PASSING = ("network", "timeout", "rate_limited", "bad_reply", "tool_failed", "sec_contact")


async def build(symbol: str, as_of: date, client: Caller, notice: str | None) -> model.Model:
    """Raises where the company has no statements. Whatever else is missing is a note in the workbook."""

    async def ask(tool: str, kind: type[Kind], **arguments: Any) -> Kind:
        return (await client.call(tool, arguments | {"as_of": str(as_of), "detail": "full"}, kind, Trace())).reply

    financials = await ask(
        "get_financials", FinancialsReply, symbols=[symbol], metrics=layout.metrics(), periods=PERIODS
    )
    if not financials.listings or not (columns := columns_of(financials, financials.listings[0].symbol)):
        raise _no_statements(symbol, financials)
    listing = financials.listings[0]
    symbols, subject = [listing.symbol], text_of(Symbol(listing.symbol))
    # One at a time: they read the same documents, and each call has its own time limit.
    reported = await ask(
        "get_financials", FinancialsReply, symbols=symbols, as_reported=True, periods=[fiscal.TRAILING, "last_1_years"]
    )
    parts = {
        division: await ask("calculate", CalculationReply, formula=_of_parts(subject, division, measures, columns))
        for division, measures in segments.MEASURES.items()
    }
    valuation, without_prices, is_a_bank = Reply(as_of=as_of), None, listing.symbol in financials.banks
    if not is_a_bank:
        valuation = await ask("get_valuation", AnalysisReply, symbols=symbols, metrics=["market_cap"], dcf={})
    if not (is_a_bank or valuation.facts or valuation.withheld):
        inputs = [
            f"free_cash_flow({subject}, ttm)",
            f"shares_outstanding({subject})",
            f"revenue_cagr_3({subject}, ttm)",
        ]
        without_prices = await ask("calculate", CalculationReply, formula=inputs)
    material = Material(listing, columns, financials, reported, parts, valuation, without_prices, notice)
    return await asyncio.to_thread(model.render, material)


def _of_parts(subject: str, division: str, measures: tuple[str, ...], columns: list[Column]) -> list[str]:
    """The newest first, since the first figure of a part settles the basis that the others must share."""
    named = [each for each in sorted(columns, key=lambda each: each.end, reverse=True) if each.title != "Other"]
    periods = [text_of(When(Period(each.period))) for each in named]
    return [f'[{name}(p, {period}) for p in parts({subject}, "{division}")]' for name in measures for period in periods]


def _no_statements(symbol: str, reply: Reply) -> NotFound | SourceUnavailable:
    if reply.errors:
        first = reply.errors[0]
        return (SourceUnavailable if first.code in _PASSING else NotFound)(first.code, first.message)
    cause = f": {reply.withheld[0].reason}" if reply.withheld else ""
    return NotFound("no_statements", f"There are no statements of {symbol} to build a model from{cause}.")
