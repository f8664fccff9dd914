"""The script that Streamlit runs: the sign-in, the sidebar, and the chosen screen."""

import time

import streamlit as st

from tieout_ui import page, sidebar, visitor
from tieout_ui.api import ApiError
from tieout_ui.screens import SCREENS, screen

PROBE_SECONDS = 12
UNREACHABLE = ("network", "timeout", "rate_limited", "bad_reply")


def sign_in() -> None:
    page.intro("Sign in to Tieout", "This app is guarded by a key. Whoever runs it can give you that.", hero=True)
    with st.form("sign-in", border=False, width=420):
        typed = st.text_input("Key", type="password", autocomplete="current-password")
        if st.form_submit_button("Sign in", type="primary"):
            if visitor.sign_in(typed):
                st.rerun()
            time.sleep(1)  # slows guessing
            page.note("That is not the key. It is the value of TIEOUT_API_KEY on the server.", "error")


def is_offline() -> bool:
    try:
        reply = visitor.api().post("/tools/get_quote", {"symbols": ["SPY"]}, timeout=PROBE_SECONDS)
    except ApiError:
        return True
    return not reply["success"] and any(each["code"] in UNREACHABLE for each in reply["errors"])


def use_the_demo() -> None:
    sidebar.forget_the_data()
    st.session_state.demo = True


def offer_the_demo() -> None:
    said = "Check the connection or proxy. Meanwhile everything works on the demo's sample, which needs no network."
    page.note(said, "caution", "Live data cannot be reached")
    with st.container(horizontal=True):
        st.button("Use the demo", type="primary", on_click=use_the_demo)
        st.button("Try again", on_click=st.session_state.pop, args=("offline", None))


def main() -> None:
    admitted = visitor.is_admitted()
    chosen = st.navigation(list(map(screen, SCREENS)), position="top" if admitted else "hidden")
    st.set_page_config(page_title=f"{chosen.title} · Tieout" if admitted else "Tieout")
    page.dress()
    if not admitted:
        return sign_in()
    try:
        sidebar.draw()
    except ApiError as error:
        page.note(str(error), "error", "Tieout's API is not ready")
        st.button("Try again")
        return None
    offer = st.container()
    with page.errors_shown():
        chosen.run()
    # Last, so that the screen does not wait for the network.
    if visitor.has_a_demo() and not visitor.on_the_demo():
        if "offline" not in st.session_state:
            st.session_state.offline = is_offline()
        if st.session_state.offline:
            with offer:
                offer_the_demo()
    return None


main()
