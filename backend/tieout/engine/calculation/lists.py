"""Operations on lists: loops and screens, aggregates, counts, logic and rankings."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple, cast

from tieout.domain import catalogue
from tieout.domain.facts import STEP, Fact, Gap
from tieout.domain.formula import steps
from tieout.domain.formula.functions import FUNCTIONS
from tieout.domain.formula.nodes import Call, Each, Key, Measure, Name, Node, When
from tieout.domain.replies import Selection
from tieout.engine.calculation.arithmetic import alike
from tieout.engine.calculation.work import Bindings, Missing, Value, Work, missing
from tieout.engine.spans import Span

NONE_PASSES = "no company or period passes the test"
STALE = "the latest statements at hand are out of date"


class Judged(NamedTuple):
    member: Value
    fact: Fact  # by which it is ranked or screened


def each(work: Work, node: Each, within: Bindings) -> list[Value]:
    cases = [within]
    for variable, among in node.loops:
        cases = [case for some in work.each_of(cases, partial(_cases, work, variable, among)) for case in some]
    if node.condition:
        cases = _screened(work, cases, node.condition, *node.loops[-1])
    return work.each_of(cases, partial(work.value, node.body))


def _cases(work: Work, variable: str, among: Node, within: Bindings) -> list[Bindings]:
    members = work.members(among, within)
    work.spend(len(members))
    return [within.bound(variable, member) for member in members]


def _screened(work: Work, cases: list[Bindings], condition: Node, variable: str, among: Node) -> list[Bindings]:
    tested = work.each_of(cases, lambda case: (case, work.fact(condition, case.unmoved())))
    if among in (Name("stocks"), Name("symbols")):
        tested = _without_the_stale(work, tested)
    if tested:
        judged = [Judged(case.variables[variable], fact) for case, fact in tested]
        passed, failed = ([one for one in judged if bool(one.fact.value) == outcome] for outcome in (True, False))
        _record(work, passed, failed)
    return [case for case, fact in tested if fact.value]


def _without_the_stale(work: Work, tested: list[tuple[Bindings, Fact]]) -> list[tuple[Bindings, Fact]]:
    """Statements that stopped long ago settle nothing about now, so a screen of a folder sets them aside."""
    stale = [_stale_ground(work, fact) for _, fact in tested]
    if all(stale):  # the answer gives their dates
        return tested
    work.left_out += [Missing(Gap(symbol=each.symbol, metric=each.metric, reason=STALE)) for each in stale if each]
    return [each for each, ground in zip(tested, stale, strict=True) if not ground]


def _stale_ground(work: Work, fact: Fact) -> Fact | None:
    if fact.metric != STEP:
        return fact if catalogue.metric(fact.metric).is_filed and fact.params.get("cut_short") else None
    inputs = (work.call.supporting.get(key) or work.call.facts.get(key) for key in fact.inputs)
    return next(filter(None, (_stale_ground(work, each) for each in inputs if each)), None)


def _record(work: Work, chosen: Sequence[Judged], others: Sequence[Judged], ranking: Fact | None = None) -> None:
    selection = Selection(
        kind="ranking" if ranking else "screen",
        of=_kind_of([*chosen, *others]),
        chosen=[one.fact.id for one in chosen],
        others=[one.fact.id for one in others],
        ranking=ranking.id if ranking else None,
    )
    if selection not in work.selections:
        work.selections.append(selection)


def _kind_of(judged: Sequence[Judged]) -> Literal["subjects", "periods"]:
    facts = [one.fact for one in judged]
    is_of_one_company = len({fact.symbol for fact in facts}) == 1 and len({fact.end for fact in facts}) > 1
    return "periods" if isinstance(judged[0].member, Span) or is_of_one_company else "subjects"


def _with_gaps(work: Work, node: Node, within: Bindings) -> tuple[list[Value], list[Missing]]:
    """A list, and the reasons for any members that it lacks."""
    known = len(work.left_out)
    found = cast(list[Value], work.value(node, within))
    return found, work.left_out[known:]


def aggregate(work: Work, node: Call, within: Bindings) -> Fact:
    """Nothing may be missing from it. Part of a year belongs in a sum, and would skew a mean."""
    name = node.function
    if name == "sum" and (whole := _to_date(work, node.arguments[0], within)):
        return whole
    found, gaps = _with_gaps(work, node.arguments[0], replace(within, only_finished=name != "sum"))
    if gaps or not found:
        raise gaps[0] if gaps else missing(NONE_PASSES)
    facts = cast(list[Fact], found)
    if (
        name == "sum"
        and len({each.end for each in facts if not each.start and "label" in each.params and each.metric != STEP}) > 1
    ):
        raise missing("it is a balance, and balances of different days do not add up")
    return facts[0] if len(facts) == 1 and name != "stdev" else work.step(name, alike(facts))


def _to_date(work: Work, listed: Node, within: Bindings) -> Fact | None:
    """A 10-Q gives its year to date whole, so its quarters need not be read one by one."""
    match listed:
        case Each(Measure(period=Name(used)) as body, ((variable, Call("fiscal_quarters", (_, When(period)))),), None):
            with suppress(Missing):
                if used == variable and catalogue.metric(body.name).unit == "money":
                    found = work.fact(body, within.bound(variable, Span(period, is_joined=True)))
                    return found if found.start else None
    return None


def count(work: Work, node: Call, within: Bindings) -> Fact:
    found, gaps = _with_gaps(work, _as_tests(node.arguments[0]), replace(within, only_finished=True))
    if gaps:
        raise gaps[0]
    truths = [one for one in found if isinstance(one, Fact)]
    return work.step("count", truths) if truths else steps.constant(len(found))


def _as_tests(listed: Node) -> Node:
    """To count those that pass a screen is to count its tests that hold, of which there is a record even if none do."""
    if not (isinstance(listed, Each) and listed.condition):
        return listed
    body = listed.body
    is_a_test = isinstance(body, Call) and FUNCTIONS[body.function].gives in ("truth", "comparison")
    return Each(Call("and", (listed.condition, body)) if is_a_test else listed.condition, listed.loops)


def any_or_all(work: Work, node: Call, within: Bindings) -> Fact:
    """One case that settles it is enough, though another be missing."""
    found, gaps = _with_gaps(work, node.arguments[0], replace(within, only_finished=node.function == "all"))
    truths = cast(list[Fact], found)
    is_settled = any(bool(one.value) == (node.function == "any") for one in truths)
    if (gaps and not is_settled) or not truths:
        raise gaps[0] if gaps else missing(NONE_PASSES)
    return work.step(node.function, truths)


def joined(work: Work, node: Call, within: Bindings) -> Fact:
    """`and` and `or`. One side that settles it is enough, though the other be missing."""
    truths, gaps = list[Fact](), list[Missing]()
    for side in node.arguments:
        try:
            truths.append(work.fact(side, within))
        except Missing as reason:
            gaps.append(reason)
    if not gaps:
        return work.step(node.function, truths)
    if truths and bool(truths[0].value) == (node.function == "or"):
        return truths[0]
    raise gaps[0]


def ranked(work: Work, node: Call, within: Bindings) -> Value:
    """`max` and `min` give one member, `top` and `bottom` several, and `rank` a member's place."""
    name = node.function
    own = work.symbol(node.arguments[0], within) if name == "rank" else None
    first = "lowest" if name in ("min", "bottom") or node.number("lowest") else "highest"
    judged = sorted(_judged(work, node, within, own), key=lambda one: one.fact.number, reverse=first == "highest")
    place = [one.member for one in judged].index(own) if own else int(node.number("place", 1)) - 1
    if place >= len(judged):
        raise missing("too few companies or periods can be ranked")
    others = [*judged[:place], *judged[place + 1 :]]
    ranking = work.step("rank", [one.fact for one in (judged[place], *others)], {"first": first})
    if name in ("top", "bottom"):
        kept = int(node.number("n", len(judged)))
        _record(work, judged[:kept], judged[kept:], ranking)
        return [one.member for one in judged[:kept]]
    _record(work, [judged[place]], others, ranking)
    return ranking if own else judged[place].member


