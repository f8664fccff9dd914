"""A built-in section is its tool calls and its write-up. Any other is answered as a question would be."""

from collections.abc import Callable
from dataclasses import dataclass

from tieout.domain.runs import Order
from tieout.render.text.draft import Draft, ToolCall
from tieout.research.briefs.dossier import Dossier
from tieout.research.briefs.write_ups import accounts, business, cases, coverage, market, reading, summary


@dataclass(frozen=True)
class WriteUp:
    write: Callable[[Dossier], Draft]
    calls: Callable[[Order], list[ToolCall]] = lambda _: []  # one that names no symbols is of the company
    of_companies: bool = False  # with nothing to say of a fund or an index, it is left out


WRITE_UPS = {
    "summary": WriteUp(summary.write),
    "business": WriteUp(business.write, business.calls, of_companies=True),
    "price": WriteUp(market.write_price, market.price_calls),
    "financials": WriteUp(accounts.write_financials, accounts.financials_calls, of_companies=True),
    "valuation": WriteUp(accounts.write_valuation, accounts.valuation_calls, of_companies=True),
    "peers": WriteUp(market.write_peers, market.peers_calls, of_companies=True),
    "market_view": WriteUp(market.write_view, market.view_calls, of_companies=True),
    "filings": WriteUp(reading.write_filings, reading.filings_calls, of_companies=True),
    "risks": WriteUp(reading.write_risks, reading.risks_calls, of_companies=True),
    "news": WriteUp(reading.write_news, reading.news_calls),
    "catalysts": WriteUp(market.write_catalysts, market.catalysts_calls, of_companies=True),
    "bull": WriteUp(cases.write_bull),
    "bear": WriteUp(cases.write_bear),
    "coverage": WriteUp(coverage.write),
}
DIGEST = WriteUp(summary.write_digest)

# The tools that a section may name, each with the views that stand for it in a section that has no question.
TOOLS: dict[str, list[str]] = {
    "get_quote": ["quote"],
    "get_facts": ["dividends"],
    "get_price_history": ["performance"],
    "compare_performance": ["performance"],
    "plot_chart": ["performance"],
    "get_technicals": ["technicals"],
    "get_events": ["events"],
    "compare_peers": ["peers"],
    "explain_move": ["move"],
    "get_financials": ["statements"],
    "get_recap": ["recap"],
    "get_valuation": ["valuation"],
    "get_estimates": ["earnings", "analysts"],
    "get_filings": ["filings"],
    "get_news": ["news"],
    "get_macro": ["macro"],
    "analyze_portfolio": ["portfolio"],
    "screen_symbols": ["performance"],
}
