"""The demo's invented companies, read as the product reads them and apart from the code that made them."""

import csv
import gzip
import json
import re
import subprocess
import sys
from collections import defaultdict
from datetime import date, datetime, timedelta
from functools import cache
from itertools import pairwise
from statistics import median
from zoneinfo import ZoneInfo

import pytest

from support.data import RECORDINGS, ROOT, needs_recordings
from tieout.english import directory
from tieout.english.words import name_key
from tieout.settings import SAMPLE_FOLDER
from tieout.sources.disclosures import reading
from tieout.sources.folder import Folder

CUTOFF = date(2013, 3, 1)
CIKS = {"ZORV": 9900000001, "PEMV": 9900000002, "DRUV": 9900000003, "QUOR": 9900000004}
each_company = pytest.mark.parametrize("symbol", CIKS)
PRETAX = "IncomeLossFromContinuingOperationsBeforeIncomeTaxesExtraordinaryItemsNoncontrollingInterest"
CASH, CASH_CHANGE = "CashAndCashEquivalentsAtCarryingValue", "CashAndCashEquivalentsPeriodIncreaseDecrease"
OPERATING, INVESTING, FINANCING = (
    f"NetCashProvidedByUsedIn{kind}Activities" for kind in ("Operating", "Investing", "Financing")
)
SUMS = [
    ("GrossProfit", "Revenues SalesRevenueNet -CostOfRevenue"),
    ("OperatingExpenses", "ResearchAndDevelopmentExpense SellingGeneralAndAdministrativeExpense"),
    ("OperatingIncomeLoss", "GrossProfit -OperatingExpenses"),
    (PRETAX, "OperatingIncomeLoss -InterestExpense"),
    ("NetIncomeLoss", f"{PRETAX} -IncomeTaxExpenseBenefit"),
    ("AssetsCurrent", f"{CASH} ShortTermInvestments AccountsReceivableNetCurrent InventoryNet"),
    ("Assets", "AssetsCurrent PropertyPlantAndEquipmentNet Goodwill"),
    ("Assets", "Liabilities StockholdersEquity"),
    ("LiabilitiesCurrent", "AccountsPayableCurrent AccruedLiabilitiesCurrent LongTermDebtCurrent"),
    ("Liabilities", "LiabilitiesCurrent LongTermDebtNoncurrent"),
    ("StockholdersEquity", "CommonStocksIncludingAdditionalPaidInCapital RetainedEarningsAccumulatedDeficit"),
    (
        OPERATING,
        "NetIncomeLoss DepreciationDepletionAndAmortization ShareBasedCompensation -IncreaseDecreaseInOperatingCapital",
    ),
    (INVESTING, "-PaymentsToAcquirePropertyPlantAndEquipment -PaymentsForProceedsFromShortTermInvestments"),
    (FINANCING, "ProceedsFromRepaymentsOfDebt -PaymentsForRepurchaseOfCommonStock -PaymentsOfDividends"),
    (CASH_CHANGE, f"{OPERATING} {INVESTING} {FINANCING}"),
]


def text_of(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return file.read()


def sec(kind, symbol):
    return json.loads(text_of(SAMPLE_FOLDER / "sec" / kind / f"CIK{CIKS[symbol]}.json.gz"))


def name_of(symbol):
    return json.loads(text_of(SAMPLE_FOLDER / "prices" / "manifest.json"))[symbol]["name"]


def headlines(symbol):
    return json.loads(text_of(SAMPLE_FOLDER / "headlines" / f"{symbol}.json"))


@cache
def bars(symbol):
    rows = csv.DictReader(text_of(SAMPLE_FOLDER / "prices" / f"{symbol}.csv.gz").splitlines())
    return {row.pop("Date"): {name: float(cell) for name, cell in row.items()} for row in rows}


@cache
def columns(symbol):
    """Each column of each filing's statements, by (filed, start, end), oldest filing first."""
    found = defaultdict(dict)
    for tag, concept in sec("companyfacts", symbol)["facts"]["us-gaap"].items():
        for fact in next(iter(concept["units"].values())):
            found[fact["filed"], fact.get("start", ""), fact["end"]][tag] = fact["val"]
    return dict(sorted(found.items()))


def copies(symbol, tag, start, end):
    return [column[tag] for key, column in columns(symbol).items() if key[1:] == (start, end) and tag in column]


def is_year(start, end):
    return bool(start) and (date.fromisoformat(end) - date.fromisoformat(start)).days > 360


def filings(symbol, form):
    recent = sec("submissions", symbol)["filings"]["recent"]
    rows = [dict(zip(recent, row, strict=True)) for row in zip(*recent.values(), strict=True)]
    return [row for row in rows if row["form"] == form]


def report_of(symbol, filing):
    folder = SAMPLE_FOLDER / "sec" / "filings" / str(CIKS[symbol]) / filing["accessionNumber"].replace("-", "")
    return text_of(folder / f"{filing['primaryDocument']}.gz")


def reaction_day(symbol, stamp):
    local = datetime.fromisoformat(stamp).astimezone(ZoneInfo("America/New_York"))
    first = str(local.date() + timedelta(days=local.hour >= 16))
    return next(day for day in bars(symbol) if day >= first)


def test_the_committed_files_are_those_that_the_generator_makes(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / "build_invented.py", tmp_path], check=True)
    fresh = {path.relative_to(tmp_path) for path in tmp_path.rglob("*.*")}
    kept = {path for kind in ("sec", "headlines") for path in (SAMPLE_FOLDER / kind).rglob("*.*")}
    assert {path.relative_to(SAMPLE_FOLDER) for path in kept} < fresh
    assert [name for name in fresh if text_of(tmp_path / name) != text_of(SAMPLE_FOLDER / name)] == []
    assert sum((SAMPLE_FOLDER / name).stat().st_size for name in fresh) < 500_000


