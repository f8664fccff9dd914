"""From a document's bytes to its numbers and the places where they stand. Nothing in it is fetched, expanded or run."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from tieout.domain.errors import MissingData
from tieout.domain.limits import MAX_DOCUMENT_BYTES
from tieout.sources.disclosures import marks, slides, tables
from tieout.sources.disclosures.inline import Inline
from tieout.sources.disclosures.records import Content, Paragraph, Row, Table
from tieout.sources.documents.blocks import BLOCK_TAGS, parse_html
from tieout.sources.documents.sentences import BULLET, ends_sentence, sentences

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

LONGEST_HEADING = 130
LONGEST_PARAGRAPH = 6_000
MOST_HEADINGS = 5
OPENING_BLOCKS = 40
_RAISED = re.compile(r"(?i)(?<![\w-])top: *-|vertical-align: *super")
_ABSENT, _BLANK = re.compile(r"(?i)display: *none"), re.compile(r"(?i)visibility: *hidden")
_BETWEEN_WORDS = re.compile(f"[ {marks.NUMBER}]")
_FOOTNOTE_SIGN = re.compile(r"[\s(),*]*(?:(?:\d\d?|[a-z]|TM)\b[\s(),*]*){0,4}")
_AN_AMOUNT = re.compile(r"[$€£]\d|\d%")
_FURNITURE = re.compile(r"(?i)table of contents|(?:page )?[-–F ]*\d{1,3}[- ]*|.*\| *\d{1,3}|\W*|\(\w\).*")


class Grid(NamedTuple):
    corner: str
    rows: tuple[Row, ...]
    notes: list[str]  # cells whose tagged numbers stand in no column, as a footnote's in its last row do


def read(body: bytes, name: str = "The document") -> Content:
    from lxml import etree

    if len(body) > MAX_DOCUMENT_BYTES:
        raise MissingData(
            "document_too_large",
            f"{name} has {len(body) / 1e6:,.0f} MB, and the limit is {MAX_DOCUMENT_BYTES // 10**6} MB. Open it at "
            f"the SEC.",
        )
    if (root := parse_html(body)) is None:
        return Content("", {}, None, (), (), ())
    if any(each.level_name == "FATAL" for each in root.getroottree().parser.error_log):
        raise MissingData(
            "document_too_deep", f"{name} nests its tags too deeply to be read whole. Open it at the SEC."
        )
    inline = Inline(root)
    cover, period = inline.cover()
    elements = inline.numbers()
    numbers = [(element, number) for element in elements if (number := inline.number(element))]
    if marks.ANY.search(etree.tostring(root, method="text", encoding="unicode")):
        _remove_marks(root)
    for place, (element, _) in enumerate(numbers):
        element.text = f"{marks.NUMBER}{place}{marks.END}{_settable(element.text)}"
    etree.strip_elements(root, "head", "script", "style", inline.name("header"), with_tail=False)
    _remove_the_unread(root)
    grids = _mark_the_structure(root)
    blocks = _blocks(etree.tostring(root, method="text", encoding="unicode"))
    opening = marks.ANY.sub(" ", " | ".join(blocks[:OPENING_BLOCKS]))[:LONGEST_PARAGRAPH]
    found = _in_order(blocks, grids)
    tagged = tuple(number for _, number in numbers)
    return Content(opening, cover, period and (period.start, period.end), tagged, *found, len(elements) - len(numbers))


def _settable(text: str | None) -> str:
    """lxml reads control characters, and refuses to be given them. Our own marks are not printable either."""
    if not text or text.isprintable():
        return text or ""
    return "".join(each if each.isprintable() else " " for each in marks.UNSEEN.sub("", text))


def _remove_marks(root: "Element") -> None:
    for element in root.iter():
        element.text, element.tail = (_settable(each) for each in (element.text, element.tail))


def _remove_the_unread(root: "Element") -> None:
    """A footnote's sign or a hidden digit would join the figure beside it, and a cell not shown takes no column."""
    for element in list(root.iter("sup", "span", "font", "td", "th")):
        look = "raised" if element.tag == "sup" else _look_of(element.get("style", ""))
        if not look or marks.NUMBER in (text := _text_of(element)):
            continue
        is_a_cell = element.tag in ("td", "th")
        if look != "raised" or (not is_a_cell and _FOOTNOTE_SIGN.fullmatch(text)):
            _replace(element, "")
        if look == "absent" and is_a_cell:
            element.tag = "span"


@lru_cache(maxsize=2_000)
def _look_of(style: str) -> str:
    looks = {"absent": _ABSENT, "blank": _BLANK, "raised": _RAISED}
    return next((look for look, pattern in looks.items() if pattern.search(style)), "")


def _text_of(element: "Element") -> str:
    return "".join(map(str, element.itertext()))


