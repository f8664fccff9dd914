"""Shares outstanding are the cover's count, of all classes."""

import pytest

import tieout
from support import placed
from support.data import RECORDINGS, answered, needs_recordings, value
from support.exports import inputs_of
from support.placed import AS_OF, BALANCE_SHEET_SHARES, Report
from tieout.engine.company import share_counts
from tieout.render.export import render
from tieout.render.verify import verify
from tieout.sources.library import Library

UNLIKE_IN_COUNT = {"A": (500_000, 2.0), "B": (600_000_000, 2.0)}
UNLIKE_IN_EARNINGS = {"A": (950_000_000, 2.0), "B": (10_000_000, 8.0)}


def calc(formula, data):
    return tieout.calc(formula, data=data, as_of=AS_OF)


@pytest.fixture
def years_read(monkeypatch):
    read, disclosure = set(), Library.disclosure
    monkeypatch.setattr(Library, "disclosure", lambda *given: read.add(given[1].period_end.year) or disclosure(*given))
    return read


def test_the_classes_on_the_cover_are_added_up_and_stand_in_the_working(tmp_path):
    report = calc(["shares_outstanding(ACME)", "market_cap(ACME)"], placed.folder(tmp_path))
    assert (value(report, "ACME", "shares_outstanding"), value(report, "ACME", "market_cap")) == (990e6, 50 * 990e6)
    assert f"Class B shares outstanding]({Report(2024).url}#cover-B) | On 1 February 2025 | 290.0m" in report.text
    assert report.check.passed and verify(render(report, inputs_of(report), "html").content).passed


def test_a_past_day_has_the_count_that_was_filed_by_then(tmp_path):
    report = calc('shares_outstanding(ACME, "2025-02-14")', placed.folder(tmp_path))
    assert report.facts[0].params["counted"] == "2024-02-01"


@pytest.mark.parametrize("classes", [UNLIKE_IN_COUNT, UNLIKE_IN_EARNINGS])
def test_unlike_classes_are_counted_and_never_valued_at_one_price(tmp_path, classes):
    both = ["shares_outstanding(ACME)", "market_cap(ACME)"]
    report = calc(both, placed.folder(tmp_path / "none", classes=classes, has_a_count=False))
    assert value(report, "ACME", "shares_outstanding") == sum(count for count, _ in classes.values())
    assert value(report, "ACME", "market_cap") is None and "one price cannot value them" in report.summary
    assert "may not carry like claims, so no one class's price" in report.summary
    report = calc(both, placed.folder(tmp_path / "whole", classes=classes))
    assert value(report, "ACME", "market_cap") == 50 * BALANCE_SHEET_SHARES


@pytest.mark.parametrize("classes", [None, {"A": (700, 2.0), "B": (290, 2.0)}])
def test_without_a_sound_cover_the_balance_sheets_count_says_what_it_is(tmp_path, classes):
    path = placed.folder(tmp_path) / "sec" / Report(2024).path
    path.write_bytes(Report(2024).body(classes)) if classes else path.unlink()
    report = calc("shares_outstanding(ACME)", tmp_path)
    assert value(report, "ACME", "shares_outstanding") == BALANCE_SHEET_SHARES
    assert "the share count is that of its balance sheet" in report.summary


def test_five_years_of_a_multiple_read_only_the_latest_report(tmp_path, years_read):
    assert calc("ps_ratio_median(ACME)", placed.folder(tmp_path)).success and years_read == {2024}


def test_a_wide_screen_reads_no_cover(tmp_path, monkeypatch):
    monkeypatch.setattr(share_counts, "MAX_SYMBOLS", 0)
    assert value(calc("market_cap(ACME)", placed.folder(tmp_path)), "ACME", "market_cap") == 50 * BALANCE_SHEET_SHARES


@needs_recordings
@pytest.mark.parametrize(
    ("symbol", "folder", "as_of", "count"),
    [
        ("GOOGL", "", "2025-02-20", (5_833 + 860 + 5_497) * 1e6),
        ("META", "", "2025-02-20", 2_189_898_148 + 343_761_117),
        ("V", "filings-only", "2024-12-31", 1_728_105_021 + 4_835_384 + 120_338_948 + 9_595_774),
    ],
)
def test_recorded_covers(symbol, folder, as_of, count):
    report = answered(f"How many shares outstanding does {symbol} have?", RECORDINGS / folder, as_of=as_of)
    assert value(report, symbol, "shares_outstanding") == count and ("like claims" in report.summary) == (symbol == "V")
