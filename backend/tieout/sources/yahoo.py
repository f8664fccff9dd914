"""Yahoo Finance behind the disk cache: when a stored history will do, and which of its bars are finished."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta
from types import ModuleType
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

import numpy as np

from tieout.domain import symbols
from tieout.domain.errors import MissingData
from tieout.domain.facts import Listing
from tieout.domain.notices import Notice
from tieout.domain.replies import SourceInfo
from tieout.english.directory import listing_of
from tieout.sources.cache import Entry, Served
from tieout.sources.fetched import DAY, FRESH_WHEN_MISSING, HOUR, MINUTE, Fetched, from_the_cache
from tieout.sources.history import History, LiveBar, Note
from tieout.sources.memo import Memo
from tieout.sources.pacing import Pacer
from tieout.sources.profile import Member, Profile
from tieout.sources.repair import repaired
from tieout.sources.storage import Storage

if TYPE_CHECKING:
    from tieout.sources.accounts import Accounts

FRESH_WHILE_TRADING = MINUTE
FRESH_WHILE_CLOSED = HOUR
FRESH_FOR_THE_PAST = 30 * DAY  # Yahoo does correct old bars, though rarely
SETTLING = 20 * MINUTE  # the closing auction, and delayed quotes
LONG_WEEKEND = timedelta(days=5)
RECENT = timedelta(days=14)  # within which Yahoo may still fill in a day that it left out
_KINDS: dict[str | None, symbols.Kind] = {
    "ETF": "fund", "MUTUALFUND": "fund", "INDEX": "index", "CRYPTOCURRENCY": "crypto", "CURRENCY": "currency",
    "FUTURE": "commodity",
}  # fmt: skip


def new_pacer() -> Pacer:
    return Pacer(0.2, burst=10, most_a_second=10, back_off=(0.5, 1.5), refusals={"rate_limited": MINUTE}, probes=True)


class Yahoo:
    name = "Yahoo Finance"
    remote = True

    def __init__(self, storage: Storage, pacer: Pacer | None = None, clock: Callable[[], float] = time.time) -> None:
        self._cookie_folder = storage.yfinance_folder
        self._cache = storage.cache("yahoo")
        self.pacer = (pacer or new_pacer()).shared_through(storage, "yahoo", clock)  # its headlines keep the same
        self._clock = clock
        self._histories: Memo[History] = Memo(1_000_000, lambda history: len(history.days))

    def info(self) -> SourceInfo:
        return SourceInfo(name=self.name)

    def history(self, symbol: str, as_of: date) -> History:
        served = self._cache.get(
            f"prices-{symbol}", lambda entry: self._is_fresh(symbol, entry, as_of), lambda: self._prices(symbol)
        )
        entry = served.entry
        if "unknown" in entry.about:
            raise served.stale_because or MissingData("unknown_symbol", entry.about["unknown"])
        history = self._history(symbol, entry)
        warnings = self._warnings(f"the prices of {symbol} come", served)
        notes = tuple(Note(each.message, code=each.code) for each in warnings)
        live = replace(history.live, current=False) if history.live and served.stale_because else history.live
        return replace(history, notes=notes + history.notes, live=live)

    def search(self, query: str) -> list[Listing]:
        query = " ".join(query.casefold().split())[:24]
        served = self._recent(f"search-{query}", 7 * DAY, lambda client: client.search(query))
        return [
            Listing(symbol=symbol, name=name, kind=_KINDS.get(quote["quoteType"], "equity"))
            for quote in served.entry.about["quotes"]
            if symbols.is_symbol(symbol := str(quote["symbol"])) and quote["quoteType"] != "OPTION"
            if (name := symbols.tidy_name(quote["longname"] or quote["shortname"] or symbol))
        ]

    def profile(self, symbol: str) -> Profile:
        served = self._recent(f"profile-{symbol}", HOUR, lambda client: client.profile(symbol))
        warnings = self._warnings(f"the profile of {symbol} comes", served)
        return Profile(served.entry.about, date.fromtimestamp(served.entry.fetched), warnings)

    def statements(self, symbol: str) -> "Fetched[Accounts]":
        from tieout.sources.accounts import Accounts, yahoo_types

        served = self._recent(f"statements-{symbol}", DAY, lambda client: client.statements(symbol, yahoo_types()))
        warnings = self._warnings(f"the statements of {symbol} come", served)
        return Fetched(Accounts.from_yahoo(served.entry.about), warnings)

    def members(self, group: str, key: str) -> list[Member]:
        served = self._recent(f"{group}-{key}", DAY, lambda client: client.members(group, key))
        return [Member(*each) for each in served.entry.about["members"]]

    def _recent(self, key: str, seconds: float, request: Callable[[ModuleType], Entry]) -> Served:
        return self._cache.get(
            key, lambda entry: 0 <= self._clock() - entry.fetched < seconds, lambda: self._download(request)
        )

    def _download(self, request: Callable[[ModuleType], Entry]) -> Entry:
        from tieout.sources import yahoo_client

        entry = yahoo_client.ask(self.pacer, self._cookie_folder, lambda: request(yahoo_client))
        return replace(entry, fetched=self._clock())

    def _prices(self, symbol: str) -> Entry:
        try:
            return self._download(lambda client: client.prices(symbol))
        except MissingData as error:
            return Entry(self._clock(), {"unknown": error.message})

    def _is_fresh(self, symbol: str, entry: Entry, as_of: date) -> bool:
        now, about = self._clock(), entry.about
        age = now - entry.fetched
        if age < 0 or "unknown" in about:
            return 0 <= age < FRESH_WHEN_MISSING
        if age >= FRESH_WHEN_MISSING and self._lacks_a_recent_day(symbol, entry, as_of):
            return False
        # Later splits and dividends are undone for a past cutoff, so they cannot change what it shows.
        if as_of < _exchange_time(entry, entry.fetched - SETTLING).date():
            return age < FRESH_FOR_THE_PAST
        opens, closes = about["opens"], about["closes"]
        traded_since = opens and closes and entry.fetched < closes + SETTLING and now >= opens
        return age < (FRESH_WHILE_TRADING if traded_since else FRESH_WHILE_CLOSED)

    def _lacks_a_recent_day(self, symbol: str, entry: Entry, as_of: date) -> bool:
        try:
            history = self._history(symbol, entry)
        except MissingData:
            return True
        fetched, last = _exchange_time(entry, entry.fetched).date(), history.day(-1)
        due = history.calendar.sessions(last, min(as_of, fetched - timedelta(days=1)))
        is_behind = last > fetched - RECENT and (due > history.days[-1]).any()
        return bool(is_behind or len(history.missing_in(fetched - RECENT, as_of)))

    def _history(self, symbol: str, entry: Entry) -> History:
        key = (symbol, entry.fetched)
        return self._histories.get(key) or self._histories.put(key, self._repaired(symbol, entry))

    def _repaired(self, symbol: str, entry: Entry) -> History:
        about, columns = entry.about, _with_the_last_close(entry)
        days, known = columns.pop("days"), listing_of(symbol)
        listing = Listing(
            symbol=symbol,
            name=known.name if known.name != symbol else symbols.tidy_name(about["name"] or symbol),
            kind="rate" if known.kind == "rate" else _KINDS.get(about["type"], "equity"),
            currency=about["currency"] or known.currency,
        )
        history = repaired(listing, self.name, days, columns, _is_unfinished(entry, days[-1].item()))
        if len(history.days) < 2 or not _is_unfinished(entry, history.day(-1)):
            return history
        stamp = _exchange_time(entry, about["last_trade"] or entry.fetched)
        live = LiveBar(history.day(-1), float(history.columns["close"][-1]), stamp.strftime("%H:%M %Z"))
        return replace(history, live=live)

    def _warnings(self, what: str, served: Served) -> tuple[Notice, ...]:
        if not served.stale_because:
            return served.warnings
        cause = "is refusing requests" if served.stale_because.code == "rate_limited" else "could not be reached"
        stale = Notice(f"Yahoo {cause}, so {what} {from_the_cache(served.entry, self._clock())}.", "stale_cache")
        return (*served.warnings, stale)


def _with_the_last_close(entry: Entry) -> dict[str, np.ndarray]:
    """The last session often has a null close or no row, while the reply gives its last trade apart from the rows."""
    about, columns = entry.about, dict(entry.arrays)
    close, day = columns["close"], columns["days"][-1].item()
    # A mutual fund's last price may bear the next day's stamp.
    if about.get("last_price") and about["last_trade"] and about["type"] != "MUTUALFUND":
        traded = _exchange_time(entry, about["last_trade"]).date()
        if about["type"] in ("EQUITY", "ETF", "INDEX") and day < traded <= day + LONG_WEEKEND:
            blank = {"days": np.datetime64(traded)}
            columns = {name: np.append(values, blank.get(name, np.nan)) for name, values in columns.items()}
            close, day = columns["close"], traded
        if np.isnan(close[-1]) and traded == day:
            return columns | {
                name: np.append(columns[name][:-1], about["last_price"]) for name in ("close", "adjusted")
            }
    has_not_traded = len(close) > 1 and (np.isnan(close[-1]) or (close[-1] == close[-2] and not columns["volume"][-1]))
    if has_not_traded and _is_unfinished(entry, day):  # its close is not missing: there is none yet
        return {name: values[:-1] for name, values in columns.items()}
    return columns


def _is_unfinished(entry: Entry, last_day: date) -> bool:
    opens, closes = entry.about["opens"], entry.about["closes"]
    if not (opens and closes):
        return last_day >= _exchange_time(entry, entry.fetched).date()
    return bool(entry.fetched < closes + SETTLING and last_day >= _exchange_time(entry, closes - 1).date())


def _exchange_time(entry: Entry, seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, ZoneInfo(entry.about["zone"]))
