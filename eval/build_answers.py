"""Writes answers.jsonl. Each figure is worked out here from the sample's raw files, with no use of Tieout.

The questions are model-written.
"""

import csv
import gzip
import json
import statistics
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
DATA, AS_OF = "backend/tieout/sample", "2013-03-01"
NAMES = {
    "AAPL": ["Apple"], "MSFT": ["Microsoft"], "IBM": ["International Business"], "GOOGL": ["Alphabet", "Google"],
    "ZORV": ["Zorvane"], "PEMV": ["Pemvolo"], "DRUV": ["Druvano"], "QUOR": ["Quorbel"],
}  # fmt: skip
FILERS = Z, P, D, Q = ("ZORV", "PEMV", "DRUV", "QUOR")  # in the order of their CIKs
TAGS = {
    "revenue": "Revenues SalesRevenueNet", "gross": "GrossProfit", "operating": "OperatingIncomeLoss",
    "profit": "NetIncomeLoss", "eps": "EarningsPerShareDiluted", "research": "ResearchAndDevelopmentExpense",
    "sbc": "ShareBasedCompensation", "interest": "InterestExpense",
    "ocf": "NetCashProvidedByUsedInOperatingActivities", "capex": "PaymentsToAcquirePropertyPlantAndEquipment",
    "buybacks": "PaymentsForRepurchaseOfCommonStock", "dividends": "PaymentsOfDividends",
    "cash": "CashAndCashEquivalentsAtCarryingValue", "inventory": "InventoryNet", "current_assets": "AssetsCurrent",
    "current_liabilities": "LiabilitiesCurrent", "debt_due": "LongTermDebtCurrent", "debt": "LongTermDebtNoncurrent",
    "shares": "WeightedAverageNumberOfDilutedSharesOutstanding",
}  # fmt: skip
Case = dict[str, Any]


@cache
def prices(symbol: str, column: str) -> dict[str, float]:
    with gzip.open(ROOT / DATA / "prices" / f"{symbol}.csv.gz", "rt") as file:
        return {row["Date"]: float(row[column]) for row in csv.DictReader(file)}


def close(symbol: str, day: str = AS_OF, column: str = "Close") -> float:
    """The last on or before the day."""
    return prices(symbol, column)[max(each for each in prices(symbol, column) if each <= day)]


def gain(symbol: str, start: str, end: str, column: str = "Adj Close") -> float:
    return close(symbol, end, column) / close(symbol, start, column) - 1


def year_gain(symbol: str, year: int, column: str = "Adj Close") -> float:
    return gain(symbol, f"{year - 1}-12-31", f"{year}-12-31", column)


def daily(symbol: str, year: int) -> dict[str, float]:
    days = pairwise(prices(symbol, "Adj Close").items())
    return {day: after / before - 1 for (_, before), (day, after) in days if day.startswith(str(year))}


def volatility(symbol: str, year: int) -> float:
    return float(statistics.stdev(daily(symbol, year).values()) * 252**0.5)


def drawdown(symbol: str, year: int) -> float:
    level, peak, worst = 1.0, 1.0, 0.0
    for move in daily(symbol, year).values():
        level *= 1 + move
        peak = max(peak, level)
        worst = min(worst, level / peak - 1)
    return worst


@cache
def filed(symbol: str, line: str) -> dict[tuple[str, str], float]:
    """By start and end, as last filed. A balance has no start."""
    with gzip.open(ROOT / DATA / f"sec/companyfacts/CIK990000000{FILERS.index(symbol) + 1}.json.gz") as file:
        facts = json.load(file)["facts"]["us-gaap"]
    rows = [row for tag in TAGS[line].split() if tag in facts for unit in facts[tag]["units"].values() for row in unit]
    return {(row.get("start", ""), row["end"]): row["val"] for row in sorted(rows, key=lambda row: row["filed"])}


def _days(start: str, end: str) -> int:
    return (date.fromisoformat(end) - date.fromisoformat(start)).days


def _span(symbol: str, year: int) -> tuple[str, str]:
    return next(each for each in filed(symbol, "revenue") if each[1].startswith(str(year)) and _days(*each) > 350)


def fy(symbol: str, line: str, year: int = 2012) -> float:
    start, end = _span(symbol, year)
    return filed(symbol, line).get((start, end), filed(symbol, line).get(("", end), 0))


