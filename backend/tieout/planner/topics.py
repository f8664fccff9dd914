"""Which topics a question needs. Phrases ask for a topic outright; hints count only where none does."""

import re
from itertools import pairwise
from typing import cast

from tieout.domain import catalogue
from tieout.domain.periods import is_day
from tieout.domain.request import Topic
from tieout.english.spans import Figure, Group, Mention, Term, When
from tieout.planner import movers, portfolios
from tieout.planner.indicators import wants_a_distance
from tieout.planner.question import Question
from tieout.planner.screens import picks_some

PRICE_TOPICS = frozenset({"quote", "performance", "portfolio", "technicals", "events"})
# Their words are too common to ask for performance when another topic is named.
LOOSE_METRICS = frozenset(
    {"high", "low", "amount_invested", "invested_value", "drawdown_recovery_date", "close_variance", "cagr"}
)
MOVES = (
    "best_and_worst", "rose", "fell", "better", "worse", "chart", "risk", "range", "returns", "normalized",
    "cumulative", "table", "with_dividends", "without_dividends", "doubled", "tripled", "halved",
    "other_measure", "reach",
)  # fmt: skip
OPENERS = frozenset(
    {"do", "did", "how did", "how has", "how have", "how is", "how was", "how were", "how's", "how'd", "hows"}
)
_FEEBLE_HINTS = OPENERS | {"go", "been", "money", "against", "history", "side by side"}
_OF_ONE_DAY_TOO = frozenset({"high", "low", "price_return", "total_return"})
# Turns of phrase that the vocabulary's fixed phrases cannot hold.
_PATTERNS = {
    "peers": re.compile(
        r"\b(?:other|similar|rest of the) (?:[\w-]+ ){0,3}?(?:\w+s|sector|industry|group)\b(?<!others)", re.I
    ),
    "earnings": re.compile(
        r"\b(?:when|what (?:day|date))\b.{0,60}\b(?:report(?:s|ing)?|results)\b|\breport(?:s|ing)? (?:next"
        r"|again|this|today|tomorrow|soon)\b"
        r"|\b(?:upcoming|next) (?:\w+ )?(?:report|results)\b",
        re.I,
    ),
    "filings": re.compile(r"^what does (?:\S+ ){1,3}do\W*$", re.I),
    "valuation": re.compile(r"\btrad\w+ (?:\w+ )?(?:above|below|under|over) (?:its )?book\b", re.I),
    "quote": re.compile(
        r"\b(?:shares are|stock is|it's|it is|where\b.{0,30}\b(?:is|are)) trading\b|\bcosts? (?:per|a) share\b", re.I
    ),
    "brief": re.compile(
        r"\b(?:i|we) (?:should|ought to) (?:\w+ )?(?:buy|sell|get|hold|invest|keep|add|own)\b"
        # Not "is that the case for Ford?"
        r"|(?:^|\b(?:what(?:['’]?s| is| are)|make|me|out|and) )(?:the |an? )?(?:best |strongest |main )?"
        r"(?:case|arguments?) (?:for|against)\b",
        re.I,
    ),
}
_SEARCHED_FOR = re.compile(
    r"\b(?:(?:says?|said|disclos\w+) (?:about|on|regarding)|mentions?|discuss(?:es)?)\b|(?<=-[kq]s) (?:about|except)\b",
    re.I,
)
_SET_AGAINST = re.compile(
    r"\b(?:relative to|versus|vs\.?|against|compared? (?:to|with)|next to|among|than) ("
    r"(?:[\w-]+ ){0,3}?[\w-]{3,}s)\b(?!')",
    re.I,
)
_NEXT_CLAUSE = re.compile(
    r"(?:[,;?.] (?:and |also,? |then )*| and (?:also |then )*)(?=(?:what|how|where|is|are|any|show|give|get"
    r"|tell|has|did)\b)",
    re.I,
)
_ASKS = re.compile(
    r"what(?:['’]?s| is| are)\b(?! (?:the|its|their)\b)|how(?:['’]s| is| has| did| much)\b|where\b", re.I
)
_A_CLASS = re.compile(
    r"\b(?:against|to|with|vs\.?|versus|than|among) (?:the )?(?:[\w-]+ ){1,3}?(?:stocks|companies|names"
    r"|sector|industry)\b",
    re.I,
)


