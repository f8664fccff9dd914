"""Comparisons, differences, ratios and rankings run the way that the question's do."""

from collections.abc import Iterator
from datetime import date

from tieout.domain import catalogue
from tieout.domain.catalogue import Metric
from tieout.domain.formula import text_of
from tieout.domain.formula.functions import COMPARISONS, MOVES
from tieout.domain.formula.nodes import Call, Measure, Node, Number, Symbol, children, walk
from tieout.domain.formula.simplifying import DENIED
from tieout.domain.meaning import Amount, Phrase
from tieout.planner.critic import items
from tieout.planner.critic.items import Item
from tieout.planner.critic.question import Places, Question

_UPWARD = {">": 1, ">=": 1, "highest": 1, "<": -1, "<=": -1, "lowest": -1}
_PICKS = {"max": 1, "top": 1, "rank": 1, "daily_high": 1, "min": -1, "bottom": -1, "daily_low": -1}
_ASSUMED = {"discount": "discount", "terminal_growth": "terminal", "exit_multiple": "exit"}
Comparison = tuple[Node, str, Node]


def check(formulas: list[Node], question: Question, places: Places) -> list[str]:
    return list(dict.fromkeys(_Order(formulas, question, places).faults()))


def _comparisons(node: Node, is_denied: bool = False) -> Iterator[Comparison]:
    """With each `not` worked into the signs, and any constant on the right."""
    if isinstance(node, Call) and node.function in COMPARISONS:
        (left, right), sign = node.arguments, DENIED[node.function] if is_denied else node.function
        is_turned = items.constant(left) is not None
        yield (right, sign.translate(str.maketrans("<>", "><")), left) if is_turned else (left, sign, right)
    for child in children(node):
        yield from _comparisons(child, is_denied != (isinstance(node, Call) and node.function == "not"))


def _metric(node: Node) -> Metric | None:
    return next((catalogue.metric(each.name) for each in walk(node) if isinstance(each, Measure)), None)


def _direction(side: str, node: Node, falls: bool = False) -> int:
    """1 where a word such as "cheaper" means that this figure is the greater, and -1 where it is the smaller."""
    metric = _metric(node)
    is_a_loss = falls or bool(metric and metric.by_size)
    is_a_size = is_a_loss and isinstance(node, Call) and node.function in ("abs", "negative")
    if side in ("better", "worse"):
        upward = (1 if is_a_loss or not metric or metric.better == "highest" else -1) * (1 if side == "better" else -1)
    elif side in ("cheap", "dear"):
        upward = (1 if metric and metric.unit == "fraction" else -1) * (1 if side == "cheap" else -1)
    else:
        upward = _UPWARD.get(side, 0) * (-1 if is_a_loss else 1)
    return -upward if is_a_size else upward


