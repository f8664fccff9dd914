import json
from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.data import RECORDINGS, needs_recordings
from support.sec import CONTACT, facts, filing, submissions, ticker_table, write_files
from tieout.domain.errors import InvalidRequest, MissingData
from tieout.sources.fetched import Fetched
from tieout.sources.files.content import content_of
from tieout.sources.files.table import BadFile
from tieout.sources.sec import EdgarFolder, EdgarOnline, Filer, filing_url
from tieout.sources.sec.client import new_pacer
from tieout.sources.sec.sessions import first_session
from tieout.sources.sec.submissions import Wanted, parse_page, parse_submissions, select
from tieout.sources.storage import Storage

LATER = date(2026, 12, 1)
INDEX = "submissions/CIK0000000007.json"
# Stamps that only one reading fits: 23:00 is after EDGAR's hours, and 07:00 UTC is before them.
IN_UTC = [filing(f"2023-03-0{day}", "4", f"2023-03-0{day}T23:00") for day in (1, 2, 3)]
IN_NEW_YORK = [filing(f"2023-03-0{day}", "4", f"2023-03-0{day}T07:00") for day in (1, 2, 3)]


@pytest.fixture
def folder(tmp_path):
    return lambda files: EdgarFolder(write_files(tmp_path, files))


@pytest.fixture
def newest(folder):
    return lambda *filings: folder(submissions(7, filings)).filings(7, LATER).value[0]


@pytest.fixture(scope="module")
def recorded():
    return EdgarFolder(RECORDINGS / "sec")


def test_a_filer_and_a_filing_are_read_from_packed_files(folder):
    files = submissions(7, [filing("2024-08-01", "10-K", period="2024-06-30")])
    edgar = folder({f"{name}.gz": body for name, body in files.items()})
    assert edgar.filer(edgar.cik_of("ACME")) == Filer(7, "Acme Corp", 3420, ("ACME",))
    [report] = edgar.filings(7, LATER, ["10-k"]).value
    place = f"https://www.sec.gov/Archives/edgar/data/7/{report.accession.replace('-', '')}"
    assert (report.period_end, report.about, report.url) == (date(2024, 6, 30), "annual report", f"{place}/main.htm")
    assert filing_url(7, report.accession) == f"{place}/{report.accession}-index.htm"


def test_a_ticker_that_moved_finds_the_cik_whose_files_are_at_hand(folder):
    assert folder(submissions(7, []) | ticker_table({"ACME": 900})).cik_of("ACME") == 7
    assert folder(facts(900)).cik_of("ACME") == 900


def test_facts_alone_are_found_by_the_whole_name_only(folder):
    edgar = folder(facts(1, "UNDER ARMOUR INC /MD/") | facts(2, "Apple Hospitality REIT") | facts(3, "GRAHAM CORP"))
    assert [edgar.cik_of(symbol) for symbol in ("UAA", "UA")] == [1, 1]
    assert edgar.filer(3) == Filer(3, "GRAHAM CORP")
    for other in ("AAPL", "GHC", "SPY"):  # Graham Holdings is another company
        with pytest.raises(MissingData, match="not among the SEC's filers"):
            edgar.cik_of(other)


def test_a_damaged_list_hides_no_other_company_and_is_named(folder):
    edgar = folder(submissions(7, []) | {"submissions/CIK0000000009.json": b'{"name": '})
    assert edgar.cik_of("ACME") == 7
    with pytest.raises(BadFile, match="CIK0000000009"):
        edgar.cik_of("OTHER")


def test_a_file_is_parsed_once_until_it_changes(folder):
    edgar = folder(facts(7))
    assert edgar.company_facts(7, LATER, json.loads, "1").value is edgar.company_facts(7, LATER, json.loads, "1").value
    folder(facts(7, "Acme Renamed"))
    assert edgar.company_facts(7, LATER, json.loads, "1").value["entityName"] == "Acme Renamed"
    with pytest.raises(MissingData, match="CIK0000000008"):
        edgar.company_facts(8, LATER, json.loads, "1")


