"""Shares outstanding are the cover's count, of all classes. Company facts lack one that is tagged by class."""

from contextlib import suppress
from datetime import date

from tieout.domain.errors import Withheld
from tieout.domain.limits import MAX_SYMBOLS
from tieout.engine.company.documents import documents_of
from tieout.engine.company.figures import Ledger
from tieout.engine.windows import HOLIDAYS
from tieout.sources.accounts.figures import WRONG_SCALE, Figure, Remark, gap
from tieout.sources.accounts.shares import COVER_TAG

UNLIKE = Remark(
    "unlike_classes", "adds up classes whose shares may not carry like claims, so no one class's price values them all"
)
OF_THE_BALANCE_SHEET = Remark(
    "a_balance", "is that of its balance sheet, as the count on its report's cover is not at hand"
)


def as_counted(ledger: Ledger) -> Figure:
    """Whatever each class is entitled to."""
    found = _on_the_cover(ledger) or ledger.books.shares_outstanding()
    term = found.terms[0][1]
    is_a_balance = term.accession and term.tag != COVER_TAG and not term.start
    return found.remarked(OF_THE_BALANCE_SHEET if is_a_balance else None)


def at_one_price(ledger: Ledger) -> Figure:
    """To set against a price. A multiple's past and a wide screen would take dozens of documents, so they read none."""
    call = ledger.call
    is_current = call.as_of - ledger.day <= HOLIDAYS or ledger.books is ledger.company.books(call.as_of)
    found = _on_the_cover(ledger) if is_current and len(call.companies) <= MAX_SYMBOLS else None
    if found and UNLIKE not in found.remarks:
        return found
    try:
        return ledger.books.shares_outstanding()
    except Withheld:
        if found:
            raise Withheld("its classes of shares may not carry like claims, so one price cannot value them") from None
        raise


def _on_the_cover(ledger: Ledger) -> Figure | None:
    """From the document of the books' last report. None where they have its one count, or it cannot be had."""
    books, known = ledger.books, None
    with suppress(Withheld):
        known = books.shares_outstanding()
    if not ledger.company.statements.cik or (known and [term.tag for _, term in known.terms] == [COVER_TAG]):
        return None
    from tieout.sources.disclosures import standard

    report = documents_of(ledger.call, ledger.symbol).report_ending(ledger.period.end)
    if (
        not report
        or report.filing.filed > (books.last_filed or date.min)
        or not (found := standard.cover_count(report))
    ):
        return None
    if known and gap(found.value, known.value) >= WRONG_SCALE:
        return None
    return found if standard.has_like_classes(report) else found.remarked(UNLIKE)
