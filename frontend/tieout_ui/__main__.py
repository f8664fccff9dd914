"""Runs the app on the port and host given, until whoever started it closes its stdin."""

import os
import sys
import threading
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware

from tieout_ui.guard import Guard

HERE = Path(__file__).parent


def watch_parent() -> None:
    """The pipe leaves stdin first. On Windows, importing numpy hangs while another thread waits on that handle."""
    pipe, nothing = os.dup(0), os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    threading.Thread(target=exit_at_the_end_of, args=(pipe,), daemon=True).start()


def exit_at_the_end_of(pipe: int) -> None:
    while os.read(pipe, 1024):
        pass
    os._exit(0)


def flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def main(port: str, host: str = "127.0.0.1") -> None:
    watch_parent()
    options = dict(flattened(tomllib.loads((HERE / "streamlit.toml").read_text(encoding="utf-8"))))
    app = st.App(HERE / "app.py", middleware=[Middleware(Guard, host=host)])
    app.run(config=options | {"server.port": int(port), "server.address": host})


if __name__ == "__main__":
    main(*sys.argv[1:])
