"""Yahoo's replies through yfinance, as cache entries or typed errors. Imported only when a download is needed."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import numpy as np
import yfinance as yf
from yfinance.data import YfData
from yfinance.exceptions import YFDataException, YFRateLimitError, YFTickerMissingError
from yfinance.scrapers.history import PriceHistory

from tieout.domain.errors import MissingData, SourceUnavailable
from tieout.domain.symbols import canonical_symbol, is_symbol
from tieout.sources.cache import Entry
from tieout.sources.pacing import Pacer
from tieout.sources.profile import number
from tieout.sources.yahoo_session import OFFLINE_REMEDY, PacedSession, current_pacer, rate_limited

TIMEOUT_SECONDS = 8
COLUMNS = {
    "Open": "open", "High": "high", "Low": "low", "Close": "close", "Adj Close": "adjusted", "Volume": "volume",
    "Dividends": "dividends", "Capital Gains": "gains", "Stock Splits": "splits",
}  # fmt: skip
HOST = "https://query2.finance.yahoo.com"
PROFILE_MODULES = (
    "assetProfile", "summaryDetail", "calendarEvents", "financialData", "defaultKeyStatistics", "earningsTrend",
    "earningsHistory", "recommendationTrend", "upgradeDowngradeHistory", "majorHoldersBreakdown",
    "institutionOwnership",
)  # fmt: skip
SERIES_A_REQUEST = 60  # some proxies drop a longer address
Result = TypeVar("Result")


def ask(pacer: Pacer, cookie_folder: Path, work: Callable[[], Result]) -> Result:
    """Runs a call of yfinance, with each of its requests paced."""
    _configure(cookie_folder)
    token = current_pacer.set(pacer)
    try:
        return pacer.call(work, paces_itself=True)
    finally:
        current_pacer.reset(token)


@cache
def _session() -> PacedSession:
    return PacedSession()


@cache
def _configure(folder: Path) -> None:
    YfData(session=_session())  # yfinance keeps one session for the whole process
    # By default yfinance turns a dead network and an unknown symbol alike into an empty table.
    yf.config.debug.hide_exceptions = False
    logging.getLogger("yfinance").setLevel(logging.CRITICAL)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        yf.set_tz_cache_location(str(folder))


def prices(symbol: str) -> Entry:
    """The whole daily history. A split or dividend rewrites all earlier bars, so there is no fetching only the new."""
    # Not a Ticker, which would double a first download's time with a request for the exchange's zone.
    ticker = PriceHistory(YfData(), symbol, "UTC")
    with translated(symbol):
        frame = ticker.history(period="max", auto_adjust=False, actions=True, keepna=True, timeout=TIMEOUT_SECONDS)
        if frame.empty:
            raise YFTickerMissingError(symbol, "no bars")
        meta = ticker.get_history_metadata()
        if meta.get("dataGranularity", "1d") != "1d":
            raise ValueError("the bars are not daily")
        session = (meta.get("currentTradingPeriod") or {}).get("regular") or {}
        about = {
            "name": meta.get("longName") or meta.get("shortName"),
            "type": meta.get("instrumentType"),
            "currency": meta.get("currency"),
            "zone": meta["exchangeTimezoneName"],
            "opens": _seconds(session.get("start")),
            "closes": _seconds(session.get("end")),
            "last_trade": _seconds(meta.get("regularMarketTime")),
            "last_price": number(meta.get("regularMarketPrice")),
        }
        arrays = {ours: frame[theirs].to_numpy(dtype=float) for theirs, ours in COLUMNS.items() if theirs in frame}
        # The index is in the exchange's own zone, so dropping the zone keeps the exchange's dates.
        days = frame.index.tz_localize(None).to_numpy().astype("datetime64[D]")
    order = np.unique(days, return_index=True)[1]
    return Entry(time.time(), about, {name: values[order] for name, values in (arrays | {"days": days}).items()})


def search(query: str) -> Entry:
    with translated(query):
        found = yf.Search(query, max_results=8, news_count=0, lists_count=0, timeout=TIMEOUT_SECONDS)
        if "quotes" not in found.response:
            raise ValueError("no list of quotes")
        fields = ("symbol", "longname", "shortname", "quoteType")
        return Entry(time.time(), {"quotes": [{key: each.get(key) for key in fields} for each in found.quotes]})


def profile(symbol: str) -> Entry:
    """One request, where yfinance's `info` makes three and mixes their units."""
    arguments = {"modules": ",".join(PROFILE_MODULES), "formatted": "false", "symbol": symbol}
    try:
        with translated(symbol):
            modules = _json(f"/v10/finance/quoteSummary/{quote(symbol)}", arguments)["quoteSummary"]["result"][0]
            return Entry(time.time(), {name: modules[name] for name in PROFILE_MODULES if name in modules})
    except MissingData:
        return Entry(time.time(), {})


