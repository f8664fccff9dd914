"""Words whose sense depends on their place in a clause: "is" that asks, "say" that supposes, "no" that denies."""

from dataclasses import replace
from itertools import pairwise

from tieout.domain.meaning import Phrase
from tieout.english.grammar.tokens import NOTHING, Token, holds

_AUXILIARIES = ("is", "are", "was", "were", "did", "do", "does", "has", "have", "had", "am")
_BEFORE_AN_AUXILIARY = (
    "what",
    "how",
    "where",
    "#how_much",
    "#how_many",
    "#when",
    "#which",
    "VALUE",
    "PERSON",
    "UNIT",
    "MOVE",
)
_UNITS = "PERCENT_WORD|#points|#basis_points|#dollars"
_TAKES_A_MOOD = ("NAMED", "#it", "#them", "VALUE", "#which", "TIME", "HAS_RANK", "MOVE", "SIDE", "HAS_TEST")


def with_moods(tokens: list[Token]) -> list[Token]:
    """A clause that opens with "is" or "did" asks for a yes or no."""
    tokens = _with_insertions_last(tokens)
    found, moods, opens, has_a_verb = list[Token](), list[Token](), True, False
    for place, (before, token, after) in enumerate(
        zip([NOTHING, *tokens], tokens, [*tokens[1:], NOTHING], strict=False)
    ):
        is_do_it = token.has("do") and after.has("NAMED", "#it") and place + 3 > len(tokens)
        is_asking = (
            opens and token.has(*_AUXILIARIES) and not after.has("you", "there", "same", "the_same") and not is_do_it
        )
        is_present = token.has("is", "are", "whats", "does") or (token.has("s") and before.has("what", "how", "where"))
        is_past = token.has("did|was|were") and after.has("NAMED|#it|#them|the")
        marks = frozenset(
            mark for mark, is_so in (("yes_no", is_asking), ("present", is_present), ("past", is_past)) if is_so
        )
        is_auxiliary = (
            opens or before.has(*_BEFORE_AN_AUXILIARY) or after.has("NAMED", "#it", "#them", "PERSON", "#not")
        )
        if token.has("do", "did", "does") and not is_auxiliary:  # "how did it do?"
            found.append(Token(token.start, token.start, "", phrase=Phrase(marks=marks, hints=("return",))))
        elif marks:
            moods.append(replace(token, phrase=Phrase(marks=marks)))
        elif opens and token.has("of|out") and _names_a_whole(tokens[place + 1 :]):
            moods.append(replace(token, phrase=Phrase(marks=frozenset({"whole"}))))
        token = _in_its_place(before, token, after, opens, has_a_verb)
        if not is_asking and not _is_a_command(before, token, after, opens):
            found.append(token)
        has_a_verb = has_a_verb or token.has("did", "does", "do", "saw", "see", "seen", "watched")
        is_passed = token.has("FILLER|BREAK|#leaving") and not token.has("what|how|PERSON|THING")
        opens = token.has("STOP", "COMMA", "ASKS") or (opens and is_passed)
    if (
        not moods
        and holds(tokens[-1:], "?")
        and holds(found, "up|down")
        and not holds(tokens, "what|how|#how_much|#which|OR")
    ):
        moods.append(replace(tokens[0], phrase=Phrase(marks=frozenset({"yes_no"}))))  # "inventory down yoy?"
    # A mood belongs to the next phrase, and must not part the words that a rule looks for.
    takers = [n for n, each in enumerate(found) if each.has(*_TAKES_A_MOOD)]
    for mood in moods if takers else ():
        place = next((n for n in takers if found[n].start >= mood.start), takers[-1])
        found[place] = replace(found[place], phrase=found[place].meaning.marked(*mood.meaning.marks))
    return found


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
        is_a_time = after is NOTHING or after.has("STOP", "COMMA", "AND", "VERSUS", "than")
        return not is_a_time and not before.has("VALUE", "#worth", "to", "until")
    return (
        opens
        and token.has("return")
        and after.has("the|DURATION|only|those|me|just|NAMED|every|#all|each|#any|#then|#it")
    )


