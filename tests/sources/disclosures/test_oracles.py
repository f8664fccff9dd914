"""Our reading of whole filings, against a parser that is not ours and against the SEC's own."""

import gzip
import io
from collections import Counter
from datetime import date

import pytest
from ixbrlparse import IXBRL
from ixbrlparse.core import IXBRLParser
from lxml import etree

from support.data import RECORDINGS, needs_recordings
from tieout.settings import SAMPLE_FOLDER
from tieout.sources.disclosures import reading, tagged

DEMO = [next(folder.glob(f"*/*{form}*")) for folder in SAMPLE_FOLDER.glob("sec/filings/*") for form in ("10k", "10q")]
RECORDED = sorted(RECORDINGS.glob("**/filings/*/*/*-20??????.htm.gz"))
ABSENT = [pytest.param(RECORDINGS, marks=needs_recordings)]
INSTANCE, NIL = "{http://www.xbrl.org/2003/instance}", "{http://www.w3.org/2001/XMLSchema-instance}nil"


def key(tag, value, measure, start, end, dimensions):
    """To 14 digits, since ixbrlparse scales in floating point."""
    return tag, float(f"{value:.14g}"), measure.rpartition(":")[2], start, end, tuple(sorted(dimensions))


def ours(content):
    return Counter(key(n.tag, n.value, n.measure, n.start, n.end, n.dimensions) for n in content.tagged)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("path", [*sorted(DEMO), *(RECORDED or ABSENT)], ids=lambda path: path.name)
def test_every_tagged_number_agrees_with_ixbrlparse(path, monkeypatch):
    monkeypatch.setattr(IXBRLParser, "_get_nonnumeric", lambda _: None)  # most of its time, and no number
    body = gzip.decompress(path.read_bytes())
    content, parsed = reading.read(body), IXBRL(io.BytesIO(body), raise_on_error=False)
    numbers = [each for each in parsed.numeric if not each.soup_tag.get("xsi:nil")]
    theirs = Counter(
        key(
            f"{each.schema}:{each.name}",
            each.value,
            each.unit,
            each.context.startdate,
            each.context.instant or each.context.enddate,
            [(member["dimension"], member["value"]) for member in each.context.segments if "dimension" in member],
        )
        for each in numbers
    )
    assert ours(content) == theirs and len(numbers) > 100 and not content.unread
    hidden = sum(bool(each.soup_tag.find_parent("hidden")) for each in numbers)
    assert len(tagged.places_of(content)) == len(numbers) - hidden


@needs_recordings
def test_every_tagged_number_agrees_with_the_secs_own_extraction():
    root = etree.fromstring(gzip.decompress((RECORDINGS / "edgar-extras/aapl-20250329_htm.xml.gz").read_bytes()))
    by_id = {each.get("id"): each for each in root.iterchildren(etree.Element)}

    def theirs(fact):
        context = by_id[fact.get("contextRef")]
        start, end, instant = (context.findtext(f".//{INSTANCE}{each}") for each in ("startDate", "endDate", "instant"))
        members = [(each.get("dimension"), "".join(each.itertext()).strip()) for each in context.iter("{*}*")]
        return key(
            f"{fact.prefix}:{etree.QName(fact).localname}",
            float(fact.text),
            by_id[fact.get("unitRef")].findtext(f".//{INSTANCE}measure"),
            start and date.fromisoformat(start),
            date.fromisoformat(end or instant),
            [each for each in members if each[0]],
        )

    facts = {name: each for name, each in by_id.items() if each.get("unitRef") and not each.get(NIL)}
    content = reading.read(gzip.decompress(next(RECORDINGS.glob("sec/filings/*/*/aapl-20250329.*")).read_bytes()))
    assert ours(content) == Counter(map(theirs, facts.values())) and len(facts) > 600
    precision = {each.anchor: "INF" if each.decimals is None else str(each.decimals) for each in content.tagged}
    assert precision == {name: each.get("decimals") for name, each in facts.items()}
