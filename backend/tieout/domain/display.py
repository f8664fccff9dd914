"""How a value is printed. Rounding happens here and nowhere else."""

import math
from datetime import date

from tieout.domain import catalogue
from tieout.domain.facts import Fact
from tieout.domain.periods import long_date

CURRENCY_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
_FOUR_DECIMAL_SUFFIX = "=X"


def show(fact: Fact, extra_digits: int = 0) -> str:
    if isinstance(fact.value, date):
        return long_date(fact.value)
    metric = catalogue.metric(fact.metric)
    sign = ("-" if fact.value < 0 else "+" if metric.signed else "") if fact.value else ""
    size = abs(fact.value)
    if fact.unit in ("fraction", "points"):
        digits = max(metric.digits or 1, 2 if 0 < size < 0.001 else 1) + extra_digits
        return f"{sign}{size * 100:,.{digits}f}{'%' if fact.unit == 'fraction' else ' points'}"
    if fact.unit == "shares":
        return f"{sign}{size:,.0f}"
    if fact.unit == "money":
        digits = 0 if size >= 1000 or size.is_integer() else 2
    elif fact.unit == "price":
        digits = 4 if fact.symbol.endswith(_FOUR_DECIMAL_SUFFIX) and size < 20 else price_digits(size)
    else:
        digits = 2
    return sign + money(size, fact.currency, digits + extra_digits)


def price_digits(size: float) -> int:
    """Cents, or more where a small price would otherwise show fewer than two digits."""
    return 2 if size >= 0.1 or size == 0 else 2 - math.floor(math.log10(size))


def money(size: float, currency: str | None, digits: int) -> str:
    number = f"{size:,.{digits}f}"
    if currency in CURRENCY_SIGNS:
        return CURRENCY_SIGNS[currency] + number
    return f"{number}p" if currency == "GBp" else f"{number} {currency}" if currency else number


def currency_name(currency: str) -> str:
    return {"GBp": "pence", "ZAc": "South African cents", "ILA": "agorot", "USX": "US cents"}.get(currency, currency)


def listed(items: list[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def named(name: str, symbol: str) -> str:
    return symbol if name == symbol else f"{name} ({symbol})"


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
