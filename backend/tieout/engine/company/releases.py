"""When a company released its results. The SEC's list dates them, so they can be given for a past cutoff too."""

from datetime import date, timedelta
from typing import TYPE_CHECKING

from tieout.domain import periods
from tieout.domain.errors import TieoutError, Withheld
from tieout.domain.facts import Fact, Listing, Params
from tieout.domain.notices import Notice
from tieout.engine.company.documents import NEAR, RELEASED_WITHIN, RESULTS_ITEM
from tieout.engine.company.filings import REPORTS, link
from tieout.engine.company.periods import lies_in
from tieout.engine.market import Call

if TYPE_CHECKING:
    from tieout.sources.sec import Filing

RECENT = timedelta(days=400)
Release = tuple["Filing", date | None]  # with its period's last day, once the 10-Q or 10-K tells it


def add_report_dates(call: Call, listing: Listing, fiscal_periods: list[str]) -> None:
    since = None if fiscal_periods else call.as_of - RECENT
    try:
        found = _releases(call.market.library.filings(listing.symbol, call.as_of, ["8-K", *REPORTS], since).value)
    except TieoutError as error:
        if error.code == "sec_contact":
            call.warnings.append(Notice.of(error))
        found = []
    asked = [
        (each, end)
        for each, end in found
        if end and fiscal_periods and lies_in(call, listing.symbol, end, fiscal_periods)
    ]
    for filing, end in reversed(asked):
        _add(call, listing, "report_date", filing, {"of": f"for the period to {periods.long_date(end)}"})
    if found:
        _add(call, listing, "last_report_date", found[-1][0], {})
    missing = "no such release of results is among its SEC filings at hand"
    if fiscal_periods and not asked:
        call.withhold(listing.symbol, "report_date", missing)
    if not found:
        call.withhold(listing.symbol, "last_report_date", missing)


def last_report_date(call: Call, symbol: str) -> Fact:
    add_report_dates(apart := call.apart(), call.named.setdefault(symbol, call.listing(symbol)), [])
    call.warnings += apart.warnings
    call.facts |= apart.facts
    if not apart.facts:
        raise Withheld("no release of its results is among its SEC filings at hand")
    return next(iter(apart.facts.values()))


def release_of_the_period(call: Call, symbol: str, end: date) -> "Filing | None":
    """The 8-K that gave its results, whether or not its exhibit is at hand."""
    try:
        found = _releases(call.market.library.filings(symbol, call.as_of, ["8-K", *REPORTS], end).value)
    except TieoutError:
        return None
    own = (each for each, its_end in found if abs((its_end or end) - end) <= NEAR)
    return next((each for each in own if each.filed - end < RELEASED_WITHIN), None)


def _releases(newest_first: list["Filing"]) -> list[Release]:
    """Oldest first. Some file early figures, such as deliveries, as results too: the last before a report counts."""
    found, pending, usual = list[Release](), list["Filing"](), 1
    for filing in sorted(newest_first, key=lambda each: (each.filed, each.form in REPORTS)):
        if RESULTS_ITEM in filing.items:
            pending.append(filing)
        elif filing.form in REPORTS and pending:
            found.append((pending[-1], filing.period_end))
            usual, pending = len(pending), []
    if pending:
        # Of a company that files two a quarter, a lone one soon after the quarter's end is the early one.
        quarter_end = (found[-1][1] or found[-1][0].filed) + timedelta(days=92) if found else date.min
        is_early = len(pending) < usual and (pending[-1].filed - quarter_end).days < 12
        found += [] if is_early else [(pending[-1], None)]
    return found


def _add(call: Call, listing: Listing, metric: str, filing: "Filing", params: Params) -> None:
    day, url = min(filing.accepted.date() if filing.accepted else filing.filed, filing.filed), link(listing, filing)
    fact = Fact.about(
        symbol=listing.symbol,
        metric=metric,
        period=periods.LATEST,
        params=params,
        value=day,
        unit="date",
        end=day,
        published=filing.filed,
        source=f"SEC EDGAR: {url}" if url else "invented data",
        kind="reported" if url else "invented",
    )
    call.facts[fact.id] = fact
