"""What unit each operation gives, and which it refuses. A number that is written out is "bare", and fits any."""

from collections.abc import Callable, Sequence

from tieout.domain.formula.nodes import FormulaError

BARE = "bare"
NUMBERS = frozenset({"fraction", "points", "ratio", "number", "price", "money", "shares", BARE})
WORDS = {
    "fraction": "a percentage", "points": "percentage points", "ratio": "a ratio", "number": "a plain number",
    "price": "a sum per share", "money": "a sum of money", "shares": "a count of shares", "date": "a date",
    "truth": "a yes or no", "subject": "a company", "period": "a period", "words": "words", "view": "a view",
    BARE: "a number",
}  # fmt: skip
_RATES = frozenset({"fraction", "points", "ratio"})
# The powers of currency and of shares.
_POWERS = {"money": (1, 0), "price": (1, -1), "shares": (0, 1)}
_BY_POWERS = {powers: unit for unit, powers in _POWERS.items()}


def common(units: Sequence[str]) -> str:
    """The unit of things that are added, averaged or compared."""
    known = [each for each in units if each != BARE] or [BARE]
    for other in known[1:]:
        if other != known[0] and not {known[0], other} <= _RATES:
            raise FormulaError(f"It sets {WORDS[known[0]]} beside {WORDS[other]}, and the two are not of one unit.")
    return "fraction" if "fraction" in known else known[0]


def _gap(units: Sequence[str]) -> str:
    unit = common(units)
    return "points" if unit == "fraction" and set(units) == {"fraction"} else unit


def _scaled(units: Sequence[str], sign: int) -> str:
    left, right = units
    own, other = (_POWERS.get(each, (0, 0)) for each in units)
    powers = (own[0] + sign * other[0], own[1] + sign * other[1])
    if powers in _BY_POWERS:
        return _BY_POWERS[powers]
    if powers != (0, 0):
        verb = "times" if sign > 0 else "divided by"
        raise FormulaError(f"{WORDS[left].capitalize()} {verb} {WORDS[right]} has no meaning.")
    if right == BARE or (left == BARE and sign > 0):
        return left if right == BARE else right
    if sign > 0:
        return next(each for each in ("number", "points", "fraction", "ratio") if each in units)
    return "fraction" if left == "fraction" and right in ("ratio", "number") else "ratio"


def _pure(units: Sequence[str], gives: str) -> str:
    if odd := next((each for each in units if each in _POWERS), None):
        raise FormulaError(f"It needs a ratio, and is given {WORDS[odd]}.")
    return gives


def _after(check: Callable[[Sequence[str]], str], gives: str) -> Callable[[Sequence[str]], str]:
    def rule(units: Sequence[str]) -> str:
        check(units)
        return gives

    return rule


RULES: dict[str, Callable[[Sequence[str]], str]] = {
    "same": lambda units: units[0],
    "sum": common,
    "total": common,
    "gap": _gap,
    "product": lambda units: _scaled(units, 1),
    "quotient": lambda units: _scaled(units, -1),
    "per_share": lambda units: _scaled([units[0], "shares"], -1),
    "power": lambda units: _pure(units, BARE if set(units) == {BARE} else "ratio"),
    "percent": lambda units: _pure(units, "fraction"),
    "basis_points": lambda units: _pure(units, "points"),
    "grown": lambda units: _pure(units[1:], units[0]),
    "share": _after(common, "fraction"),
    "rate": _after(common, "fraction"),
    "comparison": _after(common, "truth"),
}
