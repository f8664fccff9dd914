"""What a question wants of the statements: which figures, over which fiscal periods, and what of them together."""

import re
from itertools import pairwise
from typing import cast, get_args

from tieout.domain import catalogue, fiscal, periods
from tieout.domain.request import AnalysisRequest, Statement
from tieout.english.spans import Figure, Term, When
from tieout.english.words import lexicon
from tieout.planner import movers, windows
from tieout.planner.question import Question

BUNDLES = {
    "margins": ["gross_margin", "operating_margin", "net_margin"],
    "profitability": ["net_income", "net_margin", "operating_margin", "return_on_equity"],
    "liquidity": ["current_ratio", "quick_ratio", "cash"],
    "leverage": ["debt_to_equity", "total_debt", "interest_cover"],
    "health": ["net_margin", "free_cash_flow", "debt_to_equity", "current_ratio", "interest_cover"],
    "returned": ["buybacks", "dividends_paid"],
    "profit": ["net_income", "eps_diluted"],
    "growth": ["revenue_growth", "net_income_growth", "eps_diluted_growth"],
}
OVER_TIME = re.compile(r"\b(?:histor\w+|trend\w*|over (?:time|the years)|evolved?|its (?:own|past|usual))\b", re.I)
_GROWS = re.compile(r"\b(?:grow\w*|grew|yoy|year[- ]o(?:ver|n)[- ]year)\b", re.I)
_CHANGES = re.compile(r"\b(?:chang(?:e|ed|ing)|shr[aiu]nk\w*|improv\w+)\b", re.I)
_SEQUENTIAL = re.compile(r"\b(?:qoq|q/q|sequential(?:ly)?|quarter[- ]o(?:ver|n)[- ]quarter)\b", re.I)
_TOGETHER = re.compile(
    r"\b(?:combined|cumulative|in total|altogether|sum|total)\b|\bmonths\b|\bhalf\b|\bh[12]\b|\bytd\b", re.I
)
_ACCRUES = re.compile(
    r"\b(?:spen[dt]|generated?|ma[kd]e|earn(?:ed)?|pa(?:y|id)|(?:bring|brought) in|(?:buy|bought) back|repurchased?"
    r"|invest(?:ed)?|burn(?:ed|t)?)\b",
    re.I,
)
_HOW_MUCH = re.compile(r"\bhow much (?!more|less)", re.I)
_ONE_BY_ONE = re.compile(r"\b(?:each|every|any|ever|(?:which|what|a single|in a) (?:fiscal )?(?:year|quarter))\b", re.I)
BY_QUARTER = "Companies report by quarter and not by month, so this is the quarter that ends nearest the month named."
_A_QUOTIENT = re.compile(r" ?/ ?|[- ]to[- ]| (?:per|over|divided by|as an? (?:%|percent\w*|share) of(?: its)?) ", re.I)
_LESS = re.compile(r" (?:excluding|minus|less|net of|after|ex|without) ", re.I)
_QUALIFIED = re.compile(
    r"\b(?:adjusted|non[- ]gaap|core|organic|tangible|normali[sz]ed|pro[- ]forma|underlying) $", re.I
)
_PER = re.compile(r" (?:per|a|for each) (?:share|employee|user|store|customer|unit|car|vehicle)\b", re.I)


def add_statements(request: AnalysisRequest, question: Question) -> None:
    _add_figures(request, question)
    _add_periods(request, question)
    _add_growth(request, question)
    _add_history(request, question)
    _add_the_run(request, question)
    _add_the_change(request, question)


