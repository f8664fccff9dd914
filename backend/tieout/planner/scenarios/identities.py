"""How a figure follows from those that are supposed."""

import tomllib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tieout.domain import catalogue
from tieout.domain.formula.nodes import Call, Measure, Node, Number, call, walk
from tieout.domain.formula.parser import parse_input
from tieout.planner.outcomes import clarify
from tieout.planner.scenarios.assumptions import Levels, Scenario

Way = tuple[Node, frozenset[str]]  # a formula, and the suppositions that it uses

IDENTITIES = tomllib.loads(Path(__file__).with_name("identities.toml").read_text(encoding="utf-8"))
DEEPEST = 3
_HELD_COSTS = frozenset({"held costs", "held cost_of_revenue", "held operating_expenses"})


def derived(scenario: Scenario, name: str, levels: Levels) -> Node:
    """By the shortest chain of identities that uses every supposition."""
    for depth in range(DEEPEST + 1):
        for node, used in _ways(scenario, name, levels, depth, frozenset()):
            if used == levels.keys() and not _moves_a_held_cost(scenario, node, levels):
                return node
    raise clarify("no_scenario", catalogue.metric(name).label if catalogue.find(name) else name)


def _moves_a_held_cost(scenario: Scenario, formula: Node, levels: Levels) -> bool:
    """With costs unchanged a margin cannot stay as it is, unless it is held too."""
    actual = {each.name for each in walk(formula) if isinstance(each, Measure)} - levels.keys()
    margins = {f"held {each}" for each in actual if "margin" in each}
    return bool(scenario.marks & _HELD_COSTS and margins - scenario.marks)


def _ways(scenario: Scenario, name: str, levels: Levels, depth: int, above: frozenset[str]) -> list[Way]:
    if name in levels:
        return [(levels[name], frozenset({name}))]
    found: list[Way] = [] if name == "upside" else [(scenario.actual(name), frozenset())]
    for text in _identities_of(name) if depth and name not in above else ():
        ways = _filled(
            scenario, parse_input(text), lambda part: _ways(scenario, part, levels, depth - 1, above | {name})
        )
        found += [(_as_a_scenario(node), used) for node, used in ways if used]
    return found


def _filled(scenario: Scenario, node: Node, ways: Callable[[str], list[Way]]) -> list[Way]:
    if isinstance(node, Measure):
        return list({used: (each, used) for each, used in reversed(ways(node.name))}.values())
    if not isinstance(node, Call):
        return [(node, frozenset())]
    if node.function == "before" and isinstance(actual := node.arguments[0], Measure):
        return [(scenario.actual(actual.name), frozenset())]
    found: list[tuple[tuple[Node, ...], frozenset[str]]] = [((), frozenset())]
    for argument in node.arguments:
        found = [
            ((*parts, each), used | more)
            for parts, used in found
            for each, more in _filled(scenario, argument, ways)
            if not used & more
        ]
    return [(replace(node, arguments=parts), used) for parts, used in found]


def _identities_of(name: str) -> list[str]:
    """A ratio that has none listed follows from its own definition."""
    metric = catalogue.find(name)
    is_a_ratio = metric and metric.is_filed and metric.unit in ("ratio", "fraction")
    return IDENTITIES.get(name) or ([metric.definition] if metric and metric.definition and is_a_ratio else [])


def _as_a_scenario(node: Node) -> Node:
    """A figure at a multiple or a yield of the user's own is worded as a scenario."""
    if isinstance(node, Call) and len(node.arguments) == 2:
        figure, level = node.arguments
        if node.function == "*" and isinstance(level, Number):
            return call("at_multiple", figure, level)
        if node.function == "/" and isinstance(level, Call) and level.function == "percent":
            return call("at_yield", figure, level)
    return node
