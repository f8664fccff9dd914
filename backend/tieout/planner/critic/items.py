"""Companies, periods, measures, numbers and operations, spelt so that a question's and a formula's can be compared."""

from collections.abc import Iterator
from datetime import date
from typing import Literal, NamedTuple

from tieout.domain import catalogue, fiscal
from tieout.domain.errors import InvalidRequest
from tieout.domain.formula.functions import CALENDAR_UNITS, COMPARISONS, CONSTANTS, SETS, VIEWS
from tieout.domain.formula.nodes import Call, Measure, Name, Node, Number, Symbol, When, Words, children, walk
from tieout.domain.period import Period

Kind = Literal["company", "period", "measure", "number", "operation", "word"]
RUNS = ("range", "since", "fiscal_run")
# Operations that say the same thing go by one name. Those with none change no meaning.
_OPERATIONS = {
    **dict.fromkeys(COMPARISONS, "comparison"),
    **dict.fromkeys(("max", "min", "top", "bottom", "rank", "daily_high", "daily_low"), "ranking"),
    **dict.fromkeys((*CALENDAR_UNITS, "fiscal_years", "fiscal_quarters"), "each"),
    **dict.fromkeys((*CONSTANTS, "as_percent", "as_basis_points", "optional", "since", "between", "not"), ""),
    "share": "/",
    "sum": "+",
    "average": "mean",
    "daily_mean": "mean",
    "daily_median": "median",
}
_OF_ONE_FIGURE = ("performance", "quote")  # with measures named, they no longer give the return or the close
# Options of a view that are read apart, or that say only how it is laid out.
_NOT_ITEMS = (
    "measures",
    "exclude",
    "chart",
    "interval",
    "action",
    "kinds",
    "as_reported",
    "premise",
    "amount_currency",
    "currencies",
)
_IN_HUNDREDTHS = ("percent", "points")


class Item(NamedTuple):
    kind: Kind
    key: str


def number(value: float) -> Item:
    """By its size: a sign is a matter of direction."""
    return Item("number", f"{abs(value):.12g}")


def constant(node: Node) -> float | None:
    """The value of a number that is written out."""
    match node:
        case Number(value) if not isinstance(value, bool):
            return value
        case Call(function, (Number(value),)) if function in CONSTANTS:
            return value / 100 if function in _IN_HUNDREDTHS else value
    return None


def period(code: str, of_filings: bool, today: date) -> Item:
    """A period of filings goes by its fiscal name, and one of prices by its days."""
    given = Period(code)
    if of_filings or given.is_fiscal:
        ends = given.ends if given.form in RUNS else (given,)
        return Item("period", "..".join(fiscal.as_fiscal(each or "") for each in ends))
    try:
        window = given.window(today)
    except InvalidRequest:
        return Item("period", given)
    return Item("period", given if given.form == "latest" else f"{window.start}..{window.end}")


def measure(name: str) -> list[Item]:
    """`revenue_growth` is revenue and growth, and `revenue_cagr_5` has its 5 as well."""
    metric = catalogue.find(name)
    if not metric:
        return [Item("measure", name)]
    if not metric.follows:
        return [Item("measure", metric.name)]
    suffix = metric.family.removeprefix(f"{metric.follows}_")
    operation = Item("operation", "ranking" if suffix in ("low", "high") else suffix)
    return [Item("measure", metric.follows), operation, *([number(metric.length)] if metric.length else [])]


def items_in(node: Node, today: date, of_filings: bool = False) -> Iterator[Item]:
    """In the order in which they are written. A view counts as a measure."""
    if (value := constant(node)) is not None:
        yield number(value)
        return
    parts = children(node)
    match node:
        case Symbol(symbol):
            yield Item("company", symbol)
        case Name(name) if name in SETS:
            yield Item("company", f"@{name}")
        case When(code):
            yield period(code, of_filings, today)
        case Words(text):
            yield Item("word", text.lower())
        case Measure(name, options=options):
            is_on_price = dict(options).get("dividends") == Number(False)
            yield from measure("price_return" if is_on_price and name == "total_return" else name)
            yield from [Item("word", "without")] if is_on_price else []
            of_filings = catalogue.metric(name).is_filed
        case Call("industry", (Words(name),)):
            yield Item("company", f"@{name}")
            return
        case Call(function) if function in VIEWS:
            shown = node.option("measures")
            names = [each.text for each in walk(shown or Words(function)) if isinstance(each, Words)]
            yield from (item for name in names for item in measure(name))
            yield from [Item("measure", function)] if function not in _OF_ONE_FIGURE else []
            yield from [Item("word", "without")] if node.option("dividends") == Number(False) else []
            parts = [*node.arguments, *(each for name, each in node.options if name not in _NOT_ITEMS)]
            of_filings = function == "statements"
        case Call(function):
            yield from [Item("operation", name)] if (name := _OPERATIONS.get(function, function)) else []
            of_filings = function.startswith("fiscal_")
    for part in parts:
        yield from items_in(part, today, of_filings)
