"""Finds the CIK under which a company filed before it was reorganized, and lists both CIKs' filings as one."""

import tomllib
from collections import Counter
from collections.abc import Collection, Iterable
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tieout.domain.errors import MissingData, TieoutError
from tieout.sources.fetched import Fetched
from tieout.sources.sec.base import Edgar
from tieout.sources.sec.records import Filing

MOST_SUBMITTERS = 2


class Predecessor(NamedTuple):
    cik: int
    until: date  # the latest day on which it can have been replaced


@cache
def _known() -> dict[int, Predecessor]:
    table = tomllib.loads(Path(__file__).with_name("successors.toml").read_text(encoding="utf-8"))
    return {int(new): Predecessor(old, date(year, 12, 31)) for new, (old, year) in table.items()}


def known_predecessor(cik: int) -> Predecessor | None:
    return _known().get(cik)


def submitters(cik: int, accessions: Iterable[str]) -> list[int]:
    """The other CIKs that open its accession numbers. A successor often goes on filing under the old one."""
    counts = Counter(int(accession[:10]) for accession in accessions if accession[:10].isdecimal())
    return [each for each, _ in counts.most_common() if each != cik][:MOST_SUBMITTERS]


def declared_predecessor(edgar: Edgar, cik: int) -> Predecessor | None:
    """For a company that filed a notice of succession: a submitter of its filings with earlier annual reports."""
    try:
        if not (since := edgar.filer(cik).successor_since):
            return None
        own = edgar.filings(cik, date.max).value
    except MissingData:
        return None
    for other in submitters(cik, (each.accession for each in own)):
        try:
            edgar.filings(other, since, ["10-K"], limit=1)
        except MissingData:
            continue
        return Predecessor(other, since)
    return None


def joined_filings(
    edgar: Edgar, cik: int, as_of: date, forms: Collection[str], since: date | None, limit: int | None
) -> Fetched[list[Filing]]:
    """As `Edgar.filings`, and on through the predecessor's."""
    failure = None
    try:
        own = edgar.filings(cik, as_of, forms, since, limit)
    except MissingData as error:
        own, failure = Fetched([]), error
    if not (limit and len(own.value) >= limit):
        earlier = known_predecessor(cik) or declared_predecessor(edgar, cik)
        if earlier and not (since and since > earlier.until):
            # An old company may go on filing as a subsidiary.
            last = min([as_of, earlier.until, *(each.filed for each in own.value[-1:])])
            try:
                older = joined_filings(edgar, earlier.cik, last, forms, since, limit)
            except TieoutError:
                pass  # the successor's own list says that it is not whole
            else:
                found = {each.accession: each for each in (*own.value, *older.value)}
                warnings = (each for each in own.warnings if each.code != "predecessor_not_listed")
                return Fetched(list(found.values())[:limit], (*warnings, *older.warnings))
    if failure:
        raise failure
    return own
