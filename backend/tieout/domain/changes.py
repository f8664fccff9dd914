"""What changed: between two briefs of a company, and on a watchlist since the last look. All text is plain."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, Field

from tieout.domain.facts import Fact, FactUnit, Problem
from tieout.domain.replies import Quotation


class Shown(BaseModel):
    """A figure, raw and as it is printed."""

    metric: str
    label: str
    period: str = Field(description="In words, such as 'fiscal 2024' or '13 March 2026'.")
    value: float | date
    unit: FactUnit
    currency: str | None = None
    text: str
    fact_id: str
    url: str | None = Field(default=None, description="The filing that gives it.")


class Change(BaseModel):
    """One figure, before and after. Per share, both are on the later share basis."""

    label: str
    old: Shown
    new: Shown
    change: float | None = Field(description="Relative for sums and prices, else the difference. Null across zero.")
    change_text: str


class Side(BaseModel):
    run_id: str
    as_of: date
    created: datetime


class Diff(BaseModel):
    """Two briefs of one company. The lists are in order of importance, and so is each list."""

    symbol: str
    name: str
    old: Side
    new: Side
    summary: str
    restated: list[Change] = Field(default=[], description="Filed figures: the same period, and another value.")
    moved: list[Change] = []
    new_figures: list[Shown] = Field(default=[], description="Of fiscal periods reported since the old brief.")
    new_filings: list[Quotation] = []
    new_risks: list[Quotation] = []
    only_old: list[Shown] = []
    only_new: list[Shown] = []
    sections_only_old: list[str] = Field(default=[], description="Their titles.")
    sections_only_new: list[str] = []
    unchanged: int = Field(default=0, description="How many figures print alike in both.")
    notes: list[str] = []


class Watched(BaseModel):
    symbol: str
    added: datetime
    last_look: date | None = Field(description="The cutoff of the last look.")


class Event(BaseModel):
    """A dividend, a split, or the latest of one kind of notable day."""

    kind: str = Field(description="A kind of get_events.")
    day: date
    value: float
    count: int = Field(default=1, description="How many of its kind it stands for.")
    text: str = Field(description="The whole line.")


class NextReport(BaseModel):
    symbol: str
    day: date
    estimated: bool = Field(description="Yahoo's guess, or 52 weeks after the same quarter's release a year before.")
    text: str


class SymbolChanges(BaseModel):
    symbol: str
    name: str
    since: date | None = Field(description="The cutoff of the last look. Null at the first.")
    changed: bool = False
    summary: str = Field(default="", description="One line: the price move, or why there is nothing to tell.")
    close: Shown | None = None
    price: Change | None = None
    actions: list[Event] = Field(default=[], description="Dividends and splits.")
    events: list[Event] = []
    restated: list[Change] = []
    new_figures: list[Shown] = []
    new_filings: list[Quotation] = []
    notes: list[str] = []
    errors: list[Problem] = Field(default=[], description="What failed is reported by the next look that works.")


class Look(BaseModel):
    as_of: date
    changed: bool
    complete: bool = Field(description="No symbol has an error.")
    summary: str
    symbols: list[SymbolChanges] = Field(description="Those that changed most come first.")
    next_reports: list[NextReport] = Field(default=[], description="Soonest first.")
    warnings: list[str] = []


Part = Literal["price", "events", "filings", "figures"]


class Mark(BaseModel):
    """What has been reported of a symbol. Each part moves only when its source answers, so none loses anything."""

    first: date = Field(description="The cutoff from which a part that has never answered starts.")
    as_of: date
    through: dict[Part, date] = {}
    filings: list[Quotation] | None = Field(default=None, description="Those of the last days, which may grow.")
    figures: list[Fact] | None = None
