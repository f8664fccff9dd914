"""The report, and the few kinds of block from which every front draws it."""

from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from tieout.domain.facts import Fact, Problem
from tieout.domain.replies import Chart
from tieout.domain.request import AnalysisRequest

Verdict = Literal["supported", "contradicted", "unchecked"]
CheckStatus = Literal["passed", "failed", "incomplete", "no_claims"]
StepKind = Literal["planner", "critic", "model", "tool", "writer", "checker"]


class Text(BaseModel):
    kind: Literal["text"] = "text"
    text: str = Field(description="Plain text, never markup.")
    aside: bool = Field(default=False, description="Small print: dates, conventions, the not-advice line.")


class Cell(BaseModel):
    text: str
    fact_id: str | None = None


class Table(BaseModel):
    kind: Literal["table"] = "table"
    title: str
    columns: list[str]
    rows: list[list[Cell]]


class ChartBlock(BaseModel):
    kind: Literal["chart"] = "chart"
    index: int = Field(description="Its place in the report's charts.")


Block = Annotated[Text | Table | ChartBlock, Field(discriminator="kind")]


class Section(BaseModel):
    title: str
    blocks: list[Block]


class Claim(BaseModel):
    text: str
    span: tuple[int, int] = Field(description="Character offsets in the checked text.")
    verdict: Verdict
    fact_ids: list[str] = []
    reason: str


class Check(BaseModel):
    status: CheckStatus
    passed: bool
    claims: list[Claim] = []


class Step(BaseModel):
    """One call in a run."""

    kind: StepKind
    name: str
    arguments: dict[str, Any] = {}
    started: datetime
    duration_ms: float = 0.0
    outcome: Literal["ok", "error", "timeout"] = "ok"
    attempts: int = 1
    detail: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = Field(default=None, description="Null where it is unknown, which is not the same as free.")


class Headline(BaseModel):
    """A symbol's main figures over the first window; null where one is withheld."""

    total_return: float | None = None
    price_return: float | None = None
    cagr: float | None = None
    annualized_volatility: float | None = None
    max_drawdown: float | None = None


class Report(BaseModel):
    success: bool
    request_id: str
    as_of: date
    summary: str = Field(description="The answer. Without one: the question back, or the cause and the remedy.")
    extracted_request: AnalysisRequest
    sections: list[Section] = []
    text: str = Field(default="", description="Summary and sections as Markdown: what the checker read.")
    facts: list[Fact] = []
    check: Check
    trace: list[Step] = []
    charts: list[Chart] = []
    chart_path: str | None = None
    metrics: dict[str, Headline] = {}
    warnings: list[str] = []
    errors: list[Problem] = []
