"""The eval's graders, and the product's marks on the cases that are shipped."""

import json

import pytest

import build_answers
import run_eval
from answers import OWN_ANSWERS, AnswerCase, grade_of
from support.data import RECORDINGS, needs_recordings
from support.models import plan
from tieout.settings import SAMPLE_FOLDER

CASE = {"id": "1", "family": "plain", "as_of": "2013-03-01", "turns": ["Apple's return in 2012"]}
WINNER = {"first": ["Apple", "AAPL"], "others": ["Microsoft"]}
SCREEN = {"names": [["Apple"]], "others": ["Microsoft"]}


def evaluate(capsys, *arguments):
    assert run_eval.main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def written(folder, cases):
    (folder / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    return folder / "cases.jsonl"


@pytest.mark.parametrize(
    ("due", "right", "wrong"),
    [
        ({"figures": [[0.3071]]}, "It rose 30.7%.", "It rose 30.9%."),
        ({"figures": [[0.3071]]}, "It had +30.7%.", "It had -30.7%."),
        ({"figures": [[-2.54e9]]}, "Its debt fell by $2.54 billion.", "Its debt rose by $2.54 billion."),
        ({"figures": [[4.4e12]]}, "It is worth $4.40 trillion.", "It is worth $4 trillion."),
        ({"figures": [[0.012]]}, "It gained 120 basis points.", "It gained 120 percentage points."),
        ({"figures": [[31]]}, "Its P/E was 31.0.", "Its P/E was 12.0 on 31 December 2012."),
        ({"figures": [[5, 6], [7]]}, "They are 6.0 and 7.0.", "They are 5.0 and 6.0."),
        ({"figures": [[7]]}, "Apple Inc. Class A is one. It has 7.0.", "Here is one. Here is two. It has 7.0."),
        ({"yes_no": "No"}, "No. It fell.", "Nothing fell."),
        (WINNER, "AAPL beat Microsoft.", "Microsoft beat Apple."),
        (SCREEN, "Apple passes. Microsoft does not.", "Apple and Microsoft pass."),
    ],
)
def test_an_answer_is_right_only_if_its_opening_gives_what_is_due(due, right, wrong):
    case = AnswerCase(**CASE, **due)
    assert [grade_of(case, True, each)[0] for each in (right, wrong)] == ["right", "wrong"]
    assert grade_of(case, False, right)[0] == "declined"


def test_where_no_answer_is_due_any_is_wrong():
    case = AnswerCase(**CASE, decline=True)
    assert [grade_of(case, each, "Text.")[0] for each in (False, True)] == ["right", "wrong"]


def test_the_shipped_cases_are_what_the_script_works_out():
    assert OWN_ANSWERS.read_text(encoding="utf-8").splitlines() == build_answers.lines()


def test_no_shipped_case_is_answered_wrongly_and_few_are_declined(capsys):
    (run,) = evaluate(capsys)["answers"]
    assert [each for each in run["misses"] if each["grade"] == "wrong"] == []
    assert run["all"]["cases"] >= 80 and run["all"]["right"]["share"] >= 0.95


def test_answers_are_counted_by_family_with_intervals(capsys, tmp_path):
    cases = [
        CASE | {"figures": [[0.3257]]},
        CASE | {"figures": [[0.5]]},
        CASE | {"family": "other", "turns": ["Zorblax's return"], "figures": [[0.5]]},
    ]
    arguments = ["--cases", str(written(tmp_path, cases)), "--data", str(SAMPLE_FOLDER)]
    (run,) = evaluate(capsys, *arguments)["answers"]
    assert [run["all"][each]["count"] for each in ("right", "declined", "wrong")] == [1, 1, 1]
    assert run["families"]["plain"]["right"]["interval"] == pytest.approx([0.095, 0.905], abs=0.001)
    assert run_eval.main([*arguments, "--family", "plain"]) == 0
    shown = capsys.readouterr().out
    assert "wrong, it lacks 0.5" in shown and "other" not in shown


def test_a_case_that_expects_nothing_is_refused_with_its_line(tmp_path):
    with pytest.raises(SystemExit, match=r"line 1: .*expects nothing"):
        run_eval.main(["--cases", str(written(tmp_path, [CASE]))])


def test_the_planner_and_the_critic_meet_their_targets_on_our_own_cases(capsys):
    results = evaluate(capsys, "--plans")
    assert results["planners"][0]["cases"] >= 150 and results["planners"][0]["accuracy"] >= 0.95
    assert results["critic"]["faults"] >= 500 and results["critic"]["caught"] >= 0.99


@needs_recordings
def test_the_planner_meets_its_targets_on_the_recorded_questions(capsys):
    (run,) = evaluate(capsys, "--cases", RECORDINGS / "questions" / "dev.jsonl")["planners"]
    assert run["accuracy"] >= 0.95 and run["topics_a_plan"] <= 1.5


def test_each_kind_of_miss_in_a_plan_is_counted_side_by_side(capsys, tmp_path, model):
    label = {"today": "2026-06-15", "symbols": ["AAPL"], "start": None, "end": None, "topics": ["quote"]}
    questions = ["Apple's price", "Nike's price", "Price of the Cupertino giant's stock", "Apple's price"]
    path = written(tmp_path, (label | {"id": each, "question": each, "outcome": "answer"} for each in questions))
    model.replies = [plan("quote(AAPL)")]
    arguments = ["--cases", path, "--provider", "mock", "--provider", "openai", "--critic", "both"]
    rules, _, plain, checked = evaluate(capsys, *arguments)["planners"]
    assert (rules["accuracy"], rules["silent_errors"], rules["needless_clarifications"]) == (0.5, 0.25, 0.25)
    assert rules["interval"] == pytest.approx([0.15, 0.85], abs=0.001) and "NKE" in rules["misses"][0]["reason"]
    assert (plain["accuracy"], plain["input_tokens"], checked["input_tokens"]) == (0.75, 4000, 8000)
    assert plain["cost_usd"] > 0
    assert run_eval.main(list(map(str, arguments))) == 0 and "openai, critic on" in capsys.readouterr().out
