"""Asks for the SEC contact, above a report that went without the SEC for lack of it."""

import streamlit as st

from tieout_ui import page, visitor
from tieout_ui.api import Json

WHY = (
    "The SEC requires a name and an e-mail address with every request. The server keeps them, and sends them to the "
    "SEC only."
)


def was_given(report: Json) -> bool:
    """Draws the form where it is due. True once the server has taken the contact, so the work can be done again."""
    if not report.get("needs_sec_contact") or st.session_state.get("contact_declined"):
        return False
    if not visitor.api().get("/sec-contact")["is_wanted"]:
        return False
    page.note(WHY, "caution", "This needs the SEC")
    with st.form("sec-contact", border=False, width=520):
        typed = st.text_input("Your name and e-mail address", max_chars=200)
        with st.container(horizontal=True):
            is_sent = st.form_submit_button("Save and go on", type="primary")
            st.form_submit_button("Not now", on_click=st.session_state.update, kwargs={"contact_declined": True})
    if is_sent:
        with page.errors_shown():
            visitor.api().send("PUT", "/sec-contact", json={"contact": typed})
            return True
    return False
