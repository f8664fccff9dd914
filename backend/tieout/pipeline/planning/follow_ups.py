"""What a follow-up takes from the request before it: whatever it leaves out."""

import re

from tieout.domain import catalogue
from tieout.domain.periods import is_day
from tieout.domain.request import AnalysisRequest, Topic
from tieout.domain.symbols import canonical_symbol
from tieout.pipeline.planning.question import Question
from tieout.pipeline.planning.subjects import Subjects

_SETS_AGAINST = re.compile(
    r"^(?:(?:and|now|ok|what about|how about) )*(?:vs|versus|against|compared? (?:to|with)|next to)\b", re.I
)
_CARRIED = ("amount", "amount_currency", "currency", "chart", "interval")
_OF_THE_SAME_ASK = ("metrics", "rank", "threshold", "threshold_side", "threshold_currency", "premise")


def completed(question: Question, earlier: AnalysisRequest) -> str | None:
    """Where a short reply answers a question back, the earlier question with the reply put in."""
    if earlier.outcome != "clarify" or question.named("topic") or question.metrics or len(question.reading.words) > 8:
        return None
    reply = re.sub(r"^(?:i mean|i meant|sorry|yes|no)\b[, ]*", "", question.text.rstrip(".?!"), flags=re.I)
    if earlier.unplaced and earlier.unplaced[0] in earlier.question:
        return earlier.question.replace(earlier.unplaced[0], reply, 1)
    return f"{earlier.question.rstrip('.?! ')} {reply}" if earlier.reason in ("no_subject", "unknown_period") else None


def inherited_tickers(question: Question, subjects: Subjects, earlier: AnalysisRequest) -> list[str]:
    before = [symbol for symbol in map(canonical_symbol, earlier.tickers) if symbol not in subjects.excluded]
    refers_back = (
        any(term.end <= subjects.mentions[0].start for term in question.with_cue("pronoun"))
        if subjects.mentions
        else True
    )
    adds = question.has("addition") or refers_back or _SETS_AGAINST.match(question.text)
    return list(dict.fromkeys([*before, *subjects.symbols])) if adds or not subjects.symbols else subjects.symbols


def inherited_topics(
    question: Question, topics: list[Topic], windows: list[str], earlier: AnalysisRequest
) -> list[Topic]:
    """A new company or period alone does not change what is asked."""
    if not earlier.topics or says_what_it_wants(question):
        return topics
    if earlier.topics == ["quote"] and any(not is_day(period) for period in windows):
        return ["performance"]
    if earlier.topics == ["performance"] and windows and all(map(is_day, windows)):
        return ["quote"]
    return list(earlier.topics)


def says_what_it_wants(question: Question) -> bool:
    performed = any(question.said(term).lower().startswith("perform") for term in question.with_cue("hint:performance"))
    return bool(
        question.named("topic") or question.metrics or performed or question.has("why", "chart", "risk", "hint:brief")
    )


def inherit_details(request: AnalysisRequest, question: Question, earlier: AnalysisRequest) -> None:
    if request.topics != earlier.topics:
        return
    same_ask = not says_what_it_wants(question) and not request.metrics
    for name in (*_CARRIED, *_OF_THE_SAME_ASK) if same_ask else ("currency",):
        if getattr(request, name) in (None, []):
            setattr(request, name, getattr(earlier, name))
    request.dividends = request.dividends and (earlier.dividends or not same_ask)
    for name in request.metrics:
        catalogue.metric(name)  # an earlier request comes from the caller, so it is checked
    if same_ask and earlier.benchmark and not request.benchmark:
        request.benchmark = canonical_symbol(earlier.benchmark)
        request.tickers = list(dict.fromkeys([*request.tickers, request.benchmark]))
    if not request.weights and set(request.tickers) == set(earlier.weights):
        request.weights = dict(earlier.weights)
    request.fiscal_periods = request.fiscal_periods or list(earlier.fiscal_periods)
