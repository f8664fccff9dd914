"""Refuses a formula that no value could fail or none could pass, and a level that is not in its figure's unit."""

import math
import operator
from collections import defaultdict
from itertools import pairwise, product

from tieout.domain import catalogue
from tieout.domain.display import currency_name
from tieout.domain.facts import Fact
from tieout.domain.formula import text_of, type_of
from tieout.domain.formula.functions import CONSTANTS, OVER_DAYS
from tieout.domain.formula.nodes import Call, Measure, Node, Number, Words, call
from tieout.domain.symbols import MINOR_CURRENCIES, whole_currency
from tieout.research.tracking.comparisons import comparisons_in, holds, measures_in
from tieout.research.tracking.refusals import refusal

LEAST_SUM = 10_000  # a smaller one has lost its "million"
MOST_PER_SHARE = 1e9
_SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_NEVER_NEGATIVE = frozenset({
    "annualized_volatility", "daily_volatility", "volume", "average_volume", "revenue", "total_assets", "cash",
    "total_debt", "inventory", "share_count", "market_cap", "pe_ratio", "ps_ratio", "dividend_yield", "current_ratio",
})  # fmt: skip
_MAY_BE_NEGATIVE = frozenset({"eps_basic", "eps_diluted", "book_value_per_share"})
_RANGES = {
    **dict.fromkeys(("total_return", "price_return", "day_return", "cagr", "revenue_growth"), (-1.0, math.inf)),
    "max_drawdown": (-1.0, 0.0),
    "correlation": (-1.0, 1.0),
    "rsi": (0.0, 100.0),
    "gross_margin": (-math.inf, 1.0),
}


def check(formula: Node) -> None:
    """Each comparison has to be able to go either way, and so has the whole: "rises or falls" cannot."""
    for part in (*comparisons_in(formula), formula):
        outcomes = _outcomes(part)
        if len(outcomes) == 1:
            cause, remedy = (
                ("false: every value passes it", "Name a level that it might miss.")
                if outcomes.pop()
                else ("true: no value passes it", "Check the level and its unit.")
            )
            raise refusal(f"That could never be {cause}.", remedy, "unfalsifiable_thesis")


def _outcomes(formula: Node) -> set[bool]:
    """Tries each figure on both sides of each level that it is held against."""
    tests = {each: _against_a_level(each) for each in comparisons_in(formula)}
    levels: dict[Node, set[float]] = defaultdict(set)
    for figure, _, level in tests.values():
        levels[figure].add(level)
    found = set[bool]()
    for trial in product(*(_values_to_try(figure, own) for figure, own in levels.items())):
        values = dict(zip(levels, trial, strict=True))
        verdicts = {
            each: _SIGNS[each.function](way * values[figure], way * level)
            for each, (figure, way, level) in tests.items()
        }
        found.add(holds(formula, verdicts))
        if len(found) == 2:
            break
    return found


def _against_a_level(comparison: Call) -> tuple[Node, int, float]:
    """Its figure, -1 where the sides are swapped, and its level. Of two figures, the gap is held against zero."""
    left, right = comparison.arguments
    if (level := _level(right)) is not None:
        return left, 1, level
    if left == right:
        raise refusal("That sets a figure against itself.", "Name another.", "unfalsifiable_thesis")
    first, second = sorted((left, right), key=text_of)
    return call("-", first, second), 1 if first == left else -1, 0.0


def _level(node: Node) -> float | None:
    match node:
        case Number(value):
            return value
        case Call(function, (Number(value),)) if function in CONSTANTS:
            return value / 100 if function in ("percent", "points") else value
    return None


def _values_to_try(figure: Node, levels: set[float]) -> list[float]:
    least, most = _range_of(figure)
    inside = sorted(each for each in levels if least < each < most)
    reach = 2 * max(map(abs, levels)) + 1
    edges = [max(least, -reach), *inside, min(most, reach)]
    # A count, a dividend or a debt can be exactly nothing, or exactly what it was.
    names = [each.name for each in measures_in(figure)]
    can_tie = all(name.endswith("_count") or "dividend" in name or "debt" in name for name in names)
    ties = [each for each in levels if least <= each <= most] if can_tie else []
    return [*((low + high) / 2 for low, high in pairwise(edges)), *ties]


def _range_of(figure: Node) -> tuple[float, float]:
    match figure:
        case Measure(name):
            metric = catalogue.metric(name)
            is_a_price = metric.unit == "price" and not metric.signed and name not in _MAY_BE_NEGATIVE
            is_positive = is_a_price or name in _NEVER_NEGATIVE or name.endswith("_count")
            return _RANGES.get(metric.family, (0.0 if is_positive else -math.inf, math.inf))
        case Call(function, (inner,)) if function in OVER_DAYS:
            return _range_of(inner)
        case Call("abs", (inner,)):
            return 0.0, max(map(abs, _range_of(inner)))
        case Call("growth" | "cagr", (inner, *_)) if _range_of(inner)[0] >= 0:
            return -1.0, math.inf
    return -math.inf, math.inf


def check_units(comparison: Call, likes: list[Fact]) -> None:
    """`likes` hold the unit and currency of each of its measures."""
    figure, level = comparison.arguments
    unit, size = type_of(figure).kind, _level(level)
    if (
        isinstance(level, Call)
        and level.function in ("percent", "points")
        and unit == "ratio"
        and isinstance(figure, Measure)
    ):
        raise refusal("The level is not in the unit of the figure.", "Give it as a bare number.")
    if unit not in ("money", "price"):
        return
    currencies = {
        whole_currency(each.currency) if unit == "money" else each.currency for each in likes if each.currency
    }
    if len(currencies) > 1:
        raise refusal("The two figures are in different currencies.", "Compare returns or ratios.")
    own = next(iter(currencies), None)
    given = level.option("currency") if isinstance(level, Call) else None
    # A bare number beside a price in pence would be taken for pounds.
    fits = given.text in (own, whole_currency(own)) if isinstance(given, Words) else own not in MINOR_CURRENCIES
    if size and unit == "price" and abs(size) > MOST_PER_SHARE:
        raise refusal("The level is not in the unit of the figure.", 'Give a price per share, or say "market cap".')
    if size and (not fits or (unit == "money" and abs(size) < LEAST_SUM)):
        scale = ", with its scale, such as million" if unit == "money" else ""
        wanted = currency_name(whole_currency(own) or "a bare number")
        raise refusal("The level is not in the unit of the figure.", f"Give it as {wanted}{scale}.")
