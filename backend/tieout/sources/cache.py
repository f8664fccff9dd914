"""A disk cache of whole downloads, shared by threads and processes, and through Redis by machines.

A file is replaced whole and atomically, so readers need no file lock. Writers take one, so that of many callers who
want the same thing one asks upstream and the rest find it stored. Threads take turns at a file, so that it is unpacked
once and they share one copy. The cache is disposable: a file that cannot be read is fetched again.
"""

import io
import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote
from weakref import WeakValueDictionary

import numpy as np

from tieout.domain.errors import SourceUnavailable
from tieout.domain.notices import Notice
from tieout.sources.memo import Memo, file_version
from tieout.sources.quota import Quota, mark_used
from tieout.sources.shared import Shared

LOCK_WAIT_SECONDS = 30
BYTES_IN_MEMORY = 60_000_000


@dataclass(frozen=True, eq=False)
class Entry:
    fetched: float  # Unix seconds
    about: dict[str, Any]
    arrays: dict[str, np.ndarray] = field(default_factory=dict)


@dataclass(frozen=True)
class Served:
    entry: Entry
    stale_because: SourceUnavailable | None = None
    warnings: tuple[Notice, ...] = ()


class _Flight:
    """The threads that want one key at the same time."""

    def __init__(self) -> None:
        self.turn = threading.Lock()
        self.failure: tuple[float, SourceUnavailable] | None = None

    def download(self, download: Callable[[], Entry], asked: float) -> Entry:
        """Downloads once for all waiting threads. They share a failure too, or each would wait out a timeout."""
        if self.failure and self.failure[0] > asked:
            raise SourceUnavailable(self.failure[1].code, self.failure[1].message)
        try:
            return download()
        except SourceUnavailable as error:
            self.failure = time.monotonic(), SourceUnavailable(error.code, error.message)
            raise


class DiskCache:
    def __init__(self, folder: Path, quota: Quota | None = None, shared: Shared | None = None) -> None:
        self._folder, self._quota, self._shared = folder, quota, shared
        self._memory: Memo[tuple[object, Entry, int]] = Memo(BYTES_IN_MEMORY, lambda kept: kept[2])
        self._flights: WeakValueDictionary[Path, _Flight] = WeakValueDictionary()
        self._choosing_lock = threading.Lock()

    def get(self, key: str, is_fresh: Callable[[Entry], bool], download: Callable[[], Entry]) -> Served:
        """The stored entry while it is fresh, else a new one, else the stored one marked as stale."""
        path = self._folder / f"{quote(key, safe='')}.npz"
        mark_used(path)
        entry = self._from_memory(path, file_version(path))
        if entry and is_fresh(entry):
            return Served(entry)
        asked = time.monotonic()
        with self._choosing_lock:
            flight = self._flights.setdefault(path, _Flight())
        with flight.turn:
            entry, _ = self._read(path)
            if entry and is_fresh(entry):
                return Served(entry)
            with self._file_lock(path):
                return self._refresh(key, path, is_fresh, lambda: flight.download(download, asked))

    def _refresh(
        self, key: str, path: Path, is_fresh: Callable[[Entry], bool], download: Callable[[], Entry]
    ) -> Served:
        entry, damaged = self._read(path)  # another process may have stored it while we waited for the lock
        if entry and is_fresh(entry):
            return Served(entry)
        try:
            served, packed = self._fetch_or_share(key, entry, is_fresh, download)
        except SourceUnavailable as error:
            if entry:
                return Served(entry, stale_because=error)
            if damaged:
                raise SourceUnavailable(error.code, f"The cached copy ({key}) is damaged. {error}") from error
            raise
        warnings = [Notice(f"The cached copy ({key}) was damaged, and has been downloaded again.")] if damaged else []
        return replace(served, warnings=(*warnings, *self._write(path, served.entry, packed)))

    def _fetch_or_share(
        self, key: str, own: Entry | None, is_fresh: Callable[[Entry], bool], download: Callable[[], Entry]
    ) -> tuple[Served, bytes]:
        """A fresh entry from Redis, else a download, else a stale one from Redis if it is newer than ours."""
        if not self._shared:
            return Served(new := download()), _pack(new)
        name = f"cache:{self._folder.name}:{quote(key, safe='')}"
        with self._shared.exclusive(name):
            teams_entry = _unpack(packed := self._shared.get(name) or b"")
            if teams_entry and is_fresh(teams_entry):
                return Served(teams_entry), packed
            try:
                new = download()
            except SourceUnavailable as error:
                if teams_entry and not (own and own.fetched >= teams_entry.fetched):
                    return Served(teams_entry, stale_because=error), packed
                raise
            self._shared.put(name, packed := _pack(new))
            return Served(new), packed

    def _from_memory(self, path: Path, version: object) -> Entry | None:
        kept = self._memory.get(path)
        return kept[1] if kept and kept[0] == version else None

    def _read(self, path: Path) -> tuple[Entry | None, bool]:
        """The entry if there is one, and whether the file is damaged."""
        if entry := self._from_memory(path, version := file_version(path)):
            return entry, False
        try:
            packed = path.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None, False
        except OSError:
            return None, version is not None
        if entry := _unpack(packed):
            self._memory.put(path, (version, entry, _weight(entry, packed)))
        return entry, not entry

    def _write(self, path: Path, entry: Entry, packed: bytes) -> list[Notice]:
        """Stores the entry, and returns any warning. What cannot be stored on disk is still kept in memory."""
        draft = path.with_suffix(f".{os.getpid()}.part")
        warnings = []
        try:
            with self._quota.room_for(path, len(packed)) if self._quota else nullcontext(True) as fits:
                if fits:
                    draft.write_bytes(packed)
                    draft.replace(path)
                    mark_used(path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            warnings.append(
                Notice(
                    f"The cache in {self._folder} cannot be written ({error.strerror or 'it is locked'}), so each run "
                    "downloads again. Set TIEOUT_HOME to a writable folder."
                )
            )
        self._memory.put(path, (file_version(path), entry, _weight(entry, packed)))
        return warnings

    @contextmanager
    def _file_lock(self, path: Path) -> Iterator[None]:
        from filelock import FileLock

        with ExitStack() as held:
            # Without the lock, the worst outcome is a second download. filelock's Timeout is an OSError too.
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(lock_file := path.with_suffix(".lock"), timeout=LOCK_WAIT_SECONDS))
                held.callback(_remove, lock_file)  # or there would be one for every key ever asked for
            yield


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _pack(entry: Entry) -> bytes:
    head = json.dumps({"fetched": entry.fetched, "about": entry.about}).encode()
    np.savez(packed := io.BytesIO(), allow_pickle=False, _entry=np.array(head), **entry.arrays)
    return packed.getvalue()


def _unpack(packed: bytes) -> Entry | None:
    """The entry in these bytes, or None if they are damaged."""
    try:
        with np.load(io.BytesIO(packed), allow_pickle=False) as stored:
            arrays = dict(stored)
        return Entry(**json.loads(arrays.pop("_entry").item()), arrays=arrays)
    except Exception:  # numpy and zipfile raise many kinds
        return None


def _weight(entry: Entry, packed: bytes) -> int:
    """Roughly its bytes in memory, where JSON takes a few times the size of its text."""
    return 1000 + 3 * len(packed) - 2 * sum(array.nbytes for array in entry.arrays.values())
