"""Gets the model for searching filings by meaning.

It is downloaded by a process of its own, since a command may well end before a slow download does.
"""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from tieout.domain.errors import SourceUnavailable
from tieout.environment import without_keys
from tieout.home import make_private
from tieout.sources.documents.embeddings import FILES, MODEL
from tieout.sources.web import in_background

WAIT_SECONDS = 5  # of the one search that starts the download
ATTEMPT_SECONDS = 30 * 60  # a download is given up after so long, and no other is started sooner
ATTEMPT, FAILED = "attempt", "failed"  # a file whose age is the last attempt's, and what it holds if that one failed


def folder_in(home: Path) -> Path:
    return home / "models" / MODEL.rpartition("/")[2]


def is_at_hand(home: Path) -> bool:
    return all(os.path.isfile(folder_in(home) / name) for name in FILES)  # noqa: PTH113 - it never raises


def fetch(home: Path) -> None:
    """Returns once the model is at hand, and raises if that would take more than a moment."""
    if is_at_hand(home):
        return
    attempt = folder_in(home) / ATTEMPT
    try:
        if not (attempt.exists() and abs(time.time() - attempt.stat().st_mtime) < ATTEMPT_SECONDS):
            make_private(home)
            attempt.parent.mkdir(parents=True, exist_ok=True)
            attempt.write_text("")
            _start(attempt.parent)
        has_failed = attempt.read_text() == FAILED
    except OSError as error:
        raise _lacking(f"cannot be saved ({error.strerror}). Check TIEOUT_HOME") from None
    if not is_at_hand(home):
        raise _lacking(
            "could not be downloaded from Hugging Face. A later search tries again, unless TIEOUT_EMBEDDINGS is off"
            if has_failed
            else "is still being downloaded"
        )


def discard(home: Path) -> None:
    """A damaged copy, so that it is downloaded again."""
    for name in FILES:
        with suppress(OSError):
            (folder_in(home) / name).unlink()


def _lacking(why: str) -> SourceUnavailable:
    return SourceUnavailable("model_unavailable", f"The model that searches by meaning {why}.")


def _start(folder: Path) -> None:
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(folder)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=without_keys(),
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    with suppress(TimeoutError):
        if in_background(process.wait).result(WAIT_SECONDS):  # it died before it could say so
            (folder / ATTEMPT).write_text(FAILED)


def _download(folder: Path) -> None:
    """Each file appears only when it is whole."""
    from huggingface_hub import hf_hub_download

    for name in FILES:
        hf_hub_download(MODEL, name, local_dir=folder, token=False)


def _download_in_time(folder: Path) -> None:
    (limit := threading.Timer(ATTEMPT_SECONDS, os._exit, [1])).start()
    try:
        _download(folder)
    except Exception:  # the hub's client lets its transport's errors through
        (folder / ATTEMPT).write_text(FAILED)
    finally:
        limit.cancel()


if __name__ == "__main__":
    _download_in_time(Path(sys.argv[1]))
