"""The numbers in a sentence or a cell, each with its unit and scale, and a range as one."""

import re
from typing import NamedTuple

from tieout.domain.facts import FactUnit

SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12, "m": 1e6, "mm": 1e6, "b": 1e9, "bn": 1e9}
CURRENCIES = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "RMB": "CNY", "C$": "CAD"}
CURRENCIES |= {"A$": "AUD", "NT$": "TWD", "HK$": "HKD", "R$": "BRL"}
_NUMBER = re.compile(
    r"(?<![\w.,/])(?P<minus>\(|(?<![\d%] )(?<![\d%)])[-−])?(?P<currency>(?:US|NT|HK|[ACR])?\$|[€£¥₹]|"
    r"RMB)? ?(?P<inner>[(\-−] ?)?"
    r"(?P<digits>\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,6})?|\d{1,15}(?:\.\d{1,6})?|\.\d{1,6})(?P<closed> ?\))?"
    r"(?: ?(?P<unit>%|per ?cent\b|percentage points?\b|basis points?\b|bps\b|p?pts?\b|cents\b"
    r"|(?i:thousand|million|billion|trillion)\b)|(?P<letter>MM?|[mB]|bn)\b)?(?P<shut>\))?(?![\w/]|[.,]\d)"
)
_TO = re.compile(r" ?(?:to|[-–—]) ?")
_GIVE_OR_TAKE = re.compile(r",? ?\(?(?:respectively, )?(?:plus or minus|\+/[-−–]|±) ?")


class Amount(NamedTuple):
    start: int
    end: int
    value: float  # of a range, its middle
    step: float  # the worth of its last digit
    unit: FactUnit
    currency: str | None
    scale: float  # 1e6 where it says "million" itself, and 0.01 for a percentage
    ends: tuple[float, float] | None = None


def amounts_in(text: str) -> list[Amount]:
    found: list[Amount] = []
    for amount in map(_amount, _NUMBER.finditer(text)):
        last = found[-1] if found else None
        link = text[last.end : amount.start] if last else ""
        if last and _GIVE_OR_TAKE.fullmatch(link):
            count = 2 if "respectively" in link else 1
            found[-count:] = [_around(each, amount) for each in found[-count:]]
            found[-1] = found[-1]._replace(end=amount.end)
        elif last and not last.ends and _is_a_range(text, last, link, amount):
            found[-1] = _between(last, amount)
        else:
            found.append(amount)
    return found


def _amount(match: re.Match[str]) -> Amount:
    digits, word = match["digits"].replace(",", ""), (match["unit"] or match["letter"] or "").lower()
    unit: FactUnit = "money" if match["currency"] else "number"
    scale, currency = SCALES.get(word, 1.0), CURRENCIES.get(match["currency"] or "")
    if word == "cents":
        unit, scale, currency = "price", 0.01, "USD"
    elif word in ("%", "percent", "per cent"):
        unit, scale = "fraction", 0.01
    elif word and word not in SCALES:
        unit, scale = "points", 1e-4 if word[0] == "b" else 0.01
    signs = (match["minus"] or "") + (match["inner"] or "")
    is_bracketed = "(" in signs and bool(match["closed"] or match["shut"])
    is_negative = is_bracketed or "-" in signs or "−" in signs
    start = match.start() + len(match[0]) - len(match[0].lstrip(" " if is_bracketed else " ("))
    end = match.end() - (not is_bracketed and match[0].endswith(")"))
    value, step = round(float(digits) * scale, 10), scale / 10 ** len(digits.partition(".")[2])
    return Amount(start, end, -value if is_negative else value, step, unit, currency, scale)


def _is_a_range(text: str, first: Amount, link: str, second: Amount) -> bool:
    """In "rose 3% to $5 million" and "from $4 to $5" the two are no range."""
    before = text[max(first.start - 30, 0) : first.start].lower()
    is_linked = _TO.fullmatch(link) or (link == " and " and before.endswith("between "))
    is_a_move = re.search(
        r"(?:creased|rose|fell|grew|declined|improved|up|down)(?: by| from)? $|(?<!range )from $", before
    )
    are_alike = first.unit == second.unit or (first.unit == "number" and first.scale == 1) or second.unit == "number"
    return bool(is_linked and are_alike and not (is_a_move and link.strip() == "to" and second.unit != "fraction"))


def _between(first: Amount, second: Amount) -> Amount:
    """ "$4.75 to $4.78 billion" and "8 to 10%" name their scale once."""
    digits = first.value * (second.scale if first.scale == 1 else 1)
    low, high = sorted((round(digits, 10), second.value))
    unit = second.unit if first.unit == "number" else first.unit
    middle, currency = round((low + high) / 2, 10), first.currency or second.currency
    return Amount(first.start, second.end, middle, second.step, unit, currency, second.scale, (low, high))


def _around(middle: Amount, by: Amount) -> Amount:
    """A percentage of a sum, and points of a percentage."""
    width = abs(middle.value) * by.value if by.unit == "fraction" != middle.unit else by.value
    return middle._replace(ends=(round(middle.value - width, 10), round(middle.value + width, 10)))
