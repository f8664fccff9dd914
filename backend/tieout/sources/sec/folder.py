"""EDGAR from a data folder's sec/: companyfacts/, submissions/, filings/ and an optional company_tickers.json."""

import json
import re
import threading
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from pathlib import Path

from tieout.domain import symbols
from tieout.domain.errors import MissingData
from tieout.english import directory
from tieout.english.words import name_key
from tieout.sources.fetched import Fetched, Json
from tieout.sources.files.content import content_of, plain_or_packed
from tieout.sources.files.table import BadFile
from tieout.sources.memo import Memo, file_version
from tieout.sources.names import bare_name, has_namesake, leads_to
from tieout.sources.sec import submissions
from tieout.sources.sec.base import Parser, no_exhibit, not_a_filer, parse_tickers, whole_document, whole_facts
from tieout.sources.sec.records import Filer, Filing, document_path, file_name
from tieout.sources.web import MALFORMED

SOURCE_BYTES_IN_MEMORY = 150_000_000  # of the files, whose parsed forms are smaller
TABLE = "company_tickers.json"
_OWN_FILE = re.compile(r"CIK([0-9]{10})\.json(?:\.gz)?")
_ENTITY_NAME = re.compile(rb'"entityName"\s*:\s*("(?:[^"\\]|\\.)*")')

_EXHIBIT_99 = re.compile(r"(?i)ex[a-z_-]*99")
_A_DAY = re.compile(rb"[A-Z][a-z]{2,8} \d\d?, 20\d\d")
_DOCUMENT_TYPE = re.compile(rb'name="dei:DocumentType"[^>]*>(?:<[^>]+>)*([\w/-]+)')


def _cover_of(body: bytes) -> Json:
    """Its form, and the days that its signatures bear."""
    signatures = body[max(body.rfind(b"SIGNATURE"), body.rfind(b"Pursuant to the requirements")) :]
    days = set[str]()
    for written in _A_DAY.findall(re.sub(rb"&#160;|&nbsp;|\xc2\xa0", b" ", signatures)):
        with suppress(ValueError):
            days.add(str(datetime.strptime(written.decode(), "%B %d, %Y").date()))
    return {"form": match[1].decode() if (match := _DOCUMENT_TYPE.search(body)) else "", "signed": sorted(days)}


