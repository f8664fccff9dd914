"""Portfolios and currencies, on prices short enough to work out by eye."""

import json

import numpy as np
import pytest
from fastapi.testclient import TestClient

import tieout
from support.data import (
    answered,
    call_tool,
    falsified,
    first_sentence,
    make_folder,
    recomputed,
    rows,
    value,
    values,
    weekdays,
)
from support.yahoo import rows_of
from tieout.api.app import create_app
from tieout.cli.main import main
from tieout.settings import SAMPLE_FOLDER, Settings

DAYS = ["2023-12-29", *(day for day in weekdays("2024-01-02", 24) if day != "2024-01-15")]
AS_OF = {"as_of": DAYS[-1]}


def path(first, *last):
    """Level until the last days of January."""
    return rows(DAYS, [first] * (len(DAYS) - len(last)) + list(last))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    files = {
        "AAPL": path(100, 150, 200, 150, 100),
        "KO": path(50, 55, 60),
        "SPY": path(100, 101, 99, 102, 105),
        "SAP.DE": path(10),
        "VOD.L": path(100, 110),
        "EURUSD=X": [row for row in path(1.0, 1.1, 1.2, 1.2, 1.25) if row["Date"] != DAYS[-2]],
    }
    return make_folder(tmp_path_factory.mktemp("held"), **files)


def ask(question, folder, **more):
    return answered(f"{question} ytd, no chart", folder, **AS_OF | more)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("50% Apple and 50% Coke", 0.1),
        ("50% Apple and 50% Coke rebalanced monthly", 1.5 * (0.5 * 0.5 + 0.5 * 1.2) - 1),
        ("equal weight Apple and Coke", 0.1),
        ("$1,000 in Apple and $3,000 in Coke", 0.15),
        ("I own 1 share of Apple and 6 shares of Coke", 0.15),
        ("25% Apple, 25% Coke and 50% cash", 0.05),
        ("20% Apple and 20% Coke", 0.1),
        ("AAPL 75, KO 25 portfolio", 0.05),
        ("50% Coke and the rest split evenly between Apple and SPY", 0.1125),
        ("50% Apple and 50% SAP.DE", 0.125),
        ("50% Apple and 50% SAP.DE in euros", -0.1),
    ],
)
def test_a_portfolios_return_is_the_sum_of_its_holdings_contributions(folder, question, expected):
    report = ask(question, folder)
    parts = [fact.value for fact in report.facts if fact.metric == "return_contribution"]
    assert report.metrics["PORTFOLIO"].total_return == pytest.approx(expected) == sum(parts)


def test_shares_of_risk_add_up_and_agree_with_the_covariance_of_a_portfolio_rebalanced_daily():
    weights = {"AAPL": 0.5, "IBM": 0.3, "MSFT": 0.2}
    holdings = [{"symbol": symbol, "weight": weight} for symbol, weight in weights.items()]
    facts = recomputed("analyze_portfolio", holdings=holdings, period="year:2012", rebalancing="daily")
    closes = np.array(
        [
            [
                float(row["Adj Close"])
                for row in rows_of(SAMPLE_FOLDER / "prices" / f"{symbol}.csv.gz")
                if "2011-12-30" <= row["Date"] < "2013"
            ]
            for symbol in weights
        ]
    )
    w, covariance = np.array(list(weights.values())), np.cov(closes[:, 1:] / closes[:, :-1] - 1)
    assert [fact.value for fact in facts if fact.metric == "risk_share"] == pytest.approx(
        w * (covariance @ w) / (w @ covariance @ w)
    )
    whole = {fact.metric: fact.value for fact in facts if fact.symbol == "PORTFOLIO"}
    assert whole["annualized_volatility"] == pytest.approx((w @ covariance @ w * 252) ** 0.5)
    assert (whole["largest_weight"], whole["herfindahl"]) == pytest.approx((0.5, 0.38))


def test_the_answer_has_a_benchmark_sectors_and_a_heat_map_and_each_is_checked():
    report = answered("How did 60% Apple and 40% Google do in 2012?")
    assert "The portfolio beat the S&P 500 (^GSPC) in 2012 on price return" in report.summary
    assert "| Technology | 60.0% |" in report.text and [chart.kind for chart in report.charts] == [
        "normalized",
        "correlation",
    ]
    assert report.charts[1].grid.values[0][1] == pytest.approx(value(report, "AAPL", "correlation"), abs=1e-6)
    for true, false in (("portfolio beat", "portfolio trailed"), ("| Technology | 60.0% |", "| Technology | 40.0% |")):
        assert falsified(report, true, false) == "failed"


def test_a_holding_with_no_prices_is_named_first_and_half_the_portfolio_is_too_much(folder):
    assert first_sentence(ask("40% Apple, 40% Coke, 20% Nike", folder)).startswith("There are no prices for NKE")
    report = tieout.ask("50% Apple, 50% Nike", data=folder, **AS_OF)
    assert not report.success and not report.facts and "Half or more" in report.summary


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("How did my portfolio do?", "no_holdings"),
        ("50% Apple, 30% Coke and Nike", "no_weight"),
        ("60% KO, 40% PEP vs 50% V, 50% MA", "two_portfolios"),
    ],
)
def test_a_portfolio_that_is_not_clear_brings_a_question_back(folder, question, reason):
    assert tieout.ask(question, data=folder, **AS_OF).extracted_request.reason == reason


