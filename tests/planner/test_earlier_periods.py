"""A follow-up that points at the period of the question before it."""

from datetime import date

import pytest

from support.data import answered
from tieout.planner import mock


def plan(conversation):
    request = None
    for question in conversation.split(" > "):
        request = mock.plan(question, date(2026, 6, 15), follows=request)
    return request


@pytest.mark.parametrize(
    ("conversation", "topic", "periods"),
    [
        ("KO's close on 3 March 2023 > what was its P/E then?", "valuation", ["on:2023-03-03"]),
        ("KO's close on 3 March 2023 > what was its market cap?", "valuation", ["on:2023-03-03"]),
        ("KO's close on 3 March 2023 > how did it do that year?", "performance", ["year:2023"]),
        ("KO's close on 3 March 2023 > its volatility in the same month", "performance", ["month:2023-03"]),
        ("KO in 2023 > and its P/E?", "valuation", ["year:2023"]),
        ("KO in 2023 > what was its price back then?", "performance", ["year:2023"]),
        ("KO in 2023 > what did it file that year?", "filings", ["year:2023"]),
        ("KO in May 2023 > any news at the time?", "news", ["month:2023-05"]),
        ("KO from 2020 to 2022 > what was inflation over that period?", "macro", ["range:2020..2022"]),
        ("KO in 2022 and 2023 > and its dividends in those years?", "dividends", ["year:2022", "year:2023"]),
        ("KO's revenue in calendar 2023 > and its volatility that year?", "performance", ["year:2023"]),
        ("KO's revenue in 2023 > how did the stock do that year?", "performance", ["year:2023"]),
        ("KO in 2023 > vs the year before", "performance", ["year:2023", "year:2022"]),
        ("KO in 2023 > what is its P/E?", "valuation", []),
        ("KO in 2023 > so what's its P/E then?", "valuation", []),
        ("KO in 2023 > then show me its P/E", "valuation", []),
        ("KO in 2023 > and its current P/E?", "valuation", []),
        ("KO in 2023 > and its P/E in 2021?", "valuation", ["year:2021"]),
        ("KO in 2023 > and a DCF?", "valuation", []),
        ("KO in 2023 > and its forward P/E?", "valuation", []),
        ("KO in 2023 > should I buy it then?", "brief", []),
        ("KO in 2023 > show its P/E and P/S at the same time", "valuation", []),
        ("KO in 2023 > its P/E over the same time period", "valuation", ["year:2023"]),
        ("KO this year > and its P/E?", "valuation", []),
        ("KO's price > what was its P/E then?", "valuation", []),
    ],
)
def test_a_window_is_carried_to_another_topic(conversation, topic, periods):
    request = plan(conversation)
    assert (request.tickers, request.topics, request.periods, request.ignored) == (["KO"], [topic], periods, [])


@pytest.mark.parametrize(
    ("conversation", "periods"),
    [
        ("KO in 2023 > what about its revenue?", ["year_ended:2023-12-31"]),
        ("KO in Q2 2023 > what was its revenue then?", ["quarter_ended:2023-06-30"]),
        ("KO over the last 5 years > its revenue over the same period", ["last_5_years"]),
        ("KO's revenue in Q2 of fiscal 2023 > and for that year?", ["FY2023"]),
        ("KO's revenue in fiscal 2023 > vs a year earlier", ["FY2023", "FY2022"]),
        ("KO's revenue in fiscal 2023 vs a year earlier", ["FY2022", "FY2023"]),
        ("KO in 2023 > and its revenue? > and the year before?", ["year_ended:2022-12-31"]),
        ("KO in 2023 > and its revenue? > vs the year before", ["year_ended:2023-12-31", "year_ended:2022-12-31"]),
        ("KO in 2023 > and its quarterly revenue?", ["range:2023-01-01..2023-12-31"]),
        ("KO's revenue last quarter > and its net income that quarter?", ["last_1_quarters"]),
        ("KO last month > and its revenue?", []),
        ("KO in 2023 > and its latest revenue?", []),
    ],
)
def test_a_window_is_carried_to_the_statements(conversation, periods):
    request = plan(conversation)
    assert (request.topics, request.fiscal_periods, request.ignored) == (["fundamentals"], periods, [])


@pytest.mark.parametrize(
    "conversation",
    [
        "KO's worst day in 2024 > what was its close that day?",
        "KO's worst day in 2024 > what was its P/E then?",
        "When did KO hit its all-time high? > what was its P/E at the time?",
        "KO's revenue in fiscal 2023 > and its total return that year?",
        "KO's revenue in fiscal 2023 > what was its P/E then?",
    ],
)
def test_a_period_that_the_earlier_request_does_not_hold_is_asked_for(conversation):
    assert plan(conversation).outcome == "clarify"
    replied = plan(f"{conversation} > May 2024")
    assert (replied.outcome, replied.tickers, replied.periods) == ("answer", ["KO"], ["month:2024-05"])


def test_the_answer_is_that_of_the_whole_question():
    follow_up = answered("what was its P/E then?", follows=answered("Zorvane's close on 1 June 2012"))
    assert follow_up.summary == answered("Zorvane's P/E on 1 June 2012").summary
