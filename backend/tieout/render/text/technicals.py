"""The technicals topic. The text describes, and gives no signals."""

from tieout.domain import catalogue
from tieout.domain.display import listed, show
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


def calls(request: View) -> list[ToolCall]:
    asked = answers.asked_of(request, "technicals")
    drawn = request.chart != "none" and (
        bool(request.chart) or (len(request.tickers) == 1 and len(request.periods) <= 1)
    )
    common = given(symbols=request.tickers, metrics=_with_distances(asked) or OVERVIEW, convert_to=request.currency)
    return [
        ToolCall("get_technicals", common | {"period": period, "chart": drawn and not place}, AnalysisReply)
        for place, period in enumerate(answers.days_asked(request))
    ]


def _with_distances(asked: list[str]) -> list[str]:
    distances = [catalogue.metric(name).distance for name in asked]
    return list(dict.fromkeys([*asked, *filter(None, distances)]))


def write(request: View, results: Results) -> Draft:
    draft, asked = Draft(), answers.asked_of(request, "technicals")
    sheets = [sheet for _, reply in results if (sheet := Sheet([reply], request.tickers, reply.as_of)).across("close")]
    for place, sheet in enumerate(sheets):
        if place < MOST_DAYS and asked:
            answers.answer(sheet, _as_told(sheet, asked), request, draft)
        elif place < MOST_DAYS:
            _describe(sheet, request, draft)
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
    has_a_level = any(entry.unit == "price" and entry.family != "atr" for entry in entries)
    return list(dict.fromkeys([*lines, *["close"] * (has_a_level and not measured)]))


def _describe(sheet: Sheet, request: View, draft: Draft) -> None:
    found = []
    for symbol in sheet.symbols[:MOST_DESCRIBED]:
        found += _overview(sheet, symbol, in_full=len(sheet.symbols) == 1)
    found[0] = answers.staleness(sheet) + found[0]
    draft.summary += map(sheet.sentence, found)
    draft.warnings += map(sheet.sentence, answers.refusals_in(sheet, OVERVIEW, request))


def _overview(sheet: Sheet, symbol: str, in_full: bool) -> list[str]:
    def distances(*levels: str) -> str:
        pairs = [(sheet.get(symbol, catalogue.metric(name).distance or ""), sheet.get(symbol, name)) for name in levels]
        return listed([sheet.distance(distance, level) for distance, level in pairs if distance and level])

    def phrases(*names: str) -> str:
        return listed([sheet.phrase(fact) for name in names if (fact := sheet.get(symbol, name))])

    close = sheet.across("close", [symbol])[0]
    opening = ", ".join(
        filter(
            None,
            [f"{sheet.when(close)}, {sheet.names[symbol]} closed at {show(close)}", distances("sma_50", "sma_200")],
        )
    )
    rest = [("it had", phrases("rsi_14", "macd", "macd_signal"))]
    if in_full:
        rest += [
            ("it stood", distances("high_52w", "low_52w")),
            ("from recent swings, it had", phrases("support", "resistance")),
        ]
    return [opening, *(f"{lead} {words}" for lead, words in rest if words)]
