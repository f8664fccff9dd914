"""The sheets of the three statements and of their ratios, in the standard lines."""

import math
import re
from collections.abc import Iterator

from tieout.domain import catalogue
from tieout.domain.display import listed
from tieout.render.model import formulas, layout
from tieout.render.model.book import GREY, Book, by_period, in_millions
from tieout.render.model.formulas import ONE, Formula
from tieout.render.model.layout import Row
from tieout.render.model.material import Column

_WRAPPED = re.compile(r"(?:(\w+)\()?(\w+)\)?")
_SIGNS = {"difference": -1, "less_the_rest": -1, "sum_of": 1}  # of every input but the first


def write(book: Book) -> None:
    for name, rows in layout.sheets(book.material.is_a_bank).items():
        _Statement(book, name, rows).write()


class _Statement:
    def __init__(self, book: Book, name: str, rows: list[Row]) -> None:
        self.book, self.material, self.rows = book, book.material, rows
        self.page, self.places = by_period(book, name)
        self.by_name = {row.name: row for row in rows if row.name}
        self.shown: dict[tuple[str, Column], Formula] = {}  # with the sign that this sheet shows
        self.heading = ""  # it waits for a row to stand over

    def write(self) -> None:
        for row in self.rows:
            if row.heading:
                self.heading = row.heading
            elif row.check:
                self._check(row)
            elif row.needs:
                self._unfiled_total(row)
            elif any(self.material.figure(row.name, column) for column in self.places):
                (self._line if row.line else self._total if row.total else self._derived)(row)
        self._totals_as_filed()
        self._note_what_is_missing()

    def _start(self, label: str, indent: int = 1, bold: bool = False) -> None:
        if self.heading:
            self.page.heading(self.heading)
        self.heading = ""
        self.page.start(label, bold, 0 if bold else indent)

    def _keep(self, row: Row, column: Column, cell: Formula) -> None:
        self.shown[row.name, column] = cell
        self.book.cells.setdefault((row.name, column), -cell if row.outflow else cell)

    def _line(self, row: Row) -> None:
        """One that an earlier sheet has is taken from there."""
        self._start(row.title, bold=row.bold)
        for column, place in self.places.items():
            if earlier := self.book.cells.get((row.name, column)):
                self._keep(row, column, self.page.formula(place, earlier, self.book.sums))
            elif fact := self.material.figure(row.name, column):
                self._keep(row, column, self.page.filed(place, fact, -1 if row.outflow else 1))
            else:
                self.page.missing(place)

    def _terms(self, names: list[str], column: Column) -> Iterator[Formula]:
        """A subtotal that is not filed gives way to its own lines."""
        for name in names:
            if cell := self.shown.get((name, column)):
                yield cell
            else:
                yield from self._terms(self.by_name[name].of, column)

    def _total(self, row: Row) -> None:
        filed = {column: fact for column in self.places if (fact := self.material.figure(row.name, column))}
        terms = {column: found for column in filed if (found := list(self._terms(row.of, column)))}
        rests = {
            column: round(in_millions(filed[column]) - sum(each.value for each in own), 6)
            for column, own in terms.items()
        }
        if any(rests.values()):
            self._start(row.rest)
            for column, place in self.places.items():
                if column in rests:
                    terms[column].append(self.page.constant(place, rests[column], self.book.sums, GREY))
                else:
                    self.page.missing(place)
        self._start(row.title, bold=True)
        for column, place in self.places.items():
            if column in terms:
                self._keep(row, column, self.page.formula(place, formulas.total(terms[column]), self.book.sums))
                self.page.doubt(place, filed[column])
            elif column in filed:
                self._keep(row, column, self.page.filed(place, filed[column]))
            else:
                self.page.missing(place)
        self.page.rule()

    def _unfiled_total(self, row: Row) -> None:
        self._start(row.title, bold=True)
        for column, place in self.places.items():
            if all((name, column) in self.shown for name in row.needs):
                whole = formulas.total(list(self._terms(row.of, column)))
                self._keep(row, column, self.page.formula(place, whole, self.book.sums))
            else:
                self.page.missing(place)
        self.page.rule()

    def _check(self, row: Row) -> None:
        self._start(row.title, indent=0)
        apart, idle = [], []
        for column, place in self.places.items():
            one, other = (self.shown.get((name, column)) for name in row.check)
            if not (one and other):
                self.page.missing(place)
            elif self.page.check(place, one - other).value:
                apart.append(column.title)
            elif (owed := self.material.figure("total_liabilities", column)) and owed.method:
                idle.append(column.title)
        if apart:
            self._note(f"Assets do not equal liabilities and equity in {listed(apart)}. The check row has the gap.")
        if idle:
            self._note(
                f"No total of liabilities is filed for {listed(idle)}. It is worked out, so the check proves little."
            )

    def _derived(self, row: Row) -> None:
        """Only where the sheets hold its inputs, and they give Tieout's own figure."""
        metric, found = catalogue.metric(row.name), {}
        for column in self.places:
            fact = self.material.figure(row.name, column)
            formula = fact and self._defined(metric, column)
            if fact and formula and math.isclose(formula.value, in_millions(fact), rel_tol=1e-6, abs_tol=1e-9):
                found[column] = formula
        if not found:
            return
        self._start(row.title, bold=row.bold)
        for column, place in self.places.items():
            if column in found:
                self._keep(row, column, self.page.formula(place, found[column], self.book.format_of(metric.unit)))
            else:
                self.page.missing(place)

    def _defined(self, metric: catalogue.Metric, column: Column) -> Formula | None:
        given = [(each, self._input(each, column)) for each in metric.inputs]
        inputs = [cell for _, cell in given if cell]
        if any(not cell and not self._is_never_filed(each) for each, cell in given):
            return None
        if metric.method == "ratio":
            return inputs[0] / inputs[1] if inputs[1].value else None
        if metric.method == "yearly_growth":
            return inputs[1] / inputs[0] - ONE if inputs[0].value else None
        return sum((each if _SIGNS[metric.method or ""] > 0 else -each for each in inputs[1:]), inputs[0])

    def _is_never_filed(self, written: str) -> bool:
        """An optional line counts as nothing only where no period has it."""
        return written.startswith("optional") and not any(self._input(written, each) for each in self.places)

    def _input(self, written: str, column: Column) -> Formula | None:
        """As the catalogue writes it: a name, alone or within before(), average() or optional()."""
        parsed = _WRAPPED.fullmatch(written)
        assert parsed
        way, name = parsed.groups()
        own = self.book.cells.get((name, column))
        if way not in ("before", "average"):
            return own
        other = self.material.year_before(column) if way == "before" else self.material.opening(column)
        earlier = self.book.cells.get((name, other)) if other else None
        return earlier if way == "before" else earlier and own and formulas.mean(earlier, own)

    def _totals_as_filed(self) -> None:
        """The totals above are formulas, so here are the filed ones, and whether the two still agree."""
        rows = [row for row in self.rows if row.rest and any((row.name, each) in self.shown for each in self.places)]
        self.heading, gaps = "Totals as filed", {column: list[Formula]() for column in self.places}
        for row in rows:
            self._start(row.title)
            for column, place in self.places.items():
                if fact := self.material.figure(row.name, column):
                    gap = self.shown[row.name, column] - self.page.filed(place, fact)
                    gaps[column].append(Formula(f"ABS({gap.text})", abs(gap.value)))
                else:
                    self.page.missing(place)
        if rows:
            self._start("Check: totals above against those filed", indent=0)
            for column, place in self.places.items():
                if gaps[column]:
                    self.page.check(place, formulas.total(gaps[column]))
                else:
                    self.page.missing(place)

    def _note_what_is_missing(self) -> None:
        reasons = {gap.metric: gap.reason for gap in self.material.financials.withheld}
        absent = []
        for row in (each for each in self.rows if each.metric):
            lacking = [each.title for each in self.places if not self.material.figure(row.name, each)]
            if len(lacking) == len(self.places):
                absent.append(catalogue.metric(row.name).label)
            elif lacking and not row.derived:
                cause = f" For one of them: {reasons[row.name]}." if row.name in reasons else ""
                self._note(f"{row.title}: no figure for {listed(lacking)}.{cause}")
        if absent:
            self._note(f"No row for {listed(absent, 'or')}: the standard lines give no figure, or it has no meaning.")

    def _note(self, text: str) -> None:
        self.book.notes.append((self.page.name, text))
