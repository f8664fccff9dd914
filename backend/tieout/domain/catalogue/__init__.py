"""The one vocabulary: each metric's name, label, words, unit and method, from the TOML files in this folder."""

import ast
import difflib
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

from tieout.domain.errors import InvalidRequest
from tieout.domain.facts import FactUnit, Params
from tieout.domain.request import Statement, Topic

RETURNS = frozenset({"total_return", "price_return"})
GUIDED, ENDS = "guided_figure", ("low", "middle", "high")
LABELLED = {"money": "own_amount", "number": "own_count", "fraction": "own_rate", "price": "own_per_share"}
KINDS_OF_DIVIDEND = ["regular_dividends", "special_dividends"]
OVERVIEW = [
    "revenue", "revenue_growth", "net_income", "eps_diluted", "gross_margin", "operating_margin", "net_margin",
    "operating_cash_flow", "free_cash_flow", "return_on_equity", "cash", "total_debt", "debt_to_equity",
]  # fmt: skip
BANK_OVERVIEW = [
    "revenue", "revenue_growth", "net_interest_income", "noninterest_income", "credit_loss_provision",
    "noninterest_expense", "net_income", "eps_diluted", "efficiency_ratio", "return_on_assets", "return_on_equity",
    "return_on_tangible_equity", "loans", "deposits", "loans_to_deposits", "allowance_to_loans",
]  # fmt: skip
BANK_STATEMENTS: dict[Statement, list[str]] = {
    "income": [
        "interest_income", "interest_expense", "net_interest_income", "noninterest_income", "revenue",
        "credit_loss_provision", "noninterest_expense", "pretax_income", "income_tax", "net_income", "income_to_common",
        "eps_basic", "eps_diluted", "share_count", "dividends_declared_per_share",
    ],
    "balance": [
        "cash", "loans", "loan_allowance", "property_and_equipment", "goodwill", "intangible_assets", "total_assets",
        "deposits", "long_term_debt", "total_debt", "total_liabilities", "preferred_stock", "retained_earnings",
        "minority_interest", "equity", "tangible_equity",
    ],
    "ratios": [
        "return_on_assets", "return_on_equity", "return_on_tangible_equity", "efficiency_ratio", "net_margin",
        "net_interest_to_assets", "loans_to_deposits", "allowance_to_loans", "net_charge_off_rate",
        "effective_tax_rate", "payout_ratio",
    ],
}  # fmt: skip
COMPS = [
    "market_cap", "enterprise_value", "pe_ratio", "ev_to_ebitda", "ev_to_sales", "revenue_growth", "gross_margin",
    "operating_margin", "net_margin",
]  # fmt: skip
BANK_COMPS = [
    "market_cap", "pe_ratio", "pb_ratio", "price_to_tangible_book", "revenue_growth", "return_on_tangible_equity",
    "efficiency_ratio", "loans_to_deposits",
]  # fmt: skip
MULTIPLES = [
    "market_cap", "enterprise_value", "pe_ratio", "ps_ratio", "pb_ratio", "ev_to_ebitda", "free_cash_flow_yield",
]  # fmt: skip
_CHANGES: dict[str, dict[str, Any]] = {"fraction": {"unit": "points"}}
_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_METHODS = {"/": "ratio", "*": "product", "-": "difference"}
_WITH_LENGTH = re.compile(r"([a-z_]+)_([1-9]\d{0,3})")


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    unit: FactUnit
    topic: Topic
    words: list[str] = field(default_factory=list)
    scope: Literal["day", "window", "fiscal", "group"] = "window"  # "group": only a task tool gives it, with others
    column: str | None = None  # read straight from this column of the day's bar, or...
    item: str | None = None  # ...from this line of the statements, or...
    profile: str | None = None  # ...from this field of today's profile, or...
    definition: str | None = None  # ...given by this formula, which stands for the next two; or...
    method: str | None = None  # ...computed by this registered method from...
    inputs: list[str] = field(default_factory=list)  # ...these series (see engine/inputs.py) and formulas
    arguments: Params = field(default_factory=dict)  # the method's constants
    bars: int = 1  # how many earlier bars it reads; for an indicator, so many times its length
    formula: str | None = None
    signed: bool = False  # printed with its plus sign
    digits: int | None = None  # for a price, at most so many
    suffix: str = ""
    by_size: bool = False  # a loss: the "biggest" is the most negative
    better: Literal["highest", "lowest"] = "highest"
    dated_by: str | None = None  # the metric that holds the day on which this one was set
    as_it_stood: str | None = None  # the metric that gives it on the share basis of its own day
    shown_with: list[str] = field(default_factory=list)
    stand_in: str | None = None  # given instead where this one is withheld
    distance: str | None = None  # the metric that holds how far the close is from this level
    plural: str | None = None  # an event, whose NAME_count is a metric too
    statement: Statement | None = None  # the table that shows it
    grows: bool = False  # NAME_growth and NAME_cagr_N are metrics too
    has_a_history: bool = False  # NAME_median, NAME_low and NAME_high, of five years, are metrics too
    follows: str | None = None  # the metric from whose entry this one was made
    estimated: bool = False
    not_for_banks: bool = False  # nor insurers or brokers
    for_banks: bool = False  # and for no other company
    needs_a_year: bool = False
    at_the_end: bool = False  # of a window, and true of its last day as well
    over_a_year: bool = False
    default_length: int | None = None  # its name takes a length, as in sma_50, which stands for {n} in its fields
    length_unit: Literal["day", "year"] = "day"

    @property
    def relative(self) -> bool:
        """It sets one symbol against another."""
        return "pair" in self.inputs or "like_pair" in self.inputs

    @property
    def length(self) -> int | None:
        return int(self.arguments["length"]) if "length" in self.arguments else None

    @property
    def family(self) -> str:
        """Its name without a length."""
        return self.name.rpartition("_")[0] if self.length else self.name

    @property
    def is_filed(self) -> bool:
        """Its periods are fiscal ones."""
        return self.topic == "fundamentals"

    @property
    def is_labelled(self) -> bool:
        """It is whichever line of the company's documents a formula's `label=` names."""
        return self.name in LABELLED.values()

    @property
    def is_comparable(self) -> bool:
        """It can be a column of comps: a trailing figure, or a price against one."""
        return self.is_computed and (self.is_filed or (self.topic, self.scope) == ("valuation", "day"))

    @property
    def is_a_balance(self) -> bool:
        """It stands on a period's last day, and does not build up over the period."""
        parts = [metrics().get(each.removeprefix("optional(").removesuffix(")")) for each in self.inputs]
        return self.statement == "balance" or (bool(parts) and all(part and part.is_a_balance for part in parts))

    @property
    def parts(self) -> list[str]:
        """The names of its inputs, without the operators around them."""
        return [re.split("[,)]", each.rpartition("(")[2].rpartition(":")[2])[0] for each in self.inputs]

    @property
    def is_computed(self) -> bool:
        return self.scope != "group" and bool(
            self.column or self.item or self.profile or self.method or self.is_labelled
        )

    def size(self, value: float) -> float:
        return abs(value) if self.by_size else value


