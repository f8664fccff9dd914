"""The tool for checking a text."""

from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from tieout.domain.replies import CheckReply
from tieout.engine.market import Call
from tieout.mcp.answering import Answer, Register
from tieout.mcp.arguments import AsOf, Level


def register(tool: Register, answer: Answer) -> None:
    @tool
    async def check_text(
        text: Annotated[str, Field(description="Prose or Markdown, up to 100 kB.")],
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, CheckReply]:
        """Holds each figure, comparison and quotation in a text against the data, and flags advice and predictions.

        Call it on your draft before you answer. Correct what is contradicted; an unchecked claim is not shown to be
        true. Name the company and the period of each figure, in its sentence or in a heading. To get a
        figure, use get_facts.
        """
        return await answer(as_of, detail, lambda call: _check(call, text))


def _check(call: Call, text: str) -> CheckReply:
    from tieout.engine import checking  # the checker is slow to import, and no other tool needs it

    return checking.check(call, text)