def test_half_a_document_is_a_bad_file(folder, newest):
    report = newest(filing("2024-08-01", "10-K"))
    edgar = folder({f"filings/7/{report.accession.replace('-', '')}/main.htm": b"<html><p>Half"})
    with pytest.raises(BadFile, match="cut off"):
        edgar.document(report, lambda body: {}, "1")


@pytest.mark.parametrize(
    "name", ["../../x.htm", "/x.htm", "a/../../x", "x.htm?y", "a\\..\\x", "%2e%2e/x", "x).htm", ""]
)
def test_a_document_name_cannot_lead_elsewhere(folder, newest, name):
    report = newest(filing("2024-08-01", "10-K", document=name))
    assert report.url == filing_url(7, report.accession)
    with pytest.raises(MissingData, match="no usable main document"):
        folder({}).document(replace(report, primary_document=name), json.loads, "1")


def test_an_accession_or_a_page_name_cannot_lead_elsewhere(folder):
    with pytest.raises(InvalidRequest):
        filing_url(7, "../0000000007-24-000001")
    files = submissions(7, [filing("2024-05-01")], older=[[filing("2020-05-01")]])
    files[INDEX]["filings"]["files"][0]["name"] = "../submissions/CIK0000000007-submissions-001.json"
    assert "unusable name" in folder(files).filings(7, LATER).warnings[0].message


def test_a_page_that_holds_less_than_its_index_says_is_a_warning(folder):
    files = submissions(7, [filing("2024-05-01")], older=[[filing("2020-05-01")]])
    files[INDEX]["filings"]["files"][0]["filingFrom"] = "2019-01-02"
    assert "2019-01-02 to 2020-05-01 may be missing" in folder(files).filings(7, LATER).warnings[0].message


def test_no_filings_is_an_error_that_repeats_the_request(folder):
    with pytest.raises(MissingData, match="no 10-K filings up to 2026-12-01"):
        folder(submissions(7, [filing("2024-05-01", "10-K/A")])).filings(7, LATER, ["10-K"])


def test_a_successor_says_that_its_earlier_reports_are_elsewhere(folder):
    recent = [filing("2024-08-01", "10-Q"), filing("2024-07-01", "8-K12B")]
    assert "successor" in folder(submissions(7, recent)).filings(7, LATER).warnings[0].message
    assert not folder(submissions(7, [*recent, filing("2024-02-01", "10-K")])).filings(7, LATER).warnings


@pytest.mark.parametrize(
    ("form", "items", "about"),
    [
        ("8-K", "2.02,9.01", "financial results"),
        ("8-K/A", "9.01", "amendment: financial statements or exhibits"),
        ("8-K", "4.01,12", "a change of auditor; item 12"),
        ("D", "06b,3C.1", "notice of a private offering"),
        ("X-99", "", "form X-99"),
    ],
)
def test_a_filing_says_what_it_is_about(newest, form, items, about):
    assert newest(filing("2024-05-01", form, items=items)).about == about


@pytest.mark.parametrize(
    ("others", "filed", "stamp", "accepted", "trading_day", "after_close"),
    [
        (IN_UTC, "2024-05-02", "2024-05-02T16:20", "12:20", "2024-05-02", False),
        (IN_NEW_YORK, "2024-05-02", "2024-05-02T16:20", "16:20", "2024-05-03", True),
        (IN_UTC, "2024-01-11", "2024-01-11T20:30", "15:30", "2024-01-11", False),  # winter time
        (IN_UTC, "2024-05-03", "2024-05-02T22:00", "18:00", "2024-05-03", True),  # dated a day later
        (IN_NEW_YORK, "2024-03-28", "2024-03-28T16:05", "16:05", "2024-04-01", True),  # before Good Friday
        (IN_NEW_YORK, "2024-11-29", "2024-11-29T14:00", "14:00", "2024-12-02", True),  # a half day
        ([], "2024-05-02", "2024-05-02T16:20", None, None, None),
        (IN_UTC + IN_NEW_YORK, "2024-05-02", "2024-05-02T16:20", None, None, None),
        ([], "2024-05-02", "2024-05-02T14:00", None, "2024-05-02", False),  # on either reading
        ([], "2024-05-02", "2024-05-02T20:30", "16:30", "2024-05-03", True),  # at 20:30 it would be dated later
        (IN_UTC, "2024-05-02", "2024-05-02T00:00", None, None, None),
    ],
)
def test_the_day_of_first_reaction_follows_the_lists_own_clock(
    newest, others, filed, stamp, accepted, trading_day, after_close
):
    release = newest(filing(filed, accepted=stamp), *others)
    assert (release.accepted and f"{release.accepted:%H:%M}") == accepted
    assert (release.trading_day and str(release.trading_day), release.after_close) == (trading_day, after_close)


