"""Fills in the details that an answer needs, and owns up to whatever in the question went unused."""

import re
from typing import cast

from tieout.domain import catalogue
from tieout.domain.catalogue import RETURNS
from tieout.domain.display import listed
from tieout.domain.periods import LATEST, is_day, resolve
from tieout.domain.request import AnalysisRequest, ChartChoice, Holding, Interval
from tieout.english import countries, industries
from tieout.english.directory import listing_of
from tieout.english.spans import Figure, When
from tieout.planner import company, comparisons, indicators, portfolios, screens, sums, windows
from tieout.planner.measures import find_metrics
from tieout.planner.question import Question
from tieout.planner.settle import set_periods
from tieout.planner.subjects import THE_MARKET, Subjects
from tieout.planner.topics import PRICE_TOPICS

IGNORED = "The answer takes no account of"
_FROM_DAILY_RETURNS = frozenset({"annualized_volatility", "beta", "correlation", "sharpe_ratio", "sortino_ratio"})
_COUNTS_DAYS = re.compile(
    r"\bhow many (?:\w+ )?(?:days|times|sessions|weeks|months)\b|\bwhen did\b.{0,40}\b(?:first|last)\b"
    r"|\b(?:\d\d?|two|three|five|ten) (?:best|worst|biggest) (?:\w+ )?days\b",
    re.I,
)


def add_details(request: AnalysisRequest, question: Question, subjects: Subjects) -> None:
    company.add_periods(request, question)
    used = _add_sums(request, question, subjects)
    is_a_named_screen = len(request.tickers) > 2 and screens.picks_some(question) and "portfolio" not in request.topics
    if is_a_named_screen and not request.benchmark and question.has("better", "worse"):
        request.benchmark = portfolios.benchmark_among(question, subjects)
    request.metrics = find_metrics(request, question)
    used += company.add_company(request, question)
    used += indicators.add_indicators(request, question)
    indicators.add_dividends(request, question)
    comparisons.add_rank(request, question)
    used += comparisons.add_threshold(request, question)
    request.benchmark = request.benchmark or benchmark_of(request, question, subjects)
    used += indicators.add_events(request, question)
    used += portfolios.add_portfolio(request, question, subjects)
    used += screens.add_screen(request, question)
    indicators.add_peers(request, question)
    if not request.periods and indicators.whole_history(request, question):
        set_periods(request, ["max"])
    request.chart, request.interval = _chart(request, question), _interval(request, question)
    request.dividends = not question.has("without_dividends") or question.has("with_dividends")
    _add_currency(request, question)
    request.excluded = subjects.excluded if request.screen or "peers" in request.topics else []
    is_of_now = LATEST in [span.period for span in question.reading.all(When)] or re.search(
        r"\bcurrent(?:ly)?\b", question.text, re.I
    )
    is_past = all(resolve(period, question.today).end < question.today for period in request.periods)
    request.and_now = bool(is_of_now and request.periods and is_past and set(request.topics) - {"quote", "performance"})
    if question.has("why") and (move := question.first("rose", "fell")):
        request.premise = "rose" if "rose" in move.cues else "fell"
    if set(request.topics) <= {*PRICE_TOPICS, "peers", "dividends", "fundamentals", "valuation", "macro"}:
        _own_up(request, question, used)
    request.yes_or_no = comparisons.wants_yes_or_no(request, question)


def _add_currency(request: AnalysisRequest, question: Question) -> None:
    terms = [
        term
        for term in question.terms
        if question.words_before(term) in ("in", "to", "into")
        or question.words_after(term) in ("investor", "return", "returns")
    ]
    named = list(
        dict.fromkeys(
            cue.removeprefix("currency:") for term in terms for cue in term.cues if cue.startswith("currency:")
        )
    )
    request.currency = next(iter(named), None)
    request.unsupported += ["figures in two currencies at once"] * (len(named) > 1)


def _add_sums(request: AnalysisRequest, question: Question, subjects: Subjects) -> list[Figure]:
    sizes, used = sums.holdings(question, subjects)
    total = sum(sizes.values())
    in_money = bool(used) and used[0].unit != "percent" and total > 1.5
    request.weights = {symbol: round(size / (total if in_money else 1), 10) for symbol, size in sizes.items()}
    if not sizes and "portfolio" in request.topics and question.has("equal") and request.tickers:
        request.holdings = [Holding(symbol=each.symbol) for each in request.holdings]
        request.weights = {symbol: 1 / len(request.tickers) for symbol in request.tickers}
    if in_money:
        request.amount, request.amount_currency = total, used[0].currency
    elif {"performance", "portfolio"} & set(request.topics) and (figure := sums.sum_invested(question)):
        used.append(figure)
        if sums.is_repeated(question, figure):
            request.unsupported.append("regular purchases")
        elif not question.has("other_measure"):
            in_pence = figure.currency == "GBp"
            request.amount = sums.value_of(question, figure) / (100 if in_pence else 1)
            request.amount_currency = "GBP" if in_pence else figure.currency
    return used


