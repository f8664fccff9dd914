"""A thesis is a dated statement that can turn out false. The scorecard says how they turned out."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, Field

from tieout.domain.facts import Fact, Problem

ThesisStatus = Literal["held", "failed", "open"]


class Measure(BaseModel):
    """One query for the evaluator. Its period is absolute, so it means the same on any day."""

    symbol: str
    metric: str
    period: str
    benchmark: str | None = None
    dividends: bool = True
    convert_to: str | None = None


class Test(BaseModel):
    """One claim of a statement: a value lies between two levels. With a rival, the value is the lead over it."""

    measure: Measure
    rival: Measure | None = None
    by_size: bool = Field(default=False, description="Signs are dropped first, as for a drawdown.")
    low: float | None = None
    high: float | None = None
    includes_low: bool = False
    includes_high: bool = False
    text: str = ""

    def passes(self, value: float) -> bool:
        def clears(lead: float, level: float, is_included: bool) -> bool:
            # Vendors' prices carry single-precision noise, so a hair's difference is none.
            return is_included if abs(lead) <= abs(level) * 1e-7 else lead > 0

        return (self.low is None or clears(value - self.low, self.low, self.includes_low)) and (
            self.high is None or clears(self.high - value, self.high, self.includes_high)
        )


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
    reading: str = Field(description="How it was read: all of its tests, in a sentence.")
    tests: list[Test]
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
