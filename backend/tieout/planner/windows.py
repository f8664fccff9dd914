"""Which periods a question asks about: windows of prices, and a cutoff."""

import re
from datetime import date
from itertools import pairwise

from tieout.domain import periods
from tieout.domain.limits import MAX_WINDOWS
from tieout.domain.periods import DAY, LATEST, UNIT_KINDS, Unit, is_day
from tieout.domain.request import Topic
from tieout.english.spans import Term, When
from tieout.english.words import lexicon
from tieout.planner.outcomes import clarify
from tieout.planner.question import Question

_OPEN_ENDED = re.compile(r"\b(?:since|during|after|before|until)\s+", re.I)
# Days that only the prices, or a calendar of trading days, could date.
_UNDATED = re.compile(
    r"\b(?:since|(?:bought|invested)\b.{0,40}\bat) (?P<turn>(?:its|the|their) (?:[\w-]+ ){0,2}(?:peak|high"
    r"|low|bottom))\b"
    r"|\b(?:every|each) (?:jan|feb|march|april|may|june|july|aug|sep|oct|nov|dec)\w*|\bfirst trading day\b|\b"
    r"(?:first|second|third|fourth|last) (?:mon|tues|wednes|thurs|fri)day (?:of|in)\b",
    re.I,
)
_SIDE_BY_SIDE = re.compile(
    r"^ ?$|[,;/&?]|\b(?:and|or|vs|versus|than|against|compared?|with|relative|then|also)\b", re.I
)
_WORTH_NOW = re.compile(r"\b(?:worth|now|today|have|held|holding|kept|be)\b", re.I)
ONE_BEFORE = re.compile(
    r"\b(?:(?:prior|previous|preceding)[- ](?:fiscal )?(?P<led>year|quarter|month)"
    r"|(?:the|a|one) (?P<trailed>year|quarter|month) (?:before|earlier|prior)"
    r"(?=\s*(?:[^\w\s]|$)| (?:and|in|for|on|by|that|did|was)\b))",
    re.I,
)
_SPLITS = (
    ("each_month", "month"),
    ("each_year", "year"),
    ("monthly", "month"),
    ("quarterly", "quarter"),
    ("yearly", "year"),
)


def cutoff_of(question: Question) -> date | None:
    stated = [span for span in question.reading.all(When) if span.role == "cutoff"]
    if not stated:
        return None
    day = date.fromisoformat(stated[0].period.removeprefix("on:"))
    # "As of June" may name a month, or a year, that is still running.
    running = day in (Unit.holding(question.today, kind).last for kind in ("month", "quarter", "year"))
    return question.today if running else periods.resolve(stated[0].period, question.today).end


def named_windows(question: Question) -> list[str]:
    spans = [span for span in question.reading.all(When) if span.role == "window"]
    found = list(dict.fromkeys(span.period for span in spans))
    if question.has("ever") and set(found) <= {LATEST}:
        return ["max"]
    if (back := counted_back_from(question)) and (pair := _with_the_one_before(back[0].period, back[1])):
        return pair
    if question.has("a_year_earlier") and found:
        window = periods.resolve(found[0], question.today)
        found.append(f"range:{periods.months_before(window.anchor, 12)}..{periods.months_before(window.end, 12)}")
    return found


def counted_back_from(question: Question) -> tuple[When, str] | None:
    """In "2023 against the prior year", the period that it counts back from in place of today, and the step."""
    if not (before := ONE_BEFORE.search(question.text)):
        return None
    spans = [span for span in question.reading.all(When) if span.role in ("window", "fiscal")]
    anchors = [span for span in spans if span.end <= before.start() or span.start >= before.end()]
    return (anchors[0], (before["led"] or before["trailed"]).lower()) if len(anchors) == 1 else None


def _with_the_one_before(period: str, step: str) -> list[str] | None:
    kind, _, code = period.partition(":")
    if kind not in UNIT_KINDS or not (before := Unit.parse(code).stepped(step, back=True)):
        return None
    return [period, before.period]


