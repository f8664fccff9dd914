"""A market cap is held against a second source, since a price may be a receipt's and not a share's."""

from datetime import date, timedelta

import pytest

import tieout
from support.accounts import Company
from support.data import make_folder, rows, value, weekdays
from support.sec import CONTACT, filing, submissions, ticker_table, write_files
from support.yahoo import chart_body

END = date.today() - timedelta(days=60)
FILED = str(END + timedelta(days=30))
DAYS = [day for day in weekdays(str(END - timedelta(days=300)), 300) if day < str(date.today())]
PRICES = rows(DAYS, [130] * len(DAYS), splits=[0] * len(DAYS))
CAP = 130 * 1_000


def filer(public_float=None, registered=None):
    """1,000 shares, each earning $1."""
    year = {"Revenues": 9_000, "NetIncomeLoss": 1_000, "EarningsPerShareDiluted": 1}
    columns = {f"{END - timedelta(days=364)}/{END}": year, str(END): {"Assets": 9_000}}
    company = Company().file("10-K", FILED, columns, fy=END.year, fp="FY", cover=[1_000])
    if public_float:
        source = company.facts["dei"]["EntityCommonStockSharesOutstanding"]["units"]["shares"][0]
        company.facts["dei"]["EntityPublicFloat"] = {
            "units": {"USD": [source | {"end": DAYS[50], "val": public_float}]}
        }
    files = ticker_table({"ONC": 1}) | {"companyfacts/CIK0000000001.json": company.body()}
    if registered:
        report = filing(FILED, "10-K")
        cover = f"<html><p>Securities registered under Section 12(b):</p><td>{registered}</td></html>"
        files |= submissions(1, [report], tickers=["ONC"])
        files[f"filings/1/{report['accessionNumber'].replace('-', '')}/main.htm"] = cover.encode()
    return files


def given(**options):
    report = tieout.ask("ONC's market cap and P/E", **options)
    assert report.check.passed if report.facts else report.summary.startswith("No figure")
    return [value(report, "ONC", name) for name in ("market_cap", "pe_ratio")]


@pytest.mark.parametrize(
    ("market_cap", "eps", "due"),
    [
        (CAP * 1.05, None, [CAP, 130]),
        (CAP / 13, 13, [None, None]),
        (CAP * 2, 0.5, [None, None]),  # a receipt for half a share
        (CAP * 4, 1, [None, 130]),  # most of the company is held in units that are not counted as shares
    ],
)
def test_yahoos_market_cap_is_the_second_source_for_today(yahoo, sec, monkeypatch, market_cap, eps, due):
    monkeypatch.setenv("TIEOUT_SEC_CONTACT", CONTACT)
    sec.files, yahoo.charts["ONC"] = filer(), chart_body("ONC", PRICES)
    yahoo.profiles["ONC"] = {"summaryDetail": {"marketCap": market_cap}, "defaultKeyStatistics": {"trailingEps": eps}}
    assert given() == due


@pytest.mark.parametrize(
    ("public_float", "registered", "is_given"),
    [
        (CAP * 0.9, None, True),
        (CAP * 0.7 / 13, None, False),
        (CAP * 0.4, "American&#160;Depositary Shares, each representing two ordinary shares", False),
        (None, "American <b>Depositary</b> Shares", False),
        (CAP * 0.05, "Common Stock</td><td>Depositary Shares, each a part of a preferred share", True),
        (CAP / 1e6, None, True),  # filed in millions
    ],
)
def test_without_yahoo_the_public_float_and_the_cover_are(tmp_path, public_float, registered, is_given):
    write_files(make_folder(tmp_path, ONC=PRICES) / "sec", filer(public_float, registered))
    assert given(data=tmp_path) == ([CAP, 130] if is_given else [None, None])
