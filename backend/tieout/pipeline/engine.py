"""The one door that every front uses: a question in, a plan or a checked report out."""

import time
from dataclasses import dataclass
from datetime import date

from tieout.domain.errors import InvalidRequest
from tieout.domain.limits import checked_as_of, checked_question
from tieout.domain.replies import SOURCE_URI, SourceInfo
from tieout.domain.report import Report
from tieout.domain.request import AnalysisRequest
from tieout.language.directory import Holdings
from tieout.pipeline import orchestrator
from tieout.pipeline.child import Child
from tieout.pipeline.client import ToolClient
from tieout.pipeline.planning import mock
from tieout.pipeline.trace import Trace
from tieout.settings import Settings

SOURCE_SECONDS = 2  # how long a data folder's list of symbols is trusted


@dataclass(frozen=True)
class Ask:
    question: str
    as_of: date | str | None = None
    provider: str | None = None
    follows: AnalysisRequest | None = None


class Engine:
    """It keeps one tool server, and belongs to the event loop on which it is first used."""

    def __init__(self, settings: Settings, child: Child | None = None) -> None:
        self.settings = settings
        self.client = ToolClient(settings, child)
        self._source: tuple[float, SourceInfo, Holdings] | None = None

    async def __aenter__(self) -> "Engine":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def plan(self, ask: Ask) -> AnalysisRequest:
        return await self._plan(ask, Trace())

    async def ask(self, ask: Ask) -> Report:
        trace = Trace()
        request = await self._plan(ask, trace)
        report = await orchestrator.run(request, self.client, self.settings.output, trace)
        if notice := (await self.source())[0].notice:
            report.warnings.insert(0, notice)
        return report

    async def source(self) -> tuple[SourceInfo, Holdings]:
        """Yahoo has nothing to tell of itself, so planning for it needs no server."""
        if self.settings.data is None and self.settings.mcp in ("stdio", "inprocess"):
            return SourceInfo(name="Yahoo Finance"), Holdings()
        if self._source is None or time.monotonic() - self._source[0] > SOURCE_SECONDS:
            info = SourceInfo.model_validate_json(await self.client.read(SOURCE_URI))
            self._source = time.monotonic(), info, Holdings(info.listings)
        return self._source[1:]

    async def close(self) -> None:
        await self.client.close()

    async def _plan(self, ask: Ask, trace: Trace) -> AnalysisRequest:
        question = checked_question(ask.question)
        stated = ask.as_of or (ask.follows.as_of if ask.follows else None) or self.settings.as_of
        as_of = checked_as_of(stated) if stated else None
        if ask.provider not in (None, "mock"):
            raise InvalidRequest("bad_provider", f"{ask.provider!a:.40} is not a provider. Use mock.")
        info, held = await self.source()
        with trace.step("planner", "mock"):
            return mock.plan(question, as_of or info.as_of or date.today(), held, ask.follows)
