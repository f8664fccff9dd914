"""What a request holds beside its formulas: the reading, the companies, the dates and the notes."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.planning import TODAY, planned
from tieout.domain import periods
from tieout.domain.request import AnalysisRequest
from tieout.planner import rules


def test_the_reading_names_the_companies_in_their_order_with_the_measure_and_the_period():
    reading = planned("Did PEP beat KO in 2024?").reading
    assert reading.index("PepsiCo") < reading.index("Coca-Cola")
    assert "total return" in reading and "2024" in reading


def test_companies_come_in_the_order_of_their_mention():
    assert planned("On Apple's worst day, how did Microsoft do?").tickers == ["AAPL", "MSFT"]


@pytest.mark.parametrize(
    ("conversation", "start", "end"),
    [
        ("How did Nike do in 2026?", "2026-01-01", "2026-06-15"),
        ("How did Nike do last week?", "2026-06-08", "2026-06-14"),
        ("How did Nike do from November to February 2024?", "2023-11-01", "2024-02-29"),
        ("Nike's revenue in fiscal 2023", "None", "None"),
        ("How did Nike do YTD as of 1 March 2024?", "2024-01-01", "2024-03-01"),
        ("KO ytd as of 1 June 2025 // and Nike? // and PEP?", "2025-01-01", "2025-06-01"),
    ],
)
def test_the_dates_are_those_of_the_window_of_prices(conversation, start, end):
    request = planned(conversation)
    assert (request.outcome, str(request.start_date), str(request.end_date)) == ("answer", start, end)


def test_as_of_moves_the_cutoff():
    assert planned("Nike's price as of 2024-03-01").as_of == date(2024, 3, 1)


@pytest.mark.parametrize(
    ("question", "note"),
    [
        ("Facebook in 2021", "Facebook is now Meta (META)."),
        ("Nvidai in 2021", "Nvidia (NVDA)"),
        ("Nike's price on 3/4/2025", "4 March 2025"),
        ("Nike's price on 3.4.2025", "3 April 2025"),
        ("Inflation in 2022", "the United States"),
    ],
)
def test_a_choice_made_for_the_user_is_said(question, note):
    (said,) = planned(question).notes
    assert note in said


def test_no_chart_changes_nothing_else():
    plain, bare = planned("How did Nike do in 2024?"), planned("How did Nike do in 2024? No chart.")
    assert plain.charted and not bare.charted
    assert (bare.tickers, bare.period, bare.topics) == (plain.tickers, plain.period, plain.topics)


def test_a_conversation_goes_on_from_a_request_that_was_stored():
    stored = AnalysisRequest.model_validate_json(planned("KO's revenue in 2023 // and PEP?").model_dump_json())
    assert rules.plan("which was higher?", TODAY, follows=stored).formulas == [
        "max([KO, PEP], key=lambda s: revenue(s, FY2023))"
    ]


days = st.dates(date(1990, 1, 1), TODAY)
units = st.builds(periods.Unit.holding, days, st.sampled_from(["year", "half", "quarter", "month", "on"]))
windows = st.one_of(
    units.map(lambda unit: unit.period),
    units.map(lambda unit: f"since:{unit.code}"),
    st.lists(units, min_size=2, max_size=2).map(
        lambda two: "range:" + "..".join(each.code for each in sorted(two, key=lambda unit: unit.first))
    ),
    st.builds(
        "last_{}_{}".format, st.integers(2, 99), st.sampled_from(["days", "sessions", "weeks", "months", "years"])
    ),
    st.sampled_from(["ytd", "qtd", "mtd", "max", "previous_year", "previous_week", "last_1_years", "last_1_months"]),
)


@given(windows)
def test_a_period_as_tieout_writes_it_is_read_back_as_the_same_window(period):
    request = planned(f"How did Nike do {periods.describe(period, TODAY)}?")
    assert periods.resolve(request.period, TODAY) == periods.resolve(period, TODAY)
