"""EDGAR over the network, behind the cache."""

import time
import zlib
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import date, datetime

from tieout.domain import symbols
from tieout.sources.fetched import DAY, FOR_EVER, HOUR, MINUTE, Fetched, Json, ParsedCache
from tieout.sources.pacing import Pacer
from tieout.sources.sec import submissions
from tieout.sources.sec.base import Parser, no_exhibit, not_a_filer, parse_tickers, whole_document, whole_facts
from tieout.sources.sec.client import PACER, WEB, Contact, SecClient
from tieout.sources.sec.records import ARCHIVES, SITE, Filer, Filing, document_path, file_name, filing_url
from tieout.sources.sec.stamps import NEW_YORK
from tieout.sources.storage import Storage
from tieout.sources.web import Web

FRESH_FOR_TODAY = 15 * MINUTE
FRESH_FOR_THE_PAST = 30 * DAY
FRESH_TICKERS = DAY
SETTLING = 4 * HOUR  # the SEC completes a day's files overnight


class EdgarOnline:
    def __init__(
        self,
        storage: Storage,
        contact: Contact,
        *,
        site_url: str = SITE,
        data_url: str = "https://data.sec.gov",
        web: Web = WEB,
        pacer: Pacer = PACER,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._site, self._data = site_url, data_url
        self._cache = ParsedCache(storage.cache("sec"), web.service, clock)
        self._client = SecClient(contact, web, pacer.shared_through(storage, "sec", clock))

    def cik_of(self, symbol: str) -> int:
        symbol = symbols.canonical_symbol(symbol)
        # Indices, coins and listings abroad are known by their spelling, and need neither a contact nor a request.
        may_file = symbols.kind_of(symbol) == "equity" and "." not in symbol
        if not (may_file and symbol in (table := self._tickers())):
            raise not_a_filer(symbol, "with a ticker today")
        return int(table[symbol])

    def tickers_of(self, cik: int) -> tuple[str, ...]:
        return tuple(symbol for symbol, owner in self._tickers().items() if owner == cik)

    def filer(self, cik: int) -> Filer:
        return submissions.filer_of(cik, self._index(cik, lambda _: FRESH_FOR_THE_PAST).value)

    def filings(
        self, cik: int, as_of: date, forms: Collection[str] = (), since: date | None = None, limit: int | None = None
    ) -> Fetched[list[Filing]]:
        wanted = submissions.Wanted(as_of, forms, since, limit)
        return submissions.select(cik, self._index(cik, _current_up_to(as_of)), wanted, self._page)

    def company_facts(self, cik: int, as_of: date, parse: Parser, version: str) -> Fetched[Json]:
        return self._get(
            f"facts-{cik}-{version}",
            f"{self._data}/api/xbrl/companyfacts/{file_name(cik)}",
            f"financial statements for CIK {cik}",
            _current_up_to(as_of),
            lambda body: parse(whole_facts(body)),
        )

    def exhibit(self, filing: Filing) -> Filing:
        from tieout.sources.sec import exhibits

        url = self._site + filing_url(filing.cik, filing.accession).removeprefix(SITE)
        key, subject = f"{exhibits.VERSION}-{filing.accession}", f"index of the filing {filing.accession}"
        if not (names := self._get(key, url, subject, lambda _: FOR_EVER, exhibits.parse_index).value["names"]):
            raise no_exhibit(filing)
        return replace(filing, primary_document=names[0])

    def document(self, filing: Filing, parse: Parser, version: str) -> Fetched[Json]:
        path = document_path(filing)
        return self._get(
            f"document-{filing.accession}-{zlib.crc32(path.encode()):08x}-{version}",
            f"{self._site}{ARCHIVES}/{path}",
            f"document at {filing.url}",
            lambda _: FOR_EVER,
            lambda body: parse(whole_document(body)),
        )

    def _tickers(self) -> Json:
        url = f"{self._site}/files/company_tickers.json"
        return self._get("tickers", url, "tickers", lambda _: FRESH_TICKERS, parse_tickers).value

    def _index(self, cik: int, fresh_for: Callable[[float], float]) -> Fetched[Json]:
        key, url = f"{submissions.VERSION}-{cik}", f"{self._data}/submissions/{file_name(cik)}"
        return self._get(key, url, f"filings for CIK {cik}", fresh_for, submissions.parse_submissions)

    def _page(self, page: Json) -> Fetched[Json]:
        # Filings move from page to page as new ones arrive, so a page is known by its dates too.
        return self._get(
            f"{submissions.VERSION}-{page['name']}-{page['first']}-{page['last']}",
            f"{self._data}/submissions/{page['name']}",
            f"older filings in {page['name']}",
            lambda _: FRESH_FOR_THE_PAST,
            submissions.parse_page,
        )

    def _get(
        self, key: str, url: str, subject: str, fresh_for: Callable[[float], float], parse: Parser
    ) -> Fetched[Json]:
        return self._cache.get(key, subject, fresh_for, lambda: self._client.get(url, subject, parse))


def _current_up_to(as_of: date) -> Callable[[float], float]:
    def fresh_for(fetched: float) -> float:
        was_over = as_of < datetime.fromtimestamp(fetched - SETTLING, NEW_YORK).date()
        return FRESH_FOR_THE_PAST if was_over else FRESH_FOR_TODAY

    return fresh_for
