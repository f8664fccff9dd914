"""What stands around a report in Markdown and in a workbook."""

import re
from collections import Counter

from tieout.domain.display import capitalized, listed, named
from tieout.domain.facts import Fact, Listing
from tieout.domain.parts import owner_of
from tieout.domain.places import Place
from tieout.domain.report import Report
from tieout.domain.symbols import MADE_OF_OTHERS

# Controls, changes of direction, and what XML cannot hold.
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNSAFE.sub(" ", text)


def title(report: Report, listings: list[Listing]) -> str:
    request = report.extracted_request
    if report.kind != "brief" or not request.tickers:
        return capitalized(request.question) or "Answer"
    symbol = request.tickers[0]
    return f"{named(next((each.name for each in listings if each.symbol == symbol), symbol), symbol)}: research brief"


def warnings(report: Report, listings: list[Listing]) -> list[str]:
    invented = [each.symbol for each in listings if each.invented and each.kind not in MADE_OF_OTHERS]
    errors = [each.message for each in report.errors if each.message not in report.summary]
    caveats = [f"The data of {listed(invented)} is invented."] if invented else []
    return list(dict.fromkeys([*caveats, *report.warnings, *errors]))


def verdict(report: Report) -> str:
    if report.check.status == "no_claims":
        return "There are no figures to check."
    counts = Counter(claim.verdict for claim in report.check.claims)
    parts = [f"{counts[each]:,} {each}" for each in ("supported", "contradicted", "unchecked")]
    if report.check.flags:
        parts.append(f"{len(report.check.flags)} flagged")
    return f"Check {report.check.status}: {', '.join(parts)}."


def documents(report: Report) -> dict[str, str]:
    """The label of each link that a fact gives as its source, with the figure's place where it has one."""
    return {fact.link: _source_of(fact) for fact in report.facts if fact.link and not fact.method}


def _source_of(fact: Fact) -> str:
    day, place = f", {fact.published}" if fact.published else "", Place.of(fact)
    return f"{fact.source.partition(': ')[0]}: {owner_of(fact.symbol)}{day}{f': {place.in_words()}' if place else ''}"