def _add_periods(request: AnalysisRequest, question: Question) -> None:
    """For periods that no report bears, the nearest that one does. The answer gives the real dates."""
    named = [period for period in windows.named_windows(question) if period != periods.LATEST]
    if re.search(r"\bcalendar\b|\bcy ?\d", question.text, re.I) and named:
        request.fiscal_periods = [each for period in named for each in _by_the_calendar(period, question)]
    elif re.search(r"\b(?:latest|most recent|current) quarter\b", question.text, re.I):
        request.fiscal_periods = list(dict.fromkeys(["last_1_quarters", *request.fiscal_periods]))
    elif not request.fiscal_periods and not request.periods:
        trailing = [fiscal.TRAILING] * bool(re.search(r"\btrailing\b", question.text, re.I))
        request.fiscal_periods = trailing + [_nearest(period, question) for period in named]
    is_a_month = any(period.startswith("month:") for period in named) and "quarter" not in question.text.lower()
    if is_a_month and any(period.startswith("quarter_ended:") for period in request.fiscal_periods):
        request.notes.append(BY_QUARTER)


def _by_the_calendar(period: str, question: Question) -> list[str]:
    window = periods.resolve(period, question.today)
    if "quarter" in period or period.startswith("month:"):
        return [f"quarter_ended:{window.end}"]
    if re.match(r"(?:half|range|since):.*-|last_\d+_months", period) or question.has("quarterly"):
        return [f"range:{window.start}..{window.end}"]
    return [f"year_ended:{year}-12-31" for year in range(window.start.year, window.end.year + 1)][-20:]


def _nearest(period: str, question: Question) -> str:
    if period.startswith("month:"):
        return f"quarter_ended:{periods.Unit.parse(period[6:]).last}"
    return {"ytd": f"FY{question.today.year}-Q1..", "qtd": "last_1_quarters", "max": "last_30_years"}.get(
        period, period
    )


def _add_the_run(request: AnalysisRequest, question: Question) -> None:
    """An average, a total, or one quarter against the one before."""
    followers = [catalogue.metric(name) for name in _filed(request) if not catalogue.metric(name).is_computed]
    request.metrics = list(dict.fromkeys([*(each.follows for each in followers if each.follows), *request.metrics]))
    lead = next(iter(_filed(request)), None)
    base = lead and (catalogue.metric(lead).follows or lead)
    if base and _SEQUENTIAL.search(question.text) and catalogue.metric(base).grows:
        request.metrics = [base, f"{base}_sequential"]
        request.fiscal_periods = [_with_the_quarter_before(next(iter(request.fiscal_periods), ""))]
    elif lead and lead == base and (question.has("mean") or f"{lead}_mean" in request.metrics):
        request.metrics = list(dict.fromkeys([*request.metrics, f"{lead}_mean"]))
        request.fiscal_periods = request.fiscal_periods or ["last_5_years"]
    elif lead and _adds_up(lead) and _asks_for_a_total(request, question):
        request.metrics.append(f"{lead}_total")


def _adds_up(name: str) -> bool:
    return f"{name}_total" in catalogue.metrics() and not catalogue.metric(name).is_a_balance


def _asks_for_a_total(request: AnalysisRequest, question: Question) -> bool:
    """In so many words, or as in "how much has it spent since 2020?" and "which spent more?"."""
    if question.has("quarterly"):
        return False
    inside = {place for term in question.terms if term.metric for place in range(term.start, term.end)}
    if any(match.start() not in inside for match in _TOGETHER.finditer(question.text)):
        return True
    is_a_run = len(request.fiscal_periods) == 1 and fiscal.is_a_run(request.fiscal_periods[0])
    if not (is_a_run and _ACCRUES.search(question.text) and question.reading.all(When)) or _asks_for_a_change(question):
        return False
    if question.has("each_year", "yearly", "a_year") or _ONE_BY_ONE.search(question.text):
        return False
    is_a_race = len(request.tickers) > 1 and question.has("more", "less")
    return bool(_HOW_MUCH.search(question.text) or is_a_race or (request.tickers and question.reading.all(Figure)))


def _asks_for_a_change(question: Question) -> bool:
    return bool(_GROWS.search(question.text) or _CHANGES.search(question.text) or movers.changes_in(question))


