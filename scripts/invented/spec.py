"""The parameters and prose in data/. Money is in millions; shares and prices are on the basis of the last day."""

import tomllib
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

DATA = Path(__file__).parent / "data"
FIRST_YEAR = 2007


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class News(Table):
    at: datetime  # New York time
    title: str
    move: float = 0  # added to the return of the first session that can react
    items: str = ""  # of the 8-K, where there is one


class Industry(Table):
    name: str
    sector: str
    volatility: float  # daily
    wires: list[str]
    news: list[News]


class Calendar(Table):
    year_end_month: int
    ends_on_saturday: bool = False  # the month's last, which makes years of 52 or 53 weeks
    release_weekday: int  # Monday is 0
    release_time: time
    quarter_lag: int  # least days from a period's end to its earnings release
    year_lag: int
    filing_lag: int  # days from the release to the 10-Q or 10-K
    filing_time: time


class Split(Table):
    day: date
    ratio: int


class Stock(Table):
    beta: float
    volatility: float  # daily, of the company's own part
    volume: int
    anchors: list[float]  # the first close, each year's last, and the last of all
    reactions: dict[str, float]  # to a fiscal quarter's earnings; the others are drawn
    dividends: dict[str, int] = {}  # cents a quarter, from that fiscal quarter on
    split: Split | None = None


class Plan(Table):
    """A list has one entry for each fiscal year from FIRST_YEAR. Rates are fractions of revenue unless noted."""

    revenue: list[float]
    gross_margin: list[float]
    research: list[float]
    selling: list[float]
    capex: list[float]
    buybacks: list[float]
    borrowing: list[float]
    seasons: tuple[float, float, float, float]
    stock_compensation: float
    interest_rate: float  # of debt
    tax_rate: float  # of pretax income
    shares: float  # millions, at the start
    opening: dict[str, float]


class Restatement(Table):
    """A cost left out of a fourth quarter, and put back by the next year's 10-K."""

    year: int
    cost: float


class TagChange(Table):
    day: date
    tags: dict[str, str]  # those used by filings before that day


class Share(Table):
    name: str
    share: float  # of revenue, in fiscal 2012
    drift: float = 0  # the share's change in a year
    member: str = ""  # where the taxonomy has one


class Product(Share):
    segment: str
    edge: float = 0  # of its operating margin over the company's
    rise: str  # management's reason, when its revenue rises
    fall: str


class Recast(Table):
    year: int  # the first fiscal year whose reports have the new segments
    former: dict[str, str]  # the earlier segment of each product that moved
    text: str


class Parts(Table):
    """The first product and the first region take what the others leave."""

    products: list[Product]
    regions: list[Share]
    customer: str = ""  # whose share is each year's `largest`
    recast: Recast | None = None


class Wording(Table):
    heading: str
    text: str


class Risk(Wording):
    only: int | None = None  # the one fiscal year whose report has it
    reworded: dict[int, Wording] = {}


class Report(Table):
    business: dict[str, str]
    properties: str
    market_risk: str
    risks: list[Risk]
    titles: dict[str, str]  # of the statements
    labels: dict[str, str]  # its own words for their lines
    margin_rise: str  # management's reason, when a quarter's gross margin rises
    margin_fall: str
    operations: dict[str, dict[int, int]]  # counts, by fiscal year
    years: dict[int, dict[str, str]]  # each year's own passages and fill-ins


class Company(Table):
    symbol: str
    name: str
    legal_name: str
    cik: int
    calendar: Calendar
    stock: Stock
    plan: Plan
    restatement: Restatement | None = None
    tag_change: TagChange | None = None
    news: list[News]
    parts: Parts
    report: Report

    def later_split(self, day: date) -> int:
        """How many of the last day's shares one share of `day` became."""
        split = self.stock.split
        return split.ratio if split and day < split.day else 1


def read(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / name).read_text(encoding="utf-8"))


def load_industry() -> Industry:
    return Industry(**read("industry.toml"))


def load_companies() -> list[Company]:
    return [Company(**read(f"companies/{path.name}")) for path in sorted((DATA / "companies").glob("*.toml"))]
