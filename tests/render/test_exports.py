"""Each format, read back as its user would read it."""

import csv
import errno
import io
import json
import os
import shutil
from datetime import datetime

import lxml.html
import openpyxl
import pytest
from markdown_it import MarkdownIt

from support.data import demo
from support.exports import BRIEF, PAIR, exported, fact_of, run
from support.servers import required
from tieout.cli.main import main
from tieout.domain.errors import InvalidRequest
from tieout.domain.facts import Problem
from tieout.domain.replies import Quotation
from tieout.domain.report import Cell, Quote, Report, Section, Table, Text
from tieout.render.export import FORMATS, render
from tieout.render.text.markdown import as_markdown
from tieout.render.verify import verify

HOSTILE = "</script><!--<img src=x onerror=alert(1)> [a](javascript:b) {{ 7*7 }} \x1b[31m\u202e é"
FORMULAS = ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", " =1+1", "#N/A"]


def csv_rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def workbook(content):
    return openpyxl.load_workbook(io.BytesIO(content))


@pytest.fixture
def hostile():
    report, inputs = run(PAIR)
    report.extracted_request.question = inputs.listings[0].name = report.charts[0].lines[0].label = HOSTILE
    report.extracted_request.tickers = ['../"é\r\n']
    report.charts[0].title = HOSTILE
    report.warnings.append(HOSTILE)
    quotation = Quotation(symbol="AAPL", kind="headline", text=HOSTILE, source=HOSTILE, url="javascript:alert(1)")
    inputs.quotations.append(quotation)
    cells = [[Cell(text=each)] for each in (*FORMULAS, HOSTILE)]
    tables = [Table(title="=a/b\\c?*[d]:'\x07" * 5, columns=["=HYPERLINK(1)"], rows=cells)] * 2
    report.sections.append(Section(title=HOSTILE, blocks=[*tables, Text(text=HOSTILE), Quote(quotation=quotation)]))
    report.text = as_markdown(report.summary, report.sections)
    return report, inputs


def test_json_is_the_report_with_readable_inputs():
    report, data = run(PAIR)[0], json.loads(exported(PAIR, "json"))
    assert data.keys() == {*Report.model_fields, "inputs", "export"}
    assert Report.model_validate(data).digest() == data["content_hash"] == report.content_hash
    fact = fact_of(report, "AAPL", "total_return")
    series = data["inputs"]["series"][fact.inputs[0]]
    assert series["dates"][0] == "2011-12-30"
    assert series["values"][-1] / series["values"][0] - 1 == pytest.approx(fact.value)


@pytest.mark.parametrize("folder", ["/home/ann lee/secret", r"C:\Users\Ann Lee\secret"])
def test_no_export_holds_the_exporters_paths(folder):
    report, inputs = run(PAIR)
    report.chart_path = report.charts[0].path = f"{folder}/chart.png"
    report.errors.append(Problem(code="output_unwritable", message=f"It could not be saved in {folder}/out (Full)."))
    report.warnings += [f"The cache in {folder}/cache cannot be written.", kept := "P/E and/or 1 / 2, https://a.b/c/d"]
    for format in ("md", "json", "html"):
        content = render(report, inputs, format).content
        assert b"secret" not in content and b"saved in out (Full)" in content and kept.encode() in content
    assert verify(content).passed and report.chart_path


def test_markdown_sets_the_checked_text_between_its_warnings_and_sources():
    before, after = exported(BRIEF, "md").decode().split(run(BRIEF)[0].text)
    assert before.startswith("# Zorvane (ZORV): research brief\n\nAs of 1 March 2013. Check passed")
    assert "is invented" in before and "old sample data" in before and "## Sources" in after


def test_a_real_companys_missing_filings_are_not_called_invented():
    assert b"invented" not in exported("IBM's price and its latest filings", "md")


def test_csv_has_unrounded_numbers():
    report, found = run(PAIR)[0], csv_rows(exported(PAIR, "csv"))
    assert found[0] == ["", "Apple (AAPL)", "Microsoft (MSFT)", "Unit"]
    assert (found[1][-1], found[-1][-1]) == ("fraction", "USD")
    assert found[1][0] == "Total return" and float(found[1][1]) == fact_of(report, "AAPL", "total_return").value
    assert float(found[4][1]) == fact_of(report, "AAPL", "max_drawdown").value < 0
    header, *facts = csv_rows(exported(PAIR, "csv", "facts"))
    assert [row[header.index("Id")] for row in facts] == [fact.id for fact in report.facts]


