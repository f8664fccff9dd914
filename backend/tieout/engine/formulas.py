"""The work of `calculate`: formulas in; their answers, their facts and a chart out."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from tieout.domain import fiscal
from tieout.domain.display import capitalized, listed
from tieout.domain.facts import Fact
from tieout.domain.formula import parse, text_of, type_of
from tieout.domain.formula.naming import Namer, noun
from tieout.domain.formula.nodes import Each, FormulaError, Measure, Name, Node, symbols_in, walk
from tieout.domain.replies import CalculationReply, Chart, Grid, Result
from tieout.domain.symbols import check_holding_count
from tieout.engine import tasks
from tieout.engine.calculation import Bindings, Calculation, Missing, Value
from tieout.engine.company.receipts import fetch_ahead
from tieout.engine.inputs import Terms
from tieout.engine.market import Call
from tieout.engine.places import Span

MOST_BARS, MOST_COLOURS = 48, 7


def calculate(call: Call, texts: Sequence[str], chart: bool = False, holdings: Sequence[str] = ()) -> CalculationReply:
    formulas = list(map(parse, texts))
    if any(type_of(each).kind in ("view", "words") for each in formulas):
        raise FormulaError("That is no figure. For a statement, the news and the like, call their own tools.")
    results = evaluated(call, formulas, holdings)
    reply = call.reply(CalculationReply)
    reply.results = results
    facts = {fact.id: fact for fact in reply.facts}
    drawn = [
        [
            facts[key]
            for key in result.fact_ids
            or [key for each in result.selections[-1:] for key in (*each.chosen, *each.others)]
        ]
        for result in results
    ]
    reply.charts = [one] if chart and (one := bars(drawn[0], Namer(reply.listings, call.as_of))) else []
    return reply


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
    work = Calculation(call, holdings, is_bounded=bool(screened))
    results = [_result(work, each) for each in formulas]
    is_of_a_set = screened == "folder" or any(
        isinstance(each, Name) and each.name in ("stocks", "symbols") for each in nodes
    )
    lacking = [symbol for symbol, has_one in work.has_a_total.items() if not has_one]
    # In a named list one price index decides it for all. In a whole folder, a few such are set aside.
    work.on_price = len(lacking) > (len(work.has_a_total) / 2 if is_of_a_set else 0)
    is_a_screen = bool(screened) or is_of_a_set or any(isinstance(each, Each) and each.condition for each in nodes)
    if work.places.align(is_a_screen) or work.on_price:
        reasons = [each for result in results for each in result.withheld if each.metric == "total_return"]
        call.start_again()
        work.places.forget()
        for gap in reasons if work.on_price else ():
            call.withhold(gap.symbol, gap.metric, gap.reason)
        results = [_result(work, each) for each in formulas]
    tasks.warn_of_currencies(call, [call.used[each] for each in work.has_a_total if each in call.used])
    wanted = [key for result in results for key in result.fact_ids]
    call.supporting |= call.facts
    call.facts = {key: call.supporting[key] for key in wanted}
    return results


def _result(work: Calculation, formula: Node) -> Result:
    work.selections, work.left_out, values = [], [], list[Value]()
    try:
        found = work.with_companions(formula) if isinstance(formula, Measure) else work.value(formula, Bindings())
        values = found if isinstance(found, list) else [found]
        is_answered = True
    except Missing as reason:
        work.left_out.insert(0, reason)
        is_answered = False
    facts = [each for each in values if isinstance(each, Fact)]
    work.call.supporting |= {fact.id: fact for fact in facts}
    for reason in work.left_out:
        if reason.error:
            work.call.fail(reason.error)
        else:
            work.call.withhold(reason.gap.symbol, reason.gap.metric, reason.gap.reason)
    return Result(
        formula=text_of(formula),
        answer=list(map(_plain, values)) if is_answered else None,
        fact_ids=[fact.id for fact in facts],
        selections=work.selections,
        withheld=list({each.gap.model_dump_json(): each.gap for each in work.left_out}.values()),
    )


def _plain(value: Value) -> float | bool | str:
    if isinstance(value, Fact):
        return (
            str(value.value)
            if isinstance(value.value, date)
            else bool(value.value)
            if value.unit == "truth"
            else value.value
        )
    return str(value.period if isinstance(value, Span) else value)


def bars(facts: list[Fact], namer: Namer) -> Chart | None:
    """One measure, by company, by period, or by both."""
    titles = list(map(namer, facts))
    if (
        not 3 <= len(facts) <= MOST_BARS
        or len({(title.measure, fact.currency) for title, fact in zip(titles, facts, strict=True)}) > 1
    ):
        return None
    first, symbols = facts[0], list(dict.fromkeys(fact.symbol for fact in facts))
    whens = [fiscal.short_name(fact) or noun(title.when) for fact, title in zip(facts, titles, strict=True)]
    if first.unit in ("date", "truth") or not all(symbols) or (len(symbols) < len(facts) and not all(whens)):
        return None
    if len(symbols) == len(facts):
        grid = Grid(rows=[titles[0].measure], columns=symbols, values=[[fact.number for fact in facts]])
        title, subtitle = (
            capitalized(titles[0].measure),
            capitalized(titles[0].when if len({each.when for each in titles}) == 1 else ""),
        )
    elif len(symbols) <= MOST_COLOURS:
        values = {(fact.symbol, when): fact.number for fact, when in zip(facts, whens, strict=True)}
        columns = list(
            dict.fromkeys(
                when for _, when in sorted(zip(facts, whens, strict=True), key=lambda each: each[0].end or date.min)
            )
        )
        grid = Grid(
            rows=symbols, columns=columns, values=[[values.get((row, each)) for each in columns] for row in symbols]
        )
        title, subtitle = f"{listed([namer.names[each] for each in symbols])}: {titles[0].measure}", "By period"
    else:
        return None
    return Chart(
        kind="bars",
        title=capitalized(title),
        subtitle=subtitle,
        footer=f"Source: {listed(list(dict.fromkeys(fact.source.partition(': ')[0] for fact in facts)))}.",
        unit={"fraction": "fraction", "points": "fraction", "price": "price", "money": "money"}.get(
            first.unit, "number"
        ),
        currency=first.currency,
        grid=grid,
    )
