"""Answers that rest on footing, a derived fourth quarter, a bank's own lines, and comps."""

import pytest

import tieout
from support.accounts import Company, quarter, year
from support.data import RECORDINGS, answered, call_tool, demo, first_sentence, needs_recordings, rows, value, weekdays
from support.exports import inputs_of
from support.sec import folder_of
from tieout.domain.report import Table
from tieout.render.export import render
from tieout.render.verify import verify

AS_OF = "2024-03-01"


def asked(question, root, **companies):
    return answered(question, folder_of(root, **companies), as_of=AS_OF)


def assert_it_verifies(report):
    result = verify(render(report, inputs_of(report), "json", None).content)
    assert not result.findings, result.findings


def tables_of(report):
    return [block for section in report.sections for block in section.blocks if isinstance(block, Table)]


def earning(income, basic, diluted, preferred=0):
    common = income - preferred
    return {
        "Revenues": 9e9,
        "NetIncomeLoss": income,
        "NetIncomeLossAvailableToCommonStockholdersBasic": common,
        "WeightedAverageNumberOfSharesOutstandingBasic": basic,
        "WeightedAverageNumberOfDilutedSharesOutstanding": diluted,
        "EarningsPerShareBasic": round(common / basic, 2),
        "EarningsPerShareDiluted": round(common / diluted, 2),
    }


def without_a_fourth(nine_months, whole):
    return Company().annual(2022, whole).interim(2023, 3, nine_months).annual(2023, whole)


# 273 days at 100m shares and 92 at 80m average 94.959m.
BUYING_BACK = without_a_fourth(earning(300e6, 100e6, 102e6), earning(500e6, 94.959e6, 96.959e6))


@pytest.mark.parametrize(
    ("company", "kind", "due"),
    [
        (BUYING_BACK, "basic", "$2.50"),  # the year's less that of nine months would be $2.27
        (BUYING_BACK, "diluted", "$2.44"),
        (without_a_fourth(earning(300e6, 1e8, 1.1e8), earning(200e6, 1e8, 1.1e8)), "diluted", "-$1.00"),
        (without_a_fourth(earning(-50e6, 1e8, 1e8), earning(170e6, 1e8, 1.1e8)), "diluted", "$2.00"),
        (without_a_fourth(earning(300e6, 1e8, 1.1e8), earning(540e6, 1e8, 1.2e8)), "diluted", "$2.00"),
        (without_a_fourth(earning(330e6, 1e8, 1e8, 30e6), earning(440e6, 1e8, 1e8, 40e6)), "diluted", "$1.00"),
    ],
)
def test_a_fourth_quarters_eps_is_derived_and_says_so(tmp_path, company, kind, due):
    report = asked(f"NKE's {kind} EPS last quarter", tmp_path, NKE=company)
    assert f"was {due} in Q4 of fiscal 2023" in report.summary and "is derived" in report.summary
    assert_it_verifies(report)


SPLIT_IN_THE_FOURTH = without_a_fourth(earning(300e6, 1e8, 1e8), earning(500e6, 4e8, 4e8))


def test_a_split_between_the_two_reports_is_counted(tmp_path):
    days = weekdays("2023-06-01", 190)
    lines = rows(days, [50] * 190, splits=[4 if day == "2023-12-01" else 0 for day in days])
    text = "\n".join(",".join(map(str, each)) for each in [lines[0], *(line.values() for line in lines)])
    (folder_of(tmp_path, NKE=SPLIT_IN_THE_FOURTH) / "prices" / "NKE.csv").write_text(text)
    report = answered("NKE's EPS last quarter", tmp_path, as_of=AS_OF)
    assert "was $0.50" in report.summary
    assert_it_verifies(report)


def test_none_is_derived_across_a_split_that_no_prices_tell_of(tmp_path):
    report = tieout.ask("NKE's EPS last quarter", data=folder_of(tmp_path, NKE=SPLIT_IN_THE_FOURTH), as_of=AS_OF)
    assert not report.success and "share count moved too far" in report.summary


def test_a_filed_fourth_quarter_is_not_derived(tmp_path):
    columns = {year(2023): earning(500e6, 1e8, 1e8), quarter(2023, 4): earning(200e6, 0.99e8, 0.99e8)}
    company = Company().interim(2023, 3, earning(300e6, 1e8, 1e8)).file("10-K", "2024-02-15", columns, 2023, "FY")
    summary = asked("NKE's EPS last quarter", tmp_path, NKE=company).summary
    assert "$2.02" in summary and "derived" not in summary


def test_a_derived_eps_refutes_nobody(tmp_path):
    text = "Nike's diluted EPS was $2.46 in Q4 of fiscal 2023. Nike's diluted EPS was $5.18 in fiscal 2023."
    check = tieout.check(text, data=folder_of(tmp_path, NKE=BUYING_BACK), as_of=AS_OF)
    assert [claim.verdict for claim in check.claims] == ["unchecked", "contradicted"]


def test_the_answer_says_that_a_figure_was_repaired(tmp_path):
    sheet = {"Assets": 1001e6, "Liabilities": 1252e6, "StockholdersEquity": 251e6}
    report = asked("NKE's shareholders' equity", tmp_path, NKE=Company().annual(2023, {"Revenues": 5e9}, balance=sheet))
    assert "-$251.00 million" in first_sentence(report) and "filed with the wrong sign" in report.summary
    assert_it_verifies(report)


