"""Every source but prices, each opened on first use, and what has been parsed from them."""

import threading
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from tieout import contact
from tieout.domain.errors import MissingData, SourceUnavailable, TieoutError
from tieout.domain.facts import Listing
from tieout.domain.notices import Notice
from tieout.settings import Settings
from tieout.sources.base import PriceSource
from tieout.sources.fetched import Fetched, Json
from tieout.sources.memo import Memo
from tieout.sources.storage import Storage

if TYPE_CHECKING:
    from tieout.sources.accounts import Accounts
    from tieout.sources.disclosures.disclosure import Disclosure
    from tieout.sources.disclosures.records import Content
    from tieout.sources.documents import Document, Index
    from tieout.sources.indexes import Indexes
    from tieout.sources.news import News
    from tieout.sources.sec import Edgar, Filing
    from tieout.sources.world_bank import WorldBank

# Raise one whenever its parser's result changes, so that the cache is parsed again.
ACCOUNTS_VERSION, DOCUMENT_VERSION = "accounts-2", "document-1"
DISCLOSURE_VERSION = "numbers-3"
REPORTS = ("10-K", "10-Q", "20-F", "40-F", "10-KT", "10-QT")
YOUNG = timedelta(days=5 * 365)  # a company that has reported for less may be another's successor


@dataclass(frozen=True)
class Statements:
    accounts: "Accounts"
    cik: int | None  # None for Yahoo's
    warnings: tuple[Notice, ...] = ()
    earlier_ciks: dict[str, int] = field(default_factory=dict)  # by accession, of the reports that a predecessor filed


