"""The typed request that a planner makes of a question."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from tieout.domain.meaning import Thread

Topic = Literal[
    "quote", "performance", "portfolio", "technicals", "events", "fundamentals", "valuation", "peers",
    "earnings", "analysts", "dividends", "news", "filings", "macro", "brief",
]  # fmt: skip
Outcome = Literal["answer", "clarify", "out_of_scope"]
ChartKind = Literal["price", "normalized", "cumulative_return", "drawdown"]
ChartChoice = ChartKind | Literal["candlestick", "correlation", "none"]
Interval = Literal["daily", "weekly", "monthly"]
Rank = Literal["highest", "lowest"]
Side = Literal["above", "below"]
Statement = Literal["income", "balance", "cash_flow", "ratios"]
FilingsAction = Literal["list", "search", "mention", "section", "compare"]
Which = Literal["previous", "oldest"]
Rebalancing = Literal["daily", "weekly", "monthly", "quarterly", "half-yearly", "yearly"]


class Company(BaseModel):
    symbol: str
    name: str


class Holding(BaseModel):
    """One position, with one of weight, shares and value; or with none, for equal weights."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    symbol: str = Field(max_length=40)
    weight: float | None = Field(default=None, gt=0, lt=1e15, description="At the window's start; 0.3 or 30.")
    shares: float | None = Field(default=None, gt=0, lt=1e15, description="On the share basis of as_of.")
    value: float | None = Field(default=None, gt=0, lt=1e15, description="A sum put in at the window's start.")
    currency: str | None = Field(default=None, pattern="^[A-Za-z]{3}$", description="Of the value.")


class Portfolio(BaseModel):
    """What a holdings file holds."""

    holdings: list[Holding] = Field(min_length=1)
    left_out: list[str] = Field(default=[], description="Rows that are no listed holding, each with its line.")


class Condition(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    metric: str = Field(max_length=60)
    side: Side | Literal["at_least", "at_most"]
    level: float = Field(description="3% is 0.03. A drawdown, or a distance below a high, goes by its size.")
    currency: str | None = Field(default=None, max_length=3, description="Of a level that is a price or a sum.")


class Assumptions(BaseModel):
    """Of a discounted cash flow. Null takes the default, which the facts state."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    growth: float | None = Field(default=None, ge=-0.5, le=1, description="Of free cash flow, a year. 8% is 0.08.")
    discount_rate: float | None = Field(default=None, gt=0.01, le=0.5)
    terminal_growth: float | None = Field(default=None, ge=-0.1, le=0.1)
    years: int | None = Field(default=None, ge=1, le=30)


class FilingsAsk(BaseModel):
    action: FilingsAction = "list"
    forms: list[str] = []
    query: str | None = Field(default=None, description="The words to search for.")
    item: str | None = Field(default=None, description="A section, by its number or its common name.")
    limit: int | None = None
    which: Which | None = Field(default=None, description="Null: the newest.")
    keywords_only: bool = Field(default=False, description="No search by meaning: quicker, and it finds less.")


class AnalysisRequest(BaseModel):
    """A question, and the formulas that answer it. A request of format 1 keeps its other fields as extras."""

    model_config = ConfigDict(extra="allow")

    question: str = ""
    as_of: date | None = Field(default=None, description="The cutoff: nothing published after it is used.")
    outcome: Outcome = "answer"
    formulas: list[str] = Field(default=[], description="What the question was taken to mean.")
    reading: str | None = Field(default=None, description="The same, in words.")
    tickers: list[str] = Field(default=[], description="Yahoo symbols, in order of mention.")
    companies: list[Company] = Field(default=[], description="The name taken for each ticker.")
    period: str | None = Field(default=None, description="The first price window in words, such as year:2024.")
    start_date: date | None = Field(default=None, description="A calendar day; null when no window is named.")
    end_date: date | None = None
    topics: list[Topic] = []
    holdings: list[Holding] = Field(default=[], description="What `holdings` stands for in the formulas.")
    charted: bool = Field(default=True, description='False after "no chart".')
    found: list[str] = Field(default=[], description='What a screen passed, or the peers: a follow-up\'s "those".')
    thread: Thread | None = Field(default=None, description="The conversation's state, for a follow-up.")
    provider: str = Field(default="mock", description="Who planned it; mock after a fallback.")
    notes: list[str] = Field(default=[], description="Readings that the user should know of.")
    reason: str | None = Field(default=None, description="A code for why the outcome is not an answer.")
    message: str | None = Field(default=None, description="The question back, or what cannot be done.")
    candidates: list[Company] = Field(default=[], description="Companies to choose from.")
    suggestions: list[str] = Field(default=[], description="Nearby questions that can be answered.")
    unplaced: list[str] = Field(default=[], description="The words that could not be placed.")
