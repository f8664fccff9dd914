"""What a follow-up takes from the request before it: whatever it leaves out."""

import re
from datetime import date

from tieout.domain import catalogue, fiscal
from tieout.domain.periods import LATEST, is_day
from tieout.domain.request import AnalysisRequest, Topic
from tieout.domain.symbols import canonical_symbol
from tieout.english.spans import Figure, Group, Unplaced, When
from tieout.planner import earlier_periods
from tieout.planner.company import DATED_TOPICS, NO_COUNTRY
from tieout.planner.outcomes import NoAnswer, clarify
from tieout.planner.portfolios import EQUAL_WEIGHTS
from tieout.planner.question import Question
from tieout.planner.screens import picks_some
from tieout.planner.settle import set_periods
from tieout.planner.subjects import Subjects
from tieout.planner.valuation import assumptions_in

SAME_CUTOFF = "As of the same day as the earlier question."
_LEAD_IN = r"(?:(?:and|now|ok|what about|how about) )*"
_SETS_AGAINST = re.compile(rf"{_LEAD_IN}(?:vs|versus|against|compared? (?:to|with)|next to|relative to)\b", re.I)
_CARRIED = ("amount", "amount_currency", "currency", "chart", "interval")
_OF_THE_SAME_ASK = ("metrics", "rank", "threshold", "threshold_side", "threshold_currency", "premise")


def restated(question: Question, earlier: AnalysisRequest) -> str:
    """The follow-up with what it points at put in: a reply into the question that drew it, or "the year before"."""
    if earlier.outcome == "clarify" and not says_what_it_wants(question) and len(question.reading.words) <= 8:
        return _completed(question, earlier)
    if lead_in := re.match(r"now,? (?=(?:in|for|with|without|vs|against|do|show)\b)", question.text, re.I):
        return question.text[lead_in.end() :]
    is_a_contrast = bool(_SETS_AGAINST.match(question.text)) and not question.mentions
    if moved := earlier_periods.shifted(question, earlier, is_a_contrast):
        return moved
    if dated := earlier_periods.pointed_at(question, earlier, says_what_it_wants(question)):
        return dated
    if earlier.assumptions and not says_what_it_wants(question) and re.search(r"\d ?%|\d years", question.text):
        return f"DCF: {question.text}"
    numbers = re.findall(r"[$€£]?\d[\d,.]*[km%]?", question.text, re.I)
    if (
        len(numbers) == 1
        and not question.mentions
        and not says_what_it_wants(question)
        and not question.has("above", "below")
    ):
        is_a_figure = question.reading.all(Figure) or re.search(r"\bmake (?:it|that)\b", question.text, re.I)
        if is_a_figure and earlier.amount:
            return f"invest {numbers[0]}"
        if is_a_figure and earlier.threshold_side:
            return f"{earlier.threshold_side} {numbers[0]}"
        indicators = [catalogue.metric(name) for name in earlier.metrics if catalogue.metric(name).default_length]
        if len({each.family for each in indicators}) == 1 and re.search(r"\d[- ]?day\b", question.text, re.I):
            return f"{indicators[0].family} {numbers[0]}"
    return question.text


def after_a_reply(question: Question, earlier: AnalysisRequest) -> AnalysisRequest | None:
    """A reply makes a whole question, which lacks at most the companies that it calls "it" or "they"."""
    lacks_them = earlier.tickers and not question.mentions and not question.unplaced_names
    return AnalysisRequest(tickers=earlier.tickers) if lacks_them else None


def _completed(question: Question, earlier: AnalysisRequest) -> str:
    reply = re.sub(r"^(?:(?:i mean|i meant|sorry|yes|no)\b[, ]*)+", "", question.text.rstrip(".?!"), flags=re.I)
    is_of_a_name = any((question.mentions, question.reading.all(Unplaced)))
    fills_the_gap = is_of_a_name != (earlier.reason or "").endswith(("period", "date", "window"))
    if earlier.unplaced and earlier.unplaced[0] in earlier.question and fills_the_gap:
        return earlier.question.replace(earlier.unplaced[0], reply, 1)
    return (
        f"{earlier.question.rstrip('.?! ')} {reply}"
        if earlier.unplaced or earlier.reason == "no_subject"
        else question.text
    )


def inherited_cutoff(earlier: AnalysisRequest) -> date | None:
    """One that the earlier question stated in words."""
    is_stated = re.search(r"\bas (?:of|at)\b", earlier.question, re.I) or SAME_CUTOFF in earlier.notes
    return earlier.as_of if is_stated else None


