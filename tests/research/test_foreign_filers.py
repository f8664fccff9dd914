"""A company that files a 20-F: its Items come from that, and its quarters from Yahoo."""

import gzip
from datetime import date, timedelta

import pytest

import tieout
from support.accounts import Company, yahoo_reply, year
from support.briefs import brief
from support.data import RECORDINGS, answered, needs_recordings
from support.filing_html import b, p, parse
from support.sec import CONTACT, filing, submissions, ticker_table
from tieout.domain.errors import MissingData
from tieout.sources.documents import Document, risk_factors

LAST = date.today().year - 2  # of its 20-F
QUAKE, POWER = "An earthquake could halt our plants.", "Power may be rationed in summer."
ENDS = [f"{LAST + 1}-{end}" for end in ("03-31", "06-30", "09-30")]


def form_20_f(*risks, heading="D. Risk Factors"):
    return "".join(
        [
            b("Item 3. Key Information", "B. Capitalization") + p("We have little debt."),
            b(heading) + "".join(p(f"<i>{each}</i>", "That would cost us dearly.") for each in risks),
            b("Item 4. Information on the Company", "Item 4.A History") + p("We began in a shed."),
            b("Item 4.B Business Overview") + p("We make wafers for other companies."),
            b("C. Organizational Structure") + p("We have two subsidiaries."),
            b("Item 4A. Unresolved Staff Comments") + p("None."),
            b("Item 5. Operating and Financial Review") + p("Revenue increased on demand for wafers."),
            b("Item 15. Controls and Procedures", "Report of Independent Auditors") + p("They work."),
            b("Item 16K. Cybersecurity") + p("We keep our doors locked."),
        ]
    )


@pytest.fixture
def filer(sec, yahoo, monkeypatch):
    monkeypatch.setenv("TIEOUT_SEC_CONTACT", CONTACT)
    company, listed = Company(), []
    for number, revenue, risks in ((LAST - 1, 6e9, [QUAKE]), (LAST, 7e9, [QUAKE, POWER])):
        columns = {year(number): {"Revenues": revenue, "NetIncomeLoss": 1e9}}
        company.file("20-F", f"{number + 1}-04-01", columns, fy=number, fp="FY")
        listed.insert(0, filing(f"{number + 1}-04-01", "20-F", period=f"{number}-12-31"))
        path = f"filings/1/{listed[0]['accessionNumber'].replace('-', '')}/main.htm"
        sec.files[path] = f"<html><body>{form_20_f(*risks)}</body></html>".encode()
    sec.files |= ticker_table({"KO": 1}) | submissions(1, listed, tickers=["KO"])
    sec.files["companyfacts/CIK0000000001.json"] = company.body()
    quarters = dict(zip([f"{LAST}-09-30", f"{LAST}-12-31", *ENDS], [2e9, 1.7e9, 1.8e9, 1.9e9, 2.5e9], strict=True))
    yahoo.statements["KO"] = yahoo_reply(
        "USD", annualTotalRevenue={f"{LAST}-12-31": 7.1e9}, quarterlyTotalRevenue=quarters
    )


@pytest.mark.parametrize("heading", ["D. Risk Factors", "RISK FACTORS", "3.D. Risk factors", "Item 3D Risk Factors"])
def test_the_risks_are_a_part_of_item_3(heading):
    document = parse(form_20_f(QUAKE, POWER, heading=heading), form="20-F")
    assert [each.heading for each in risk_factors(document)] == [QUAKE, POWER]
    assert document.section("risks").label == "Item 3.D"


@pytest.mark.parametrize(
    ("name", "label", "texts"),
    [
        ("business", "Item 4.B", ["We make wafers for other companies."]),
        ("4.A", "Item 4.A", ["We began in a shed."]),
        ("4A", "Item 4A", ["None."]),
        ("MD&A", "Item 5", ["Revenue increased on demand for wafers."]),
        ("15", "Item 15", ["Report of Independent Auditors", "They work."]),
        ("cybersecurity", "Item 16K", ["We keep our doors locked."]),
    ],
)
def test_an_item_or_its_part_is_found_by_number_or_name(name, label, texts):
    section = parse(form_20_f(QUAKE), form="20-F").section(name)
    assert (section.label, [each.text for each in section.paragraphs]) == (label, texts)


def test_an_item_3_without_risk_factors_is_not_taken_for_them():
    with pytest.raises(MissingData, match="section not found"):
        parse(form_20_f(QUAKE, heading="C. Use of Proceeds"), form="20-F").section("risk factors")


@needs_recordings
def test_a_recorded_20_f():
    body = gzip.decompress((RECORDINGS / "edgar-extras" / "20-F-0001062993-21-003193.htm.gz").read_bytes())
    document = Document.parse(body, "20-F")
    headings = [each.heading for each in risk_factors(document)]
    assert len(headings) == 40 and "Competition" in headings and "Risks Relating to Management" not in headings
    assert sum(bool(each.items) for each in document.sections) == 25


@pytest.mark.parametrize(
    ("question", "told"),
    [
        ("KO's risk factors", [QUAKE, POWER, "20-F of KO", "Item 3.D"]),
        ("What is new in KO's risk factors?", [f"The first new one is “{POWER}”"]),
        ("What does KO's annual report say about earthquakes?", [QUAKE, "20-F of KO"]),
        ("Does KO's 20-F mention wafers?", ["uses the word “wafers”"]),
        ("List KO's annual reports", ["Form 20-F"]),
    ],
)
def test_questions_about_its_report_read_the_20_f(filer, question, told):
    text = answered(question, None).text.replace("\\", "")
    assert all(each in text for each in told), text


def test_a_quotation_from_it_is_looked_up(filer):
    claims = tieout.check(f"Coca-Cola's annual report says “{QUAKE}”").claims
    assert [each.verdict for each in claims] == ["supported"] and "20-F" in claims[0].reason


def test_a_brief_quotes_its_20_f_and_gives_yahoos_quarter(filer):
    report = brief("KO", data=None, only=["financials", "filings", "risks"])
    assert report.check.passed and all(each in report.text for each in (POWER, "We make wafers", "25.0%")), report.text
    assert any("its quarters are Yahoo's" in each for each in report.warnings)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("revenue(KO, last_1_quarters)", 2.5e9),
        (f'revenue(KO, "FY{LAST + 1}-Q1")', 1.8e9),
        ("revenue_growth(KO, last_1_quarters)", 0.25),
        ("sum(revenue(KO, q) for q in fiscal_quarters(KO, last_2_quarters))", 4.4e9),
    ],
)
def test_its_quarters_are_yahoos_and_say_so(filer, formula, value):
    report = tieout.calc(formula)
    assert report.check.passed and any(each.value == pytest.approx(value) for each in report.facts), report.summary
    assert report.sources == ["Yahoo Finance"] and any("not point-in-time" in each for each in report.warnings)


def test_its_years_are_still_the_secs(filer):
    report = answered(f"KO's revenue in {LAST}", None)
    assert report.facts[0].value == 7e9 and report.sources == ["SEC EDGAR"] and not report.warnings


def test_a_past_cutoff_gets_no_quarter(filer):
    report = tieout.ask("KO's revenue last quarter", as_of=date.today() - timedelta(days=1))
    assert not report.facts and any("not used for a past cutoff" in each for each in report.warnings)


def test_a_us_filer_never_gets_yahoos_quarters(filer, sec):
    sec.files["companyfacts/CIK0000000001.json"] = Company().annual(LAST, {"Revenues": 7e9}).body()
    assert not tieout.ask("KO's revenue last quarter").facts
