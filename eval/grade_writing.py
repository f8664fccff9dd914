"""Grades each provider's writing on the sample data. The rules plan, so that every provider has the same facts."""

import asyncio
import json
import math
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tieout.domain.errors import TieoutError
from tieout.domain.report import Report
from tieout.llm.providers import MOCK
from tieout.research import orchestrator
from tieout.research.prose.author import Author
from tieout.research.researcher import Ask, Researcher
from tieout.settings import SAMPLE_FOLDER, Settings
from tieout.trace import Trace

QUESTIONS = Path(__file__).with_name("writing_questions.txt")
ROWS: dict[str, Callable[[dict[str, Any]], object]] = {
    "": lambda run: run["provider"],
    "questions": lambda run: run["questions"],
    "written by the model": lambda run: run["accepted"],
    "claims in first drafts": lambda run: run["first_claims"],
    "  unsupported": lambda run: run["first_unsupported"],
    "repairs": lambda run: run["repairs"],
    "fallbacks": lambda run: len(run["fallbacks"]),
    "reports that pass": lambda run: run["passed"],
    "ms to write: median, p95": lambda run: f"{run['median_ms']:,.1f}, {run['p95_ms']:,.1f}",
    "tokens in, out": lambda run: f"{run['input_tokens']:,}, {run['output_tokens']:,}",
    "cost": lambda run: "unknown" if run["cost_usd"] is None else f"${run['cost_usd']:.4f}",
}


async def grade(questions: list[str], provider: str) -> dict[str, Any]:
    reports = []
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings.load(SAMPLE_FOLDER).replace(
            mcp="inprocess", output=Path(folder), model_writes=True, judge=False
        )
        async with Researcher(settings) as researcher:
            if provider != MOCK:
                await researcher.planner.model(provider)  # a missing key is an error, and the SDK's import is not timed
            author = Author(provider, settings, researcher.planner.model)
            for question in questions:
                request = await researcher.plan(Ask(question, provider=MOCK))
                reports.append((await orchestrator.run(request, researcher.client, settings, Trace(), author)).report)
    return _scores(reports, provider)


def _scores(reports: list[Report], provider: str) -> dict[str, Any]:
    attempts = [report.writing for report in reports if report.writing]
    calls = [step for report in reports for step in report.trace if step.kind == "model"]
    times = sorted(sum(step.duration_ms for step in report.trace if step.kind == "writer") for report in reports)
    costs = [step.cost_usd for step in calls]
    return {
        "provider": provider,
        "questions": len(reports),
        "accepted": sum(each.accepted for each in attempts),
        "first_claims": sum(each.first_claims for each in attempts),
        "first_unsupported": sum(each.first_unsupported for each in attempts),
        "repairs": sum(each.repaired for each in attempts),
        "fallbacks": [
            {"question": report.extracted_request.question, "reason": report.warnings[-1]}
            for report in reports
            if report.writing and not report.writing.accepted
        ],
        "passed": sum(report.check.passed for report in reports),
        "median_ms": statistics.median(times),
        "p95_ms": times[math.ceil(0.95 * len(times)) - 1],
        "input_tokens": sum(step.input_tokens or 0 for step in calls),
        "output_tokens": sum(step.output_tokens or 0 for step in calls),
        "cost_usd": None if None in costs else sum(filter(None, costs)),
    }


def main(providers: list[str], as_json: bool, verbose: bool) -> int:
    questions = QUESTIONS.read_text(encoding="utf-8").splitlines()
    try:
        runs = [asyncio.run(grade(questions, provider)) for provider in providers]
    except TieoutError as error:
        print(error, file=sys.stderr)
        return 2
    if as_json:
        print(json.dumps({"writers": runs}, indent=2))
        return 0
    for label, cell in ROWS.items():
        print(f"{label:<26}" + "".join(f"{cell(run)!s:>24}" for run in runs))
    for run in runs:
        for each in run["fallbacks"][: None if verbose else 5]:
            print(f"\n{run['provider']}: {each['question']!a}\n    {each['reason']}")
    return 0
