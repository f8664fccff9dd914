"""How a clause is asked: for a yes or no, of now or of the past. A mood belongs to the next phrase."""

from dataclasses import replace
from itertools import pairwise

from tieout.domain.meaning import Phrase
from tieout.english.grammar.homonyms import in_its_place
from tieout.english.grammar.tokens import NOTHING, Token, holds

_AUXILIARIES = "is|are|was|were|did|do|does|has|have|had|am"
_BEFORE_AN_AUXILIARY = "what|how|where|#how_much|#how_many|#when|#which|VALUE|PERSON|UNIT|MOVE"
_TAKES_A_MOOD = "NAMED|#it|#them|VALUE|#which|TIME|HAS_RANK|MOVE|SIDE|HAS_TEST"
_UNITS = "PERCENT_WORD|#points|#basis_points|#dollars"


def with_moods(tokens: list[Token]) -> list[Token]:
    tokens = _with_insertions_last(tokens)
    found, moods, opens, has_a_verb = list[Token](), list[tuple[int, frozenset[str]]](), True, False
    for place, token in enumerate(tokens):
        before, after = tokens[place - 1] if place else NOTHING, next(iter(tokens[place + 1 : place + 2]), NOTHING)
        marks = _mood_of(before, token, tokens[place + 1 :], opens)
        is_auxiliary = opens or before.has(_BEFORE_AN_AUXILIARY) or after.has("NAMED|#it|#them|PERSON|#not")
        if token.has("do|did|does") and not is_auxiliary:  # "how did it do?"
            found.append(Token(token.start, token.start, "", phrase=Phrase(marks=marks, hints=("return",))))
        elif marks:
            moods.append((token.start, marks))
        token = _as_a_verb(before, in_its_place(before, token, after, opens), after, has_a_verb)
        if token.has("VALUE") and before.has("latest|newest"):
            token = replace(token, phrase=token.meaning.marked("latest"))
        if "yes_no" not in marks and not _is_a_command(before, token, after, opens):
            found.append(token)
        has_a_verb = has_a_verb or token.has("did|does|do|saw|see|seen|watched")
        is_passed = token.has("FILLER|BREAK|#leaving") and not token.has("what|how|PERSON|THING")
        opens = token.has("STOP|COMMA|ASKS") or (opens and is_passed)
    is_open = holds(tokens, "what|how|#how_much|#which|OR")
    if not moods and not is_open and holds(tokens[-1:], "?") and holds(found, "up|down"):  # "inventory down yoy?"
        moods.append((0, frozenset({"yes_no"})))
    takers = [n for n, each in enumerate(found) if each.has(_TAKES_A_MOOD)]
    undated = [n for n in takers if not found[n].has("TIME|both")] or takers  # two periods join, and keep no mood
    for start, marks in moods if takers else ():
        place = next((n for n in takers if found[n].start >= start), undated[-1])
        found[place] = replace(found[place], phrase=found[place].meaning.marked(*marks))
    return found


def _mood_of(before: Token, token: Token, rest: list[Token], opens: bool) -> frozenset[str]:
    is_do_it = token.has("do") and holds(rest[:1], "NAMED|#it") and len(rest) <= 1
    moods = {
        "yes_no": opens and token.has(_AUXILIARIES) and not holds(rest[:1], "you|there|same|the_same") and not is_do_it,
        "present": token.has("is|are|whats|does") or (token.has("s") and before.has("what|how|where")),
        "past": (token.has("did|was|were") and holds(rest[:1], "NAMED|#it|#them|the"))
        or (token.has("was|were|fell|dropped|rose") and before.has("#which")),
        "whole": opens and token.has("of|out") and _names_a_whole(rest),
    }
    return frozenset(mark for mark, is_so in moods.items() if is_so)


def _as_a_verb(before: Token, token: Token, after: Token, has_a_verb: bool) -> Token:
    """As "rise" is in "did it rise?", and "improvement" in "was that an improvement?"."""
    is_compared = after.has("on|from|over|VERSUS|BEFORE|STOP|#yearly|#sequential")
    is_a_verdict = token.has("MOVE") and before.has("a|an") and is_compared
    is_its_verb = has_a_verb and before.has("VALUE|NAMED|#it|#stock|#not") and not after.has("VALUE")
    if is_a_verdict or (is_its_verb and token.has("MOVE|change|shift|swing")):
        return replace(token, own_tags=token.own_tags - {"GROWTH"} | {"MOVE"})
    return token


def _with_insertions_last(tokens: list[Token]) -> list[Token]:
    """ "How far, in percent, is it from ..." is read as "How far is it from ..., in percent"."""
    commas = [n for n, each in enumerate(tokens) if each.has("COMMA") and not each.has("COLON")]
    for first, last in pairwise(commas):
        inner = [each for each in tokens[first + 1 : last] if not each.has("LINK|FILLER")]
        if inner and all(each.has(_UNITS) for each in inner) and not holds(tokens[:first][-1:], "STOP"):
            end = next((n for n in range(last, len(tokens)) if tokens[n].has("STOP")), len(tokens))
            return [*tokens[:first], *tokens[last + 1 : end], *tokens[first:last], *tokens[end:]]
    return tokens


def _names_a_whole(rest: list[Token]) -> bool:
    """As in "of its profit, how much went on dividends?"."""
    comma = next((n for n, each in enumerate(rest) if each.has("COMMA")), 0)
    return holds(rest[:comma], "VALUE") and holds(rest[comma + 1 : comma + 2], "#how_much|PORTION|what")


def _is_a_command(before: Token, token: Token, after: Token, opens: bool) -> bool:
    """As in "return the top three" and "now Apple"."""
    if token.word == "now" and token.has("NOW"):
        is_a_time = after is NOTHING or after.has("STOP|COMMA|AND|VERSUS|than")
        return not is_a_time and not before.has("VALUE|#worth|to|until")
    return (
        opens
        and token.has("return")
        and after.has("the|DURATION|only|those|me|just|NAMED|every|#all|each|#any|#then|#it")
    )
