"""What a question compares: which end of a ranking it wants, a level to hold a figure against, a yes or no."""

import re
from typing import Literal

from tieout.domain import catalogue
from tieout.domain.catalogue import RETURNS
from tieout.domain.request import AnalysisRequest
from tieout.english.spans import Figure, Mention, Term, When
from tieout.planner.measures import EXTREMES, a_return, count_compared
from tieout.planner.question import Question

_OPENS_A_YES_OR_NO = re.compile(
    r"(?:(?:so|ok|and|but|hey),? )?(?:did|does|do|has|have|had|is|are|was|were)\b(?! you\b)", re.I
)
_MULTIPLES = {"doubled": 1.0, "tripled": 2.0, "halved": -0.5}


def wants_yes_or_no(request: AnalysisRequest, question: Question) -> bool:
    """Only where every word was read: one that was not could turn the answer round."""
    subjects = count_compared(request)
    if "portfolio" in request.topics:
        subjects = (1 + (request.threshold is None)) * max(len(request.periods), 1)
    if request.threshold is not None:
        is_one_test = subjects == (2 if request.metrics[:1] == ["excess_return"] else 1)
    else:
        is_one_test = bool(request.rank) and subjects == 2
    hedged = question.has("not") or re.search(r"\b(?:or|when|which|how|both|either)\b|\?.*\?", question.text, re.I)
    if "events" in request.topics:
        is_one_test = (
            subjects == 1 and bool(request.periods) and request.period != "max" and not question.has("above", "below")
        )
    is_one_test = is_one_test and not request.screen and not request.unsupported
    return is_one_test and bool(_OPENS_A_YES_OR_NO.match(question.text)) and not hedged and not request.ignored


def add_rank(request: AnalysisRequest, question: Question) -> None:
    terms = [term for term in question.terms if _ranks(term, question, request)]
    if not terms or count_compared(request) < 2:
        return
    order = "".join(
        "c" if isinstance(span, Mention) else "w" for span in question.spans if isinstance(span, Mention | When)
    )
    if order == "cwcw" and len(request.periods) == 2:
        return  # each company over a window of its own: the figures are given, and no winner
    term = terms[0]
    after, gap = question.after(term)
    if len(request.tickers) == 1 and _is_against_a_metric(term, question):
        return  # two figures of one company are given side by side, and no period wins
    # The metric that the comparing word stands beside leads the answer.
    beside = next(iter(term.names or (after.names if isinstance(after, Term) and gap == " " else [])), None)
    lead = beside or ("annualized_volatility" if "risk" in term.cues else None)
    if lead and lead in request.metrics and request.metrics[0] != "below_high":
        request.metrics = list(dict.fromkeys([lead, *request.metrics]))
    metric = catalogue.metric(request.metrics[0] if request.metrics else "total_return")
    higher = "more" in term.cues
    if term.cues & {"better", "worse"}:
        higher = ("better" in term.cues) == (metric.better == "highest")
    elif (metric.signed and question.has("fell") and not question.has("rose")) or question.words_after(
        term
    ) == "stable":
        higher = not higher
    is_passive = isinstance(after, Mention) and gap.strip().lower() in ("by", "by the")
    request.rank = "highest" if higher != is_passive else "lowest"


def _is_against_a_metric(term: Term, question: Question) -> bool:
    """As in "inventory grew faster than revenue"."""
    rival = next((each for each in question.terms if each.start >= term.end and each.metric), None)
    if not rival or not re.search(r"\bthan(?: its)? $", question.text[term.start : rival.start], re.I):
        return False
    return any(each.metric not in (None, rival.metric) for each in question.terms if each.end <= term.start)


def _ranks(term: Term, question: Question, request: AnalysisRequest) -> bool:
    after, gap = question.after(term)
    bounds_a_figure = isinstance(after, Figure) and gap == " " and term.cues & {"above", "below"}
    if "peers" in request.topics and question.words_after(term) in (
        "peers",
        "peer",
        "competitors",
        "competitor",
        "rivals",
        "rival",
    ):
        return False  # "its closest peers"
    names_a_level = question.said(term).lower() in EXTREMES and {"high", "low"} & set(request.metrics)
    return bool(term.cues & {"more", "less", "better", "worse"} and not bounds_a_figure and not names_a_level)


