"""Tests of one figure against a level or another figure, and the margin between the two."""

from dataclasses import replace
from typing import TYPE_CHECKING

from tieout.domain import catalogue
from tieout.domain.formula import type_of
from tieout.domain.formula.nodes import Each, Items, Name, Node, call
from tieout.domain.meaning import Amount, Phrase, Test, Time
from tieout.english.grammar.senses import says
from tieout.planner.asking import GATHERS, as_asked, constant, has_a_set, is_upward
from tieout.planner.binding.loops import Bound, Several, kinds_of, looped, one_loop
from tieout.planner.binding.parts import PASSED_DOWN, listed, parts_of
from tieout.planner.measures import MOVES, MULTIPLES, settled
from tieout.planner.outcomes import clarify, unused

if TYPE_CHECKING:
    from tieout.planner.binding.binder import Binder

_OPPOSITE = {">": "<", "<": ">", ">=": "<=", "<=": ">="}


def verdict(binder: "Binder", phrase: Phrase, bound: Bound) -> Node:
    """Of one company and period it is a yes or no. Of a list it is those that pass, how many, or whether all do."""
    marks = phrase.marks
    inner = (
        phrase.marked("wants_a_run", "each")
        if marks & {"picks_time"}
        or (phrase.unit and phrase.unit != "day" and marks & {"how_many", "ever", "any", "always"})
        else phrase
    )
    loop = (
        one_loop(lambda inside: truth(binder, inner, inside), bound, False)
        if len(phrase.subjects) == 1 and not phrase.subjects[0].startswith("@")
        else _across_companies(binder, inner, bound)
    )
    if not loop:
        if "how_many" in marks:
            raise unused(phrase, "how_many")
        return truth(binder, phrase, bound)
    variable, among, body = loop
    body = call("not", body) if "dropping" in marks else body
    each = Each(body, ((variable, among),))
    if "how_many" in marks:
        return call("count", each)
    if ("yes_no" in marks and "which" not in marks and "either" not in marks) or (
        variable in "pq" and marks & {"always", "ever"}
    ):
        return call("any" if marks & {"any", "ever"} else "all", each)
    return Each(Name(variable), ((variable, among),), body)


def _across_companies(binder: "Binder", phrase: Phrase, bound: Bound) -> tuple[str, Node, Node] | None:
    """Each company passes where it does in every period, or with "ever" in any."""

    def passes(inside: Bound) -> Node:
        try:
            return truth(binder, phrase, inside)
        except Several as several:
            if not several.of_time:
                raise
            if not (phrase.marks & {"each", "always", "ever", "all"} or isinstance(several.among, Items)):
                raise clarify("one_period") from None
            return call(
                "any" if "ever" in phrase.marks else "all", looped(lambda more: truth(binder, phrase, more), inside)
            )

    return one_loop(passes, bound, False)


def truth(binder: "Binder", phrase: Phrase, bound: Bound) -> Node:
    phrase = as_asked(settled(phrase).marked("yes_no"))
    if phrase.operator in ("and", "or") and not phrase.test:
        parts = [truth(binder, each, bound) for each in parts_of(phrase)]
        whole = parts[0]
        for part in parts[1:]:
            whole = call(phrase.operator, whole, part)
        return whole
    if _is_a_total(phrase):
        phrase = phrase.but(steps=frozenset({"sum"}))
    if phrase.operator == "list" and phrase.test and not phrase.steps & {"sum", "gap", "ratio"}:
        tests = tuple(each.but(test=phrase.test, rank=phrase.rank) for each in listed(phrase.but(rank=None)))
        return truth(binder, Phrase(operator="and", parts=tests, marks=phrase.marks), bound)
    if not phrase.test:
        raise unused(phrase, "yes_no")
    if phrase.test.other.operator == "list" and _is_against_each(phrase.test.other):  # "above its 50 and 200-day"
        tests = tuple(phrase.but(test=replace(phrase.test, other=each)) for each in listed(phrase.test.other))
        return truth(binder, Phrase(operator="and", parts=tests, marks=phrase.marks - {"not"}), bound)
    if phrase.test.side == "between":
        low, high = phrase.test.other.parts
        ends = (phrase.without("not").but(test=Test(side, each)) for side, each in ((">=", low), ("<=", high)))
        found: Node = call("and", *(truth(binder, each, bound) for each in ends))
    else:
        found = _compared(binder, phrase, bound)
    return call("not", found) if "not" in phrase.marks else found


