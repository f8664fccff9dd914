"""Gives the figures of company facts their places in the filings. A failure or a delay costs only the place."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from tieout.domain.errors import ContactNeeded, TieoutError
from tieout.domain.facts import Fact, Location, with_locations
from tieout.domain.limits import MAX_SOUGHT
from tieout.domain.replies import LocationsReply, Reply
from tieout.domain.report import Report
from tieout.domain.sought import Sought, Source, sought
from tieout.mcp.client import Caller
from tieout.settings import Settings
from tieout.trace import Trace

FOR_AN_ANSWER = 3  # documents: growth over the trailing twelve months rests on so many
ON_REQUEST = 40
PATIENCE = 2.0  # the seconds that an answer waits for the SEC's documents
AT_ONCE = 4
NOT_FOUND = "It was not found among the numbers that the document shows."
Wanted = dict[Source, dict[str, Sought]]  # each figure by its fact's id


class Found(NamedTuple):
    """Both by a fact's id."""

    locations: dict[str, Location]
    failures: dict[str, str]

    def given_to(self, facts: Iterable[Fact]) -> list[Fact]:
        return with_locations(facts, self.locations)


async def for_an_answer(replies: Sequence[Reply], as_of: date, client: Caller, settings: Settings) -> None:
    """A screen or a long history rests on too many filings, and waits for none."""
    if len(wanted := _wanted(fact for reply in replies for fact in reply.facts)) <= FOR_AN_ANSWER:
        found = await _search(wanted, as_of, client, _patience(settings))
        for reply in replies:
            reply.facts = found.given_to(reply.facts)


async def for_a_brief(report: Report, symbol: str, client: Caller, settings: Settings) -> None:
    """In those of its subject's filings that give most figures."""
    wanted = _wanted(fact for fact in report.facts if fact.symbol == symbol)
    most = sorted(wanted, key=lambda source: -len(wanted[source]))[:FOR_AN_ANSWER]
    found = await _search({each: wanted[each] for each in most}, report.as_of, client, _patience(settings))
    report.facts = found.given_to(report.facts)


async def on_request(facts: Sequence[Fact], client: Caller, ids: Sequence[str] | None = None) -> Found:
    """The facts with these ids, or else all, and with them the others that their filings give."""
    wanted = _wanted(facts)
    chosen = [source for source, figures in wanted.items() if ids is None or figures.keys() & ids]
    newest = sorted(chosen, key=lambda source: source.filed, reverse=True)[:ON_REQUEST]
    return await _search({each: wanted[each] for each in newest}, None, client, None)


def _wanted(facts: Iterable[Fact]) -> Wanted:
    wanted: Wanted = {}
    for fact in facts:
        if found := sought(fact):
            wanted.setdefault(found[0], {})[fact.id] = found[1]
    return wanted


def _patience(settings: Settings) -> float | None:
    """A data folder gives the same answer however slow the machine is."""
    return None if settings.data else PATIENCE


async def _search(wanted: Wanted, as_of: date | None, client: Caller, patience: float | None) -> Found:
    """A download that is given up on goes on in the tool server, for the next time."""
    found, turns = Found({}, {}), asyncio.Semaphore(AT_ONCE)

    async def search(source: Source) -> None:
        figures = dict(list(wanted[source].items())[:MAX_SOUGHT])
        async with turns:
            locations, cause = await _in_one_filing(source, list(figures.values()), as_of or source.filed, client)
        found.locations.update(
            (key, each) for key, each in zip(figures, locations, strict=False) if each.url or each.shown
        )
        found.failures.update((key, cause) for key in figures if not found.locations.get(key, Location()).shown)

    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.gather(*map(search, wanted)), patience)
    return found


async def _in_one_filing(
    source: Source, figures: list[Sought], as_of: date, client: Caller
) -> tuple[list[Location], str]:
    """With the cause, for any that is not found."""
    arguments = source._asdict() | {"filed": str(source.filed), "as_of": str(as_of), "detail": "full"}
    arguments["figures"] = [each.model_dump(mode="json") for each in figures]
    try:
        reply = (await client.call("locate_figures", arguments, LocationsReply, Trace())).reply
    except (TieoutError, ContactNeeded) as error:
        return [], str(error) or "The SEC requires a contact. Run `tieout contact`."
    return reply.locations, next(iter([*(each.message for each in reply.errors), *reply.warnings]), NOT_FOUND)
