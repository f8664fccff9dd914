"""The SEC's lists of filings: from a body to plain JSON, and from that to a filer and its filings."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import islice
from typing import Any, TypeVar

from tieout.domain import symbols
from tieout.domain.display import listed
from tieout.domain.errors import InvalidRequest, MissingData, SourceUnavailable
from tieout.domain.notices import Notice
from tieout.sources.fetched import Fetched, Json
from tieout.sources.sec.records import ACCESSION, DOCUMENT, Filer, Filing
from tieout.sources.sec.sessions import first_session
from tieout.sources.sec.stamps import Stamp, moments

VERSION = "list1"  # of the JSON below
SUCCESSOR_FORMS = ("8-K12B", "8-K12G3")
_PAGE = re.compile(r"CIK[0-9]{10}-submissions-[0-9]{1,5}\.json")
_NEEDED = ("accessionNumber", "form", "filingDate")
_OPTIONAL = ("reportDate", "primaryDocument", "items", "acceptanceDateTime")
Value = TypeVar("Value")


def parse_submissions(body: bytes) -> Json:
    """The filer, its recent filings, and the pages that hold the older ones."""
    sent = json.loads(body)
    older = [
        {"name": str(page["name"]), "first": _day(page["filingFrom"]), "last": _day(page["filingTo"])}
        for page in sent["filings"].get("files") or []
    ]
    sic = str(sent.get("sic"))
    return {
        "name": symbols.tidy_name(sent["name"]),
        "sic": (int(sic) or None) if sic.isdecimal() else None,
        "tickers": _tickers(sent),
        "rows": _rows(sent["filings"]["recent"]),
        "older": sorted(older, key=lambda page: page["last"], reverse=True),
    }


def parse_page(body: bytes) -> Json:
    return {"rows": _rows(json.loads(body))}


def parse_own_tickers(body: bytes) -> Json:
    """For a search of many lists, in a fraction of the time that their filings would take."""
    return {"tickers": _tickers(json.loads(body))}


def _tickers(sent: Json) -> list[str]:
    return [symbols.canonical_symbol(each) for each in sent.get("tickers") or [] if symbols.is_symbol(each or "")]


def _rows(columns: Json) -> list[Json]:
    blank = [""] * len(columns["form"])
    arrays = [*(columns[name] for name in _NEEDED), *(columns.get(name, blank) for name in _OPTIONAL)]
    sent = [dict(zip(_NEEDED + _OPTIONAL, values, strict=True)) for values in zip(*arrays, strict=True)]
    stamps = [
        Stamp(row["acceptanceDateTime"] or "", row["form"], date.fromisoformat(row["filingDate"])) for row in sent
    ]
    rows = [_row(row) | _timing(readings) for row, readings in zip(sent, moments(stamps), strict=True)]
    return sorted(rows, key=lambda row: (row["filed"], row["accepted"] or ""), reverse=True)


def _row(sent: Json) -> Json:
    if not ACCESSION.fullmatch(sent["accessionNumber"]):
        raise ValueError("a bad accession number")
    return {
        "accession": sent["accessionNumber"],
        "form": re.sub("[^A-Z0-9 /.-]", "", sent["form"].upper())[:24],
        "filed": _day(sent["filingDate"]),
        "period_end": _day(sent["reportDate"]) if sent["reportDate"] else None,
        "document": sent["primaryDocument"] if DOCUMENT.fullmatch(sent["primaryDocument"] or "") else None,
        # Other forms use the field for dates and codes of their own.
        "items": re.findall(r"[0-9]{1,2}(?:\.[0-9]{2})?", sent["items"] or "") if sent["form"][:3] == "8-K" else [],
    }


def _timing(readings: list[datetime]) -> Json:
    """What every reading of the stamp agrees on."""
    sessions = [first_session(moment) for moment in readings]
    return {
        "accepted": _agreed({moment.isoformat() for moment in readings}),
        "trading_day": _agreed({str(day) for day in sessions}),
        "after_close": _agreed({day > moment.date() for day, moment in zip(sessions, readings, strict=True)}),
    }


def _agreed(values: set[Value]) -> Value | None:
    return values.pop() if len(values) == 1 else None


def _day(text: Any) -> str:
    return date.fromisoformat(text).isoformat()


def filer_of(cik: int, index: Json) -> Filer:
    successions = [row["filed"] for row in index["rows"] if row["form"] in SUCCESSOR_FORMS]
    # A company that moves to another state files such a form too, but keeps its CIK and its reports.
    has_earlier_reports = successions and any(
        row["form"] in ("10-K", "10-Q") and row["filed"] < successions[-1] for row in index["rows"]
    )
    return Filer(
        cik=cik,
        name=index["name"],
        sic=index["sic"],
        tickers=tuple(index["tickers"]),
        successor_since=date.fromisoformat(successions[-1]) if successions and not has_earlier_reports else None,
    )


@dataclass(frozen=True)
class Wanted:
    as_of: date
    forms: Collection[str]
    since: date | None
    limit: int | None

    def __post_init__(self) -> None:
        if self.limit is not None and self.limit < 1:
            raise InvalidRequest("bad_limit", f"A limit of {self.limit} leaves no filings. Give 1 or more.")

    def among(self, rows: list[Json]) -> Iterator[Json]:
        forms, first, last = {form.upper() for form in self.forms}, str(self.since or date.min), str(self.as_of)
        return (row for row in rows if first <= row["filed"] <= last and (not forms or row["form"] in forms))

    def __str__(self) -> str:
        forms = f"{listed(list(self.forms), 'or')} " if self.forms else ""
        return f"{forms}filings {f'from {self.since} ' if self.since else 'up '}to {self.as_of}"


def select(
    cik: int, index: Fetched[Json], wanted: Wanted, read_page: Callable[[Json], Fetched[Json]]
) -> Fetched[list[Filing]]:
    warnings = list(index.warnings)
    rows: dict[str, Json] = {}
    try:
        for page in _pages(index.value, wanted, read_page):
            warnings += page.warnings
            rows |= {row["accession"]: row for row in wanted.among(page.value["rows"])}
            if wanted.limit and len(rows) >= wanted.limit:
                break
        else:
            warnings += _succession(filer_of(cik, index.value), wanted)
    except (MissingData, SourceUnavailable) as gap:
        if not rows:
            raise
        warnings.append(Notice.of(gap))
    if not rows:
        none = f"{index.value['name']} has no {wanted}."
        raise MissingData("no_filings", " ".join([none, *(each.message for each in warnings)]))
    return Fetched([_filing(cik, row) for row in islice(rows.values(), wanted.limit)], tuple(dict.fromkeys(warnings)))


def _pages(index: Json, wanted: Wanted, read_page: Callable[[Json], Fetched[Json]]) -> Iterator[Fetched[Json]]:
    """Newest first, and only those that may hold something wanted."""
    yield Fetched(index)
    # The last day that the index gives for a page can be a few days short, so the page before it marks its end.
    reached = index["rows"][-1]["filed"] if index["rows"] else ""
    for page in index["older"]:
        last, reached = date.fromisoformat(max(reached, page["last"])), page["first"]
        if page["first"] > str(wanted.as_of) or (wanted.since and wanted.since > last):
            continue
        try:
            if not _PAGE.fullmatch(page["name"]):
                raise MissingData("no_filings", "The page of older filings has an unusable name.")
            yield _checked(read_page(page), page)
        except (MissingData, SourceUnavailable) as error:
            gap = f"The list of {index['name']}'s filings is complete only from {last + timedelta(days=1)}. {error}"
            kind = MissingData if isinstance(error, MissingData) else SourceUnavailable
            raise kind("older_filings_missing", gap) from error


def _checked(read: Fetched[Json], page: Json) -> Fetched[Json]:
    """Warns if a page differs from a cached index. The SEC moves old filings between pages as new ones arrive."""
    oldest = read.value["rows"][-1]["filed"] if read.value["rows"] else page["last"]
    gap = f"Filings from {page['first']} to {oldest} may be missing: the SEC's page of them differs from its index."
    return Fetched(read.value, (*read.warnings, Notice(gap))) if oldest > page["first"] else read


def _succession(filer: Filer, wanted: Wanted) -> list[Notice]:
    if not filer.successor_since or (wanted.since and wanted.since > filer.successor_since):
        return []
    message = (
        f"{filer.name} (CIK {filer.cik}) is the successor of another registrant, whose earlier reports are under a "
        "CIK of its own and are not listed here."
    )
    return [Notice(message, "predecessor_not_listed")]


def _filing(cik: int, row: Json) -> Filing:
    return Filing(
        cik=cik,
        form=row["form"],
        filed=date.fromisoformat(row["filed"]),
        period_end=row["period_end"] and date.fromisoformat(row["period_end"]),
        accession=row["accession"],
        primary_document=row["document"],
        items=tuple(row["items"]),
        accepted=row["accepted"] and datetime.fromisoformat(row["accepted"]),
        trading_day=row["trading_day"] and date.fromisoformat(row["trading_day"]),
        after_close=row["after_close"],
    )
