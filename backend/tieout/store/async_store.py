"""The store, for code that runs on the event loop."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from tieout.domain.errors import TieoutError
from tieout.settings import Settings

if TYPE_CHECKING:
    from tieout.store.store import Store

Result = TypeVar("Result")


class AsyncStore:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._store: Store | None = None
        self._opening = threading.Lock()

    async def __call__(self, work: Callable[["Store"], Result]) -> Result:
        return await asyncio.to_thread(lambda: work(self.store))

    @property
    def store(self) -> "Store":
        with self._opening:
            if self._store is None:
                from tieout.store.store import Store

                self._store = Store(self._settings)
            return self._store

    def warm_up(self) -> None:
        """Imports SQLAlchemy and opens the store while the tools are at work, which saves an eighth of a cold `ask`."""

        def prepare() -> None:
            with suppress(TieoutError):  # the first real use reports it
                self.store.database.prepare()

        if self._store is None:
            asyncio.get_running_loop().run_in_executor(None, prepare)

    def close(self) -> None:
        if self._store:
            self._store.close()
