"""The news view: headlines, quoted as headlines."""

from tieout.domain import periods
from tieout.domain.views import View
from tieout.render.text import quotations
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sheet import Sheet

UNCHECKED = "Headlines are quoted as they were published; nothing here checks that they are true."


def calls(view: View) -> list[ToolCall]:
    period = view.period if view.period not in (None, periods.LATEST) else periods.DEFAULT_NEWS_PERIOD
    limit = 10 if len(view.tickers) < 3 else 4
    return [ToolCall("get_news", given(symbols=view.tickers, period=period, about=view.news_words, limit=limit))]


def write(view: View, results: Results) -> Draft:
    draft, (call, reply) = Draft(), results[0]
    sheet = Sheet([reply], view.tickers, reply.as_of).with_the_unanswered()
    when = periods.describe(call.arguments["period"], reply.as_of)
    for symbol in sheet.symbols:
        if found := [each for each in reply.quotations if each.symbol == symbol]:
            first = quotations.in_a_sentence(found[0])
            draft.summary.append(f"Of the headlines found for {sheet.names[symbol]} {when}, the newest is {first}.")
            draft.blocks += quotations.quoted(f"Headlines about {sheet.headers[symbol]}", found)
        else:
            draft.summary.append(f"No headline was found for {sheet.names[symbol]} {when}.")
    if draft.blocks:
        draft.asides.append(UNCHECKED)
    return draft
