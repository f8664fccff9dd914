"""What a run of fiscal periods comes to: its total, its average, or its change from the first to the last."""

from tieout.domain import catalogue
from tieout.domain.display import listed
from tieout.domain.facts import Fact
from tieout.domain.views import View
from tieout.render.text import clauses
from tieout.render.text.draft import Draft
from tieout.render.text.sheet import Sheet


def summary_asked(lead: str, request: View) -> str | None:
    """The total or the average. A level or a winner is then of it, and not of the last period."""
    return next((name for name in request.metrics if name in (f"{lead}_total", f"{lead}_mean")), None)


def tell(whole: Sheet, lead: str, request: View, draft: Draft) -> None:
    """What was asked of the periods together comes first. Else the change from the first to the last follows."""
    entries = map(catalogue.metric, request.metrics)
    asked = [entry.name for entry in entries if entry.follows == lead and not entry.is_computed]
    opening, closing = [], []
    for symbol in whole.symbols:
        following = [
            fact for fact in whole.facts if fact.symbol == symbol and catalogue.metric(fact.metric).follows == lead
        ]
        if wanted := [fact for fact in following if fact.metric in asked and fact.metric != f"{lead}_change"]:
            opening.append(_together(whole, wanted, request, draft))
        elif f"{lead}_change" in asked:
            opening += _the_change(whole, whole.names[symbol], following, request)
        else:
            opening += [_no_such_run(whole.names[symbol], name) for name in asked[:1] if following]
            closing += _the_change(whole, whole.short(symbol), following, request)
    draft.summary = [*(_the_winner(whole, lead, request) or opening), *draft.summary, *closing]


def _together(whole: Sheet, facts: list[Fact], request: View, draft: Draft) -> str:
    """With no yes or no, as the reports at hand may cover less than the run that was asked for."""
    first, phrases = facts[0], list(map(whole.phrase, facts))
    if request.threshold is not None and first.metric == summary_asked(request.metrics[0], request):
        phrases[0] += clauses.against_threshold(first, request)[0]
        draft.facts += clauses.threshold_fact(first, request)
    return f"Ending {whole.when(first, as_asked=True)}, {whole.names[first.symbol]} had {listed(phrases)}."


def _the_winner(whole: Sheet, lead: str, request: View) -> list[str]:
    """Only among runs of one length and in one currency."""
    facts = whole.across(summary_asked(lead, request) or "")
    are_alike = len({(fact.params["of"], fact.period, fact.currency) for fact in facts}) == 1
    if not (request.rank and are_alike and len(facts) == len(whole.symbols) > 1) or facts[0].unit == "price":
        return []
    when = f"{facts[0].params['of']} ending {whole.when(facts[0], as_asked=True)}"
    return [whole.sentence(clauses.compared(whole, facts, request.rank, when=when))]


def _no_such_run(company: str, name: str) -> str:
    entry, reason = catalogue.metric(name), "it needs like periods in a row, with none missing"
    if name.endswith("_total") and catalogue.metric(entry.follows or name).is_a_balance:
        reason = "balances on different days do not add up"
    return f"No {entry.label} is given for {company}: {reason}."


def _the_change(whole: Sheet, company: str, following: list[Fact], request: View) -> list[str]:
    change = next((fact for fact in following if fact.metric.endswith("_change")), None)
    if not change:
        return []
    rates = [fact for fact in following if fact.period == change.period and catalogue.metric(fact.metric).is_computed]
    told = listed(
        [whole.phrase(fact) for fact in (change, *(each for each in rates if each.metric not in request.metrics))]
    )
    return [whole.sentence(f"{whole.when(change, as_asked=True)}, {company} had {told}")]
