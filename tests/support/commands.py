"""A server command, running on the demo's sample."""

import signal
import subprocess
import sys
from contextlib import contextmanager

from support.loopback import free_port, wait_for


@contextmanager
def served(log, *command):
    port = free_port()
    with log.open("w") as errors:
        process = subprocess.Popen(
            [sys.executable, "-m", "tieout", *command, "--demo", "--port", str(port)], stderr=errors
        )
    try:
        wait_for(f"http://127.0.0.1:{port}/docs")
        yield f"http://127.0.0.1:{port}"
    finally:
        process.send_signal(signal.SIGINT)
        process.wait(30)