@each_company
def test_no_shipped_listing_has_the_ticker_or_a_like_name(symbol):
    key = name_key(name_of(symbol))
    assert not (directory.entry(symbol) or directory.named(key) or directory.one_slip_from(key))
    assert directory.search(name_of(symbol)) == []


@needs_recordings
def test_the_sec_lists_none_of_the_tickers_names_or_ciks():
    real = json.loads(text_of(RECORDINGS / "sec" / "company_tickers.json.gz")).values()
    assert not set(CIKS) & {each["ticker"] for each in real}
    assert min(CIKS.values()) > 100 * max(each["cik_str"] for each in real)
    titles = " ".join(each["title"] for each in real).casefold()
    assert not [symbol for symbol in CIKS if name_of(symbol).casefold() in titles]


@each_company
def test_prices_need_no_repair_and_share_the_markets_days(symbol):
    history = Folder(SAMPLE_FOLDER).history(symbol, CUTOFF)
    assert history.listing.invented and history.notes == history.no_total_return == ()
    assert list(bars(symbol)) == list(bars("^GSPC"))
    for before, bar in pairwise(bars(symbol).values()):
        assert bar["Low"] <= min(bar["Open"], bar["Close"]) <= max(bar["Open"], bar["Close"]) <= bar["High"]
        total = bar["Close"] / (before["Close"] - bar["Dividends"])
        assert abs(bar["Adj Close"] / before["Adj Close"] - total) < 5e-5


@each_company
@pytest.mark.parametrize(("total", "parts"), SUMS)
def test_the_statements_add_up(symbol, total, parts):
    stated = [column for column in columns(symbol).values() if total in column]
    assert len(stated) > 40
    for column in stated:
        terms = (column.get(tag.lstrip("-"), 0) * (-1 if tag[0] == "-" else 1) for tag in parts.split())
        assert column[total] == sum(terms)


@each_company
def test_each_filings_flows_lead_from_its_opening_balance_to_its_closing_one(symbol):
    checked = 0
    for (filed, start, end), flows in columns(symbol).items():
        if CASH_CHANGE in flows:
            eve = str(date.fromisoformat(start) - timedelta(days=1))
            if opening := columns(symbol).get((filed, "", eve)):
                closing, checked = columns(symbol)[filed, "", end], checked + 1
                paid_out = flows.get("PaymentsOfDividends", 0) + flows.get("PaymentsForRepurchaseOfCommonStock", 0)
                kept = flows["NetIncomeLoss"] + flows["ShareBasedCompensation"] - paid_out
                assert closing[CASH] - opening[CASH] == flows[CASH_CHANGE] and closing[CASH] > 0
                assert closing["StockholdersEquity"] - opening["StockholdersEquity"] == kept
    assert checked == len(filings(symbol, "10-K") + filings(symbol, "10-Q")) >= 24


@each_company
def test_per_share_figures_agree_with_the_totals_and_the_prices(symbol):
    splits = {day: bar["Stock Splits"] for day, bar in bars(symbol).items() if bar["Stock Splits"]}
    for (filed, start, end), column in columns(symbol).items():
        if start > "2007":
            shares = column["WeightedAverageNumberOfDilutedSharesOutstanding"]
            assert column["EarningsPerShareDiluted"] == pytest.approx(column["NetIncomeLoss"] / shares, abs=0.00501)
            paid = sum(bar["Dividends"] for day, bar in bars(symbol).items() if start <= day <= end)
            basis = next((ratio for day, ratio in splits.items() if filed < day), 1)
            assert column.get("CommonStockDividendsPerShareDeclared", 0) == pytest.approx(paid * basis)


