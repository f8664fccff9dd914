"""What the templates need worked out: where a text is marked, and how a table is set and sorted."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby

from tieout.domain.facts import Fact
from tieout.domain.periods import MONTHS
from tieout.domain.report import Cell, Figure, Report, Section, Table
from tieout.render.html import blocks

Mark = Figure | blocks.Mark
_GRAVEST_LAST = ("supported", "unchecked", "flagged", "contradicted")
_NUMBER = re.compile(r"([+−-]?)[$€£¥₹]?(\d[\d,]*\.?\d*) ?(%|p|m|million|billion|trillion|points)?")
_SCALES = {"%": 0.01, "points": 0.01, "m": 1e6, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_MONTHS = [name[:3] for name in MONTHS]
_DAY = re.compile(rf"(\d\d?) ({'|'.join(_MONTHS)})[a-z]* (\d{{4}})")


def pieces(text: str, marks: Sequence[Mark]) -> Iterator[tuple[str, Mark | None]]:
    """The text in runs, each with its mark or none. Where marks overlap, the gravest shows, and then the shortest."""
    ranked = sorted(marks, key=lambda mark: (_GRAVEST_LAST.index(mark.verdict), mark.span[0] - mark.span[1]))
    owners: list[int | None] = [None] * len(text)
    for rank, mark in enumerate(ranked):
        owners[slice(*mark.span)] = [rank] * len(range(len(text))[slice(*mark.span)])
    start = 0
    for owner, run in groupby(owners):
        end = start + len(list(run))
        yield text[start:end], None if owner is None else ranked[owner]
        start = end


def headed_sections(report: Report) -> list[Section]:
    """In the app, neither an answer's only section nor its small print needs a heading."""
    found = [s for s in report.sections if s.id or not all(getattr(block, "aside", False) for block in s.blocks)]
    return found if report.kind == "brief" or len(found) > 1 else []


def column_styles(table: Table | blocks.Table) -> list[str]:
    """`n` for figures, `short` for words that need not wrap, and else `long`."""
    styles = []
    for place in range(len(table.columns)):
        cells: list[Cell | blocks.Cell] = [row[place] for row in table.rows if row[place].text not in ("", "n/a")]
        figures = [cell for cell in cells if cell.fact_id or isinstance(sort_key(cell, None), float)]
        if place and len(figures) * 2 >= len(cells):
            styles.append("n")
        else:
            styles.append("short" if all(len(cell.text) <= 22 for cell in cells) else "long")
    return styles


def sort_key(cell: Cell | blocks.Cell, fact: Fact | None) -> float | str | None:
    """The unrounded value where there is one, or else the number or date that the cell shows."""
    if isinstance(cell, blocks.Cell) and cell.sort is not None:
        return cell.sort
    if fact:
        return str(fact.value) if isinstance(fact.value, date) else fact.value
    if found := _NUMBER.fullmatch(cell.text):
        return float(found[2].replace(",", "")) * _SCALES.get(found[3], 1) * (-1 if found[1] in ("-", "−") else 1)
    if found := _DAY.fullmatch(cell.text):
        return f"{found[3]}-{_MONTHS.index(found[2]) + 1:02}-{found[1]:0>2}"
    return None if cell.text in ("", "n/a") else cell.text
