"""Multiples on any day, and the DCF."""

from contextlib import suppress
from datetime import date

import pytest

import tieout
from support.accounts import Company
from support.data import (
    RECORDINGS,
    answered,
    demo,
    falsified,
    make_folder,
    needs_recordings,
    recomputed,
    rows,
    value,
    weekdays,
)  # fmt: skip
from support.sec import ticker_table, write_files
from tieout.domain.errors import Withheld
from tieout.engine.evaluator import day_scopes, evaluate, monthly, on_day
from tieout.engine.market import Market
from tieout.engine.maths.accounts import discounted, implied_growth
from tieout.planner import rules
from tieout.settings import SAMPLE_FOLDER, Settings
from tieout.sources.folder import Folder
from tieout.sources.library import Library

DAYS = weekdays("2023-01-02", 320)
YEAR = {
    "Revenues": 4_000, "NetIncomeLoss": 500, "EarningsPerShareDiluted": 5, "OperatingIncomeLoss": 700,
    "DepreciationDepletionAndAmortization": 100, "NetCashProvidedByUsedInOperatingActivities": 900,
    "PaymentsToAcquirePropertyPlantAndEquipment": 400,
}  # fmt: skip
BALANCE = {
    "StockholdersEquity": 2_500,
    "CashAndCashEquivalentsAtCarryingValue": 1_000,
    "LongTermDebt": 3_000,
    "Assets": 8_000,
}


def listed(root, flows=YEAR, balance=BALANCE | {"AssetsCurrent": 1_500}, form="10-K", splits=None, **options):
    """100 shares at $100, with a report filed on 15 February 2024."""
    columns = {"2023-01-01/2023-12-31": flows, "2023-12-31": balance}
    company = Company().file(form, "2024-02-15", columns, fy=2023, fp="FY", cover=[100], **options)
    make_folder(root, KO=rows(DAYS, [100] * len(DAYS), splits=splits or [0] * len(DAYS)))
    write_files(root / "sec", ticker_table({"KO": 1}) | {"companyfacts/CIK0000000001.json": company.body()})
    return root


def ask(question, folder):
    return tieout.ask(f"{question}, no chart", data=folder, as_of=DAYS[-1])


def test_multiples_have_their_textbook_values(tmp_path):
    report = ask("KO's valuation", listed(tmp_path))
    wanted = {
        "market_cap": 10_000, "enterprise_value": 12_000, "pe_ratio": 20, "ps_ratio": 2.5, "pb_ratio": 4,
        "ev_to_ebitda": 15, "free_cash_flow_yield": 0.05,
    }  # fmt: skip
    assert report.check.passed and {name: value(report, "KO", name) for name in wanted} == pytest.approx(wanted)


def test_a_filing_of_the_day_itself_is_not_used(tmp_path):
    folder = listed(tmp_path)
    assert "nothing had been filed by then" in ask("KO's P/E on 15 February 2024", folder).summary
    assert value(ask("KO's P/E on 16 February 2024", folder), "KO", "pe_ratio") == 20


def test_a_split_after_the_filing_is_applied_to_its_figures(tmp_path):
    """The prices count the split, so a share of the filing is worth two of them."""
    report = ask("KO's P/E and market cap", listed(tmp_path, splits=[0] * (len(DAYS) - 3) + [2, 0, 0]))
    assert (value(report, "KO", "pe_ratio"), value(report, "KO", "market_cap")) == (40, 20_000)


@pytest.mark.parametrize(
    ("question", "changes", "reason"),
    [
        ("P/E", {"flows": YEAR | {"NetIncomeLoss": -500, "EarningsPerShareDiluted": -5}}, "it made a loss"),
        ("P/E", {"currency": "TWD"}, "its accounts are in TWD"),
        ("market cap", {"form": "20-F"}, "depositary receipt"),
        ("book value per share", {"form": "20-F"}, "depositary receipt"),
        ("DCF", {"flows": YEAR | {"NoninterestIncome": 9}, "balance": BALANCE | {"Deposits": 9}}, "for a bank"),
        ("DCF", {"flows": YEAR | {"PaymentsToAcquirePropertyPlantAndEquipment": 950}}, "free cash flow is negative"),
        ("DCF with a 3% discount rate and 4% terminal growth", {}, "above the terminal growth"),
    ],
)
def test_what_does_not_apply_is_withheld_with_its_reason(tmp_path, question, changes, reason):
    report = ask(f"KO's {question}", listed(tmp_path, **changes))
    assert not report.success and reason in report.summary


