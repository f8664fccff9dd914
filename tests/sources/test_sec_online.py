import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import pytest

from support.loopback import Clock, Raw
from support.sec import CONTACT, facts, filing, submissions, ticker_table
from tieout.domain.errors import MissingData, SourceUnavailable
from tieout.sources.pacing import Pacer
from tieout.sources.sec import EdgarOnline, Filing
from tieout.sources.sec.client import WEB, new_pacer
from tieout.sources.storage import Storage

TODAY, EARLIER = date(2024, 6, 5), date(2024, 3, 1)
REPORT = Filing(7, "10-K", EARLIER, None, "0000000007-24-000001", "main.htm")
DOCUMENT = "filings/7/000000000724000001/main.htm"


@pytest.fixture
def clock():
    return Clock("2024-06-05T15:00Z")


@pytest.fixture
def edgar(sec, clock, tmp_path):
    """Each call stands for a new process with the same cache."""
    sec.files = facts(7) | ticker_table({"ACME": 7, "ACME-B": 7}) | {DOCUMENT: b"<html>Report</html>"}
    sec.files |= submissions(7, [filing("2024-05-01")], older=[[filing("2020-05-01")], [filing("2015-05-01")]])

    def make(contact=CONTACT, web=WEB, pacer=None):
        urls = {"site_url": sec.url, "data_url": sec.url}
        return EdgarOnline(Storage(tmp_path), contact, **urls, web=web, pacer=pacer or new_pacer(0, (0,)), clock=clock)

    return make


def get_facts(source, as_of=TODAY, version="1"):
    return source.company_facts(7, as_of, json.loads, version)


def get_document(source):
    return source.document(REPORT, lambda body: {"text": body.decode()}, "1")


def failure(call, *arguments):
    with pytest.raises(SourceUnavailable) as caught:
        call(*arguments)
    return caught.value


@pytest.mark.parametrize(
    "contact", [None, " ", "Jo Doe", "jo@example.org", "Jo jo@example.org\r\nX: y", "Jo\0 j@e.org"]
)
def test_without_a_usable_contact_nothing_is_sent(sec, edgar, contact):
    error = failure(edgar(contact).cik_of, "ACME")
    assert error.code == "sec_contact" and "TIEOUT_SEC_CONTACT" in error.message and not sec.requests


def test_the_contact_is_the_user_agent_in_plain_letters(sec, edgar):
    assert edgar("Zoë Núñez zoe@example.org").cik_of("acme.b") == 7
    assert sec.requests[0].headers["user-agent"] == "Zoe Nunez zoe@example.org"


def test_share_classes_have_one_filer(edgar):
    assert edgar().tickers_of(7) == ("ACME", "ACME-B") and edgar().filer(7).sic == 3420


@pytest.mark.parametrize(("symbol", "requests"), [("ZZZZ", 1), ("^GSPC", 0), ("VOD.L", 0), ("BTC-USD", 0)])
def test_what_does_not_file_is_said_not_to(sec, edgar, symbol, requests):
    with pytest.raises(MissingData) as caught:
        edgar().cik_of(symbol)
    assert (caught.value.code, len(sec.requests)) == ("not_a_filer", requests)


def test_many_threads_download_and_parse_once_and_share_the_result(sec, edgar):
    source, parsed = edgar(), []

    def parse(body):
        parsed.append(body)
        return json.loads(body)

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: source.company_facts(7, TODAY, parse, "1").value, range(8)))
    assert all(each is results[0] for each in results)
    assert edgar().company_facts(7, TODAY, parse, "1").value == results[0]
    assert (len(parsed), len(sec.requests)) == (1, 1)


def test_a_new_format_is_parsed_anew(sec, edgar):
    get_facts(edgar())
    assert edgar().company_facts(7, TODAY, lambda _: {"new": 1}, "2").value == {"new": 1}


def test_facts_last_for_a_past_cutoff_but_not_for_the_day_they_were_fetched(sec, edgar, clock):
    get_facts(edgar())
    clock.now += 5 * 86_400
    get_facts(edgar(), EARLIER)
    assert len(sec.requests) == 1
    get_facts(edgar(), TODAY)
    assert len(sec.requests) == 2


def test_a_document_is_never_fetched_again(sec, edgar, clock):
    get_document(edgar())
    clock.now += 1_000 * 86_400
    assert get_document(edgar()).value == {"text": "<html>Report</html>"} and len(sec.requests) == 1


