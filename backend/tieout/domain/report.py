"""The report, and the few kinds of block from which every front draws it."""

import hashlib
import json
from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, computed_field

from tieout.domain import format_1
from tieout.domain.authorship import Writing
from tieout.domain.checks import Check as Check
from tieout.domain.checks import Verdict
from tieout.domain.errors import InvalidRequest
from tieout.domain.facts import Fact, Problem
from tieout.domain.periods import long_date
from tieout.domain.replies import Chart, Quotation
from tieout.domain.request import AnalysisRequest

FORMAT_VERSION = 2
NOT_ADVICE = "This is research, not investment advice."
StepKind = Literal["planner", "critic", "model", "tool", "writer", "checker"]
ReportKind = Literal["answer", "brief"]
# What differs between two runs that gave the same answer.
NOT_CONTENT: dict[str, Any] = {
    "request_id": True,
    "content_hash": True,
    "trace": True,
    "chart_path": True,
    "facts": {"__all__": {"location"}},
    "charts": {"__all__": {"path", "url"}},
}


class Figure(BaseModel):
    """Where a checked claim stands in a paragraph, so that a front can mark it."""

    span: tuple[int, int] = Field(description="Character offsets. A paragraph's are in order, and never overlap.")
    verdict: Verdict
    fact_ids: list[str]


class Text(BaseModel):
    kind: Literal["text"] = "text"
    text: str = Field(description="Plain text, never markup.")
    aside: bool = Field(default=False, description="Small print: dates, conventions, the not-advice line.")
    figures: list[Figure] = []


class Cell(BaseModel):
    text: str
    fact_id: str | None = None
    url: str | None = None


class Table(BaseModel):
    kind: Literal["table"] = "table"
    title: str
    columns: list[str]
    rows: list[list[Cell]]

    def holds_figures(self, column: int) -> bool:
        return column > 0 and any(row[column].fact_id or row[column].text[-1:].isdigit() for row in self.rows)


class ChartBlock(BaseModel):
    kind: Literal["chart"] = "chart"
    index: int = Field(description="Its place in the report's charts.")


class Quote(BaseModel):
    kind: Literal["quotation"] = "quotation"
    title: str | None = Field(default=None, description="A heading for this and the quotations that follow.")
    quotation: Quotation

    @computed_field(description="Its source, with the date.")  # type: ignore[prop-decorator]
    @property
    def citation(self) -> str:
        quoted = self.quotation
        return (
            f"{quoted.source}, {long_date(quoted.day)}" if quoted.day and quoted.kind == "headline" else quoted.source
        )


Block = Annotated[Text | Table | ChartBlock | Quote, Field(discriminator="kind")]


class Section(BaseModel):
    id: str | None = Field(default=None, description="Its name in a brief's outline.")
    title: str
    blocks: list[Block]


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
    format_version: int = FORMAT_VERSION
    kind: ReportKind = "answer"
    request_id: str = Field(description="The id of its run.")
    content_hash: str | None = Field(default=None, description="SHA-256 of all but the id, trace, paths and locations.")
    as_of: date
    summary: str = Field(description="The answer. Without one: the question back, or the cause and the remedy.")
    figures: list[Figure] = Field(default=[], description="Those of the summary.")
    extracted_request: AnalysisRequest
    sections: list[Section] = []
    text: str = Field(default="", description="Summary and sections as Markdown: what the checker read.")
    facts: list[Fact] = []
    sources: list[str] = Field(default=[], description="Their names. Each fact has its own, with any link.")
    check: Check
    writing: Writing | None = Field(default=None, description="Null where no model was asked to write.")
    trace: list[Step] = []
    charts: list[Chart] = []
    chart_path: str | None = None
    metrics: dict[str, Headline] = {}
    warnings: list[str] = []
    errors: list[Problem] = []
    needs_sec_contact: bool = Field(default=False, description="It went without the SEC, for lack of a contact.")

    def meaning(self) -> list[str]:
        """What the question was taken to mean: in words, and then as its formulas. Empty for a brief or a refusal."""
        request = self.extracted_request
        if self.kind == "brief" or not (request.reading and request.formulas):
            return []
        return [request.reading, *request.formulas]

    def digest(self) -> str:
        """Defaults are left out, so that a field which a later version adds leaves an old report's hash as it is."""
        content = self.model_dump(
            mode="json",
            include=set(Report.model_fields) - {"format_version"},
            exclude=NOT_CONTENT,
            exclude_defaults=True,
            exclude_computed_fields=True,
        )
        if self.format_version == 1:
            content["extracted_request"] = format_1.without_defaults(content["extracted_request"])
        return hashlib.sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def check_format(version: int) -> None:
    if version > FORMAT_VERSION:
        raise InvalidRequest(
            "report_too_new",
            f"The report has format {version}, and this version of Tieout reads up to format {FORMAT_VERSION}. "
            "Upgrade Tieout to open it.",
        )
