"""Is each company called what it is? A right figure under another's name is a wrong figure."""

import json
import re
from collections.abc import Iterator
from functools import cache

from tieout.domain.facts import Listing
from tieout.domain.report import Table, Text
from tieout.domain.symbols import UNLISTED
from tieout.english import directory
from tieout.english.words import name_key
from tieout.render.verify.audit import Audit, quoted
from tieout.settings import SAMPLE_FOLDER
from tieout.sources.names import bare_name, leads_to

_QUOTED = re.compile("“[^“”]*”")
BRACKETED = re.compile(r" \(([^()\s]{1,20})\)")


def check(audit: Audit) -> None:
    for each in audit.listings.values():
        if each.kind not in UNLISTED:
            _check_against_the_directory(audit, each)
    for place, text in _own_words(audit):
        text = _QUOTED.sub("", text)
        for match in BRACKETED.finditer(text):
            listing = audit.listings.get(match[1])
            if listing and not text.endswith(listing.name, 0, match.start()):
                written = quoted(text[max(match.start() - 30, 0) : match.end()])
                audit.differs("name", place, f"It reads {written}, and {listing.symbol} is {quoted(listing.name)}.")
                break


def _check_against_the_directory(audit: Audit, listing: Listing) -> None:
    """The one thing in the file that something outside it can bear out."""
    entry = None if listing.invented else directory.entry(listing.symbol)
    known = entry.name if entry else _names_in_the_sample().get(listing.symbol)
    if not known or listing.name in (known, listing.symbol):
        return
    written, own = (name_key(bare_name(each)) for each in (listing.name, known))
    meant = directory.named(written)
    if written == own or (meant and leads_to(meant, listing.symbol)):
        return
    said = f"The file calls {listing.symbol} {quoted(listing.name)}, and Tieout knows it as {quoted(known)}."
    if meant and meant.whole and meant.symbols:
        audit.altered("name", listing.symbol, f"{said} That name is {meant.symbols[0]}'s.")
    elif own not in written:
        audit.add("incomplete", "name", listing.symbol, f"{said} Either a data folder named it so, or it was edited.")


@cache
def _names_in_the_sample() -> dict[str, str]:
    entries = json.loads((SAMPLE_FOLDER / "prices" / "manifest.json").read_text(encoding="utf-8"))
    return {symbol: entry["name"] for symbol, entry in entries.items() if entry.get("invented")}


def _own_words(audit: Audit) -> Iterator[tuple[str, str]]:
    report = audit.report
    yield "summary", report.summary
    for section in report.sections:
        for block in section.blocks:
            if isinstance(block, Text):
                yield f"section {quoted(section.title)}", block.text
            elif isinstance(block, Table):
                heads = [block.title, *block.columns, *(row[0].text for row in block.rows if row and not row[0].url)]
                yield from ((f"table {quoted(block.title, 60)}", text) for text in heads)
    for number, chart in enumerate(report.charts, 1):
        yield f"chart {number}", chart.title
