"""The earnings recap, and the views of guidance."""

import re

import pytest

from support.data import RECORDINGS, ROOT, answered, call_tool, copy_of_the_sample, demo, falsified, needs_recordings
from tieout.cli.main import main
from tieout.domain.report import Quote, Table
from tieout.sources.disclosures.reasons import reasons_in

RECAP = "How was Zorvane's last quarter?"
DOCUMENTED = re.findall(r"^\| `(.+?)` \| `(.+?)` \|", (ROOT / "docs" / "recaps.md").read_text(encoding="utf-8"), re.M)


@pytest.fixture(scope="module")
def zorvane():
    return answered(RECAP)


def blocks(report, kind):
    return [block for section in report.sections for block in section.blocks if isinstance(block, kind)]


def table(report, title):
    (found,) = [each for each in blocks(report, Table) if each.title == title]
    return {row[0].text: [cell.text for cell in row[1:]] for row in found.rows}


def formulas(question):
    return demo(question).extracted_request.formulas


@pytest.mark.parametrize(("question", "formula"), DOCUMENTED)
def test_the_documented_questions_get_their_views(question, formula):
    assert formulas(question) == [formula]


@pytest.mark.parametrize(
    "question", ["How did Zorvane's stock do last quarter?", "What was Zorvane's revenue last quarter?"]
)
def test_a_question_of_the_stock_or_of_one_figure_gets_no_recap(question):
    assert (found := formulas(question)) and "recap" not in found[0]


def test_results_stand_beside_the_quarter_before_and_a_year_ago(zorvane):
    assert "revenue grew 13.1% year on year to $875.80 million" in zorvane.summary
    assert table(zorvane, "Results and margins")["Revenue"] == ["$875.8m", "$806.7m", "$774.4m"]
    assert table(zorvane, "By segment")["Zorvane's Aftermarket"] == ["$222.6m", "+17.8%", "25.4%", "29.9%"]
    assert "its parts: Zorvane's Heavy lifters revenue rose by 16.1%" in zorvane.summary


def test_it_tells_the_old_guidance_the_new_and_the_reaction(zorvane):
    assert "within its revenue guidance of $862.00 million to $883.00 million" in zorvane.summary
    assert "guidance was $838.00 million to $858.00 million for Q1 of fiscal 2013" in zorvane.summary
    assert "after that, on 15 February 2013, Zorvane rose 8.01%" in zorvane.summary
    assert "Not given" not in zorvane.summary


def test_managements_reasons_are_quoted_with_the_whole_companys_first(zorvane):
    first, second, *_ = (each.quotation for each in blocks(zorvane, Quote))
    assert first.text.startswith("Revenue was $875.8 million") and second.text.startswith("Airships revenue")
    assert first.source == "ZORV's earnings release of 14 February 2013"


@pytest.mark.parametrize(("true", "false"), [("within its", "above its"), ("rose 8.01%", "fell 8.01%")])
def test_the_checker_reads_its_verdicts(zorvane, true, false):
    assert falsified(zorvane, true, false) == "failed"


def test_before_the_report_the_release_serves_and_nothing_later_is_used():
    report = answered("How was Druvano's last quarter?", as_of="2012-08-16")
    assert "$412.00 million" in report.summary and "before the close. In that session" in report.summary
    assert max(fact.published for fact in report.facts if fact.published) == report.as_of
    assert answered("How was Druvano's last quarter?", as_of="2012-08-15").summary.startswith("In Q3 of fiscal 2012")


def test_a_release_after_the_close_has_no_reaction_that_day():
    summary = answered(RECAP, as_of="2013-02-14").summary
    assert "the stock's reaction, as no session had closed since the release" in summary


def test_a_missing_release_costs_only_its_pieces(tmp_path):
    folder = copy_of_the_sample(tmp_path)
    for path in (folder / "sec" / "filings").glob("*1/*/*ex*99*"):
        path.unlink()
    summary = answered(RECAP, folder).summary
    assert "$875.80 million" in summary and "a new outlook, as its earnings release of 14 February 2013" in summary


def test_two_companies_pass_the_check_together():
    report = answered("Recap Quorbel's and Druvano's earnings")
    assert "was -$0.27, against -$0.06 in" in report.summary and "Druvano's revenue fell 7.2%" in report.summary


def test_a_quarter_to_come_and_a_year_have_no_recap():
    report = demo("How was Zorvane's Q3 2013?")
    assert not report.success and "no report of that period was filed by the cutoff" in report.summary
    result = call_tool("get_recap", symbols=["ZORV"], period="FY2012")
    assert result.is_error and "A recap is of one quarter" in result.content[0].text


def test_each_result_is_held_against_its_own_guidance():
    report = answered("Did Pemvolo beat its guidance?")
    assert "came in below it for revenue; within its range for gross margin and Non-GAAP" in report.summary
    assert "per share were $0.47" in report.text  # and not the $0.45 of GAAP


def test_the_outlook_is_attributed_and_dated():
    report = answered("What is Pemvolo's guidance?")
    assert report.summary.startswith("Pemvolo's revenue guidance was $277.00 million to $284.00 million for Q2")
    assert "the company's own, from its earnings release of 23 January 2013" in report.summary
    assert len(blocks(report, Quote)) == 3


def test_the_terminal_gives_the_rest_of_an_answer_before_its_check(capsys):
    assert main(["ask", "Did Pemvolo beat its guidance?", "--demo"]) == 0
    out = capsys.readouterr().out
    assert out.index("gross margin was 36.4%") < out.index("Check passed") < out.index("not investment advice")


@pytest.mark.parametrize(
    "text",
    [
        "Revenue is expected to be higher, driven by demand.",
        "Cost of sales increased due to freight.",
        "Revenue for the nine months increased due to demand.",
        "Revenue increased due to higher prices (excl. Foreign exchange) and volumes.",
        "Profitability $4.4B operating income in Q4 as we expanded.",
    ],
)
def test_a_forecast_another_line_or_period_or_a_scrap_is_no_reason(text):
    assert not reasons_in([("", text)], [], frozenset(), False)
    assert reasons_in([("", "Revenue increased due to demand.")], [], frozenset(), False)


@needs_recordings
@pytest.mark.parametrize(
    ("name", "folder", "as_of", "said", "unsaid"),
    [
        ("Apple", "", "2025-08-15", ["grew 9.6% year on year to $94.04 billion", "| 8.16% | 42.3% |"], "n/a"),
        ("AMD", "", "2026-02-10", ["$9.50 billion to $10.10 billion for Q1", "AMD fell 17.31%"], "derived"),
        ("Adobe", "filings-only", "2023-03-20", ["$4.75 billion to $4.78 billion for Q2"], "; the quarter before"),
        ("Aflac", "filings-only", "2020-05-05", ["revenue fell 8.8%", "net investment losses"], "$326"),
    ],
)
def test_recorded_quarters(name, folder, as_of, said, unsaid):
    text = answered(f"How was {name}'s last quarter?", RECORDINGS / folder, as_of=as_of).text
    assert [each for each in said if each not in text] == [] and unsaid not in text