def ttm(symbol: str, line: str) -> float:
    """Fiscal 2012, plus the year to date, less the same part of the year before."""
    (start, end), rows = _span(symbol, 2012), filed(symbol, line)
    since = max((each for each in rows if each[0] == str(date.fromisoformat(end) + timedelta(1))), default=None)
    if not since:
        return fy(symbol, line)
    before = next(each for each in rows if each[0] == start and abs(_days(*each) - _days(*since)) < 10)
    return fy(symbol, line) + rows[since] - rows[before]


def margin(symbol: str, line: str, year: int = 2012) -> float:
    return fy(symbol, line, year) / fy(symbol, "revenue", year)


def growth(symbol: str, line: str = "revenue", year: int = 2012) -> float:
    return fy(symbol, line, year) / fy(symbol, line, year - 1) - 1


def debt(symbol: str, year: int = 2012) -> float:
    return fy(symbol, "debt", year) + fy(symbol, "debt_due", year)


def fcf(symbol: str, year: int = 2012) -> float:
    return fy(symbol, "ocf", year) - fy(symbol, "capex", year)


def dcf(flow: float, rate: float, years: int, discount: float, terminal: float) -> float:
    flows = [flow * ((1 + rate) / (1 + discount)) ** year for year in range(1, years + 1)]
    return sum(flows) + flows[-1] * (1 + terminal) / (discount - terminal)


def figure(*readings: float) -> Case:
    return {"figures": [[float(f"{each:.6g}") for each in readings]]}


def whether(is_so: bool) -> Case:
    return {"yes_no": "Yes" if is_so else "No"}


def _words(symbols: Iterable[str]) -> list[str]:
    return [word for symbol in symbols for word in (*NAMES[symbol], symbol)]


def highest(symbols: Iterable[str], key: Callable[[str], float]) -> Case:
    winner, *losers = sorted(symbols, key=key, reverse=True)
    return {"first": _words([winner]), "others": _words(losers)}


def passing(symbols: Iterable[str], test: Callable[[str], bool]) -> Case:
    passed, failed = [each for each in symbols if test(each)], [each for each in symbols if not test(each)]
    assert passed and failed, "a screen that all pass, or none, shows little"
    return {"names": [_words([each]) for each in passed], "others": _words(failed)}


def plain() -> dict[str, Case]:
    last_200 = list(prices("IBM", "Close").values())[-200:]
    return {
        "What was Apple's total return in 2012?": figure(year_gain("AAPL", 2012)),
        "msft price return 2011": figure(year_gain("MSFT", 2011, "Close")),
        "Where did IBM close on 15 June 2010?": figure(close("IBM", "2010-06-15")),
        "How volatile was Google in 2008?": figure(volatility("GOOGL", 2008)),
        "Apple max drawdown, 2008": figure(drawdown("AAPL", 2008)),
        "Did Microsoft beat Apple in 2012?": whether(year_gain("MSFT", 2012) > year_gain("AAPL", 2012)),
        "Did IBM outperform Google in 2011?": whether(year_gain("IBM", 2011) > year_gain("GOOGL", 2011)),
        "Is IBM above its 200-day average?": whether(close("IBM") > statistics.fmean(last_200)),
        "Zorvane revenue in fiscal 2012": figure(fy(Z, "revenue")),
        "Could you tell me Pemvolo's net income for FY2011, please?": figure(fy(P, "profit", 2011)),
        "Druvano trailing twelve month sales": figure(ttm(D, "revenue")),
        "ZORV SBC 2012": figure(fy(Z, "sbc")),
        "What's Zorvane's P/E?": figure(close(Z) / ttm(Z, "eps")),
        "Quorbel Q3 2012 revenue": figure(filed(Q, "revenue")["2012-07-01", "2012-09-30"]),
        "How much cash did Quorbel have at the end of 2012?": figure(fy(Q, "cash")),
        "Druvano's operating income in fiscal 2011": figure(fy(D, "operating", 2011)),  # restated
    }


