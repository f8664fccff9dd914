"""The store's parts, on one database."""

from functools import cached_property
from typing import TYPE_CHECKING

from tieout.domain.report import ReportKind
from tieout.domain.runs import Run
from tieout.settings import Settings
from tieout.store.database import Database
from tieout.store.runs import Runs

if TYPE_CHECKING:
    from tieout.store.theses import Theses
    from tieout.store.watch import Watchlist
    from tieout.store.work import Work


class Store:
    def __init__(self, settings: Settings) -> None:
        self.database = Database(settings)
        self.runs = Runs(self.database, settings.output)

    @cached_property
    def work(self) -> "Work":
        from tieout.store.work import Work  # a question has no need of it

        return Work(self.database, self.runs)

    def history(
        self, limit: int, symbol: str | None = None, kind: ReportKind | None = None, before: str | None = None
    ) -> list[Run]:
        """Newest first, with none shown as running whose writer has died."""
        self.work.reap()
        return self.runs.newest(limit, symbol, kind, before and self.runs.full_id(before))

    @cached_property
    def theses(self) -> "Theses":
        from tieout.store.theses import Theses

        return Theses(self.database)

    @cached_property
    def watchlist(self) -> "Watchlist":
        from tieout.store.watch import Watchlist

        return Watchlist(self.database)

    def close(self) -> None:
        self.database.close()
