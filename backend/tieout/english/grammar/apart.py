"""Periods whose parts stand apart in a sentence, where no rule over neighbours can join them."""

from dataclasses import replace

from tieout.domain.meaning import Phrase
from tieout.english.grammar.periods import a_range, time_of
from tieout.english.grammar.tokens import Token, holds


def with_lengths_placed(tokens: list[Token]) -> list[Token]:
    """In "the 3-year CAGR through 2023" one period is given in two parts, and in "3-year, 2021 to 2024" twice."""
    lengths = [
        each
        for each in tokens
        if (each.has("TIME") or (each.has("DURATION") and not holds(tokens, "#sum|DEFINED")))
        and time_of(each).meant(False).form == "trailing"
        and len(each.meaning.times) == 1
        and (each.has("DURATION") or (holds(tokens, "#cagr") and sum(other.has("TIME") for other in tokens) == 2))
    ]
    others = [
        each
        for each in tokens
        if each.has("HAS_TIMES")
        and not each.has("DURATION|NOW")
        and time_of(each).fiscal != "ttm"
        and not any(each is other for other in lengths)
    ]
    if len(lengths) == 1 and others and not holds(tokens, "performer|performers"):
        (count, unit), period = time_of(lengths[0]).meant(False).length, time_of(others[0]).meant(True)
        is_a_run = period.form in ("range", "fiscal_run") or len(others[0].meaning.times) > 1
        if is_a_run or (
            unit == "year"
            and period.form == "fiscal_year"
            and len(others) == 1
            and (others[0].has("UNTIL") or "-" in lengths[0].word)
        ):
            ending = (
                replace(others[0], phrase=others[0].meaning.but(unit=lengths[0].meaning.unit))
                if is_a_run
                else replace(others[0], own_tags=frozenset(), phrase=others[0].meaning.but(terms={"span": count}))
            )
            tokens = [ending if each is others[0] else each for each in tokens if each is not lengths[0]]
    tokens = [
        replace(each, own_tags=frozenset())
        if each.has("UNTIL") and n and tokens[n - 1].has("#all|held|right")
        else each
        for n, each in enumerate(tokens)
    ]
    since = [each for each in tokens if each.has("TIME") and time_of(each).meant(False).form == "since"]
    until = [each for each in tokens if each.has("UNTIL")]
    if len(since) == len(until) == 1 and isinstance(whole := a_range(since[0], until[0]), Phrase):
        tokens = [replace(each, phrase=whole) if each is since[0] else each for each in tokens if each is not until[0]]
    return [
        Token(each.start, each.end, each.word, frozenset({"NO_PERIOD"})) if each.has("UNTIL") else each
        for each in tokens
    ]


def without_the_cutoff(tokens: list[Token]) -> list[Token]:
    """Beside another period, "as of" says only what was known by then."""
    has_another = any(each.has("TIME") and not each.has("CUTOFF|NOW") for each in tokens)
    return [each for each in tokens if not (has_another and each.has("CUTOFF"))]
