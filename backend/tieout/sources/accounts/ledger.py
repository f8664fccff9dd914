"""The columns that a cutoff allows, and the choice among filings that give the same figure."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import product

from tieout.sources.accounts.bases import ROUNDING, Bases
from tieout.sources.accounts.columns import Column, Reading
from tieout.sources.accounts.figures import Figure, gap
from tieout.sources.accounts.filings import near
from tieout.sources.accounts.routes import Route

UNTAGGED_DEBT = 0.1


class Ledger:
    """Sees the first `known` filings, and of those only the ones in `currency`."""

    def __init__(self, by_end: Mapping[date, Sequence[Column]], known: int, currency: str | None) -> None:
        self._by_end = by_end
        self._known = known
        self._currency = currency
        self._bases: dict[str, Bases] = {}

    def history(self, name: str, start: date | None, end: date) -> list[Reading]:
        """Each filing's reading of a span, or of a day's balance, oldest first."""
        return _without_retracted_values([each for each in self._footed(name, start, end) if isinstance(each, Reading)])

    def fault(self, name: str, start: date | None, end: date) -> str | None:
        """Why a figure that was filed is left out of its history."""
        return next((each for each in reversed(self._footed(name, start, end)) if isinstance(each, str)), None)

    def latest(self, name: str, start: date | None, end: date) -> Figure | None:
        history = self.history(name, start, end)
        return _accepted_reading(history).figure if history else None

    def debt(self, name: str, day: date) -> Figure | None:
        """Debt on a day. A later filing that shows less has left some untagged, and is not used."""
        history = self.history(name, None, day)
        if not history:
            return None
        reading = _accepted_reading(history)
        first = next(other for other in history if other.value == reading.value)
        days = [end for start, end in first.column.filing.columns if not start and end < day]
        return None if any(self._drops_debt(first.column.order, end) for end in days) else reading.figure

    def covers(self, name: str, route: Route) -> bool:
        return all(self.history(name, *span) for _, span in route)

    def on_one_basis(self, name: str, route: Route) -> bool:
        """Whether the latest figures of these spans measure one thing, with no restatement between them."""
        readings, bases = [_accepted_reading(self.history(name, *span)) for _, span in route], self._bases_of(name)
        return bases.shared(readings, ROUNDING) and bases.same_measure(readings)

    def combine(self, name: str, route: Route, basis_of: str, tolerance: float) -> Figure | None:
        """From the latest filings that share a basis exactly, or else within the tolerance."""
        # Six versions of each leg reach back to the first filing, and keep the choices few.
        choices = product(*(self.history(name, *span)[-6:] for _, span in route))
        newest_first = sorted(choices, key=lambda readings: -sum(reading.column.order for reading in readings))
        for allowed in (ROUNDING, tolerance):
            for readings in newest_first:
                if self._bases_of(basis_of).shared(readings, allowed) and (
                    legs := self._comparable_figures(name, readings, allowed)
                ):
                    return Figure.sum_of(zip((sign for sign, _ in route), legs, strict=True))
        return None

    def _comparable_figures(self, name: str, readings: Sequence[Reading], tolerance: float) -> list[Figure] | None:
        """The readings' figures if they measure one thing, or else those of a recipe that all of them nearly match."""
        if self._bases_of(name).same_measure(readings):
            return [reading.figure for reading in readings]
        for place in readings[0].recipes:
            if all(place in r.recipes and gap(r.recipes[place].value, r.value) <= tolerance for r in readings):
                return [reading.recipes[place] for reading in readings]
        return None

    def _drops_debt(self, order: int, day: date) -> bool:
        history = [reading for reading in self.history("total_debt", None, day) if reading.column.order <= order]
        if not history or history[-1].column.order != order:
            return False
        return history[-1].value < _accepted_reading(history).value * (1 - UNTAGGED_DEBT)

    def _footed(self, name: str, start: date | None, end: date) -> list[Reading | str | None]:
        columns = (c for c in self._columns(end) if (near(c.start, start) if c.start and start else c.start == start))
        return [column.footed(name) for column in columns]

    def _columns(self, end: date) -> list[Column]:
        columns = self._by_end.get(end, ())
        return [c for c in columns if c.order < self._known and c.filing.currency == self._currency]

    def _bases_of(self, name: str) -> Bases:
        if name not in self._bases:
            histories: dict[tuple[date, date], list[Reading]] = defaultdict(list)
            for end in self._by_end:
                for column in self._columns(end):
                    if column.start and (reading := column.read(name)):
                        histories[column.start, end].append(reading)
            self._bases[name] = Bases([_without_retracted_values(history) for history in histories.values()])
        return self._bases[name]


def _without_retracted_values(history: list[Reading]) -> list[Reading]:
    """Drops a value that the next filing reverts, since that was a mistake and not a revision."""
    values = [reading.value for reading in history]
    return [
        reading
        for place, reading in enumerate(history)
        if not (0 < place < len(values) - 1 and values[place - 1] == values[place + 1] != reading.value)
    ]


def _accepted_reading(history: Sequence[Reading]) -> Reading:
    """The latest reading, unless it says less than the one before or flips a sign on which two filings agreed."""
    held = history[0]
    for place, reading in enumerate(history):
        flipped = reading.value and sum(earlier.value == -reading.value for earlier in history[:place]) > 1
        if not flipped and not _says_less(reading, held):
            held = reading
    return held


def _says_less(later: Reading, earlier: Reading) -> bool:
    """A comparative column often repeats some of a period's numbers and drops the one that was preferred."""
    repeats = all(earlier.column.values.get(filed.tag) == filed.value for _, filed in later.figure.terms)
    return repeats and later.value != earlier.value
