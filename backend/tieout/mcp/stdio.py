"""Serves the tools over stdin and stdout."""

import os
import threading
import time
from contextlib import suppress
from typing import NoReturn

from mcp.server import MCPServer

from tieout import telemetry
from tieout.environment import PARENT_VARIABLE


def serve(server: MCPServer) -> NoReturn:
    if os.name == "posix" and PARENT_VARIABLE in os.environ:
        threading.Thread(target=_exit_with, args=(int(os.environ[PARENT_VARIABLE]),), daemon=True).start()
    with suppress(KeyboardInterrupt, BrokenPipeError):
        server.run("stdio")
    # The client is gone. A normal exit would hang on any download that is still running.
    telemetry.flush()
    os._exit(0)


def _exit_with(parent: int) -> NoReturn:
    """When stdin closes the SDK first finishes the calls in hand, and a stalled download could hold that up."""
    while os.getppid() == parent:
        time.sleep(0.25)
    os._exit(0)
