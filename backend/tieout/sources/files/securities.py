"""Maps a broker's spelling of a security to Yahoo's symbol. In doubt it gives none, never another company."""

import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from tieout.domain import symbols
from tieout.english import directory
from tieout.english.companies import LEGAL_FORMS
from tieout.english.words import data_file, fold, name_key, split

ISIN = re.compile(r"[A-Z]{2}[A-Z0-9]{9}\d")
US = ""  # the suffix of an American listing
WELL_KNOWN_RANK = 100
_CUSIP = re.compile(r"(?=.*\d.*\d.*\d)[A-Z0-9]{9}")
_VENUE_AFTER = re.compile(r"(?P<ticker>(?![A-Z][a-z])\S+?)(?:[ _](?P<venue>[A-Z]{2})(?: Equity|_EQ)?|\.(?P<us>US|us))")
_PAR_VALUE = re.compile(r"\b(?:ord(?:inary)?|com|dl|eo|usd|eur|gbp)[\s,.$£-]*\d.*", re.I)
# The directory holds the large listings in these currencies, so that a ticker's absence from it says something.
_COVERED = frozenset({"EUR", "GBP", "CHF", "SEK"})


@dataclass(frozen=True)
class Security:
    """What a row says of its holding."""

    written: str = ""
    name: str = ""
    exchange: str = ""
    isin: str = ""
    currency: str | None = None
    in_dollars: bool = False  # by a sign, which Canada and Australia use too
    is_a_coin: bool = False


def symbol_for(security: Security) -> str | None:
    """Yahoo's symbol for a row, by its symbol cell if any. Either cell may hold a name, or a name and a symbol."""
    text = (security.written or security.name).strip("'\"=* ")
    if bracketed := re.fullmatch(r"(.*)\(([A-Z^][A-Z0-9.:= -]{0,14})\)", text):
        text, security = bracketed[2], replace(security, written=bracketed[2], name=bracketed[1])
    ticker, venue = _ticker_and_venue(text)
    security = replace(security, exchange=venue or security.exchange)
    if not symbols.is_symbol(ticker) or ISIN.fullmatch(ticker.upper()) or _CUSIP.fullmatch(ticker):
        return _named_listing(replace(security, name=text)) or _named_listing(security)
    symbol = symbols.canonical_symbol(ticker)
    if len(symbol) > 3 and not directory.entry(symbol) and directory.entry(f"{symbol[:-1]}-{symbol[-1]}"):
        symbol = f"{symbol[:-1]}-{symbol[-1]}"
    if not venue and not symbols.time_zone_of(symbol) and _is_a_name(text, symbol, security):
        return _named_listing(replace(security, name=text)) or _named_listing(security)
    listing = _listing(symbol, security if security.written else replace(security, name=""))
    return listing if listing and re.search("[A-Z]", listing) else None


def by_name(name: str) -> str | None:
    """Only a whole name counts, less its legal form and class of share."""
    words, share_class = [word.low for word in split(_PAR_VALUE.sub("", name[:120]))], ""
    while words:
        found = directory.named(name_key(" ".join(words)))
        if found and len(found.symbols) == 1 and (found.whole or found.curated):
            return _of_class(found.symbols[0], share_class)
        if words[0] == "the":
            words.pop(0)
        elif (last := words.pop()) in ("a", "b", "c"):
            share_class = last.upper()
        elif last not in _ignored_name_words():
            break
    return None


@cache
def _markets() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("markets.toml").read_text(encoding="utf-8"))


@cache
def _ignored_name_words() -> frozenset[str]:
    return LEGAL_FORMS | frozenset(_markets()["names"]["trimmings"].split())


@cache
def _venues() -> dict[str, str]:
    more = {word: suffix for suffix, words in _markets()["venues"].items() for word in words.split()}
    return {**data_file("nicknames.toml")["venues"], **more}


def _venue_suffix(venue: str) -> str | None:
    words = f" {' '.join(word.low for word in split(venue[:80]))} "
    return next((suffix for word, suffix in _venues().items() if f" {word} " in words), None)