def add_threshold(request: AnalysisRequest, question: Question) -> list[Figure]:
    """Returns the figure that it used, if any."""
    if question.has("why") or not set(request.topics) & {
        "quote",
        "performance",
        "technicals",
        "valuation",
        "fundamentals",
        "dividends",
        "portfolio",
    }:
        return []
    for figure in question.reading.all(Figure):
        before, gap = question.before(figure)
        cues = before.cues if isinstance(before, Term) and gap == " " else frozenset()
        is_a_margin = question.words_before(figure) == "by" and figure.unit in ("percent", "points") and request.rank
        if (cues & {"above", "below", "reach"} or is_a_margin) and _has_a_metric_for(request, figure):
            _set_level(
                request, question, figure, "below" not in cues and not ("reach" in cues and "low" in request.metrics)
            )
            return [figure]
    if multiple := next((level for cue, level in _MULTIPLES.items() if question.has(cue)), None):
        _set(request, "price_return", multiple, "above" if multiple > 0 else "below")
    elif (
        _OPENS_A_YES_OR_NO.match(question.text)
        and len(request.tickers) == 1
        and request.topics in (["quote"], ["performance"])
    ):
        _add_direction(request, question)
    return []


def _has_a_metric_for(request: AnalysisRequest, figure: Figure) -> bool:
    """Of a price it is a return. In "revenue up over 50% since 2020" nothing holds the rate."""
    is_of_filed_figures = request.topics == ["fundamentals"] and figure.unit in ("percent", "points")
    return not is_of_filed_figures or any(catalogue.metric(name).unit == "fraction" for name in request.metrics)


def _add_direction(request: AnalysisRequest, question: Question) -> None:
    """ "Is it down today?" and "is it lower than a year ago?" ask about a threshold of zero."""
    up, down = question.has("rose", "more"), question.has("fell", "less")
    if up != down and set(request.metrics) <= {*RETURNS, "day_return"} and len(request.periods) <= 1:
        default = "price_return" if question.has("more", "less") else a_return(question)
        _set(request, next(iter(request.metrics), default), 0.0, "above" if up else "below")


def _set_level(request: AnalysisRequest, question: Question, figure: Figure, above: bool) -> None:
    name, value = _bounded_metric(request, question, figure, above), figure.value
    trails = name == "excess_return" and request.rank == "lowest"
    if catalogue.metric(name).signed and not figure.signed and (question.has("fell") or trails):
        above, value = not above, -value
    _set(request, name, value, "above" if above else "below")
    request.threshold_currency = figure.currency


def _bounded_metric(request: AnalysisRequest, question: Question, figure: Figure, above: bool) -> str:
    is_a_rate, over_a_window = (
        figure.unit in ("percent", "points"),
        bool({"performance", "portfolio"} & set(request.topics)),
    )
    if is_a_rate and request.rank and len(request.tickers) == 2 and set(request.metrics) <= {*RETURNS, "excess_return"}:
        return "excess_return"
    named = [name for name in request.metrics if (catalogue.metric(name).unit == "fraction") == is_a_rate]
    named = [name for name in named if not (over_a_window and name in ("close", "end_close", "start_close"))]
    if not over_a_window:
        return next(iter(named), "day_return" if is_a_rate else "close")
    if is_a_rate and question.has("in_a_day"):
        return "worst_day" if question.has("fell") else "best_day"
    if is_a_rate:
        at_its_worst = question.has("ever") and question.has("fell") and set(named) <= RETURNS
        return "max_drawdown" if at_its_worst else next(iter(named), a_return(question))
    if question.has("reach") and {"low", "intraday_low"} & set(named):
        return named[0]
    if question.has("rose", "fell") and question.words_before(figure) == "than":
        return "price_change"
    if named or question.has("finish"):
        return next(iter(named), "end_close")
    if question.has("reach") and "close" not in question.metrics:
        return "intraday_high"
    # To stay above a level is about the low; to get above it is about the high.
    return "high" if above != question.has("always") else "low"


def _set(request: AnalysisRequest, metric: str, level: float, side: Literal["above", "below"]) -> None:
    request.metrics = list(dict.fromkeys([metric, *request.metrics]))
    request.threshold, request.threshold_side = level, side
