"""The fact for one step of a formula. All but its value follows from the operation and its inputs, so `verify` can
build it again."""

import hashlib
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import cast

from tieout.domain import catalogue
from tieout.domain.display import currency_name, listed
from tieout.domain.errors import Withheld
from tieout.domain.facts import CONSTANT, STEP, Fact, Params
from tieout.domain.formula import units
from tieout.domain.formula.conditions import condition
from tieout.domain.formula.functions import CALENDAR_UNITS, COMPARISONS, CONSTANTS, FUNCTIONS, MOVES, RESTATED
from tieout.domain.formula.naming import Namer, Title, composed, gathered, holding, moved, noun
from tieout.domain.formula.nodes import Call, FormulaError, Number, walk
from tieout.domain.parts import owner_of
from tieout.domain.period import Period
from tieout.domain.symbols import MINOR_CURRENCIES

Compute = Callable[[str, Params], float | date]  # from a method's name and terms
TERMS = frozenset({"signs", "first", "sold", "length"})  # what a step is told, beside its inputs
_GATHERS = frozenset({"sum", "mean", "median", "stdev", "count", "any", "all"})
_EVERY = {"years": "annual", "quarters": "quarterly", "months": "monthly", "weeks": "weekly"}
_NEAR = 10  # days: a year of 52 weeks ends near a month's end


def constant(value: float, unit: str = units.BARE, currency: str | None = None) -> Fact:
    """A number of the formula's own. It has no subject and no dates."""
    params: Params = {"value": float(value), "as": unit}
    return Fact.about(
        symbol="",
        metric=CONSTANT,
        params=params,
        value=value,
        unit="number" if unit == units.BARE else unit,
        currency=currency if unit in ("money", "price") else None,
        kind="assumption",
        source="the formula",
    )


def stated(node: Call) -> Fact:
    """A number with its unit, such as `percent(14)`."""
    size, currency = cast(Number, node.arguments[0]).value, node.words("currency")
    if node.function in ("percent", "points"):
        size /= 100
    code = currency if currency in MINOR_CURRENCIES else currency.upper()
    return constant(size, CONSTANTS[node.function], code or None)


def unit_of(fact: Fact) -> str:
    return units.BARE if fact.params.get("as") == units.BARE else fact.unit


def operation_of(fact: Fact) -> str | None:
    return str(fact.params["operation"]) if fact.metric == STEP else None


def is_yearly(move: Fact) -> bool:
    """A rate for each of several years."""
    return operation_of(move) == "cagr" or "yearly" in move.params or (catalogue.metric(move.metric).length or 1) > 1


def is_timeless(fact: Fact) -> bool:
    """A date that belongs to no window, such as that of the next report."""
    return fact.unit == "date" and catalogue.metric(fact.metric).scope != "window"


def day_of(fact: Fact, facts: Iterable[Fact]) -> Fact | None:
    """The fact that holds the day on which a high, or the like, was set."""
    if not (name := catalogue.metric(fact.metric).dated_by):
        return None
    return next(
        (each for each in facts if (each.metric, each.symbol, each.period) == (name, fact.symbol, fact.period)), None
    )


def side_of(fact: Fact, other: Fact) -> str:
    if math.isclose(fact.number, other.number, rel_tol=1e-7):
        return "equal to"
    return "above" if fact.number > other.number else "below"


def step(operation: str, inputs: Sequence[Fact], terms: Params, namer: Namer, compute: Compute) -> Fact:
    """Its `method` is a bare name, to which the engine adds the version."""
    unit, currency = _unit(operation, inputs), _currency(inputs)
    given = terms | _worked_out(operation, inputs)
    terms = {name: float(each) if type(each) is int else each for name, each in given.items()}
    title, method = _title(operation, inputs, terms, namer), FUNCTIONS[operation].method or "signed_sum"
    if method == "ratio" and inputs[1].number <= 0:
        raise Withheld(f"it would be divided by {_divisor(inputs, namer)}")
    dated = [each for each in inputs if each.end]
    last = max(dated, key=lambda each: each.end or date.min, default=inputs[0])
    params = terms | _params(operation, inputs, title) | ({"as": unit} if unit == units.BARE else {})
    is_invented = any(each.kind == "invented" for each in inputs)
    return Fact.about(
        symbol=next((each.symbol for each in dated if not namer(each).is_constant), "") if title.subject else "",
        metric=STEP,
        period=last.period if len({each.period for each in dated}) == 1 else "",
        params=params,
        value=compute(method, terms),
        unit="number" if unit == units.BARE else unit,
        currency=currency if unit in ("money", "price") else None,
        start=min((each.start for each in dated if each.start), default=None),
        end=last.end,
        share_basis=last.share_basis if unit in ("price", "shares") else None,
        published=max((each.published for each in inputs if each.published), default=None),
        kind="invented" if is_invented else "estimate" if "supposed" in params else "derived",
        source=last.source,
        formula=title.measure,
        method=method,
        inputs=[each.id for each in inputs],
    )


