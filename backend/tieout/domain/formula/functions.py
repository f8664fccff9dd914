"""What each function and operator takes, what it gives, and how it is said."""

from dataclasses import dataclass, field
from typing import Literal

# "values", "truths" and "members" are a list, or several arguments. "count" and "numbers" are written out.
Parameter = Literal[
    "value", "truth", "subject", "period", "values", "truths", "members", "subjects", "periods", "key", "count",
    "numbers", "words", "flag",
]  # fmt: skip


@dataclass(frozen=True)
class Function:
    parameters: tuple[Parameter, ...]
    gives: str  # a unit or a kind; or the name of a rule in types.py
    words: str = ""  # with {0} and {1} for its arguments
    method: str | None = None
    options: dict[str, Parameter] = field(default_factory=dict)
    least: int | None = None  # arguments, where some may be left out
    is_infix: bool = False  # its words need brackets inside another's
    supposes: bool = False  # it gives a scenario, and no record


def _infix(gives: str, words: str, method: str | None = None, takes: Parameter = "value") -> Function:
    return Function((takes, takes), gives, f"{{0}} {words} {{1}}", method, is_infix=True)


_BACK: dict[str, Parameter] = {"years": "count", "quarters": "count"}
_RANKED: dict[str, Parameter] = {"key": "key", "place": "count"}
_IN: dict[str, Parameter] = {"currency": "words"}
COMPARISONS = {"<": "below", "<=": "at most", ">": "above", ">=": "at least", "==": "equal to", "!=": "other than"}
CONSTANTS = {"money": "money", "price": "price", "shares": "shares", "percent": "fraction", "points": "points"}
RESTATED = ("as_percent", "as_basis_points")  # the same figure, printed otherwise
MOVES = ("change", "growth", "cagr")
CALENDAR_UNITS = {"years": "year", "quarters": "quarter", "months": "month", "weeks": "week"}
OVER_DAYS = {"daily_high": "highest", "daily_low": "lowest", "daily_mean": "mean", "daily_median": "median"}
SETS = ("stocks", "symbols", "holdings")

FUNCTIONS: dict[str, Function] = {
    "+": _infix("sum", "plus"),
    "-": _infix("gap", "less"),
    "*": _infix("product", "times", "product"),
    "/": _infix("quotient", "divided by", "ratio"),
    "**": _infix("power", "to the power of", "power"),
    **{sign: _infix("comparison", words.replace("at ", "of at "), "compare") for sign, words in COMPARISONS.items()},
    "and": _infix("truth", "and", "all_of", "truth"),
    "or": _infix("truth", "or", "any_of", "truth"),
    "not": Function(("truth",), "truth", "anything but {0}", "none_of"),
    "negative": Function(("value",), "same", "negative of {0}", "negative"),
    "abs": Function(("value",), "same", "size of {0}", "size"),
    "share": _infix("share", "as a share of", "ratio"),
    "as_percent": Function(("value",), "percent", "{0}", "same"),
    "as_basis_points": Function(("value",), "basis_points", "{0}", "same"),
    "per_share": Function(("value",), "per_share", "{0} per share", "ratio"),
    "after_tax": Function(("value", "value"), "same", "{0} after tax at {1}", "after_tax"),
    "change": Function(("value", "value"), "gap", "change in {0}", "change_between", _BACK, least=1),
    "growth": Function(("value", "value"), "rate", "growth in {0}", "yearly_growth", _BACK, least=1),
    "cagr": Function(("value", "value"), "rate", "compound annual growth in {0}", "compounded", {"years": "count"}, 1),
    "before": Function(("value",), "same", options=_BACK),
    "average": Function(("value",), "same", "average {0}", "mean_of"),
    "optional": Function(("value",), "same"),
    "sum": Function(("values",), "total", "combined {0}", "sum_of"),
    "mean": Function(("values",), "total", "average {0}", "mean_of"),
    "median": Function(("values",), "total", "median {0}", "median_of"),
    "stdev": Function(("values",), "total", "sample deviation of {0}", "deviation_of"),
    "max": Function(("members",), "member", "highest {0}", options=_RANKED),
    "min": Function(("members",), "member", "lowest {0}", options=_RANKED),
    "top": Function(("members",), "members", "highest {0}", options={"key": "key", "n": "count"}),
    "bottom": Function(("members",), "members", "lowest {0}", options={"key": "key", "n": "count"}),
    "rank": Function(("subject", "subjects"), "number", "rank by {0}", "rank", {"key": "key", "lowest": "flag"}),
    "count": Function(("truths",), "number", "count of {0}", "sum_of"),
    "any": Function(("truths",), "truth", "{0} in any case", "any_of"),
    "all": Function(("truths",), "truth", "{0} in every case", "all_of"),
    **{
        name: Function(("value",), "same", f"{'average' if method == 'mean' else method} daily {{0}}", method)
        for name, method in OVER_DAYS.items()
    },
    **{
        name: Function(("count",), unit, options=_IN if unit in ("money", "price") else {})
        for name, unit in CONSTANTS.items()
    },
    "grown": Function(
        ("value", "value"), "grown", "{0} grown by {1} a year", "grown_at", {"years": "count"}, None, True, True
    ),
    "at_multiple": Function(("value", "value"), "product", "value at {1} times {0}", "priced_at", supposes=True),
    "at_yield": Function(("value", "value"), "quotient", "value at a {1} yield on {0}", "ratio", supposes=True),
    "dcf": Function(
        ("value",),
        "same",
        "discounted value of {0}",
        "discounted",
        {
            "growth": "numbers",
            "years": "numbers",
            "discount": "count",
            "terminal_growth": "count",
            "exit_multiple": "count",
        },
        supposes=True,
    ),
    "since": Function(("period",), "period", "since {0}"),
    "between": Function(("period", "period"), "period", "from {0} to {1}"),
    **{name: Function(("period",), "periods", f"the {name} {{0}}") for name in CALENDAR_UNITS},
    "fiscal_years": Function(("subject", "period"), "periods", "the fiscal years {1}"),
    "fiscal_quarters": Function(("subject", "period"), "periods", "the fiscal quarters {1}"),
    "part": Function(("subject", "words"), "subject", "{0} {1}"),
    "parts": Function(("subject", "words"), "subjects", "the {1} of {0}"),
    "guidance": Function(("value",), "same", "{0} guidance", options={"end": "words", "horizon": "words"}),
    "industry": Function(("words",), "subjects", "the {0}"),
}

