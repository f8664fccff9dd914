"""Estimates, analysts and holders from a stand-in for Yahoo, and economies from one for the World Bank."""

import json
from datetime import date, timedelta

import pytest

import tieout
from support.data import RECORDINGS, answered, first_sentence, make_folder, needs_recordings, rows, value, weekdays
from support.sec import filing, submissions, ticker_table, write_files
from support.yahoo import chart_body

TODAY = date.today()


def stamp(days_ahead):
    return ((TODAY - date(1970, 1, 1)).days + days_ahead) * 86_400


def list_on(yahoo, symbol, modules):
    days = [day for day in weekdays(str(TODAY - timedelta(days=60)), 60) if day < str(TODAY)]
    yahoo.charts[symbol], yahoo.profiles[symbol] = chart_body(symbol, rows(days, [50] * len(days))), modules


@pytest.fixture
def covered(yahoo):
    ratings = {"period": "0m", "strongBuy": 4, "buy": 9, "hold": 6, "sell": 1, "strongSell": 0}
    change = {
        "epochGradeDate": stamp(-9),
        "firm": "Abel & 2 Sons",
        "toGrade": "Buy",
        "fromGrade": "Hold",
        "action": "up",
    }
    estimate = {"period": "0q", "endDate": "2099-03-31", "earningsEstimate": {"avg": 0.8, "numberOfAnalysts": 9}}
    holder = {"organization": "Fund 21 LP", "pctHeld": 0.093, "reportDate": stamp(-70)}
    targets = {"targetMeanPrice": 60, "targetHighPrice": 75, "numberOfAnalystOpinions": 20, "financialCurrency": "USD"}
    modules = {
        "calendarEvents": {"earnings": {"earningsDate": [stamp(20)]}},
        "earningsTrend": {"trend": [estimate]},
        "earningsHistory": {"history": [{"quarter": stamp(-70), "epsActual": 0.77, "epsEstimate": 0.7}]},
        "financialData": targets,
        "recommendationTrend": {"trend": [ratings]},
        "upgradeDowngradeHistory": {"history": [change]},
        "institutionOwnership": {"ownershipList": [holder]},
        "majorHoldersBreakdown": {"insidersPercentHeld": 0.01, "institutionsPercentHeld": 0.64},
        "defaultKeyStatistics": {
            "shortPercentOfFloat": 0.012,
            "sharesShort": 4e7,
            "shortRatio": 2.5,
            "dateShortInterest": stamp(-12),
        },
    }
    list_on(yahoo, "KO", modules)


@pytest.mark.parametrize(
    ("question", "metric", "expected"),
    [
        ("When does KO report next?", "next_report_date", TODAY + timedelta(days=20)),
        ("What EPS is expected for KO?", "eps_estimate", 0.8),
        ("Did KO beat estimates?", "eps_surprise", pytest.approx(0.1)),
        ("What is the price target for KO?", "target_mean", 60),
        ("The highest price target for KO", "target_high", 75),
        ("KO's short interest", "short_float", 0.012),
        ("Who owns KO?", "holder_stake", 0.093),
        ("KO's insider ownership", "insider_share", 0.01),
    ],
)
def test_each_figure_is_answered_and_checked(covered, question, metric, expected):
    report = answered(question, None)
    assert value(report, "KO", metric) == expected
    opening = [claim for claim in report.check.claims if claim.span[0] < len(first_sentence(report))]
    told = {each for claim in opening for each in claim.fact_ids}
    assert next(fact.id for fact in report.facts if fact.metric == metric) in told


def test_ratings_and_targets_are_attributed_to_the_analysts(covered):
    report = answered("What do analysts think of KO?", None)
    assert "the analysts' own" in report.summary and "upgraded to Buy from Hold" in report.text
    assert next(fact.kind for fact in report.facts if fact.metric == "target_mean") == "estimate"


def test_todays_views_never_reach_a_past_cutoff(covered):
    report = tieout.ask("What do analysts think of KO?", as_of=TODAY - timedelta(days=5))
    assert not report.success and not report.facts and "Abel" not in report.text


def test_the_last_report_date_comes_from_the_filings_known_at_the_cutoff():
    dates = [
        value(answered("When did Zorvane last report?", as_of=day), "ZORV", "last_report_date")
        for day in ("2013-02-13", "2013-03-01")
    ]
    assert dates[0] < date(2013, 1, 1) and dates[1] == date(2013, 2, 14)


@pytest.mark.parametrize(("cutoff", "expected"), [("2024-07-10", "2024-04-23"), ("2024-07-23", "2024-07-23")])
def test_early_figures_filed_as_results_are_not_the_report(tmp_path, cutoff, expected):
    releases = [filing(day, items="2.02") for day in ("2024-07-23", "2024-07-02", "2024-04-23", "2024-04-02")]
    listed = [*releases[:2], filing("2024-04-24", "10-Q", period="2024-03-31"), *releases[2:]]
    write_files(make_folder(tmp_path) / "sec", ticker_table({"KO": 7}) | submissions(7, listed))
    assert (
        str(value(answered("When did KO last report?", tmp_path, as_of=cutoff), "KO", "last_report_date")) == expected
    )


def test_the_release_of_a_named_quarter_is_dated():
    assert value(answered("When did Quorbel report Q1 2012 earnings?"), "QUOR", "report_date").month in (4, 5)


@needs_recordings
@pytest.mark.parametrize("symbol", ["AAPL", "ABBV", "AMZN", "BABA", "OCDO.L", "SPOT"])
def test_recorded_profiles_pass_the_check(yahoo, symbol):
    body = json.loads((RECORDINGS / "yahoo" / f"quoteSummary-{symbol}.json").read_text(encoding="utf-8"))
    list_on(yahoo, symbol, body["quoteSummary"]["result"][0])
    report = answered(f"{symbol}: earnings surprises, analyst ratings and top holders", None)
    assert len(report.check.claims) > 10


@pytest.fixture
def economies(world_bank):
    world_bank.values["FP.CPI.TOTL.ZG"] = {"USA": {2021: 4.7, 2022: 8.0, 2023: None}, "JPN": {2021: -0.2, 2022: 2.5}}
    world_bank.values["NY.GDP.MKTP.CD"] = {"DEU": {2022: 4.1e12}}


def test_a_years_figure_is_marked_as_todays_vintage(economies):
    report = answered("US inflation in 2022", None)
    assert first_sentence(report) == "The United States' consumer price inflation was 8.0% in 2022"
    assert "today's vintage" in report.summary
    assert "$4.10 trillion" in answered("Germany's GDP in 2022", None).summary


def test_countries_are_compared_year_by_year(economies):
    report = answered("Which had higher inflation from 2021 to 2022, Japan or the US?", None)
    assert report.summary.startswith("Among them, the United States had the highest") and "-0.2%" in report.text


def test_economies_are_ranked_on_their_last_year(economies):
    report = tieout.calc(
        'macro([], between(2021, 2022), measures="inflation", countries=["JPN", "USA"], rank="lowest")'
    )
    assert first_sentence(report) == "Among them, Japan had the lowest consumer price inflation in 2022, at 2.5%"
    assert report.check.passed and report.charts


def test_a_year_without_a_figure_is_said(economies):
    report = tieout.ask("US inflation in 2023")
    assert not report.success and "no figure" in report.summary.lower()


def test_figures_revised_after_the_cutoff_are_withheld(economies):
    report = tieout.ask("US inflation in 2021", as_of="2023-01-01")
    assert not report.facts and "today's vintage" in report.summary


def test_a_policy_rate_is_not_answered_with_another_rate(economies):
    assert not tieout.ask("What is the fed funds rate?").success
