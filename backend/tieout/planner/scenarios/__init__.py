"""Formulas for what the user supposes: a DCF, a projection, a figure set to a level."""

from tieout.domain.formula.nodes import Node
from tieout.domain.meaning import Phrase
from tieout.planner.binding import Binder
from tieout.planner.scenarios import discounting, projections
from tieout.planner.scenarios.assumptions import ASSUMED, Scenario, is_a_scenario

__all__ = ["ASSUMED", "formulas", "is_a_scenario"]


def formulas(clauses: list[Phrase], binder: Binder) -> list[Node]:
    scenario = Scenario(clauses, binder)
    if (
        "gordon" in scenario.marks
        and not scenario.measures & {"free_cash_flow", "cash_flow"}
        and "exit" not in scenario.terms
    ):
        return [discounting.of_dividends(scenario)]
    if scenario.terms.keys() & {"discount", "terminal", "exit"} or scenario.measures & {"dcf_value", "implied_growth"}:
        return discounting.of_cash_flow(scenario)
    return projections.projected(scenario)
