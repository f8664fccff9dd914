"""The sentences that answer a question about performance over several windows."""

from tieout.domain import catalogue
from tieout.domain.display import listed, show
from tieout.domain.facts import Fact, Problem
from tieout.domain.request import Rank
from tieout.domain.views import View
from tieout.render.text import clauses
from tieout.render.text.answers import MOST_CLAUSES, refusals_in
from tieout.render.text.draft import Draft
from tieout.render.text.performance_summary import asked_metrics, leading_metric, shortfall
from tieout.render.text.sheet import Sheet, basis_of

MOST_VALUES_LISTED = 7
MOST_WINDOWS_COMPARED = 12


def several_windows(sheets: list[Sheet], request: View, draft: Draft) -> None:
    asked = asked_metrics(request)
    leads = [leading_metric(sheet, asked) for sheet in sheets]
    metric = "price_return" if set(leads) == catalogue.RETURNS else leads[0]
    found = _symbols_compared(sheets, metric, request) or _windows_compared(sheets, metric, request)
    refusals = list(
        dict.fromkeys(each for sheet in sheets for each in refusals_in(sheet, asked or ["total_return"], request))
    )
    lines = [*found, *refusals] or ["the figure is not available"]
    if not found:
        draft.unanswered = Problem(code="withheld", message=sheets[0].sentence(lines[0]))
    short = next(filter(None, map(shortfall, sheets)), "").replace("the window", "one window")
    own = [fact for sheet in sheets for fact in sheet.across(metric)]
    verdict = (
        clauses.yes_or_no(clauses.is_as_ranked(own, request.rank)) + ", "
        if request.yes_or_no and request.rank and len(own) == 2
        else ""
    )
    lines[0] = verdict + short + lines[0]
    draft.summary += map(sheets[0].sentence, lines)


def _symbols_compared(sheets: list[Sheet], metric: str, request: View) -> list[str]:
    """As for "did it beat SPY in 2023 and 2024?": a winner for each window."""
    rows = [(sheet, sheet.across(metric)) for sheet in sheets[-MOST_WINDOWS_COMPARED:]]
    comparable = all(len(facts) > 1 and not basis_of(facts[0]) for _, facts in rows)
    if not request.rank or not comparable or catalogue.metric(metric).unit not in ("fraction", "ratio"):
        return []
    found = [clauses.compared(sheet, facts, request.rank, keep_order=len(facts) == 2) for sheet, facts in rows]
    return ["; ".join(found)] if len(found) == 2 else found


def _windows_compared(sheets: list[Sheet], metric: str, request: View) -> list[str]:
    rows = [
        [fact for sheet in sheets if (fact := sheet.get(symbol, metric))] for symbol in request.tickers[:MOST_CLAUSES]
    ]
    rows = [facts for facts in rows if facts]
    whole = Sheet.merged(sheets)
    found = [_one_symbol(whole, facts, request) for facts in rows]
    # A sentence can state only one basis.
    return ["; ".join(found)] if len(found) == 2 and len(sheets) <= 3 and not basis_of(rows[0][0]) else found


def _one_symbol(sheet: Sheet, facts: list[Fact], request: View) -> str:
    first, metric = facts[0], catalogue.metric(facts[0].metric)
    name, label = (
        sheet.names[first.symbol],
        " ".join(filter(None, [metric.label, sheet.against(first), basis_of(first)])),
    )
    values = listed([f"{show(fact)} {sheet.when(fact)}" for fact in facts])
    if first.unit != "date" and len(facts) > (2 if request.rank else MOST_VALUES_LISTED):
        ends: list[Rank] = ["lowest", "highest"] if request.rank == "lowest" else ["highest", "lowest"]
        extremes = [(clauses.extreme(metric, end), clauses.ranked(facts, end)[0]) for end in ends]
        parts = [f"its {word} {label} {sheet.when(fact)}, at {show(fact)}" for word, fact in extremes]
        return f"among the periods in the table, {name} had {', and '.join(parts)}"
    are_named = all(sheet.when(fact).startswith("in ") for fact in facts)
    if (
        request.rank
        and len({show(fact) for fact in facts}) == 2
        and are_named
        and first.unit != "date"
        and not metric.relative
    ):
        one, other = facts if request.yes_or_no else clauses.ranked(facts, request.rank)
        words = ("smaller", "deeper") if metric.by_size else ("lower", "higher")
        word = words[metric.size(one.number) > metric.size(other.number)]
        return f"{name} had a {word} {label} {sheet.when(one)} than {sheet.when(other)}: {values}"
    return f"for {name}, the {label} was {values}"
