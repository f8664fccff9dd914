"""What a caller asks for in a brief, and the order that is stored for it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import cast

from tieout.domain.display import listed, named
from tieout.domain.errors import InvalidRequest
from tieout.domain.facts import Listing
from tieout.domain.formula import parse
from tieout.domain.formula.nodes import Call, Node, Symbol, When, call, symbols_in, walk
from tieout.domain.limits import checked_question
from tieout.domain.request import AnalysisRequest
from tieout.domain.runs import Order, SectionPlan
from tieout.domain.symbols import DEFAULT_BENCHMARKS, canonical_symbol
from tieout.english import directory
from tieout.english.directory import KnownListings
from tieout.llm.providers import Choice
from tieout.planner import rules
from tieout.planner.requests import answered
from tieout.research.briefs import outline
from tieout.research.briefs.write_ups import TOOLS

ALSO_ASKED = "also_asked"
OF_THE_CUTOFF = "A brief tells how things stood at the cutoff. For one of an earlier day, make that day the cutoff."
_SECTION_WORDS = {
    "risks": "risks",
    "catalysts": "catalysts",
    "bull": "bull|(?:case|arguments?) (?:against and )?for|pros",
    "bear": "bear|(?:case|arguments?) (?:for and )?against|cons|reasons to avoid",
}
_ASKS_FOR_A_WHOLE_BRIEF = re.compile(
    r"\b(?:buy|sell|hold|own|invest|should|brief|report|overview|research|analy|every|full|includ)", re.I
)


@dataclass(frozen=True)
class BriefAsk:
    symbol: str  # or a company's name
    as_of: date | str | None = None
    choice: Choice = field(default_factory=Choice)
    outline: Sequence[SectionPlan] | None = None
    only: Sequence[str] | None = None
    without: Mapping[str, Sequence[str]] = field(default_factory=dict)


def ordered(ask: BriefAsk, as_of: date, held: KnownListings, provider: str) -> Order:
    subject = subject_of(ask.symbol, as_of, held)
    request = _request_for(subject, f"Brief on {named(subject.name, subject.symbol)}", as_of, held)
    sections = outline.chosen(ask.outline or outline.built_in(), ask.only, ask.without)
    return _order(request, held, sections, provider, ask.choice.model)


def _request_for(subject: Listing, question: str, as_of: date | None, held: KnownListings) -> AnalysisRequest:
    return answered(AnalysisRequest(question=question, as_of=as_of), [call("brief", Symbol(subject.symbol))], held)


def from_question(request: AnalysisRequest, held: KnownListings, provider: str, model: str | None) -> Order:
    """Whatever else the question asks gets a section of its own, after the summary."""
    first, *others = _subjects_of(request)
    rest = rest_of(request, held)
    plans = list(outline.built_in())
    if rest:
        plans.insert(1, SectionPlan(id=ALSO_ASKED, title="Your question", tools=list(TOOLS), write_up=ALSO_ASKED))
    if others:
        request.notes.append(f"A brief is of one company, so this is of {first}. Ask for {listed(others)} next.")
    if any(isinstance(each, When) for brief in _briefs_in(request) for each in walk(brief)):
        request.notes.append(OF_THE_CUTOFF)
    sections = outline.chosen(plans, None if rest else _sections_named_in(request.question), {})
    order = _order(request, held, sections, provider, model)
    order.also_asked = rest
    return order


def rest_of(request: AnalysisRequest, held: KnownListings) -> AnalysisRequest | None:
    """Its other formulas. Where it has none, a second company or a period asks for views of them."""
    formulas = [each for each in map(parse, request.formulas) if not _is_a_brief(each)]
    for brief in [] if formulas else _briefs_in(request):
        spans = [each.period for each in walk(brief) if isinstance(each, When)]
        if spans and all(each.is_fiscal for each in spans):
            formulas.append(call("statements", *brief.arguments))
        elif spans and all(each.is_day for each in spans):
            formulas.append(call("quote", *brief.arguments))
        elif len(symbols_in([brief])) > 1:
            formulas += [call(view, *brief.arguments) for view in ("performance", "valuation")]
        elif spans:
            formulas.append(call("performance", *brief.arguments))
    return answered(request.model_copy(update={"notes": []}, deep=True), formulas, held) if formulas else None


def _is_a_brief(formula: Node) -> bool:
    return isinstance(formula, Call) and formula.function == "brief"


def _briefs_in(request: AnalysisRequest) -> list[Call]:
    return [cast(Call, each) for each in map(parse, request.formulas) if _is_a_brief(each)]


def _subjects_of(request: AnalysisRequest) -> list[str]:
    """Those of which a brief is asked. The rest of the question may name others."""
    return symbols_in([*_briefs_in(request)])


def migrated(order: Order) -> Order:
    """An order of format 1 has no formulas, so its question is planned again."""
    old = order.request
    if old.formulas:
        return order
    assert old.as_of
    others = [Listing(symbol=each.symbol, name=each.name) for each in old.companies[1:]]
    held = KnownListings([order.subject, *others])
    request, rest = _request_for(order.subject, old.question, old.as_of, held), None
    request.notes, request.provider = old.notes, old.provider
    if order.also_asked:  # a follow-up leans on what the old request holds
        again = rules.plan(old.question, old.as_of, held, order.also_asked)
        rest = rest_of(again, held) or again
    return order.model_copy(update={"request": request, "also_asked": rest})


def _sections_named_in(question: str) -> list[str] | None:
    """ "And the bear case?" asks for that section alone."""
    named = [name for name, words in _SECTION_WORDS.items() if re.search(rf"\b(?:{words})\b", question, re.I)]
    return named if named and not _ASKS_FOR_A_WHOLE_BRIEF.search(question) else None


def _order(
    request: AnalysisRequest, held: KnownListings, sections: list[SectionPlan], provider: str, model: str | None
) -> Order:
    subject = held.listing_of(_subjects_of(request)[0])
    markets = [each for each in DEFAULT_BENCHMARKS if each in held.names or not held.is_a_folder]
    benchmark = markets[0] if markets and subject.symbol not in DEFAULT_BENCHMARKS and subject.kind != "rate" else None
    return Order(
        request=request, subject=subject, benchmark=benchmark, sections=sections, provider=provider, model=model
    )


def subject_of(written: str, as_of: date, held: KnownListings) -> Listing:
    """The listing that the user means: a known ticker, else a company's name, else an unknown ticker."""
    if not written.strip() or len(written) > 100:
        raise InvalidRequest("bad_symbol", "Give one symbol or company name, such as AAPL or Apple.")
    words, symbol = checked_question(written), None
    try:
        symbol = canonical_symbol(words)
    except InvalidRequest as error:
        refusal = error
    if not symbol or not (symbol in held.names or directory.entry(symbol)):
        read = rules.plan(f"price of {words}", as_of, held, None, ())
        is_meant = len(read.tickers) == 1 and not (symbol and read.notes)  # and not a guess at a slip
        symbol = read.tickers[0] if is_meant else symbol
    if not symbol:
        raise refusal
    return held.listing_of(symbol)
