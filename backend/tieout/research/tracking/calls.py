"""The tool calls that theses and the watchlist share."""

import asyncio
import math
from datetime import date
from typing import Any, TypeVar

from tieout.domain.errors import MissingData, SourceUnavailable, TieoutError
from tieout.domain.facts import Fact
from tieout.domain.formula import text_of
from tieout.domain.formula.nodes import Node
from tieout.domain.replies import CalculationReply, Reply
from tieout.domain.splits import is_a_true_split
from tieout.research.researcher import Researcher
from tieout.trace import Trace

Shape = TypeVar("Shape", bound=Reply)
AT_ONCE = 8  # a call that waits in the server's queue uses up its time limit there
# The source answered, and does not hold it. Any other error may pass.
_ABSENT = frozenset(
    {
        "no_data",
        "no_filings",
        "no_rate",
        "no_statements",
        "not_a_filer",
        "not_at_sec",
        "not_in_folder",
        "unknown_symbol",
    }
)


class Calls:
    def __init__(self, researcher: Researcher, as_of: date) -> None:
        self._client, self.as_of = researcher.client, as_of
        self._room = asyncio.Semaphore(AT_ONCE)

    @classmethod
    async def on(cls, researcher: Researcher, as_of: date | str | None) -> "Calls":
        return cls(researcher, await researcher.cutoff(as_of))

    async def __call__(self, tool: str, symbol: str, as_of: date | None = None, **arguments: Any) -> Reply:
        """Raises MissingData or SourceUnavailable where the tool reports an error."""
        given = {name: value for name, value in arguments.items() if value is not None}
        return await self._call(tool, given | {"symbols": [symbol]}, as_of, Reply)

    async def calculate(self, formula: Node, as_of: date | None = None) -> CalculationReply:
        return await self._call("calculate", {"formula": text_of(formula)}, as_of, CalculationReply)

    async def _call(self, tool: str, arguments: dict[str, Any], as_of: date | None, shape: type[Shape]) -> Shape:
        given = arguments | {"as_of": str(as_of or self.as_of), "detail": "full"}
        async with self._room:
            reply = (await self._client.call(tool, given, shape, Trace())).reply
        for problem in reply.errors:
            kind: type[TieoutError] = MissingData if problem.code in _ABSENT else SourceUnavailable
            raise kind(problem.code, problem.message)
        return reply

    async def shares_per_share(self, symbol: str, then: date, now: date, is_filed: bool) -> float:
        """What one share of `then` is `now`. A spin-off rebases prices, and no filed figure."""
        if now <= then:
            return 1.0 if now == then else 1 / await self.shares_per_share(symbol, now, then, is_filed)
        try:
            if not is_filed:
                reply = await self("get_facts", symbol, now, metrics=["split_factor"], period=f"on:{then}")
                return math.prod(fact.number for fact in of(reply, "split_factor"))
            reply = await self("get_events", symbol, now, kinds=["split"], period=f"range:{then}..{now}")
        except MissingData:  # no prices tell of that time, so figures stand as they are
            return 1.0
        ratios = (fact.number for fact in of(reply, "split") if fact.end and fact.end > then)
        return math.prod(filter(is_a_true_split, ratios))


def of(reply: Reply, metric: str) -> list[Fact]:
    return [fact for fact in reply.facts if fact.metric == metric]