def find_topics(question: Question, windows: list[str], holds_several: bool, has_a_sum: bool) -> list[Topic]:
    """`windows` are the periods named, and `holds_several` says that weights were given."""
    has_window = not all(map(is_day, windows))
    found = _named(question, windows, holds_several)
    others = set(found) - {"quote", "performance"}
    # Beside a sum invested, "profit" and "dividends" are the investor's own.
    if (
        has_a_sum
        and others <= {"dividends", "fundamentals"}
        and set(question.metrics) & _company_metrics() <= {"net_income"}
    ):
        return ["dividends"] if others == {"dividends"} and not windows else ["performance"]
    by_topic = {name: catalogue.metric(name).topic for name in question.metrics}
    if "technicals" in others and question.has("fifty_two_weeks"):
        by_topic = {name: topic for name, topic in by_topic.items() if name not in ("below_high", "high", "low")}
    if any(topic == "performance" and (name not in LOOSE_METRICS or not others) for name, topic in by_topic.items()):
        found.append("performance")
    if "quote" in by_topic.values() and not others & PRICE_TOPICS and (has_window or not question.has("why")):
        found.append("performance" if has_window else "quote")
    if question.has("why") and not others & {"fundamentals", "filings", "macro", "valuation", "brief"}:
        moved = question.has("rose", "fell", "hint:performance") or not others - {"news"}
        found += ["news", "performance"] if moved and (has_window or _names_a_day(windows)) else ["news"]
    looks_back = "brief" in others and question.has("rose", "fell", "hint:performance")
    if has_window and others and not others & PRICE_TOPICS and (looks_back or _speaks_of_the_stock(question)):
        found.append("performance")
    if not others & PRICE_TOPICS and _charts_the_company(question):
        found += ["performance"] * bool(found)
    if others and not set(found) & {"quote", "performance", "brief", "portfolio"}:
        found += _of_other_clauses(question, has_window)
    return _fitted_to_the_period(question, list(dict.fromkeys(found)) or _hinted(question, windows), windows)


def _company_metrics() -> set[str]:
    return {name for name, entry in catalogue.metrics().items() if entry.topic == "fundamentals"}


def _names_a_day(windows: list[str]) -> bool:
    return any(period.startswith("on:") for period in windows)


def _is_fiscal(question: Question) -> bool:
    return any(span.role == "fiscal" for span in question.reading.all(When))


def _named(question: Question, windows: list[str], holds_several: bool) -> list[str]:
    by_metric = [catalogue.metric(name).topic for name in question.metrics]
    found = [*question.named("topic"), *(topic for topic in by_metric if topic not in ("quote", "performance"))]
    found += [topic for topic, pattern in _PATTERNS.items() if pattern.search(question.text)]
    found += ["fundamentals"] * ("shares_outstanding" in question.metrics)
    if question.reading.all(Group) and not question.has("topic:peers"):
        found = [topic for topic in found if topic != "peers"]  # "the rest of the Magnificent Seven" are named
    has_window, several = not all(map(is_day, windows)), len(question.mentions) > 1
    owned = question.has("owns") and several and (len(question.reading.all(Figure)) > 1 or question.has("together"))
    if holds_several or owned or question.has("equal"):
        found.append("portfolio")
    elif "brief" in found and not several:
        found = [topic for topic in found if topic != "portfolio"]  # "should I add it to my portfolio"
    if (
        len(question.mentions) == 1
        and not question.reading.all(Group)
        and (_A_CLASS.search(question.text) or _is_set_against_a_class(question))
    ):
        found.append("peers")
    found = _with_events_and_indicators(question, found, windows)
    if holds_several:
        of_the_whole = {"dividends", *["fundamentals"] * bool(portfolios.cash_of(question))}
        found = [topic for topic in found if topic not in of_the_whole]
    expected = question.has("hint:earnings", "future") and not re.search(r"\bwhen\b", question.text, re.I)
    if "fundamentals" in by_metric and expected:
        found.append("earnings")
    # The bare word, with a period, means the profit that was reported.
    said = {question.said(term).lower() for term in question.with_cue("topic:earnings")}
    if (
        said == {"earnings"}
        and (has_window or _is_fiscal(question))
        and not question.has("hint:earnings", "better", "worse", "why")
    ):
        found.append("fundamentals")
    if question.has("shareholders") and all(
        question.said(term).lower().startswith("earn") for term in question.with_cue("topic:fundamentals")
    ):
        found = [topic for topic in found if topic != "fundamentals" or topic in by_metric]  # what its investors earned
    if question.has("hint:fundamentals") and set(found) <= {"filings", "peers"} and "performance" not in by_metric:
        found += [] if question.has("other_measure") else ["fundamentals"]
    return _without_what_is_searched_for(question, found) if "filings" in found else found


