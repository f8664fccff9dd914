"""What a question wants of a valuation: which days, its own past, or a DCF and its assumptions."""

import re

from pydantic import ValidationError

from tieout.domain import catalogue, periods
from tieout.domain.request import AnalysisRequest, Assumptions
from tieout.english.spans import Figure, When
from tieout.planner.outcomes import clarify
from tieout.planner.question import Question
from tieout.planner.settle import set_periods
from tieout.planner.statements import OVER_TIME

OF_A_DCF = {"dcf_value", "implied_growth", "assumed_growth", "discount_rate", "terminal_growth", "growth_years"}
FIVE_YEARS = "last_5_years"
_SHRINKS = "declin|shrink|fall"
_RATES = {
    "terminal_growth": "terminal|perpetu|long[- ]term|forever",
    "discount_rate": "discount|wacc|cost of|required",
    "growth": f"grow|{_SHRINKS}",
}


def add_valuation(request: AnalysisRequest, question: Question) -> list[Figure]:
    """Returns the figures that it used."""
    if OF_A_DCF & set(question.metrics):
        request.assumptions, used = assumptions_in(request, question)
        return used
    if len(request.tickers) > 1 and not request.metrics and question.has("more", "less"):
        request.metrics = ["pe_ratio", "ps_ratio", "ev_to_ebitda"]  # "which is cheaper"
    if not request.screen and "performance" not in request.topics and not _set_days(request, question):
        _add_its_past(request, question)
    return []


def _set_days(request: AnalysisRequest, question: Question) -> bool:
    """A window stands for each of its years' ends, or for its two ends where a change is asked about."""
    if len(request.periods) != 1 or periods.is_day(request.periods[0]) or request.start_date:
        return False
    window = periods.resolve(request.periods[0], question.today)
    if re.search(r"\b(?:each|every|yearly|year[- ]ends?|by year)\b", question.text, re.I):
        days = [
            f"on:{year}-12-31"
            for year in range(window.start.year, window.end.year + (window.end.month == 12 and window.end.day == 31))
        ]
    elif question.has("rose", "fell") or re.search(r"\b(?:chang\w+|grown?|grew)\b", question.text, re.I):
        days = [f"on:{window.anchor}", periods.LATEST if window.end == question.today else f"on:{window.end}"]
    else:
        return False
    set_periods(request, days or request.periods, of_prices=False)
    return True


def _add_its_past(request: AnalysisRequest, question: Question) -> None:
    asks_the_past = OVER_TIME.search(question.text)
    is_of_the_peers = "peers" in request.topics and not asks_the_past
    extremes = len(request.tickers) == 1 and re.search(r"\b(?:highest|lowest|peak|range)\b", question.text, re.I)
    trailing = [each for each in request.periods if each.startswith(("last_", "since:")) or each == "max"]
    if is_of_the_peers or not (trailing or asks_the_past or extremes or question.has("chart", "mean")):
        return
    past = [name for name in request.metrics if catalogue.metric(name).has_a_history]
    request.metrics += [f"{name}_median" for name in past]
    if set(request.periods) - {FIVE_YEARS} and (extremes or question.has("mean")):
        request.unsupported.append("a multiple's average or extremes over any span but five years")
    elif past and set(trailing) - {FIVE_YEARS}:
        request.notes.append("A multiple's history always covers five years.")


def assumptions_in(request: AnalysisRequest, question: Question) -> tuple[Assumptions, list[Figure]]:
    """Each rate goes to the words after it ("9% discount rate"), or else to those before ("WACC of 9%")."""
    values, used = dict[str, float](), []
    rates = [figure for figure in question.reading.all(Figure) if figure.unit == "percent"]
    for place, figure in enumerate(rates):
        before = question.text[rates[place - 1].end if place else 0 : figure.start].lower()
        before = re.split(r",|;|\band\b|\bwith\b|\bdiscounted cash flow\b", before)[-1]
        after = re.split(r"[,;\d]|\b(?:and|with|for|at)\b", question.text[figure.end :].lower())[0]
        found = (kind for words in (after, before) for kind, pattern in _RATES.items() if re.search(pattern, words))
        if (kind := next(found, None)) and kind not in values:
            values[kind] = -abs(figure.value) if re.search(_SHRINKS, before + after) else figure.value
            used.append(figure)
    if years := re.search(r"\b(\d\d?)[- ]years?\b", question.text):
        values["years"] = int(years[1])
        used += [figure for figure in question.reading.all(Figure) if figure.start == years.start()]
        spans = [span.period for span in question.reading.all(When) if span.start <= years.start() < span.end]
        set_periods(request, [each for each in request.periods if each not in spans], of_prices=False)
    try:
        return Assumptions.model_validate(values), used
    except ValidationError as error:
        raise clarify("bad_assumption", str(error.errors()[0]["loc"][0]).replace("_", " ")) from None
