"""The performance topic: its tool calls, and the parts of its write-up."""

from collections import defaultdict

from tieout.domain import catalogue, periods
from tieout.domain.display import capitalized, listed, show
from tieout.domain.facts import Fact
from tieout.domain.replies import ChartReply, HistoryReply
from tieout.domain.report import Table
from tieout.domain.views import View
from tieout.render.text import clauses, tables
from tieout.render.text.across_windows import several_windows
from tieout.render.text.draft import Draft, Results, ToolCall, given, sum_of, terms_of
from tieout.render.text.performance_summary import asked_metrics, leading_metric, one_window
from tieout.render.text.sheet import Sheet

ALWAYS = ["total_return", "price_return", "cagr", "annualized_volatility", "max_drawdown", "start_close", "end_close"]
BAR_COLUMNS = {"open": "open", "day_high": "high", "day_low": "low", "close": "close", "volume": "volume"}
# Alone, these are not what a line of prices or returns would show.
UNCHARTED = frozenset(
    {
        "annualized_volatility",
        "daily_volatility",
        "sharpe_ratio",
        "sortino_ratio",
        "beta",
        "average_volume",
        "average_daily_return",
        "close_variance",
    }
)
MOST_TABLE_ROWS = 260
MOST_CANDLE_CHARTS = 4


def windows_of(request: View) -> list[str]:
    days = [period for period in request.periods if period.startswith("on:")]
    around_a_day = [
        f"range:{periods.counted_back(periods.Unit.parse(day[3:]).first, 1, 'day')}..{day[3:]}" for day in days
    ]
    return (
        [period for period in request.periods if not periods.is_day(period)]
        or ("quote" not in request.topics and around_a_day)
        or [periods.DEFAULT_PERIOD]
    )


def calls(request: View) -> list[ToolCall]:
    windows, asked = windows_of(request), asked_metrics(request)
    terms = terms_of(request) | sum_of(request)
    converted = given(convert_to=terms.get("convert_to"))
    pairs = _wants_all_pairs(request)
    metrics = [
        name
        for name in _with_companions(asked, ALWAYS)
        if name != "invested_value" and not (pairs and name == "correlation")
    ]
    found = [
        ToolCall("compare_performance", {"symbols": request.tickers, "period": window, "metrics": metrics} | terms)
        for window in windows
    ]
    over = {"symbols": request.tickers, "period": windows[0]} | converted
    if pairs:
        against = [
            {"period": window, "metrics": ["correlation"], "benchmark": other}
            for window in windows[:3]
            for other in request.tickers
        ]
        found += [ToolCall("compare_performance", over | each) for each in against]
    if request.interval:
        found.append(
            ToolCall(
                "get_price_history",
                over
                | {"interval": request.interval, "as_facts": [BAR_COLUMNS[name] for name in _bar_metrics(request)]},
                HistoryReply,
            )
        )
    if kind := _chart_kind(request, asked, len(windows)):
        assert request.as_of
        spans = [periods.resolve(window, request.as_of) for window in windows]
        whole = f"range:{min(span.anchor for span in spans)}..{max(span.end for span in spans)}"
        over |= given(kind=kind, dividends=terms.get("dividends"), period=whole if len(windows) > 1 else None)
        groups = (
            [[symbol] for symbol in request.tickers[:MOST_CANDLE_CHARTS]]
            if kind == "candlestick"
            else [request.tickers]
        )
        found += [ToolCall("plot_chart", over | {"symbols": group}, ChartReply) for group in groups]
    return found


def _wants_all_pairs(request: View) -> bool:
    return "correlation" in request.metrics and not request.benchmark and len(request.tickers) > 1


def _with_companions(asked: list[str], others: list[str]) -> list[str]:
    return list(dict.fromkeys([*catalogue.with_companions(asked), *others]))


def _bar_metrics(request: View) -> list[str]:
    return [
        name for name in BAR_COLUMNS if name == "close" or (name in request.metrics and request.interval == "daily")
    ]


