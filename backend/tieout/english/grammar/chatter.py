"""Nouns and numbers that are the speaker's own, unless they touch a measure and so could narrow it."""

from dataclasses import replace

from tieout.english.grammar.lexicon import word_lists
from tieout.english.grammar.narrowing import may_be_a_part
from tieout.english.grammar.tokens import Token, holds

_A_THING = frozenset({"FILLER", "CHATTER", "THING"})


def with_chatter_placed(tokens: list[Token]) -> list[Token]:
    tokens = [_as_the_speakers(tokens, place) for place in range(len(tokens))]
    for place in reversed(range(1, len(tokens) - 1)):
        if _describes_a_thing(tokens, place):
            tokens[place] = replace(tokens[place], own_tags=_A_THING)
    return [
        replace(each, own_tags=frozenset({"UNKNOWN"}))
        if (each.has("CHATTER|QUALIFIER") and _may_narrow(tokens, n)) or may_be_a_part(tokens, n)
        else each
        for n, each in enumerate(tokens)
    ]


def _as_the_speakers(tokens: list[Token], place: int) -> Token:
    """ "The headline claims ..." asks for no news, and "the CFO wants ..." for no cash flow."""
    token, before, after = tokens[place], tokens[max(place - 3, 0) : place][::-1], tokens[place + 1 : place + 4]
    if token.has("headline|article|story|broker|analyst") and (
        holds(after[:1], "REPORTS") or (holds(before[:1], "a|an") and holds(before[1:2], "for"))
    ):
        return Token(token.start, token.end, token.word, _A_THING)
    if _is_a_person(token, before, after):
        return Token(token.start, token.end, token.word, frozenset({"FILLER", "PERSON"}))
    is_a_label = token.has("PLAIN|COUNT") and _is_a_label(token, before, after)
    return Token(token.start, token.end, token.word, frozenset({"FILLER", "CHATTER"})) if is_a_label else token


def _describes_a_thing(tokens: list[Token], place: int) -> bool:
    """ "A patient owner" and "our bylaws" are chatter whatever the word."""
    before, token, after = tokens[place - 1 : place + 2]
    if (
        not token.has("UNKNOWN")
        or token.has("PART|NARROWING|CLASS|CLASSES")
        or (token.span and not token.word[0].isdigit())
    ):
        return False
    is_a_noun = after.has("THING|PERSON") and not after.has("i|we|you|me|us|he|she|my|our|your")
    if holds(tokens[max(place - 3, 0) : place], "NAMED") and holds(tokens[max(place - 2, 0) : place], "OWNER"):
        return False  # "Exxon's upstream business"
    is_ours = before.has("my|our") or (before.has("THING") and holds(tokens[place - 2 : place - 1], "my|our"))
    return is_ours or (is_a_noun and before.has("a|an|the|for|UNKNOWN|CHATTER"))


def _may_narrow(tokens: list[Token], place: int) -> bool:
    """As in "school sales", "net buybacks" and "revenue from research"."""
    before, after = tokens[max(place - 2, 0) : place], tokens[place + 1 : place + 2]
    if tokens[place].has("QUALIFIER"):
        return holds(after, "VALUE") and not holds(after, "=eps_diluted|=close|=pe_ratio|=dividend_yield")
    is_its_source = len(before) == 2 and before[0].has("VALUE") and before[1].has("from|in|on|by|per|to|of|at")
    is_its_source |= len(before) == 2 and before[0].has("MOVE|HAS_HINTS") and before[1].has("on|from")
    lead = [each for each in tokens[max(place - 3, 0) : place] if not each.has("the|HYPHEN")][-1:]
    takes_an_object = holds(lead, "SIDE|#spend|than|VERSUS|EXCEPT") and not holds(lead, "#cover")
    is_an_object = takes_an_object and not holds(after, "NAMED|#it|FIGURE")
    is_its_source |= (
        holds(before[-1:], "OWNER")
        and tokens[place].has("THING")
        and holds(after, "of")
        and holds(tokens[place + 2 : place + 3], "VALUE")
    )
    is_a_participle = tokens[place].word.endswith("ed") and holds(before[-1:], "OWNER|its|their")
    is_its_own = [
        each.has(tag) for each, tag in zip(tokens[max(place - 3, 0) : place], ("of", "a|an", "NAMED"), strict=False)
    ]
    is_its_source |= is_its_own == [True] * 3  # "the income of an Etsy seller"
    is_an_owner = (
        holds(before[-1:], "OWNER") and holds(after, "OWNER") and not holds(before[:1], "PERSON")
    )  # "its parent's"
    return (
        is_an_owner
        or is_its_source
        or is_an_object
        or ((is_a_participle or tokens[place].has("THING")) and holds(after, "VALUE"))
    )


def _is_a_person(token: Token, before: list[Token], after: list[Token]) -> bool:
    """As in "the CFO wants ..." and "for the CFO:". `before` runs backwards."""
    is_listed = token.word in word_lists()["persons"]
    is_served = (
        is_listed and holds(before[:1], "the|our|my") and holds(before[1:2], "for") and holds(after[:1], "COMMA")
    )
    is_a_department = (
        not before and token.has("marketing|sales|research|treasury") and holds(after[:1], "REPORTS|wants|needs")
    )
    return (
        is_served
        or is_a_department
        or (holds(after[:1], "wants|needs|asks|asked") and (is_listed or holds(before[:1], "my|our")))
    )


def _is_a_label(number: Token, before: list[Token], after: list[Token]) -> bool:
    """As in "3pm", "Question 4:" and "2) ...". `before` runs backwards."""
    is_an_hour = holds(after[:1], "am|pm") and after[0].start <= number.end + 1
    is_numbered = (
        not before or before[0].word in word_lists()["numbered"] or (len(before) == 1 and before[0].has("OPEN"))
    )
    is_minutes = number.has("COUNT") and holds(before[:1], "in") and (not after or after[0].has("STOP|COMMA"))
    return is_an_hour or is_minutes or (is_numbered and holds(after[:1], "STOP|COMMA|OPEN|CLOSE") and len(after) > 1)
