"""The workbook in the making: its sheets, the look of each kind of cell, and the notes and sources so far."""

import io
from collections.abc import Mapping
from datetime import date
from functools import cache
from typing import NamedTuple

from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.hyperlink import Hyperlink

from tieout.domain.display import named
from tieout.domain.facts import Fact, with_inputs
from tieout.domain.limits import printable_line
from tieout.render.model import formulas
from tieout.render.model.formulas import Formula, Value
from tieout.render.model.material import Column, Material

BLUE, BLACK, GREEN, GREY, NAVY, WHITE = "0000FF", "000000", "006B2D", "7F7F7F", "1F3550", "FFFFFF"
DOUBTFUL, TO_BE_SET, BAND = "FFE0B2", "FFF9DB", "E8EDF3"
MILLION = 1e6
LARGE = 5e9  # a company with sums above this shows no decimals
LONGEST_TEXT, LONGEST_TIP = 2_000, 250
MISSING = "n/a"
SMALL_PER_SHARE = "0.000_);(0.000)"
PERCENT, PER_SHARE, TIMES = "0.0%_);(0.0%)", "#,##0.00_);(#,##0.00)", '0.00"x"_);(0.00"x")'


class Use(NamedTuple):
    """A filed number, and the cell that rests on it."""

    sheet: str
    cell: str
    label: str
    fact: Fact


def in_millions(fact: Fact) -> float:
    return fact.number / MILLION if fact.unit in ("money", "shares") else fact.number


class Book:
    def __init__(self, material: Material) -> None:
        self.material, self.pages = material, list[Page]()
        self.workbook = Workbook()
        self.workbook.remove(self.workbook.active)
        self.workbook.properties.creator = "Tieout"
        self.cells: dict[tuple[str, Column], Formula] = {}  # by metric, with the sign that the catalogue gives it
        self.uses: list[Use] = []
        self.notes: list[tuple[str, str]] = []  # each with the sheet that it is about
        sums = (abs(each.number) for each in material.financials.facts if each.unit == "money")
        digits = "#,##0" if max(sums, default=0) > LARGE else "#,##0.0"
        self.sums = f'{digits}_);({digits});"–"_)'
        self.units = f"{material.currency or 'Currency of the accounts'} and shares in millions, except per share"

    def page(self, name: str, subtitle: str, widths: list[float]) -> "Page":
        self.pages.append(page := Page(self, name, subtitle, widths))
        return page

    def format_of(self, unit: str) -> str:
        return {"fraction": PERCENT, "price": PER_SHARE, "ratio": TIMES, "number": PER_SHARE}.get(unit, self.sums)

    def saved(self, order: list[str]) -> bytes:
        pages = sorted(self.pages, key=lambda page: order.index(page.name))
        for place, page in enumerate(pages):
            self.workbook.move_sheet(page.sheet, place - self.workbook.index(page.sheet))
            page.sheet.sheet_view.tabSelected = not place
        self.workbook.calculation.fullCalcOnLoad = True
        self.workbook.save(file := io.BytesIO())
        return formulas.with_values(file.getvalue(), [page.values for page in pages])


