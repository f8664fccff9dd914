"""A part of a company is a subject. It goes by its owner's symbol and its own name: `AAPL/Greater China`."""

from typing import Literal, get_args

Division = Literal["segments", "products", "regions", "countries"]
DIVISIONS: tuple[Division, ...] = get_args(Division)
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
