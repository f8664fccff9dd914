"""Tables of facts. Every cell keeps its fact's id, and headers carry all that the checker needs."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from tieout.domain.display import show
from tieout.domain.facts import Fact
from tieout.domain.report import Cell, Table
from tieout.pipeline.writing.sheet import Sheet

MOST_SYMBOL_COLUMNS = 4
MOST_METRIC_COLUMNS = 6


def grid(
    title: str,
    corner: str,
    facts: Iterable[Fact],
    row_of: Callable[[Fact], str],
    column_of: Callable[[Fact], str],
    columns: list[str] | None = None,
) -> Table:
    """Rows and columns stand in order of first appearance."""
    rows: dict[str, dict[str, Fact]] = defaultdict(dict)
    seen: dict[str, None] = {}
    for fact in facts:
        rows[row_of(fact)].setdefault(column := column_of(fact), fact)
        seen[column] = None
    headers = [column for column in columns or seen if column in seen]
    return Table(
        title=title,
        columns=[corner, *headers],
        rows=[[Cell(text=label), *(_cell(row.get(column)) for column in headers)] for label, row in rows.items()],
    )


def _cell(fact: Fact | None) -> Cell:
    return Cell(text=show(fact), fact_id=fact.id) if fact else Cell(text="n/a")


def by_symbol(sheet: Sheet, title: str, facts: list[Fact], symbols: list[str]) -> Table:
    """A few symbols are columns; many are rows, with only the first metrics."""
    if len(symbols) <= MOST_SYMBOL_COLUMNS:
        return grid(
            title,
            "",
            facts,
            sheet.label,
            lambda fact: sheet.headers[fact.symbol],
            [sheet.headers[symbol] for symbol in symbols],
        )
    labels = list(dict.fromkeys(map(sheet.label, facts)))[:MOST_METRIC_COLUMNS]
    in_order = sorted(facts, key=lambda fact: symbols.index(fact.symbol))
    return grid(title, "", in_order, lambda fact: sheet.headers[fact.symbol], sheet.label, labels)
