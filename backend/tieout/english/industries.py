"""The shipped table of industries, and which listings belong to one issuer."""

import re
from functools import cache
from typing import NamedTuple

from tieout.domain.facts import Listing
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


def class_named(text: str) -> tuple[re.Match[str], tuple[str, ...]] | None:
    """In "bank stocks" or "the banks", those words, and how the names of the class's industries or sector begin."""
    for words, starts in data_file("nicknames.toml")["classes"].items():
        spelt = words.replace(" | ", "|")
        if match := re.search(
            rf"\b(?:{spelt})(?:s\b|(?= (?:stocks?|compan(?:y|ies)|names|shares|sector|holdings)\b))", text, re.I
        ):
            return match, tuple(starts.split(" | "))
    return None


def is_in_class(listing: Listing, starts: tuple[str, ...]) -> bool:
    names = ["Funds"] if listing.kind == "fund" else placing_of(listing) or ()
    return any(name and name.startswith(starts) for name in names)
