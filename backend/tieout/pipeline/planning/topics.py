"""Which topics a question needs, and whether it asks for something that Tieout does not do."""

import re
from typing import cast

from tieout.domain import catalogue
from tieout.domain.periods import is_day
from tieout.domain.request import Topic
from tieout.language.spans import Figure, Mention, Term, Unplaced, When
from tieout.language.words import Word, lexicon
from tieout.pipeline.planning.outcomes import clarify, out_of_scope
from tieout.pipeline.planning.question import Question

PRICE_TOPICS = frozenset({"quote", "performance", "portfolio", "technicals", "events"})
# Their words are too common to ask for performance when another topic is named.
_LOOSE_METRICS = frozenset(
    {"high", "low", "amount_invested", "invested_value", "drawdown_recovery_date", "close_variance", "cagr"}
)
_MOVES = (
    "best_and_worst",
    "rose",
    "fell",
    "better",
    "worse",
    "chart",
    "risk",
    "returns",
    "normalized",
    "cumulative",
    "table",
    "with_dividends",
    "without_dividends",
)
_OPENERS = frozenset(
    {"do", "did", "how did", "how has", "how have", "how is", "how was", "how were", "how's", "how'd", "hows"}
)
_FEEBLE_HINTS = _OPENERS | {"go", "been", "money", "against", "history", "side by side"}
_ORDER = re.compile(
    r"^(?:(?:please|can you|could you|go ahead and|now|i want to|i'?d like to|hey \w+,?) ){0,3}(?:buy|sell"
    r"|short|purchase|dump)"
    r" (?:me |off )?(?:[$€£]?\d|all\b|half\b|my\b|some\b|(?:a|one|two|three|five|ten|twenty|fifty)"
    r"(?: hundred)? shares?)",
    re.I,
)
_WILL = re.compile(r"\b(?:will|gonna|going to(?! cost))\b(?! you\b| i\b| it cost| be (?:useful|helpful))", re.I)
_OTHERS = re.compile(
    r"\b(?:other|similar|rest of the) (?:[\w-]+ ){0,3}?(?:\w+s|sector|industry|group)\b(?<!others)", re.I
)
_A_CLASS = re.compile(
    r"\b(?:against|to|with|vs\.?|versus|than|among) (?:the )?(?:[\w-]+ ){1,3}?(?:stocks|companies|names"
    r"|sector|industry)\b",
    re.I,
)
_OWNED = re.compile(
    r"(?:(?<!what)(?<!how)(?<!let)(?<!\bit)(?<!that)(?<!here)(?<!who)['’]s|s['’]|how many|number of) (?:\w+ )?$", re.I
)


def find_topics(question: Question, windows: list[str], holds_several: bool, has_a_sum: bool) -> list[Topic]:
    """`windows` are the periods named, and `holds_several` says that weights were given."""
    found = dict.fromkeys(question.named("topic"))
    metric_topics = {name: catalogue.metric(name).topic for name in question.metrics}
    found |= dict.fromkeys(topic for topic in metric_topics.values() if topic not in ("quote", "performance"))
    has_window = any(not is_day(period) for period in windows)
    held = (
        question.has("owns")
        and len(question.reading.all(Mention)) > 1
        and (len(question.reading.all(Figure)) > 1 or question.has("together"))
    )
    if holds_several or held or question.has("equal"):
        found["portfolio"] = None
    if _OTHERS.search(question.text) or (_A_CLASS.search(question.text) and len(question.reading.all(Mention)) == 1):
        found["peers"] = None
    if question.has("fifty_two_weeks") and has_window and "last_52_weeks" not in windows:
        found["events"] = None
    _add_overlaps(question, found, windows)

    others = set(found) - {"quote", "performance"}
    if any(
        topic == "performance" and (name not in _LOOSE_METRICS or not others) for name, topic in metric_topics.items()
    ):
        found["performance"] = None
    if (
        others
        and question.has("hint:quote")
        and re.search(r"\b(?:shares are|stock is|it's|it is) trading\b", question.text, re.I)
    ):
        found["quote"] = None
    if "quote" in metric_topics.values() and not others & {"technicals", "events", "portfolio"}:
        why = question.has("why") and not has_window
        found |= {} if why else {"performance" if has_window else "quote": None}
    if question.has("why") and not others & {"fundamentals", "filings", "macro", "valuation", "brief"}:
        moved = question.has("rose", "fell", "hint:performance") or not others - {"news"}
        found |= {"news": None} | (
            {"performance": None} if moved and (has_window or _names_a_day(windows)) and question.has("why") else {}
        )
    if has_window and others and not others & PRICE_TOPICS and _speaks_of_the_stock(question):
        found["performance"] = None
    if has_a_sum and not others:
        return ["performance"]
    return _settled(question, list(found) or _hinted(question, windows), windows)


def _names_a_day(windows: list[str]) -> bool:
    return any(period.startswith("on:") for period in windows)