@pytest.mark.parametrize("symbol", ["ZORV", "PEMV", "DRUV"])
def test_a_profitable_company_trades_at_a_plausible_multiple(symbol):
    earned = {end: each["NetIncomeLoss"] for (_, start, end), each in columns(symbol).items() if is_year(start, end)}
    shares = list(columns(symbol).values())[-1]["WeightedAverageNumberOfSharesOutstandingBasic"]
    for end, income in earned.items():
        close = next(bar["Close"] for day, bar in bars(symbol).items() if day >= end)
        assert 7 < close * shares / income < 30


def test_only_filings_after_the_split_restate_per_share_figures():
    assert {day: bar["Stock Splits"] for day, bar in bars("ZORV").items() if bar["Stock Splits"]} == {"2012-06-18": 2}
    assert copies("ZORV", "EarningsPerShareDiluted", "2011-01-01", "2011-12-31") == [3.82, 1.91]
    assert copies("ZORV", "EarningsPerShareDiluted", "2012-01-01", "2012-03-31") == [1.14]


def test_the_companies_show_a_restatement_a_new_tag_a_long_year_and_a_loss():
    assert copies("DRUV", "NetIncomeLoss", "2010-07-01", "2011-06-30") == [82_700_000, 78_800_000]
    for tag in ("SalesRevenueNet", "Revenues"):
        assert set(copies("PEMV", tag, "2009-09-27", "2010-09-25")) == {950_700_000}
    assert copies("PEMV", "Revenues", "2011-09-25", "2012-09-29") == [1_116_000_000]
    assert copies("QUOR", "NetIncomeLoss", "2012-01-01", "2012-12-31") == [-48_700_000]


@each_company
def test_earnings_releases_open_with_a_gap_on_heavy_volume(symbol):
    days = list(bars(symbol))
    usual = median(bar["Volume"] for bar in bars(symbol).values())
    releases = [each for each in filings(symbol, "8-K") if "2.02" in each["items"] and each["filingDate"] > "2007"]
    assert len(releases) >= 24
    for release in releases:
        day = reaction_day(symbol, release["acceptanceDateTime"])
        bar, before = bars(symbol)[day], bars(symbol)[days[days.index(day) - 1]]
        assert abs(bar["Open"] / before["Close"] - 1) > 0.01 and bar["Volume"] > 1.1 * usual


@each_company
def test_headlines_name_the_company_and_accompany_its_8ks(symbol):
    for each in headlines(symbol):
        assert name_of(symbol) in each["title"] and "invented" in each["publisher"]
        assert "2011" < each["published"] < str(CUTOFF) and set(each) == {"title", "published", "publisher"}
    announced = {each["acceptanceDateTime"][:16] for each in filings(symbol, "8-K") if each["filingDate"] > "2011"}
    assert announced <= {each["published"][:16] for each in headlines(symbol)}


@each_company
def test_reports_and_headlines_give_the_filed_figures(symbol):
    for filing in filings(symbol, "10-K")[:2]:
        wanted = (filing["filingDate"], filing["reportDate"])
        year = next(each for (filed, start, end), each in columns(symbol).items() if start and (filed, end) == wanted)
        revenue, report = f"${year['Revenues'] / 1e6:,.1f} million", report_of(symbol, filing)
        assert f"Revenue was {revenue}" in report and "is an invented company" in report
        assert f"${abs(year['EarningsPerShareDiluted']):.2f} per diluted share" in report
        assert any(revenue in each["title"] for each in headlines(symbol))


@each_company
def test_a_report_tags_what_the_company_facts_hold_and_its_parts_add_up(symbol):
    for filing in (*filings(symbol, "10-K")[:2], *filings(symbol, "10-Q")[:3]):
        numbers = reading.read(report_of(symbol, filing).encode()).tagged
        wholes = {
            (str(n.start or ""), str(n.end), n.tag.partition(":")[2]): n.value for n in numbers if not n.dimensions
        }
        for (filed, *period), column in columns(symbol).items():
            if filed == filing["filingDate"]:
                assert {tag: wholes[*period, tag] for tag in column} == column
        sums = defaultdict(float)
        for each in (each for each in numbers if each.dimensions and each.unit == "money"):
            sums[each.dimensions[0][0], str(each.start), str(each.end), each.tag.partition(":")[2]] += each.value
        assert len(sums) >= 8 and all(total == wholes[key[1:]] for key, total in sums.items())


@each_company
def test_risk_factors_are_added_dropped_and_reworded_between_the_reports(symbol):
    def risks(filing):
        """Each heading, with the opening of its text, which a rewording keeps."""
        section = report_of(symbol, filing).partition("<b>Item 1A.")[2].partition("<b>Item 2.")[0]
        return dict(re.findall(r"<b>(.+?)</b></p>\n<p>(.{40})", section))

    new, old = (risks(filing) for filing in filings(symbol, "10-K")[:2])
    assert 6 <= len(old) <= len(new) <= 8
    assert set(new.values()) - set(old.values()) and set(old.values()) - set(new.values())
    assert any(opening in old.values() for heading, opening in new.items() if heading not in old)
