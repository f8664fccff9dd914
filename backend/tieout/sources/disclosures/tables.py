"""An HTML table as rows of figures, each with its label, the headings above it and its column's headers."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from tieout.sources.disclosures import marks
from tieout.sources.disclosures.records import Cell, Row

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

WIDEST = 400  # columns
DEEPEST = 8  # rows of headers, or of headings
LONGEST_CELL = 400  # characters; a longer one holds prose
_OPENERS, _CLOSERS = (
    re.compile(r"(?:[A-Z]{0,3}[$€£¥₹]|RMB|\() ?\(?"),
    re.compile(r"[)%]+ ?\)?|\)? ?(?:pts?|bps?|ppt)\.?"),
)
_FIGURE = re.compile(
    r"(?:(?:non-)?gaap:? ?)?(?:approximately |approx\. |about |up |down |~|[<>]|(?:greater|more|less) than |at least )?"
    r"[(+\-−– ]*+(?:[A-Z]{0,3}[$€£¥₹]|"
    r"RMB)?[(\-−– ]*\.?\d"
    r"(?:[\d,.%()$€£¥₹+\-−–—±/* ]|to|[mb]illion|pts?|ppts?|bps?|cents|[mbx]\b)*|[$€£ ]*[—–-]+[ %]*|n/?[am]\.?",
    re.I,
)
_PERIOD = re.compile(r"(?:(?:19|20)\d\d(?: ?[-–/] ?(?:19|20)?\d\d)?|\d\d?/\d\d?/\d{2,4})[ *]*(?:\(\w\))?")
UNKNOWN = "?"  # in the place of a header that cannot be told
_A_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_FOOTNOTES = re.compile(r"(?: ?\((?:\d\d?|[a-z])(?:, ?\w)*\)|\*)+(?=:?$)|[. ]{3,}$")


class Box(NamedTuple):
    """A cell's text and the columns that it covers."""

    first: int
    last: int
    text: str
    tagged: tuple[int, ...]

    @property
    def is_a_figure(self) -> bool:
        return bool(self.tagged or (_FIGURE.fullmatch(self.text) and not _PERIOD.fullmatch(self.text)))


def boxes_of(table: "Element") -> list[list[Box]]:
    """Its rows, without their empty cells."""
    found, held = [], dict[int, int]()  # held: the columns that a taller cell above fills, and down to which row
    for number, row in enumerate(table.iter("tr")):
        boxes, column = list[Box](), 0
        for cell in _cells_of(row):
            while held and held.get(column, -1) >= number:
                column += 1
            if column >= WIDEST:
                break
            width = _count(cell.get("colspan"))
            if tall := cell.get("rowspan"):
                held |= dict.fromkeys(range(column, min(column + width, WIDEST)), number + _count(tall) - 1)
            if (len(cell) or cell.text) and (box := _box(cell, column, width)):
                boxes.append(box)
            column += width
        if boxes:
            found.append(_with_their_signs(boxes))
    return found


def _cells_of(row: "Element") -> Iterator["Element"]:
    """Old filings wrap several cells in one FONT."""
    for child in row:
        yield from (child,) if child.tag in ("td", "th") else child.iter("td", "th")


def _count(span: str | None) -> int:
    return min(int(span), WIDEST) or 1 if span and len(span) < 6 and span.isdecimal() else 1


def _box(cell: "Element", column: int, width: int) -> Box | None:
    text, tagged = "".join(cell.itertext()).replace(marks.BREAK, " "), tuple[int, ...]()  # type: ignore[arg-type]
    if marks.NUMBER in text:
        tagged, text = tuple(map(int, marks.NUMBERED.findall(text))), marks.NUMBERED.sub("", text)
    text = marks.tidy(text)[: LONGEST_CELL + 1]
    return Box(column, column + width - 1, text, tagged) if text or tagged else None


def _with_their_signs(boxes: list[Box]) -> list[Box]:
    """A currency's sign, a closing bracket and a percent sign are often set in cells of their own."""
    found: list[Box] = []
    for box in boxes:
        if found and not found[-1].tagged and _OPENERS.fullmatch(found[-1].text):
            found[-1] = box._replace(first=found[-1].first, text=found[-1].text + box.text)
        elif found and _CLOSERS.fullmatch(box.text) and found[-1].is_a_figure:
            found[-1] = found[-1]._replace(text=found[-1].text + box.text)
        else:
            found.append(box)
    return found


def holds_figures(rows: list[list[Box]]) -> bool:
    """Else it only lays out text, such as a list or a footnote."""
    return any(box.is_a_figure for row in rows for box in row[1:]) and not all(
        any(len(box.text) > LONGEST_CELL for box in row) for row in rows
    )