def _ticker_and_venue(text: str) -> tuple[str, str]:
    """LON:BA, BA:LON, BA LN Equity and BA. are all spellings of a ticker with its exchange."""
    venue, _, ticker = (part.strip() for part in text.rpartition(":"))
    if venue and _venue_suffix(venue) is None and _venue_suffix(ticker) is not None:
        venue, ticker = ticker, venue
    elif (after := _VENUE_AFTER.fullmatch(ticker)) and _venue_suffix(after["venue"] or after["us"]) is not None:
        venue, ticker = after["venue"] or after["us"], after["ticker"]
    elif re.fullmatch(r"[A-Z]{2}\.", ticker):
        venue = "london"
    return re.sub(r"^([A-Z]{1,6}) ([ABC])$", r"\1-\2", ticker.rstrip("./")), venue


def _is_a_name(text: str, symbol: str, security: Security) -> bool:
    """Whether a single word is a name, as Ford and TESLA are, and not a ticker."""
    named, is_listed = by_name(text), bool(directory.entry(symbol))
    is_a_word = not text.isupper() and not text.islower() and not text.isdigit()
    if security.written and security.name and not is_a_word:
        return not is_listed and len(text) > 4 and name_key(security.name).startswith(text.lower())
    if security.written and not is_listed and not named:
        return is_a_word and "." not in text
    if security.written and is_listed:
        return bool(is_a_word and named and directory.rank_of(named) < directory.rank_of(symbol))
    return is_a_word or bool(named and directory.rank_of(named) < directory.rank_of(symbol))


def _of_class(symbol: str, share_class: str) -> str | None:
    if not share_class:
        return symbol
    wanted = re.sub(r"(?:-[ABC])?(\.\w+)?$", rf"-{share_class}\1", symbol, count=1)
    return wanted if directory.entry(wanted) else symbol if share_class == "A" and "-" not in symbol else None


def _suffix(symbol: str) -> str:
    return symbol[symbol.index(".") :] if "." in symbol else US


def _currency_suffixes(currency: str | None) -> list[str]:
    return [f".{suffix}" for suffix, (own, _) in symbols.EXCHANGES.items() if symbols.whole_currency(own) == currency]


def _isin_suffix(security: Security) -> str | None:
    home: str | None = _markets()["countries"].get(security.isin[:2])
    return home


def _form_suffix(name: str) -> str | None:
    return next((suffix for word in split(name[:120]) if (suffix := _markets()["forms"].get(word.low))), None)


def _is_a_namesake(symbol: str, other: str) -> bool:
    """Whether two symbols belong to different issuers. One issuer's listings are adjacent in the directory."""
    return abs(directory.rank_of(symbol) - directory.rank_of(other)) > 1


def _named_listing(security: Security) -> str | None:
    """A name leads to an issuer. Its depositary receipts are not its shares, so the listing must fit the row too."""
    if not (symbol := by_name(security.name)) or not (found := directory.entry(symbol)):
        return None
    home = _isin_suffix(security)
    if security.isin and home is None:
        return symbol if found.kind == "equity" else None
    if home is not None:
        is_here = _suffix(symbol) == home or (_suffix(symbol) == US and security.currency == "USD")
        return symbol if is_here else directory.listing_at(symbol, home) if home else None
    venue, form = _venue_suffix(security.exchange), _form_suffix(security.name)
    if form and (other := directory.listing_at(symbol, form)) and _is_a_namesake(symbol, other):
        return symbol if security.in_dollars and found.name != directory.listing_of(other).name else other
    markets = [venue] if venue else _currency_suffixes(security.currency) if _suffix(symbol) == US else []
    return next((other for suffix in markets if (other := directory.listing_at(symbol, suffix))), symbol)


