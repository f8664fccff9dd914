"""What the reader finds in a text. Each span knows its character offsets."""

from dataclasses import dataclass
from typing import Literal

from tieout.domain import catalogue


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
    is_rough: bool = False  # it starts at an event whose day is not given


@dataclass(frozen=True)
class Figure(Span):
    """A number as written. `value` is scaled (30.7% is 0.307), and `step` is the worth of its last digit."""

    value: float
    step: float
    unit: Literal["percent", "points", "money", "plain"]
    currency: str | None = None
    signed: bool = False
    among: int | None = None  # of a place in a ranking: "2nd of 6"


@dataclass(frozen=True)
class Term(Span):
    """A phrase from the catalogue or the vocabulary."""

    metric: str | None
    cues: frozenset[str]
    lengths: tuple[int, ...] = ()  # of an indicator: "the 20 and 50-day averages"

    @property
    def names(self) -> list[str]:
        """The catalogue's names for it: one for each length."""
        if not self.metric:
            return []
        return [f"{self.metric}_{length}" for length in self.lengths] or [catalogue.metric(self.metric).name]


@dataclass(frozen=True)
class Label(Span):
    """A phrase that tells a fact from its like, such as a sector's name. Only the checker knows them."""

    text: str
    slot: str = "of"  # the parameter that holds it


@dataclass(frozen=True)
class Unplaced(Span):
    """Something that looks like a name or a period, and could not be settled."""

    kind: Literal["name", "period"]
    candidates: tuple[str, ...] = ()
    reason: str | None = None
