"""One filing's numbers, in columns, and what they show about the company's calendar."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from tieout.sources.accounts.items import kind_of, rules

DAY = timedelta(days=1)
YEAR_DAYS = range(350, 381)
QUARTER_DAYS = range(77, 121)  # some retailers have one quarter of 16 or 17 weeks
YEAR_TO_DATE_DAYS = range(77, 295)
SLACK_DAYS = 3  # filers often start a period on the last day of the one before


class Span(NamedTuple):
    start: date
    end: date

    @property
    def days(self) -> int:
        return (self.end - self.start).days + 1

    @property
    def quarters(self) -> int:
        return round(self.days / 91.3)


def near(one: date, other: date) -> bool:
    return abs((one - other).days) <= SLACK_DAYS


@dataclass
class Filing:
    """`columns` maps a start (None for a balance) and an end to each tag's value, in `currency` alone."""

    accession: str | None
    form: str | None
    filed: date | None
    fiscal_year: int | None = None
    fiscal_part: str | None = None
    currency: str | None = None
    columns: dict[tuple[date | None, date], dict[str, float]] = field(default_factory=dict)
    cover: list[tuple[date, float]] = field(default_factory=list)  # share counts, one for each class
    public_float: tuple[date, float] | None = None  # the worth on that day of the shares that no insider holds

    @cached_property
    def role(self) -> str:
        return rules().forms[self.form.removesuffix("/A")] if self.form else "undated"

    @cached_property
    def tags(self) -> frozenset[str]:
        return frozenset().union(*self.columns.values())

    @cached_property
    def kind(self) -> str | None:
        return kind_of(self.tags)

    @cached_property
    def sizes(self) -> dict[Span, int]:
        """How many numbers each span holds. One that ends after the filing is a forecast or a slip."""
        latest = self.filed or date.max
        return {Span(start, end): len(tags) for (start, end), tags in self.columns.items() if start and end <= latest}

    @cached_property
    def statements(self) -> list[Span]:
        """The spans of whole statements, by end and then length, without those that only a note mentions."""
        most = max(self.sizes.values(), default=0)
        return sorted((span for span, size in self.sizes.items() if size * 3 >= most), key=lambda s: (s.end, s.days))

    @cached_property
    def years(self) -> list[Span]:
        """Quarterly reports may show twelve months too, but those are no fiscal year."""
        return [span for span in self.statements if span.days in YEAR_DAYS and self.role in ("annual", "transition")]

    @cached_property
    def current(self) -> Span | None:
        """The year, or the year to date, that the filing reports on."""
        if self.role == "interim":
            return next((span for span in reversed(self.statements) if span.days in YEAR_TO_DATE_DAYS), None)
        if self.role in ("annual", "transition"):
            return next((span for span in reversed(self.statements) if span.days < YEAR_DAYS.stop), None)
        return None

    @cached_property
    def parts_of_years(self) -> list[tuple[Span, int]]:
        """Quarters and years to date, with their sizes."""
        most = max(self.sizes.values(), default=0)
        return [
            (span, size)
            for span, size in self.sizes.items()
            if span.days in YEAR_TO_DATE_DAYS and (size >= 3 or size * 3 >= most)
        ]
