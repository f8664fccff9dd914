"""The task tools' work: each is a bundle of queries for the evaluator."""

from collections import defaultdict
from datetime import date

from tieout.domain import catalogue, fiscal, periods, symbols
from tieout.domain.display import listed
from tieout.domain.errors import InvalidRequest, SourceUnavailable
from tieout.domain.period import Period
from tieout.domain.replies import HistoryReply, Reply
from tieout.domain.request import Interval
from tieout.domain.symbols import DEFAULT_BENCHMARKS
from tieout.engine.bars import bars_of
from tieout.engine.company.periods import checked
from tieout.engine.company.reports import companies_of
from tieout.engine.company.statements import ledgers_of
from tieout.engine.evaluator import day_scopes, gather, on_day, window_scopes
from tieout.engine.inputs import BILL, Terms
from tieout.engine.market import Call
from tieout.english import directory
from tieout.english.words import name_key
from tieout.sources.history import History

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
            call.warn(f"Only the built-in directory was searched. {error}")
    reply = call.reply(Reply)
    reply.listings = list({listing.symbol: listing for listing in found}.values())[:10]
    if not found:
        raise InvalidRequest("unknown_name", f"Nothing matches {query!r}. Try the company's full name, or its ticker.")
    return reply


def facts(call: Call, written: list[str], metrics: list[str], period: str | None, terms: Terms) -> Reply:
    """Each symbol alone: nothing is compared, so none shortens another's window."""
    by_scope = scopes_of(metrics)
    if by_scope["fiscal"]:
        asked = [checked(period) if period and _is_fiscal(period) else fiscal.TRAILING]
        for company in companies_of(call, call.symbols(written)):
            ledgers = ledgers_of(company, asked, by_scope["fiscal"]) if not period or _is_fiscal(period) else []
            for ledger in ledgers:
                gather(ledger, by_scope["fiscal"])
        if period and not _is_fiscal(period):
            by_scope["day"] += by_scope["fiscal"]
        elif not (by_scope["day"] or by_scope["window"]):
            return call.reply(Reply)
    if by_scope["window"]:
        need_a_window(period or periods.DEFAULT_PERIOD, call.as_of)
    elif period:
        periods.resolve(period, call.as_of)
    histories = call.histories(written, helpers(metrics, terms))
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
    need_a_window(period, call.as_of)
    metrics = [*(["invested_value"] if terms.amount else []), *(metrics or PERFORMANCE)]
    if wrong := [name for name in metrics if catalogue.metric(name).scope != "window"]:
        raise InvalidRequest("bad_metric", f"{wrong[0]} belongs to one day or one report, not a window. Use get_facts.")
    scopes = window_scopes(call, call.histories(written, helpers(metrics, terms)), period, terms)
    for scope in scopes:
        gather(scope, metrics)
    warn_of_currencies(call, [scope.history for scope in scopes])
    return call.reply(Reply)


def warn_of_currencies(call: Call, histories: list[History]) -> None:
    if len({symbols.whole_currency(each.listing.currency) for each in histories} - {None}) > 1:
        by_currency = defaultdict(list)
        for each in histories:
            by_currency[each.listing.currency].append(each.symbol)
        named = ", ".join(
            f"{listed(held) if len(held) <= 3 else f'{len(held)} symbols'} in {currency}"
            for currency, held in sorted(by_currency.items(), key=lambda item: len(item[1]))
            if currency
        )
        call.warn(f"Each return is in its listing's own currency ({named}); exchange rates are left out.")


def history(call: Call, written: list[str], period: str, interval: Interval, as_facts: list[str]) -> HistoryReply:
    """`as_facts` names the columns whose values are also given as facts."""
    need_a_window(period, call.as_of)
    histories, tables = call.histories(written), []
    for each in histories:
        for scope in window_scopes(call, [each], period, Terms()):
            tables.append(table := bars_of(scope, interval))
            # A weekly bar's open, high, low and volume are not those of its last day.
            metrics = [BAR_METRICS[name] for name in as_facts if interval == "daily" or name == "close"]
            for row in table.rows[-MOST_BARS_AS_FACTS // (len(histories) * len(metrics)) :] if metrics else ():
                if isinstance(day := row[0], date):
                    gather(on_day(scope, day), metrics, optional=True)
    reply = call.reply(HistoryReply)
    reply.bars = tables
    return reply


def _is_fiscal(period: str) -> bool:
    try:
        checked(period)
    except InvalidRequest:
        return False
    return True


def scopes_of(metrics: list[str]) -> dict[str, list[str]]:
    """Those of one day, of a window, and of a fiscal period."""
    entries = [catalogue.metric(name) for name in metrics]
    if wrong := next((entry for entry in entries if entry.scope == "group"), None):
        raise InvalidRequest("bad_metric", f"{wrong.name} comes only with others, from a task tool.")
    return {scope: [entry.name for entry in entries if entry.scope == scope] for scope in ("day", "window", "fiscal")}


def need_a_window(period: str, as_of: date) -> None:
    periods.resolve(period, as_of)
    if Period(period).is_day:
        raise InvalidRequest("bad_period", f"{period} is one day, and this needs a window. For one day use get_quote.")


def helpers(metrics: list[str], terms: Terms) -> list[str]:
    """The other symbols that these metrics will need."""
    entries = [catalogue.metric(name) for name in metrics]
    benchmark = [terms.benchmark or DEFAULT_BENCHMARKS[0]] if any(entry.relative for entry in entries) else []
    return benchmark + ([BILL] if any("risk_free_rate" in entry.inputs for entry in entries) else [])
