"""Company names as the SEC and the press write them."""

import re
from functools import lru_cache

from tieout.english import directory
from tieout.english.companies import LEGAL_FORMS
from tieout.english.directory import Name
from tieout.english.words import name_key, packed_lines

# "Holdings" stays, since it may be all that tells two companies apart.
_FORMS = "|".join(sorted((LEGAL_FORMS - {"holdings"}) | {"company", "incorporated", "llc", "lp"}))
_LEGAL_ENDING = re.compile(rf"(?:[ ,&]+(?:{_FORMS})\.?)*(?: ?/\w+/?)?$", re.I)  # the SEC may add a state, as /DE/


def bare_name(name: str) -> str:
    return _LEGAL_ENDING.sub("", name.strip(), count=1).removeprefix("The ") or name


def leads_to(name: Name | None, symbol: str) -> bool:
    """Whether the directory takes this name for the symbol's issuer, in any share class or city."""
    return bool(name and not name.group and _issuer(symbol) in map(_issuer, name.symbols))


@lru_cache(maxsize=256)
def has_namesake(symbol: str) -> bool:
    """Whether another US company has this one's name in the directory, as GHC and GHM are both Graham."""
    rows = [line.split("\t") for line in packed_lines("listings.tsv.gz")]
    own = [name for each, _, name in rows if each == symbol]
    others = (each for each, _, name in rows if name in own and "." not in each)
    return any(not _look_like_share_classes(symbol, other) for other in others)


def _look_like_share_classes(one: str, other: str) -> bool:
    short, long = sorted((one.partition("-")[0], other.partition("-")[0]), key=len)
    return long.startswith(short[:3])


def _issuer(symbol: str) -> str:
    return name_key(directory.listing_of(symbol).name)