DAYS = st.dates(date(2020, 1, 1), date(2020, 2, 1))


@given(st.lists(DAYS, min_size=6, max_size=12, unique=True), DAYS, st.none() | DAYS, st.none() | st.integers(1, 12))
def test_paging_gives_what_one_whole_list_would(days, as_of, since, limit):
    rows = [filing(str(day)) for day in sorted(days, reverse=True)]
    files = {name: json.dumps(body) for name, body in submissions(7, rows[:2], [rows[2:4], rows[4:]]).items()}
    expected = [day for day in sorted(days, reverse=True) if (since or date.min) <= day <= as_of][:limit]
    try:
        found = select(
            7,
            Fetched(parse_submissions(files[INDEX])),
            Wanted(as_of, (), since, limit),
            lambda page: Fetched(parse_page(files[f"submissions/{page['name']}"])),
        ).value
    except MissingData:
        found = []
    assert [each.filed for each in found] == expected


@needs_recordings
def test_the_calendar_has_exactly_the_recorded_sessions():
    traded = {line[:10] for line in content_of(RECORDINGS / "prices" / "SPY.csv.gz").decode().splitlines()[1:]}
    first, last = datetime.fromisoformat(min(traded)), datetime.fromisoformat(max(traded))
    assert {str(first_session(first + timedelta(days=n))) for n in range((last - first).days + 1)} == traded


@needs_recordings
def test_recorded_tickers_are_found_with_and_without_the_table(recorded, tmp_path):
    for name in ("companyfacts", "submissions"):
        (tmp_path / name).symlink_to(RECORDINGS / "sec" / name)
    bare = EdgarFolder(tmp_path)
    for symbol in ("XOM", "GOOG", "GOOGL", "TSM", "SNOW", "LPA", "FBK", "KSS", "UAA", "ETSY"):
        assert bare.cik_of(symbol) == recorded.cik_of(symbol)
    assert (recorded.cik_of("XOM"), recorded.cik_of("BRK.B")) == (34088, 1067983)


@needs_recordings
@pytest.mark.parametrize("symbol", ["AAPL", "MSFT", "NVDA", "META", "COST"])
def test_recorded_results_come_after_the_close_on_either_clock(recorded, symbol):
    events = recorded.filings(recorded.cik_of(symbol), LATER, ["8-K"], since=date(2024, 3, 1)).value
    assert {each.after_close for each in events if "2.02" in each.items} == {True}


@needs_recordings
def test_a_recorded_release_before_the_open_belongs_to_its_own_day(recorded):
    [release] = recorded.filings(34088, date(2025, 10, 31), ["8-K"], limit=1).value
    assert (release.accepted.hour, release.trading_day, release.after_close) == (6, release.filed, False)


@needs_recordings
def test_the_recordings_read_alike_online_and_from_the_folder(recorded, sec, tmp_path):
    sec.folder = RECORDINGS / "sec"
    online = EdgarOnline(Storage(tmp_path), CONTACT, site_url=sec.url, data_url=sec.url, pacer=new_pacer(0))
    reports = online.filings(online.cik_of("TSLA"), date(2025, 6, 1), ["10-K"])
    assert reports == recorded.filings(1318605, date(2025, 6, 1), ["10-K"]) and not reports.warnings
    assert [each.period_end.year for each in reports.value] == list(range(2024, 2009, -1))
    sizes = [edgar.document(reports.value[0], lambda body: {"size": len(body)}, "1") for edgar in (online, recorded)]
    assert sizes[0] == sizes[1]
    assert "complete only from 2024-02" in online.filings(online.cik_of("META"), LATER, ["10-K"]).warnings[0].message
