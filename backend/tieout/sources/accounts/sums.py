"""Whether figures add up and, where they do not, which one of them is a filer's slip."""

import math
from collections.abc import Sequence

from tieout.sources.accounts.figures import Figure, Remark

UNITS = (1e6, 1e5, 1e3, 1)  # statements are rounded to one of these
CENT = 0.01
IMMATERIAL = 0.005  # of the largest figure in a sum
DIGITS_OF_PROOF = 50  # a figure of fewer rounding units could fit a sum by chance
SLIPS = {-1: "with the wrong sign"} | dict.fromkeys((1e3, 1e6, 1e-3, 1e-6), "in the wrong scale")

Sum = Sequence[tuple[int, float]]  # signed values that should come to zero


def adds_up(terms: Sum) -> bool:
    size = max(abs(value) for _, value in terms)
    return abs(remainder(terms)) <= max(_rounding(terms), size * IMMATERIAL)


def remainder(terms: Sum) -> float:
    return math.fsum(sign * value for sign, value in terms)


def slips(terms: Sum) -> dict[int, str]:
    """By place, each value whose digits are just those that the others give it, and what is wrong with it."""
    found = {}
    for place, (sign, value) in enumerate(terms):
        others = [*terms[:place], *terms[place + 1 :]]
        due, rounding = -sign * remainder(others), _rounding(others)
        for factor, words in SLIPS.items():
            if abs(value * factor - due) <= rounding and abs(due) >= rounding * DIGITS_OF_PROOF / 2 > 0:
                found[place] = words
    return found


def solved(figures: Sequence[tuple[int, Figure]], place: int, why: str) -> Figure:
    """What the other figures of a sum make the one at this place."""
    own = figures[place][0]
    others = [(-own * sign, figure) for index, (sign, figure) in enumerate(figures) if index != place]
    return Figure.sum_of(sorted(others, key=lambda each: -each[0])).remarked(Remark("repaired", why))


def _rounding(terms: Sum) -> float:
    """Each value may be out by half of the unit in which it was stated."""
    return sum(next((unit for unit in UNITS if value % unit == 0), CENT) for _, value in terms if value) / 2
