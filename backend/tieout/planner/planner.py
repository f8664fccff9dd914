"""Plans a question with the provider chosen, and has the critic hold a model's plan against the question."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from tieout.domain.errors import InvalidRequest
from tieout.domain.request import AnalysisRequest, Holding
from tieout.english.directory import KnownListings
from tieout.llm import providers
from tieout.llm.base import Model, ModelFailure
from tieout.llm.conversation import Conversation
from tieout.planner import critic, modelled, rules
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
        drafts, warnings = list[AnalysisRequest](), list[str]()
        # What someone owns is not sent to a vendor.
        asks_a_model = provider != providers.MOCK and not owned and not (follows and follows.holdings)
        with trace.step("planner", provider):
            by_rules = rules.plan(text, today, held, follows, owned)
            if asks_a_model:
                conversation = Conversation(await self.model(provider), modelled.system_prompt(), trace)
                drafts, warnings = await self._drafts(conversation, by_rules, held, follows)
        with trace.step("critic", "rules") as step:
            request = by_rules
            if drafts:
                request, faults = critic.review(drafts[-1], by_rules, held, follows)
                request.provider, step.detail = provider, " ".join(faults) or None
        request.notes += warnings
        return Planned(request, drafts[0] if drafts else by_rules, fell_back=asks_a_model and not drafts)

    async def _drafts(
        self,
        conversation: Conversation,
        by_rules: AnalysisRequest,
        held: KnownListings,
        follows: AnalysisRequest | None,
    ) -> tuple[list[AnalysisRequest], list[str]]:
        """The model's plan and its revision, or a warning for the one that failed."""
        try:
            first = await modelled.draft(conversation, by_rules, held, follows)
        except ModelFailure as cause:
            return [], [f"The model gave no plan: {cause}. The built-in rules planned this instead."]
        if not self._settings.critic:
            return [first], []
        try:
            return [first, await modelled.revised(conversation, by_rules, held)], []
        except (ModelFailure, InvalidRequest) as cause:
            return [first], [f"The critic's model pass was skipped: {str(cause).rstrip('.')}."]

    async def model(self, provider: str) -> Model:
        if provider not in self._models:
            # Importing an SDK takes a second or two, which other requests should not wait for.
            opened = await asyncio.to_thread(providers.open_model, provider, self._settings)
            self._models.setdefault(provider, opened)
        return self._models[provider]

    async def close(self) -> None:
        while self._models:
            await self._models.popitem()[1].close()
