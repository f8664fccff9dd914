"""The quote view: a price now or on a date."""

from tieout.domain import catalogue, periods
from tieout.domain.display import listed, show
from tieout.domain.facts import Problem
from tieout.domain.views import View
from tieout.render.text import answers, tables
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sentences import MOST_TOLD
from tieout.render.text.sheet import Sheet

ROWS = ("close", "day_return", "close_as_traded", "previous_close", "open", "day_high", "day_low", "volume")


def calls(view: View) -> list[ToolCall]:
    days = [period[3:] if period != periods.LATEST else None for period in view.periods if periods.is_day(period)]
    common = given(symbols=view.tickers, convert_to=view.currency)
    return [ToolCall("get_quote", common | given(date=day)) for day in days or [None]]


def write(view: View, results: Results) -> Draft:
    draft, told, closed, remarks = Draft(), list[str](), list[str](), list[str]()
    asked = [name for name in view.metrics if name in ROWS]
    for call, reply in results:
        sheet = Sheet([reply], view.tickers, reply.as_of)
        if not (closes := sheet.across("close")):
            continue
        _warn_of_missing_columns(sheet, asked, draft)
        stale = answers.shortfall(sheet)
        if set(asked) - {"close", "day_return"} and (figures := sheet.stated(sheet.among(asked))):
            told.append(stale + figures)
            stale = ""
        closings = [_closing(sheet, close.symbol, "date" not in call.arguments) for close in closes[:MOST_TOLD]]
        closed += [stale + "; ".join(closings)] if stale or "close" not in asked or not told else []
        remarks += answers.closed_days(sheet)
        if traded := sheet.across("close_as_traded"):
            remarks.append(f"That price counts later splits or spin-offs: {sheet.stated(traded)}.")
        for day in dict.fromkeys(close.end for close in closes if close.end):
            symbols = [close.symbol for close in closes if close.end == day]
            title = f"Trading on {periods.long_date(day)}"
            draft.blocks.append(tables.by_symbol(sheet, title, sheet.among(ROWS, symbols), symbols))
        if any(sheet.kinds[close.symbol] in ("equity", "fund") for close in closes):
            draft.asides.append("Prices are not adjusted for dividends.")
        draft.summary = [*sheet.sentences("; ".join(told), "; ".join(closed)), *dict.fromkeys(remarks)]
    return draft


def _closing(sheet: Sheet, symbol: str, is_of_now: bool) -> str:
    """The close with the day's change, after the latest trade where the session is still open."""
    name, (close,) = sheet.names[symbol], sheet.across("close", [symbol])
    text = f"{name} closed at {show(close)} on {periods.long_date(close.end or sheet.as_of)}"
    if change := sheet.get(symbol, "day_return"):
        way = {"+": "up", "-": "down"}.get(show(change)[0])
        still = "little changed" if change.number else "unchanged"
        text += f", {f'{way} {show(change)[1:]}' if way else still} on the day"
    if is_of_now and (live := sheet.get(symbol, "last_price")) and live.end:
        when = f"on {periods.long_date(live.end)} at {live.params['time']}"
        return f"{name} had a latest trade of {show(live)} {when}, while the session is unfinished; {text}"
    return text


def _warn_of_missing_columns(sheet: Sheet, asked: list[str], draft: Draft) -> None:
    for close in sheet.across("close"):
        missing = [name for name in asked if not sheet.get(close.symbol, name) and name != "close_as_traded"]
        if missing and close.end:
            labels = listed([catalogue.metric(name).label for name in missing], "or")
            draft.warnings.append(f"The data of {close.symbol} has no {labels} for {periods.long_date(close.end)}.")
            if missing == asked:
                draft.unanswered = Problem(code="withheld", message=f"{draft.warnings[-1]} Use a source that has it.")
