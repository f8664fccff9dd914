"""Events and dividends, on series short enough to check by eye."""

from datetime import date, timedelta

import pytest

import tieout
from support.data import (
    RECORDINGS,
    answered,
    call_tool,
    falsified,
    make_folder,
    needs_recordings,
    recomputed,
    rows,
    value,
    weekdays,
)
from support.yahoo import chart_body
from tieout.sources.calendars import NEW_YORK, exchange_calendar

WOBBLE = [100, 101] * 15


def found(tmp_path, closes, kinds, options=None, **columns):
    """Each event as its kind, its place among the closes, and its figure."""
    days = [str(day) for day in exchange_calendar(NEW_YORK).sessions(date(2020, 1, 2), date(2022, 1, 1))[: len(closes)]]
    folder = make_folder(tmp_path, X=rows(days, closes, splits=[0] * len(days), **columns))
    facts = recomputed("get_events", folder, symbols=["X"], period="max", kinds=kinds, as_of=days[-1], **options or {})
    events = [(fact.metric, days.index(str(fact.end)), round(fact.value, 4)) for fact in facts if fact.metric in kinds]
    assert sum(fact.value for fact in facts if fact.metric.endswith("_count")) == len(events)
    return events


def test_a_gap_opens_at_least_three_percent_from_the_last_close(tmp_path):
    events = found(tmp_path, [100] * 5, ["gap_up", "gap_down"], open=[90, 103, 102.9, 97, 0])
    assert events == [("gap_up", 1, 0.03), ("gap_down", 3, -0.03)]


def test_a_spike_is_measured_against_the_twenty_days_before_it_and_not_itself(tmp_path):
    assert found(tmp_path, [*WOBBLE, 103.2, 105.2], ["spike_up", "spike_down"]) == [("spike_up", 30, 0.0218)]


def test_a_volume_spike_is_twice_the_mean_before_it(tmp_path):
    assert found(tmp_path, WOBBLE[:23], ["volume_spike"], volume=[*[10] * 21, 20, 20]) == [("volume_spike", 21, 2)]


def test_a_new_high_needs_52_weeks_and_an_equal_close_is_none(tmp_path):
    closes = [200, *range(100, 110), *[100, 101] * 120, 110, 110, 111, 99]
    assert found(tmp_path, closes, ["new_high", "new_low"]) == [("new_high", 253, 111), ("new_low", 254, 99)]


def test_any_two_averages_can_cross(tmp_path):
    events = found(tmp_path, [5, 4, 3, 6, 7, 1], ["upward_cross", "downward_cross"], {"averages": [1, 3]})
    assert events == [("upward_cross", 3, 4.3333), ("downward_cross", 5, 4.6667)]


def test_what_the_data_cannot_show_is_withheld_and_never_counted_as_none():
    withheld = call_tool("get_events", symbols=["META"], kinds=["dividend", "new_high"]).structured_content["withheld"]
    assert [gap["metric"] for gap in withheld][:2] == ["dividend_count", "new_high_count"]


def test_a_count_over_part_of_the_window_says_so():
    assert any(
        "counted on only" in note for note in answered("IBM's golden crosses in 2007 and 2008, no chart").warnings
    )


def test_events_are_dated_in_the_answer_marked_on_the_chart_and_checked():
    report = answered("Did Google gap down in 2012?")
    assert report.summary.startswith(
        "In 2012, Alphabet (GOOGL) had 1 gap down. The gap down was -7.7% on 20 January 2012"
    )
    assert [mark.day for mark in report.charts[0].marks] == [date(2012, 1, 20)]
    assert falsified(report, "had 1 gap down", "had no gap down") == "failed"
    assert falsified(report, "20 January", "23 January") != "passed"


def test_days_beyond_a_size_are_counted():
    report = answered("How many times did Apple fall more than 6% in 2012? No chart.")
    assert report.summary.startswith("In 2012, Apple (AAPL) had 1 daily fall of at least 6%.")


def payer(tmp_path, paid, last, splits=()):
    days = [day for day in weekdays("2021-01-04", 1100) if day <= last]
    columns = {"dividends": [paid.get(day, 0) for day in days], "splits": [2 * (day in splits) for day in days]}
    return make_folder(tmp_path, KO=rows(days, [50] * len(days), adjusted=None, **columns))


QUARTERLY = {
    "2022-03-14": 0.2, "2022-06-14": 0.2, "2022-09-14": 0.2, "2022-12-01": 0.2,
    "2023-03-16": 0.25, "2023-06-15": 0.25, "2023-09-14": 0.25, "2023-12-01": 0.25, "2024-03-14": 0.3,
}  # fmt: skip


