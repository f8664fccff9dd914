"""A statement as its company reports it, and the words by which its table is written and read back."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Literal, get_args

from pydantic import BaseModel, Field

from tieout.domain.display import show
from tieout.domain.facts import Fact
from tieout.domain.periods import long_date

Kind = Literal["income", "balance", "cash_flow"]
KINDS: tuple[Kind, ...] = get_args(Kind)
NAMES: dict[Kind, str] = {"income": "income statement", "balance": "balance sheet", "cash_flow": "cash flow statement"}
METRIC = "reported_line"
UNFOOTED = "Does not foot"  # heads a last column, where some total does not
SCALES = {1: "units", 10**3: "thousands", 10**6: "millions", 10**9: "billions"}
SCALED = {"money": "sums", "shares": "shares", "price": "sums per share"}
_PRINTED = re.compile(r"([^\d]*?)(\d[\d,]*(?:\.\d+)?|\.\d+)[^\d]*")


class ReportedLine(BaseModel):
    """One with no figures is a heading."""

    label: str
    figures: list[str] = Field(default=[], description="As printed, one for each column; empty where there is none.")
    fact_ids: list[str | None] = []
    terms: list[tuple[int, int]] = Field(default=[], description="Of a total: each sign and line, counted from 0.")
    unfooted: list[str] = Field(default=[], description="The columns in which this total does not foot.")


class ReportedStatement(BaseModel):
    symbol: str
    kind: Kind
    title: str = Field(description="The company's own.")
    form: str
    filed: date
    scale: str
    columns: list[str]
    lines: list[ReportedLine]
    is_balanced: bool | None = Field(default=None, description="Whether assets equal liabilities and equity.")


def printed_number(text: str) -> float | None:
    """Brackets make it negative. None for a dash, or for anything but one number."""
    if not (found := _PRINTED.fullmatch(text)):
        return None
    return float(found[2].replace(",", "")) * (-1 if re.search(r"[(\-−–]", found[1]) else 1)


def as_printed(fact: Fact) -> str:
    """One that is not in its statement's scale is spelt out."""
    return str(fact.params["shown"]) if "scale" in fact.params or not fact.number else show(fact)


def is_a_quarter(column: str) -> bool:
    return column.startswith(("3 months", "4 months", "12 weeks", "16 weeks", "17 weeks"))


def column_name(start: date | None, end: date) -> str:
    """As in "9 months to 28 June 2025". A period of no whole months, such as 16 weeks, goes by its weeks or days."""
    if not start:
        return long_date(end)
    days = (end - start).days + 1
    months = round(days / 30.44)
    if abs(days - months * 30.44) > 7 or months < 2:
        return f"{f'{days // 7} weeks' if days % 7 == 0 else f'{days} days'} to {long_date(end)}"
    return f"{'Year' if months == 12 else f'{months} months'} to {long_date(end)}"


def scale_words(facts: Iterable[Fact]) -> str:
    """As in "USD: sums in millions, shares in thousands, sums per share in units"."""
    facts = list(facts)
    scales = {fact.unit: int(fact.params["scale"]) for fact in facts if "scale" in fact.params}
    told = ", ".join(f"{name} in {SCALES[scales[unit]]}" for unit, name in SCALED.items() if unit in scales)
    return ": ".join(filter(None, [" and ".join(sorted({fact.currency for fact in facts if fact.currency})), told]))


def table_title(symbol: str, kind: Kind, form: str, filed: date) -> str:
    return f"{symbol}: {NAMES[kind]} as reported in the {form} filed on {long_date(filed)}"
