"""Whether a question is one that Tieout answers, and one that the rules have understood."""

import re

from tieout.domain.request import Topic
from tieout.english.spans import Term, Unplaced, When
from tieout.english.words import Word, lexicon
from tieout.planner.outcomes import clarify, out_of_scope
from tieout.planner.question import Question
from tieout.planner.topics import LOOSE_METRICS, MOVES, OPENERS, PRICE_TOPICS

_POLITE = r"(?:(?:please|can you|could you|go ahead and|now|i want to|i'?d like to|hey \w+,?) ){0,3}"
_QUANTITY = r"[$€£]?\d|all\b|half\b|my\b|some\b|(?:a|one|two|three|five|ten|twenty|fifty)(?: hundred)? shares?"
_ORDER = re.compile(rf"{_POLITE}(?:buy|sell|short|purchase|dump) (?:me |off )?(?:{_QUANTITY})", re.I)
_FUTURE = re.compile(
    r"\b(?:will|gonna|going to)\b(?! you\b| i\b| it cost| cost| be (?:useful|helpful))"
    r"|\bbe (?:worth )?in \w+ (?:years?|months?)\b",
    re.I,
)
_OWNER = re.compile(
    r"(?:(?<!what)(?<!how)(?<!let)(?<!\bit)(?<!that)(?<!here)(?<!who)['’]s|s['’]|how many|number of) $", re.I
)
_TIME_OF_DAY = re.compile(r"\b\d\d?:\d\d\b|\b\d\d? ?[ap]m\b", re.I)
_SPLIT_BY = re.compile(
    r" (?:broken (?:down|out) |breakdown |split )?by (?!year|quarter|fiscal|month|how|\d"
    r"|(?:more|less|over|under|at|about|around|nearly|double|half)\b)\w+"
)
_SOURCE = re.compile(r"[^.?,;]{0,40}?\bfrom (?:its |the |their )?([^\W\d]+)")


def check_scope(question: Question, topics: list[Topic]) -> None:
    """Raise where the question asks for something that Tieout does not do."""
    refusals, wanted = question.named("refuse"), set(topics)
    is_an_errand = "off_topic" in refusals or re.search(r"\b(?:closest|nearest)\b.{0,40}\bto me\b", question.text, re.I)
    if is_an_errand and not (question.named("topic") or set(question.metrics) - LOOSE_METRICS - {"close", "open"}):
        raise out_of_scope("off_topic")
    # "Buy 10 shares?" may ask for an opinion; "can you buy 10 shares?" does not.
    is_a_command = not question.text.endswith("?") or question.text.lower().startswith(("can", "could"))
    ordered = (is_a_command and _ORDER.match(question.text)) or (
        "order" in refusals and not wanted & {"fundamentals", "filings", "news"}
    )
    if ordered and "brief" not in wanted:
        raise out_of_scope("order")
    if wanted <= PRICE_TOPICS:
        if reason := next((each for each in ("options", "intraday") if each in refusals), None):
            raise out_of_scope(reason)
        if _TIME_OF_DAY.search(question.text):
            raise out_of_scope("intraday")
        if question.mentions and ("forecast" in refusals or question.has("future") or _FUTURE.search(question.text)):
            raise out_of_scope("forecast")
    if not wanted & {"filings", "news"} and (part := _part_of_a_company(question)):
        raise out_of_scope("segments", part)


def _part_of_a_company(question: Question) -> str | None:
    """The words that ask for a product's or a region's figure, as in "iPhone revenue"."""
    if term := question.first("refuse:segments"):
        return question.said(term)
    unknown = question.unknown_words()
    by_end, starts = {word.end: word for word in unknown}, {word.start for word in unknown}
    for term in question.terms:
        if (
            term.metric not in ("revenue", "revenue_growth", "operating_income")
            and question.said(term).lower() != "income"
        ):
            continue
        word, previous = by_end.get(term.start - 1), question.words_before(term)
        if (word and _is_a_product(question, word, term)) or previous in lexicon().regions:
            return question.text[term.start - len(previous) - 1 : term.end]
        link, _, place = question.words_after(term, 2).partition(" ")
        if link in ("in", "from") and place in lexicon().regions:
            return f"{question.said(term)} {link} {place.title()}"
        if split := _SPLIT_BY.match(question.text, term.end):
            return question.said(term) + split[0]
        if (source := _SOURCE.match(question.text, term.end)) and source.start(1) in starts:
            return f"{question.said(term)} from {source[1]}"
    return None


def _is_a_product(question: Question, word: Word, term: Term) -> bool:
    if word.low not in lexicon().english:
        return bool(question.mentions) or word.text[0].islower()  # alone and with a capital, it may be the company
    is_a_verb = word.low.endswith(("ed", "ly")) or word.opens_sentence
    is_asked_of_us = question.words_before(term, 2).split()[0] in ("to", "you", "please")
    return not is_a_verb and not is_asked_of_us and word.low not in lexicon().whole_company


def check_understood(question: Question, topics: list[Topic]) -> None:
    """Where only a hint or a window chose the topic, words that were not read may be the real request."""
    if question.named("topic") or question.metrics or question.has("why") or set(topics) - {"quote", "performance"}:
        return
    unknown = question.unknown_words()
    first = min((span.start for span in question.mentions), default=0)
    # "Did" before the company only opens the question; after it, it is the verb.
    hints = question.with_cue("hint:performance")
    verbs = [term for term in hints if term.start > first or question.said(term).lower() not in OPENERS]
    of_the_market = verbs or question.has(*MOVES, "invest", "hint:quote", "finance", "above", "below", "shareholders")
    if unknown and not (
        topics and of_the_market and not any(_belongs_to_a_company(question, word) for word in unknown)
    ):
        raise clarify("unknown_request", " ".join(word.text for word in unknown[:6]))


def _belongs_to_a_company(question: Question, word: Word) -> bool:
    """As "emissions" does in "Apple's emissions", "the emissions of Apple" and "how many emissions"."""
    if _OWNER.search(question.text, max(0, word.start - 12), word.start) and not word.low.endswith(("ed", "ly", "ing")):
        return True
    link = question.text[word.end : word.end + 4] in (" of ", " at ")
    return link and any(span.start == word.end + 4 for span in question.mentions) and not question.has("chart")


def is_about_markets(question: Question) -> bool:
    """For a question that names no company: whether to ask for one, or to say that it is off topic."""
    if (
        question.named("topic")
        or set(question.metrics) - LOOSE_METRICS - {"open"}
        or question.has("finance", "chart", "refers_back")
    ):
        return True
    asks = question.has("hint:performance", "hint:quote", "hint:brief", "rose", "fell", "better")
    return not any(question.unread()) and bool(asks or question.reading.all(Unplaced) or question.reading.all(When))
