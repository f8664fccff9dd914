"""The details of a question about indicators, events, dividends or peers."""

import re

from tieout.domain import catalogue, periods
from tieout.domain.request import AnalysisRequest, Side
from tieout.english.directory import listing_of
from tieout.english.spans import Figure, Term
from tieout.planner import movers
from tieout.planner.question import Question
from tieout.planner.screens import OVERBOUGHT, OVERSOLD, sides_of_levels

_NEAR = re.compile(
    r"\b(?:how (?:far|much|close)|distance|off|below|above|from|near|nearest|close|closest|closer|within"
    r"|f[au]rthe(?:r|st))\b",
    re.I,
)
_MACD_DEFAULTS = re.compile(r"\b12\W{1,3}26(?:\W{1,3}9)?\b")
_NOT_DAILY = re.compile(
    r"\b(?:weekly|monthly|\d+[- ](?:week|month))\b(?= (?:rsi|macd|sma|ema|ma|moving|simple|exponential|atr"
    r"|bollinger))|\bon the (?:weekly|monthly)\b",
    re.I,
)
_ALL_OF_THEM = re.compile(r"\b(?:all|every|full|entire|complete)\b", re.I)
_THE_LAST = re.compile(r"\b(?:when|last|latest|most recent|history|how many times)\b", re.I)
_RARE = frozenset({"split", "golden_cross", "death_cross", "upward_cross", "downward_cross"})


def wants_a_distance(question: Question) -> bool:
    """From a 52-week high or low."""
    term = question.first("fifty_two_weeks")
    return bool(term and _NEAR.search(question.text, 0, term.start))


def add_indicators(request: AnalysisRequest, question: Question) -> list[Figure]:
    """Returns the figures that it used."""
    if "technicals" not in request.topics:
        return []
    found = [*_of_the_year(question), *request.metrics]
    if question.has("fifty_two_weeks"):
        found = [name for name in found if name not in ("high", "low", "below_high", "day_high", "day_low")]
    if question.has("support_and_resistance"):
        found += ["support", "resistance"]
    if {"golden_cross", "death_cross"} & set(found):
        found += ["sma_50", "sma_200"]
    sides = sides_of_levels(question)
    if re.search(r"\bhow (?:far|much|close)\b|\b(?:furthest|farthest|closest)\b|\brelative to\b", question.text, re.I):
        found, sides = [catalogue.metric(name).distance or name for name in found], []
    request.metrics = list(dict.fromkeys([*(name for name, _ in sides), *found]))
    if len(sides) == 1 and not question.has("cross") and not question.reading.all(Figure):
        request.threshold, request.threshold_side = 0.0, "above" if sides[0][1] else "below"
    elif question.has("overbought") != question.has("oversold") and not question.reading.all(Figure):
        _add_rsi_level(request, "above" if question.has("overbought") else "below")
    _own_up(request, question)
    usual = _MACD_DEFAULTS.search(question.text)
    return [figure for figure in question.reading.all(Figure) if usual and usual.start() <= figure.start < usual.end()]


def _of_the_year(question: Question) -> list[str]:
    suffix = "_52w_distance" if wants_a_distance(question) else "_52w"
    ends = [
        end
        for term in question.with_cue("fifty_two_weeks")
        for end in (("high", "low") if "range" in term.cues else (term.metric,))
    ]
    return [f"{end}{suffix}" for end in ends]


def _add_rsi_level(request: AnalysisRequest, side: Side) -> None:
    rsi = next(name for name in request.metrics if name.startswith("rsi"))
    request.metrics = list(dict.fromkeys([rsi, *request.metrics]))
    request.threshold, request.threshold_side = OVERBOUGHT if side == "above" else OVERSOLD, side
    word = "Overbought" if side == "above" else "Oversold"
    request.notes.append(
        f'"{word}" is read as an RSI {side} {request.threshold:g}. That is a convention, and not a signal.'
    )


def _own_up(request: AnalysisRequest, question: Question) -> None:
    request.unsupported += [f'"{question.said(term)}"' for term in question.with_cue("other_indicator")[:3]]
    if _NOT_DAILY.search(question.text):
        request.unsupported.append("indicators on weekly or monthly bars")
    for term in (
        term for term in question.terms if term.metric and catalogue.metric(term.metric).topic == "technicals"
    ):
        before, gap = question.before(term)
        is_a_statistic = (
            isinstance(before, Term)
            and gap == " "
            and (before.cues & {"more", "less", "mean"} or before.metric in ("high", "low"))
        )
        if (is_a_statistic and len(request.tickers) == 1 and "peers" not in request.topics) or (
            request.periods and question.has("ever", "always")
        ):
            request.unsupported.append("an indicator's high, low or average over a window")
            return
    if (
        re.search(r"\b(?:when did|how many (?:days|times)|how long|how often)\b", question.text, re.I)
        and "events" not in request.topics
    ):
        request.unsupported.append("the days on which an indicator passed a level")


def add_events(request: AnalysisRequest, question: Question) -> list[Figure]:
    """Returns the figures that it used."""
    if "events" not in request.topics:
        return []
    size = next(
        (
            each
            for each in question.reading.all(Figure)
            if each.unit == "percent"
            or question.said(each).endswith(("x", "×"))
            or question.words_after(each) == "times"
        ),
        None,
    )
    named = [name for name in request.metrics if catalogue.metric(name).plural]
    kinds = list(dict.fromkeys([*named, *_kinds(request, question, size, named)]))
    is_of_one_day = {"close", "open", "volume", "day_return", "total_return", "price_return", "high", "low"}
    request.metrics = list(
        dict.fromkeys(
            [
                *kinds,
                *(name for name in request.metrics if name not in is_of_one_day or "performance" in request.topics),
            ]
        )
    )
    request.threshold = request.threshold_side = None
    if (
        size
        and size.value
        and any(name.startswith(("gap", "large") if size.unit == "percent" else "volume") for name in kinds)
    ):
        request.threshold, request.threshold_side = abs(size.value), "above"
        return [size]
    return [each for each in question.reading.all(Figure) if "for" in question.said(each)]


