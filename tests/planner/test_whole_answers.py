"""Readings that show only with data: a folder's own companies, and the figures that come of a formula."""

import pytest

from support.data import answered, falsified, first_sentence, value
from support.planning import planned


def test_a_screen_that_names_no_company_is_of_the_whole_folder():
    request = answered("No debt and gross margin above 60%").extracted_request
    assert request.formulas == ["[s for s in symbols if total_debt(s) <= 0 and gross_margin(s) > percent(60)]"]


def test_an_industry_stands_for_its_companies():
    request = planned("Which banks have a P/B below 1?")
    assert {"JPM", "BAC", "WFC"} <= set(request.tickers) and request.formulas[0].endswith(" if pb_ratio(s) < 1]")


def test_a_follow_up_gets_the_answer_of_the_whole_question():
    follow_up = answered("what was its P/E then?", follows=answered("Zorvane's close on 1 June 2012"))
    assert follow_up.summary == answered("Zorvane's P/E on 1 June 2012").summary


def test_a_change_that_is_asked_for_leads_the_answer():
    report = answered("How much did Zorvane's revenue change from fiscal 2011 to fiscal 2012? No chart.")
    assert "rose by $382.80 million" in first_sentence(report)


@pytest.mark.parametrize(("year", "revenue"), [(2011, 2883e6), (2012, 3266e6)])
def test_a_screen_takes_filed_figures_from_the_period_named(year, revenue):
    report = answered(f"Which of Zorvane and Pemvolo had revenue above $3 billion in fiscal {year}? No chart.")
    assert value(report, "ZORV", "revenue") == pytest.approx(revenue, abs=1e6)


def test_the_check_catches_a_selection_that_is_turned_round():
    report = answered("Which has the higher share price, Zorvane or Pemvolo? No chart.")
    assert falsified(report, "higher close", "lower close") == "failed"
