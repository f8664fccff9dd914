"""Why did it move: the premise first, then the parts of the move, then what its days coincided with."""

from datetime import date

from tieout.domain import periods
from tieout.domain.display import listed, show
from tieout.domain.facts import Fact
from tieout.domain.formula.naming import BASES
from tieout.domain.replies import MoveReply, Quotation
from tieout.domain.views import View
from tieout.render.text import answers, news, quotations, tables
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sheet import Sheet

RECENT = "last_5_sessions"
PARTS = ["market_part", "industry_part", "own_part"]
MOST_CALLS = 4


def calls(view: View) -> list[ToolCall]:
    subjects = [symbol for symbol in view.tickers if symbol != view.benchmark]
    common = given(benchmark=view.benchmark, chart=view.chart != "none")
    return [
        ToolCall("explain_move", common | {"symbols": [symbol], "period": period}, MoveReply)
        for symbol in subjects[:MOST_CALLS]
        for period in view.periods[:2] or [RECENT]
    ]


def write(view: View, results: Results) -> Draft:
    draft = Draft()
    for call, reply in results:
        assert isinstance(reply, MoveReply)
        sheet = Sheet([reply], call.arguments["symbols"], reply.as_of)
        is_one_day = periods.is_day(call.arguments["period"])
        # The parts add up to the return on their own basis.
        bases = [str(fact.params["basis"]) for fact in sheet.across(PARTS[0])] or list(BASES)
        moves = ["day_return"] if is_one_day else [f"{basis}_return" for basis in bases]
        if move := next((fact for name in moves for fact in sheet.across(name)), None):
            draft.summary += sheet.sentences(answers.shortfall(sheet) + _premise(sheet, move, view))
            _add_parts(sheet, reply, move, draft)
            _add_days(sheet, reply, is_one_day, draft)
    if draft.summary:
        draft.summary += ["No window was named, so this covers the last trading week."] * (not view.periods)
        draft.asides.append("What coincided with a move need not have caused it.")
    return draft


def _premise(sheet: Sheet, move: Fact, view: View) -> str:
    verb = "rose" if move.number >= 0 else "fell"
    basis = BASES.get(move.metric.removesuffix("_return"), "")
    told = f"{sheet.names[move.symbol]} {verb} {show(move).lstrip('+-')} {sheet.when(move)} {basis}".strip()
    if view.premise in (None, verb):
        return told
    return f"{told}, so it did not {'fall' if verb == 'rose' else 'rise'} {'over that period' if basis else 'that day'}"


def _add_parts(sheet: Sheet, reply: MoveReply, move: Fact, draft: Draft) -> None:
    parts = sheet.among(PARTS, [move.symbol])
    if not parts:
        reason = sheet.reasons.get((move.symbol, PARTS[0]))
        draft.summary += [f"The move is not split into parts: {reason}."] if reason else []
        return
    draft.summary.append(f"That divides as follows: {sheet.stated(parts)}.")
    draft.blocks.append(tables.by_symbol(sheet, f"The parts of the move {sheet.when(move)}", parts, [move.symbol]))
    draft.blocks += tables.by_period(sheet, "Estimated beforehand,", ["market_beta", "industry_beta"])
    industry = (
        f"the industry is {listed(reply.peers)}, equally weighted, less their own market part"
        if reply.peers
        else "no peers are at hand, so the industry's part is inside the company's"
    )
    draft.asides.append(f"For {move.symbol}, the market is {reply.benchmark}, and {industry}.")


def _add_days(sheet: Sheet, reply: MoveReply, is_one_day: bool, draft: Draft) -> None:
    symbol = sheet.symbols[0]
    daily = [fact for fact in sheet.facts if fact.metric == "day_return" and fact.end in reply.days]
    for place, day in enumerate(reply.days):
        own = next((fact for fact in daily if (fact.symbol, fact.end) == (symbol, day)), None)
        beside = _beside(day, reply.quotations)
        if own and not is_one_day:
            lead = "Among the days that mattered, it" if not place else "It"
            moved = f"{'rose' if own.number >= 0 else 'fell'} {show(own).lstrip('+-')} on {periods.long_date(day)}"
            draft.summary.append(f"{lead} {moved}{f', which coincided with {beside}' if beside else ''}.")
        elif beside:
            draft.summary.append(f"It coincided with {beside}.")
    if not reply.quotations:
        draft.summary.append(
            f"No filing or headline at hand falls on {'that day' if len(reply.days) == 1 else 'those days'}."
        )
    if daily:
        in_order = sorted(daily, key=lambda fact: (str(fact.end), fact.symbol != symbol))
        draft.blocks.append(
            tables.grid(
                "The days that mattered",
                "Date",
                in_order,
                lambda fact: str(fact.end),
                lambda fact: f"{fact.symbol} {sheet.label(fact).lower()}",
            )
        )
    if filings := [each for each in reply.quotations if each.kind == "filing"]:
        draft.blocks.append(quotations.records("Filings of those days", ["Filed", "Form", "About"], filings))
    headlines = [each for each in reply.quotations if each.kind == "headline"]
    draft.blocks += quotations.quoted("Headlines of those days", headlines)
    if headlines:
        draft.asides.append(news.UNCHECKED)


def _beside(day: date, found: list[Quotation]) -> str:
    own = [each for each in found if each.trading_day == day]
    filings = sorted((each for each in own if each.kind == "filing"), key=lambda each: each.source != "Form 8-K")
    told = [f"its {each.source} of {periods.long_date(each.day or day)} ({each.text})" for each in filings[:2]]
    told += [f"the headline {quotations.in_a_sentence(each)}" for each in own if each.kind == "headline"][:1]
    return listed(told)