@cache
def metrics() -> dict[str, Metric]:
    found = {}
    for path in sorted(Path(__file__).parent.glob("*.toml")):
        for name, entry in tomllib.loads(path.read_text(encoding="utf-8")).items():
            found[name] = written = Metric(name=name, **entry, **_last_step(entry.get("definition")))
            found |= {each.name: each for each in _following_from(written)}
    return found


def _last_step(definition: str | None) -> dict[str, Any]:
    """A definition's outermost operation is the metric's method, and the formulas under it are its inputs."""
    if not definition:
        return {}
    node = ast.parse(definition.replace("{n}", "LENGTH"), mode="eval").body
    signs, parts = "", [node]
    while isinstance(first := parts[0], ast.BinOp) and (not signs or {signs[0], _SIGNS[type(first.op)]} <= set("+-")):
        signs, parts[:1] = _SIGNS[type(first.op)] + signs, [first.left, first.right]
    if isinstance(node, ast.Call):
        method, parts = ast.unparse(node.func), node.args
    else:
        method = _METHODS.get(signs) or {"+": "sum_of", "-": "less_the_rest"}.get("".join(set(signs)), "signed_sum")
    return {"method": method, "inputs": [ast.unparse(each).replace("LENGTH", "{n}") for each in parts]}


def _following_from(entry: Metric) -> Iterator[Metric]:
    if entry.plural:
        yield Metric(
            name=f"{entry.name}_count",
            label=f"number of {entry.plural}",
            unit="number",
            topic=entry.topic,
            words=[f"number of {entry.plural}"],
            method="event_count",
            inputs=["close_inside", *entry.inputs],
            arguments=entry.arguments,
            bars=entry.bars,
            formula=f"the days in the window with: {entry.formula}",
            digits=0,
            follows=entry.name,
        )
    if entry.is_labelled:
        return
    if entry.scope == "fiscal":
        yield _follower(
            entry,
            "change",
            f"change in {entry.label}",
            scope="group",
            signed=True,
            method="difference",
            formula="the last - the first",
            **_CHANGES.get(entry.unit, {}),
        )
        yield _follower(entry, "mean", f"average {entry.label}", scope="group", method="mean_of", formula="their mean")
    if entry.scope == "fiscal" and entry.unit == "money":
        yield _follower(entry, "total", f"combined {entry.label}", scope="group", method="sum_of", formula="their sum")
    if entry.grows:
        yield from _growth_of(entry)
    for end, method in (("median", "median"), ("low", "lowest"), ("high", "highest")) if entry.has_a_history else ():
        way, when = ("monthly", "at each month's end") if end == "median" else ("turning", "on any day")
        formula = f"the {method} of its {entry.label} {when}, over five years"
        yield _follower(
            entry,
            end,
            f"five-year {method} {entry.label}",
            method=method,
            inputs=[f"{way}:{entry.name}"],
            formula=formula,
        )


