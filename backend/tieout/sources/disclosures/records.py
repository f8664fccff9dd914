"""A document as it is kept: its tagged numbers, and the tables and paragraphs in which numbers stand."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import NamedTuple

from pydantic import TypeAdapter

from tieout.domain.facts import FactUnit

Dimensions = tuple[tuple[str, str], ...]  # each axis with its member, sorted
_REVENUE = re.compile(
    r":(?:\w*Revenues?(?:FromContracts?\w+|Net\w*|AndOther\w+)?|Sales\w*|PremiumsEarnedNet|InterestIncomeExpenseNet)$"
)
_NO_REVENUE = re.compile(
    r"Cost|Deferred|Liability|Percent|Increase|Unearned|(?<!NetOfInterest)Expense(?!Net)|ProForma|Intersegment"
)


class Tagged(NamedTuple):
    """One number of inline XBRL, with its scale and sign applied. A balance has no `start`."""

    tag: str
    value: float
    unit: FactUnit
    measure: str  # a currency's code, or the filer's own unit, such as "store"
    start: date | None
    end: date
    dimensions: Dimensions
    decimals: int | None  # -6: right to the million. None: exact
    anchor: str  # its element's id

    @property
    def is_revenue(self) -> bool:
        is_a_flow = bool(self.start) and self.unit == "money"
        return is_a_flow and bool(_REVENUE.search(self.tag)) and not _NO_REVENUE.search(self.tag)


class Cell(NamedTuple):
    text: str  # with the signs that stand in the cells beside it: "$(12.5)%"
    headers: tuple[str, ...]  # from the top down
    tagged: tuple[int, ...]  # places in the document's list of tagged numbers


class Row(NamedTuple):
    """One with no cells is a heading within its table."""

    label: str
    sections: tuple[str, ...]  # the headings that it stands under
    cells: tuple[Cell, ...]


class Table(NamedTuple):
    headings: tuple[str, ...]  # the nearest last
    lead: str  # the sentence that brings it in
    corner: str  # what its header rows say above the labels, such as "(in millions)"
    rows: tuple[Row, ...]
    order: int = 0  # among the document's tables and paragraphs


class Paragraph(NamedTuple):
    headings: tuple[str, ...]
    text: str
    tagged: tuple[tuple[int, int], ...]  # where each tagged number starts in the text, and its place in the list
    order: int = 0


@dataclass(frozen=True, eq=False)
class Content:
    opening: str  # its first lines, where a release names its quarter
    cover: dict[str, str]  # the SEC's own fields, such as DocumentFiscalYearFocus
    period: tuple[date | None, date] | None  # that the cover is of
    tagged: tuple[Tagged, ...]
    tables: tuple[Table, ...]
    paragraphs: tuple[Paragraph, ...]
    unread: int = 0  # tagged numbers whose format, period or unit is faulty

    def to_json(self) -> str:
        return _adapter().dump_json(self).decode()

    @classmethod
    def from_json(cls, text: str) -> "Content":
        return _adapter().validate_json(text)


@cache
def _adapter() -> TypeAdapter[Content]:
    return TypeAdapter(Content)
