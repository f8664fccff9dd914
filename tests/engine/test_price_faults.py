"""One fault at a time in a sound file: each figure is then right, or withheld."""

import csv
import random
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import tieout
from support.data import RECORDINGS, call_tool, make_folder, needs_recordings, rows, value, values, weekdays
from support.yahoo import chart_body, rows_of
from tieout.settings import SAMPLE_FOLDER

PRICES = ("Open", "High", "Low", "Close", "Adj Close")
OF_THE_YEAR = ["total_return", "annualized_volatility", "best_day", "max_drawdown", "high"]
OF_THE_DAY = ["rsi_14", "day_return"]


def scaled(lines, day, factor, names=PRICES):
    return [row | {name: float(row[name]) * factor for name in names} if row["Date"] == day else row for row in lines]


def for_days(lines, first, factor, names=PRICES):
    """From that day to the year's end."""
    for day in weekdays(first, 5):
        lines = scaled(lines, day, factor, names) if day[:4] == first[:4] else lines
    return lines


def frozen(lines, year, names=("Close", "Adj Close")):
    last = [row for row in lines if row["Date"] < f"{year}-09"][-1]
    return [row | {name: last[name] for name in names} if row["Date"] > last["Date"] else row for row in lines]


def thinned(lines, year):
    chance, ends = random.Random(0), (f"{year - 1}-12-2", f"{year - 1}-12-3", f"{year}-12-31")
    return [row for row in lines if row["Date"].startswith(ends) or chance.random() > 1 / 3]


def weekly_at_first(lines, year):
    return [row for row in lines if row["Date"] > f"{year}-07" or date.fromisoformat(row["Date"]).weekday() == 4]


def filled(lines, _):
    by_day, found = {row["Date"]: row for row in lines}, []
    day, last = (date.fromisoformat(lines[end]["Date"]) for end in (0, -1))
    while day <= last:
        found.append(by_day.get(str(day)) or found[-1] | {"Date": str(day)})
        day += timedelta(days=1)
    return found


def bare(lines):
    return [{name: row[name] for name in ("Date", "Close", "Adj Close")} for row in lines]


ALL, ENDS_AND_LATE = {*OF_THE_YEAR, *OF_THE_DAY}, {"total_return", *OF_THE_DAY}
# Each fault, and the figures that must still be given.
FAULTS = {
    "a spike in the whole row": (lambda lines, year: scaled(lines, f"{year}-12-31", 1.6), set()),
    "a spike with no range or volume": (lambda lines, year: bare(scaled(lines, f"{year}-12-31", 1.6)), set()),
    "a spike in the close alone": (lambda lines, year: scaled(lines, f"{year}-12-31", 1.6, ["Close"]), ALL),
    "a spike in the adjusted close": (lambda lines, year: scaled(lines, f"{year}-12-31", 1.6, ["Adj Close"]), ALL),
    "a spike in the last row": (
        lambda lines, year: scaled([r for r in lines if r["Date"] < f"{year + 1}"], f"{year}-12-31", 1.6, PRICES[3:]),
        set(),
    ),
    "a last row that leaps on an ordinary day": (
        lambda lines, year: scaled([r for r in lines if r["Date"] < f"{year + 1}"], f"{year}-12-31", 0.6),
        set(),
    ),
    "a last adjusted close that leaps": (
        lambda lines, year: scaled([r for r in lines if r["Date"] < f"{year + 1}"], f"{year}-12-31", 0.9, PRICES[4:]),
        ALL,
    ),
    "a close just outside its range": (lambda lines, year: scaled(lines, f"{year}-12-31", 1.04, PRICES[3:]), set()),
    "two days of bad adjusted closes": (lambda lines, year: for_days(lines, f"{year}-12-27", 0.5, PRICES[4:]), ALL),
    "some days at ten times the price": (lambda lines, year: for_days(lines, f"{year}-12-26", 10), set()),
    "frozen closes": (frozen, set()),
    "frozen closes with no range or volume": (lambda lines, year: bare(frozen(lines, year)), set()),
    "a zero row": (lambda lines, year: scaled(lines, f"{year}-12-31", 0), set()),
    "a zero close": (lambda lines, year: scaled(lines, f"{year}-12-31", 0, ["Close"]), ALL),
    "no row for the last day": (lambda lines, year: [row for row in lines if row["Date"] != f"{year}-12-31"], set()),
    "weekly rows until July": (weekly_at_first, ENDS_AND_LATE),
    "a third of the days missing": (thinned, {"total_return"}),
    "weekends filled forward": (filled, ALL),
    "one day missing": (
        lambda lines, year: [row for row in lines if row["Date"] != f"{year}-03-12"], ALL - {"annualized_volatility"}
    ),
}  # fmt: skip


