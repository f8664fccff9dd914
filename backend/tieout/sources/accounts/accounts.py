"""Everything that a company has reported, and the view of it that a cutoff allows."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from tieout.domain.errors import MissingData, SourceUnavailable
from tieout.sources.accounts import stored
from tieout.sources.accounts.books import Books
from tieout.sources.accounts.columns import Column
from tieout.sources.accounts.company_facts import read_filings
from tieout.sources.accounts.filings import Filing
from tieout.sources.accounts.fiscal import filed_calendar
from tieout.sources.accounts.timeseries import read_series, series_calendar
from tieout.sources.web import MALFORMED


class Accounts:
    """`point_in_time` is false for Yahoo's statements, which are today's whatever the cutoff."""

    def __init__(self, filings: list[Filing]) -> None:
        """With no filings, they are those of a company that is known only by an earnings release."""
        self.point_in_time = not filings or filings[0].filed is not None
        self.are_empty = not filings
        self._filings = filings
        self._books: dict[int, Books] = {}
        self._by_end: dict[date, list[Column]] = {}
        for order, filing in enumerate(filings):
            for (start, end), values in filing.columns.items():
                self._by_end.setdefault(end, []).append(Column(filing, order, start, end, values))

    @classmethod
    def parse(cls, body: bytes) -> "Accounts":
        """From the SEC's company-facts reply."""
        with _readable("The SEC's company facts"):
            return cls(_with_statements(read_filings(json.loads(body)["facts"])))

    @classmethod
    def from_yahoo(cls, body: dict[str, Any]) -> "Accounts":
        """From the reply to a request for `yahoo_types()`."""
        with _readable("Yahoo's statements"):
            return cls(_with_statements(read_series(body["timeseries"]["result"])))

    @classmethod
    def from_json(cls, text: str | bytes) -> "Accounts":
        with _readable("The stored accounts"):
            return cls(stored.load(text))

    def to_json(self) -> str:
        return stored.dump(self._filings)

    @property
    def filing_days(self) -> list[date]:
        return [filing.filed for filing in self._filings if filing.filed]

    @property
    def accessions(self) -> list[str]:
        return [filing.accession for filing in self._filings if filing.accession]

    def carries_on_from(self, earlier: "Accounts") -> bool | None:
        """Whether its first report repeats the other's figures as its own past. None if they share no period."""
        first, theirs = self._filings[0], earlier._filings_before(self)
        past = {
            (span, tag): value for each in theirs for span, row in each.columns.items() for tag, value in row.items()
        }
        own = {(span, tag): value for span, row in first.columns.items() for tag, value in row.items() if value}
        alike = [math.isclose(own[key], past[key], rel_tol=0.01) for key in own.keys() & past.keys()]
        return sum(alike) > len(alike) / 2 if alike else None

    def with_reports(self, reports: list[Filing]) -> "Accounts":
        return Accounts(sorted([*self._filings, *reports], key=lambda each: each.filed or date.min))

    def after(self, earlier: "Accounts") -> "Accounts":
        """These accounts, with a predecessor's reports put before them."""
        return Accounts([*earlier._filings_before(self), *self._filings])

    def _filings_before(self, successor: "Accounts") -> list[Filing]:
        """A predecessor's filings up to the handover. It may go on filing afterwards, as a subsidiary."""
        return [each for each in self._filings if each.filed and each.filed < successor.filing_days[0]]

    def known_on(self, cutoff: date) -> Books:
        """The statements as they stood on a day. Nothing filed after it affects the result."""
        known = [filing for filing in self._filings if not filing.filed or filing.filed <= cutoff]
        if len(known) not in self._books:
            calendar = filed_calendar(known) if self.point_in_time else series_calendar(known)
            if not calendar.years and not calendar.quarters:
                raise MissingData(
                    "no_statements", f"No statements for a year or quarter were filed by {cutoff}. Use a later date."
                )
            self._books[len(known)] = Books(known, self._by_end, calendar)
        return self._books[len(known)]


def _with_statements(filings: list[Filing]) -> list[Filing]:
    if not any(filing.columns for filing in filings):
        raise MissingData(
            "no_statements",
            "The source holds no financial statements for it, as with funds and indices. Ask about a company.",
        )
    return filings


@contextmanager
def _readable(what: str) -> Iterator[None]:
    try:
        yield
    except MALFORMED as error:
        raise SourceUnavailable(
            "bad_reply", f"{what} are cut short or malformed ({type(error).__name__}: {error}). Fetch them again."
        ) from error
