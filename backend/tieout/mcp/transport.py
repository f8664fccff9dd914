"""An MCP transport over the pipes of a child that is already running. child.py says why it starts first."""

import asyncio
import queue
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
from mcp.shared.message import SessionMessage
from mcp.types import jsonrpc_message_adapter

from tieout.mcp.child import Child


@asynccontextmanager
async def over_pipes(child: Child) -> AsyncIterator[tuple[Any, Any]]:
    """Plain threads move the bytes, since they work under every event loop, Windows' and a notebook's included."""
    loop = asyncio.get_running_loop()
    deliver, incoming = anyio.create_memory_object_stream[SessionMessage | Exception](float("inf"))
    outgoing, to_send = anyio.create_memory_object_stream[SessionMessage](float("inf"))
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def receive(line: bytes) -> None:
        # A line that is not JSON-RPC is some library's stray print.
        with suppress(ValueError, anyio.ClosedResourceError, anyio.BrokenResourceError):
            deliver.send_nowait(SessionMessage(jsonrpc_message_adapter.validate_json(line, by_name=False)))

    def read() -> None:
        with suppress(RuntimeError, OSError), child.stdout:  # RuntimeError: the loop has closed
            for line in child.stdout:
                loop.call_soon_threadsafe(receive, line)
            loop.call_soon_threadsafe(deliver.close)

    def write() -> None:
        with suppress(OSError, ValueError):  # the reader reports the child's death
            while line := lines.get():
                child.stdin.write(line)
                child.stdin.flush()

    async def forward() -> None:
        async for each in to_send:
            lines.put(each.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n")

    for work in (read, write):
        threading.Thread(target=work, daemon=True).start()
    forwarding = asyncio.create_task(forward())
    try:
        yield incoming, outgoing
    finally:
        forwarding.cancel()
        lines.put(b"")
        child.stop()
        for stream in (deliver, incoming, outgoing, to_send):
            stream.close()
