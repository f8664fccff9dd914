"""A topic is its tool calls and its write-up. The orchestrator knows no more of it."""

from collections.abc import Callable
from dataclasses import dataclass

from tieout.domain.request import AnalysisRequest, Topic
from tieout.pipeline.writing import performance, quote
from tieout.pipeline.writing.draft import Draft, Results, ToolCall


@dataclass(frozen=True)
class Handler:
    title: str
    calls: Callable[[AnalysisRequest], list[ToolCall]]
    write: Callable[[AnalysisRequest, Results], Draft]


HANDLERS: dict[Topic, Handler] = {
    "quote": Handler("Price", quote.calls, quote.write),
    "performance": Handler("Performance", performance.calls, performance.write),
}

# How an answer names the topics that the planner recognises and no handler covers.
UNANSWERED: dict[Topic, str] = {
    "portfolio": "portfolios",
    "technicals": "technical indicators",
    "events": "gaps, spikes and other events",
    "fundamentals": "financial statements",
    "valuation": "valuation",
    "peers": "peers",
    "earnings": "earnings dates and estimates",
    "analysts": "analysts' views",
    "dividends": "dividends",
    "news": "news, or why a price moved",
    "filings": "filings",
    "macro": "the economy",
    "brief": "full company briefs (and it never advises buying or selling)",
}
