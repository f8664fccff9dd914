"""A filer and a filing, their addresses, and what a filing is about."""

import re
import tomllib
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from pathlib import Path

from tieout.domain.errors import InvalidRequest, MissingData

SITE = "https://www.sec.gov"
ARCHIVES = "/Archives/edgar/data"
ACCESSION = re.compile(r"[0-9]{10}-[0-9]{2}-[0-9]{6}")
# A name, perhaps under a style sheet's folder. No part starts with a dot, so none leads upwards.
DOCUMENT = re.compile(r"(?:\w[\w.-]{0,99}/){0,2}\w[\w.-]{0,149}", re.A)
EXHIBITS = "9.01"


@dataclass(frozen=True)
class Filer:
    """As the SEC describes it today. It keeps no history of these."""

    cik: int
    name: str
    sic: int | None = None
    tickers: tuple[str, ...] = ()
    successor_since: date | None = None  # when it took the place of a company with another CIK


@dataclass(frozen=True)
class Filing:
    """The last three fields are None if the SEC's time stamp leaves them in doubt."""

    cik: int
    form: str
    filed: date
    period_end: date | None  # of an 8-K, the day of the event
    accession: str
    primary_document: str | None
    items: tuple[str, ...] = ()
    accepted: datetime | None = None  # in New York time
    trading_day: date | None = None  # the first US session that could react
    after_close: bool | None = None  # accepted after that day's close, or on a day with no session
    is_dated: bool = True  # False where no list gives its day, and `filed` is only the latest that it can be

    @property
    def url(self) -> str:
        """The main document, or the index page where the list names none."""
        if not self.primary_document:
            return filing_url(self.cik, self.accession)
        return f"{SITE}{ARCHIVES}/{document_path(self)}"

    @property
    def about(self) -> str:
        """In plain words and lower case, such as "quarterly report"."""
        words, form = _wording(), self.form.removesuffix("/A")
        # Exhibits come with nearly every 8-K, so they are named only when alone.
        items = [item for item in self.items if item != EXHIBITS] or self.items
        if form.startswith("8-K") and items:
            text = "; ".join(words["items"].get(item, f"item {item}") for item in items)
        else:
            text = words["forms"].get(form, f"form {form}")
        return text if form == self.form else f"amendment: {text}"


def filing_url(cik: int, accession: str) -> str:
    """The filing's index page."""
    return f"{SITE}{ARCHIVES}/{_folder(cik, accession)}/{accession}-index.htm"


def document_path(filing: Filing) -> str:
    """The same under the SEC's archives and under a data folder's sec/filings."""
    if not DOCUMENT.fullmatch(filing.primary_document or ""):
        raise MissingData(
            "no_document",
            f"The SEC's list names no usable main document for the {filing.form} filed on {filing.filed}. "
            f"See {filing_url(filing.cik, filing.accession)}",
        )
    return f"{_folder(filing.cik, filing.accession)}/{filing.primary_document}"


def file_name(cik: int) -> str:
    return f"CIK{cik:010d}.json"


def _folder(cik: int, accession: str) -> str:
    if not ACCESSION.fullmatch(accession):
        raise InvalidRequest(
            "bad_accession", f"{accession!a:.40} is not an accession number. Write it as 0000000000-00-000000."
        )
    return f"{cik:d}/{accession.replace('-', '')}"


@cache
def _wording() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("forms.toml").read_text(encoding="utf-8"))
