"""The performance view: returns and risk over a window, with any table of prices."""

from collections import defaultdict
from functools import partial

from tieout.domain import catalogue, periods
from tieout.domain.display import capitalized, listed, show
from tieout.domain.facts import Fact
from tieout.domain.formula.naming import basis_of
from tieout.domain.replies import ChartReply, HistoryReply
from tieout.domain.report import Table
from tieout.domain.views import View
from tieout.render.text import answers, tables
from tieout.render.text.calculations import RETURNS
from tieout.render.text.draft import Draft, Results, ToolCall, given, sum_of, terms_of
from tieout.render.text.sentences import MOST_TOLD
from tieout.render.text.sheet import Sheet

ALWAYS = ["total_return", "price_return", "cagr", "annualized_volatility", "max_drawdown", "start_close", "end_close"]
BAR_COLUMNS = {"open": "open", "day_high": "high", "day_low": "low", "close": "close", "volume": "volume"}
# Alone, these are not what a line of prices or returns would show.
UNCHARTED = frozenset({
    "annualized_volatility", "daily_volatility", "sharpe_ratio", "sortino_ratio", "beta", "correlation",
    "average_volume", "average_daily_return", "close_variance",
})  # fmt: skip
MOST_TABLE_ROWS = 260
MOST_CANDLE_CHARTS = 4


def windows_of(view: View) -> list[str]:
    """A day stands for the window from the close before it."""
    days = [periods.Unit.parse(period[3:]).first for period in view.periods if period.startswith("on:")]
    around_a_day = [f"range:{periods.counted_back(day, 1, 'day')}..{day}" for day in days]
    return [each for each in view.periods if not periods.is_day(each)] or around_a_day or [periods.DEFAULT_PERIOD]


def calls(view: View) -> list[ToolCall]:
    windows, asked = windows_of(view), answers.asked_of(view, "performance")
    terms, pairs = terms_of(view) | sum_of(view), _wants_all_pairs(view)
    metrics = [
        name
        for name in dict.fromkeys([*catalogue.with_companions(asked), *ALWAYS])
        if name != "invested_value" and not (pairs and name == "correlation")
    ]
    kind, found = _chart_kind(view, asked) if view.chart or len(windows) == 1 else None, []
    for window in windows:
        over = given(symbols=view.tickers, period=window, convert_to=terms.get("convert_to"))
        found.append(ToolCall("compare_performance", over | {"metrics": metrics} | terms))
        for other in view.tickers if pairs else ():
            found.append(ToolCall("compare_performance", over | {"metrics": ["correlation"], "benchmark": other}))
        if view.interval:
            bars = {"interval": view.interval, "as_facts": [BAR_COLUMNS[name] for name in _bar_metrics(view)]}
            found.append(ToolCall("get_price_history", over | bars, HistoryReply))
        groups = [[each] for each in view.tickers[:MOST_CANDLE_CHARTS]] if kind == "candlestick" else [view.tickers]
        for group in groups if kind else ():
            drawn = given(symbols=group, kind=kind, dividends=terms.get("dividends"))
            found.append(ToolCall("plot_chart", over | drawn, ChartReply))
    return found


def _wants_all_pairs(view: View) -> bool:
    return "correlation" in view.metrics and not view.benchmark and len(view.tickers) > 1


def _bar_metrics(view: View) -> list[str]:
    return [name for name in BAR_COLUMNS if name == "close" or (name in view.metrics and view.interval == "daily")]


def _chart_kind(view: View, asked: list[str]) -> str | None:
    several = len(view.tickers) > 1
    if view.chart:
        return None if view.chart == "none" or (view.chart == "correlation" and not several) else view.chart
    if asked[:1] == ["correlation"] and len(view.tickers) > 2:
        return "correlation"
    if asked and not several and set(asked) <= UNCHARTED:
        return None
    if asked[:1] == ["max_drawdown"]:
        return "drawdown"
    if several:
        return "normalized"
    return "cumulative_return" if asked and asked[0] in ("total_return", "invested_value", "cagr") else "price"


