"""The present value of a company's cash flow or dividends, on the user's assumptions."""

from tieout.domain import catalogue
from tieout.domain.discounting import DISCOUNT_RATE, TERMINAL_GROWTH, YEARS
from tieout.domain.formula.nodes import Call, Items, Measure, Node, Number, call
from tieout.domain.meaning import Amount
from tieout.planner.asking import constant
from tieout.planner.measures import settled
from tieout.planner.outcomes import clarify, unused
from tieout.planner.scenarios.assumptions import ASSUMED, Scenario, Stage, grown
from tieout.planner.scenarios.identities import derived

_OF_THE_WHOLE = frozenset({"market_cap", "enterprise_value"})
_OF_A_DCF = _OF_THE_WHOLE | {"dcf_value", "free_cash_flow", "cash_flow", "revenue", "close", "upside"}


def of_dividends(scenario: Scenario) -> Node:
    """Gordon's model: next year's dividend, at a yield of the required return less its growth."""
    terms, levels = scenario.terms, scenario.levels()
    rates = [*terms.get("rates", ()), *filter(None, [terms.get("terminal")])]
    if isinstance(rate := levels.pop("dividend_growth_1", None), Call) and isinstance(rate.arguments[0], Number):
        rates.append(rate.arguments[0].value / 100)
    if len(rates) != 1 or any(terms.get("years", ())) or terms.get("discount", 0) <= rates[0]:
        raise clarify("bad_assumption", "growth or the required return")
    if levels.keys() - {"trailing_dividend"}:
        raise clarify("no_scenario", "value")
    coming = grown(levels.get("trailing_dividend") or scenario.actual("trailing_dividend"), [(rates[0], 1)])
    return call("at_yield", coming, constant(Amount(terms["discount"] - rates[0], "percent")))


def of_cash_flow(scenario: Scenario) -> list[Node]:
    stages, terms, is_reverse = scenario.stages(), scenario.terms, "implied_growth" in scenario.measures
    if len({each.terms["rates"] for each in scenario.clauses if "rates" in each.terms}) > 1:
        raise clarify("bad_assumption", "growth")
    if "gordon" in scenario.marks and len(stages) == 1 and not stages[0][1] and "terminal" not in terms:
        terms["terminal"], stages = stages[0][0], []  # its one rate holds for ever
    if _is_the_standard_one(scenario, stages):
        return [_as_a_view(scenario, stages, is_reverse)]
    if not stages and "terminal" in terms:
        stages = [(terms["terminal"], 1)]  # it grows at one rate from the first year on
    if is_reverse or not stages or (len(stages) > 1 and not all(years for _, years in stages)):
        raise clarify("bad_assumption", "growth")
    value = _discounted(scenario, _first_flow(scenario), stages)
    if "net_cash" in terms:
        value = call("+", value, call("money", Number(terms["net_cash"])))
    elif "with_net_cash" in scenario.marks:
        value = call("-", value, Measure("net_debt", scenario.binder.subject(scenario.where, {})))
    return _as_asked(scenario, value)


def _grows_its_revenue(scenario: Scenario) -> bool:
    growing = (each for each in scenario.named if "rates" in each.terms or "supposing" not in scenario.marks)
    return any(settled(each).measure == "revenue" for each in growing)


def _is_the_standard_one(scenario: Scenario, stages: list[Stage]) -> bool:
    """One stage from today's free cash flow, which a view gives with its sensitivities."""
    has_its_own_start = scenario.given or scenario.where.times or any(each.operator for each in scenario.named)
    has_its_own_end = scenario.terms.keys() & {"exit", "net_cash", "shares"} or "with_net_cash" in scenario.marks
    has_its_own_end = has_its_own_end or "gordon" in scenario.marks
    return len(stages) < 2 and not (has_its_own_start or has_its_own_end or _grows_its_revenue(scenario))


def _as_a_view(scenario: Scenario, stages: list[Stage], is_reverse: bool) -> Node:
    growth, years = stages[0] if stages else (None, 0)
    return call(
        "scenarios",
        scenario.binder.subject(scenario.where, {}),
        growth=growth,
        discount=scenario.terms.get("discount"),
        terminal_growth=scenario.terms.get("terminal"),
        years=years or scenario.lasting() or None,
        measures="implied_growth" if is_reverse else None,
    )


def _first_flow(scenario: Scenario) -> Node:
    if others := {str(settled(each).measure) for each in scenario.named if each.measure} - _OF_A_DCF:
        raise clarify("which_measure", metric.label if (metric := catalogue.find(min(others))) else min(others))
    if _grows_its_revenue(scenario) and not scenario.given:
        raise clarify("bad_assumption", "growth of revenue, with no margin,")
    if spelt_out := next((each for each in scenario.named if each.operator), None):
        if spelt_out.operator == "list":
            raise unused(spelt_out.parts[0], "measure")
        return scenario.binder.figure(spelt_out.without(*ASSUMED, "per_share").placed_like(scenario.where), {})
    return derived(scenario, "free_cash_flow", scenario.levels())


def _discounted(scenario: Scenario, start: Node, stages: list[Stage]) -> Node:
    def numbers(values: list[float]) -> Node:
        return Items(tuple(map(Number, values))) if len(values) > 1 else Number(values[0])

    terms = scenario.terms
    if {"exit", "terminal"} <= terms.keys():
        raise clarify("bad_assumption", "pair of an exit multiple and a terminal growth")
    return call(
        "dcf",
        start,
        growth=numbers([rate for rate, _ in stages]),
        years=numbers([years or YEARS for _, years in stages]),
        discount=terms.get("discount", DISCOUNT_RATE),
        terminal_growth=None if "exit" in terms else terms.get("terminal", TERMINAL_GROWTH),
        exit_multiple=terms.get("exit"),
    )


def _as_asked(scenario: Scenario, value: Node) -> list[Node]:
    """Per share, for the whole company, or both where the words allow either."""
    clauses, count = scenario.clauses, scenario.terms.get("shares")
    per_share = call("/", value, call("shares", Number(count)) if count else scenario.actual("shares_outstanding"))
    if count or any("per_share" in each.steps or "stock" in each.marks or each.measure == "close" for each in clauses):
        return [per_share]
    return (
        [value] if any(each.measure in _OF_THE_WHOLE or "sum" in each.steps for each in clauses) else [per_share, value]
    )
