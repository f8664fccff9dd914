"""Grades the checker on labelled texts, beside the rule that passes a number if it occurs anywhere among the facts."""

import json
from datetime import date
from pathlib import Path
from typing import Any

import tieout
from tieout.domain.facts import Fact
from tieout.english.reader import read
from tieout.english.spans import Figure

OWN_CASES = Path(__file__).with_name("claims.jsonl")
RECORDINGS = Path(__file__).resolve().parents[2] / "shared" / "data"
Case = dict[str, Any]
# Each is a share of the texts with these labels: those that passed, or those with a contradicted claim.
SCORES = {
    "wrongly passed": (("false", "unverifiable"), "passed"),
    "false alarms": (("true",), "alarmed"),
    "caught": (("false",), "alarmed"),
    "proved": (("true",), "proved"),
}


def matches_any_number(case: Case, facts: list[Fact]) -> dict[str, bool]:
    """The baseline is given all that the checker fetched for the text, as a tool's output would hold it."""
    figures = read(case["text"].replace("*", ""), date.fromisoformat(case["as_of"]), mend_slips=False).all(Figure)
    values = [abs(fact.number) for fact in facts if fact.unit != "date"]
    found = [any(abs(abs(each.value) - value) < each.step for value in values) for each in figures]
    return {"passed": all(found), "alarmed": not all(found), "proved": bool(found) and all(found)}


def grade(path: Path, data: Path) -> dict[str, Any]:
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    outcomes: dict[str, list[dict[str, bool]]] = {"checker": [], "any number": []}
    misses = []
    for case in cases:
        check = tieout.check(case["text"], as_of=case["as_of"], data=data)
        alarmed = any(claim.verdict == "contradicted" for claim in check.claims)
        passed = check.status in ("passed", "no_claims")
        outcomes["checker"].append({"passed": passed, "alarmed": alarmed, "proved": check.passed})
        outcomes["any number"].append(matches_any_number(case, check.facts))
        if not {"true": check.passed, "false": alarmed, "unverifiable": not passed and not alarmed}[case["label"]]:
            claims = [f"{claim.text}: {claim.verdict}. {claim.reason}" for claim in check.claims]
            misses.append({"id": case["id"], "label": case["label"], "text": case["text"], "claims": claims})
    return {
        "texts": len(cases),
        "scores": {name: _scores(cases, each) for name, each in outcomes.items()},
        "misses": misses,
    }


def _scores(cases: list[Case], outcomes: list[dict[str, bool]]) -> dict[str, tuple[int, int]]:
    counted = {
        name: [outcome[key] for case, outcome in zip(cases, outcomes, strict=True) if case["label"] in labels]
        for name, (labels, key) in SCORES.items()
    }
    return {name: (sum(each), len(each)) for name, each in counted.items()}


def describe(results: dict[str, Any], verbose: bool) -> str:
    lines = [f"{results['texts']} texts".ljust(16) + "".join(f"{name:>20}" for name in results["scores"])]
    for score in SCORES:
        cells = (
            f"{hits / max(among, 1):.1%} ({hits}/{among})"
            for hits, among in (each[score] for each in results["scores"].values())
        )
        lines.append(f"{score:<16}" + "".join(f"{cell:>20}" for cell in cells))
    for miss in results["misses"] if verbose else ():
        lines += [f"{miss['id']} ({miss['label']}) {miss['text']!r}", *(f"    {claim}" for claim in miss["claims"])]
    return "\n".join(lines)
