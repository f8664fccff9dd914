"""The details that an answer needs: metrics, ranking, sums, weights, thresholds, chart and table."""

import re
from typing import cast

from tieout.domain import catalogue
from tieout.domain.periods import is_day
from tieout.domain.request import AnalysisRequest, ChartChoice, Interval
from tieout.language.directory import listing_of
from tieout.language.spans import Figure, Mention, Term
from tieout.pipeline.planning.question import Question
from tieout.pipeline.planning.subjects import THE_MARKET, Subjects

_ON_A_DAY = {
    "high": "day_high",
    "low": "day_low",
    "intraday_high": "day_high",
    "intraday_low": "day_low",
    "price_return": "day_return",
    "total_return": "day_return",
}
_EXTREMES = {"highest": "high", "maximum": "high", "max": "high", "lowest": "low", "minimum": "low", "min": "low"}
_YES_OR_NO = re.compile(r"(?:(?:so|ok|and|but|hey),? )?(?:did|does|do|has|have|had|is|are|was|were)\b(?! you\b)", re.I)
_TO_ITS_HOLDING = re.compile(r" ?(?:(?:is |invested |was )?(?:in|into|of|to|on) )?(?:the )?", re.I)
_FROM_ITS_HOLDING = re.compile(r" ?(?:[:(=-] ?|at |is )?", re.I)


def holdings(question: Question, subjects: Subjects) -> tuple[dict[str, float], list[Figure]]:
    """Each holding's stated percentage or sum, and the figures that gave them."""
    mentions = subjects.mentions
    for side, gap_form in ((question.before, _TO_ITS_HOLDING), (question.after, _FROM_ITS_HOLDING)):
        beside = [side(mention) for mention in mentions]
        figures = {
            mention.symbol: span
            for mention, (span, gap) in zip(mentions, beside, strict=True)
            if isinstance(span, Figure)
            and span.unit in ("percent", "money")
            and span.value > 0
            and gap_form.fullmatch(gap)
        }
        if len(figures) > 1 and len({figure.unit for figure in figures.values()}) == 1:
            return {symbol: figure.value for symbol, figure in figures.items()}, list(figures.values())
    ratio = re.search(r"\b\d\d?(?:/\d\d?){1,9}\b", question.text)
    parts = [int(part) for part in ratio[0].split("/")] if ratio else []
    if ratio and sum(parts) == 100 and len(parts) == len(subjects.symbols):
        used = [figure for figure in question.reading.all(Figure) if ratio.start() <= figure.start < ratio.end()]
        return {symbol: part / 100 for symbol, part in zip(subjects.symbols, parts, strict=True)}, used
    return {}, []


def sum_invested(question: Question) -> Figure | None:
    for figure in question.reading.all(Figure):
        before, _ = question.before(figure)
        is_a_level = isinstance(before, Term) and bool(before.cues & {"above", "below"})
        following = question.words_after(figure)
        placed = following in ("in", "into", "invested", "investment") and (
            figure.unit == "money" or figure.value >= 100
        )
        a_sum = figure.unit == "money" or (figure.unit == "plain" and figure.value >= 100)
        per_share = following in ("shares", "share") or question.words_before(figure) == "at"
        if (
            a_sum
            and 0 < figure.value < 1e15
            and not is_a_level
            and not per_share
            and (placed or question.has("invest"))
        ):
            return figure
    return None


