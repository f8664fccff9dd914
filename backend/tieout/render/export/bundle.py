"""A report with all that it was computed from: the JSON export, which the HTML export carries too."""

import hashlib
import json
from datetime import UTC, date, datetime
from functools import cache
from typing import Any

from pydantic import BaseModel, Field, field_validator

from tieout import __version__
from tieout.domain import catalogue, format_1
from tieout.domain.facts import Fact, Listing
from tieout.domain.inputs import Inputs
from tieout.domain.replies import Quotation
from tieout.domain.report import Report, Step
from tieout.engine.maths import Series

LAYOUT = 2  # of the HTML page; see verify/released.toml


class ReadableSeries(BaseModel):
    symbol: str
    column: str
    days_a_year: int | None
    dates: list[date]
    values: list[float | None] = Field(description="Null where the source has none for that day.")


class ReadableInputs(BaseModel):
    series: dict[str, ReadableSeries]
    listings: list[Listing]
    quotations: list[Quotation]


class Stamp(BaseModel):
    version: str = Field(description="Of the Tieout that wrote the file.")
    catalogue: str = Field(description="A hash of that version's metrics, with their methods and formulas.")
    layout: int = Field(description="The page that an HTML export shows.")
    parts: dict[str, str] = Field(default={}, description="A hash of each field, so that a change can be placed.")
    hash: str = Field(default="", description="SHA-256 of the parts.")


class Bundle(Report):
    export: Stamp
    inputs: ReadableInputs

    @field_validator("trace")
    @classmethod
    def _in_utc(cls, steps: list[Step]) -> list[Step]:
        """A program that writes the JSON again may give the same moment in its own time zone."""
        return [
            step.model_copy(update={"started": datetime.fromtimestamp(step.started.timestamp(), UTC)}) for step in steps
        ]

    def part_hashes(self) -> dict[str, str]:
        """Like the report's digest, they leave out defaults. Whole numbers count as floats, as in other languages."""
        dumped = self.model_dump_json(
            exclude={"export": {"parts", "hash"}}, exclude_defaults=True, exclude_computed_fields=True
        )
        fields = json.loads(dumped, parse_int=float)
        fields["format_version"] = float(self.format_version)
        if self.format_version == 1:  # it had no hash of its version
            del fields["format_version"]
            fields["extracted_request"] = format_1.without_defaults(fields["extracted_request"])
        fields |= {f"inputs.{name}": part for name, part in fields.pop("inputs").items()}
        return {name: hash_of(part)[:32] for name, part in fields.items()}

    def seal(self) -> None:
        self.export.parts = self.part_hashes()
        self.export.hash = hash_of(self.export.parts)


def hash_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


@cache
def catalogue_hash() -> str:
    entries = [
        (each.name, each.unit, each.method, each.inputs, each.arguments, each.formula)
        for each in catalogue.metrics().values()
    ]
    return hash_of(entries)[:16]


def formula_of(fact: Fact) -> str | None:
    """As this version words it. Null where the tool does."""
    metric = catalogue.metric(fact.metric)
    return metric.formula if (fact.method or "").partition("@")[0] == metric.method else None


def _is_current(report: Report) -> bool:
    """A stored run may be older than one of its metrics' definitions."""
    return all(formula_of(fact) in (None, fact.formula) for fact in report.facts)


def sealed(report: Report, inputs: Inputs) -> Bundle:
    series = {uri: ReadableSeries(**Series.unpacked(packed).to_json()) for uri, packed in inputs.series.items()}
    bundle = Bundle(
        **dict(report),
        export=Stamp(
            version=__version__, catalogue=catalogue_hash() if _is_current(report) else "earlier", layout=LAYOUT
        ),
        inputs=ReadableInputs(series=series, listings=inputs.listings, quotations=inputs.quotations),
    )
    bundle.seal()
    return bundle


def as_json(bundle: Bundle, lean: bool = False) -> str:
    """ASCII, and with no `<`, so that it can stand inside a page. `lean` leaves out fields at their defaults."""
    data = json.loads(bundle.model_dump_json(exclude_defaults=lean))
    if lean:  # a block's kind is a default, and tells what it is
        data |= bundle.model_dump(mode="json", include={"format_version", "sections"})
    return _laid_out(data).replace("<", "\\u003c") + "\n"


def _laid_out(value: Any, depth: int = 0) -> str:
    """A line for each fact, claim and series. A line for each number would double the size."""
    if depth < 3 and isinstance(value, dict) and value and (depth < 2 or isinstance(next(iter(value.values())), dict)):
        parts, ends = [f"{json.dumps(key)}: {_laid_out(each, depth + 1)}" for key, each in value.items()], "{}"
    elif depth < 3 and isinstance(value, list) and value and isinstance(value[0], dict):
        parts, ends = [_laid_out(each, 3) for each in value], "[]"
    else:
        return json.dumps(value, separators=(",", ":"))
    return ends[0] + ",".join(f"\n{'  ' * (depth + 1)}{part}" for part in parts) + f"\n{'  ' * depth}{ends[1]}"
