"""Symbols as Yahoo spells them, and what a symbol alone tells about its listing."""

import re
from typing import Literal

from tieout.domain.errors import InvalidRequest
from tieout.domain.limits import MAX_HOLDINGS, MAX_SYMBOLS, printable_line

Kind = Literal["equity", "fund", "index", "rate", "crypto", "currency", "commodity", "composite", "economy", "part"]
DEFAULT_BENCHMARKS = ("SPY", "^GSPC")

_SYMBOL = re.compile(r"\^?[A-Z0-9][A-Z0-9&_]{0,14}(?:[.-][A-Z0-9]{1,6}){0,3}(?:=[XF])?")
# After a dot, F, L, T and V are exchanges. Any other lone letter is a share class.
_SHARE_CLASS = re.compile(r"([A-Z]{1,5})[./]([A-EG-KM-SUW-Z])")
_COIN = re.compile(r"[A-Z0-9]+-(USD|EUR|GBP|JPY|CAD|AUD)")

# Suffix: currency and time zone.
EXCHANGES = {
    suffix: (currency, zone)
    for suffixes, currency, zone in (
        ("AS BE BR DE DU F HM MC MI MU PA SG VI", "EUR", "Europe/Berlin"), ("AT HE", "EUR", "Europe/Helsinki"),
        ("IR LS", "EUR", "Europe/Lisbon"), ("L", "GBp", "Europe/London"), ("SW", "CHF", "Europe/Zurich"),
        ("ST", "SEK", "Europe/Stockholm"), ("CO", "DKK", "Europe/Copenhagen"), ("OL", "NOK", "Europe/Oslo"),
        ("WA", "PLN", "Europe/Warsaw"), ("IS", "TRY", "Europe/Istanbul"), ("TO V NE CN", "CAD", "America/Toronto"),
        ("SA", "BRL", "America/Sao_Paulo"), ("MX", "MXN", "America/Mexico_City"), ("T", "JPY", "Asia/Tokyo"),
        ("HK", "HKD", "Asia/Hong_Kong"), ("SS SZ", "CNY", "Asia/Shanghai"), ("NS BO", "INR", "Asia/Kolkata"),
        ("KS KQ", "KRW", "Asia/Seoul"), ("TW TWO", "TWD", "Asia/Taipei"), ("SI", "SGD", "Asia/Singapore"),
        ("JK", "IDR", "Asia/Jakarta"), ("BK", "THB", "Asia/Bangkok"), ("KL", "MYR", "Asia/Kuala_Lumpur"),
        ("TA", "ILA", "Asia/Jerusalem"), ("SR", "SAR", "Asia/Riyadh"), ("JO", "ZAc", "Africa/Johannesburg"),
        ("AX", "AUD", "Australia/Sydney"), ("NZ", "NZD", "Pacific/Auckland"),
    )
    for suffix in suffixes.split()
}  # fmt: skip
# Listings quoted in hundredths of a currency.
MINOR_CURRENCIES = {"GBp": "GBP", "ZAc": "ZAR", "ILA": "ILS", "USX": "USD"}
MADE_OF_OTHERS = ("composite", "part")  # their data is that of listings, and needs no caveat of its own
UNLISTED = frozenset({"composite", "economy", "part"})  # the kinds of subject that have a name and no ticker
PORTFOLIO, CASH, PEERS_SUFFIX = "PORTFOLIO", "UNINVESTED_CASH", ":PEERS"  # subjects that are no listing
COMPS_MEDIAN = "COMPS" + PEERS_SUFFIX
RATES = frozenset({"^IRX", "^FVX", "^TNX", "^TYX"})
_INDEX_CURRENCIES = {
    symbol: currency
    for symbols, currency in (
        ("^GSPC ^SP500TR ^DJI ^IXIC ^NDX ^RUT ^SOX", "USD"), ("^GDAXI ^FCHI ^STOXX50E ^STOXX ^IBEX ^AEX", "EUR"),
        ("^FTSE", "GBP"), ("^SSMI", "CHF"), ("^N225", "JPY"), ("^HSI", "HKD"), ("^NSEI ^BSESN", "INR"),
        ("^GSPTSE", "CAD"), ("^AXJO", "AUD"),
    )
    for symbol in symbols.split()
}  # fmt: skip
# Indices whose level already holds the dividends.
TOTAL_RETURN_INDICES = frozenset({"^SP500TR", "^GDAXI", "^MDAXI", "^SDAXI", "^TECDAX", "^RUTTR", "^BVSP"})


def canonical_symbol(text: str) -> str:
    """BRK.B and brk-b give BRK-B; VOD.L keeps its dot. What comes out is safe in a path, a URL or a prompt."""
    symbol = text.strip().removeprefix("$").upper()
    if share_class := _SHARE_CLASS.fullmatch(symbol):
        symbol = "-".join(share_class.groups())
    if not text.isascii() or len(symbol) > 20 or not _SYMBOL.fullmatch(symbol):
        raise InvalidRequest(
            "bad_symbol",
            f"{text!a:.40} is not a symbol. Write it as Yahoo does, such as AAPL, BRK-B, VOD.L, ^GSPC or BTC-USD; "
            "search_symbols finds the symbol for a name.",
        )
    return symbol


def is_symbol(text: str) -> bool:
    try:
        canonical_symbol(text)
    except InvalidRequest:
        return False
    return True


def tidy_name(name: str) -> str:
    """A name from a file or a vendor, as one short printable line."""
    return printable_line(name)[:80]


def check_symbol_count(count: int) -> None:
    if count > MAX_SYMBOLS:
        raise InvalidRequest(
            "too_many_symbols", f"That is {count} symbols, and the limit is {MAX_SYMBOLS}. Ask in smaller groups."
        )


def check_holding_count(count: int) -> None:
    if count > MAX_HOLDINGS:
        raise InvalidRequest(
            "too_many_holdings", f"That is {count:,} holdings, and the limit is {MAX_HOLDINGS}. Leave out the smallest."
        )


def whole_currency(currency: str | None) -> str | None:
    """Pounds for pence."""
    return MINOR_CURRENCIES.get(currency or "", currency)


def kind_of(symbol: str) -> Kind:
    if symbol.startswith("^"):
        return "rate" if symbol in RATES else "index"
    if symbol.endswith(("=X", "=F")):
        return "currency" if symbol.endswith("X") else "commodity"
    return "crypto" if _COIN.fullmatch(symbol) else "equity"


def currency_of(symbol: str) -> str | None:
    """The currency that the symbol's own spelling implies, if it implies one."""
    if coin := _COIN.fullmatch(symbol):
        return coin[1]
    if symbol.endswith("=X"):
        return symbol[-5:-2]
    return _INDEX_CURRENCIES.get(symbol) or _exchange(symbol)[0]


def time_zone_of(symbol: str) -> str | None:
    return {"crypto": "UTC", "currency": "Europe/London"}.get(kind_of(symbol)) or _exchange(symbol)[1]


def _exchange(symbol: str) -> tuple[str | None, str | None]:
    return EXCHANGES.get(symbol.rpartition(".")[2], (None, None)) if "." in symbol else (None, None)
