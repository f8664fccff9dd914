"""Keeps what Tieout stores, which includes questions and holdings, from other users of the machine."""

import stat
from contextlib import suppress
from pathlib import Path


def make_private(home: Path) -> None:
    """Creates it, or closes one that is open. A failure is left to whoever then writes there, to name its cause."""
    with suppress(OSError, RuntimeError):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Closing /tmp, or the folder that the user works in, would lock others out of far more than ours.
        serves_others = home.stat().st_mode & stat.S_ISVTX or any(
            each.is_relative_to(home.resolve()) for each in (Path.home(), Path.cwd())
        )
        if not serves_others:
            keep_to_owner(home)
        (cache := home / "cache").mkdir(mode=0o700, exist_ok=True)
        keep_to_owner(cache)


def keep_to_owner(path: Path) -> None:
    with suppress(OSError):
        if (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
            path.chmod(mode & ~0o077)
