"""What a module of tools is given: the decorator that registers one, and the function that runs its work."""

from collections.abc import Callable
from datetime import date
from typing import Any

import anyio.to_thread
from mcp.types import CallToolResult

from tieout.domain.errors import TieoutError
from tieout.domain.facts import Problem
from tieout.domain.replies import Detail, Reply
from tieout.engine.market import Call, Market
from tieout.mcp.results import result

Register = Callable[[Callable[..., Any]], Any]


class Answer:
    """Runs a tool's work in a thread, and turns its reply or error into an MCP result."""

    def __init__(self, market: Market, default_as_of: date | None) -> None:
        self._market, self._default_as_of = market, default_as_of

    async def __call__(
        self, as_of: date | None, detail: Detail, work: Callable[[Call], Reply], convert_to: str | None = None
    ) -> CallToolResult:
        def run() -> CallToolResult:
            try:
                reply = work(self._market.call(as_of or self._default_as_of, convert_to and convert_to.upper()))
            except TieoutError as error:
                reply = Reply(as_of=as_of or date.today(), errors=[Problem(code=error.code, message=error.message)])
            if not reply.drawn():
                return result(reply, detail)
            from tieout.render.charts.png import png

            return result(reply, detail, [png(chart) for chart in reply.drawn()])

        # Abandoned on cancellation, so that a stalled download cannot keep the server from exiting.
        return await anyio.to_thread.run_sync(run, abandon_on_cancel=True)
