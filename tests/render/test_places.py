"""Every filed figure opens to its place, and a place costs an answer little."""

import io
import json
import threading

import lxml.html
import pytest
from openpyxl import load_workbook
from starlette.testclient import TestClient

import tieout
from support import placed
from support.data import RECORDINGS, answered, call_tool, needs_recordings
from support.exports import inputs_of, replace_fact, resealed, told
from support.placed import AS_OF, ROW, Report
from support.sec import CONTACT
from tieout.api.app import create_app
from tieout.cli.main import main
from tieout.domain.facts import Location
from tieout.domain.places import LONGEST_TEXT, Place
from tieout.render.export import render
from tieout.render.export.bundle import Bundle
from tieout.render.verify import verify
from tieout.research import locations
from tieout.settings import Settings

LATEST = Report(2024)
REVENUE, INCOME = "revenue(ACME, FY2024)", "net_income(ACME, FY2024)"
HISTORY = "[revenue(ACME, p) for p in fiscal_years(ACME, last_6_years)]"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return placed.folder(tmp_path_factory.mktemp("placed"))


@pytest.fixture
def edgar(sec, monkeypatch):
    monkeypatch.setenv("TIEOUT_SEC_CONTACT", CONTACT)
    monkeypatch.setattr(locations, "PATIENCE", 60)
    sec.files = placed.files()
    return sec


def calc(formula, data=None):
    report = tieout.calc(formula, data=data, as_of=AS_OF)
    assert report.success and report.check.passed and not report.errors, report.summary
    return report


def exported(report, format="html"):
    return render(report, inputs_of(report), format).content


def places_in(page):
    return lxml.html.fromstring(page).find_class("place")


def documents_asked_of(edgar):
    return [each.path for each in edgar.requests if "/Archives/" in each.path]


def test_a_standard_figure_opens_to_the_face_of_its_statement(data):
    page = exported(calc(REVENUE, data))
    (place,) = places_in(page)
    texts = [each.text_content() for each in place.xpath(".//p | .//th | .//td")]
    assert texts[:5] == ["Consolidated Statements of Operations", "", "Year ended December 31, 2024", ROW, "14,000"]
    assert place.xpath(".//mark/text()") == ["14,000"] and place.xpath(".//a/@href") == [f"{LATEST.url}#face"]
    assert b"<img" not in page and verify(page).passed


def test_a_figure_in_a_sentence_is_marked_and_no_longer_number_is(data):
    page = exported(calc(INCOME, data))
    (quoted,) = places_in(page)[0].iter("blockquote")
    assert (quoted.text, quoted[0].text) == ("Over the 12,000 hours of the year, <b>we</b> earned $", "2,000")
    assert verify(page).passed


def test_each_term_of_a_derived_figure_has_the_place_of_its_own_period(data):
    report = calc("growth(revenue(ACME, FY2024))", data)
    assert {each.value: each.link for each in report.facts if not each.method} == {
        14e9: f"{LATEST.url}#face",
        13e9: f"{LATEST.url}#before",
    }


def test_the_other_exports_and_the_terminal_give_the_place(data, capsys):
    report, link = calc(REVENUE, data), f"{LATEST.url}#face"
    sources = exported(report, "md").decode().partition("## Sources")[2]
    assert f"]({link})" in sources and "Year ended December 31, 2024" in sources and " <img" not in sources
    book = load_workbook(io.BytesIO(exported(report, "xlsx")))
    fact = dict(zip(*book["Facts"].values, strict=True))
    assert (fact["Link"], fact["Place"]) == (link, f"14,000 in the row “{ROW}” under “Year ended December 31, 2024”")
    assert book["1 Working"]["C3"].hyperlink.target == link
    assert main(["calc", REVENUE, "--data", str(data), "--as-of", AS_OF]) == 0
    assert f"Filed as: {fact['Place']} {link}" in capsys.readouterr().out


