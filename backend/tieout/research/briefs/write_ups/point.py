"""One point of the bull or the bear case."""

from dataclasses import dataclass

from tieout.domain.facts import Fact

FAST_GROWTH = 0.08


@dataclass(frozen=True)
class Point:
    is_bullish: bool
    theme: str  # it opens the point, and the summary names it
    facts: list[Fact]
    evidence: str = ""  # of the first fact's period, where the facts are not simply stated
