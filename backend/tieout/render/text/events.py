"""The events view: how many of each kind, and on which days."""

from collections import defaultdict

from tieout.domain import catalogue, periods
from tieout.domain.display import listed, show
from tieout.domain.facts import Fact, Problem
from tieout.domain.replies import AnalysisReply
from tieout.domain.report import Cell, Table
from tieout.domain.views import View
from tieout.render.text import answers, tables
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sentences import MOST_TOLD
from tieout.render.text.sheet import Sheet, label_of

DATED_WHEN_ASKED, DATED_OTHERWISE = 260, 25  # of each kind
MOST_NAMED = 4
_DEFINITIONS = {
    "gap": "A gap runs from one day's close to the next day's open.",
    "spike": "A spike is a change in the close beyond twice the deviation of the twenty days before it.",
    "volume": "A volume spike's figure is its multiple of the mean of the twenty days before it.",
    "record": "New highs and lows are of closes.",
    "cross": "A cross is of simple averages, and its figure is the level of the slower one.",
}


def kinds_of(view: View) -> list[str]:
    return [name for name in answers.asked_of(view, "events") if catalogue.metric(name).plural]


def calls(view: View) -> list[ToolCall]:
    kinds = kinds_of(view)
    lengths = [entry.length for entry in map(catalogue.metric, view.metrics) if entry.family == "sma"]
    crosses = {"upward_cross", "downward_cross"} & set(kinds)
    arguments = given(
        symbols=view.tickers,
        kinds=kinds,
        at_least=view.at_least,
        averages=[1, *lengths][-2:] if crosses and lengths else None,
        latest=(DATED_WHEN_ASKED if kinds else DATED_OTHERWISE) if len(view.tickers) <= MOST_NAMED else DATED_OTHERWISE,
        chart=view.chart != "none" and (bool(view.chart) or len(view.tickers) == 1) and len(view.periods) <= 1,
        convert_to=view.currency,
    )
    return [
        ToolCall("get_events", arguments | {"period": period}, AnalysisReply)
        for period in view.periods or [periods.DEFAULT_PERIOD]
    ]


def write(view: View, results: Results) -> Draft:
    draft, kinds = Draft(), kinds_of(view)
    for _, reply in results:
        sheet = Sheet([reply], view.tickers, reply.as_of)
        counts = list(dict.fromkeys(fact.metric for fact in sheet.facts if fact.metric.endswith("_count")))
        found = [clause for each in sheet.symbols[:MOST_TOLD] for clause in _account(sheet, each, counts, bool(kinds))]
        withheld = list(dict.fromkeys(gap.metric for gap in reply.withheld))
        refusals = sheet.sentences(*answers.refusals_in(sheet.with_the_unanswered(), withheld))
        if refusals and not found:
            draft.unanswered = Problem(code="withheld", message=refusals[0])
        draft.summary += sheet.sentences(*found)
        (draft.summary if kinds or not found else draft.warnings).extend(refusals)
        if len(sheet.symbols) > 1:
            draft.blocks += tables.by_period(sheet, "Events", counts)
        draft.blocks += [
            table for symbol in sheet.symbols[:MOST_NAMED] if (table := _dated(sheet, symbol, counts, draft))
        ]
        draft.asides += [
            text for name in counts if (text := _DEFINITIONS.get(str(catalogue.metric(name).arguments["event"])))
        ]
    if draft.summary and not view.periods:
        draft.summary.append(answers.ONE_YEAR)
    return draft


def _events(sheet: Sheet, symbol: str, counts: list[str]) -> dict[str, list[Fact]]:
    """By kind, the latest first."""
    found = defaultdict(list)
    for fact in sheet.facts:
        if fact.symbol == symbol and f"{fact.metric}_count" in counts:
            found[fact.metric].append(fact)
    return found


def _account(sheet: Sheet, symbol: str, counts: list[str], is_asked: bool) -> list[str]:
    totals = [fact for name in counts if (fact := sheet.get(symbol, name))]
    if not (shown := [fact for fact in totals if fact.number or is_asked] or totals):
        return []
    is_all_time = shown[0].period == "max"
    short = (
        "" if shown[0].fills_its_period(sheet.as_of) or is_all_time else "the data does not cover the whole window: "
    )
    counted = f"{short}{sheet.when(shown[0])}, {sheet.names[symbol]} had {listed([_counted(fact) for fact in shown])}"
    by_kind = _events(sheet, symbol, counts)
    days = [
        _days(facts, int(sheet.across(f"{kind}_count", [symbol])[0].number))
        for kind, facts in by_kind.items()
        if is_asked or kind in ("split", "golden_cross", "death_cross")
    ]
    if not (is_all_time and is_asked and by_kind):
        return [counted, *days]
    last = max((facts[0] for facts in by_kind.values()), key=lambda fact: str(fact.end))
    opening = f"{sheet.when(last)}, {sheet.names[symbol]} had its last {label_of(last)}, at {show(last)}"
    return [opening, counted, *(each for each in days if not each.startswith("the last") and " were " in each)]


def _counted(count: Fact) -> str:
    event = catalogue.metric(count.metric.removesuffix("_count"))
    words = [show(count) if count.number else "no", event.label if count.number == 1 else event.plural]
    return " ".join(map(str, filter(None, [*words, count.params.get("of")])))


def _days(facts: list[Fact], count: int) -> str:
    label, metric = label_of(facts[0]), catalogue.metric(facts[0].metric)
    days = [
        f"{'at ' * (metric.unit == 'price')}{show(fact)} on {periods.long_date(fact.end)}" for fact in facts if fact.end
    ]
    if count == len(facts) <= MOST_NAMED:
        plural = f"{metric.plural} {facts[0].params.get('of', '')}".strip()
        return f"the {f'{label} was' if count == 1 else f'{plural} were'} {listed(days[::-1])}"
    largest = max(facts, key=lambda fact: abs(fact.number))
    if count > len(facts) or metric.unit == "price" or largest is facts[0] or not largest.end:
        return f"the last {label} was {days[0]}"
    return (
        f"the last {label} was {days[0]}; on {periods.long_date(largest.end)} it had its largest {label}, at "
        f"{show(largest)}"
    )


def _dated(sheet: Sheet, symbol: str, counts: list[str], draft: Draft) -> Table | None:
    by_kind = _events(sheet, symbol, counts)
    facts = sorted((fact for each in by_kind.values() for fact in each), key=lambda fact: str(fact.end), reverse=True)
    if len(facts) < 2:
        return None
    if any(sheet.across(f"{kind}_count", [symbol])[0].number > len(each) for kind, each in by_kind.items()):
        draft.warnings.append(
            f"The table dates only the latest {max(map(len, by_kind.values()))} events of a kind. "
            "Ask about one kind, or a shorter window, for more."
        )
    rows = [[Cell(text=str(fact.end)), Cell(text=sheet.label(fact)), tables.cell(fact)] for fact in facts]
    return Table(title=f"Events of {sheet.headers[symbol]}", columns=["Date", "Event", "Figure"], rows=rows)
