"""What the grammar makes of a question's words, before defaults and a conversation make formulas of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, GetPydanticSchema, PlainSerializer

from tieout.domain.period import Period

# A report's hash covers its thread, and a set's own order differs from one process to the next.
Labels = Annotated[frozenset[str], PlainSerializer(sorted, return_type=list[str], when_used="json")]


@dataclass(frozen=True)
class Time:
    """One period, as it is meant of prices and as it is meant of filings: "last year" differs between them."""

    calendar: str
    fiscal: str

    @classmethod
    def of(cls, period: str) -> "Time":
        return cls(period, period)

    def meant(self, of_filings: bool) -> Period:
        return Period(self.fiscal if of_filings else self.calendar)


@dataclass(frozen=True)
class Amount:
    value: float
    unit: Literal["percent", "points", "money", "times", "shares", "plain"] = "plain"
    currency: str | None = None
    signed: bool = False


# A term's name says which of these it is, so only what is stored is checked.
Term = Annotated[
    Any, GetPydanticSchema(lambda _, schema_of: schema_of(float | str | Amount | tuple[str, ...] | tuple[float, ...]))
]


@dataclass(frozen=True)
class Test:
    """The phrase that holds it is set against `other`. `side` is a sign, or a rank's word such as "better"."""

    side: str
    other: "Phrase"
    by: Amount | None = None


@dataclass(frozen=True)
class Phrase:
    """Any slot may be empty, so "Apple", "in 2024" and "revenue grew" are phrases too, and join where none clash."""

    measure: str | None = None  # a catalogue name, or a word such as "dividends" that its company settles
    number: Amount | None = None
    operator: str | None = None  # over `parts`: arithmetic, "and", "or", or "list"
    parts: tuple["Phrase", ...] = ()
    hints: tuple[str, ...] = ()  # measures and views that count only where none is named
    views: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    among: "Phrase | None" = None  # picks the subjects
    times: tuple[Time, ...] = ()
    when: "Phrase | None" = None  # picks the period
    unit: str | None = None  # year, quarter, month, week or day
    steps: Labels = frozenset()  # growth, mean, gap and the like
    sign: int = 0  # of a move: "fell" is -1
    rank: str | None = None  # highest, lowest, better, worse, cheap or dear
    test: Test | None = None
    terms: dict[str, Term] = field(default_factory=dict)
    marks: Labels = frozenset()  # how it is asked: which, yes_no, it, percent
    said: dict[str, str] = field(default_factory=dict, compare=False)  # the words behind each slot

    @property
    def has_value(self) -> bool:
        return bool(self.measure or self.operator or self.number)

    @property
    def has_subject(self) -> bool:
        return bool(self.subjects or self.among)

    @property
    def has_period(self) -> bool:
        return bool(self.times or self.when)

    @property
    def slots(self) -> frozenset[str]:
        return frozenset(name for name in _SLOTS if getattr(self, name))

    def but(self, **changes: Any) -> "Phrase":
        return replace(self, **changes)

    def marked(self, *marks: str) -> "Phrase":
        return self.but(marks=self.marks.union(marks))

    def without(self, *names: str) -> "Phrase":
        """Less those steps, marks and terms."""
        terms = {name: each for name, each in self.terms.items() if name not in names}
        return self.but(steps=self.steps.difference(names), marks=self.marks.difference(names), terms=terms)

    def everything(self) -> Iterator["Phrase"]:
        yield self
        for each in filter(None, [*self.parts, self.among, self.when, self.test.other if self.test else None]):
            yield from each.everything()

    def joined(self, other: "Phrase") -> "Phrase | None":
        """Null where both fill one slot, and differently."""
        own, theirs = vars(self), vars(other)
        for group in _ONE_OF:
            both_fill_it = any(own[name] for name in group) and any(theirs[name] for name in group)
            if both_fill_it and any(own[name] != theirs[name] for name in group):
                return None
        if other.terms.get("chart") == "default" and "chart" in self.terms:
            other = other.without("chart")  # "plot" leaves the kind of chart to the other words
        kept = self.without("chart").terms if self.terms.get("chart") == "default" else self.terms
        if any(kept.get(name, each) != each for name, each in other.terms.items()):
            return None
        return Phrase(
            **{name: own[name] or theirs[name] for group in _ONE_OF for name in group},
            hints=tuple(dict.fromkeys([*self.hints, *other.hints])),
            views=tuple(dict.fromkeys([*self.views, *other.views])),
            steps=self.steps | other.steps,
            terms=self.terms | other.terms,
            marks=self.marks | other.marks,
            said=other.said | self.said,
        )

    def measured_like(self, other: "Phrase") -> "Phrase":
        return self.but(measure=other.measure, operator=other.operator, parts=other.parts)

    def placed_like(self, other: "Phrase") -> "Phrase":
        """With the other's subject and period, where it has none of its own."""
        found = self if self.has_subject else self.but(subjects=other.subjects, among=other.among)
        return found if self.has_period else found.but(times=other.times, when=other.when, unit=self.unit or other.unit)


_SLOTS = [each.name for each in fields(Phrase) if each.name not in ("marks", "said")]
_ONE_OF = (
    ("measure", "number", "operator", "parts"),
    ("subjects", "among"),
    ("times", "when"),
    ("unit",),
    ("sign",),
    ("rank",),
    ("test",),
)


class Thread(BaseModel):
    """What a conversation has settled, for the next question to lean on.

    A report's hash covers it, so a field may be added, and none dropped or renamed.
    """

    asked: list[Phrase] = Field(default=[], description="The last question that was understood, in full.")
    subjects: list[str] = Field(default=[], description="All that the same question has been asked of.")
    times: list[Time] = Field(default=[], description="Likewise, all of its periods.")
    before: list[Phrase] = Field(default=[], description="The question before that one.")
    figures: list[Phrase] = Field(
        default=[], description="The one before it, where it turned aside to news or filings."
    )
    pending: list[Phrase] = Field(default=[], description="A question that lacked only a company or a period.")
    cutoff: date | None = Field(default=None, description="One that a question gave in words.")
    awaits: str = Field(default="subjects", description="Which of the two it lacked.")
    refusal: str | None = Field(default=None, description="Why the last question got no answer, where it got none.")
    lost: list[str] = Field(default=[], description="The slots that were named since, in words that were not understood.")
    failed_times: list[Time] = Field(default=[], description="The periods of a question since, that got no answer.")
    failed: list[str] | None = Field(default=None, description="The subjects of a question since, that got no answer.")