def _add_overlaps(question: Question, found: dict[str, None], windows: list[str]) -> None:
    """Words that belong to one topic, and in some company to another."""
    reports = re.search(
        r"\b(?:when|what (?:day|date))\b.{0,60}\b(?:report(?:s|ing)?|results)\b|\breports? (?:next|on|again)\b",
        question.text,
        re.I,
    )
    has_figures = any(catalogue.metric(name).topic == "fundamentals" for name in question.metrics)
    if reports or (
        has_figures and question.has("hint:earnings", "future") and not re.search(r"\bwhen\b", question.text, re.I)
    ):
        found["earnings"] = None
    if re.search(r"\b\d{2,3}[- ](?:day|dma)(?:\W*$| (?:and|or|line)\b)", question.text, re.I) and question.has(
        "above", "below"
    ):
        found["technicals"] = None  # "above its 200-day"
    if "equity" in question.metrics and question.has("above", "below") and question.has("hint:quote"):
        found["valuation"] = None  # "trading under book value"
    if "earnings" in found and not has_figures and "fundamentals" not in found:
        bare = all(question.said(term).lower() == "earnings" for term in question.with_cue("topic:earnings"))
        dated = any(span.role == "fiscal" for span in question.reading.all(When)) or any(
            not is_day(period) for period in windows
        )
        if bare and dated and not question.has("hint:earnings", "better", "worse"):
            found["fundamentals"] = None
    if "fundamentals" not in found and question.has("hint:fundamentals") and not set(found) - {"filings", "peers"}:
        found |= (
            {}
            if any(catalogue.metric(name).topic == "performance" for name in question.metrics)
            else {"fundamentals": None}
        )


def _speaks_of_the_stock(question: Question) -> bool:
    """As in "how has the stock done this year, and what is the news?"."""
    hints = {question.said(term).lower() for term in question.with_cue("hint:performance")}
    performed = any(word.startswith(("perform", "fare")) or word in ("done", "doing") for word in hints)
    the_shares = question.has("shares") or re.search(r"\bstock\b", question.text, re.I)
    return bool(
        (performed and (the_shares or not question.has("topic:fundamentals", "topic:earnings")))
        or (the_shares and question.has("rose", "fell", "chart"))
    )


def _hinted(question: Question, windows: list[str]) -> list[str]:
    hints = question.named("hint")
    has_window = any(not is_day(period) for period in windows)
    firm = {question.said(term).lower() for term in question.with_cue("hint:performance")} - _FEEBLE_HINTS
    invested = question.has("invest") and bool(question.reading.all(Figure) or has_window or _names_a_day(windows))
    if (
        any(span.role == "fiscal" for span in question.reading.all(When))
        and not question.has("chart", "returns")
        and "stock" not in question.text.lower()
    ):
        return ["filings" if "filings" in hints else "fundamentals"]
    if "filings" in hints:
        return ["filings"]
    if "brief" in hints and not (
        has_window or question.has("chart", "returns") or any(word.startswith("perform") for word in firm)
    ):
        return ["brief"]
    if has_window or (invested and _names_a_day(windows)):
        return ["performance"]
    if windows and not question.has("chart"):
        return ["quote"]
    if firm or invested or question.has(*_MOVES) or ("performance" in hints and "quote" not in hints):
        return ["performance"]
    return ["quote"] if "quote" in hints else []


def _settled(question: Question, found: list[str], windows: list[str]) -> list[Topic]:
    only_days = bool(windows) and all(map(is_day, windows))
    one_day_will_do = not (set(question.metrics) - {"high", "low", "price_return", "total_return"}) & {
        name for name, entry in catalogue.metrics().items() if entry.topic == "performance"
    }
    if (
        "performance" in found
        and only_days
        and one_day_will_do
        and not question.has("invest", "chart", "fifty_two_weeks", "all_time", "why")
    ):
        found = ["quote" if topic == "performance" else topic for topic in found]
    if (
        "quote" in found
        and not windows
        and question.has("chart", "table", "mean", "daily", "weekly", "monthly")
        and not question.has("topic:quote")
    ):
        found = ["performance" if topic == "quote" else topic for topic in found]
    if (
        "quote" in found
        and "performance" not in found
        and windows
        and not any(map(is_day, windows))
        and len(found) == 1
    ):
        found = ["performance"]
    if found == ["performance"] and question.has("fifty_two_weeks"):
        found = ["performance", "quote"]
    if (
        "portfolio" in found
        and "brief" in found
        and not question.has("equal")
        and len(question.reading.all(Mention)) < 2
    ):
        found.remove("portfolio")  # "should I add it to my portfolio"
    return cast(list[Topic], list(dict.fromkeys(found)))