def _add_the_change(request: AnalysisRequest, question: Question) -> None:
    """Where it is what was asked, it leads the answer, and needs the period that it starts from."""
    lead, *others = _filed(request) or [""]
    change = f"{lead}_change"
    is_asked = _asks_for_a_change(question)
    is_alone = all(name == change or catalogue.metric(name).is_computed for name in others)  # with no average
    if not (is_asked and is_alone and change in catalogue.metrics()) or question.reading.all(Figure):
        return
    if len(request.fiscal_periods) == 1 and question.reading.all(When):
        request.fiscal_periods = _with_its_start(request.fiscal_periods[0])
    request.fiscal_periods = request.fiscal_periods or ["last_2_years"]
    request.metrics += [change] * (change not in others)


def _with_its_start(period: str) -> list[str]:
    """A change over three years spans four reports."""
    if last := re.fullmatch(r"last_(\d+)_years", period):
        return [f"last_{int(last[1]) + 1}_years"]
    return [fiscal.shifted(period, -4), period] if fiscal.NAME.fullmatch(period) else [period]


def _with_the_quarter_before(period: str) -> str:
    if (named := fiscal.NAME.fullmatch(period)) and named[2]:
        return f"{fiscal.shifted(period, -1)}..{period}"
    return "last_2_quarters"


def _filed(request: AnalysisRequest) -> list[str]:
    return [name for name in request.metrics if catalogue.metric(name).is_filed]


def _add_figures(request: AnalysisRequest, question: Question) -> None:
    request.metrics += ["share_count"] * ("shares_outstanding" in request.metrics and not _filed(request))
    request.statements = [cast(Statement, each) for each in get_args(Statement) if question.has(f"statement:{each}")]
    if _filed(request):  # "the cash on its balance sheet"
        request.statements = [each for each in request.statements if re.search(r"\band\b", question.text)]
    bundles = [each for each in question.named("bundle") if each != "profit" or not _filed(request)]
    if not _filed(request) and not bundles and not request.statements and _GROWS.search(question.text):
        bundles = ["growth"]
    if not _filed(request) or {"margins", "returned"} & set(bundles):
        request.metrics = list(dict.fromkeys([*request.metrics, *(name for each in bundles for name in BUNDLES[each])]))
    if re.match(r"(?:is|was)\b.*\bprofitable\b", question.text, re.I) and len(request.tickers) == 1:
        request.threshold, request.threshold_side = 0.0, "above"


def _add_growth(request: AnalysisRequest, question: Question) -> None:
    """ "Revenue" with "grew" is its growth, and with "CAGR" its yearly rate over the years named."""
    growing = [name for name in _filed(request) if catalogue.metric(name).grows]
    span = _years_spanned(request.fiscal_periods, question.today.year)
    said = {term.metric for term in question.terms if term.lengths}
    unsized = [
        name for name in _filed(request) if (entry := catalogue.metric(name)).length and entry.family not in said
    ]
    has_rivals = len(request.tickers) > 1 or len(growing) > 1
    is_a_race = span and has_rivals and question.has("more", "less") and not question.reading.all(Figure)
    grows = _GROWS.search(question.text) or (is_a_race and movers.changes_in(question))
    compounds = "cagr" in question.metrics or (grows and (question.has("a_year") or is_a_race))
    if bases := [*(catalogue.metric(name).follows for name in unsized), *(growing if compounds else ())]:
        years, last = span or (3, None)
        rates = [f"{name}_cagr_{years}" for name in bases]
        request.metrics = [*rates, *(name for name in request.metrics if name not in (*unsized, *growing, "cagr"))]
        request.fiscal_periods = [last] if last else request.fiscal_periods or ["last_1_years"]
    elif lengths := {catalogue.metric(name).length for name in _filed(request)} - {None}:
        is_the_span = span and lengths == {span[0]}  # "the 3-year CAGR from fiscal 2022 to fiscal 2025" is one figure
        request.fiscal_periods = [span[1]] if span and is_the_span else request.fiscal_periods or ["last_1_years"]
    elif (
        (_GROWS.search(question.text) or question.has("rose", "fell")) and not span and len(request.fiscal_periods) < 2
    ):
        rates = [f"{name}_growth" for name in growing]
        request.metrics = list(dict.fromkeys([*rates, *request.metrics]))


