"""Puts the earlier question's period into a follow-up that points at it: "then", "that year", "the year before"."""

import re
from datetime import date

from tieout.domain import catalogue, fiscal, periods
from tieout.domain.periods import LATEST, UNIT_KINDS, Unit
from tieout.domain.request import AnalysisRequest, Topic
from tieout.english.spans import When
from tieout.planner import topics, windows
from tieout.planner.outcomes import clarify
from tieout.planner.question import Question
from tieout.planner.statements import OVER_TIME
from tieout.planner.valuation import OF_A_DCF

_UNIT = r"(?:year|half|quarter|month|day)"
_SHIFT = re.compile(
    rf"\b(?:(?P<back>(?:previous|prior|preceding) {_UNIT}|{_UNIT} (?:before|earlier))(?! \w*\d| last)"
    rf"|(?:(?:following|next) {_UNIT}|{_UNIT} (?:after|later))(?! \w*\d)|(?P<since>since then))\b",
    re.I,
)
_POINTER = re.compile(
    r"\b(?:(?:in|on|at|for|over|during) )?(?:th(?:at|ose)(?: same)?|the same(?! time(?! ?(?:period|frame)))) "
    rf"(?:(?P<unit>{_UNIT}|date)|(?:time )?period|window|time(?: ?frame)?|point|years|dates)\b"
    r"|\bat the time\b(?! of)|\bback then\b|(?<=\w )(?<!and )(?<!until )(?P<bare>then)\b(?=\W*$)",
    re.I,
)
_OF_NOW = re.compile(
    r"\b(?:is|are|does|has|have|should|(?:what|how)['’]?s|now|today|current(?:ly)?|latest|recent|trailing|forward)\b",
    re.I,
)
_GOES_ON = re.compile(r"^(?:and|what about|how about)\b|\b(?:was|were|did|had)\b", re.I)


def shifted(question: Question, earlier: AnalysisRequest, is_a_contrast: bool) -> str | None:
    """In a contrast, such as "vs the year before", the earlier period stays beside the new one."""
    if not (shift := _SHIFT.search(question.text)):
        return None
    first = earlier.period or next(iter(earlier.fiscal_periods), "")
    if named := fiscal.NAME.fullmatch(first):
        old, new = fiscal.name_of(first), _shifted_fiscal(shift, named)
    else:
        # The statements would take a bare year for a fiscal one.
        calendar = "calendar " * ("_ended:" in first and not shift["since"])
        old, new = (calendar + name for name in _shifted(shift, first))
    before = f"{old} vs " if is_a_contrast and not shift["since"] else question.text[: shift.start()]
    return before + new + question.text[shift.end() :]


def _shifted(shift: re.Match[str], period: str) -> tuple[str, str]:
    """The names of the period, and of the one that is meant."""
    try:
        unit = _unit_of(period) or Unit.parse(period.removeprefix("since:"))
    except ValueError:
        raise clarify("unknown_period", shift[0]) from None
    if shift["since"]:
        return unit.name, f"since {periods.long_date(unit.last)}"
    kind = next(word for word in shift[0].lower().split() if re.fullmatch(_UNIT, word)).replace("day", "on")
    if period.startswith("since:") or not (meant := unit.stepped(kind, back=bool(shift["back"]))):
        raise clarify("unknown_period", shift[0])
    return unit.name, meant.name


def _shifted_fiscal(shift: re.Match[str], named: re.Match[str]) -> str:
    by_quarter = "quarter" in shift[0].lower()
    if shift["since"] or (by_quarter and not named[2]):
        raise clarify("unknown_period", shift[0])
    step = (1 if by_quarter else 4) * (-1 if shift["back"] else 1)
    return str(fiscal.name_of(fiscal.shifted(named[0], step)))


