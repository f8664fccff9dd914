"""The sheet of the latest statements in the company's own lines. A total that foots is the formula that foots it."""

import math
from datetime import date, timedelta

from tieout.domain.display import capitalized
from tieout.domain.facts import Fact
from tieout.domain.periods import long_date
from tieout.domain.reported import NAMES, ReportedLine, ReportedStatement
from tieout.render.model import formulas
from tieout.render.model.book import NAVY, Book, Page, in_millions
from tieout.render.model.formulas import Formula

NAME = "As reported"


def write(book: Book) -> None:
    reply = book.material.reported
    book.notes += [(NAME, each.message) for each in reply.errors[: None if reply.reported else 2]]
    if not reply.reported:
        return
    widths = [80.0, *[16.0] * max(len(each.columns) for each in reply.reported)]
    page = book.page(NAME, f"{book.units}, as filed and with the signs that the reports print.", widths)
    page.row -= 1
    page.freeze()
    for statement in sorted(reply.reported, key=lambda each: each.filed):
        _statement(page, statement)


def _statement(page: Page, statement: ReportedStatement) -> None:
    facts = [[page.book.material.by_id.get(key or "") for key in line.fact_ids] for line in statement.lines]
    order = _oldest_first(statement, facts)
    title = f"{capitalized(NAMES[statement.kind])}, in the {statement.form} filed on {long_date(statement.filed)}"
    names = {place: statement.columns[at].rpartition(" to ") for at, place in order.items()}
    page.row += 1
    page.headers({1: title} | {place: f"{length} to" if length else "" for place, (length, _, _) in names.items()})
    page.headers({place: day for place, (_, _, day) in names.items()})
    top = page.row + 1
    for line, own in zip(statement.lines, facts, strict=True):
        if not own:
            page.start(line.label, bold=True, colour=NAVY)
            continue
        page.start(line.label, indent=0 if line.terms else 1)
        for at, place in order.items():
            if not (fact := own[at]):
                continue
            whole = _footed(page, line, [each[at] if each else None for each in facts], place, top)
            if whole and math.isclose(whole.value, in_millions(fact), abs_tol=1e-6):
                page.formula(place, whole, page.book.sums)
                page.source(place, fact)
            else:
                page.filed(place, fact)
        if line.terms:
            page.rule()


def _oldest_first(statement: ReportedStatement, facts: list[list[Fact | None]]) -> dict[int, int]:
    """The place on the sheet of each of its columns. Quarters stand before years to date."""

    def key(at: int) -> tuple[int, date]:
        own = [fact for line in facts if line and (fact := line[at])]
        first = next((each for each in own if each.start), own[0])
        end = first.end or date.min
        return round((end - (first.start or end)) / timedelta(days=91)), end

    return {at: place for place, at in enumerate(sorted(range(len(statement.columns)), key=key), 2)}


def _footed(page: Page, line: ReportedLine, column: list[Fact | None], place: int, top: int) -> Formula | None:
    cells = [
        (sign, page.reference(place, in_millions(fact) if (fact := column[at]) else 0, top + at))
        for sign, at in line.terms
    ]
    return formulas.total([cell if sign > 0 else -cell for sign, cell in cells]) if cells else None
