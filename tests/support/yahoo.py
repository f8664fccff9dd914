"""Yahoo's endpoints, as the real yfinance calls them."""

import csv
import gzip
from datetime import date, datetime, time
from urllib.parse import parse_qs, unquote, urlsplit
from zoneinfo import ZoneInfo

from support.loopback import Loopback

NOT_FOUND = {
    "chart": {"result": None, "error": {"code": "Not Found", "description": "No data found, symbol may be delisted"}}
}


def rows_of(path):
    with gzip.open(path, "rt") as file:
        return list(csv.DictReader(file))


def chart_body(symbol, rows, zone="America/New_York", opens=time(9, 30), currency="USD", kind="EQUITY"):
    """`rows` have a price file's columns. The last row's day is the current trading period."""
    stamps = [int(datetime.combine(date.fromisoformat(row["Date"]), opens, ZoneInfo(zone)).timestamp()) for row in rows]

    def column(name):
        return [float(row.get(name, 0 if name == "Volume" else row["Close"])) for row in rows]

    def events(name):
        return [(stamp, float(row[name])) for stamp, row in zip(stamps, rows, strict=True) if float(row.get(name, 0))]

    session = {"timezone": "X", "gmtoffset": 0, "start": stamps[-1], "end": stamps[-1] + 23_400}
    meta = {
        "currency": currency,
        "symbol": symbol,
        "instrumentType": kind,
        "exchangeTimezoneName": zone,
        "longName": f"{symbol} Ltd",
        "regularMarketTime": stamps[-1] + 3_600,
        "currentTradingPeriod": {"pre": session, "regular": session, "post": session},
        "dataGranularity": "1d",
        "priceHint": 2,
        "validRanges": ["1d", "5d", "1mo", "max"],
    }
    result = {
        "meta": meta,
        "timestamp": stamps,
        "events": {
            "dividends": {str(stamp): {"date": stamp, "amount": paid} for stamp, paid in events("Dividends")},
            "capitalGains": {str(stamp): {"date": stamp, "amount": paid} for stamp, paid in events("Capital Gains")},
            "splits": {
                str(stamp): {"date": stamp, "numerator": ratio, "denominator": 1, "splitRatio": f"{ratio}:1"}
                for stamp, ratio in events("Stock Splits")
            },
        },
        "indicators": {
            "quote": [{name.lower(): column(name) for name in ("Open", "High", "Low", "Close", "Volume")}],
            "adjclose": [{"adjclose": column("Adj Close")}],
        },
    }
    return {"chart": {"result": [result], "error": None}}


class FakeYahoo(Loopback):
    def __init__(self):
        self.charts, self.searches = {}, {}
        self.profiles, self.members = {}, {}  # modules by symbol; market values by industry or sector key
        self.statements = {}  # replies of the time series, by symbol
        self.downloads = []  # the symbol of each request for bars
        self.failures = []  # replies to give first, as (status, body)
        self.always = None
        self.delay = 0
        super().__init__()

    def respond(self, path, headers, body):
        url = urlsplit(path)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        if "/finance/" not in url.path:
            return 200, "crumb"
        if self.always or self.failures:
            return self.always or self.failures.pop(0)
        if url.path.endswith("/search"):
            return 200, self.searches.get(query["q"], {"quotes": []})
        symbol = unquote(url.path.rpartition("/")[2])
        if "/quoteSummary/" in url.path:
            modules = self.profiles.get(symbol)
            return (200, {"quoteSummary": {"result": [modules]}}) if modules else (404, NOT_FOUND)
        if "/timeseries/" in url.path:
            return 200, self.statements.get(symbol, {"timeseries": {"result": []}})
        if "/industries/" in url.path or "/sectors/" in url.path:
            companies = [
                {"symbol": each, "marketCap": {"raw": cap}} for each, cap in self.members.get(symbol, {}).items()
            ]
            return 200, {"data": {"topCompanies": companies}}
        if symbol not in self.charts:
            return 404, NOT_FOUND
        if "period1" in query:
            self.downloads.append(symbol)
            self.stopping.wait(self.delay)
        return 200, self.charts[symbol]
