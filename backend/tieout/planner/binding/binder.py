"""The way in, and the steps that call one another."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from tieout.domain.formula.nodes import Node
from tieout.domain.meaning import Phrase
from tieout.planner.binding import comparisons, figures, leaves, questions, rankings
from tieout.planner.binding.loops import Bound


@dataclass(frozen=True)
class Binder:
    today: date
    members: Callable[[Phrase], Node]  # the symbol or the list that a phrase's subjects are

    def formulas(self, phrase: Phrase) -> list[Node]:
        return questions.formulas(self, phrase)

    def figure(self, phrase: Phrase, bound: Bound, in_arithmetic: bool = False) -> Node:
        return figures.figure(self, phrase, bound, in_arithmetic)

    def pick(self, phrase: Phrase, bound: Bound) -> Node:
        return rankings.pick(self, phrase, bound)

    def verdict(self, phrase: Phrase, bound: Bound) -> Node:
        return comparisons.verdict(self, phrase, bound)

    def truth(self, phrase: Phrase, bound: Bound) -> Node:
        return comparisons.truth(self, phrase, bound)

    def subject(self, phrase: Phrase, bound: Bound) -> Node:
        return leaves.subject_of(self, phrase, bound)
