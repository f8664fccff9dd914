"""The work of `get_recap`: one quarter of a company, piece by piece. A piece that is missing costs only itself."""

from collections.abc import Callable

from tieout.domain.errors import InvalidRequest, MissingData, SourceUnavailable, Withheld
from tieout.domain.period import Period
from tieout.domain.recaps import Horizon, Piece, Recap, RecapReply
from tieout.engine.company.periods import checked_as_one
from tieout.engine.market import Call
from tieout.engine.recap import guided, mix, reaction, reasons, results
from tieout.engine.recap.subject import Subject

_PIECES: dict[Piece, Callable[[Subject, Recap], None]] = {
    "results": results.add,
    "parts": mix.add_parts,
    "mix": mix.add_latest,
    "against_guidance": guided.add_against,
    "outlook": guided.add_outlook,
    "reasons": reasons.add,
    "reaction": reaction.add,
}


def recaps(
    call: Call, written: list[str], period: str | None, pieces: list[Piece], horizon: Horizon | None
) -> RecapReply:
    asked = Period(checked_as_one(period)) if period else None
    if asked and not asked.is_one_quarter and set(pieces) - {"against_guidance", "outlook"}:
        raise InvalidRequest("bad_period", "A recap is of one quarter, such as FY2025-Q2. For a year, get_financials.")
    found = list[Recap]()
    for symbol in call.symbols(written):
        try:
            found.append(_recap(Subject(call, symbol, asked, horizon), pieces))
        except (MissingData, SourceUnavailable) as error:
            call.fail(error)
    reply = call.reply(RecapReply)
    reply.recaps = found
    return reply


def _recap(subject: Subject, pieces: list[Piece]) -> Recap:
    recap = Recap(symbol=subject.symbol)
    for piece in (each for each in _PIECES if each in pieces):
        try:
            _PIECES[piece](subject, recap)
        except Withheld as reason:
            recap.missing[piece] = str(reason).rstrip(".")
    return recap
