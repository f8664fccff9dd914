"""Telling a split from a spin-off."""

from fractions import Fraction


def is_a_true_split(ratio: float) -> bool:
    """Yahoo lists a spin-off as a split of an odd ratio, such as 1.054. It changes the price, and no share count."""
    whole = max(ratio, 1 / ratio)
    return abs(Fraction(whole).limit_denominator(10) / whole - 1) < 1e-4
