"""The one vocabulary: each metric's name, label, words, unit and method, from the TOML files in this folder."""

import difflib
import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from tieout.domain.errors import InvalidRequest
from tieout.domain.facts import FactUnit
from tieout.domain.request import Topic

RETURNS = frozenset({"total_return", "price_return"})


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    unit: FactUnit
    topic: Topic
    words: list[str] = field(default_factory=list)
    scope: Literal["day", "window"] = "window"
    column: str | None = None  # read straight from this column of the day's bar, or...
    method: str | None = None  # ...computed by this registered method from...
    inputs: list[str] = field(default_factory=list)  # ...these series (see tools/inputs.py) and other metrics
    formula: str | None = None
    phrase: str | None = None  # how a sentence gives the value; by default "a LABEL of {}"
    signed: bool = False  # printed with its plus sign
    digits: int | None = None
    by_size: bool = False  # a loss: the "biggest" is the most negative
    better: Literal["highest", "lowest"] = "highest"
    comparatives: list[str] = field(default_factory=list)  # the writer's words for "lower than" and "higher than"
    dated_by: str | None = None  # the metric that holds the day on which this one was set
    is_a_close: bool = False  # one day's close, so that it can be given as it traded too
    shown_with: list[str] = field(default_factory=list)
    stand_in: str | None = None  # given instead where this one is withheld
    over_a_year: bool = False
    default_length: int | None = None  # an indicator whose name takes a length, as in sma_50

    @property
    def relative(self) -> bool:
        """It sets one symbol against another."""
        return "pair" in self.inputs or "like_pair" in self.inputs

    def size(self, value: float) -> float:
        return abs(value) if self.by_size else value


@cache
def metrics() -> dict[str, Metric]:
    found = {}
    for path in sorted(Path(__file__).parent.glob("*.toml")):
        for name, entry in tomllib.loads(path.read_text(encoding="utf-8")).items():
            found[name] = Metric(name=name, **entry)
    return found


def metric(name: str) -> Metric:
    known = metrics()
    if name in known:
        return known[name]
    if (
        (match := re.fullmatch(r"([a-z_]+)_[1-9]\d{0,3}", name))
        and match[1] in known
        and known[match[1]].default_length
    ):
        return known[match[1]]
    close = difflib.get_close_matches(name[:40], computed(), n=3)
    hint = f"Did you mean {' or '.join(close)}? " if close else ""
    raise InvalidRequest("bad_metric", f"{name!a:.40} is not a metric. {hint}The metrics are: {', '.join(computed())}.")


def computed() -> list[str]:
    """The metrics that the evaluator can give. The others are known by name, so that they are never misread."""
    return [name for name, entry in metrics().items() if entry.column or entry.method]
