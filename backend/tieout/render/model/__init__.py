"""A company's model in Excel: its statements, segments, ratios and a DCF, as live formulas on linked figures."""

import re
from typing import NamedTuple

from tieout.render.model import as_reported, dcf, layout, notes, segments, statements
from tieout.render.model.book import Book
from tieout.render.model.material import Material


class Model(NamedTuple):
    content: bytes
    file_name: str
    warnings: list[str]  # the workbook's notes have them too


def render(material: Material) -> Model:
    book = Book(material)
    for part in (statements, segments, dcf, as_reported):
        part.write(book)
    warnings = notes.write(book)
    standard = layout.sheets(material.is_a_bank)
    order = [notes.NOTES, *standard, segments.NAME, dcf.ASSUMPTIONS, dcf.NAME, as_reported.NAME, notes.SOURCES]
    name = re.sub(r"[^a-z0-9]+", "-", material.listing.symbol.lower()).strip("-")
    lacks = [text for sheet, text in book.notes if sheet == dcf.NAME]
    return Model(book.saved(order), f"{name}-model-{material.financials.as_of}.xlsx", [*warnings, *lacks])
