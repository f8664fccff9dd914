"""Statements as reported, as answers."""

import json

import pytest

import tieout
from support.data import RECORDINGS, answered, call_tool, falsified, needs_recordings
from support.exports import inputs_of
from support.tagged_reports import BALANCE, INCOME, changed, folder, statement, statements
from tieout.domain.limits import MAX_REPLY_BYTES
from tieout.domain.report import Table
from tieout.render.export import render
from tieout.render.verify import verify

AS_OF = "2025-03-01"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return folder(tmp_path_factory.mktemp("filings"), y2024=statements(), y2022=statements(year=2022))


def tables_of(report):
    return [block for section in report.sections for block in section.blocks if isinstance(block, Table)]


def texts(table):
    return [[cell.text for cell in row] for row in table.rows]


def assert_it_verifies(report):
    for format in ("json", "html"):
        assert not verify(render(report, inputs_of(report), format, None).content).findings


def test_a_statement_comes_as_it_is_printed_and_each_figure_is_a_fact_with_its_place(data):
    report = answered("Nike's income statement as reported", data, as_of=AS_OF)
    (table,) = tables_of(report)
    assert texts(table) == [[row, "", ""] if isinstance(row, str) else [row[0], *row[2:]] for row in INCOME]
    assert table.columns[:2] == ["USD: sums in millions, sums per share in units", "Year to 31 December 2024"]
    tax = next(each for each in report.facts if each.id == table.rows[8][1].fact_id)
    assert (tax.value, tax.params["row"]) == (-61e6, "Income taxes") and tax.link.endswith(
        "#IncomeTaxExpenseBenefit-y2024"
    )
    assert "Every total foots." in report.summary and len(report.check.claims) == 20


def test_all_three_verify_though_their_labels_hold_figures_and_quotation_marks(data):
    report = answered("Nike's income statement, balance sheet and cash flow as filed", data, as_of=AS_OF)
    assert len(tables_of(report)) == 3 and "The balance sheet balances." in report.summary
    assert_it_verifies(report)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("| 410 |", "| 411 |"),
        ("| 410 | 300 |", "| 300 | 410 |"),
        ("| 410 |", "| (410) |"),
        ("| Plant |", "| Goodwill |"),
        ("net of $12", "net of $21"),
        ("(Note 7)", "(Note 8)"),
        ("in millions", "in thousands"),
        ("| 31 December 2023 |", "| 31 December 2022 |"),
        ("| Debt | 400 | 420 |\n", ""),
    ],
)
def test_the_check_fails_on_any_change_to_the_table(data, true, false):
    assert falsified(answered("Nike's balance sheet as filed", data, as_of=AS_OF), true, false) == "failed"


def test_a_total_that_does_not_foot_is_marked_wherever_it_goes(tmp_path):
    own = folder(tmp_path, y2024=statements(balance=changed(BALANCE, "Cash", "450", "300")))
    report = answered("Nike's balance sheet as filed", own, as_of=AS_OF)
    (table,) = tables_of(report)
    assert [row for row in texts(table) if row[-1]] == [["Total current assets", "600", "470", "31 December 2024"]]
    assert table.columns[-1] == "Does not foot" and "Not every total foots" in report.summary
    assert [each.value for each in report.facts if each.params.get("remark") == "unfooted"] == [600e6]
    assert any('"Total current assets" does not foot' in each for each in report.warnings)
    assert falsified(report, "470 | 31 December 2024 |", "470 |  |") == "failed"
    assert_it_verifies(report)


def test_a_figure_with_no_tag_is_left_out_and_said_to_be(tmp_path):
    rows = [(row[0], "", *row[2:]) if row[0] == "Research" else row for row in INCOME]
    report = answered("Nike's income statement as reported", folder(tmp_path, y2024=statements(rows)), as_of=AS_OF)
    assert ["Research", "", "", ""] in texts(tables_of(report)[0])
    assert any('"Research" are left out' in each for each in report.warnings)


@pytest.mark.parametrize(
    ("when", "as_of", "filed"),
    [
        ("", "2025-02-13", ["2023"]),
        ("for fiscal 2022", AS_OF, ["2023"]),
        ("for fiscal 2023", AS_OF, ["2025"]),  # its own report is not at hand, and the next compares with it
        ("for the last 4 years", AS_OF, ["2025", "2023"]),
    ],
)
def test_the_report_is_that_of_the_period_and_of_the_cutoff(data, when, as_of, filed):
    report = answered(f"Nike's income statement as reported {when}", data, as_of=as_of)
    assert [each.title[-4:] for each in tables_of(report)] == filed


def test_a_statement_that_is_not_found_is_said_and_costs_only_itself(tmp_path):
    own = folder(tmp_path, y2024=statement("Statements of Income", INCOME) + statement("", BALANCE, "closing"))
    report = answered("Nike's financial statements as reported", own, as_of=AS_OF)
    assert len(tables_of(report)) == 2 and "cash flow statement of NKE" in report.errors[0].message
    assert not tieout.ask("Nike's cash flow statement as reported", data=own, as_of=AS_OF).success


def test_the_standard_view_points_to_it(data):
    assert 'Add "as reported"' in answered("Nike's balance sheet", data, as_of=AS_OF).text


@pytest.mark.parametrize("option", ['kinds="ratios"', 'measures="revenue"', 'currency="EUR"'])
def test_what_cannot_come_as_reported_is_refused(data, option):
    with pytest.raises(tieout.TieoutError, match="as reported"):
        tieout.calc(f"statements(NKE, as_reported=True, {option})", data=data, as_of=AS_OF)


def test_the_tools_compact_reply_has_every_line(data):
    result = call_tool("get_financials", data, symbols=["NKE"], as_reported=True, as_of=AS_OF)
    assert "Income taxes|(61)|(48)" in result.content[0].text and len(result.structured_content["reported"]) == 3


@needs_recordings
def test_apples_statements_pass_the_check_verify_and_fit_a_compact_reply():
    report = answered("Apple's financial statements as reported for last quarter", RECORDINGS, as_of="2025-09-15")
    assert texts(tables_of(report)[0])[2] == ["Services", "27,423", "24,213", "80,408", "71,197"]
    assert "no column for the quarter alone" in report.summary
    assert_it_verifies(report)
    asked = {"symbols": ["AAPL"], "as_reported": True, "periods": ["ttm", "FY2024"], "as_of": "2025-09-15"}
    reply = call_tool("get_financials", RECORDINGS, **asked).structured_content
    assert len(json.dumps(reply)) < MAX_REPLY_BYTES and "of the statements fit" in reply["left_out"]