class EdgarFolder:
    def __init__(self, root: Path) -> None:
        """`root` is the sec folder itself."""
        self._root = root
        self._parsed: Memo[tuple[Json, int]] = Memo(SOURCE_BYTES_IN_MEMORY, lambda kept: kept[1])
        self._reading = threading.Lock()

    def cik_of(self, symbol: str) -> int:
        """A ticker can move to a new CIK, so one whose files are at hand comes before the table's."""
        symbol = symbols.canonical_symbol(symbol)
        listed: int | None = self._table().get(symbol)
        if listed and (self._has(f"companyfacts/{file_name(listed)}") or self._has(f"submissions/{file_name(listed)}")):
            return listed
        if cik := self._cik_listing_ticker(symbol) or listed or self._named_like(symbol):
            return cik
        if damaged := next(self._damaged_lists(), None):
            raise damaged
        raise not_a_filer(symbol, "in the data folder")

    def tickers_of(self, cik: int) -> tuple[str, ...]:
        own = self._index(cik)["tickers"] if self._has(f"submissions/{file_name(cik)}") else []
        return tuple(dict.fromkeys([*own, *(symbol for symbol, owner in self._table().items() if owner == cik)]))

    def filer(self, cik: int) -> Filer:
        """Without a list of filings, only its name and tickers are known."""
        if not self._has(f"submissions/{file_name(cik)}") and (name := self._entity_name(cik)):
            return Filer(cik, name, tickers=self.tickers_of(cik))
        return submissions.filer_of(cik, self._index(cik))

    def filings(
        self, cik: int, as_of: date, forms: Collection[str] = (), since: date | None = None, limit: int | None = None
    ) -> Fetched[list[Filing]]:
        if not self._has(f"submissions/{file_name(cik)}"):
            found = [each for each in self._unlisted(cik) if each.filed <= as_of and each.form in forms]
            if found:
                return Fetched(sorted(found, key=lambda each: str(each.period_end), reverse=True)[:limit])
        wanted = submissions.Wanted(as_of, forms, since, limit)
        return submissions.select(cik, Fetched(self._index(cik)), wanted, self._page)

    def company_facts(self, cik: int, as_of: date, parse: Parser, version: str) -> Fetched[Json]:
        name = f"companyfacts/{file_name(cik)}"
        return Fetched(self._read(name, "financial statements", lambda body: parse(whole_facts(body)), version))

    def exhibit(self, filing: Filing) -> Filing:
        """The first file in the 8-K's folder that is not the 8-K. One that is named for exhibit 99 comes first."""
        found = (path.name.removesuffix(".gz") for path in self._folder_of(filing).glob("*.htm*"))
        names = sorted(found, key=lambda name: (not _EXHIBIT_99.search(name), name))
        if not (name := next((each for each in names if each != filing.primary_document), None)):
            raise no_exhibit(filing)
        return replace(filing, primary_document=name)

    def reports_held(self, cik: int, forms: Collection[str]) -> list[Filing]:
        """Those whose documents are in the folder, whatever their dates."""
        if not (self._root / "filings" / str(cik)).is_dir():
            return []
        try:
            listed = self.filings(cik, date.max, forms).value
        except MissingData:
            return []
        return [each for each in listed if self._folder_of(each).is_dir()]

    def _folder_of(self, filing: Filing) -> Path:
        return self._root / "filings" / str(filing.cik) / filing.accession.replace("-", "")

    def document(self, filing: Filing, parse: Parser, version: str) -> Fetched[Json]:
        name, subject = f"filings/{document_path(filing)}", f"copy of the {filing.form} filed on {filing.filed}"
        return Fetched(self._read(name, subject, lambda body: parse(whole_document(body)), version))

    def _unlisted(self, cik: int) -> Iterator[Filing]:
        """Reports with no list to date them. Each is taken to be filed by the day after it was signed, or else by the
        end of the year that its accession number holds.
        """
        for path in sorted((self._root / "filings" / str(cik)).glob("*/*.htm*")):
            if number := re.fullmatch(r"(\d{10})(\d\d)(\d{6})", path.parent.name):
                name = path.relative_to(self._root).as_posix().removesuffix(".gz")
                cover = self._read(name, "filing", _cover_of, "cover")
                ends = re.search(r"-(20\d\d)(\d\d)(\d\d)\.htm", path.name)
                period_end = date(*map(int, ends.groups())) if ends else None
                latest, form = date(2000 + int(number[2]), 12, 31), cover["form"]
                signed = [
                    day for day in map(date.fromisoformat, cover["signed"]) if (period_end or latest) < day < latest
                ]
                latest = signed[-1] + timedelta(days=1) if signed else latest
                yield Filing(
                    cik, form, latest, period_end, "-".join(number.groups()), name.rpartition("/")[2], is_dated=False
                )

    def _table(self) -> Json:
        return self._read(TABLE, "table of tickers", parse_tickers) if self._has(TABLE) else {}

    def _index(self, cik: int) -> Json:
        return self._read(f"submissions/{file_name(cik)}", "list of filings", submissions.parse_submissions)

    def _page(self, page: Json) -> Fetched[Json]:
        return Fetched(self._read(f"submissions/{page['name']}", "page of older filings", submissions.parse_page))

    def _cik_listing_ticker(self, symbol: str) -> int | None:
        """The filer whose own list gives this ticker. Of two, the newer registrant."""
        for cik in self._ciks("submissions"):
            with suppress(BadFile):  # one company's damaged file must not hide the others
                if symbol in self._listed_tickers(cik):
                    return cik
        return None

    def _listed_tickers(self, cik: int) -> list[str]:
        name = f"submissions/{file_name(cik)}"
        return list(self._read(name, "list of filings", submissions.parse_own_tickers, "tickers")["tickers"])

    def _damaged_lists(self) -> Iterator[BadFile]:
        for cik in self._ciks("submissions"):
            try:
                self._listed_tickers(cik)
            except BadFile as error:
                yield error

    def _named_like(self, symbol: str) -> int | None:
        """The one filer whose facts bear the whole name that the directory has for this US listing."""
        known = directory.entry(symbol)
        if not known or known.kind != "equity" or "." in symbol or has_namesake(symbol):
            return None
        found = []
        for cik in self._ciks("companyfacts"):
            with suppress(BadFile):
                key = name_key(bare_name(self._entity_name(cik) or ""))
                name = directory.named(key)
                if key == name_key(bare_name(known.name)) or (name and name.whole and leads_to(name, symbol)):
                    found.append(cik)
        return found[0] if len(found) == 1 else None

    def _entity_name(self, cik: int) -> str | None:
        path = plain_or_packed(self._root / "companyfacts" / file_name(cik))
        match = _ENTITY_NAME.search(content_of(path, first=2_000)) if path else None
        try:
            return symbols.tidy_name(json.loads(match[1])) if match else None
        except ValueError:
            return None

    def _ciks(self, folder: str) -> list[int]:
        matches = (_OWN_FILE.fullmatch(path.name) for path in (self._root / folder).glob("CIK*"))
        return sorted({int(match[1]) for match in matches if match}, reverse=True)

    def _has(self, name: str) -> bool:
        return plain_or_packed(self._root / name) is not None

    def _read(self, name: str, subject: str, parse: Parser, version: str = "") -> Json:
        if not (path := plain_or_packed(self._root / name)):
            raise MissingData(
                "not_in_folder",
                f"The data folder has no {subject} (sec/{name}). Add the file, or run without --data to ask the SEC.",
            )
        key = (path, file_version(path), version)
        with self._reading:
            if kept := self._parsed.get(key):
                return kept[0]
            body = content_of(path)
            try:
                return self._parsed.put(key, (parse(body), len(body)))[0]
            except MALFORMED as error:
                raise BadFile(f"sec/{name}", "it is cut off or not in the SEC's format. Download it again.") from error
