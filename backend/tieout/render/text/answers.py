"""How every view opens: the figures asked for, why any is missing, and where the data falls short."""

from collections import defaultdict
from collections.abc import Callable

from tieout.domain import catalogue, periods
from tieout.domain.display import listed, show
from tieout.domain.facts import Fact, Problem
from tieout.domain.formula.naming import extreme
from tieout.domain.request import Rank, Topic
from tieout.domain.views import View
from tieout.render.text.draft import Draft
from tieout.render.text.sheet import Sheet

ONE_YEAR = "No window was named, so this covers one year."
MOST_PAIRS = 3
State = Callable[[list[Fact]], str]  # a view's own way to put facts in a clause


def asked_of(view: View, *topics: Topic) -> list[str]:
    """The metrics of these topics, or of any, that the evaluator can give."""
    entries = [catalogue.metric(name) for name in view.metrics]
    return [entry.name for entry in entries if entry.is_computed and (not topics or entry.topic in topics)]


def answer(sheet: Sheet, asked: list[str], draft: Draft, state: State | None = None) -> None:
    if found := opening(sheet, asked, draft, state):
        draft.summary += sheet.sentences(shortfall(sheet) + found[0], *found[1:])


def opening(sheet: Sheet, asked: list[str], draft: Draft, state: State | None = None) -> list[str]:
    """One clause gives all that was asked. Where the first figure is withheld, the reason comes before it."""
    metrics = [name for name in dict.fromkeys(common_metric(sheet, name) for name in asked) if sheet.across(name)]
    found, refusals = [(state or sheet.stated)(sheet.among(metrics))] if metrics else [], refusals_in(sheet, asked)
    has_a_stand_in = common_metric(sheet, asked[0]) in metrics
    if refusals and not sheet.across(asked[0]) and not (asked[0] == "total_return" and has_a_stand_in):
        found.insert(0, refusals.pop(0))
        if not has_a_stand_in:
            draft.unanswered = Problem(code="withheld", message=sheet.wording.sentence(found[0]))
    return [*found, *refusals]


def common_metric(sheet: Sheet, metric: str) -> str:
    """The metric, or its stand-in. Returns are compared on price where any symbol lacks a total return."""
    facts, stand_in = sheet.across(metric), catalogue.metric(metric).stand_in
    lacking = len(facts) < len(sheet.across("price_return")) if metric == "total_return" else not facts
    # A currency or a future pays nothing, and "total" would suggest that its interest or roll is counted.
    priced = metric == "total_return" and all(
        sheet.kinds[symbol] in ("currency", "commodity") for symbol in sheet.symbols
    )
    return common_metric(sheet, stand_in) if (lacking or priced) and stand_in else metric


def refusals_in(sheet: Sheet, asked: list[str]) -> list[str]:
    """Each figure asked for and withheld, with the reason."""
    grouped: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name in asked:
        for symbol in sheet.symbols:
            # A symbol has no correlation with itself, which is no loss where it has one with another.
            is_given = catalogue.metric(name).relative and sheet.get(symbol, name)
            if (reason := sheet.reasons.get((symbol, name))) and not is_given:
                grouped[name, reason].append(symbol)
    on_price = ", so all are judged on price returns" if len(sheet.across("price_return")) > 1 else ""
    return [
        sheet.wording.refusal(name, symbols, reason + (on_price if name == "total_return" else ""))
        for (name, reason), symbols in grouped.items()
    ]


def shortfall(sheet: Sheet, symbols: list[str] | None = None) -> str:
    """The start of the first sentence, where the data starts after the period asked about, or ends before it does."""

    def edge(metric: str, verb: str) -> str:
        facts = sheet.across(metric, symbols)
        names = [sheet.names[fact.symbol] for fact in facts[:3]] + ["others"] * (len(facts) > 3)
        return f"for {listed(names)} the data {verb} on {show(facts[0])}" if facts else ""

    ends, closes = edge("last_day", "ends"), sheet.across("end_close", symbols)
    if not closes:
        return f"{ends}: " if ends else ""
    if closes[0].fills_its_period(sheet.as_of):
        return ""
    cause = listed(list(filter(None, [edge("first_day", "starts"), ends]))) or "the data has a gap"
    if closes[0].period == "max":
        return f"{cause}: "
    return f"{cause}, so the window is shorter than asked{' for all' * (len(closes) > 1)}: "


def closed_days(sheet: Sheet) -> list[str]:
    """A sentence for a day that was asked about and has no close."""
    wanted = {
        day
        for close in sheet.across("close")
        if periods.is_day(close.period) and close.period != periods.LATEST and not sheet.get(close.symbol, "last_day")
        if (day := periods.resolve(close.period, sheet.as_of).end) != close.end
    }
    return [f"There is no close for {periods.long_date(day)}, so this is the last one before it." for day in wanted]


def ranked(facts: list[Fact], first: Rank) -> list[Fact]:
    """A loss goes by its size."""
    return sorted(facts, key=lambda fact: catalogue.metric(fact.metric).size(fact.number), reverse=first == "highest")


def leader(sheet: Sheet, facts: list[Fact], first: Rank) -> str:
    """For peers and economies, which no formula can rank."""
    best = ranked(facts, first)[0]
    is_top = (first == "highest") != catalogue.metric(best.metric).by_size
    measure = f"{extreme(best, 'highest' if is_top else 'lowest')} {sheet.wording.title(best).measure}"
    return f"among them, {sheet.names[best.symbol]} had the {measure} {sheet.when(best)}, at {show(best)}"


def correlated_pairs(sheet: Sheet, first: Rank = "highest") -> str:
    """The pairs at that end, each of them once."""
    place = {symbol: index for index, symbol in enumerate(sheet.symbols)}
    facts = [
        fact
        for fact in sheet.facts
        if fact.metric == "correlation"
        and place.get(fact.symbol, len(place)) < place.get(str(fact.params["benchmark"]), len(place))
    ]
    return "; ".join(map(sheet.wording.one, ranked(facts, first)[:MOST_PAIRS]))
