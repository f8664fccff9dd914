"""Formulas for what the user supposes: a DCF, a projection, a figure set to a level."""

import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from tieout.domain import catalogue, fiscal
from tieout.domain.formula.nodes import Call, Items, Measure, Node, Number, call, walk
from tieout.domain.formula.parser import parse_input
from tieout.domain.meaning import Amount, Phrase, Test, Time
from tieout.domain.period import Period
from tieout.english.grammar.senses import says
from tieout.planner.asking import constant
from tieout.planner.binding import Binder
from tieout.planner.measures import MULTIPLES, settled
from tieout.planner.outcomes import NoAnswer, clarify, unused

ASSUMED = frozenset({"rates", "years", "discount", "terminal", "exit", "net_cash", "shares"})
DISCOUNT_RATE, TERMINAL_GROWTH, YEARS = 0.09, 0.025, 10
IDENTITIES = tomllib.loads(Path(__file__).with_name("identities.toml").read_text(encoding="utf-8"))
_USED_BY_A_SCENARIO = frozenset(
    {
        "chart",
        "currency",
        "dividends",
        "annualized",
        "size",
        "shift",
        "shifts",
        "per_share",
        "sum",
        "growth",
        "move",
        "cagr",
        "gap",
    }
)
DEEPEST = 3


def is_a_scenario(clauses: list[Phrase]) -> bool:
    return any(
        each.operator == "given" or each.terms.keys() & ASSUMED or each.measure in ("dcf_value", "implied_growth")
        for each in clauses
    )


