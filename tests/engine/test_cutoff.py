"""For any cutoff, deleting everything published after it changes no figure."""

import gzip
import json
import math
import shutil
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import example, given, settings
from hypothesis import strategies as st

import tieout
from support.accounts import without_facts_after
from support.data import RECORDINGS, make_folder, needs_recordings
from support.sec import write_files
from support.yahoo import rows_of
from tieout.settings import SAMPLE_FOLDER

QUESTIONS = [
    "{}'s financial statements",
    "{}'s EPS, revenue growth and ROE over the last 6 quarters",
    "{}'s valuation",
    "DCF of {}",
    "{}'s filings",
    "Why did {} move in the last 3 months?",
]
OF_DOCUMENTS = [
    "{}'s revenue by segment over the last 4 quarters",
    "{}'s revenue by region",
    "{}'s backlog",
    "{}'s work in process inventory",
    "{}'s revenue and EPS last quarter",
    "{}'s non-GAAP EPS last quarter",
    "{}'s non-GAAP EPS guidance",
    "Did {} beat its revenue guidance last quarter?",
]
IN_PRICES = ("Open", "High", "Low", "Close", "Adj Close", "Dividends")


def prices_on(path, cutoff):
    """As they would have been downloaded then, before the later splits."""
    every = rows_of(path)
    factor = math.prod(float(row.get("Stock Splits", 0)) or 1 for row in every if row["Date"][:10] > cutoff)
    return [
        row
        | {name: float(row[name]) * factor for name in IN_PRICES if row.get(name)}
        | {"Volume": float(row["Volume"]) / factor}
        for row in every
        if row["Date"][:10] <= cutoff
    ]


def filings_on(body, cutoff):
    listing = json.loads(body)
    recent = listing["filings"]["recent"]
    kept = [place for place, day in enumerate(recent["filingDate"]) if day <= cutoff]
    listing["filings"]["recent"] = {name: [column[place] for place in kept] for name, column in recent.items()}
    return listing


def copy_on(source, root, cutoff, symbols, ciks):
    make_folder(root, json.loads((source / "prices" / "manifest.json").read_text()), **{
        symbol: prices_on(source / "prices" / f"{symbol}.csv.gz", cutoff) for symbol in symbols
    })  # fmt: skip
    for kind, cut in (("companyfacts", without_facts_after), ("submissions", filings_on)):
        for name in (f"sec/{kind}/CIK{cik:010d}.json.gz" for cik in ciks):
            write_files(root, {name[:-3]: cut(gzip.decompress((source / name).read_bytes()), cutoff)})
    for cik in ciks:
        listed = json.loads((root / f"sec/submissions/CIK{cik:010d}.json").read_text())["filings"]["recent"]
        for name in (f"sec/filings/{cik}/{each.replace('-', '')}" for each in listed["accessionNumber"]):
            if (source / name).is_dir():
                shutil.copytree(source / name, root / name)
    for path in source.glob("headlines/*.json"):
        kept = [each for each in json.loads(path.read_text()) if each["published"][:10] <= cutoff]
        write_files(root, {f"headlines/{path.name}": kept})
    return root


def assert_nothing_changes(source, cutoff, symbol, symbols, ciks, questions):
    with TemporaryDirectory() as whole, TemporaryDirectory() as cut:
        folders = [
            copy_on(source, Path(root), day, symbols, ciks) for root, day in ((whole, "9999"), (cut, str(cutoff)))
        ]
        for question in questions:
            with_later, without = (
                tieout.ask(f"{question.format(symbol)}, no chart", data=folder, as_of=cutoff) for folder in folders
            )
            assert with_later.check.claims and with_later.text == without.text
            assert all(fact.published is None or fact.published <= cutoff for fact in with_later.facts)


@settings(max_examples=1)
@given(st.dates(date(2010, 6, 1), date(2013, 3, 1)), st.sampled_from(["ZORV", "PEMV", "DRUV"]))
@example(date(2012, 6, 15), "ZORV")  # the eve of a split
@example(date(2013, 2, 14), "ZORV")  # a report, after the close
@example(date(2012, 7, 31), "DRUV")  # before a restatement
def test_later_publications_change_no_figure(cutoff, symbol):
    symbols, ciks = ["ZORV", "PEMV", "DRUV", "QUOR", "^GSPC"], range(9_900_000_001, 9_900_000_005)
    assert_nothing_changes(SAMPLE_FOLDER, cutoff, symbol, symbols, ciks, QUESTIONS)


@settings(max_examples=1)
@given(st.dates(date(2012, 5, 15), date(2013, 3, 1)), st.sampled_from(["ZORV", "PEMV", "DRUV"]))
@example(date(2012, 6, 15), "ZORV")  # guidance, on the eve of a split
@example(date(2013, 1, 22), "PEMV")  # the eve of a release
@example(date(2013, 1, 25), "PEMV")  # between a release and its 10-Q
@example(date(2012, 11, 8), "PEMV")  # and before the 10-K that recasts the years
def test_later_documents_change_no_part_line_or_guidance(cutoff, symbol):
    ciks = range(9_900_000_001, 9_900_000_005)
    assert_nothing_changes(SAMPLE_FOLDER, cutoff, symbol, [symbol], ciks, OF_DOCUMENTS)


@needs_recordings
def test_later_publications_change_no_recorded_figure():
    """The cutoff is before a split."""
    assert_nothing_changes(RECORDINGS, date(2024, 3, 1), "NVDA", ["NVDA"], [1045810], QUESTIONS[:3])
