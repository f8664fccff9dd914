"""Theses, kept apart for each source of data."""

import re

import sqlalchemy as sa

from tieout.domain.errors import InvalidRequest, NotFound
from tieout.domain.theses import Thesis
from tieout.store.database import Database
from tieout.store.packing import packed, unpacked
from tieout.store.tables import theses


class Theses:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, thesis: Thesis, source: str) -> None:
        row = {"id": thesis.id, "source": source, "recorded": thesis.recorded.timestamp(), "body": packed(thesis)}
        with self._database.writing() as connection:
            connection.execute(theses.insert(), row)

    def all(self, source: str) -> list[Thesis]:
        """Oldest first."""
        query = sa.select(theses.c.body).where(theses.c.source == source).order_by(theses.c.recorded, theses.c.id)
        with self._database.reading() as connection:
            return [unpacked(Thesis, body) for body in connection.execute(query).scalars()]

    def settle(self, thesis: Thesis) -> None:
        """Stores a verdict, unless the thesis has one already or has been deleted."""
        ours = theses.c.id == thesis.id
        with self._database.writing() as connection:
            body = connection.execute(sa.select(theses.c.body).where(ours).with_for_update()).scalar()
            if body and unpacked(Thesis, body).score.status == "open":
                connection.execute(theses.update().where(ours).values(body=packed(thesis)))

    def delete(self, given: str) -> str:
        """Deletes a thesis of any source by its id or a prefix of it, and returns the whole id."""
        start = given.strip().lower()
        query = sa.select(theses.c.id).where(theses.c.id.startswith(start)).limit(2)
        with self._database.writing() as connection:
            found = connection.execute(query).scalars().all() if re.fullmatch("[0-9a-f]{4,32}", start) else []
            if len(found) > 1:
                raise InvalidRequest("ambiguous_thesis", f"Several theses begin with {start}. Give more of the id.")
            if not found:
                raise NotFound(
                    "no_such_thesis", f"There is no thesis {given!a:.40}. `tieout thesis` and GET /theses list them."
                )
            connection.execute(theses.delete().where(theses.c.id == found[0]))
        return str(found[0])
