"""What `get_recap` returns. Each figure stands by its fact's id."""

from datetime import date
from typing import Literal, get_args

from pydantic import BaseModel, Field

from tieout.domain.parts import Division
from tieout.domain.replies import Reply

Piece = Literal["results", "parts", "against_guidance", "outlook", "reasons", "reaction", "mix"]
OF_A_QUARTER: list[Piece] = [each for each in get_args(Piece) if each != "mix"]
Horizon = Literal["quarter", "year"]
MOST_RECAPS = 4


class ResultLine(BaseModel):
    now: str
    quarter_before: str | None = None
    year_before: str | None = None
    on_the_quarter: str | None = Field(default=None, description="Its growth, or a margin's change.")
    on_the_year: str | None = None


class PartLine(BaseModel):
    division: Division
    revenue: str
    growth: str | None = None
    share: str | None = None
    margin: str | None = None


class GuidedLine(BaseModel):
    middle: str = Field(description="The ends of a range are the facts of the same label and period.")
    result: str | None = None
    year_before: str | None = Field(default=None, description="Of revenue: the like period's result.")


class Recap(BaseModel):
    symbol: str
    results: dict[str, ResultLine] = Field(default={}, description="By metric.")
    parts: list[PartLine] = []
    largest_customer: str | None = None
    against_guidance: list[GuidedLine] = []
    outlook: list[GuidedLine] = []
    released: date | None = Field(default=None, description="The day of the quarter's earnings release.")
    reaction: str | None = Field(default=None, description="The return of the first session after it.")
    reasons_are_of_the_year: bool = False
    missing: dict[Piece, str] = Field(default={}, description="Why a piece that was asked for is not given.")


class RecapReply(Reply):
    recaps: list[Recap] = Field(default=[], description="One for each company that has statements.")