class _Order:
    def __init__(self, formulas: list[Node], question: Question, places: Places) -> None:
        self._question, self._tokens, self._places = question, question.tokens, places
        self._calls = [each for formula in formulas for each in walk(formula) if isinstance(each, Call)]
        self._measure_nodes = [each for formula in formulas for each in walk(formula) if isinstance(each, Measure)]
        self._comparisons = [each for formula in formulas for each in _comparisons(formula)]
        self._falls = any(each.sign < 0 for each in question.phrases)
        self._is_yes_or_no = any("yes_no" in each.marks for each in question.phrases)
        self._may_compare = any("operation" in each.kinds for each in question.gaps)  # by a word that was not read
        self._unused = dict(self._sides())

    def faults(self) -> Iterator[str]:
        if self._question.earlier and not self._question.asks:
            yield from self._as_before()
            return
        yield from self._levels()
        for left, sign, right in self._comparisons:
            if items.constant(right) is None and not self._compares_as_asked(left, sign, right):
                yield f"It has {text_of(left)} {sign} {text_of(right)}, which is not the way round that was asked."
        for each in self._calls:
            if len(each.arguments) == 2 and not self._runs_as_asked(each):
                yield f"It has {text_of(each)}, which is not the way round that was asked."
        yield from (f'It leaves out "{self._question.said(self._tokens[each])}".' for each in self._unused)
        yield from self._pairs()
        yield from self._rankings()
        yield from self._assumptions()
        if self._is_yes_or_no and self._may_compare and not self._comparisons:
            yield "It gives no yes or no."

    def _sides(self) -> Iterator[tuple[int, str]]:
        """Each word that sets one figure against another, such as "above" or "cheaper than", by its place."""
        for place, token in enumerate(self._tokens):
            rest = self._tokens[place + 1 :]
            than = next((n for n, each in enumerate(rest) if each.has("than|HAS_RANK")), None)
            if token.meaning.rank and than is not None and rest[than].has("than"):
                side, rest = token.meaning.rank, rest[than + 1 :]
            else:
                side = str(token.meaning.terms.get("side", ""))
            other = next((each for each in rest if not each.has("LINK|FILLER")), None)
            is_a_link = (
                token.has("OVER") and not self._is_yes_or_no and not self._question.has("#which")
            )  # or it divides
            if side and other and not other.has("FIGURE", *(["TIME"] if token.has("OVER") else [])) and not is_a_link:
                yield place, side

    def _side_before(self, place: float) -> tuple[str | None, bool]:
        """The last such word, and whether the question denies it."""
        found = max((each for each, _ in self._sides() if each < place), default=None)
        if found is None:
            return None, self._question.has("#not")
        self._unused.pop(found, None)
        start = max((each for each, _ in self._sides() if each < found), default=0)
        return dict(self._sides())[found], any(each.has("#not") for each in self._tokens[start:found])

    def _last_place(self, sequence: list[Item]) -> float | None:
        """Where it ends, if the question names these in this order. What a follow-up inherits comes first."""
        place = -2.0
        for item in sequence:
            if not (later := [each for each in self._places.get(item, [-1]) if each > place]):
                return None
            place = min(later)
        return place

    def _turn(self, left: Node, right: Node) -> tuple[int | None, float]:
        """1 if the question names the left first, -1 if the right, 0 if that is unclear, and None if they are alike.

        With it comes the place of the second.
        """
        turns, last = set[int](), 0.0
        for kind in ("company", "measure", "period"):
            first, second = (
                list(dict.fromkeys(each for each in items.items_in(side, self._question.today) if each.kind == kind))
                for side in (left, right)
            )
            if first and second and first != second:
                straight, crossed = self._last_place([*first, *second]), self._last_place([*second, *first])
                turns.add((straight is not None) - (crossed is not None))
                last = max(last, straight or 0, crossed or 0)
        return (None if not turns else turns.pop() if len(turns) == 1 else 0), last

    def _compares_as_asked(self, left: Node, sign: str, right: Node) -> bool:
        turn, place = self._turn(left, right)
        side, is_denied = self._side_before(place)
        if not turn or side is None:  # the word for it was the model's to read, but not the order
            return turn == 1 and self._may_compare
        sign = DENIED[sign] if is_denied else sign
        is_as_strict = ("=" in sign) == ("=" in side)
        return is_as_strict and _UPWARD.get(sign, 0) * turn == _direction(side, left, self._falls)

    def _runs_as_asked(self, node: Call) -> bool:
        left, right = node.arguments
        if node.function not in ("-", "/", "share", *MOVES):
            return True
        turn, place = self._turn(left, right)
        first, second = self._year(left), self._year(right)
        is_a_move = node.function in MOVES or (node.function == "-" and self._question.has("GROWTH|MOVE"))
        if is_a_move and first != second:
            return (first < second) == (node.function in MOVES)
        if turn is None:  # a constant stands second, unless the question names it first
            value = items.constant(left)
            return value is None or self._last_place([items.number(value), *self._measures(right)]) is not None
        if node.function == "-":
            side, _ = self._side_before(place)
            wanted = _direction(side, left, self._falls) if side else -1 if self._question.has("FROM_THE_SECOND") else 1
            return turn == wanted
        # "What share of revenue went on R&D?" names the whole first.
        start = min((each for item in self._measures(node) for each in self._places.get(item, ())), default=0)
        return turn == (-1 if self._names_the_whole(int(start)) else 1)

    def _measures(self, node: Node) -> list[Item]:
        return [each for each in items.items_in(node, self._question.today) if each.kind == "measure"]

    def _names_the_whole(self, place: int) -> bool:
        pairs = zip(self._tokens[:place], self._tokens[1:], strict=False)
        return any(one.has("PORTION|PERCENT_WORD|#how_much") and other.has("of") for one, other in pairs)

    def _year(self, node: Node) -> str:
        """Its period, spelt so that the earlier sorts first. One with no year in it is the present."""
        keys = (each.key for each in items.items_in(node, self._question.today) if each.kind == "period")
        key = next(keys, "").removeprefix("FY").rpartition(":")[2]
        return key if key[:1].isdigit() else str(date.max)

    def _levels(self) -> Iterator[str]:
        """Each test against a number is there with its measure, its side and its sign, and none is added."""
        left = [each for each in self._comparisons if items.constant(each[2]) is not None]
        for phrase in self._question.phrases:
            if phrase.test and phrase.test.other.number:
                found = [each for each in left if self._is_the_test(phrase, *each)]
                left = [each for each in left if each not in found]
                if not found:
                    yield f"It does not test {phrase.said.get('measure', 'the figure')} as the question does."
        for figure, sign, level in left:
            moves = {each.sign for each in self._question.phrases if each.sign}
            is_a_lead = isinstance(figure, Call) and figure.function == "-" and bool(dict(self._sides()))
            wanted = {1} if is_a_lead else moves if not items.constant(level) and moves else None
            upward = _UPWARD.get(DENIED[sign] if self._question.has("#not") else sign)
            if ({upward} != wanted if wanted else not self._may_compare) or (items.constant(level) or 0) < 0:
                yield f"It has {text_of(figure)} {sign} {text_of(level)}, which was not asked for."

    def _is_the_test(self, phrase: Phrase, figure: Node, sign: str, level: Node) -> bool:
        assert phrase.test and phrase.test.other.number
        side, amount, metric = phrase.test.side, phrase.test.other.number, _metric(figure)
        falls = phrase.sign < 0 and not amount.signed and amount.unit != "plain"
        is_a_size = isinstance(figure, Call) and figure.function in ("abs", "negative")
        is_a_loss = (falls or bool(metric and metric.by_size)) and not amount.signed
        wanted = -abs(amount.value) if is_a_loss and not is_a_size else amount.value
        sign = DENIED[sign] if "not" in phrase.marks else sign
        named = items.measure(phrase.measure)[0] if catalogue.find(phrase.measure or "") and phrase.measure else None
        return (
            (not named or "measure" not in phrase.said or named in self._measures(figure))
            and f"{items.constant(level):.12g}" == f"{wanted:.12g}"
            and ("=" in sign) == ("=" in side)
            and _UPWARD.get(sign) == (_UPWARD.get(side) if amount.signed else _direction(side, figure, falls))
        )

    def _pairs(self) -> Iterator[str]:
        """A measure's own company is named before its benchmark, or the company that dates it."""
        for node in self._measure_nodes:
            found = dict.fromkeys(each for each in items.items_in(node, self._question.today) if each.kind == "company")
            if isinstance(node.subject, Symbol) and node.name != "correlation" and self._last_place([*found]) is None:
                yield f"It has {text_of(node)}, which is not the way round that was asked."

    def _rankings(self) -> Iterator[str]:
        picks = [each for each in self._calls if each.function in _PICKS]
        ranked = [each for each in self._question.phrases if each.rank and not self._question.has("than")]
        for phrase in ranked:
            if not any(self._ranks(phrase, each) for each in picks):
                yield f'It does not rank by "{phrase.said.get("rank", phrase.rank)}".'
        for pick in picks if ranked else ():
            if not any(self._ranks(phrase, pick) for phrase in ranked):
                yield f"It has {text_of(pick)}, which is not the way round that was asked."

    def _ranks(self, phrase: Phrase, pick: Call) -> bool:
        key = pick.option("key")
        figure = children(key)[0] if key else pick.arguments[0]
        upward = -1 if pick.option("lowest") == Number(True) else _PICKS[pick.function]
        named = items.measure(phrase.measure)[0] if phrase.measure and "measure" in phrase.said else None
        is_by_it = not named or not catalogue.find(named.key) or named in self._measures(figure)
        return is_by_it and upward == _direction(str(phrase.rank), figure, phrase.sign < 0)

    def _assumptions(self) -> Iterator[str]:
        """Each weight goes with its own company, and each rate has its own part in a scenario."""
        terms = {name: value for each in self._question.phrases for name, value in each.terms.items()}
        for node in self._calls:
            lists = [node.arguments[0], *(each for _, each in node.options)] if node.function == "portfolio" else []
            lists += [each for _, each in node.options] if node.function == "dcf" else []
            for each in (list(items.items_in(each, self._question.today)) for each in lists):
                if each[1:] and self._last_place(each) is None:
                    yield f"It lists the parts of {node.function} in another order than the question."
            for option, term in _ASSUMED.items():
                given, stated = node.option(option), terms.get(term)
                if given and items.constant(given) != (stated.value if isinstance(stated, Amount) else stated):
                    yield f"Its {option} is not the question's."

    def _as_before(self) -> Iterator[str]:
        """The same question of another company or period has the same signs, and its companies keep their sides."""
        earlier = [each for formula in self._question.earlier for each in walk(formula) if isinstance(each, Call)]
        if {_outline(each) for each in earlier} != {_outline(each) for each in self._calls}:
            yield "It does not keep the earlier question's operations."


def _outline(node: Call) -> tuple[object, ...]:
    """Its function, with the measures and constants that it takes."""
    return node.function, *(each.name if isinstance(each, Measure) else items.constant(each) for each in children(node))