def add_details(request: AnalysisRequest, question: Question, subjects: Subjects) -> None:
    sizes, used = holdings(question, subjects)
    topics = set(request.topics)
    if sizes:
        total = sum(sizes.values())
        in_money = used[0].unit == "money"
        request.weights = {
            symbol: round(size / total, 10) if in_money else round(size, 10) for symbol, size in sizes.items()
        }
        request.amount, request.amount_currency = (total, used[0].currency) if in_money else (None, None)
    elif "portfolio" in topics and question.has("equal"):
        request.weights = dict.fromkeys(request.tickers, 1 / max(len(request.tickers), 1))
    if not request.amount and topics & {"performance", "portfolio"} and (figure := sum_invested(question)):
        request.amount, request.amount_currency = figure.value, "GBP" if figure.currency == "GBp" else figure.currency
        request.amount /= 100 if figure.currency == "GBp" else 1
        used.append(figure)
    request.metrics = _metrics(request, question)
    _add_rank(request, question)
    used += _add_threshold(request, question)
    request.benchmark = benchmark_of(request, question, subjects)
    request.chart = _chart(request, question)
    request.interval = _interval(request, question)
    request.currency = next(
        (
            cue[9:]
            for term in question.terms
            for cue in term.cues
            if cue.startswith("currency:") and question.words_before(term) in ("in", "to", "into")
        ),
        None,
    )
    if question.has("why") and (move := question.first("rose", "fell")):
        request.premise = "rose" if "rose" in move.cues else "fell"
    if topics <= {"quote", "performance"}:
        unused = [question.said(figure) for figure in question.reading.all(Figure) if figure not in used]
        request.notes += [f'The number "{said}" in the question was not used.' for said in unused[:3]]
        if question.has("adjusted"):
            request.notes.append(
                "Prices here are closes adjusted for splits, not for dividends; total returns count the dividends."
            )


def _metrics(request: AnalysisRequest, question: Question) -> list[str]:
    found: list[str] = []
    a_return = "price_return" if question.has("without_dividends") else "total_return"
    for term in question.terms:
        if term.metric and term.lengths:
            found += [f"{term.metric}_{length}" for length in term.lengths]
        elif term.metric:
            length = catalogue.metric(term.metric).default_length
            found.append(f"{term.metric}_{length}" if length else term.metric)
        elif "performance" in request.topics or "portfolio" in request.topics:
            found += _implied(term, question, request, a_return)
    found = [name for name in found if name not in ("amount_invested", "invested_value", "risk_free_rate")]
    if "performance" not in request.topics and "portfolio" not in request.topics:
        on_a_day = "quote" in request.topics and not question.has("fifty_two_weeks", "all_time")
        found += ["day_return"] if on_a_day and question.has("rose", "fell", "returns", "better", "worse") else []
        found = [_ON_A_DAY.get(name, name) if on_a_day else name for name in found]
        return list(dict.fromkeys(name for name in found if catalogue.metric(name).topic != "performance"))
    return list(dict.fromkeys(_refined(found, question, request)))


def _implied(term: Term, question: Question, request: AnalysisRequest, a_return: str) -> list[str]:
    """The metrics that a phrase stands for without naming them."""
    said, alone = question.said(term).lower(), len(request.tickers) == 1 and len(request.periods) <= 1
    named = set(question.metrics) - {"close", "high", "low"}
    if "best_and_worst" in term.cues:
        return ["best_day", "worst_day"]
    if "range" in term.cues:
        return ["high", "low"]
    if term.cues & {"risk"} and not named & {"sharpe_ratio", "sortino_ratio"}:
        return [a_return] * ("returns" in term.cues) + ["annualized_volatility", "max_drawdown"]
    if term.cues & {"returns", "with_dividends", "without_dividends"}:
        return (
            []
            if named & {"correlation", "beta", "sharpe_ratio"}
            else [{"with_dividends": "total_return"}.get(min(term.cues), a_return)]
        )
    if (
        said in _EXTREMES
        and not named
        and not question.has("returns", "rose", "fell", "risk")
        and (alone or "close" in question.metrics or {"high", "low"} & set(question.metrics))
    ):
        return [_EXTREMES[said]]
    after, gap = question.after(term)
    if (
        term.cues & {"more", "worse", "better"}
        and alone
        and not named
        and said.endswith(("est", "worst", "max", "maximum"))
    ):
        daily = re.search(r"\b(?:day|daily|session)\b", question.text[term.end : term.end + 40], re.I)
        if question.has("fell") and (daily or (isinstance(after, Term) and "fell" in after.cues and len(gap) < 12)):
            return ["worst_day" if daily else "max_drawdown"]
        if daily and question.has("rose", "returns"):
            return ["worst_day" if "worse" in term.cues else "best_day"]
    return []


