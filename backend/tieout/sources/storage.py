"""Where the online sources keep their downloads: a folder of bounded size and, for a team, Redis."""

from functools import lru_cache
from pathlib import Path

from tieout.home import make_private
from tieout.settings import DEFAULT_CACHE_MB, Settings
from tieout.sources.cache import DiskCache
from tieout.sources.quota import YFINANCE_FOLDER, Quota
from tieout.sources.shared import Shared


class Storage:
    def __init__(self, folder: Path, max_mb: int = DEFAULT_CACHE_MB, redis_url: str | None = None) -> None:
        self.folder, self.yfinance_folder = folder, folder / YFINANCE_FOLDER
        self.shared = _shared(redis_url) if redis_url else None
        self._quota = Quota(folder, max_mb * 1_000_000)

    @classmethod
    def of(cls, settings: Settings) -> "Storage":
        make_private(settings.home)
        return cls(settings.home / "cache", settings.cache_mb, settings.redis_url)

    def cache(self, name: str) -> DiskCache:
        return DiskCache(self.folder / name, self._quota, self.shared)


@lru_cache(maxsize=4)
def _shared(url: str) -> Shared:
    """One client for the process, so that a silent Redis costs one timeout and not one for each source."""
    return Shared(url)
