"""Reads line items from one column: what one filing says of one period or day."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple

from tieout.sources.accounts import identities
from tieout.sources.accounts.debt import DEBT_ITEMS
from tieout.sources.accounts.figures import WRONG_SCALE, Figure, Filed, Remark, gap
from tieout.sources.accounts.filings import Filing
from tieout.sources.accounts.items import Item, Part, Recipe, all_items


class Reading(NamedTuple):
    """An item's figure in one column. `recipes` holds what each recipe gave there, by its place in the item's list."""

    column: "Column"
    figure: Figure
    value: float
    recipes: dict[int, Figure]
    used: frozenset[int]  # the recipes that give `value`


@dataclass(eq=False)
class Column:
    """`order` is the filing's place in time. A reading depends on the filing alone, so all cutoffs share it."""

    filing: Filing
    order: int
    start: date | None
    end: date
    values: dict[str, float]
    _readings: dict[str, Reading | None] = field(default_factory=dict, repr=False)

    def read(self, name: str) -> Reading | None:
        if name not in self._readings:
            self._readings[name] = self._read_debt(name) if name in DEBT_ITEMS else self._read(all_items()[name])
        return self._readings[name]

    def footed(self, name: str) -> Reading | str | None:
        """The reading, mended where the column's other lines prove it wrong; or why it cannot be believed."""
        reading = self.read(name)
        if not reading or not self._findings:
            return reading
        if isinstance(finding := self._findings.get(name), Figure):
            return reading._replace(figure=finding, value=finding.value)
        own = {filed for _, filed in reading.figure.terms}
        for other in self._findings:
            spoilt = self._figure(other)
            if not finding and spoilt and own > {filed for _, filed in spoilt.terms}:
                finding = f"it is worked out from its {all_items()[other].label}, which does not add up as filed"
        return finding or reading

    @cached_property
    def _findings(self) -> identities.Findings:
        def alternatives(name: str) -> list[Figure]:
            return list(reading.recipes.values()) if (reading := self.read(name)) else []

        return identities.findings(self._figure, alternatives, instant=not self.start)

    def _read_debt(self, name: str) -> Reading | None:
        # Away from a balance sheet, a note's one loan would pass for the whole.
        figure = DEBT_ITEMS[name](self._figure) if self.read("total_assets") else None
        return Reading(self, figure, figure.value, {}, frozenset()) if figure else None

    def _read(self, item: Item) -> Reading | None:
        figures = {place: figure for place, recipe in enumerate(item.recipes) if (figure := self._follow(recipe))}
        figures = {place: figure for place, figure in figures.items() if self._credible(item, figure.value)}
        if not figures:
            return None
        best = self._choose(item, [figure.value for figure in figures.values()])
        used = [place for place, figure in figures.items() if figure.value == best]
        plainest = min((figures[place] for place in used), key=lambda figure: len(figure.terms))
        return Reading(self, plainest, best, figures, frozenset(used))

    def _choose(self, item: Item, values: list[float]) -> float:
        if item.largest:
            return max(values)
        first = next(value for value in values if not item.total or value * 2 >= max(values))
        proof = self.read(item.proof) if item.proof else None
        return max(first, proof.value) if proof and proof.value in values else first

    def _credible(self, item: Item, value: float) -> bool:
        """Screens out filers' known slips: a wrong sign, or a share count in thousands or millions."""
        if item.unit == "shares" and (eps := self.read("eps_basic")) and (income := self.read("net_income")):
            return value > 0 and (not eps.value or gap(abs(value * eps.value), abs(income.value)) < WRONG_SCALE)
        return item.signed or value >= 0

    def _follow(self, recipe: Recipe) -> Figure | None:
        if not recipe.suits(self.filing.kind, self.filing.tags):
            return None
        found = []
        for part in recipe.parts:
            if figure := self._first(part):
                found.append((part.sign, figure))
            elif not part.optional:
                return None
        figure = Figure.sum_of(found) if found else None
        if figure and recipe.most_of:
            room = self._figure(recipe.most_of)
            if not room or not room.value / 2 <= figure.value <= room.value:
                return None
        return figure.remarked(Remark("from_a_note", recipe.remark)) if figure and recipe.remark else figure

    def _first(self, part: Part) -> Figure | None:
        return next(filter(None, map(self._figure, part.names)), None)

    def _figure(self, name: str) -> Figure | None:
        if name in self.values:
            source = self.filing.filed, self.filing.accession, self.filing.form
            return Figure([(1, Filed(self.values[name], self.start, self.end, *source, name))])
        reading = None if ":" in name else self.read(name)
        return reading.figure if reading else None