class Scenario:
    def __init__(self, clauses: list[Phrase], binder: Binder) -> None:
        self.terms = {name: value for each in clauses for name, value in each.terms.items()}
        clauses = self._from_its_base(
            [each.but(times=tuple(map(_as_a_base, each.times))) for each in clauses], binder.today
        )
        self._binder, self._clauses = binder, clauses
        self._marks = frozenset[str]().union(*(each.marks for each in clauses))
        self.given = [part for each in clauses if each.operator == "given" for part in each.parts]
        self._named = [each for each in clauses if each.operator != "given" and (each.has_value or each.hints)]
        everything = [*clauses, *self.given]
        owner = next((each for each in everything if each.has_subject), None)
        bases = (
            tuple(time for time in each.times if not (_is_to_come(each) and time.meant(False).form == "trailing"))
            for each in everything
        )
        times = next((each for each in bases if each and each[0].calendar != "latest"), ())
        if not owner or len({each.subjects for each in clauses if each.subjects}) > 1 or len(owner.subjects) > 1:
            raise clarify("no_subject" if not owner else "one_company")
        self._where = Phrase(subjects=owner.subjects, among=owner.among, times=times)
        for each in clauses:
            left = {*each.terms, *each.views, *each.steps} - ASSUMED - _USED_BY_A_SCENARIO
            is_supposed = (
                "verb" in each.marks and each.measure and not each.marks & {"how_much", "percent", "dollars", "would"}
            )
            if is_supposed and each is not self._named[-1] and "rates" not in each.terms:
                raise unused(each, "move")  # a change whose size was not understood
            if each.terms.get("dividends") == "with":
                raise unused(each, "dividends")
            if left or (each.test and each.test.other.number):
                raise unused(each, min(left, default="test"))

    def _from_its_base(self, clauses: list[Phrase], today: date) -> list[Phrase]:
        """Of two years, as in "from 2025 ... in 2030", the later says only how long it grows."""
        years = sorted({year for each in clauses for year in map(_year_of, each.times) if year})
        if not years or not (lengths := self.terms.get("years")):
            return clauses
        if len(years) == 1 and years[0] > today.year:
            if lengths not in ((0,), (1,)) or years[0] > today.year + 1:
                raise clarify("bad_assumption", "year to start from")
            base = (Time.of(f"FY{years[0] - 1}"),)  # "it grows 20% in fiscal 2027"
            self.terms["years"] = (1,)
            return [each.but(times=base) if any(map(_year_of, each.times)) else each for each in clauses]
        if len(years) != 2:
            return clauses
        if lengths == (0,):
            self.terms["years"] = (years[1] - years[0],)
        elif sum(lengths) != years[1] - years[0]:
            raise clarify("bad_assumption", "length of growth")
        return [each.but(times=tuple(time for time in each.times if _year_of(time) != years[1])) for each in clauses]

    def formulas(self) -> list[Node]:
        names = {each.measure for each in self._named}
        if len({each.terms["rates"] for each in self._clauses if "rates" in each.terms and not each.measure}) > 1:
            raise clarify("bad_assumption", "growth")
        if "exit" in self.terms and "discount" not in self.terms and names & {"eps_diluted"}:  # it is a P/E
            level = Phrase(number=Amount(self.terms.pop("exit"), "times"))
            self.given.append(Phrase(measure="pe_ratio", test=Test("=", level)))
        if "gordon" in self._marks and not names & {"free_cash_flow", "cash_flow"} and not self.terms.keys() & {"exit"}:
            return [self._of_its_dividends()]
        if self.terms.keys() & {"discount", "terminal", "exit"} or names & {"dcf_value", "implied_growth"}:
            return self._discounted("implied_growth" in names)
        if "shares" in self.terms:  # outside a DCF they are the user's own
            self.terms["size"] = Amount(self.terms.pop("shares"), "shares")
        return self._supposed()

    def _actual(self, name: str, like: Phrase | None = None) -> Node:
        if name == "trailing_dividend" and any(each.meant(False).form == "year" for each in self._where.times):
            return self._binder.figure(self._where.but(measure="dividends_per_share"), {})
        metric = catalogue.metric(name)
        own = (
            like.times
            if like and like.times and not _is_to_come(like)
            else self._where.times
            if metric.is_filed
            else ()
        )
        return self._binder.figure(self._where.but(measure=name, times=own), {})

    def _lasting(self) -> tuple[int, str]:
        """A length of time that stands apart from any rate."""
        periods = (time.meant(False) for each in self._clauses if _is_to_come(each) for time in each.times)
        return next((each.length for each in periods if each.form == "trailing"), (0, "year"))

    def _stages(self, of: Phrase | None = None) -> list[tuple[float, float]]:
        rates, years = ((of.terms if of else self.terms).get(name, ()) for name in ("rates", "years"))
        assert isinstance(rates, tuple) and isinstance(years, tuple)
        lasting = self._lasting()
        if any(float(each) < 0 for each in years) or lasting[1] != "year":
            raise clarify("bad_assumption", "length of growth")
        return [
            (float(rate), float(count) or (lasting[0] if len(rates) == 1 else 0))
            for rate, count in zip(rates, years, strict=True)
        ]

    def _discounted(self, is_reverse: bool) -> list[Node]:
        stages, terms = self._stages(), self.terms
        if len({each.terms["rates"] for each in self._clauses if "rates" in each.terms}) > 1:
            raise clarify("bad_assumption", "growth")
        grown = {
            settled(each).measure for each in self._named if "rates" in each.terms or not self._marks & {"supposing"}
        } & {"revenue"}
        is_plain = (
            len(stages) < 2
            and not self.given
            and not terms.keys() & {"exit", "net_cash", "shares"}
            and not self._where.times
            and "with_net_cash" not in self._marks
            and not grown
        )
        if is_plain and not any(each.operator for each in self._named):
            growth, years = stages[0] if stages else (None, 0)
            years = years or self._lasting()[0]
            options = {
                "growth": growth,
                "discount": terms.get("discount"),
                "terminal_growth": terms.get("terminal"),
                "years": years or None,
            }
            asked = {"measures": "implied_growth"} if is_reverse else {}
            return [call("scenarios", self._binder.subject(self._where, {}), **options | asked)]
        if not stages and "terminal" in terms and not is_reverse:
            stages = [(terms["terminal"], 1)]  # it grows at one rate from the first year on
        if is_reverse or not stages or (len(stages) > 1 and not all(count for _, count in stages)):
            raise clarify("bad_assumption", "growth")
        others = {settled(each).measure for each in self._named if each.measure} - {
            "dcf_value",
            "free_cash_flow",
            "cash_flow",
            "revenue",
            "close",
            "market_cap",
            "enterprise_value",
            "upside",
        }
        if others:
            raise clarify(
                "which_measure", catalogue.metric(other).label if catalogue.find(other := str(others.pop())) else other
            )
        spelt_out = next((each for each in self._named if each.operator), None)
        if spelt_out and spelt_out.operator == "list":
            raise unused(spelt_out.parts[0], "measure")
        if spelt_out:
            start = self._binder.figure(spelt_out.without(*ASSUMED, "per_share").placed_like(self._where), {})
        else:
            start = self._derived("free_cash_flow", self._levels()) if self.given else self._actual("free_cash_flow")
        if grown and not self.given:
            raise clarify("bad_assumption", "growth of revenue, with no margin,")
        rates, lengths = (
            Items(tuple(map(Number, each))) if len(each) > 1 else Number(each[0])
            for each in zip(*((rate, count or YEARS) for rate, count in stages), strict=True)
        )
        ending = (
            {"exit_multiple": terms["exit"]}
            if "exit" in terms
            else {"terminal_growth": terms.get("terminal", TERMINAL_GROWTH)}
        )
        if {"exit", "terminal"} <= terms.keys():
            raise clarify("bad_assumption", "pair of an exit multiple and a terminal growth")
        value: Node = call(
            "dcf", start, growth=rates, years=lengths, discount=terms.get("discount", DISCOUNT_RATE), **ending
        )
        if "net_cash" in terms:
            value = call("+", value, call("money", Number(terms["net_cash"])))
        elif "with_net_cash" in self._marks:
            value = call("-", value, Measure("net_debt", self._binder.subject(self._where, {})))
        shares = call("shares", Number(terms["shares"])) if "shares" in terms else self._actual("shares_outstanding")
        per_share = call("/", value, shares)
        is_of_a_share = (
            any("per_share" in each.steps or "stock" in each.marks or each.measure == "close" for each in self._clauses)
            or "shares" in terms
        )
        return [per_share] if is_of_a_share else [per_share, value] if not self._wants_the_whole() else [value]

    def _of_its_dividends(self) -> Node:
        """Gordon's model: next year's dividend, at a yield of the required return less its growth."""
        rates = [*self.terms.get("rates", ()), *filter(None, [self.terms.get("terminal")])]
        if len(rates) != 1 or any(self.terms.get("years", ())) or self.terms.get("discount", 0) <= rates[0]:
            raise clarify("bad_assumption", "growth or the required return")
        levels = self._levels()
        if levels.keys() - {"trailing_dividend"}:
            raise clarify("no_scenario", "value")
        coming = _grown(levels.get("trailing_dividend") or self._actual("trailing_dividend"), [(rates[0], 1)])
        return call("at_yield", coming, constant(Amount(self.terms["discount"] - rates[0], "percent")))

    def _wants_the_whole(self) -> bool:
        return any(each.measure in ("market_cap", "enterprise_value") or "sum" in each.steps for each in self._clauses)

    def _levels(self) -> dict[str, Node]:
        """Each supposed figure, by its measure."""
        found: dict[str, Node] = {}
        for line in self.given:
            is_a_dividend = line.measure in ("dividends", "dividends_per_share")
            name, test = "trailing_dividend" if is_a_dividend else settled(line).measure or "", line.test
            assert test
            amount = test.other.number
            if test.side == "times" and name in MULTIPLES:
                name = MULTIPLES[name]
            elif name == "net_income" and amount and amount.unit == "money" and amount.value < 1e4:
                name = "eps_diluted"
            if not catalogue.find(name) or (test.side == "times" and name not in MULTIPLES.values()) or name in found:
                raise clarify("which_measure", line.said.get("measure", name))
            unit = catalogue.metric(name).unit
            if amount and amount.unit == "money" and unit not in ("money", "price"):
                raise clarify("bad_assumption", catalogue.metric(name).label)
            if not amount:
                found[name] = self._binder.figure(
                    test.other.but(
                        times=test.other.times or (self._where.times if catalogue.metric(name).is_filed else ())
                    ),
                    {},
                )
            elif test.side != "by":
                found[name] = constant(amount, unit)
            elif amount.unit == "percent" and unit != "fraction":
                found[name] = call("grown", self._actual(name, line), constant(amount))
            else:
                found[name] = call("+", self._actual(name, line), constant(amount, unit))
        return found

    def _supposed(self) -> list[Node]:
        levels, named = (
            self._levels(),
            [settled(each.but(steps=each.steps - {"growth", "move", "cagr"})) for each in self._named],
        )
        growing = [each for each in named if "rates" in each.terms]
        stages = self._stages()
        if len(growing) > 1:
            for each in growing:
                if not catalogue.find(each.measure or "") or each.measure in levels:
                    raise clarify("bad_assumption", "growth")
                levels[str(each.measure)] = _grown(self._actual(str(each.measure), each), self._stages(each))
            named = [each for each in named if each not in growing]
        elif stages:
            if any("a_year" in each.marks and "rates" in each.terms for each in self._clauses) and not stages[0][1]:
                raise clarify("bad_assumption", "length of growth")
            owner = next((each for each in named if "rates" in each.terms and each.measure), None) or next(
                (each for each in named if each.measure), None
            )
            owner = (
                self._where.but(measure="close")
                if "size" in self.terms or (owner and owner.measure in catalogue.RETURNS)
                else owner
            )
            if not owner or not catalogue.find(owner.measure or ""):
                raise clarify("no_measure")
            value = levels.get(owner.measure or "") or self._actual(owner.measure or "", owner)
            levels[owner.measure or ""] = _grown(value, stages)
            named = [
                each
                for each in named
                if each is not owner and each.measure != owner.measure and (each.said.get("measure") or len(levels) > 1)
            ] or ([owner] if len(levels) == 1 else [])
        asked, named = (
            named,
            [
                each.but(
                    measure={
                        "dividends": "trailing_dividend",
                        "price_return": "close",
                        "total_return": "close",
                        "cagr": "close",
                    }.get(each.measure or "", each.measure)
                )
                for each in named
            ],
        )
        if any(
            each.operator or (each.measure and not catalogue.find(each.measure) and each.measure != "upside")
            for each in named
        ):
            raise clarify("which_measure", named[0].said.get("measure", ""))
        wanted = [
            each.measure for each in named if each.measure and (each.measure not in levels or len(levels) == 1)
        ] or ["close"]
        if (
            "worth" in self._marks
            and wanted == ["close"]
            and "size" not in self.terms
            and not any(
                "stock" in each.marks or "per_share" in each.steps or each.said.get("measure") for each in self._clauses
            )
        ):
            wanted = ["close", "market_cap"]
        values: dict[str, Node] = {}
        for name in wanted:
            with suppress(NoAnswer):
                values[name] = self._derived(name, levels)
        used = {each.name for value in values.values() for each in walk(value) if isinstance(each, Measure)}
        used |= {"trailing_dividend"} if "dividends_per_share" in used else set()
        if lost := [each for each in wanted if (each not in values and each not in used | {"close"}) or not values]:
            self._derived(lost[0], levels)  # which says why it cannot be worked out
        if (
            "close" in values
            and "close" in levels
            and not stages
            and "size" not in self.terms
            and not _is_a_move(self._clauses)
        ):
            if isinstance(levels["close"], Call) and levels["close"].function == "price":
                raise clarify("no_measure")  # it would only repeat the price
        if len(values) > 1:  # a figure that is only named as the base is no answer
            values = {name: value for name, value in values.items() if name not in levels} or values
        is_a_change = _is_a_move(self._clauses) or (
            not stages and any("growth" in each.steps for each in self._clauses)
        )
        is_in_percent = self._marks & {"percent", "portion"} or any(each.measure == "return" for each in self._named)
        is_in_percent = is_in_percent or ("gain" in self._marks and "dollars" not in self._marks)
        found: list[Node] = []
        for name, value in values.items():
            if isinstance(size := self.terms.get("size"), Amount):
                if name != "close":
                    raise clarify("lots")
                is_of_shares = size.unit == "shares"
                held = call("*", self._actual(name), constant(size)) if is_of_shares else constant(size, "money")
                worth = (
                    call("*", value, constant(size))
                    if is_of_shares
                    else call("*", held, call("/", value, self._actual(name)))
                )
                found += [call("-", worth, held), worth] if is_a_change or "gain" in self._marks else [worth]
            elif name == "close" and any(
                each.measure == "cagr" or (each.measure in catalogue.RETURNS and each.unit) for each in asked
            ):
                years = sum(years for _, years in stages) or self._lasting()[0]
                found += [_yearly_return(value, self._actual(name), years), value]
            elif name == "upside":
                found += [value, self._derived("close", levels)]
            elif is_a_change:
                gap = call("-", value, self._actual(name))
                found += [
                    call("share", gap, self._actual(name))
                    if is_in_percent and catalogue.metric(name).unit != "fraction"
                    else gap,
                    value,
                ]
            else:
                found.append(value)
        return found

    def _derived(self, name: str, levels: dict[str, Node]) -> Node:
        """By the shortest chain of identities that uses every supposition."""
        for depth in range(DEEPEST + 1):
            for node, used in self._ways(name, levels, depth, frozenset()):
                if used == levels.keys():
                    return node
        raise clarify("no_scenario", catalogue.metric(name).label if catalogue.find(name) else name)

    def _ways(
        self, name: str, levels: dict[str, Node], depth: int, above: frozenset[str]
    ) -> list[tuple[Node, frozenset[str]]]:
        if name in levels:
            return [(levels[name], frozenset({name}))]
        found = [] if name == "upside" else [(self._actual(name), frozenset[str]())]
        for text in _identities_of(name) if depth and name not in above else ():
            ways = self._filled(parse_input(text), lambda part: self._ways(part, levels, depth - 1, above | {name}))
            found += [(_as_a_scenario(node), used) for node, used in ways if used]
        return found

    def _filled(
        self, node: Node, ways: Callable[[str], list[tuple[Node, frozenset[str]]]]
    ) -> list[tuple[Node, frozenset[str]]]:
        if isinstance(node, Measure):
            return list({used: (each, used) for each, used in reversed(ways(node.name))}.values())
        if not isinstance(node, Call):
            return [(node, frozenset())]
        if node.function == "before" and isinstance(actual := node.arguments[0], Measure):
            return [(self._actual(actual.name), frozenset())]
        found: list[tuple[tuple[Node, ...], frozenset[str]]] = [((), frozenset())]
        for argument in node.arguments:
            found = [
                ((*parts, each), used | more)
                for parts, used in found
                for each, more in self._filled(argument, ways)
                if not used & more
            ]
        return [(replace(node, arguments=parts), used) for parts, used in found]