def figures(folder, year):
    found = {}
    for period, metrics in ((f"year:{year}", OF_THE_YEAR), (f"on:{year}-12-31", OF_THE_DAY)):
        result = call_tool(
            "get_facts", folder, symbols=["AAPL"], metrics=metrics, period=period, as_of=f"{year + 1}-03-01"
        )
        found |= (
            {} if result.is_error else {name: each for (_, name), each in values(result).items() if name in metrics}
        )
    return found


@cache
def sound(source, year):
    """Apple's rows about that year, and their figures."""
    lines = [
        row for row in rows_of(source / "prices" / "AAPL.csv.gz") if f"{year - 2}" < row["Date"] < f"{year + 1}-04"
    ]
    with TemporaryDirectory() as folder:
        return lines, figures(make_folder(Path(folder), AAPL=lines), year)


@pytest.mark.parametrize(
    ("source", "year"), [(SAMPLE_FOLDER, 2012), pytest.param(RECORDINGS, 2024, marks=needs_recordings)]
)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_figure_is_right_or_withheld(tmp_path, source, year, fault):
    (spoil, due), (lines, true) = FAULTS[fault], sound(source, year)
    found = figures(make_folder(tmp_path, AAPL=spoil(lines, year)), year)
    assert true.keys() == ALL and due <= found.keys()
    assert found == pytest.approx({name: true[name] for name in found}, rel=4e-3)


def sample_without(tmp_path, *days):
    lines = rows_of(SAMPLE_FOLDER / "prices" / "AAPL.csv.gz")
    return make_folder(tmp_path, AAPL=[row for row in lines if row["Date"] not in days])


def test_a_frozen_adjusted_close_gives_no_total_return(tmp_path):
    lines = frozen(rows_of(SAMPLE_FOLDER / "prices" / "AAPL.csv.gz"), 2012, ["Adj Close"])
    assert "total_return" not in figures(make_folder(tmp_path, AAPL=lines), 2012)


def test_a_missing_last_day_is_named_with_a_window_that_works(tmp_path):
    report = tieout.ask("Apple in 2012", data=sample_without(tmp_path, "2012-12-31"), as_of="2012-12-31")
    assert not report.success and "for 31 December 2012" in report.summary and "by 28 December 2012" in report.summary


@pytest.mark.parametrize("question", ["Apple's price", "Why did Apple move on 12 December 2012?"])
def test_two_days_move_is_not_called_one_days(tmp_path, question):
    report = tieout.ask(question, data=sample_without(tmp_path, "2012-12-11"), as_of="2012-12-12")
    assert "%" not in report.summary and "11 December 2012" in " ".join([report.summary, *report.warnings])


def test_a_high_is_withheld_where_the_missing_close_may_be_it(tmp_path):
    assert "high" not in figures(sample_without(tmp_path, "2012-09-19"), 2012)


def test_a_portfolio_inherits_its_holdings_holes(tmp_path):
    folder = sample_without(tmp_path, *weekdays("2012-11-05", 15))
    make_folder(folder, MSFT=rows_of(SAMPLE_FOLDER / "prices" / "MSFT.csv.gz"))
    report = tieout.ask("50% Apple and 50% Microsoft in 2012, no chart", data=folder, as_of="2013-03-01")
    assert value(report, "PORTFOLIO", "total_return") == pytest.approx((0.3259 + 0.0580) / 2, abs=1e-3)
    assert value(report, "PORTFOLIO", "max_drawdown") is None and report.check.passed


