"""Ratios of filed figures, multiples, and a discounted cash flow."""

import math

from tieout.domain.errors import Withheld
from tieout.engine.maths.arithmetic import ratio
from tieout.engine.maths.registry import method

SLOWEST_GROWTH, FASTEST_GROWTH = -0.5, 1.0


@method(version=1)
def rebased(value: float, *, shares_per_share: float, per_share: bool) -> float:
    """After splits that turned each share into so many."""
    return value / shares_per_share if per_share else value * shares_per_share


@method(version=1)
def yearly_growth(earlier: float, later: float, *, length: int = 1) -> float:
    if earlier <= 0 or (later < 0 and length > 1):
        raise Withheld("one of the two figures is zero or negative, so a rate of growth has no meaning")
    return float((later / earlier) ** (1 / length) - 1)


@method(version=1)
def share_of_sum(whole: float, *parts: float) -> float:
    return ratio(math.fsum(parts), whole)


@method(version=1)
def days_of(balance: float, flow: float, *, days: int) -> float:
    return ratio(balance, flow) * days


@method(version=1)
def return_on_capital(operating_income: float, tax_rate: float, equity: float, debt: float) -> float:
    if not 0 <= tax_rate < 1:
        raise Withheld("its effective tax rate was negative or above the whole of its income")
    return ratio(operating_income * (1 - tax_rate), equity + debt)


@method(version=1)
def multiple(price: float, figure: float, *, otherwise: str) -> float:
    if figure <= 0:
        raise Withheld(otherwise)
    return price / figure


@method(version=1)
def surprise(actual: float, estimate: float) -> float:
    return ratio(actual - estimate, abs(estimate))


def present_value(cash_flow: float, growth: float, discount_rate: float, terminal_growth: float, years: float) -> float:
    """Each year's cash comes at its end. After `years` it grows at `terminal_growth` for ever."""
    if cash_flow <= 0:
        raise Withheld("its free cash flow is negative, and there is nothing to grow and discount")
    if discount_rate <= terminal_growth:
        raise Withheld("the discount rate has to be above the terminal growth")
    flows = [cash_flow * ((1 + growth) / (1 + discount_rate)) ** year for year in range(1, int(years) + 1)]
    return math.fsum(flows) + flows[-1] * (1 + terminal_growth) / (discount_rate - terminal_growth)


@method(version=1)
def dcf_value(
    cash_flow: float, shares: float, growth: float, discount_rate: float, terminal_growth: float, years: float
) -> float:
    """Free cash flow is after interest, so its present value is that of the equity, and no debt is taken off."""
    return present_value(cash_flow, growth, discount_rate, terminal_growth, years) / shares


@method(version=1)
def implied_growth(
    cash_flow: float, market_cap: float, discount_rate: float, terminal_growth: float, years: float
) -> float:
    def excess(growth: float) -> float:
        return present_value(cash_flow, growth, discount_rate, terminal_growth, years) - market_cap

    low, high = SLOWEST_GROWTH, FASTEST_GROWTH
    if not excess(low) < 0 < excess(high):
        raise Withheld("no growth between halving and doubling each year gives its price")
    while high - low > 1e-12:
        middle = (low + high) / 2
        low, high = (middle, high) if excess(middle) < 0 else (low, middle)
    return low
