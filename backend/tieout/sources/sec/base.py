"""What the tools need from EDGAR, and what its two implementations share."""

import json
import re
from collections.abc import Callable, Collection
from datetime import date
from typing import Protocol

from tieout.domain import symbols
from tieout.domain.errors import MissingData
from tieout.sources.fetched import Fetched, Json
from tieout.sources.sec.records import Filer, Filing

# From a body to plain JSON: lists, and dicts with text keys. It raises ValueError for a body that it cannot read.
Parser = Callable[[bytes], Json]


class Edgar(Protocol):
    """EDGAR, online or in a folder. Parsed results are cached by `version`, which must change with their format."""

    def cik_of(self, symbol: str) -> int: ...

    def tickers_of(self, cik: int) -> tuple[str, ...]: ...

    def filer(self, cik: int) -> Filer: ...

    def filings(
        self, cik: int, as_of: date, forms: Collection[str] = (), since: date | None = None, limit: int | None = None
    ) -> Fetched[list[Filing]]:
        """Newest first, filed from `since` to `as_of`. 10-K does not match 10-K/A. Raises rather than return none."""

    def company_facts(self, cik: int, as_of: date, parse: Parser, version: str) -> Fetched[Json]:
        """Current at least up to `as_of`. Later facts are among them, for the caller to leave out."""

    def exhibit(self, filing: Filing) -> Filing:
        """An 8-K, with its first exhibit 99 in the place of its main document."""

    def document(self, filing: Filing, parse: Parser, version: str) -> Fetched[Json]: ...


def parse_tickers(body: bytes) -> Json:
    """Each symbol's CIK, in the table's order, which puts a company's main listing first."""
    table = {
        symbols.canonical_symbol(row["ticker"]): int(row["cik_str"])
        for row in json.loads(body).values()
        if symbols.is_symbol(row["ticker"] or "")
    }
    if not table:
        raise ValueError("no tickers")
    return table


def whole_facts(body: bytes) -> bytes:
    if not (body.rstrip().endswith(b"}") and b'"facts"' in body):
        raise ValueError("not company facts")
    return body


def whole_document(body: bytes) -> bytes:
    """Refuses a truncated document, which an HTML parser would accept as complete."""
    if not body.strip() or (re.search(rb"(?i)<html", body[:5_000]) and b"</html" not in body[-50_000:].lower()):
        raise ValueError("the document has no end")
    return body


def not_a_filer(symbol: str, where: str) -> MissingData:
    return MissingData(
        "not_a_filer",
        f"{symbol} is not among the SEC's filers {where}. Funds, indices, delisted companies and listings outside "
        "the US usually are not. Check the symbol, or use the company's US listing if it has one.",
    )


def no_exhibit(filing: Filing) -> MissingData:
    return MissingData(
        "no_exhibit", f"No earnings release (exhibit 99) is at hand for the 8-K filed on {filing.filed}."
    )
