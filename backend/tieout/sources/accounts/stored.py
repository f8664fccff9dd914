"""Filings as compact JSON, for the disk cache."""

import json
import zlib
from datetime import date
from typing import Any

from tieout.sources.accounts.filings import Filing
from tieout.sources.accounts.items import rules, used_tags

LAYOUT = 2


def dump(filings: list[Filing]) -> str:
    places = {tag: place for place, tag in enumerate(sorted(used_tags()))}
    rows = [
        [
            [f.accession, f.form, f.filed, f.fiscal_year, f.fiscal_part, f.currency],
            [[*span, [places[tag] for tag in values], list(values.values())] for span, values in f.columns.items()],
            f.cover,
            f.public_float,
        ]
        for f in filings
    ]
    return json.dumps({"version": _version(), "filings": rows}, separators=(",", ":"), default=date.isoformat)


def load(text: str | bytes) -> list[Filing]:
    stored = json.loads(text)
    if stored["version"] != _version():
        raise ValueError("it was made for another list of tags")
    tags = sorted(used_tags())
    return [_filing(tags, *row) for row in stored["filings"]]


def _filing(tags: list[str], head: list[Any], columns: list[Any], cover: list[Any], floating: Any) -> Filing:
    accession, form, filed, *rest = head
    filing = Filing(accession, form, filed and date.fromisoformat(filed), *rest)
    for start, end, places, values in columns:
        span = start and date.fromisoformat(start), date.fromisoformat(end)
        filing.columns[span] = {tags[place]: value for place, value in zip(places, values, strict=True)}
    filing.cover = [(date.fromisoformat(day), count) for day, count in cover]
    filing.public_float = floating and (date.fromisoformat(floating[0]), floating[1])
    return filing


def _version() -> int:
    """Changes with the tags and forms that are kept, so that a copy which lacks a new one is not used."""
    return zlib.crc32(repr((LAYOUT, sorted(used_tags()), sorted(rules().forms))).encode())
