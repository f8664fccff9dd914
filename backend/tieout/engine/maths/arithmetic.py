"""Arithmetic on single figures."""

import math
import statistics
from datetime import date

from tieout.domain.errors import Withheld
from tieout.engine.maths.registry import method


@method(version=1)
def product(value: float, factor: float) -> float:
    return value * factor


@method(version=1)
def difference(value: float, less: float) -> float:
    return value - less


@method(version=1)
def ratio(top: float, bottom: float) -> float:
    if bottom <= 0:
        raise Withheld("the figure that it is divided by is zero or negative")
    return top / bottom


@method(version=1)
def reciprocal(value: float) -> float:
    return ratio(1, value)


@method(version=1)
def sum_of(*values: float) -> float:
    return math.fsum(values)


@method(version=1)
def sum_of_squares(*values: float) -> float:
    return math.fsum(value**2 for value in values)


@method(version=1)
def largest_sum(*values: float, count: int) -> float:
    return math.fsum(sorted(values)[-count:])


@method(version=1)
def median_of(*values: float) -> float:
    return statistics.median(values)


@method(version=1)
def rank(own: float, *others: float, first: str) -> float:
    """`first` is "highest", "lowest" or "smallest", which is nearest to zero. Equals share the better place."""
    keys = [{"highest": -value, "lowest": value, "smallest": abs(value)}[first] for value in (own, *others)]
    return 1.0 + sum(key < keys[0] for key in keys)


@method(version=1)
def weighted_sum(*weights_then_values: float) -> float:
    half = len(weights_then_values) // 2
    return math.fsum(map(product, weights_then_values[:half], weights_then_values[half:]))


@method(version=1)
def signed_sum(*values: float, signs: str) -> float:
    return round(math.fsum(value if sign == "+" else -value for sign, value in zip(signs, values, strict=True)), 9)


@method(version=1)
def less_the_rest(value: float, *rest: float) -> float:
    return value - math.fsum(rest)


@method(version=1)
def mean_of(*values: float) -> float:
    return statistics.fmean(values)


@method(1)
def days_until(day: date, *, until: str) -> float:
    return float((date.fromisoformat(until) - day).days)


@method(version=1)
def same(value: float) -> float:
    return value


@method(version=1)
def negative(value: float) -> float:
    return -value


@method(version=1)
def size(value: float) -> float:
    return abs(value)


@method(version=1)
def power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        raise Withheld("that power is too large, or is of a negative figure") from None


@method(version=1)
def deviation_of(*values: float) -> float:
    if len(values) < 2:
        raise Withheld("a deviation needs two figures or more")
    return statistics.stdev(values)


@method(version=1)
def change_between(earlier: float, later: float) -> float:
    return later - earlier


@method(version=1)
def compare(left: float, right: float, *, sign: str) -> float:
    """1 where it holds, else 0. Vendors' prices carry single-precision noise, so a hair's difference is none."""
    if math.isclose(left, right, rel_tol=1e-7):
        return float(sign in ("<=", ">=", "=="))
    return float(sign == "!=" or sign.startswith("<" if left < right else ">"))


@method(version=1)
def all_of(*truths: float) -> float:
    return float(all(truths))


@method(version=1)
def any_of(*truths: float) -> float:
    return float(any(truths))


@method(version=1)
def none_of(*truths: float) -> float:
    return float(not any(truths))