class Library:
    def __init__(self, settings: Settings, prices: PriceSource) -> None:
        self._settings, self._prices = settings, prices
        # By the stored text, whose hash Python keeps, and which the sources hand out again as the same object.
        self._accounts: Memo[Accounts] = Memo(40)
        self._documents: Memo[Document] = Memo(12)
        self._disclosures: Memo[Disclosure] = Memo(24)
        self._indexes: Indexes | None = None
        self._indexing = threading.Lock()

    @cached_property
    def edgar(self) -> "Edgar":
        from tieout.sources.sec import EdgarFolder, EdgarOnline

        if data := self._settings.data:
            return EdgarFolder(data / "sec")
        return EdgarOnline(Storage.of(self._settings), lambda: contact.current(self._settings))

    @cached_property
    def news(self) -> "News":
        from tieout.sources.news import NewsFolder, NewsOnline
        from tieout.sources.yahoo import Yahoo

        if data := self._settings.data:
            return NewsFolder(data)
        pacer = self._prices.pacer if isinstance(self._prices, Yahoo) else None
        return NewsOnline(Storage.of(self._settings), self._settings.newsapi_key, yahoo_pacer=pacer)

    @cached_property
    def world_bank(self) -> "WorldBank":
        if self._settings.data:
            raise MissingData(
                "no_macro_data",
                "Figures of the economy come from the World Bank, which a data folder replaces. Run without --data.",
            )
        from tieout.sources.world_bank import WorldBank

        return WorldBank(Storage.of(self._settings))

    def statements(self, listing: Listing, as_of: date) -> Statements:
        """The SEC's statements, or else Yahoo's. Yahoo has only today's, so a past cutoff never gets them."""
        if listing.kind != "equity":
            what = {"fund": "a fund", "index": "an index", "rate": "a yield", "crypto": "a coin"}.get(
                listing.kind, f"a {listing.kind}"
            )
            raise MissingData(
                "no_statements", f"{listing.symbol} is {what}, which has no financial statements. Ask about a company."
            )
        try:
            return self._with_predecessors(self.edgar.cik_of(listing.symbol), as_of)
        except (MissingData, SourceUnavailable) as error:
            if not self._prices.remote:
                raise
            cause = error
        if as_of < date.today():
            raise type(cause)(
                cause.code, f"{cause} Yahoo's statements are today's, so they are not used for a past cutoff."
            )
        try:
            fetched = self._prices.statements(listing.symbol)
        except TieoutError as error:
            code = cause.code if cause.code == "sec_contact" else error.code  # which the user can mend
            raise type(error)(code, f"{cause} Yahoo was asked instead: {error}") from None
        label = Notice(
            f"The statements of {listing.symbol} are Yahoo's, as they stand today. They are not point-in-time, "
            "and link to no filing."
        )
        why = [] if cause.code == "not_a_filer" else [Notice.of(cause)]
        return Statements(fetched.value, None, (*fetched.warnings, label, *why))

    def filings(
        self, symbol: str, as_of: date, forms: Collection[str] = (), since: date | None = None, limit: int | None = None
    ) -> "Fetched[list[Filing]]":
        """As `Edgar.filings`, with any predecessor's."""
        from tieout.sources.sec.successors import joined_filings

        return joined_filings(self.edgar, self.edgar.cik_of(symbol), as_of, forms, since, limit)

    def _with_predecessors(self, cik: int, as_of: date) -> Statements:
        from tieout.sources.sec import successors

        named = successors.known_predecessor(cik)
        try:
            own = self._with_the_folders_reports(cik, as_of)
        except MissingData:  # it has yet to file a report of its own
            if not (named := named or successors.declared_predecessor(self.edgar, cik)):
                raise
            return self._with_predecessors(named.cik, as_of)
        first, candidates = own.accounts.filing_days[0], [named.cik] if named else []
        if not named and date.today() - first < YOUNG:
            candidates = successors.submitters(cik, own.accounts.accessions)
        for other in candidates:
            try:
                earlier = (self._with_predecessors if named else self._filed_under)(other, min(as_of, first))
            except MissingData:
                continue
            except SourceUnavailable as error:
                missing = Notice(f"The reports that it filed under an earlier CIK, {other}, are missing. {error}")
                return replace(own, warnings=(*own.warnings, missing)) if named else own
            carries_on = own.accounts.carries_on_from(earlier.accounts)
            if carries_on or (named and carries_on is None):
                key = (own.accounts, earlier.accounts)
                joined = self._accounts.get(key) or self._accounts.put(key, own.accounts.after(earlier.accounts))
                theirs = set(earlier.accounts.accessions) - set(own.accounts.accessions)
                ciks = dict.fromkeys(theirs, other) | earlier.earlier_ciks
                return Statements(joined, cik, (*own.warnings, *earlier.warnings), ciks)
        return own

    def _with_the_folders_reports(self, cik: int, as_of: date) -> Statements:
        """A data folder may hold reports that its company facts lack, or no company facts at all."""
        from tieout.sources.accounts import Accounts
        from tieout.sources.sec import EdgarFolder

        held = self.edgar.reports_held(cik, REPORTS) if isinstance(self.edgar, EdgarFolder) else []
        try:
            own = self._filed_under(cik, as_of)
        except MissingData as error:
            if not held or error.code != "not_in_folder":
                raise
            own = Statements(Accounts([]), cik)
        last, known = max(own.accounts.filing_days, default=date.min), own.accounts.accessions
        reports, warnings = list["Disclosure"](), list(own.warnings)
        for filing in (each for each in held if last < each.filed <= as_of and each.accession not in known):
            try:
                reports += [report] if (report := self.disclosure(filing).value).content.tagged else []
            except TieoutError as error:
                warnings.append(Notice.of(error))
        if not reports and own.accounts.are_empty:
            lack = f"The data folder has no company facts for CIK {cik}, and no tagged report filed by {as_of}."
            raise MissingData("no_statements", " ".join([lack, *(each.message for each in warnings)]))
        return Statements(self._joined(own.accounts, reports) if reports else own.accounts, cik, tuple(warnings))

    def _joined(self, accounts: "Accounts", reports: "list[Disclosure]") -> "Accounts":
        from tieout.sources.disclosures.standard import as_accounts

        key = (None if accounts.are_empty else accounts, *reports)
        return self._accounts.get(key) or self._accounts.put(
            key, accounts.with_reports(list(map(as_accounts, reports)))
        )

    def disclosure(self, filing: "Filing") -> "Fetched[Disclosure]":
        """Of a report, or of the earnings release that an 8-K carries."""
        from tieout.sources.disclosures import reading
        from tieout.sources.disclosures.disclosure import RELEASE, Disclosure
        from tieout.sources.disclosures.records import Content

        filing = self.edgar.exhibit(filing) if filing.form.startswith(RELEASE) else filing
        parsed = list[Content]()

        def parse(body: bytes) -> Json:
            parsed.append(reading.read(body, f"The {filing.form} filed on {filing.filed}"))
            return {"text": parsed[0].to_json()}

        fetched = self.edgar.document(filing, parse, DISCLOSURE_VERSION)
        key = (filing, fetched.value["text"])
        if not (found := self._disclosures.get(key)):
            content = parsed[0] if parsed else Content.from_json(fetched.value["text"])
            found = self._disclosures.put(key, Disclosure(filing, content, self._names_of(filing.cik, content)))
        return Fetched(found, fetched.warnings)

    def _names_of(self, cik: int, content: "Content") -> str:
        from tieout.english import directory

        symbols = self.edgar.tickers_of(cik)[:1]
        # A release has no cover. The list in which it was found names its filer.
        filer = content.cover.get("EntityRegistrantName") or self._listed_name(cik)
        return " ".join([filer, *(name for each in symbols for name in directory.names_of(each))])

    def _listed_name(self, cik: int) -> str:
        try:
            return self.edgar.filer(cik).name
        except MissingData:
            return ""

    def _filed_under(self, cik: int, as_of: date) -> Statements:
        from tieout.sources.accounts import Accounts

        def parse(body: bytes) -> Json:
            accounts = Accounts.parse(body)
            self._accounts.put(text := accounts.to_json(), accounts)
            return {"text": text}

        fetched = self.edgar.company_facts(cik, as_of, parse, ACCOUNTS_VERSION)
        text = fetched.value["text"]
        return Statements(
            self._accounts.get(text) or self._accounts.put(text, Accounts.from_json(text)), cik, fetched.warnings
        )

    def document(self, filing: "Filing") -> "Fetched[Document]":
        from tieout.sources.documents import Document

        fetched = self.edgar.document(
            filing, lambda body: {"text": Document.parse(body, filing.form).to_json()}, DOCUMENT_VERSION
        )
        text = fetched.value["text"]
        return Fetched(
            self._documents.get(text) or self._documents.put(text, Document.from_json(text)), fetched.warnings
        )

    def index(self, filing: "Filing", by_meaning: bool = True) -> "Fetched[Index]":
        from tieout.sources.indexes import Indexes

        document = self.document(filing)
        with self._indexing:
            self._indexes = self._indexes or Indexes(self._settings)
        index = self._indexes.of(document.value, by_meaning)
        return Fetched(index.value, (*document.warnings, *index.warnings))
