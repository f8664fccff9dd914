"""The facts and inputs of several sections, taken together."""

from collections.abc import Iterable

from tieout.domain.facts import Fact, Listing, with_inputs
from tieout.domain.inputs import Inputs
from tieout.domain.report import Report


def distinct(facts: Iterable[Fact]) -> list[Fact]:
    found: dict[str, Fact] = {}
    for fact in facts:
        found.setdefault(fact.id, fact)
    return list(found.values())


def cited_facts(report: Report) -> list[Fact]:
    """The facts that the report's claims rest on, in the report's own order."""
    named = [each for claim in report.check.claims for each in claim.fact_ids]
    needed = {fact.id for fact in with_inputs(named, {fact.id: fact for fact in report.facts})}
    return [fact for fact in report.facts if fact.id in needed]


def merged(each: list[Inputs]) -> Inputs:
    listings: dict[str, Listing] = {}
    for listing in (listing for inputs in each for listing in inputs.listings):
        # A tool that used no prices knows less of a listing.
        if listing.symbol not in listings or (listing.last and not listings[listing.symbol].last):
            listings[listing.symbol] = listing
    quotations = {(one.kind, one.text, one.source, one.day): one for inputs in each for one in inputs.quotations}
    return Inputs(
        series={uri: series for inputs in each for uri, series in inputs.series.items()},
        listings=list(listings.values()),
        quotations=list(quotations.values()),
    )
