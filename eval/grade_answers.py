"""Grades whole answers, as `tieout.ask` gives them."""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any, get_args
from unittest.mock import patch

import tieout
from answers import AnswerCase, Grade, grade_of, opening_of
from cases import interval, is_of_the_setup

GRADES: tuple[Grade, ...] = get_args(Grade)


def grade(cases: list[AnswerCase], provider: str, root: Path, data: Path | None = None) -> dict[str, Any]:
    """A case's files are under `root`. `data` is the folder for those that name none."""
    marks = []
    # The runs and their charts are kept out of the user's own store.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        own = {"TIEOUT_HOME": scratch, "TIEOUT_OUTPUT": scratch, "TIEOUT_DATABASE_URL": "", "TIEOUT_REDIS_URL": ""}
        with patch.dict(os.environ, own):
            for number, case in enumerate(cases, 1):
                marks.append(_marked(case, provider, root, root / case.data if case.data else data or root))
                if sys.stderr.isatty():
                    print(f"{provider}: {number}/{len(cases)}", end="\r", file=sys.stderr)
    families = dict.fromkeys(each["family"] for each in marks)
    return {
        "provider": provider,
        "families": {name: _shares([each for each in marks if each["family"] == name]) for name in families},
        "all": _shares(marks),
        "misses": sorted(
            (each for each in marks if each["grade"] != "right"), key=lambda each: each["grade"] != "wrong"
        ),
    }


def _marked(case: AnswerCase, provider: str, root: Path, data: Path) -> dict[str, str]:
    mark = {"id": case.id, "family": case.family, "question": " // ".join(case.turns)}
    holdings, report = root / case.holdings if case.holdings else None, None
    try:
        for turn in case.turns:
            report = tieout.ask(turn, as_of=case.as_of, data=data, provider=provider, follows=report, holdings=holdings)
    except Exception as error:  # it must not hide the other cases
        if is_of_the_setup(error):
            raise
        if isinstance(error, tieout.TieoutError):
            return mark | {"grade": grade_of(case, False, "")[0], "reason": error.code, "opening": error.message}
        return mark | {"grade": "wrong", "reason": "it crashed", "opening": repr(error)}
    assert report
    given, reason = grade_of(case, report.success, report.summary)
    return mark | {"grade": given, "reason": reason, "opening": opening_of(report.summary)}


def _shares(marks: list[dict[str, str]]) -> dict[str, Any]:
    counts, total = Counter(each["grade"] for each in marks), len(marks)
    return {"cases": total} | {
        name: {"count": counts[name], "share": counts[name] / total, "interval": interval(counts[name], total)}
        for name in GRADES
    }


def describe(run: dict[str, Any], verbose: bool) -> str:
    lines = [f"{run['provider']:<14}{'cases':>6}" + "".join(f"{f'{name} (95% interval)':>26}" for name in GRADES)]
    for family, row in (*run["families"].items(), ("all", run["all"])):
        cells = ("{:.1%} ({:.0%} to {:.0%})".format(row[name]["share"], *row[name]["interval"]) for name in GRADES)
        lines.append(f"{family:<14}{row['cases']:>6}" + "".join(f"{cell:>26}" for cell in cells))
    shown = run["misses"][: None if verbose else 5]
    for each in shown:
        lines.append(f"\n{each['id']} {each['question']!a}\n    {each['grade']}, {each['reason']}: {each['opening']!a}")
    if len(shown) < len(run["misses"]):
        lines.append(f"\nand {len(run['misses']) - len(shown)} more; --verbose lists all")
    return "\n".join(lines)