def _params(operation: str, inputs: Sequence[Fact], title: Title) -> Params:
    """Its name and how it is printed; and a hash of its inputs, so that its id is its own."""
    is_restated = operation in RESTATED
    flags = {
        "compound": title.is_compound,
        "fixed": title.is_constant and any(each.end for each in inputs),
        "signed": operation in MOVES or (is_restated and "signed" in inputs[0].params),
        "yearly": is_restated and is_yearly(inputs[0]),
        "supposed": FUNCTIONS[operation].supposes or any("supposed" in each.params for each in inputs),
    }
    digest = hashlib.sha256(" ".join(each.id for each in inputs).encode()).hexdigest()[:10]
    words: Params = {"operation": operation, "label": title.measure, "when": title.when, "dated": title.dated}
    return words | {name: True for name, is_set in flags.items() if is_set} | {"inputs": digest}


def _currency(inputs: Sequence[Fact]) -> str | None:
    currencies = list(dict.fromkeys(each.currency for each in inputs if each.currency))
    if len(currencies) > 1:
        raise Withheld(f"it would mix {listed(list(map(currency_name, currencies)))}")
    return next(iter(currencies), None)


def _divisor(inputs: Sequence[Fact], namer: Namer) -> str:
    top, bottom = map(namer, inputs)
    if bottom.is_constant or bottom.is_compound or bottom.subject != top.subject:
        return "a figure that is zero or negative"
    return f"its {bottom.measure}, which is zero or negative"


def _unit(operation: str, inputs: Sequence[Fact]) -> str:
    gives, given = FUNCTIONS[operation].gives, list(map(unit_of, inputs))
    if operation == "-" and inputs[0].metric == CONSTANT:  # 100% less a margin is a percentage, and no gap
        gives = "sum"
    try:
        return units.RULES[gives](given) if gives in units.RULES else gives
    except FormulaError as error:  # a measure that stands in for another may have another unit
        raise Withheld(error.message.lower().rstrip(".")) from None


def _worked_out(operation: str, inputs: Sequence[Fact]) -> Params:
    if FUNCTIONS[operation].method == "compare":
        return {"sign": operation}
    if operation != "cagr":
        return {}
    first, last = (each.end for each in inputs)
    if not (first and last and (last - first).days > 350):
        raise Withheld("its two figures must be a year or more apart, the earlier first")
    years = (last - first).days / 365.25
    is_filed = all(each.start or catalogue.metric(each.metric).scope != "day" for each in inputs)
    return {"years": round(years * 4) / 4 if is_filed else years}


def _title(operation: str, inputs: Sequence[Fact], terms: Params, namer: Namer) -> Title:
    parts = list(map(namer, inputs))
    if operation in MOVES:
        return moved(operation, parts[0], parts[1], _are_reports_a_year_apart(*inputs))
    if operation in COMPARISONS:
        return condition(operation, inputs[0], inputs[1], parts[0], parts[1])
    if operation in _GATHERS:
        plain = [replace(each, is_compound=False) for each in parts] if inputs[0].unit == "truth" else parts
        return gathered(operation, plain, _are_a_run(inputs), _template_of_many(operation, inputs))
    if operation in ("rank", "per_share"):
        return composed(operation, parts[:1])
    if operation == "average":
        return composed(operation, parts[1:])
    if operation == "share" and _is_a_parts_revenue(*inputs):
        return replace(parts[0], measure="share of revenue")
    if operation == "*" and parts[0].is_constant and inputs[1].metric == "split_factor":
        return Title(measure=f"{parts[0].measure} held since {noun(parts[1].when)}", is_constant=True)
    if operation == "*" and (inputs[0].unit, inputs[1].unit) == ("price", "shares") and parts[1].is_constant:
        return holding(*parts)
    template = template_of(operation, len(parts), terms)
    if operation in ("at_multiple", "at_yield") and inputs[0].unit == "price":
        template = FUNCTIONS[operation].words.replace("value", "share price", 1)
    return composed(operation, parts, template)


