"""Ratios of filed figures, multiples, and a discounted cash flow."""

import math

from tieout.domain.errors import Withheld
from tieout.engine.maths.arithmetic import power, ratio
from tieout.engine.maths.registry import method

SLOWEST_GROWTH, FASTEST_GROWTH = -0.5, 1.0
MOST_YEARS = 100


@method(version=1)
def rebased(value: float, *, shares_per_share: float, per_share: bool) -> float:
    """After splits that turned each share into so many."""
    return value / shares_per_share if per_share else value * shares_per_share


@method(version=1)
def yearly_growth(earlier: float, later: float, *, length: int = 1) -> float:
    if earlier <= 0 or (later < 0 and length > 1):
        raise Withheld("one of the two figures is zero or negative, so a rate of growth has no meaning")
    return float((later / earlier) ** (1 / length) - 1)


def average_of_the_rest(whole: float, earlier: float, days: float, earlier_days: float) -> float:
    """Of a period's last part, from the averages of the whole and of its earlier days."""
    return (whole * days - earlier * earlier_days) / (days - earlier_days)


@method(version=1)
def eps_of_the_rest(
    income: float, shares: float, earlier_shares: float, *diluted: float, days: int, earlier_days: int
) -> float:
    """A last quarter's, to the cent as it is reported. The year's `diluted` count adds its dilution to basic ones."""
    count = average_of_the_rest(shares, earlier_shares, days, earlier_days) + sum(each - shares for each in diluted)
    return round(ratio(income, count), 2)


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


@method(version=1)
def compounded(earlier: float, later: float, *, years: float) -> float:
    if earlier <= 0 or later < 0:
        raise Withheld("one of the two figures is zero or negative, so a rate of growth has no meaning")
    return power(later / earlier, 1 / years) - 1


@method(version=1)
def grown_at(value: float, rate: float, *, length: float) -> float:
    return value * power(1 + rate, length)


@method(version=1)
def priced_at(figure: float, times: float) -> float:
    if figure <= 0:
        raise Withheld("a multiple of a figure that is zero or negative is no price")
    return figure * times


@method(version=1)
def after_tax(value: float, tax_rate: float) -> float:
    if not 0 <= tax_rate < 1:
        raise Withheld("the tax rate is negative or above the whole of the income")
    return value * (1 - tax_rate)


@method(version=1)
def discounted(cash_flow: float, discount_rate: float, ending: float, *stages: float, sold: bool = False) -> float:
    """`stages` are each a growth and its years, and a year's cash comes at its end.

    After the last, the flow is `sold` at the multiple `ending`, or else grows at that rate for ever.
    """
    if cash_flow <= 0:
        raise Withheld("its free cash flow is negative, and there is nothing to grow and discount")
    if discount_rate <= (0 if sold else ending):
        raise Withheld(f"the discount rate has to be above {'zero' if sold else 'the terminal growth'}")
    if sum(stages[1::2]) > MOST_YEARS:
        raise Withheld(f"its stages run for more than {MOST_YEARS} years")
    flows = [cash_flow]
    for growth, years in zip(stages[::2], stages[1::2], strict=True):
        start = flows[-1]
        flows += [start * power((1 + growth) / (1 + discount_rate), year) for year in range(1, int(years) + 1)]
    return math.fsum(flows[1:]) + flows[-1] * (ending if sold else (1 + ending) / (discount_rate - ending))


@method(version=1)
def dcf_value(
    cash_flow: float, shares: float, growth: float, discount_rate: float, terminal_growth: float, years: float
) -> float:
    """Free cash flow is after interest, so its present value is that of the equity, and no debt is taken off."""
    return discounted(cash_flow, discount_rate, terminal_growth, growth, years) / shares


@method(version=1)
def implied_growth(
    cash_flow: float, market_cap: float, discount_rate: float, terminal_growth: float, years: float
) -> float:
    def excess(growth: float) -> float:
        return discounted(cash_flow, discount_rate, terminal_growth, growth, years) - market_cap

    low, high = SLOWEST_GROWTH, FASTEST_GROWTH
    if not excess(low) < 0 < excess(high):
        raise Withheld("no growth between halving and doubling each year gives its price")
    while high - low > 1e-12:
        middle = (low + high) / 2
        low, high = (middle, high) if excess(middle) < 0 else (low, middle)
    return low