def test_an_average_is_not_called_plain_shares_outstanding(tmp_path):
    summary = asked("NKE's shares outstanding", tmp_path, NKE=BUYING_BACK).summary
    assert "shares outstanding on the weighted average" in summary and "diluted average" in summary


@pytest.mark.parametrize(
    ("tag", "due"), [("LongTermDebtNoncurrent", 530e6), ("LongTermDebtAndCapitalLeaseObligations", 460e6)]
)
def test_debt_including_leases_counts_finance_leases_once(tmp_path, tag, due):
    sheet = {"Assets": 9e9, tag: 400e6, "OperatingLeaseLiability": 60e6, "FinanceLeaseLiability": 70e6}
    report = asked(
        "NKE's debt including leases", tmp_path, NKE=Company().annual(2023, {"Revenues": 5e9}, balance=sheet)
    )
    assert value(report, "NKE", "debt_with_leases") == due


def bank(expense=600e6):
    flows = {
        "InterestIncomeExpenseNet": 800e6, "InterestIncomeExpenseAfterProvisionForLoanLoss": 750e6,
        "ProvisionForLoanLossesExpensed": 41e6, "NoninterestIncome": 200e6, "NoninterestExpense": expense,
        "NetIncomeLoss": 250e6, "NetIncomeLossAvailableToCommonStockholdersBasic": 240e6,
        "NetCashProvidedByUsedInOperatingActivities": 77e6,
    }  # fmt: skip
    company = Company()
    for number, equity in ((2022, 2_000e6), (2023, 2_400e6)):
        sheet = {
            "Assets": 25e9, "Deposits": 20e9, "StockholdersEquity": equity, "PreferredStockValue": 200e6,
            "Goodwill": 400e6, "LoansAndLeasesReceivableNetReportedAmount": 15.76e9,
            "LoansAndLeasesReceivableAllowance": 240e6,
        }  # fmt: skip
        company.annual(number, flows, balance=sheet, cover=[100e6])
    return company


def test_a_banks_overview_has_its_own_lines(tmp_path):
    report = asked("JPM's financials", tmp_path, JPM=bank())
    latest = {row[0].text: row[1].text for row in tables_of(report)[0].rows}
    assert latest.items() >= {
        "Provision for credit losses": "$50.0m", "Efficiency ratio": "60.0%", "Loan-to-deposit ratio": "80.0%",
        "Allowance to loans ratio": "1.50%", "Return on tangible common equity": "15.0%",
    }.items()  # fmt: skip
    assert "Operating cash flow" not in latest and "net interest income" in first_sentence(report)
    assert_it_verifies(report)


def test_a_banks_statement_runs_in_a_banks_order(tmp_path):
    labels = [row[0].text for row in tables_of(asked("JPM's income statement", tmp_path, JPM=bank()))[0].rows]
    assert labels[:5] == [
        "Net interest income", "Noninterest income", "Revenue", "Provision for credit losses", "Noninterest expense",
    ]  # fmt: skip


def test_tangible_book_value_leaves_out_preferred_stock_and_goodwill(tmp_path):
    assert "$18.00" in asked("JPM's tangible book value per share", tmp_path, JPM=bank()).summary


def test_a_banks_ratio_is_withheld_for_another_company():
    report = demo("Zorvane's efficiency ratio")
    assert not report.success and "not a bank's" in report.summary


def test_comps_are_one_table_that_ends_with_the_median():
    report = answered("Comps for Zorvane, Pemvolo, Druvano and IBM")
    (table,) = tables_of(report)
    assert [row[0].text.split()[0] for row in table.rows] == ["Zorvane", "Pemvolo", "Druvano", "Group"]
    assert all(any(row[place].fact_id for row in table.rows) for place in range(1, len(table.columns)))
    margins = sorted(value(report, symbol, "operating_margin") for symbol in ("ZORV", "PEMV", "DRUV"))
    assert value(report, "COMPS:PEERS", "operating_margin") == margins[1]
    assert "group median P/E" in first_sentence(report) and "no row for IBM" in report.summary
    assert_it_verifies(report)


def test_banks_comps_have_banks_columns_and_need_no_prices(tmp_path):
    report = asked("Comps for JPM, BAC and WFC", tmp_path, JPM=bank(500e6), BAC=bank(700e6), WFC=bank(520e6))
    assert "efficiency ratio was 52.0%" in first_sentence(report)
    assert not [each for each in tables_of(report)[0].columns if "margin" in each or "P/E" in each]


def test_comps_refuse_a_measure_of_a_window():
    assert call_tool("get_comps", symbols=["ZORV", "PEMV"], metrics=["total_return"]).is_error


@needs_recordings
@pytest.mark.parametrize(
    ("question", "as_of", "words"),
    [
        ("Apple's EPS last quarter", "2025-11-15", "$1.85"),
        ("Apple's EPS last quarter", "2024-11-15", "$0.97"),
        ("Nvidia's EPS last quarter", "2025-03-15", "$0.89"),
        ("Microsoft's EPS last quarter", "2025-08-15", "$3.65"),
        ("Nvidia's enterprise value", "2026-03-13", "$4.34 trillion"),
        ("Microsoft's debt including leases", "2026-03-13", "$123.28 billion"),
        ("FBK's provision for credit losses in 2025", "2026-03-13", "$43.28 million"),
        ("Semiconductor comps", "2026-03-13", "median P/E was 54.9"),
    ],
)
def test_known_answers(question, as_of, words):
    assert words in first_sentence(answered(question, RECORDINGS, as_of=as_of))