def _grown(value: Node, stages: list[tuple[float, float]]) -> Node:
    for rate, years in stages:
        value = call("grown", value, constant(Amount(rate, "percent")), years=years if years > 1 else None)
    return value


def _yearly_return(price: Node, close: Node, years: float) -> Node:
    if not years:
        raise clarify("bad_assumption", "length of growth")
    return call(
        "as_percent", call("-", call("**", call("/", price, close), call("/", Number(1), Number(years))), Number(1))
    )


def _is_a_move(clauses: list[Phrase]) -> bool:
    """Whether the difference that it makes is asked for."""
    asked = (each for each in clauses if each.operator != "given")
    is_a_gain = any(
        each.marks & {"gain", "portion"} or each.measure == "return" or "gap" in each.steps for each in clauses
    )
    return is_a_gain or any(each.steps & {"move", "gap"} or each.rank or each.test for each in asked)


def _identities_of(name: str) -> list[str]:
    """A ratio that has none listed follows from its own definition."""
    metric = catalogue.find(name)
    is_a_ratio = metric and metric.is_filed and metric.unit in ("ratio", "fraction")
    return IDENTITIES.get(name) or ([metric.definition] if metric and metric.definition and is_a_ratio else [])


def _as_a_scenario(node: Node) -> Node:
    """A figure at a multiple or a yield of the user's own is worded as a scenario."""
    if isinstance(node, Call) and len(node.arguments) == 2:
        figure, level = node.arguments
        if node.function == "*" and isinstance(level, Number):
            return call("at_multiple", figure, level)
        if node.function == "/" and isinstance(level, Call) and level.function == "percent":
            return call("at_yield", figure, level)
    return node


def _year_of(time: Time) -> int | None:
    """Where it is a whole year."""
    return next(
        (each.year for each in (time.meant(True), time.meant(False)) if each.form in ("fiscal_year", "year")), None
    )


def _as_a_base(time: Time) -> Time:
    """ "From 2025" is the year that it starts from."""
    calendar, filed = (each.ends[0] if each.form == "since" else each for each in (time.meant(False), time.meant(True)))
    return Time(calendar, fiscal.as_fiscal(filed))


def _is_to_come(phrase: Phrase) -> bool:
    """In a scenario "for 5 years" runs forward."""
    return any(
        Period(each.calendar).form == "trailing" and "times" in phrase.said and not says(phrase, "the_past")
        for each in phrase.times
    )
