"""The tools for statements, valuation, estimates, filings, news, moves and macro."""

from datetime import date
from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from tieout.domain import fiscal, periods
from tieout.domain.limits import MAX_QUESTION_CHARACTERS, MAX_SOUGHT, MAX_SYMBOLS, MAX_WINDOWS
from tieout.domain.recaps import MOST_RECAPS, OF_A_QUARTER, Horizon, Piece, RecapReply
from tieout.domain.replies import AnalysisReply, FilingsReply, FinancialsReply, LocationsReply, MoveReply, Reply
from tieout.domain.request import Assumptions, FilingsAction, FilingsAsk, Statement, Which
from tieout.domain.sought import Sought, Source
from tieout.domain.symbols import canonical_symbol
from tieout.engine.company import comps, estimates, filings, macro, moves, news, statements, valuation
from tieout.engine.market import Call
from tieout.mcp.answering import Answer, Register
from tieout.mcp.arguments import AsOf, Benchmark, Drawn, Level, Metrics, Period, Symbols, names_of, terms

FiscalPeriods = Annotated[
    list[Annotated[str, Field(max_length=60)]],
    Field(max_length=MAX_WINDOWS, description=f"Any of: {fiscal.FISCAL_FORMS}."),
]
Words = Annotated[list[Annotated[str, Field(min_length=1, max_length=60)]], Field(max_length=MAX_SYMBOLS)]