def _years_spanned(named: list[str], this_year: int) -> tuple[int, str] | None:
    """How many years of growth, and the period in which they end."""
    if len(named) != 1:
        return None
    if last := re.fullmatch(r"last_([2-9]|\d\d)_years", named[0]):
        return int(last[1]), "last_1_years"
    if span := re.fullmatch(r"FY(\d{4})\.\.(?:FY(\d{4}))?", named[0]):
        end = int(span[2] or this_year - 1)
        return (end - int(span[1]), f"FY{end}") if end > int(span[1]) else None
    return None


def _add_history(request: AnalysisRequest, question: Question) -> None:
    by_quarter = question.has("quarterly") or re.search(r"\b(?:which|what|best|worst) quarter\b", question.text, re.I)
    named = request.fiscal_periods
    if by_quarter and named:
        request.fiscal_periods = list(map(_in_quarters, named))
    elif by_quarter:
        request.fiscal_periods = ["last_8_quarters"]
    elif (
        not named
        and (
            OVER_TIME.search(question.text)
            or question.has("chart", "each_year")
            or (question.has("yearly") and not re.search(r"\bannual\b", question.text, re.I))
        )
    ) or (
        not named and re.search(r"\b(?:dilut(?:ion|ing)|chang\w+|shrunk|shrink\w*|improv\w+)\b", question.text, re.I)
    ):
        request.fiscal_periods = ["last_5_years"]


def _in_quarters(period: str) -> str:
    if last := re.fullmatch(r"last_(\d+)_years", period):
        return f"last_{int(last[1]) * 4}_quarters"
    if span := re.fullmatch(r"(FY\d{4})(\.\.)?(FY\d{4})?", period):
        return f"{span[1]}-Q1.." + ("" if span[2] and not span[3] else f"{span[3] or span[1]}-Q4")
    return "last_4_quarters" if period == fiscal.TRAILING else period


def not_computed(request: AnalysisRequest, question: Question) -> list[str]:
    """Figures whose names hold a metric's, and which that metric would not answer."""
    found = [question.said(term) for term in question.with_cue("other_figure")]
    terms = [
        term
        for term in question.terms
        if term.metric and catalogue.metric(term.metric).topic in ("fundamentals", "valuation")
    ]
    found += [words for term in terms if (words := _qualified(question, term))]
    for first, second in pairwise(terms):
        is_a_quotient = _A_QUOTIENT.fullmatch(question.text, first.end, second.start)
        if is_a_quotient and (known := _ratio_of(first, second)):
            request.metrics = [known, *(name for name in request.metrics if name not in (first.metric, second.metric))]
        elif is_a_quotient or _LESS.fullmatch(question.text, first.end, second.start):
            found.append(question.text[first.start : second.end])
    if (
        "valuation" in request.topics
        and not request.assumptions
        and (basis := re.search(r"\b(?:using|based on) .*", question.text))
    ):
        found += [basis[0].rstrip("?.")] * any(span.start > basis.start() for span in question.reading.all(When))
    return found


def _ratio_of(first: Term, second: Term) -> str | None:
    entries = catalogue.metrics().values()
    return next(
        (each.name for each in entries if each.method == "ratio" and each.inputs == [first.metric, second.metric]), None
    )


def _qualified(question: Question, term: Term) -> str | None:
    """As in "adjusted EBITDA", "lease liabilities" and "cash per share"."""
    entry = catalogue.metric(term.metric or "")
    if before := _QUALIFIED.search(question.text, 0, term.start):
        return question.text[before.start() : term.end]
    if (after := _PER.match(question.text, term.end)) and entry.unit != "price":
        return question.text[term.start : after.end()]
    word = next((word for word in question.unread() if word.end + 1 == term.start), None)
    is_a_kind = word and not word.opens_sentence and not word.low.endswith(("ed", "ly", "est", "er", "ing"))
    if word and is_a_kind and entry.unit == "money" and entry.is_filed and word.low not in lexicon().whole_company:
        return question.text[word.start : term.end]
    return None
