"""The macro view: yearly figures of economies."""

from tieout.domain import catalogue, periods
from tieout.domain.display import capitalized
from tieout.domain.facts import Fact
from tieout.domain.replies import AnalysisReply
from tieout.domain.views import View
from tieout.render.text import answers, tables
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sheet import Sheet


def _asked(view: View) -> list[str]:
    return [name for name in view.metrics if catalogue.metric(name).topic == "macro"]


def _period(view: View) -> str | None:
    """One that holds all that were named."""
    windows = [periods.resolve(each, view.as_of) for each in view.periods if each != periods.LATEST]
    return f"range:{min(each.start for each in windows)}..{max(each.end for each in windows)}" if windows else None


def calls(view: View) -> list[ToolCall]:
    arguments = given(
        countries=view.countries, indicators=_asked(view), period=_period(view), chart=view.chart != "none"
    )
    return [ToolCall("get_macro", arguments, AnalysisReply)]


def write(view: View, results: Results) -> Draft:
    draft, reply = Draft(), results[0][1]
    whole = Sheet([reply], [each.symbol for each in reply.listings], reply.as_of).with_the_unanswered()
    if not whole.symbols:
        return draft
    asked = _asked(view) or list(dict.fromkeys(fact.metric for fact in whole.facts)) or ["gdp_growth"]
    for key in ((code, name) for code in whole.symbols for name in asked):
        if not whole.get(*key):
            whole.reasons.setdefault(key, "the World Bank has no figure for that period")
    years = sorted({fact.period for fact in whole.facts})
    is_a_run = len(years) > 1 and (len(view.periods) > 1 or (view.periods and not _is_running(view)))

    def at_both_ends(latest: list[Fact]) -> str:
        first = whole.only(lambda fact: fact.period == years[0]).among(asked)
        return whole.stated([*(fact for fact in first if fact not in latest), *latest])

    # Each economy's latest year comes first among its facts.
    leads = whole.across(asked[0])
    if view.rank and len(leads) > 1 and len({fact.period for fact in leads}) == 1:
        draft.summary += whole.sentences(answers.leader(whole, leads, view.rank))
    answers.answer(whole, asked, draft, at_both_ends if is_a_run else None)
    if not whole.facts:
        return draft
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


def _is_running(view: View) -> bool:
    assert view.period
    return periods.resolve(view.period, view.as_of).start.year == view.as_of.year
