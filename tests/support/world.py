"""Yahoo, the SEC, GDELT and a model as one stand-in, with as many invented companies as are wanted.

Each company is one of the demo's four under a name, a CIK and a price of its own. Its dates are moved forward by
whole weeks to end within the last week, so that a brief of today asks every source.
"""

import gzip
import json
import random
import re
import threading
import time
from collections import Counter
from contextlib import nullcontext
from datetime import UTC, date, datetime, timedelta
from functools import cache
from itertools import islice, product
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from support.loopback import Loopback, Raw
from support.models import chat_completion, plain_answer, plan
from support.news import news_page, story
from support.sec import CONTACT, ticker_table
from support.yahoo import NOT_FOUND, chart_body, rows_of
from tieout.settings import SAMPLE_FOLDER

ORIGINALS = ("ZORV", "PEMV", "DRUV", "QUOR")  # in the order of their CIKs
FIRST_ORIGINAL_CIK, FIRST_CIK = 9_900_000_001, 9_910_000_000
INDUSTRY_SIZE = 7  # a company and its six peers
SHIFT = timedelta(weeks=(date.today() - date(2013, 3, 2)).days // 7)
PRICES = ("Open", "High", "Low", "Close", "Adj Close")
_LETTERS = "BCDFGHJKLMNPRSTVW"


class World(Loopback):
    """`latency` is added to every reply. With `faults = {"sec": {"stall": 50}}` the SEC's every 50th reply stalls.

    The other faults are "429" and "rubbish". The model answers only while `model_gate` is set.
    """

    protocol = "HTTP/1.1"

    def __init__(self, companies, latency=0.0):
        self.symbols = ["QZ" + "".join(each) for each in islice(product(_LETTERS, repeat=2), companies)]
        self.latency, self.model_latency = latency, None
        self.faults, self.faults_given = {}, Counter()
        self.one_at_a_time = False
        self.asked, self.model_gate = Counter(), threading.Event()
        self.model_gate.set()
        self.calls = []  # the service, the path, and when it arrived and was answered
        self._counting, self._turn, self._bodies = threading.Lock(), threading.Lock(), {}
        super().__init__()

    def environment(self):
        """With it a process reaches this server in place of every service, and nothing else."""
        services = {f"TEST_{name}_URL": self.url for name in ("YAHOO", "SEC", "GDELT", "NEWSAPI", "WORLD_BANK")}
        return services | {
            "PYTHONPATH": str(Path(__file__).with_name("redirect")),
            "TIEOUT_SEC_CONTACT": CONTACT,
            "TIEOUT_EMBEDDINGS": "off",
            "TIEOUT_OPENAI_URL": self.url,
            "OPENAI_API_KEY": "stand-in",
        }

    def last_close(self, symbol):
        return round(float(_rows(self._original(symbol))[-1]["Close"]) * self._scale(symbol), 2)

    def prepare(self):
        """Builds the large replies, so that a measure does not count the building."""
        for symbol in (*self.symbols, "SPY"):
            self._chart(symbol)
        for place in range(len(self.symbols)):
            self._filer_file("companyfacts", place)

    def respond(self, path, headers, body):
        url, arrived = urlsplit(path), time.monotonic()
        service, answer = self._route(url.path)
        with self._counting:
            self.asked[service] += 1
            fault = self._fault(service)
        with self._turn if self.one_at_a_time else nullcontext():
            self.stopping.wait(self.model_latency if service == "model" and self.model_latency else self.latency)
            reply = fault or answer(unquote(url.path), dict(parse_qsl(url.query)), body)
        self.calls.append((service, url.path, arrived, time.monotonic()))
        return reply

    def _route(self, path):
        if path.endswith("/chat/completions"):
            return "model", self._model
        if path.startswith(("/files/", "/api/xbrl/", "/submissions/", "/Archives/")):
            return "sec", self._sec
        return ("gdelt", self._gdelt) if path.startswith("/api/v2/") else ("yahoo", self._yahoo)

    def _fault(self, service):
        for kind, every in self.faults.get(service, {}).items():
            if self.asked[service] % every == 0:
                self.faults_given[service, kind] += 1
                return {
                    "429": (429, "Too Many Requests"),
                    "stall": (200, Raw(fault="stalled")),
                    "rubbish": (200, random.Random(0).randbytes(2_000)),
                }[kind]
        return None

    def _model(self, path, query, body):
        asked = next(turn["content"] for turn in json.loads(body)["messages"] if turn["role"] == "user")
        self.model_gate.wait(60)
        if not asked.startswith("{"):
            return 200, chat_completion(plan())
        return 200, chat_completion(plain_answer(json.loads(asked)))

    def _gdelt(self, path, query, body):
        return 200, {}

    def _yahoo(self, path, query, body):
        if b"FinanceTickerListNews" in body:
            symbol = re.search(rb"QZ[A-Z]{2}", body)
            return 200, news_page(_stories(symbol[0].decode()) if symbol else [], None)
        if "/finance/" not in path:
            return 200, "crumb"
        name = path.rpartition("/")[2]
        if name == "search":
            return 200, {"quotes": [], "news": []}
        if "/industries/" in path or "/sectors/" in path:
            members = [each for each in self.symbols if self._industry(each) == name]
            top = [{"symbol": each, "marketCap": {"raw": self._size(each)}} for each in members]
            return 200, {"data": {"topCompanies": top}}
        if "/timeseries/" in path:
            return 200, {"timeseries": {"result": []}}
        if "/quoteSummary/" in path and name in self.symbols:
            return 200, {"quoteSummary": {"result": [self._profile(name)]}}
        if "/chart/" in path and name in (*self.symbols, "SPY", "^GSPC"):
            return 200, self._chart(name)
        return 404, NOT_FOUND

    def _sec(self, path, query, body):
        if path.startswith("/files/"):
            ciks = {symbol: FIRST_CIK + place for place, symbol in enumerate(self.symbols)}
            return 200, ticker_table(ciks)["company_tickers.json"]
        place = int(re.search(r"\d{10}", path)[0]) - FIRST_CIK
        if not path.startswith("/Archives/"):
            return 200, self._filer_file(path.split("/")[-2], place)
        own, original = str(FIRST_CIK + place), str(FIRST_ORIGINAL_CIK + place % len(ORIGINALS))
        file = SAMPLE_FOLDER / "sec" / "filings" / f"{path.partition('/data/')[2].replace(own, original)}.gz"
        return (200, gzip.decompress(file.read_bytes())) if file.is_file() else (404, "<Error><Code>NoSuchKey</Code>")

    def _filer_file(self, folder, place):
        original = FIRST_ORIGINAL_CIK + place % len(ORIGINALS)
        text = _moved_file(folder, original).replace(str(original), str(FIRST_CIK + place))
        return text.replace(f'"{ORIGINALS[place % len(ORIGINALS)]}"', f'"{self.symbols[place]}"').encode()

    def _chart(self, symbol):
        if symbol not in self._bodies:
            scale, kind = self._scale(symbol), {"SPY": "ETF", "^GSPC": "INDEX"}.get(symbol, "EQUITY")
            rows = [
                row
                | {name: round(float(row[name]) * scale, 4 if name == "Adj Close" else 2) for name in PRICES}
                | {"Dividends": float(row.get("Dividends", 0)) * scale}
                for row in _rows(self._original(symbol))
            ]
            self._bodies[symbol] = json.dumps(chart_body(symbol, rows, kind=kind)).encode()
        return self._bodies[symbol]

    def _profile(self, symbol):
        soon, close = int(time.time()) + 30 * 86_400, self.last_close(symbol)
        ratings = {"period": "0m", "strongBuy": 4, "buy": 9, "hold": 6, "sell": 1, "strongSell": 0}
        return {
            "assetProfile": {"industry": "Cargo Airships", "industryKey": self._industry(symbol)},
            "summaryDetail": {"marketCap": self._size(symbol), "currency": "USD", "previousClose": close},
            "calendarEvents": {"earnings": {"earningsDate": [soon]}},
            "financialData": {
                "targetMeanPrice": close * 1.1,
                "numberOfAnalystOpinions": 20,
                "financialCurrency": "USD",
            },
            "recommendationTrend": {"trend": [ratings]},
            "majorHoldersBreakdown": {"insidersPercentHeld": 0.01, "institutionsPercentHeld": 0.64},
        }

    def _original(self, symbol):
        return ORIGINALS[self.symbols.index(symbol) % len(ORIGINALS)] if symbol in self.symbols else "^GSPC"

    def _scale(self, symbol):
        return 1 + self.symbols.index(symbol) / 100 if symbol in self.symbols else 1

    def _industry(self, symbol):
        return f"airships-{self.symbols.index(symbol) // INDUSTRY_SIZE}"

    def _size(self, symbol):
        return self.last_close(symbol) * _share_count(FIRST_ORIGINAL_CIK + ORIGINALS.index(self._original(symbol)))


def _moved(day):
    return str(date.fromisoformat(day) + SHIFT)


@cache
def _rows(symbol):
    return [row | {"Date": _moved(row["Date"])} for row in rows_of(SAMPLE_FOLDER / "prices" / f"{symbol}.csv.gz")]


@cache
def _moved_file(folder, cik):
    text = gzip.decompress((SAMPLE_FOLDER / "sec" / folder / f"CIK{cik}.json.gz").read_bytes()).decode()
    text = re.sub(r'(?<=")\d{4}-\d\d-\d\d(?=["T])', lambda day: _moved(day[0]), text)
    return re.sub(r'(?<="fy":)\d{4}', lambda year: str(int(year[0]) + round(SHIFT.days / 365.25)), text)


@cache
def _share_count(cik):
    facts = json.loads(_moved_file("companyfacts", cik))["facts"]
    return facts["dei"]["EntityCommonStockSharesOutstanding"]["units"]["shares"][-1]["val"]


def _stories(symbol):
    events = ("wins an order for heavy lifters", "opens a hangar", "names a finance chief")
    days = (datetime.now(UTC) - timedelta(days=age) for age in (3, 9, 20))
    return [story(f"{symbol} {event}", f"{day:%Y-%m-%d}T12:00") for event, day in zip(events, days, strict=True)]
