"""Plans a question with the provider chosen, and has the critic re-check the plan."""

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
from tieout.planner import critic, mock, modelled, sets
from tieout.planner.question import Question
from tieout.planner.settle import settling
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
            by_rules = mock.plan(text, today, held, follows, owned)
            question = Question(by_rules.question, by_rules.as_of or today, held)
            planned, plan = Planned(by_rules.model_copy(deep=True), by_rules), None
            # A model has nothing to add to a set that the question does not spell out.
            if provider != providers.MOCK and not sets.is_unnamed(by_rules):
                conversation = Conversation(await self.model(provider), modelled.system_prompt(), trace)
                plan = await self._draft(conversation, question, by_rules, follows, planned)
        with trace.step("critic", "rules") as step:
            findings = [] if sets.is_unnamed(by_rules) else critic.review(planned.request, question, by_rules)
            step.detail = " ".join(finding.text for finding in findings) or None
        if plan and planned.request.outcome == "answer":
            with settling(planned.request, held):
                modelled.add_details(planned.request, plan, question, follows)
        planned.request.provider = provider if plan else providers.MOCK
        planned.request.notes = list(dict.fromkeys(planned.request.notes))
        return planned

    async def _draft(
        self,
        conversation: Conversation,
        question: Question,
        by_rules: AnalysisRequest,
        follows: AnalysisRequest | None,
        planned: Planned,
    ) -> modelled.Plan | None:
        """Puts the model's request in `planned`. Where the model fails, the rules' plan stays, with a warning."""
        try:
            plan = await modelled.draft(conversation, question, follows)
        except ModelFailure as cause:
            planned.fell_back = True
            planned.request.notes.append(f"The model gave no plan: {cause}. The built-in rules planned this instead.")
            return None
        planned.before_critic = modelled.as_request(plan, question, by_rules)
        warnings = []
        if self._settings.critic:
            try:
                plan = await modelled.revised(conversation, question)
            except (ModelFailure, InvalidRequest) as cause:
                warnings.append(f"The critic's model pass was skipped: {str(cause).rstrip('.')}.")
        planned.request = modelled.as_request(plan, question, by_rules)
        planned.request.notes += warnings
        return plan

    async def model(self, provider: str) -> Model:
        if provider not in self._models:
            # Importing an SDK takes a second or two, which other requests should not wait for.
            opened = await asyncio.to_thread(providers.open_model, provider, self._settings)
            self._models.setdefault(provider, opened)
        return self._models[provider]

    async def close(self) -> None:
        while self._models:
            await self._models.popitem()[1].close()