MEASURE_OPTIONS: dict[str, Parameter] = {
    "benchmark": "subject",
    "dividends": "flag",
    "amount": "count",
    "paid": "count",
    "at_least": "count",
    "currency": "words",
    "label": "words",
}

# A view is a whole part of an answer, such as a statement or the news. It stands alone, and in no other formula.
_SHOWN: dict[str, Parameter] = {"measures": "words", "chart": "words"}
_PRICED: dict[str, Parameter] = _SHOWN | {"currency": "words"}
_HELD: dict[str, Parameter] = _PRICED | {"benchmark": "subject", "dividends": "flag"}
_INVESTED: dict[str, Parameter] = _HELD | {"amount": "count", "amount_currency": "words"}
_DCF: dict[str, Parameter] = dict.fromkeys(("growth", "discount", "terminal_growth", "years"), "count")
_SIZES: dict[str, Parameter] = dict.fromkeys(("weights", "shares", "values"), "numbers")
_READ: dict[str, Parameter] = dict.fromkeys(("action", "forms", "about", "item", "which"), "words")
_VIEWS: dict[str, tuple[str, dict[str, Parameter]]] = {
    "quote": ("the quote", _PRICED),
    "performance": ("the performance", _INVESTED | {"interval": "words"}),
    "technicals": ("the indicators", _PRICED),
    "events": ("the events", _PRICED | {"at_least": "count"}),
    "dividends": ("the dividends", _PRICED),
    "peers": ("the standing among peers", _HELD | {"peers": "subjects", "exclude": "subjects", "rank": "words"}),
    "portfolio": (
        "a portfolio",
        _INVESTED | _SIZES | {"currencies": "words", "cash": "count", "rebalance": "words", "rank": "words"},
    ),
    "statements": ("the statements", _PRICED | {"kinds": "words", "as_reported": "flag"}),
    "valuation": ("the valuation", _PRICED),
    "comps": ("the comps", {"measures": "words"}),
    "recap": ("the earnings recap", {}),
    "outlook": ("the guidance", {"horizon": "words"}),
    "against_guidance": ("the results against the guidance", {"horizon": "words"}),
    "scenarios": ("discounted cash flow scenarios", _PRICED | _DCF),
    "earnings": ("the earnings reports", _SHOWN),
    "analysts": ("the market's view", _SHOWN),
    "filings": ("the filings", _READ | {"limit": "count", "absent": "flag"}),
    "news": ("the headlines", {"about": "words"}),
    "move": ("the parts of the move", {"benchmark": "subject", "premise": "words", "chart": "words"}),
    "macro": ("the economy", _SHOWN | {"countries": "words", "rank": "words"}),
    "brief": ("a research brief", {}),
}
VIEWS = {
    name: Function(("subjects", "periods"), "view", words, options=options, least=1)
    for name, (words, options) in _VIEWS.items()
}