def write(view: View, results: Results) -> Draft:
    draft, sheets = Draft(), []
    for window in windows_of(view):
        own = [(call.name, reply) for call, reply in results if call.arguments["period"] == window]
        sheet = Sheet([reply for name, reply in own if name == "compare_performance"], view.tickers, view.as_of)
        if not sheet.symbols:
            continue
        sheets.append(sheet)
        _tell(sheet, view, draft)
        prices = (reply for _, reply in own if isinstance(reply, HistoryReply) and reply.facts)
        draft.blocks += [*(_price_table(reply, view, draft) for reply in prices), *_figures(sheet, view)]
        _add_as_traded(sheet, view, draft)
    if sheets:
        draft.summary += [] if view.periods else [answers.ONE_YEAR]
        draft.asides[:0] = [aside for sheet in sheets for aside in conventions(sheet, view)]
    return draft


def _tell(sheet: Sheet, view: View, draft: Draft) -> None:
    asked = answers.asked_of(view, "performance")
    if view.interval and not asked:
        names = listed([sheet.names[symbol] for symbol in sheet.symbols])
        table = f"the table lists the {view.interval} closes of {names} {sheet.when(sheet.across('end_close')[0])}"
        draft.summary += sheet.sentences(answers.shortfall(sheet) + table)
    a_return = "total_return" if view.dividends else "price_return"
    asked = list(dict.fromkeys(["invested_value", *asked])) if view.amount else asked or [a_return]
    answers.answer(sheet, asked, draft, partial(stated, sheet, all_pairs=_wants_all_pairs(view)))
    draft.summary += sheet.sentences(*_sums_invested(sheet, sheet.across("invested_value"))[1:])
    if view.amount and not catalogue.RETURNS & set(asked):
        draft.summary += sheet.sentences(sheet.stated(sheet.across(answers.common_metric(sheet, a_return))))
    if asked[0] == "max_drawdown":
        draft.summary += sheet.sentences(*(_drawdown(sheet, symbol) for symbol in sheet.symbols[:3]))


def stated(sheet: Sheet, facts: list[Fact], all_pairs: bool = False) -> str:
    """A sum invested is told by what it became."""
    if sums := _sums_invested(sheet, facts):
        rest = stated(sheet, [fact for fact in facts if fact.metric != "invested_value"], all_pairs)
        return f"{sums[0]}: {rest}" if rest else sums[0]
    if leader := _who_led(sheet, facts):
        return leader
    plain = sheet.stated([fact for fact in facts if not (all_pairs and fact.metric == "correlation")])
    return "; ".join(filter(None, [answers.correlated_pairs(sheet) if all_pairs else "", plain]))


def _who_led(sheet: Sheet, facts: list[Fact]) -> str:
    """Returns that are compared are told with the best first. Empty for other figures, and for a tie."""
    if len(facts) < 2 or facts[0].metric not in catalogue.RETURNS or len({each.metric for each in facts}) > 1:
        return ""
    best, *others = answers.ranked(facts, "highest")
    if show(best) == show(others[0]) or not sheet.wording.shared_period(facts):
        return ""
    return f"{sheet.wording.one(best)}, ahead of {sheet.wording.by_company(others, is_dated=True)}"


def _sums_invested(sheet: Sheet, facts: list[Fact]) -> list[str]:
    """A clause for those with dividends and one for those without, since a sentence can state only one basis."""
    groups: dict[str, list[str]] = defaultdict(list)
    for fact in facts:
        if fact.metric == "invested_value" and (amount := sheet.get(fact.symbol, "amount_invested")):
            grown = f"{show(amount)} invested in {sheet.names[fact.symbol]} became {show(fact)}"
            groups[f"{sheet.when(fact)}, {basis_of(fact)}"].append(grown)
    return [f"{terms}, {listed(sums[:MOST_TOLD])}" for terms, sums in groups.items()]


def _drawdown(sheet: Sheet, symbol: str) -> str:
    peak, trough, recovery = (sheet.get(symbol, f"drawdown_{name}_date") for name in ("peak", "trough", "recovery"))
    if not (peak and trough):
        return ""
    regained = f"regained that peak on {show(recovery)}" if recovery else "had not regained it by the end of the window"
    who = sheet.names[symbol] if sheet.symbols[1:] else "it"
    who = f"{sheet.when(peak)}, {who}" if peak.params.get("cut_short") else who  # not the window that was asked for
    return f"{who} fell from a peak on {show(peak)} to a trough on {show(trough)}, and {regained}"


