"""A definition that is spelt out in the question is the formula: "accruals, being net income less cash flow"."""

from collections.abc import Callable
from dataclasses import replace

from tieout.domain.meaning import Phrase
from tieout.english.grammar.tokens import Token, holds
from tieout.english.words import split

Compose = Callable[[list[Token]], list[Token]]
MOST_DEFINITIONS = 6
_OPERATORS = (
    "PLUS",
    "MINUS",
    "DIVIDED",
    "SLASH",
    "TIMES",
    "SHARE",
    "OVER",
    "LESS",
    "DASH",
    "PERCENT_WORD",
    "#ratio",
    "#sum",
    "times",
)
_OF_A_NAME = (
    "UNKNOWN",
    "VALUE",
    "#ratio",
    "HYPHEN",
    "PERCENT_WORD",
    "HAS_VIEWS",
    "HAS_HINTS",
    "GROWTH",
    "#spend",
    "#stock",
    "to",
    "on",
    "of",
    "per",
    "#per_share",
    "days",
    "SIDE",
    "BOUGHT",
)
_THE_YEAR_BEFORE = "the_previous_year|the_prior_year|prior_year|previous_year|last_year"
_KINDS = (
    "coverage",
    "cover",
    "score",
    "measure",
    "metric",
    "intensity",
    "margin",
    "turnover",
    "conversion",
    "yield",
    "multiple",
    "factor",
    "index",
)
_IDLE_IN_A_NAME = frozenset({"ratio", "rate", "the", "s", "unadjusted"})


def with_definitions(tokens: list[Token], compose: Compose) -> list[Token]:
    """Each defined name is replaced by its definition. `compose` turns tokens into phrases."""
    tokens = _as_one_quotient(tokens)
    for _ in range(MOST_DEFINITIONS):
        found = next(
            (each for place in reversed(range(len(tokens))) if (each := _definition(tokens, place, compose))), None
        )
        if not found:
            break
        start, end, name, meaning = found
        before, after = (
            _renamed(_parted(side, name, [*tokens[:start], *tokens[end:]]), name, meaning)
            for side in (tokens[:start], tokens[end:])
        )
        is_in_its_body = any(_words([each]) == name[-1:] for each in tokens[start:end][len(name) :])
        if len(name) > 1 and (name[-1] in _KINDS or not is_in_its_body):
            after = _renamed(after, name[-1:], meaning)
        if alias := next(
            (each.meaning.measure for each in tokens[start:end] if each.meaning.measure and _words([each]) == name),
            None,
        ):  # "DPO" for its full name
            before, after = (
                [
                    replace(meaning, start=each.start, end=each.end) if each.meaning.measure == alias else each
                    for each in side
                ]
                for side in (before, after)
            )
        if not name:  # "I mean ..." and "the rate is ..." put it in the place of whatever was asked for
            before = [
                each
                for each in before
                if not each.has("VALUE", "UNKNOWN", "#how_much", "#ratio", "PORTION", *_OPERATORS[:6])
                or each.has("DEFINED", "PART")
            ]
        lead = next((n for n in range(len(before), 0, -1) if before[n - 1].has("STOP")), 0)
        if holds(before[lead:], "PERSON") and not holds(before[lead:], "NAMED", "TIME", "DEFINED", *_OPERATORS[:6]):
            before = before[:lead]  # "our screen uses ..."
        is_used = any(
            each is meaning or (each.has("DEFINED") and each.phrase == meaning.phrase) for each in (*before, *after)
        )
        tokens = [*before, *([] if is_used else [meaning]), *after]
    return [part for each in tokens for part in _spelt_out(each)]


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


