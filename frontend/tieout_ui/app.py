"""The page: a question in, a checked answer out."""

from datetime import date

import streamlit as st

from tieout_ui import api, report
from tieout_ui.api import Json


def examples(source: Json) -> list[str]:
    """Questions that work on the data at hand."""
    held = [each["symbol"] for each in source["listings"]]
    if held and not {"AAPL", "MSFT"} <= set(held):
        return [f"What is the latest price of {held[0]}?", f"Chart {' and '.join(held[:2])} over all time"]
    year = int(source["as_of"][:4]) - 1 if source["as_of"] else 2024
    return [
        f"Compare Apple with Microsoft during {year}",
        f"Which was less volatile in {year}, Apple or Microsoft?",
        f"What did $10,000 in Apple become since {year - 4}?",
        f"What was Microsoft's worst drawdown from {year - 4} to {year}?",
    ]


def choose(question: str) -> None:
    st.session_state.question, st.session_state.chosen = question, True


def page() -> None:
    st.set_page_config(page_title="Tieout", layout="centered")
    st.title("Tieout", anchor=False)
    st.caption("Stock research in plain English, with every figure tied out to its source.")
    source = api.source()
    with st.form("ask", border=False):
        question = st.text_input("Your question", key="question", placeholder=examples(source)[0])
        with st.container(horizontal=True, vertical_alignment="bottom"):
            as_of = st.date_input(
                "As of (optional)",
                value=None,
                min_value=date(1900, 1, 1),
                max_value=date.today(),
                format="YYYY-MM-DD",
                width=170,
            )
            asked = st.form_submit_button("Ask", type="primary")
    if asked or st.session_state.pop("chosen", False):
        st.session_state.pop("report", None)
        with st.spinner("Looking it up..."):
            st.session_state.report = api.analyze({"prompt": question, "as_of": as_of and str(as_of)})
    if "report" in st.session_state:
        report.draw(st.session_state.report)
    elif source["notice"]:
        st.info(report.plain(source["notice"]))
    st.caption("Or try one of these:")
    for example in examples(source):
        st.button(report.plain(example), on_click=choose, args=(example,))


try:
    page()
except api.ApiError as error:
    st.error(report.plain(str(error)))
