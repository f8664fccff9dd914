"""Grades whole answers, or one part of the product. docs/eval.md explains each figure."""

import argparse
import asyncio
import importlib.util
import json
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"


ROWS: dict[str, Callable[[dict[str, Any]], object]] = {
    "cases": lambda run: run["cases"],
    "whole case right": lambda run: percent(run["accuracy"]),
    "  95% interval": lambda run: "-".join(map(percent, run["interval"])),
    "  before the critic": lambda run: percent(run["accuracy_before_critic"]),
    "outcome": lambda run: percent(run["fields"]["outcome"]),
    "symbols": lambda run: percent(run["fields"]["symbols"]),
    "dates": lambda run: percent(run["fields"]["dates"]),
    "topics": lambda run: percent(run["fields"]["topics"]),
    "silent errors": lambda run: percent(run["silent_errors"]),
    "needless clarifications": lambda run: percent(run["needless_clarifications"]),
    "topics a plan": lambda run: "n/a" if run["topics_a_plan"] is None else f"{run['topics_a_plan']:.2f}",
    "fallbacks, crashes": lambda run: f"{run['fallbacks']}, {run['crashes']}",
    "ms a plan: median, p95": lambda run: f"{run['median_ms']:,.1f}, {run['p95_ms']:,.1f}",
    "tokens in, out": lambda run: f"{run['input_tokens']:,}, {run['output_tokens']:,}",
    "cost": lambda run: "unknown" if run["cost_usd"] is None else f"${run['cost_usd']:.4f}",
}


def print_results(results: dict[str, Any], verbose: bool) -> None:
    runs, critic = results["planners"], results["critic"]
    titles = [f"{run['provider']}, critic {run['critic']}" for run in runs]
    for label, cells in (("", titles), *((label, map(cell, runs)) for label, cell in ROWS.items())):
        print(f"{label:<26}" + "".join(f"{cell!s:>24}" for cell in cells))
    by_kind = ", ".join(f"{kind} {percent(share)}" for kind, share in critic["caught_by_kind"].items())
    print(f"\nRule critic, {critic['faults']} faults put in: caught {percent(critic['caught'])}\n  {by_kind}")
    print(f"Rule critic, {critic['sound_plans']} of the rules' own plans: refused {percent(critic['refused'])}")
    for title, misses in (
        *zip(titles, (run["misses"] for run in runs), strict=True),
        ("rule critic", critic["misses"]),
    ):
        shown = misses if verbose else misses[:5]
        if misses:
            print(f"\nMisses of {title}:")
        for miss in shown:
            print(f"  {miss['id']} {miss['question']!a}\n      {miss['reason']}")
        if len(shown) < len(misses):
            print(f"  and {len(misses) - len(shown)} more; --verbose lists all")


def run_claims(arguments: argparse.Namespace) -> int:
    import grade_checker

    if not (data := arguments.data or grade_checker.RECORDINGS).is_dir():
        sys.exit(f"The texts are about the recordings, and {data} is absent. Name a data folder with --data.")
    results = grade_checker.grade(Path(arguments.claims or grade_checker.OWN_CASES), data)
    print(json.dumps(results, indent=2) if arguments.json else grade_checker.describe(results, arguments.verbose))
    return 0


def _downloaded_model() -> Path:
    from tieout.settings import Settings
    from tieout.sources import search_model

    search_model.fetch(home := Settings.load().home)
    return search_model.folder_in(home)


def run_search(arguments: argparse.Namespace) -> int:
    import grade_search
    from tieout.domain.errors import TieoutError
    from tieout.sources.documents import Embedder

    try:
        embedder = Embedder(arguments.model or _downloaded_model()) if arguments.search == "embeddings" else None
    except TieoutError as error:
        print(error, file=sys.stderr)
        return 2
    results = grade_search.grade(grade_search.load(), embedder=embedder)
    print(json.dumps(results, indent=2) if arguments.json else grade_search.describe(results, arguments.verbose))
    return 0


