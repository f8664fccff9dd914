"""From a phrase to its formula. Each part of the phrase is used up, and one that cannot be is asked about."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from tieout.domain import catalogue
from tieout.domain.catalogue import Metric
from tieout.domain.formula import type_of
from tieout.domain.formula.nodes import (
    Call,
    Each,
    Items,
    Key,
    Measure,
    Name,
    Node,
    Number,
    Symbol,
    When,
    call,
    options_of,
    walk,
)
from tieout.domain.formula.parser import parse_input
from tieout.domain.meaning import Amount, Phrase, Test, Time
from tieout.domain.period import LATEST, TTM, Period
from tieout.planner import measures, spans
from tieout.planner.measures import BUNDLES, DEFINED, MOVES, is_of_filings, settled
from tieout.planner.outcomes import clarify, unused

Bound = dict[object, Node]  # the loop variable that stands for each list of companies or periods
GATHERS = ("mean", "median", "sum")
_PASSED_DOWN = ("dividends", "currency", "benchmark", "span")
_IDLE_TERMS = frozenset({"chart", "excluded", "dividends", "currency", "benchmark", "span", "order"})
_OPPOSITE = {">": "<", "<": ">", ">=": "<=", "<=": ">="}
_ACROSS_COMPANIES = ("combined", "together", "collectively", "between them", "combine")


class Several(Exception):
    """A figure was wanted of one company and one period, and the phrase has a list. Whoever can loop over it does."""

    def __init__(self, key: object, among: Node, of_time: bool) -> None:
        self.key, self.among, self.of_time = key, among, of_time

    def variable(self, bound: Bound) -> str:
        taken = {each.name for each in bound.values() if isinstance(each, Name)}
        return next(each for each in ("pqrtu" if self.of_time else "sbcde") if each not in taken)


def is_a_test(phrase: Phrase) -> bool:
    return bool(phrase.test or phrase.operator in ("and", "or"))


def parts_of(phrase: Phrase) -> list[Phrase]:
    """Each with the company, period and measure that it leaves to the whole or to its neighbours."""
    found = []
    for place, part in enumerate(phrase.parts):
        others = [*reversed(phrase.parts[:place]), *phrase.parts[place + 1 :]]
        if not part.has_value and part.sign and "stock" in part.marks:
            part = part.but(measure="return")
        if not part.has_value and not part.hints and not (part.sign and phrase.operator in ("and", "or") and "verb" in part.marks and not any(each.sign for each in others)):
            like = next((each for each in others if (each.has_value and not each.number) or each.hints), None)
            is_own_test = part.test and part.test.side in ("better", "worse")
            if like and not is_own_test and not (part.test and part.test.other.has_value and not part.test.other.number):
                part = part.but(measure=like.measure, operator=like.operator, parts=like.parts, hints=like.hints, steps=part.steps or like.steps)
        if part.test and part.test.other.marks & {"it", "them"} and not part.test.other.has_value:
            earlier = next((each.test.other for each in others if each.test and each.test.other.has_subject), None)
            part = part.but(test=replace(part.test, other=part.test.other.but(subjects=earlier.subjects))) if earlier else part
        if not part.has_subject:
            owner = next((each for each in (phrase, *others, *(one for each in others for one in each.parts)) if each.has_subject), part)
            part = part.but(subjects=owner.subjects, among=owner.among)
        if not part.has_period and not (part.test and part.test.other.has_period and not part.test.other.has_value and part.test.other.has_subject):
            # Today's price is held against a past year's figures, and does not take their period.
            is_priced = (metric := catalogue.find(settled(part, True).measure or "")) and metric.scope == "day"
            lenders = [phrase, *sorted((_dated(each) for each in others if not (is_priced and each.steps & set(GATHERS))), key=lambda each: len(each.times))]
            lender = next((each for each in lenders if each.has_period and not (is_priced and each is not phrase and (is_of_filings(each) or phrase.operator in ("and", "or") and "then" not in part.marks and not each.times[0].meant(False).is_day))), part)
            part = part.but(times=lender.times, when=lender.when, said=lender.said | part.said).marked("lent")
        year = next((each.times[0] for each in others if each.times and each.times[0].meant(True).form == "fiscal_year"), None)
        if year and "no_year" in part.marks and phrase.operator == "share" and "lent" not in part.marks:
            if part.times[0].meant(True).form != "latest_quarter":
                raise clarify("unknown_period", part.said.get("times", ""))
            part = part.but(times=(Time.of(f"{year.fiscal}-{part.times[0].fiscal}"),))  # "of 2025's, how much came in Q4?"
        kept = {name: phrase.terms[name] for name in _PASSED_DOWN if name in phrase.terms}
        unit = part.unit or phrase.unit or next((each.unit for each in others if "lent" in part.marks and each.unit), None)
        found.append(part.but(unit=unit, terms=kept | part.terms, marks=part.marks | (phrase.marks & {"each", "trend", "stock", "at_end", "wants_a_run", "gathered"})))
    return found


def _dated(phrase: Phrase) -> Phrase:
    """A test's period may stand with its other side: "trailed SPY in 2023"."""
    inner = [*phrase.parts, *([phrase.test.other] if phrase.test else [])]
    lender = next((each for each in map(_dated, inner) if each.has_period), None)
    return phrase if phrase.has_period or not lender else phrase.but(times=lender.times, when=lender.when)


