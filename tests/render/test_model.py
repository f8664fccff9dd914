"""The model in Excel. LibreOffice calculates it afresh, and its results are held against the tools' own."""

import asyncio
import io
import shutil
import subprocess
from functools import cache

import pytest
from fastapi.testclient import TestClient
from openpyxl import load_workbook

from support.accounts import Company
from support.data import RECORDINGS, call_tool, needs_recordings
from support.sec import folder_of
from support.servers import required
from support.tagged_reports import BALANCE, INCOME, changed, folder, statements
from tieout.api.app import create_app
from tieout.cli.main import main
from tieout.domain import catalogue
from tieout.render.model import layout
from tieout.research.researcher import Researcher
from tieout.settings import SAMPLE_FOLDER, Settings

BALANCES = "Check: assets less liabilities and equity"


@cache
def built(symbol, data=SAMPLE_FOLDER, as_of=None):
    async def run():
        async with Researcher(Settings.load(data)) as researcher:
            return await researcher.model(symbol, as_of)

    return asyncio.run(run()).content


def opened(content, values=True):
    return load_workbook(io.BytesIO(content), data_only=values)


def row(sheet, label):
    """The cells of the first with that label, by their column's header."""
    cells = next(each for each in sheet.iter_rows() if each[0].value == label)
    return {head.value: cell for head, cell in zip(sheet[4][1:], cells[1:], strict=True) if head.value}


def beside(sheet, label):
    return next(each[1] for each in sheet.iter_rows() if each[0].value == label)


def notes(book):
    return " ".join(str(each[1].value) for each in book["Notes"].iter_rows())


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """Saving by openpyxl drops every stored value, so each one that comes back is LibreOffice's own."""
    program, home = required(shutil.which("soffice"), "LibreOffice"), tmp_path_factory.mktemp("office")

    def run(book):
        book.save(home / "model.xlsx")
        flags = [f"-env:UserInstallation={(home / 'profile').as_uri()}", "--headless", "--convert-to", "xlsx"]
        subprocess.run(
            [program, *flags, "--outdir", home / "out", home / "model.xlsx"], check=True, capture_output=True
        )
        return opened((home / "out" / "model.xlsx").read_bytes())

    return run


def dcf_facts(symbol, data=SAMPLE_FOLDER, dcf=None, **options):
    reply = call_tool("get_valuation", data, symbols=[symbol], dcf=dcf or {}, detail="full", **options)
    return [each for each in reply.structured_content["facts"] if each["metric"] == "dcf_value"]


def assert_the_dcf_is(book, facts):
    assert beside(book["DCF"], "Value per share").value == pytest.approx(facts[0]["value"])
    top = beside(book["DCF"], "Growth").row
    grid = [cell.value for cells in book["DCF"].iter_cols(2, 6, top + 1, top + 3) for cell in cells]
    assert grid == pytest.approx([each["value"] for each in facts if "at" in each["params"]])


@pytest.mark.parametrize(
    ("symbol", "data", "as_of"),
    [("ZORV", SAMPLE_FOLDER, None), pytest.param("AAPL", RECORDINGS, "2025-09-15", marks=needs_recordings)],
)
def test_recalculated_it_gives_our_own_figures(recalculated, symbol, data, as_of):
    content = built(symbol, data, as_of)
    book, formulas, stored = recalculated(opened(content, False)), opened(content, False), opened(content)
    asked = {"metrics": layout.metrics(), "periods": ["last_5_years", "last_8_quarters"], "as_of": as_of}
    facts = call_tool("get_financials", data, symbols=[symbol], detail="full", **asked).structured_content["facts"]
    ours = {(each["metric"], each["period"]): each["value"] for each in facts if "of" not in each["params"]}
    live = 0
    for name, rows in layout.sheets(False).items():
        labels = {each[0].value for each in book[name].iter_rows()}
        for line in (each for each in rows if each.metric and each.title in labels):
            scale = (1e6 if catalogue.metric(line.name).unit in ("money", "shares") else 1) * (
                -1 if line.outflow else 1
            )
            for title, cell in row(book[name], line.title).items():
                if title != "TTM" and cell.value != "n/a":
                    assert cell.value * scale == pytest.approx(ours[line.name, "-".join(title.split()[::-1])])
                    is_live = formulas[name][cell.coordinate].data_type == "f"
                    assert is_live or line.line, (line.name, title)
                    live += is_live and not line.line
    assert live > 300 and {each.value for each in row(book["Balance"], BALANCES).values()} == {0}
    assert_the_dcf_is(book, dcf_facts(symbol, data, as_of=as_of))
    for cell in (each for sheet in formulas for cells in sheet.iter_rows() for each in cells if each.data_type == "f"):
        kept, fresh = (each[cell.parent.title][cell.coordinate].value or 0 for each in (stored, book))
        assert kept == pytest.approx(fresh, abs=1e-6), (cell, cell.value)


def test_a_changed_assumption_or_line_runs_through_the_model(recalculated):
    book, before = opened(built("ZORV"), False), opened(built("ZORV"))
    changes = {
        "Growth of free cash flow": 0.11,
        "Years of that growth": 14,
        "Terminal growth": 0.01,
        "Discount rate": 0.11,
    }
    for label, value in changes.items():
        beside(book["Assumptions"], label).value = value
    row(book["Income"], "Revenue")["FY2010"].value += 50
    row(book["Balance"], "Cash and equivalents")["FY2010"].value += 7
    book = recalculated(book)
    assert_the_dcf_is(
        book, dcf_facts("ZORV", dcf={"growth": 0.11, "years": 14, "terminal_growth": 0.01, "discount_rate": 0.11})
    )
    income, sales = (row(before["Income"], each)["FY2010"].value + 50 for each in ("Net income", "Revenue"))
    assert row(book["Ratios"], "Net margin")["FY2010"].value == pytest.approx(income / sales)
    assert row(book["Balance"], BALANCES)["FY2010"].value == 7


