"""Holds a section to the tools that it may call."""

from typing import Any

from tieout.domain import catalogue
from tieout.domain.facts import Problem
from tieout.domain.formula import parse
from tieout.domain.formula.nodes import Measure, walk
from tieout.domain.runs import SectionPlan
from tieout.mcp.client import Answer, Caller, Kind
from tieout.render.text.draft import Results, ToolCall
from tieout.research.briefs.write_ups import coverage
from tieout.trace import Trace

_TOOLS_OF_TOPICS = {
    "quote": "get_quote",
    "performance": "compare_performance",
    "technicals": "get_technicals",
    "events": "get_events",
    "dividends": "get_events",
    "fundamentals": "get_financials",
    "valuation": "get_valuation",
    "earnings": "get_estimates",
    "analysts": "get_estimates",
}


class Gate:
    """Passes a section's tool calls on, and refuses those that its plan does not list."""

    def __init__(self, client: Caller, plan: SectionPlan) -> None:
        self._client, self._plan = client, plan
        self.results: Results = []
        self.refused: list[str] = []

    async def call(self, name: str, arguments: dict[str, Any], kind: type[Kind], trace: Trace) -> Answer[Kind]:
        lacking = [tool for tool in _needed(name, arguments) if tool not in self._plan.tools]
        if not lacking:
            answer = await self._client.call(name, arguments, kind, trace)
        else:
            self.refused += lacking
            refusal = Problem(
                code=coverage.TAKEN_AWAY, message=f"The section {self._plan.id} may not call {lacking[0]}."
            )
            answer = Answer(kind(as_of=arguments["as_of"], errors=[refusal]))
        self.results.append((ToolCall(name, arguments), answer.reply))
        return answer


def _needed(name: str, arguments: dict[str, Any]) -> list[str]:
    """A formula can read anything, so it needs the tool of each of its measures."""
    if name != "calculate":
        return [name]
    measures = (node for text in arguments["formula"] for node in walk(parse(text)) if isinstance(node, Measure))
    return [_TOOLS_OF_TOPICS.get(catalogue.metric(each.name).topic, "get_facts") for each in measures]
