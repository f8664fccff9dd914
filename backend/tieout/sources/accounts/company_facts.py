"""Turns the SEC's company facts, which are listed by tag, into filings."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any

from tieout.sources.accounts.filings import Filing
from tieout.sources.accounts.items import all_items, rules, used_tags
from tieout.sources.accounts.shares import COVER_TAG, FLOAT_TAG

UNIT = re.compile(r"shares|([A-Z]{3})(/shares)?")
Row = tuple[str, str | None, dict[str, Any]]  # a tag, a currency (None for shares) and the SEC's entry


def read_filings(facts: dict[str, Any]) -> list[Filing]:
    """Oldest first. Each is made from its own facts alone, which is what keeps later filings out of a cutoff."""
    grouped: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
    for tag, currency, entry in _rows(facts):
        if entry["form"].removesuffix("/A") in rules().forms:
            grouped[entry["filed"], entry["accn"], entry["form"]].append((tag, currency, entry))
    filings = [filing_of(*key, rows) for key, rows in sorted(grouped.items())]
    return [filing for filing in filings if filing.role != "recast" or _has_balance_sheet(filing)]


def _rows(facts: dict[str, Any]) -> Iterator[Row]:
    for tag in sorted(used_tags() | {COVER_TAG, FLOAT_TAG}):
        taxonomy, name = tag.split(":")
        units = facts[taxonomy][name]["units"] if name in facts.get(taxonomy, ()) else {}
        for unit, entries in sorted(units.items()):
            if match := UNIT.fullmatch(unit):
                yield from ((tag, match[1], entry) for entry in entries)


def filing_of(filed: str, accession: str, form: str, rows: list[Row]) -> Filing:
    # A translation into dollars covers only the latest year, so the accounts' own currency has most facts.
    counts = Counter(currency for tag, currency, _ in rows if currency and tag != FLOAT_TAG)
    currency = max(counts, key=lambda code: (counts[code], code != "USD"), default=None)
    year, part = next(((entry["fy"], entry.get("fp")) for *_, entry in rows if entry.get("fy")), (None, None))
    filing = Filing(accession, form, date.fromisoformat(filed), year and int(year), part, currency)
    for tag, unit, entry in rows:
        if unit in (currency, None):
            _enter(filing, tag, entry)
    return filing


def _enter(filing: Filing, tag: str, entry: dict[str, Any]) -> None:
    value, end = entry["val"], date.fromisoformat(entry["end"])
    if not math.isfinite(value):
        raise ValueError(f"{tag} is {value}")
    if tag == FLOAT_TAG:
        filing.public_float = (end, value) if value > 0 else None
    elif tag != COVER_TAG:
        start = date.fromisoformat(entry["start"]) if entry.get("start") else None
        filing.columns.setdefault((start, end), {})[tag] = value
    elif value > 0 and end.year <= int(entry["filed"][:4]) + 1 and (end, value) not in filing.cover:
        filing.cover.append((end, value))


def _has_balance_sheet(filing: Filing) -> bool:
    return any(filing.tags.intersection(recipe.parts[0].names) for recipe in all_items()["total_assets"].recipes)
