"""The watchlist of each source of data, and what has been reported of each symbol."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime

import sqlalchemy as sa

from tieout.domain.changes import Mark, Watched
from tieout.domain.errors import InvalidRequest, NotFound
from tieout.domain.limits import MAX_HOLDINGS
from tieout.store.database import Database
from tieout.store.packing import packed, unpacked
from tieout.store.tables import watched


@dataclass(frozen=True)
class Entry:
    symbol: str
    added: float
    mark: Mark | None
    stored: bytes | None  # the mark as the table had it

    @property
    def public(self) -> Watched:
        added = datetime.fromtimestamp(self.added, UTC)
        return Watched(symbol=self.symbol, added=added, last_look=self.mark.as_of if self.mark else None)


class Watchlist:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, symbols: list[str], source: str, mark: Mark | None = None) -> None:
        """Adds symbols. One that is watched already keeps its mark."""
        row = {"source": source, "added": time.time(), "look": packed(mark) if mark else None}
        with self._database.writing() as connection:
            connection.execute(self._database.upsert(watched), [row | {"symbol": each} for each in symbols])
            count = sa.select(sa.func.count()).where(watched.c.source == source)
            if connection.execute(count).scalar_one() > MAX_HOLDINGS:
                raise InvalidRequest("too_many_symbols", f"A watchlist holds {MAX_HOLDINGS} symbols. Remove some.")

    def remove(self, symbols: list[str], source: str) -> None:
        """Removes all of the symbols, or none if any is not watched."""
        with self._database.writing() as connection:
            for symbol in symbols:
                if not connection.execute(watched.delete().where(_row_of(symbol, source))).rowcount:
                    raise NotFound(
                        "not_watched",
                        f"{symbol} is not on the watchlist of this source of data. `tieout watch list` and "
                        "GET /watch show it.",
                    )

    def all(self, source: str) -> list[Entry]:
        query = sa.select(watched).where(watched.c.source == source).order_by(watched.c.symbol)
        with self._database.reading() as connection:
            return [
                Entry(row.symbol, row.added, unpacked(Mark, row.look) if row.look else None, row.look)
                for row in connection.execute(query)
            ]

    def move(self, marks: list[tuple[Entry, Mark]], source: str) -> None:
        """Stores new marks, except where another scan got there first. At worst a change is reported twice."""
        with self._database.writing() as connection:
            for entry, mark in marks:
                unchanged = _row_of(entry.symbol, source) & watched.c.look.is_not_distinct_from(entry.stored)
                connection.execute(watched.update().where(unchanged).values(look=packed(mark)))


def _row_of(symbol: str, source: str) -> sa.ColumnElement[bool]:
    return (watched.c.symbol == symbol) & (watched.c.source == source)