def register(tool: Register, answer: Answer) -> None:
    @tool
    async def get_financials(
        symbols: Symbols,
        metrics: Annotated[Metrics, Field(description=f"Any of: {names_of('fundamentals')}.")] | None = None,
        statement: Annotated[list[Statement] | None, Field(description="Whole statements to give.")] = None,
        periods: FiscalPeriods | None = None,
        as_reported: Annotated[
            bool, Field(description="Every line in the company's words, footed. By default, of its latest report.")
        ] = False,
        chart: Drawn = False,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, FinancialsReply]:
        """Filed figures and their ratios, by fiscal year, quarter or trailing twelve months, as known on as_of.

        By default the main figures of the trailing twelve months and the last three years. Years bear the company's
        own names, so quote each fact's dates. For segments use look_up_labels, for ratios to the price
        get_valuation, and for analysts' estimates get_estimates.
        """
        if as_reported:
            from tieout.engine.company.as_reported import as_reported as read

            return await answer(
                as_of, detail, lambda call: read(call, symbols, metrics or [], statement or [], periods or [])
            )
        asked = periods or [fiscal.TRAILING, "last_3_years"]
        return await answer(
            as_of,
            detail,
            lambda call: statements.financials(call, symbols, metrics or [], statement or [], asked, chart),
        )

    @tool
    async def get_valuation(
        symbols: Symbols,
        period: Annotated[
            Period, Field(description="Figures are of its last day, as in on:2024-01-15.")
        ] = periods.LATEST,
        metrics: Annotated[Metrics, Field(description=f"Any of: {names_of('valuation')}.")] | None = None,
        history: Annotated[bool, Field(description="Add each multiple's five-year median, low and high.")] = False,
        dcf: Annotated[
            Assumptions | None, Field(description="Give {} for a DCF and reverse DCF with defaults.")
        ] = None,
        chart: Drawn = False,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, AnalysisReply]:
        """Market cap, enterprise value and multiples on any day, from the filings dated before it; and a DCF.

        A DCF's results are scenarios of stated assumptions, and never targets. What does not apply, such as a P/E on
        a loss, is withheld with its reason. Against peers use compare_peers.
        """
        return await answer(
            as_of, detail, lambda call: valuation.valuation(call, symbols, period, metrics, history, dcf, chart)
        )

    @tool
    async def get_comps(
        symbols: Symbols,
        period: Annotated[Period, Field(description="Figures are of its last day.")] = periods.LATEST,
        metrics: Annotated[Metrics, Field(description="Any of get_valuation's or get_financials'.")] | None = None,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, Reply]:
        """Size, multiples, growth and margins of the companies named, on trailing figures, with each measure's median.

        Banks get their own measures. The medians have the symbol COMPS:PEERS. To have peers chosen use compare_peers.
        """
        return await answer(as_of, detail, lambda call: comps.comps(call, symbols, period, metrics))

    @tool
    async def get_recap(
        symbols: Annotated[Symbols, Field(max_length=MOST_RECAPS)],
        period: Annotated[
            str | None, Field(max_length=60, description="A quarter, such as FY2025-Q2. By default the latest.")
        ] = None,
        include: Annotated[
            list[Piece] | None,
            Field(description='By default all but "mix": the parts and largest customer of the latest report.'),
        ] = None,
        horizon: Annotated[Horizon | None, Field(description="Only guidance for a quarter, or for a year.")] = None,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, RecapReply]:
        """A quarter's results against a year ago, the quarter before and guidance; its parts; management's reasons;
        the new outlook; and the next session's return.

        With "outlook" alone, it gives the newest guidance, or that given for `period`. Attribute guidance and
        quotations to the company. For one figure use calculate.
        """

        def work(call: Call) -> RecapReply:
            from tieout.engine.recap import recaps

            return recaps(call, symbols, period, include or OF_A_QUARTER, horizon)

        return await answer(as_of, detail, work)

    @tool
    async def get_estimates(
        symbols: Symbols,
        parts: Annotated[list[estimates.Part] | None, Field(description="By default all three.")] = None,
        fiscal_periods: Annotated[FiscalPeriods | None, Field(description="Whose report dates to give.")] = None,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, Reply]:
        """Report dates, estimates and surprises; analysts' ratings, changes and targets; holders and short interest.

        Attribute ratings and targets to the analysts. All but past reports' dates are known only for today, so a
        past as_of withholds them. For filed results use get_financials.
        """
        return await answer(
            as_of,
            detail,
            lambda call: estimates.estimates(
                call, symbols, parts or ["earnings", "analysts", "holders"], fiscal_periods or []
            ),
        )

    @tool
    async def get_filings(
        symbols: Symbols,
        action: Annotated[
            FilingsAction | None, Field(description="By default search with a query, section with an item, else list.")
        ] = None,
        forms: Annotated[Words | None, Field(description="Such as 10-K, 10-Q, 8-K, 4 or DEF 14A.")] = None,
        query: Annotated[str | None, Field(max_length=MAX_QUESTION_CHARACTERS, description="Plain words.")] = None,
        item: Annotated[
            str | None, Field(max_length=60, description='Such as 1A, 7, "risk factors" or "md&a".')
        ] = None,
        period: Annotated[Period | None, Field(description="When they were filed.")] = None,
        fiscal_periods: FiscalPeriods | None = None,
        which: Annotated[Which | None, Field(description="By default the newest comes first.")] = None,
        limit: Annotated[int | None, Field(ge=1, le=200)] = None,
        keywords_only: Annotated[bool, Field(description="No search by meaning: quicker, and it finds less.")] = False,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, FilingsReply]:
        """SEC filings: list them, search a 10-K, 10-Q or 20-F, read a section's opening, or compare risk factors.

        Results are `quotations`, exact and with their Item and link. A search that finds nothing does not show that
        the filing is silent. "mention" looks for the query's very words: only a quotation of that kind holds them.
        For figures of the statements use get_financials.
        """
        chosen = action or ("search" if query else "section" if item else "list")
        ask = FilingsAsk(
            action=chosen,
            forms=[form.upper() for form in forms or ()],
            query=query,
            item=item,
            limit=limit,
            which=which,
            keywords_only=keywords_only,
        )
        return await answer(
            as_of, detail, lambda call: filings.filings(call, symbols, ask, period, fiscal_periods or [])
        )

    @tool
    async def get_news(
        symbols: Symbols,
        period: Period = periods.DEFAULT_NEWS_PERIOD,
        about: Annotated[Words | None, Field(description="Words of which a headline is to hold one.")] = None,
        limit: Annotated[int, Field(ge=1, le=50, description="For each symbol.")] = 10,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, Reply]:
        """Dated, linked headlines about each company, newest first, as `quotations`.

        Quote them as headlines: nothing checks that they are true. The feeds reach back three months at most. To set
        them beside a price move use explain_move.
        """
        return await answer(as_of, detail, lambda call: news.news(call, symbols, period, about or [], limit))

    @tool
    async def explain_move(
        symbols: Annotated[Symbols, Field(max_length=1, description="One symbol.")],
        period: Period = "last_5_sessions",
        benchmark: Benchmark = None,
        chart: Drawn = False,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, MoveReply]:
        """Splits a move into market, industry and company-specific parts, beside its days' filings and headlines.

        Check the return first: the move may not be the one assumed. Say that things coincided, and never that one
        caused another. For headlines alone use get_news.
        """
        return await answer(
            as_of,
            detail,
            lambda call: moves.explain(call, symbols[0], period, terms(benchmark, None, None, True), chart),
        )

    @tool
    async def locate_figures(
        symbol: Annotated[str, Field(max_length=20)],
        form: Annotated[str, Field(max_length=12, description="Such as 10-K.")],
        filed: date,
        figures: Annotated[list[Sought], Field(min_length=1, max_length=MAX_SOUGHT)],
        accession: Annotated[str | None, Field(max_length=20)] = None,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, LocationsReply]:
        """Where figures stand in one report: each one's row and headers, or its sentence, and a link to that spot.

        A full fact gives the tag and the form in its formula, and the day in `published`. For the figures
        themselves use get_financials.
        """

        def work(call: Call) -> LocationsReply:
            from tieout.engine.company import locations

            return locations.locate(call, Source(canonical_symbol(symbol), form, filed, accession), figures)

        return await answer(as_of, detail, work)

    @tool
    async def get_macro(
        countries: Annotated[Words | None, Field(description="Names or three-letter codes. By default, USA.")] = None,
        indicators: Annotated[Words | None, Field(description=f"Any of: {', '.join(macro.INDICATORS)}.")] = None,
        period: Annotated[Period | None, Field(description="By default, the last six years.")] = None,
        chart: Drawn = False,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, AnalysisReply]:
        """Yearly growth, inflation, unemployment and bank rates by country, from the World Bank, in today's vintage.

        It has no monthly figures and no policy rates. For Treasury yields use get_quote with ^TNX or ^IRX.
        """
        asked = indicators or macro.INDICATORS[:3]
        return await answer(as_of, detail, lambda call: macro.macro(call, countries or ["USA"], asked, period, chart))
