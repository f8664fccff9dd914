"""The macro topic: yearly figures of economies."""

from datetime import date

from tieout.domain import catalogue, periods
from tieout.domain.display import capitalized
from tieout.domain.replies import AnalysisReply
from tieout.domain.views import View
from tieout.render.text import answers, tables
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sheet import Sheet


def _asked(request: View) -> list[str]:
    return [name for name in request.metrics if catalogue.metric(name).topic == "macro"]


def _period(request: View) -> str | None:
    """One that holds all that were named."""
    assert request.as_of
    windows = [periods.resolve(each, request.as_of) for each in request.periods if each != periods.LATEST]
    return f"range:{min(each.start for each in windows)}..{max(each.end for each in windows)}" if windows else None


def calls(request: View) -> list[ToolCall]:
    arguments = given(
        countries=request.countries, indicators=_asked(request), period=_period(request), chart=request.chart != "none"
    )
    return [ToolCall("get_macro", arguments, AnalysisReply)]


def write(request: View, results: Results) -> Draft:
    draft, reply = Draft(), results[0][1]
    whole = Sheet([reply], [each.symbol for each in reply.listings], reply.as_of).with_the_unanswered()
    if not whole.symbols:
        return draft
    asked = _asked(request) or list(dict.fromkeys(fact.metric for fact in whole.facts)) or ["gdp_growth"]
    for key in ((code, name) for code in whole.symbols for name in asked):
        if not whole.get(*key):
            whole.reasons.setdefault(key, "the World Bank has no figure for that period")
    # Each economy's latest year comes first among its facts.
    answers.answer(whole, asked, request, draft)
    if not whole.facts:
        return draft
    years = sorted({fact.period for fact in whole.facts})
    if len(request.periods) > 1 or (request.periods and len(years) > 1 and not _is_running(request)):
        first = whole.only(lambda fact: fact.period == years[0])
        told = [name for name in asked if first.across(name)]
        draft.summary += map(first.sentence, answers.answers_to(first, told, View(name="", as_of=date.min), draft)[1])
    draft.summary.append("These are the World Bank's yearly figures, in today's vintage.")
    for name in asked:
        facts = sorted((fact for fact in whole.facts if fact.metric == name), key=lambda fact: fact.period)[::-1]
        columns = [whole.headers[code] for code in whole.symbols]
        if facts:
            draft.blocks.append(
                tables.grid(
                    whole.label(facts[0]),
                    "Year",
                    facts,
                    lambda fact: capitalized(whole.when(fact)),
                    lambda fact: whole.headers[fact.symbol],
                    columns,
                )
            )
    return draft


def _is_running(request: View) -> bool:
    assert request.as_of and request.period
    return periods.resolve(request.period, request.as_of).start.year == request.as_of.year
