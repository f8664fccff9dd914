"""Shows text, tables and reports. The API renders them, and one component mounts the HTML and makes it answer."""

import hashlib
import json
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import Any, Literal

import streamlit as st

from tieout_ui import page, visitor
from tieout_ui.api import Json


@cache
def _component() -> Callable[..., Any]:
    names = ("dom", "card", "table", "chart", "sheet")
    script = "\n".join((page.ASSETS / f"{name}.js").read_text(encoding="utf-8") for name in names)
    return st.components.v2.component("sheet", js=script, isolate_styles=False)


def draw(key: str, blocks: Sequence[Json], facts: Sequence[Json] = ()) -> None:
    """`blocks` are those that `POST /render` takes, and `facts` those that their marks name."""
    if not blocks:
        return
    key, view = key.replace("__", "_"), {"blocks": blocks, "facts": facts}
    content, state = hashlib.sha256(json.dumps(view).encode()).hexdigest(), st.session_state.get(key, {})
    asked = {"zoom": state.get("zoom") or {}, "locate": state.get("locate") or []}
    with page.errors_shown():
        shown = visitor.remembered(f"{content} {asked}", lambda: visitor.api().post("/render", view | asked))
        data = shown | asked | {"content": content}
        _component()(key=key, data=data, on_zoom_change=lambda: None, on_locate_change=lambda: None)


def title(key: str, written: str, reveal: Literal["start", "nearest"] | None) -> None:
    """A heading, which needs no API. `reveal` scrolls it to the top, or just into view."""
    shown = {"html": f'<h1 class="title">{escape(written)}</h1>', "content": f"{written} {reveal}", "reveal": reveal}
    _component()(key=key, data=shown)


def text(written: str, marks: Sequence[Json] = (), style: str = "") -> Json:
    """Each mark has a span in code points, a verdict and its facts' ids."""
    return {"kind": "text", "text": written, "marks": marks, "style": style}


def heading(written: str, level: int = 2) -> Json:
    return {"kind": "heading", "text": written, "level": level}


def status(outcome: str, written: str, hint: str | None) -> Json:
    """`outcome` is passed, failed or incomplete."""
    return {"kind": "status", "status": outcome, "text": written, "hint": hint}


def notes(tone: str, said: Sequence[str]) -> list[Json]:
    return [{"kind": "notes", "tone": tone, "items": list(dict.fromkeys(said))}] if said else []


def cell(written: str, sort: float | str | None = None, url: str | None = None) -> Json:
    """It sorts by `sort`, or else by the number or date that it shows."""
    return {"text": written, "sort": sort, "url": url}


def table(title: str, columns: Sequence[str], rows: Sequence[Sequence[Json]]) -> Json:
    return {"kind": "table", "title": title, "columns": columns, "rows": rows}
