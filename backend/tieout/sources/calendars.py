"""The days on which a listing trades. Exchanges' holidays come from the `holidays` library."""

from dataclasses import dataclass
from datetime import date
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tieout.domain.facts import Listing
from tieout.engine.maths.series import Days

NEW_YORK = "XNYS"
# By Yahoo's suffix. Exchanges whose closures the library lists only in part, such as Taiwan's and Brazil's, are left
# out: each closure that it lacks would pass for a missing price.
_EXCHANGES = {
    suffix: code
    for suffixes, code in (
        ("L", "XLON"), ("DE", "XETR"), ("PA AS BR LS", "ENX"), ("SW", "XSWX"), ("ST", "XSTO"), ("CO", "XCSE"),
        ("HE", "XHEL"), ("WA", "XWAR"), ("VI", "XWBO"), ("IS", "XIST"), ("TO V", "XTSE"), ("MX", "XMEX"),
        ("T", "XJPX"), ("HK", "XHKG"), ("SS SZ", "XSHG"), ("KS KQ", "XKRX"), ("SI", "XSES"), ("AX", "XASX"),
        ("NZ", "XNZE"), ("NS BO", "XNSE"),
    )
    for suffix in suffixes.split()
} | {
    "^FTSE": "XLON", "^GDAXI": "XETR", "^FCHI": "ENX", "^AEX": "ENX", "^SSMI": "XSWX", "^N225": "XJPX",
    "^HSI": "XHKG", "^GSPTSE": "XTSE", "^AXJO": "XASX", "^NSEI": "XNSE", "^BSESN": "XNSE",
}  # fmt: skip
_UNLISTED_CLOSURES = {"XJPX": ["2020-10-01"], "XNSE": ["2024-01-22", "2024-05-20", "2024-11-20"]}
_KNOWN_FROM = {"XNSE": 2020}  # before that the library lacks its election days


@dataclass(frozen=True, eq=False)
class Calendar:
    """A market's trading days. Holidays before `exact_from` are unknown, so a gap there may be one."""

    days: np.busdaycalendar
    exact_from: date = date.max

    def is_session(self, days: Days) -> NDArray[np.bool_]:
        return np.is_busday(days, busdaycal=self.days)

    def sessions(self, first: date, last: date) -> Days:
        days = np.arange(np.datetime64(first), np.datetime64(last) + 1)
        return days[self.is_session(days)]


WEEKDAYS = Calendar(np.busdaycalendar())
EVERY_DAY = Calendar(np.busdaycalendar("1111111"), date.min)


def calendar_of(listing: Listing) -> Calendar:
    if listing.kind == "crypto":
        return EVERY_DAY
    if listing.kind not in ("equity", "fund", "index"):
        return WEEKDAYS
    if code := _EXCHANGES.get(listing.symbol.rpartition(".")[2] if "." in listing.symbol else ""):
        return exchange_calendar(code)
    if listing.kind == "index" and listing.symbol in _EXCHANGES:
        return exchange_calendar(_EXCHANGES[listing.symbol])
    is_american = listing.currency == "USD" or (listing.currency is None and listing.kind != "index")
    return exchange_calendar(NEW_YORK) if is_american and "." not in listing.symbol else WEEKDAYS


@cache
def exchange_calendar(code: str) -> Calendar:
    import holidays

    first = max(holidays.financial_holidays(code).start_year, _KNOWN_FROM.get(code, 1970))
    closed = holidays.financial_holidays(code, years=range(first, date.today().year + 2))
    days = np.array([*closed, *_UNLISTED_CLOSURES.get(code, ())], "datetime64[D]")
    return Calendar(np.busdaycalendar(holidays=days), date(first, 1, 1))


@cache
def half_days(code: str, year: int) -> frozenset[date]:
    import holidays

    return frozenset(holidays.financial_holidays(code, years=year, categories=holidays.HALF_DAY))
