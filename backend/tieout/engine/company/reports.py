"""One company's reports as a call may see them, and the share basis on which their figures stand."""

from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING

import numpy as np

from tieout.domain.errors import MissingData, SourceUnavailable, TieoutError
from tieout.domain.facts import Listing
from tieout.domain.splits import is_a_true_split
from tieout.engine.company.documents import documents_of
from tieout.engine.market import Call
from tieout.sources.history import History
from tieout.sources.library import Statements

if TYPE_CHECKING:
    from tieout.engine.company.disclosed_books import DisclosedBooks
    from tieout.sources.accounts import Books, Filed

Split = tuple[date, float]


@dataclass
class Company:
    call: Call
    listing: Listing
    statements: Statements
    conflicts: dict[bool, str | None] = field(default_factory=dict)  # receipts.py keeps its findings here
    lines: dict[object, object] = field(default_factory=dict)  # and own_lines.py its own
    _newest: "DisclosedBooks | None" = None

    @property
    def symbol(self) -> str:
        return self.listing.symbol

    def books(self, cutoff: date) -> "Books":
        """Of a company that is known only by a release, that release's."""
        if self.statements.accounts.are_empty:
            return self.newest_books()
        return self.statements.accounts.known_on(min(cutoff, self.call.as_of))

    def newest_books(self) -> "DisclosedBooks":
        """With the quarter of any earnings release that has no report yet."""
        if not self._newest:
            from tieout.engine.company.disclosed_books import DisclosedBooks

            filed = None if self.statements.accounts.are_empty else self.books(self.call.as_of)
            documents = documents_of(self.call, self.symbol)
            self._newest = DisclosedBooks(
                filed, documents, documents.release_after(filed) if self.statements.cik else None
            )
        return self._newest

    def source_of(self, filed: "Filed") -> str:
        from tieout.sources.sec import filing_url

        if self.listing.invented:
            return f"invented data: {filed.form} filed on {filed.filed}"
        if not (self.statements.cik and filed.accession):
            return "Yahoo Finance: not point-in-time"
        if filed.url:
            return f"SEC EDGAR: {filed.url}"
        cik = self.statements.earlier_ciks.get(filed.accession, self.statements.cik)
        return f"SEC EDGAR: {filing_url(cik, filed.accession)}"

    def history(self) -> History | None:
        try:
            return self.call.native(self.symbol)
        except TieoutError:
            return None

    def splits_after(self, day: date) -> list[Split] | None:
        """True splits, up to the cutoff. Null where the prices do not tell of all that time."""
        history = self.history()
        if not history or "splits" not in history.columns or day < history.day(0):
            return None
        return [(when, ratio) for when, ratio in listed_splits(history) if when > day and is_a_true_split(ratio)]


def listed_splits(history: History) -> list[Split]:
    ratios = history.columns.get("splits", np.empty(0))
    after_the_last = history.live.day if history.live else history.share_basis or history.day(-1)
    return [
        (history.day(place) if place < len(history.days) else after_the_last, float(ratios[place]))
        for place in np.flatnonzero(ratios > 0).tolist()
    ]


def company_of(call: Call, symbol: str) -> Company:
    """Raises where it has no statements."""
    if symbol not in call.companies:
        try:
            call.companies[symbol] = _opened(call, call.listing(symbol))
        except (MissingData, SourceUnavailable) as error:
            call.companies[symbol] = error
    if isinstance(found := call.companies[symbol], TieoutError):
        raise found
    assert isinstance(found, Company)
    call.named.setdefault(symbol, found.listing)
    call.warnings += [warning for warning in found.statements.warnings if warning not in call.warnings]
    return found


def _opened(call: Call, listing: Listing) -> Company:
    try:
        company = Company(call, listing, call.market.library.statements(listing, call.as_of))
        company.books(call.as_of)
    except MissingData as error:
        is_a_filer = listing.kind == "equity" and error.code in ("not_in_folder", "no_statements", "not_at_sec")
        if not (is_a_filer and (release := documents_of(call, listing.symbol).newest_release())):
            raise
        from tieout.sources.accounts import Accounts

        return Company(call, listing, Statements(Accounts([]), release.filing.cik))
    return company


def companies_of(call: Call, symbols: list[str], quietly: bool = False) -> list[Company]:
    """Fetched side by side. One that has no statements is an error of the call, unless `quietly`."""

    def tried(symbol: str) -> Company | TieoutError:
        try:
            return company_of(call, symbol)
        except TieoutError as error:
            return error

    found = call.each(tried, symbols)
    for error in (each for each in found if isinstance(each, TieoutError) and not quietly):
        call.fail(error)
    return [each for each in found if isinstance(each, Company)]
