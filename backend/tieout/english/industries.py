"""The shipped table of industries, and which listings belong to one issuer."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from tieout.domain.facts import Listing
from tieout.domain.limits import MAX_HOLDINGS, MAX_SYMBOLS
from tieout.english import directory
from tieout.english.words import data_file, name_key


class Placing(NamedTuple):
    industry: str
    sector: str | None


@cache
def _table() -> dict[str, Placing]:
    return {
        symbol: Placing(industry, sector)
        for sector, industries in data_file("industries.toml").items()
        for industry, symbols in industries.items()
        for symbol in symbols.split()
    }


@cache
def _by_issuer() -> dict[str, Placing]:
    return {issuer_of(directory.listing_of(symbol)): placing for symbol, placing in _table().items()}


def issuer_of(listing: Listing) -> str:
    """Share classes, receipts and home listings bear one name."""
    known = None if listing.invented else directory.entry(listing.symbol)
    return name_key(known.name if known else listing.name)


def placing_of(listing: Listing) -> Placing | None:
    """A data folder's own word comes before the table's."""
    if listing.industry:
        return Placing(listing.industry, listing.sector)
    if listing.invented or listing.kind != "equity":
        return None
    return _table().get(listing.symbol) or _by_issuer().get(issuer_of(listing))


def listed_symbols() -> list[str]:
    return list(_table())


@cache
def classes() -> dict[str, tuple[str, ...]]:
    """By each word for a class, how the names of its industries or sector begin."""
    table = data_file("nicknames.toml")["classes"]
    return {word: tuple(starts.split(" | ")) for words, starts in table.items() for word in words.split(" | ")}


def is_in_class(listing: Listing, starts: tuple[str, ...]) -> bool:
    names = ["Funds"] if listing.kind == "fund" else placing_of(listing) or ()
    return any(name and name.startswith(starts) for name in names)


def members_of(words: str, held: Sequence[Listing]) -> list[str]:
    """Of a class such as "banks": all that a data folder holds, and with no folder the largest."""
    if not (starts := classes().get(words.lower()) or classes().get(words.lower().removesuffix("s"))):
        return []
    known = held or map(directory.listing_of, sorted(_table(), key=directory.rank_of))
    return [each.symbol for each in known if is_in_class(each, starts)][: MAX_HOLDINGS if held else MAX_SYMBOLS]
