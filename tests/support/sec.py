"""EDGAR's two hosts as one stand-in, and bodies in its formats. Files are named as under a data folder's sec/."""

import gzip
import json
import zlib

from support.loopback import Service

CONTACT = "Test Person test@example.org"
PATHS = {"/files/": "", "/api/xbrl/": "", "/submissions/": "submissions/", "/Archives/edgar/data/": "filings/"}


def filing(filed, form="8-K", accepted=None, items="", document="main.htm", period=""):
    """`accepted` is the stamp as written, without its Z."""
    serial = zlib.crc32(f"{filed}{form}{accepted}".encode()) % 10**6
    return {
        "accessionNumber": f"0000000007-{filed[2:4]}-{serial:06d}",
        "filingDate": filed,
        "reportDate": period,
        "acceptanceDateTime": f"{accepted or filed + 'T14:00'}:00.000Z",
        "form": form,
        "items": items,
        "primaryDocument": document,
    }


def columns(filings):
    return {name: [each[name] for each in filings] for name in filing("2000-01-03")}


def submissions(cik, recent, older=(), name="Acme Corp", tickers=("ACME",)):
    """The files of one filer. `older` holds a list of filings for each page, newest page first."""
    pages = {f"CIK{cik:010d}-submissions-{number:03d}.json": page for number, page in enumerate(older, 1)}
    days = {page: [each["filingDate"] for each in filings] for page, filings in pages.items()}
    files = [{"name": page, "filingFrom": min(filed), "filingTo": max(filed)} for page, filed in days.items()]
    index = {
        "name": name,
        "sic": "3420",
        "sicDescription": "Hand tools",
        "tickers": list(tickers),
        "fiscalYearEnd": "0630",
        "filings": {"recent": columns(recent), "files": files},
    }
    return {f"submissions/CIK{cik:010d}.json": index} | {f"submissions/{k}": columns(v) for k, v in pages.items()}


def ticker_table(ciks):
    rows = ({"cik_str": cik, "ticker": ticker, "title": ticker} for ticker, cik in ciks.items())
    return {"company_tickers.json": dict(enumerate(rows))}


def facts(cik, name="Acme Corp"):
    return {f"companyfacts/CIK{cik:010d}.json": {"cik": cik, "entityName": name, "facts": {}}}


def write_files(root, files):
    for name, body in files.items():
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return root


def folder_of(root, **companies):
    ciks = {symbol: cik for cik, symbol in enumerate(companies, 1)}
    files = {f"companyfacts/CIK{ciks[symbol]:010d}.json": each.body() for symbol, each in companies.items()}
    (root / "prices").mkdir()
    write_files(root / "sec", ticker_table(ciks) | files)
    return root


class FakeSec(Service):
    def __init__(self):
        self.files = {}
        self.folder = None  # packed files to serve besides
        super().__init__()

    def answer(self, request):
        if "@" not in request.headers.get("user-agent", ""):
            return 403, "<html>Who is asking?</html>"
        name = next((request.path.replace(a, b, 1) for a, b in PATHS.items() if request.path.startswith(a)), None)
        if name in self.files:
            return 200, self.files[name]
        if self.folder and (path := self.folder / f"{name}.gz").is_file():
            return 200, gzip.decompress(path.read_bytes())
        return 404, "<Error><Code>NoSuchKey</Code></Error>"
