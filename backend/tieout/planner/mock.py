"""The mock planner: rules over the reader's spans, with no model."""

import re
from collections.abc import Sequence
from datetime import date

from tieout.domain import catalogue
from tieout.domain.display import listed
from tieout.domain.limits import MAX_QUESTION_CHARACTERS
from tieout.domain.periods import LATEST
from tieout.domain.request import AnalysisRequest, Holding, Topic
from tieout.domain.symbols import canonical_symbol
from tieout.english.directory import KnownListings, listing_of
from tieout.english.reader import NOTHING_HELD
from tieout.english.spans import Figure, When
from tieout.planner import details, follow_ups, portfolios, scope, sets, sums, topics, windows
from tieout.planner.company import FISCAL_TOPICS
from tieout.planner.outcomes import clarify, out_of_scope
from tieout.planner.question import Question
from tieout.planner.settle import set_periods, settling
from tieout.planner.subjects import Subjects, check_names, find_subjects, listed_where_asked, which_company

WINDOW_TOPICS = topics.PRICE_TOPICS | {"peers", "dividends"}
_GIVES_A_VIEW = re.compile(
    r"(?:['’]s? [\w ]*(?:target|rating|view|call) (?:for|on)| (?:say|says|think|thinks) (?:about|of)| (?:up"
    r"|down)graded?| rates?) ",
    re.I,
)


def plan(
    text: str,
    today: date,
    held: KnownListings = NOTHING_HELD,
    follows: AnalysisRequest | None = None,
    owned: Sequence[Holding] = (),
) -> AnalysisRequest:
    request, asked = AnalysisRequest(question=text, as_of=today), text
    with settling(request, held):
        if follows:
            for name in follows.metrics:
                catalogue.metric(name)  # an earlier request comes from the caller, so it is checked
            request.tickers = list(map(canonical_symbol, follows.tickers))  # a question back keeps them for its reply
            request.question = text = follow_ups.restated(Question(text, today, held), follows)[
                :MAX_QUESTION_CHARACTERS
            ]
            request.tickers = []
        question = Question(text, today, held)
        if follows and follows.outcome == "clarify" and text != asked:
            follows = follow_ups.after_a_reply(question, follows)
        stated, carried = windows.cutoff_of(question), follow_ups.inherited_cutoff(follows) if follows else None
        if cutoff := stated or (carried and min(carried, today)):
            request.as_of, question = cutoff, Question(text, cutoff, held)
            request.notes += [] if stated else [follow_ups.SAME_CUTOFF]
        _fill(request, question, follows, bool(cutoff), owned)
    return request


