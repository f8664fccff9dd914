"""The store's parts, on one database."""

from functools import cached_property
from typing import TYPE_CHECKING

from tieout.settings import Settings
from tieout.store.database import Database
from tieout.store.runs import Runs

if TYPE_CHECKING:
    from tieout.store.work import Work


class Store:
    def __init__(self, settings: Settings) -> None:
        self.database = Database(settings)
        self.runs = Runs(self.database)

    @cached_property
    def work(self) -> "Work":
        from tieout.store.work import Work  # a question has no need of it

        return Work(self.database, self.runs)

    def close(self) -> None:
        self.database.close()
