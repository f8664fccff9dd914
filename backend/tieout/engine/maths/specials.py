"""Tells special dividends from regular ones, and a payer that has stopped. Sources list both kinds alike."""

from collections.abc import Sequence
from datetime import date
from statistics import median
from typing import NamedTuple

import numpy as np

from tieout.engine.maths.series import Series, Values

A_YEAR = 400  # days, with room for ex-dates to drift
QUARTERLY = 100
ONE_LEVEL = 1.3  # payments that differ by less are one dividend, raised or trimmed
HUGE, HUGE_YIELD = 3, 0.02  # times the largest of the year before, and of the price
IMPLAUSIBLE_YIELD = 0.08  # a year, were a sudden large payment to go on
FINAL = 2.5  # times the interim ones, at which a payment that recurs each year is a final dividend
LATE, GRACE = 1.5, 30  # times the longest usual wait, and at least so many days more


class Payment(NamedTuple):
    day: int
    amount: float
    price: float


def regular_parts(dividends: Series, closes: Series, pays_level: bool) -> Values:
    """Each day's regular dividend; the rest of its payment is special.

    A US company `pays_level`: the same sum each quarter. Funds and companies elsewhere vary theirs by season.
    """
    places = np.flatnonzero(dividends.values > 0)
    columns = (dividends.days[places].astype(int), dividends.values[places], closes.values[(places - 1).clip(min=0)])
    payments = [Payment(*each) for each in zip(*(column.tolist() for column in columns), strict=True)]
    regular, parts = list[Payment](), dividends.values.copy()
    for number, (place, payment) in enumerate(zip(places, payments, strict=True)):
        year = [each for each in regular[-14:] if payment.day - each.day < A_YEAR]
        later = payments[number + 1 : number + 4]
        if pays_level and _is_level(year) and not _is_a_final(payment, year[-1], payments):
            parts[place] = _of_a_level_payer(payment, year, later)
        elif year and payment.day - dividends.days[0].astype(int) > A_YEAR:
            parts[place] = _of_any_payer(payment, year, later)
        if parts[place]:
            regular.append(payment._replace(amount=float(parts[place])))
    return parts


def _are_alike(one: float, other: float, within: float = ONE_LEVEL) -> bool:
    return 1 / within < one / other < within


def _wait(year: Sequence[Payment]) -> float:
    return median(np.diff([each.day for each in year]).tolist())  # type: ignore[no-any-return]


def _is_level(year: Sequence[Payment]) -> bool:
    return len(year) >= 2 and _wait(year) <= QUARTERLY and _are_alike(year[-1].amount, year[-2].amount)


def _is_a_final(payment: Payment, last: Payment, payments: Sequence[Payment]) -> bool:
    return payment.amount > FINAL * last.amount and any(
        abs(abs(each.day - payment.day) - 365) < 30 and _are_alike(each.amount, payment.amount, 1.6)
        for each in payments
    )


def _of_a_level_payer(payment: Payment, year: Sequence[Payment], later: Sequence[Payment]) -> float:
    """What comes next settles it. Until then, a payment is special if it is early, or too large to go on."""
    last, wait = year[-1], _wait(year)
    if _are_alike(payment.amount, last.amount):
        return payment.amount
    soon = [each for each in later if each.day - payment.day < LATE * wait]
    if resumed := next((each for each in soon if _are_alike(each.amount, last.amount)), None):
        is_an_extra = resumed.day - last.day < LATE * wait
        return 0.0 if is_an_extra else min(payment.amount, last.amount)
    if any(_are_alike(each.amount, payment.amount) for each in soon):
        return payment.amount
    if payment.day - last.day < 0.7 * wait:
        return 0.0
    is_too_large = (
        payment.amount > 1.8 * last.amount and payment.amount * 365 / wait > IMPLAUSIBLE_YIELD * payment.price
    )
    return last.amount if is_too_large else payment.amount


def _of_any_payer(payment: Payment, year: Sequence[Payment], later: Sequence[Payment]) -> float:
    is_huge = payment.amount >= max(HUGE * max(each.amount for each in year), HUGE_YIELD * payment.price)
    if not is_huge or (later and later[0].amount > payment.amount / 2):
        return payment.amount
    # It holds the regular payment of its season, unless that is listed beside it.
    if any(abs(each.day - payment.day) < 45 for each in (*year, *later)):
        return 0.0
    return next((each.amount for each in year if abs(payment.day - each.day - 365) < 45), 0.0)


def last_before_stopping(regular: Series) -> date | None:
    """The last ex-date of a payer whose next is long overdue, while payments of the past year would still count."""
    days = regular.days[regular.values > 0].astype(int)
    if len(days) < 3:
        return None
    waits, age = np.diff(days[days >= days[-1] - A_YEAR]), int(regular.days[-1].astype(int) - days[-1])
    if len(waits) < 2 or not max(LATE * waits.max(), waits.max() + GRACE) < age < 380:
        return None
    return regular.day(np.flatnonzero(regular.values > 0)[-1])