@pytest.mark.parametrize("document", [None, b"<html><body><p>Cut o", b"<html><body><p>14,000</p></body></html>"])
def test_a_document_that_fails_costs_only_the_place(data, tmp_path, document):
    path = placed.folder(tmp_path) / "sec" / LATEST.path
    path.write_bytes(document) if document else path.unlink()
    whole, without = calc(REVENUE, data), calc(REVENUE, tmp_path)
    assert [each.model_copy(update={"location": Location(url=LATEST.url)}) for each in whole.facts] == without.facts
    assert (whole.summary, whole.warnings) == (without.summary, without.warnings)
    assert places_in(page := exported(without))[0].xpath(".//a/@href") == [LATEST.url] and verify(page).passed


def test_another_number_under_the_same_tag_is_not_taken_for_it(tmp_path):
    path = placed.folder(tmp_path) / "sec" / LATEST.path
    path.write_bytes(path.read_bytes().replace(b"14,000", b"14,001"))
    assert Place.of(calc(REVENUE, tmp_path).facts[0]) is None


def test_a_question_fetches_its_document_once_and_a_long_history_none(edgar):
    assert not any(each.location for each in calc(HISTORY).facts) and not documents_asked_of(edgar)
    assert Place.of(calc(REVENUE).facts[0]).row == ROW and Place.of(calc(INCOME).facts[0]).shown == "2,000"
    assert len(documents_asked_of(edgar)) == 1


def test_an_answer_does_not_wait_for_a_document_that_stalls(edgar, monkeypatch):
    monkeypatch.setattr(locations, "PATIENCE", 0.2)
    answer, is_over = edgar.answer, threading.Event()
    edgar.answer = lambda request: ("/Archives/" in request.path and is_over.wait(60), answer(request))[1]
    try:
        (fact,) = calc(REVENUE).facts
    finally:
        is_over.set()
    assert fact.value == 14e9 and fact.location is None


def test_an_export_finds_on_request_what_its_answer_did_not_wait_for(data, tmp_path):
    report = calc(HISTORY, data)
    assert not places_in(exported(report))
    assert main(["export", report.request_id, "--places", "-o", str(path := tmp_path / "all.html")]) == 0
    assert len(places_in(path.read_bytes())) == 6 and verify(path.read_bytes()).passed


def test_the_api_finds_a_cards_place_on_request_or_says_why_not(tmp_path):
    (placed.folder(tmp_path) / "sec" / Report(2020).path).unlink()
    report = calc(HISTORY, tmp_path)
    ids = {each.params["fiscal"]: each.id for each in report.facts}
    with TestClient(create_app(Settings.load().replace(data=tmp_path)), "http://127.0.0.1") as api:

        def places(*years):
            view = {"blocks": [{"kind": "report", "report": report.model_dump(mode="json")}]}
            return places_in(api.post("/render", json=view | {"locate": [ids[each] for each in years]}).json()["html"])

        assert {each.xpath(".//button/@data-locate")[0] for each in places()} == set(ids.values())
        asked = places("FY2019", "FY2021")
        page = api.get(f"/runs/{report.request_id}/export", params={"places": True}).content
    assert [mark for each in asked for mark in each.xpath(".//mark/text()")] == ["11,000"]
    (failed,) = [each for each in asked if "has no copy of the 10-K" in each.text_content()]
    assert failed.xpath(".//a/@href") == [Report(2020).url] and page.count(b"<mark>") == 5


def test_the_tool_sees_no_filing_after_the_cutoff(data):
    figure = {"tag": "us-gaap:Revenues", "value": 14e9, "start": "2024-01-01", "end": "2024-12-31"}
    asked = {"symbol": "acme", "form": "10-K", "filed": "2025-02-15", "figures": [figure, figure | {"start": None}]}
    found = call_tool("locate_figures", data, as_of="2025-02-15", **asked).structured_content["locations"]
    assert [each["url"] for each in found] == [f"{LATEST.url}#face", LATEST.url]
    early = call_tool("locate_figures", data, as_of="2025-02-14", **asked)
    assert early.is_error and "No 10-K of ACME filed on 15 February 2025 is listed" in early.content[0].text


