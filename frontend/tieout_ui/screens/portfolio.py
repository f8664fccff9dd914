"""Portfolio: holdings from a file or typed in, and a conversation about them."""

import csv
import io
import re

import streamlit as st

from tieout_ui import examples, page, sheet, visitor, words
from tieout_ui.api import ApiError, Json
from tieout_ui.conversation import Conversation

SIZES = {"Weights": "weight", "Shares": "shares", "Values": "value"}
_LINE = re.compile(r"(.+?)[\s,;:]+([-+]?[$€£¥₹]?\d[\d,.]*%?)")


def draw() -> None:
    talk: Conversation | None = st.session_state.get("portfolio")
    if not talk or not talk.holdings:
        return _choose()
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        st.button("Other holdings", icon=":material/arrow_back:", type="tertiary", on_click=_close)
        shown = bool(talk.turns) and st.toggle(f"Show the {words.counted(len(talk.holdings['holdings']), 'holding')}")
    if talk.turns:
        if shown:
            _holdings(talk.holdings)
        talk.draw()
    else:
        page.intro("Your holdings", "See that they were read as you meant, and then ask about them.")
        _holdings(talk.holdings)
        page.label("Ask one of these, or your own")
        page.examples("portfolio", examples.portfolio_questions(), talk.ask)
    with st.container(key="composer"):
        talk.input("Ask about these holdings", "about-holdings")
    return None


def _close() -> None:
    st.session_state.pop("portfolio", None)


def _choose() -> None:
    page.intro("Portfolio", "Give your holdings, and ask about their return, their risk and what drove both.")
    upload, typed = st.columns(2, gap="medium")
    with upload, page.errors_shown():
        page.label("Upload a file")
        st.caption("CSV or Excel, as your broker exports it: symbols or names, with shares, weights or values.")
        if file := st.file_uploader("Holdings file", ["csv", "tsv", "txt", "xlsx"], label_visibility="collapsed"):
            _read(file.getvalue(), file.name)
    with typed, page.errors_shown():
        page.label("Or type them in")
        with st.form("typed", border=False):
            st.caption("One a line: a symbol or a name, then its size. With no sizes, the weights are equal.")
            text = st.text_area("Holdings", examples.holdings(), 130, label_visibility="collapsed")
            size = st.segmented_control("The sizes are", list(SIZES), default="Weights", required=True)
            submitted = st.form_submit_button("Use these holdings", type="primary")
        if submitted:
            _read(as_csv(text, SIZES[size]))


def as_csv(typed: str, size: str) -> bytes:
    """The API reads typed holdings as it reads a file."""
    lines = list(filter(None, map(str.strip, typed.splitlines())))
    if not lines:
        raise ApiError("No holdings are typed. Give one a line, as in: AAPL 60")
    rows = [found.groups() if (found := _LINE.fullmatch(line[:200])) else (line,) for line in lines]
    written = io.StringIO()
    csv.writer(written).writerows([("symbol", size)[: max(map(len, rows))], *rows])
    return written.getvalue().encode(errors="replace")


def _read(content: bytes, name: str = "") -> None:
    try:
        st.session_state.portfolio = Conversation(holdings=visitor.api().upload("/holdings", content))
    except ApiError as error:
        raise ApiError(f"{name}: {error}" if name else str(error)) from None
    st.session_state.holdings_name = name
    st.rerun()


def _holdings(portfolio: Json) -> None:
    held = portfolio["holdings"]
    sizes = [size for size in SIZES.values() if any(each[size] for each in held)]

    def size_of(holding: Json, size: str) -> Json:
        if not (amount := holding[size]):
            return sheet.cell("")
        if size == "weight" and all((each["weight"] or 0) <= 1 for each in held):
            return sheet.cell(f"{words.amount(round(amount * 100, 4))}%", amount)
        return sheet.cell(words.amount(amount, holding["currency"] if size == "value" else None), amount)

    rows = [[sheet.cell(each["symbol"]), *(size_of(each, size) for size in sizes)] for each in held]
    title = " from ".join(filter(None, [words.counted(len(held), "holding"), st.session_state.get("holdings_name")]))
    table = sheet.table(title, ["Symbol", *map(str.capitalize, sizes)], rows)
    sheet.draw("holdings-read", [*sheet.notes("caution", portfolio["left_out"]), table])
