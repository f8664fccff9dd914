"""The first layout of the HTML export.

Files in other people's hands are verified against what this folder draws, so its output must stay as it is. That is
why it has words and number formats of its own, and takes nothing from the catalogue or from `domain.display`.
"""

import base64
import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from tieout.domain.report import Figure, Table
from tieout.render.export.bundle import Bundle
from tieout.render.export.layout_1 import charts, words
from tieout.render.export.layout_1.cards import Cards

_FOLDER = Path(__file__).parent
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")  # controls, and changes of direction


def page(bundle: Bundle, data: str) -> str:
    style = (_FOLDER / "page.css").read_text(encoding="utf-8")
    html = _template().render(
        report=bundle,
        data=data,
        style=style,
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
        cards=Cards(bundle),
    )
    # In ASCII, so that it reads the same whatever encoding a mail program or an editor gives it.
    return _UNSAFE.sub(" ", html).encode("ascii", "xmlcharrefreplace").decode()


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {"words": words, "draw": charts.draw, "pieces": _pieces, "numeric": _numeric_columns}
    return environment.get_template("page.html")


def _pieces(text: str, figures: list[Figure]) -> Iterator[tuple[str, Figure | None]]:
    place = 0
    for figure in figures:
        yield text[place : figure.span[0]], None
        yield text[slice(*figure.span)], figure
        place = figure.span[1]
    yield text[place:], None


def _numeric_columns(table: Table) -> set[int]:
    return {
        place
        for row in table.rows
        for place, cell in enumerate(row)
        if place and (cell.fact_id or re.fullmatch(r"[^A-Za-z]*\d", cell.text))
    }
