"""What the MCP tools return."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from tieout.domain.facts import Fact, Gap, Listing, Problem
from tieout.domain.request import ChartKind, Interval

SOURCE_URI = "tieout://source"
Detail = Literal["compact", "full"]


class Reply(BaseModel):
    as_of: date
    source: str = ""
    listings: list[Listing] = []
    facts: list[Fact] = []
    withheld: list[Gap] = Field(default=[], description="Figures that do not apply, each with its reason.")
    warnings: list[str] = []
    errors: list[Problem] = Field(default=[], description="What failed. The rest of the reply stands.")
    left_out: str | None = Field(default=None, description="What a compact reply omits, and how to get it.")


class Bars(BaseModel):
    symbol: str
    interval: Interval
    columns: list[str]
    rows: list[list[date | float | None]] = Field(description="Oldest first; dated by each bar's last trading day.")
    series: dict[str, str] = Field(description="The resource that holds each whole column.")


class HistoryReply(Reply):
    bars: list[Bars] = []


class Line(BaseModel):
    symbol: str
    series: str = Field(description="The resource from which the line was drawn.")
    dates: list[date] = []
    values: list[float] = []


class Chart(BaseModel):
    kind: ChartKind
    title: str
    subtitle: str
    footer: str
    unit: Literal["price", "number", "fraction"]
    currency: str | None = None
    lines: list[Line]
    path: str | None = Field(default=None, description="The PNG file, where the caller wrote one.")
    url: str | None = Field(default=None, description="The PNG's route on the API server that answered.")


class ChartReply(Reply):
    chart: Chart | None = None


class SourceInfo(BaseModel):
    """The resource `tieout://source`: where this server's data comes from."""

    name: str
    as_of: date | None = None
    notice: str | None = None
    listings: list[Listing] = Field(default=[], description="All that a data folder holds; empty for a live source.")
