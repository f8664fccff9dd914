"""Takes a claimed brief to its end: sections side by side, a checkpoint after each, and one step that publishes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tieout.domain.errors import SourceUnavailable, Stopped, StoreError, TieoutError, ToolServerDown
from tieout.domain.facts import Problem
from tieout.domain.report import Report, Step
from tieout.domain.runs import RunStatus, SectionPlan, Stop
from tieout.mcp.client import Caller
from tieout.render.text.draft import Drafted
from tieout.render.text.markdown import mark_figures
from tieout.research import locations
from tieout.research.briefs import assembly, drafting, orders
from tieout.research.briefs.merging import cited_facts
from tieout.research.briefs.observer import Observer
from tieout.research.briefs.part import Part
from tieout.research.prose.author import Author
from tieout.settings import Settings
from tieout.store.async_store import AsyncStore
from tieout.trace import Trace, span

if TYPE_CHECKING:
    from tieout.store.work import Claim

POLL_SECONDS = 0.25
# Few enough that a pause has something left to hold back, and that a kill cuts off little.
CALLS_AT_ONCE = 4
LOCAL_CALLS_AT_ONCE = 2
_MODEL_CALL_LOST = "The run was cut off while the model wrote, and no call is made twice. This is the template's text."
_REWRITTEN = "The data changed while the brief was in progress, so templates wrote all of it again."
log = logging.getLogger("tieout")


@dataclass
class Runner:
    claim: "Claim"
    stored: AsyncStore
    client: Caller
    author: Author
    settings: Settings
    observer: Observer
    notice: Callable[[], Awaitable[str | None]]  # of the data as a whole
    planning: list[Step] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._order = orders.migrated(self.claim.order)
        self._plans = self._order.sections
        self._parts: dict[str, Part] = {}
        self._stopping: Stop | None = None
        self._model_calls = asyncio.Semaphore(LOCAL_CALLS_AT_ONCE if self.author.provider == "local" else CALLS_AT_ONCE)

    async def run(self) -> Report:
        """Writes and publishes the brief. If it ends early, the run's status in the store says why."""
        try:
            with span("brief", {"tieout.run": self.claim.run_id}):
                return await self._write_and_publish()
        except asyncio.CancelledError:  # Ctrl-C, or a server that is shutting down
            self.stored.store.work.release(self.claim, None if self.claim.is_job else "paused")
            raise
        except Stopped as error:
            await self._release(self._stopping)
            raise error from None
        except TieoutError as error:
            is_transient = self.claim.may_retry and isinstance(error, StoreError | ToolServerDown)
            await self._release(None if is_transient else "failed", error)
            raise
        except Exception as cause:
            log.exception("The brief %s failed", self.claim.run_id)
            fault = TieoutError("internal", f"The brief failed ({type(cause).__name__}). This is a fault in Tieout.")
            await self._release("failed", fault)
            raise fault from cause

    async def _release(self, status: RunStatus | None, error: TieoutError | None = None) -> None:
        problem = Problem(code=error.code, message=error.message) if error and status else None
        await self.stored(lambda store: store.work.release(self.claim, status, problem))

    async def _write_and_publish(self) -> Report:
        try:
            async with asyncio.TaskGroup() as tasks:
                watcher = tasks.create_task(self._watch_for_stop())
                tasks.create_task(self.author.warm_up())
                drafted = await self._write()
                watcher.cancel()
        except ExceptionGroup as group:
            raise _first_error(group) from None
        await self.stored(lambda store: store.work.publish(self.claim, drafted.report, drafted.inputs))
        return drafted.report

    async def _watch_for_stop(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(StoreError):  # the next checkpoint reports it, if it lasts
                self._stopping = await self.stored(lambda store: store.work.heartbeat(self.claim))
            if self._stopping == "cancelled":
                raise self._stopped()

    async def _write(self) -> Drafted:
        self.observer.began(self.claim.run_id, self._order.shown)
        self._parts = await self.stored(lambda store: store.work.checkpoints(self.claim.run_id, Part))
        parts, warnings = await self._sections(with_model=True), list(filter(None, [await self.notice()]))
        if assembly.disagree(parts):
            self._parts = {}
            parts, warnings = await self._sections(with_model=False), [*warnings, _REWRITTEN]
        if assembly.disagree(parts):
            raise SourceUnavailable("data_changed", "The data keeps changing while the brief is written. Resume it.")
        trace = Trace()
        drafted = assembly.assemble(self._order, parts, trace)
        report = drafted.report
        await locations.for_a_brief(report, self._order.subject.symbol, self.client, self.settings)
        report.request_id = self.claim.run_id
        report.warnings[:0] = warnings
        steps = [*self.planning, *(step for part in parts for step in part.report.trace), *trace.steps]
        report.trace = sorted(steps, key=lambda step: step.started)
        return drafted

    async def _sections(self, with_model: bool) -> list[Part]:
        drafted = {plan.id: asyncio.Event() for plan in self._plans}
        async with asyncio.TaskGroup() as tasks:
            for plan in self._plans:
                tasks.create_task(self._section(plan, drafted, with_model))
        if len(self._parts) < len(self._plans):
            raise self._stopped()
        return [self._parts[plan.id] for plan in self._plans]

    async def _section(self, plan: SectionPlan, drafted: dict[str, asyncio.Event], with_model: bool) -> None:
        """Writes one section. Those that build on it wait only for its draft, not for a model's rewording."""
        done = drafted[plan.id].set
        if part := self._parts.get(plan.id):
            done()
            if part.model_asked:
                part.remarks.append(_MODEL_CALL_LOST)
                await self._checkpoint(part, is_finished=True)
            return self._announce(part)
        for name in plan.builds_on:
            await drafted[name].wait()
        if self._stopping:
            return done()
        with span("section", {"tieout.section": plan.id}):
            earlier = [self._parts[name] for name in plan.builds_on]
            part = self._parts[plan.id] = await drafting.draft(self._order, plan, earlier, self.client, self.settings)
            done()
            if with_model and plan.is_shown and plan.instructions and self.author.would_rewrite(part.report, Trace()):
                async with self._model_calls:
                    if self._stopping:
                        del self._parts[plan.id]
                        return None
                    await self._checkpoint(part, is_finished=False)
                    await self._reword(part)
            await self._checkpoint(part, is_finished=True)
        return self._announce(part)

    def _announce(self, part: Part) -> None:
        if part.plan.is_shown:
            self.observer.finished(section_report(part))

    async def _reword(self, part: Part) -> None:
        trace, known = Trace(), len(part.report.warnings)
        await self.author.rewrite(part, trace)
        part.report.trace += trace.steps
        part.remarks += part.report.warnings[known:]
        del part.report.warnings[known:]

    async def _checkpoint(self, part: Part, is_finished: bool) -> None:
        """Stores the section. One stored as unfinished marks a model call, so that a resume does not repeat it."""
        part.model_asked = not is_finished
        part.report.request_id = self.claim.run_id
        mark_figures(part.report)
        await self.stored(lambda store: store.work.checkpoint(self.claim, part.plan.id, part, is_finished, part.report))

    def _stopped(self) -> Stopped:
        run = self.claim.run_id[:8]
        return Stopped(f"run_{self._stopping}", f"The brief is {self._stopping}. To go on: tieout runs resume {run}")


def section_report(part: Part) -> Report:
    """A finished section as a report for the fronts. One that does not apply has an empty summary."""
    own = part.report.sections[0].model_copy(update={"title": part.plan.title})
    return part.report.model_copy(
        update={
            "kind": "brief",
            "summary": part.report.summary if part.applies else "",
            "sections": [own if part.applies else own.model_copy(update={"blocks": []})],
            "facts": cited_facts(part.report),
        }
    )


def _first_error(group: BaseException) -> BaseException:
    return _first_error(group.exceptions[0]) if isinstance(group, BaseExceptionGroup) else group