class Binder:
    def __init__(self, today: date, members: Callable[[Phrase], Node]) -> None:
        """`members` gives the symbol or the list that a phrase's subjects are."""
        self._today, self._members = today, members

    def formulas(self, phrase: Phrase) -> list[Node]:
        phrase = self._summed(as_asked(settled(phrase)))
        if phrase.measure in BUNDLES and not phrase.test and not phrase.rank:
            phrase = phrase.but(measure=None, operator="list", parts=tuple(Phrase(measure=each) for each in BUNDLES[phrase.measure]))
        if phrase.operator == "list" and not (phrase.test or phrase.steps & {"gap", "ratio", "sum"} or phrase.rank and "sorted" not in phrase.marks) and not (phrase.steps & set(GATHERS) and not self._has_a_list(phrase)):
            return [each for part in self._listed(phrase) for each in self.formulas(part)]
        if is_a_test(phrase) and not phrase.marks & {"how_much"} and "ratio" not in phrase.steps and not self._wants_the_margin(phrase):
            return [self.looped(lambda bound: self.verdict(phrase, bound), {})]
        if phrase.rank and self._has_a_list(phrase, True):
            margin = [self.looped(lambda bound: self.figure(phrase.but(rank=None, steps=phrase.steps | {"gap"}).without("how_much"), bound), {})] if "how_much" in phrase.marks and "which" in phrase.marks and len(phrase.subjects) == 2 else []
            return [self.looped(lambda bound: self.pick(phrase, bound), {}), *margin]
        if phrase.operator == "share" and phrase.parts[0].operator == "list" and "sum" not in phrase.parts[0].steps | phrase.steps:
            each_alone = [phrase.but(parts=(part.placed_like(phrase.parts[0]), phrase.parts[1])) for part in phrase.parts[0].parts]
            return [self.looped(lambda bound, one=one: self.figure(one, bound), {}) for one in (phrase, *each_alone)]  # type: ignore[misc]
        if len(phrase.times) == 2 and "versus" in phrase.marks and not phrase.steps and is_of_filings(phrase) and len(phrase.subjects) == 1:
            phrase = phrase.but(steps=frozenset({"move"}))
        ways = [phrase.without("percent").marked("dollars"), phrase.without("dollars").marked("percent")] if self._is_either_move(phrase) else [phrase]
        if {"yearly", "sequential"} <= phrase.marks:
            ways = [phrase.without("yearly").marked("percent"), phrase.without("sequential").marked("percent")]
        return list(dict.fromkeys(self.looped(lambda bound, way=way: self.figure(way, bound), {}) for way in ways))  # type: ignore[misc]

    def _summed(self, phrase: Phrase) -> Phrase:
        """What was spent or earned over several periods is their sum."""
        metric = catalogue.find(phrase.measure or "")
        is_a_flow = metric and metric.is_filed and metric.unit == "money" and not metric.is_a_balance
        is_of_each = phrase.steps or phrase.unit or phrase.marks & {"each", "trend", "always", "ever", "any", "picks_time", "when", "how_many", "all"}
        if not is_a_flow or is_of_each or len(phrase.times) != 1 or not self._is_a_run(phrase):
            return phrase
        is_a_half = phrase.times[0].meant(False).form == "half" or phrase.said.get("times", "").lower().lstrip("the ").startswith(("1", "2", "first half", "second half")) and phrase.times[0].meant(True).form == "fiscal_run" and "h" in phrase.said.get("times", "")
        if is_a_half or phrase.marks & {"spend", "accrues", "how_much"}:
            return phrase.but(steps=frozenset({"sum"})).marked("weak_sum", "of_a_run")
        if phrase.test:
            raise clarify("one_period")
        return phrase

    def _listed(self, phrase: Phrase) -> list[Phrase]:
        """What is said of a list is said of each part, and "revenue and EPS growth" is the growth of both."""
        parts, found = parts_of(phrase), []
        for place, part in enumerate(parts):
            metric = catalogue.find(settled(part).measure or "")
            shared = parts[-1].steps & MOVES if metric and metric.is_filed and metric.unit in ("money", "price") and not part.steps else frozenset()
            whole = part.but(steps=part.steps | phrase.steps | shared, sign=part.sign or phrase.sign, marks=part.marks | phrase.marks - {"versus", "yes_no"}, terms=phrase.terms | part.terms, said=phrase.said | part.said)
            found.append(whole.but(rank=phrase.rank) if phrase.rank and not place else whole.without("order", "count"))
        return found

    def _is_either_move(self, phrase: Phrase) -> bool:
        """ "How much did it rise?" may want the sum or the rate, so both are given."""
        is_open = phrase.steps & MOVES == {"move"} and not phrase.marks & {"percent", "dollars", "points", "basis_points"}
        is_open |= phrase.steps & MOVES == {"growth"} and "how_much" in phrase.marks and "percent" not in phrase.marks and "dollars" not in phrase.marks
        is_open |= bool(phrase.steps & MOVES) and {"percent", "dollars"} <= phrase.marks
        return bool(is_open and len(phrase.subjects) == 1 and not phrase.steps & {*GATHERS, "gap"} and not phrase.marks & {"each", "a_year"} and not phrase.rank and not phrase.test)

    def _wants_the_margin(self, phrase: Phrase) -> bool:
        asks = phrase.marks & {"points", "basis_points", "percent", "dollars"} and not phrase.marks & {"yes_no", "which", "any"}
        return bool(asks and phrase.test and not phrase.test.other.number and len(phrase.subjects) < 2)

    def _has_a_list(self, phrase: Phrase, wants_a_run: bool = False) -> bool:
        inner = phrase.but(rank=None, test=None, steps=phrase.steps - {"gap", "ratio"} - (set() if wants_a_run else set(GATHERS))).without("count", "place")
        if phrase.operator == "list":
            return wants_a_run or self._has_a_list(parts_of(inner)[0])
        try:
            self.figure(inner.marked("wants_a_run") if wants_a_run and (phrase.unit or "when" in phrase.marks) else inner, {})
        except Several:
            return True
        return False

    def looped(self, build: Callable[[Bound], Node], bound: Bound) -> Node:
        loops: list[tuple[str, Node]] = []
        while True:
            try:
                body = build(bound)
            except Several as several:
                if len(loops) == 2:
                    raise clarify("too_many_lists") from None
                loops.append((several.variable(bound), several.among))
                bound = bound | {several.key: Name(loops[-1][0])}
            else:
                return Each(body, tuple(loops)) if loops else body

    def _one_loop(self, build: Callable[[Bound], Node], bound: Bound, of_time: bool | None = None) -> tuple[str, Node, Node] | None:
        """The variable, list and body of the loop that an average or a ranking is over.

        Given both companies and periods it takes the periods, unless `of_time` is False. The other is its caller's.
        """
        try:
            build(bound)
        except Several as first:
            variable = first.variable(bound)
            try:
                body = build(bound | {first.key: Name(variable)})
            except Several as second:
                if of_time is False or first.of_time or not second.of_time:
                    raise (second if not any(each == Name(variable) for each in walk(second.among)) else clarify("one_period")) from None
                raise first from None
            if of_time and not first.of_time:
                raise
            return variable, first.among, body
        return None

    # Rankings and tests.

    def pick(self, phrase: Phrase, bound: Bound) -> Node:
        phrase = settled(phrase)
        inner = phrase.but(rank=None).without("count", "place", "order", "own", "how_much")
        of_time = "picks_time" in phrase.marks or "when" in phrase.marks
        if phrase.operator == "list" and not phrase.steps & {"sum", "gap"}:
            return call(self._end(phrase, parts_of(inner)[0], "max", "min"), Items(tuple(self.figure(each, bound) for each in self._listed(inner))))
        if of_time or (phrase.unit and len(phrase.subjects) == 1 and not phrase.steps & set(GATHERS)):
            inner = inner.marked("wants_a_run", "each")
            inner = inner.but(times=(Time.of("max"),)) if inner.unit == "year" and not any(each.has_period for each in inner.everything()) else inner
        elif is_of_filings(inner) and not inner.steps and "spend" in inner.marks and len(inner.subjects) != 1:
            inner = inner.but(steps=frozenset({"sum"})).marked("weak_sum", "of_a_run")
        loop = self._one_loop(lambda inside: self.figure(inner, inside), bound, True if of_time else False if len(phrase.subjects) != 1 else None)
        if not loop:
            raise unused(phrase, "rank")
        variable, among, body = loop
        key, count, place = Key(variable, body), phrase.terms.get("count"), phrase.terms.get("place")
        if own := phrase.terms.get("own"):
            ranked = call("rank", Symbol(str(own)), among, key=key, lowest=self._end(phrase, inner, None, True, body))
            return call("==", ranked, Number(place or 1)) if "yes_no" in phrase.marks else ranked  # type: ignore[arg-type]
        if count or "sorted" in phrase.marks:
            return call(self._end(phrase, inner, "top", "bottom", body), among, key=key, n=count)  # type: ignore[arg-type]
        return call(self._end(phrase, inner, "max", "min", body), among, key=key, place=place)  # type: ignore[arg-type]

    def _end(self, phrase: Phrase, inner: Phrase, highest: object, lowest: object, body: Node | None = None) -> str:
        rank = str(phrase.terms.get("order", phrase.rank))
        return highest if is_upward(rank, settled(inner), body) else lowest  # type: ignore[return-value]

    def verdict(self, phrase: Phrase, bound: Bound) -> Node:
        """Of one company and period it is a yes or no. Of a list it is those that pass, how many, or whether all do."""
        marks = phrase.marks
        inner = phrase.marked("wants_a_run", "each") if marks & {"picks_time"} or (phrase.unit and phrase.unit != "day" and marks & {"how_many", "ever", "any", "always"}) else phrase
        loop = self._one_loop(lambda inside: self.truth(inner, inside), bound, False) if len(phrase.subjects) == 1 and not phrase.subjects[0].startswith("@") else self._across_companies(inner, bound)
        if not loop:
            if "how_many" in marks:
                raise unused(phrase, "how_many")
            return self.truth(phrase, bound)
        variable, among, body = loop
        each = Each(body, ((variable, among),))
        if "how_many" in marks:
            return call("count", each)
        if ("yes_no" in marks and "which" not in marks and "either" not in marks) or (variable in "pq" and marks & {"always", "ever"}):
            return call("any" if marks & {"any", "ever"} else "all", each)
        return Each(Name(variable), ((variable, among),), body)

    def _across_companies(self, phrase: Phrase, bound: Bound) -> tuple[str, Node, Node] | None:
        """Each company passes where it does in every period, or with "ever" in any."""

        def passes(inside: Bound) -> Node:
            try:
                return self.truth(phrase, inside)
            except Several as several:
                if not several.of_time:
                    raise
                if not (phrase.marks & {"each", "always", "ever", "all"} or isinstance(several.among, Items)):
                    raise clarify("one_period") from None
                return call("any" if "ever" in phrase.marks else "all", self.looped(lambda more: self.truth(phrase, more), inside))

        return self._one_loop(passes, bound, False)

    def truth(self, phrase: Phrase, bound: Bound) -> Node:
        phrase = as_asked(settled(phrase).marked("yes_no"))
        if phrase.operator in ("and", "or") and not phrase.test:
            parts = [self.truth(each, bound) for each in parts_of(phrase)]
            whole = parts[0]
            for part in parts[1:]:
                whole = call(phrase.operator, whole, part)
            return whole
        if phrase.operator == "list" and phrase.test and not phrase.steps & {"sum", "gap", "ratio"}:
            tests = tuple(each.but(test=phrase.test, rank=phrase.rank) for each in self._listed(phrase.but(rank=None)))
            return self.truth(Phrase(operator="and", parts=tests, marks=phrase.marks), bound)
        if not phrase.test:
            raise unused(phrase, "yes_no")
        if phrase.test.side == "between":
            low, high = phrase.test.other.parts
            return call("and", *(self.truth(phrase.but(test=Test(side, each)), bound) for side, each in ((">=", low), ("<=", high))))
        found = self._compared(phrase, bound)
        return call("not", found) if "not" in phrase.marks else found

    def _sides(self, phrase: Phrase) -> tuple[Phrase, Phrase, str]:
        """Each side of a test with what it leaves to the other, and the side's word."""
        assert phrase.test
        other, side = phrase.test.other, phrase.test.side
        side = side if side != "than" else phrase.rank or (">" if "ratio" in phrase.steps else "")
        if not side or (phrase.rank and phrase.test.side not in ("than", phrase.rank)):
            raise unused(phrase, "rank")
        own = phrase.but(test=None, rank=None).without("not", "ever", "always", "how_many", "how_much", "by", "by_side", "ratio", "by_size")
        if other.number:
            return own, other, side
        if other.has_value and ("implied" in phrase.marks or not phrase.has_value) and not phrase.operator and own.measure in (None, "total_return", "close", "pe_ratio"):
            metric = catalogue.find(settled(other).measure or "")
            is_a_level = metric and metric.unit == "price" and not metric.is_filed and not other.has_subject
            own = own.but(measure="close" if is_a_level else "market_cap") if is_a_level or (own.measure == "close" and other.measure == "equity") else own.but(measure=other.measure, operator=other.operator, parts=other.parts, steps=own.steps | other.steps)
        if not other.has_value and not (other.hints and other.hints != own.hints and "return" not in other.hints):
            other = other.but(measure=own.measure, operator=own.operator, parts=own.parts, hints=own.hints, steps=other.steps or own.steps, marks=other.marks | own.marks)
        elif "verb" in own.marks or "growth" in own.steps and phrase.said.get("growth", "").lower().endswith("er"):
            other = other.but(steps=other.steps | own.steps & MOVES)
        if own.measure == "close" and other.steps & MOVES:
            own = own.but(steps=own.steps | other.steps & MOVES)
        is_another_time = not own.has_period and not phrase.test.other.has_subject and not phrase.test.other.has_value
        is_an_average = other.steps & set(GATHERS) and not own.steps & set(GATHERS)
        whole = Phrase(operator="/", parts=(own, other.but(terms={name: own.terms[name] for name in _PASSED_DOWN if name in own.terms} | other.terms)))
        left, right = parts_of(whole)
        if is_another_time or (is_an_average and not own.has_period):
            left = left.but(times=(), when=None, unit=None)
        return (settled(left, bool(own.operator or phrase.test.other.has_value)), settled(right, phrase.test.other.has_value), side)

    def _compared(self, phrase: Phrase, bound: Bound) -> Node:
        own, other, side = self._sides(phrase)
        if whole := own.terms.get("out_of"):
            part = Phrase(measure=phrase.measure, operator=phrase.operator, parts=phrase.parts)
            own = own.without("out_of").but(measure=None, operator="share", parts=(part, Phrase(measure=str(whole))))
        level, metric = other.number, catalogue.find(own.measure or "")
        if level:
            own = _as_tested(own, phrase, level, side)
            metric = catalogue.find(own.measure or "")
        left = self.figure(own.but(sign=0), bound)
        is_a_fall = own.sign < 0 or bool(metric and metric.by_size)
        if level and "by_size" in phrase.marks:
            left, is_a_fall = call("abs", left), False
        if side in _OPPOSITE:
            sign = _OPPOSITE[side] if is_a_fall and not (level and level.signed and (level.value <= 0 or not own.sign)) and (level or not own.sign or True) else side
        else:
            sign = ">" if is_upward(side, own, left) else "<"
        if level:
            value = -level.value if is_a_fall and not level.signed else level.value
            return call(sign, left, constant(replace(level, value=value), type_of(left, _kinds(bound)).kind))
        try:
            right = self.figure(other.but(sign=0), bound)
        except Several as several:
            if several.of_time or other.subjects == own.subjects:
                raise
            each = self.looped(lambda inside: call(sign, left, self.figure(other.but(sign=0), inside)), bound)
            return call("any" if "either" in other.marks else "all", each)
        if left == right:
            raise clarify("no_measure")
        if isinstance(margin := phrase.terms.get("by"), Amount):
            ahead, behind = (left, right) if sign[0] == ">" else (right, left)
            told = {"highest": ">", "lowest": "<"}.get(str(phrase.terms["by_side"]), str(phrase.terms["by_side"]))
            kind = type_of(left, _kinds(bound)).kind
            gap = call("growth", behind, ahead) if margin.unit == "percent" and kind != "fraction" else call("-", ahead, behind)
            by_so_much = call(told, gap, constant(margin, type_of(gap, _kinds(bound)).kind))
            return by_so_much if told[0] == ">" else call("and", call(sign, left, right), by_so_much)
        return call(sign, left, right)

    # Figures.

    def figure(self, phrase: Phrase, bound: Bound, in_arithmetic: bool = False) -> Node:
        phrase = settled(phrase, in_arithmetic)
        node = self._unshown(phrase, bound, in_arithmetic)
        kind = type_of(node, _kinds(bound)).kind if not in_arithmetic else ""
        if "percent" in phrase.marks and kind == "ratio" and isinstance(node, Call):
            return call("share", *node.arguments) if node.function == "/" else call("as_percent", node)
        if "portion" in phrase.marks and kind not in ("fraction", "points", ""):
            raise unused(phrase, "portion")
        return call("as_basis_points", node) if "basis_points" in phrase.marks and kind == "points" else node

    def _unshown(self, phrase: Phrase, bound: Bound, in_arithmetic: bool) -> Node:
        steps = phrase.steps
        if back := phrase.terms.get("back"):
            return call("before", self.figure(phrase.without("back"), bound), quarters=back)  # type: ignore[arg-type]
        if "absolute" in steps:
            return call("abs", self.figure(phrase.without("absolute"), bound, True))
        if phrase.terms.get("factor") == 4:
            phrase = phrase.without("annualized")
        if factor := phrase.terms.get("factor"):
            return call("*", Number(factor), self.figure(phrase.without("factor"), bound, True))  # type: ignore[arg-type]
        if phrase.test:
            return self._margin(phrase, bound)
        if steps & {"gap", "ratio"} and not (steps & {"ratio"} and phrase.operator in ("/", "share") and len(phrase.subjects) < 2):
            return self._of_two(phrase, bound)
        if phrase.rank:
            return self._extreme(phrase, bound)
        if gather := next((each for each in GATHERS if each in steps), None):
            return self._gathered(gather, phrase, bound, in_arithmetic)
        if steps & MOVES:
            return self._move(phrase, bound)
        if "annualized" in steps:
            quarter = phrase.without("annualized").but(unit=None if phrase.times else "quarter")
            if not is_of_filings(phrase) or any(not (each.meant(True).quarter or "quarter" in each.fiscal) for each in phrase.times):
                raise unused(phrase, "annualized")
            return call("*", self.figure(quarter, bound, True), Number(4))
        if "per_share" in steps:
            return call("per_share", self.figure(phrase.without("per_share"), bound, True))
        if phrase.number:
            return constant(phrase.number)
        return self._arithmetic(phrase, bound) if phrase.operator else self._leaf(phrase, bound)

    def _margin(self, phrase: Phrase, bound: Bound) -> Node:
        """ "By how much did it beat SPY?" and "how many times larger is it?"."""
        own, other, side = self._sides(phrase)
        if other.number or (phrase.test and phrase.test.other.slots <= {"times"} and own.measure in catalogue.RETURNS and not own.has_period):
            raise unused(phrase, "test")
        left, right = (self.figure(each.but(sign=0).without("percent", "basis_points"), bound, True) for each in (own, other))
        if "ratio" in phrase.steps:
            return call("/", left, right)
        if "percent" in phrase.marks and type_of(left, _kinds(bound)).kind not in ("fraction", "points"):
            return call("share", call("-", left, right), right)
        is_ahead = side[0] == ">" or (side not in _OPPOSITE and is_upward(side, own, left))
        return call("-", left, right) if is_ahead else call("-", right, left)

    def _of_two(self, phrase: Phrase, bound: Bound) -> Node:
        step = "gap" if "gap" in phrase.steps else "ratio"
        inner = phrase.without(step, "percent", "basis_points").but(rank=None)
        if not inner.subjects and inner.parts and len(inner.parts[0].subjects) == 2:
            phrase = inner = inner.but(subjects=inner.parts[0].subjects, parts=(inner.parts[0].but(subjects=()), *inner.parts[1:]))
        if phrase.operator == "list" and len(phrase.parts) == 2:
            two = self._listed(inner)
        elif len(phrase.subjects) == 2:
            two = [inner.but(subjects=(each,)) for each in phrase.subjects]
        elif len(phrase.times) == 2:
            two = [inner.but(times=(each,)) for each in sorted(phrase.times, key=lambda each: each.fiscal, reverse=True)]
        elif len(phrase.times) == 1 and step == "gap" and not phrase.steps & MOVES and phrase.operator != "-" and phrase.times[0].meant(False).form in ("range", "fiscal_run"):
            return self._move(inner.marked("dollars").but(steps=inner.steps | {"move"}, unit=inner.unit or "year"), bound)
        elif phrase.operator in ("-", "/", "share") or phrase.steps & MOVES:
            return self.figure(inner, bound)
        elif phrase.measure in ("price_range", "year_range", "best_and_worst_days"):
            two = [inner.but(measure=each) for each in BUNDLES[phrase.measure]]
        else:
            raise unused(phrase, step)
        left, right = (self.figure(each, bound, True) for each in two)
        if step == "ratio" and (metric := catalogue.find(inner.measure or "")) and metric.by_size:
            left, right = call("abs", left), call("abs", right)
        if step == "gap" and "percent" in phrase.marks and type_of(left, _kinds(bound)).kind not in ("fraction", "points"):
            return call("share", call("-", left, right), right)
        return call("-" if step == "gap" else "/", left, right)

    def _extreme(self, phrase: Phrase, bound: Bound) -> Node:
        """The highest or lowest value itself, where no company or period is to be named."""
        inner, metric = phrase.but(rank=None), catalogue.find(phrase.measure or "")
        if metric and not phrase.steps and not phrase.terms.keys() & {"count", "place"} and len(phrase.subjects) == 1 and len(phrase.times) < 2:
            is_up = is_upward(str(phrase.rank), phrase, None)
            if "idle_rank" in phrase.marks or metric.name in ("high", "low", "best_day", "worst_day", "max_drawdown"):
                if (metric.name, is_up) not in (("max_drawdown", True), ("high", False), ("low", True)):
                    return self.figure(inner, bound)
            elif metric.scope == "day" and not phrase.unit:
                return self._over_days("high" if is_up else "low", inner, bound)
        loop = self._one_loop(lambda inside: self.figure(inner.marked("wants_a_run") if len(phrase.subjects) == 1 else inner, inside), bound)
        if not loop:
            raise unused(phrase, "rank")
        return call(self._end(phrase, inner, "max", "min", loop[2]), Each(loop[2], (loop[:2],)), place=phrase.terms.get("place"))  # type: ignore[arg-type]

    def _over_days(self, statistic: str, phrase: Phrase, bound: Bound) -> Node:
        own = {"close": {"high": "high", "low": "low", "mean": "average_close", "median": "median_close"}, "volume": {"mean": "average_volume"}}  # fmt: skip
        phrase = phrase.but(unit=None).without("trend")
        if name := own.get(phrase.measure or "", {}).get(statistic):
            return self._leaf(phrase.but(measure=name), bound)
        leaf = self._leaf(phrase, bound)
        if not isinstance(leaf, Measure) or (isinstance(leaf.period, When) and leaf.period.period.is_day):
            raise unused(phrase, statistic)
        default = Period.last(5 if catalogue.metric(leaf.name).topic == "valuation" else 1, "year")
        return call(f"daily_{statistic}", replace(leaf, period=leaf.period or When(default)))

    def _gathered(self, gather: str, phrase: Phrase, bound: Bound, in_arithmetic: bool) -> Node:
        inner, metric = phrase.without(gather, "weak_sum", "percent"), catalogue.find(phrase.measure or "")
        inner = inner.marked("percent") if "percent" in phrase.marks and phrase.steps & MOVES else inner
        inner = inner.marked("gathered") if gather != "sum" else inner
        if phrase.operator == "list" and (gather == "sum" or not self._has_a_list(phrase)):
            whole = inner.but(operator="+")
            if gather != "sum":
                return call(gather, Items(tuple(self.figure(each, bound, True) for each in self._listed(inner))))
            return self.figure(whole.but(steps=whole.steps | {"sum"}).marked("weak_sum"), bound)
        is_a_balance = bool(metric and metric.is_a_balance) or (phrase.operator in ("+", "-") and is_of_filings(phrase) and in_arithmetic)
        is_one_period = "lent" in phrase.marks or "opening" in phrase.marks or (len(phrase.times) < 2 and not any(each.meant(True).form in ("range", "fiscal_run", "trailing", "since") and not each.fiscal.startswith("last_1_") for each in phrase.times))
        if gather == "mean" and is_a_balance and is_one_period and (len(phrase.subjects) < 2 or in_arithmetic) and (in_arithmetic or phrase.unit != "quarter"):
            return call("average", self.figure(inner.without("opening"), bound, True))
        if inner.steps & MOVES and phrase.times and (phrase.unit or "a_year" in phrase.marks or len(phrase.subjects) == 1):
            inner = inner.marked("each").without("a_year") if "cagr" not in inner.steps else inner
        elif gather != "sum" and (phrase.unit or (not phrase.has_period and len(phrase.subjects) == 1 and phrase.subjects[0][0] != "@" and is_of_filings(phrase) and "defined" not in phrase.marks and not (metric and metric.name in ("share_count", "basic_shares")))):
            inner = inner.marked("wants_a_run")
        if gather == "sum" and len(phrase.subjects) > 1 and phrase.said.get("sum", "").lower() in _ACROSS_COMPANIES:
            return call("sum", self.looped(lambda inside: self.figure(inner, inside, True), bound))
        is_across = phrase.said.get("sum", "").lower() in _ACROSS_COMPANIES or "all" in phrase.marks
        loop = self._one_loop(lambda inside: self.figure(inner, inside, True), bound, True if "of_a_run" in phrase.marks and self._is_a_run(inner) else False if is_across and not self._is_a_run(inner) else None) if not ("of_a_run" in phrase.marks and not self._is_a_run(inner)) else None
        if loop:
            variable, among, body = loop
            if gather == "sum" and (type_of(body, _kinds(bound) | {variable: "period" if variable in "pqrtu" else "subject"}).kind not in ("money", "price", "shares", "number") or (variable in "pq" and metric and metric.is_a_balance)):
                if "weak_sum" in phrase.marks or (metric and metric.name in catalogue.RETURNS and variable not in "pq"):
                    return self.figure(inner, bound)
                raise unused(phrase, "sum")
            return call(gather, Each(body, ((variable, among),)))
        if metric and metric.scope == "day" and gather != "sum":
            return self._over_days(gather, inner, bound)
        if gather == "sum" or (metric and metric.name.startswith(("average", "share_count", "basic_shares"))) or "defined" in phrase.marks:
            return self.figure(inner, bound, in_arithmetic)  # "total capex in 2024"
        raise unused(phrase, gather)

    @staticmethod
    def _is_a_run(phrase: Phrase) -> bool:
        periods = [each.meant(True) for each in phrase.times]
        return len(periods) > 1 or any(each.form in ("range", "since", "fiscal_run", "half") or (each.form == "trailing" and each.length[0] > 1) for each in periods)

    def _move(self, phrase: Phrase, bound: Bound) -> Node:
        inner = phrase.without(*MOVES, "annualized", "percent", "basis_points", "span", "a_year", "against_before").but(sign=0)
        first = next((each for each in map(settled, inner.everything()) if each.measure), inner)
        metric = catalogue.find(first.measure or "") or catalogue.metric("revenue" if is_of_filings(first) else "close")
        if not inner.has_period and (lender := next((each for each in inner.parts if each.has_period), None)):
            inner = inner.but(times=lender.times, when=lender.when, parts=tuple(each.but(times=(), when=None) for each in inner.parts))
        is_yearly = bool(phrase.steps & {"cagr", "annualized"}) or "a_year" in phrase.marks
        period = inner.times[0].meant(metric.is_filed) if len(inner.times) == 1 else None
        is_each = bool(phrase.marks & {"each", "trend", "wants_a_run"}) or (bool(phrase.marks & {"yearly", "sequential"}) or phrase.unit == "quarter") and self._is_a_run(inner)
        is_each = is_each and not is_yearly and len(inner.times) < 2 and not (period and period.form in ("range", "fiscal_run") and "each" not in phrase.marks and phrase.unit != "quarter" and "wants_a_run" not in phrase.marks)

        def at(when: Period | None) -> Node:
            return self.figure(inner.but(times=(Time.of(when),) if when else (), unit=None).without("each", "trend", "wants_a_run"), bound, True)

        def moved(*figures: Node, **back: float | None) -> Node:
            is_a_rate = type_of(figures[0], _kinds(bound)).kind in ("fraction", "points") and not ("percent" in phrase.marks and "growth" in phrase.steps)
            is_a_sum = phrase.marks & {"dollars", "points", "basis_points"} or (phrase.steps & MOVES == {"move"} and "percent" not in phrase.marks and ("defined" in phrase.marks or "lent" in phrase.marks or "part" in phrase.marks or type_of(figures[0], _kinds(bound)).kind in ("ratio", "number")))
            name = "change" if is_a_rate or is_a_sum else "cagr" if is_yearly else "growth"
            return call(name, *figures, **back)

        if len(inner.times) == 2 and not ("each" in phrase.marks or phrase.marks & {"yearly", "sequential"} and "versus" not in phrase.marks or phrase.said.get("growth", "").lower().startswith("growth") and not phrase.marks & {"from_to", "versus"}):
            ends = [each.meant(metric.is_filed) for each in inner.times]
            ends = ends if "from_to" in phrase.marks else sorted(ends, key=lambda each: (each.form in ("latest", "ttm", "trailing"), each.value or each))
            return moved(*map(at, ends))
        span = phrase.terms.get("span") or (period.length[0] if period and period.form == "trailing" and period.length[1] == "year" and metric.is_filed else None)
        if span and not is_each:
            last = period if "span" in phrase.terms else spans.LAST_YEAR
            return moved(at(last), years=span if span != 1 or is_yearly else None)  # type: ignore[arg-type]
        if period and not is_each and (ends := spans.ends_of(period, metric, self._today) if period != TTM and period != LATEST else None):
            return moved(*map(at, ends))
        if is_yearly and "cagr" in phrase.steps and (not period or period.form != "trailing"):
            return moved(at(period or spans.LAST_YEAR), years=3)
        is_yearly = False
        figure = self.figure(inner.but(terms=inner.terms | {"span": phrase.terms["span"]}) if "span" in phrase.terms else inner, bound, True)
        return moved(figure, quarters=1 if "sequential" in phrase.marks else None) if "sequential" not in phrase.marks or inner.has_period or inner.unit else moved(at(spans.LAST_QUARTER), quarters=1)

    def _arithmetic(self, phrase: Phrase, bound: Bound) -> Node:
        operator, parts = phrase.operator or "", [each.marked("part") for each in parts_of(phrase)]
        if operator not in ("+", "-", "*", "/", "share", "list"):
            raise unused(phrase, "operator")
        if operator in ("+", "-") and "per_share" in parts[-1].steps and not any("per_share" in each.steps or "eps" in (each.measure or "") or each.measure == "close" for each in parts[:-1]):
            return call("per_share", self._arithmetic(phrase.but(parts=(*phrase.parts[:-1], phrase.parts[-1].without("per_share"))), bound))
        nodes = [self.figure(each, bound, True) for each in parts]
        if operator in ("/", "share") and all((metric := catalogue.find(each.measure or "")) and metric.by_size for each in parts):
            nodes = [call("abs", each) for each in nodes]
        if len(set(nodes)) < len(nodes) and operator in ("/", "share", "-"):
            raise clarify("no_measure")
        whole = nodes[0]
        for part, node in zip(parts[1:], nodes[1:], strict=True):
            # "Less capex and dividends" takes off each.
            terms = _terms_of(node) if operator == "-" and part.operator == "list" else [node]
            for term in terms:
                whole = call("+" if operator == "list" else operator, whole, term)
        return whole

    def _leaf(self, phrase: Phrase, bound: Bound) -> Node:
        if not phrase.measure:
            raise clarify("no_measure")
        if phrase.measure in DEFINED:
            return self._defined(parse_input(DEFINED[phrase.measure]), phrase, bound)
        metric = catalogue.find(phrase.measure)
        if not metric or not (metric.is_computed or metric.name == "last_report_date") or metric.plural:
            raise clarify("which_measure", phrase.said.get("measure", phrase.measure))
        left = [*(phrase.terms.keys() - _IDLE_TERMS), *(phrase.marks & {"not", "how_many", "previous"}), *phrase.views, *(phrase.steps - {"ratio"})]
        if left and not (left == ["how_many"] and metric.unit in ("shares", "number", "money", "ratio", "price") and not phrase.unit):
            raise unused(phrase, left[0])
        subject = self.subject(phrase, bound)
        benchmark, currency = phrase.terms.get("benchmark"), phrase.terms.get("currency")
        takes_dividends = bool({"performance", "like_pair"} & set(metric.inputs))
        if currency not in (None, "USD") and metric.topic in ("fundamentals", "valuation"):
            raise unused(phrase, "currency")
        options = {"benchmark": Symbol(str(benchmark)) if benchmark and metric.relative else None, "dividends": False if phrase.terms.get("dividends") == "without" and takes_dividends else None, "currency": currency if metric.topic not in ("fundamentals", "valuation") else None}
        return Measure(metric.name, subject, self._period(phrase, metric, subject, bound), options_of(options))  # type: ignore[arg-type]

    def _defined(self, formula: Node, phrase: Phrase, bound: Bound) -> Node:
        if isinstance(formula, Call):
            return replace(formula, arguments=tuple(self._defined(each, phrase, bound) for each in formula.arguments))
        return self._leaf(phrase.but(measure=formula.name), bound) if isinstance(formula, Measure) else formula

    def subject(self, phrase: Phrase, bound: Bound) -> Node:
        key = ("subjects", phrase.subjects, repr(phrase.among))
        if key in bound:
            return bound[key]
        node = self.selected(phrase.among) if phrase.among else self._members(phrase)
        if type_of(node).many:
            raise Several(key, node, of_time=False)
        return node

    def selected(self, phrase: Phrase) -> Node:
        phrase = as_asked(settled(phrase).marked("which").without("yes_no", "how_many", "how_much"))
        return self.looped(lambda bound: self.verdict(phrase, bound) if is_a_test(phrase) else self.pick(phrase, bound), {})

    def _period(self, phrase: Phrase, metric: Metric, subject: Node, bound: Bound) -> Node | None:
        key = ("times", phrase.times, repr(phrase.when), phrase.unit)
        if key in bound:
            return bound[key]
        if phrase.when:
            picked = self._picked_time(phrase.when, bound)
            if type_of(picked, _kinds(bound)).many:
                raise Several(key, picked, of_time=True)
            return picked
        if len(phrase.times) > 1:
            ones = [phrase.but(times=(each,)) for each in phrase.times]
            if any(spans.run_of(each, metric, subject, False) for each in ones):
                raise clarify("one_period")
            raise Several(key, Items(tuple(When(spans.one_period(each, metric) or (TTM if metric.is_filed else LATEST)) for each in ones)), of_time=True)
        if run := spans.run_of(phrase, metric, subject, "wants_a_run" in phrase.marks):
            raise Several(key, run, of_time=True)
        period = spans.one_period(phrase, metric)
        if period and not period.is_fiscal and not metric.is_filed:
            period.window(self._today)  # one that lies in the future is refused here
        return When(period) if period else None

    def _picked_time(self, picker: Phrase, bound: Bound) -> Node:
        picker = settled(picker)
        metric = catalogue.find(picker.measure or "")
        if picker.rank and picker.measure == "close" and picker.unit in (None, "day"):
            metric, picker = (catalogue.metric("high" if is_upward(picker.rank, picker, None) else "low"), picker.but(rank=None))
        if not picker.has_period and (picker.unit == "year" or "peak" in picker.said.get("measure", "").lower()):
            picker = picker.but(times=(Time.of("max"),))
        if metric and (metric.dated_by or metric.unit == "date") and picker.unit in (None, "day"):
            picked = self._leaf(picker.but(measure=metric.dated_by or metric.name, unit=None, rank=None), bound)
        elif is_a_test(picker):
            picked = self.verdict(picker.marked("which", "picks_time"), bound)
        else:
            if metric and metric.dated_by:  # "the year it peaked"
                picker = picker.but(rank="highest" if metric.name in ("high", "best_day") else "lowest")
            picked = self.pick(picker.marked("picks_time"), bound)
        return call("since", picked) if "since" in picker.marks else picked


