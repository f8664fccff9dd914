"""Price files as people save them."""

import gzip
import json
from datetime import datetime
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from support.data import RECORDINGS, needs_recordings
from tieout.sources.files.prices import read_prices
from tieout.sources.files.table import BadFile

CLEAN = "Date,Open,Close\n2024-01-12,1200,1234.5\n2024-01-15,1230,1240.25\n"
RIGHT = (["2024-01-12", "2024-01-15"], [1234.5, 1240.25])


@pytest.fixture
def read(tmp_path):
    def reading(content, zone=None):
        path = tmp_path / "X.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        days, columns = read_prices(path, zone)
        return days.astype(str).tolist(), columns["close"].tolist()

    return reading


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        gzip.compress(CLEAN.encode()),
        CLEAN.upper().replace(",", " | "),
        "".join(f'"{line}"\n' for line in CLEAN.splitlines()),
        f"Prices of X, daily\nExported 2024-02-01\n\n{CLEAN},,\nTotal,2430,2474.75\nSource: a broker\n",
        CLEAN + CLEAN,
        "sep=;\nDatum;Eröffnung;Schlusskurs\n15.01.2024;1.230,00;1.240,25\n12.01.2024;1.200,00;1.234,50\n".encode(
            "cp1252"
        ),
        "Date;Clôture (EUR)\n12 janv. 2024;1 234,5 €\n15 janv. 2024;1\u202f240,25 €\n",
        'Date,Close/Last\n01/15/2024,"$1,240.25"\n01/12/2024,"$1,234.50"\n',
        'Date,Close*\n"Jan 12, 2024",1234.5\n"Jan 13, 2024",0.24 Dividend\n"Jan 15, 2024",1240.25\n',
        "fecha,cierre\n12/01/24,1234.5\n15/01/24,1240.25\n",
        "time,close\n1705069800,1234.5\n1705329000,1240.25\n",
        "Date,Close\n45303,1234.5\n45306,1240.25\n",
        "<DATE>,<CLOSE>\n20240112,1234.5\n20240115,1240.25\n",
        "Price,Close,Open\nTicker,X,X\nDate,,\n2024-01-12,1234.5,1\n2024-01-15,1240.25,1\n",
        "Index,X.Open,X.High,X.Close\n2024-01-12 00:00:00+09:00,1,1,1234.5\n2024-01-15 00:00:00+09:00,1,1,1240.25\n",
        "observation_date,SP500\n2024-01-12,1234.5\n2024-01-15,1240.25\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    assert read(content) == RIGHT


def test_a_workbook_is_read_from_the_sheet_that_holds_prices(tmp_path, read):
    book = openpyxl.Workbook()
    book.active.append(["My notes"])
    sheet = book.create_sheet()
    for row in (
        ["Prices"],
        [],
        [None, "Date", "Close"],
        [None, datetime(2024, 1, 12), 1234.5],
        [None, datetime(2024, 1, 15), 1240.25],
    ):
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    assert read((tmp_path / "book.xlsx").read_bytes()) == RIGHT


def test_a_stamp_in_utc_takes_the_exchanges_date(read):
    assert read("Date,Close\n2024-01-14 23:00:00+00:00,48\n", ZoneInfo("Australia/Sydney"))[0] == ["2024-01-15"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Date,Close\n01/02/2024,1\n01/03/2024,2\n", "line 2: '01/02/2024' could be day/month or month/day"),
        ("Date,Close\n13/01/2024,1\n01/14/2024,2\n", "line 3: .* another order"),
        ("Date;Close\n2024-01-12;1.234\n", "line 2: '1.234' could hold a decimal mark"),
        ("Date;Close\n2024-01-12;1,5\n2024-01-15;1.5\n", "line 3: '1.5' is not a number with the decimal mark"),
        (CLEAN + "2024-01-15,1,999\n", "line 4: 2024-01-15 also stands on line 3"),
        (CLEAN + "2024-02-30,1,2\n", "line 4: '2024-02-30' is not a date"),
        (CLEAN + "2024-01-16,1,2x4\n", "line 4: '2x4' is not a number"),
        (CLEAN + "2024-01-16,1,230,1,240.5\n", "line 4: it has 5 cells under 3 headers"),
        ("Date,Foo,Bar\n2024-01-12,1,2\n", "no close column"),
        ("Date,Close,Close\n2024-01-12,1,2\n", "several close columns"),
        ("Date,Close\n", "no rows of prices"),
        ("", "empty"),
        ("<!DOCTYPE html><html>", "web page"),
        (gzip.compress(CLEAN.encode())[:-9], "damaged"),
        (b"PK\x03\x04rubbish", "not a readable .xlsx"),
    ],
)
def test_a_file_that_cannot_be_read_surely_is_refused_with_the_line_and_cause(read, content, message):
    with pytest.raises(BadFile, match=f"X.csv.*(?:{message})"):
        read(content)


def test_a_file_past_a_limit_is_refused(read):
    with pytest.raises(BadFile, match="20 MB"):
        read(b" " * 20_000_001)
    with pytest.raises(BadFile, match="100 MB"):
        read(gzip.compress(b" " * 1_000_001) * 100)


@needs_recordings
def test_real_exports_read_as_expected():
    expected = json.loads((RECORDINGS / "user-files" / "expected.json").read_text())
    for name, right in expected.items():
        days, columns = read_prices(RECORDINGS / "user-files" / name)
        ours = [len(days), str(days[0]), columns["close"][0], str(days[-1]), columns["close"][-1]]
        assert ours == [right[key] for key in ("rows", "first_date", "first_close", "last_date", "last_close")], name