def _definition(tokens: list[Token], place: int, compose: Compose) -> tuple[int, int, list[str], Token] | None:
    """Where one whose mark stands at that place starts and ends, the words of its name, and its meaning."""
    mark = tokens[place]
    is_defined_as = mark.has("as", "to_be", "to_mean") and holds(
        tokens[max(place - 7, 0) : place],
        "DEFINE",
        "describes|explains|calculates|computes|measure|measures|reckons",
        "calculate",
        "compute",
        "take",
        "taking",
        "use",
        "using",
        "AND",
    )
    if mark.has("OPEN") and place and tokens[place - 1].has("DEFINES", "as", "is", "means", "to_be"):
        return None
    let = next((n for n in range(max(place - 12, 0), place) if tokens[n].has("let") and mark.has("be|mean")), None)
    if let is not None:  # "let the reinvestment rate for a year be ..."
        name = [each for each in tokens[let + 1 : place] if each.has("UNKNOWN", "VALUE", "THING")]
        return _defined(tokens, let, place + 1, name, compose)
    if not (mark.has("DEFINES|COLON|is|are|means|OPEN") or is_defined_as or (mark.has("COMMA") and place)):
        return None
    first = place + 1 + holds(tokens[place + 1 : place + 2], "COLON", "COMMA")
    last = place
    while (
        last
        and tokens[last - 1].has("COMMA", "OPEN", "is", "DEFINES", "FILLER", "DEFINE", "#it", "STOP")
        and place - last < 5
        and not (tokens[last - 1].has("STOP") and not mark.has("DEFINES"))
    ):
        last -= 1
    start = _start_of_a_name(tokens, last)
    if holds(tokens[last:place], "STOP"):  # "...? I mean ..." names nothing
        start = last = place
    name = tokens[start:last]
    if is_defined_as and tokens[place - 1].has("#it", "this", "that"):
        start, name = place - 1, []
    elif is_defined_as and holds(tokens[max(place - 4, 0) : place], "which"):  # "..., which she defines as"
        last = next(n for n in range(place, -1, -1) if tokens[n].has("which"))
        last -= last > 0 and tokens[last - 1].has("COMMA")
        start = _start_of_a_name(tokens, last)
        name = tokens[start:last]
    is_generic = (
        mark.has("is")
        and place > 0
        and tokens[place - 1].has("rate|ratio|metric|measure|figure|score")
        and set(_words(name)) <= {"metric", "measure", "figure", "score"}
    )
    name = [] if is_generic else name
    is_coined = holds(name, "UNKNOWN|THING") or holds(tokens[max(start - 3, 0) : last], "call|calls|called")
    is_new = is_generic or is_coined or (len(name) > 1 and name[-1].has("rate|#ratio|score"))
    if not (mark.has("DEFINES") or is_defined_as) and not (
        is_new or (name and mark.has("OPEN|is|are|COLON|means") and holds(name, "VALUE"))
    ):
        return None
    for end in _ends(tokens, first, mark.has("OPEN") or holds(tokens[last:place], "OPEN")):
        body = tokens[first:end]
        if not holds(body, *_OPERATORS) and not (is_new and mark.has("DEFINES")):
            continue
        made = [each for each in compose(_without_the_year(body)) if not each.has("LINK", "COMMA")]
        if (
            len(made) == 1
            and (made[0].meaning.operator or (is_new and made[0].meaning.measure))
            and not made[0].has("HAS_TEST", "#which", "#yes_no")
            and (mark.has("DEFINES") or not made[0].has("HAS_SUBJECTS") or is_new)
        ):
            meaning = replace(
                made[0], word="", own_tags=frozenset({"DEFINED", "MODIFIED"}), phrase=made[0].meaning.marked("defined")
            )
            while start and tokens[start - 1].has("DEFINE"):
                start -= 1
            end += holds(tokens[end : end + 1], "CLOSE") and holds(tokens[last : place + 1], "OPEN")
            kept = [each for each in tokens[last:place] if each.has("STOP")]
            return (
                (start, end, _words(name), meaning)
                if name or kept or is_generic or is_defined_as or mark.has("DEFINES")
                else None
            )
    return None


def _defined(
    tokens: list[Token], start: int, first: int, name: list[Token], compose: Compose
) -> tuple[int, int, list[str], Token] | None:
    for end in _ends(tokens, first, False):
        made = [each for each in compose(_without_the_year(tokens[first:end])) if not each.has("LINK", "COMMA")]
        if len(made) == 1 and made[0].meaning.operator:
            return (
                start,
                end,
                _words(name),
                replace(
                    made[0],
                    word="",
                    own_tags=frozenset({"DEFINED", "MODIFIED"}),
                    phrase=made[0].meaning.marked("defined"),
                ),
            )
    return None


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
            tokens[start - 1].has(*_OF_A_NAME)
            or (tokens[start - 1].has("FILLER") and not tokens[start - 1].has("the", "PERSON"))
        )
        and not tokens[start - 1].has("DEFINED")
    ):
        start -= 1
    while start < end and tokens[start].has("LINK", "FILLER") and not tokens[start].has("net"):
        start += 1
    return start


def _ends(tokens: list[Token], first: int, in_brackets: bool) -> list[int]:
    """Where its body may end, the furthest first."""
    ends, depth = list[int](), 0
    for place in range(first, min(first + 80, len(tokens))):
        depth += tokens[place].has("OPEN") - tokens[place].has("CLOSE")
        if depth < 0 or tokens[place].has("STOP"):
            return [place, *([] if in_brackets else ends[::-1][:3])]
        if not depth and tokens[place].has("COMMA", "AND") and not tokens[place].has("DASH"):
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
