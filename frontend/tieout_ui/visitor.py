"""What belongs to one visitor. It lives in their session, and never in a URL or a shared cache."""

import hmac
import os
from collections.abc import Callable
from typing import TypeVar, cast

import streamlit as st

from tieout_ui.api import Api, Json

T = TypeVar("T")
MOCK = "mock"
MOST_REMEMBERED = 100


def is_admitted() -> bool:
    return not _server_key() or bool(st.session_state.get("admitted"))


def sign_in(typed: str) -> bool:
    st.session_state.admitted = hmac.compare_digest(typed.strip().encode(errors="replace"), _server_key().encode())
    return is_admitted()


def _server_key() -> str:
    return os.environ.get("TIEOUT_API_KEY", "")


def has_a_demo() -> bool:
    return bool(os.environ.get("TIEOUT_DEMO_API_URL"))


def on_the_demo() -> bool:
    return has_a_demo() and bool(st.session_state.get("demo"))


def api() -> Api:
    return Api(os.environ.get("TIEOUT_DEMO_API_URL" if on_the_demo() else "TIEOUT_API_URL", ""), _server_key())


def remembered(name: str, fetch: Callable[[], T]) -> T:
    """For replies that do not change, so that a click does not ask for them again."""
    kept, key = st.session_state.setdefault("remembered", {}), (api().url, name)
    kept[key] = found = kept.pop(key) if key in kept else fetch()
    if len(kept) > MOST_REMEMBERED:
        del kept[next(iter(kept))]
    return cast(T, found)


def source() -> Json:
    """Its `as_of` is the cutoff that holds where the visitor sets none."""
    health: Json = remembered("health", lambda: api().get("/health"))
    return {**health["source"], "as_of": health.get("as_of") or health["source"]["as_of"]}


def cutoff() -> str | None:
    return str(day) if (day := st.session_state.get("cutoff")) else None


def provider() -> str | None:
    return cast(str | None, st.session_state.get("provider"))


def model_choice() -> Json:
    """The fields of a request that name its model. The provider is always named, so a key can go to no other."""
    return {"provider": provider(), "model": st.session_state.get(f"model_{provider()}", "").strip() or None}


def critic() -> bool | None:
    return {"On": True, "Off": False}.get(st.session_state.get("critic", ""))


def key_for(vendor: str | None) -> str | None:
    return st.session_state.get(f"key_{vendor}", "").strip() or None
