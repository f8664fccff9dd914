"""The filings view: a list, passages found, a section's opening, or how the risk factors changed."""

from tieout.domain import periods
from tieout.domain.display import listed, show
from tieout.domain.facts import Problem
from tieout.domain.replies import FilingsReply, Quotation
from tieout.domain.request import FilingsAsk
from tieout.domain.views import View
from tieout.render.text import mentions, quotations
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sheet import Sheet

CHANGES = {"added": "New", "dropped": "Dropped", "reworded": "Reworded, each with its newest sentences"}
MOST_CALLS = 5


def calls(view: View) -> list[ToolCall]:
    ask = view.filings or FilingsAsk()
    period = view.period if view.period != periods.LATEST else None
    when = given(period=period) if period or not view.fiscal_periods else {"fiscal_periods": view.fiscal_periods}
    common = given(**ask.model_dump(exclude={"keywords_only"})) | when
    if ask.action == "mention":
        # Embedding each company's report would be a long wait for passages that are only an aside.
        common |= {"keywords_only": True} if len(view.tickers) > 1 else {}
        return [
            ToolCall("get_filings", common | {"symbols": [each], "query": words}, FilingsReply)
            for words in view.sought
            for each in view.tickers
        ]
    return [ToolCall("get_filings", common | {"symbols": [each]}, FilingsReply) for each in view.tickers[:MOST_CALLS]]


def write(view: View, results: Results) -> Draft:
    draft, ask = Draft(), view.filings or FilingsAsk()
    if ask.action == "mention":
        return mentions.write(view, results)
    for call, reply in results:
        assert isinstance(reply, FilingsReply)
        sheet = Sheet([reply], call.arguments["symbols"], reply.as_of).with_the_unanswered()
        if not sheet.symbols or reply.errors:
            continue
        if ask.action == "list":
            _write_list(sheet, reply.quotations, ask, view, draft)
        elif ask.action == "compare":
            _write_changes(sheet, reply, draft)
        else:
            _write_passages(sheet, reply, ask, draft)
    if ask.action != "list" and draft.summary:
        draft.asides.append("Quotations are the filing's exact words, and the company's own claims.")
    return draft


def _write_list(sheet: Sheet, found: list[Quotation], ask: FilingsAsk, view: View, draft: Draft) -> None:
    symbol = sheet.symbols[0]
    when = (
        f" {periods.describe(view.period, sheet.as_of)}"
        if view.period not in (None, periods.LATEST) and view.period
        else ""
    )
    if not found:
        kind = f"Form {listed(ask.forms, 'or Form')}" if ask.forms else "filing"
        draft.summary.append(f"No such {kind} of {sheet.names[symbol]} is at hand{when}.")
        return
    first, place = found[0], {"oldest": "oldest", "previous": "newest but one", None: "newest"}[ask.which]
    draft.summary.append(
        f"Of these filings of {sheet.names[symbol]}{when}, the {place} is {quotations.a_filing(first)}."
    )
    draft.summary += [f"The number of such filings is {show(fact)}." for fact in sheet.across("filing_count")]
    draft.blocks.append(quotations.records(f"Filings of {sheet.headers[symbol]}", ["Filed", "Form", "About"], found))


def _write_passages(sheet: Sheet, reply: FilingsReply, ask: FilingsAsk, draft: Draft) -> None:
    symbol, found = sheet.symbols[0], reply.quotations
    if not found:
        draft.summary.append(
            f"No passage was found in the {reply.read[0]}. That does not show that it is silent: try other words."
        )
        draft.unanswered = Problem(code="nothing_found", message=draft.summary[-1])
    elif count := sheet.get(symbol, "risk_count"):
        draft.summary.append(f"In the {reply.read[0]}, the number of risk factors is {show(count)}.")
        draft.summary.append(f"The first is {quotations.in_a_sentence(found[0])}.")
        draft.blocks += quotations.quoted(f"The risk factors of {sheet.headers[symbol]}, by their headings", found)
    else:
        lead = "the passage that fits the question most closely is" if ask.action == "search" else "the section opens"
        draft.summary.append(
            sheet.wording.sentence(f"for {sheet.names[symbol]}, {lead} {quotations.in_a_sentence(found[0])}")
        )
        title = "Passages found" if ask.action == "search" else "The section's opening"
        draft.blocks += quotations.quoted(f"{title}: {sheet.headers[symbol]}", found)


def _write_changes(sheet: Sheet, reply: FilingsReply, draft: Draft) -> None:
    symbol = sheet.symbols[0]
    counts = [
        f"{show(fact)} risk factor{'s' * (fact.number != 1)} {kind}"
        for kind in (*CHANGES, "unchanged")
        if (fact := sheet.get(symbol, f"risks_{kind}"))
    ]
    draft.summary.append(f"Against the {reply.read[1]}, the {reply.read[0]}, has {listed(counts)}.")
    leads = {"added": "The first new one is", "new_sentence": "Among the new wording is"}
    firsts = (each for kind in leads for each in reply.quotations if each.kind == kind)
    if first := next(firsts, None):
        draft.summary.append(f"{leads[first.kind]} {quotations.in_a_sentence(first)}.")
    for kind, title in CHANGES.items():
        kinds = (kind, "new_sentence") if kind == "reworded" else (kind,)
        found = [each for each in reply.quotations if each.kind in kinds]
        draft.blocks += quotations.quoted(f"{title}: {sheet.headers[symbol]}", found)
