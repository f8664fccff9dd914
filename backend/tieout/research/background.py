"""One background loop that keeps a researcher for each set of settings, so that they work from any thread or loop."""

import asyncio
import atexit
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from tieout.research.researcher import Researcher
from tieout.settings import Settings

MOST_IDLE_ENGINES = 3
Result = TypeVar("Result")
Work = Callable[[Researcher], Coroutine[Any, Any, Result]]


class _Runner:
    def __init__(self) -> None:
        self.pid = os.getpid()
        self._loop = asyncio.new_event_loop()
        self._researchers: dict[Settings, Researcher] = {}
        self._in_use: list[Researcher] = []
        threading.Thread(target=self._loop.run_forever, name="tieout", daemon=True).start()
        atexit.register(self._close)

    def submit(self, settings: Settings, work: Work[Result]) -> Future[Result]:
        return asyncio.run_coroutine_threadsafe(self._use(settings, work), self._loop)

    async def _use(self, settings: Settings, work: Work[Result]) -> Result:
        researcher = self._researchers.pop(settings) if settings in self._researchers else Researcher(settings)
        self._researchers[settings] = researcher  # now the most recently used
        self._in_use.append(researcher)
        try:
            return await work(researcher)
        finally:
            self._in_use.remove(researcher)
            await self._close_idle(MOST_IDLE_ENGINES)

    async def _close_idle(self, keep: int) -> None:
        idle = [settings for settings, researcher in self._researchers.items() if researcher not in self._in_use]
        for researcher in [self._researchers.pop(settings) for settings in idle[: max(len(idle) - keep, 0)]]:
            await researcher.close()

    def _close(self) -> None:
        if self.pid == os.getpid():
            with suppress(TimeoutError):
                asyncio.run_coroutine_threadsafe(self._close_idle(0), self._loop).result(5)


_runners: list[_Runner] = []
_starting = threading.Lock()


def submit(settings: Settings, work: Work[Result]) -> Future[Result]:
    with _starting:
        if not _runners or _runners[-1].pid != os.getpid():  # a forked process has no loop thread
            _runners.append(_Runner())
    return _runners[-1].submit(settings, work)
