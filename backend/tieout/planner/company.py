"""The periods and details of a question about a company or an economy."""

import re

from tieout.domain import catalogue, fiscal, periods
from tieout.domain.request import AnalysisRequest
from tieout.english import countries
from tieout.english.spans import Figure, When
from tieout.planner import filings, fiscal_periods, windows
from tieout.planner.outcomes import clarify
from tieout.planner.question import Question
from tieout.planner.settle import set_periods
from tieout.planner.statements import OVER_TIME, add_statements, not_computed
from tieout.planner.valuation import OF_A_DCF, add_valuation

FISCAL_TOPICS = frozenset({"fundamentals", "filings", "earnings", "valuation", "dividends"})
DATED_TOPICS = frozenset({"valuation", "news", "filings", "macro"})
NO_COUNTRY = "No country was named, so this is about the United States."
_AROUND_A_REPORT = re.compile(r"\b(?:before|after|following) (?:its|the|their) [\w ]{0,30}?(?:earnings|results)", re.I)
_EXPECTED = r"\b(?:estimates?|expect\w+|consensus|forecasts?)\b"
_ASKED_BY_WORDS = [
    ("earnings", "last_report_date", r"\b(?:when|what da\w+) (?:did|was|were)\b"),
    ("earnings", "next_report_date", r"\b(?:when|what da\w+) (?:does|do|is|are|will)\b|\bwhen['’]?s\b|\bcalendar\b"),
    ("earnings", "next_report_date", r"\bdates?\b|\breport\w* (?:next|again|this|soon)"),
    ("earnings", "eps_surprise", r"\b(?:surprises?|beats?|miss(?:ed|es)?|topped)\b"),
    ("earnings", "revenue_estimate", rf"^(?=.*\b(?:revenue|sales)\b).*{_EXPECTED}"),
    ("earnings", "eps_estimate", _EXPECTED),
    ("earnings", "next_report_date", r"\b(?:next|upcoming) (?:\w+ )?(?:report|results|earnings|er|print)\b"),
    ("analysts", "target_high", r"\b(?:highest|top) (?:price )?target"),
    ("analysts", "target_low", r"\blowest (?:price )?target"),
    ("analysts", "target_median", r"\bmedian (?:price )?target"),
]
# They only say again what a metric or a period already does.
FILLER = frozenset({
    "trailing", "fiscal", "gaap", "reported", "report", "generate", "generated", "generates", "full", "annual", "yoy",
    "assume", "assuming", "assumption", "assumptions", "using", "rate", "model", "terminal", "discount", "discounted",
    "perpetual", "years", "own", "past", "fast", "faster", "growing", "grows", "carry", "hold", "holds", "total", "per",
    "sheet", "statement", "statements", "times", "market", "expect", "implied", "imply", "country", "countries",
    "shrunk", "shrinking", "improved", "improving", "diluting", "calendar", "qoq", "sequential", "combined", "declines",
    "onward", "onwards",
})  # fmt: skip


def add_periods(request: AnalysisRequest, question: Question) -> None:
    wanted = set(request.topics)
    if FISCAL_TOPICS & wanted:
        request.fiscal_periods = fiscal_periods.named_in(question)
    if wanted == {"dividends"} and any(fiscal.NAME.match(span.period) for span in question.reading.all(When)):
        request.topics.append("fundamentals")  # only the statements know of fiscal years
    if request.periods or not DATED_TOPICS & wanted:
        return
    named = windows.named_windows(question)
    if wanted <= {"valuation", "earnings", "fundamentals"} and (anchored := _AROUND_A_REPORT.search(question.text)):
        raise clarify("unknown_period", anchored[0])
    if wanted == {"valuation"} and not OF_A_DCF & set(question.metrics) and not OVER_TIME.search(question.text):
        windows.check_periods(question, named)
    if wanted & DATED_TOPICS == {"filings"} and filings.names_a_fiscal_period(question):
        return
    is_of_one_day = "news" in wanted and question.has("why") and re.search(r"\btoday\b", question.text, re.I)
    dated = [each for each in named if each != periods.LATEST or is_of_one_day]
    set_periods(request, dated or _up_to(question, days=30 if "news" in wanted else 10_000), of_prices=False)


def _up_to(question: Question, days: int) -> list[str]:
    """ "Before June 2012" has no first day, so it reaches back as far as the topic needs."""
    for span in question.unplaced_periods:
        lead = re.match(r"(before|prior to)?(?:until|till|through|up to)? ", question.said(span), re.I)
        rest = Question(question.said(span)[lead.end() :] if lead else "", question.today, question.held)
        if not lead or not (named := windows.named_windows(rest)):
            raise clarify("unknown_period", question.said(span))
        window = periods.resolve(named[0], question.today)
        last = window.start - periods.DAY if lead[1] else window.end
        return [f"range:{periods.counted_back(last, days, 'day')}..{last}"]
    return []


def add_company(request: AnalysisRequest, question: Question) -> list[Figure]:
    """Returns the figures that it used."""
    wanted = set(request.topics)
    if (
        request.topics[:2] == ["dividends", "fundamentals"]
        and not any(catalogue.metric(name).is_filed for name in request.metrics)
        and not question.named("bundle")
        and not question.has("topic:fundamentals")
    ):
        request.metrics = ["dividends_declared_per_share", "dividends_paid"]
    if "fundamentals" in wanted:
        add_statements(request, question)
        if not request.periods and question.unplaced_periods:
            raise clarify("unknown_period", question.said(question.unplaced_periods[0]))
    used = add_valuation(request, question) if "valuation" in wanted else []
    for topic, name, pattern in _ASKED_BY_WORDS:
        if topic in wanted and re.search(pattern, question.text, re.I):
            request.metrics += [name] * (name not in request.metrics)
    if "filings" in wanted:
        request.filings = filings.find_ask(question)
        request.unsupported += ["lists of filings with some left out"] * filings.leaves_some_out(question)
    if "news" in wanted:
        _add_news(request, question)
    if "macro" in wanted:
        request.countries = list(dict.fromkeys(code for _, code in countries.find(question.text)))
        request.notes += [NO_COUNTRY] * (not request.countries)
    if wanted & {"fundamentals", "valuation", "macro", "earnings"} and "filings" not in wanted:
        request.unsupported += [f'"{each[:40]}"' for each in not_computed(request, question)[:3]]
    is_of_the_company = request.metrics and catalogue.metric(request.metrics[0]).topic in ("fundamentals", "valuation")
    if is_of_the_company and re.search(r"\b(?:rank|sort|order)\b", question.text, re.I):
        request.rank = catalogue.metric(request.metrics[0]).better
    return used


def _add_news(request: AnalysisRequest, question: Question) -> None:
    moved = question.has("rose", "fell") or "performance" in request.topics or re.search(r"\bmov", question.text, re.I)
    request.asks_why = bool(question.has("why") and moved)
    subjects = re.findall(r"\b(?:layoff|recall|scandal|takeover|merger|lawsuit|acquisition)", question.text, re.I)
    request.news_words = [*subjects, *(word.text for word in question.unknown_words() if len(word.text) > 2)][:5]
    if request.asks_why and (anchored := _AROUND_A_REPORT.search(question.text)):
        request.notes.append(f'"{anchored[0]}" was not used to date the move. Name the day, or the week.')
