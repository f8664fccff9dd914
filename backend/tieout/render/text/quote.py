"""The quote topic: a price now or on a date."""

from tieout.domain import catalogue, periods
from tieout.domain.display import listed, show
from tieout.domain.facts import Fact, Problem
from tieout.domain.views import View
from tieout.render.text import clauses, tables
from tieout.render.text.answers import closed_days
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sheet import Sheet

ROWS = ("close", "day_return", "close_as_traded", "previous_close", "open", "day_high", "day_low", "volume")
MOST_SENTENCES = 6


def calls(request: View) -> list[ToolCall]:
    days = [period for period in request.periods if periods.is_day(period)] or [periods.LATEST]
    return [
        ToolCall(
            "get_quote",
            given(
                symbols=request.tickers, date=day[3:] if day != periods.LATEST else None, convert_to=request.currency
            ),
        )
        for day in days
    ]


def write(request: View, results: Results) -> Draft:
    draft, answers, remarks = Draft(), list[str](), list[str]()
    asked = [name for name in request.metrics if name in ROWS]
    if request.metrics[:1] != asked[:1]:  # a winner, a level or a yes or no belongs to the question's first metric
        request = request.model_copy(update={"rank": None, "threshold": None, "yes_or_no": False})
    for _, reply in results:
        sheet = Sheet([reply], request.tickers, reply.as_of)
        if not (closes := sheet.across("close")):
            continue
        lead = sheet.across(asked[0] if asked else "close")
        order = (
            [fact.symbol for fact in clauses.ranked(lead, request.rank)]
            if request.rank and _comparable(lead)
            else sheet.symbols
        )
        answers += [
            _answer(sheet, symbol, asked, request, draft, len(results) == 1) for symbol in order[:MOST_SENTENCES]
        ]
        if request.rank and len(lead) == 2 == len(closes) and _comparable(lead):
            answers.insert(0, _comparison(sheet, lead, request))
        remarks += _remarks(sheet, closes)
        for day in dict.fromkeys(close.end for close in closes if close.end):
            symbols = [symbol for symbol in order if (close := sheet.get(symbol, "close")) and close.end == day]
            facts = [fact for name in ROWS for fact in sheet.across(name, symbols)]
            draft.blocks.append(tables.by_symbol(sheet, f"Trading on {periods.long_date(day)}", facts, symbols))
        if any(sheet.kinds[close.symbol] in ("equity", "fund") for close in closes):
            draft.asides.append("Prices are not adjusted for dividends.")
    if answers:
        joined = ["; ".join(answers)] if len(answers) <= 3 and not request.rank else answers
        whole = Sheet([reply for _, reply in results], request.tickers, results[0][1].as_of)
        draft.summary = [*map(whole.sentence, joined), *dict.fromkeys(remarks)]
    return draft


def _comparable(facts: list[Fact]) -> bool:
    return len({(fact.currency, fact.end) for fact in facts}) == 1


def _comparison(sheet: Sheet, facts: list[Fact], request: View) -> str:
    rank = request.rank or "highest"
    dated = [fact.model_copy(update={"period": f"on:{fact.end}"}) for fact in facts]
    clause = clauses.compared(sheet, dated, rank, keep_order=request.yes_or_no)
    return f"{clauses.yes_or_no(clauses.is_as_ranked(facts, rank))}, {clause}" if request.yes_or_no else clause


def _answer(sheet: Sheet, symbol: str, asked: list[str], request: View, draft: Draft, alone: bool) -> str:
    name, close, change = sheet.names[symbol], sheet.get(symbol, "close"), sheet.get(symbol, "day_return")
    assert close and close.end
    day = periods.long_date(close.end)
    own = [each for each in asked if each not in ("close", "day_return")]
    facts = [fact for each in own if (fact := sheet.get(symbol, each))]
    if missing := [each for each in own if not sheet.get(symbol, each) and each != "close_as_traded"]:
        message = (
            f"The data of {symbol} has no {listed([catalogue.metric(each).label for each in missing], 'or')} for {day}."
        )
        draft.warnings.append(message)
        if not facts and "close" not in asked:
            draft.unanswered = Problem(code="withheld", message=f"{message} Use a source that has it.")
    live = sheet.get(symbol, "last_price") if request.period in (None, periods.LATEST) or not alone else None
    lead = (
        change
        if asked[:1] == ["day_return"] and change
        else facts[0]
        if facts and asked[0] != "close"
        else live or close
    )
    level, holds = clauses.against_threshold(lead, request) if request.threshold is not None else ("", None)
    draft.facts += clauses.threshold_fact(lead, request)

    def then(fact: Fact) -> str:
        return level if fact is lead else ""

    text = f"{name} closed at {show(close)} on {day}{then(close)}"
    if change:
        text += (
            f", with {sheet.phrase(change)}{level}"
            if then(change)
            else f"{' and' if then(close) else ','} {_move(change)} on the day"
        )
    if facts:
        others = listed([sheet.phrase(fact) + then(fact) for fact in facts])
        text = (
            f"{text}, with {others}"
            if asked[0] in ("close", "day_return")
            else f"on {day}, {name} had {others}, and closed at {show(close)}"
        )
    if live and live.end:
        today = (
            f"{name} had a latest trade of {show(live)} on {periods.long_date(live.end)} at "
            f"{live.params['time']}{then(live)}"
        )
        text = f"{today}, while the session is unfinished; {text}"
    if ends := sheet.get(symbol, "last_day"):
        text = f"for {name} the data ends on {show(ends)}: {text.replace(name, 'it')}"
    # A bare yes or no needs a current figure on one share basis.
    is_doubtful = ends or (live and lead is not live) or (lead.unit == "price" and sheet.get(symbol, "close_as_traded"))
    return (
        f"{clauses.yes_or_no(holds)}, {text}" if request.yes_or_no and holds is not None and not is_doubtful else text
    )


def _move(change: Fact) -> str:
    return f"{'down' if change.number < 0 else 'up'} {show(change).lstrip('+-')}" if change.number else "unchanged"


def _remarks(sheet: Sheet, closes: list[Fact]) -> list[str]:
    remarks = closed_days(sheet)
    for close in closes:
        if (traded := sheet.get(close.symbol, "close_as_traded")) and traded.end:
            name = sheet.names[close.symbol]
            remarks.append(
                f"That price counts later splits or spin-offs: on {periods.long_date(traded.end)}, {name} had "
                f"{sheet.phrase(traded)}."
            )
    return remarks