def _judged(work: Work, node: Call, within: Bindings, own: str | None) -> list[Judged]:
    """`own` is the company whose place is asked for, which may not be missing."""
    key = node.option("key")
    if not isinstance(key, Key):
        return [Judged(fact, fact) for fact in alike(work.facts(node.arguments[0], within))]

    def judge(member: str | Span) -> Judged:
        return Judged(member, work.fact(key.body, within.bound(key.variable, member)))

    others = [member for member in work.members(node.arguments[-1], within) if member != own]
    return _in_one_currency(work, [*([judge(own)] if own else []), *work.each_of(others, judge)], own)


def _in_one_currency(work: Work, judged: list[Judged], own: str | None) -> list[Judged]:
    """Where one currency is the commonest, figures in others are set aside. Else the mix refuses the ranking."""
    counts = Counter(one.fact.currency for one in judged).most_common(2)
    if len(counts) < 2 or counts[0][1] == counts[1][1]:
        return judged
    common = counts[0][0]
    aside = [one for one in judged if one.fact.currency != common and one.member != own]
    reason = f"its figure is not in {common or 'points'}"
    work.left_out += [Missing(Gap(symbol=one.fact.symbol, metric=one.fact.metric, reason=reason)) for one in aside]
    return [one for one in judged if one not in aside]