def _refined(found: list[str], question: Question, request: AnalysisRequest) -> list[str]:
    """Words that together mean another metric than each does alone."""
    if question.has("mean"):
        averages = {"close": "average_close", "volume": "average_volume"}
        averages["total_return"] = "average_daily_return" if question.has("daily") else "cagr"
        found = [averages.get(name, name) for name in found] or ["average_close"]
        found = sorted(found, key=lambda name: name != "average_close") if "close_variance" in found else found
    if "high" in found and re.search(
        r"\bhow (?:far|much|close)\b.*\b(?:from|off|below|under|to)\b", question.text[:300], re.I
    ):
        found = ["below_high", *found]
    if question.has("fifty_two_weeks") and re.search(r"high\W+(?:and |& )?low", question.text, re.I):
        found = [*found, "low"]
    if "drawdown_recovery_date" in found:
        found = ["max_drawdown" if name == "drawdown_recovery_date" else name for name in found]
    if "volume" in found and "quote" not in request.topics:
        found = ["average_volume", *found]
    if "open" in found and "close" not in found and not question.has("table") and "quote" not in request.topics:
        found = [*found, "close"]
    if question.has("gap") and len(request.tickers) == 2 and set(found) <= {"total_return", "price_return", "close"}:
        found = [*(found or ["total_return"]), "excess_return"]
    if (
        "close" in found
        and question.has("rose", "fell", "hint:performance")
        and not question.has("table", "chart")
        and len(found) == 1
    ):
        found = ["price_return"]
    if question.has("ohlc"):
        found = [*found, "open", "day_high", "day_low", "close", "volume"]
    moved = question.first("rose", "fell") or next(
        (
            term
            for term in question.with_cue("hint:performance")
            if question.said(term).lower().startswith(("perform", "do", "fare"))
        ),
        None,
    )
    windowed = [name for name in found if catalogue.metric(name).topic == "performance"]
    asks_both = (
        moved
        and re.search(r"\band\b|[,?] ", question.text[moved.end :])
        and moved.start < min((term.start for term in question.terms if term.metric), default=0)
    )
    if windowed and asks_both and not {"total_return", "price_return"} & set(found):
        found = ["total_return", *found]
    return ["invested_value", *found] if request.amount else found


def _add_rank(request: AnalysisRequest, question: Question) -> None:
    cues = [term for term in question.terms if term.cues & {"more", "less", "better", "worse"} and not term.metric]
    cues = [
        term
        for term in cues
        if question.said(term).lower() not in _EXTREMES or not {"high", "low"} & set(request.metrics)
    ]
    if not cues or (len(request.tickers) < 2 and len(request.periods) < 2):
        return
    term = cues[0]
    # The metric that the comparing word stands beside leads the answer.
    after, gap = question.after(term)
    lead = (
        after.metric
        if isinstance(after, Term) and gap == " "
        else "annualized_volatility"
        if "risk" in term.cues
        else None
    )
    if lead in request.metrics:
        request.metrics = list(dict.fromkeys([lead or "", *request.metrics]))
    metric = catalogue.metric(request.metrics[0] if request.metrics else "total_return")
    higher = "more" in term.cues
    if term.cues & {"better", "worse"}:
        higher = ("better" in term.cues) == (metric.better == "highest")
    elif (metric.signed and question.has("fell") and not question.has("rose")) or (
        question.words_after(term) == "stable"
    ):
        higher = not higher
    request.rank = "highest" if higher else "lowest"
    either = re.search(r"\bor\b", question.text, re.I)
    request.yes_or_no = (
        bool(_YES_OR_NO.match(question.text))
        and not either
        and len(request.tickers) * max(len(request.periods), 1) == 2
    )


