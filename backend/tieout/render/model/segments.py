"""The sheet of a company's parts: revenue by segment, product and region, and the segments' profit."""

from tieout.domain import catalogue, parts
from tieout.domain.display import capitalized, listed
from tieout.domain.parts import Division
from tieout.render.model import formulas
from tieout.render.model.book import PERCENT, Book, Page, by_period
from tieout.render.model.formulas import Formula
from tieout.render.model.material import Column

NAME = "Segments"
MEASURES: dict[Division, tuple[str, ...]] = {
    "segments": ("revenue", "operating_income"),
    "products": ("revenue",),
    "regions": ("revenue",),
}
Cells = dict[tuple[str, Column], Formula]  # by a part's symbol


def write(book: Book) -> None:
    material, divided = book.material, dict[tuple[str, ...], Division]()
    for division, reply in material.parts.items():
        if symbols := tuple(each.symbol for each in reply.listings if each.kind == "part"):
            divided.setdefault(symbols, division)  # a company's segments may be its regions too
        else:  # most companies have no products or regions, which needs no word
            book.notes += [
                (NAME, each.message) for each in reply.errors if division == "segments" or each.code != "no_such_part"
            ]
    page, places = by_period(book, NAME)
    if not divided:
        page.start("No segments are at hand. The notes say why.")
    for symbols, division in divided.items():
        blocks = [_block(page, places, symbols, metric, division) for metric in MEASURES[division]]
        if len(blocks) > 1 and blocks[1]:
            _margins(page, places, symbols, *blocks)


def _block(page: Page, places: dict[Column, int], symbols: tuple[str, ...], metric: str, division: Division) -> Cells:
    book, cells = page.book, Cells()
    _note_the_gaps(book, symbols, metric, division)
    if not any(book.material.figure(metric, column, symbol) for symbol in symbols for column in places):
        return cells
    page.heading(_title(metric, division))
    for symbol in symbols:
        page.start(parts.name_of(symbol), indent=1)
        for column, place in places.items():
            if fact := book.material.figure(metric, column, symbol):
                cells[symbol, column] = page.filed(place, fact)
            else:
                page.missing(place)
    page.start(f"Total of the {division}", bold=True)
    totals = {}
    for column, place in places.items():
        if all((symbol, column) in cells for symbol in symbols):
            totals[column] = page.formula(place, formulas.total([cells[each, column] for each in symbols]), book.sums)
        else:
            page.missing(place)
    page.rule()
    page.start("The company's, less that total", indent=1)
    for column, place in places.items():
        if column in totals and (whole := book.cells.get((metric, column))):
            page.formula(place, formulas.rounded(whole - totals[column], 3), book.sums)
        else:
            page.missing(place)
    return cells


def _margins(page: Page, places: dict[Column, int], symbols: tuple[str, ...], revenue: Cells, profit: Cells) -> None:
    page.heading("Operating margin by segment")
    for symbol in symbols:
        page.start(parts.name_of(symbol), indent=1)
        for column, place in places.items():
            sales, income = revenue.get((symbol, column)), profit.get((symbol, column))
            if sales and income and sales.value > 0:
                page.formula(place, income / sales, PERCENT)
            else:
                page.missing(place)


def _note_the_gaps(book: Book, symbols: tuple[str, ...], metric: str, division: Division) -> None:
    material = book.material
    lacking = [
        each.title for each in material.columns if not all(material.figure(metric, each, part) for part in symbols)
    ]
    reasons = [gap.reason for each in material.parts[division].results for gap in each.withheld if gap.metric == metric]
    if lacking:
        which = "any period" if len(lacking) == len(material.columns) else listed(lacking)
        cause = f" For the latest: {reasons[0]}." if reasons else ""
        book.notes.append((NAME, f"{_title(metric, division)} is not whole for {which}.{cause}"))


def _title(metric: str, division: Division) -> str:
    return f"{capitalized(catalogue.metric(metric).label)} by {division.removesuffix('s')}"