def _without_what_is_searched_for(question: Question, found: list[str]) -> list[str]:
    """In "what does its 10-K say about competition?" the last word asks for no peers."""
    about = _SEARCHED_FOR.search(question.text)
    if not about or _NEXT_CLAUSE.search(question.text, about.end()):
        return [topic for topic in found if topic != "news" or not re.search(r"new in .*risk", question.text, re.I)]
    before = [term for term in question.terms if term.start < about.start()]
    kept = {catalogue.metric(term.metric).topic for term in before if term.metric}
    return [
        topic for topic in found if topic in ("filings", *kept) or any(f"topic:{topic}" in term.cues for term in before)
    ]


def _with_events_and_indicators(question: Question, found: list[str], windows: list[str]) -> list[str]:
    has_window = not all(map(is_day, windows))
    if question.has("fifty_two_weeks"):
        is_reached = re.search(r"\b(?:set|hit|made?|reach\w*|new|fresh)\b|\bwhen\b.*\blast\b", question.text, re.I)
        if (
            wants_a_distance(question)
            or _names_a_day(windows)
            or (picks_some(question) and not is_reached and not has_window)
        ):
            return [*found, "technicals"]
        if has_window and "last_52_weeks" not in windows:
            return [*found, "events"]
    of_averages = {"sma", "ema"} & set(question.metrics)
    if {"golden_cross", "death_cross"} & set(question.metrics):
        return ["events", *found]
    if question.has("cross") and (of_averages or ("technicals" in found and not question.metrics)):
        return ["events", *found]
    is_sized = any(figure.unit == "percent" for figure in question.reading.all(Figure)) and question.has(
        "rose", "fell", "hint:performance"
    )
    if is_sized and re.search(
        r"\bhow (?:many (?:\w+ )?(?:days|times|sessions)|often)\b|\bdays (?:that|on which|with)\b", question.text, re.I
    ):
        return [*found, "events"]
    return [*found, "events"] if question.has("splits") and "dividends" in found else found


def _is_set_against_a_class(question: Question) -> bool:
    """As in "relative to comparable REITs": a comparison whose other side is a plural and no company."""
    match = _SET_AGAINST.search(question.text)
    if (
        not match
        or match.start() < question.mentions[0].end
        or (match[0].lower().startswith("v") and " " not in match[1])
    ):
        return False
    taken = [span for span in question.spans if span.start < match.end() and span.end > match.start(1)]
    return not any(
        isinstance(span, When) or (isinstance(span, Term) and (span.metric or span.end == match.end()))
        for span in taken
    )


def _of_other_clauses(question: Question, has_window: bool) -> list[str]:
    """In "where is KO changing hands, and what is its RSI?" the first clause names no topic, and still asks."""
    edges = [0, *(match.end() for match in _NEXT_CLAUSE.finditer(question.text)), len(question.text)]
    for start, end in pairwise(edges[:8]) if len(edges) > 2 else ():
        terms = [term for term in question.terms if start <= term.start < end]
        is_named = any(
            term.metric or any(cue.startswith("topic:") for cue in term.cues) or "why" in term.cues for term in terms
        )
        has_company = any(start <= span.start < end for span in question.mentions) or any(
            "pronoun" in term.cues for term in terms
        )
        if not is_named and has_company and _ASKS.match(question.text, start):
            moved = any(term.cues & {"rose", "fell", "chart", "better", "worse"} for term in terms)
            return ["performance" if has_window or moved else "quote"]
    return []