def test_a_holding_with_no_last_close_is_not_scaled_away(tmp_path):
    folder = make_folder(sample_without(tmp_path, "2012-12-31"), MSFT=rows_of(SAMPLE_FOLDER / "prices" / "MSFT.csv.gz"))
    report = tieout.ask("30% Apple and 70% Microsoft in 2012", data=folder, as_of="2013-03-01")
    assert not report.success and "31 December 2012" in report.summary


def test_a_missing_close_may_lie_beyond_both_its_neighbours(tmp_path):
    """The price leaps across the hole, so it may have peaked in it."""
    days = weekdays("2024-03-01", 18)
    lines = rows(days, [100, 101] * 4 + [120, 115] + [116, 115.5] * 4)
    report = tieout.ask("KO's max drawdown", data=make_folder(tmp_path, KO=lines[:8] + lines[9:]), as_of=days[-1])
    assert value(report, "KO", "max_drawdown") is None


@pytest.mark.parametrize("fault", ["far too large", "left out", "listed twice"])
def test_a_dividend_that_the_adjusted_close_contradicts_is_mended(tmp_path, fault):
    lines = rows_of(SAMPLE_FOLDER / "prices" / "PEMV.csv.gz")
    place = [number for number, row in enumerate(lines) if float(row["Dividends"])][-2]
    changes = {"far too large": (place, 4), "left out": (place, 0), "listed twice": (place + 1, 0.2)}
    lines[changes[fault][0]]["Dividends"] = changes[fault][1]
    arguments = {"symbols": ["PEMV"], "metrics": ["total_return", "dividends_per_share"], "as_of": "2013-03-01"}
    true = values(call_tool("get_facts", **arguments))
    assert values(call_tool("get_facts", make_folder(tmp_path, PEMV=lines), **arguments)) == pytest.approx(
        true, abs=1e-3
    )


def test_a_jump_that_may_be_an_unlisted_split_spoils_only_what_spans_it(tmp_path):
    days = weekdays("2024-03-01", 15)
    folder = make_folder(tmp_path, KO=rows(days, [*range(400, 405), *range(100, 110)]))
    spanning, after = (tieout.ask(f"KO from {day} to {days[-1]}", data=folder, as_of=days[-1]) for day in days[::10])
    assert value(spanning, "KO", "total_return") is None and "split" in spanning.summary
    assert value(after, "KO", "total_return") == pytest.approx(109 / 105 - 1)
    held = tieout.ask(f"I own 10 shares of KO. How did it do since {days[0]}?", data=folder, as_of=days[-1])
    assert not held.success and "split that is not listed" in held.summary


def test_monthly_rows_give_a_return_between_their_own_dates_and_no_extremes(tmp_path):
    days = [f"2023-{month:02}-15" for month in range(1, 13)]
    folder = make_folder(tmp_path, KO=rows(days, list(range(100, 112))))
    report = tieout.ask("KO in Q3 2023, no chart", data=folder, as_of="2024-01-15")
    assert "15 June 2023 to 15 September 2023" in report.summary and value(report, "KO", "max_drawdown") is None


def test_a_dividend_that_went_missing_with_its_row_is_not_taken_for_none(tmp_path):
    lines = rows_of(SAMPLE_FOLDER / "prices" / "PEMV.csv.gz")
    lost = [row for row in lines if float(row["Dividends"])][-2]
    lines.remove(lost)
    report = tieout.ask("PEMV dividend yield", data=make_folder(tmp_path, PEMV=lines), as_of="2013-03-01")
    assert not report.success and "lacks the row of a dividend" in report.summary