def as_asked(phrase: Phrase) -> Phrase:
    """ "Did it fall?" and "who has net cash?" are tests against zero."""
    word = phrase.said.get("rank", "").lower()
    is_of_one = len(phrase.subjects) == 1 and phrase.subjects[0][0] != "@" and not (phrase.test or phrase.unit or phrase.steps or phrase.marks & {"which", "picks_time", "when", "yes_no"})
    if word in ("more", "less", "higher", "lower", "bigger", "smaller") and is_of_one and (len(phrase.times) == 2 or any(each.meant(False).form in ("range", "fiscal_run", "since") for each in phrase.times)):
        return settled(phrase.but(rank=None, steps=frozenset({"move"})))  # "how much more did it spend from 2021 to 2024?"
    asks = phrase.marks & {"yes_no", "which", "any", "how_many", "many"} and "how_much" not in phrase.marks
    if not asks or phrase.test or phrase.operator in ("and", "or"):
        return phrase
    if "loss" in phrase.said.get("measure", "").lower() and is_of_filings(phrase) and not phrase.rank and not phrase.steps and phrase.marks & {"yes_no", "which", "any", "how_many"}:
        return phrase.but(test=Test("<", measures.zero()))
    if phrase.measure == "net_cash" and not phrase.rank and not phrase.steps:
        return phrase.but(measure="net_debt", test=Test("<", measures.zero()))
    is_a_comparative = phrase.rank in ("highest", "lowest") and len(phrase.subjects) == 1 and phrase.said.get("rank", "").lower() in ("higher", "lower") and "yes_no" in phrase.marks
    sign = phrase.sign if "verb" in phrase.marks and not phrase.rank and phrase.marks & {"yes_no", "which", "any", "many", "how_many"} and not ("how_many" in phrase.marks and phrase.marks & {"points", "basis_points", "dollars", "percent"}) else 0
    if is_a_comparative:
        sign, phrase = (1 if phrase.rank == "highest" else -1, settled(phrase.but(rank=None, steps=phrase.steps | {"move"})))
    return phrase.but(test=Test(">" if sign > 0 else "<", measures.zero()), sign=0) if sign else phrase


