"""What a figure would be, once others are set to a level or have grown."""

from contextlib import suppress

from tieout.domain import catalogue
from tieout.domain.formula.nodes import Call, Measure, Node, Number, call, walk
from tieout.domain.meaning import Amount, Phrase
from tieout.english.grammar.senses import says
from tieout.planner.asking import constant
from tieout.planner.measures import MOVES, settled
from tieout.planner.outcomes import NoAnswer, clarify
from tieout.planner.scenarios.assumptions import Levels, Scenario, grown
from tieout.planner.scenarios.identities import derived

# A return is asked of the price that it leads to.
_WORKED_OUT_AS = {"dividends": "trailing_dividend", "price_return": "close", "total_return": "close", "cagr": "close"}


def projected(scenario: Scenario) -> list[Node]:
    if "shares" in scenario.terms:  # outside a DCF they are the user's own
        scenario.terms["size"] = Amount(scenario.terms.pop("shares"), "shares")
    named = [settled(each.but(steps=each.steps - MOVES)) for each in scenario.named]
    levels, asked = _after_growth(scenario, scenario.levels(), named)
    values = _values_of(scenario, _wanted(scenario, asked, levels), levels)
    return [each for name, value in values.items() for each in _as_asked(scenario, asked, name, value, levels)]


def _after_growth(scenario: Scenario, levels: Levels, named: list[Phrase]) -> tuple[Levels, list[Phrase]]:
    """The levels with each figure that grows, and the clauses that are left to ask."""
    growing, stages = [each for each in named if "rates" in each.terms], scenario.stages()
    if len(growing) > 1:
        for each in growing:
            if not catalogue.find(name := each.measure or "") or name in levels:
                raise clarify("bad_assumption", "growth")
            levels = levels | {name: grown(scenario.actual(name, each), scenario.stages(each))}
        return levels, [each for each in named if each not in growing]
    if not stages:
        return levels, named
    if not stages[0][1] and any("a_year" in each.marks and "rates" in each.terms for each in scenario.clauses):
        raise clarify("bad_assumption", "length of growth")
    owner = next((each for each in [*growing, *named] if each.measure), None)
    metric = catalogue.find(owner.measure or "") if owner else None
    is_of_the_price = (
        "unowned" in scenario.marks and metric and not metric.is_filed and metric.unit != "price"
    )  # "it falls 20%: its P/E?"
    if "size" in scenario.terms or is_of_the_price or (owner and owner.measure in catalogue.RETURNS):
        owner = scenario.where.but(measure="close")
    if not owner or not catalogue.find(name := owner.measure or ""):
        raise clarify("no_measure")
    if any(says(each, "over_the_whole_span") or says(each, "in_all") for each in growing):
        stages = [(rate, 0) for rate, _ in stages]  # "5% in total over three years"
    levels = levels | {name: grown(levels.get(name) or scenario.actual(name, owner), stages)}
    others = [each for each in named if each.measure != name and (each.said.get("measure") or len(levels) > 1)]
    return levels, others or ([owner] if len(levels) == 1 else [])


def _wanted(scenario: Scenario, asked: list[Phrase], levels: Levels) -> list[str]:
    names = [_WORKED_OUT_AS.get(each.measure, each.measure) for each in asked if each.measure]
    if any(each.operator for each in asked) or not all(catalogue.find(each) or each == "upside" for each in names):
        raise clarify("which_measure", asked[0].said.get("measure", ""))
    wanted = [each for each in names if each not in levels or len(levels) == 1]
    is_of_its_price = scenario.marks & {"stock", "worth", "gain"} or any(each.hints for each in scenario.clauses)
    is_only_moved = len(levels) == 1 and all(each.test and each.test.side == "by" for each in scenario.given)
    wanted = wanted or (list(levels) if is_only_moved and not is_of_its_price else ["close"])
    is_of_a_share = "size" in scenario.terms or any(
        "stock" in each.marks or "per_share" in each.steps or each.said.get("measure") for each in scenario.clauses
    )
    return (
        ["close", "market_cap"] if wanted == ["close"] and "worth" in scenario.marks and not is_of_a_share else wanted
    )


def _values_of(scenario: Scenario, wanted: list[str], levels: Levels) -> Levels:
    """A figure that is only named as an input or as the base is no answer."""
    values: Levels = {}
    for name in wanted:
        with suppress(NoAnswer):
            values[name] = derived(scenario, name, levels)
    inputs = {each.name for value in values.values() for each in walk(value) if isinstance(each, Measure)}
    inputs |= {"close", *(["trailing_dividend"] if "dividends_per_share" in inputs else [])}
    for name in wanted:
        if not values or name not in {*values, *inputs}:
            derived(scenario, name, levels)  # which says why it cannot be worked out
    return {name: value for name, value in values.items() if name not in levels} or values


def _as_asked(scenario: Scenario, asked: list[Phrase], name: str, value: Node, levels: Levels) -> list[Node]:
    """The figure, after the difference that it makes if that is asked for."""
    if size := scenario.terms.get("size"):
        return _of_a_holding(scenario, size, name, value)
    if name == "upside":
        return [value, derived(scenario, "close", levels)]
    actual = scenario.actual(name)
    if name == "close" and any(
        each.measure == "cagr" or (each.measure in catalogue.RETURNS and each.unit) for each in asked
    ):
        return [_yearly_return(scenario, call("/", value, actual)), value]
    if _is_a_change(scenario):
        gap, is_a_rate = (
            call("-", value, actual),
            _is_in_percent(scenario) and catalogue.metric(name).unit != "fraction",
        )
        return [call("share", gap, actual) if is_a_rate else gap, value]
    if isinstance(value, Call) and value.function == "price" and name == "close":
        raise clarify("no_measure")  # it would only repeat the price
    return [value]


def _of_a_holding(scenario: Scenario, size: Amount, name: str, price: Node) -> list[Node]:
    if name != "close":
        raise clarify("lots")
    now: Node
    if size.unit == "shares":
        now, then = (call("*", each, constant(size)) for each in (scenario.actual(name), price))
    else:
        now = constant(size, "money")
        then = call("*", now, call("/", price, scenario.actual(name)))
    return [call("-", then, now), then] if _is_a_change(scenario) else [then]


def _yearly_return(scenario: Scenario, ratio: Node) -> Node:
    if not (years := sum(years for _, years in scenario.stages()) or scenario.lasting()):
        raise clarify("bad_assumption", "length of growth")
    return call("as_percent", call("-", call("**", ratio, call("/", Number(1), Number(years))), Number(1)))


def _is_a_change(scenario: Scenario) -> bool:
    clauses = scenario.clauses
    steps = {"gap"} if scenario.stages() else {"gap", "growth"}
    is_a_gain = scenario.marks & {"gain", "portion"} or any(
        each.measure == "return" or each.steps & steps for each in clauses
    )
    asked = (each for each in clauses if each.operator != "given")
    return bool(is_a_gain) or any("move" in each.steps or each.rank or each.test for each in asked)


def _is_in_percent(scenario: Scenario) -> bool:
    is_a_gain = "gain" in scenario.marks and "dollars" not in scenario.marks
    return is_a_gain or "return" in scenario.measures or bool(scenario.marks & {"percent", "portion"})