def fund(**changes):
    """It pays $1 of income and $10 of gains out of $100, which the adjusted close takes for $21."""
    days, closes = (
        weekdays("2024-03-01", 18),
        [100 + day % 2 / 10 for day in range(9)] + [89 + day % 2 / 10 for day in range(9)],
    )
    columns = {
        "adjusted": [close * (0.79 if place < 9 else 1) for place, close in enumerate(closes)],
        "dividends": [11 * (place == 9) for place in range(18)],
        "capital gains": [10 * (place == 9) for place in range(18)],
    }
    return rows(days, closes, **columns | changes)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"capital gains": None},
        {"adjusted": None},
        {"dividends": [1 * (place == 9) for place in range(18)]},
        {"adjusted": [row["Close"] * (0.89 if place < 9 else 1) for place, row in enumerate(fund())]},
    ],
    ids=["as Yahoo sends it", "no column of gains", "no adjusted close", "gains listed apart", "adjusted rightly"],
)
def test_a_funds_capital_gains_count_once_and_are_no_dividends(tmp_path, changes):
    arguments = {"symbols": ["FUNDX"], "metrics": ["total_return", "dividends_per_share"], "period": "max"}
    result = call_tool("get_facts", make_folder(tmp_path, FUNDX=fund(**changes)), **arguments, as_of="2024-03-22")
    assert [values(result)["FUNDX", name] for name in arguments["metrics"]] == pytest.approx([0, 1], abs=1e-6)


def test_a_double_count_that_cannot_be_repaired_leaves_no_total_return(tmp_path):
    report = tieout.ask("FUNDX since 1 March 2024", data=make_folder(tmp_path, FUNDX=bare(fund())), as_of="2024-03-22")
    assert value(report, "FUNDX", "total_return") is None and "twice" in report.summary


def test_yahoos_capital_gains_count_once(yahoo):
    yahoo.charts["FUNDX"] = chart_body("FUNDX", fund(), kind="MUTUALFUND")
    result = call_tool("get_facts", None, symbols=["FUNDX"], metrics=["total_return"], period="max", as_of="2024-03-22")
    assert values(result)["FUNDX", "total_return"] == pytest.approx(0, abs=1e-6)


@needs_recordings
@pytest.mark.parametrize("name", ["JENYX-1d-cg-double-count", "JENYX-1d-cg-double-count-fixed"])
def test_the_recorded_fund(tmp_path, name):
    with (RECORDINGS / "prices" / "awkward" / f"{name}.csv").open() as file:
        folder = make_folder(tmp_path, JENYX=list(csv.DictReader(file)))
    assert "total return was +4.8%" in tieout.ask("JENYX in 2025", data=folder, as_of="2026-01-09").summary
    assert "yield was 0.77%" in tieout.ask("JENYX dividend yield", data=folder, as_of="2026-01-09").summary


@pytest.mark.parametrize(
    ("file", "text", "told"),
    [
        ("prices/manifest.json", '{"VOD.L": {"Currency": "GBP"}}', '"Currency" is not known. Did you mean "currency"?'),
        ("prices/manifest.json", '{"VOD": {"currency": "GBP"}}', 'no price file is named VOD. Did you mean "VOD.L"?'),
        ("prices/manifest.json", '{"VOD.L": {"kind": "share"}}', "at VOD.L.kind, use one of equity"),
        ("tieout.json", '{"as-of": "2024-03-01"}', 'the key "as-of" is not known. Did you mean "as_of"?'),
        ("tieout.json", '{"colour": "red"}', "The keys are name, as_of, notice"),
    ],
)  # fmt: skip
def test_a_misspelt_setting_is_refused_by_name(tmp_path, file, text, told):
    make_folder(tmp_path, **{"VOD.L": rows(weekdays("2024-03-01", 3), [1, 1.1, 1.2])})
    (tmp_path / file).write_text(text)
    with pytest.raises(tieout.TieoutError) as refusal:
        tieout.ask("VOD.L price", data=tmp_path)
    assert told in refusal.value.message