def run_plans(arguments: argparse.Namespace) -> int:
    import cases
    import grade_critic
    import grade_planner

    labelled = cases.load(arguments.cases or cases.OWN_CASES, cases.Case)
    passes = {"on": [True], "off": [False], "both": [False, True]}[arguments.critic or "off"]
    runs = [
        asyncio.run(grade_planner.grade(labelled, name, critic)) for name in arguments.provider for critic in passes
    ]
    results = {
        "planners": runs,
        "critic": grade_critic.grade([(each.id, each.question, each.today) for each in labelled]),
    }
    if arguments.json:
        print(json.dumps(results, indent=2))
    else:
        print_results(results, arguments.verbose)
    return 0


def run_answers(arguments: argparse.Namespace) -> int:
    import cases
    import grade_answers
    from answers import OWN_ANSWERS, AnswerCase

    path = arguments.cases or OWN_ANSWERS
    labelled = cases.load(path, AnswerCase)
    families = dict.fromkeys(each.family for each in labelled)
    if unknown := [each for each in arguments.family if each not in families]:
        sys.exit(f"{path} has no family {unknown[0]}. It has: {', '.join(families)}.")
    chosen = [each for each in labelled if each.family in (arguments.family or families)]
    runs = [
        grade_answers.grade(chosen, name, path.resolve().parent.parent, arguments.data) for name in arguments.provider
    ]
    tables = (grade_answers.describe(run, arguments.verbose) for run in runs)
    print(json.dumps({"answers": runs}, indent=2) if arguments.json else "\n\n".join(tables))
    return 0


def asks_for_plans(arguments: argparse.Namespace) -> bool:
    """A file's cases say what they grade: only those of whole answers have turns."""
    import cases

    has_no_turns = arguments.cases and not any('"turns"' in each for each in cases.lines_of(arguments.cases))
    return bool(arguments.plans or arguments.critic or has_no_turns)


def main(argv: list[str] | None = None) -> int:
    import grade_writing
    from tieout.domain.errors import TieoutError
    from tieout.llm.providers import MOCK, NAMES

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--provider", action="append", choices=NAMES, help="may be repeated (default: mock)")
    parser.add_argument("--cases", type=Path, metavar="FILE", help="of whole answers, or of plans")
    parser.add_argument("--family", action="append", default=[], help="only these answers; may be repeated")
    parser.add_argument("--data", type=Path, metavar="DIR", help="the data folder for --claims, or for answers")
    parser.add_argument("--plans", action="store_true", help="grade plans and the critic instead")
    parser.add_argument("--critic", choices=("on", "off", "both"), help="its model pass; implies --plans")
    parser.add_argument(
        "--search", nargs="?", const="keywords", choices=("keywords", "embeddings"), help="grade filing search instead"
    )
    parser.add_argument("--model", type=Path, metavar="FOLDER", help="the embedding model (default: Tieout's own)")
    parser.add_argument("--claims", nargs="?", const="", metavar="FILE", help="grade the checker instead")
    parser.add_argument("--writing", action="store_true", help="grade each provider's writing instead")
    parser.add_argument("--verbose", action="store_true", help="list every miss")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args(argv)
    arguments.provider = arguments.provider or [MOCK]
    if arguments.claims is not None:
        return run_claims(arguments)
    if arguments.search:
        return run_search(arguments)
    if arguments.writing:
        return grade_writing.main(arguments.provider, arguments.json, arguments.verbose)
    try:
        return run_plans(arguments) if asks_for_plans(arguments) else run_answers(arguments)
    except TieoutError as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    if importlib.util.find_spec("tieout") is None:
        environment = runpy.run_path(str(Path(__file__).resolve().parent.parent / "scripts" / "environment.py"))
        environment["run_python"]([__file__, *sys.argv[1:]])
    sys.exit(main())
