"""The evaluator's formulas: a tree in, and a fact for each of its steps out. evaluator.py gives the measures."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TypeVar, cast

from tieout.domain import catalogue
from tieout.domain.catalogue import Metric
from tieout.domain.errors import MissingData, TieoutError, Withheld
from tieout.domain.facts import CONSTANT, STEP, Fact, Gap, Params
from tieout.domain.formula import steps, units
from tieout.domain.formula.functions import CALENDAR_UNITS, COMPARISONS, CONSTANTS, FUNCTIONS, MOVES, OVER_DAYS
from tieout.domain.formula.naming import Namer
from tieout.domain.formula.nodes import Call as Operation
from tieout.domain.formula.nodes import (
    Each,
    FormulaError,
    Items,
    Key,
    Measure,
    Name,
    Node,
    Number,
    Symbol,
    When,
    Words,
    signed_terms,
)
from tieout.domain.limits import MAX_STEPS
from tieout.domain.period import Period
from tieout.domain.replies import Selection
from tieout.domain.symbols import MINOR_CURRENCIES
from tieout.engine import evaluator, sets
from tieout.engine.company import figures, multiples, releases
from tieout.engine.company.figures import Ledger
from tieout.engine.company.statements import add_as_first_filed
from tieout.engine.inputs import Scope, Terms
from tieout.engine.market import Call
from tieout.engine.maths import METHODS
from tieout.engine.maths.registry import apply
from tieout.engine.places import Places, Span, calendar_periods, fiscal_periods

Member = str | Span
Value = Fact | Member | list["Value"]
Item = TypeVar("Item")


class Missing(Withheld):
    """A figure that a formula needs is withheld."""

    def __init__(self, gap: Gap, error: TieoutError | None = None) -> None:
        super().__init__(gap.reason)
        self.gap, self.error = gap, error


class Absent(Missing):
    """An optional figure is not there, so a sum or a product goes without it."""


@dataclass(frozen=True)
class Bindings:
    variables: dict[str, Member] = field(default_factory=dict)
    back: int = 0  # quarters by which `before` has moved every period

    def with_(self, variable: str, member: Member) -> "Bindings":
        return replace(self, variables=self.variables | {variable: member})


class Calculation:
    def __init__(self, call: Call, holdings: Sequence[str] = (), is_bounded: bool = False) -> None:
        self.call, self.places, self._holdings = call, Places(call), list(holdings)
        self.selections: list[Selection] = []
        self.left_out: list[Missing] = []  # members of a list for which there is no figure
        self.on_price = False  # total returns are given as price returns
        self.has_a_total: dict[str, bool] = {}
        self._steps, self._is_bounded = 0, is_bounded

    def value(self, node: Node, within: Bindings) -> Value:
        self._spend(1)
        match node:
            case Number(number):
                return steps.constant(float(number))
            case Symbol(symbol):
                return symbol
            case When(period):
                return Span(period)
            case Name(name):
                return within.variables.get(name) or list[Value](sets.named(self.call, name, self._holdings))
            case Measure():
                return self._measure(node, within)
            case Items(items):
                return self._tolerating([lambda each=each: self.value(each, within) for each in items])  # type: ignore[misc]
            case Each():
                return self._each(node, within)
        return self._operation(cast(Operation, node), within)

    def _spend(self, count: int) -> None:
        self._steps += count
        if self._steps > MAX_STEPS and not self._is_bounded:
            raise FormulaError(
                f"It takes more than {MAX_STEPS:,} steps. Use fewer companies or periods.", code="formula_too_large"
            )

    def _fact(self, node: Node, within: Bindings) -> Fact:
        return cast(Fact, self.value(node, within))

    def _members(self, node: Node, within: Bindings) -> list[Member]:
        members = cast(list[Member], found if isinstance(found := self.value(node, within), list) else [found])
        self.call.fetch(each for each in members if isinstance(each, str))
        return list(dict.fromkeys(members))

    def _span(self, node: Node, within: Bindings) -> Span:
        found = self.value(node, within)
        return Span(Period.on(cast(date, found.value))) if isinstance(found, Fact) else cast(Span, found)

    def _whole(self, node: Node, within: Bindings) -> list[Fact]:
        """A list from which nothing may be missing, as for a sum."""
        known = len(self.left_out)
        found = cast(list[Fact], self.value(node, within))
        if self.left_out[known:]:
            raise self.left_out.pop(known)
        if not found:
            raise _missing("", "no company or period passes the test")
        return found

    def _tolerating(self, works: Sequence[Callable[[], Item | None]]) -> list[Item]:
        """A member that is missing costs only itself, unless all are."""
        found, missing = list[Item | None](), list[Missing]()
        for work in works:
            try:
                found.append(work())
            except Missing as reason:
                missing.append(reason)
        self.left_out += missing
        if missing and not found:
            raise missing[0]
        return [each for each in found if each is not None]

    def _measure(self, node: Measure, within: Bindings, read: Callable[..., Fact] = evaluator.evaluate) -> Fact:
        assert node.subject
        symbol, options = cast(str, self.value(node.subject, within)), Operation("", (), node.options)
        span = self._span(node.period, within) if node.period else None
        metric = catalogue.metric("price_return" if self.on_price and node.name == "total_return" else node.name)
        benchmark, currency, own = options.option("benchmark"), options.option("currency"), self.call.currency
        terms = Terms(
            benchmark=cast(str, self.value(benchmark, within)) if benchmark else None,
            amount=options.number("amount") or None,
            dividends=bool(options.number("dividends", True)),
            at_least=options.number("at_least") or None,
        )
        self.call.currency = currency.text.upper() if isinstance(currency, Words) else own
        try:
            return self._read(metric, symbol, span, within.back, terms, read)
        except Withheld as reason:
            raise Missing(Gap(symbol=symbol, metric=metric.name, reason=str(reason))) from None
        except FormulaError:
            raise
        except TieoutError as error:
            raise Missing(Gap(symbol=symbol, metric=metric.name, reason=error.message), error) from None
        finally:
            self.call.currency = own

    def _read(
        self, metric: Metric, symbol: str, span: Span | None, back: int, terms: Terms, read: Callable[..., Fact]
    ) -> Fact:
        if metric.name == "last_report_date":
            return releases.last_report_date(self.call, symbol)
        try:
            place = self.places.of(metric, symbol, span, back, terms)
        except MissingData:
            if metric.name != "shares_outstanding":
                raise
            return multiples.shares_without_prices(
                self.call, symbol, self.places.in_calendar(metric, symbol, span, back)
            )
        if symbol in self.call.unconverted and isinstance(place, Scope):
            raise self.call.unconverted[symbol]
        if metric.name == "total_return":
            self.has_a_total[symbol] = False
            fact = read(place, metric.name)
            # A currency or a future pays nothing, and "total" would suggest that its interest or roll is counted.
            self.has_a_total[symbol] = cast(Scope, place).history.listing.kind not in ("currency", "commodity")
            return fact
        return read(place, metric.name)

    def with_companions(self, node: Measure) -> Fact:
        """A figure that is asked for alone comes with its day, and as it stood before a split or a restatement."""
        return self._measure(node, Bindings(), _with_companions)

    def _each(self, node: Each, within: Bindings) -> list[Value]:
        cases = [within]
        for variable, among in node.loops:
            found = [
                lambda case=case: [case.with_(variable, each) for each in self._members(among, case)] for case in cases
            ]  # noqa: B023
            cases = [case for some in self._tolerating(found) for case in some]
        if node.condition:
            condition = node.condition
            tested = self._tolerating([lambda case=case: (case, self._fact(condition, case)) for case in cases])  # type: ignore[misc]
            self._select(
                "screen", [(case.variables[variable], fact) for case, fact in tested], lambda fact: bool(fact.value)
            )
            cases = [case for case, fact in tested if fact.value]
        return self._tolerating([lambda case=case: self.value(node.body, case) for case in cases])  # type: ignore[misc]

    def _select(
        self, kind: str, judged: list[tuple[Member, Fact]], keeps: Callable[[Fact], bool], **more: object
    ) -> None:
        if not judged:
            return
        selection = Selection.model_validate(
            {
                "kind": kind,
                "of": "periods" if isinstance(judged[0][0], Span) else "subjects",
                "chosen": [fact.id for _, fact in judged if keeps(fact)],
                "others": [fact.id for _, fact in judged if not keeps(fact)],
                **more,
            }
        )
        if selection not in self.selections:
            self.selections.append(selection)

    def _operation(self, node: Operation, within: Bindings) -> Value:
        name, arguments = node.function, node.arguments
        if name in CONSTANTS:
            size, currency = cast(Number, arguments[0]).value, node.option("currency")
            size /= 100 if name in ("percent", "points") else 1
            return steps.constant(size, CONSTANTS[name], currency.text if isinstance(currency, Words) else None)
        if FUNCTIONS[name].gives in ("period", "periods", "subjects"):
            return self._periods(node, within)
        if "key" in FUNCTIONS[name].options:
            return self._ranked(node, within)
        if name in ("and", "or", "any", "all", "count"):
            return self._logic(node, within)
        if name in ("+", "-", "*"):
            return self._chain(node, within)
        if name in MOVES:
            return self._move(node, within)
        if name in ("before", "optional", "average", "per_share", *OVER_DAYS):
            return self._of_its_place(node, within)
        if FUNCTIONS[name].parameters == ("values",):
            inputs = self._whole(arguments[0], within)
            return inputs[0] if len(inputs) == 1 and name != "stdev" else self.step(name, _alike(inputs))
        inputs, terms = [self._fact(each, within) for each in arguments], Params()
        if name in COMPARISONS or name == "share":
            inputs = _alike(inputs)
        elif name in ("grown", "at_yield", "after_tax"):
            inputs[1] = _as(inputs[1], "fraction")
            terms = {"length": node.number("years", 1)} if name == "grown" else {}
        elif name == "dcf":
            inputs, terms = [*inputs, *steps.dcf_assumptions(node)], {"sold": bool(node.option("exit_multiple"))}
        return self.step(name, inputs, terms)

    def step(self, operation: str, inputs: Sequence[Fact], terms: Params | None = None) -> Fact:
        def compute(method: str, params: Params) -> float | date:
            value = apply(METHODS[method], inputs, params)
            if not (isinstance(value, float) and math.isfinite(value)):
                raise Withheld("it has no finite value")
            return value

        call, symbols = self.call, dict.fromkeys(each.symbol for each in inputs if each.symbol)
        namer = Namer(
            call.listings_of([*symbols, *(str(each.params.get("benchmark", "")) for each in inputs)]), call.as_of
        )
        try:
            fact = steps.step(operation, inputs, terms or {}, namer, compute)
        except (Withheld, OverflowError) as reason:
            raise _missing(next(iter(symbols), ""), str(reason)) from None
        fact = fact.model_copy(update={"method": METHODS[fact.method or ""].id})
        call.supporting |= {each.id: each for each in inputs if each.metric == CONSTANT}
        call.supporting[fact.id] = fact
        return fact

    def _chain(self, node: Operation, within: Bindings) -> Fact:
        present = list[tuple[str, Fact]]()
        terms = [("+", each) for each in node.arguments] if node.function == "*" else signed_terms(node)
        for place, (sign, term) in enumerate(terms):
            try:
                present.append((sign, self._fact(term, within)))
            except Absent:
                if not place:
                    raise
        signs, inputs = "".join(sign for sign, _ in present), [fact for _, fact in present]
        if len(inputs) == 1:
            return inputs[0]
        if node.function == "*":
            return self.step("*", inputs)
        return self.step("-" if "-" in signs else "+", _alike(inputs), {"signs": signs})

    def _move(self, node: Operation, within: Bindings) -> Fact:
        name, last = node.function, node.arguments[-1]
        back = int(node.number("quarters") or 4 * node.number("years", 1))
        if len(node.arguments) == 2:
            inputs = [self._fact(each, within) for each in node.arguments]
        elif name == "growth" and back == 4 and isinstance(last, Measure) and catalogue.metric(last.name).grows:
            return self._measure(replace(last, name=f"{last.name}_growth"), within)  # the catalogue's name for it
        else:
            later = self._fact(last, within)
            inputs = [self._fact(last, replace(within, back=within.back + back)), later]
        if inputs[0].symbol == inputs[1].symbol and inputs[0].share_basis != inputs[1].share_basis:
            self._check_no_split_between(inputs)
        return self.step(name, _alike(inputs))

    def _check_no_split_between(self, facts: list[Fact]) -> None:
        metric = catalogue.metric("eps_diluted")
        try:
            ledgers = [
                self.places.of(metric, each.symbol, Span(Period.on(each.end or date.min)), 0, Terms()) for each in facts
            ]
            figures.check_no_split_between(*cast(list[Ledger], ledgers))
        except (Withheld, TieoutError) as reason:
            raise _missing(facts[0].symbol, str(reason)) from None

    def _of_its_place(self, node: Operation, within: Bindings) -> Fact:
        """Operations that read more of the place from which their figure comes."""
        name, (inner,) = node.function, node.arguments
        if name == "before":
            back = int(node.number("quarters") or 4 * node.number("years", 1))
            return self._fact(inner, replace(within, back=within.back + back))
        if name == "optional":
            return self._optional(inner, within)
        if name in OVER_DAYS:
            return self._measure(cast(Measure, inner), within, lambda scope, of: self._over_days(name, scope, of))
        if name == "average" and isinstance(inner, Measure) and catalogue.metric(inner.name).statement == "balance":
            return self._measure(
                inner, within, lambda ledger, of: figures.average_balance(ledger, evaluator.evaluate(ledger, of))
            )
        own = self._fact(inner, within)
        if name == "average":
            back = 1 if "Q" in str(own.params.get("fiscal", own.period)) else 4
            return self.step(name, [self._fact(inner, replace(within, back=within.back + back)), own])
        return self.step(name, [own, self._shares_for(own)])

    def _optional(self, node: Node, within: Bindings) -> Fact:
        def read(place: evaluator.Place, name: str) -> Fact:
            if isinstance(place, Ledger) and catalogue.metric(name).statement == "balance":
                evaluator.if_any(place, name)  # a line that has only lost its tag is missing, and not absent
            try:
                return evaluator.evaluate(place, name)
            except Withheld:
                absent.append(name)
                raise

        absent = list[str]()
        try:
            return self._measure(node, within, read) if isinstance(node, Measure) else self._fact(node, within)
        except Missing as reason:
            raise (Absent(reason.gap) if absent else reason) from None

    def _shares_for(self, fact: Fact) -> Fact:
        """A flow of one report goes by that report's diluted count, and all else by the shares outstanding."""
        if not fact.symbol:
            raise _missing("", "a figure of no one company has no count of shares")
        period, subject = Period(fact.period or "latest"), Symbol(fact.symbol)
        if fact.start and period.form != "ttm" and (period.is_fiscal or period.form == "trailing"):
            try:
                return self._measure(Measure("share_count", subject, When(period)), Bindings())
            except Missing:
                pass
        day = When(Period.on(fact.end)) if fact.end and period.form not in ("ttm", "latest") else None
        return self._measure(Measure("shares_outstanding", subject, day), Bindings())

    def _over_days(self, operation: str, scope: Scope, name: str) -> Fact:
        like, whole = evaluator.evaluate(scope, name), self.places.window_of(scope)
        days = whole.history.series("close", whole.days.inside_from, whole.days.last).days.tolist()
        self._spend(len(days) * 2)
        series = evaluator.on_days(whole, catalogue.metric(name).name, days)
        if len(series) < len(days) * 0.9:
            raise Withheld("it can be given for too few of those days")
        namer, method = Namer(self.call.listings_of([like.symbol]), self.call.as_of), METHODS[OVER_DAYS[operation]]
        fields = steps.over_days(operation, like, scope.period, series.day(0), namer)
        fact = Fact.about(
            **fields, value=apply(method, [series], {}), method=method.id, inputs=[self.call.publish(series)]
        )
        return self.call.supporting.setdefault(fact.id, fact)

    def _logic(self, node: Operation, within: Bindings) -> Fact:
        """One part that settles it is enough, though another be missing."""
        name, known, listed = node.function, len(self.left_out), node.arguments[0]
        if name in ("and", "or"):
            listed = Items(node.arguments)
        elif isinstance(listed, Each) and listed.condition and name == "count":
            listed = Each(listed.condition, listed.loops)
        found = cast(list[Value], self.value(listed, within))
        missing, self.left_out[known:] = self.left_out[known:], []
        truths = [each for each in found if isinstance(each, Fact)]
        if missing and not any(each.value == (name in ("or", "any")) for each in truths if name != "count"):
            raise missing[0]
        if not truths:
            return steps.constant(float(len(found) if name == "count" else name == "all"))
        return truths[0] if name in ("and", "or") and missing else self.step(name, truths)

    def _ranked(self, node: Operation, within: Bindings) -> Value:
        name, key = node.function, node.option("key")
        if isinstance(key, Key):
            members = self._members(node.arguments[-1], within)
            own = [cast(str, self.value(node.arguments[0], within))] if name == "rank" else []
            works = [lambda each=each: (each, self._fact(key.body, within.with_(key.variable, each))) for each in dict.fromkeys([*own, *members])]  # fmt: skip
            judged: list[tuple[Value, Fact]] = self._in_one_currency(self._tolerating(works))
        else:
            own, judged = [], [(each, each) for each in cast(list[Fact], self.value(node.arguments[0], within))]
        first = "lowest" if name in ("min", "bottom") or node.number("lowest") else "highest"
        judged.sort(key=lambda each: each[1].number, reverse=first == "highest")
        place = next((n for n, each in enumerate(judged) if [each[0]] == own), int(node.number("place", 1)) - 1)
        if place >= len(judged) or (own and [judged[place][0]] != own):
            raise self.left_out[-1] if self.left_out else _missing("", "too few companies or periods pass the test")
        facts = [fact for _, fact in judged]
        ranking = self.step("rank", [facts[place], *facts[:place], *facts[place + 1 :]], {"first": first})
        chosen = judged[: int(node.number("n", len(judged)))] if name in ("top", "bottom") else [judged[place]]
        kept = {fact.id for _, fact in chosen}
        is_of_time = len({fact.symbol for fact in facts}) == 1 and len({fact.end for fact in facts}) > 1
        kind = "periods" if isinstance(judged[0][0], Span) or is_of_time else "subjects"
        self._select(
            "ranking",
            cast(list[tuple[Member, Fact]], judged),
            lambda fact: fact.id in kept,
            ranking=ranking.id,
            of=kind,
        )
        return (
            ranking if name == "rank" else [each for each, _ in chosen] if name in ("top", "bottom") else chosen[0][0]
        )

    def _in_one_currency(self, judged: list[tuple[Item, Fact]]) -> list[tuple[Item, Fact]]:
        """Where most are in one currency, the rest are set aside. Else the ranking is refused for its mix."""
        counts = Counter(fact.currency for _, fact in judged).most_common(2)
        if len(counts) < 2 or counts[0][1] == counts[1][1]:
            return judged
        common = counts[0][0]
        reason = f"its figure is not in {common or 'points'}"
        others = (fact for _, fact in judged if fact.currency != common)
        self.left_out += [Missing(Gap(symbol=fact.symbol, metric=fact.metric, reason=reason)) for fact in others]
        return [each for each in judged if each[1].currency == common]

    def _periods(self, node: Operation, within: Bindings) -> Value:
        name, arguments, call = node.function, node.arguments, self.call
        if name == "industry":
            return list[Value](sets.industry(call, cast(Words, arguments[0]).text))
        symbol = cast(str, self.value(arguments[0], within)) if name.startswith("fiscal") else ""
        spans = [self._span(each, within) for each in arguments[bool(symbol) :]]
        try:
            if symbol:
                return list[Value](fiscal_periods(call, symbol, spans[0], name.removeprefix("fiscal_")[:-1]))
            if name in CALENDAR_UNITS:
                return list[Value](
                    calendar_periods(spans[0].period.window(call.as_of), CALENDAR_UNITS[name], call.as_of)
                )
            return Span(spans[0].period.until(spans[1].period if spans[1:] else None))
        except ValueError:
            raise _missing(symbol, f"{name} takes days, months, quarters or years") from None
        except Withheld as reason:
            raise _missing(symbol, str(reason)) from None
        except TieoutError as error:
            raise Missing(Gap(symbol=symbol, metric=STEP, reason=error.message), error) from None


