"""Readings that show only with data: a folder's own companies, and the figures that come of a formula."""

import pytest

from support.data import answered, falsified, first_sentence, make_folder, rows, value, weekdays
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


@pytest.mark.parametrize(("paid", "shares_now"), [(38, 200), (19, 100)])
def test_a_split_counts_once_whether_the_price_paid_is_as_traded_or_restated(paid, shares_now):
    report = answered(f"I bought 100 shares of Zorvane at ${paid} in June 2009. What's my gain? No chart.")
    gain = shares_now * value(report, "ZORV", "close") - 100 * paid
    assert f"${gain:,.0f} or" in first_sentence(report) and report.check.passed


def test_a_peak_may_be_regained_after_the_year_of_its_fall():
    report = answered("How long did it take IBM to recover from its 2008 drawdown? No chart.")
    assert value(report, "IBM", "days_to_break_even") > 365 and " days" in first_sentence(report)
    assert report.check.passed


def test_a_member_of_a_class_whose_data_ends_early_does_not_shorten_the_window(tmp_path):
    days = weekdays("2023-12-29", 263)
    banks = {
        "JPM": rows(days, range(100, 363)),
        "BAC": rows(days, [100] * 263),
        "C": rows(days[:9], range(10, 100, 10)),
    }
    report = answered("Which banks had the highest price return in 2024? No chart.", make_folder(tmp_path, **banks))
    assert first_sentence(report).startswith("JPMorgan Chase had the higher price return in 2024")
    assert "Citigroup: its data ends on" in report.summary


@pytest.mark.parametrize(
    "question", ["Google's worst drawdown over the last 20 years", "Zorvane % off the 52 week low"]
)
def test_an_answer_on_a_fall_or_a_rebound_passes_its_own_check(question):
    assert answered(f"{question}, no chart").check.claims
