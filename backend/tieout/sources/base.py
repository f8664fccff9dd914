"""What the tools need from a source of prices."""

from datetime import date
from typing import Protocol

from tieout.domain.facts import Listing
from tieout.domain.replies import SourceInfo
from tieout.settings import Settings
from tieout.sources.history import History


class PriceSource(Protocol):
    remote: bool

    def info(self) -> SourceInfo: ...

    def history(self, symbol: str, as_of: date) -> History:
        """All daily bars, repaired, and current at least up to `as_of`. Raises rather than return none."""

    def search(self, query: str) -> list[Listing]: ...


def open_source(settings: Settings) -> PriceSource:
    if settings.data:
        from tieout.sources.folder import Folder

        return Folder(settings.data)
    from tieout.sources.yahoo import Yahoo

    return Yahoo(settings.home / "cache")
