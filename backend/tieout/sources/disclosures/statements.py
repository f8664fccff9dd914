"""A report's three statements as it prints them: every line, in its order and words."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tieout.domain.reported import KINDS, Kind, printed_number
from tieout.sources.disclosures.records import Cell, Content, Table, Tagged

FEWEST_MARKS = 2
MOST_LINES = 250  # a longer table is no statement, and would take long to foot
_CONTINUED = re.compile(r"(?i)\W*\b(?:continued|unaudited|cont’?d)\b\W*")


class Span(NamedTuple):
    """A column's period. That of a balance sheet has no `start`."""

    start: date | None
    end: date


class Number(NamedTuple):
    place: int  # in the document's list of tagged numbers
    tagged: Tagged
    shown: str

    @property
    def value(self) -> float:
        """With the sign that is printed. A cost is tagged as positive even where it stands in brackets."""
        printed = printed_number(self.shown)
        return self.tagged.value if printed is None else abs(self.tagged.value) * (-1 if printed < 0 else 1)


@dataclass(frozen=True)
class Line:
    """One with no numbers is a heading."""

    label: str
    numbers: dict[Span, Number]
    untagged: int = 0  # how many figures it prints that carry no tag, and so are not read

    @property
    def tag(self) -> str:
        """Without its prefix."""
        return next((each.tagged.tag.rpartition(":")[2] for each in self.numbers.values()), "")

    @property
    def is_money(self) -> bool:
        return any(each.tagged.unit == "money" for each in self.numbers.values())


@dataclass(frozen=True)
class Statement:
    kind: Kind
    title: str  # empty where none stands above it
    columns: list[Span]
    lines: list[Line]


class Signs(NamedTuple):
    """See statements.toml."""

    title: str
    marks: list[str]
    opens: str
    closes: str
    never: str
    totals: str


@cache
def signs_of(kind: Kind) -> Signs:
    return Signs(**tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))[kind])


def statements_of(content: Content) -> dict[Kind, Statement]:
    """Those that it has tagged."""
    tables = [(each, tags) for each in content.tables if (tags := _tags_of_the_whole(content, each))]
    found = {kind: _best(kind, tables) for kind in KINDS}
    read = (_read(kind, content, pages) for kind, pages in found.items() if pages)
    return {each.kind: each for each in read if each.columns and len(each.lines) <= MOST_LINES}


def _tags_of_the_whole(content: Content, table: Table) -> set[str]:
    """A segment's, a subsidiary's or the parent's own figures carry a dimension."""
    numbers = (content.tagged[each] for row in table.rows for cell in row.cells for each in cell.tagged)
    return {each.tag.rpartition(":")[2] for each in numbers if not each.dimensions}


def _has(tags: set[str], pattern: str) -> bool:
    return any(map(re.compile(pattern).fullmatch, tags))


def _title(kind: Kind, table: Table) -> str:
    texts = (*reversed(table.headings), table.corner, *(row.label for row in table.rows[:3] if not row.cells))
    return next((text for text in texts if re.search(signs_of(kind).title, text, re.I)), "")


def _best(kind: Kind, tables: list[tuple[Table, set[str]]]) -> list[Table]:
    """Notes repeat parts of a statement, so the first of the most complete is taken."""
    signs, best, most = signs_of(kind), list[Table](), (False, 0)
    for first, (table, tags) in enumerate(tables):
        if not _has(tags, signs.opens) or _has(tags, signs.never):
            continue
        pages, titled = [table], bool(_title(kind, table))
        for following, more in tables[first + 1 :]:
            if not _goes_on(kind, table, tags, following, more):
                break
            pages, tags = [*pages, following], tags | more
        marks = sum(_has(tags, each) for each in signs.marks)
        if marks >= (FEWEST_MARKS if titled else len(signs.marks)) and (titled, marks) > most:
            best, most = pages, (titled, marks)
    return best


def _goes_on(kind: Kind, first: Table, tags: set[str], following: Table, more: set[str]) -> bool:
    """A statement's next page bears its title again, or has the closing line that it still lacks."""
    signs = signs_of(kind)
    if _has(more, signs.never) or more <= tags:
        return False
    if not _has(tags, signs.closes) and _has(more, signs.closes):
        return True
    one, other = (_CONTINUED.sub("", _title(kind, each)).lower() for each in (first, following))
    return bool(one) and one == other and not following.lead


def _read(kind: Kind, content: Content, pages: list[Table]) -> Statement:
    lines = [line for page in pages for line in _lines(kind, content, page)]
    while lines and not lines[-1].numbers:
        lines.pop()
    in_order = sorted(lines, key=lambda line: -len(line.numbers))
    columns = list(dict.fromkeys(span for line in in_order for span in line.numbers))
    return Statement(kind, _title(kind, pages[0]), columns, lines)


def _lines(kind: Kind, content: Content, table: Table) -> Iterator[Line]:
    rows = [[(cell, _number(content, cell)) for cell in row.cells if cell.text] for row in table.rows]
    rows = _of_the_whole(rows)
    usual = _usual_columns(kind, rows)
    for row, cells in zip(table.rows, rows, strict=True):
        numbers: dict[Span, Number] = {}
        for place, (cell, number) in enumerate(cells):
            if number and (
                span := _column(kind, number.tagged, cell, usual, place if len(cells) == len(usual) else -1)
            ):
                numbers.setdefault(span, number)
        unread = sum(bool(printed_number(cell.text)) for cell, _ in cells) - sum(
            bool(printed_number(each.shown)) for each in numbers.values()
        )
        if row.label or numbers:
            yield Line(row.label, numbers, unread)


Cells = list[tuple[Cell, Number | None]]


def _number(content: Content, cell: Cell) -> Number | None:
    """One figure may carry several tags."""
    place = min(cell.tagged, key=lambda each: len(content.tagged[each].dimensions), default=None)
    return None if place is None else Number(place, content.tagged[place], cell.text)


def _of_the_whole(rows: list[Cells]) -> list[Cells]:
    """Without the columns of subsidiaries, or of references to the notes."""
    whole = {cell.headers for row in rows for cell, number in row if number and not number.tagged.dimensions}
    return [
        [(cell, number) for cell, number in row if cell.headers in whole] if whole & {c.headers for c, _ in row} else []
        for row in rows
    ]


def _usual_columns(kind: Kind, rows: list[Cells]) -> list[tuple[tuple[str, ...], Span]]:
    """The headers and periods that most of the fullest rows have."""
    shapes = Counter(
        tuple(
            (cell.headers, Span(number.tagged.start, number.tagged.end))
            for cell, number in row
            if number and bool(number.tagged.start) != (kind == "balance")
        )
        for row in rows
    )
    return list(max(shapes, key=lambda shape: (len(shape), shapes[shape]), default=()))


def _column(
    kind: Kind, number: Tagged, cell: Cell, usual: list[tuple[tuple[str, ...], Span]], place: int
) -> Span | None:
    """A balance among flows, such as the opening cash, goes by its header, or else by its `place` in a full row."""
    spans = [span for _, span in usual]
    if (own := Span(number.start, number.end)) in spans:
        return own
    if number.start or kind == "balance":
        return None
    under = [span for headers, span in usual if headers == cell.headers]
    span = under[0] if len(under) == 1 else spans[place] if place >= 0 else None
    return (
        span if span and span.start and (number.end == span.end or 0 <= (span.start - number.end).days <= 1) else None
    )