def _is_a_total(phrase: Phrase) -> bool:
    """ "Did buybacks and dividends exceed its profit?" is of the two together."""
    if phrase.operator != "list" or not phrase.test or phrase.test.other.number:
        return False
    if not (phrase.test.other.has_value or phrase.test.other.hints):
        return False
    metrics = [catalogue.find(settled(each, True).measure or "") for each in phrase.parts]
    is_of_each = (
        phrase.steps or phrase.marks & {"all", "each", "any", "either"} or any(each.steps for each in phrase.parts)
    )
    return not is_of_each and all(each and each.unit == "money" for each in metrics)


def _is_against_each(levels: Phrase) -> bool:
    return all((metric := catalogue.find(each.measure or "")) and metric.distance for each in levels.parts)


def _sides(phrase: Phrase) -> tuple[Phrase, Phrase, str]:
    """Each side of a test with what it leaves to the other, and the side's word."""
    assert phrase.test
    other, side = phrase.test.other, phrase.test.side
    side = side if side != "than" else phrase.rank or (">" if "ratio" in phrase.steps else "")
    if not side or (phrase.rank and phrase.test.side not in ("than", phrase.rank)):
        raise unused(phrase, "rank")
    if "excluded" in phrase.terms and len(phrase.subjects) == 1 and len(other.subjects) == 1 and not has_a_set(phrase):
        raise unused(phrase, "excluded")  # "did it beat Pepsi but not Nike?"
    own = phrase.but(test=None, rank=None).without(
        "not", "ever", "always", "how_many", "how_much", "by", "by_side", "ratio", "by_size"
    )
    if other.number:
        return own, other, side
    if other.steps & set(GATHERS) and "them" in other.marks and not (other.has_subject or other.has_period):
        raise unused(other, "them")  # "the average of the two" is not each one's own
    if side in ("cheap", "dear") and other.measure in MULTIPLES:  # "cheaper than Apple on earnings"
        other = other.but(measure=MULTIPLES[other.measure])
    if (
        other.has_value
        and ("implied" in phrase.marks or not phrase.has_value)
        and not phrase.operator
        and own.measure in (None, "total_return", "close", "pe_ratio")
    ):
        metric = catalogue.find(settled(other).measure or "")
        is_a_level = metric and metric.unit == "price" and not metric.is_filed and not other.has_subject
        own = (
            own.but(measure="close" if is_a_level else "market_cap")
            if is_a_level or (own.measure == "close" and other.measure == "equity")
            else own.measured_like(other).but(steps=own.steps | other.steps)
        )
    if not other.has_value and not (other.hints and other.hints != own.hints and "return" not in other.hints):
        other = other.measured_like(own).but(
            hints=own.hints, steps=other.steps or own.steps, marks=other.marks | own.marks
        )
    elif "verb" in own.marks or ("growth" in own.steps and says(phrase, "a_race")):
        other = other.but(steps=other.steps | own.steps & MOVES)
    if own.measure == "close" and other.steps & MOVES:
        own = own.but(steps=own.steps | other.steps & MOVES)
    is_another_time = not own.has_period and not phrase.test.other.has_subject and not phrase.test.other.has_value
    is_another_time = is_another_time and set(phrase.test.other.hints) <= {*own.hints, "return"}
    is_an_average = other.steps & {"mean", "median"} and not own.steps & set(GATHERS)
    whole = Phrase(
        operator="/",
        parts=(
            own,
            other.but(terms={name: own.terms[name] for name in PASSED_DOWN if name in own.terms} | other.terms),
        ),
    )
    left, right = parts_of(whole)
    if is_another_time or (is_an_average and not own.has_period):
        left = left.but(times=(), when=None, unit=None)
    return (
        settled(left, bool(own.operator or phrase.test.other.has_value)),
        settled(right, phrase.test.other.has_value),
        side,
    )


