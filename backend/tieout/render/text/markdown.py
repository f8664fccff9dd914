"""A report's text as Markdown. Names from users and vendors stay text."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from tieout.domain.checks import Claim
from tieout.domain.report import Cell, Figure, Quote, Report, Section, Table, Text

_BREAK = "\n\n"
_MARKUP = re.compile(r"[\\`*_\[\]<>|#~!]")


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def as_markdown(summary: str, sections: list[Section]) -> str:
    return _BREAK.join(part for part, _ in _parts(Text(text=summary), sections)) + "\n"


def mark_figures(report: Report) -> None:
    """Carries the places of the check's claims from the Markdown to the summary and to each paragraph."""
    summary, start = Text(text=report.summary), 0
    starts = [claim.span[0] for claim in report.check.claims]
    for part, paragraph in _parts(summary, report.sections):
        if paragraph:
            within = report.check.claims[bisect_left(starts, start) : bisect_left(starts, start + len(part))]
            paragraph.figures = _figures(paragraph.text, start, within) if within else []
        start += len(part) + len(_BREAK)
    report.figures = summary.figures


def _figures(text: str, start: int, claims: list[Claim]) -> list[Figure]:
    backslashes = [start + match.start() + count for count, match in enumerate(_MARKUP.finditer(text))]
    figures: list[Figure] = []
    # A comparison spans the figures that it compares, and they are what a reader wants to open.
    for claim in sorted(claims, key=lambda claim: (claim.verdict == "supported", claim.span[1] - claim.span[0])):
        first, last = (min(place - start - bisect_left(backslashes, place), len(text)) for place in claim.span)
        if not any(each.span[0] < last and first < each.span[1] for each in figures):
            figures.append(Figure(span=(first, last), verdict=claim.verdict, fact_ids=claim.fact_ids))
    return sorted(figures, key=lambda figure: figure.span)


def _parts(summary: Text, sections: list[Section]) -> Iterator[tuple[str, Text | None]]:
    """Each paragraph of the Markdown, with its block where that is text."""
    yield escaped(summary.text), summary
    for section in sections:
        if section.title:
            yield f"## {escaped(section.title)}", None
        for block in section.blocks:
            if isinstance(block, Table | Quote) and block.title is not None:
                yield f"### {escaped(block.title)}", None
            if isinstance(block, Text):
                yield escaped(block.text), block
            elif isinstance(block, Table):
                rules = ["---:" if block.holds_figures(place) else "---" for place in range(len(block.columns))]
                rows = [map(escaped, block.columns), rules, *(map(_cell, row) for row in block.rows)]
                yield "\n".join(f"| {' | '.join(row)} |" for row in rows), None
            elif isinstance(block, Quote):
                quoted = block.quotation
                yield f"> “{escaped(quoted.text)}” ({_cell(Cell(text=block.citation, url=quoted.url))})", None


def _cell(cell: Cell) -> str:
    return f"[{escaped(cell.text)}]({cell.url})" if cell.url else escaped(cell.text)
