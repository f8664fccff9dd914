"""Foots one item over one fiscal year: the filed quarters against the years to date and the year."""

from collections.abc import Iterator, Sequence
from itertools import product

from tieout.sources.accounts import sums
from tieout.sources.accounts.figures import Figure
from tieout.sources.accounts.filings import Span
from tieout.sources.accounts.items import Item
from tieout.sources.accounts.ledger import Ledger
from tieout.sources.accounts.routes import Route

Findings = dict[Span, Figure | str]  # the figure that stands in for a span's, or why none can

# A company may revise an earlier quarter, and show it only in a year to date. That explains no more than this share.
QUIET_REVISION = 0.1
FAULT = "its quarters and its figure for the year to date, as filed, do not add up, and nothing shows which is wrong"


def findings(item: Item, ledger: Ledger, frame: Span, quarters: Sequence[Span]) -> Findings:
    """`quarters` are those of the frame, oldest first."""
    filed = [route for route in _sums(frame, quarters) if ledger.covers(item.name, route)]
    broken = [route for route in filed if not _ever_added_up(item.name, ledger, route)]
    vouched = {span for route in filed if route not in broken for _, span in route}
    found: Findings = {}
    for route in broken:
        if not any(isinstance(found.get(span), Figure) for _, span in route):
            found |= _repair(item, ledger, route, vouched)
    for route in broken:
        if not any(span in found for _, span in route) and _is_a_contradiction(item, ledger, route):
            found |= {span: FAULT for _, span in route if span in quarters and span not in vouched}
    return found


def _sums(frame: Span, quarters: Sequence[Span]) -> Iterator[Route]:
    """Each year to date, with a minus sign, against the one before and a quarter; and against all of its quarters."""
    for count, quarter in enumerate(quarters):
        if count:
            total = (-1, Span(frame.start, quarter.end))
            yield [total, (1, Span(frame.start, quarters[count - 1].end)), (1, quarter)]
            if count > 1:
                yield [total, *((1, each) for each in quarters[: count + 1])]


def _ever_added_up(name: str, ledger: Ledger, route: Route) -> bool:
    """In any of their versions, since a restatement reaches one period before another.

    A right figure does not excuse a later one that is it with a slip, or that is the whole year to date.
    """
    latest = [_filed(name, ledger, span).value for _, span in route]
    versions = [
        {each.value for each in ledger.history(name, *span) if not sums.slips([(1, own), (-1, each.value)])} | {own}
        for own, (_, span) in zip(latest, route, strict=True)
    ]
    if latest[-1] == latest[0]:
        versions[-1] = {latest[-1]}
    signs = [sign for sign, _ in route]
    return any(sums.adds_up(list(zip(signs, values, strict=True))) for values in product(*versions))


def _repair(item: Item, ledger: Ledger, route: Route, vouched: set[Span]) -> Findings:
    figures = [(sign, _filed(item.name, ledger, span)) for sign, span in route]
    slips = sums.slips([(sign, figure.value) for sign, figure in figures])
    if not slips and figures[0][1].value == figures[-1][1].value != 0:
        if not ledger.on_one_basis(item.name, route):
            return {route[-1][1]: FAULT} if route[-1][1] not in vouched else {}
        slips = {len(route) - 1: "with the figure of the whole year to date"}
    slips = {place: words for place, words in slips.items() if route[place][1] not in vouched}
    if len(slips) != 1:
        return {route[place][1]: FAULT for place in slips}
    ((place, words),) = slips.items()
    why = f"was filed {words}, and is given as the other periods of its year make it"
    return {route[place][1]: sums.solved(figures, place, why)}


def _is_a_contradiction(item: Item, ledger: Ledger, route: Route) -> bool:
    """Figures per share may stand on both sides of a split, and so prove nothing."""
    values = [(sign, _filed(item.name, ledger, span).value) for sign, span in route]
    is_large = abs(sums.remainder(values)) > QUIET_REVISION * max(abs(value) for _, value in values)
    return item.unit == "money" and is_large and ledger.on_one_basis(item.name, route)


def _filed(name: str, ledger: Ledger, span: Span) -> Figure:
    figure = ledger.latest(name, *span)
    assert figure
    return figure