def test_csv_gives_each_column_its_unit_where_they_differ():
    header, *found = csv_rows(exported("Prices of AAPL, MSFT, IBM, GOOGL, ZORV, PEMV and DRUV", "csv"))
    units = {
        name.removesuffix(": unit"): unit
        for name, unit in zip(header, found[0], strict=True)
        if name.endswith(": unit")
    }
    assert units.keys() < set(header) and (units["Close"], units["One-day price change"]) == ("USD", "fraction")


def test_a_workbook_has_numbers_with_formats_dates_and_its_facts():
    report, book = run(BRIEF)[0], workbook(exported(BRIEF, "xlsx"))
    cells = {cell.value: cell for page in book.worksheets[1:-1] for row in page for cell in row}
    assert cells[fact_of(report, "ZORV", "revenue", "FY2012").value].number_format == '"$"#,##0'
    margin = pytest.approx(fact_of(report, "ZORV", "gross_margin", "FY2012").value, rel=1e-14)
    assert {cell.number_format for value, cell in cells.items() if value == margin} == {"0.00%"}
    assert cells[datetime(2013, 2, 14)].is_date and book["Facts"].max_row == len(report.facts) + 1
    assert "invented" in book["Report"]["A3"].value
    assert len(workbook(exported(BRIEF, "xlsx", 2)).sheetnames) == 3


@pytest.mark.parametrize(
    ("format", "table", "said"),
    [("csv", 0, "1 (Performance in 2012), facts"), ("xlsx", "2", "no table"), ("md", 1, "csv"), ("pdf", None, "html")],
)
def test_a_wrong_table_or_format_is_refused_with_the_choices(format, table, said):
    with pytest.raises(InvalidRequest) as refusal:
        render(*run(PAIR), format, table)
    assert said in refusal.value.message


@pytest.mark.parametrize("format", FORMATS)
def test_a_question_back_can_be_exported_too(format):
    assert render(*run("How did it do?"), format).content


def test_every_figure_on_the_page_opens_down_to_what_was_given():
    report, page = run(BRIEF)[0], lxml.html.fromstring(exported(BRIEF, "html"))
    cards = {card.get("id"): card for card in page.iter("aside")}
    assert {link[1:] for link in page.xpath("//a/@href") if link.startswith("#f")} == cards.keys()
    blocks = [block for section in report.sections for block in section.blocks]
    cells = [cell for block in blocks if block.kind == "table" for row in block.rows for cell in row if cell.fact_id]
    marks = [*report.figures, *(mark for block in blocks if block.kind == "text" for mark in block.figures)]
    assert len(page.xpath("//main//td/a[@class='figure']")) == len(cells)
    assert len(page.xpath("//main//p/a[@class='figure']")) == sum(bool(mark.fact_ids) for mark in marks)
    margin = cards[page.xpath("//tr[td='Gross margin']//a/@href")[0][1:]]
    assert "gross profit / revenue" in margin.text_content() and "1 Jan 2012 to 31 Dec 2012" in margin.text_content()
    assert "10-K filed on 2013-02-14" in cards[margin.xpath(".//li/a/@href")[-1][1:]].text_content()
    assert page.xpath("string(//p[@class='summary'])") == report.summary
    assert "invented" in page.xpath("string(//p[@class='caution'])") and "not investment advice" in page.xpath(
        "string(//main)"
    )


def test_a_filed_figures_card_links_to_its_source():
    report, inputs = run(PAIR)
    report.facts[0] = report.facts[0].model_copy(update={"source": "SEC EDGAR: https://www.sec.gov/a?b=1&c=2"})
    page = lxml.html.fromstring(render(report, inputs, "html").content)
    assert page.xpath("//aside//dd/a/@href") == ["https://www.sec.gov/a?b=1&c=2"]


def test_strangers_text_stays_text_in_the_page(hostile):
    found = render(*hostile, "html")
    page = lxml.html.fromstring(found.content)
    assert not page.xpath("//img | //comment() | //a[not(starts-with(@href, '#'))]")
    assert page.xpath("string(//h1)").startswith(HOSTILE[:60]) and "\u202e" not in page.xpath("string(//main)")
    assert json.loads(page.xpath("string(//script)"))["warnings"][-1] == HOSTILE
    assert not {each.kind for each in verify(found.content).findings} & {"page", "hash", "file"}
    assert found.file_name == f"answer-2013-03-01-{hostile[0].request_id[:8]}.html"


