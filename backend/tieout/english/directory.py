"""The company directory: every listing that ships with Tieout, and the names that lead to each."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, cast, get_args

from tieout.domain import symbols
from tieout.domain.facts import Listing
from tieout.english.words import data_file, loaded_once, name_key, packed_lines

# A rank is a place in order of size; 0 is the largest.
UNRANKED = 100_000
CURATED_RANK = 300
SPELLING_RANK = 3_000  # slips are mended only towards companies that people are likely to mean


class Entry(NamedTuple):
    name: str
    kind: symbols.Kind
    currency: str | None
    rank: int


@dataclass(frozen=True)
class Name:
    """What a name leads to: one symbol, a group, several rivals for it, or nothing that is listed."""

    symbols: tuple[str, ...]
    whole: bool = True  # False for a shortened form
    curated: bool = False
    plain_word: bool = False  # curated, but also an ordinary word
    former: bool = False
    group: bool = False
    unlisted: str | None = None


@loaded_once
def _curated() -> dict[str, tuple[symbols.Kind, list[str]]]:
    tables = data_file("nicknames.toml")
    return {
        symbol: (kind, [name.strip() for name in names.split("|")])
        for kind in cast(tuple[symbols.Kind, ...], get_args(symbols.Kind))
        for symbol, names in tables.get(kind, {}).items()
    }


@loaded_once
def _rows() -> dict[str, str]:
    """Each symbol's rank and name, left unsplit: few are ever looked at."""
    return dict(line.split("\t", 1) for line in packed_lines("listings.tsv.gz"))


@lru_cache(maxsize=20_000)
def entry(symbol: str) -> Entry | None:
    rank, _, name = _rows().get(symbol, "").partition("\t")
    kind = symbols.kind_of(symbol)
    if symbol in _curated():
        kind, names = _curated()[symbol]
        name, rank = names[0].lstrip("?"), str(min(int(rank or UNRANKED), CURATED_RANK))
    if not name:
        return None
    currency = symbols.currency_of(symbol) or (None if kind in ("index", "rate") else "USD")
    return Entry(name, kind, currency, int(rank))


def names_of(symbol: str) -> list[str]:
    """Its name, and those by which people know it."""
    return [listing_of(symbol).name, *_curated().get(symbol, ("", []))[1]]


def rank_of(symbol: str) -> int:
    return found.rank if (found := entry(symbol)) else UNRANKED


def listing_of(symbol: str) -> Listing:
    """What the directory, or failing that the symbol's spelling, tells of it."""
    if found := entry(symbol):
        return Listing(symbol=symbol, name=found.name, kind=found.kind, currency=found.currency)
    return Listing(symbol=symbol, name=symbol, kind=symbols.kind_of(symbol), currency=symbols.currency_of(symbol))


@loaded_once
def _generated_names() -> dict[str, str]:
    return dict(line.split("\t") for line in packed_lines("names.tsv.gz"))


@loaded_once
def _curated_names() -> dict[str, Name]:
    names: dict[str, Name] = {}
    for symbol, (_, spellings) in _curated().items():
        for spelling in spellings:
            name = Name((symbol,), curated=True, plain_word="?" in spelling, former="~" in spelling)
            names.setdefault(name_key(spelling), name)
    for spellings, members in data_file("nicknames.toml")["groups"].items():
        group = Name(tuple(members.split()), curated=True, group=True)
        names |= dict.fromkeys(map(name_key, spellings.split("|")), group)
    for spellings, reason in data_file("nicknames.toml")["unlisted"].items():
        names |= dict.fromkeys(map(name_key, spellings.split("|")), Name((), curated=True, unlisted=reason))
    return names


@loaded_once
def initials_with_ampersand() -> frozenset[str]:
    """The keys of names such as P&G and H&M."""
    curated = (name for _, names in _curated().values() for name in names)
    names = (*curated, *(row.partition("\t")[2] for row in _rows().values() if "&" in row))
    return frozenset(key for name in names if "&" in name and len(key := name_key(name)) <= 3)


def named(key: str) -> Name | None:
    if key in _curated_names():
        return _curated_names()[key]
    found = _generated_names().get(key)
    return Name(tuple(found.lstrip("-").split()), whole=not found.startswith("-")) if found else None


