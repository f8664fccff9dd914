"""A view is a formula that stands for a whole part of an answer: a quote, the statements, the news."""

from datetime import date
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from tieout.domain import catalogue, fiscal
from tieout.domain.formula.functions import VIEWS
from tieout.domain.formula.nodes import Call, FormulaError, Items, Name, Node, Number, Symbol, When, Words
from tieout.domain.period import Period
from tieout.domain.recaps import MOST_RECAPS, Horizon
from tieout.domain.request import (
    AnalysisRequest,
    Assumptions,
    ChartChoice,
    FilingsAsk,
    Holding,
    Interval,
    Rank,
    Rebalancing,
    Statement,
)

_RENAMED = {
    "measures": "metrics",
    "kinds": "statements",
    "exclude": "excluded",
    "cash": "cash_weight",
    "rebalance": "rebalancing",
}
_LISTS = ("measures", "kinds", "exclude", "countries", "peers", "weights", "shares", "values", "currencies", "forms")
_TOPICS = {"statements": ("fundamentals",), "scenarios": ("valuation",), "portfolio": ("portfolio", "performance")}
MOST_SOUGHT = 5
OF_A_RELEASE = ("recap", "outlook", "against_guidance")
_OF_REPORTS = ("statements", "earnings", "filings", "peers", "brief", *OF_A_RELEASE)


def is_a_view(formula: Node) -> bool:
    return isinstance(formula, Call) and formula.function in VIEWS


