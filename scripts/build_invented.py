"""Generate the demo's four invented companies from invented/data. Every run gives the same content.

python scripts/build_invented.py [FOLDER]
"""

import gzip
import json
import sys
from pathlib import Path

from invented import edgar, headlines, ledger, prices, release, report, schedule
from invented.spec import Company, Industry, load_companies, load_industry

SAMPLE = Path(__file__).resolve().parent.parent / "backend" / "tieout" / "sample"
RECENT_QUARTERS = 5


def company_files(company: Company, industry: Industry, market: prices.Market) -> dict[str, str]:
    days = list(market)
    quarters = schedule.quarters(company, days)
    bars = prices.bars(company, industry, market, quarters)
    books = ledger.Books(company, quarters, bars)
    filings = edgar.filings(company, books.reported)
    packed = f"CIK{company.cik}.json.gz"
    files = {
        f"prices/{company.symbol}.csv.gz": prices.as_csv(bars),
        f"sec/companyfacts/{packed}": compact(edgar.company_facts(company, books, filings)),
        f"sec/submissions/{packed}": compact(edgar.submissions(company, industry, filings)),
        f"headlines/{company.symbol}.json": readable(headlines.headlines(company, industry, books, bars)),
    }
    for filing in filings:
        folder = f"sec/filings/{company.cik}/{filing.accession.replace('-', '')}"
        files |= {f"{folder}/{name}.gz": text for name, text in documents(company, books, filing).items()}
    return files


def documents(company: Company, books: ledger.Books, filing: edgar.Filing) -> dict[str, str]:
    """The sample holds the annual reports that have prose, and the reports and releases of the last few quarters.

    The year before a recast has its 10-Qs too, which show that the later ones are on the new basis.
    """
    recent, own, recast = books.reported[-RECENT_QUARTERS:], filing.quarter, company.parts.recast
    is_kept = own and (own in recent or (recast and own.year == recast.year - 1))
    if own and (own.year in company.report.years if filing.form == "10-K" else is_kept):
        return {filing.document: report.html(company, books, own)}
    if quarter := next((each for each in recent if each.released == filing.accepted), None):
        exhibit = filing.document.replace("8k", "ex991")
        return {filing.document: release.cover(company, books, quarter), exhibit: release.html(company, books, quarter)}
    return {}


def manifest(companies: list[Company], industry: Industry) -> str:
    shared = {"currency": "USD", "kind": "equity", "invented": True}
    shared |= {"industry": industry.name, "sector": industry.sector}
    return readable({company.symbol: {"name": company.name} | shared for company in companies})


def compact(content: object) -> str:
    return json.dumps(content, separators=(",", ":"))


def readable(content: object) -> str:
    return json.dumps(content, indent=1) + "\n"


def main(folder: Path) -> None:
    industry, companies = load_industry(), load_companies()
    market = prices.read_market(SAMPLE / "prices" / "^GSPC.csv.gz")
    files = {"prices/manifest.json": manifest(companies, industry)}
    for company in companies:
        files |= company_files(company, industry, market)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(gzip.compress(text.encode(), mtime=0) if name.endswith(".gz") else text.encode())


if __name__ == "__main__":
    if len(sys.argv) > 2 or any(argument.startswith("-") for argument in sys.argv[1:]):
        sys.exit(__doc__)
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else SAMPLE)
