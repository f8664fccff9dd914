"""What a word of rising or falling is said of: the stock, or a figure beside it, as in "whose revenue fell"."""

import re

from tieout.domain import catalogue
from tieout.domain.request import AnalysisRequest
from tieout.english.spans import Term
from tieout.planner.question import Question

_BEFORE_ITS_VERB = re.compile(r" (?:(?:is|are|was|were|has|have|had|been|that|which|still|also) ){0,3}", re.I)
_AFTER_ITS_VERB = re.compile(r" (?:(?:its|their|the|in) ){0,2}", re.I)
_AND = re.compile(r"\band (?:(?:also|are|were|have) )?$", re.I)
_OF_THE_PRICE = frozenset({"quote", "performance", "events", "portfolio"})


def moves_in(question: Question) -> dict[Term, Term | None]:
    """Each such word, with its figure: null where it is the stock that moves."""
    terms = [term for term in question.terms if _is_a_verb(term) or _is_a_figure(term)]
    found: dict[Term, Term | None] = {}
    for place, verb in enumerate(terms):
        if _is_a_verb(verb):
            beside = [
                *(each for each in terms[place - 1 : place] if _are_linked(question, each, verb, _BEFORE_ITS_VERB)),
                *(each for each in terms[place + 1 : place + 2] if _are_linked(question, verb, each, _AFTER_ITS_VERB)),
            ]
            found[verb] = next(filter(_is_a_figure, beside), None)
    return found


def changes_in(question: Question) -> dict[Term, Term]:
    """The figures whose change is asked about, each with its verb. "Fell below 30%" asks about a level."""
    return {
        figure: verb
        for verb, figure in moves_in(question).items()
        if figure and question.words_after(verb) not in ("above", "below", "under", "to", "past")
    }


def opens_a_clause(question: Question, verb: Term) -> bool:
    """As in "had a margin above 50% and rose in 2025"."""
    return bool(_AND.search(question.text, max(0, verb.start - 12), verb.start))


def growth_of(figure: Term, request: AnalysisRequest) -> str | None:
    """The metric that holds how much it moved, if there is one."""
    if is_a_payout(figure):
        return next((name for name in request.metrics if name.startswith("dividend_growth")), "dividend_growth_1")
    entry = catalogue.metric(figure.names[0])
    return f"{entry.name}_growth" if entry.grows else entry.name if entry.signed else None


def is_a_payout(figure: Term) -> bool:
    return not figure.metric or (catalogue.metric(figure.metric).topic == "dividends" and "yield" not in figure.metric)


def _is_a_verb(term: Term) -> bool:
    return bool(term.cues & {"rose", "fell"})


def _is_a_figure(term: Term) -> bool:
    if not term.metric:
        return "topic:dividends" in term.cues
    return catalogue.metric(term.metric).topic not in _OF_THE_PRICE or "volume" in term.metric


def _are_linked(question: Question, first: Term, second: Term, gap: re.Pattern[str]) -> bool:
    return bool(gap.fullmatch(question.text, first.end, second.start))