def arithmetic() -> dict[str, Case]:
    paid_out, cagr = fy(Z, "buybacks") + fy(Z, "dividends"), (fy(Z, "revenue") / fy(Z, "revenue", 2009)) ** (1 / 3) - 1
    return {
        "Zorvane buybacks plus dividends as a % of free cash flow in 2012": figure(paid_out / fcf(Z)),
        "What percent of Pemvolo's fiscal 2012 revenue went on R&D?": figure(margin(P, "research")),
        "ZORV revenue CAGR from 2009 to 2012": figure(cagr),
        "By how much did Druvano's revenue change in fiscal 2012, in percent?": figure(growth(D)),
        "Did Zorvane's debt rise in 2012?": whether(debt(Z) > debt(Z, 2011)),
        "Did Quorbel's revenue fall in 2012?": whether(growth(Q) < 0),
        "How much more revenue did Zorvane have than Quorbel in 2012?": figure(fy(Z, "revenue") - fy(Q, "revenue")),
        "Combined net income of Zorvane and Pemvolo in fiscal 2012": figure(fy(Z, "profit") + fy(P, "profit")),
        "Zorvane's average operating margin over 2010, 2011 and 2012": figure(
            statistics.fmean(margin(Z, "operating", year) for year in (2010, 2011, 2012))
        ),
        "Zorvane free cash flow per share, FY2012": figure(fcf(Z) / fy(Z, "shares")),
        "Druvano operating income divided by interest expense for fiscal 2012": figure(
            fy(D, "operating") / fy(D, "interest")
        ),
        "By how many points did Apple beat Microsoft in 2012?": figure(
            year_gain("AAPL", 2012) - year_gain("MSFT", 2012)
        ),
        "Change in Zorvane's gross margin from 2011 to 2012, in basis points": figure(
            margin(Z, "gross") - margin(Z, "gross", 2011)
        ),
        "What is Zorvane's FY2012 quick ratio, defined as (current assets - inventory) / current liabilities?": figure(
            (fy(Z, "current_assets") - fy(Z, "inventory")) / fy(Z, "current_liabilities")
        ),
        "Pemvolo's total capex over fiscal 2010 to 2012": figure(
            sum(fy(P, "capex", year) for year in (2010, 2011, 2012))
        ),
        "Median 2011 return of Apple, IBM and Microsoft": figure(
            statistics.median(year_gain(each, 2011) for each in ("AAPL", "IBM", "MSFT"))
        ),
    }


def two_step() -> dict[str, Case]:
    apple, index = daily("AAPL", 2012), daily("^GSPC", 2008)
    peak, trough = (
        max(apple, key=lambda day: close("AAPL", day)),
        min(daily("^GSPC", 2009), key=lambda day: close("^GSPC", day)),
    )
    fastest, best = max(FILERS, key=growth), max(("AAPL", "MSFT", "IBM"), key=lambda each: year_gain(each, 2011))
    top_year = max(range(2009, 2013), key=lambda year: fy(D, "revenue", year))
    return {
        "How did Microsoft do on Apple's worst day of 2012?": figure(
            daily("MSFT", 2012)[min(apple, key=apple.__getitem__)]
        ),
        "IBM's return on the S&P 500's best day in 2008": figure(daily("IBM", 2008)[max(index, key=index.__getitem__)]),
        "How far has Apple fallen since its 2012 peak?": figure(
            gain("AAPL", peak, AS_OF), gain("AAPL", peak, AS_OF, "Close")
        ),
        "Google's return since the S&P 500 bottomed in 2009": figure(gain("GOOGL", trough, AS_OF)),
        "Of Zorvane, Pemvolo, Druvano and Quorbel, take the one whose revenue grew fastest in fiscal 2012. What was "
        "its net margin that year?": figure(margin(fastest, "profit")),
        "2012 volatility of whichever of Apple, Microsoft and IBM did best in 2011": figure(volatility(best, 2012)),
        "Druvano's net income in the year its revenue peaked, between 2009 and 2012": figure(fy(D, "profit", top_year)),
        "Which year from 2008 to 2012 was Apple's best?": {
            "names": [[str(max(range(2008, 2013), key=lambda year: year_gain("AAPL", year)))]]
        }
        | figure(max(year_gain("AAPL", year) for year in range(2008, 2013))),
    }


def screen() -> dict[str, Case]:
    large, four = ("AAPL", "MSFT", "IBM", "GOOGL"), "Zorvane, Pemvolo, Druvano and Quorbel"
    return {
        "Which of Apple, Microsoft, IBM and Google returned more than 10% in 2012?": passing(
            large, lambda each: year_gain(each, 2012) > 0.1
        ),
        "Among Apple, Microsoft, IBM and Google, who lost money in 2010?": passing(
            large, lambda each: year_gain(each, 2010) < 0
        ),
        "Least volatile in 2011: Apple, Microsoft, IBM or Google?": highest(
            large, lambda each: -volatility(each, 2011)
        ),
        f"Which of {four} had the highest operating margin in fiscal 2012?": highest(
            FILERS, lambda each: margin(each, "operating")
        ),
        f"Of {four}, which grew revenue in fiscal 2012?": passing(FILERS, lambda each: growth(each) > 0),
        f"Which of {four} were not profitable in fiscal 2012?": passing(FILERS, lambda each: fy(each, "profit") <= 0),
        f"Which of {four} had revenue above $1 billion and a net margin above 5% in fiscal 2012?": passing(
            FILERS, lambda each: fy(each, "revenue") > 1e9 and margin(each, "profit") > 0.05
        ),
        "Which is cheaper on P/E, Zorvane or Pemvolo?": highest((Z, P), lambda each: -close(each) / ttm(each, "eps")),
        f"Rank {four} by fiscal 2012 R&D as a share of revenue": highest(FILERS, lambda each: margin(each, "research")),
        "Which had the deeper drawdown in 2008, Apple or IBM?": highest(
            ("AAPL", "IBM"), lambda each: -drawdown(each, 2008)
        ),
    }