def _chart_kind(request: View, asked: list[str], windows: int) -> str | None:
    if request.chart:
        is_drawn_elsewhere = "technicals" in request.topics and request.chart in ("price", "candlestick")
        is_lone = request.chart == "correlation" and len(request.tickers) < 2
        return None if request.chart == "none" or is_drawn_elsewhere or is_lone else request.chart
    several = len(request.tickers) > 1
    if asked[:1] == ["correlation"] and len(request.tickers) > 2 and windows == 1:
        return "correlation"
    if windows > 1 or (asked and not several and set(asked) <= UNCHARTED | {"correlation"}):
        return None
    if asked[:1] == ["max_drawdown"]:
        return "drawdown"
    if several:
        return "normalized"
    return "cumulative_return" if asked and asked[0] in ("total_return", "invested_value", "cagr") else "price"


def write(request: View, results: Results) -> Draft:
    assert request.as_of
    by_window = defaultdict(list)
    for call, reply in results:
        if call.name == "compare_performance":
            by_window[call.arguments["period"]].append(reply)
    sheets = [
        sheet for replies in by_window.values() if (sheet := Sheet(replies, request.tickers, request.as_of)).symbols
    ]
    draft = Draft()
    if not sheets:
        return draft
    if len(sheets) == 1 or _wants_all_pairs(request):
        for sheet in sheets[:3]:
            one_window(sheet, request, draft)
            draft.blocks += _figures(sheet, request)
        draft.warnings += ["Correlations between all pairs are given for the first three windows only."] * (
            len(sheets) > 3
        )
    else:
        several_windows(sheets, request, draft)
        draft.blocks += _windows_tables(sheets, request)
    for _, reply in results:
        if isinstance(reply, HistoryReply) and reply.facts:
            draft.blocks.insert(0, _price_table(reply, request, draft))
    if len(sheets) == 1:
        _add_as_traded(sheets[0], request, draft)
    if not request.periods:
        draft.summary.append("No window was named, so this covers one year.")
    draft.asides[:0] = conventions(sheets, request)
    return draft


def _figures(sheet: Sheet, request: View) -> list[Table]:
    asked = asked_metrics(request)
    names = [
        each
        for name in _with_companions(asked, [*ALWAYS, "risk_free_rate"])
        for each in (name, catalogue.metric(name).dated_by)
        if each
    ]
    if len(sheet.symbols) > tables.MOST_SYMBOL_COLUMNS:
        names = list(dict.fromkeys([*asked, *ALWAYS[:5]]))
    lead = sheet.across(leading_metric(sheet, asked))
    order = sheet.symbols
    if len(order) > tables.MOST_SYMBOL_COLUMNS and len(lead) == len(order) and lead[0].unit != "date":
        order = [fact.symbol for fact in clauses.ranked(lead, request.rank or catalogue.metric(lead[0].metric).better)]
    groups: dict[str, list[Fact]] = defaultdict(list)
    for fact in sorted(
        (fact for fact in sheet.facts if fact.metric in names and fact.symbol in order),
        key=lambda fact: names.index(fact.metric),
    ):
        groups[sheet.when(fact) if fact.start else sheet.when(sheet.across("end_close")[0])].append(fact)
    return [
        tables.by_symbol(
            sheet,
            f"Performance {when}",
            [fact for fact in facts if fact.start or fact.fills_its_period(sheet.as_of)],
            order,
        )
        for when, facts in groups.items()
    ]


def _windows_tables(sheets: list[Sheet], request: View) -> list[Table]:
    asked = asked_metrics(request)
    few = len(sheets) <= 3
    names = dict.fromkeys(
        [
            *(leading_metric(sheet, asked) for sheet in sheets),
            *asked,
            *(ALWAYS[3:5] if few or len(request.tickers) == 1 else ()),
        ]
    )
    sheet_of = {fact.id: sheet for sheet in sheets for name in names for fact in sheet.across(name)}
    facts = [fact for name in names for sheet in sheets for fact in sheet.across(name)]

    def window(fact: Fact) -> str:
        return capitalized(sheet_of[fact.id].when(fact))

    if len(request.tickers) == 1:
        return [tables.grid(sheets[0].headers[facts[0].symbol], "Window", facts, window, sheets[0].label)]
    return [
        tables.grid(
            label,
            "Window",
            [fact for fact in facts if sheets[0].label(fact) == label],
            window,
            lambda fact: fact.symbol,
            request.tickers,
        )
        for label in dict.fromkeys(map(sheets[0].label, facts))
    ]


