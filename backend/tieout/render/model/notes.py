"""The sheet that says how to read the model and what it lacks, and the sheet of its sources."""

from itertools import pairwise

from openpyxl.styles import Alignment, PatternFill

from tieout.domain.periods import long_date
from tieout.domain.report import NOT_ADVICE
from tieout.render.model.book import BLACK, BLUE, DOUBTFUL, GREEN, GREY, TO_BE_SET, Book, Page
from tieout.render.model.material import NEAR

NOTES, SOURCES = "Notes", "Sources"
TEXT_WIDTH, LINE_HEIGHT = 130, 15
KEY = (
    (
        "Blue",
        BLUE,
        None,
        "A filed figure, linked to its filing. A sum of filed figures, such as a fourth quarter, shows its terms.",
    ),
    ("Blue, shaded", BLUE, TO_BE_SET, "An assumption, for you to change."),
    ("Black", BLACK, None, "A formula."),
    ("Green", GREEN, None, "A formula that draws on another sheet."),
    (
        "Grey",
        GREY,
        None,
        "The filed total less the lines that are listed. It holds any of them that is n/a, and is not filed itself.",
    ),
    ("Orange", BLACK, DOUBTFUL, "Not plainly as filed: it is derived or repaired, or does not foot. See the warnings."),
    (
        "n/a",
        GREY,
        None,
        "Missing, and never zero. A ratio is n/a where the sheets lack an input, or where it needs a whole year.",
    ),
)
CONVENTIONS = (
    "Years and quarters bear the company's own names, and TTM is the trailing twelve months. Costs and outflows are "
    "negative. Figures are as last restated by the cutoff, and those per share count the splits up to it."
)


def write(book: Book) -> list[str]:
    """Gives the warnings."""
    material = book.material
    page = book.page(
        NOTES, f"As of {long_date(material.financials.as_of)}: nothing published later is used.", [16, TEXT_WIDTH]
    )
    warnings = list(
        dict.fromkeys(filter(None, [material.notice, *(w for each in material.replies for w in each.warnings)]))
    )
    page.heading("How to read it")
    for name, colour, fill, meaning in KEY:
        _entry(page, name, meaning, colour)
        if fill:
            page.sheet.cell(page.row, 1).fill = PatternFill("solid", fgColor=fill)
    _entry(page, "Periods", CONVENTIONS)
    for title, entries in (("Warnings", [("", each) for each in warnings]), ("What is missing", _missing(book))):
        if entries:
            page.heading(title)
        for name, text in entries:
            _entry(page, name, text)
    page.row += 1
    page.start(NOT_ADVICE, colour=GREY)
    _sources(book)
    return warnings


def _missing(book: Book) -> list[tuple[str, str]]:
    kinds = [each.kind for each in book.material.columns]
    lacks = [("Periods", f"The reports at hand give no {kind}s.") for kind in ("year", "quarter") if kind not in kinds]
    lacks += [
        ("Periods", f"The reports at hand give no {one.kind} between {one.title} and {other.title}.")
        for one, other in pairwise(book.material.columns)
        if one.kind == other.kind and (other.start - one.end).days > NEAR
    ]
    return list(dict.fromkeys([*lacks, *book.notes]))


def _entry(page: Page, name: str, text: str, colour: str = BLACK) -> None:
    page.row += 1
    page.text(1, name, colour).alignment = Alignment(vertical="top")
    page.text(2, text).alignment = Alignment(wrap_text=True, vertical="top")
    page.sheet.row_dimensions[page.row].height = LINE_HEIGHT * (len(text) // TEXT_WIDTH + 1) + 2


def _sources(book: Book) -> None:
    page = book.page(
        SOURCES,
        "Each number as it was filed, in whole units, and the cell that rests on it.",
        [13, 7, 40, 20, 11, 11, 11, 70, 40],
    )
    names = ("Sheet", "Cell", "Line", "As filed", "From", "To", "Filed on", "Tag", "Source")
    page.headers(dict(enumerate(names, 1)), side="left")
    page.freeze(labels=False)
    top = page.row
    for use in book.uses:
        fact = use.fact
        page.row += 1
        source = fact.source.partition(": ")[0] if fact.link else fact.source
        for place, text in ((1, use.sheet), (2, use.cell), (3, use.label), (8, fact.formula or "")):
            page.text(place, text)
        page.constant(4, fact.number, "#,##0.00##_)" if fact.unit == "price" else "#,##0_)", BLACK)
        for place, day in enumerate((fact.start, fact.end, fact.published), 5):
            cell = page.text(place, "")
            cell.value, cell.number_format = day, "yyyy-mm-dd"
        page.text(9, source, BLUE if fact.link else BLACK)
        page.link(9, fact)
    page.sheet.auto_filter.ref = f"A{top}:I{page.row}"
