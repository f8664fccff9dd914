"""The Yahoo source and its cache, through the real yfinance. Only the transport is faked."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, time, timedelta

import pytest

import tieout
from support.data import rows, weekdays
from support.yahoo import chart_body
from tieout.domain.errors import MissingData, SourceUnavailable
from tieout.sources.pacing import Pacer
from tieout.sources.storage import Storage
from tieout.sources.yahoo import Yahoo

DAYS = weekdays("2024-01-08", 3)
WEDNESDAY = date(2024, 1, 10)


class Clock:
    def __init__(self, moment="2024-01-11 03:00"):
        self.set(moment)

    def set(self, moment):
        self.now = datetime.fromisoformat(moment).replace(tzinfo=UTC).timestamp()

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def source(yahoo, tmp_path, clock):
    """Each call gives a source with nothing in memory, as in a new process."""
    yahoo.charts["KO"] = chart_body("KO", rows(DAYS, [60, 61, 62]))
    return lambda: Yahoo(Storage(tmp_path / "cache"), Pacer(interval=0, back_off=(0, 0)), clock)


def closes(source, as_of=WEDNESDAY):
    return source.history("KO", as_of).as_of(as_of).columns["close"].tolist()


def test_a_sydney_bar_has_sydneys_date(yahoo, source):
    body = chart_body("BHP.AX", rows(["2024-01-12", "2024-01-15"], [47, 48]), "Australia/Sydney", time(10), "AUD")
    assert datetime.fromtimestamp(body["chart"]["result"][0]["timestamp"][-1], UTC) == datetime(
        2024, 1, 14, 23, tzinfo=UTC
    )
    yahoo.charts["BHP.AX"] = body
    assert source().history("BHP.AX", date(2024, 2, 1)).day(-1) == date(2024, 1, 15)


def test_the_close_is_not_the_adjusted_close(yahoo, source):
    yahoo.charts["KO"] = chart_body("KO", rows(DAYS[:2], [100, 98], adjusted=[98, 98], dividends=[0, 2]))
    assert closes(source()) == [100, 98]


def test_ten_threads_make_one_request(yahoo, source):
    yahoo.delay, shared = 0.2, source()
    with ThreadPoolExecutor(10) as pool:
        assert list(pool.map(closes, [shared] * 10)) == [[60, 61, 62]] * 10
    assert yahoo.downloads == ["KO"]


def test_several_processes_make_one_request(yahoo, source, tmp_path):
    yahoo.delay = 0.5
    code = (
        "import datetime, pathlib, sys; from tieout.sources.yahoo import Yahoo;"
        "from tieout.sources.storage import Storage;"
        "print(len(Yahoo(Storage(pathlib.Path(sys.argv[1]))).history('KO', datetime.date(2024, 1, 10)).days))"
    )
    children = [subprocess.Popen([sys.executable, "-c", code, tmp_path], stdout=subprocess.PIPE) for _ in range(3)]
    assert [child.communicate(timeout=60)[0].strip() for child in children] == [b"3"] * 3
    assert yahoo.downloads == ["KO"]


def test_an_unfinished_bar_is_no_close_and_is_soon_fetched_again(yahoo, source, clock):
    clock.set("2024-01-10 16:00")
    history = source().history("KO", WEDNESDAY).as_of(WEDNESDAY)
    assert (history.columns["close"].tolist(), history.live.price) == ([60, 61], 62)
    yahoo.charts["KO"] = chart_body("KO", rows(DAYS, [60, 61, 65]))
    clock.set("2024-01-10 21:30")
    assert closes(source()) == [60, 61, 65]


def test_an_unfinished_bar_from_a_stale_cache_is_neither_a_close_nor_a_live_price(yahoo, source, clock):
    clock.set("2024-01-10 16:00")
    closes(source())
    clock.set("2024-01-12 16:00")
    yahoo.stop()
    history = source().history("KO", WEDNESDAY).as_of(WEDNESDAY)
    assert (history.columns["close"].tolist(), history.live) == ([60, 61], None)


def test_a_split_rewrites_the_cached_history_and_not_the_past(yahoo, source, clock):
    closes(source())
    yahoo.charts["KO"] = chart_body("KO", rows(weekdays(DAYS[0], 4), [30, 30.5, 31, 32], splits=[0, 0, 0, 2]))
    clock.set("2024-01-12 03:00")
    assert closes(source(), date(2024, 1, 11)) == [30, 30.5, 31, 32]
    assert closes(source()) == [60, 61, 62]


def test_a_history_takes_one_request(yahoo, source, monkeypatch):
    closes(source())  # which opens the session
    paths, respond = [], yahoo.respond
    monkeypatch.setattr(yahoo, "respond", lambda path, *rest: paths.append(path) or respond(path, *rest))
    yahoo.charts["NEVER"] = chart_body("NEVER", rows(DAYS, [1, 2, 3]))  # one whose zone yfinance has not stored
    source().history("NEVER", WEDNESDAY)
    assert len(paths) == 1


def test_a_cookie_that_yahoo_did_not_set_is_asked_for_again_only_after_a_refusal(yahoo, source, monkeypatch):
    closes(source())
    paths, respond = [], yahoo.respond
    monkeypatch.setattr(yahoo, "respond", lambda path, *rest: paths.append(path) or respond(path, *rest))
    yahoo.charts["LATER"] = chart_body("LATER", rows(DAYS, [1, 2, 3]))
    yahoo.failures = [(401, "Invalid Crumb")]
    source().history("LATER", WEDNESDAY)
    assert paths.count("/") == 1


def test_a_past_cutoff_needs_no_new_request(yahoo, source, clock):
    closes(source())
    clock.set("2024-01-20 12:00")
    assert closes(source(), date(2024, 1, 9)) == [60, 61]
    assert yahoo.downloads == ["KO"]


@pytest.mark.parametrize("failure", [(500, "oops"), (200, '{"chart": {"res')])
def test_a_passing_failure_is_retried(yahoo, source, failure):
    yahoo.failures = [failure] * 2
    assert closes(source()) == [60, 61, 62]


@pytest.mark.parametrize(("failure", "cause"), [((429, "Too Many Requests"), "refusing"), (None, "not be reached")])
def test_when_yahoo_fails_the_cache_answers_and_says_how_old_it_is(yahoo, source, clock, failure, cause):
    closes(source())
    clock.set("2024-01-14 03:00")
    yahoo.always = failure or yahoo.stop()
    note = source().history("KO", date(2024, 1, 14)).notes[0].text
    assert cause in note and "3 days old" in note


@pytest.mark.parametrize(
    ("failure", "code"),
    [
        ((429, "Too Many Requests"), "rate_limited"),
        ((503, "down"), "bad_reply"),
        ((200, "Will be right back"), "bad_reply"),
        (None, "network"),
    ],
)
def test_a_failure_is_never_taken_for_an_unknown_symbol(yahoo, source, failure, code):
    yahoo.always = failure or yahoo.stop()
    with pytest.raises(SourceUnavailable, match="tieout demo") as caught:
        closes(source())
    assert caught.value.code == code


def test_an_unknown_symbol_is_said_to_be_unknown(source):
    with pytest.raises(MissingData, match="unknown or delisted"):
        source().history("ZZZZ", WEDNESDAY)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data.replace(b"\x80N@", b"\x80O@")]
)
def test_a_damaged_cache_file_is_fetched_again(yahoo, source, tmp_path, damage):
    closes(source())
    (path,) = (tmp_path / "cache").rglob("*.npz")
    path.write_bytes(damage(path.read_bytes()))
    history = source().history("KO", WEDNESDAY)
    assert history.columns["close"].tolist() == [60, 61, 62] and "damaged" in history.notes[0].text


def test_a_cache_that_cannot_be_written_costs_only_a_warning(source, tmp_path):
    (tmp_path / "cache").write_text("a file in the folder's place")
    assert "TIEOUT_HOME" in source().history("KO", WEDNESDAY).notes[0].text


def test_one_bad_symbol_among_three_leaves_two_answered(yahoo):
    for symbol in ("KO", "PEP"):
        yahoo.charts[symbol] = chart_body(symbol, rows(DAYS, [60, 61, 62]))
    report = tieout.ask("Compare KO, ZZZZ and PEP from 8 Jan 2024 to 10 Jan 2024")
    assert report.success and report.check.passed and set(report.metrics) == {"KO", "PEP"}
    assert [problem.code for problem in report.errors] == ["unknown_symbol"]


def test_a_quote_during_the_session_is_called_a_trade_and_not_a_close(yahoo):
    today = datetime.now(UTC).date()
    days = [str(today - timedelta(days=back)) for back in (2, 1, 0)]
    body = yahoo.charts["KO"] = chart_body("KO", rows(days, [60, 61, 62]), "UTC", time(0))
    body["chart"]["result"][0]["meta"]["currentTradingPeriod"]["regular"]["end"] += 63_000  # to midnight
    report = tieout.ask("KO price", as_of=today)
    assert "latest trade of $62.00" in report.summary and "closed at $61.00" in report.summary
    assert report.check.passed, [claim for claim in report.check.claims if claim.verdict != "supported"]


def bars(body):
    return body["chart"]["result"][0]["indicators"]


def test_a_null_last_close_is_taken_from_the_last_trade(yahoo, source):
    body = yahoo.charts["KO"]
    bars(body)["quote"][0]["close"][-1] = bars(body)["adjclose"][0]["adjclose"][-1] = None
    body["chart"]["result"][0]["meta"]["regularMarketPrice"] = 62.5
    assert closes(source()) == [60, 61, 62.5]


def test_a_last_session_with_no_row_is_taken_from_the_last_trade(yahoo, source):
    meta = yahoo.charts["KO"]["chart"]["result"][0]["meta"] | {"regularMarketPrice": 62.5}
    yahoo.charts["KO"] = chart_body("KO", rows(DAYS[:2], [60, 61]))
    yahoo.charts["KO"]["chart"]["result"][0]["meta"] = meta
    assert closes(source()) == [60, 61, 62.5]


@pytest.mark.parametrize("left_out", [1, 2], ids=["between two others", "the last"])
def test_a_recent_day_that_yahoo_left_out_is_soon_asked_for_again(yahoo, source, clock, left_out):
    whole, lines = yahoo.charts["KO"], rows(DAYS, [60, 61, 62])
    yahoo.charts["KO"] = chart_body("KO", lines[:left_out] + lines[left_out + 1 :])
    clock.set("2024-01-12 03:00")
    assert len(closes(source())) == 2
    yahoo.charts["KO"] = whole
    clock.set("2024-01-12 03:20")
    assert closes(source()) == [60, 61, 62]


def test_a_refusal_is_not_retried_and_its_rest_outlasts_the_process(yahoo, source, clock):
    yahoo.failures = [(429, "Too Many Requests")]
    for _ in range(2):
        with pytest.raises(SourceUnavailable, match="429"):
            closes(source())
    clock.now += 61
    assert closes(source()) == [60, 61, 62]