def _price_table(reply: HistoryReply, request: View, draft: Draft) -> Table:
    metrics = _bar_metrics(request)
    facts = sorted((fact for fact in reply.facts if fact.metric in metrics), key=lambda fact: str(fact.end))
    days = sorted({str(fact.end) for fact in facts})[-MOST_TABLE_ROWS:]
    if days[0] > min(str(bars.rows[0][0]) for bars in reply.bars):
        draft.warnings.append(
            f"The table holds only the prices from {days[0]} on. Ask for weekly or monthly prices, or a shorter window."
        )
    columns = [f"{symbol} {catalogue.metric(name).label}" for symbol in request.tickers for name in metrics]
    shown = [fact for fact in facts if str(fact.end) >= days[0]]
    table = tables.grid(
        f"{capitalized(request.interval or '')} prices",
        "Date",
        shown,
        lambda fact: str(fact.end),
        lambda fact: f"{fact.symbol} {catalogue.metric(fact.metric).label}",
        columns,
    )
    if request.interval != "daily":
        draft.asides.append(
            f"Each row is the last trading day of its {'week' if request.interval == 'weekly' else 'month'}."
        )
    return table


def _add_as_traded(sheet: Sheet, request: View, draft: Draft) -> None:
    """Where a split lies between a close and the cutoff, the close as it stood then."""
    prices = [metric for metric in map(catalogue.metric, asked_metrics(request)) if metric.unit == "price"]
    for symbol in sheet.symbols[: tables.MOST_SYMBOL_COLUMNS]:
        traded = sorted(
            (fact for fact in sheet.facts if (fact.symbol, fact.metric) == (symbol, "close_as_traded")),
            key=lambda fact: str(fact.end),
        )
        days = {day.value for metric in prices if (day := sheet.get(symbol, metric.dated_by or ""))}
        asked = [fact for fact in traded if fact.end in days]
        if values := listed([f"{show(fact)} on {periods.long_date(fact.end)}" for fact in asked or traded if fact.end]):
            in_the_answer = asked or request.interval or (prices and not days)
            sentence = f"The prices of {symbol} count later splits or spin-offs: its close as traded was {values}."
            (draft.summary if in_the_answer else draft.asides).append(sentence)


def conventions(sheets: list[Sheet], request: View) -> list[str]:
    sheet, asides = sheets[0], []
    spans = [
        (fact.start, fact.end) for each in sheets for fact in each.across("end_close")[:1] if fact.start and fact.end
    ]
    used = [f"{periods.long_date(first)} to {periods.long_date(last)}" for first, last in spans]
    if len(used) <= 3:
        asides.append(f"Dates used: the closes of {listed(used)}.")
    else:
        asides.append(
            "Dates used: each window runs from the last close before it to its own last close, beginning with "
            f"{used[0]} and ending with {used[-1]}."
        )
    on_price = [
        symbol
        for symbol in sheet.symbols
        if any(each.get(symbol, "price_return") and not each.get(symbol, "total_return") for each in sheets)
    ]
    if not request.dividends:
        asides.append("As asked, dividends are left out, except from total return, beta and correlation.")
    elif on_price:
        asides.append(
            f"Figures for {listed(on_price)} rest on closing prices and leave out "
            f"dividends{'; the other risk figures rest on total returns' * (on_price != sheet.symbols)}."
        )
    else:
        asides.append(
            "Total return counts reinvested dividends, and price return does not. Risk figures rest on total returns."
        )
    if not any(each.across("cagr") for each in sheets) and "cagr" not in request.metrics and len(sheets) == 1:
        asides.append("CAGR is given only for windows longer than a year.")
    if rates := sheet.across("risk_free_rate"):
        assumed = rates[0].kind == "assumption"
        asides.append(
            f"The risk-free rate is {rates[0].source if assumed else 'the mean yield of the 13-week Treasury bill'}."
        )
    return asides
