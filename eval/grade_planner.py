"""Grades one provider's plans."""

import statistics
import sys
import time
from typing import Any

from cases import FIELDS, Case, Score, interval, is_of_the_setup, score
from tieout.domain.limits import checked_question
from tieout.domain.report import Step
from tieout.english.reader import NOTHING_HELD, read
from tieout.planner import rules
from tieout.planner.planner import Planned, Planner
from tieout.settings import Settings
from tieout.trace import Trace


async def grade(cases: list[Case], provider: str, critic: bool) -> dict[str, Any]:
    """No source is asked: names are resolved by the built-in directory alone."""
    planner = Planner(Settings.load().replace(critic=critic))
    scores, plans, seconds, calls = list[Score](), list[Planned | None](), list[float](), list[Step]()
    rules.plan("Load the directory for Aple", cases[0].today)
    try:
        for number, case in enumerate(cases, 1):
            read.cache_clear()
            trace, started = Trace(), time.perf_counter()
            try:
                planned = await planner.plan(
                    checked_question(case.question), case.today, NOTHING_HELD, provider, None, trace
                )
            except Exception as error:  # a crash is a miss, and must not hide the other cases
                if is_of_the_setup(error):
                    raise
                plans.append(None)
                scores.append(Score({"outcome": f"crashed: {error!r}"}, ("outcome",), False, False))
            else:
                plans.append(planned)
                scores.append(score(case, planned.request))
            seconds.append(time.perf_counter() - started)
            calls += [step for step in trace.steps if step.kind == "model"]
            if sys.stderr.isatty():
                print(f"\r{provider}: {number}/{len(cases)}", end="\r", file=sys.stderr)
    finally:
        await planner.close()
    return (
        {"provider": provider, "critic": "on" if critic else "off"}
        | _summary(cases, scores, plans)
        | _costs(seconds, calls)
    )


def _summary(cases: list[Case], scores: list[Score], plans: list[Planned | None]) -> dict[str, Any]:
    total, right = len(cases), sum(each.right for each in scores)
    answers = [plan.request for plan in plans if plan and plan.request.outcome == "answer"]
    graded = {name: [name not in each.misses for each in scores if name in each.graded] for name in FIELDS}
    # After a fallback the plan is the rules', so it is no credit to the model.
    unaided = sum(
        bool(plan and not plan.fell_back and score(case, plan.before_critic).right)
        for case, plan in zip(cases, plans, strict=True)
    )
    return {
        "cases": total,
        "accuracy": right / total,
        "interval": interval(right, total),
        "accuracy_before_critic": unaided / total,
        "fields": {name: statistics.fmean(marks) if marks else None for name, marks in graded.items()},
        "silent_errors": sum(each.silent for each in scores) / total,
        "needless_clarifications": sum(each.needless for each in scores) / total,
        "topics_a_plan": statistics.fmean(len(each.topics) for each in answers) if answers else None,
        "fallbacks": sum(bool(plan and plan.fell_back) for plan in plans),
        "crashes": plans.count(None),
        "misses": [
            {"id": case.id, "question": case.question, "reason": _reason(each)}
            for case, each in zip(cases, scores, strict=True)
            if not each.right
        ],
    }


def _reason(each: Score) -> str:
    shown = ["outcome"] if "outcome" in each.misses else list(each.misses)
    return "; ".join(f"{name}: {each.misses[name]}" for name in shown)


def _costs(seconds: list[float], calls: list[Step]) -> dict[str, Any]:
    answered = [call for call in calls if call.outcome == "ok" or call.input_tokens is not None]
    return {
        "median_ms": statistics.median(seconds) * 1000,
        "p95_ms": sorted(seconds)[int(0.95 * (len(seconds) - 1))] * 1000,
        "model_calls": len(calls),
        "input_tokens": sum(call.input_tokens or 0 for call in calls),
        "output_tokens": sum(call.output_tokens or 0 for call in calls),
        "cost_usd": None
        if any(call.cost_usd is None for call in answered)
        else sum(call.cost_usd or 0 for call in answered),
    }