def what_if() -> dict[str, Case]:
    value = dcf(5e8, 0.06, 5, 0.1, 0.02)
    return {
        "What would Zorvane's share price be at 25 times earnings?": figure(25 * ttm(Z, "eps")),
        "If Pemvolo traded at a P/E of 12, what would the stock be worth?": figure(12 * ttm(P, "eps")),
        "If Zorvane's revenue grows 8% a year for 3 years, what will it be?": figure(ttm(Z, "revenue") * 1.08**3),
        "What would Zorvane's net income be with a 20% net margin?": figure(0.2 * ttm(Z, "revenue")),
        "If I had put $10,000 in Apple at the start of 2009, what would it be worth now?": figure(
            *(10_000 * (1 + gain("AAPL", start, AS_OF)) for start in ("2008-12-31", "2009-01-02"))
        ),
        "Zorvane DCF starting from $500 million of free cash flow, 6% growth for 5 years, 10% discount rate, 2% "
        "terminal growth, ignoring net cash. What is the total value?": figure(value),
    }


def conversation() -> dict[str, Case]:
    three = ("AAPL", "MSFT", "IBM")
    return {
        "Apple's return in 2012 // and Microsoft?": figure(year_gain("MSFT", 2012)),
        "Apple's return in 2012 // what about 2010?": figure(year_gain("AAPL", 2010)),
        "Zorvane revenue in 2012 // and the year before?": figure(fy(Z, "revenue", 2011)),
        "Zorvane revenue in 2011 // and its net income?": figure(fy(Z, "profit", 2011)),
        "Pemvolo's R&D in fiscal 2012 // as a % of sales?": figure(margin(P, "research")),
        "Compare Apple and Microsoft in 2011 // add IBM // which did best?": highest(
            three, lambda s: year_gain(s, 2011)
        ),
        "Zorvane gross margin 2012 // sorry, I meant operating margin": figure(margin(Z, "operating")),
        "Will Apple go up tomorrow? // How did Apple do in 2010?": figure(year_gain("AAPL", 2010)),
        "IBM's return in 2009 // What's the weather like? // and Google?": figure(year_gain("GOOGL", 2009)),
        "How did IBM do in 2008? // What is Zorvane's P/E?": figure(close(Z) / ttm(Z, "eps")),
        "What was the return in 2011? // IBM": figure(year_gain("IBM", 2011)),
        "How did 60% Apple and 40% IBM do in 2012? // and in 2011?": figure(
            0.6 * year_gain("AAPL", 2011) + 0.4 * year_gain("IBM", 2011)
        ),
    }


def decline() -> dict[str, Case]:
    questions = (
        "Where will Apple's stock be next month?",
        "Buy 10 shares of IBM for me",
        "Implied volatility on Microsoft's March calls",
        "Apple's price at 10:30 this morning, minute by minute",
        "Zorvane's revenue per airship pilot",
        "Pemvolo customer churn in 2012",
        "Druvano's revenue from Antarctica",
        "Zorvane's revenue in fiscal 2015",
        "How did Zorblax do in 2012?",
        "Apple's close on 30 February 2012",
        "Quorbel's carbon emissions divided by revenue",
        "Write me a limerick about cheese",
    )
    return {each: {"decline": True} for each in questions}


def lines() -> list[str]:
    families = (plain, arithmetic, two_step, screen, what_if, conversation, decline)
    return [
        json.dumps(
            {"id": f"{family.__name__}-{number}", "family": family.__name__, "as_of": AS_OF}
            | {"turns": question.split(" // "), **due, "data": DATA}
        )
        for family in families
        for number, (question, due) in enumerate(family().items(), 1)
    ]


if __name__ == "__main__":
    Path(__file__).with_name("answers.jsonl").write_text("\n".join(lines()) + "\n", encoding="utf-8")
