"""Tables of filed figures by fiscal period. The sheets are one for each period, oldest first."""

from tieout.domain import fiscal, periods
from tieout.domain.display import capitalized
from tieout.domain.facts import Fact
from tieout.domain.report import Cell, Table
from tieout.render.text import tables
from tieout.render.text.sheet import Sheet

MOST_PERIOD_COLUMNS = 6


def _heading(fact: Fact) -> str:
    own = fiscal.name_of(str(fact.params.get("fiscal", "")))
    if not fact.start and not own:
        return capitalized(fiscal.describe(fact, in_full=True))
    if fact.period == fiscal.TRAILING and not own and not fact.params.get("cut_short"):
        return "Trailing twelve months"
    return capitalized(own or fiscal.describe(fact, in_full=True).removeprefix("in the "))


def figures(title: str, sheets: list[Sheet], names: list[str]) -> list[Table]:
    facts = [fact for name in names for sheet in reversed(sheets) for fact in sheet.across(name)]
    if not facts:
        return []
    first = sheets[-1]
    # A balance stands under the heading of its period's flows.
    headings = {(fact.symbol, fact.period): _heading(fact) for fact in sorted(facts, key=lambda fact: bool(fact.start))}

    def header(fact: Fact) -> str:
        return headings[fact.symbol, fact.period]

    if len(first.symbols) == 1:
        title = f"{title}: {first.headers[first.symbols[0]]}"
        latest_first = [header(fact) for sheet in reversed(sheets) for name in names for fact in sheet.across(name)]
        if len(sheets) > MOST_PERIOD_COLUMNS and len(names) <= MOST_PERIOD_COLUMNS:
            in_order = sorted(facts, key=lambda fact: latest_first.index(header(fact)))
            return [tables.grid(title, "", in_order, header, first.label, list(dict.fromkeys(map(first.label, facts))))]
        return [tables.grid(title, "", facts, first.label, header, list(dict.fromkeys(latest_first)))]
    if len(sheets) == 1:
        return (
            tables.by_period(first, title, names)
            if any(fact.params.get("cut_short") for fact in facts)
            else [_of_one_period(title, first, facts)]
        )
    columns = [first.headers[symbol] for symbol in first.symbols]
    by_metric = ([fact for fact in facts if fact.metric == name] for name in names)
    return [
        tables.grid(first.label(own[0]), "", own, header, lambda fact: first.headers[fact.symbol], columns)
        for own in by_metric
        if own
    ]


def _of_one_period(title: str, sheet: Sheet, facts: list[Fact]) -> Table:
    when = sheet.when(next((fact for fact in facts if fact.start), facts[0]))
    return tables.by_symbol(sheet, f"{title} {when}", facts, sheet.symbols)


def filings(sheets: list[Sheet], names: list[str]) -> list[Table]:
    """For each period, its dates and the filing that gives its first figure."""
    rows = []
    for symbol in sheets[0].symbols if sheets else ():
        for sheet in reversed(sheets):
            facts = sheet.among(names, [symbol])
            if lead := max(facts, key=lambda fact: bool(fact.start), default=None):
                days = f"{lead.start} to {lead.end}" if lead.start else f"at {lead.end}"
                filed = f"filed on {periods.long_date(lead.published)}" if lead.published else lead.source
                name = fiscal.name_of(str(lead.params.get("fiscal", ""))) or "latest"
                rows.append([Cell(text=f"{symbol}, {name}"), Cell(text=days), Cell(text=filed, url=lead.link)])
    return (
        [Table(title="Periods and filings", columns=["", "Dates", "First figure from a report"], rows=rows)]
        if rows
        else []
    )
