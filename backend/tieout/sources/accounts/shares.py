"""The latest count of shares outstanding."""

from collections.abc import Sequence

from tieout.domain.errors import Withheld
from tieout.sources.accounts.figures import WRONG_SCALE, Figure, Filed, FiscalPeriod, Remark, gap
from tieout.sources.accounts.filings import Filing
from tieout.sources.accounts.ledger import Ledger

COVER_TAG = "dei:EntityCommonStockSharesOutstanding"
FLOAT_TAG = "dei:EntityPublicFloat"


def shares_outstanding(filings: Sequence[Filing], ledger: Ledger, latest: Sequence[FiscalPeriod]) -> Figure:
    """`latest` holds the periods that end on the last balance-sheet day, shortest first. Older counts are stale."""
    cover = _cover(filings)
    fresh = cover if cover and all(cover.terms[0][1].end >= period.end for period in latest) else None
    balances = [ledger.latest("balance_sheet_shares", None, period.end) for period in latest[:1]]
    averages = [_average(ledger, kind, period) for period in latest for kind in ("diluted", "basic")]
    counts = [count for count in (fresh, *balances, next(filter(None, averages), None)) if count and count.value > 0]
    if not counts:
        raise Withheld("its latest report gives no share count for the company as a whole")
    for count in counts:
        if len(counts) == 1 or sum(gap(count.value, other.value) < WRONG_SCALE for other in counts) > 1:
            return count
    raise Withheld("the share counts in its latest report contradict each other")


def _average(ledger: Ledger, kind: str, period: FiscalPeriod) -> Figure | None:
    figure = ledger.latest(f"{kind}_shares", period.start, period.end)
    words = f"is the {kind} average of its latest report, as no count of all its classes on one day is at hand"
    return figure and figure.remarked(Remark("an_average", words))


def _cover(filings: Sequence[Filing]) -> Figure | None:
    """The cover count with the latest date: an amendment of an old report may repeat an old one."""
    dated = [(max(filing.cover)[0], place) for place, filing in enumerate(filings) if filing.cover]
    if not dated:
        return None
    day, place = max(dated)
    filing = filings[place]
    source = filing.filed, filing.accession, filing.form
    return Figure([(1, Filed(count, None, day, *source, COVER_TAG)) for end, count in filing.cover if end == day])
