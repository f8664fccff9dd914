"""A formula's figures as bars: one measure, by company, by period, or by both."""

from datetime import date

from tieout.domain.display import capitalized, listed
from tieout.domain.facts import Fact
from tieout.domain.formula.naming import Namer, bar_label, owner_of_all, ranking_title
from tieout.domain.replies import Chart, Grid

FEWEST_BARS, MOST_BARS, MOST_COLOURS = 3, 48, 7
_UNITS = {"fraction": "fraction", "points": "fraction", "price": "price", "money": "money"}


def bars(facts: list[Fact], namer: Namer) -> Chart | None:
    if not FEWEST_BARS <= len(facts) <= MOST_BARS or not _are_of_one_measure(facts, namer):
        return None
    symbols, title = list(dict.fromkeys(fact.symbol for fact in facts)), namer(facts[0])
    if len(symbols) == len(facts):
        grid = Grid(rows=[title.measure], columns=symbols, values=[[fact.number for fact in facts]])
        heading = ranking_title(symbols, title.measure, namer)
        subtitle = title.when if len({namer(fact).when for fact in facts}) == 1 else ""
    elif len(symbols) <= MOST_COLOURS and (by_period := _by_period(facts, symbols, namer)):
        grid, subtitle = by_period, "by period"
        names = [namer.names.get(each, each) for each in symbols]
        heading = f"{(symbols[1:] and owner_of_all(symbols, namer)) or listed(names)}: {title.measure}"
    else:
        return None
    return Chart(
        kind="bars",
        title=capitalized(heading),
        subtitle=capitalized(subtitle),
        footer=f"Source: {listed(list(dict.fromkeys(fact.source.partition(': ')[0] for fact in facts)))}.",
        unit=_UNITS.get(facts[0].unit, "number"),
        currency=facts[0].currency,
        grid=grid,
    )


def _are_of_one_measure(facts: list[Fact], namer: Namer) -> bool:
    kinds = {(namer(fact).measure, fact.currency) for fact in facts}
    return len(kinds) == 1 and facts[0].unit not in ("date", "truth") and all(fact.symbol for fact in facts)


def _by_period(facts: list[Fact], symbols: list[str], namer: Namer) -> Grid | None:
    """Null unless each figure has a label, and a bar, of its own."""
    oldest_first = sorted(facts, key=lambda fact: fact.end or date.min)
    values = {(fact.symbol, bar_label(fact, namer)): fact.number for fact in oldest_first}
    columns = list(dict.fromkeys(label for _, label in values))
    if len(values) < len(facts) or not all(columns):
        return None
    return Grid(
        rows=symbols, columns=columns, values=[[values.get((row, each)) for each in columns] for row in symbols]
    )
