"""What `tieout verify` says of an exported file."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

VerificationStatus = Literal["verified", "altered", "incomplete"]
FindingKind = Literal[
    "file", "hash", "series", "fact", "method_changed", "method_unknown", "formula", "text", "claim", "mark", "name",
    "cell", "metric", "quotation", "chart", "page", "resaved",
]  # fmt: skip
Effect = Literal["altered", "incomplete", "note"]


class Finding(BaseModel):
    kind: FindingKind
    effect: Effect = Field(description="The status that it gives the file. A note gives none.")
    place: str = Field(description="A fact's id, a series' URI, a field, or a part of the page.")
    message: str


class Counts(BaseModel):
    facts: int = 0
    recomputed: int = Field(default=0, description="Facts computed again from their inputs, with the same result.")
    matched: int = Field(default=0, description="Facts with no method that equal a value in one of the series.")
    given: int = Field(default=0, description="Facts with no method and no series: filed figures, assumptions.")
    series: int = Field(default=0, description="Those that match their hashes. Their values are taken as given.")
    claims: int = Field(default=0, description="Those that the checker supports.")
    charts: int = Field(default=0, description="Those whose every value follows from the facts and series.")
    chart_values_given: int = Field(default=0, description="Values in charts that the file has nothing to hold to.")


class Verification(BaseModel):
    status: VerificationStatus = Field(description="Incomplete: no edit was found, but something could not be shown.")
    passed: bool
    format: Literal["html", "json"]
    question: str | None = None
    as_of: date | None = None
    hash: str | None = Field(default=None, description="Of all that the file carries. Compare it with the sender's.")
    counts: Counts = Counts()
    findings: list[Finding] = Field(default=[], description="The gravest first.")
    findings_left_out: int = 0
    warnings: list[str] = Field(default=[], description="The report's own, such as that its data is invented.")
