"""The technicals view. The text describes, and gives no signals."""

from functools import partial

from tieout.domain import catalogue, periods
from tieout.domain.display import listed, show
from tieout.domain.facts import Fact
from tieout.domain.replies import AnalysisReply
from tieout.domain.views import View
from tieout.render.text import answers, tables
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sheet import Sheet

OVERVIEW = [
    "rsi_14", "sma_distance_50", "sma_distance_200", "high_52w_distance", "low_52w_distance", "macd", "sma_20",
    "ema_20", "bollinger_20", "atr_14", "support", "resistance", "volume_sma_20",
]  # fmt: skip
MOST_DESCRIBED = 3
MOST_DAYS = 6


def calls(view: View) -> list[ToolCall]:
    asked = answers.asked_of(view, "technicals")
    drawn = view.chart != "none" and (bool(view.chart) or (len(view.tickers) == 1 and len(view.periods) <= 1))
    common = given(symbols=view.tickers, metrics=_with_distances(asked) or OVERVIEW, convert_to=view.currency)
    return [
        ToolCall("get_technicals", common | {"period": period, "chart": drawn and not place}, AnalysisReply)
        for place, period in enumerate(view.periods or [periods.LATEST])
    ]


def _with_distances(asked: list[str]) -> list[str]:
    distances = [catalogue.metric(name).distance for name in asked]
    return list(dict.fromkeys([*asked, *filter(None, distances)]))


def write(view: View, results: Results) -> Draft:
    draft, asked = Draft(), answers.asked_of(view, "technicals")
    sheets = [sheet for _, reply in results if (sheet := Sheet([reply], view.tickers, reply.as_of)).across("close")]
    for place, sheet in enumerate(sheets):
        if place < MOST_DAYS and asked:
            answers.answer(sheet, _as_told(sheet, asked), draft, partial(_stated, sheet))
        elif place < MOST_DAYS:
            _describe(sheet, draft)
        draft.summary += answers.closed_days(sheet)
        names = catalogue.with_companions(_with_distances(asked) or OVERVIEW)
        draft.blocks += tables.by_period(sheet, "Indicators", ["close", "close_as_traded", *names])
    if any(sheet.across("close_as_traded") for sheet in sheets):
        draft.summary.append("These prices count later splits or spin-offs.")
    if sheets:
        draft.asides.append(
            "Indicators use daily closes that are adjusted for splits and not for dividends. They describe "
            "past prices, and are not signals."
        )
    if any(sheet.across("support") or sheet.across("resistance") for sheet in sheets):
        draft.asides.append(
            "Support and resistance are the swing low and swing high next to the close, from the last half-year."
        )
    return draft


def _as_told(sheet: Sheet, asked: list[str]) -> list[str]:
    """One symbol's MACD or bands come with their other lines, and a level with the close."""
    if len(sheet.symbols) > 1:
        return asked
    entries = [catalogue.metric(name) for name in asked]
    measured = {entry.inputs[0] for entry in entries if entry.method == "relative_change"}
    lines = [name for entry in entries for name in (entry.name, *entry.shown_with) if name not in measured]
    has_a_level = any(entry.unit == "price" and entry.family != "atr" and not entry.dated_by for entry in entries)
    return list(dict.fromkeys([*lines, *["close"] * (has_a_level and not measured)]))


def _stated(sheet: Sheet, facts: list[Fact]) -> str:
    """One symbol's distance from a level is told with that level and the close."""
    levels = {
        metric.name: metric.inputs[0]
        for metric in (catalogue.metric(fact.metric) for fact in facts)
        if metric.method == "relative_change" and sheet.across(metric.inputs[0])
    }
    if not levels or len(sheet.symbols) > 1:
        return sheet.stated(facts)
    rest = sheet.stated([fact for fact in facts if fact.metric not in (*levels, "close")])
    closed = _closed(sheet, sheet.symbols[0], *levels.values())
    return f"{closed}: {rest}" if rest else closed


def _closed(sheet: Sheet, symbol: str, *levels: str) -> str:
    (close,) = sheet.across("close", [symbol])
    closed = f"{sheet.when(close)}, {sheet.names[symbol]} closed at {show(close)}"
    return ", ".join(filter(None, [closed, distances(sheet, symbol, *levels)]))


def distances(sheet: Sheet, symbol: str, *levels: str) -> str:
    """Of the close, as in "4.2% below its 50-day simple moving average of $261.30"."""
    found = []
    for metric in map(catalogue.metric, levels):
        distance, level, day = (
            sheet.get(symbol, name or "") for name in (metric.distance, metric.name, metric.dated_by)
        )
        if distance and level:
            side = "below" if distance.number < 0 or catalogue.metric(distance.metric).by_size else "above"
            when = f" on {show(day)}" if day else ""
            size = show(distance).lstrip("+-")
            place = f"{size} {side}" if size.strip("0.%") else "level with"
            found.append(f"{place} its {metric.label} of {show(level)}{when}")
    return listed(found)


def _describe(sheet: Sheet, draft: Draft) -> None:
    found = []
    for close in sheet.across("close")[:MOST_DESCRIBED]:
        momentum = sheet.among(["rsi_14", "macd", "macd_signal"], [close.symbol])
        found += [_closed(sheet, close.symbol, "sma_50", "sma_200"), sheet.stated(momentum)]
    if len(sheet.symbols) == 1:
        ends = distances(sheet, sheet.symbols[0], "high_52w", "low_52w")
        found += [f"it stood {ends}" if ends else "", sheet.stated(sheet.among(["support", "resistance"]))]
    draft.summary += sheet.sentences(answers.shortfall(sheet) + found[0], *found[1:])
    draft.warnings += sheet.sentences(*answers.refusals_in(sheet, OVERVIEW))
