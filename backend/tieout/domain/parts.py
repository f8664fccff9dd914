"""A part of a company is a subject. It goes by its owner's symbol and its own name: `AAPL/Greater China`."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, get_args

Division = Literal["segments", "products", "regions", "countries"]
DIVISIONS: tuple[Division, ...] = get_args(Division)
MOST_NAMED = 30
NOUN = " business"  # how a part's name ends in a sentence


def symbol_of(owner: str, name: str) -> str:
    return f"{owner}/{name}"


def is_a_part(symbol: str) -> bool:
    return "/" in symbol


def owner_of(symbol: str) -> str:
    """A company is its own."""
    return symbol.partition("/")[0]


def name_of(symbol: str) -> str:
    return symbol.partition("/")[2]


def short_name(symbol: str, among: Collection[str] = ()) -> str:
    """For an axis or a list: "AAPL Services", or "Services" among the parts of that company alone."""
    is_among_its_own = among and all(is_a_part(each) and owner_of(each) == owner_of(symbol) for each in among)
    return name_of(symbol) if is_among_its_own else symbol.replace("/", " ", 1)


def in_words(divided: Mapping[Division, Sequence[str]]) -> str:
    """As in "segments: North; South. And these products: ...". A list that two divisions share is given once."""
    lists = {tuple(names): division for division, names in reversed(list(divided.items())) if names}
    return ". And these ".join(
        f"{division}: {'; '.join(names[:MOST_NAMED])}" for names, division in reversed(lists.items())
    )
