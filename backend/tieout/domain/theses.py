"""A thesis is a dated statement that can turn out false. The scorecard says how they turned out."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, Field

from tieout.domain.facts import Fact, Problem

ThesisStatus = Literal["held", "failed", "open"]


class Finding(BaseModel):
    """A figure that decided a thesis."""

    label: str
    value: float = Field(description="Per share, it is on the share basis of the thesis's as_of.")
    text: str
    fact_id: str


class Score(BaseModel):
    status: ThesisStatus
    reason: str = Field(description="The figures that decided it, or why it is open.")
    decided: date | None = Field(default=None, description="The first cutoff at which all its figures were known.")
    findings: list[Finding] = []
    facts: list[Fact] = []
    notes: list[str] = Field(default=[], description="Such as a restatement, which leaves the verdict as it is.")


class Thesis(BaseModel):
    id: str
    statement: str = Field(description="The user's own words: plain text, never markup.")
    probability: float | None = None
    recorded: datetime = Field(description="By the real clock.")
    as_of: date = Field(description="Relative dates count from this day, and per-share levels are on its basis.")
    reading: str = Field(description="How it was read: its formula, in words.")
    formula: str = Field(description="Comparisons whose periods are absolute. `calculate` takes it as it is.")
    notes: list[str] = Field(default=[], description="Choices made in reading it.")
    due: date = Field(description="The last day of its period. A fiscal one is an estimate until it is filed.")
    due_text: str
    hindsight: bool = Field(description="It was recorded on or after its date, so the Brier score leaves it out.")
    score: Score


class Scorecard(BaseModel):
    as_of: date
    summary: str
    theses: list[Thesis] = Field(description="Oldest first.")
    held: int
    failed: int
    open: int
    hindsight: int
    brier: float | None = Field(description="0 is perfect, and saying 50% every time gives 0.25. Null: none counts.")
    brier_count: int = Field(description="The decided theses that have a probability and are not hindsight.")
    warnings: list[str] = []
    errors: list[Problem] = Field(default=[], description="Sources that failed. Their theses stay as they were.")
