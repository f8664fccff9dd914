"""Puts a thesis into the words that the checker reads: the past tense, and dates that mean the same on any day."""

import re
from dataclasses import dataclass, field
from datetime import date

from tieout.checker.claims import year_before
from tieout.domain.periods import DAY, Unit, long_date, months_before
from tieout.english.dates import find_periods
from tieout.english.points import COUNT, count_of, find_points

_NUMBER = r"[-+]?[$€£¥₹]?\d[\d,]*(?:\.\d+)?(?:%|p\b|bn?\b|m\b| (?:percent|points|[mb]illion|trillion))?"
_IRREGULAR = {"rise": "rose", "fall": "fell", "grow": "grew", "lose": "lost", "shrink": "shrank", "beat": "beat"}
_DOUBLING = {"drop": "dropped", "lag": "lagged", "top": "topped"}
_REGULAR = (
    "gain climb outperform underperform outpace trail exceed surpass decline increase decrease double triple halve"
)
_PAST = _IRREGULAR | _DOUBLING | {verb: f"{verb.removesuffix('e')}ed" for verb in _REGULAR.split()}
_VERBS = "|".join(_PAST)
_REWRITES = [
    (re.compile(pattern, re.I), replacement)
    for pattern, replacement in (
        (r"^(?:I (?:think|bet|expect|predict|believe) )(?:that )?", ""),
        (r"\bwon['’]t\b", "will not"),
        (r"\b(?:is|are) (not )?going to\b ", r"will \1"),
        (r"\bwill (not )?be\b", r"was \1"),
        (r"\b(?:is|are) ((?:not )?(?:un)?profitable)\b", r"was \1"),
        (r"\bwill have\b", "had"),
        (r"\b(?:will|does|do) not\b|\bdoesn['’]t\b", "did not"),
        (r"\bwill (return|close)\b", r"\1s"),
        (r"\breturns (?=more|less|over|under|at |no |between|[-+]?\d)", "returned "),
        (r"\b(?:will )?(?:ends?|finish(?:es)?) ((?:this |next |the )?year|\d{4}) ", r"at the end of \1 closes "),
        (r"\b(?:will trade|trades)\b", "closes"),
        (r"\bthe market\b(?! cap| value)", "the S&P 500"),
        (r"\bno (?:more|higher) than\b", "at most"),
        (r"\bno (?:less|lower) than\b", "at least"),
        (rf"(?:\bat )?({_NUMBER}) or (?:more|higher|above)\b", r"at least \1"),
        (rf"(?:\bat )?({_NUMBER}) or (?:less|lower|below)\b", r"at most \1"),
        (rf"\bbetween (?!\d{{4}} and|\d\d? )({_NUMBER}) and ({_NUMBER})", r"at least \1 and at most \2"),
        (r" ?(?:>=|≥) ?", " at least "),
        (r" ?(?:<=|≤) ?", " at most "),
        (r" ?> ?", " above "),
        (r" ?< ?", " below "),
    )
]
_RELATIVE = re.compile(
    r"\b(?:(?:in|for|during) )?(?P<which>this|next|last) (?P<fiscal>fiscal )?(?P<kind>year|quarter|month)\b"
    r"|(?<=end of )the (?P<own>year|quarter|month)\b(?! \d)|\byear[- ]end\b(?! (?:of )?\d)",
    re.I,
)
_AHEAD = re.compile(
    rf"\b(?:(?:over|in|during|for) the (?:next|coming)(?: (?P<count>{COUNT}))?|in (?P<later>{COUNT})) "
    r"(?P<unit>day|week|month|year)s?\b(?! (?:to|end))",
    re.I,
)


@dataclass
class Wording:
    text: str
    # A calendar period that stands for "this year" or the like: so many of the company's own from the current one.
    relative: dict[str, int] = field(default_factory=dict)
    says_fiscal: bool = False


def reworded(statement: str, today: date, by: date | None) -> Wording:
    text = statement.rstrip(".! ")
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = re.sub(rf"\b(?:will ({_VERBS})|({_VERBS})s)\b", lambda verb: _PAST[(verb[1] or verb[2]).lower()], text)
    wording = Wording(" ".join(text.split()))
    text = _AHEAD.sub(lambda match: _ahead(match, today), wording.text)
    text = re.sub(r"\btomorrow\b", f"on {long_date(today + DAY)}", text)
    text = _RELATIVE.sub(lambda match: _pinned(match, today, wording), text)
    wording.text = _with_its_year(text, today)
    if by and not any(find_periods(wording.text, today)):
        wording.text += f" by {long_date(by)}"
    return wording


def _ahead(match: re.Match[str], today: date) -> str:
    count, unit = count_of(match["count"] or match["later"] or "1"), match["unit"].lower()
    steps = count * {"year": 12, "week": 7}.get(unit, 1)
    if steps % 1 or not 0 < steps <= 1_200:
        return match[0]
    end = months_before(today, -int(steps)) if unit in ("month", "year") else today + int(steps) * DAY
    return f"by {long_date(end)}" if match["later"] else f"from {long_date(today)} to {long_date(end)}"


def _pinned(match: re.Match[str], today: date, wording: Wording) -> str:
    kind = (match["kind"] or match["own"] or "year").lower()
    if not match["which"] and not match["own"]:
        return f"the end of {today.year}"
    steps = {"next": 1, "last": -1}.get((match["which"] or "").lower(), 0)
    unit = Unit.holding(months_before(today, -steps * {"year": 12, "quarter": 3, "month": 1}[kind]), kind)
    wording.relative[unit.period] = steps
    # "Revenue grows" is against the year before.
    wording.relative.setdefault(year_before(unit.period) or "", steps - (4 if kind == "quarter" else 1))
    wording.says_fiscal |= bool(match["fiscal"])
    is_led = re.search(r"\b(?:of|by|than|to) $", match.string[: match.start()]) and " in " not in f" {match[0]}"
    return unit.name if is_led else f"in {unit.name}"


def _with_its_year(text: str, today: date) -> str:
    """The reader takes a date with no year for the latest such, and a thesis means the next."""
    points = find_points(text, today)
    if not points or any(point.year for point in points) or re.search(r"\bfiscal\b|\bFY", text, re.I):
        return text
    last = points[-1]
    try:
        has_passed = last.unit(today, today.year).last < today
    except ValueError:
        return text
    return f"{text[: last.end]} {today.year + has_passed}{text[last.end :]}"
