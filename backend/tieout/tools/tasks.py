"""The task tools' work: each is a bundle of queries for the evaluator."""

import math
from datetime import date

import numpy as np

from tieout.analytics import Series
from tieout.domain import catalogue, periods, symbols
from tieout.domain.errors import InvalidRequest, SourceUnavailable
from tieout.domain.replies import Bars, HistoryReply, Reply
from tieout.domain.request import Interval
from tieout.language import directory
from tieout.language.words import name_key
from tieout.tools.evaluator import day_scopes, gather, on_day, window_scopes
from tieout.tools.inputs import BILL, DEFAULT_BENCHMARKS, Scope, Terms
from tieout.tools.market import Call

QUOTE = ["close", "day_return"]
QUOTE_EXTRAS = ["last_price", "close_as_traded", "open", "day_high", "day_low", "volume"]
# Most useful first: a compact reply drops from the end.
PERFORMANCE = [
    "total_return", "price_return", "annualized_volatility", "max_drawdown", "cagr", "sharpe_ratio", "beta",
    "sortino_ratio", "correlation", "drawdown_peak_date", "drawdown_trough_date", "drawdown_recovery_date",
    "start_close", "end_close", "high", "low", "average_close", "best_day", "worst_day",
]  # fmt: skip
BAR_METRICS = {"open": "open", "high": "day_high", "low": "day_low", "close": "close", "volume": "volume"}
MOST_BARS_AS_FACTS = 1_500


def search(call: Call, query: str) -> Reply:
    source, found = call.market.source, directory.search(query)
    exact = directory.named(name_key(query)) or (found and found[0].symbol == query.upper())
    if not source.remote:
        found = [*source.search(query), *found]
    elif not exact:
        try:
            found = [*source.search(query), *found]
        except SourceUnavailable as error:
            if not found:
                raise
            call.warnings.append(f"Only the built-in directory was searched. {error}")
    reply = call.reply(Reply)
    reply.listings = list({listing.symbol: listing for listing in found}.values())[:10]
    if not found:
        raise InvalidRequest("unknown_name", f"Nothing matches {query!r}. Try the company's full name, or its ticker.")
    return reply


def facts(call: Call, written: list[str], metrics: list[str], period: str | None, terms: Terms) -> Reply:
    """Each symbol alone: nothing is compared, so none shortens another's window."""
    by_scope = {
        scope: [name for name in metrics if catalogue.metric(name).scope == scope] for scope in ("day", "window")
    }
    if by_scope["window"]:
        _need_a_window(period or periods.DEFAULT_PERIOD, call.as_of)
    elif period:
        periods.resolve(period, call.as_of)
    histories = call.histories(written, _helpers(metrics, terms))
    if by_scope["day"]:
        for scope in day_scopes(call, histories, period or periods.LATEST):
            gather(scope, by_scope["day"])
    for history in histories if by_scope["window"] else ():
        for scope in window_scopes(call, [history], period or periods.DEFAULT_PERIOD, terms):
            gather(scope, by_scope["window"])
    return call.reply(Reply)


def quote(call: Call, written: list[str], day: date | None) -> Reply:
    period = f"on:{day}" if day else periods.LATEST
    periods.resolve(period, call.as_of)
    for scope in day_scopes(call, call.histories(written), period):
        gather(scope, QUOTE)
        gather(scope, QUOTE_EXTRAS, optional=True)
    return call.reply(Reply)


def performance(call: Call, written: list[str], period: str, metrics: list[str] | None, terms: Terms) -> Reply:
    _need_a_window(period, call.as_of)
    metrics = [*(["invested_value"] if terms.amount else []), *(metrics or PERFORMANCE)]
    if wrong := [name for name in metrics if catalogue.metric(name).scope != "window"]:
        raise InvalidRequest("bad_metric", f"{wrong[0]} belongs to one day, not a window. Use get_quote or get_facts.")
    scopes = window_scopes(call, call.histories(written, _helpers(metrics, terms)), period, terms)
    for scope in scopes:
        gather(scope, metrics)
    currencies = {scope.history.listing.currency for scope in scopes} - {None}
    if len({symbols.MINOR_CURRENCIES.get(each or "", each) for each in currencies}) > 1:
        named = ", ".join(
            f"{scope.history.symbol} in {scope.history.listing.currency}"
            for scope in scopes
            if scope.history.listing.currency
        )
        call.warnings.append(f"Each return is in its listing's own currency ({named}); exchange rates are left out.")
    return call.reply(Reply)


def history(call: Call, written: list[str], period: str, interval: Interval, as_facts: list[str]) -> HistoryReply:
    """`as_facts` names the columns whose values are also given as facts."""
    _need_a_window(period, call.as_of)
    histories, tables = call.histories(written), []
    for each in histories:
        for scope in window_scopes(call, [each], period, Terms()):
            tables.append(table := _bars(scope, interval))
            # A weekly bar's open, high, low and volume are not those of its last day.
            metrics = [BAR_METRICS[name] for name in as_facts if interval == "daily" or name == "close"]
            for row in table.rows[-MOST_BARS_AS_FACTS // (len(histories) * len(metrics)) :] if metrics else ():
                if isinstance(day := row[0], date):
                    gather(on_day(scope, day), metrics, optional=True)
    reply = call.reply(HistoryReply)
    reply.bars = tables
    return reply


def _bars(scope: Scope, interval: Interval) -> Bars:
    history = scope.history
    names = [name for name in ("open", "high", "low", "close", "adjusted", "volume") if name in history.columns]
    columns = {name: history.series(name, scope.days.inside_from, scope.days.last) for name in names}
    days = columns["close"].days
    # Day 0 of the epoch was a Thursday, so three days on, weeks start on Mondays.
    groups = {"daily": days, "weekly": (days.astype(int) + 3) // 7, "monthly": days.astype("datetime64[M]")}[interval]
    starts = np.flatnonzero(np.concatenate([[True], groups[1:] != groups[:-1]]))
    ends = np.append(starts[1:], len(days)) - 1
    reducers = {"high": np.maximum, "low": np.minimum, "volume": np.add}
    values = {
        name: reducers[name].reduceat(series.values, starts)
        if name in reducers
        else series.values[starts if name == "open" else ends]
        for name, series in columns.items()
    }
    cells = [[value if math.isfinite(value) else None for value in column.tolist()] for column in values.values()]
    whole = {name: column for name, column in values.items() if np.isfinite(column).all()}
    frequency = history.days_a_year if interval == "daily" else None
    return Bars(
        symbol=history.symbol,
        interval=interval,
        columns=["date", *names],
        rows=[list(row) for row in zip(days[ends].tolist(), *cells, strict=True)],
        series={
            name: scope.call.publish(Series(history.symbol, name, days[ends], column, frequency))
            for name, column in whole.items()
        },
    )


def _need_a_window(period: str, as_of: date) -> None:
    periods.resolve(period, as_of)
    if periods.is_day(period):
        raise InvalidRequest("bad_period", f"{period} is one day, and this needs a window. For one day use get_quote.")


def _helpers(metrics: list[str], terms: Terms) -> list[str]:
    """The other symbols that these metrics will need."""
    entries = [catalogue.metric(name) for name in metrics]
    benchmark = [terms.benchmark or DEFAULT_BENCHMARKS[0]] if any(entry.relative for entry in entries) else []
    return benchmark + ([BILL] if any("risk_free_rate" in entry.inputs for entry in entries) else [])
