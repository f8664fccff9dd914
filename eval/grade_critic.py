"""Grades the critic's rule pass, on labelled plans with one fault put in and on labelled plans left correct."""

import random
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from cases import Case, score
from tieout.domain.periods import months_before
from tieout.domain.request import AnalysisRequest
from tieout.english.reader import NOTHING_HELD
from tieout.planner import critic, mock
from tieout.planner.question import Question
from tieout.planner.settle import set_periods

STRANGERS = ("INTC", "NKE", "PFE", "CSCO", "HON", "SBUX", "DUK", "TXN", "UNP", "GILD")


def labelled_plan(case: Case, chance: random.Random) -> AnalysisRequest:
    """From the label alone, so that the mock's own mistakes are not in it."""
    tickers = [chance.choice(symbol.split("|")) for symbol in case.symbols]
    request = AnalysisRequest(question=case.question, as_of=case.today, tickers=tickers, topics=case.topics)
    if case.start and case.end:
        set_periods(request, [f"on:{case.start}" if case.start == case.end else f"range:{case.start}..{case.end}"])
    return request


def with_one_fault(case: Case, plan: AnalysisRequest, chance: random.Random) -> Iterator[tuple[str, AnalysisRequest]]:
    def changed(**fields: Any) -> AnalysisRequest:
        return plan.model_copy(update=fields, deep=True)

    stranger = chance.choice([symbol for symbol in STRANGERS if symbol not in "|".join(case.symbols).split("|")])
    yield "added company", changed(tickers=[*plan.tickers, stranger])
    if plan.tickers:
        victim = chance.choice(plan.tickers)
        yield "swapped company", changed(tickers=[stranger if each == victim else each for each in plan.tickers])
        if len(plan.tickers) > 1:
            yield "dropped company", changed(tickers=[each for each in plan.tickers if each != victim])
    if case.start and case.end:
        a_year_early = f"range:{months_before(case.start, 12)}..{months_before(case.end, 12)}"
        too_long = f"range:{case.start - timedelta(days=chance.choice((7, 31, 92)))}..{case.end}"
        set_periods(faulty := changed(), chance.choice(([a_year_early], [too_long], [])))
        yield "wrong window", faulty


def grade(cases: list[Case]) -> dict[str, Any]:
    faults: dict[str, list[tuple[bool, bool]]] = {}
    correct, disturbed, warned, beyond_the_mock, misses = 0, 0, 0, 0, []
    for case in (case for case in cases if case.outcome == "answer"):
        chance, by_rules = random.Random(case.id), mock.plan(case.question, case.today)
        question = Question(case.question, by_rules.as_of or case.today, NOTHING_HELD)
        plan = labelled_plan(case, chance)
        for kind, faulty in with_one_fault(case, plan, chance):
            before = critic.review(plan.model_copy(deep=True), question, by_rules)
            # A finding that the correct plan draws too is no sign that the fault was seen.
            caught = any(finding not in before for finding in critic.review(faulty, question, by_rules))
            faults.setdefault(kind, []).append((caught, score(case, faulty).right))
            misses += [] if caught else [{"id": case.id, "question": case.question, "reason": f"missed: {kind}"}]
        findings = critic.review(plan, question, by_rules)
        spoilt = not score(case, plan).right
        correct, beyond_the_mock = correct + 1, beyond_the_mock + (not score(case, by_rules).right)
        disturbed, warned = disturbed + spoilt, warned + (bool(findings) and not spoilt)
        if findings:
            misses.append(
                {
                    "id": case.id,
                    "question": case.question,
                    "reason": f"{'disturbed' if spoilt else 'remarked'}: {findings[0].text}",
                }
            )
    every = [each for marks in faults.values() for each in marks]
    return {
        "faults": len(every),
        "caught": _share(sum(caught for caught, _ in every), len(every)),
        "mended": _share(sum(mended for _, mended in every), len(every)),
        "caught_by_kind": {
            kind: _share(sum(caught for caught, _ in marks), len(marks)) for kind, marks in faults.items()
        },
        "correct_plans": correct,
        "of_which_the_mock_gets_wrong": beyond_the_mock,
        "disturbed": _share(disturbed, correct),
        "remarked_on": _share(warned, correct),
        "misses": misses,
    }


def _share(count: int, total: int) -> float | None:
    return count / total if total else None
