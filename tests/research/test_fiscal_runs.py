"""Totals and averages over a run of fiscal periods, and the levels and winners that are asked of them."""

from datetime import date

import pytest

import tieout
from support.accounts import Company
from support.data import answered, falsified
from support.sec import folder_of
from tieout.planner import rules

TODAY = date(2026, 6, 15)


@pytest.fixture
def rivals(tmp_path):
    """KO has the higher revenue in the last year, and PEP over the three."""
    revenues = {"KO": [1e9, 2e9, 6e9], "PEP": [4e9, 4e9, 4e9], "NKE": [1e9, 1e9, 1e9], "IBM": [2e9, 2e9, 2e9]}
    companies = {symbol: Company() for symbol in revenues}
    for symbol, amounts in revenues.items():
        for year, amount in enumerate(amounts, 2022):
            companies[symbol].annual(year, {"Revenues": amount})
    return folder_of(tmp_path, **companies)


@pytest.mark.parametrize(
    ("question", "is_added_up"),
    [
        ("How much has Nike spent on buybacks since 2020?", True),
        ("How much free cash flow did Nike generate from October 2024 to March 2025?", True),
        ("Did Nike spend more than $2 billion on capex over the last 3 years?", True),
        ("Which spent more on capex over the last 3 years, Nike or IBM?", True),
        ("How much did Nike spend on capex in fiscal 2024?", False),
        ("How much did Nike spend on capex in each of the last 3 years?", False),
        ("How much did Nike spend on capex per year since 2021?", False),
        ("How much more did Nike spend on capex from 2021 to 2024?", False),
        ("In which year did Nike spend the most on buybacks since 2020?", False),
        ("Nike's total cash over the last 3 years", False),
        ("Nike's net debt in H1 2024", False),
    ],
)
def test_flows_are_added_up_where_an_amount_is_asked(question, is_added_up):
    formula = rules.plan(question, TODAY).formulas[0]
    assert ("sum(" in formula) == is_added_up


def test_a_level_is_held_against_the_total_and_not_the_last_year(rivals):
    report = answered("Did KO generate more than $8 billion of revenue from 2022 to 2024? no chart", rivals)
    assert report.summary.startswith("Yes. Coca-Cola's combined revenue was $9.00 billion")
    assert "above $8 billion" in report.summary and "below" not in report.summary
    assert falsified(report, "above $8", "below $8") == "failed"


@pytest.mark.parametrize(
    "question",
    [
        "Which generated more revenue from 2022 to 2024, KO or PEP?",
        "Which had the higher average revenue from 2022 to 2024, KO or PEP?",
        "Which generated the most revenue from 2022 to 2024, KO, NKE, IBM or PEP?",
    ],
)
def test_the_winner_is_of_the_whole_run(rivals, question):
    report = answered(f"{question} no chart", rivals)
    assert report.summary.startswith("PepsiCo had the high") and report.summary.count(" high") == 1
    assert falsified(report, "the high", "the low") == "failed"


def test_runs_of_different_lengths_have_no_winner(tmp_path):
    short, long = Company(), Company().annual(2022, {"Revenues": 5e9})
    for year in (2023, 2024):
        short.annual(year, {"Revenues": 3e9})
        long.annual(year, {"Revenues": 2e9})
    question = "Which generated more revenue from 2022 to 2024, KO or PEP? no chart"
    report = tieout.ask(question, data=folder_of(tmp_path, KO=short, PEP=long))
    assert "highest" not in report.summary and "cover only fiscal 2023 to fiscal 2024" in report.summary


def test_a_quarter_is_not_passed_off_as_a_month():
    assert rules.plan("Nike's revenue in March 2023", TODAY).reason == "by_report"
    quarter = rules.plan("Nike's revenue in the March 2023 quarter", TODAY)
    assert quarter.formulas == ['revenue(NKE, "quarter_ended:2023-03-31")']
