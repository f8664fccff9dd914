"""`tieout.ask` and its twins. One background loop keeps the tool servers, so they work from any thread or loop."""

import asyncio
import atexit
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from datetime import date
from typing import Any, TypeVar

from tieout.domain.report import Report
from tieout.domain.request import AnalysisRequest
from tieout.pipeline.engine import Ask, Engine
from tieout.settings import Settings

MOST_IDLE_ENGINES = 3
Result = TypeVar("Result")
Folder = str | os.PathLike[str]


class _Runner:
    def __init__(self) -> None:
        self.pid = os.getpid()
        self._loop = asyncio.new_event_loop()
        self._engines: dict[Settings, Engine] = {}
        self._in_use: list[Engine] = []
        threading.Thread(target=self._loop.run_forever, name="tieout", daemon=True).start()
        atexit.register(self._close)

    def submit(self, settings: Settings, work: Callable[[Engine], Coroutine[Any, Any, Result]]) -> Future[Result]:
        return asyncio.run_coroutine_threadsafe(self._use(settings, work), self._loop)

    async def _use(self, settings: Settings, work: Callable[[Engine], Coroutine[Any, Any, Result]]) -> Result:
        engine = self._engines.pop(settings) if settings in self._engines else Engine(settings)
        self._engines[settings] = engine  # now the most recently used
        self._in_use.append(engine)
        try:
            return await work(engine)
        finally:
            self._in_use.remove(engine)
            await self._close_idle(MOST_IDLE_ENGINES)

    async def _close_idle(self, keep: int) -> None:
        idle = [settings for settings, engine in self._engines.items() if engine not in self._in_use]
        for engine in [self._engines.pop(settings) for settings in idle[: max(len(idle) - keep, 0)]]:
            await engine.close()

    def _close(self) -> None:
        if self.pid == os.getpid():
            with suppress(TimeoutError):
                asyncio.run_coroutine_threadsafe(self._close_idle(0), self._loop).result(5)


_runners: list[_Runner] = []
_starting = threading.Lock()


def _submit(data: Folder | None, work: Callable[[Engine], Coroutine[Any, Any, Result]]) -> Future[Result]:
    with _starting:
        if not _runners or _runners[-1].pid != os.getpid():  # a forked process has no loop thread
            _runners.append(_Runner())
    return _runners[-1].submit(Settings.load(data), work)


def _asking(
    question: str, as_of: date | str | None, provider: str | None, follows: AnalysisRequest | Report | None
) -> Ask:
    return Ask(question, as_of, provider, follows.extracted_request if isinstance(follows, Report) else follows)


def ask(
    question: str,
    *,
    as_of: date | str | None = None,
    data: Folder | None = None,
    provider: str | None = None,
    follows: AnalysisRequest | Report | None = None,
) -> Report:
    """Answer a question in plain English, with every figure checked against its source.

    `as_of` is the cutoff, `data` a folder to use in place of Yahoo, and `follows` the report or request that this
    question continues. A question back, or missing data, gives a report whose `success` is false. A wrong call, or a
    tool server that cannot be revived, raises TieoutError.
    """
    return _submit(data, lambda engine: engine.ask(_asking(question, as_of, provider, follows))).result()


async def ask_async(
    question: str,
    *,
    as_of: date | str | None = None,
    data: Folder | None = None,
    provider: str | None = None,
    follows: AnalysisRequest | Report | None = None,
) -> Report:
    """`ask`, without blocking the caller's event loop."""
    return await asyncio.wrap_future(
        _submit(data, lambda engine: engine.ask(_asking(question, as_of, provider, follows)))
    )
