"""Briefs that are written while their caller does something else.

The store is the record of every job, and a queue only wakes a worker. So a lost message costs time and never a job,
and a repeated one finds its job taken.
"""

import asyncio
import logging
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from tieout.domain.errors import Busy, Conflict, TieoutError
from tieout.domain.limits import MAX_WAITING_BRIEFS
from tieout.domain.runs import Order, Progress
from tieout.llm.providers import Choice
from tieout.research.briefs.part import Part
from tieout.research.briefs.runner import shown
from tieout.research.researcher import Researcher

if TYPE_CHECKING:
    from tieout.jobs.queue import Queue
    from tieout.store.store import Store
    from tieout.store.work import Claim

SWEEP_SECONDS = 2
MOST_WITH_A_KEY = 16
log = logging.getLogger("tieout")


class Jobs:
    """They go to Celery's workers where there is a Redis, and are otherwise written in this process."""

    def __init__(self, researcher: Researcher) -> None:
        self._researcher, self._stored, self._source = researcher, researcher.stored, researcher.settings.source
        self._queue: Queue | None = None
        if researcher.settings.redis_url:
            from tieout.jobs import queue

            self._queue = queue.Queue(researcher.settings)
        self._in_hand: set[asyncio.Task[None]] = set()
        self._starting = 0
        self._wake = asyncio.Event()

    async def submit(self, order: Order, key: str | None = None) -> str:
        """The job is stored when this returns. A typed key is stored nowhere, so its job stays in this process."""
        if key:
            with self._room():
                self._begin(claim := await self._researcher.start(order), key)
            return claim.run_id
        run_id = await self._stored(lambda store: store.work.enqueue(order, self._source, MAX_WAITING_BRIEFS))
        self._announce(run_id)
        return run_id

    async def resume(self, run_id: str, key: str | None = None, provider: str | None = None) -> None:
        """`provider` is the vendor whose key it is."""
        order, source = await self._stored(lambda store: (store.runs.order(run_id), store.runs.source(run_id)))
        if source != self._source:
            raise Conflict(
                "other_data", f"That brief is on other data than this server's. Run: tieout runs resume {run_id[:8]}"
            )
        if key and provider != order.provider:
            raise Conflict(
                "other_provider",
                f"That brief uses {order.provider}. Send its key with provider={order.provider}, or no key.",
            )
        self._researcher.check_model(Choice(order.provider, order.model, key=key))
        if key:
            with self._room():
                self._begin(await self._stored(lambda store: store.work.resume(run_id)), key)
        else:
            await self._stored(lambda store: store.work.requeue(run_id))
            self._announce(run_id)

    async def serve(self) -> None:
        """Until it is cancelled. It also takes up what a process before it left undone."""
        try:
            while True:
                self._wake.clear()
                await self._sweep()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._wake.wait(), SWEEP_SECONDS)
        finally:
            for task in self._in_hand:
                task.cancel()
            await asyncio.gather(*self._in_hand, return_exceptions=True)
            if self._queue:
                self._queue.close()

    async def _sweep(self) -> None:
        try:
            await (self._stored(self._queue.sweep) if self._queue else self._take_some())
        except TieoutError:  # the store is down, and every request says so
            pass
        except Exception:  # or no job would be taken up again, and nothing would say why
            log.exception("fault")

    async def _take_some(self) -> None:
        def take(store: "Store") -> "Claim | None":
            store.work.reap()
            return next(filter(None, map(store.work.take, store.work.waiting(self._source))), None)

        # One at a time, so that a failure of the store drops no claim that was made before it.
        while len(self._in_hand) < self._researcher.settings.jobs and (claim := await self._stored(take)):
            self._begin(claim, None)

    def _announce(self, run_id: str) -> None:
        if self._queue:
            self._queue.send(run_id)
        else:
            self._wake.set()

    @contextmanager
    def _room(self) -> Iterator[None]:
        """Holds a place while the claim is being made."""
        if len(self._in_hand) + self._starting >= MOST_WITH_A_KEY:
            raise Busy("queue_full", "This server is writing as many briefs as it can. Try again in a moment.")
        self._starting += 1
        try:
            yield
        finally:
            self._starting -= 1

    def _begin(self, claim: "Claim", key: str | None) -> None:
        def ended(task: "asyncio.Task[None]") -> None:
            self._in_hand.discard(task)
            self._wake.set()

        task = asyncio.create_task(logged(claim.run_id, self._researcher.write(claim, key)))
        self._in_hand.add(task)
        task.add_done_callback(ended)


async def logged(run_id: str, writing: Coroutine[Any, Any, object]) -> None:
    """How it ended is in the store, where its caller looks."""
    outcome = "published"
    try:
        await writing
    except TieoutError as error:
        outcome = error.code
    log.info("job", extra={"fields": {"request_id": run_id, "outcome": outcome}})


def progress_of(store: "Store", run_id: str, but_for: frozenset[str] = frozenset()) -> Progress:
    """`but_for` are the sections that the caller has already."""
    store.work.reap()
    run = store.runs.get(run_id)
    found = Progress(job_id=run.id, status=run.status, run=run)
    if run.content_hash:
        found.report = store.runs.report(run_id)
    elif wanted := [each.id for each in run.sections if each.done and each.id not in but_for]:
        parts = store.work.checkpoints(run_id, Part, wanted)
        found.parts = [shown(parts[name]) for name in wanted if name in parts]
    return found
