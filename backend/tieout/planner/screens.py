"""A question that picks among a set: its conditions, and how many it wants."""

import re
from typing import Literal

from tieout.domain import catalogue, fiscal
from tieout.domain.catalogue import RETURNS
from tieout.domain.limits import MAX_SYMBOLS
from tieout.domain.request import AnalysisRequest, Condition, Screen
from tieout.english.spans import Figure, Term
from tieout.planner import movers
from tieout.planner.measures import a_return
from tieout.planner.outcomes import clarify
from tieout.planner.question import Question

OF_A_PORTFOLIO = [name for name, entry in catalogue.metrics().items() if entry.topic == "portfolio"]
OVERBOUGHT, OVERSOLD = 70, 30
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_COUNT = rf"\d{{1,3}}|{'|'.join(_NUMBERS)}|twenty"
_TOP = re.compile(
    rf"\b(?:(?:top|bottom|best|worst)[- ](?P<after>{_COUNT})\b(?!%|[- ](?:day|week|month|year))"
    rf"|(?<![\d$.-])(?<!mag )(?<!magnificent )(?<!last )(?<!past )(?P<before>{_COUNT}) (?:\w+ )?(?:best|worst|most"
    rf"|least|\w+est|with the|have the|had the)\b"
    rf"|(?:most|least) \w+ (?P<within>{_COUNT}) "
    r"|(?P<place>second|third|fourth|fifth|2nd|3rd)[- ](?:best|worst|most|least|\w+est)\b)",
    re.I,
)
_PLACES = {"second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "fifth": 5}
_PICKS = re.compile(
    r"\b(?:which|who|whose)\b(?! (?:days?|sessions?|dates?|years?|months?|sectors?)\b)|\b(?:any|all|none"
    r"|how many) of\b|\b(?:screen|filter|scan)\b"
    r"|\b(?:what|any|find|list|show(?: me)?(?: the| all)?) (?:stocks|symbols|tickers|companies|names|holdings"
    r"|positions|ones)\b"
    r"|^(?:stocks|symbols|companies|holdings) (?:with|that|above|below|under|over)\b|\b(?:best|worst)[- ]perform"
    r"|\b(?:rank|sort)\b"
    r"|\b(?:biggest|top) (?:gainers?|losers?|winners?|performers?)\b",
    re.I,
)
_A_SIDE = re.compile(r"\b(above|over|below|under|beneath) (?:both )?(?:its |the |their )?$", re.I)
_DENIAL = re.compile(r"\b(?:not|no|never|non)\b(?! chart| more than| less than)|n['’]t\b|\bdont\b", re.I)
_TO_AN_EXCEPTION = re.compile(r" (?:counting|including)\b", re.I)
_DENIED = {"above": "at_most", "below": "at_least", "at_least": "below", "at_most": "above"}
_MIRRORED = {"above": "below", "below": "above", "at_least": "at_most", "at_most": "at_least"}
# How each side of a level is said, before the figure or after it.
_SIDES = {
    side: (re.compile(rf"(?:{lead}) ?$", re.I), re.compile(rf" or (?:{tail})\b(?! than| \W?\d| its| their)", re.I))
    for side, lead, tail in (
        ("at_least", r"\b(?:at least|no less than|between)|>=|≥", "more|higher|above|better"),
        ("at_most", r"\b(?:at most|no more than|within|up to)|<=|≤", "less|lower|below"),
        ("above", r"\b(?:above|over|north of|exceed\w*|(?:more|higher|greater|bigger|deeper) than)|>", "$^"),
        ("below", r"\b(?:below|under|beneath|south of|(?:less|lower|smaller) than)|<", "$^"),
        ("better", r"\bbetter than", "$^"),
        ("worse", r"\bworse than", "$^"),
    )
}
_DEFAULTS = {"technicals": "rsi_14", "dividends": "dividend_yield", "quote": "close"}
Level = tuple[Figure, str]


def picks_some(question: Question) -> bool:
    return bool(_PICKS.search(question.text) or _TOP.search(question.text))


def add_screen(request: AnalysisRequest, question: Question) -> list[Figure]:
    """Returns the figures that it used."""
    is_a_list = len(request.tickers) > 1 and picks_some(question) and not {"portfolio", "peers"} & set(request.topics)
    if not (request.screen or is_a_list) or question.has("why") or len(request.periods) > 4:
        return []
    if not _can_be_screened(request, question):
        return []
    conditions, used = _stated(request, question)
    stated = {each.metric for each in conditions}
    conditions += [each for each in _implied(request, question) if each.metric not in stated]
    top = _TOP.search(question.text)
    is_of_metrics = all(catalogue.metric(name).is_computed for name in request.metrics)
    is_sorted = re.match(r"(?:now )?sort\b", question.text, re.I) or len(request.tickers) > MAX_SYMBOLS
    if not request.screen and not ((conditions or top or is_sorted) and is_of_metrics):
        return []
    request.screen = request.screen or Screen()
    request.screen.conditions = _as_meant(conditions, question)
    request.screen.any_of = len(conditions) > 1 and _are_alternatives(question)
    request.screen.top = _how_many(top, request)
    if (
        top
        and re.search(r"\bof the $", question.text[: top.start()], re.I)
        and re.search(r"\bwhich\b", question.text[top.end() :], re.I)
    ):
        raise clarify("two_steps")
    request.threshold = request.threshold_side = request.threshold_currency = None
    request.metrics = _metrics(request, question, conditions, bool(top))
    request.rank = _rank(request, question) if top or not conditions else None
    return used + [figure for figure in question.reading.all(Figure) if top and top.start() <= figure.start < top.end()]


def _can_be_screened(request: AnalysisRequest, question: Question) -> bool:
    """A screen holds one figure of one period against a level. Else a list is answered company by company."""
    is_filed = any(catalogue.metric(name).is_filed for name in request.metrics)
    if is_filed and not request.periods and any(map(fiscal.is_a_run, request.fiscal_periods)):
        if request.screen:
            raise clarify("screen_of_a_run")
        return False
    figure = next((each for each in movers.changes_in(question) if not movers.growth_of(each, request)), None)
    if figure and request.screen:
        raise clarify("screen_of_a_change", question.said(figure))
    if figure and not (is_filed and len(request.fiscal_periods) > 1):
        request.unsupported.append(f'a change in "{question.said(figure)[:40]}"')
    return not figure


def _as_meant(conditions: list[Condition], question: Question) -> list[Condition]:
    denials = [
        match for match in _DENIAL.finditer(question.text) if not _TO_AN_EXCEPTION.match(question.text, match.end())
    ]
    is_of_a_company = any(0 <= mention.start - match.end() <= 5 for match in denials for mention in question.mentions)
    if not (conditions and denials) or is_of_a_company:
        return conditions
    if len(conditions) > 1 or len(denials) > 1:
        raise clarify("negated_screen")
    return [conditions[0].model_copy(update={"side": _DENIED[conditions[0].side]})]


def _are_alternatives(question: Question) -> bool:
    """An "or" that stands between conditions, and not between companies or in "3% or more"."""
    start = max((span.end for span in question.mentions if span.end < len(question.text) / 2), default=0)
    alternatives = re.search(
        r"\bor\b(?! (?:more|less|higher|lower|above|below)\b(?! than| \W?\d| its| their))", question.text[start:], re.I
    )
    if alternatives and re.search(r"\band\b", question.text[start:], re.I) and len(_levels(question)) > 2:
        raise clarify("mixed_screen")
    return bool(alternatives)


def _how_many(top: re.Match[str] | None, request: AnalysisRequest) -> int | None:
    if not top:
        is_a_ranking = request.screen and "folder" in request.screen.among and not request.screen.conditions
        return 10 if is_a_ranking else None
    word = (top["after"] or top["before"] or top["within"] or top["place"]).lower()
    return (
        max(int(word), 1)
        if word.isdecimal()
        else _PLACES.get(word) or (20 if word == "twenty" else _NUMBERS.index(word) + 1)
    )


def _metrics(request: AnalysisRequest, question: Question, conditions: list[Condition], is_ranked: bool) -> list[str]:
    """The first orders the result."""
    tested = [each.metric for each in conditions]
    levels = {name for metric in tested for name in catalogue.metric(metric).inputs}
    entries = [catalogue.metric(name) for name in request.metrics if name not in levels]
    named = [f"{entry.name}_count" if entry.plural else entry.name for entry in entries]
    incidental = ("end_close", "start_close", "invested_value", *["high", "below_high"] * bool(conditions))
    named = [name for name in named if name not in incidental or name in tested]
    untested = [name for name in named if name not in tested]
    moved = (
        [_a_return(request, question)]
        if is_ranked and not untested and question.has("better", "worse", "returns")
        else []
    )
    found = [*untested, *moved, *tested] if is_ranked else [*tested, *untested]
    default = next((_DEFAULTS[topic] for topic in request.topics if topic in _DEFAULTS), None)
    is_a_move = question.has("rose", "fell", "better", "worse")
    return list(dict.fromkeys(found)) or [default if default and not is_a_move else _a_return(request, question)]


def _a_return(request: AnalysisRequest, question: Question) -> str:
    named = next((name for name in request.metrics if name in (*RETURNS, "day_return", "cagr")), None)
    return named or ("day_return" if request.topics == ["quote"] else a_return(question))


def _rank(request: AnalysisRequest, question: Question) -> Literal["highest", "lowest"] | None:
    metric = catalogue.metric(request.metrics[0])
    if re.search(r"\b(?:bottom|losers|laggards|decliners)\b", question.text, re.I):
        return "lowest" if metric.better == "highest" or "bottom" in question.text.lower() else "highest"
    if question.has("oversold", "overbought"):
        return "lowest" if question.has("oversold") else "highest"
    ends = [
        term
        for term in question.terms
        if term.cues & {"more", "less", "better", "worse"} and question.said(term).lower() != "top"
    ]
    if len(ends) == 1 and "less" in ends[0].cues and not question.has("fell"):
        return "lowest"
    return request.rank


def _levels(question: Question) -> list[Level]:
    found: list[Level] = []
    for figure in question.reading.all(Figure):
        before, after = (
            question.text[max(0, figure.start - 24) : figure.start],
            question.text[figure.end : figure.end + 24],
        )
        closes_a_range = found and before.endswith(" and ") and question.words_before(found[-1][0]) == "between"
        side = next((side for side, (lead, tail) in _SIDES.items() if lead.search(before) or tail.match(after)), None)
        if side or closes_a_range:
            found.append((figure, side or "at_most"))
    return found


def _stated(request: AnalysisRequest, question: Question) -> tuple[list[Condition], list[Figure]]:
    conditions, levels = [], _levels(question)
    for figure, side in levels:
        name, falls = _metric_of(figure, request, question)
        metric, level = catalogue.metric(name), figure.value
        level /= 100 if figure.unit == "plain" and metric.unit == "fraction" and abs(level) >= 1 else 1
        if side in ("better", "worse"):
            side = "above" if (side == "better") == (metric.better == "highest") else "below"
        elif metric.signed and not metric.by_size and falls and not figure.signed:
            side, level = _MIRRORED[side], -level
        elif metric.by_size and level < 0:
            side = _MIRRORED[side]
        conditions.append(
            Condition.model_validate({"metric": metric.name, "side": side, "level": level, "currency": figure.currency})
        )
        if question.words_before(figure) == "within" and not metric.by_size and "low" not in name:
            conditions.append(Condition(metric=metric.name, side="at_least", level=-level))
    return conditions, [figure for figure, _ in levels]


def _metric_of(figure: Figure, request: AnalysisRequest, question: Question) -> tuple[str, bool]:
    """The metric that a level bounds, and whether the level is the size of a fall."""
    following = [term for term in question.terms if figure.end <= term.start < figure.end + 24]
    ahead = next((term for term in following if term.metric), None)
    link = question.text[figure.end : ahead.start].lower() if ahead else ""
    distance = catalogue.metric(level_named(ahead)).distance if ahead and figure.unit == "percent" else None
    if distance and re.fullmatch(r" (?:above|below|under|over|off|from|of) (?:its|their|the) ", link):
        return distance, link.split()[0] in ("below", "under")
    if re.match(
        r" (?:below|under|off|from|of) (?:its|their|the) (?:\w+[- ]time |record )?(?:highs?|peaks?)\b",
        question.text[figure.end :],
        re.I,
    ):
        request.notes += [] if request.periods else ["The high is taken as the 52-week closing high."]
        return "below_high" if request.periods else "high_52w_distance", False
    if ahead and link == " " and _fits(ahead.names[0], figure):
        return ahead.names[0], False
    falls, moves, changes = False, movers.moves_in(question), movers.changes_in(question)
    for term in reversed([term for term in question.terms if term.end <= figure.start]):
        if figure.unit == "percent" and term in changes and (growth := movers.growth_of(term, request)):
            return growth, "fell" in changes[term].cues
        if moves.get(term):
            continue  # its figure decides
        if term.metric and _fits(term.names[0], figure) and term.metric not in ("high", "low", "amount_invested"):
            return term.names[0], falls
        if "topic:dividends" in term.cues:
            return "dividend_yield" if figure.unit != "money" else "trailing_dividend", False
        falls = falls or "fell" in term.cues
        if term.cues & {"rose", "fell", "returns"} and figure.unit == "percent":
            return _a_return(request, question), falls
    if figure.unit == "money":
        return "close", False
    if figure.unit == "percent":
        return _a_return(request, question), question.has("fell")
    raise clarify("unknown_level", question.said(figure))


def level_named(term: Term) -> str:
    return f"{term.metric}_52w" if "fifty_two_weeks" in term.cues else term.names[0]


def _fits(name: str, figure: Figure) -> bool:
    unit = catalogue.metric(name).unit
    return unit != "date" and (figure.unit == "plain" or (unit in ("fraction", "points")) == (figure.unit != "money"))


def _implied(request: AnalysisRequest, question: Question) -> list[Condition]:
    """Those with no figure: "oversold", "above its 200-day", "beat SPY", "were down", "pay a dividend"."""
    found = []
    is_a_ranking = bool(
        _TOP.search(question.text) or re.search(r"\b(?:most|least|more|less|furthest)\b(?! than)", question.text, re.I)
    )
    rsi = next((name for name in request.metrics if name.startswith("rsi")), "rsi_14")
    if question.has("oversold", "overbought") and not is_a_ranking:
        found.append((rsi, question.has("overbought"), OVERBOUGHT if question.has("overbought") else OVERSOLD))
    found += [(distance, is_above, 0) for distance, is_above in sides_of_levels(question)]
    found += [
        (f"{name}_count", True, 0) for name in request.metrics if catalogue.metric(name).plural and not is_a_ranking
    ]
    if request.benchmark and "excess_return" in request.metrics and question.has("better", "worse", "more", "less"):
        found.append(("excess_return", question.has("better", "more"), 0))
    elif not (is_a_ranking or request.rank):
        found += [(name, is_up, 0) for name, is_up in _directions(request, question)]
    if (
        re.search(
            r"\b(?:pays?|paid|paying|with) (?:a |any |no )?dividends?(?! yield| growth)\b|\bdividend[- ]pay",
            question.text,
            re.I,
        )
        and not is_a_ranking
    ):
        found.append(("dividend_yield", True, 0))
    return [
        Condition(metric=name, side="above" if is_above else "below", level=level) for name, is_above, level in found
    ]


def _directions(request: AnalysisRequest, question: Question) -> list[tuple[str, bool]]:
    """Each metric that is to have risen or fallen, by any amount. "Rose or fell" is no condition."""
    levels, found = [figure for figure, _ in _levels(question)], set[tuple[str, bool]]()
    for verb, figure in movers.moves_in(question).items():
        if not levels or (movers.opens_a_clause(question, verb) and levels[-1].end < verb.start):
            name = movers.growth_of(figure, request) if figure else _a_return(request, question)
            found |= {(name, "rose" in verb.cues)} if name else set()
    return sorted(each for each in found if (each[0], not each[1]) not in found)


def sides_of_levels(question: Question) -> list[tuple[str, bool]]:
    """In "above its 200-day average", the distance from that level, and that it is to be positive."""
    found = []
    for term in question.terms:
        side = _A_SIDE.search(question.text, max(0, term.start - 60), term.start) if term.metric else None
        earlier = [each for each in question.terms if side and each.metric and each.end <= side.start()][-1:]
        # "Is the 50-day above the 200-day?" is not about the close.
        if side and not (
            earlier
            and earlier[0].metric in ("sma", "ema")
            and side.start() - earlier[0].end < 8
            and "and" not in question.text[earlier[0].end : side.start()]
        ):
            distances = [catalogue.metric(name).distance for name in term.names]
            found += [(name, side[1].lower() in ("above", "over")) for name in distances if name]
    return found
