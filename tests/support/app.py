"""The real `tieout ui` as a child process, and a visitor's moves in a browser."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

from support.loopback import free_port, wait_for

PATIENCE_MS = 90_000


@contextmanager
def running_app(*flags, **settings):
    """Yields the process, with the app's address as its `url`."""
    port = free_port()
    command = [sys.executable, "-m", "tieout", "ui", "--port", str(port), *flags]
    process = subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.DEVNULL, start_new_session=True)
    process.port, process.url = port, f"http://127.0.0.1:{port}"
    try:
        wait_for(f"{process.url}/_stcore/health")
        yield process
    finally:
        process.send_signal(signal.SIGTERM)
        try:
            process.wait(30)
        finally:
            process.kill()


def ask(page, question):
    """Returns the turn, once it is answered."""
    box = page.get_by_test_id("stChatInputTextArea")
    box.wait_for()
    place = page.locator("[class*=st-key-turn-]").count()
    box.fill(question)
    box.press("Enter")
    turn = page.locator(f".st-key-turn-{place}")
    turn.locator(".summary, .note.error").wait_for()
    settle(page)
    return turn


def settle(page):
    page.locator("[data-testid=stApp][data-test-script-state=notRunning]").wait_for()