def _add_threshold(request: AnalysisRequest, question: Question) -> list[Figure]:
    for figure in question.reading.all(Figure):
        before, gap = question.before(figure)
        if not (isinstance(before, Term) and before.cues & {"above", "below"} and gap == " ") or question.has("why"):
            continue
        above, value = "above" in before.cues, figure.value
        rate = figure.unit == "percent"
        fits = [name for name in request.metrics if (catalogue.metric(name).unit == "fraction") == rate]
        quoted = "performance" not in request.topics
        if not fits and not set(request.topics) & {"quote", "performance"}:
            continue
        default = (
            ("day_return" if quoted else "total_return") if rate else "close" if quoted else "high" if above else "low"
        )
        lead = fits[0] if fits and (quoted or fits[0] != "close") else default
        if catalogue.metric(lead).signed and question.has("fell") and not figure.signed:
            above, value = not above, -value
        request.metrics = list(dict.fromkeys([lead, *request.metrics]))
        request.threshold, request.threshold_side = value, "above" if above else "below"
        request.yes_or_no = len(request.tickers) == 1 and not re.search(
            r"\b(?:or|when|which|how)\b", question.text, re.I
        )
        return [figure]
    # "Is it down today?" asks about a threshold of zero.
    of_a_move = set(request.metrics) <= {"day_return", "total_return", "price_return"} and len(request.topics) == 1
    if (
        of_a_move
        and question.has("rose") != question.has("fell")
        and len(request.tickers) == 1
        and _YES_OR_NO.match(question.text)
    ):
        request.threshold, request.yes_or_no = 0.0, True
        request.threshold_side = "above" if question.has("rose") else "below"
    return []


def benchmark_of(request: AnalysisRequest, question: Question, subjects: Subjects) -> str | None:
    relative = [name for name in request.metrics if catalogue.metric(name).relative]
    if not relative or len(request.tickers) < 2:
        return None
    last = request.tickers[-1]
    mention: Mention | None = next((each for each in reversed(subjects.mentions) if each.symbol == last), None)
    lead = question.words_before(mention, 2).removesuffix(" the").split()[-1:] if mention else []
    is_broad = last == THE_MARKET or listing_of(last).kind in ("index", "fund")
    if "beta" in relative:
        return (
            last
            if is_broad or (lead in (["against"], ["to"]) and not re.search(r"\bcompare", question.text, re.I))
            else None
        )
    return last if len(request.tickers) == 2 or lead in (["against"], ["with"], ["to"]) else None


def _chart(request: AnalysisRequest, question: Question) -> ChartChoice | None:
    if question.has("no_chart"):
        return "none"
    for cue, kind in (
        ("candlestick", "candlestick"),
        ("normalized", "normalized"),
        ("cumulative", "cumulative_return"),
    ):
        if question.has(cue):
            return cast(ChartChoice, kind)
    if not question.has("chart"):
        return None
    if "max_drawdown" in request.metrics and not question.has("risk"):
        return "drawdown"
    if {"total_return", "price_return"} & set(request.metrics):
        return "cumulative_return"
    priced = "close" in request.metrics or re.search(r"\bprices?\b", question.text, re.I)
    return "price" if priced or len(request.tickers) == 1 else "normalized"


def _interval(request: AnalysisRequest, question: Question) -> Interval | None:
    if "performance" not in request.topics or len(request.periods) > 1 or any(map(is_day, request.periods)):
        return None
    stated = next((cue for cue in ("weekly", "monthly", "daily") if question.has(cue)), None)
    prices = {"close", "open", "volume"} & set(request.metrics)
    statistic = any(
        catalogue.metric(name).topic == "performance" and name not in ("average_volume", "total_return")
        for name in request.metrics
    )
    listed = question.has("table") and (prices or not request.metrics)
    if (
        statistic
        or not (listed or (stated and (prices or not request.metrics)))
        or (question.has("chart") and not question.has("table"))
    ):
        return None
    return cast(Interval, stated or "daily")
