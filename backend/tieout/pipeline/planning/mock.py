"""The mock planner: rules over the reader's spans, with no model."""

import re
from datetime import date

from tieout.domain.limits import MAX_QUESTION_CHARACTERS
from tieout.domain.periods import LATEST, is_day
from tieout.domain.request import AnalysisRequest, Topic
from tieout.language.directory import Holdings, listing_of
from tieout.language.reader import NOTHING_HELD
from tieout.language.spans import Unplaced, When
from tieout.pipeline.planning import details, follow_ups, scope, sums, topics, windows
from tieout.pipeline.planning.outcomes import clarify, out_of_scope
from tieout.pipeline.planning.question import Question
from tieout.pipeline.planning.settle import set_periods, settling
from tieout.pipeline.planning.subjects import Subjects, check_names, find_subjects

WINDOW_TOPICS = topics.PRICE_TOPICS | {"peers"}
FISCAL_TOPICS = frozenset({"fundamentals", "filings", "earnings", "valuation", "dividends"})


def plan(
    text: str, today: date, held: Holdings = NOTHING_HELD, follows: AnalysisRequest | None = None
) -> AnalysisRequest:
    question = Question(text, today, held)
    if follows and (whole := follow_ups.completed(question, follows)):
        return plan(whole[:MAX_QUESTION_CHARACTERS], today, held)
    request = AnalysisRequest(question=text, as_of=today)
    with settling(request, held):
        if cutoff := windows.cutoff_of(question):
            request.as_of, question = cutoff, Question(text, cutoff, held)
        _fill(request, question, follows, has_cutoff=cutoff is not None)
    return request


def _fill(request: AnalysisRequest, question: Question, follows: AnalysisRequest | None, has_cutoff: bool) -> None:
    subjects, named = find_subjects(question), windows.named_windows(question)
    request.tickers = follow_ups.inherited_tickers(question, subjects, follows) if follows else subjects.symbols
    amount = sums.sum_invested(question)
    wanted = topics.find_topics(question, named, bool(sums.holdings(question, subjects)[0]), amount is not None)
    if follows:
        wanted = follow_ups.inherited_topics(question, wanted, named, follows)
    scope.check_scope(question, wanted)
    _check_subject(request, question, subjects, wanted)
    scope.check_understood(question, wanted)
    request.topics = wanted = wanted or ["quote" if len(request.tickers) == 1 else "performance"]
    _drop_incidental(request, subjects)

    if WINDOW_TOPICS & set(wanted):
        if set(wanted) <= topics.PRICE_TOPICS:
            windows.check_periods(question, named)
        elif "performance" not in wanted and "quote" not in wanted and FISCAL_TOPICS & set(wanted):
            named = []
        invested = (question.has("invest") or amount is not None) and "news" not in wanted
        chosen = windows.price_windows(question, named, wanted, invested)
        if not chosen and has_cutoff and "quote" in wanted:
            chosen = [f"on:{request.as_of}"]
        if not chosen and follows and LATEST not in named:
            chosen = [period for period in follows.periods if is_day(period) == (wanted == ["quote"])]
        set_periods(request, chosen)
        request.notes += [span.note for span in question.reading.all(When) if span.note]
    if FISCAL_TOPICS & set(wanted):
        request.fiscal_periods = windows.fiscal_periods(question)
    details.add_details(request, question, subjects)
    if request.amount and request.period not in named and re.fullmatch(r"since:.{4,7}", request.period or ""):
        request.notes.append("The sum is taken as invested at the start of the period named.")
    if follows:
        follow_ups.inherit_details(request, question, follows)
    request.notes = subjects.notes + request.notes


def _check_subject(request: AnalysisRequest, question: Question, subjects: Subjects, wanted: list[Topic]) -> None:
    if not request.tickers and "macro" in wanted:
        return
    names = [span for span in question.reading.all(Unplaced) if span.kind == "name"]
    # Capitals that no listing bears, such as NBA, are no sign of a market question.
    is_known = any(mention.listed or not question.said(mention).isalpha() for mention in subjects.mentions)
    only_guessed = subjects.mentions and not is_known and any(question.unread())
    if (
        (only_guessed or not request.tickers)
        and not scope.is_about_markets(question)
        and not any(span.reason for span in names)
    ):
        raise out_of_scope("off_topic")
    check_names(question, subjects, about_prices=set(wanted) <= topics.PRICE_TOPICS)
    if not request.tickers:
        raise clarify("no_subject")


def _drop_incidental(request: AnalysisRequest, subjects: Subjects) -> None:
    """In "Exxon's revenue from oil" only the company has statements."""
    companies = [symbol for symbol in request.tickers if listing_of(symbol).kind in ("equity", "fund")]
    if companies and set(request.topics) <= {"fundamentals", "filings", "earnings", "analysts"}:
        passed_over = [symbol for symbol in request.tickers if symbol not in companies]
        subjects.notes += [
            f"{listing_of(symbol).name} is not a company, and was not taken as a subject." for symbol in passed_over
        ]
        request.tickers = companies
