"""One section of a brief. It is a small report of its own, so it is checked, reworded and shown as any other."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from tieout.domain.notices import Notice
from tieout.domain.recaps import Recap
from tieout.domain.runs import SectionPlan
from tieout.render.text.draft import Drafted

Feed = Literal["prices", "statements", "filings", "reports", "estimates", "news"]


class SourceOutcome(BaseModel):
    """The result of asking one source, for the coverage section."""

    feed: Feed
    # closed: it has nothing for this cutoff or symbol
    outcome: Literal["answered", "failed", "closed", "taken_away", "no_contact"]
    source: str = ""
    newest: date | None = None


class Part(Drafted):
    plan: SectionPlan
    heard: list[SourceOutcome] = []  # of each source that it asked
    notices: list[Notice] = []  # its tools' warnings, with their codes
    recap: Recap | None = None  # which of its facts are the company's parts and guidance
    footings: list[str] = []  # why figures that it gives are no plain fact
    asides: list[str] = []
    applies: bool = True  # false for a section that makes no sense here, such as a fund's statements
    model_asked: bool = False  # a model was called, and its answer is not stored yet
    remarks: list[str] = []  # warnings on the model's rewording of it
