"""The patterns of prose.toml, and the paragraphs that stand under an outlook's opening line."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from tieout.sources.disclosures import times
from tieout.sources.disclosures.records import Paragraph


@cache
def pattern(table: str, name: str, tail: str = r"\b") -> re.Pattern[str]:
    tables = tomllib.loads(Path(__file__).with_name("prose.toml").read_text(encoding="utf-8"))
    return re.compile(rf"\b(?:{tables[table][name]}){tail}", re.I)


def under_their_lead_ins(paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """ "The outlook for Q2 is as follows:" heads the points after it, up to another subject or period."""
    lead, looks_ahead = None, pattern("outlook", "heading").search
    for each in paragraphs:
        heading = " ".join(each.headings)
        if lead and lead.headings != each.headings and not (looks_ahead(heading) and times.said_in(heading).is_empty):
            lead = None
        if each.text.endswith(":"):
            lead = each if looks_ahead(each.text) and not times.said_in(each.text).is_empty else None
        yield each._replace(headings=(*each.headings, lead.text)) if lead and lead is not each else each
