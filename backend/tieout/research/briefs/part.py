"""One section of a brief. It is a small report of its own, so it is checked, reworded and shown as any other."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from tieout.domain.notices import Notice
from tieout.domain.runs import SectionPlan
from tieout.render.text.draft import Drafted

Feed = Literal["prices", "statements", "filings", "reports", "estimates", "news"]


class Heard(BaseModel):
    """What came of asking one source."""

    feed: Feed
    # closed: it has nothing for this cutoff or symbol
    outcome: Literal["answered", "failed", "closed", "taken_away", "no_contact"]
    source: str = ""
    newest: date | None = None


class Part(Drafted):
    plan: SectionPlan
    heard: list[Heard] = []
    notices: list[Notice] = []  # its tools' warnings, with their codes
    asides: list[str] = []
    applies: bool = True  # not so the statements of a fund
    model_asked: bool = False  # and its answer is not in yet
    remarks: list[str] = []  # on its wording
