"""Operations on single figures."""

from collections.abc import Sequence

from tieout.domain.facts import CONSTANT, Fact
from tieout.domain.formula import steps, units
from tieout.domain.formula.nodes import Call, Node, signed_terms
from tieout.domain.symbols import MINOR_CURRENCIES
from tieout.engine.calculation.work import Absent, Bindings, Work


def constant(work: Work, node: Call, within: Bindings) -> Fact:
    return steps.stated(node)


def plain(work: Work, node: Call, within: Bindings) -> Fact:
    return work.step(node.function, _inputs(work, node, within))


def of_like_figures(work: Work, node: Call, within: Bindings) -> Fact:
    return work.step(node.function, alike(_inputs(work, node, within)))


def at_a_rate(work: Work, node: Call, within: Bindings) -> Fact:
    figure, rate = _inputs(work, node, within)
    inputs = [figure, _in_unit(rate, "fraction")]
    return work.step(node.function, inputs, {"length": node.number("years", 1)} if node.function == "grown" else {})


def discounted(work: Work, node: Call, within: Bindings) -> Fact:
    inputs = [*_inputs(work, node, within), *steps.dcf_assumptions(node)]
    return work.step("dcf", inputs, {"sold": bool(node.option("exit_multiple"))})


def signed_sum(work: Work, node: Call, within: Bindings) -> Fact:
    present = _present(work, signed_terms(node), within)
    signs, inputs = "".join(sign for sign, _ in present), [fact for _, fact in present]
    return work.step("-" if "-" in signs else "+", alike(inputs), {"signs": signs}) if inputs[1:] else inputs[0]


def product(work: Work, node: Call, within: Bindings) -> Fact:
    inputs = [fact for _, fact in _present(work, [("*", each) for each in node.arguments], within)]
    return work.step("*", inputs) if inputs[1:] else inputs[0]


def alike(facts: Sequence[Fact]) -> list[Fact]:
    """A bare number takes the unit of what it stands beside, and a sum with no currency takes its currency."""
    typed = [each for each in facts if steps.unit_of(each) != units.BARE]
    like = next((each for each in typed if each.metric != CONSTANT), next(iter(typed), None))
    return [_in_unit(each, like.unit, like.currency) for each in facts] if like else list(facts)


def _inputs(work: Work, node: Call, within: Bindings) -> list[Fact]:
    return [work.fact(each, within) for each in node.arguments]


def _present(work: Work, terms: list[tuple[str, Node]], within: Bindings) -> list[tuple[str, Fact]]:
    """Each term with its sign. Any but the first may be an optional one that is absent."""
    found = list[tuple[str, Fact]]()
    for sign, term in terms:
        try:
            found.append((sign, work.fact(term, within)))
        except Absent:
            if not found:
                raise
    return found


def _in_unit(fact: Fact, unit: str, currency: str | None = None) -> Fact:
    if fact.metric != CONSTANT:
        return fact
    unit = unit if steps.unit_of(fact) == units.BARE else fact.unit
    if currency and fact.currency and MINOR_CURRENCIES.get(currency) == fact.currency:  # pounds, beside pence
        return steps.constant(fact.number * 100, unit, currency)
    return steps.constant(fact.number, unit, fact.currency or currency)
