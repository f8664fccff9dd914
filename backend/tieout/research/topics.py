"""A topic is its tool calls and its write-up. The orchestrator knows no more of it."""

from collections.abc import Callable
from dataclasses import dataclass

from tieout.domain.request import AnalysisRequest, Topic
from tieout.render.text import (
    dividends,
    estimates,
    events,
    filings,
    fundamentals,
    macro,
    move,
    news,
    peers,
    performance,
    portfolio,
    quote,
    screen,
    technicals,
    valuation,
)
from tieout.render.text.draft import Draft, Results, ToolCall


@dataclass(frozen=True)
class Handler:
    title: str
    calls: Callable[[AnalysisRequest], list[ToolCall]]
    write: Callable[[AnalysisRequest, Results], Draft]
    covers: frozenset[Topic] = frozenset()  # the topics whose metrics it gives itself


_OF_METRICS: frozenset[Topic] = frozenset(
    {"quote", "performance", "technicals", "dividends", "fundamentals", "valuation"}
)
HANDLERS: dict[Topic, Handler] = {
    "quote": Handler("Price", quote.calls, quote.write),
    "performance": Handler("Performance", performance.calls, performance.write),
    "technicals": Handler("Technicals", technicals.calls, technicals.write),
    "events": Handler("Events", events.calls, events.write),
    "dividends": Handler("Dividends", dividends.calls, dividends.write),
    "peers": Handler("Peers", peers.calls, peers.write, _OF_METRICS),
    "portfolio": Handler("Portfolio", portfolio.calls, portfolio.write, frozenset({"quote", "performance"})),
    "fundamentals": Handler("Statements", fundamentals.calls, fundamentals.write),
    "valuation": Handler("Valuation", valuation.calls, valuation.write),
    "earnings": Handler("Earnings", estimates.earnings_calls, estimates.write_earnings),
    "analysts": Handler("The market's view", estimates.analysts_calls, estimates.write_analysts),
    "filings": Handler("Filings", filings.calls, filings.write),
    "news": Handler("News", news.calls, news.write),
    "macro": Handler("The economy", macro.calls, macro.write),
}
MOVE = Handler("The move", move.calls, move.write, frozenset({"news", "performance", "quote"}))
SCREEN = Handler("Screen", screen.calls, screen.write, _OF_METRICS | {"events", "portfolio"})


def handlers_for(request: AnalysisRequest) -> list[Handler]:
    first = [SCREEN] if request.screen else [MOVE] if request.asks_why else []
    named = {topic: HANDLERS[topic] for topic in request.topics if topic in HANDLERS}
    covered = {topic for handler in (*first, *named.values()) for topic in handler.covers}
    covered -= {"valuation"} if valuation.needs_its_own_tool(request) and not request.screen else set()
    wanted = [*first, *(handler for topic, handler in named.items() if topic not in covered)]
    return wanted or [HANDLERS["performance"]]


def wants_a_brief(request: AnalysisRequest) -> bool:
    """A portfolio or a screen has none, whatever is asked of it."""
    is_of_a_set = request.holdings or request.screen or "portfolio" in request.topics
    return request.outcome == "answer" and "brief" in request.topics and bool(request.tickers) and not is_of_a_set