def _listing(symbol: str, security: Security) -> str | None:
    """Chooses the listing for a bare ticker, which can mean one company in New York and another in London."""
    if "." in symbol or symbols.kind_of(symbol) != "equity":
        return symbol
    coin = f"{symbol}-USD"
    if security.is_a_coin or (directory.entry(coin) and by_name(security.name) == coin):
        return coin
    if (venue := _venue_suffix(security.exchange)) is not None:
        return (symbol.zfill(4) if venue == ".HK" else symbol) + venue
    if _isin_suffix(security) == US:
        return symbol
    if directory.entry(coin) and not security.name:
        return None
    if fitting := _foreign_listings(symbol, security):
        return fitting[0] if len(fitting) == 1 else None
    return _guess_foreign_listing(symbol, security) or (symbol if _may_be_american(symbol, security) else None)


def _foreign_listings(symbol: str, security: Security) -> list[str]:
    """The directory's listings of this ticker that fit the row better than the American one does."""
    known = [each for suffix in symbols.EXCHANGES if directory.entry(each := f"{symbol}.{suffix}")]
    known = [each for each in known if not security.name or _bears_name(each, security.name)]
    named = by_name(security.name) or ""
    is_the_american = _bears_name(symbol, security.name) and not (named in known and _is_a_namesake(symbol, named))
    home, markets = _isin_suffix(security), _currency_suffixes(security.currency)
    if security.currency == "USD" or (security.in_dollars and not markets):
        known = [each for each in known if not is_the_american and _is_a_namesake(symbol, each)]
    fitting = [each for each in known if _suffix(each) == home] or [each for each in known if _suffix(each) in markets]
    if not fitting and security.name:
        form = _form_suffix(security.name)
        fitting = [e for e in known if not is_the_american or (_suffix(e) == form and _is_a_namesake(symbol, e))]
    return fitting


def _guess_foreign_listing(symbol: str, security: Security) -> str | None:
    """By the ISIN's country or the currency, where the directory does not know the listing."""
    is_the_american = _bears_name(symbol, security.name)
    home, markets = _isin_suffix(security), _currency_suffixes(security.currency)
    if home and (home in markets or not (security.currency or is_the_american)):
        return symbol + home
    is_american = is_the_american or (not security.name and directory.rank_of(symbol) < WELL_KNOWN_RANK)
    if markets and security.currency != "EUR" and not (security.currency in _COVERED and is_american):
        return symbol + markets[0]
    return None


def _may_be_american(symbol: str, security: Security) -> bool:
    if _bears_name(symbol, security.name):
        return True
    if by_name(security.name):
        return False
    if security.currency not in (None, "USD"):
        return not security.isin and not security.name and directory.rank_of(symbol) < WELL_KNOWN_RANK
    if not directory.entry(symbol):
        return True  # it can be taken for no other company, and the source of prices may know it
    # A remark such as "long-term pick", or a name in another script, says nothing against the ticker.
    words = security.name.split()[:2]
    is_named_otherwise = bool(re.match("[a-z]", fold(security.name))) and not any(map(str.islower, words))
    if security.exchange or (security.isin and is_named_otherwise):
        return False
    return security.currency == "USD" or (not security.isin and (security.in_dollars or not is_named_otherwise))


def _bears_name(symbol: str, name: str) -> bool:
    """Brokers shorten names, so the first word, the initials or two other words are enough."""
    if not name or not (found := directory.entry(symbol)):
        return False
    named = by_name(name)
    if named == symbol or name.upper() == symbol:
        return True
    ours, theirs = (
        [w.low for w in split(text[:120]) if w.low not in _ignored_name_words()] for text in (found.name, name)
    )
    if not ours or not theirs:
        return False
    if named:
        return name_key(directory.listing_of(named).name) == name_key(found.name) or ours[0] == theirs[0]
    initials = "".join(word[0] for word in theirs).upper()
    return (
        ours[0] in theirs
        or theirs[0] in ours
        or (len(theirs[0]) > 4 and ours[0].startswith(theirs[0]))
        or (len(symbol) > 2 and initials.startswith(symbol))
        or len(set(ours) & set(theirs)) > 1
    )