def _as_tested(own: Phrase, phrase: Phrase, level: Amount, side: str) -> Phrase:
    """A level's unit says whether a move is a rate or a sum, and "hit $200 in 2024" is of its highest close."""
    if own.steps & MOVES:
        own = own.marked("percent" if level.unit == "percent" else "dollars")
    if own.measure in catalogue.RETURNS and level.unit == "money":
        own = own.but(measure="close" if not own.sign else "price_change")
    is_a_window = any(not each.meant(False).is_day for each in own.times)
    if own.measure in catalogue.RETURNS and own.unit == "day" and level.unit == "percent" and level.value:
        own = own.but(measure="worst_day" if own.sign < 0 or level.value < 0 else "best_day", unit=None)
    if own.unit == "day" and "each" in own.marks:
        own, phrase = own.but(unit=None).without("each"), phrase.marked("always")
    if own.measure == "close" and phrase.marks & {"ever", "always", "not"} and (is_a_window or "ever" in phrase.said.get("ever", "").lower()):
        is_up = side in (">", ">=", "highest")
        own = own.but(measure="high" if is_up != ("always" in phrase.marks) else "low", times=own.times or (Time.of("max"),))
    elif phrase.marks & {"ever", "always"} and (metric := catalogue.find(own.measure or "")) and metric.scope == "day" and is_a_window:
        own = own.but(rank="highest" if (side in (">", ">=", "highest")) != ("always" in phrase.marks) else "lowest")
    return own