def test_a_stale_copy_is_served_with_its_age(sec, edgar, clock):
    get_facts(edgar())
    edgar().filings(7, TODAY, limit=1)
    clock.now += 3 * 86_400
    sec.always = 503, "down"
    assert "3 days old" in get_facts(edgar()).warnings[0].message
    assert "3 days old" in edgar().filings(7, TODAY, limit=1).warnings[0].message


@pytest.mark.parametrize(
    "reply", [(429, "no"), *((status, "<title>SEC.gov | Request Rate Threshold</title>") for status in (200, 403))]
)
def test_after_a_block_nothing_is_sent_for_ten_minutes_even_by_a_new_process(sec, edgar, clock, reply):
    sec.failures, source = [reply], edgar()
    assert failure(get_facts, source).code == failure(get_document, source).code == "rate_limited"
    clock.now += 599
    assert failure(get_facts, edgar()).code == "rate_limited" and len(sec.requests) == 1
    clock.now += 2
    assert get_facts(edgar()).value["cik"] == 7


def test_threads_that_wait_for_their_turn_stop_at_a_429_too(sec, edgar):
    source = edgar(pacer=Pacer(0.5, refusals={"rate_limited": 600}))
    source.cik_of("ACME")
    sec.always = 429, "no"
    with ThreadPoolExecutor(6) as pool:
        codes = set(pool.map(lambda cik: failure(source.filer, cik).code, range(1, 7)))
    assert codes == {"rate_limited"} and len(sec.requests) == 2


def test_a_403_says_what_it_usually_means_and_is_not_retried(sec, edgar):
    sec.always = 403, "no"
    assert "TIEOUT_SEC_CONTACT" in failure(get_facts, edgar()).message and len(sec.requests) == 1


def test_a_404_is_missing_data_and_is_remembered_briefly(sec, edgar, clock):
    for wait, requests in ((0, 1), (60, 1), (600, 2)):
        clock.now += wait
        with pytest.raises(MissingData, match="no financial statements for CIK 8"):
            edgar().company_facts(8, TODAY, json.loads, "1")
        assert len(sec.requests) == requests


def test_one_passing_fault_is_retried(sec, edgar):
    sec.failures = [(200, Raw(fault="truncated"))]
    assert get_facts(edgar()).value["cik"] == 7


@pytest.mark.parametrize("get", [get_facts, get_document, lambda e: e.filer(7), lambda e: e.cik_of("ACME")])
@pytest.mark.parametrize("body", [b"", b"<html><p>Half a rep", b"<html><title>SEC.gov | Maintenance</title></html>"])
def test_a_bad_body_with_status_200_is_an_error_and_is_not_kept(sec, edgar, get, body):
    sec.always = 200, body
    assert failure(get, edgar()).code == "bad_reply"
    sec.always = None
    assert get(edgar())


@pytest.mark.parametrize("body", [b'{"facts": {"dei": {}', b'{"message": "Internal error"}'])
def test_json_that_is_cut_off_or_of_another_shape_is_an_error(sec, edgar, body):
    sec.always = 200, body
    assert failure(get_facts, edgar()).code == failure(edgar().filer, 7).code == "bad_reply"


def test_a_stalled_or_oversized_document_is_an_error(sec, edgar):
    assert "limit" in failure(get_document, edgar(web=replace(WEB, max_bytes=5))).message
    sec.always = 200, Raw(fault="stalled")
    assert failure(get_document, edgar(web=replace(WEB, deadline=0.1))).code == "timeout"


@pytest.mark.parametrize(
    ("wanted", "years", "pages"),
    [
        ({"as_of": TODAY, "limit": 1}, [2024], []),
        ({"as_of": TODAY, "since": date(2024, 5, 1), "limit": 1}, [2024], []),
        ({"as_of": TODAY, "since": date(2020, 5, 2)}, [2024], ["001"]),
        ({"as_of": TODAY, "limit": 2}, [2024, 2020], ["001"]),
        ({"as_of": date(2016, 1, 1)}, [2015], ["002"]),
        ({"as_of": TODAY}, [2024, 2020, 2015], ["001", "002"]),
    ],
)
def test_older_pages_are_read_only_when_needed(sec, edgar, wanted, years, pages):
    assert [each.filed.year for each in edgar().filings(7, **wanted).value] == years
    assert [request.path[-8:-5] for request in sec.requests[1:]] == pages


def test_a_failed_older_page_costs_only_its_own_part(sec, edgar):
    source = edgar()
    source.filer(7)
    sec.always = 500, "down"
    listed = source.filings(7, TODAY)
    assert len(listed.value) == 1 and "complete only from 2024-05-02" in listed.warnings[0].message
    assert failure(source.filings, 7, date(2021, 1, 1)).code == "older_filings_missing"
