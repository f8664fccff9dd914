"""Holds a section to the tools that it may call."""

from typing import Any

from tieout.domain.facts import Problem
from tieout.domain.runs import SectionPlan
from tieout.mcp.client import Answer, Caller, Kind
from tieout.render.text.draft import Results, ToolCall
from tieout.research.briefs.write_ups import coverage
from tieout.trace import Trace


class Gate:
    """Passes a section's tool calls on, and refuses those that its plan does not list."""

    def __init__(self, client: Caller, plan: SectionPlan) -> None:
        self._client, self._plan = client, plan
        self.results: Results = []
        self.refused: list[str] = []

    async def call(self, name: str, arguments: dict[str, Any], kind: type[Kind], trace: Trace) -> Answer[Kind]:
        if name in self._plan.tools:
            answer = await self._client.call(name, arguments, kind, trace)
        else:
            self.refused.append(name)
            refusal = Problem(code=coverage.TAKEN_AWAY, message=f"The section {self._plan.id} may not call {name}.")
            answer = Answer(kind(as_of=arguments["as_of"], errors=[refusal]))
        self.results.append((ToolCall(name, arguments), answer.reply))
        return answer