def check_still_refused(question: Question, earlier: AnalysisRequest) -> None:
    """ "And Microsoft?" after a question about options is about options too."""
    if earlier.outcome == "out_of_scope" and earlier.tickers and earlier.message and not says_what_it_wants(question):
        raise NoAnswer("out_of_scope", earlier.reason or "declined", earlier.message)


def those_found(question: Question, subjects: Subjects, earlier: AnalysisRequest) -> list[str]:
    """After a screen or a set of peers, "those" and "which" are about what was found."""
    points_at_them = question.has("pronoun") and re.search(r"\b(?:those|these|them)\b", question.text, re.I)
    if subjects.symbols or not (points_at_them or (picks_some(question) and not earlier.screen)):
        return []
    return [symbol for symbol in map(canonical_symbol, earlier.found) if symbol not in subjects.excluded]


def inherited_tickers(question: Question, subjects: Subjects, earlier: AnalysisRequest) -> list[str]:
    before = [symbol for symbol in map(canonical_symbol, earlier.tickers) if symbol not in subjects.excluded]
    if not subjects.symbols:
        asks_which = len(before) == 1 and re.search(r"\b(?:which|who|both|them|the two|compare)\b", question.text, re.I)
        return list(dict.fromkeys([*map(canonical_symbol, earlier.earlier_tickers), *before])) if asks_which else before
    if _names_a_benchmark(question, earlier):
        before = [symbol for symbol in before if symbol != earlier.benchmark]
    named = [*subjects.mentions, *question.reading.all(Group), *question.with_cue("market")]
    first = min((span.start for span in named), default=0)
    refers_back = any(term.end <= first for term in question.with_cue("pronoun"))
    replaces_one = set(subjects.excluded) & set(earlier.tickers)
    adds = question.has("addition") or refers_back or replaces_one or _SETS_AGAINST.match(question.text)
    return list(dict.fromkeys([*before, *subjects.symbols])) if adds else subjects.symbols


def _names_a_benchmark(question: Question, earlier: AnalysisRequest) -> bool:
    is_relative = any(catalogue.metric(name).relative for name in earlier.metrics)
    return is_relative and len(question.mentions) == 1 and bool(_SETS_AGAINST.match(question.text))


def inherited_topics(
    question: Question, topics: list[Topic], windows: list[str], earlier: AnalysisRequest
) -> list[Topic]:
    """A new company or period alone does not change what is asked."""
    if "portfolio" in earlier.topics and set(topics) <= {"performance", "portfolio"} and not picks_some(question):
        return (
            ["portfolio"]
            if not question.mentions or _SETS_AGAINST.match(question.text) or question.has("addition", "except")
            else topics
        )
    if not earlier.topics or says_what_it_wants(question):
        return topics
    if earlier.topics == ["quote"] and any(not is_day(period) for period in windows):
        return ["performance"]
    if earlier.topics == ["performance"] and windows and all(map(is_day, windows)) and not earlier.amount:
        return ["quote"]
    return list(earlier.topics)


def named_windows(question: Question, windows: list[str], earlier: AnalysisRequest) -> list[str]:
    """After a question about one year, "Q3" or "March" is of that year."""
    stated, start, end = question.reading.all(When), earlier.start_date, earlier.end_date
    undated = all(not re.search(r"\d{4}|'\d|last|this|past|ago|day\b", question.said(span), re.I) for span in stated)
    if not (stated and undated and start and end and start.year == end.year < question.today.year):
        return windows
    then = Question(question.text, date(start.year, 12, 31), question.held).reading.all(When)
    return [span.period for span in then if span.role == "window"]


def inherited_windows(named: list[str], topics: list[Topic], earlier: AnalysisRequest) -> list[str]:
    takes_either = not {"quote", "performance", "portfolio"} & set(topics)
    kept = [period for period in earlier.periods if takes_either or is_day(period) == (topics == ["quote"])]
    return [] if LATEST in named else kept


def says_what_it_wants(question: Question) -> bool:
    performed = any(question.said(term).lower().startswith("perform") for term in question.with_cue("hint:performance"))
    performed |= bool(re.search(r"\b(?:stock|shares) (?:do|done|doing|fared?|moved?)\b", question.text, re.I))
    return bool(
        question.named("topic") or question.metrics or performed or question.has("why", "chart", "risk", "hint:brief")
    )


