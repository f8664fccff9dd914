"""Loops over companies and periods. A figure is built for one of each, and says so when it meets a list."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tieout.domain.formula.nodes import Each, Name, Node, walk
from tieout.domain.meaning import Phrase
from tieout.planner.asking import GATHERS
from tieout.planner.binding.parts import parts_of
from tieout.planner.outcomes import clarify

if TYPE_CHECKING:
    from tieout.planner.binding.binder import Binder

Bound = dict[object, Node]  # the loop variable that stands for each list of companies or periods


class Several(Exception):
    """A figure was wanted of one company and one period, and the phrase has a list. Whoever can loop over it does."""

    def __init__(self, key: object, among: Node, of_time: bool) -> None:
        self.key, self.among, self.of_time = key, among, of_time

    def variable(self, bound: Bound) -> str:
        taken = {each.name for each in bound.values() if isinstance(each, Name)}
        return next(each for each in ("pqrtu" if self.of_time else "sbcde") if each not in taken)


def looped(build: Callable[[Bound], Node], bound: Bound) -> Node:
    loops: list[tuple[str, Node]] = []
    while True:
        try:
            body = build(bound)
        except Several as several:
            if len(loops) == 2 or (several.of_time and any(name in "pqrtu" for name, _ in loops)):
                raise clarify("too_many_lists") from None
            loops.append((several.variable(bound), several.among))
            bound = bound | {several.key: Name(loops[-1][0])}
        else:
            return Each(body, tuple(loops)) if loops else body


def one_loop(
    build: Callable[[Bound], Node], bound: Bound, of_time: bool | None = None
) -> tuple[str, Node, Node] | None:
    """The variable, list and body of the loop that an average or a ranking is over.

    Given both companies and periods it takes the periods, unless `of_time` is False. The other is its caller's.
    """
    try:
        build(bound)
    except Several as first:
        variable = first.variable(bound)
        try:
            body = build(bound | {first.key: Name(variable)})
        except Several as second:
            if of_time is False or first.of_time or not second.of_time:
                raise (
                    second if not any(each == Name(variable) for each in walk(second.among)) else clarify("one_period")
                ) from None
            raise first from None
        if of_time and not first.of_time:
            raise
        return variable, first.among, body
    return None


def has_a_list(binder: "Binder", phrase: Phrase, wants_a_run: bool = False) -> bool:
    inner = phrase.but(
        rank=None, test=None, steps=phrase.steps - {"gap", "ratio"} - (set() if wants_a_run else set(GATHERS))
    ).without("count", "place")
    if phrase.operator == "list":
        return wants_a_run or has_a_list(binder, parts_of(inner)[0])
    try:
        binder.figure(
            inner.marked("wants_a_run") if wants_a_run and (phrase.unit or "when" in phrase.marks) else inner, {}
        )
    except Several:
        return True
    return False


def kinds_of(bound: Bound) -> dict[str, str]:
    return {
        each.name: "period" if each.name in "pqrtu" else "subject" for each in bound.values() if isinstance(each, Name)
    }
