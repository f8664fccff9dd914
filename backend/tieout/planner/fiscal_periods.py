"""Which fiscal periods a question names. For reported figures a bare year is the fiscal year."""

import re
from datetime import date

from tieout.domain import fiscal
from tieout.domain.periods import Unit, is_day, months_before
from tieout.english.spans import Term, When
from tieout.planner.outcomes import clarify
from tieout.planner.question import Question
from tieout.planner.windows import counted_back_from

_TO = re.compile(r" ?[-–—→] ?| (?:up )?(?:to|through|thru|until|till) ", re.I)
_LEAD = re.compile(
    r"\b(?:(?P<since>since|starting|beginning)(?: in| with| from)?|(?P<after>after)|(?P<from>from)|(?P<between>between)"
    r"|(?P<until>before|prior to|until|till|through|up to)) (?:the )?(?:(?:start|beginning|end) of )?$",
    re.I,
)
_ONWARDS = re.compile(r" (?:on\W*$|onwards?\b|forward\b|to (?:date|now|today|the present)\b)", re.I)


def named_in(question: Question) -> list[str]:
    spans = [(span, period) for span in question.reading.all(When) if (period := _of(span, question))]
    if back := counted_back_from(question):
        anchor = _of(back[0], question)
        if not anchor and is_day(back[0].period):
            return []  # two days, which are no fiscal periods
        if anchor and (pair := _with_the_one_before(anchor, back[1])):
            return pair
    found = []
    while spans:
        span, period = spans.pop(0)
        if spans and (run := _joined(question, span, period, *spans[0])):
            found.append(run)
            spans.pop(0)
        else:
            found.append(_as_led(question, span, period) if span.role == "fiscal" else period)
    return list(dict.fromkeys(found))


def _with_the_one_before(anchor: str, step: str) -> list[str] | None:
    form, _, day = anchor.partition(":")
    by_quarter = step == "quarter" and bool(re.match(r"FY\d+-Q|quarter_ended|last_1_quarters", anchor))
    if step != "year" and not by_quarter:
        return None
    if fiscal.NAME.fullmatch(anchor):
        return [fiscal.shifted(anchor, -1 if by_quarter else -4), anchor]
    if form in ("year_ended", "quarter_ended"):
        return [f"{form}:{months_before(date.fromisoformat(day), 3 if by_quarter else 12)}", anchor]
    if anchor == f"last_1_{'quarters' if by_quarter else 'years'}":
        return [anchor.replace("_1_", "_2_")]
    return None


def _of(span: When, question: Question) -> str | None:
    form, _, code = span.period.partition(":")
    said, is_a_window = question.said(span).lower(), span.role == "window"
    if span.role == "fiscal":
        return span.period
    if is_a_window and re.match(r"(?:the )?(?:last|previous|prior) (?:year|quarter)$", said):
        return f"last_1_{said.split()[-1]}s"
    if is_a_window and form == "half":
        return f"FY{code[:4]}-Q{int(code[-1]) * 2 - 1}..FY{code[:4]}-Q{int(code[-1]) * 2}"
    if form in ("range", "since") and re.search(r"-\d", code):
        return f"range:{code}" + (f"..{question.today}" if form == "since" else "")
    if is_a_window and form in ("year", "quarter", "range", "since"):
        return "..".join(f"FY{part}" for part in code.split("..")) + (".." if form == "since" else "")
    if form == "month" and question.words_after(span) == "quarter":
        return f"quarter_ended:{Unit.parse(code).last}"
    if "quarter" in said and (months := re.fullmatch(r"last_(\d+)_months", span.period)):
        return f"last_{int(months[1]) // 3}_quarters"
    if span.period.startswith("last_"):
        return fiscal.TRAILING if span.period == "last_12_months" else span.period
    return None


def _lead_of(question: Question, span: When) -> re.Match[str] | None:
    return _LEAD.search(question.text, max(0, span.start - 40), span.start)


def _joined(question: Question, opening: When, first: str, closing: When, last: str) -> str | None:
    """ "From fiscal 2020 to fiscal 2024" is a run, and "compare fiscal 2020 to fiscal 2024" is not."""
    gap, lead = question.text[opening.end : closing.start], _lead_of(question, opening)
    is_linked = _TO.fullmatch(gap) or (lead and lead["between"] and gap.lower() == " and ")
    is_a_contrast = not (lead or first.endswith("..")) and re.search(r"\bcompar", question.text, re.I)
    first = first.removesuffix("..")
    are_alike = fiscal.NAME.fullmatch(first) and fiscal.NAME.fullmatch(last) and ("-Q" in first) == ("-Q" in last)
    return f"{first}..{last}" if is_linked and are_alike and first < last and not is_a_contrast else None


def _as_led(question: Question, span: When, period: str) -> str:
    """As in "since fiscal 2022". A stretch that has no first period cannot be placed."""
    lead = _lead_of(question, span)
    if not lead or period == fiscal.TRAILING or period.startswith("last_"):
        return period
    following, gap = question.after(span)
    is_an_adjective = isinstance(following, Term) and gap == " "  # "after fiscal 2024 results"
    is_a_bound = (lead["after"] or lead["until"]) and not is_an_adjective
    if not (lead["since"] or is_a_bound or _ONWARDS.match(question.text, span.end)):
        return period
    first, _, last = period.partition("..")
    if lead["until"] or not fiscal.NAME.fullmatch(first):
        raise clarify("unknown_fiscal_period", question.text[lead.start() : span.end])
    return f"{fiscal.shifted(last or first, 1 if '-Q' in first else 4) if lead['after'] else first}.."