def check_scope(question: Question, topics: list[Topic]) -> None:
    """Raise where the question asks for something that Tieout does not do."""
    refusals, wanted = question.named("refuse"), set(topics)
    about_prices = wanted <= PRICE_TOPICS
    reads_text = bool(wanted & {"filings", "news"})
    firm = bool(question.named("topic") or set(question.metrics) - _LOOSE_METRICS - {"close", "open"})
    if "off_topic" in refusals and not firm:
        raise out_of_scope("off_topic")
    # "Buy 10 shares?" may ask for an opinion; "can you buy 10 shares?" does not.
    is_a_command = not question.text.endswith("?") or question.text.lower().startswith(("can", "could"))
    ordered = is_a_command and _ORDER.match(question.text)
    if (ordered and "brief" not in wanted) or (
        "order" in refusals and not wanted & {"brief", "fundamentals", "filings", "news"}
    ):
        raise out_of_scope("order")
    for reason in ("options", "intraday"):
        if reason in refusals and about_prices:
            raise out_of_scope(reason)
    foretold = "forecast" in refusals or question.has("future") or _WILL.search(question.text)
    if foretold and about_prices and any(isinstance(span, Mention) for span in question.spans):
        raise out_of_scope("forecast")
    if not reads_text and (part := _part_of_a_company(question)):
        raise out_of_scope("segments", part)
    if wanted <= {"quote", "performance"}:
        for cue, reason in (("recurring", "recurring"), ("real_terms", "measure"), ("other_measure", "measure")):
            if (term := question.first(cue)) and (
                cue != "recurring" or question.has("invest") or question.reading.all(Figure)
            ):
                raise out_of_scope(reason, question.said(term))


def _part_of_a_company(question: Question) -> str | None:
    """The words that ask for a product's or a region's figure, as in "iPhone revenue"."""
    if term := question.first("refuse:segments"):
        return question.said(term)
    unread = {word.end: word for word in question.unread()}
    for term in question.terms:
        if term.metric not in ("revenue", "revenue_growth", "operating_income"):
            continue
        before, gap = question.before(term)
        if isinstance(before, Unplaced) and before.kind == "name" and gap == " " and question.reading.all(Mention):
            return question.text[before.start : term.end]
        word, previous = unread.get(term.start - 1), question.words_before(term)
        is_a_verb = word and (
            word.low.endswith(("ed", "ly"))
            or question.words_before(term, 2).split()[0] in ("to", "you", "please")
            or word.opens_sentence
        )
        if (word and not is_a_verb and word.low not in lexicon().whole_company and word.text.isalpha()) or (
            gap.endswith(f"{previous.title()} ") and previous in lexicon().places
        ):
            return f"{previous} {question.said(term)}"
        if split := re.match(
            r" (?:broken (?:down|out) |breakdown |split )?by (?!year|quarter|fiscal|month|how)\w+",
            question.text[term.end :][:40],
        ):
            return question.said(term) + split[0]
        source = re.search(
            r"^[^.?,;]{0,40}?\b(?:from|for) (?:its |the |their )?([^\W\d]+)", question.text[term.end : term.end + 80]
        )
        if source and " from " in f" {source[0]}" and _is_unread(question, term.end + source.start(1)):
            return f"{question.said(term)} from {source[1]}"
    return None


def _is_unread(question: Question, start: int) -> bool:
    names = (span for span in question.reading.all(Unplaced) if span.kind == "name")
    return any(word.start == start for word in question.unread()) or any(span.start == start for span in names)


def check_understood(question: Question, topics: list[Topic]) -> None:
    """Where only a hint or a window chose the topic, words that were not read may be the real request."""
    if question.named("topic") or question.metrics or question.has("why") or set(topics) - {"quote", "performance"}:
        return
    names = [span for span in question.reading.all(Unplaced) if span.kind == "name"]
    unread = [
        *question.unread(),
        *(word for word in question.reading.words if any(span.start == word.start for span in names[:20])),
    ]
    first = min((span.start for span in question.reading.all(Mention)), default=0)
    # "Did" before the company only opens the question; after it, it is the verb.
    verbs = [
        term
        for term in question.with_cue("hint:performance")
        if term.start > first or question.said(term).lower() not in _OPENERS
    ]
    of_the_market = verbs or question.has(*_MOVES, "invest", "hint:quote", "shares") or "stock" in question.text.lower()
    if unread and (not topics or not of_the_market or any(_belongs_to_a_company(question, word) for word in unread)):
        raise clarify("unknown_request", " ".join(word.text for word in unread[:6]))


def _belongs_to_a_company(question: Question, word: Word) -> bool:
    """As "emissions" does in "Apple's emissions", "the emissions of Apple" and "how many emissions"."""
    before = question.text[max(0, word.start - 30) : word.start]
    if _OWNED.search(before) and not word.low.endswith(("ed", "ly", "ing")):
        return True
    link = re.match(" (?:of|at) ", question.text[word.end : word.end + 4])
    return bool(link and question.starts_a_company(word.end + link.end()) and not question.has("chart"))


def is_about_markets(question: Question) -> bool:
    """For a question that names no company: whether to ask for one, or to say that it is off topic."""
    firm = (
        question.named("topic")
        or set(question.metrics) - _LOOSE_METRICS - {"open"}
        or question.has("finance", "chart", "refers_back")
    )
    names = [span for span in question.reading.all(Unplaced) if span.kind == "name"]
    unread = len(list(question.unread()))
    compared = any(
        isinstance(span, Term)
        and span.cues & {"hint:performance", "hint:quote", "hint:brief", "rose", "fell", "better"}
        for span in question.spans
    )
    return bool(firm or (unread == 0 and (compared or names or question.reading.all(When))))