def inherit_details(request: AnalysisRequest, question: Question, earlier: AnalysisRequest) -> None:
    dropped = [symbol for symbol in (*earlier.earlier_tickers, *earlier.tickers) if symbol not in request.tickers]
    request.earlier_tickers = [] if question.has("except") else list(dict.fromkeys(dropped))[-4:]
    if request.topics != earlier.topics:
        return
    same_ask = not says_what_it_wants(question) and set(request.metrics) <= {
        *earlier.metrics,
        "close",
        "invested_value",
    }
    for name in (*_CARRIED, *_OF_THE_SAME_ASK) if same_ask else ("currency",):
        if getattr(request, name) in (None, []):
            setattr(request, name, getattr(earlier, name))
    request.dividends = request.dividends and (earlier.dividends or not same_ask)
    if same_ask and _names_a_benchmark(question, earlier):
        request.benchmark = request.tickers[-1]
    elif same_ask and earlier.benchmark and not request.benchmark:
        request.benchmark = canonical_symbol(earlier.benchmark)
        request.tickers = list(
            dict.fromkeys(
                [*request.tickers, *[request.benchmark] * bool(request.tickers and not request.from_holdings)]
            )
        )
    _inherit_the_set(request, question, earlier, same_ask)
    if not request.weights and earlier.weights and not request.holdings:
        if set(request.tickers) - {request.benchmark} != set(earlier.weights) - {request.benchmark}:
            raise clarify("unknown_weights")
        request.weights = dict(earlier.weights)
        request.notes = [note for note in request.notes if note != EQUAL_WEIGHTS]
    _inherit_the_company(request, question, earlier, same_ask)


def _inherit_the_company(
    request: AnalysisRequest, question: Question, earlier: AnalysisRequest, same_ask: bool
) -> None:
    if not question.reading.all(When):
        request.fiscal_periods = request.fiscal_periods or list(earlier.fiscal_periods)
        if not request.periods and DATED_TOPICS & set(request.topics):
            set_periods(request, earlier.periods, of_prices=False)
    elif (year := fiscal.NAME.match(next(iter(earlier.fiscal_periods), ""))) and not re.search(
        r"\d\d|last|latest|this", question.text, re.I
    ):
        request.fiscal_periods = [re.sub(r"FY\d{4}(?=-Q)", f"FY{year[1]}", each) for each in request.fiscal_periods]
    is_elliptic = re.match(r"(?:and|what about|how about)\b", question.text, re.I)
    if (
        is_elliptic
        and earlier.filings
        and request.filings
        and request.filings.action == "list" != earlier.filings.action
        and set(request.filings.forms) <= {"10-K", "10-Q"}
    ):
        request.filings = earlier.filings.model_copy(
            update=request.filings.model_dump(include={"forms", "which"}, exclude_defaults=True)
        )
        same_ask = False
    if earlier.assumptions and (same_ask or request.assumptions):
        changed = assumptions_in(request, question)[0].model_dump(exclude_none=True)
        request.assumptions = earlier.assumptions.model_copy(update=changed)
    if same_ask:
        request.statements = request.statements or list(earlier.statements)
        request.asks_why = earlier.asks_why
        request.filings = request.filings if request.filings and request.filings.query else earlier.filings
    if earlier.countries and not request.countries:
        request.countries = list(earlier.countries)
        request.notes = [note for note in request.notes if note != NO_COUNTRY]


def _inherit_the_set(request: AnalysisRequest, question: Question, earlier: AnalysisRequest, same_ask: bool) -> None:
    if same_ask and earlier.screen and not (request.screen and (request.screen.conditions or picks_some(question))):
        among = request.screen.among if request.screen else "tickers"
        request.screen, request.metrics = earlier.screen.model_copy(update={"among": among}), list(earlier.metrics)
    request.own_peers = request.own_peers or (earlier.own_peers and request.tickers == earlier.tickers)
    if "portfolio" not in request.topics:
        return
    request.cash_weight = request.cash_weight or earlier.cash_weight
    request.rebalancing = None if question.has("buy_and_hold") else request.rebalancing or earlier.rebalancing
    if earlier.holdings and not (request.holdings or request.weights):
        if set(request.tickers) - {request.benchmark} != {each.symbol for each in earlier.holdings} - {
            request.benchmark
        }:
            raise clarify("unknown_weights")
        request.holdings = list(earlier.holdings)
        request.notes = [note for note in request.notes if note != EQUAL_WEIGHTS]
