"""Dates, numbers and names as the app prints them. A report's own text and tables come already written."""

import math
import re
from datetime import date, datetime
from zoneinfo import ZoneInfo

from tieout_ui.api import Json

SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}


def day(iso: str) -> str:
    parsed = date.fromisoformat(iso[:10])
    return f"{parsed.day} {parsed:%b %Y}"


def days(first: str | None, last: str | None) -> str:
    return " to ".join(map(day, dict.fromkeys(filter(None, [first, last]))))


def moment(iso: str, zone: object) -> str:
    try:
        local = datetime.fromisoformat(iso).astimezone(ZoneInfo(str(zone)))
    except (LookupError, ValueError, OSError):
        local = datetime.fromisoformat(iso).astimezone()
    return f"{day(local.isoformat())}, {local:%H:%M}"


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def spaced(name: str) -> str:
    return capitalized(name.replace("_", " "))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def named(company: Json) -> str:
    return str(company["symbol"] if company["name"] == company["symbol"] else "{name} ({symbol})".format_map(company))


def number(amount: float, fewest_decimals: int = 0) -> str:
    """To six figures, or whole."""
    magnitude = math.floor(math.log10(abs(amount))) if amount else 0
    whole, _, fraction = f"{amount:,.{min(max(5 - magnitude, fewest_decimals), 12)}f}".partition(".")
    return f"{whole}.{fraction.rstrip('0').ljust(fewest_decimals, '0')}".rstrip(".")


def value(amount: float | str, unit: str, currency: str | None) -> str:
    """With more digits than a report's text gives."""
    if isinstance(amount, str):
        return day(amount)
    if unit in ("fraction", "points"):
        return number(amount * 100) + ("%" if unit == "fraction" else " points")
    before, after = affixes(currency)
    return f"{'-' * (amount < 0)}{before}{number(abs(amount), 2 * (unit == 'price'))}{after}"


def affixes(currency: str | None) -> tuple[str, str]:
    """What stands before and after a sum. GBp is pence, and never takes the pound's sign."""
    if currency in SIGNS:
        return SIGNS[currency], ""
    return "", "p" if currency == "GBp" else f" {currency}" if currency else ""


def duration(milliseconds: float) -> str:
    return f"{milliseconds / 1000:.1f} s" if milliseconds >= 1000 else f"{milliseconds:.0f} ms"


def plain(text: str) -> str:
    """For a widget's label. Streamlit reads it as Markdown, with $ for maths and :name: for an icon."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", re.sub(r":(?=\S)", ":\u2060", text))