@pytest.mark.parametrize(
    ("as_of", "a_year"),
    [
        ("2023-12-29", 1.0),
        ("2024-03-14", 1.05),  # five ex-dates lie in these 365 days
        ("2023-03-15", 0.8),  # and three in these
    ],
)
def test_the_trailing_yield_counts_each_quarter_once(tmp_path, as_of, a_year):
    report = answered("KO dividend yield", payer(tmp_path, QUARTERLY, "2024-03-29"), as_of=as_of)
    assert value(report, "KO", "dividend_yield") == pytest.approx(a_year / 50)


def test_growth_sets_each_payment_against_its_own_of_a_year_before(tmp_path):
    report = answered("KO dividend growth", payer(tmp_path, QUARTERLY, "2024-03-29"), as_of="2024-03-14")
    assert value(report, "KO", "dividend_growth_1") == pytest.approx(1.05 / 0.85 - 1)


def test_a_portfolios_yield_and_income(tmp_path):
    report = answered(
        "I own 200 shares of KO. How much dividend income?",
        payer(tmp_path, QUARTERLY, "2023-12-29"),
        as_of="2023-12-29",
    )
    assert report.summary.startswith("On 29 December 2023, the portfolio's yearly dividend income was $200")


def test_a_dividend_that_stopped_falls_to_zero(tmp_path):
    folder = payer(tmp_path, {"2021-06-01": 1}, "2024-03-29")
    assert value(answered("KO dividend yield", folder, as_of="2022-07-01"), "KO", "dividend_yield") == 0


def test_history_growth_and_the_dividend_as_it_was_paid(tmp_path):
    folder = payer(tmp_path, QUARTERLY, "2023-12-29", splits=["2023-01-03"])
    report = answered("KO's dividend history", folder, as_of="2023-12-29")
    assert value(report, "KO", "dividend_growth_1") == pytest.approx(0.25)
    assert "| 2022-12-01 | $0.20 | $0.40 |" in report.text and report.charts[0].grid.values == [[0, 0.8, 1.0]]
    before = answered("KO's last dividend", folder, as_of="2022-12-30")
    assert value(before, "KO", "last_dividend") == 0.4
    recomputed("get_events", folder, symbols=["KO"], kinds=["dividend"], period="max", as_of="2023-12-29")


def test_a_file_with_no_dividends_column_is_not_taken_for_a_company_that_pays_none(tmp_path):
    folder = make_folder(tmp_path, KO=rows(weekdays("2022-01-03", 300), [50] * 300))
    report = tieout.ask("KO dividend yield", data=folder, as_of="2023-02-24")
    assert not report.success and "no dividends column" in report.summary


@pytest.fixture
def listed_today(yahoo):
    days = [day for day in weekdays(str(date.today() - timedelta(days=500)), 400) if day < str(date.today())]
    yahoo.charts["KO"] = chart_body("KO", rows(days, [250] * len(days)))
    return yahoo


@pytest.mark.parametrize("stated", [0.40, 0.004])
def test_yahoos_yield_is_a_percentage_in_one_reply_and_a_fraction_in_another(listed_today, stated):
    listed_today.profiles["KO"] = {"summaryDetail": {"dividendYield": stated, "dividendRate": 1, "previousClose": 250}}
    assert "forward dividend yield was 0.40%" in answered("KO's forward yield", None).summary


@pytest.mark.parametrize(("days_ahead", "cutoff_days_back", "is_given"), [(9, 0, True), (-9, 0, False), (9, 30, False)])
def test_the_next_ex_date_is_given_only_if_it_is_to_come_and_the_run_is_of_today(
    listed_today, days_ahead, cutoff_days_back, is_given
):
    day = date.today() + timedelta(days=days_ahead)
    listed_today.profiles["KO"] = {"calendarEvents": {"exDividendDate": (day - date(1970, 1, 1)).days * 86_400}}
    report = tieout.ask("KO's next ex-dividend date", as_of=date.today() - timedelta(days=cutoff_days_back))
    assert value(report, "KO", "next_ex_date") == (day if is_given else None)
    assert report.check.passed if is_given else "No figure for the next ex-dividend date" in report.summary


@needs_recordings
def test_recorded_splits_and_dividends():
    assert answered("When did NVDA last split?", RECORDINGS, as_of="2026-03-13").summary.startswith("On 10 June 2024")
    assert "1-for-8" in answered("GE's splits, no chart", RECORDINGS, as_of="2026-03-13").summary
    assert value(answered("KO yield", RECORDINGS, as_of="2026-03-13"), "KO", "trailing_dividend") == pytest.approx(2.06)