def pointed_at(question: Question, earlier: AnalysisRequest, asks_anew: bool) -> str | None:
    """None where the follow-up has a period of its own, is about today, or inherits the earlier one as it stands."""
    if question.reading.all(When) or question.unplaced_periods:
        return None
    text, pointer = question.text, _POINTER.search(question.text)
    wanted = set(topics.find_topics(question, [], False, False) if asks_anew else earlier.topics)
    is_new, of_statements = wanted != set(earlier.topics), "fundamentals" in wanted
    if not pointer or (pointer["bare"] and (_OF_NOW.search(text) or "brief" in wanted)):
        unit = _carried(question, earlier, wanted) if is_new else None
        return f"{text.rstrip('.?! ')} {_in_words(unit.period, question.today, of_statements)}" if unit else None
    named = _periods_of(earlier, question, of_statements)
    if _finds_a_day(earlier) and (not named if pointer["unit"] else is_new):
        raise clarify("unknown_period", pointer[0])
    meant = [_widened(period, pointer) for period in named] if pointer["unit"] else named
    if meant == named and not is_new:
        return None
    words = [_in_words(period, question.today, of_statements) for period in meant]
    if None in words:
        raise clarify("unknown_period", pointer[0])
    return text[: pointer.start()] + " and ".join(filter(None, words)) + text[pointer.end() :] if words else None


def _carried(question: Question, earlier: AnalysisRequest, wanted: set[Topic]) -> Unit | None:
    """With no pointer, a company's figures are still of the past year, quarter or day that is being talked of."""
    goes_on = _GOES_ON.search(question.text) and not _OF_NOW.search(question.text) and not _finds_a_day(earlier)
    unit = _unit_of(earlier.period or "")
    if not (goes_on and unit and wanted <= {"fundamentals", "valuation"}) or earlier.other_periods:
        return None
    if OVER_TIME.search(question.text) or OF_A_DCF & set(question.metrics):
        return None
    has_no_report = unit.kind == "month" and "fundamentals" in wanted
    return unit if unit.last < question.today and not has_no_report else None


def _periods_of(earlier: AnalysisRequest, question: Question, of_statements: bool) -> list[str]:
    """A bare "2023" was a fiscal year for the statements, and is the calendar's for anything else."""
    said = [] if of_statements else windows.named_windows(Question(earlier.question, question.today, question.held))
    named = earlier.periods or said or earlier.fiscal_periods
    return [period for period in named if period not in (LATEST, fiscal.TRAILING)]


def _finds_a_day(earlier: AnalysisRequest) -> bool:
    """Its answer named a day, such as that of a high, which the request does not hold."""
    is_of_a_day = any(name.endswith("_date") or f"{name}_date" in catalogue.metrics() for name in earlier.metrics)
    is_a_search = is_of_a_day or "events" in earlier.topics or re.match(r"when\b", earlier.question, re.I)
    return bool(is_a_search) and not (earlier.period or "").startswith("on:")


def _unit_of(period: str) -> Unit | None:
    form, _, code = period.partition(":")
    try:
        if form.endswith("_ended"):
            unit = Unit.holding(date.fromisoformat(code), form.removesuffix("_ended"))
            return unit if str(unit.last) == code else None
        return Unit.parse(code) if form in UNIT_KINDS else None
    except (ValueError, KeyError):
        return None


def _widened(period: str, pointer: re.Match[str]) -> str:
    """After a day, "that year" is the year that holds it. After a year, "that day" is not known."""
    kind = re.sub("day|date", "on", pointer["unit"].lower())
    if (named := fiscal.NAME.fullmatch(period)) and (kind == "year" or (kind == "quarter" and named[2])):
        return f"FY{named[1]}" if kind == "year" else period
    if (unit := _unit_of(period)) and UNIT_KINDS.index(unit.kind) <= UNIT_KINDS.index(kind):
        return Unit.holding(unit.first, kind).period
    if period in (f"previous_{kind}", f"last_1_{kind}s", f"{kind[0]}td"):
        return period
    raise clarify("unknown_period", pointer[0])


def _in_words(period: str, today: date, of_statements: bool) -> str | None:
    if name := fiscal.name_of(period):
        return f"in {name}"
    if unit := _unit_of(period):
        by_the_calendar = of_statements and unit.kind in ("year", "half", "quarter")
        return f"{'on' if unit.kind == 'on' else 'in'} {'calendar ' * by_the_calendar}{unit.name}"
    if period == "max" or re.match(r"FY|\w+_ended|last_\d+_quarters", period):
        return None
    return periods.describe(period, today)
