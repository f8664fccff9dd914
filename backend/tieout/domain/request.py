"""The typed request that a planner makes of a question."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

Topic = Literal[
    "quote", "performance", "portfolio", "technicals", "events", "fundamentals", "valuation", "peers",
    "earnings", "analysts", "dividends", "news", "filings", "macro", "brief",
]  # fmt: skip
Outcome = Literal["answer", "clarify", "out_of_scope"]
ChartKind = Literal["price", "normalized", "cumulative_return", "drawdown"]
ChartChoice = ChartKind | Literal["candlestick", "none"]
Interval = Literal["daily", "weekly", "monthly"]
Rank = Literal["highest", "lowest"]


class Company(BaseModel):
    symbol: str
    name: str


class AnalysisRequest(BaseModel):
    question: str = ""
    as_of: date | None = Field(default=None, description="The cutoff: nothing published after it is used.")
    outcome: Outcome = "answer"
    tickers: list[str] = Field(default=[], description="Yahoo symbols, in order of mention.")
    companies: list[Company] = Field(default=[], description="The name taken for each ticker.")
    earlier_tickers: list[str] = Field(default=[], description="Those that a conversation has moved on from.")
    period: str | None = Field(default=None, description="The price window in words, such as year:2024.")
    start_date: date | None = Field(default=None, description="A calendar day; null when no window is named.")
    end_date: date | None = None
    other_periods: list[str] = Field(default=[], description="Further windows, to be set beside the first.")
    topics: list[Topic] = []
    metrics: list[str] = Field(default=[], description="Catalogue names; an indicator has its length, as in sma_50.")
    rank: Rank | None = Field(default=None, description="Which end of the first metric is asked for.")
    yes_or_no: bool = Field(default=False, description="The question asks whether its rank or threshold holds.")
    benchmark: str | None = None
    amount: float | None = Field(default=None, gt=0, lt=1e15, description="A sum invested.")
    amount_currency: str | None = None
    threshold: float | None = Field(default=None, description="A level that the first metric is held against.")
    threshold_side: Literal["above", "below"] | None = None
    threshold_currency: str | None = None
    dividends: bool = Field(default=True, description="False where they are to be left out of returns and sums.")
    chart: ChartChoice | None = Field(default=None, description="Null: the default.")
    interval: Interval | None = Field(default=None, description="Set when a table of prices is asked for.")
    fiscal_periods: list[str] = Field(default=[], description="Such as FY2024, FY2025-Q2, ttm or last_8_quarters.")
    weights: dict[str, float] = Field(default={}, description="A portfolio's fractions, by ticker.")
    currency: str | None = Field(default=None, description="The currency in which the answer is wanted.")
    premise: Literal["rose", "fell"] | None = Field(default=None, description="A move that is taken for granted.")
    unsupported: list[str] = Field(default=[], description="Measures asked for that Tieout does not compute.")
    ignored: list[str] = Field(default=[], description="Words and figures that the plan takes no account of.")
    provider: str = Field(default="mock", description="Who planned it; mock after a fallback.")
    notes: list[str] = Field(default=[], description="Readings that the user should know of.")
    reason: str | None = Field(default=None, description="A code for why the outcome is not an answer.")
    message: str | None = Field(default=None, description="The question back, or what cannot be done.")
    candidates: list[Company] = Field(default=[], description="Choices for the question back.")
    unplaced: list[str] = Field(default=[], description="The name or period that could not be placed.")

    @property
    def periods(self) -> list[str]:
        return [self.period, *self.other_periods] if self.period else []

    @property
    def ignores_a_number(self) -> bool:
        return any(character.isdigit() for each in self.ignored for character in each)
