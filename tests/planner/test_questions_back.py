"""What comes in place of an answer. readings/questions_back.txt has the reason for each kind of question."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tieout
from support.data import demo, rows, weekdays
from support.planning import TODAY, planned
from support.yahoo import chart_body
from tieout.planner import rules


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Did KO sneakily rise in 2025?", "sneakily"),
        ("Compare Apple's emissions with Nike's in 2024", "emissions"),
        ("Apple during the pandemic", "pandemic"),
        ("Compare Apple and Zorblax in 2024", "Zorblax"),
        ("Apple's services revenue", "services"),
        ("Nike's alpha in 2024", "alpha"),
    ],
)
def test_the_words_that_stand_in_the_way_are_quoted(question, words):
    request = planned(question)
    assert words in request.message.split('"')[1]
    assert not (request.formulas or request.topics)


@pytest.mark.parametrize(
    "question",
    [
        "Did KO sneakily rise in 2025?",
        "Apple's services revenue in 2023",
        "Nike's volatility during the pandemic",
        "Will Apple go up tomorrow?",
        "Apple's option chain",
    ],
)
def test_up_to_three_questions_that_work_are_offered_on_the_same_company(question):
    request = planned(question)
    assert 1 <= len(request.suggestions) <= 3
    for offered in request.suggestions:
        assert offered in request.message
        assert (planned(offered).outcome, planned(offered).tickers) == ("answer", request.tickers)


def test_the_first_offer_keeps_the_measure_and_the_period():
    offered = planned("Apple's services revenue in 2023").suggestions[0]
    assert planned(offered).formulas == ["revenue(AAPL, FY2023)"]


@pytest.mark.parametrize("question", ["What's the weather in Paris?", "Buy 10 shares of Apple", "Zorblax's revenue"])
def test_nothing_is_offered_where_no_question_is_near(question):
    request = planned(question)
    assert request.message and not request.suggestions


def test_a_shared_name_brings_its_candidates():
    candidates = planned("Compare Huntington with Nike in 2024").candidates
    assert {"HBAN", "HII"} <= {each.symbol for each in candidates}


def test_more_than_25_symbols_are_refused():
    assert planned(" ".join(f"$Z{letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ")).reason == "too_many_symbols"


def test_a_question_back_comes_with_no_figures():
    report = demo("Did Zorvane sneakily rise in 2012?")
    assert "sneakily" in report.summary and not (report.success or report.facts)


def test_yahoos_search_is_asked_where_the_directory_fails(yahoo):
    yahoo.charts["ZRB.DE"] = chart_body("ZRB.DE", rows(weekdays("2024-01-08", 2), [5, 6]), currency="EUR")
    yahoo.searches["zorblax"] = {"quotes": [{"symbol": "ZRB.DE", "longname": "Zorblax AG", "quoteType": "EQUITY"}]}
    yahoo.searches["quux"] = {
        "quotes": [{"symbol": f"Q{n}.L", "longname": f"Quux {name}"} for n, name in enumerate(("Oil", "Gas"))]
    }
    report = tieout.ask("Zorblax's price on 9 January 2024")
    assert "€6.00" in report.summary and "Yahoo's search" in report.warnings[0]
    assert [each.symbol for each in tieout.ask("Quux's price").extracted_request.candidates] == ["Q0.L", "Q1.L"]


PIECES = """Apple|KO|ALL|Zorblax|its|the market|banks|revenue|P/E|return|price|drawdown|RSI|dividend|news|10-K|peers|DCF
|portfolio|growth|average|total|per share|divided by|minus|of|and|or|not|vs|than|above|beat|fell|highest|worst day|top 3
|which|did|how many|if|at|times|since|from|to|as of|each year|2024|FY2023|Q4|Q5|Feb 30|last 3 years|99999 years|0|25|$5k
|50%|9999-99-99|'s|,|(|?"""
questions = st.lists(st.sampled_from([each.strip() for each in PIECES.split("|")]), max_size=10).map(" ".join)


@settings(max_examples=300)
@given(st.lists(st.one_of(st.text(max_size=60), questions, questions.map("Nike {}".format)), min_size=1, max_size=2))
def test_any_text_gets_formulas_or_the_reason_why_not(turns):
    request = None
    for text in turns:
        request = rules.plan(text, TODAY, follows=request)
        assert request.formulas and request.topics if request.outcome == "answer" else request.message
