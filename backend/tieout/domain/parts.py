"""A part of a company is a subject. It goes by its owner's symbol and its own name: `AAPL/Greater China`."""

from collections.abc import Mapping, Sequence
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


def in_words(divided: Mapping[Division, Sequence[str]]) -> str:
    """As in "segments: North; South. And these products: ...". A list that two divisions share is given once."""
    lists = {tuple(names): division for division, names in reversed(list(divided.items())) if names}
    return ". And these ".join(
        f"{division}: {'; '.join(names[:MOST_NAMED])}" for names, division in reversed(lists.items())
    )
