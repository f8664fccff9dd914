"""Reading a 10-K's numbers, and the documents that a segment's history costs. See bench.py."""

import gzip
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from unittest.mock import patch

from lxml import etree

import tieout
from bench_parsing import RECORDINGS, TESTS, Row
from tieout.settings import SAMPLE_FOLDER
from tieout.sources.disclosures import reading

HISTORY = "ACME's Tools revenue over the last 5 years, no chart"


def reading_reports(medians: Callable[..., list[float]]) -> Iterator[Row]:
    """The recorded 10-Ks, or the demo's where those are absent."""
    folder = RECORDINGS if RECORDINGS.is_dir() else SAMPLE_FOLDER / "sec"
    bodies = (gzip.decompress(path.read_bytes()) for path in sorted(folder.glob("filings/*/*/*.htm.gz")))
    reports = [each for each in bodies if reading.read(each).cover.get("DocumentType") == "10-K"]
    bare = partial(etree.fromstring, parser=etree.HTMLParser(huge_tree=True))
    pairs = [medians(5, partial(reading.read, each), partial(bare, each)) for each in reports]
    pairs.sort(key=lambda pair: pair[0] / pair[1])
    for name, (ours, yardstick) in (("median", pairs[len(pairs) // 2]), ("worst", pairs[-1])):
        yield f"a 10-K's facts / a bare lxml parse, the {name} of {len(pairs)}", ours, yardstick, 10


def segment_history() -> Iterator[Row]:
    """An annual report gives three years, so five need two."""
    sys.path.insert(0, str(TESTS))
    from support import acme
    from support.sec import CONTACT, FakeSec
    from support.yahoo import FakeYahoo

    sec, yahoo = FakeSec(), FakeYahoo()
    sec.files, yahoo.charts = acme.files(recast=None), acme.charts()
    redirected = {
        "PYTHONPATH": os.pathsep.join(filter(None, [str(TESTS / "support" / "redirect"), os.getenv("PYTHONPATH")])),
        "TEST_SEC_URL": sec.url,
        "TEST_YAHOO_URL": yahoo.url,
        "TIEOUT_SEC_CONTACT": CONTACT,
        "TIEOUT_MCP": "stdio",  # only a child process is redirected
    }
    try:
        with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, redirected, TIEOUT_HOME=home):
            report = tieout.ask(HISTORY, as_of="2025-03-01")
    finally:
        sec.stop()
        yahoo.stop()
    if not report.check.passed or len({fact.end for fact in report.facts}) < 5:
        raise SystemExit(f"{HISTORY}: {report.summary}")
    fetched = acme.documents_asked_of(sec)
    yield "five years of a segment: reports / two documents", sum("release" not in each for each in fetched), 2, 1
    yield "the same, with releases / two documents", len(fetched), 2, None