def _kinds(request: AnalysisRequest, question: Question, size: Figure | None, named: list[str]) -> list[str]:
    def sided(up: str, down: str) -> list[str]:
        rises, falls = question.has("rose"), question.has("fell")
        return [up] * (rises or not falls) + [down] * (falls or not rises)

    found = []
    if question.has("gaps") and not {"gap_up", "gap_down"} & set(named):
        found += sided("gap_up", "gap_down")
    of_volume = "volume" in question.metrics or question.has("usual_volume")
    if of_volume:
        found.append("volume_spike")
    if size and size.unit == "percent" and not found and not named:
        found += sided("large_rise", "large_fall")
    elif question.has("spikes") and (not of_volume or re.search(r"\b(?:price|return|moves)", question.text, re.I)):
        found += ["spike_up", "spike_down"] + ["volume_spike"] * (
            not re.search(r"\b(?:price|return|moves)", question.text, re.I)
        )
    found += ["split"] * question.has("splits")
    found += [f"new_{term.metric}" for term in question.with_cue("fifty_two_weeks")]
    if question.has("cross") and not {"golden_cross", "death_cross"} & set(named):
        has_lengths = any(name.startswith("sma") for name in request.metrics) and any(
            term.lengths for term in question.terms
        )
        up, down = ("upward_cross", "downward_cross") if has_lengths else ("golden_cross", "death_cross")
        found += [up] * (question.has("above") or not question.has("below")) + [down] * (
            question.has("below") or not question.has("above")
        )
        if "ema" in question.metrics or "macd" in question.metrics:
            request.unsupported.append("crosses of anything but simple moving averages")
    return found


def whole_history(request: AnalysisRequest, question: Question) -> bool:
    """With no window named, "when did it last split?" and "all its dividends" reach as far back as the data."""
    if "dividends" in request.topics and not request.metrics and _ALL_OF_THEM.search(question.text):
        return request.topics == ["dividends"]
    kinds = {name for name in request.metrics if catalogue.metric(name).plural}
    is_rare = bool(kinds) and kinds <= _RARE
    return "events" in request.topics and bool(
        (is_rare and _THE_LAST.search(question.text))
        or kinds == {"split"}
        or (kinds and re.search(r"\bwhen\b.*\blast\b", question.text, re.I))
    )


def add_dividends(request: AnalysisRequest, question: Question) -> None:
    if "dividends" not in request.topics:
        return
    found = [name for name in request.metrics if name not in ("cagr", "close") or request.topics != ["dividends"]]
    if re.search(r"\byield", question.text, re.I) and not any("yield" in name for name in found):
        found.insert(0, "dividend_yield")
    grows = re.search(r"\b(?:gr[eo]w\w*|rais\w+|increas\w+|hik\w+|cut|cagr)\b", question.text, re.I)
    is_moving = grows or any(map(movers.is_a_payout, movers.changes_in(question)))
    if is_moving and not any(term.lengths for term in question.terms) and "performance" not in request.topics:
        found = [
            *(f"dividend_growth_{years}" for years in _years(request)),
            *(name for name in found if not name.startswith("dividend_growth")),
        ]
    if (
        not found
        and len(request.tickers) == 1
        and not request.periods
        and re.match(r"(?:does|do)\b.*\bpay\b", question.text, re.I)
    ):
        found, request.threshold, request.threshold_side = ["dividend_yield"], 0.0, "above"
    if (
        question.has("mean", "more", "less")
        and "dividend_yield" in found
        and request.periods
        and len(request.tickers) == 1
        and not question.has("above", "below")
    ):
        request.unsupported += ["a yield's high, low or average over a window"] * ("peers" not in request.topics)
    if re.search(r"\bwhen\b.*\b(?:next|go ex|goes ex)\b", question.text, re.I):
        found.insert(0, "next_ex_date")
    request.metrics = list(dict.fromkeys(found))


def _years(request: AnalysisRequest) -> list[int]:
    if not request.period or periods.is_day(request.period) or request.period == "max" or not request.as_of:
        return [1, 5]
    window = periods.resolve(request.period, request.as_of)
    return [max(round((window.end - window.anchor).days / 365.25), 1)]


def add_peers(request: AnalysisRequest, question: Question) -> None:
    """ "Its peers X and Y", or "X and Y as peers", is the user's own list; "X and Y against their peers" is not."""
    if "peers" not in request.topics or len(request.tickers) < 2:
        return
    broad = [symbol for symbol in request.tickers[1:] if listing_of(symbol).kind in ("index", "fund")]
    request.benchmark = broad[0] if broad and listing_of(request.tickers[0]).kind == "equity" else None
    term = question.first("topic:peers")
    around = question.text[max(0, term.start - 16) : term.end + 4] if term else ""
    companies = [each for each in question.mentions if each.symbol != request.benchmark]
    before = [each for each in companies if term and each.start < term.start]
    is_of_each = re.search(r"\btheir\b", around, re.I) or not before or len(before) == len(companies)
    request.own_peers = len(companies) > 1 and bool(
        not is_of_each or re.search(r"\bas (?:its |the )?(?:peers|comps)\b", question.text, re.I)
    )
