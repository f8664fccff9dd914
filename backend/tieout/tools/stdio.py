"""Serves the tools over stdin and stdout."""

import gc
import os
from typing import NoReturn

from mcp.server import MCPServer

from tieout.settings import Settings
from tieout.sources.base import open_source
from tieout.tools.server import build_server


def server_for(settings: Settings) -> MCPServer:
    return build_server(open_source(settings), settings.as_of)


def serve(settings: Settings) -> NoReturn:
    server = server_for(settings)
    gc.freeze()
    gc.enable()
    try:
        server.run("stdio")
    except (KeyboardInterrupt, BrokenPipeError):
        pass
    # The client is gone. A normal exit would wait for any download that is still running.
    os._exit(0)
