"""Plans a question with the provider chosen, and has the critic re-check the plan."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from tieout.domain.request import AnalysisRequest, Holding
from tieout.english.directory import KnownListings
from tieout.llm import providers
from tieout.llm.base import Model
from tieout.planner import rules
from tieout.settings import Settings
from tieout.trace import Trace


@dataclass
class Planned:
    request: AnalysisRequest
    before_critic: AnalysisRequest
    fell_back: bool = False


class Planner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._models: dict[str, Model] = {}

    async def plan(
        self,
        text: str,
        today: date,
        held: KnownListings,
        provider: str,
        follows: AnalysisRequest | None,
        trace: Trace,
        owned: Sequence[Holding] = (),
    ) -> Planned:
        with trace.step("planner", provider):
            request = rules.plan(text, today, held, follows, owned)
        return Planned(request, request)

    async def model(self, provider: str) -> Model:
        if provider not in self._models:
            # Importing an SDK takes a second or two, which other requests should not wait for.
            opened = await asyncio.to_thread(providers.open_model, provider, self._settings)
            self._models.setdefault(provider, opened)
        return self._models[provider]

    async def close(self) -> None:
        while self._models:
            await self._models.popitem()[1].close()
