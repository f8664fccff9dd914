"""What the tools need from a source of prices."""

from datetime import date
from typing import TYPE_CHECKING, Literal, Protocol

from tieout.domain.facts import Listing
from tieout.domain.replies import SourceInfo
from tieout.settings import Settings
from tieout.sources.history import History
from tieout.sources.profile import Member, Profile

if TYPE_CHECKING:
    from tieout.sources.accounts import Accounts
    from tieout.sources.fetched import Fetched


class PriceSource(Protocol):
    remote: bool

    def info(self) -> SourceInfo: ...

    def history(self, symbol: str, as_of: date) -> History:
        """All daily bars, repaired, and current at least up to `as_of`. Raises rather than return none."""

    def search(self, query: str) -> list[Listing]: ...

    def profile(self, symbol: str) -> Profile:
        """The company's profile as of today. Raises if the source has none."""

    def statements(self, symbol: str) -> "Fetched[Accounts]":
        """The statements as they stand today, for a company that the SEC does not cover."""

    def members(self, group: Literal["industries", "sectors"], key: str) -> list[Member]:
        """The largest companies under a profile's industry or sector key."""


def open_source(settings: Settings) -> PriceSource:
    if settings.data:
        from tieout.sources.folder import Folder

        return Folder(settings.data)
    from tieout.sources.storage import Storage
    from tieout.sources.yahoo import Yahoo

    return Yahoo(Storage.of(settings))
