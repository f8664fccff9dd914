"""Labelled questions, and how a plan is scored against one."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from tieout.domain.errors import TieoutError
from tieout.domain.request import AnalysisRequest, Outcome, Topic

OWN_CASES = Path(__file__).with_name("questions.jsonl")
Labelled = TypeVar("Labelled", bound=BaseModel)
FIELDS = ("outcome", "symbols", "dates", "topics")


class Case(BaseModel):
    id: str
    question: str
    today: date
    symbols: list[str]  # "GOOGL|GOOG" accepts either
    start: date | None
    end: date | None
    topics: list[Topic]
    outcome: Outcome


def lines_of(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise SystemExit(f"{path} cannot be read ({error}). Give a UTF-8 file with one JSON case a line.") from None


def load(path: Path, kind: type[Labelled]) -> list[Labelled]:
    cases = []
    for number, line in enumerate(lines_of(path), 1):
        try:
            cases += [kind.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            raise SystemExit(f"{path}, line {number}: {fault['msg']} {list(fault['loc'])}. See docs/eval.md.") from None
    if not cases:
        raise SystemExit(f"{path} holds no cases.")
    return cases


@dataclass(frozen=True)
class Score:
    misses: dict[str, str]  # by field, the reason
    graded: tuple[str, ...]
    silent: bool  # a wrong plan given as an answer
    needless: bool  # a question back, where an answer was due

    @property
    def right(self) -> bool:
        return not self.misses


def score(case: Case, plan: AnalysisRequest) -> Score:
    """A case that is due an answer and gets none misses every field."""
    wanted = [symbol.split("|") for symbol in case.symbols]
    same_symbols = len(plan.tickers) == len(wanted) and all(set(choices) & set(plan.tickers) for choices in wanted)
    same_dates = case.start in (None, plan.start_date) and case.end in (None, plan.end_date)
    checks = {
        "outcome": (plan.outcome == case.outcome, f"{plan.outcome} ({plan.reason}), not {case.outcome}"),
        "symbols": (same_symbols, f"{plan.tickers}, not {case.symbols}"),
        "dates": (same_dates, f"{plan.start_date}..{plan.end_date}, not {case.start}..{case.end}"),
        "topics": (set(case.topics) <= set(plan.topics), f"{plan.topics} lacks one of {case.topics}"),
    }
    graded = tuple(
        name
        for name in FIELDS
        if name == "outcome" or (case.outcome == "answer" and (name != "dates" or case.start or case.end))
    )
    misses = {name: checks[name][1] for name in graded if not checks[name][0] or plan.outcome != case.outcome}
    return Score(
        misses,
        graded,
        bool(misses) and plan.outcome == "answer",
        case.outcome == "answer" and plan.outcome == "clarify",
    )


def is_of_the_setup(error: Exception) -> bool:
    """It would fail every case alike, and says nothing of any."""
    return isinstance(error, TieoutError) and error.code.startswith(("key_", "bad_setting"))


def interval(right: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval."""
    z, share = 1.96, right / total
    centre, spread = share + z * z / (2 * total), z * (share * (1 - share) / total + z * z / (4 * total * total)) ** 0.5
    return max(0.0, (centre - spread) / (1 + z * z / total)), min(1.0, (centre + spread) / (1 + z * z / total))
