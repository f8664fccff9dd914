"""Briefs: at once or as jobs, and pausing, cancelling and resuming them."""

import asyncio
import time
from collections.abc import AsyncIterator
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field
from starlette.responses import StreamingResponse

from tieout.api.common import EVENTS, Event, ProviderKey, RunId, TheJobs, TheResearcher, full_id, linked, stream
from tieout.domain.errors import StoreError
from tieout.domain.limits import MAX_SECTIONS
from tieout.domain.report import Report
from tieout.domain.runs import ACTIVE, Progress, Run, SectionPlan, Stop
from tieout.jobs.runner import progress_of
from tieout.llm.providers import Choice
from tieout.research.briefs import outline
from tieout.research.briefs.orders import BriefAsk
from tieout.research.researcher import Researcher

POLL_SECONDS = 0.2
QUIET_SECONDS = 10
STORE_PATIENCE_SECONDS = 30
router = APIRouter(tags=["Briefs"])


class Research(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={
            "examples": [
                {"ticker": "AAPL"},
                {"ticker": "MSFT", "sections": ["summary", "price", "risks"], "without": {"risks": ["get_filings"]}},
            ]
        },
    )

    ticker: str = Field(max_length=100, description="A symbol, or a company's name.")
    as_of: date | None = Field(default=None, description="The cutoff: nothing later is used.")
    provider: str | None = Field(default=None, description="One that GET /providers lists.")
    model: str | None = Field(default=None, max_length=250, description="The provider's name for it.")
    outline: str | None = Field(default=None, description="The text of a YAML file that declares the sections.")
    sections: list[str] | None = Field(default=None, max_length=MAX_SECTIONS, description="The ids to keep, in order.")
    without: dict[str, list[str]] = Field(default={}, description='Tools to take away, by section; "*" is every one.')

    def as_ask(self, key: str | None) -> BriefAsk:
        own = None if self.outline is None else outline.parse(self.outline)
        return BriefAsk(
            self.ticker, self.as_of, Choice(self.provider, self.model, key=key), own, self.sections, self.without
        )


@router.post("/research")
async def research(body: Research, researcher: TheResearcher, key: ProviderKey = None) -> Report:
    """Write a brief, and wait for it."""
    return linked(await researcher.brief(body.as_ask(key)))


@router.post("/research/async", status_code=202)
async def research_async(
    body: Research, researcher: TheResearcher, jobs: TheJobs, response: Response, key: ProviderKey = None
) -> Progress:
    """Start a brief as a job. It is stored by the time of the reply, and is finished even if this server is not."""
    run_id = await jobs.submit(await researcher.order(body.as_ask(key)), key)
    response.headers["Location"] = f"/research/status/{run_id}"
    return await _progress(researcher, run_id)


@router.get("/research/status/{job_id}")
async def status(job_id: RunId, researcher: TheResearcher) -> Progress:
    """How far a run has come: the sections that are finished, and at the end its report."""
    return await _progress(researcher, await full_id(researcher, job_id))


@router.get("/research/sections")
async def sections() -> list[SectionPlan]:
    """The built-in outline, with each section's tools."""
    return list(outline.built_in())


@router.get("/runs/{id}/events", response_class=StreamingResponse, responses=EVENTS)
async def events(id: RunId, researcher: TheResearcher) -> StreamingResponse:
    """A run's progress as server-sent events, from its start however late one connects.

    `status` (a Run) comes at each change, `section` (a Report) for each that is finished, and `report` at the end.
    A run that stops without a report ends on its last `status`.
    """
    return stream(_progress_events(researcher, await full_id(researcher, id)))


@router.post("/runs/{id}/pause")
async def pause(id: RunId, researcher: TheResearcher) -> Run:
    """Let the sections in hand finish, and start no more."""
    return await _stop(researcher, id, "paused")


@router.post("/runs/{id}/cancel")
async def cancel(id: RunId, researcher: TheResearcher) -> Run:
    """Stop at once. The finished sections are kept."""
    return await _stop(researcher, id, "cancelled")


@router.post("/runs/{id}/resume", status_code=202)
async def resume(
    id: RunId,
    researcher: TheResearcher,
    jobs: TheJobs,
    key: ProviderKey = None,
    provider: Annotated[str | None, Query(description="Whose key is sent, if one is.")] = None,
) -> Run:
    """Take up a paused, cancelled, interrupted or failed brief as a job, at its unfinished sections."""
    run_id = await full_id(researcher, id)
    await jobs.resume(run_id, key, provider)
    return await researcher.stored(lambda store: store.runs.get(run_id))


async def _stop(researcher: Researcher, given: str, how: Stop) -> Run:
    run_id = await full_id(researcher, given)
    await researcher.stored(lambda store: store.work.stop(run_id, how))
    return await researcher.stored(lambda store: store.runs.get(run_id))


async def _progress(researcher: Researcher, run_id: str, already_sent: frozenset[str] = frozenset()) -> Progress:
    found = await researcher.stored(lambda store: progress_of(store, run_id, already_sent))
    found.report = found.report and linked(found.report)
    return found


async def _progress_events(researcher: Researcher, run_id: str) -> AsyncIterator[Event]:
    """Polls the store, so that any process can stream any run."""
    sent, last, heard, spoke = frozenset[str](), None, time.monotonic(), time.monotonic()
    while True:
        try:
            now, heard = await _progress(researcher, run_id, sent), time.monotonic()
        except StoreError:
            if time.monotonic() - heard > STORE_PATIENCE_SECONDS:
                raise
            await asyncio.sleep(1)
            continue
        for part in now.parts:
            sent |= {part.sections[0].id or ""}
            yield "section", part
        if now.run != last or heard - spoke > QUIET_SECONDS:
            yield ("status", now.run) if now.run != last else None
            last, spoke = now.run, heard
        if now.report:
            yield "report", now.report
        if now.status not in ACTIVE:
            return
        await asyncio.sleep(POLL_SECONDS)