def _fill(
    request: AnalysisRequest,
    question: Question,
    follows: AnalysisRequest | None,
    has_cutoff: bool,
    owned: Sequence[Holding],
) -> None:
    subjects, named = find_subjects(question), windows.named_windows(question)
    if follows:
        follow_ups.check_still_refused(question, follows)
        owned = owned or (follows.holdings if follows.from_holdings else ())
        if those := follow_ups.those_found(question, subjects, follows):
            subjects.symbols, owned = those, ()
            follows = AnalysisRequest(**follows.model_dump(include={"as_of", "period", "other_periods", "currency"}))
        elif not sets.is_unnamed(follows) or (follows.screen and follows.screen.among == "class"):
            subjects.symbols = follow_ups.inherited_tickers(question, subjects, follows)
        named = follow_ups.named_windows(question, named, follows)
    request.tickers = subjects.symbols
    amount = sums.sum_invested(question)
    is_sized = (
        sums.holdings(question, subjects)[0]
        or portfolios.share_counts(question, subjects)
        or portfolios.cash_of(question)
    )
    wanted = topics.find_topics(question, named, bool(is_sized), amount is not None)
    if follows:
        wanted = follow_ups.inherited_topics(question, wanted, named, follows)
    scope.check_scope(question, wanted)
    sets.choose_set(request, question, subjects, owned, follows)
    if sets.is_unnamed(request):
        sets.check_about_markets(question)
        wanted = sets.topics_for(request, question, wanted)
    else:
        _check_subject(request, question, subjects, wanted)
        scope.check_understood(question, wanted)
    request.topics = wanted = wanted or ["quote" if len(request.tickers) == 1 else "performance"]
    _drop_incidental(request, question, subjects)
    if set(wanted) <= topics.PRICE_TOPICS and not sets.is_unnamed(request):
        request.tickers = listed_where_asked(question, request.tickers)

    if WINDOW_TOPICS & set(wanted):
        if set(wanted) <= WINDOW_TOPICS - {"dividends"}:
            windows.check_periods(question, named)
        elif "performance" not in wanted and "quote" not in wanted and FISCAL_TOPICS & set(wanted) - {"dividends"}:
            named = []
        invested = (question.has("invest") or amount is not None) and "news" not in wanted
        chosen = windows.price_windows(question, named, wanted, invested)
        if not chosen and has_cutoff and "quote" in wanted:
            chosen = [f"on:{request.as_of}"]
        if not chosen and follows:
            chosen = follow_ups.inherited_windows(named, wanted, follows)
        set_periods(request, chosen)
        request.notes += [span.note for span in question.reading.all(When) if span.note]
    details.add_details(request, question, subjects)
    if wanted == ["brief"]:
        request.notes += _unused_by_a_brief(question)
    if request.amount and request.period not in named and re.fullmatch(r"since:.{4,7}", request.period or ""):
        request.notes.append("The sum is taken as invested at the start of the period named.")
    if follows:
        follow_ups.inherit_details(request, question, follows)
    request.notes = subjects.notes + request.notes


def _unused_by_a_brief(question: Question) -> list[str]:
    periods = [span for span in question.reading.all(When) if span.role == "window" and span.period != LATEST]
    said = listed([f'"{question.said(span)[:30]}"' for span in (*periods, *question.reading.all(Figure))][:4], "or")
    remedy = ' For an earlier one, add "as of" and a date.' * bool(periods)
    return [f"A brief is of its as-of date and that day's price, so it takes no account of {said}.{remedy}"] * bool(
        said
    )


def _check_subject(request: AnalysisRequest, question: Question, subjects: Subjects, wanted: list[Topic]) -> None:
    if not request.tickers and "macro" in wanted:
        return
    # Capitals that no listing bears, such as NBA, are no sign of a market question.
    is_known = any(mention.listed or not question.said(mention).isalpha() for mention in subjects.mentions)
    only_guessed = subjects.mentions and not is_known and any(question.unread())
    if (
        (only_guessed or not request.tickers)
        and not scope.is_about_markets(question)
        and not any(span.reason for span in question.unplaced_names)
    ):
        raise out_of_scope("off_topic")
    check_names(question, subjects, about_prices=set(wanted) <= topics.PRICE_TOPICS)
    if not request.tickers:
        raise clarify("no_holdings" if "portfolio" in wanted else "no_subject")
    # The directory holds every US filer, so capitals that it lacks, such as AWS, have no statements.
    strangers = [question.said(each) for each in subjects.mentions if not each.listed and question.said(each).isalpha()]
    if strangers and set(wanted) <= {"fundamentals", "filings"}:
        raise which_company(strangers[0], [])


def _drop_incidental(request: AnalysisRequest, question: Question, subjects: Subjects) -> None:
    """In "Exxon's revenue from oil" only Exxon has statements, and in "UBS's target for Nike" UBS is the analyst."""
    if not set(request.topics) <= {"fundamentals", "filings", "earnings", "analysts"}:
        return
    kept = [symbol for symbol in request.tickers if listing_of(symbol).kind in ("equity", "fund")]
    if len(kept) > 1 and len(subjects.mentions) > 1:
        between = question.text[subjects.mentions[0].end : subjects.mentions[1].start]
        kept = kept[1:] if _GIVES_A_VIEW.fullmatch(between[:80]) else kept
    if kept:
        passed_over = [listing_of(symbol).name for symbol in request.tickers if symbol not in kept]
        subjects.notes += [f"{name} was not taken as a subject." for name in passed_over]
        request.tickers = kept
