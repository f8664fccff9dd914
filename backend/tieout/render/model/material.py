"""What a model is made from: the tools' replies, and the columns of periods that they give."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal

from tieout.domain import fiscal
from tieout.domain.facts import Fact, Listing
from tieout.domain.parts import Division
from tieout.domain.replies import CalculationReply, FinancialsReply, Reply

NEAR = 12  # days by which a year of weeks may differ from one of months


@dataclass(frozen=True)
class Column:
    period: str  # as the facts name it
    kind: Literal["year", "quarter", "ttm"]
    start: date
    end: date

    @property
    def title(self) -> str:
        if name := fiscal.NAME.fullmatch(self.period):
            return f"Q{name[2]} FY{name[1]}" if name[2] else name[0]
        return "TTM" if self.kind == "ttm" else "Other"


def columns_of(reply: FinancialsReply, symbol: str) -> list[Column]:
    """The years, the quarters and then the trailing twelve months, each oldest first."""
    found = []
    for period in reply.periods.get(symbol, ()):
        flows = (each for each in reply.facts if each.period == period and each.start and each.end)
        if (flow := next(flows, None)) and flow.start and flow.end:
            is_long = (flow.end - flow.start).days > 300
            found.append(
                Column(
                    period,
                    "ttm" if period == fiscal.TRAILING else "year" if is_long else "quarter",
                    flow.start,
                    flow.end,
                )
            )
    return sorted(found, key=lambda each: (("year", "quarter", "ttm").index(each.kind), each.end))


@dataclass(frozen=True)
class Material:
    listing: Listing
    columns: list[Column]
    financials: FinancialsReply
    reported: FinancialsReply
    parts: dict[Division, CalculationReply]
    valuation: Reply
    without_prices: CalculationReply | None  # the inputs of a DCF, where the valuation found no price
    notice: str | None  # on the source of the data

    @property
    def is_a_bank(self) -> bool:
        return self.listing.symbol in self.financials.banks

    @property
    def replies(self) -> list[Reply]:
        return [self.financials, self.reported, *self.parts.values(), self.without_prices or self.valuation]

    @cached_property
    def by_id(self) -> dict[str, Fact]:
        return {fact.id: fact for reply in self.replies for fact in reply.facts}

    @cached_property
    def currency(self) -> str | None:
        """That of its latest statements."""
        sums = [each for each in self.financials.facts if each.unit == "money"]
        return max(sums, key=lambda each: each.end or date.min).currency if sums else None

    @cached_property
    def _figures(self) -> dict[tuple[str, str, str], Fact]:
        facts = (fact for reply in (*self.parts.values(), self.financials) for fact in reply.facts)
        usable = (each for each in facts if "of" not in each.params and each.currency in (None, self.currency))
        return {(each.symbol, each.metric, each.period): each for each in usable}

    def figure(self, metric: str, column: Column, symbol: str = "") -> Fact | None:
        return self._figures.get((symbol or self.listing.symbol, metric, column.period))

    def year_before(self, column: Column) -> Column | None:
        alike = (each for each in self.columns if each.kind == column.kind)
        return next((each for each in alike if abs((column.end - each.end).days - 365) <= NEAR), None)

    def opening(self, column: Column) -> Column | None:
        """The one whose balances it begins with."""
        return next((each for each in self.columns if (column.start - each.end).days == 1), None)
