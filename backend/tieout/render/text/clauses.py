"""Clauses that state and compare figures. They start in lower case, so that they can be joined."""

from tieout.domain import catalogue
from tieout.domain.catalogue import RETURNS, Metric
from tieout.domain.display import listed, money, show
from tieout.domain.facts import Fact
from tieout.domain.request import Rank
from tieout.domain.symbols import MINOR_CURRENCIES
from tieout.domain.views import View
from tieout.render.text.sheet import Sheet, basis_of

MOST_LISTED = 8


def stated(sheet: Sheet, facts: list[Fact]) -> str:
    """One symbol's figures for one period."""
    first, name = facts[0], sheet.names[facts[0].symbol]
    phrases, amount = [sheet.phrase(fact) for fact in facts], sheet.get(first.symbol, "amount_invested")
    for place, fact in enumerate(facts):
        if (level := sheet.level_of(fact)) and place and sheet.level_of(facts[place - 1]):
            phrases[place] = sheet.distance(fact, level)  # the close is said once
    if first.unit == "date" and catalogue.metric(first.metric).scope == "day":
        tense = "is" if first.value >= sheet.as_of else "was"  # type: ignore[operator]
        rest = f"; {stated(sheet, facts[1:])}" if facts[1:] else ""
        return f"for {name}, the {catalogue.metric(first.metric).label} {tense} {show(first)}{rest}"
    if first.metric == "invested_value" and amount:
        clause = f"{show(amount)} invested in {name} became {show(first)} {basis_of(first)}"
    elif first.metric == "below_high":
        clause = f"{name} ended {show(first).lstrip('-')} below its high"
    else:
        return f"{sheet.when(first)}, {name} had {listed(phrases)}"
    return f"{sheet.when(first)}, {clause}" + (f", and it had {listed(phrases[1:])}" if phrases[1:] else "")


def in_turn(sheet: Sheet, facts: list[Fact]) -> str:
    """A clause for each, with a period that they share said once."""
    first, *others = [stated(sheet, [fact]) for fact in facts]
    shared = len({sheet.when(fact) for fact in facts}) == 1
    return "; ".join([first, *(each.removeprefix(f"{sheet.when(facts[0])}, " * shared) for each in others)])


def side_by_side(sheet: Sheet, facts: list[Fact]) -> str:
    """One metric for several symbols, with no winner."""
    first = facts[0]
    qualifiers = " ".join(filter(None, [sheet.against(first), basis_of(first)]))
    values = listed([f"{show(fact)} for {sheet.names[fact.symbol]}" for fact in facts])
    return (
        f"{sheet.when(first)}, the {catalogue.metric(first.metric).label} "
        f"{qualifiers}{' ' * bool(qualifiers)}was {values}"
    )


def ranked(facts: list[Fact], rank: Rank) -> list[Fact]:
    metric = catalogue.metric(facts[0].metric)
    return sorted(facts, key=lambda fact: metric.size(fact.number), reverse=rank == "highest")


def extreme(metric: Metric, rank: Rank) -> str:
    return {"highest": "deepest", "lowest": "smallest"}[rank] if metric.by_size else rank


def shown_apart(facts: list[Fact]) -> list[str]:
    """With as many digits as it takes to tell the first two apart."""
    extra = next((digits for digits in range(3) if show(facts[0], digits) != show(facts[1], digits)), 0)
    return [show(fact, extra) for fact in facts]


def compared(sheet: Sheet, facts: list[Fact], rank: Rank, keep_order: bool = False, when: str = "") -> str:
    """Names the one that is asked for. With `keep_order` the first is the subject, win or lose."""
    facts = facts if keep_order else ranked(facts, rank)
    first, metric = facts[0], catalogue.metric(facts[0].metric)
    values = shown_apart(facts)
    figures = ", ".join(
        f"{sheet.short(fact.symbol)} {value}" for fact, value in list(zip(facts, values, strict=True))[:MOST_LISTED]
    )
    when = when or ", ".join(filter(None, [sheet.when(first), basis_of(first)]))
    name, label = sheet.names[first.symbol], " ".join(filter(None, [metric.label, sheet.against(first)]))
    if first.metric == "invested_value" and (amount := sheet.get(first.symbol, "amount_invested")):
        sums = [
            f"{show(amount)} invested in {sheet.names[fact.symbol]} became {show(fact)}" for fact in facts[:MOST_LISTED]
        ]
        return f"{when}, {listed(sums)}"
    if len(facts) > 2:
        return f"{name} had the {extreme(metric, rank)} {label} {when}: {figures}"
    other, higher = sheet.names[facts[1].symbol], metric.size(first.number) > metric.size(facts[1].number)
    if values[0] == values[1]:
        return f"{name} matched {other} {when} on {label}: {figures}"
    if first.metric in RETURNS:
        return f"{name} {'beat' if higher else 'trailed'} {other} {when} on {label}: {figures}"
    verb = (
        metric.comparatives[higher] if metric.comparatives else f"had a {'higher' if higher else 'lower'} {label} than"
    )
    return f"{name} {verb} {other} {when}{'' if metric.label in verb else f', by {label}'}: {figures}"


def is_as_ranked(facts: list[Fact], rank: Rank) -> bool:
    """Whether the first of two is the one asked about."""
    return len(set(shown_apart(facts))) == 2 and ranked(facts, rank)[0] is facts[0]


def level_for(fact: Fact, request: View) -> float | None:
    """The threshold in the fact's own currency; null where it is in another."""
    level, given = request.threshold, request.threshold_currency
    if level is None or given in (None, fact.currency) or fact.currency is None:
        return level
    return level * 100 if MINOR_CURRENCIES.get(fact.currency) == given else None


def against_threshold(fact: Fact, request: View) -> tuple[str, bool | None]:
    """Words such as ", above $950", and whether that is the side asked about, where that can be told."""
    metric, level = catalogue.metric(fact.metric), level_for(fact, request)
    if level is None or abs(metric.size(fact.number) - metric.size(level)) <= abs(level) * 1e-7:
        return "", False if level == 0 else None
    is_above = metric.size(fact.number) > metric.size(level)
    words = f", {bound(fact, level, 'above' if is_above else 'below', fact.currency)}" if level else ""
    return words, is_above == (request.threshold_side == "above")


def bound(fact: Fact, level: float, side: str, currency: str | None) -> str:
    """As in "above $950", with the level's own digits."""
    metric = catalogue.metric(fact.metric)
    words = ({"above": "more than", "below": "less than"} if metric.by_size else {}).get(side, side.replace("_", " "))
    suffix = {"fraction": "%", "points": " points"}.get(fact.unit)
    size = abs(level) * (100 if suffix else 1)
    digits = len(f"{size:.6f}".rstrip("0").partition(".")[2])
    text = (
        f"{size:,.{digits}f}{suffix}"
        if suffix
        else money(size, currency, max(digits, 2) if digits and currency else digits)
    )
    return f"{words} {'-' * (metric.size(level) < 0)}{text}"


def threshold_fact(fact: Fact, request: View) -> list[Fact]:
    if not (level := level_for(fact, request)):
        return []
    about = fact.model_dump(include={"symbol", "period", "unit", "currency"})
    params = {"metric": fact.metric, "level": level}
    return [
        Fact.about(
            **about,
            metric="threshold",
            value=level,
            params=params,
            kind="assumption",
            source="the question",
        )
    ]


def yes_or_no(holds: bool) -> str:
    return "yes" if holds else "no"