def test_a_dcf_without_growth_is_a_perpetuity(tmp_path):
    report = ask("DCF of KO with 0% growth, a 10% discount rate and 0% terminal growth", listed(tmp_path))
    assert "$50.00 in the base case" in report.summary and "not targets" in report.summary and report.check.passed
    kinds = {fact.metric: fact.kind for fact in report.facts}
    assert (kinds["discount_rate"], kinds["dcf_value"]) == ("assumption", "estimate")


def test_the_implied_growth_gives_back_the_price():
    assert implied_growth(10, discounted(10, 0.09, 0.02, 0.07, 10), 0.09, 0.02, 10) == pytest.approx(0.07)


@pytest.mark.parametrize(
    ("true", "false"), [("$46.20 in the base", "$31.71 in the base"), ("| $36.82 |", "| $43.81 |")]
)
def test_the_check_tells_one_scenario_from_another(true, false):
    assert falsified(answered("DCF of Pemvolo"), true, false) == "failed"


@pytest.mark.parametrize(
    ("words", "assumptions"),
    [
        ("with 8% growth and a 9.5% discount rate", "growth=0.08, discount=0.095"),
        ("WACC of 11%, terminal growth of 3%", "discount=0.11, terminal_growth=0.03"),
        ("growing 12% for 5 years, discounted at 10%", "growth=0.12, discount=0.1, years=5"),
    ],
)
def test_assumptions_are_read_from_the_question(words, assumptions):
    assert rules.plan(f"DCF for Nike, {words}", date(2026, 6, 15)).formulas == [f"scenarios(NKE, {assumptions})"]


def test_a_follow_up_changes_one_assumption():
    first = answered("DCF of Pemvolo with 6% growth at a 10% discount rate")
    second = answered("what about 3% growth?", follows=first)
    assert second.extracted_request.formulas == ["scenarios(PEMV, growth=0.03, discount=0.1)"]


def test_an_open_question_gets_its_own_past_and_its_peers_and_no_verdict():
    report = answered("Is Zorvane overvalued?")
    assert all(words in report.summary for words in ("five-year median P/E", "peer median", "for you to judge"))
    assert report.charts[0].kind == "multiple"


def test_a_follow_up_keeps_the_day():
    report = demo("and Pemvolo?", follows=answered("Zorvane's P/E on 1 June 2012"))
    assert report.summary.startswith("Pemvolo's P/E was") and "on 1 June 2012" in report.summary


def test_every_figure_can_be_computed_again():
    facts = recomputed("get_valuation", symbols=["ZORV"], period="on:2012-06-01", history=True, dcf={})
    assert {"pe_ratio_median", "dcf_value", "implied_growth"} <= {fact.metric for fact in facts}


@needs_recordings
@pytest.mark.parametrize(
    ("question", "as_of", "expected"),
    [
        ("Nvidia's P/E on 2024-02-21", "2026-03-13", "89.0"),
        ("Nvidia's P/E on 2024-02-21", "2024-02-21", "89.0"),
        ("Nvidia's P/E on 2024-09-03", "2026-03-13", "50.6"),
        ("What was Apple's P/E on 15 January 2024?", "2026-03-13", "30.3"),
        ("What is Apple's P/E?", "2024-01-15", "30.3"),
    ],
)
def test_recorded_multiples(question, as_of, expected):
    assert f"P/E was {expected} on" in answered(question, RECORDINGS, as_of=as_of).summary


@pytest.mark.parametrize("metric", ["pe_ratio", "free_cash_flow_yield"])
def test_the_five_year_extremes_are_those_of_every_day(metric):
    market = Market(Folder(SAMPLE_FOLDER), Library(Settings.load(SAMPLE_FOLDER), Folder(SAMPLE_FOLDER)))
    call = market.call(None)
    (scope,) = day_scopes(call, call.histories(["ZORV"]), "latest")
    daily = []
    for day in scope.history.series("close", date(2008, 3, 1), call.as_of).days.tolist():
        with suppress(Withheld):
            daily.append(evaluate(on_day(scope, day), metric).value)
    assert [evaluate(scope, f"{metric}_{end}").value for end in ("low", "high")] == [min(daily), max(daily)]
    assert min(daily) < monthly(scope, metric).values.min()


def test_a_five_year_extreme_needs_five_years():
    report = demo("ZORV's P/E against its history", as_of="2011-06-30")
    assert value(report, "ZORV", "pe_ratio_median") and value(report, "ZORV", "pe_ratio_low") is None


@needs_recordings
def test_nvidias_lowest_multiple_fell_between_two_month_ends():
    assert "lowest P/E was 32.1" in answered("Nvidia's P/E against its history", RECORDINGS, as_of="2025-09-30").summary