def _compared(binder: "Binder", phrase: Phrase, bound: Bound) -> Node:
    own, other, side = _sides(phrase)
    if whole := own.terms.get("out_of"):
        part = Phrase(measure=phrase.measure, operator=phrase.operator, parts=phrase.parts)
        own = own.without("out_of").but(measure=None, operator="share", parts=(part, Phrase(measure=str(whole))))
    level, metric = other.number, catalogue.find(own.measure or "")
    if level:
        own = _as_tested(own, phrase, level, side)
        metric = catalogue.find(own.measure or "")
    left = binder.figure(own.but(sign=0), bound)
    is_a_fall = own.sign < 0 or bool(metric and metric.by_size)
    if level and "by_size" in phrase.marks:
        left, is_a_fall = call("abs", left), False
    if side in _OPPOSITE:
        sign = (
            _OPPOSITE[side]
            if is_a_fall and not (level and level.signed and (level.value <= 0 or not own.sign))
            else side
        )
    else:
        sign = ">" if is_upward(side, own) else "<"
    if level:
        if "by" in phrase.terms:
            raise unused(phrase, "by")
        if level.unit == "times" and type_of(left, kinds_of(bound)).kind not in ("ratio", "number"):
            raise unused(phrase, "test")
        value = -level.value if is_a_fall and not level.signed else level.value
        return call(sign, left, constant(replace(level, value=value), type_of(left, kinds_of(bound)).kind))
    try:
        right = binder.figure(other.but(sign=0), bound)
    except Several as several:
        if several.of_time or other.subjects == own.subjects:
            raise
        each = looped(lambda inside: call(sign, left, binder.figure(other.but(sign=0), inside)), bound)
        return call("any" if "either" in other.marks else "all", each)
    if metric and metric.distance and own.subjects != other.subjects:
        raise unused(phrase, "test")  # one company's average says nothing of another's
    if left == right:
        raise clarify("no_measure")
    if isinstance(margin := phrase.terms.get("by"), Amount):
        ahead, behind = (left, right) if sign[0] == ">" else (right, left)
        told = {"highest": ">", "lowest": "<"}.get(str(phrase.terms["by_side"]), str(phrase.terms["by_side"]))
        kind = type_of(left, kinds_of(bound)).kind
        gap = (
            call("growth", behind, ahead)
            if margin.unit == "percent" and kind != "fraction"
            else call("-", ahead, behind)
        )
        by_so_much = call(told, gap, constant(margin, type_of(gap, kinds_of(bound)).kind))
        return by_so_much if told[0] == ">" else call("and", call(sign, left, right), by_so_much)
    return call(sign, left, right)


def _as_tested(own: Phrase, phrase: Phrase, level: Amount, side: str) -> Phrase:
    """A level's unit says whether a move is a rate or a sum, and "hit $200 in 2024" is of its highest close."""
    if own.steps & MOVES:
        is_a_rate = level.unit == "percent" or ("percent" in own.marks and not level.value)
        own = own.marked("percent" if is_a_rate else "dollars")
    if own.measure in catalogue.RETURNS and level.unit == "money":
        own = own.but(measure="close" if not own.sign else "price_change")
    is_a_window = any(not each.meant(False).is_day for each in own.times)
    if own.measure in catalogue.RETURNS and own.unit == "day" and level.unit == "percent" and level.value:
        own = own.but(measure="worst_day" if own.sign < 0 or level.value < 0 else "best_day", unit=None)
    if own.unit == "day" and "each" in own.marks:
        own, phrase = own.but(unit=None).without("each"), phrase.marked("always")
    if (
        own.measure == "close"
        and phrase.marks & {"ever", "always", "not"}
        and (is_a_window or says(phrase, "of_all_time"))
    ):
        is_up = side in (">", ">=", "highest")
        own = own.but(
            measure="high" if is_up != ("always" in phrase.marks) else "low", times=own.times or (Time.of("max"),)
        )
    elif (
        phrase.marks & {"ever", "always"}
        and (metric := catalogue.find(own.measure or ""))
        and metric.scope == "day"
        and is_a_window
    ):
        own = own.but(rank="highest" if (side in (">", ">=", "highest")) != ("always" in phrase.marks) else "lowest")
    return own


def margin(binder: "Binder", phrase: Phrase, bound: Bound) -> Node:
    """ "By how much did it beat SPY?" and "how many times larger is it?"."""
    own, other, side = _sides(phrase)
    if other.number or (
        phrase.test and phrase.test.other.slots <= {"times"} and own.measure in catalogue.RETURNS and not own.has_period
    ):
        raise unused(phrase, "test")
    left, right = (
        binder.figure(each.but(sign=0).without("percent", "basis_points"), bound, True) for each in (own, other)
    )
    if "ratio" in phrase.steps:
        return call("/", left, right)
    if "percent" in phrase.marks and type_of(left, kinds_of(bound)).kind not in ("fraction", "points"):
        return call("share", call("-", left, right), right)
    is_ahead = side[0] == ">" or (side not in _OPPOSITE and is_upward(side, own))
    return call("-", left, right) if is_ahead else call("-", right, left)
