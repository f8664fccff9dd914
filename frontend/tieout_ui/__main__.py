"""Runs the app on the port given, until whoever started it closes its stdin."""

import os
import sys
import threading
from pathlib import Path

from streamlit.web import cli

OPTIONS = {
    "server.address": "127.0.0.1",
    "server.headless": "true",
    "server.fileWatcherType": "none",
    "browser.gatherUsageStats": "false",
    "client.toolbarMode": "minimal",
    "global.developmentMode": "false",
    "theme.primaryColor": "#0072B2",
    "logger.level": "warning",
}


def exit_with_parent() -> None:
    while os.read(0, 1024):
        pass
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=exit_with_parent, daemon=True).start()
    flags = [f"--{name}={value}" for name, value in (OPTIONS | {"server.port": sys.argv[1]}).items()]
    cli.main(["run", str(Path(__file__).with_name("app.py")), *flags])
