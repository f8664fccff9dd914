"""All that the question holds is in the formulas, and nothing else is, bar what its unread words stand for."""

from collections.abc import Iterator
from typing import get_args

from tieout.domain import catalogue
from tieout.domain.formula.functions import VIEWS
from tieout.domain.formula.nodes import Call, Measure, Node, When, walk
from tieout.english import directory
from tieout.planner.critic import items
from tieout.planner.critic.items import Item, Kind
from tieout.planner.critic.question import DEFAULTS, Gap, Places, Question

# They turn a fraction into a percentage, or a quarter, month or day into a year.
_PLAIN_CONSTANTS = (1, 4, 12, 100, 252, 365)


def check(formulas: list[Node], question: Question) -> tuple[list[str], Places]:
    """The faults, and where each item stands in the question, those that the model supplied too."""
    found = list(dict.fromkeys(each for formula in formulas for each in items.items_in(formula, question.today)))
    allowed = (question.allowed | set(_constants(formulas, question))) - question.excluded
    if not any(each.measure or each.views for each in question.phrases):
        allowed |= {Item("measure", "performance"), Item("measure", "quote")}  # where only a company is named
    added = [each for each in found if each not in allowed and not _is_quoted(each, question)]
    readings, invented = _read_into_gaps(added, question)
    is_measure_read = any(each.kind == "measure" for each in readings)
    faults = [f'Tieout has no figure for "{each}".' for each in question.refused]
    faults += [
        f'It leaves out "{need.said}".'
        for need in question.needs
        if not any(way.issubset(found) for way in need.ways) and not (need.is_implied and is_measure_read)
    ]
    faults += [f"It brings in the {each.kind} {each.key:.30}, which was not asked for." for each in invented]
    faults += [f'It leaves out "{gap.said}".' for gap in question.gaps if gap.matters and gap not in readings.values()]
    faults += [*_misplaced(formulas, question), *_not_carried(found, question)]
    return list(dict.fromkeys(faults)), question.places | {item: [gap.place] for item, gap in readings.items()}


def _is_quoted(item: Item, question: Question) -> bool:
    """Words to search for are the question's own."""
    return item.kind == "word" and item.key in question.text.lower()


def _constants(formulas: list[Node], question: Question) -> Iterator[Item]:
    """Only in arithmetic that the question asks for: a level to compare with has to come from the question."""
    for node in (each for formula in formulas for each in walk(formula) if isinstance(each, Call)):
        if node.function in ("+", "-", "*", "/") and Item("operation", node.function) in question.allowed:
            values = map(items.constant, node.arguments)
            yield from (items.number(each) for each in values if each is not None and each in _PLAIN_CONSTANTS)
        yield from [items.number(1)] if node.number("years") == 1 else []


def _read_into_gaps(added: list[Item], question: Question) -> tuple[dict[Item, Gap], list[Item]]:
    """A gap stands for one company, one period, or one measure with its arithmetic. The rest is invented."""
    readings, free = dict[Item, Gap](), sorted(question.gaps, key=lambda each: not each.matters)
    for item in sorted(added, key=lambda each: get_args(Kind).index(each.kind)):
        is_unlisted = item.kind == "company" and not (item.key in question.held.names or directory.entry(item.key))
        if is_unlisted or item in question.excluded or item == Item("operation", "negative"):
            continue
        taken = [gap for other, gap in readings.items() if other.kind in ("measure", "operation")]
        if item.kind == "operation" and taken:
            readings[item] = taken[0]
        elif gap := next((each for each in free if item.kind in each.kinds), None):
            readings[item] = gap
            free.remove(gap)
    return readings, [each for each in added if each not in readings]


def _misplaced(formulas: list[Node], question: Question) -> Iterator[str]:
    """Each company has the period and the measure that the question gives it, and no period holds for one side only."""
    nodes = [each for formula in formulas for each in walk(formula)]
    measures = [each for each in nodes if isinstance(each, Measure)]
    leaves = [*measures, *(each for each in nodes if isinstance(each, Call) and each.function in VIEWS)]
    held = [set(items.items_in(each, question.today)) for each in leaves]
    for phrase in question.phrases:
        wanted = [question.periods(time) for time in phrase.times if not question.periods(time) & DEFAULTS]
        wanted += [set(items.measure(phrase.measure))] if phrase.measure else []
        for symbol in phrase.subjects:
            own = set[Item]().union(*(each for each in held if Item("company", symbol) in each))
            if own and any(not each & own and each & set[Item]().union(*held) for each in wanted):
                yield f"It gives {symbol} another company's period or measure."
    is_of_now = any(question.periods(time) & DEFAULTS for each in question.tokens for time in each.meaning.times)
    dated = {_kin(each) for each in measures if isinstance(each.period, When)}
    if not is_of_now and (bare := next((each for each in measures if not each.period and _kin(each) in dated), None)):
        yield f"It takes no period for {bare.name}, and one for the rest."


def _kin(node: Measure) -> str:
    """Measures of one kin share a period. Today's market cap may stand beside any year's revenue."""
    return catalogue.metric(node.name).scope


def _not_carried(found: list[Item], question: Question) -> Iterator[str]:
    """A follow-up that asks nothing new changes only the kinds of thing that it names."""
    if question.asks or not question.is_a_follow_up:
        return
    if not question.earlier:
        yield "The earlier question has no formulas to repeat."
    earlier = [each for formula in question.earlier for each in items.items_in(formula, question.today)]
    changed = {each.kind for each in question.places} | {each.kind for each in found if each not in earlier}
    for kind in set(get_args(Kind)) - changed:
        if [each for each in dict.fromkeys(earlier) if each.kind == kind] != [
            each for each in found if each.kind == kind
        ]:
            yield f"It does not keep the earlier question's {kind}."