def statements(symbol: str, types: list[str]) -> Entry:
    path = f"/ws/fundamentals-timeseries/v1/finance/timeseries/{quote(symbol)}"
    arguments = {"symbol": symbol, "period1": "1262304000", "period2": str(int(time.time()))}
    parts = [",".join(types[start : start + SERIES_A_REQUEST]) for start in range(0, len(types), SERIES_A_REQUEST)]
    with translated(symbol):
        found = [series for part in parts for series in _json(path, arguments | {"type": part})["timeseries"]["result"]]
    return Entry(time.time(), {"timeseries": {"result": found}})


def members(group: str, key: str) -> Entry:
    with translated(key):
        data = _json(f"/v1/finance/{group}/{quote(key, safe='')}", {"formatted": "true", "region": "US"})["data"]
        whole = number((data.get("overview") or {}).get("marketCap")) or 0
        found = [
            (
                canonical_symbol(symbol),
                number(each.get("marketCap")) or (number(each.get("marketWeight")) or 0) * whole or None,
            )
            for each in data.get("topCompanies") or ()
            if is_symbol(symbol := str(each.get("symbol", "")))
        ]
        return Entry(time.time(), {"members": found})


def _json(path: str, arguments: dict[str, str]) -> Any:
    """Through yfinance's session, which holds the cookie and the crumb."""
    return YfData().get_raw_json(f"{HOST}{path}", params=arguments, timeout=TIMEOUT_SECONDS)


def _seconds(moment: Any) -> float | None:
    return None if moment is None else float(moment.timestamp() if hasattr(moment, "timestamp") else moment)


@contextmanager
def translated(subject: str) -> Iterator[None]:
    try:
        yield
    except SourceUnavailable:
        raise
    except Exception as error:
        # yfinance remembers replies, bad ones too, which would make every retry fail alike.
        YfData.cache_get.cache_clear()
        raise _as_tieout_error(error, subject) from error


def _as_tieout_error(error: Exception, subject: str) -> Exception:
    status = getattr(getattr(error, "response", None), "status_code", None) or 0
    if isinstance(error, YFRateLimitError):
        return rate_limited()
    reason = getattr(error, "yahoo_reason", None) or "no data"
    if status == 404 or (isinstance(error, YFTickerMissingError) and "data" in reason.lower()):
        return MissingData(
            "unknown_symbol",
            f"Yahoo has no prices for {subject}: the symbol is unknown or delisted. Check its spelling, "
            "and add the exchange's suffix for a listing outside the US, as in VOD.L.",
        )
    if isinstance(error, OSError) and not isinstance(error, ValueError) and status < 400:
        return SourceUnavailable(
            "network",
            f"Yahoo cannot be reached ({type(error).__name__}). Check the connection or proxy. {OFFLINE_REMEDY}",
        )
    cause = (
        f"status {status}" if status >= 400 else "it says it is down" if isinstance(error, YFDataException) else None
    )
    return SourceUnavailable(
        "bad_reply", f"Yahoo's reply for {subject} was unusable ({cause or 'malformed'}). Try later. {OFFLINE_REMEDY}"
    )
