import json
from datetime import date

import pytest

import run_eval
from support.data import RECORDINGS, needs_recordings
from support.models import plan
from tieout.domain.request import AnalysisRequest
from tieout.english.reader import NOTHING_HELD
from tieout.planner import critic, mock
from tieout.planner.question import Question
from tieout.planner.settle import set_periods

TODAY = date(2026, 6, 15)


def review(question, tickers, period=None, topics=("performance",)):
    request = AnalysisRequest(question=question, as_of=TODAY, tickers=tickers.split(), topics=topics)
    set_periods(request, [period] if period else [])
    findings = critic.review(request, Question(question, TODAY, NOTHING_HELD), mock.plan(question, TODAY))
    return request, {finding.action for finding in findings}


@pytest.mark.parametrize(
    ("tickers", "period"),
    [
        ("KO", "year:2024"),
        ("KO PEP NKE", "year:2024"),
        ("KO NKE", "year:2024"),
        ("KO PEP", "year:2023"),
        ("KO PEP", None),
    ],
)
def test_a_fault_in_the_plan_of_a_plain_question_is_corrected(tickers, period):
    request, actions = review("Compare Coke and Pepsi in 2024", tickers, period)
    assert (request.tickers, request.period, actions) == (["KO", "PEP"], "year:2024", {"corrected"})


@pytest.mark.parametrize(
    ("question", "tickers", "period"),
    [
        ("Compare Coke with its blue rival in 2024", "KO PEP", "year:2024"),
        ("My cousin works at Intel; how did Nike do in 2024?", "NKE", "year:2024"),
        ("How did Nike do during the pandemic?", "NKE", "range:2020-02..2021-12"),
        ("How did Nike do in the run-up before May 2020?", "NKE", "range:2020-01..2020-04"),
    ],
)
def test_where_the_reader_may_be_the_weaker_the_plan_stands_with_a_warning(question, tickers, period):
    request, actions = review(question, tickers, period)
    assert (request.tickers, request.period, actions) == (tickers.split(), period, {"warned"})


@pytest.mark.parametrize(
    ("question", "tickers"),
    [("Google in 2024", "GOOG"), ("Toyota in 2024", "7203.T"), ("Did KO beat the market in 2024?", "KO SPY")],
)
def test_another_listing_of_the_same_thing_is_left_alone(question, tickers):
    request, actions = review(question, tickers, "year:2024")
    assert (request.tickers, actions) == (tickers.split(), set())


def test_a_topic_is_corrected_or_its_absence_is_said():
    assert review("Chart Nike in 2024", "NKE", "year:2024", ["quote"])[0].topics == ["performance"]
    assert review("Nike's 10-K filings", "NKE", None, ["quote"])[0].topics == ["filings"]
    assert review("Nike's news and analyst ratings", "NKE", None, ["news"])[1] == {"warned"}


def test_a_ticker_that_was_typed_is_not_swapped_for_its_twin():
    assert review("GOOGL in 2024", "GOOG", "year:2024")[0].tickers == ["GOOGL"]


@pytest.mark.parametrize(
    ("question", "outcome"), [("Compare Apple and Zorblax", "clarify"), ("Apple's iPhone revenue", "out_of_scope")]
)
def test_a_plan_that_quietly_answers_another_question_is_stopped(question, outcome):
    assert review(question, "AAPL")[0].outcome == outcome


def evaluate(capsys, *arguments):
    assert run_eval.main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_planner_and_the_critic_meet_their_targets_on_our_own_cases(capsys):
    results = evaluate(capsys)
    assert results["planners"][0]["cases"] >= 150 and results["planners"][0]["accuracy"] >= 0.95
    assert results["critic"]["caught"] >= 0.95 and results["critic"]["disturbed"] <= 0.02


@needs_recordings
def test_the_planner_meets_its_targets_on_the_recorded_questions(capsys):
    (run,) = evaluate(capsys, "--cases", RECORDINGS / "questions" / "dev.jsonl")["planners"]
    assert run["accuracy"] >= 0.95 and run["topics_a_plan"] <= 1.5


def test_the_eval_counts_each_kind_of_miss_side_by_side(capsys, tmp_path, model):
    label = {
        "today": "2026-06-15",
        "symbols": ["AAPL"],
        "start": None,
        "end": None,
        "topics": ["quote"],
        "outcome": "answer",
    }
    questions = ["Apple's price", "Nike's price", "The iPhone maker's price", "Apple's price"]
    (tmp_path / "cases.jsonl").write_text(
        "\n".join(json.dumps(label | {"id": str(n), "question": text}) for n, text in enumerate(questions))
    )
    model.replies = [plan(periods=[], topics=["quote"])]
    arguments = ["--cases", tmp_path / "cases.jsonl", "--provider", "mock", "--provider", "openai", "--critic", "both"]
    rules, _, plain, checked = evaluate(capsys, *arguments)["planners"]
    assert (rules["accuracy"], rules["silent_errors"], rules["needless_clarifications"]) == (0.5, 0.25, 0.25)
    assert rules["interval"] == pytest.approx([0.15, 0.85], abs=0.001) and "NKE" in rules["misses"][0]["reason"]
    assert (plain["accuracy"], plain["input_tokens"], checked["input_tokens"]) == (0.75, 4000, 8000) and plain[
        "cost_usd"
    ] > 0
    assert run_eval.main(list(map(str, arguments))) == 0 and "openai, critic on" in capsys.readouterr().out
