"""What the operations of one calculation share: its state, its steps, and the way that a figure goes missing."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TypeVar, cast

from tieout.domain.errors import TieoutError, Withheld
from tieout.domain.facts import CONSTANT, STEP, Fact, Gap, Params
from tieout.domain.formula import steps
from tieout.domain.formula.naming import Namer
from tieout.domain.formula.nodes import FormulaError, Node
from tieout.domain.limits import MAX_NUMBER, MAX_STEPS
from tieout.domain.parts import is_a_part
from tieout.domain.period import Period
from tieout.domain.replies import Selection
from tieout.engine.calculation import share_bases
from tieout.engine.market import Call
from tieout.engine.maths import METHODS
from tieout.engine.maths.registry import apply
from tieout.engine.places import Places
from tieout.engine.spans import Span

Member = str | Span  # a symbol or a period
Value = Fact | Member | list["Value"]
Item = TypeVar("Item")
Found = TypeVar("Found")


class Missing(Withheld):
    """A figure that a formula needs is withheld. `error` is the source's own, where that is the cause."""

    def __init__(self, gap: Gap, error: TieoutError | None = None) -> None:
        super().__init__(gap.reason)
        self.gap, self.error = gap, error


class Absent(Missing):
    """An optional figure is not there, so a sum or a product goes without it."""


def missing(reason: str, symbol: str = "") -> Missing:
    return Missing(Gap(symbol=symbol, metric=STEP, reason=reason))


@contextmanager
def missing_on_failure(symbol: str, metric: str = STEP) -> Iterator[None]:
    """A lack of data costs one figure, and not the whole call."""
    try:
        yield
    except (Missing, FormulaError):
        raise
    except Withheld as reason:
        raise Missing(Gap(symbol=symbol, metric=metric, reason=str(reason))) from None
    except TieoutError as error:
        raise Missing(Gap(symbol=symbol, metric=metric, reason=error.message), error) from None


@dataclass(frozen=True)
class Bindings:
    """What the formula around a part says of it."""

    variables: dict[str, Member] = field(default_factory=dict)
    back: int = 0  # quarters by which every measure's period is moved
    only_finished: bool = False  # a year or a month that is still running is left out, as from a mean

    def bound(self, variable: str, member: Member) -> "Bindings":
        return replace(self, variables=self.variables | {variable: member})

    def earlier(self, quarters: int) -> "Bindings":
        return replace(self, back=self.back + quarters)

    def unmoved(self) -> "Bindings":
        """For a company or a period that a formula picks: a year before, it is still the same one."""
        return replace(self, back=0)


class Work(ABC):
    def __init__(self, call: Call, symbols: Sequence[str] = (), holdings: Sequence[str] = ()) -> None:
        """`symbols` are those that the formulas name."""
        self.call, self.places = call, Places(call)
        self.symbols, self.holdings = list(symbols), list(holdings)
        self.selections: list[Selection] = []
        self.left_out: list[Missing] = []  # members of a list for which there is no figure
        self.on_price = False  # total returns are given as price returns
        self.has_a_total: dict[str, bool] = {}
        self.counts_its_steps, self._spent = True, 0

    @abstractmethod
    def value(self, node: Node, within: Bindings) -> Value:
        """Raises Missing. The formula is well typed, so each caller knows which kind of value comes back."""

    def fact(self, node: Node, within: Bindings) -> Fact:
        return cast(Fact, self.value(node, within))

    def facts(self, node: Node, within: Bindings) -> list[Fact]:
        return cast(list[Fact], self.value(node, within))

    def symbol(self, node: Node, within: Bindings) -> str:
        return cast(str, self.value(node, within.unmoved()))

    def span(self, node: Node, within: Bindings) -> Span:
        found = self.value(node, within.unmoved())
        return Span(Period.on(cast(date, found.value))) if isinstance(found, Fact) else cast(Span, found)

    def members(self, node: Node, within: Bindings) -> list[Member]:
        found = self.value(node, within.unmoved())
        members = cast(list[Member], found if isinstance(found, list) else [found])
        self.call.fetch(each for each in members if isinstance(each, str) and not is_a_part(each))
        return list(dict.fromkeys(members))

    def each_of(self, items: Iterable[Item], find: Callable[[Item], Found]) -> list[Found]:
        """A member that is missing costs only itself, unless all are."""
        found, lacking = list[Found](), list[Missing]()
        for item in items:
            try:
                found.append(find(item))
            except Missing as reason:
                lacking.append(reason)
        self.left_out += lacking
        if lacking and not found:
            raise lacking[0]
        return found

    def spend(self, count: int) -> None:
        self._spent += count
        if self.counts_its_steps and self._spent > MAX_STEPS:
            raise FormulaError(
                f"It takes more than {MAX_STEPS:,} steps. Use fewer companies or periods.", code="formula_too_large"
            )

    def start_again(self) -> None:
        self.call.start_again()
        self.places.forget()
        self._spent = 0

    def namer(self, facts: Sequence[Fact]) -> Namer:
        symbols = [name for each in facts for name in (each.symbol, str(each.params.get("benchmark", "")))]
        return Namer(self.call.listings_of(symbols), self.call.as_of)

    def step(self, operation: str, inputs: Sequence[Fact], terms: Params | None = None) -> Fact:
        """The fact for one operation, which is kept with the call's."""

        def compute(method: str, params: Params) -> float:
            try:
                value = cast(float, apply(METHODS[method], inputs, params))
            except ArithmeticError:
                raise Withheld("it has no finite value") from None
            if not abs(value) <= MAX_NUMBER:
                raise Withheld("it is too large to mean anything")
            return value

        with missing_on_failure(next((each.symbol for each in inputs if each.symbol), "")):
            share_bases.check(self.call, self.places, inputs)
            fact = steps.step(operation, inputs, terms or {}, self.namer(inputs), compute)
        fact = fact.model_copy(update={"method": METHODS[fact.method or ""].id})
        self.call.supporting |= {each.id: each for each in inputs if each.metric == CONSTANT}
        self.call.supporting[fact.id] = fact
        return fact
