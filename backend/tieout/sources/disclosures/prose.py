"""The patterns of prose.toml, and the paragraphs that stand under an outlook's opening line."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from tieout.sources.disclosures import times
from tieout.sources.disclosures.records import Paragraph
from tieout.sources.documents.sentences import sentences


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
            last = sentences(each.text)[-1]
            is_a_lead = (looks_ahead(last) or looks_ahead(heading)) and not times.said_in(last).is_empty
            lead = each._replace(text=last) if is_a_lead else None
            yield each
        else:
            yield each._replace(headings=(*each.headings, lead.text)) if lead else each