class Page:
    """One sheet, written from the top down. `row` is the one in hand."""

    def __init__(self, book: Book, name: str, subtitle: str, widths: list[float]) -> None:
        self.book, self.name, self.width = book, name, len(widths)
        self.sheet, self.values = book.workbook.create_sheet(name), dict[str, Value]()
        self.sheet.sheet_view.showGridLines = False
        self.sheet.page_setup.orientation, self.sheet.page_setup.fitToHeight = "landscape", 0
        self.sheet.sheet_properties.pageSetUpPr.fitToPage = True
        for place, width in enumerate(widths, 1):
            self.sheet.column_dimensions[get_column_letter(place)].width = width
        listing, self.row = book.material.listing, 1
        self.text(1, f"{named(listing.name, listing.symbol)}: {name}").font = _font(NAVY, bold=True, size=14)
        self.row = 2
        self.text(1, f"{subtitle}{' The data is invented.' if listing.invented else ''}", GREY)
        self.row = self._top = 3

    def text(self, place: int, text: str, colour: str = BLACK, bold: bool = False, side: str = "left") -> Cell:
        """Always text, even where it starts as a formula does."""
        cell = self.sheet.cell(self.row, place)
        cell.value = printable_line(text)[:LONGEST_TEXT] or None
        if cell.value:
            cell.data_type, cell.quotePrefix = "s", cell.value[0] in "=+-@"
        if (colour, bold, side) != (BLACK, False, "left"):  # styles are slow to set, and the sources are many
            cell.font, cell.alignment = _font(colour, bold), Alignment(horizontal=side)
        return cell

    def start(self, label: str, bold: bool = False, indent: int = 0, colour: str = BLACK) -> None:
        """Goes on to a new row."""
        self.row += 1
        self.text(1, label, colour, bold).alignment = _indented(indent)

    def heading(self, text: str) -> None:
        """After a blank row, unless it is the first under the headers."""
        self.row += self.row != self._top
        self.start(text, bold=True, colour=NAVY)
        self._fill(BAND)

    def headers(self, texts: Mapping[int, str | date], side: str = "right") -> None:
        self.row += 1
        self._fill(NAVY)
        for place, text in texts.items():
            cell = self.text(place, str(text), WHITE, isinstance(text, str), "left" if place == 1 else side)
            if isinstance(text, date):
                cell.value, cell.number_format = text, "d mmm yy"

    def freeze(self, labels: bool = True) -> None:
        self._top = self.row
        self.sheet.freeze_panes = f"{'B' if labels else 'A'}{self.row + 1}"
        self.sheet.print_title_rows = f"1:{self.row}"

    def rule(self) -> None:
        """Marks the row as a total."""
        for cell in self._cells():
            cell.border = Border(top=Side("thin", color=GREY))
            cell.font = _font(cell.font.color.rgb[-6:] if cell.font.color.type == "rgb" else BLACK, bold=True)

    def missing(self, place: int) -> None:
        self.text(place, MISSING, GREY, side="right")

    def constant(self, place: int, value: float, number_format: str, colour: str = BLUE) -> Formula:
        cell = self.sheet.cell(self.row, place, value)
        cell.number_format, cell.font = number_format, _font(colour)
        return self.reference(place, value)

    def assumed(self, place: int, value: float, number_format: str) -> Formula:
        self.sheet.cell(self.row, place).fill = PatternFill("solid", fgColor=TO_BE_SET)
        return self.constant(place, value, number_format)

    def formula(self, place: int, formula: Formula, number_format: str, shown: str | None = None) -> Formula:
        """`shown` is its value where that is text."""
        text = formula.text.replace(f"'{self.name}'!", "")
        cell = self.sheet.cell(self.row, place, f"={text}")
        cell.number_format, cell.font = number_format, _font(GREEN if "!" in text else BLACK)
        self.values[cell.coordinate] = formula.value if shown is None else shown
        return self.reference(place, formula.value)

    def check(self, place: int, difference: Formula) -> Formula:
        found = self.formula(place, formulas.rounded(difference, 3), '#,##0.0##_);(#,##0.0##);"OK"_)')
        red = CellIsRule(operator="notEqual", formula=["0"], font=Font(color="C00000", bold=True))
        self.sheet.conditional_formatting.add(self.sheet.cell(self.row, place).coordinate, red)
        return found

    def filed(self, place: int, fact: Fact, sign: int = 1) -> Formula:
        """A sum of filed numbers, as a fourth quarter is, shows its terms."""
        number_format, facts = self.book.format_of(fact.unit), self.book.material.by_id
        number_format = SMALL_PER_SHARE if fact.unit == "price" and 0 < abs(fact.number) < 0.1 else number_format
        signs = str(fact.params.get("signs", ""))
        if len(signs) > 1 and all(each in facts for each in fact.inputs):
            values = (
                in_millions(facts[each]) * (sign if way == "+" else -sign)
                for each, way in zip(fact.inputs, signs, strict=True)
            )
            self.formula(place, formulas.total(list(map(formulas.number, values))), number_format)
            self.sheet.cell(self.row, place).font = _font(BLUE)
        else:
            self.constant(place, sign * in_millions(fact), number_format)
        self.source(place, fact)
        return self.reference(place, sign * in_millions(fact))

    def source(self, place: int, fact: Fact) -> None:
        """Links the cell to its filing, and lists each number that it rests on."""
        cell, label = self.sheet.cell(self.row, place), str(self.sheet.cell(self.row, 1).value or "")
        self.link(place, fact)
        self.doubt(place, fact)
        given = (each for each in with_inputs([fact.id], self.book.material.by_id) if not each.method)
        self.book.uses += [Use(self.name, cell.coordinate, label, each) for each in given]

    def link(self, place: int, fact: Fact) -> None:
        if fact.link:
            cell, tip = self.sheet.cell(self.row, place), printable_line(fact.formula or "")[:LONGEST_TIP]
            cell.hyperlink = Hyperlink(ref=cell.coordinate, target=printable_line(fact.link), tooltip=tip or None)

    def doubt(self, place: int, fact: Fact) -> None:
        """Shades a figure that is not plainly as filed."""
        if "remark" in fact.params:
            self.sheet.cell(self.row, place).fill = PatternFill("solid", fgColor=DOUBTFUL)

    def reference(self, place: int, value: float, row: int | None = None) -> Formula:
        return Formula(f"'{self.name}'!{get_column_letter(place)}{row or self.row}", value)

    def _cells(self) -> list[Cell]:
        return [self.sheet.cell(self.row, place) for place in range(1, self.width + 1)]

    def _fill(self, colour: str) -> None:
        for cell in self._cells():
            cell.fill = PatternFill("solid", fgColor=colour)


def by_period(book: Book, name: str) -> tuple[Page, dict[Column, int]]:
    """A sheet with a column for each period, and each one's place. A narrow gap parts years from quarters."""
    places, widths = dict[Column, int](), [42.0]
    for column in book.material.columns:
        if places and next(reversed(places)).kind != column.kind:
            widths.append(2)
        widths.append(11.5)
        places[column] = len(widths)
    page = book.page(name, f"{book.units}.", widths)
    page.headers({1: "Fiscal period"} | {place: column.title for column, place in places.items()})
    page.headers({1: "Ended", **{place: column.end for column, place in places.items()}})
    page.freeze()
    return page, places


@cache
def _indented(steps: int) -> Alignment:
    return Alignment(horizontal="left", indent=steps)


@cache
def _font(colour: str, bold: bool = False, size: int = 11) -> Font:
    return Font(name="Calibri", size=size, color=colour, bold=bold)