def _with_companions(place: evaluator.Place, name: str) -> Fact:
    fact, metric = evaluator.evaluate(place, name), catalogue.metric(name)
    if isinstance(place, Scope):
        evaluator.gather(place, [name, *["close_as_traded"] * (name == "close")], optional=True)
    elif metric.item:
        add_as_first_filed(place, name)
    return fact


def _missing(symbol: str, reason: str) -> Missing:
    return Missing(Gap(symbol=symbol, metric=STEP, reason=reason))


def _as(fact: Fact, unit: str, currency: str | None = None) -> Fact:
    """A bare number takes the unit of what it stands beside, and a sum with no currency takes its currency."""
    if fact.metric != CONSTANT:
        return fact
    in_hundredths = (
        currency is not None and fact.currency is not None and MINOR_CURRENCIES.get(currency) == fact.currency
    )
    unit = unit if steps.unit_of(fact) == units.BARE else fact.unit
    own = currency if in_hundredths else fact.currency or currency
    return steps.constant(fact.number * (100 if in_hundredths else 1), unit, own)


def _alike(facts: Sequence[Fact]) -> list[Fact]:
    like = next((each for each in facts if each.metric != CONSTANT and steps.unit_of(each) != units.BARE), None)
    return [_as(each, like.unit, like.currency) for each in facts] if like else list(facts)
