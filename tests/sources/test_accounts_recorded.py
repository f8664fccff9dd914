"""Known answers from the recorded company facts."""

import gzip
import json
from datetime import date
from functools import cache

import pytest

from support.accounts import TODAY, everything, without_facts_after
from support.data import RECORDINGS, needs_recordings
from tieout.sources.accounts import Accounts

pytestmark = needs_recordings

WHOLE = {
    "AAPL": 320193,
    "AMD": 2488,
    "ETSY": 1370637,
    "FBK": 1649749,
    "GOOGL": 1652044,
    "KSS": 885639,
    "LPA": 1997711,
    "MRVL": 1835632,
    "MSFT": 789019,
    "NVDA": 1045810,
    "SNOW": 1640147,
    "TSLA": 1318605,
    "TSM": 1046179,
    "UAA": 1336917,
}
ANNUAL = {"COST": 909832, "JPM": 19617, "KHC": 1637459, "KO": 21344, "NKE": 320187, "ORCL": 1341439, "WMT": 104169}


def body(symbol):
    folder = "companyfacts" if symbol in WHOLE else "companyfacts-annual-only"
    return gzip.decompress((RECORDINGS / "sec" / folder / f"CIK{(WHOLE | ANNUAL)[symbol]:010}.json.gz").read_bytes())


@cache
def accounts(symbol):
    return Accounts.parse(body(symbol))


@pytest.mark.parametrize(
    ("symbol", "cutoff", "item", "name", "expected"),
    [
        ("AAPL", TODAY, "revenue", (2024, None), 391_035e6),
        ("AAPL", TODAY, "revenue", (2024, 4), 94_930e6),
        ("AAPL", TODAY, "operating_cash_flow", (2024, 2), 62_585e6 - 39_895e6),
        ("AAPL", TODAY, "total_debt", (2024, None), 106_629e6),
        ("AAPL", "2024-10-15", "revenue", None, 385_603e6),
        ("AAPL", "2024-01-11", "eps_diluted", None, 6.13),
        ("NVDA", "2024-03-01", "eps_diluted", (2024, None), 11.93),
        ("NVDA", TODAY, "eps_diluted", (2024, None), 1.19),
        ("KHC", "2019-06-06", "net_income", (2017, None), 10_999e6),
        ("KHC", "2019-06-07", "net_income", (2017, None), 10_941e6),
        ("WMT", TODAY, "revenue", (2025, None), 680_985e6),
        ("TSM", TODAY, "revenue", (2024, None), 2_894_307.7e6),
        ("JPM", TODAY, "revenue", (2024, None), 177_556e6),
    ],
)
def test_known_answers(symbol, cutoff, item, name, expected):
    books = accounts(symbol).known_on(date.fromisoformat(str(cutoff)))
    period = next(
        (p for p in books.years + books.quarters if (p.year, p.quarter) == name), None if name else books.trailing()
    )
    assert books.figure(item, period).value == expected


@pytest.mark.parametrize("symbol", WHOLE | ANNUAL)
def test_years_are_named_in_order_and_the_latest_statements_add_up(symbol):
    books = accounts(symbol).known_on(TODAY)
    names, last = [p.year for p in books.years], books.years[-1]
    assert names == sorted(set(names))
    assert bool(books.financial_kind) == (symbol in ("JPM", "FBK"))
    assets, liabilities, equity = (books.figure(i, last).value for i in ("total_assets", "total_liabilities", "equity"))
    assert 0.9 * assets < liabilities + equity <= assets * 1.0001
    assert 0 < books.figure("total_debt", last).value < liabilities
    assert books.shares_outstanding().value > 1e7
    if quarters := [books.figure("revenue", p).value for p in books.quarters if p.year == last.year]:
        assert sum(quarters) == pytest.approx(books.figure("revenue", last).value, rel=1e-3)


def test_years_that_end_together_bear_each_companys_own_name():
    ends = {s: next(p.end for p in accounts(s).known_on(TODAY).years if p.year == 2023) for s in ("KSS", "NVDA")}
    assert ends == {"KSS": date(2024, 2, 3), "NVDA": date(2023, 1, 29)}


def test_a_proxy_statement_does_not_displace_the_annual_report():
    books = accounts("NVDA").known_on(TODAY)
    assert books.figure("net_income", books.years[-1]).terms[0][1].form == "10-K"


@pytest.mark.parametrize(("symbol", "cutoff"), [("UAA", "2022-08-04"), ("TSM", "2021-12-01"), ("KHC", "2019-06-06")])
def test_deleting_later_filings_changes_nothing(symbol, cutoff):
    day = date.fromisoformat(cutoff)
    assert everything(accounts(symbol), day) == everything(without_facts_after(body(symbol), day), day)


def test_yahoo_and_the_sec_agree_on_a_year():
    reply = json.loads((RECORDINGS / "yahoo" / "timeseries-AAPL.json").read_text())
    both = [source.known_on(date(2024, 12, 1)) for source in (Accounts.from_yahoo(reply), accounts("AAPL"))]
    for item in ("revenue", "eps_diluted", "capex", "buybacks", "total_debt", "equity"):
        assert len({books.figure(item, books.years[-1]).value for books in both}) == 1
