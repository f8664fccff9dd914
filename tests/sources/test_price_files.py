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
# No time stamp: these bytes become test ids, which every parallel worker must find the same.
PACKED = gzip.compress(CLEAN.encode(), mtime=0)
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
        PACKED,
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


LAYOUTS = {
    "German, with a title": (
        "Beispiel AG;DE000000;Xetra\n\nDatum;Erster;Hoch;Tief;Schlusskurs;Stuecke;Volumen\n"
        "14.03.2025;1.240,00;1.260,00;1.230,00;1.250,25;1.000;1.250.250\n"
        "03.03.2025;1.230,00;1.240,00;1.220,00;1.234,50;2.000;2.469.000\n"
    ),
    "German, last price": (
        '"Datum","Zuletzt","Eröffn.","Hoch","Tief","Vol.","+/- %"\n'
        '"14.03.2025","1.250,25","1.240,00","1.260,00","1.230,00","1,2M","1,28%"\n'
        '"03.03.2025","1.234,50","1.230,00","1.240,00","1.220,00","900,5K","-0,10%"\n'
    ),
    "French abbreviations": (
        "date\touv\thaut\tbas\tclot\tvol\tdevise\t\n03/03/2025 00:00\t1230\t1240\t1220\t1234.5\t100\tEUR\t\n"
        "14/03/2025 00:00\t1240\t1260\t1230\t1250.25\t100\tEUR\t\n"
    ),
    "last beside close": (
        '"Historical Data"\n"From 2025-03-03 to 2025-03-14"\nFR0000000000\n'
        'Date;Open;High;Low;Last;Close;"Number of Shares";"Number of Trades";Turnover;vwap\n'
        "14/03/2025;1240;1260;1230;1251;1250.25;10;2;12500;1250\n"
        "03/03/2025;1230;1240;1220;1235;1234.50;10;2;12345;1234\n"
    ),
    "French months": (
        "Date;Ouverture;Plus haut;Plus bas;Clôture\n"
        "3 mars 2025;1\u202f230,00 €;1\u202f240,00 €;1\u202f220,00 €;1\u202f234,50 €\n"
        "14 mars 2025;1\u202f240,00 €;1\u202f260,00 €;1\u202f230,00 €;1\u202f250,25 €\n"
    ),
    "Spanish months": (
        "Fecha;Último;Apertura;Máximo;Mínimo\n14 de marzo de 2025;1.250,25;1.240,00;1.260,00;1.230,00\n"
        "3 de marzo de 2025;1.234,50;1.230,00;1.240,00;1.220,00\n"
    ),
    "Italian, short years": (
        "Data;Apertura;Massimo;Minimo;Prezzo di chiusura\n03/03/25;1230;1240;1220;1234,5\n"
        "14/03/25;1240;1260;1230;1250,25\n"
    ),
    "Dutch": (
        "Datum;Openingskoers;Hoogste;Laagste;Slotkoers\n3 mrt. 2025;1230;1240;1220;1234,50\n"
        "14 mrt. 2025;1240;1260;1230;1250,25\n"
    ),
    "Swiss apostrophes": ("Datum;Schlusskurs (CHF);Volumen\n03.03.2025;1'234.50;12'000\n14.03.2025;1’250.25;13'000\n"),
    "Swedish": (
        "Datum;Köp;Sälj;Öppningskurs;Högsta kurs;Lägsta kurs;Stängningskurs\n"
        "2025-03-03;1234;1235;1230;1240;1220;1 234,50\n2025-03-14;1250;1251;1240;1260;1230;1 250,25\n"
    ),
    "Finnish": (
        "Päivämäärä;Avaus;Ylin;Alin;Päätöskurssi\n3.3.2025;1230;1240;1220;1234,5\n14.3.2025;1240;1260;1230;1250,25\n"
    ),
    "Portuguese": (
        "Data;Abertura;Fechamento\n03/mar/2025;R$ 1.230,00;R$ 1.234,50\n14/mar/2025;R$ 1.240,00;R$ 1.250,25\n"
    ),
    "pasted page with a dividend row": (
        "Date\tOpen\tHigh\tLow\tClose*\tAdj Close**\tVolume\n"
        "Mar 14, 2025\t1,240.00\t1,260.00\t1,230.00\t1,250.25\t1,249.00\t1,000\nMar 10, 2025\t0.25 Dividend\n"
        "Mar 3, 2025\t1,230.00\t1,240.00\t1,220.00\t1,234.50\t1,233.00\t1,000\n*Close price adjusted for splits.\n"
    ),
    "previous close first": (
        "Date,Series,Prev Close,Open Price,Last Price,Close Price\n03-Mar-2025,EQ,1200,1230,1235,1234.50\n"
        "14-Mar-2025,EQ,1234.5,1240,1251,1250.25\n"
    ),
    "terminal fields": (
        "Security,X US Equity\nStart Date,3/3/2025\nEnd Date,3/14/2025\n\nDate,PX_LAST,PX_VOLUME\n"
        "3/14/2025,1250.25,10\n3/3/2025,1234.5,10\n"
    ),
    "weekdays and a footer": (
        'Date,NAV,Change\n"Monday, March 3, 2025",1234.50,0.1\n"Friday, March 14, 2025",1250.25,0.2\n'
        "Average,1242.38,\nDownloaded 15 March 2025\n"
    ),
    "prefixed columns": (
        '"","X.Date","X.Open","X.Close","X.Adjusted"\n"1",2025-03-03,1230,1234.5,1200\n'
        '"2",2025-03-14,1240,1250.25,1210\n'
    ),
    "no header": ("2025-03-03,1234.5\n2025-03-14,1250.25\n"),
    "an adjusted close in brackets": ("Date,Close (adjusted),Close\n2025-03-03,1200,1234.5\n2025-03-14,1210,1250.25\n"),
}


@pytest.mark.parametrize("content", LAYOUTS.values(), ids=LAYOUTS)
def test_other_layouts_and_languages_give_the_same_closes(read, content):
    for encoding in ("utf-8", "utf-16"):
        assert read(content.encode(encoding)) == (["2025-03-03", "2025-03-14"], [1234.5, 1250.25])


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
        ("Date,Close\n2025-03-02T23:00:00.000Z,1\n", "line 2: .* is a Sunday evening"),
        ("Date,Close (adjusted)\n2024-01-12,1\n", "an adjusted close but no close"),
        ("Date,Foo,Bar\n2024-01-12,1,2\n", "no close column"),
        ("Date,Close,Close\n2024-01-12,1,2\n", "several close columns"),
        ("Date,Close\n", "no rows of prices"),
        ("", "empty"),
        ("<!DOCTYPE html><html>", "web page"),
        (PACKED[:-9], "damaged"),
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
