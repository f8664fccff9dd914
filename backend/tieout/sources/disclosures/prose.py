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
    """ "Our outlook for the second quarter is as follows:" heads the points after it, up to the next heading."""
    lead = None
    for each in paragraphs:
        lead = lead if lead and lead.headings == each.headings else None
        if each.text.endswith(":"):
            is_dated = pattern("outlook", "heading").search(each.text) and not times.said_in(each.text).is_empty
            lead = each if is_dated else None
        yield each._replace(headings=(*each.headings, lead.text)) if lead and lead is not each else each
