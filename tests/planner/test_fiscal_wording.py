"""Wording about runs of periods, and about figures that move, that is easily taken for something else."""

import pytest

import tieout
from support.data import answered, call_tool, demo, falsified, first_sentence, value, values
from tieout.settings import SAMPLE_FOLDER


def planned(question):
    return demo(f"{question} No chart.").extracted_request


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("since fiscal 2010", ["FY2010.."]),
        ("after fiscal 2010", ["FY2011.."]),
        ("from FY2010 onwards", ["FY2010.."]),
        ("from FY2010 to FY2012", ["FY2010..FY2012"]),
        ("between fiscal 2010 and fiscal 2012", ["FY2010..FY2012"]),
        ("in FY10-12", ["FY2010..FY2012"]),
        ("between FY2011 and Q2 of FY2012", ["FY2011", "FY2012-Q2"]),
        ("in fiscal 2011 against the prior year", ["FY2010", "FY2011"]),
        ("in 2011 vs the year before", ["FY2010", "FY2011"]),
        ("in Q1 of fiscal 2012 vs the previous quarter", ["FY2011-Q4", "FY2012-Q1"]),
        ("in Q1 of fiscal 2012 vs the same quarter of the prior year", ["FY2011-Q1", "FY2012-Q1"]),
        ("in the previous year", ["last_1_years"]),
    ],
)
def test_the_fiscal_periods_that_are_meant(said, expected):
    assert planned(f"What was Zorvane's revenue {said}?").fiscal_periods == expected


@pytest.mark.parametrize("said", ["before fiscal 2011", "in FY2011-12"])
def test_periods_that_cannot_be_placed_bring_a_question_back(said):
    report = demo(f"What was Zorvane's revenue {said}?")
    assert report.summary.startswith("Which") and not report.facts


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("2011 compared with the prior year", ["year:2011", "year:2010"]),
        ("Q1 2011 vs the previous quarter", ["quarter:2011-Q1", "quarter:2010-Q4"]),
        ("March 2011 vs the month before", ["month:2011-03", "month:2011-02"]),
        ("March 2011 vs the same month of the prior year", ["month:2011-03", "month:2010-03"]),
    ],
)
def test_the_period_before_is_counted_from_the_one_named(said, expected):
    assert planned(f"How did Zorvane do in {said}?").periods == expected


def test_a_change_that_is_asked_for_leads_the_answer():
    report = answered("How much did Zorvane's revenue change from fiscal 2011 to fiscal 2012? No chart.")
    assert value(report, "ZORV", "revenue_change") == pytest.approx(383e6, abs=1e6)
    assert "change in revenue against fiscal 2011" in first_sentence(report)


def test_a_change_over_two_years_spans_three_reports():
    assert planned("How has Zorvane's revenue changed over the last 2 years?").fiscal_periods == ["last_3_years"]


@pytest.mark.parametrize(
    ("question", "metrics"),
    [
        ("Did Zorvane grow revenue faster than Pemvolo from FY2010 to FY2012?", ["revenue_cagr_2"]),
        ("What was Zorvane's 2-year revenue CAGR from FY2010 to FY2012?", ["revenue_cagr_2"]),
        (
            "Has Zorvane's net income grown faster than revenue from FY2010 to FY2012?",
            ["net_income_cagr_2", "revenue_cagr_2"],
        ),
    ],
)
def test_growth_over_a_run_is_one_yearly_rate(question, metrics):
    request = planned(question)
    assert (request.metrics, request.fiscal_periods) == (metrics, ["FY2012"])


def test_two_figures_of_one_company_make_no_period_a_winner():
    request = planned("Was Zorvane's free cash flow higher than its net income in fiscal 2011 and fiscal 2012?")
    assert request.rank is None and not request.yes_or_no


@pytest.mark.parametrize(
    ("said", "conditions"),
    [
        ("had revenue that fell in fiscal 2012", ["revenue_growth"]),
        ("grew revenue by more than 10% in fiscal 2012", ["revenue_growth"]),
        ("increased their dividend", ["dividend_growth_1"]),
        ("fell in 2012", ["total_return"]),
    ],
)
def test_a_screen_tests_the_figure_that_is_said_to_move(said, conditions):
    screen = planned(f"Which of Zorvane, Pemvolo and Druvano {said}?").screen
    assert [each.metric for each in screen.conditions] == conditions


def test_a_screen_takes_filed_figures_from_the_period_named():
    question = "Which of Zorvane and Pemvolo had revenue above $3 billion in fiscal {}? No chart."
    found = [value(answered(question.format(year)), "ZORV", "revenue") for year in (2011, 2012)]
    assert found == pytest.approx([2883e6, 3266e6], abs=1e6)


def test_the_screening_tool_takes_one_fiscal_period():
    asked = {"symbols": ["ZORV"], "metrics": ["revenue"]}
    found = values(call_tool("screen_symbols", fiscal_period="FY2011", **asked))
    assert found["ZORV", "revenue"] == pytest.approx(2883e6, abs=1e6)
    refused = call_tool("screen_symbols", fiscal_period="FY2010..FY2012", **asked)
    assert refused.is_error and "not one fiscal period" in refused.content[0].text


@pytest.mark.parametrize(
    ("question", "true", "false"),
    [
        ("Which has the higher share price, Zorvane or Pemvolo?", "a higher close", "a lower close"),
        ("Which was further from its high in 2012, Zorvane or Pemvolo?", "further from", "closer to"),
    ],
)
def test_the_check_catches_a_comparison_that_is_turned_round(question, true, false):
    assert falsified(answered(f"{question} No chart."), true, false) == "failed"


@pytest.mark.parametrize("said", ["closer to", "further from"])
def test_a_distance_that_no_metric_holds_stays_unchecked(said):
    text = f"Zorvane was {said} its 200-day moving average than Pemvolo on 31 December 2012."
    assert tieout.check(text, data=SAMPLE_FOLDER).status == "incomplete"
