"""Tables of facts. Every cell keeps its fact's id, and headers carry all that the checker needs."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from tieout.domain import catalogue
from tieout.domain.display import in_a_table
from tieout.domain.facts import Fact
from tieout.domain.report import Cell, Table
from tieout.render.text.sheet import Sheet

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
        rows=[[Cell(text=label), *(cell(row.get(column)) for column in headers)] for label, row in rows.items()],
    )


def cell(fact: Fact | None) -> Cell:
    return Cell(text=in_a_table(fact), fact_id=fact.id) if fact else Cell(text="n/a")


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


def by_period(sheet: Sheet, title: str, names: list[str], symbols: list[str] | None = None) -> list[Table]:
    """One table for each day or window among these metrics' facts, each with the metric that dates it."""
    symbols, groups = symbols or sheet.symbols, defaultdict(list)
    dated = [each for name in names for each in (name, catalogue.metric(name).dated_by) if each]
    for fact in (fact for name in dict.fromkeys(dated) for fact in sheet.across(name, symbols)):
        groups[sheet.when(fact)].append(fact)
    return [by_symbol(sheet, f"{title} {when}", facts, symbols) for when, facts in groups.items()]


def in_rows(sheet: Sheet, title: str, names: list[str], symbols: list[str]) -> Table:
    """A row a symbol. Each header carries its own period, so that days and windows can stand side by side."""
    facts = [fact for symbol in symbols for name in names if (fact := sheet.get(symbol, name))]
    whens = {sheet.when(fact, as_asked=True) for fact in facts}
    shared = whens.pop() if len(whens) == 1 else ""

    def header(fact: Fact) -> str:
        return sheet.label(fact) if shared else f"{sheet.label(fact)} {sheet.when(fact, as_asked=True)}"

    columns = list(dict.fromkeys(header(fact) for name in names for fact in facts if fact.metric == name))
    return grid(f"{title} {shared}".strip(), "", facts, lambda fact: sheet.headers[fact.symbol], header, columns)