def _in_its_place(before: Token, token: Token, after: Token, opens: bool, has_a_verb: bool) -> Token:
    def meaning(*marks: str, rank: str | None = None) -> Token:
        return replace(token, own_tags=frozenset(), phrase=Phrase(rank=rank, marks=frozenset(marks)))

    is_last = after is NOTHING or after.has("STOP")
    if opens and token.has("say") and after is not NOTHING and not after.has("COMMA"):
        return meaning("supposing")
    if opens and token.has("order") and after.has("NAMED", "#them", "our", "my", "the"):
        return meaning("sorted", rank="better")
    if token.has("at") and before.has("NAMED") and (is_last or after.has("COMMA", "NOW")):
        return replace(token, phrase=Phrase(hints=("close",)))  # "what's it at?"
    if (
        token.has("appreciate|slide") and after.has("PERCENT|PLAIN|by|at") and not before.has("the|a|for")
    ):  # elsewhere it is a word of thanks
        return replace(
            token,
            own_tags=frozenset({"MOVE"}),
            phrase=Phrase(steps=frozenset({"move"}), sign=-1 if token.has("slide") else 1),
        )
    is_the_speakers = token.has("#search") and before.has("CHATTER|PERSON")  # "our draft mentions ..."
    if is_the_speakers or (
        token.has("holding")
        and (before.has("was|is|were|are|still|been|one|#whichever") or after.has("the|HAS_RANK"))
        and not opens
    ):
        return Token(token.start, token.end, token.word, frozenset({"FILLER"}))
    if opens and token.has("holding") and after.has("VALUE|TIME|#it|#all|the|everything"):  # "holding revenue constant"
        return replace(token, own_tags=frozenset({"UNCHANGED"}), phrase=None)
    if opens and token.has("where") and after.has("is|are|was|were") and before.has("COLON"):
        return meaning("which")
    if token.has("high|low") and before.has("how") and after.has("is|are|was|were|would|do|does"):
        return meaning("how_much")
    if token.has("other|similar|comparable") and not after.has(
        "CLASS|CLASSES|#many|#stock|UNKNOWN|PEERS|NAMED|us|big|large|major"
    ):
        return Token(token.start, token.end, token.word, frozenset({"UNKNOWN"}))
    if token.has("disclosed|described|mentioned") and after.has("in|on") and before.has("FILLER|VALUE"):
        return Token(token.start, token.end, token.word, frozenset({"FILLER"}))
    if token.has("quote") and after.has("the|#it") and not before.has("a|the|latest"):
        return Token(token.start, token.end, token.word, frozenset({"FILLER"}))
    is_an_opinion = token.has("high|low") and before.has("that|it|too|so|pretty|very") and is_last
    if is_an_opinion or (token.has("cap") and before.has("the|a|our|my")):
        return Token(token.start, token.end, token.word, frozenset({"UNKNOWN"}))
    if (
        token.has("net|gross|operating")
        and (is_last or after.has("instead"))
        and (opens or before.has("AND|#continuing"))
    ):
        return Token(
            token.start, token.end, token.word, phrase=Phrase(terms={"kind": token.word}, said={"kind": token.word})
        )
    if token.has("apply") and after.has("#it|that|this"):
        return Token(token.start, token.end, token.word, frozenset({"FILLER"}))
    if token.has("trading|selling") and after.has("=revenue|=net_income|=earnings|=total_assets"):
        return Token(token.start, token.end, token.word, frozenset({"UNKNOWN"}))
    if token.has("before|after|since") and (
        after.has("i|we|you|OWNS") or before.has("im|m|am|as") or (before.has("is|are") and after.has("the"))
    ):
        return Token(token.start, token.end, token.word, frozenset({"FILLER", "COURTESY"}))  # it is of the speaker
    if token.has("r") and after.has("DEFINES"):  # "r = 8%"
        return replace(token, own_tags=frozenset({"DISCOUNT"}))
    if token.has("then") and not opens and is_last and before.has("VALUE"):
        return meaning("then")
    if token.has("no") and not opens and after.has("VALUE", "UNIT"):
        return meaning("not")
    if token.has("VALUE") and before.has("latest", "newest"):
        return replace(token, phrase=token.meaning.marked("latest"))
    if (
        token.has("MOVE")
        and token.has("GROWTH")
        and before.has("a|an")
        and after.has("on|from|over|VERSUS|BEFORE|STOP|#yearly|#sequential")
    ):
        return replace(token, own_tags=token.own_tags - {"GROWTH"})  # "was that an improvement?"
    is_its_verb = has_a_verb and before.has("VALUE", "NAMED", "#it", "#stock", "#not") and not after.has("VALUE")
    if is_its_verb and token.has("MOVE|change|shift|swing"):
        return replace(token, own_tags=token.own_tags - {"GROWTH"} | {"MOVE"})
    return token
