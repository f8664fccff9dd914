"""The visitor's settings, and the badge that says whose data this is."""

from datetime import date
from html import escape

import streamlit as st

from tieout_ui import page, visitor, words
from tieout_ui.api import Json

VENDORS = {"mock": "No model (rules)", "openai": "OpenAI", "anthropic": "Anthropic", "local": "A local model"}


def forget_the_data() -> None:
    """What was asked of one source is not carried over to another."""
    for name in ("conversation", "portfolio", "checked", "look"):
        st.session_state.pop(name, None)
    st.session_state.cutoff = None
    st.query_params.clear()


def draw() -> None:
    source = visitor.source()
    _badge(source)
    with st.sidebar:
        _data(source)
        _model(visitor.remembered("providers", lambda: visitor.api().get("/providers")))
        st.caption("This is research, not investment advice.")


def _badge(source: Json) -> None:
    name = "Sample data" if source["notice"] else "Data folder" if source["listings"] else "Live data"
    until = visitor.cutoff() or source["as_of"]
    detail = f"<span> · to {words.day(until)}</span>" if until else ""
    style, title = "caution" if source["notice"] else "", escape(source["notice"] or source["name"])
    st.html(f'<div class="data-badge {style}" title="{title}">{name}{detail}</div>')


def _data(source: Json) -> None:
    page.label("Data")
    st.date_input(
        "Cutoff",
        value=None,
        min_value=date(1900, 1, 1),
        max_value=date.today(),
        key="cutoff",
        format="YYYY-MM-DD",
        help="Nothing published after this day is used. Leave it empty for the latest data.",
    )
    if visitor.has_a_demo():
        st.toggle("Use the demo's sample", key="demo", on_change=forget_the_data)
    if listings := source["listings"]:
        with st.expander(f"{words.counted(len(listings), 'symbol')} at hand", type="compact"):
            names = (words.named(each) + (" [invented]" if each["invented"] else "") for each in listings[:300])
            st.text(", ".join(names))


def _model(providers: list[Json]) -> None:
    by_name = {each["name"]: each for each in providers}
    page.label("Model")
    name = st.selectbox(
        "Provider",
        list(by_name),
        index=next((place for place, each in enumerate(providers) if each["default"]), 0),
        format_func=lambda name: VENDORS.get(name, name.capitalize()),
        key="provider",
        filter_mode=None,
        help="A model reads the question and words the answer. Code computes and checks every figure.",
    )
    if name == visitor.MOCK:
        return
    info = by_name[name]
    st.text_input("Model", key=f"model_{name}", placeholder=info["model"] or "The default", persist_state="session")
    st.text_input(
        "API key",
        key=f"key_{name}",
        type="password",
        autocomplete="off",
        placeholder="The server's own" if info["ready"] else "Paste your key",
        persist_state="session",
        help="It is kept for this provider and this visit only, and is never stored.",
    )
    if not info["ready"] and not visitor.key_for(name):
        page.note(info["needs"] if name == "local" else "The server has no key for it. Paste yours above.", "caution")
    st.segmented_control(
        "Critic",
        ["Default", "On", "Off"],
        default="Default",
        required=True,
        key="critic",
        persist_state="session",
        width="stretch",
        help="Whether the model reviews its own plan, at the cost of one more call.",
    )
