"""Opens the store, brings it to the current format, and turns the database's failures into clear errors."""

import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from tieout.domain.errors import InvalidRequest, StoreError
from tieout.home import keep_to_owner, make_private
from tieout.settings import Settings
from tieout.store.tables import FORMAT_VERSION

FILE_NAME = "tieout.db"
BUSY_SECONDS = 20  # how long one writer waits for another
_MIGRATION_LOCK = 0x7469656F  # PostgreSQL's advisory locks are numbered
_ALEMBIC = threading.Lock()  # it keeps the migration in hand in a global


class Database:
    """Connects on first use. A failure to connect is retried at the next use."""

    def __init__(self, settings: Settings) -> None:
        self.home = settings.home
        self._engine = _engine(settings)
        self.is_sqlite = self._engine.dialect.name == "sqlite"
        self._is_ready = False
        self._preparing = threading.Lock()
        # SQLite's own wait is a sleep and a retry, which is slow and unfair among threads.
        self._one_writer = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        self.prepare()
        with self._as_store_errors(), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """One transaction: all of it is stored, or none."""
        self.prepare()
        with self._as_store_errors(), self._transaction() as connection:
            yield connection

    def upsert(self, table: sa.Table, *replaced: str) -> sa.Insert:
        """An insert that, where the key is taken, replaces these columns of the row, or with none leaves it."""
        insert = sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)
        changes = {name: insert.excluded[name] for name in replaced}
        if not changes:
            return insert.on_conflict_do_nothing()
        return insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes)

    def prepare(self) -> None:
        if self._is_ready:
            return
        with self._preparing, self._as_store_errors():
            make_private(self.home)
            if self.is_sqlite and self._engine.url.database not in (None, "", ":memory:"):
                _make_private(Path(self.place))
            with self._engine.connect() as connection:
                version = _version(connection)
            if version < FORMAT_VERSION:
                self._migrate()
            self._is_ready = True

    def close(self) -> None:
        self._engine.dispose()

    @property
    def place(self) -> str:
        url = self._engine.url
        return str(url.database) if self.is_sqlite else f"PostgreSQL at {url.host}:{url.port or 5432}"

    @contextmanager
    def _transaction(self) -> Iterator[sa.Connection]:
        if not self.is_sqlite:
            with self._engine.begin() as connection:
                yield connection
            return
        with self._one_writer, self._engine.begin() as connection:
            # A transaction that only reads at first is refused the lock, without a wait, when it comes to write.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config

        with self._transaction() as connection:
            if not self.is_sqlite:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            if _version(connection) < FORMAT_VERSION:  # another process may have been first
                config = Config(attributes={"connection": connection})
                folder = str(Path(__file__).with_name("migrations"))
                config.set_main_option("script_location", folder.replace("%", "%%"))
                with _ALEMBIC:
                    command.upgrade(config, "head")

    @contextmanager
    def _as_store_errors(self) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, sqlite3.Error, OSError) as error:
            raise self._store_error(getattr(error, "orig", None) or error) from error

    def _disk_is_full(self, cause: str) -> bool:
        """On a full disk SQLite cannot create its shared index, and reports only an I/O error."""
        with suppress(OSError):
            return "disk I/O" in cause and shutil.disk_usage(Path(self.place).parent).free < 1_000_000
        return False

    def _store_error(self, error: BaseException) -> StoreError:
        cause = (getattr(error, "strerror", None) or str(error) or type(error).__name__).splitlines()[0][:200]
        if any(words in cause.lower() for words in ("is full", "no space", "quota")) or self._disk_is_full(cause):
            return StoreError(
                "store_full",
                f"The disk that holds the store ({self.place}) is full. Nothing stored is harmed. Free some space.",
            )
        if "malformed" in cause or "not a database" in cause:
            return StoreError(
                "store_damaged",
                f"The store ({self.place}) is damaged, or is not Tieout's. Restore it from a copy, or move it away.",
            )
        remedy = (
            "Check that the disk has room, and that TIEOUT_HOME is a writable folder."
            if self.is_sqlite
            else "Check the server and TIEOUT_DATABASE_URL, and try again."
        )
        return StoreError("store_unavailable", f"The store ({self.place}) cannot be used: {cause}. {remedy}")


def _make_private(file: Path) -> None:
    """Restricts the database's files to their owner. SQLite gives a new log its database's permissions."""
    file.parent.mkdir(parents=True, exist_ok=True)
    if not file.exists():
        file.touch(0o600)
    for ending in ("", "-wal", "-shm"):
        keep_to_owner(file.with_name(file.name + ending))


def _version(connection: sa.Connection) -> int:
    if not sa.inspect(connection).has_table("alembic_version"):
        return 0
    revision = str(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() or 0)
    if not revision.isdecimal() or int(revision) > FORMAT_VERSION:
        raise StoreError(
            "store_too_new",
            f"The store has format {revision:.20}, and this version of Tieout reads up to format {FORMAT_VERSION}. "
            "Nothing was changed. Upgrade Tieout, or give it a store of its own with TIEOUT_HOME.",
        )
    return int(revision)


def _engine(settings: Settings) -> sa.Engine:
    try:
        url = sa.make_url(settings.database_url or sa.URL.create("sqlite", database=str(settings.home / FILE_NAME)))
    except (ArgumentError, ValueError):
        raise InvalidRequest(
            "bad_setting", "TIEOUT_DATABASE_URL cannot be read. Write it as postgresql://USER:PASSWORD@HOST/NAME."
        ) from None
    if url.drivername == "sqlite":
        engine = sa.create_engine(url, connect_args={"timeout": BUSY_SECONDS, "isolation_level": None}, max_overflow=-1)
        sa.event.listen(engine, "connect", _set_up_sqlite)
        return engine
    try:
        return sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": 5},
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError:
        raise InvalidRequest(
            "missing_extra", 'TIEOUT_DATABASE_URL needs the extra "team". In the clone, run: pip install ".[team]"'
        ) from None


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:  # the change of mode does not wait for a lock as other writes do
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
    # A killed process loses nothing. A power cut can lose the last commits, and cannot damage the file.
    connection.execute("PRAGMA synchronous=NORMAL")
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA secure_delete=ON")  # or a deleted run would stay in the file's free pages