def _mark_the_structure(root: "Element") -> list[Grid]:
    """Marks where each paragraph ends, and puts a mark in the place of each table of figures. Gives those tables."""
    for element in root.iter(*BLOCK_TAGS, "tr", "br"):
        element.tail = marks.BREAK + _settable(element.tail)
    grids = list[Grid]()
    for table in [each for each in root.iter("table") if next(each.iterdescendants("table"), None) is None]:
        rows = tables.boxes_of(table)
        is_of_figures = tables.holds_figures(rows)
        if is_of_figures:
            grids.append(_grid(table, rows))
            caption = marks.tidy(" ".join(map(_text_of, table.iterchildren("caption"))))
            _replace(table, f"{marks.BREAK}{caption}{marks.BREAK}{marks.TABLE}{len(grids) - 1}")
        else:
            _as_lines(table)
    return grids


def _grid(table: "Element", boxes: list[list[tables.Box]]) -> Grid:
    corner, rows = tables.read(boxes)
    placed = {place for row in rows for cell in row.cells for place in cell.tagged}
    if not (left := {place for row in boxes for box in row for place in box.tagged} - placed):
        return Grid(corner, rows, [])
    texts = (marks.tidy(_text_of(cell).replace(marks.BREAK, " ")) for cell in table.iter("td", "th"))
    return Grid(corner, rows, [text for text in texts if left.intersection(map(int, marks.NUMBERED.findall(text)))])


def _replace(element: "Element", text: str) -> None:
    del element[:]
    element.text = text


def _as_lines(table: "Element") -> None:
    for cell in table.iter("td", "th"):
        cell.tail = " "


def _in_order(blocks: list[str], grids: list[Grid]) -> tuple[tuple[Table, ...], tuple[Paragraph, ...]]:
    found, paragraphs, headings, lead = list[Table](), list[Paragraph](), list[str](), ""
    is_in_a_run = False  # of headings
    for order, block in enumerate(blocks):
        if block[0] == marks.TABLE:
            corner, rows, notes = grids[int(block[1:])]
            found.append(Table(tuple(headings), lead, corner, rows, order))
            pieces = (piece for note in notes for piece in _pieces(note))
            paragraphs += (_paragraph(each, tuple(headings))._replace(order=order) for each in pieces)
            lead, is_in_a_run = "", False
        elif _is_a_heading(block):
            headings, lead, is_in_a_run = [*(headings if is_in_a_run else []), block][-MOST_HEADINGS:], "", True
        else:
            paragraph = _paragraph(block, tuple(headings))
            paragraphs.append(paragraph._replace(order=order))
            pictured = () if paragraph.tagged else slides.tables_in(block)
            found += (Table((), "", corner, rows, order) for corner, rows in pictured)
            lead, is_in_a_run = sentences(paragraph.text[-600:])[-1], False
    return tuple(found), tuple(paragraphs)


def _blocks(text: str) -> list[str]:
    """Without page numbers and running heads. A sentence that a page break cuts is joined again."""
    found: list[str] = []
    for block in filter(None, map(marks.tidy, text.split(marks.BREAK))):
        if len(block) < 60 and block[0] != marks.TABLE and marks.NUMBER not in block and _FURNITURE.fullmatch(block):
            continue
        is_cut = found and LONGEST_HEADING < len(found[-1]) < LONGEST_PARAGRAPH and found[-1][-1] not in ".:;)"
        if is_cut and block[0].islower() and block[1:2].islower():
            found[-1] += f" {block}"
        else:
            found.append(block)
    return [piece for block in found for piece in _pieces(block)]


def _pieces(block: str) -> Iterator[str]:
    """Each figure is read with its paragraph, so one of any length would take quadratic time."""
    start = 0
    while gap := _BETWEEN_WORDS.search(block, start + LONGEST_PARAGRAPH):
        end = block.rfind(". ", start + LONGEST_HEADING, gap.end()) + 1 or gap.start()
        yield block[start:end].strip()
        start = end
    yield block[start:].strip()


def _is_a_heading(block: str) -> bool:
    is_a_line = len(block) <= LONGEST_HEADING and marks.NUMBER not in block
    is_a_line = is_a_line and not (BULLET.match(block) or _AN_AMOUNT.search(block))
    is_a_name = block.lower().endswith(("inc.", "corp.", "co.", "u.s.", "ltd."))
    return is_a_line and (is_a_name or not ends_sentence(block)) and not (block.endswith(":") and len(block) > 50)


def _paragraph(block: str, headings: tuple[str, ...]) -> Paragraph:
    text, tagged = "", list[tuple[int, int]]()
    for place, piece in enumerate(marks.NUMBERED.split(block)):
        if place % 2:
            tagged.append((len(text), int(piece)))
        else:
            text += piece
    return Paragraph(headings, text if tagged else text[:LONGEST_PARAGRAPH], tuple(tagged))
