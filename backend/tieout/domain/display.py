"""How a value is printed. Rounding happens here and nowhere else."""

import math
import re
from datetime import date
from fractions import Fraction

from tieout.domain import catalogue
from tieout.domain.facts import CONSTANT, STEP, Fact
from tieout.domain.periods import long_date

CURRENCY_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
_FOUR_DECIMAL_SUFFIX = "=X"
LARGE_SUM = 1e7  # from here on, in millions or more
_SCALES = ((1e12, "trillion"), (1e9, "billion"), (1e6, "million"))
_CURRENCY_WORDS = {
    "USD": "dollars",
    "EUR": "euros",
    "GBP": "pounds",
    "JPY": "yen",
    "CHF": "Swiss francs",
    "NOK": "Norwegian kroner",
    "INR": "rupees",
}


def show(fact: Fact, extra_digits: int = 0) -> str:
    if isinstance(fact.value, date):
        return long_date(fact.value)
    if fact.unit == "truth":
        return "yes" if fact.value else "no"
    if fact.metric == CONSTANT:
        return _as_written(fact)
    if fact.params.get("operation") == "as_basis_points":
        return f"{fact.value * 1e4:,.{extra_digits + (abs(fact.value) < 0.01)}f} basis points"
    if fact.metric == "split":
        return _split(fact.value)
    if fact.metric == "peer_rank":
        return f"{ordinal(int(fact.value))} of {int(fact.params['among'])}"
    metric = catalogue.metric(fact.metric)
    sign, size = _sign(fact), abs(fact.value)
    if fact.unit in ("fraction", "points"):
        is_fine = size < (0.1 if fact.metric == STEP else 0.001)
        digits = max(metric.digits or 1, 2 if size and is_fine else 1) + extra_digits
        number = f"{size * 100:,.{digits}f}"  # what rounds to nothing has no sign
        return f"{sign if number.strip('0.') else ''}{number}{'%' if fact.unit == 'fraction' else ' points'}"
    if fact.unit == "shares" and metric.topic in ("fundamentals", "valuation") and size >= LARGE_SUM:
        return sign + large_sum(size, None, extra_digits)
    if fact.unit == "shares":
        return f"{sign}{size:,.0f}" if size >= 1000 or size.is_integer() else f"{sign}{size:.4f}".rstrip("0")
    if fact.unit == "money" and size >= LARGE_SUM:
        return sign + large_sum(size, fact.currency, extra_digits)
    return sign + money(size, fact.currency, _digits(fact, size, metric.digits) + extra_digits) + metric.suffix


def _as_written(fact: Fact) -> str:
    """A user's own number keeps all of its digits, and gains none."""
    size, suffix = abs(fact.number), {"fraction": "%", "points": " points", "shares": " shares"}.get(fact.unit, "")
    plain = (0.01 if fact.unit in ("fraction", "points") else 1, suffix)
    scale, word = next(
        ((scale, f" {word}{suffix}") for scale, word in _SCALES if size >= scale and plain[0] == 1), plain
    )
    digits = len(f"{size / scale:.6f}".rstrip("0").partition(".")[2])
    return _sign(fact) + money(size / scale, fact.currency, 2 if digits == 1 and fact.unit == "price" else digits, word)


def _sign(fact: Fact) -> str:
    is_signed = catalogue.metric(fact.metric).signed or "signed" in fact.params
    return "-" if fact.number < 0 else "+" if fact.number and is_signed else ""


def in_a_table(fact: Fact, is_of_filings: bool = False) -> str:
    """Filed sums are in millions, as the statements have them, and so is a step that is made of filed sums."""
    is_filed = is_of_filings or catalogue.metric(fact.metric).is_filed
    if fact.unit not in ("money", "shares") or not is_filed or abs(fact.number) < 1e6:
        return show(fact)
    size = abs(fact.number) / 1e6
    return _sign(fact) + money(size, fact.currency, 0 if size >= 1000 else 1, "m")


def _digits(fact: Fact, size: float, stated: int | None) -> int:
    if fact.unit == "money":
        return 0 if size >= 1000 or size.is_integer() else 2
    if fact.unit == "number" and "label" in fact.params and size.is_integer():  # a count of the company's own
        return 0
    if fact.metric == STEP and fact.unit != "price":
        return 0 if fact.unit == "number" and size.is_integer() else 2 if size >= 1 else _ratio_digits(size)
    if fact.unit != "price":
        return stated if stated is not None else price_digits(size) if size < 0.005 else 2
    if fact.symbol.endswith(_FOUR_DECIMAL_SUFFIX) and size < 20:
        return 4
    if size < 0.1 and (catalogue.metric(fact.metric).is_filed or "label" in fact.params):
        # One that was reported in cents, or lies midway between two, has no more digits to show.
        return next((each for each in (2, 3) if math.isclose(round(size, each), size)), price_digits(size))
    # A dividend of 0.205 is neither 0.20 nor 0.21.
    return (
        max(2, len(f"{size:.{stated}f}".rstrip("0").partition(".")[2]))
        if stated and size < 3 and "in" not in fact.params
        else price_digits(size)
    )


def _ratio_digits(size: float) -> int:
    """Three, or more where it would otherwise show fewer than two digits."""
    return max(3, 1 - math.floor(math.log10(size))) if size else 2


def large_sum(size: float, currency: str | None, extra_digits: int = 0) -> str:
    scale, word = next((scale, word) for scale, word in _SCALES if size >= scale or scale == 1e6)
    return money(size / scale, currency, 2 + extra_digits, f" {word}")


def _split(ratio: float) -> str:
    simple = Fraction(ratio).limit_denominator(1000 if ratio < 0.1 else 10)
    return f"{simple.numerator}-for-{simple.denominator}" if abs(simple / ratio - 1) < 1e-5 else f"{ratio:.4g}-for-1"


def ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def price_digits(size: float) -> int:
    """Cents, or more where a small price would otherwise show fewer than two digits."""
    return 2 if size >= 0.1 or size == 0 else 2 - math.floor(math.log10(size))


def money(size: float, currency: str | None, digits: int, scale: str = "") -> str:
    number = f"{size:,.{digits}f}{scale}"
    if currency in CURRENCY_SIGNS:
        return CURRENCY_SIGNS[currency] + number
    return f"{number}p" if currency == "GBp" else f"{number} {currency}" if currency else number


def currency_name(currency: str) -> str:
    return {"GBp": "pence", "ZAc": "South African cents", "ILA": "agorot", "USX": "US cents"}.get(currency, currency)


def in_currency(currency: str) -> str:
    return f"in {_CURRENCY_WORDS.get(currency, currency)}"


def listed(items: list[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def named(name: str, symbol: str) -> str:
    return symbol if name == symbol else f"{name} ({symbol})"


def with_article(words: str) -> str:
    return (
        f"{'an' if re.match('[aeiou]|8|1[18]-|EV|R&D|S[GE]', words) and not words.startswith('one') else 'a'} {words}"
    )


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
