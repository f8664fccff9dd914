"""What the books hand out: periods, and figures that show their working."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, NamedTuple

from tieout.domain.places import Place

WRONG_SCALE = 0.995  # a gap of 200 times: one of the numbers was filed in thousands or millions


@dataclass(frozen=True)
class FiscalPeriod:
    """Both days are included. `year` and `quarter` are the company's names; for "ttm", those of its last quarter.

    A quarter that belongs to no fiscal year, such as one between an old year end and a new, has no number.
    """

    kind: Literal["year", "quarter", "ttm", "to_date"]
    start: date
    end: date
    year: int
    quarter: int | None = None


@dataclass(frozen=True)
class Filed:
    """One number exactly as one filing gave it. A balance has no `start`; Yahoo's numbers name no filing."""

    value: float
    start: date | None
    end: date
    filed: date | None
    accession: str | None
    form: str | None
    tag: str
    place: Place | None = None  # where its document was read
    url: str | None = None
    label: str = ""  # where its tag does not tell it from the other terms of its sum


Terms = list[tuple[int, Filed]]


class Remark(NamedTuple):
    """Why a figure is no plain fact. `words` follow the figure's name: "was filed with the wrong sign, and..."."""

    kind: Literal[
        "repaired", "unfooted", "apart_from_its_year", "from_a_note", "an_average", "a_balance", "unlike_classes"
    ]
    words: str


@dataclass(frozen=True)
class Figure:
    """Per-share terms stand as filed: where a split lies between their filings, rebase each before summing."""

    terms: Terms
    remarks: tuple[Remark, ...] = ()

    @property
    def value(self) -> float:
        return round(math.fsum(sign * filed.value for sign, filed in self.terms), 9)

    @classmethod
    def sum_of(cls, parts: Iterable[tuple[int, "Figure"]]) -> "Figure":
        parts = list(parts)
        terms = [(sign * inner, filed) for sign, part in parts for inner, filed in part.terms]
        return cls(terms, tuple(dict.fromkeys(remark for _, part in parts for remark in part.remarks)))

    def remarked(self, remark: Remark | None) -> "Figure":
        return replace(self, remarks=(*self.remarks, remark)) if remark else self


def gap(one: float, other: float) -> float:
    """The difference as a fraction of the larger size."""
    return 0.0 if one == other else abs(one - other) / max(abs(one), abs(other))
