"""Keeps the cache's folder within a size, by dropping the entries that were used longest ago.

A running total is kept in a file for all processes, so the folder is walked only when it is full.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

BLOCK = 4_096  # a small file takes a whole one
AFTER_CLEARING = 0.9  # of the limit, so that a full cache is not walked for every download
DISPOSABLE = (".npz", ".part", ".lock")  # entries, and what a killed process leaves
YFINANCE_FOLDER = "yfinance"  # its cookies, which it writes without telling us
LOCK_WAIT_SECONDS = 10


class Quota:
    def __init__(self, folder: Path, max_bytes: int) -> None:
        self._folder, self._max_bytes = folder, max_bytes
        self._total = folder / "size"
        self._threads = threading.Lock()

    @contextmanager
    def room_for(self, path: Path, size: int) -> Iterator[bool]:
        """Makes room while a file is written. Yields False if it could never fit. Raises OSError."""
        from filelock import FileLock

        with self._threads, FileLock(self._folder / "size.guard", timeout=LOCK_WAIT_SECONDS, poll_interval=0.005):
            others = sum(_blocks(status.st_size) for _, status in _files(self._folder / YFINANCE_FOLDER))
            limit = self._max_bytes - others - 4 * BLOCK - _blocks(size)  # the total and other notes take a few
            if limit < 0:
                yield False
                return
            total = self._stored_total()
            if total is None or total > limit:
                total = self._clear_down_to(int(limit * AFTER_CLEARING))
            # Counted before it is written, so that a crash leaves the total too high and never too low.
            self._total.write_text(str(total := total + _blocks(size)))
            replaced = _blocks(path.stat().st_size) if path.exists() else 0
            yield True
            if replaced:
                self._total.write_text(str(total - replaced))

    def _stored_total(self) -> int | None:
        try:
            return int(self._total.read_text())
        except (OSError, ValueError):
            return None

    def _clear_down_to(self, target: int) -> int:
        """Deletes the least recently used files, and returns the bytes that remain."""
        files = [(path, status) for path, status in _files(self._folder) if path.endswith(DISPOSABLE)]
        total = sum(_blocks(status.st_size) for _, status in files)
        for path, status in sorted(files, key=lambda file: file[1].st_atime_ns):
            if total <= target:
                break
            with suppress(OSError):
                Path(path).unlink(missing_ok=True)
                total -= _blocks(status.st_size)
        return total


def mark_used(path: Path) -> None:
    """Sets the access time, which many systems do not. The modified time is kept, as it marks the version."""
    with suppress(OSError):
        os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))


def _files(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                yield (path := f"{parent}{os.sep}{name}"), os.lstat(path)


def _blocks(size: int) -> int:
    return -(-size // BLOCK) * BLOCK
