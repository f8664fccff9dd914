"""The page's own words, dates and numbers."""

import math
import re
from collections import Counter
from datetime import date

from tieout.domain.facts import Fact
from tieout.render.export.bundle import Bundle

NOT_ADVICE = "This is research, not investment advice."
MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
)  # fmt: skip
KINDS = {
    "reported": "As its source reports it",
    "derived": "Computed",
    "estimate": "An estimate",
    "assumption": "An assumption",
    "invented": "Invented data",
}
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
_SHORT_FORMS = {"pe": "P/E", "ps": "P/S", "pb": "P/B", "adjusted": "dividend-adjusted close", "52w": "52-week"} | {
    each: each.upper()
    for each in ("atr", "cagr", "dcf", "ebit", "ebitda", "ema", "eps", "ev", "gdp", "macd", "peg", "rsi", "sma")
}
_PLAIN_PARAMS = frozenset({"of", "fiscal", "value", "signs"})  # the card says these in other ways
_LINK = re.compile(r"https?://[^\s<>\"]+")


def day(value: date) -> str:
    return f"{value.day} {MONTHS[value.month - 1]} {value.year}"


def between(first: date, last: date) -> str:
    return " to ".join(f"{each.day} {MONTHS[each.month - 1][:3]} {each.year}" for each in (first, last))


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def title(report: Bundle) -> str:
    request = report.extracted_request
    if report.kind != "brief" or not request.tickers:
        return capitalized(request.question) or "Answer"
    return company(report, request.tickers[0])


def company(report: Bundle, symbol: str) -> str:
    listing = next((each for each in report.inputs.listings if each.symbol == symbol), None)
    if not listing or listing.name == symbol:
        return symbol
    return listing.name if listing.kind in ("composite", "economy") else f"{listing.name} ({symbol})"


def cautions(report: Bundle) -> list[str]:
    """What a reader must know before any figure."""
    symbols = [each.symbol for each in report.inputs.listings if each.invented and each.kind != "composite"]
    symbols = symbols or sorted({fact.symbol for fact in report.facts if fact.kind == "invented"})
    named = " and ".join(filter(None, [", ".join(symbols[:-1]), *symbols[-1:]]))
    invented = [f"The data of {named} is invented, and describes no real company."] if symbols else []
    return invented + [each for each in report.warnings if "sample data" in each]


def remarks(report: Bundle) -> list[str]:
    said = cautions(report)
    told = [*report.warnings, *(each.message for each in report.errors if each.message not in report.summary)]
    return [each for each in dict.fromkeys(told) if each not in said]


def verdict(report: Bundle) -> str:
    counts, total = Counter(claim.verdict for claim in report.check.claims), len(report.check.claims)
    if report.check.status == "no_claims":
        return "No figures to check" if report.sections else "Not answered"
    if report.check.status == "passed":
        return f"Check passed: all {total:,} claims tie out" if total > 1 else "Check passed: its one claim ties out"
    tally = [f"{counts[each]:,} {each}" for each in ("supported", "contradicted", "unchecked") if counts[each]]
    tally += [f"{len(report.check.flags)} flagged"] * bool(report.check.flags)
    return f"Check {report.check.status}: {', '.join(tally)}"


def link(url: str | None) -> str | None:
    return url if url and _LINK.fullmatch(url) else None


def source(fact: Fact) -> tuple[str, str | None]:
    name, _, rest = fact.source.partition(": ")
    return (name, rest) if link(rest) else (fact.source, None)


def measure(name: str) -> str:
    return capitalized(" ".join(_SHORT_FORMS.get(word, word) for word in name.split("_")))


def label(fact: Fact) -> str:
    if fact.metric == "filed_figure":
        tag, mean = str(fact.params.get("tag", "")).rpartition(":")[2], fact.params.get("mean")
        return measure(f"average_{mean}") if mean else re.sub("(?<=[a-z])(?=[A-Z])", " ", tag) or "Filed figure"
    return f"{measure(fact.metric)} {fact.params.get('of', '')}".strip()


def period(fact: Fact) -> str:
    if fact.start and fact.end and fact.start != fact.end:
        days = between(fact.start, fact.end)
    else:
        days = day(fact.end) if fact.end else ""
    name = str(fact.params.get("fiscal", "")).replace("-", " ")
    return ", ".join(filter(None, [name, days]))


def terms(fact: Fact) -> str:
    return "; ".join(
        key.replace("_", " ") + ("" if each is True else f": {number(each) if isinstance(each, float) else each}")
        for key, each in sorted(fact.params.items())
        if key not in _PLAIN_PARAMS and each is not False
    )


def value(fact: Fact) -> str:
    """With more digits than the text gives."""
    if isinstance(fact.value, date):
        return day(fact.value)
    if fact.unit in ("fraction", "points"):
        return number(fact.value * 100) + ("%" if fact.unit == "fraction" else " points")
    return in_currency(number(fact.value, 2 * (fact.unit == "price")), fact.currency)


def number(amount: float | None, fewest_decimals: int = 0) -> str:
    """To six figures, or whole."""
    if amount is None or not math.isfinite(amount):
        return "none"
    decimals = min(max(5 - int(f"{amount:e}".partition("e")[2]), fewest_decimals), 12)
    whole, _, fraction = f"{amount:,.{decimals}f}".replace("-", "−").partition(".")
    return f"{whole}.{fraction.rstrip('0').ljust(fewest_decimals, '0')}".rstrip(".")


def in_currency(text: str, currency: str | None) -> str:
    if currency in _SIGNS:
        return f"{'−' * text.startswith('−')}{_SIGNS[currency]}{text.lstrip('−')}"
    return f"{text}p" if currency == "GBp" else f"{text} {currency}" if currency else text