class View(BaseModel):
    """A view's arguments, checked."""

    name: str
    as_of: date
    tickers: list[str] = []
    periods: list[str] = []
    fiscal_periods: list[str] = []
    metrics: list[str] = []
    chart: ChartChoice | None = None
    currency: str | None = Field(default=None, pattern="^[A-Z]{3}$")
    benchmark: str | None = None
    dividends: bool = True
    amount: float | None = Field(default=None, gt=0, lt=1e15)
    amount_currency: str | None = None
    interval: Interval | None = None
    at_least: float | None = Field(default=None, gt=0)
    rank: Rank | None = None
    excluded: list[str] = []
    own_peers: bool = Field(default=False, description="The tickers after the first are its peers.")
    holdings: list[Holding] = []
    cash_weight: float | None = Field(default=None, ge=0, lt=1)
    rebalancing: Rebalancing | None = None
    statements: list[Statement] = []
    as_reported: bool = False
    assumptions: Assumptions | None = None
    filings: FilingsAsk | None = None
    news_words: list[str] = []
    sought: list[str] = Field(default=[], description="Words whose mention is asked about, each apart.")
    absent: bool = Field(default=False, description="Who does not mention them is asked.")
    countries: list[str] = []
    horizon: Horizon | None = None
    premise: Literal["rose", "fell"] | None = None

    @property
    def period(self) -> str | None:
        return next(iter(self.periods), None)

    @classmethod
    def of(cls, formula: Call, request: AnalysisRequest) -> "View":
        """Raises FormulaError where an option is not one that the view takes."""
        name, is_held = formula.function, formula.arguments[0] == Name("holdings")
        given = {option: _values(each) if option in _LISTS else _values(each)[0] for option, each in formula.options}
        tickers = (
            request.tickers[: len({each.symbol for each in request.holdings})]
            if is_held
            else _values(formula.arguments[0])
        )
        periods = [Period(each) for part in formula.arguments[1:] for each in _values(part)]
        is_fiscal = name in ("statements", *OF_A_RELEASE)
        fields: dict[str, Any] = {
            "periods": [each for each in periods if not each.is_fiscal and not is_fiscal],
            "fiscal_periods": [fiscal.as_fiscal(each) for each in periods if each.is_fiscal or is_fiscal],
            "tickers": [*tickers, *given.get("peers", ())],
            "own_peers": "peers" in given,
            "news_words": _values(formula.option("about") or Items(())) if name == "news" else [],
        }
        try:
            if name == "portfolio":
                fields["holdings"] = request.holdings if is_held else _holdings(tickers, given)
            elif name == "scenarios":
                stated = {each: given.get(each) for each in ("growth", "terminal_growth", "years")}
                fields["assumptions"] = Assumptions(**stated, discount_rate=given.get("discount"))
            elif name == "filings":
                fields["filings"] = FilingsAsk(query=given.pop("about", None), **given)
                fields["sought"] = _values(formula.option("about") or Items(()))
            told = {_RENAMED.get(option, option): each for option, each in given.items() if option != "weights"}
            view = cls(name=name, as_of=request.as_of, **told | fields)
        except ValidationError as error:
            fault = error.errors()[0]
            raise FormulaError(f"In {name}, {fault['loc'][0]} is not right. {fault['msg']}.", formula.place) from None
        view.metrics = [catalogue.metric(each).name for each in view.metrics]
        if cause := view._what_it_cannot_give():
            raise FormulaError(cause, formula.place)
        return view

    def _what_it_cannot_give(self) -> str | None:
        """A view would pass over such a measure or period, and so answer another question."""
        topics = _TOPICS.get(self.name, (self.name,))
        for metric in map(catalogue.metric, self.metrics):
            is_a_column = self.interval and metric.topic == "quote"
            is_crossed = self.name == "events" and metric.family == "sma"
            is_compared = self.name == "peers" or (self.name == "comps" and metric.is_comparable)
            if metric.topic not in topics and not (is_compared or is_a_column or is_crossed):
                return f"The {self.name} view does not give the {metric.label}. Ask for that figure apart."
        if self.as_reported and (self.metrics or "ratios" in self.statements):
            return "Only the three statements come as reported, and each whole. Ask for ratios or figures apart."
        if self.as_reported and (self.currency or self.chart not in (None, "none")):
            return "A statement as reported is neither converted nor drawn. Ask for that apart."
        if self.fiscal_periods and self.name not in _OF_REPORTS:
            return f"The {self.name} view takes calendar periods, and no fiscal ones."
        if self.filings and self.filings.action == "mention" and not 0 < len(self.sought) <= MOST_SOUGHT:
            return f"A question about mentions needs from 1 to {MOST_SOUGHT} things to look for."
        if self.name == "quote" and not all(Period(each).is_day for each in self.periods):
            return "A quote is of one day. For a window, ask for the performance."
        if self.name == "comps" and not (len(self.periods) < 2 and all(Period(each).is_day for each in self.periods)):
            return "Comps are of one day. Give one day, or none for the latest."
        are_several = self.fiscal_periods[1:] or any(Period(each).is_a_run for each in self.fiscal_periods)
        if self.name in OF_A_RELEASE and (are_several or len(self.tickers) > MOST_RECAPS):
            return f"That is told of one period at a time, and of up to {MOST_RECAPS} companies. Ask for each apart."
        if self.name == "recap" and not all(Period(each).is_one_quarter for each in self.fiscal_periods):
            return "A recap is of one quarter. For a year, ask for the statements."
        return None


def _values(node: Node) -> list[Any]:
    match node:
        case Items(items):
            return [value for each in items for value in _values(each)]
        case Number(value) | Words(value) | Symbol(value) | When(value):
            return [value]
    return []


def _holdings(symbols: list[str], given: dict[str, Any]) -> list[Holding]:
    field, sizes = next(
        (
            (field, given[option])
            for option, field in (("weights", "weight"), ("shares", "shares"), ("values", "value"))
            if option in given
        ),
        ("weight", [None] * len(symbols)),
    )
    currencies = given.get("currencies") or [""] * len(symbols)
    if not len(symbols) == len(sizes) == len(currencies):
        raise FormulaError("A portfolio needs one size for each of its symbols.")
    return [
        Holding(symbol=symbol, currency=currency or None, **{field: size})
        for symbol, size, currency in zip(symbols, sizes, currencies, strict=True)
    ]
