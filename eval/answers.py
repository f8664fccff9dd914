"""Questions labelled with what their answer must say, and how an answer is held against one."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel, Field, model_validator

OWN_ANSWERS = Path(__file__).with_name("answers.jsonl")
Grade = Literal["right", "declined", "wrong"]
COARSEST = 0.05  # "$4 trillion" is 4.4 rounded, and still no answer

_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_NO_FIGURE = re.compile(
    rf"(?:\b\d\d? )?{_MONTH}(?: \d{{4}})?|(?<![$£€\d.,])\b(?:19|20)\d\d\b(?![.,]\d|%)|S&P 500|\b\d+-(?=[A-Za-z])"
)
_FIGURE = re.compile(
    r"(?<![\w.])(?P<sign>[-−+])?[A-Z]{0,3}[$£€¥]?(?P<whole>\d{1,3}(?:,\d{3})+|\d+)(?:\.(?P<decimals>\d+))?"
    r" ?(?P<unit>%|percent|points?|basis points?|thousand|million|billion|trillion)?"
)
_SCALES = {
    "%": 0.01, "percent": 0.01, "point": 0.01, "basis point": 1e-4,
    "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12,
}  # fmt: skip
_DOWNWARD = re.compile(
    r"\b(?:fell|fall|down|drop\w*|declin\w+|decreas\w+|lost|loss|less|lower|below|behind|trail\w*|shr[au]nk|narrow\w*"
    r"|drawdown|negative|smaller|fewer|worse)\b",
    re.I,
)
_SENTENCE_END = re.compile(r"(?<!\bInc)(?<!\bCorp)(?<!\bCo)(?<!\bLtd)(?<!\bU\.S)[.?!]\s+(?=[A-Z\d\"$])|\n+")


class AnswerCase(BaseModel):
    id: str
    family: str
    as_of: date
    turns: list[str] = Field(min_length=1)
    figures: list[list[float]] = []
    first: list[str] = []
    others: list[str] = []
    names: list[list[str]] = []
    yes_no: Literal["Yes", "No"] | None = None
    decline: bool = False
    data: str | None = None
    holdings: str | None = None

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if not (self.figures or self.first or self.others or self.names or self.yes_no or self.decline):
            raise ValueError("it expects nothing, so any answer would be right")
        return self


class Written(NamedTuple):
    value: float
    step: float  # of its last digit
    is_signed: bool


def opening_of(summary: str) -> str:
    """Its first two sentences. A bare Yes or No is not counted as one."""
    ends = [each.end() for each in _SENTENCE_END.finditer(summary) if summary[: each.start()] not in ("Yes", "No")]
    return summary[: ends[1]].strip() if ends[1:] else summary


def figures_in(text: str) -> Iterator[Written]:
    """A date is no figure."""
    for match in _FIGURE.finditer(_NO_FIGURE.sub(" ", text)):
        decimals, scale = match["decimals"] or "", _SCALES.get((match["unit"] or "").removesuffix("s"), 1)
        size = float(f"{match['whole'].replace(',', '')}.{decimals}") * scale
        yield Written(-size if match["sign"] in ("-", "−") else size, scale / 10 ** len(decimals), bool(match["sign"]))


def gives(opening: str, due: float) -> bool:
    """To the digits written. A fall may be written without its sign, beside a word that says so."""
    for written in figures_in(opening):
        falls = due < 0 and not written.is_signed and _DOWNWARD.search(opening)
        error = abs((-written.value if falls else written.value) - due)
        # A label is itself rounded, to five digits or more.
        if error <= written.step / 2 + abs(due) * 1e-4 and error <= max(abs(due) * COARSEST, 0.0005):
            return True
    return False


def _first_place(words: list[str], opening: str) -> int | None:
    found = (re.search(rf"(?<!\w){re.escape(each)}(?!\w)", opening, 0 if each.isupper() else re.I) for each in words)
    return min((each.start() for each in found if each), default=None)


def _misses(case: AnswerCase, opening: str) -> Iterator[str]:
    if case.yes_no and not re.match(rf"{case.yes_no}\b", opening):
        yield f"it does not open with {case.yes_no}"
    yield from (f"it lacks {each[0]:g}" for each in case.figures if not any(gives(opening, due) for due in each))
    yield from (f"it does not name {each[0]}" for each in case.names if _first_place(each, opening) is None)
    winner, loser = _first_place(case.first, opening), _first_place(case.others, opening)
    if case.first and (winner is None or (loser is not None and loser < winner)):
        yield f"{case.first[0]} does not come first"
    # A screen's second sentence may say who failed it.
    if not case.first and _first_place(case.others, _SENTENCE_END.split(opening)[0]) is not None:
        yield "it names one that does not pass"


def grade_of(case: AnswerCase, is_answered: bool, summary: str) -> tuple[Grade, str]:
    """With the reason, where it is not right."""
    if not is_answered:
        return ("right", "") if case.decline else ("declined", "an answer was due")
    misses = ["no answer was due"] if case.decline else list(_misses(case, opening_of(summary)))
    return ("wrong" if misses else "right"), "; ".join(misses)
