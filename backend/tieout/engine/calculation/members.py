"""Operations that give periods or companies."""

from contextlib import suppress
from dataclasses import replace
from typing import cast

from tieout.domain.errors import TieoutError
from tieout.domain.formula.functions import CALENDAR_UNITS
from tieout.domain.formula.nodes import Call, Words
from tieout.domain.parts import Division, is_a_part, name_of, owner_of
from tieout.domain.period import ALL_TIME
from tieout.domain.periods import Window
from tieout.engine import sets
from tieout.engine.calculation.work import Bindings, Value, Work, missing, missing_on_failure
from tieout.engine.spans import Span, calendar_periods, fiscal_periods, window_for


def window(work: Work, node: Call, within: Bindings) -> Span:
    """`since` and `between`, where a formula yields an end."""
    first, *last = (work.span(each, within).period for each in node.arguments)
    try:
        return Span(first.until(last[0] if last else None))
    except ValueError:
        raise missing(f"{node.function} takes days, months, quarters or years") from None


def fiscal_run(work: Work, node: Call, within: Bindings) -> list[Value]:
    symbol, span = work.symbol(node.arguments[0], within), work.span(node.arguments[1], within)
    with missing_on_failure(symbol):
        return [*fiscal_periods(work.call, symbol, span, "year" if node.function == "fiscal_years" else "quarter")]


def calendar_run(work: Work, node: Call, within: Bindings) -> list[Value]:
    span, as_of = work.span(node.arguments[0], within), work.call.as_of
    if span.period.is_fiscal and not (span.start and span.end):
        raise missing(f"{node.function} takes a calendar period; for a company's own, use fiscal_quarters")
    with missing_on_failure(""):
        kind = CALENDAR_UNITS[node.function]
        whole = _with_prices(work) if span.period.form == "max" else window_for(span, kind, as_of)
        return [*calendar_periods(whole, kind, as_of, within.only_finished)]


def _with_prices(work: Work) -> Window:
    """All time starts when each of the formulas' symbols has a price."""
    whole = ALL_TIME.window(work.call.as_of)
    starts = [whole.start]
    for symbol in work.symbols:
        with suppress(TieoutError):
            starts.append(work.call.native(symbol).day(0))
    return replace(whole, start=max(starts), whole=True)


def industry(work: Work, node: Call, within: Bindings) -> list[Value]:
    return [*sets.industry(work.call, cast(Words, node.arguments[0]).text)]


def part(work: Work, node: Call, within: Bindings) -> Value:
    from tieout.engine.company import parts

    owner, said = work.symbol(node.arguments[0], within), cast(Words, node.arguments[1]).text
    with missing_on_failure(owner):
        if is_a_part(owner):
            owner, said = owner_of(owner), f"{name_of(owner)} {said}"
        if node.function == "part":
            return parts.part_of(work.call, owner, said)
        return [*parts.parts_of(work.call, owner, cast(Division, said))]
