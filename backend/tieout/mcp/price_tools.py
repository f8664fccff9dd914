"""The tools for symbols, prices, returns and charts. Each is a thin typed wrapper: its signature is its schema."""

from datetime import date
from typing import Annotated, Literal

from mcp.types import CallToolResult
from pydantic import Field

from tieout.domain import periods
from tieout.domain.errors import InvalidRequest
from tieout.domain.periods import DEFAULT_PERIOD
from tieout.domain.replies import ChartReply, HistoryReply, Reply
from tieout.domain.request import ChartKind, Interval
from tieout.engine import charts, tasks, technicals
from tieout.engine.market import Call
from tieout.mcp.answering import Answer, Register
from tieout.mcp.arguments import (
    AllMetrics,
    Amount,
    AsOf,
    Benchmark,
    Column,
    ConvertTo,
    Currency,
    Dividends,
    Level,
    Metrics,
    Period,
    Symbols,
    terms,
)


def register(tool: Register, answer: Answer) -> None:
    @tool
    async def search_symbols(
        query: Annotated[str, Field(min_length=1, max_length=100, description="A name, nickname or ticker.")],
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, Reply]:
        """Find the symbols that a company, fund, index, coin or commodity goes by, best match first, as `listings`.

        Use it first when you have a name and no symbol. It gives no figures: for a price use get_quote.
        """
        return await answer(as_of, detail, lambda call: tasks.search(call, query))

    @tool
    async def get_facts(
        symbols: Symbols,
        metrics: AllMetrics,
        period: Period | None = None,
        benchmark: Benchmark = None,
        amount: Amount = None,
        currency: Currency = None,
        dividends: Dividends = True,
        as_of: AsOf = None,
        detail: Level = "compact",
        convert_to: ConvertTo = None,
    ) -> Annotated[CallToolResult, Reply]:
        """Any metrics of the catalogue, for each symbol on its own.

        Use it for a few particular figures. With no period, a one-day metric is the latest and a window is one year.
        Not for ranking symbols: compare_performance gives them one shared window.
        """
        return await answer(
            as_of,
            detail,
            lambda call: tasks.facts(call, symbols, metrics, period, terms(benchmark, amount, currency, dividends)),
            convert_to,
        )

    @tool
    async def get_quote(
        symbols: Symbols,
        date: Annotated[
            date | None, Field(description="The last close on or before this day. By default the latest.")
        ] = None,
        as_of: AsOf = None,
        detail: Level = "compact",
        convert_to: ConvertTo = None,
    ) -> Annotated[CallToolResult, Reply]:
        """The close, the day's change, range and volume, now or on a date; in a session, the latest trade too.

        Prices count the splits up to as_of, and close_as_traded is added where one lies between. Not for a run of
        prices (get_price_history) or for returns (compare_performance).
        """
        return await answer(as_of, detail, lambda call: tasks.quote(call, symbols, date), convert_to)

    @tool
    async def get_price_history(
        symbols: Symbols,
        period: Period = DEFAULT_PERIOD,
        interval: Interval = "daily",
        as_facts: Annotated[
            list[Column] | None, Field(description="With detail=full, columns to give as facts too.")
        ] = None,
        as_of: AsOf = None,
        detail: Level = "compact",
        convert_to: ConvertTo = None,
    ) -> Annotated[CallToolResult, HistoryReply]:
        """Daily, weekly or monthly bars: open, high, low, close, adjusted close and volume.

        Use it when the prices themselves are wanted. Do not work out returns or risk from them: compare_performance
        does that. There are no intraday bars.
        """
        columns = list[str](as_facts or ()) if detail == "full" else []
        return await answer(
            as_of, detail, lambda call: tasks.history(call, symbols, period, interval, columns), convert_to
        )

    @tool
    async def compare_performance(
        symbols: Symbols,
        period: Period = DEFAULT_PERIOD,
        metrics: Metrics | None = None,
        benchmark: Benchmark = None,
        amount: Amount = None,
        currency: Currency = None,
        dividends: Dividends = True,
        as_of: AsOf = None,
        detail: Level = "compact",
        convert_to: ConvertTo = None,
    ) -> Annotated[CallToolResult, Reply]:
        """Return and risk of one or more symbols over one shared window.

        By default: total and price return, CAGR, volatility, drawdown with its dates, Sharpe, Sortino, beta,
        correlation, high, low, average, best and worst day, and what `amount` became. Against a price index, judge by
        price_return. A first_day or last_day fact means that short data cut the window. Not for one day's price
        (get_quote) or a picture (plot_chart).
        """
        return await answer(
            as_of,
            detail,
            lambda call: tasks.performance(
                call, symbols, period, metrics, terms(benchmark, amount, currency, dividends)
            ),
            convert_to,
        )

    @tool
    async def plot_chart(
        symbols: Symbols,
        period: Period = DEFAULT_PERIOD,
        kind: ChartKind | Literal["candlestick", "correlation"] = "normalized",
        dividends: Dividends = True,
        as_of: AsOf = None,
        detail: Level = "compact",
        convert_to: ConvertTo = None,
    ) -> Annotated[CallToolResult, ChartReply]:
        """A PNG of price, normalized return (start = 100), cumulative return, drawdown, candles or correlations.

        It returns the image and writes no file. Do not read figures off it: use compare_performance. For candles
        with indicators of your choice use get_technicals.
        """
        return await answer(as_of, detail, lambda call: _plot(call, symbols, period, kind, dividends), convert_to)


def _plot(
    call: Call,
    written: list[str],
    period: str,
    kind: ChartKind | Literal["candlestick", "correlation"],
    dividends: bool,
) -> ChartReply:
    window = periods.resolve(period, call.as_of)
    if periods.is_day(period):
        raise InvalidRequest("bad_period", f"{period} is one day, and a chart needs a window, such as last_6_months.")
    if (kind == "candlestick" and len(written) > 1) or (kind == "correlation" and len(written) < 2):
        raise InvalidRequest("bad_chart", "Candlesticks take one symbol, and correlations two or more.")
    histories, days = call.shared(call.histories(written), window)
    if not days:
        return call.reply(ChartReply)
    if kind == "candlestick":
        chart = technicals.candlesticks(call, histories[0], period, [])
    else:
        chart = (
            charts.heat_map(call, histories, days)
            if kind == "correlation"
            else charts.line_chart(call, histories, days, kind, dividends)
        )
    reply = call.reply(ChartReply)
    reply.chart = chart
    return reply
