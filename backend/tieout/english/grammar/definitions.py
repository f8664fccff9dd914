"""A definition that is spelt out in the question is the formula: "accruals, being net income less cash flow"."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from tieout.domain.meaning import Phrase
from tieout.english.grammar.tokens import Token, holds
from tieout.english.words import split

Compose = Callable[[list[Token]], list[Token]]
MOST_DEFINITIONS = 6
_SIGNS = "PLUS|MINUS|DIVIDED|SLASH|TIMES|SHARE"
_OPERATORS = f"{_SIGNS}|OVER|LESS|DASH|PERCENT_WORD|#ratio|#sum|times"
_OF_A_NAME = (
    "UNKNOWN|VALUE|HAS_VIEWS|HAS_HINTS|GROWTH|SIDE|BOUGHT|HYPHEN|PERCENT_WORD|#ratio|#spend|#stock|#per_share"
    "|to|on|of|per|days"
)
_DEFINING = (
    "DEFINE|AND|describes|explains|calculate|calculates|compute|computes|measure|measures|reckons|take|taking|use|using"
)
_GENERIC = "rate|ratio|metric|measure|figure|score"
_THE_YEAR_BEFORE = "the_previous_year|the_prior_year|prior_year|previous_year|last_year"
_IDLE_IN_A_NAME = frozenset({"ratio", "rate", "the", "s", "unadjusted"})


class Definition(NamedTuple):
    start: int
    end: int
    name: list[str]  # no words where it stands for whatever was asked: "I mean ..."
    meaning: Token


def with_definitions(tokens: list[Token], compose: Compose) -> list[Token]:
    """Each defined name is replaced by its definition, the last first. `compose` turns tokens into phrases."""
    tokens = _as_one_quotient(tokens)
    for _ in range(MOST_DEFINITIONS):
        candidates = (_definition(tokens, place, compose) for place in reversed(range(len(tokens))))
        if not (found := next(filter(None, candidates), None)):
            break
        tokens = _applied(found, tokens)
    return [part for each in tokens for part in _spelt_out(each)]


def _applied(definition: Definition, tokens: list[Token]) -> list[Token]:
    """The text less the definition, whose meaning stands where its name did."""
    start, end, name, meaning = definition
    own, rest = tokens[start:end], [*tokens[:start], *tokens[end:]]
    alias = next((each.meaning.measure for each in own if _words([each]) == name), None)  # "DPO" for its full name

    def renamed(side: list[Token]) -> list[Token]:
        side = _renamed(_parted(side, name, rest), name, meaning)
        return [
            replace(meaning, start=each.start, end=each.end) if alias and each.meaning.measure == alias else each
            for each in side
        ]

    before, after = renamed(tokens[:start]), renamed(tokens[end:])
    if len(name) > 1 and _words(own).count(name[-1]) < 2:
        after = _renamed(after, name[-1:], meaning)  # "that margin"
    if not name:
        before = [
            each
            for each in before
            if not each.has("VALUE|UNKNOWN|#how_much|#ratio|PORTION", _SIGNS) or each.has("DEFINED|PART")
        ]
    lead = next((n for n in range(len(before), 0, -1) if before[n - 1].has("STOP")), 0)
    if holds(before[lead:], "PERSON") and not holds(before[lead:], "NAMED|TIME|DEFINED", _SIGNS):
        before = before[:lead]  # "our screen uses ..."
    is_used = any(each.has("DEFINED") and each.phrase == meaning.phrase for each in (*before, *after))
    return [*before, *([] if is_used else [meaning]), *after]


def _as_one_quotient(tokens: list[Token]) -> list[Token]:
    """ "The numerator is A; the denominator is B" is "I mean A divided by B"."""
    top, bottom = (
        next((n for n, each in enumerate(tokens) if each.has(word)), 0) for word in ("numerator", "denominator")
    )
    if not 0 < top < bottom:
        return tokens
    above = [each for each in tokens[top + 1 : bottom] if not each.has("STOP")]
    while above and above[-1].has("the|AND|COMMA"):
        above.pop()
    means, divided = (
        replace(tokens[n], own_tags=frozenset({tag})) for n, tag in ((top, "DEFINES"), (bottom, "DIVIDED"))
    )
    return [*tokens[:top], means, *above, divided, *tokens[bottom + 1 :]]


def _parted(tokens: list[Token], name: list[str], text: list[Token]) -> list[Token]:
    """A measure that is built on the defined name gives it up: "EBITDA margin", "return on capital employed"."""

    is_defined_too = holds(text, "=capital_employed")

    def parts(token: Token) -> list[Token]:
        if token.has("VALUE") and _words([token]) == [*name, "margin"]:
            return [replace(token, word=" ".join(name)), replace(token, word="margin", phrase=Phrase(measure="margin"))]
        return _spelt_out(token) if name == ["capital", "employed"] and not is_defined_too else [token]

    return [part for each in tokens for part in parts(each)]


def _spelt_out(token: Token) -> list[Token]:
    """Its denominator is a term that people define for themselves."""
    if not token.has("RETURN_ON_CAPITAL_EMPLOYED"):
        return [token]
    income, employed = (
        replace(token, word=word, own_tags=frozenset(), phrase=Phrase(measure=name))
        for word, name in (("operating income", "operating_income"), ("capital employed", "capital_employed"))
    )
    return [income, replace(token, word="as a share of", own_tags=frozenset({"SHARE"})), employed]


def _definition(tokens: list[Token], place: int, compose: Compose) -> Definition | None:
    """The one whose mark, such as "is defined as" or a colon, stands at that place."""
    mark, earlier = tokens[place], tokens[max(place - 12, 0) : place]
    if mark.has("be|mean") and holds(earlier, "let"):
        return _let(tokens, place, compose)
    is_defined_as = mark.has("as|to_be|to_mean") and holds(earlier[-7:], _DEFINING)
    is_plainly_one = mark.has("DEFINES") or is_defined_as
    if not (is_plainly_one or mark.has("COLON|is|are|means|OPEN") or (mark.has("COMMA") and place)):
        return None
    if mark.has("OPEN") and holds(earlier[-1:], "DEFINES|as|is|means|to_be"):
        return None
    start, last = _place_of_its_name(tokens, place, is_defined_as)
    is_generic = (
        mark.has("is") and holds(earlier[-1:], _GENERIC) and set(_words(tokens[start:last])) <= set(_GENERIC.split("|"))
    )
    name = [] if is_generic else tokens[start:last]
    is_coined = holds(name, "UNKNOWN|THING") or holds(tokens[max(start - 3, 0) : last], "call|calls|called")
    is_new = is_generic or is_coined or (len(name) > 1 and name[-1].has("rate|#ratio|score"))
    is_named = is_generic or name
    if not is_plainly_one and not (
        is_named and (is_new or (holds(name, "VALUE") and (not mark.has("COMMA") or mark.has("COLON"))))
    ):
        return None
    first, in_brackets = (
        place + 1 + holds(tokens[place + 1 : place + 2], "COMMA"),
        holds(tokens[last : place + 1], "OPEN"),
    )
    for end in _ends(tokens, first, in_brackets):
        if not holds(tokens[first:end], _OPERATORS) and not (is_new and mark.has("DEFINES")):
            continue
        made = _as_one_phrase(tokens[first:end], compose)
        is_a_figure = made and (made.meaning.operator or (is_new and made.meaning.measure))
        if (
            made
            and is_a_figure
            and not made.has("HAS_TEST|#which|#yes_no")
            and (is_new or mark.has("DEFINES") or not made.has("HAS_SUBJECTS"))
        ):
            while start and tokens[start - 1].has("DEFINE"):
                start -= 1
            return Definition(start, end + (in_brackets and holds(tokens[end : end + 1], "CLOSE")), _words(name), made)
    return None


def _let(tokens: list[Token], place: int, compose: Compose) -> Definition | None:
    """As in "let the reinvestment rate for a year be ..."."""
    start = next(n for n in range(max(place - 12, 0), place) if tokens[n].has("let"))
    name = _words([each for each in tokens[start + 1 : place] if each.has("UNKNOWN|VALUE|THING")])
    for end in _ends(tokens, place + 1, False):
        if (made := _as_one_phrase(tokens[place + 1 : end], compose)) and made.meaning.operator:
            return Definition(start, end, name, made)
    return None


def _place_of_its_name(tokens: list[Token], mark: int, is_defined_as: bool) -> tuple[int, int]:
    """Where it starts and ends. It is empty in "...? I mean ..." and "define it as ..."."""
    if is_defined_as and tokens[mark - 1].has("#it|this|that"):
        return mark - 1, mark - 1
    if is_defined_as and holds(tokens[max(mark - 4, 0) : mark], "which"):  # "..., which she defines as"
        last = next(n for n in range(mark, -1, -1) if tokens[n].has("which"))
        last -= holds(tokens[last - 1 : last], "COMMA")
        return _start_of_a_name(tokens, last), last
    between = "COMMA|OPEN|is|DEFINES|FILLER|DEFINE|#it" + ("|STOP" if tokens[mark].has("DEFINES") else "")
    last = mark
    while last and mark - last < 5 and tokens[last - 1].has(between):
        last -= 1
    if holds(tokens[last:mark], "STOP"):
        return mark, mark
    return _start_of_a_name(tokens, last), last


def _as_one_phrase(body: list[Token], compose: Compose) -> Token | None:
    made = [each for each in compose(_without_the_year(body)) if not each.has("LINK|COMMA")]
    if len(made) != 1:
        return None
    return replace(
        made[0], word="", own_tags=frozenset({"DEFINED", "MODIFIED"}), phrase=made[0].meaning.marked("defined")
    )


def _without_the_year(body: list[Token]) -> list[Token]:
    """In a definition, "the year's" and "between two years" are of whichever period it is asked of."""

    def is_idle(token: Token) -> bool:
        is_the_year = token.has("a_year|this_year") or (
            token.has("UNIT") and token.meaning.unit == "year" and not token.has("#each")
        )
        is_any_two = token.has("DURATION") and token.meaning.times[0].calendar == "last_2_years"
        return (
            is_the_year
            or is_any_two
            or token.has("FILLER|#then|#continuing|the_end_of_the_year|the_two_years|the_same_two_years")
        )

    before = Phrase(terms={"back": 4})
    body = [replace(each, own_tags=frozenset(), phrase=before) if each.has(_THE_YEAR_BEFORE) else each for each in body]
    idle = list(map(is_idle, body))
    return [each for n, each in enumerate(body) if not idle[n] and not (each.has("OVER") and all(idle[n + 1 : n + 3]))]


def _start_of_a_name(tokens: list[Token], end: int) -> int:
    start = end
    while (
        start
        and end - start < 7
        and (
            tokens[start - 1].has(_OF_A_NAME)
            or (tokens[start - 1].has("FILLER") and not tokens[start - 1].has("the|PERSON"))
        )
        and not tokens[start - 1].has("DEFINED")
    ):
        start -= 1
    while start < end and tokens[start].has("LINK|FILLER") and not tokens[start].has("net"):
        start += 1
    return start


def _ends(tokens: list[Token], first: int, in_brackets: bool) -> list[int]:
    """Where its body may end, the furthest first."""
    ends, depth = list[int](), 0
    for place in range(first, min(first + 80, len(tokens))):
        depth += tokens[place].has("OPEN") - tokens[place].has("CLOSE")
        if depth < 0 or tokens[place].has("STOP"):
            return [place, *([] if in_brackets else ends[::-1][:3])]
        if not depth and tokens[place].has("COMMA|AND") and not tokens[place].has("DASH"):
            ends.append(place)
    return [len(tokens), *ends[::-1][:3]]


def _words(tokens: list[Token]) -> list[str]:
    return [word.low for each in tokens for word in split(each.word) if word.low not in _IDLE_IN_A_NAME]


def _renamed(tokens: list[Token], name: list[str], meaning: Token) -> list[Token]:
    """The name may be given in full, with its initials after it, or by its initials alone."""
    found, place = list[Token](), 0
    while name and place < len(tokens):
        sizes = range(min(8, len(tokens) - place), 0, -1)
        size = next((n for n in sizes if _is_the_name(tokens[place : place + n], name)), 0)
        if size and found and found[-1].has("OPEN") and holds(tokens[place + size : place + size + 1], "CLOSE"):
            del found[_start_of_a_name(found, len(found) - 1) :]  # "days payable outstanding (DPO)"
            size += 1
        found.append(
            replace(meaning, start=tokens[place].start, end=tokens[place + size - 1].end) if size else tokens[place]
        )
        place += size or 1
    return found if name else tokens


def _is_the_name(tokens: list[Token], name: list[str]) -> bool:
    if holds(tokens, "STOP|COMMA|OPEN|CLOSE|DEFINED") or not _words(tokens[:1]) or not tokens[-1].word[-1:].isalnum():
        return False
    initials = {
        "".join(word[0] for word in words) for words in (name, [each for each in name if each not in ("of", "on")])
    }
    return _words(tokens) == name or (len(tokens) == 1 and len(name) > 2 and tokens[0].word in initials)