def is_upward(rank: str, phrase: Phrase, body: Node | None) -> bool:
    """Whether the word asks for the greater value. Of a fall or a drawdown, "more" is the lower."""
    metric = catalogue.find(phrase.measure or "")
    if rank in ("cheap", "dear"):
        return (rank == "cheap") == bool(metric and metric.unit == "fraction" or phrase.operator == "share")
    if rank in ("better", "worse"):
        lower_is_better = bool(metric and metric.better == "lowest" and not metric.by_size)
        return (rank == "better") != lower_is_better
    if metric and metric.name in ("high_52w_distance", "below_high") and phrase.said.get("rank", "").lower().startswith(("clos", "near")):
        return True
    return (rank == "highest") != (phrase.sign < 0 or bool(metric and (metric.by_size or metric.name == "worst_day")))


def constant(amount: Amount, beside: str = "") -> Node:
    """A bare number beside a percentage is one too: a margin "above 30" is above 30%."""
    if amount.unit in ("percent", "points") or (amount.unit == "plain" and beside in ("fraction", "points") and abs(amount.value) > 1):
        value = amount.value * 100 if amount.unit != "plain" else amount.value
        return call("points" if amount.unit == "points" else "percent", Number(round(value, 10)))
    if amount.unit == "money":
        is_per_share = beside == "price" or (beside != "money" and abs(amount.value) < 1e5)
        return call("price" if is_per_share else "money", Number(amount.value), currency=amount.currency)
    return call("shares", Number(amount.value)) if amount.unit == "shares" else Number(amount.value)


def _terms_of(node: Node) -> list[Node]:
    return [*_terms_of(node.arguments[0]), node.arguments[1]] if isinstance(node, Call) and node.function == "+" else [node]


def _kinds(bound: Bound) -> dict[str, str]:
    return {each.name: "period" if each.name in "pqrtu" else "subject" for each in bound.values() if isinstance(each, Name)}
