"""Each part of an answer is its tool calls and its write-up. The orchestrator knows no more of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

from tieout.domain import catalogue
from tieout.domain.formula import parse, text_of
from tieout.domain.formula.nodes import Call, Each, Measure, Name, Node, When, symbols_in, walk
from tieout.domain.limits import MAX_SYMBOLS
from tieout.domain.replies import CalculationReply
from tieout.domain.request import AnalysisRequest
from tieout.domain.views import View, is_a_view
from tieout.render.text import (
    calculations,
    comps,
    dividends,
    estimates,
    events,
    filings,
    fundamentals,
    guidance,
    macro,
    move,
    news,
    peers,
    performance,
    portfolio,
    quote,
    recap,
    technicals,
    valuation,
)
from tieout.render.text.draft import Draft, Results, ToolCall, given

Handler = tuple[str, Callable[[View], list[ToolCall]], Callable[[View, Results], Draft]]
HANDLERS: dict[str, Handler] = {
    "quote": ("Price", quote.calls, quote.write),
    "performance": ("Performance", performance.calls, performance.write),
    "technicals": ("Technicals", technicals.calls, technicals.write),
    "events": ("Events", events.calls, events.write),
    "dividends": ("Dividends", dividends.calls, dividends.write),
    "peers": ("Peers", peers.calls, peers.write),
    "portfolio": ("Portfolio", portfolio.calls, portfolio.write),
    "statements": ("Statements", fundamentals.calls, fundamentals.write),
    "valuation": ("Valuation", valuation.calls, valuation.write),
    "comps": ("Comps", comps.calls, comps.write),
    "recap": ("The quarter", recap.calls, recap.write),
    "outlook": ("Guidance", guidance.calls, guidance.write_outlook),
    "against_guidance": ("Against guidance", guidance.calls, guidance.write_against),
    "scenarios": ("Valuation", valuation.calls, valuation.write),
    "earnings": ("Earnings", estimates.earnings_calls, estimates.write_earnings),
    "analysts": ("The market's view", estimates.analysts_calls, estimates.write_analysts),
    "filings": ("Filings", filings.calls, filings.write),
    "news": ("News", news.calls, news.write),
    "macro": ("The economy", macro.calls, macro.write),
    "move": ("The move", move.calls, move.write),
}


@dataclass(frozen=True, eq=False)
class Part:
    title: str
    calls: list[ToolCall]
    write: Callable[[Results], Draft]


def parts_of(request: AnalysisRequest) -> list[Part]:
    """In the order of the formulas. All of those that are figures make one part, and one tool call."""
    formulas = list(map(parse, request.formulas))
    figures, parts = [each for each in formulas if not is_a_view(each)], list[Part]()
    for formula in formulas:
        if is_a_view(formula) and cast(Call, formula).function != "brief":
            parts.append(view_part(View.of(cast(Call, formula), request)))
        elif figures and formula is figures[0]:
            background = _background(figures, request) if len(figures) == len(formulas) else None
            parts += [
                _calculation(figures, request, drawn=request.charted and not background),
                *filter(None, [background]),
            ]
    return parts


def view_part(view: View) -> Part:
    title, calls, write = HANDLERS[view.name]
    return Part(title, calls(view), lambda results: write(view, results))


def _calculation(formulas: list[Node], request: AnalysisRequest, drawn: bool) -> Part:
    held = request.tickers[: len({each.symbol for each in request.holdings})]
    arguments = given(formula=list(map(text_of, formulas)), holdings=held, chart=drawn)
    return Part(
        "Calculation",
        [ToolCall("calculate", arguments, CalculationReply)],
        lambda results: calculations.write(cast(CalculationReply, results[0][1])),
    )


def _background(formulas: list[Node], request: AnalysisRequest) -> Part | None:
    """Figures of one window's prices come with its table and chart, and an indicator with its candles."""
    assert request.as_of
    nodes, symbols = [each for formula in formulas for each in walk(formula)], symbols_in(formulas)
    measures = [each for each in nodes if isinstance(each, Measure)]
    topics, periods = {catalogue.metric(each.name).topic for each in measures}, {each.period for each in measures}
    period = next(iter(periods), None)
    is_a_screen = any(
        (isinstance(each, Each) and each.condition) or each in (Name("stocks"), Name("symbols"), Name("holdings"))
        for each in nodes
    )
    if (
        is_a_screen
        or len(periods) != 1
        or not 0 < len(symbols) <= MAX_SYMBOLS
        or any(each.options for each in measures)
    ):
        return None
    if period and not (isinstance(period, When) and not period.period.is_fiscal):
        return None
    windows, names = (
        [period.period] if isinstance(period, When) else [],
        list(dict.fromkeys(each.name for each in measures)),
    )
    if topics == {"performance"} and not any(each.is_day for each in windows):
        name = "performance"
    elif topics - {"quote"} == {"technicals"} and len(symbols) == 1:
        name = "technicals"
    else:
        return None
    view = View(
        name=name,
        as_of=request.as_of,
        tickers=symbols,
        periods=list(windows),
        metrics=names,
        chart=None if request.charted else "none",
    )
    part = view_part(view)
    calls = [replace(each, optional=True) for each in part.calls]
    return Part(
        part.title, calls, lambda results: replace(part.write(results), summary=[], unanswered=None, is_background=True)
    )


def wants_a_brief(request: AnalysisRequest) -> bool:
    return request.outcome == "answer" and "brief" in request.topics and bool(request.tickers) and not request.holdings
