"""The work of `calculate`: formulas in; their answers, their facts and a chart out."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from tieout.domain.facts import STEP, Fact
from tieout.domain.formula import parse, text_of, type_of
from tieout.domain.formula.naming import Namer
from tieout.domain.formula.nodes import Call as Operation
from tieout.domain.formula.nodes import Each, FormulaError, Measure, Name, Node, symbols_in, walk
from tieout.domain.formula.simplifying import simplified
from tieout.domain.replies import CalculationReply, Result
from tieout.domain.symbols import check_holding_count
from tieout.engine import tasks
from tieout.engine.calculation import Calculation, Missing, Value
from tieout.engine.calculation.chart import bars
from tieout.engine.company.receipts import fetch_ahead
from tieout.engine.inputs import Terms
from tieout.engine.market import Call
from tieout.engine.spans import Span

MOST_GROUNDS = 24


def calculate(call: Call, texts: Sequence[str], chart: bool = False, holdings: Sequence[str] = ()) -> CalculationReply:
    formulas = list(map(parse, texts))
    if any(type_of(each).kind == "view" for each in formulas):
        raise FormulaError("That is no figure. For a statement, the news and the like, call their own tools.")
    results = evaluated(call, formulas, holdings)
    call.facts |= _grounds(results, call.supporting)
    reply = call.reply(CalculationReply)
    reply.results = results
    if chart and (drawn := bars(_to_draw(results[0], reply.facts), Namer(reply.listings, call.as_of))):
        reply.charts = [drawn]
    return reply


def _grounds(results: list[Result], facts: dict[str, Fact]) -> dict[str, Fact]:
    """The figures that the answers rest on, nearest first, which a compact reply gives too."""
    keys = [key for result in results for key in result.fact_ids]
    keys += [key for result in results for each in result.selections for key in (*each.chosen, *each.others)]
    found = dict[str, Fact]()
    for key in keys:  # it grows as it is walked
        if key in facts and key not in found and len(found) < MOST_GROUNDS:
            found[key] = facts[key]
            keys += facts[key].inputs if facts[key].metric == STEP else []
    return {key: fact for key, fact in found.items() if fact.end and fact.unit != "truth"}


def _to_draw(result: Result, facts: list[Fact]) -> list[Fact]:
    """Its figures; or, where it gives companies or periods, those that they were chosen by."""
    by_id = {fact.id: fact for fact in facts}
    if result.fact_ids or not result.selections:
        return [by_id[key] for key in result.fact_ids if key in by_id]
    last = result.selections[-1]
    if last.kind == "ranking":
        return [by_id[key] for key in (*last.chosen, *last.others) if key in by_id]
    passed = [_first_tested(by_id[key], by_id) for key in last.chosen]
    return sorted(passed, key=lambda fact: 0 if fact.unit == "date" else -fact.number)


def _first_tested(test: Fact, facts: dict[str, Fact]) -> Fact:
    """The figure that a test's first comparison is of."""
    parts = [facts[key] for key in test.inputs if key in facts and facts[key].end]
    return _first_tested(parts[0], facts) if test.unit == "truth" and parts else test


def evaluated(
    call: Call, formulas: list[Node], holdings: Sequence[str] = (), screened: Literal["list", "folder"] | None = None
) -> list[Result]:
    """A first pass finds whose data falls short. If any does, a second puts all on like terms.

    `screened` says what `screen_symbols` made the formulas of. That tool's own limits bound their work.
    """
    nodes = [each for formula in formulas for each in walk(formula)]
    symbols, names = symbols_in(formulas), [each.name for each in nodes if isinstance(each, Measure)]
    if not screened:
        check_holding_count(len(symbols))
    call.fetch([*symbols, *tasks.helpers(names, Terms())])
    fetch_ahead(call, symbols, names)
    work = Calculation(call, symbols, holdings)
    work.counts_its_steps = not screened
    results = [_result(work, each) for each in formulas]
    is_of_a_set = screened == "folder"
    is_of_a_set |= any(map(_is_a_set, nodes))
    lacking = [symbol for symbol, has_one in work.has_a_total.items() if not has_one]
    # In a named list one price index decides it for all. In a whole folder, a few such are set aside.
    work.on_price = len(lacking) > (len(work.has_a_total) / 2 if is_of_a_set else 0)
    is_a_screen = bool(screened) or is_of_a_set or any(isinstance(each, Each) and each.condition for each in nodes)
    if work.places.align(is_a_screen) or work.on_price:
        reasons = [each for result in results for each in result.withheld if each.metric == "total_return"]
        work.start_again()
        for gap in reasons if work.on_price else ():
            call.withhold(gap.symbol, gap.metric, gap.reason)
        results = [_result(work, each) for each in formulas]
    tasks.warn_of_currencies(call, [call.used[each] for each in work.has_a_total if each in call.used])
    wanted = [key for result in results for key in result.fact_ids]
    call.supporting |= call.facts
    call.facts = {key: call.supporting[key] for key in wanted}
    return results


def _is_a_set(node: Node) -> bool:
    """The user did not name its members, so one with short data does not shorten the window for all."""
    return node in (Name("stocks"), Name("symbols")) or (isinstance(node, Operation) and node.function == "industry")


def _result(work: Calculation, formula: Node) -> Result:
    work.selections, work.left_out, values = [], [], list[Value]()
    try:
        found = work.answer(simplified(formula))
        values = found if isinstance(found, list) else [found]
        is_answered = True
    except Missing as cause:
        work.left_out.insert(0, cause)
        is_answered = False
    facts = [each for each in values if isinstance(each, Fact)]
    work.call.supporting |= {fact.id: fact for fact in facts}
    reasons = _one_of_each(work.left_out)
    for reason in reasons:
        if reason.error:
            work.call.fail(reason.error)
        else:
            work.call.withhold(reason.gap.symbol, reason.gap.metric, reason.gap.reason)
    return Result(
        formula=text_of(formula),
        answer=list(map(_plain, values)) if is_answered else None,
        fact_ids=[fact.id for fact in facts],
        selections=work.selections,
        withheld=[each.gap for each in reasons],
    )


def _one_of_each(reasons: list[Missing]) -> list[Missing]:
    """One error of a kind says enough of a company that lacks many of a loop's periods."""
    found: dict[tuple[str, str, str], Missing] = {}
    for each in reasons:
        found.setdefault((each.gap.symbol, each.gap.metric, each.error.code if each.error else each.gap.reason), each)
    return list(found.values())


def _plain(value: Value) -> float | bool | str:
    if not isinstance(value, Fact):
        return str(value.period if isinstance(value, Span) else value)
    if isinstance(value.value, date):
        return str(value.value)
    return bool(value.value) if value.unit == "truth" else value.value
