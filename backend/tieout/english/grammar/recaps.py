"""A clause that asks how a company's quarter went, and names no figure, asks for the earnings recap."""

from collections.abc import Iterator
from dataclasses import replace

from tieout.domain.meaning import Phrase, Time
from tieout.domain.period import Period
from tieout.english.grammar.tokens import NOTHING, Token, holds

_ASKS = "recap|recaps|earnings_recap|summarize|summarise|summary|walk_me_through|rundown|review|highlights|takeaways"
_RESULTS = (
    "earnings|results|quarterly_results|financial_results|earnings_recap|earnings_report|earnings_release|"
    "last_earnings|latest_earnings"
)
_IDLE = "NAMED|FILLER|LINK|STOP|COMMA|AND|how|what|its|their|they|it"
_LATEST = Time.of(Period.last(1, "quarter"))
_OF_ANOTHER_QUESTION = "after|before|since|until|than|by|per"


def with_recaps(tokens: list[Token]) -> list[Token]:
    return [token for clause in _clauses(tokens) for token in (_as_a_recap(clause) if _is_asked(clause) else clause)]


def _clauses(tokens: list[Token]) -> Iterator[list[Token]]:
    clause = list[Token]()
    for token in tokens:
        if clause and (clause[-1].has("STOP") or (token.has("BREAK") and clause[-1].has("AND|COMMA"))):
            yield clause
            clause = []
        clause.append(token)
    yield clause


def _is_asked(clause: list[Token]) -> bool:
    quarters = [each for each in clause if _is_a_quarter(each)]
    if holds(clause, _OF_ANOTHER_QUESTION) or quarters[1:]:
        return False
    if not all(each.has(_IDLE, _ASKS, _RESULTS) for each in clause if each not in quarters):
        return False
    if holds(clause, _ASKS):
        return bool(quarters) or holds(clause, _RESULTS)
    asks_how = holds(clause, "how") and holds(clause, "was|were|did")
    # "Its last quarter" is the company's; "last quarter" alone may be the stock's.
    owners = (before for before, each in zip([NOTHING, *clause], clause, strict=False) if each in quarters)
    return asks_how and (holds(clause, _RESULTS, "quarter") or holds(owners, "OWNER|its|their"))


def _is_a_quarter(token: Token) -> bool:
    times = token.meaning.times
    return token.has("quarter") or (token.has("TIME") and len(times) == 1 and times[0].meant(True).is_one_quarter)


def _as_a_recap(clause: list[Token]) -> list[Token]:
    """The view takes the place of the word for results, or else joins the quarter."""
    named = next((each for each in clause if each.has(_RESULTS)), None) or next(filter(_is_a_quarter, clause))
    is_dated = any(each.meaning.times for each in clause)
    own = named.meaning if named.meaning.times else Phrase(times=() if is_dated else (_LATEST,))
    view = replace(named, own_tags=frozenset(), phrase=own.but(views=("recap",), said=own.said | {"views": named.word}))
    kept = (each for each in clause if each is named or not each.has(_ASKS, _RESULTS, "quarter", "do|doing"))
    return [view if each is named else each for each in kept]
