"""The sentences that answer a question about performance over one window. The first answers what was asked."""

from datetime import date

from tieout.domain.display import listed, show
from tieout.domain.facts import Problem
from tieout.domain.views import View
from tieout.render.text.answers import answers_to, asked_of, common_metric, refusals_in
from tieout.render.text.draft import Draft
from tieout.render.text.sheet import Sheet


def asked_metrics(request: View) -> list[str]:
    return asked_of(request, "performance")


def leading_metric(sheet: Sheet, asked: list[str]) -> str:
    return common_metric(sheet, asked[0] if asked else "total_return")


def one_window(sheet: Sheet, request: View, draft: Draft) -> None:
    asked = asked_metrics(request) or ["total_return"]
    if request.amount and not {"total_return", "price_return"} & set(asked):
        asked.append("total_return" if request.dividends else "price_return")
    metrics = [name for name in dict.fromkeys(common_metric(sheet, name) for name in asked) if sheet.across(name)]
    refusals = refusals_in(sheet, asked, request)
    answered = common_metric(sheet, asked[0]) in metrics
    fallback = next(name for name in (leading_metric(sheet, []), "end_close") if sheet.across(name))
    verdict, found = (
        answers_to(sheet, metrics or [fallback], request, draft)
        if answered
        else ("", answers_to(sheet, metrics or [fallback], View(name="", as_of=date.min), draft)[1])
    )
    if request.interval and not asked_metrics(request)[:1]:
        found.insert(0, _price_list(sheet, request))
    # Where the very figure asked for is missing, that comes first.
    if not sheet.across(asked[0]) and asked[0] != "total_return" and refusals:
        found.insert(0, refusals.pop(0))
        if not answered:
            draft.unanswered = Problem(code="withheld", message=sheet.sentence(found[0]))
    moves = sheet.across(leading_metric(sheet, []))
    if request.premise and len(moves) == 1 and not verdict and (moves[0].number > 0) != (request.premise == "rose"):
        verdict = "on the contrary"
    short = shortfall(sheet)
    found[0] = (f"{verdict}, though " if verdict and short else f"{verdict}, " if verdict else "") + short + found[0]
    if "max_drawdown" in asked[:1]:
        found[1:1] = [clause for symbol in sheet.symbols[:3] if (clause := _drawdown(sheet, symbol))]
    draft.summary += map(sheet.sentence, [*found, *refusals])


def _price_list(sheet: Sheet, request: View) -> str:
    ends = sheet.across("end_close")
    clause = (
        f"the table lists the {request.interval} closes of {listed([sheet.names[fact.symbol] for fact in ends])} "
        f"{sheet.when(ends[0])}"
    )
    return f"{clause}, with {sheet.phrase(ends[0])}" if len(ends) == 1 else clause


def _drawdown(sheet: Sheet, symbol: str) -> str | None:
    peak, trough, recovery = (sheet.get(symbol, f"drawdown_{name}_date") for name in ("peak", "trough", "recovery"))
    if not (peak and trough):
        return None
    regained = f"regained that peak on {show(recovery)}" if recovery else "had not regained it by the end of the window"
    return f"{symbol} fell from a peak on {show(peak)} to a trough on {show(trough)}, and {regained}"


def shortfall(sheet: Sheet) -> str:
    """The start of the first sentence, where short data changed the window."""
    closes = sheet.across("end_close")
    if closes[0].fills_its_period(sheet.as_of):
        return ""
    edges = [
        (
            f"for {listed([sheet.names[fact.symbol] for fact in facts[:3]] + ['others'] * (len(facts) > 3))} the "
            f"data {verb} on {show(facts[0])}"
        )
        for name, verb in (("first_day", "starts"), ("last_day", "ends"))
        if (facts := sheet.across(name))
    ]
    cause = listed(edges) or "the data has a gap"
    if closes[0].period == "max":
        return f"{cause}: "
    return f"{cause}, so the window is shorter than asked{' for all' * (len(closes) > 1)}: "
