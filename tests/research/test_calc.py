"""A caller's own formulas, through each front; and what every answer shows of its meaning."""

import asyncio
import io
import json

import openpyxl
import pytest
from fastapi.testclient import TestClient

import tieout
from support.data import call_tool, demo
from support.exports import inputs_of
from support.formulas import calc
from tieout.api.app import create_app
from tieout.cli.common import open_store
from tieout.cli.main import main
from tieout.domain.limits import MAX_REPLY_BYTES
from tieout.render.export import render
from tieout.settings import SAMPLE_FOLDER, Settings

FORMULA = "total_return(MSFT, worst_day_date(AAPL, 2012))"
READING = "Microsoft's total return on Apple's worst day in 2012."
ANSWER = "Microsoft's total return was +1.1% on 5 December 2012. Apple's worst day in 2012 was on 5 December 2012."
OF_HOLDINGS = "max(holdings, key=lambda s: total_return(s, 2011))"


def test_it_gives_a_checked_report_that_is_stored():
    report = calc(FORMULA)
    assert (report.summary, report.check.passed, report.format_version) == (ANSWER, True, 2)
    assert (report.extracted_request.formulas, report.extracted_request.reading) == ([FORMULA], READING)
    with open_store() as store:
        assert store.runs.report(report.request_id) == report
    assert asyncio.run(tieout.calc_async(FORMULA, data=SAMPLE_FOLDER)).content_hash == report.content_hash


def test_several_formulas_and_views_make_one_answer():
    report = calc(["pe_ratio(ZORV)", "news(ZORV)"])
    assert [section.title for section in report.sections] == ["Calculation", "News", "Notes"] and report.check.passed
    assert calc("brief(ZORV)").kind == "brief"


def test_a_question_can_follow_it():
    assert demo("What was its P/E?", follows=calc("revenue(ZORV)")).extracted_request.formulas == ["pe_ratio(ZORV)"]


def test_holdings_come_with_the_call():
    assert calc(OF_HOLDINGS, holdings=[{"symbol": "aapl"}, {"symbol": "IBM"}]).summary.startswith("IBM had the higher")
    with pytest.raises(tieout.TieoutError, match="No holdings came"):
        calc(OF_HOLDINGS)


def test_missing_data_is_a_report_and_no_error():
    report = calc("revenue(ZORV, FY2013)")
    assert not report.success and "no report of that period was filed by the cutoff" in report.summary


def test_the_command_prints_the_answer_and_its_meaning(capsys, tmp_path):
    (holdings := tmp_path / "mine.csv").write_text("symbol,weight\nAAPL,0.5\nIBM,0.5\n")
    assert main(["calc", "--demo", OF_HOLDINGS, "--holdings", str(holdings), "--as-of", "2012-06-01", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["as_of"] == "2012-06-01"
    question = "How did Microsoft do on Apple's worst day in 2012?"
    for command in (
        ["calc", "--demo", FORMULA],
        ["runs", "show", "last"],
        ["demo", question],
        ["plan", "--demo", question],
    ):
        assert main(command) == 0
        assert f"Taken to mean: {READING}\nFormula: {FORMULA}\n" in capsys.readouterr().out


def test_the_command_refuses_a_faulty_formula(capsys):
    assert main(["calc", "--demo", "1 + revenu(ZORV)"]) == 2
    assert "At character 5" in (said := capsys.readouterr().err) and "Did you mean revenue?" in said


def test_a_chat_carries_its_subject_past_a_turn_that_is_refused(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("ZORV revenue in 2012\nWhat is the weather like?\nAnd in 2011?\n"))
    assert main(["chat", "--demo"]) == 0
    assert "Formula: revenue(ZORV, FY2011)" in capsys.readouterr().out


def test_the_route_answers_and_refuses():
    with TestClient(create_app(Settings.load(SAMPLE_FOLDER), hosts={"testserver"})) as api:
        assert api.post("/calc", json={"formula": FORMULA}).json()["summary"] == ANSWER
        held = api.post("/calc", json={"formula": [OF_HOLDINGS], "holdings": "symbol\nAAPL\nIBM\n"}).json()
        assert api.get(f"/runs/{held['request_id']}").json()["summary"].startswith("IBM had")
        for formula, code in (("revenu(A)", "bad_formula"), ("", "bad_formula"), (["1"] * 41, "formula_too_large")):
            refused = api.post("/calc", json={"formula": formula})
            assert (refused.status_code, refused.json()["errors"][0]["code"]) == (422, code)


def test_markdown_and_a_workbook_show_the_meaning():
    report = calc(FORMULA)
    assert (
        f"## Taken to mean\n\n{READING}\n\n    {FORMULA}\n" in render(report, inputs_of(report), "md").content.decode()
    )
    book = openpyxl.load_workbook(io.BytesIO(render(report, inputs_of(report), "xlsx").content))
    assert {READING, FORMULA} <= {cell.value for cell in book["Report"]["A"]}


def test_the_tools_compact_reply_gives_the_answer_and_the_figures_behind_it():
    result = call_tool("calculate", formula="min([ZORV, PEMV, QUOR], key=pe_ratio)")
    reply, text = result.structured_content, result.content[0].text
    assert reply["results"][0]["answer"] == ["PEMV"] and len(text) < 1_000 and "QUOR pe_ratio: it made a loss" in text
    assert [(fact["symbol"], fact["metric"]) for fact in reply["facts"]] == [("PEMV", "pe_ratio"), ("ZORV", "pe_ratio")]


def test_the_tools_compact_reply_stays_small_and_says_what_is_cut():
    reply = call_tool(
        "calculate", formula="[total_return(s, w) for s in [AAPL, IBM, MSFT] for w in weeks(last_6_years)]"
    )
    assert len(json.dumps(reply.structured_content)) < MAX_REPLY_BYTES
    assert "cut short" in reply.structured_content["left_out"]


@pytest.mark.parametrize(
    ("formula", "opening"),
    [
        (
            "change(total_debt(QUOR, FY2012)) < 0",
            "No. Quorbel's total debt rose by $40.00 million in fiscal 2012, from $60.00 million to $100.00 million.",
        ),
        (
            "as_basis_points(change(gross_margin(ZORV, FY2012)))",
            "Zorvane's gross margin rose by 120 basis points in fiscal 2012, from 33.0% to 34.2%.",
        ),
        ("1 - gross_margin(ZORV, FY2012)", "100% less Zorvane's gross margin was 65.8% in fiscal 2012"),
        (
            "(revenue(ZORV) + revenue(PEMV)) / revenue(ZORV)",
            "Zorvane's revenue plus Pemvolo's revenue, divided by Zorvane's revenue, was 1.34",
        ),
        ("rank(DRUV, stocks, key=total_return)", "Druvano had the 7th highest total return over the past year"),
        ("max([ZORV, PEMV], key=lambda s: revenue(s) * 0)", "Zorvane had the joint highest"),
        (
            "all([net_income(ZORV, y) > 0 for y in fiscal_years(ZORV, last_5_years)])",
            "Yes. Zorvane had positive net income in fiscal 2008, in fiscal 2009, in fiscal 2010, in fiscal 2011 and",
        ),
        (
            "total_return(META, 2012) > total_return(AAPL, 2012)",
            "No. Meta's total return was -30.4% from 18 May 2012 to 31 December 2012, below Apple's +1.2%, a shorter",
        ),
        ("count(stocks)", "It comes to 9."),
    ],
)
def test_the_first_sentence_gives_what_was_asked(formula, opening):
    report = calc(formula)
    assert report.summary.startswith(opening) and report.check.passed, report.summary