@pytest.mark.parametrize(
    ("true", "false"),
    [(b"<mark>14,000", b"<mark>15,000"), (b"December 31, 2024</th>", b"2023</th>"), (b"#face", b"#x")],
)
def test_verify_notices_a_place_that_was_edited_on_the_page_or_in_its_data(data, true, false):
    page = exported(calc(REVENUE, data))
    start = page.index(b'class="place"')
    assert verify(page[:start] + page[start:].replace(true, false, 1)).status == "altered"
    report = json.loads(exported(calc(REVENUE, data), "json"))
    report["facts"][0]["location"]["row"] = "Net income"
    assert verify(json.dumps(report).encode()).status == "altered"


@pytest.mark.parametrize(
    ("formula", "change", "finding"),
    [
        (REVENUE, {"shown": "15,000"}, "its place in the filing shows “15,000”"),
        (REVENUE, {"url": f"{Report(2023).url}#face"}, "not in the filing that it comes from"),
        (REVENUE, {"url": f"{LATEST.url}/../../x.htm"}, "not in the filing that it comes from"),
        (INCOME, {"sentence": "We earned nothing."}, "does not hold “2,000”"),
    ],
)
def test_verify_notices_a_senseless_place_though_every_hash_was_refreshed(data, formula, change, finding):
    report = Bundle.model_validate_json(exported(calc(formula, data), "json"))
    replace_fact(report, fact := report.facts[0], location=fact.location.model_copy(update=change))
    assert finding in told(resealed(report))


def test_a_parts_card_and_table_go_by_its_own_name(data):
    report = calc('[revenue(part(ACME, "Tools"), p) for p in fiscal_years(ACME, last_3_years)]', data)
    page = lxml.html.fromstring(content := exported(report))
    assert page.xpath("//th/text()")[0] == "Part" and page.xpath("//aside[1]/p/text()")[0].endswith("Tools business")
    assert "ACME/Tools" not in page.find(".//main").text_content() and verify(content).passed
    assert f"{LATEST.url}#tools" in page.xpath("//div[@class='place']//a/@href")


def test_a_long_sentence_is_cut_around_its_figure():
    kept = Place(**Place("42", sentence=f"{'Before it. ' * 90}It had 42 stores {'and more ' * 90}").as_params())
    assert kept.around_the_figure()[1] == "42" and len(kept.sentence) <= LONGEST_TEXT


def test_an_untagged_cell_is_linked_by_its_own_rows_label_and_its_figure():
    link = Place("$1.53", row="Non-GAAP / Per-share", headers="Q4").link("https://x.test/a.htm")
    assert link == "https://x.test/a.htm#:~:text=Per%2Dshare-,%241.53&text=1.53"


@needs_recordings
@pytest.mark.parametrize(
    ("as_of", "question", "said"),
    [
        ("2025-09-15", "Apple revenue by segment", [">Greater China</text>", "<b>Apple: revenue</b>"]),
        ("2025-09-15", "Apple's P/E", ["CONSOLIDATED STATEMENTS OF OPERATIONS", "<mark>$6.08</mark>"]),
        ("2025-09-15", "How many employees does Apple have?", ["approximately <mark>164,000</mark>", ">164,000</a>"]),
        ("2026-02-13", "AMD's revenue guidance", ["Revenue guidance at its low end</h2>", "<mark>$9.8 billion"]),
        ("2026-02-13", "AMD's non-GAAP EPS last quarter", ["(non-GAAP)</h2>", "by its own definition</dd>"]),
    ],
)
def test_recorded_answers_open_to_their_places_and_verify(as_of, question, said):
    page = exported(answered(question, RECORDINGS, as_of=as_of))
    assert [each for each in said if each.encode() not in page] == [] and (result := verify(page)).passed, told(result)


def test_a_stored_run_keeps_its_places(data, tmp_path):
    assert main(["export", calc(REVENUE, data).request_id, "-o", str(path := tmp_path / "stored.html")]) == 0
    assert places_in(path.read_bytes())[0].xpath(".//mark/text()") == ["14,000"] and verify(path.read_bytes()).passed
