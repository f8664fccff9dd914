"""Sends each node of a formula to the function that works it out."""

from collections.abc import Callable
from typing import cast

from tieout.domain.formula import steps
from tieout.domain.formula.functions import CALENDAR_UNITS, COMPARISONS, CONSTANTS, MOVES, OVER_DAYS
from tieout.domain.formula.nodes import Call, Each, Items, Measure, Name, Node, Number, Symbol, When
from tieout.engine import sets
from tieout.engine.calculation import arithmetic, lists, measures, members
from tieout.engine.calculation.work import Bindings, Value, Work
from tieout.engine.spans import Span

_OPERATIONS: dict[str, Callable[[Work, Call, Bindings], Value]] = {
    **dict.fromkeys(CONSTANTS, arithmetic.constant),
    **dict.fromkeys(("+", "-"), arithmetic.signed_sum),
    "*": arithmetic.product,
    **dict.fromkeys((*COMPARISONS, "share"), arithmetic.of_like_figures),
    **dict.fromkeys(("grown", "at_yield", "after_tax"), arithmetic.at_a_rate),
    "dcf": arithmetic.discounted,
    **dict.fromkeys(MOVES, measures.move),
    **dict.fromkeys(OVER_DAYS, measures.over_days),
    "before": measures.before,
    "average": measures.average,
    "optional": measures.optional,
    "per_share": measures.per_share,
    **dict.fromkeys(("sum", "mean", "median", "stdev"), lists.aggregate),
    **dict.fromkeys(("max", "min", "top", "bottom", "rank"), lists.ranked),
    **dict.fromkeys(("and", "or"), lists.joined),
    **dict.fromkeys(("any", "all"), lists.any_or_all),
    "count": lists.count,
    **dict.fromkeys(("since", "between"), members.window),
    **dict.fromkeys(CALENDAR_UNITS, members.calendar_run),
    **dict.fromkeys(("fiscal_years", "fiscal_quarters"), members.fiscal_run),
    "industry": members.industry,
    **dict.fromkeys(("part", "parts"), members.part),
    "guidance": measures.guidance,
}


class Calculation(Work):
    def value(self, node: Node, within: Bindings) -> Value:
        self.spend(1)
        match node:
            case Number(number):
                return steps.constant(number)
            case Symbol(symbol):
                return symbol
            case When(period):
                return Span(period)
            case Name(name):
                return within.variables.get(name) or [*sets.named(self.call, name, self.holdings)]
            case Measure():
                return measures.measure(self, node, within)
            case Items(items):
                return self.each_of(items, lambda item: self.value(item, within))
            case Each():
                return lists.each(self, node, within)
        call = cast(Call, node)
        return _OPERATIONS.get(call.function, arithmetic.plain)(self, call, within)

    def answer(self, formula: Node) -> Value:
        """A figure that is asked for alone comes with its day, and as it stood before a split or a restatement."""
        if isinstance(formula, Measure):
            return measures.measure(self, formula, Bindings(), measures.with_companions)
        return self.value(formula, Bindings())
