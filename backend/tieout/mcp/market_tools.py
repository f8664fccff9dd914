"""The tools for indicators, events, peers, portfolios and screens."""

from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from tieout.domain.limits import MAX_HOLDINGS
from tieout.domain.periods import DEFAULT_PERIOD
from tieout.domain.replies import AnalysisReply, PeersReply, ScreenReply
from tieout.domain.request import Condition, Holding, Rank, Rebalancing
from tieout.domain.symbols import canonical_symbol
from tieout.engine import events, portfolio, screen, sets, technicals
from tieout.engine import peers as peer_tasks
from tieout.engine.company.periods import checked_as_one
from tieout.engine.inputs import Terms
from tieout.engine.market import Call
from tieout.mcp.answering import Answer, Register
from tieout.mcp.arguments import (
    Amount,
    AsOf,
    Benchmark,
    ConvertTo,
    Currency,
    Dividends,
    Drawn,
    Level,
    Metrics,
    Period,
    Symbols,
    names_of,
    terms,
)
from tieout.mcp.results import MOST_FACTS

MOST_DATED = 600  # of a kind, over all the symbols: each is a fact to be made and sent
Excluded = Annotated[list[str] | None, Field(max_length=MAX_HOLDINGS, description="Symbols to leave out.")]


def register(tool: Register, answer: Answer) -> None:
    @tool
    async def get_technicals(
        symbols: Symbols,
        metrics: Annotated[Metrics, Field(description=f"N is any length. Any of: {names_of('technicals')}.")]
        | None = None,
        period: Annotated[
            Period, Field(description="Figures are of its last day, as in on:2024-01-15. By default the latest.")
        ]
        | None = None,
        chart: Drawn = False,
        convert_to: ConvertTo = None,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, AnalysisReply]:
        """Indicators on daily closes, now or on a date, with a candlestick chart if asked.

        By default: RSI, moving averages, MACD, Bollinger bands, ATR, average volume, distance from the 52-week high
        and low, and the nearest swing low and high as support and resistance. They describe, and are no signals. Not
        for dating a cross (get_events) or filtering many symbols (screen_symbols).
        """
        return await answer(
            as_of, detail, lambda call: technicals.technicals(call, symbols, metrics, period, chart), convert_to
        )

    @tool
    async def get_events(
        symbols: Symbols,
        period: Period = DEFAULT_PERIOD,
        kinds: Annotated[
            list[str] | None, Field(max_length=20, description=f"Any of: {', '.join(events.KINDS)}.")
        ] = None,
        at_least: Annotated[
            float | None,
            Field(
                gt=0,
                lt=1000,
                description="The smallest gap, large_rise or large_fall (0.05), or multiple of volume (3).",
            ),
        ] = None,
        averages: Annotated[
            list[Annotated[int, Field(ge=1, le=9999)]],
            Field(
                min_length=2,
                max_length=2,
                description="The two lengths of an upward_cross or downward_cross; 1 is the close.",
            ),
        ] = [50, 200],  # noqa: B006 - never changed
        latest: Annotated[
            int, Field(ge=1, le=300, description="How many of each kind to date. Counts cover them all.")
        ] = 300,
        chart: Drawn = False,
        convert_to: ConvertTo = None,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, AnalysisReply]:
        """Gaps, return and volume spikes, new 52-week highs and lows, crosses, splits and dividends, counted and dated.

        Each event is a fact whose metric is its kind and whose `end` is its day. With "dividend" among `kinds` come
        the trailing yield, growth, yearly sums and the next ex-date too. It does not say why anything happened, and
        for indicators' levels use get_technicals.
        """
        latest = min(latest, (MOST_DATED if detail == "full" else MOST_FACTS // 4) // len(symbols))
        asked = Terms(at_least=at_least, averages=(min(averages), max(averages)))
        return await answer(
            as_of, detail, lambda call: events.events(call, symbols, period, kinds, asked, latest, chart), convert_to
        )

    @tool
    async def compare_peers(
        symbols: Annotated[Symbols, Field(max_length=5, description="Each is set beside its own peers.")],
        peers: Annotated[Symbols, Field(description="Your own list, in place of the rule's.")] | None = None,
        exclude: Excluded = None,
        period: Period = DEFAULT_PERIOD,
        metrics: Metrics | None = None,
        benchmark: Benchmark = None,
        dividends: Dividends = True,
        chart: Drawn = False,
        convert_to: ConvertTo = None,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, PeersReply]:
        """A company beside its peers, chosen by rule: same industry, nearest in size, one listing an issuer.

        `groups` says why each is in. Facts give each one's figures and correlation with the subject, the subject's
        peer_rank, and the median under the symbol SUBJECT:PEERS. Do not pick peers yourself. For symbols that are
        simply to be compared use compare_performance.
        """
        return await answer(
            as_of,
            detail,
            lambda call: peer_tasks.compare(
                call, symbols, peers, exclude or [], period, metrics, terms(benchmark, None, None, dividends), chart
            ),
            convert_to,
        )

    @tool
    async def analyze_portfolio(
        holdings: Annotated[list[Holding], Field(min_length=1, max_length=MAX_HOLDINGS)],
        period: Period = DEFAULT_PERIOD,
        rebalancing: Annotated[Rebalancing | None, Field(description="By default, buy and hold.")] = None,
        cash_weight: Annotated[float, Field(ge=0, lt=1, description="A fraction kept uninvested, at no interest.")] = 0,
        metrics: Annotated[Metrics, Field(description="Further ones of compare_performance's, or portfolio_yield.")]
        | None = None,
        benchmark: Benchmark = None,
        amount: Amount = None,
        currency: Currency = None,
        dividends: Dividends = True,
        chart: Drawn = False,
        convert_to: ConvertTo = None,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, AnalysisReply]:
        """Holdings taken together: return and risk against a benchmark, under the symbol PORTFOLIO.

        Also each holding's weight and share of return and of risk, concentration, sector mix and correlations.
        Mixed currencies are converted to one. It proposes no weights. To set symbols side by side use
        compare_performance.
        """
        return await answer(
            as_of,
            detail,
            lambda call: portfolio.analyze(
                call,
                holdings,
                period,
                metrics,
                terms(benchmark, amount, currency, dividends),
                rebalancing,
                cash_weight,
                chart,
            ),
            convert_to,
        )

    @tool
    async def screen_symbols(
        symbols: Annotated[
            list[str] | None, Field(max_length=MAX_HOLDINGS, description="By default, the whole data folder.")
        ] = None,
        where: Annotated[
            list[Condition] | None, Field(max_length=10, description="All must hold, unless `any_of`.")
        ] = None,
        any_of: bool = False,
        exclude: Excluded = None,
        metrics: Annotated[Metrics, Field(description="To give too. The first orders the result.")] | None = None,
        rank: Annotated[Rank | None, Field(description="Which end comes first.")] = None,
        top: Annotated[int | None, Field(ge=1, description="How many to keep.")] = None,
        period: Period | None = None,
        stocks_only: Annotated[
            bool, Field(description="Of a data folder, leave out funds, indices and coins.")
        ] = False,
        benchmark: Benchmark = None,
        dividends: Dividends = True,
        chart: Drawn = False,
        convert_to: ConvertTo = None,
        fiscal_period: Annotated[
            str | None, Field(max_length=60, description="Of filed figures: FY2024, FY2025-Q2 or last_1_years.")
        ] = None,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, ScreenReply]:
        """Which of a set of symbols meet conditions, or rank first, on any metrics that get_facts lists.

        `passed` holds them in order. A symbol whose data falls short is in `withheld`, and shortens no window. It
        cannot search the whole market. For a few symbols over one shared window use compare_performance.
        """

        def work(call: Call) -> ScreenReply:
            unwanted = set(map(canonical_symbol, exclude or ()))
            among = [
                each
                for each in symbols or sets.named(call, "stocks" if stocks_only else "symbols")
                if each.upper() not in unwanted
            ]
            asked = screen.Screen(
                symbols=among,
                is_a_folder=not symbols,
                where=where or [],
                any_of=any_of,
                metrics=metrics or [],
                rank=rank,
                top=top,
                period=period,
                fiscal_period=checked_as_one(fiscal_period) if fiscal_period else None,
                terms=terms(benchmark, None, None, dividends),
            )
            return screen.screen(call, asked, chart)

        return await answer(as_of, detail, work, convert_to)
