"""What the reader finds in a text. Each span knows its character offsets."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Span:
    start: int
    end: int


@dataclass(frozen=True)
class Mention(Span):
    """A company, fund, index, coin, currency or commodity."""

    symbol: str
    name: str
    note: str | None = None  # why this reading, where it is not plain
    listed: bool = True  # False for a symbol that the directory does not hold


@dataclass(frozen=True)
class Group(Span):
    """A name for several companies."""

    symbols: tuple[str, ...]


@dataclass(frozen=True)
class When(Span):
    period: str
    role: Literal["window", "cutoff", "fiscal"] = "window"
    note: str | None = None


@dataclass(frozen=True)
class Figure(Span):
    """A number as written. `value` is scaled (30.7% is 0.307), and `step` is the worth of its last digit."""

    value: float
    step: float
    unit: Literal["percent", "points", "money", "plain"]
    currency: str | None = None
    signed: bool = False


@dataclass(frozen=True)
class Term(Span):
    """A phrase from the catalogue or the vocabulary."""

    metric: str | None
    cues: frozenset[str]
    lengths: tuple[int, ...] = ()  # of an indicator: "the 20 and 50-day averages"


@dataclass(frozen=True)
class Unplaced(Span):
    """Something that looks like a name or a period, and could not be settled."""

    kind: Literal["name", "period"]
    candidates: tuple[str, ...] = ()
    reason: str | None = None