def test_periods_run_oldest_first_up_to_the_cutoff_under_frozen_headers():
    sheet = opened(built("Zorvane", as_of="2011-06-01"))["Income"]
    titles = list(row(sheet, "Revenue"))
    assert titles[0] < titles[1] and titles[-3:] == ["Q4 FY2010", "Q1 FY2011", "TTM"] and "FY2011" not in titles
    assert sheet.freeze_panes == "B6" and "invented" in sheet["A2"].value


def test_a_folder_of_filings_alone_gives_linked_figures_and_a_dcf_with_no_price(tmp_path):
    content = built("NKE", folder(tmp_path, y2024=statements()), "2025-03-01")
    book, formulas = opened(content), opened(content, False)
    sales = row(book["Income"], "Revenue")["FY2024"]
    assert (sales.value, sales.font.color.rgb) == (1200, "000000FF") and sales.hyperlink.target.startswith(
        "https://www.sec.gov/"
    )
    assert row(book["Income"], "Other operating items")["FY2024"].value == -85
    flows = [200 * (1.05 / 1.09) ** year for year in range(1, 11)]
    assert beside(book["DCF"], "Value per share").value == pytest.approx((sum(flows) + flows[-1] * 1.025 / 0.065) / 100)
    assert "No price is at hand" in notes(book) and "give no quarters" in notes(book)
    total = beside(formulas["As reported"], "Total operating expenses")
    assert (
        total.value == f"=SUM(B{total.row - 2}:B{total.row - 1})" and book["As reported"][total.coordinate].value == 157
    )


def test_a_filers_words_never_become_a_formula_and_a_total_that_does_not_foot_is_shaded(tmp_path):
    income = [("=1+1", *each[1:]) if each[0] == "Research" else each for each in INCOME]
    body = statements(income, changed(BALANCE, "Cash", "410", "340"))
    book = opened(built("NKE", folder(tmp_path, y2024=body), "2025-03-01"), False)
    hostile = [cell for sheet in book for cells in sheet.iter_rows() for cell in cells if cell.value == "=1+1"]
    assert len(hostile) > 1 and all(each.data_type == "s" and each.quotePrefix for each in hostile)
    total = beside(book["As reported"], "Total current assets")
    assert total.value == 470 and total.fill.fill_type == "solid" and "does not foot" in notes(book)


def test_a_bank_gets_its_own_lines_and_no_dcf(tmp_path):
    flows = {
        "InterestIncomeExpenseNet": 800e6,
        "NoninterestIncome": 200e6,
        "NoninterestExpense": 600e6,
        "NetIncomeLoss": 250e6,
    }
    sheet = {"Assets": 25e9, "Deposits": 20e9, "Liabilities": 22e9, "StockholdersEquity": 2.4e9}
    book = opened(built("JPM", folder_of(tmp_path, JPM=Company().annual(2023, flows, balance=sheet)), "2024-03-01"))
    assert row(book["Ratios"], "Efficiency ratio")["FY2023"].value == pytest.approx(0.6)
    assert "Assumptions" not in book.sheetnames and "There is no DCF: a bank's" in book["DCF"]["A4"].value
    assert row(book["Balance"], BALANCES)["FY2023"].value == 600 and "Assets do not equal" in notes(book)


@needs_recordings
def test_segments_are_linked_to_their_places_and_a_missing_quarter_is_said():
    book = opened(built("AAPL", RECORDINGS, "2025-09-15"))
    services = row(book["Segments"], "Services")
    assert services["Q3 FY2025"].value == 27_423 and "aapl-20250628.htm#" in services["Q3 FY2025"].hyperlink.target
    assert services["FY2020"].value == "n/a" and "Revenue by product is not whole for FY2020" in notes(book)
    assert row(book["Segments"], "Total of the segments")["FY2024"].value == 391_035


def test_the_command_writes_a_workbook_or_says_why_not(tmp_path, capsys):
    assert main(["model", "ZORV", "--demo", "-o", f"{tmp_path}/"]) == 0
    assert "DCF" in load_workbook(tmp_path / "zorv-model-2013-03-01.xlsx").sheetnames
    assert main(["model", "ZORV", "--demo", "-o", str(tmp_path / "model.csv")]) == 2
    assert main(["model", "IBM", "--demo", "-o", str(tmp_path / "ibm.xlsx")]) != 0
    assert "not among the SEC's filers" in capsys.readouterr().err and len(list(tmp_path.iterdir())) == 1


def test_it_is_a_download_over_rest():
    with TestClient(create_app(Settings.load(SAMPLE_FOLDER), hosts={"testserver"})) as api:
        reply = api.get("/model/ZORV", params={"as_of": "2010-06-01"})
        assert "zorv-model-2010-06-01.xlsx" in reply.headers["content-disposition"]
        assert list(row(opened(reply.content)["Income"], "Revenue"))[-2] == "Q1 FY2010"
        assert [api.get(each).status_code for each in ("/model/IBM", "/model/ZORV?as_of=soon")] == [404, 422]
