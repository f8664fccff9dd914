"""The small parts from which the screens are built. Each escapes the text that it is given."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from html import escape
from pathlib import Path
from typing import Literal

import streamlit as st

from tieout_ui import words
from tieout_ui.api import ApiError

ASSETS = Path(__file__).with_name("assets")
Tone = Literal["plain", "caution", "error", "good", "empty"]


def dress() -> None:
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), initial_sidebar_state=270)
    st.logo(str(ASSETS / "icon.svg"), size="large")
    styles = "".join((ASSETS / name).read_text(encoding="utf-8") for name in ("page.css", "sheet.css"))
    st.html(f"<style>{styles}</style>")


def intro(title: str, text: str, hero: bool = False) -> None:
    style = "intro hero" if hero else "intro"
    st.html(f'<div class="{style}"><h1>{escape(title)}</h1><p>{escape(text)}</p></div>')


def label(text: str) -> None:
    st.html(f'<p class="label">{escape(text)}</p>')


def note(text: str, tone: Tone = "plain", title: str = "") -> None:
    role = ' role="alert"' if tone == "error" else ""
    st.html(f'<p class="note {tone}"{role}>{f"<b>{escape(title)}</b>" if title else ""}{escape(text)}</p>')


def row(title: str, text: str, tags: Sequence[tuple[str, str]], one_line: bool = False) -> None:
    """Each tag is its text and its tone."""
    small = "".join(f'<span class="{tone}">{escape(tag)}</span>' for tag, tone in tags)
    style = "brief" if one_line else ""
    st.html(f'<div class="row"><b>{escape(title)}</b><p class="{style}">{escape(text)}</p><small>{small}</small></div>')


def steps(names: Sequence[str]) -> None:
    """The last is the one in hand."""
    st.html(f'<ul class="steps" role="status">{"".join(f"<li>{escape(name)}</li>" for name in names)}</ul>')


def examples(key: str, questions: dict[str, str], choose: Callable[[str], None]) -> None:
    with st.container(key=f"examples-{key}"), st.grid(2, min_column_width=260):
        for topic, question in questions.items():
            face = f"**{words.plain(topic)}** {words.plain(question)}"
            st.button(face, on_click=choose, args=(question,), width="stretch", wrap=True)


def day_input(name: str, reaches_ahead: bool = False) -> str | None:
    last = date(2100, 1, 1) if reaches_ahead else date.today()
    day = st.date_input(name, None, date(1900, 1, 1), last, format="YYYY-MM-DD", width=190)
    return str(day) if day else None


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except ApiError as error:
        note(str(error), "error")
