"""What a caller asks for in a brief, and the order that is stored for it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from tieout.domain.display import listed, named
from tieout.domain.errors import InvalidRequest
from tieout.domain.facts import Listing
from tieout.domain.limits import checked_question
from tieout.domain.request import AnalysisRequest, Company
from tieout.domain.runs import Order, SectionPlan
from tieout.domain.symbols import DEFAULT_BENCHMARKS, canonical_symbol
from tieout.english import directory
from tieout.english.directory import KnownListings
from tieout.llm.providers import Choice
from tieout.planner import mock
from tieout.research.briefs import outline
from tieout.research.briefs.write_ups import TOOLS

ALSO_ASKED = "also_asked"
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
    subject = _subject(ask.symbol, as_of, held)
    request = AnalysisRequest(
        question=f"Brief on {named(subject.name, subject.symbol)}",
        as_of=as_of,
        tickers=[subject.symbol],
        topics=["brief"],
    )
    sections = outline.chosen(ask.outline or outline.built_in(), ask.only, ask.without)
    return _order(request, held, sections, provider, ask.choice.model)


def from_question(request: AnalysisRequest, held: KnownListings, provider: str, model: str | None) -> Order:
    """Whatever else the question asks gets a section of its own, after the summary."""
    first, *others = request.tickers
    topics = [topic for topic in request.topics if topic != "brief"]
    topics = topics or (["performance", "valuation"] if others else ["performance"] if request.periods else [])
    topics = topics or (["fundamentals"] if request.fiscal_periods else [])
    rest = request.model_copy(update={"topics": topics, "notes": []}, deep=True)
    plans = list(outline.built_in())
    if topics:
        plans.insert(1, SectionPlan(id=ALSO_ASKED, title="Your question", tools=list(TOOLS), write_up=ALSO_ASKED))
    if others:
        request.notes.append(f"A brief is of one company, so this is of {first}. Ask for {listed(others)} next.")
    order = _order(
        request,
        held,
        outline.chosen(plans, None if topics else _sections_named_in(request.question), {}),
        provider,
        model,
    )
    order.also_asked = rest if topics else None
    return order


def _sections_named_in(question: str) -> list[str] | None:
    """ "And the bear case?" asks for that section alone."""
    named = [name for name, words in _SECTION_WORDS.items() if re.search(rf"\b(?:{words})\b", question, re.I)]
    return named if named and not _ASKS_FOR_A_WHOLE_BRIEF.search(question) else None


def _order(
    request: AnalysisRequest, held: KnownListings, sections: list[SectionPlan], provider: str, model: str | None
) -> Order:
    subject = held.listing_of(request.tickers[0])
    markets = [each for each in DEFAULT_BENCHMARKS if each in held.names or not held.is_a_folder]
    benchmark = markets[0] if markets and subject.symbol not in DEFAULT_BENCHMARKS and subject.kind != "rate" else None
    request.companies = [Company(symbol=subject.symbol, name=subject.name), *request.companies[1:]]
    return Order(
        request=request, subject=subject, benchmark=benchmark, sections=sections, provider=provider, model=model
    )


def _subject(written: str, as_of: date, held: KnownListings) -> Listing:
    """The listing that the user means: a known ticker, else a company's name, else an unknown ticker."""
    if not written.strip() or len(written) > 100:
        raise InvalidRequest("bad_symbol", "A brief needs one symbol or company name, such as AAPL or Apple.")
    words, symbol = checked_question(written), None
    try:
        symbol = canonical_symbol(words)
    except InvalidRequest as error:
        refusal = error
    if not symbol or not (symbol in held.names or directory.entry(symbol)):
        read = mock.plan(f"price of {words}", as_of, held, None, ())
        is_meant = len(read.tickers) == 1 and not (symbol and read.notes)  # and not a guess at a slip
        symbol = read.tickers[0] if is_meant else symbol
    if not symbol:
        raise refusal
    return held.listing_of(symbol)
