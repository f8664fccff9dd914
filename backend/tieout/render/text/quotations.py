"""Other people's words, and dated records, as blocks."""

from itertools import accumulate

from tieout.domain.periods import long_date
from tieout.domain.replies import Quotation
from tieout.domain.report import Block, Cell, Quote, Table

COMPANYS_CLAIMS = "Quotations from filings are the company's own claims."


def quoted(title: str | None, quotations: list[Quotation]) -> list[Block]:
    return [Quote(title=None if place else title, quotation=each) for place, each in enumerate(quotations)]


def fits_a_sentence(quotation: Quotation) -> bool:
    """One that closes its own quotation marks would pass its words off as ours, so it stays in its block."""
    return all(depth >= 0 for depth in accumulate({"“": 1, "”": -1}.get(each, 0) for each in quotation.text))


def in_a_sentence(quotation: Quotation) -> str:
    if not fits_a_sentence(quotation):
        return "quoted below"
    return f"“{quotation.text}” ({Quote(quotation=quotation).citation})"


def a_filing(record: Quotation) -> str:
    return f"the {record.source}{f' of {long_date(record.day)}' if record.day else ''} ({record.text})"


def records(title: str, columns: list[str], found: list[Quotation]) -> Table:
    rows = [
        [Cell(text=str(each.day or "n/a")), Cell(text=each.source, url=each.url), Cell(text=each.text)]
        for each in found
    ]
    return Table(title=title, columns=columns, rows=rows)
