"""What it takes to find a figure of the SEC's company facts in the document that it came from."""

import re
from datetime import date
from typing import NamedTuple

from pydantic import BaseModel, Field

from tieout.domain.facts import Fact
from tieout.domain.places import Place

_ORIGIN = re.compile(r"(?P<tag>[\w-]{1,40}:\w{1,260}), as the (?P<form>[\w/-]{1,12}) gives it")
_ACCESSION = re.compile(r"/(\d{10}-\d\d-\d{6})-index\.htm$")


class Source(NamedTuple):
    """A filing, as a fact names it."""

    symbol: str
    form: str
    filed: date
    accession: str | None  # an invented company's facts have no link to give it


class Sought(BaseModel):
    tag: str = Field(max_length=320, description="Such as us-gaap:Revenues.")
    value: float = Field(allow_inf_nan=False)
    start: date | None = Field(default=None, description="Null for a balance.")
    end: date


def origin(tag: str, form: str | None) -> str:
    """The formula of a fact that is one number of a filing."""
    return f"{tag}, as the {form} gives it" if form else tag


def sought(fact: Fact) -> tuple[Source, Sought] | None:
    """None for a fact that has its place, or that is no tagged number of a filing."""
    told = _ORIGIN.fullmatch(fact.formula or "")
    if not (told and fact.published and fact.end) or fact.method or isinstance(fact.value, date) or Place.of(fact):
        return None
    accession, end = _ACCESSION.search(fact.source), fact.end
    if re.fullmatch(r"\d{4}-\d\d-\d\d", counted := str(fact.params.get("counted", ""))):
        end = date.fromisoformat(counted)  # a count of shares is dated by the price beside it
    return (
        Source(fact.symbol, told["form"], fact.published, accession[1] if accession else None),
        Sought(tag=told["tag"], value=fact.value, start=fact.start, end=end),
    )
