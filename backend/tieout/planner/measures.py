"""Which metrics a question asks about: those that it names, and those that its words imply."""

import re

from tieout.domain import catalogue, fiscal
from tieout.domain.catalogue import RETURNS
from tieout.domain.request import AnalysisRequest
from tieout.english.spans import Term
from tieout.planner.question import Question

EXTREMES = {"highest": "high", "maximum": "high", "max": "high", "lowest": "low", "minimum": "low", "min": "low"}
_ON_A_DAY = {
    "high": "day_high", "low": "day_low", "intraday_high": "day_high", "intraday_low": "day_low",
    "price_return": "day_return", "total_return": "day_return",
}  # fmt: skip
_NEVER_ASKED_FOR = ("amount_invested", "invested_value", "risk_free_rate")
_DISTANCE = re.compile(
    r"\bhow (?:far|much|close)\b.{0,80}\b(?:from|off|below|under|to)\b|\b(?:closest|closer|near|nearest"
    r"|f[au]rthe(?:r|st)|at an?|at its)\b",
    re.I,
)
_IN_MONEY = re.compile(r"\bhow many (?:dollars|points|euros|pence)\b|\bdollar (?:change|gain|move)\b", re.I)


def count_compared(request: AnalysisRequest) -> int:
    """How many figures of one metric there will be. Peers, or a data folder, are taken as three."""
    symbols = 3 if "peers" in request.topics or not request.tickers else len(request.tickers)
    is_a_run = any(map(fiscal.is_a_run, request.fiscal_periods))
    reports = len(request.fiscal_periods) + is_a_run if "fundamentals" in request.topics else 0
    return symbols * max(len(request.periods), reports, 1)


def a_return(question: Question) -> str:
    return "price_return" if question.has("without_dividends") else "total_return"


def find_metrics(request: AnalysisRequest, question: Question) -> list[str]:
    over_a_window = bool({"performance", "portfolio"} & set(request.topics)) or (
        "peers" in request.topics and "quote" not in request.topics
    )
    found: list[str] = []
    for term in question.terms:
        if term.metric and term.metric not in _NEVER_ASKED_FOR:
            found += term.names
        if over_a_window:
            found += _implied(term, question, request)
    if over_a_window:
        return list(dict.fromkeys(_refined(found, question, request)))
    if "quote" in request.topics:
        moved = question.has("rose", "fell", "returns", "better", "worse")
        found = [*(_ON_A_DAY.get(name, name) for name in found), *(["day_return"] if moved else [])]
    return list(dict.fromkeys(name for name in found if catalogue.metric(name).topic != "performance"))


def _implied(term: Term, question: Question, request: AnalysisRequest) -> list[str]:
    """The metrics that a phrase stands for without naming them."""
    named = set(question.metrics) - {"close", "high", "low"}
    if "best_and_worst" in term.cues:
        return ["best_day", "worst_day"]
    if "range" in term.cues:
        return ["high", "low"]
    if term.metric:
        return []
    if "risk" in term.cues and not named & {"sharpe_ratio", "sortino_ratio"}:
        return [a_return(question)] * ("returns" in term.cues) + ["annualized_volatility", "max_drawdown"]
    if term.cues & {"returns", "with_dividends", "without_dividends"}:
        kind = "total_return" if "with_dividends" in term.cues else a_return(question)
        return [] if named & {"correlation", "beta", "sharpe_ratio"} else [kind]
    alone = count_compared(request) == 1
    return [] if named else _superlative(term, question, alone)


def _superlative(term: Term, question: Question, alone: bool) -> list[str]:
    """With nothing to rank, "the highest" or "the biggest drop" names a metric."""
    said = question.said(term).lower()
    if said in EXTREMES and not question.has("returns", "rose", "fell", "risk"):
        return [EXTREMES[said]] if alone or {"close", "high", "low"} & set(question.metrics) else []
    if not (alone and term.cues & {"more", "worse", "better"} and said.endswith(("est", "worst", "max", "maximum"))):
        return []
    after, gap = question.after(term)
    if re.search(r"\b(?:day|daily|session)\b", question.text[term.end : term.end + 40], re.I):
        if question.has("fell") or "worse" in term.cues:
            return ["worst_day"]
        return ["best_day"] if question.has("rose", "returns") else []
    return ["max_drawdown"] if isinstance(after, Term) and "fell" in after.cues and len(gap) < 12 else []


def _refined(found: list[str], question: Question, request: AnalysisRequest) -> list[str]:
    """Words that together mean another metric than each does alone."""
    found = ["max_drawdown" if name == "drawdown_recovery_date" else name for name in found]
    if question.has("mean") or (question.has("a_year") and not request.amount and not question.has("rebalance")):
        found = _averaged(found, question)
    if (
        "high" in found
        and "low" not in found
        and "technicals" not in request.topics
        and _DISTANCE.search(question.text)
    ):
        found = ["below_high", *found]
    if "volume" in found and not {"quote", "events", "technicals"} & set(request.topics):
        found = ["average_volume", *found]
    if request.benchmark and "portfolio" not in request.topics and set(found) <= RETURNS:
        found = ["excess_return", *found]
    elif question.has("gap") and len(request.tickers) == 2 and set(found) <= {*RETURNS, "close"}:
        found = [*(found or [a_return(question)]), "excess_return"]
    if _IN_MONEY.search(question.text):
        found = ["price_change", *found]
    if question.has("ohlc"):
        found = [*found, "open", "day_high", "day_low", "close", "volume"]
    if found == ["close"] and not question.has("table", "chart", "daily", "weekly", "monthly"):
        moved = question.has("rose", "fell") or _performed(question)
        found = ["price_return"] if moved else ["end_close", "start_close", "price_return"]
    # "How did it do, and how volatile was it?" asks for the return too.
    verb, first = (
        _performed(question) or question.first("rose", "fell"),
        next((term for term in question.terms if term.metric), None),
    )
    if (
        verb
        and first
        and found
        and not RETURNS & set(found)
        and re.search(r"\band\b|[,?] ", question.text[verb.end : first.start])
    ):
        found = [a_return(question), *found]
    return ["invested_value", *found] if request.amount else found


def _averaged(found: list[str], question: Question) -> list[str]:
    of_returns = "average_daily_return" if question.has("daily") else "cagr"
    means = dict.fromkeys(RETURNS, of_returns) | {"close": "average_close", "volume": "average_volume"}
    found = [means.get(name, name) for name in found]
    if "close_variance" in found:
        return ["average_close", *found]
    return found or ["cagr" if question.has("a_year", "rose") else "average_close"]


def _performed(question: Question) -> Term | None:
    verbs = ("perform", "fare", "done", "doing", "chang", "mov")
    first_company = min((span.start for span in question.mentions), default=0)
    for term in question.with_cue("hint:performance"):
        said = question.said(term).lower()
        if said.startswith(verbs) or (said == "do" and term.start > first_company):
            return term
    return None
