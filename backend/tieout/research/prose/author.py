"""Has a model write a report's summary. The template's stays unless the model's passes the check."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from tieout.domain.authorship import Writing
from tieout.domain.errors import TieoutError
from tieout.domain.report import Report
from tieout.llm.base import Model, ModelFailure
from tieout.llm.conversation import Conversation
from tieout.llm.providers import MOCK
from tieout.render.text.draft import Drafted
from tieout.research.prose import judge, placeholders
from tieout.research.prose.review import Review, Reviewer
from tieout.settings import Settings
from tieout.trace import Trace


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid")

    answer: str


@cache
def system_prompt() -> str:
    return Path(__file__).with_name("prompt.txt").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Author:
    provider: str
    settings: Settings
    open_model: Callable[[str], Awaitable[Model]]

    async def rewrite(self, drafted: Drafted, trace: Trace) -> None:
        """The draft is the template's, already checked."""
        report, inputs = drafted.report, drafted.inputs
        if not self.would_rewrite(report, trace):
            return
        writing = report.writing = Writing(provider=self.provider)
        try:
            with trace.step("writer", self.provider):
                model = await self.open_model(self.provider)
                reviewer = Reviewer(report, drafted.sentences, inputs.listings, inputs.quotations)
                draft, review = await _write(model, reviewer, writing, trace)
        except Exception as error:  # whatever a model's text sets off, the reader still gets the template's answer
            report.warnings.append(f"The model's answer was not used: {_cause(error)}. This is the template's text.")
            return
        report.summary, report.text, report.check, writing.accepted = review.summary, review.text, review.check, True
        if self.settings.judge:
            try:
                statements = placeholders.statements(draft, reviewer.material)
                writing.judgements = await judge.judge(model, statements, reviewer.material, trace)
            except (ModelFailure, TieoutError) as error:
                report.warnings.append(f"The model judge was skipped: {_cause(error)}.")

    async def warm_up(self) -> None:
        """An SDK's import is slow, and can pass while the tools are at work."""
        if self.provider != MOCK and self.settings.model_writes:
            with suppress(Exception):  # the first real use reports it
                await self.open_model(self.provider)

    def would_rewrite(self, report: Report, trace: Trace) -> bool:
        # A model that has just failed to plan would only double the wait.
        gave_no_plan = report.extracted_request.provider == MOCK and any(step.kind == "model" for step in trace.steps)
        has_an_answer = report.success and report.check.passed
        return self.provider != MOCK and self.settings.model_writes and has_an_answer and not gave_no_plan


async def _write(model: Model, reviewer: Reviewer, writing: Writing, trace: Trace) -> tuple[str, Review]:
    reviews: list[Review] = []

    def faults(reply: Answer) -> list[str]:
        reviews.append(reviewer.review(reply.answer))
        findings = reviews[-1].findings
        # The trace keeps the first fault, and a finding would carry the false figure into the report.
        return ["The draft did not pass the check.", *findings] if findings else []

    conversation, brief, first = (
        Conversation(model, system_prompt(), trace),
        reviewer.material.brief(),
        len(trace.steps),
    )
    try:
        reply = await conversation.ask("write", brief, Answer, faults)
    except ModelFailure:
        if len(reviews) > 1:
            raise ModelFailure("it did not pass the check, even after a repair") from None
        raise
    finally:
        writing.repaired = len(trace.steps) - first > 1
        if reviews:
            writing.first_claims = len(reviews[0].claims)
            writing.first_unsupported = sum(claim.verdict != "supported" for claim in reviews[0].claims)
    return reply.answer, reviews[-1]


def _cause(error: Exception) -> str:
    if isinstance(error, ModelFailure | TieoutError):
        return str(error).rstrip(".")
    return f"it could not be checked ({type(error).__name__})"