@loaded_once
def _likely_keys() -> list[str]:
    """Largest first, so that of two equally near names the larger company wins."""
    ranked = ((key, found.lstrip("-").partition(" ")[0]) for key, found in _generated_names().items())
    large = {symbol for symbol, row in _rows().items() if int(row.partition("\t")[0]) < SPELLING_RANK}
    return [*_curated_names(), *(key for key, symbol in ranked if symbol in large)]


@lru_cache(maxsize=2_000)
def one_slip_from(key: str) -> Name | None:
    """A letter added, dropped, changed or swapped."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    for near, _, _ in process.extract(key, _likely_keys(), scorer=OSA.distance, score_cutoff=1, limit=5):
        name = named(near)
        # Short names lie close together, so only the best known are guessed at.
        if (
            name
            and near[0] == key[0]
            and len(near) >= 5
            and (name.curated or len(key) >= 6 or rank_of(name.symbols[0]) < 300)
        ):
            return name
    return None


def listing_at(symbol: str, suffix: str) -> str | None:
    """The same issuer's listing on the exchange with this suffix."""
    key = name_key(listing_of(symbol).name)
    there = (each for each in (*_curated(), *_rows()) if each.endswith(suffix))
    return next(
        (
            each
            for each in there
            if named(name_key(listing_of(each).name)) == named(key) is not None
            or name_key(listing_of(each).name) == key
        ),
        None,
    )


def search(query: str, limit: int = 8) -> list[Listing]:
    """Best first: the symbol itself, the exact name, names that begin so, then names that are spelt nearly so."""
    from rapidfuzz import fuzz, process

    key, found = name_key(query), []
    if symbols.is_symbol(query) and entry(symbol := symbols.canonical_symbol(query)):
        found.append(symbol)
    exact = named(key)
    found = [*exact.symbols, *found] if exact and not query.isupper() else [*found, *(exact.symbols if exact else ())]
    keys = [each for each in (*_curated_names(), *_generated_names()) if each.startswith(key)] if len(key) > 2 else []
    near = process.extract(key, _likely_keys(), scorer=fuzz.ratio, score_cutoff=78, limit=limit) if len(key) > 2 else []
    for each in (*keys[: 4 * limit], *(match[0] for match in near)):
        if (name := named(each)) and not name.group:
            found.extend(name.symbols)
    return [listing_of(symbol) for symbol in list(dict.fromkeys(found))[:limit]]


_key_of_a_line = lru_cache(maxsize=256)(name_key)  # reports share their headings and notes


class KnownListings:
    """The listings at hand (a data folder's, or a report's). They are known by their own names, and preferred."""

    def __init__(self, listings: Iterable[Listing] = (), certain: bool = False, is_a_folder: bool = False) -> None:
        """`certain`: the text is known to be about them, so ALL or LOW in capitals is the ticker."""
        self.certain, self.is_a_folder = certain, is_a_folder
        self._listings = {listing.symbol: listing for listing in listings}
        self.names = {symbol: listing.name for symbol, listing in self._listings.items()}
        self._by_key: dict[str, str] = {}
        for symbol in sorted(self.names, key=rank_of):
            self._by_key.setdefault(name_key(self.names[symbol]), symbol)

    def may_be_in(self, text: str) -> bool:
        """False only where the text holds none of their symbols or names."""
        key = _key_of_a_line(text)
        return any(symbol in text for symbol in self.names) or any(name in key for name in self._by_key)

    def listing_of(self, symbol: str) -> Listing:
        return self._listings.get(symbol) or listing_of(symbol)

    def of_its_folder(self) -> list[Listing]:
        return list(self._listings.values()) if self.is_a_folder else []

    def name_of(self, symbol: str) -> str:
        return self.names.get(symbol) or (found.name if (found := entry(symbol)) else symbol)

    def named(self, key: str) -> Name | None:
        name = named(key)
        if key in self._by_key and not (name and name.symbols and name.symbols[0] in self.names):
            symbol = self._by_key[key]
            if name or self.names[symbol] != symbol:
                return Name((symbol,), curated=bool(name and name.curated), plain_word=bool(name and name.plain_word))
        return name

    def held_listing_of(self, symbol: str) -> str:
        """The same issuer's listing that is at hand, where this one is not."""
        return symbol if symbol in self.names else self._by_key.get(name_key(listing_of(symbol).name), symbol)
