"""Writes a chart's PNG under the output folder, and keeps that within its limit."""

import hashlib
import os
import re
import uuid
from contextlib import suppress
from pathlib import Path

from tieout.domain.errors import InvalidRequest
from tieout.domain.replies import Chart
from tieout.settings import Settings

AFTER_TRIMMING = 0.9  # of the limit, so that a full folder is not walked for every chart
FILE_NAME = re.compile(r"[a-z0-9_-]{1,80}-[0-9a-f]{12}\.png")
_room: dict[Path, int] = {}  # the bytes that this process may write in a folder before it looks again


def save(chart: Chart, image: bytes, settings: Settings) -> Path:
    """Named for its content, so that two answers never overwrite each other."""
    symbols = list(dict.fromkeys(line.symbol for line in chart.lines))[:4] or chart.title.split(":")[:1]
    subject = re.sub(r"[^a-z0-9]+", "-", " ".join(symbols).lower()).strip("-")[:50]
    folder = settings.output
    path = folder / f"{subject}-{chart.kind}-{hashlib.sha256(image).hexdigest()[:12]}.png"
    draft = folder / f".{uuid.uuid4().hex}.part"
    if _room.get(folder, 0) < len(image):
        limit = settings.output_mb * 10**6
        trim(folder, limit - len(image))
        _room[folder] = len(image) + int((limit - len(image)) * (1 - AFTER_TRIMMING))
    _room[folder] -= len(image)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        draft.touch(0o600)  # it may show holdings
        draft.write_bytes(image)
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise InvalidRequest(
            "output_unwritable",
            f"The chart could not be saved in {folder} ({error.strerror}). Set TIEOUT_OUTPUT to a writable folder.",
        ) from None
    return path


def trim(folder: Path, most_bytes: int) -> None:
    """Deletes the oldest of our own charts, and nothing else. A stored run draws its own again."""
    with suppress(OSError), os.scandir(folder) as entries:  # another process may be at it too
        ours = [(entry.stat(), entry.path) for entry in entries if FILE_NAME.fullmatch(entry.name)]
        kept = 0
        for status, path in sorted(ours, key=lambda each: -each[0].st_mtime):
            kept += status.st_size
            if kept > most_bytes * AFTER_TRIMMING:
                Path(path).unlink(missing_ok=True)