def _is_a_parts_revenue(own: Fact, whole: Fact) -> bool:
    is_of_its_owner = own.symbol != whole.symbol == owner_of(own.symbol)
    return (
        is_of_its_owner
        and own.metric == whole.metric == "revenue"
        and (own.period, own.end) == (whole.period, whole.end)
    )


def _template_of_many(operation: str, inputs: Sequence[Fact]) -> str | None:
    if operation == "count":
        return f"number of {_cases(inputs)} with {{0}}"
    # "Average total return from 2021 to 2024" could be taken for that of the whole stretch.
    is_a_flow = all(each.start for each in inputs) and len({each.metric for each in inputs}) == 1
    if operation in ("mean", "median") and is_a_flow and inputs[0].metric != STEP and _cases(inputs) in _EVERY:
        return FUNCTIONS[operation].words.format(f"{_EVERY[_cases(inputs)]} {{0}}")
    return None


def _are_reports_a_year_apart(earlier: Fact, later: Fact) -> bool:
    is_filed = all("fiscal" in each.params or each.metric == STEP or each.start for each in (earlier, later))
    if not (earlier.end and later.end and is_filed) or catalogue.metric(later.metric).scope == "window":
        return False
    return abs((later.end - earlier.end).days - 365) <= _NEAR


def _are_a_run(facts: Sequence[Fact]) -> bool:
    """Their periods follow one another, with none missing."""
    if all(each.start and each.end for each in facts):
        gaps = [(later.start - earlier.end).days for earlier, later in pairwise(facts) if later.start and earlier.end]
        return all(0 <= gap <= _NEAR for gap in gaps)
    gaps = [(later.end - earlier.end).days for earlier, later in pairwise(facts) if later.end and earlier.end]
    return bool(gaps) and min(gaps) > 0 and max(gaps) < min(min(gaps) * 1.5, 366 + _NEAR)


def _cases(tests: Sequence[Fact]) -> str:
    """What a count is of."""
    if len({each.symbol for each in tests}) == len(tests) > 1:
        return "companies"
    forms = {Period(each.period).form.removeprefix("fiscal_").removesuffix("_ended") for each in tests}
    is_of_one = len(forms) == 1 and len({each.symbol for each in tests}) == 1 and len({each.end for each in tests}) > 1
    return f"{form}s" if is_of_one and (form := forms.pop()) in CALENDAR_UNITS.values() else "cases"


def template_of(operation: str, count: int, terms: Params) -> str | None:
    """For operations whose words depend on how many parts they have."""
    if "signs" in terms:
        joins = [{"+": " plus ", "-": " less "}[sign] for sign in str(terms["signs"])]
        return "".join(f"{join if place else ''}{{{place}}}" for place, join in enumerate(joins))
    if operation == "grown":
        return "{0}, grown by {1}" + (f" a year for {terms['length']:g} years" if terms["length"] != 1 else "")
    if operation == "dcf":
        stages = " and then ".join(f"{{{place}}} a year for {{{place + 1}}} years" for place in range(3, count, 2))
        ending = "an exit at {2} times" if terms["sold"] else "terminal growth of {2}"
        return f"discounted value of {{0}}, growing {stages}, with {ending} and a discount rate of {{1}}"
    return None


def over_days(operation: str, like: Fact, period: str, first: date, namer: Namer) -> dict[str, object]:
    """The fields of a statistic of a measure's daily values, from `first` to the day of `like`, its last value."""
    assert like.end
    fills = like.model_copy(update={"period": period, "start": first, "metric": "total_return", "params": {}})
    when, label = namer(fills).when, FUNCTIONS[operation].words.format(namer(like).measure)
    params: Params = {"operation": operation, "label": label, "when": when, "dated": when}
    kept = like.model_dump(include={"symbol", "unit", "currency", "end", "share_basis", "published", "source"})
    kind = "invented" if like.kind == "invented" else "derived"
    return kept | {"metric": STEP, "period": period, "start": first, "params": params, "formula": label, "kind": kind}


def dcf_assumptions(node: Call) -> list[Fact]:
    """The discount rate, the ending, and then each stage's growth and years."""
    growth, years = (
        [each.value for each in walk(node.option(name) or node) if isinstance(each, Number)]
        for name in ("growth", "years")
    )
    multiple = node.option("exit_multiple")
    ending = (
        constant(node.number("exit_multiple")) if multiple else constant(node.number("terminal_growth"), "fraction")
    )
    stages = [
        each
        for rate, count in zip(growth, years, strict=True)
        for each in (constant(rate, "fraction"), constant(count))
    ]
    return [constant(node.number("discount"), "fraction"), ending, *stages]
