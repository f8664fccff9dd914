"""What a part of an answer asks of the tools, and what its write-up hands back."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from tieout.domain import catalogue, fiscal
from tieout.domain.facts import Fact, Problem
from tieout.domain.inputs import Inputs
from tieout.domain.replies import Reply
from tieout.domain.report import Block, Report
from tieout.domain.symbols import whole_currency
from tieout.domain.views import View
from tieout.english.directory import listing_of


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: dict[str, Any]
    reply: type[Reply] = Reply
    optional: bool = False  # nobody asked for it, so its errors are not reported


@dataclass
class Draft:
    summary: list[str] = field(default_factory=list)  # sentences; the first answers the question
    blocks: list[Block] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)  # its own, which no tool gave
    warnings: list[str] = field(default_factory=list)
    found: list[str] = field(default_factory=list)  # the symbols that it picked
    unanswered: Problem | None = None  # the very figure asked for is withheld
    is_background: bool = False  # it has tables and charts to add, and nothing to say


class Drafted(BaseModel):
    """A report in the making, with what it is made from."""

    report: Report
    inputs: Inputs = Inputs()
    sentences: list[str] = []  # of its summary, as the template wrote them


def given(**arguments: Any) -> dict[str, Any]:
    """Without those that are left at the tool's default."""
    return {name: value for name, value in arguments.items() if value is not None and value != []}


def terms_of(view: View) -> dict[str, Any]:
    return given(benchmark=view.benchmark, dividends=view.dividends and None, convert_to=view.currency)


def fiscal_windows(view: View) -> list[str]:
    """Fiscal years or quarters as periods of a tool that sets filed figures beside prices. Of a run, its ends."""
    is_filed = any(catalogue.metric(name).is_filed for name in view.metrics)
    closed = [period for period in view.fiscal_periods if is_filed and not period.endswith("..")]
    named = [each for period in closed for each in fiscal.NAME.finditer(period)]
    return [f"{'quarter' if each[2] else 'year'}:{each[0][2:]}" for each in named]


def sum_of(view: View) -> dict[str, Any]:
    """A sum in a currency is followed in that currency."""
    currencies = {whole_currency(listing_of(symbol).currency) for symbol in view.tickers} - {None}
    convert_to = view.currency or (view.amount_currency if currencies - {view.amount_currency} else None)
    return given(amount=view.amount, currency=view.amount_currency, convert_to=convert_to) if view.amount else {}


Results = list[tuple[ToolCall, Reply]]
