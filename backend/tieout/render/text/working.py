"""An answer's tables: its figures side by side, and the steps by which they were reached."""

from collections.abc import Iterator, Sequence

from tieout.domain import catalogue
from tieout.domain.display import capitalized, in_a_table
from tieout.domain.facts import CONSTANT, STEP, Fact
from tieout.domain.formula.naming import as_of_a_flow
from tieout.domain.parts import is_a_part
from tieout.domain.places import Place
from tieout.domain.report import Cell, Table
from tieout.render.text.sentences import Wording

MOST_STEPS = 60
NO_FIGURE = "n/a"


def side_by_side(wording: Wording, facts: Sequence[Fact]) -> Table:
    """A column for each measure, and a row for each company and period. A period that all share heads its column."""
    titles = {fact.id: wording.title(fact) for fact in facts}
    whens: dict[str, set[str]] = {}
    for title in titles.values():
        whens.setdefault(title.measure, set()).add(title.when)
    headers = {measure: f"{measure} {min(own)}".strip() if len(own) == 1 else measure for measure, own in whens.items()}
    rows: dict[tuple[str, str], dict[str, Fact]] = {}
    every_when = {title.when for title in titles.values()}
    for fact in facts:
        title = titles[fact.id]
        when = as_of_a_flow(title.when) if as_of_a_flow(title.when) in every_when else title.when
        rows.setdefault((title.subject, when if len(whens[title.measure]) > 1 else ""), {})[title.measure] = fact
    has_periods = any(when for _, when in rows)
    return Table(
        title="Figures",
        columns=[
            "Part" if all(is_a_part(each.symbol) for each in facts) else "Company",
            *(["Period"] if has_periods else []),
            *map(capitalized, headers.values()),
        ],
        rows=[
            [
                Cell(text=subject),
                *([Cell(text=capitalized(when))] if has_periods else []),
                *(_cell(wording, row[measure]) if measure in row else Cell(text=NO_FIGURE) for measure in headers),
            ]
            for (subject, when), row in rows.items()
        ],
    )


def working(wording: Wording, facts: Sequence[Fact]) -> Table:
    """Each figure after those that it is made from, with its dates, and a link where it was filed."""
    found = {each.id: each for fact in facts for each in _steps(wording, fact, True)}
    rows = {}
    for fact in list(found.values())[-MOST_STEPS:]:
        title = wording.title(fact)
        name = title.words(when=False)
        link = fact.link if catalogue.metric(fact.metric).item or Place.of(fact) else None
        rows[title] = [
            Cell(text=wording.sentence(name)[:-1], url=link),
            Cell(text=capitalized(title.dated)),
            _cell(wording, fact),
        ]
    return Table(title="Working", columns=["Figure", "Period", "Value"], rows=list(rows.values()))


def _steps(wording: Wording, fact: Fact, opens: bool) -> Iterator[Fact]:
    if fact.metric == CONSTANT or (fact.metric == "filed_figure" and not fact.params.keys() & {"mean", "label"}):
        return
    for each in wording.inputs(fact) if opens or fact.metric == STEP else ():
        yield from _steps(wording, each, fact.metric == STEP and len(fact.inputs) <= 2)
    if fact.unit != "truth" and fact.params.get("operation") != "rank":
        yield fact


def _cell(wording: Wording, fact: Fact) -> Cell:
    return Cell(text=in_a_table(fact, _is_of_filings(wording, fact)), fact_id=fact.id)


def _is_of_filings(wording: Wording, fact: Fact) -> bool:
    if fact.metric != STEP:
        return catalogue.metric(fact.metric).is_filed
    figures = [each for each in wording.inputs(fact) if each.metric != CONSTANT]
    return bool(figures) and "supposed" not in fact.params and all(_is_of_filings(wording, each) for each in figures)