def _own_up(request: AnalysisRequest, question: Question, used: list[Figure]) -> None:
    for cue in ("other_measure", "real_terms"):
        request.unsupported += [f'"{question.said(term)}"' for term in question.with_cue(cue)[:3]]
    if re.match(r"short\b(?! interest| term|-)", question.text, re.I):
        request.unsupported.append("short positions")
    if re.search(r"\bdaily returns\b", question.text, re.I) and set(request.metrics) <= RETURNS:
        request.unsupported.append("lists of daily returns")
    if (
        _COUNTS_DAYS.search(question.text)
        and not request.unsupported
        and not {"events", "dividends"} & set(request.topics)
    ):
        request.unsupported.append("counts, lists or first occurrences of days")
    figures = [question.said(figure) for figure in question.reading.all(Figure) if figure not in used]
    a_class = industries.class_named(question.text) if request.screen or "peers" in request.topics else None
    taken = [
        *([a_class[0]] if a_class else ()),
        *(match for match, _ in (countries.find(question.text) if request.countries else ())),
        *(windows.ONE_BEFORE.finditer(question.text) if _has_the_one_before(request, question) else ()),
    ]
    words = [
        word.text
        for word in question.unknown_words()
        if not any(match.start() <= word.start < match.end() for match in taken)
        and not (word.low in company.FILLER and {"fundamentals", "valuation", "macro"} & set(request.topics))
    ]
    request.ignored = list(dict.fromkeys([*figures, *words]))[:12]
    if request.ignored:
        request.notes.append(f"""{IGNORED} {listed([f'"{each[:30]}"' for each in request.ignored], "or")}.""")
    if question.has("why") and "fundamentals" in request.topics:
        request.notes.append("The statements give figures and no causes. Ask what the company's 10-K says about it.")
    if question.has("adjusted"):
        request.notes.append(
            "Prices here are closes adjusted for splits, not for dividends; total returns count the dividends."
        )
    if question.has("rebalance"):
        return
    if question.has("weekly", "monthly") and _FROM_DAILY_RETURNS & set(request.metrics) and len(request.periods) < 2:
        request.notes.append("Risk figures here come from daily returns, not from weekly or monthly ones.")
    if (
        question.has("chart")
        and question.has("other_chart", "weekly", "monthly")
        and PRICE_TOPICS & set(request.topics)
        and not request.screen
    ):
        request.notes.append(
            "Charts are lines of price, return or drawdown, candles, or heat maps; the kind asked for is not drawn."
        )


def _has_the_one_before(request: AnalysisRequest, question: Question) -> bool:
    return bool(windows.counted_back_from(question)) and 2 in (len(request.periods), len(request.fiscal_periods))


def benchmark_of(request: AnalysisRequest, question: Question, subjects: Subjects) -> str | None:
    relative = [name for name in request.metrics if catalogue.metric(name).relative]
    if not relative or len(request.tickers) < 2 or "portfolio" in request.topics or request.from_holdings:
        return None
    last = request.tickers[-1]
    if "excess_return" in relative or (len(request.tickers) == 2 and "beta" not in relative):
        return last
    leads = ("against", "to") if "beta" in relative else ("against", "to", "with")
    for mention in subjects.mentions:
        word = question.words_before(mention, 2).removesuffix(" the").rpartition(" ")[2]
        if word in leads and mention.symbol in request.tickers and "compare" not in question.text.lower():
            return mention.symbol
    is_broad = last == THE_MARKET or listing_of(last).kind in ("index", "fund")
    return last if "beta" in relative and is_broad else None


def _chart(request: AnalysisRequest, question: Question) -> ChartChoice | None:
    named = {
        "no_chart": "none",
        "candlestick": "candlestick",
        "heat_map": "correlation",
        "normalized": "normalized",
        "cumulative": "cumulative_return",
    }
    if kind := next((kind for cue, kind in named.items() if question.has(cue)), None):
        return cast(ChartChoice, kind)
    if not question.has("chart"):
        return None
    if "volume" in request.metrics and len(request.tickers) == 1:
        return "candlestick"
    if "max_drawdown" in request.metrics and not question.has("risk"):
        return "drawdown"
    if {*RETURNS, "invested_value"} & set(request.metrics):
        return "cumulative_return"
    priced = "close" in request.metrics or re.search(r"\bprices?\b", question.text, re.I)
    return "price" if priced or len(request.tickers) == 1 else "normalized"


def _interval(request: AnalysisRequest, question: Question) -> Interval | None:
    """Set where a table of prices is wanted."""
    if (
        "performance" not in request.topics
        or request.screen
        or len(request.periods) > 1
        or any(map(is_day, request.periods))
    ):
        return None
    stated = next((cue for cue in ("weekly", "monthly", "daily") if question.has(cue)), None)
    statistics = {name for name in request.metrics if catalogue.metric(name).topic == "performance"}
    of_prices = not request.metrics or {"close", "open", "volume"} & set(request.metrics)
    tabled = question.has("table") or (stated and not question.has("chart"))
    return (
        cast(Interval, stated or "daily")
        if of_prices and tabled and statistics <= {"average_volume", "total_return"}
        else None
    )
