"""Sets that a question points at and does not spell out: the user's holdings, and the data folder."""

import re
from collections.abc import Sequence

from tieout.domain.display import listed
from tieout.domain.limits import MAX_HOLDINGS, MAX_SYMBOLS
from tieout.domain.request import AnalysisRequest, Holding, Screen, Topic
from tieout.domain.symbols import canonical_symbol, is_symbol
from tieout.english import industries
from tieout.english.directory import rank_of
from tieout.planner import scope, screens
from tieout.planner.outcomes import clarify, out_of_scope
from tieout.planner.portfolios import benchmark_among
from tieout.planner.question import Question
from tieout.planner.subjects import Subjects, which_company

_OURS = re.compile(r"\b(?:my|our|mine|i|we|these|them|those|it)\b", re.I)


def is_unnamed(request: AnalysisRequest) -> bool:
    return request.from_holdings or bool(request.screen and request.screen.among != "tickers")


def choose_set(
    request: AnalysisRequest,
    question: Question,
    subjects: Subjects,
    owned: Sequence[Holding],
    follows: AnalysisRequest | None,
) -> None:
    """Where the question is about one, its members become the tickers, and a listing that it names the benchmark."""
    benchmark = benchmark_among(question, subjects)
    others = [symbol for symbol in subjects.symbols if symbol != benchmark]
    held = [canonical_symbol(each.symbol) if is_symbol(each.symbol) else each.symbol for each in owned]
    is_about_holdings = question.has("topic:portfolio") or (bool(_OURS.search(question.text)) and not others)
    is_a_part = set(others) <= set(held) and any(name in question.metrics for name in screens.OF_A_PORTFOLIO)
    for mention in subjects.mentions:
        members_of = re.match(
            r" (?:stocks|companies|members|constituents|components|names)\b", question.text[mention.end :], re.I
        )
        if mention.symbol.startswith("^") and (
            members_of
            or (
                screens.picks_some(question)
                and not set(others) - {mention.symbol}
                and question.words_before(mention, 2) in ("in the", "of the")
            )
        ):
            raise clarify("index_members", question.said(mention))
    a_class = None if others else industries.class_named(question.text)
    if owned and not question.has("the_folder") and (is_about_holdings or is_a_part or not subjects.symbols):
        if added := [symbol for symbol in others if symbol not in held]:
            raise clarify("not_held", question.held.name_of(added[0]))
        members = _of_the_class(held, a_class[1], question) if a_class else held
        kept = {symbol for symbol in members if symbol not in subjects.excluded}
        request.holdings = [each for symbol, each in zip(held, owned, strict=True) if symbol in kept]
        request.tickers, request.from_holdings = list(dict.fromkeys(symbol for symbol in held if symbol in kept)), True
    elif a_class and _asks_of_many(question):
        _choose_class(request, question, subjects, *a_class)
    elif question.held.is_a_folder and not others and (question.has("the_folder") or _asks_of_many(question)):
        is_of_stocks = re.search(r"\b(?:stocks?|compan(?:y|ies))\b", question.text, re.I)
        request.screen, request.tickers = Screen(among="folder_stocks" if is_of_stocks else "folder"), []
    elif follows and follows.screen and "folder" in follows.screen.among and not others:
        request.screen, request.tickers = Screen(among=follows.screen.among), []
    else:
        request.notes += ["The question names its own subject, so the holdings were not used."] * bool(owned)
        return
    request.benchmark = benchmark
    if not request.tickers and not (request.screen and "folder" in request.screen.among):
        raise clarify("unknown_class", a_class[0][0] if a_class else "the rest")


def _asks_of_many(question: Question) -> bool:
    picks = question.has("more", "less", "above", "below", "oversold", "overbought", "better", "worse")
    is_plural = re.search(
        r"\b(?:stocks|companies|names)\b|^(?:the )?(?:highest|lowest|most|least)\b", question.text, re.I
    )
    return screens.picks_some(question) or bool(is_plural and (picks or question.has("rose", "fell")))


def _of_the_class(symbols: list[str], starts: tuple[str, ...], question: Question) -> list[str]:
    return [symbol for symbol in symbols if industries.is_in_class(question.held.listing_of(symbol), starts)]


def _choose_class(
    request: AnalysisRequest, question: Question, subjects: Subjects, said: re.Match[str], starts: tuple[str, ...]
) -> None:
    """Of a data folder all, and else the largest."""
    known = list(question.held.names) if question.held.is_a_folder else sorted(industries.listed_symbols(), key=rank_of)
    members = [symbol for symbol in _of_the_class(known, starts, question) if symbol not in subjects.excluded]
    request.tickers, request.screen = (
        members[: MAX_HOLDINGS if question.held.is_a_folder else MAX_SYMBOLS],
        Screen(among="class"),
    )
    request.notes.append(
        f'"{said[0]}" is read as {listed(request.tickers)}, from a model-labelled table of industries.'
    )


def check_about_markets(question: Question) -> None:
    """With no company named, a name that was not placed may be the real subject."""
    if not scope.is_about_markets(question) and any(question.unread()):
        raise out_of_scope("off_topic")
    if name := next((span for span in question.unplaced_names if question.said(span)[0].isupper()), None):
        raise which_company(question.said(name), [])
    a_class = industries.class_named(question.text)
    for word in question.unknown_words():
        is_placed = a_class and a_class[0].start() <= word.start < a_class[0].end()
        if (
            not is_placed
            and re.match(r" (?:stocks|companies|names|shares)\b", question.text[word.end :], re.I)
            and not word.low.endswith("ing")
        ):
            raise clarify("unknown_class", f"{word.text} stocks")


def topics_for(request: AnalysisRequest, question: Question, topics: list[Topic]) -> list[Topic]:
    """Holdings are taken together, unless the question picks among them or wants a figure that only a share has."""
    rest: list[Topic] = [topic for topic in topics if topic != "portfolio"]
    if not request.holdings or any(name in question.metrics for name in screens.OF_A_PORTFOLIO):
        return rest or ["performance"] if request.screen else ["portfolio"]
    is_of_each = screens.picks_some(question) or re.search(
        r"\b(?:each|every|all) (?:of |holding|position|stock)", question.text, re.I
    )
    if set(rest) <= {"quote", "performance", "dividends"} and not is_of_each and "ex" not in " ".join(question.metrics):
        return ["portfolio"]
    if rest != ["events"] or screens.picks_some(question):
        request.screen = Screen(among="holdings")
    return rest or ["performance"]