def read(rows: list[list[Box]]) -> tuple[str, tuple[Row, ...]]:
    """What it says above its labels, and its other rows."""
    figures = [box for row in rows for box in row[1:] if box.is_a_figure]
    edge, ends = min(box.first for box in figures), sorted({box.last for box in figures})
    found, corner, headers, sections = list[Row](), list[str](), list[list[Box]](), list[str]()
    last, has_figures = "header", False  # last: what the row before was
    for row in rows:
        label, boxes = _parted(row, edge)
        if any(box.is_a_figure for box in boxes) and (has_figures or not _are_names(label, boxes, headers)):
            found.append(Row(label, tuple(sections), tuple(_cells(boxes, headers, row[0]))))
            is_a_total = not label or label.lower().startswith("total")
            sections, last, has_figures = (
                sections[:-1] or _dated(sections, "") if is_a_total else sections,
                "figures",
                True,
            )
        elif not boxes:
            found.append(Row(label, (), ()))
            sections, last = (
                [*(sections if last != "figures" else _dated(sections, label)), label][-DEEPEST:],
                "heading",
            )
        elif not has_figures:
            corner += [*sections, label]
            headers, sections, found = [*headers, _if_aligned(boxes, ends)][-DEEPEST:], [], []
        elif last == "header" or not label or all(map(_is_a_header, boxes)):
            headers = [*(headers if last == "header" else _above(headers, boxes)), boxes][-DEEPEST:]
            found += [Row(label, (), ())] if label else []
            sections, last = [*(sections if last != "figures" else ()), *filter(None, [label])][-DEEPEST:], "header"
    return " ".join(filter(None, corner))[:LONGEST_CELL], tuple(found)


def _dated(sections: list[str], label: str) -> list[str]:
    """A heading that names a period holds until another does."""
    return sections[:1] if sections and _A_YEAR.search(sections[0]) and not _A_YEAR.search(label) else []


def _parted(row: list[Box], edge: int) -> tuple[str, list[Box]]:
    """A row's label, and its boxes in the columns of figures."""
    count = 0 if row[0].first >= edge or (row[0].first > 0 and row[0].last >= edge) else 1
    while count and count < len(row) and row[count].last < edge:
        count += 1
    if count and row[0].tagged and _FIGURE.fullmatch(row[0].text):
        count = 0
    texts = [box.text for box in row[:count]]
    if len(texts) == 2 and len(texts[1].split()) > max(len(texts[0].split()), 2) and len(texts[0]) > 3:
        texts[1] = f"({texts[1]})"  # a column that describes each product
    return _FOOTNOTES.sub("", " ".join(texts))[:LONGEST_CELL], row[count:]


def _are_names(label: str, boxes: list[Box], headers: list[list[Box]]) -> bool:
    """Numbers such as 737 and 787 may head columns."""
    is_bare = all(not box.tagged and (box.text.isdecimal() or not box.is_a_figure) for box in boxes)
    return is_bare and not label and not (headers and all(box.is_a_figure for box in boxes))


def _if_aligned(boxes: list[Box], ends: list[int]) -> list[Box]:
    """Headers that have slipped sideways would put each figure under its neighbour's period."""
    overhangs, starts_late = boxes[-1].first > ends[-1], boxes[0].first > ends[0]
    return [Box(0, WIDEST, UNKNOWN, ())] if overhangs and starts_late and len(boxes) > 1 else boxes


def _is_a_header(box: Box) -> bool:
    return any(each.isdigit() for each in box.text) or box.last > box.first + 3


def _above(headers: list[list[Box]], new: list[Box]) -> list[list[Box]]:
    """Where new headers start midway, the old ones that cover more columns than they do still hold."""
    widest = max(box.last - box.first for box in new)
    return [row for row in headers if all(box.last - box.first > widest for box in row)]


def _cells(boxes: list[Box], headers: list[list[Box]], opening: Box) -> Iterator[Cell]:
    if opening.tagged and opening not in boxes:  # as a par value is, within its line's label
        yield Cell("", (), opening.tagged)
    for box in boxes:
        if box.is_a_figure:
            above = (_over(box, row) for row in headers)
            yield Cell(
                box.text[:LONGEST_CELL], tuple(_FOOTNOTES.sub("", each.text) for each in above if each), box.tagged
            )


def _over(box: Box, headers: list[Box]) -> Box | None:
    return next((each for each in reversed(headers) if each.first <= box.last and box.first <= each.last), None)
