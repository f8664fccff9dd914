"""The work of `locate_figures`: where in one filing's document some of its figures stand."""

from tieout.domain.errors import MissingData, TieoutError
from tieout.domain.facts import Location
from tieout.domain.periods import long_date
from tieout.domain.replies import LocationsReply
from tieout.domain.sought import Sought, Source
from tieout.engine.market import Call
from tieout.sources.disclosures.locating import places_in
from tieout.sources.library import REPORTS
from tieout.sources.sec import Filing


def locate(call: Call, source: Source, figures: list[Sought]) -> LocationsReply:
    """A figure that is not found still gets the address of the document."""
    filing = _filing(call, source)
    url, places = None if call.listing(source.symbol).invented else filing.url, None
    try:
        report = call.market.library.disclosure(filing).value
    except TieoutError as error:
        call.fail(error)
    else:
        places = places_in(report, figures)
        if not report.content.tagged:
            call.warn(f"The {report} has no inline XBRL, as few had before 2019, so a figure cannot be found in it.")
    reply = call.reply(LocationsReply)
    reply.locations = [
        each.as_a_location(url) if each else Location(url=url) for each in places or [None] * len(figures)
    ]
    return reply


def _filing(call: Call, source: Source) -> Filing:
    name = f"{source.form} of {source.symbol} filed on {long_date(source.filed)}"
    if source.form.removesuffix("/A") not in REPORTS:
        raise MissingData("not_a_report", f"Figures are found in annual and quarterly reports, and not in the {name}.")
    if source.filed <= call.as_of:
        for filing in call.market.library.filings(source.symbol, source.filed, [source.form], source.filed).value:
            if filing.filed == source.filed and source.accession in (None, filing.accession):
                return filing
    raise MissingData("no_filings", f"No {name} is listed by {call.as_of}. Give the form and the day that a fact has.")