def _follower(entry: Metric, suffix: str, label: str, **fields: Any) -> Metric:
    kept: dict[str, Any] = {
        "unit": entry.unit,
        "scope": entry.scope,
        "digits": entry.digits,
        "better": entry.better,
        "words": [label],
    }
    return Metric(
        f"{entry.name}_{suffix}",
        label,
        topic=entry.topic,
        follows=entry.name,
        not_for_banks=entry.not_for_banks,
        for_banks=entry.for_banks,
        **kept | fields,
    )


def _growth_of(entry: Metric) -> Iterator[Metric]:
    rate: dict[str, Any] = {"unit": "fraction", "signed": True, "method": "yearly_growth"}
    yield _follower(
        entry,
        "growth",
        f"{entry.label} growth",
        words=[phrase for word in entry.words for phrase in (f"{word} growth", f"growth in {word}")],
        inputs=[f"before({entry.name})", entry.name],
        formula=f"{entry.label} / the same a year before - 1",
        **rate,
    )
    formula = f"{entry.label} / the same a quarter before - 1"
    yield _follower(entry, "sequential", f"sequential {entry.label} growth", scope="group", formula=formula, **rate)
    yield _follower(
        entry,
        "cagr",
        f"{{n}}-year {entry.label} CAGR",
        words=[f"{word} cagr" for word in entry.words],
        inputs=[f"before({entry.name}, years={{n}})", entry.name],
        formula=f"({entry.label} / the same {{n}} years before) ^ (1 / {{n}}) - 1",
        default_length=3,
        length_unit="year",
        **rate,
    )


@lru_cache(maxsize=2_000)
def metric(name: str) -> Metric:
    """An indicator named without its length has its default one."""
    known = metrics()
    if name in known:
        entry = known[name]
        return _of_length(entry, entry.default_length) if entry.default_length else entry
    if (match := _WITH_LENGTH.fullmatch(name)) and match[1] in known and known[match[1]].default_length:
        return _of_length(known[match[1]], int(match[2]))
    close = difflib.get_close_matches(name[:40], computed(), n=3)
    hint = f"Did you mean {' or '.join(close)}? " if close else ""
    raise InvalidRequest("bad_metric", f"{name!a:.40} is not a metric. {hint}The schema of get_facts lists them all.")


def find(name: str) -> Metric | None:
    """In a question's phrase, a labelled metric carries its label after a colon."""
    name = name.partition(":")[0]
    match = _WITH_LENGTH.fullmatch(name)
    return (
        metric(name)
        if name in metrics() or (match and getattr(metrics().get(match[1]), "default_length", None))
        else None
    )


def _of_length(entry: Metric, length: int) -> Metric:
    def filled(text: str | None) -> str:
        return (text or "").replace("{n}", str(length))

    return replace(
        entry,
        name=f"{entry.name}_{length}",
        label=filled(entry.label),
        inputs=list(map(filled, entry.inputs)),
        arguments=entry.arguments | {"length": length},
        bars=entry.bars * length,
        formula=filled(entry.formula),
        shown_with=list(map(filled, entry.shown_with)),
        distance=filled(entry.distance) or None,
    )


def computed(*topics: Topic) -> list[str]:
    """The metrics that the evaluator can give on their own."""
    return [
        metric(name).name
        for name, entry in metrics().items()
        if entry.is_computed and not entry.is_labelled and (not topics or entry.topic in topics)
    ]


def lines_of(statement: Statement, is_a_bank: bool) -> list[str]:
    """Those that a whole statement shows, in its order."""
    if is_a_bank and statement in BANK_STATEMENTS:
        return BANK_STATEMENTS[statement]
    return [name for name, entry in metrics().items() if entry.statement == statement and not entry.for_banks]


def with_companions(names: list[str]) -> list[str]:
    return list(dict.fromkeys(each for name in names for each in (name, *metric(name).shown_with)))


def needs_statements(names: list[str]) -> bool:
    return any(metric(name).topic in ("fundamentals", "valuation") for name in names)
