"""What a text claims, before it is held against any fact."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from tieout.domain.checks import Verdict
from tieout.domain.period import Period
from tieout.english.spans import Figure, Span

Hedge = Literal["about", "nearly", "above", "below"]
Relation = Literal["more", "less", "better", "worse", "level"]
# A bare "rose" or "returned" may be either kind of return.
ANY_RETURN = "return"
# A stand-in for a company or period that was named and could not be placed, so that none is inherited in its stead.
UNKNOWN = "?"


def year_before(period: str | None, years: int = 1) -> str | None:
    """Of a period that is named by its year or its last day."""
    return Period(period or "").years_before(years)


class About(NamedTuple):
    """What a claim is about. Null is not stated."""

    symbol: str | None = None
    metric: str | None = None
    period: str | None = None
    benchmark: str | None = None
    basis: str | None = None
    currency: str | None = None  # as in "in euros"
    label: str | None = None
    second_label: str | None = None
    amount: float | None = None  # a sum invested
    unit: str | None = None  # that a header gives to bare numbers

    def within(self, outer: "About") -> "About":
        """What this leaves out is taken from a heading, a table's header or an earlier sentence."""
        return About._make([own or other for own, other in zip(self, outer, strict=True)])


@dataclass(frozen=True)
class ValueClaim(Span):
    about: About
    value: Figure | date
    direction: int | None = None  # the sign that a verb carries; zero for either
    hedge: Hedge | None = None
    negated: bool = False
    doubt: str | None = None  # why it may not mean what it seems to
    is_shaky: bool = False  # it may be bound wrongly, so in other people's text it is never called wrong
    minus: About | None = None  # the value is a difference from this
    bounds: tuple[float, float] | None = None  # in place of a value, for "doubled" and "rose"


@dataclass(frozen=True)
class Comparison(Span):
    """`about` stands in `relation` to `other`: or, without one, to every other symbol or period at hand."""

    about: About
    relation: Relation
    other: About | None = None
    among: Literal["symbols", "periods"] = "symbols"
    negated: bool = False
    rivals: tuple[str, ...] = ()  # further companies that the text sets it against


@dataclass(frozen=True)
class LabelClaim(Span):
    """A fact's own label that holds a number, such as a level that the user gave."""

    label: str
    metric: str | None = None  # that stands right before it


@dataclass(frozen=True)
class Unread(Span):
    """Words that seem to compare or to claim, and that no rule has bound."""


@dataclass(frozen=True)
class Settled(Span):
    """A claim that names its fact in full, and so was judged as it was read."""

    verdict: Verdict
    fact_ids: tuple[str, ...]
    reason: str


TextClaim = ValueClaim | Comparison | LabelClaim | Unread | Settled
