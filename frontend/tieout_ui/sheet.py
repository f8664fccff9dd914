"""Draws text, tables and quotations through one component, whose script sets all of it as text and never as markup."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import streamlit as st

from tieout_ui.api import Json
from tieout_ui.cards import Cards

ASSETS = Path(__file__).with_name("assets")
_GRAVEST_LAST = ("supported", "unchecked", "flagged", "contradicted")
_NUMBER = re.compile(r"([+−-]?)[$€£¥₹]?(\d[\d,]*\.?\d*) ?(%|p|m|million|billion|trillion|points)?")
_SCALES = {"%": 0.01, "points": 0.01, "m": 1e6, "million": 1e6, "billion": 1e9, "trillion": 1e12}


@cache
def _component() -> Callable[..., Any]:
    scripts = [(ASSETS / f"{name}.js").read_text(encoding="utf-8") for name in ("dom", "card", "table", "sheet")]
    return st.components.v2.component("sheet", js="\n".join(scripts), isolate_styles=False)


def draw(key: str, blocks: Sequence[Json], cards: Cards | None = None) -> None:
    """`blocks` are those that this module builds, or any that sheet.js names."""
    if blocks:
        reached = (cards or Cards()).reached_from(_facts_in(blocks))
        _component()(key=key.replace("__", "_"), data={"blocks": blocks, "cards": reached})


def _facts_in(blocks: Sequence[Json]) -> Iterator[str]:
    for block in blocks:
        for piece in (*block.get("pieces", ()), *(cell for row in block.get("rows", ()) for cell in row)):
            yield from piece.get("facts", ())


def text(written: str, marks: Sequence[Json] = (), style: str = "") -> Json:
    """Each mark has a span in code points, a verdict and its facts. Where marks overlap, the gravest shows."""
    owners: list[int | None] = [None] * len(written)
    for place in sorted(range(len(marks)), key=lambda place: _precedence(marks[place])):
        start, end = marks[place]["span"]
        owners[start:end] = [place] * len(owners[start:end])
    pieces, start = [], 0
    for owner, run in groupby(owners):
        end = start + len(list(run))
        pieces.append({"text": written[start:end]} | ({} if owner is None else _marked(marks[owner])))
        start = end
    return {"kind": "text", "style": style, "pieces": pieces}


def _precedence(mark: Json) -> tuple[int, int]:
    return _GRAVEST_LAST.index(mark["verdict"]), mark["span"][0] - mark["span"][1]


def _marked(mark: Json) -> Json:
    told = {name: mark[name] for name in ("reason", "correction") if mark.get(name)}
    return {"verdict": mark["verdict"], "facts": mark.get("fact_ids", [])} | told


def heading(written: str, level: int = 3, anchor: str | None = None) -> Json:
    return {"kind": "heading", "text": written, "level": level, "anchor": anchor}


def notes(tone: str, said: Sequence[str]) -> list[Json]:
    return [{"kind": "notes", "tone": tone, "items": list(dict.fromkeys(said))}] if said else []


def quotation(quoted: Json, citation: str) -> Json:
    return {"kind": "quotation", "text": quoted["text"], "citation": citation, "url": quoted["url"]}


def cell(written: str, sort: float | str | None = None, url: str | None = None) -> Json:
    """It sorts by `sort`, or else by the number or date that it shows."""
    found = {"text": written, "sort": _read(written) if sort is None else sort}
    return found | ({"url": url} if url else {})


def table(title: str, columns: Sequence[str], rows: Sequence[Sequence[Json]]) -> Json:
    return {"kind": "table", "title": title, "columns": columns, "rows": rows}


def table_of(block: Json, facts: dict[str, Json]) -> Json:
    """A report's table, whose figures sort by their facts' unrounded values."""

    def with_fact(each: Json) -> Json:
        if fact := facts.get(each["fact_id"]):
            return cell(each["text"], fact["value"], each["url"]) | {"facts": [fact["id"]]}
        return cell(each["text"], url=each["url"])

    return table(block["title"], block["columns"], [list(map(with_fact, row)) for row in block["rows"]])


def _read(written: str) -> float | str | None:
    if found := _NUMBER.fullmatch(written):
        return float(found[2].replace(",", "")) * _SCALES.get(found[3], 1) * (-1 if found[1] in ("-", "−") else 1)
    if re.fullmatch(r"\d\d? [A-Z][a-z]+ \d{4}", written):
        day, month, year = written.split()
        try:
            return datetime.strptime(f"{day} {month[:3]} {year}", "%d %b %Y").date().isoformat()
        except ValueError:
            return written
    return None if written in ("", "n/a") else written
