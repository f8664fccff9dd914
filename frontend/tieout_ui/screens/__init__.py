"""The screens. Each module that SCREENS names has a `draw`."""

from importlib import import_module

import streamlit as st
from streamlit.navigation.page import Page

SCREENS = ("ask", "brief", "excel", "check", "portfolio", "history")


def screen(name: str) -> Page:
    """It has no icon, since the browser would fetch that from Google for its tab."""
    draw = import_module(f"{__name__}.{name}").draw
    return st.Page(draw, title=name.capitalize(), url_path=name, default=name == "ask")
