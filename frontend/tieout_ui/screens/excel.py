"""Excel: a company's statements, segments and DCF as an Excel workbook."""

import re

import streamlit as st

from tieout_ui import actions, examples, page, sec_contact, visitor, words
from tieout_ui.api import ApiError, segment


def draw() -> None:
    page.intro(
        "Model in Excel",
        "The three statements and the segments, by year and quarter. Totals, ratios and a DCF are live formulas, and "
        "each filed figure links to its source.",
    )
    suggested = list(examples.material().filers)[:1]
    with st.form("model", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        hint = f"A name or a symbol, such as {suggested[0]}" if suggested else "A name or a symbol"
        company = st.text_input("Company", placeholder=hint, max_chars=100).strip()
        if st.form_submit_button("Build the model", type="primary"):
            st.session_state.model_wanted = company
            st.session_state.pop("model_built", None)
    if (wanted := st.session_state.get("model_wanted")) == "":
        page.note("Give a company's name or symbol.", "error")
    elif wanted:
        _offer(wanted)


def _offer(company: str) -> None:
    """It is built once, and again only if the cutoff or the data changes."""
    key = (company, visitor.cutoff(), visitor.api().url)
    if st.session_state.get("model_built", (None,))[0] != key:
        try:
            with st.spinner("Reading the filings"):
                built: bytes | str = visitor.api().file(f"/model/{segment(company)}", as_of=visitor.cutoff())
        except ApiError as error:
            built = str(error)
        st.session_state.model_built = key, built
    _, built = st.session_state.model_built
    if isinstance(built, str):
        page.note(built, "error")
    else:
        name = f"{re.sub(r'[^a-z0-9]+', '-', company.lower()).strip('-')}-model.xlsx"
        label, mime = words.plain(f"Download {name}"), actions.FORMATS["xlsx"][1]
        st.download_button(label, built, name, mime, on_click="ignore", icon=":material/download:")
        st.caption("Its first sheet says how to read it, and what is missing.")
    if sec_contact.was_given({"needs_sec_contact": True}):  # the form shows only where the server wants a contact
        del st.session_state.model_built
        st.rerun()
