"""The tools for formulas."""

from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from tieout.domain.limits import MAX_FORMULAS, MAX_HOLDINGS, MAX_PHRASE_CHARACTERS, MAX_PHRASES
from tieout.domain.replies import CalculationReply, LabelsReply
from tieout.domain.symbols import canonical_symbol
from tieout.engine import formulas
from tieout.engine.market import Call
from tieout.mcp.answering import Answer, Register
from tieout.mcp.arguments import AsOf, Drawn, Level

Phrases = Annotated[list[Annotated[str, Field(max_length=MAX_PHRASE_CHARACTERS)]], Field(max_length=MAX_PHRASES)]


def register(tool: Register, answer: Answer) -> None:
    @tool
    async def calculate(
        formula: Annotated[
            str | Annotated[list[str], Field(min_length=1, max_length=MAX_FORMULAS)],
            Field(description="One formula, or a list of them."),
        ],
        holdings: Annotated[
            list[str] | None, Field(max_length=MAX_HOLDINGS, description="The symbols that `holdings` stands for.")
        ] = None,
        chart: Drawn = False,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, CalculationReply]:
        """Works out a formula, in Python's syntax, over any metric that get_facts lists. Each step is a fact.

        Do no arithmetic yourself. Examples:
        share(buybacks(AAPL, FY2025) + dividends_paid(AAPL, FY2025), free_cash_flow(AAPL, FY2025))
        cagr(revenue(NVDA, FY2021), revenue(NVDA, FY2026))
        total_return(MSFT, worst_day_date(AAPL, 2012))
        pe_ratio(max([AAPL, MSFT, "BRK-B"], key=lambda s: growth(revenue(s, ttm))))
        [s for s in [AMD, NVDA] if gross_margin(s) > 0.6 and net_debt(s) < 0]
        mean([net_margin(KO, p) for p in fiscal_years(KO, last_5_years)])
        operating_margin(part(GOOGL, "Google Cloud"), FY2024)
        revenue(AMD, FY2025_Q4) > guidance(revenue(AMD, FY2025_Q4))
        The resource tieout://formulas has the whole language.
        """
        texts = [formula] if isinstance(formula, str) else formula
        return await answer(
            as_of, detail, lambda call: formulas.calculate(call, texts, chart, call.symbols(holdings or []))
        )

    @tool
    async def look_up_labels(
        symbol: Annotated[str, Field(max_length=20)],
        parts: Annotated[Phrases, Field(description='Words that may name a part, such as "China".')] | None = None,
        lines: Annotated[
            Phrases,
            Field(description='Words for a figure, such as "backlog". End an optional one with "?".'),
        ]
        | None = None,
        guidance: Annotated[bool, Field(description="Search what it guides to, and not its results.")] = False,
        as_of: AsOf = None,
        detail: Level = "compact",
    ) -> Annotated[CallToolResult, LabelsReply]:
        """A company's segments, products and regions, and the lines that its latest filings and earnings release
        give under its own words: notes, operating figures, non-GAAP measures. Each comes with its formula,
        for calculate.
        """

        def work(call: Call) -> LabelsReply:
            from tieout.engine.company import labels

            return labels.look_up(call, canonical_symbol(symbol), parts or [], lines or [], guidance)

        return await answer(as_of, detail, work)
