"""Asks the source's search about a name that the directory does not hold."""

from tieout.domain.display import named
from tieout.domain.facts import Listing
from tieout.domain.replies import Reply
from tieout.domain.request import AnalysisRequest, Company
from tieout.english.words import split
from tieout.mcp.client import ToolClient
from tieout.planner.outcomes import which_company
from tieout.trace import Trace


async def look_up(request: AnalysisRequest, client: ToolClient, trace: Trace) -> Listing | None:
    """The one company that bears the name. Failing that, what was found becomes the request's candidates."""
    said = request.unplaced[0]
    arguments = {"query": said, "as_of": str(request.as_of), "detail": "full"}
    reply = (await client.call("search_symbols", arguments, Reply, trace)).reply
    request.notes += [
        *reply.warnings,
        *(f"Yahoo's search was not available. {each.message}" for each in reply.errors if each.code != "unknown_name"),
    ]
    wanted = [word.low for word in split(said)]
    bearers = [each for each in reply.listings if [word.low for word in split(each.name)][: len(wanted)] == wanted]
    # One issuer listed in several cities is one company.
    issuers = {tuple(word.low for word in split(each.name))[: len(wanted) + 1] for each in bearers}
    if len(issuers) == 1 and said in request.question:
        return bearers[0]
    if found := (bearers or reply.listings)[:5]:
        request.candidates = [Company(symbol=each.symbol, name=each.name) for each in found]
        request.message = which_company(said, [(each.name, each.symbol) for each in found], bool(bearers)).message
    return None


def note_of(said: str, listing: Listing) -> str:
    return f'"{said}" is read as {named(listing.name, listing.symbol)}, which Yahoo\'s search found.'