def _figures(sheet: Sheet, view: View) -> list[Table]:
    asked, order = answers.asked_of(view, "performance"), sheet.symbols
    shown = [*catalogue.with_companions(asked), *ALWAYS, "risk_free_rate"]
    names = [each for name in shown for each in (name, catalogue.metric(name).dated_by) if each]
    if len(order) > tables.MOST_SYMBOL_COLUMNS:
        names = [*asked, *ALWAYS[:5]]
        lead = sheet.across(answers.common_metric(sheet, names[0]))
        if len(lead) == len(order) and lead[0].unit != "date":
            order = [fact.symbol for fact in answers.ranked(lead, catalogue.metric(lead[0].metric).better)]
    facts = (fact for fact in sheet.facts if fact.metric in names and fact.symbol in order)
    groups: dict[str, list[Fact]] = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: names.index(fact.metric)):
        if fact.start or fact.fills_its_period(sheet.as_of):
            groups[sheet.when(fact if fact.start else sheet.across("end_close")[0])].append(fact)
    return [tables.by_symbol(sheet, f"Performance {when}", facts, order) for when, facts in groups.items()]


def _price_table(reply: HistoryReply, view: View, draft: Draft) -> Table:
    metrics = _bar_metrics(view)
    facts = sorted((fact for fact in reply.facts if fact.metric in metrics), key=lambda fact: str(fact.end))
    days = sorted({str(fact.end) for fact in facts})[-MOST_TABLE_ROWS:]
    if days[0] > min(str(bars.rows[0][0]) for bars in reply.bars):
        draft.warnings.append(
            f"The table holds only the prices from {days[0]} on. Ask for weekly or monthly prices, or a shorter window."
        )
    columns = [f"{symbol} {catalogue.metric(name).label}" for symbol in view.tickers for name in metrics]
    shown = [fact for fact in facts if str(fact.end) >= days[0]]
    table = tables.grid(
        f"{capitalized(view.interval or '')} prices",
        "Date",
        shown,
        lambda fact: str(fact.end),
        lambda fact: f"{fact.symbol} {catalogue.metric(fact.metric).label}",
        columns,
    )
    if view.interval != "daily":
        draft.asides.append(
            f"Each row is the last trading day of its {'week' if view.interval == 'weekly' else 'month'}."
        )
    return table


def _add_as_traded(sheet: Sheet, view: View, draft: Draft) -> None:
    """Where a split lies between a close and the cutoff, the close as it stood then."""
    prices = [
        metric for metric in map(catalogue.metric, answers.asked_of(view, "performance")) if metric.unit == "price"
    ]
    for symbol in sheet.symbols[: tables.MOST_SYMBOL_COLUMNS]:
        traded = sorted(
            (fact for fact in sheet.facts if (fact.symbol, fact.metric) == (symbol, "close_as_traded")),
            key=lambda fact: str(fact.end),
        )
        days = {day.value for metric in prices if (day := sheet.get(symbol, metric.dated_by or ""))}
        asked = [fact for fact in traded if fact.end in days]
        if values := listed([f"{show(fact)} on {periods.long_date(fact.end)}" for fact in asked or traded if fact.end]):
            in_the_answer = asked or view.interval or (prices and not days)
            sentence = f"The prices of {symbol} count later splits or spin-offs: its close as traded was {values}."
            (draft.summary if in_the_answer else draft.asides).append(sentence)


def conventions(sheet: Sheet, view: View) -> list[str]:
    asides = [
        f"Dates used: the closes of {periods.long_date(fact.start)} to {periods.long_date(fact.end)}."
        for fact in sheet.across("end_close")[:1]
        if fact.start and fact.end
    ]
    on_price = [fact.symbol for fact in sheet.across("price_return") if not sheet.get(fact.symbol, "total_return")]
    if not view.dividends:
        asides.append("As asked, dividends are left out, except from total return, beta and correlation.")
    elif on_price:
        others = "; the other risk figures rest on total returns" if on_price != sheet.symbols else ""
        asides.append(f"Figures for {listed(on_price)} rest on closing prices and leave out dividends{others}.")
    else:
        asides.append(RETURNS)
    if not sheet.across("cagr") and "cagr" not in view.metrics:
        asides.append("CAGR is given only for windows longer than a year.")
    for rate in sheet.across("risk_free_rate")[:1]:
        source = rate.source if rate.kind == "assumption" else "the mean yield of the 13-week Treasury bill"
        asides.append(f"The risk-free rate is {source}.")
    return asides