def test_follow_ups_keep_the_portfolio(folder):
    first = ask("I own 1 share of Apple and 2 shares of Coke", folder)
    second = answered("and rebalanced monthly?", folder, follows=first)
    assert second.metrics["PORTFOLIO"].total_return == pytest.approx(0.275)
    assert "maximum drawdown" in first_sentence(answered("what was the drawdown?", folder, follows=second))


def test_holdings_come_from_a_file_a_list_or_over_rest(folder, tmp_path, capsys):
    file = tmp_path / "mine.csv"
    file.write_text("Symbol,Quantity\nAAPL,1\nKO,6\nCash,20\n")
    question = "How did my portfolio do ytd? No chart."
    assert main(["ask", question, "--holdings", str(file), "--data", str(folder), "--as-of", DAYS[-1], "--json"]) == 0
    reports = [json.loads(capsys.readouterr().out)]
    assert "is cash" in reports[0]["warnings"][0]
    listed = [{"symbol": "aapl", "value": 100}, {"symbol": "KO", "value": 300}]
    reports.append(answered(question, folder, holdings=listed, **AS_OF).model_dump())
    with TestClient(create_app(Settings.load(folder))) as client:
        for holdings in (listed, file.read_text(), client.post("/holdings", content=file.read_bytes()).json()):
            reports.append(client.post("/analyze", json={"prompt": question, "holdings": holdings} | AS_OF).json())
        for wrong in (str(file), [{"symbol": "KO", "weight": -1}], [{"symbol": f"S{n}"} for n in range(201)]):
            assert not client.post("/analyze", json={"prompt": question, "holdings": wrong} | AS_OF).json()["success"]
    assert [report["metrics"]["PORTFOLIO"]["total_return"] for report in reports] == pytest.approx([0.15] * 5)


def test_holdings_are_left_alone_by_a_question_with_a_subject_of_its_own(folder):
    report = ask("Apple's return", folder, holdings=[{"symbol": "KO"}])
    assert list(report.metrics) == ["AAPL"] and "holdings were not used" in report.warnings[0]


def test_200_holdings_are_answered_and_the_compact_reply_keeps_the_whole(tmp_path):
    days, draw = weekdays("2024-01-01", 30), np.random.default_rng(0)
    files = {f"S{n}": rows(days, (100 + draw.normal(0, 1, 30)).round(2).tolist()) for n in range(200)}
    folder, holdings = (
        make_folder(tmp_path, **files),
        [{"symbol": symbol, "shares": n + 1} for n, symbol in enumerate(files)],
    )
    result = call_tool("analyze_portfolio", folder, holdings=holdings, period="max", as_of=days[-1])
    assert len(json.dumps([result.structured_content, result.content[0].text])) < 20_000
    assert {("PORTFOLIO", "effective_holdings"), ("S199", "risk_share")} <= set(values(result))
    report = answered("How did it do? No chart.", folder, holdings=holdings, as_of=days[-1])
    assert sum(fact.value for fact in report.facts if fact.metric == "risk_share") == pytest.approx(1)


@pytest.mark.parametrize(
    ("question", "metric", "expected"),
    [
        ("Coke's return in euros ytd", "total_return", 1.2 / 1.25 - 1),
        ("Coke's lowest close ytd in euros", "low", 50 / 1.2),
        ("Coke's price on 1 February 2024 in euros", "close", 55 / 1.2),  # a day with no rate takes the one before
        ("What did €1,000 in Coke become ytd?", "invested_value", 960),
    ],
)
def test_prices_are_converted_at_each_days_rate(folder, question, metric, expected):
    report = answered(f"{question} No chart.", folder, **AS_OF)
    assert value(report, "KO", metric) == pytest.approx(expected) and (
        "€" in report.summary or "in euros" in report.summary
    )


def test_a_converted_price_names_its_close_and_its_rate(folder):
    close, *_ = facts = recomputed("get_quote", folder, symbols=["SAP.DE"], convert_to="usd", **AS_OF)
    assert [(fact.value, fact.currency) for fact in facts if fact.id in close.inputs] == [(10, "EUR"), (1.25, None)]


def test_pence_become_pounds_with_no_rate(folder):
    assert "£1.10" in answered("VOD.L price in pounds", folder, **AS_OF).summary


def test_a_figure_is_not_passed_in_another_currency(folder):
    assert falsified(ask("Coke's return in euros", folder), "in euros", "in pounds") != "passed"


def test_with_no_rate_it_says_so_first_and_a_mixed_portfolio_gets_no_figures(folder):
    alone = tieout.ask("Coke's return ytd in yen", data=folder, **AS_OF)
    assert not alone.success and first_sentence(alone).startswith("There is no exchange rate") and alone.check.passed
    mixed = tieout.ask("50% Coke and 50% VOD.L ytd", data=folder, **AS_OF)
    assert not mixed.facts and "GBPUSD=X" in mixed.summary
