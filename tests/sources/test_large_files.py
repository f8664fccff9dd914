"""A file past a limit is refused before it is read whole. The caps are far below what reading it all would take."""

import os
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from tieout.sources.files.holdings import read_holdings

CAPPED = """
import pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (400_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (12,) * 2)
from tieout.domain.errors import TieoutError
from tieout.sources.files import holdings, prices
try:
    (prices.read_prices if "prices" in sys.argv[1] else holdings.read_holdings)(pathlib.Path(sys.argv[1]))
except TieoutError as error:
    print(error)
"""


def row(*texts):
    return "<row>" + "".join(f'<c t="inlineStr"><is><t>{text}</t></is></c>' for text in texts) + "</row>"


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    for _ in sheets[1:]:
        book.create_sheet()
    book.save(empty := path.with_name("empty.xlsx"))
    own = {f"xl/worksheets/sheet{number}.xml": rows for number, rows in enumerate(sheets, 1)}
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            content = old.read(name).decode()
            if name in own:
                content = content.partition("<sheetData")[0] + f"<sheetData>{own[name]}</sheetData></worksheet>"
            new.writestr(name, content)
    return path


FILES = {
    "rows.csv": (lambda path: path.write_text("Symbol,Shares\n" + "KO,1\n" * 3_990_000), "5,000 rows"),
    "unheaded.csv": (lambda path: path.write_text("KO,1\n" * 3_990_000), "5,000 rows"),
    "wide.csv": (lambda path: path.write_text(("KO" + ",1" * 2_400 + "\n") * 4_000), "2,000,000 cells"),
    "line.csv": (lambda path: path.write_text("KO,1," * 3_990_000), "100,000 characters"),
    "rows.xlsx": (lambda path: workbook(path, row("Symbol") + row("KO") * 1_000_000), "5,000 rows"),
    "line.xlsx": (lambda path: workbook(path, row(*["KO"] * 1_000_000)), "too wide"),
    "prices.csv": (lambda path: path.write_text("Date,Close\n" + "2024-01-02,1\n" * 1_500_000), "100,000 rows"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's limits on a process")
@pytest.mark.parametrize("name", FILES)
def test_it_is_refused_within_a_cap_on_memory_and_work(tmp_path, name):
    write, limit = FILES[name]
    write(tmp_path / name)
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": ""}
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, name], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0 and limit in done.stdout, done.stderr[-500:]


def test_empty_rows_and_a_long_sheet_of_something_else_do_not_count(tmp_path):
    text = b"Symbol,Shares\n" + b",\n" * 1_000_000 + b"KO,5\nNOT A SYMBOL,3\n"
    found = read_holdings(text)
    assert [each.shares for each in found.holdings] == [5] and "Line 1000003" in found.left_out[0]
    book = workbook(tmp_path / "a.xlsx", row("2024-01-02", "1") * 6_000, row("Symbol", "Shares") + row("KO", "5"))
    assert [each.shares for each in read_holdings(book).holdings] == [5]