def _charts_the_company(question: Question) -> bool:
    """ "Chart Nike" means its price, and "chart Nike's revenue" does not."""
    for term in question.with_cue("chart"):
        company, gap = question.after(term)
        if isinstance(company, Mention) and gap.strip() in ("", "of", "for", "me"):
            following, tail = question.after(company)
            return not tail.startswith(("'", "’")) and not (
                isinstance(following, Term) and following.metric and tail == " "
            )
    return False


def _speaks_of_the_stock(question: Question) -> bool:
    """As in "how has the stock done this year, and what is the news?"."""
    hints = {question.said(term).lower() for term in question.with_cue("hint:performance")}
    performed = any(word.startswith(("perform", "fare")) or word in ("done", "doing") for word in hints)
    if question.has("shares") or re.search(r"\bstock\b", question.text, re.I):
        owned = any(
            re.match(r"(?:['’]s?)? (?:stock|shares)\b", question.text[span.end : span.end + 10])
            for span in question.mentions
        )
        return (
            performed
            or question.has("rose", "fell", "chart", "more", "less")
            or (owned and not question.has("topic:news"))
        )
    of_the_stock = [verb for verb, figure in movers.moves_in(question).items() if not figure]
    if picks_some(question) and any(movers.opens_a_clause(question, verb) for verb in of_the_stock):
        return True
    if question.has("topic:macro") and question.mentions:
        return True  # "Nike vs inflation since 2020"
    return performed and not question.has("topic:fundamentals", "topic:earnings")


def _hinted(question: Question, windows: list[str]) -> list[str]:
    hints, has_window = question.named("hint"), not all(map(is_day, windows))
    firm = {question.said(term).lower() for term in question.with_cue("hint:performance")} - _FEEBLE_HINTS
    invested = question.has("invest") and bool(question.reading.all(Figure) or has_window or _names_a_day(windows))
    drawn = question.has("chart", "returns")
    if _is_fiscal(question) and not drawn and "stock" not in question.text.lower():
        return ["filings" if "filings" in hints else "fundamentals"]
    if "news" in hints and has_window and re.match(r"how (?:did|has|have)\b", question.text, re.I):
        return ["performance", "news"]  # "how has Ford done since the recall in May?"
    for topic in ("filings", "events", "news"):
        if topic in hints and not drawn:
            return [topic]
    if "brief" in hints and not (has_window or drawn or any(word.startswith("perform") for word in firm)):
        return ["brief"]
    if has_window or (invested and _names_a_day(windows)):
        return ["performance"]
    if windows and not question.has("chart"):
        return ["quote"]
    if firm or invested or question.has(*MOVES) or ("performance" in hints and "quote" not in hints):
        return ["performance"]
    return ["quote"] if "quote" in hints or question.has("above", "below") else []


def _fitted_to_the_period(question: Question, found: list[str], windows: list[str]) -> list[Topic]:
    """One day's performance is a quote, and a run of prices is performance."""

    def swapped(old: str, new: str) -> list[str]:
        return [new if topic == old else topic for topic in found]

    only_days = bool(windows) and all(map(is_day, windows))
    of_a_window = any(catalogue.metric(name).topic == "performance" for name in set(question.metrics) - _OF_ONE_DAY_TOO)
    spans_time = question.has("invest", "chart", "fifty_two_weeks", "all_time", "why", "doubled", "tripled", "halved")
    since_then = re.search(r"\b(?:higher|lower|up|down|more|less)\b.{0,30}\bthan\b", question.text, re.I)
    if (
        found == ["quote"]
        and _names_a_day(windows)
        and since_then
        and len(question.mentions) == 1
        and not question.reading.all(Figure)
    ):
        found = ["performance"]  # "is it lower than a year ago?"
    elif only_days and not of_a_window and not spans_time:
        found = swapped("performance", "quote")
    elif found == ["quote"] and windows and not any(map(is_day, windows)):
        found = ["performance"]
    elif (
        not windows
        and question.has("chart", "table", "mean", "daily", "weekly", "monthly")
        and not question.has("topic:quote")
    ):
        found = swapped("quote", "performance")
    if found in (["performance"], ["technicals"]) and question.has("fifty_two_weeks") and not picks_some(question):
        found.append("quote")
    return cast(list[Topic], list(dict.fromkeys(found)))
