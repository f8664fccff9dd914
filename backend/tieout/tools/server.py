"""The MCP tools and resources. Each tool is a thin typed wrapper: its signature is its schema."""

import json
from collections.abc import Callable
from datetime import date
from typing import Annotated, Any, Literal

import anyio.to_thread
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceError, ResourceNotFoundError, ToolError
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import Field

from tieout import __version__
from tieout.analytics.series import SERIES_URI
from tieout.domain import catalogue
from tieout.domain.errors import InvalidRequest, TieoutError
from tieout.domain.facts import Problem
from tieout.domain.limits import MAX_SYMBOLS
from tieout.domain.periods import DEFAULT_PERIOD, PERIOD_FORMS
from tieout.domain.replies import SOURCE_URI, ChartReply, Detail, HistoryReply, Reply
from tieout.domain.request import ChartKind, Interval
from tieout.domain.symbols import MINOR_CURRENCIES, canonical_symbol
from tieout.sources.base import PriceSource
from tieout.tools import charts, tasks
from tieout.tools.inputs import Terms
from tieout.tools.market import Call, Market
from tieout.tools.results import result

INSTRUCTIONS = (
    "Stock research from daily prices. Every tool returns facts: quote them as given, with their dates, and do no "
    "arithmetic of your own. Pass periods in words and let the server resolve them. A fraction of 0.184 is 18.4%. "
    "Say what a reply withholds or warns of. This is research, not advice."
)

Symbols = Annotated[
    list[str],
    Field(
        min_length=1, max_length=MAX_SYMBOLS, description="Yahoo symbols, such as AAPL, BRK-B, VOD.L, ^GSPC, BTC-USD."
    ),
]
Period = Annotated[str, Field(max_length=60, description=f"One of: {PERIOD_FORMS}.")]
AsOf = Annotated[date | None, Field(description="The cutoff: nothing later is used. By default, today.")]
Level = Annotated[Detail, Field(description="compact stays under 20 kB; full adds provenance and leaves nothing out.")]
Benchmark = Annotated[
    str | None, Field(description="For beta, correlation and excess_return. By default SPY, else ^GSPC.")
]
Amount = Annotated[float | None, Field(gt=0, lt=1e15, description="A sum invested at the window's start.")]
Currency = Annotated[
    str | None, Field(min_length=3, max_length=3, description="The sum's currency; by default the listing's.")
]
Metrics = Annotated[
    list[str], Field(min_length=1, max_length=60, description=f"Any of: {', '.join(catalogue.computed())}.")
]
Dividends = Annotated[bool, Field(description="False leaves them out of CAGR, sums, drawdown, volatility and charts.")]
Column = Literal["open", "high", "low", "close", "volume"]


class _StrictServer(MCPServer):
    """The SDK drops an argument that it does not know, and the call would then answer another question."""

    _arguments: dict[str, list[str]] | None = None

    async def call_tool(self, name: str, arguments: dict[str, Any], *rest: Any, **more: Any) -> Any:
        self._arguments = self._arguments or {
            tool.name: list(tool.input_schema["properties"]) for tool in await self.list_tools()
        }
        if unknown := [each for each in arguments if each not in self._arguments.get(name, arguments)]:
            raise ToolError(f"{name} has no argument {unknown[0]!a:.40}. It takes: {', '.join(self._arguments[name])}.")
        return await super().call_tool(name, arguments, *rest, **more)


def build_server(source: PriceSource, default_as_of: date | None = None) -> MCPServer:
    market = Market(source)
    server = _StrictServer("tieout", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING")
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=source.remote))

    async def answer(as_of: date | None, detail: Detail, work: Callable[[Call], Reply]) -> CallToolResult:
        def run() -> CallToolResult:
            try:
                reply = work(market.call(as_of or default_as_of))
            except TieoutError as error:
                reply = Reply(as_of=as_of or date.today(), errors=[Problem(code=error.code, message=error.message)])
            if isinstance(reply, ChartReply) and reply.chart:
                from tieout.tools import drawing

                return result(reply, detail, drawing.png(reply.chart))
            return result(reply, detail)

        # Abandoned on cancellation, so that a stalled download cannot keep the server from exiting.
        return await anyio.to_thread.run_sync(run, abandon_on_cancel=True)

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
        metrics: Metrics,
        period: Period | None = None,
        benchmark: Benchmark = None,
        amount: Amount = None,
        currency: Currency = None,
        dividends: Dividends = True,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, Reply]:
        """Any metrics of the catalogue, for each symbol on its own.

        Use it for a few particular figures. With no period, a one-day metric is the latest and a window is one year.
        Not for ranking symbols: compare_performance gives them one shared window.
        """
        return await answer(
            as_of,
            detail,
            lambda call: tasks.facts(call, symbols, metrics, period, _terms(benchmark, amount, currency, dividends)),
        )

    @tool
    async def get_quote(
        symbols: Symbols,
        date: Annotated[
            date | None, Field(description="The last close on or before this day. By default the latest.")
        ] = None,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, Reply]:
        """The close, the day's change, range and volume, now or on a date; in a session, the latest trade too.

        Prices count the splits up to as_of, and close_as_traded is added where one lies between. Not for a run of
        prices (get_price_history) or for returns (compare_performance).
        """
        return await answer(as_of, detail, lambda call: tasks.quote(call, symbols, date))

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
    ) -> Annotated[CallToolResult, HistoryReply]:
        """Daily, weekly or monthly bars: open, high, low, close, adjusted close and volume.

        Use it when the prices themselves are wanted. Do not work out returns or risk from them: compare_performance
        does that. There are no intraday bars.
        """
        columns = list[str](as_facts or ()) if detail == "full" else []
        return await answer(as_of, detail, lambda call: tasks.history(call, symbols, period, interval, columns))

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
                call, symbols, period, metrics, _terms(benchmark, amount, currency, dividends)
            ),
        )

    @tool
    async def plot_chart(
        symbols: Symbols,
        period: Period = DEFAULT_PERIOD,
        kind: ChartKind = "normalized",
        dividends: Dividends = True,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, ChartReply]:
        """A PNG line chart of price, normalized return (start = 100), cumulative return or drawdown.

        It returns the image and writes no file. Do not read figures off it: use compare_performance.
        """
        return await answer(as_of, detail, lambda call: charts.chart(call, symbols, period, kind, dividends))

    @server.resource(SERIES_URI, mime_type="application/json")
    def series(digest: str) -> str:
        """The dates and values of a series that a fact or a chart names. It never changes."""
        if found := market.series.get(SERIES_URI.format(digest=digest)):
            return json.dumps(found.to_json())
        raise ResourceNotFoundError("That series is not in memory. Repeat the tool call that named it.")

    @server.resource(SOURCE_URI, mime_type="application/json")
    def data_source() -> str:
        """Where the data comes from, its default cutoff, and the symbols that a data folder holds."""
        try:
            return source.info().model_dump_json(exclude_defaults=True)
        except TieoutError as error:
            raise ResourceError(error.message) from None

    return server


def _terms(benchmark: str | None, amount: float | None, currency: str | None, dividends: bool) -> Terms:
    if currency and (amount is None or currency in MINOR_CURRENCIES or not currency.isalpha()):
        raise InvalidRequest(
            "bad_currency", "`currency` is the code of `amount`, such as USD or GBP. Figures are not converted."
        )
    return Terms(canonical_symbol(benchmark) if benchmark else None, amount, currency and currency.upper(), dividends)
