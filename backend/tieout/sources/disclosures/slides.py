"""The tables of a release that is filed as pictures, each with its words beneath it in one line."""

import re
from collections.abc import Iterator
from itertools import groupby

from tieout.sources.disclosures.records import Cell, Row

LONGEST_LABEL = 160
_PERIOD = r"(?:(?:Q[1-4]|[1-4]Q)[-'’]?(?:20)?\d\d|(?:FY)?20\d\d|\d\d?-[A-Z][a-z]{2}-\d\d)"
_HEADERS = re.compile(rf"(?<!\S)(?P<periods>(?:{_PERIOD} ){{3,20}})(?P<changes>(?:(?:YoY|QoQ|Y/Y|Q/Q) ){{0,2}})")
_WORD = re.compile(r"\S+(?: bps?\b)?")
_FIGURE = re.compile(r"[-($]{0,2}\d[\d,.]*(?:%?\)?%?| bps?)|[—–]")
_FOOTNOTE = re.compile(r"\(\d\)")
_TITLE = re.compile(r"(?:\b\S ){4,}")  # with a space after each letter
_HEADING = re.compile(r"(?:[A-Z&]{2,} )+(?=[A-Z][a-z])")


def tables_in(text: str) -> Iterator[tuple[str, tuple[Row, ...]]]:
    """What each says before its headers, and its rows."""
    found = list(_HEADERS.finditer(text))
    for headers, end in zip(found, [*(each.start() for each in found[1:]), len(text)], strict=False):
        rows = tuple(_rows(text[headers.end() : end], headers["periods"].split(), headers["changes"].split()))
        if sum(bool(each.cells) for each in rows) > 1:
            before = re.split(r"\d[\d,.)]* ", _TITLE.sub("", text[: headers.start()][-LONGEST_LABEL:]))[-1]
            yield before.strip(), rows


def _rows(text: str, periods: list[str], changes: list[str]) -> Iterator[Row]:
    label, sections = "", tuple[str, ...]()
    for are_figures, run in groupby(_WORD.findall(text), lambda each: bool(_FIGURE.fullmatch(each))):
        said = list(run)
        if not are_figures or len(said) < len(periods) - 1:  # a footnote's sign, or a number in a name
            label = f"{label} {_FOOTNOTE.sub('', ' '.join(said))}".strip()
            continue
        if len(label) > LONGEST_LABEL:
            return
        if (heading := _HEADING.match(label)) and len(heading[0]) > 6:
            label, sections = label[heading.end() :], (heading[0].strip(),)
            yield Row(sections[0], (), ())
        if cells := _cells(said, periods, changes):
            yield Row(label, sections, cells)
        label, sections = "", () if label.startswith(("Total", "Net cash")) else sections


def _cells(figures: list[str], periods: list[str], changes: list[str]) -> tuple[Cell, ...]:
    """None unless there is one for each column. An opening "(1)" is a footnote's sign as often as a figure."""
    while figures and _FOOTNOTE.fullmatch(figures[0]):
        figures = figures[1:]
    has_changes = all(each.endswith(("%", "%)", "bp", "bps")) for each in figures[len(periods) :])
    if len(figures) not in (len(periods), len(periods) + len(changes)) or not has_changes:
        return ()
    return tuple(Cell(text, (header,), ()) for text, header in zip(figures, (*periods, *changes), strict=False))