def test_strangers_text_stays_text_in_markdown(hostile):
    text = render(*hostile, "md").content.decode()
    page = lxml.html.fromstring(MarkdownIt().enable("table").render(text))
    assert not page.xpath("//img | //comment() | //a | //script") and "\x1b" not in text


def test_strangers_text_stays_text_in_cells(hostile):
    header, *found = csv_rows(render(*hostile, "csv", 2).content)
    assert header == ["'=HYPERLINK(1)"] and [row[0] for row in found[:5]] == [f"'{each}" for each in FORMULAS[:5]]
    book = workbook(render(*hostile, "xlsx").content)
    assert len(book.sheetnames) == 5 and max(map(len, book.sheetnames)) <= 31
    assert [row[0].value for row in book.worksheets[2]][2:-1] == FORMULAS
    assert not [cell for page in book for row in page for cell in row if cell.data_type in "fe"]


def test_in_a_browser_figures_open_with_no_script_and_no_network(tmp_path):
    from playwright.sync_api import sync_playwright

    required(shutil.which("chromium"), "Chromium")
    (path := tmp_path / "brief.html").write_bytes(render(*run(BRIEF), "html").content)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, asked = (
            browser.new_page(java_script_enabled=False, offline=True, viewport={"width": 360, "height": 700}),
            [],
        )
        page.on("request", lambda request: asked.append(request.url))
        page.goto(path.as_uri())
        assert page.locator("aside:visible").count() == 0
        page.locator("tr", has_text="Gross margin").locator("a").first.click()
        assert "gross profit / revenue" in page.locator("aside:visible").inner_text()
        page.locator("aside:visible li a").last.click()
        assert page.locator("aside:visible h2").inner_text() == "Revenue"
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert asked == [path.as_uri()] and verify(page.content().encode()).passed


@pytest.fixture
def stored(monkeypatch, tmp_path):
    monkeypatch.setenv("TIEOUT_OUTPUT", str(tmp_path / "output"))
    return demo("IBM price").request_id


def test_the_commands_export_a_run_and_verify_it(stored, tmp_path, capfd):
    assert main(["export", "last"]) == 0
    (path,) = (tmp_path / "output").glob("*.html")
    assert capfd.readouterr().out == f"{path}\n" and path.name == f"ibm-answer-2013-03-01-{stored[:8]}.html"
    assert main(["verify", str(path)]) == 0 and "Verified" in capfd.readouterr().out
    path.write_text(path.read_text().replace("<h1>", "<h1>Buy \x1b[2J"))
    assert main(["verify", str(path)]) == 1
    assert "the heading" in (printed := capfd.readouterr().out) and "\x1b" not in printed
    assert main(["verify", str(path), "--json"]) == 1 and json.loads(capfd.readouterr().out)["status"] == "altered"
    assert main(["export", stored[:6], "--format", "json", "-o", "-"]) == 0
    assert verify(capfd.readouterr().out.encode()).passed
    assert main(["export", stored, "-o", str(tmp_path / "a" / "b.CSV"), "--table", "facts"]) == 0
    assert (tmp_path / "a" / "b.CSV").read_text().startswith("Symbol,") and "sample data" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["export", "nothing"], "no run"),
        (["export", "last", "-o", "a.pdf"], "endings"),
        (["export", "last", "--table", "x"], "facts"),
        (["verify", "nowhere.html"], "cannot be read"),
    ],
)
def test_a_wrong_call_gives_status_two(stored, capsys, arguments, said):
    assert main(arguments) == 2 and said in capsys.readouterr().err


def test_a_full_disk_leaves_the_older_file_whole(stored, tmp_path, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (folder := tmp_path / "kept").mkdir()
    (path := folder / "report.html").write_text("older")
    monkeypatch.setattr(os, "fsync", full)
    assert main(["export", "last", "-o", str(path)]) == 1
    assert os.strerror(errno.ENOSPC) in capsys.readouterr().err
    assert path.read_text() == "older" and list(folder.iterdir()) == [path]
