"""The list of filings and the company facts, as the SEC's API lays them out."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from invented.ledger import Books, Figures
from invented.lines import Line, lines_of
from invented.schedule import DAY, Quarter, in_utc
from invented.spec import Company, Industry

Json = dict[str, Any]
SHARE_COUNT = Line(tag="EntityCommonStockSharesOutstanding", label="Shares outstanding", unit="shares")
COVER_DATE_LAG = timedelta(days=7)


@dataclass(frozen=True)
class Filing:
    accession: str
    form: str
    accepted: datetime  # New York time
    about: date
    document: str
    items: str
    quarter: Quarter | None


def filings(company: Company, reported: list[Quarter]) -> list[Filing]:
    """Oldest first."""
    events: list[tuple[datetime, str, str, Quarter | None]] = []
    events += [(news.at, "8-K", news.items, None) for news in company.news if news.items]
    events += [(quarter.released, "8-K", "2.02,9.01", None) for quarter in reported]
    events += [(quarter.filed, "10-K" if quarter.number == 4 else "10-Q", "", quarter) for quarter in reported]
    found: list[Filing] = []
    for moment, form, items, quarter in sorted(events, key=lambda event: event[0]):
        serial = 1 + sum(earlier.accepted.year == moment.year for earlier in found)
        about = quarter.end if quarter else moment.date()
        document = f"{company.symbol}-{about:%Y%m%d}-{form.replace('-', '')}.htm".lower()
        found.append(Filing(f"{company.cik}-{moment:%y}-{serial:06}", form, moment, about, document, items, quarter))
    return found


def submissions(company: Company, industry: Industry, filings: list[Filing]) -> Json:
    rows = [_row(filing) for filing in reversed(filings)]
    year_end = max(filing.about for filing in filings if filing.form == "10-K")
    return {
        "cik": str(company.cik),
        "entityType": "operating",
        "sic": "9999",
        "sicDescription": industry.name,
        "name": company.legal_name,
        "tickers": [company.symbol],
        "exchanges": ["Invented"],
        "description": "An invented company.",
        "fiscalYearEnd": f"{year_end:%m%d}",
        "formerNames": [],
        "filings": {"recent": {key: [row[key] for row in rows] for key in rows[0]}, "files": []},
    }


def company_facts(company: Company, books: Books, filings: list[Filing]) -> Json:
    facts: Json = {"dei": {}, "us-gaap": {}}
    for filing in filings:
        if not (quarter := filing.quarter):
            continue
        period = "FY" if quarter.number == 4 else f"Q{quarter.number}"
        origin = {"accn": filing.accession, "fy": quarter.year, "fp": period, "form": filing.form}
        for line, fact in _stated(company, books, quarter):
            concept = {"label": line.label, "description": "An invented figure.", "units": {line.unit: []}}
            concept = facts["dei" if line is SHARE_COUNT else "us-gaap"].setdefault(line.tag, concept)
            concept["units"][line.unit].append(fact | origin | {"filed": str(filing.accepted.date())})
    for concept in (*facts["dei"].values(), *facts["us-gaap"].values()):
        concept["units"] = {unit: _framed(copies) for unit, copies in concept["units"].items()}
    return {"cik": company.cik, "entityName": company.legal_name, "facts": facts}


def _row(filing: Filing) -> Json:
    return {
        "accessionNumber": filing.accession,
        "filingDate": str(filing.accepted.date()),
        "reportDate": str(filing.about),
        "acceptanceDateTime": f"{in_utc(filing.accepted):%Y-%m-%dT%H:%M:%S}.000Z",
        "act": "34",
        "form": filing.form,
        "items": filing.items,
        "isXBRL": int(filing.quarter is not None),
        "isInlineXBRL": int(filing.quarter is not None),
        "primaryDocument": filing.document,
        "primaryDocDescription": filing.form,
    }


def _stated(company: Company, books: Books, quarter: Quarter) -> Iterator[tuple[Line, Json]]:
    """A 10-K gives three years; a 10-Q two years to date, with each one's last quarter for income alone."""
    day = quarter.filed.date()
    years = range(quarter.year - (2 if quarter.number == 4 else 1), quarter.year + 1)
    to_date = [span for year in years if (span := books.year_to(year, quarter.number))]
    alone = [span[-1:] for span in to_date if quarter.number in (2, 3)]
    for statement, spans in (("income", to_date + alone), ("cash_flow", to_date)):
        for span in spans:
            period = {"start": str(span[0].start), "end": str(span[-1].end)}
            yield from _tagged(company, statement, books.flows(span, day), period, day)
    for end in (to_date[-1][0].start - DAY, quarter.end):
        yield from _tagged(company, "balance", books.balance(end, day), {"end": str(end)}, day)
    yield SHARE_COUNT, {"end": str(day - COVER_DATE_LAG), "val": books.balance(quarter.end, day)["shares"]}


def _tagged(company: Company, statement: str, figures: Figures, period: Json, day: date) -> Iterator[tuple[Line, Json]]:
    for name, line in lines_of(company, statement, day).items():
        yield line, period | {"val": figures[name]}


def _framed(copies: list[Json]) -> list[Json]:
    """In the SEC's order, with a frame on the newest copy of each year, quarter and instant."""
    copies = sorted(copies, key=lambda fact: (fact["end"], fact.get("start", ""), fact["filed"]))
    newest = {_frame(fact): fact for fact in copies}
    for frame, fact in newest.items():
        if frame:
            fact["frame"] = frame
    return copies


def _frame(fact: Json) -> str | None:
    end = date.fromisoformat(fact["end"])
    middle = end - timedelta(days=45)
    nearest = f"CY{middle.year}Q{(middle.month + 2) // 3}"
    if "start" not in fact:
        return f"{nearest}I"
    length = round((end - date.fromisoformat(fact["start"])).days / 91)
    return {1: nearest, 4: f"CY{end.year}"}.get(length)