def check_periods(question: Question, windows: list[str]) -> None:
    """For a question about prices, a period that was seen and not placed must not become the default year."""
    if unplaced := next(iter(question.unplaced_periods), None):
        raise clarify("no_such_date" if unplaced.reason else "unknown_period", question.said(unplaced))
    if unclear := _UNDATED.search(question.text):
        raise clarify("unknown_period", unclear["turn"] or unclear[0])
    for span in question.reading.all(When):
        before, gap = question.before(span)
        is_vague = isinstance(before, Term) and "vague_period" in before.cues and span.period.startswith("year:")
        is_left_out = isinstance(before, Term) and "except" in before.cues and "not" not in before.cues
        if before and (is_vague or is_left_out) and gap in (" ", " of "):
            raise clarify("unknown_period", question.text[before.start : span.end])
    stated = [span for span in question.reading.all(When) if span.role == "window" and span.period != LATEST]
    for first, second in pairwise(stated if len(windows) > 1 and not question.has("invest") else ()):
        # Two windows that nothing sets side by side are one period that was not understood.
        if first.period != second.period and not _SIDE_BY_SIDE.search(question.text[first.end : second.start]):
            raise clarify("unknown_period", question.text[first.start : second.end])
    if any(period != LATEST for period in windows):
        return
    if term := question.first("vague_period"):
        raise clarify("unknown_period", question.said(term))
    if fiscal := next(
        (span for span in question.reading.all(When) if span.role == "fiscal" and span.period != "ttm"), None
    ):
        raise clarify("fiscal_window", question.said(fiscal))
    for match in _OPEN_ENDED.finditer(question.text):
        phrase = re.match(r"[^,.?!;]*", question.text[match.end() : match.end() + 40])
        words = phrase[0].lower().split() if phrase else []
        if (
            words
            and words[0] not in ("that", "it", "i", "we", "you", "i'm", "you're", "it's", "all", "dividends")
            and (words[0] in ("the", "its", "their", "my") or words[0] not in lexicon().function)
        ):
            raise clarify("unknown_period", f"{match[0]}{phrase[0] if phrase else ''}".strip())


def price_windows(question: Question, windows: list[str], topics: list[Topic], invested: bool) -> list[str]:
    """The windows as the topics need them. "Now" counts only beside another day."""
    named = [period for period in windows if period != LATEST]
    if not named and any(span.period == "ttm" for span in question.reading.all(When)):
        named = ["last_12_months"]
    if topics[:1] == ["quote"] and all(map(is_day, windows)) and "performance" not in topics:
        compared = (
            LATEST in windows and named and re.search(r"\b(?:vs|versus|compared?|than|and)\b", question.text, re.I)
        )
        return windows if compared else named
    if not named and question.has("fifty_two_weeks", "all_time") and "technicals" not in topics:
        return ["max" if question.has("all_time") else "last_52_weeks"]
    recovers = "drawdown_recovery_date" in question.metrics
    if not named and (recovers or "below_high" in question.metrics) and "technicals" not in topics:
        return ["max"]  # its peak may lie years back
    if recovers and len(named) == 1 and named[0].startswith("year:") and re.match("how long|when", question.text, re.I):
        return [f"since:{named[0][5:]}"]
    if invested and len(named) == 2 and re.search(r"\b(?:sold|sell|worth|by|until)\b", question.text, re.I):
        first, last = (period.partition(":")[2] for period in named)
        if first and last and ".." not in first + last:
            return [f"range:{first}..{last}"]
    if len(named) == 1 and named[0].partition(":")[0] in UNIT_KINDS:
        needs_a_window = (
            is_day(named[0])
            and {"performance", "portfolio"} & set(topics)
            and "news" not in topics
            and "quote" not in topics
        )
        if needs_a_window or (
            invested and (LATEST in windows or _WORTH_NOW.search(question.text)) and not _inside_it(question)
        ):
            return [f"since:{_start_of(question, named[0])}"]
    return _split(question, named) or named


def _inside_it(question: Question) -> bool:
    """ "During 2024" is the whole holding, where "in 2024" may be only the purchase."""
    return any(
        question.words_before(span) in ("during", "over", "throughout", "for", "through")
        for span in question.reading.all(When)
    )


def _start_of(question: Question, period: str) -> str:
    code = period.partition(":")[2]
    at_the_start = any(re.search(r"start|beginning", question.said(span), re.I) for span in question.reading.all(When))
    return code[:7] if at_the_start and code.endswith("-01") else code


def _split(question: Question, named: list[str]) -> list[str]:
    """ "Yearly returns since 2020" is one window for each year."""
    cue, kind = next(((cue, kind) for cue, kind in _SPLITS if question.has(cue)), (None, ""))
    of_returns = question.has("returns", "hint:performance", "each_month", "each_year") or {
        "total_return",
        "price_return",
    } & set(question.metrics)
    by_unit = cue and any(re.search(r"each|every|by|calendar", question.said(term)) for term in question.with_cue(cue))
    if (
        not cue
        or question.has("rebalance")
        or len(named) > 1
        or not (of_returns or by_unit)
        or "close" in question.metrics
        or question.has("table", "mean")
        or "cagr" in question.metrics
    ):
        return []
    if not named and not (cue.startswith("each") or by_unit or re.search(r"\breturns\b", question.text, re.I)):
        return []
    window = periods.resolve(
        named[0] if named else "last_10_years" if kind == "year" else "last_1_years", question.today
    )
    units = [Unit.holding(window.end, kind)]
    while units[0].first - DAY >= window.start and len(units) <= MAX_WINDOWS:
        units.insert(0, Unit.holding(units[0].first - DAY, kind))
    if len(units) > MAX_WINDOWS:
        raise clarify("too_many_windows", str(MAX_WINDOWS))
    whole = [unit for unit in units if unit.first >= window.start]
    return [unit.period for unit in whole] if len(whole) > 1 else []
