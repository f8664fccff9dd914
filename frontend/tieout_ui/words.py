"""Dates, numbers and names as the app prints them. A report's own text and tables come already written."""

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


def amount(size: float, currency: str | None = None) -> str:
    """A holding's size. GBp is pence, and never takes the pound's sign."""
    number = f"{abs(size):,.6f}".rstrip("0").rstrip(".")
    unit = "p" if currency == "GBp" else f" {currency}" if currency and currency not in SIGNS else ""
    return f"{'-' if size < 0 else ''}{SIGNS.get(currency or '', '')}{number}{unit}"


def duration(milliseconds: float) -> str:
    return f"{milliseconds / 1000:.1f} s" if milliseconds >= 1000 else f"{milliseconds:.0f} ms"


def plain(text: str) -> str:
    """For a widget's label. Streamlit reads it as Markdown, with $ for maths and :name: for an icon."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", re.sub(r":(?=\S)", ":\u2060", text))
