"""The facts and inputs of several sections, taken together."""

from collections.abc import Iterable

from tieout.domain.facts import Fact, Listing
from tieout.domain.inputs import Inputs


def distinct(facts: Iterable[Fact]) -> list[Fact]:
    found: dict[str, Fact] = {}
    for fact in facts:
        found.setdefault(fact.id, fact)
    return list(found.values())


def with_inputs(wanted: set[str], facts: list[Fact]) -> list[Fact]:
    by_id, waiting = {fact.id: fact for fact in facts}, list(wanted)
    while waiting:
        new = set(fact.inputs) - wanted if (fact := by_id.get(waiting.pop())) else set()
        wanted |= new
        waiting += new
    return [fact for fact in facts if fact.id in wanted]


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
