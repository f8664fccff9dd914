"""The last step of every planner: the request's companies, dates, topics and reading all follow from its formulas."""

from typing import cast

from tieout.domain import catalogue, format_1
from tieout.domain.formula import text_of
from tieout.domain.formula.functions import VIEWS
from tieout.domain.formula.nodes import Call, Items, Measure, Node, When, Words, symbols_in, walk
from tieout.domain.formula.reading import sentence_for
from tieout.domain.limits import MAX_FORMULAS
from tieout.domain.meaning import Thread
from tieout.domain.period import Period
from tieout.domain.request import AnalysisRequest, Company, Topic
from tieout.domain.symbols import canonical_symbol, check_holding_count, check_symbol_count, is_symbol
from tieout.domain.views import OF_A_RELEASE, View
from tieout.english import industries
from tieout.english.directory import KnownListings
from tieout.planner.outcomes import NoAnswer, clarify

_TOPICS_OF_VIEWS = {
    "statements": ["fundamentals"],
    "scenarios": ["valuation"],
    "comps": ["valuation", "fundamentals"],
    **{name: ["fundamentals"] for name in OF_A_RELEASE},
    "move": ["news", "performance"],
}
_ALSO = {"shares_outstanding": ["fundamentals"], "golden_cross": ["technicals"], "death_cross": ["technicals"]}
_OF_PRICES = frozenset({"quote", "performance", "portfolio", "technicals", "events", "peers"})


def answered(request: AnalysisRequest, formulas: list[Node], held: KnownListings) -> AnalysisRequest:
    assert request.as_of
    if len(formulas) > MAX_FORMULAS:
        raise clarify("too_many_formulas", str(MAX_FORMULAS))
    owned = [canonical_symbol(each.symbol) if is_symbol(each.symbol) else each.symbol for each in request.holdings]
    left_out = symbols_in([each.option("exclude") or Items(()) for each in formulas if isinstance(each, Call)])
    named_ones = [each for each in symbols_in(formulas) if each not in left_out]
    request.tickers = list(dict.fromkeys([*owned, *_in_order(named_ones, request), *_of_classes(formulas, held)]))
    for formula in formulas:
        is_a_view = isinstance(formula, Call) and formula.function in VIEWS
        if is_a_view:
            View.of(cast(Call, formula), request)
        (check_symbol_count if is_a_view and "portfolio" not in _topics(formula) else check_holding_count)(
            len(symbols_in([formula]))
        )
    request.companies = [Company(symbol=symbol, name=held.name_of(symbol)) for symbol in request.tickers]
    request.formulas = list(map(text_of, formulas))
    request.reading = sentence_for(formulas, held.name_of, request.as_of)
    request.topics = list(dict.fromkeys(topic for formula in formulas for topic in _topics(formula)))
    if period := next((each for formula in formulas for each in _windows(formula)), None):
        request.period = period
        if period.form not in ("latest", "max"):
            window = period.window(request.as_of)
            request.start_date, request.end_date = window.start, window.end
    request.notes = list(dict.fromkeys(request.notes))
    return request


def _of_classes(formulas: list[Node], held: KnownListings) -> list[str]:
    calls = (each for formula in formulas for each in walk(formula) if isinstance(each, Call))
    classes = [cast(Words, each.arguments[0]).text for each in calls if each.function == "industry"]
    return [symbol for words in classes for symbol in industries.members_of(words, held.of_its_folder())]


def _in_order(symbols: list[str], request: AnalysisRequest) -> list[str]:
    """Of their mention, where the question named them."""
    return sorted(symbols, key=lambda each: request.tickers.index(each) if each in request.tickers else len(symbols))


def _topics(formula: Node) -> list[Topic]:
    found: list[str] = []
    for node in walk(formula):
        if isinstance(node, Call) and node.function in VIEWS:
            found += _TOPICS_OF_VIEWS.get(node.function, [node.function])
            names = (
                [each.text for each in walk(node.option("measures") or node) if hasattr(each, "text")]
                if node.function == "peers"
                else []
            )
            found += [each.topic for each in map(catalogue.find, names) if each]
        elif isinstance(node, Measure):
            is_of_a_day = isinstance(node.period, When) and node.period.period.is_day and node.name in catalogue.RETURNS
            found += ["quote" if is_of_a_day else catalogue.metric(node.name).topic, *_ALSO.get(node.name, ())]
        elif isinstance(node, Words):
            found += _ALSO.get(node.text, ())
    return cast(list[Topic], found)


def _windows(formula: Node) -> list[Period]:
    """Its periods of prices."""
    if not _OF_PRICES.intersection(_topics(formula)):
        return []
    filed = {
        id(each)
        for node in walk(formula)
        if isinstance(node, Measure) and catalogue.metric(node.name).is_filed
        for each in walk(node)
    }
    return [
        each.period
        for each in walk(formula)
        if isinstance(each, When) and not each.period.is_fiscal and id(each) not in filed
    ]


def refused(request: AnalysisRequest, stop: NoAnswer, held: KnownListings) -> AnalysisRequest:
    offers = " ".join(f'"{each}"' for each in request.suggestions)
    request.outcome, request.reason = stop.outcome, stop.reason
    request.message = f"{stop.message} You could ask: {offers}" if offers else stop.message
    request.companies = [Company(symbol=symbol, name=held.name_of(symbol)) for symbol in request.tickers]
    request.candidates = [Company(symbol=symbol, name=held.name_of(symbol)) for symbol in stop.candidates]
    request.unplaced, request.topics, request.notes, request.formulas = list(stop.unplaced), [], [], []
    return request


def thread_of(earlier: AnalysisRequest) -> Thread:
    """A request that no grammar planned, such as a model's or a brief's, leaves its companies and its period."""
    return earlier.thread or format_1.thread_of(earlier)
