"""Nouns and numbers that are the speaker's own, unless they touch a measure and so could narrow it."""

from dataclasses import replace
from itertools import dropwhile

from tieout.english.directory import listing_of
from tieout.english.grammar.lexicon import entry_of, word_lists
from tieout.english.grammar.tokens import NOTHING, Token, holds

_OF_PARTS = "=revenue|=operating_income|=operating_margin|=gross_margin|=gross_profit|=net_income"
_GETS = "get|got|gets|make|made|makes|earn|earned|earns|come|came|comes|generate|generated|derive|derived|ADD"
_PAID_OUT = "=shareholder_returns|=buybacks|=dividends_paid|=capex"
_A_THING = frozenset({"FILLER", "CHATTER", "THING"})


def with_chatter_placed(tokens: list[Token]) -> list[Token]:
    tokens = [_as_the_speakers(tokens, place) for place in range(len(tokens))]
    for place in reversed(range(1, len(tokens) - 1)):
        if _describes_a_thing(tokens, place):
            tokens[place] = replace(tokens[place], own_tags=_A_THING)
    return [
        replace(each, own_tags=frozenset({"UNKNOWN"}))
        if (each.has("CHATTER|QUALIFIER") and _may_narrow(tokens, n)) or _may_be_a_part(tokens, n)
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
    is_a_company = (
        token.has("NAMED") and not token.meaning.subjects[0].startswith("^") and not holds(after[:1], "OWNER")
    )
    if is_a_company and _is_another_companys(token, tokens[:place]):
        return Token(token.start, token.end, token.word, frozenset({"UNKNOWN", "PART"}))
    if (
        token.has("left|remaining|allowed|authorized|authorization")
        and holds(tokens, "=buybacks")
        and not holds(tokens, "after|MINUS|LESS")
    ):
        return Token(token.start, token.end, token.word, frozenset({"UNKNOWN", "PART"}))
    if token.has("CLASS|CLASSES|crypto") and holds(before[:1], "OWNER") and not holds(after[:1], "PEERS|#many|#stock"):
        return Token(token.start, token.end, token.word, frozenset({"UNKNOWN", "PART"}))  # "Tesla's crypto"
    if token.has("cash") and holds(before[:1], "#how_much") and holds(tokens, _PAID_OUT):
        return Token(token.start, token.end, token.word, frozenset({"FILLER"}))
    if token.has("earnings") and holds(before[:1], "latest|recent") and holds(tokens[:place], "VALUE|GROWTH"):
        return Token(token.start, token.end, token.word, *entry_of("time:last_1_quarters"))
    if token.has("close") and _closes_a_fiscal_period(before, after):
        return Token(token.start, token.end, token.word, frozenset({"FILLER"}))
    if _names_a_part(token, before, after, tokens):
        return Token(token.start, token.end, token.word, frozenset({"UNKNOWN", "PART"}))
    if token.has("move|moved") and holds(tokens, "#how_many") and holds(tokens[:place], "UNKNOWN"):
        return Token(token.start, token.end, token.word, frozenset({"FILLER"}))  # "how many carloads did it move?"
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


def _may_be_a_part(tokens: list[Token], place: int) -> bool:
    """Any word can name a segment: "Visa's data processing revenue", "revenue from search", "sales in the US"."""
    token, earlier = tokens[place], tokens[:place]
    if not token.has("FILLER") or token.has("LINK|the") or token.word in word_lists()["modifiers"] or " " in token.word:
        return False
    if token.has("us") and holds(earlier[-1:], "the|NAMED|OWNER|its"):
        return not holds(tokens[place + 1 : place + 2], "MARKET|#stock|listing|dollar|dollars|HAS_VIEWS|#many")
    lead = list(dropwhile(lambda each: each.has("FILLER|UNKNOWN|TIME") and not each.has("the"), reversed(earlier)))
    if holds(lead[:1], "from") and (holds(lead[1:2], _OF_PARTS) or _is_got_from(earlier)):
        return not token.has("COURTESY") and not holds(tokens[place:][:4], "HAS_VIEWS")
    after = next((each for each in tokens[place + 1 :] if not each.has("FILLER|UNKNOWN") or each.has("the")), NOTHING)
    is_a_noun = not token.word.endswith("ly") and (not token.has("CHATTER|COURTESY") or token.word.endswith("ing"))
    is_owned = (holds(lead[:1], "OWNER") and not token.word.endswith("ly")) or (holds(lead[:1], "NAMED") and is_a_noun)
    return is_owned and after.has(_OF_PARTS, "=share_count|=shares_outstanding")


def _is_another_companys(name: Token, earlier: list[Token]) -> bool:
    """ "Tesla's bitcoin" is a holding, and "revenue that Nvidia got from Microsoft" a customer's."""
    owners = [each for each in earlier if each.has("NAMED") and each.meaning.subjects != name.meaning.subjects]
    is_owned = (
        holds(earlier[-1:], "OWNER")
        and earlier[-2:-1] == owners[-1:]
        and listing_of(name.meaning.subjects[0]).kind in ("equity", "crypto")
    )
    return bool(owners) and (is_owned or _is_got_from(earlier))


def _names_a_part(token: Token, before: list[Token], after: list[Token], tokens: list[Token]) -> bool:
    """As in "its payments business" and "GS FICC revenue". `before` runs backwards."""
    if token.has("GUESSED"):
        is_alone = sum(each.has("NAMED") for each in tokens) == 2
        return is_alone and holds(before[:1], "NAMED") and holds(after[:1], _OF_PARTS)
    is_a_word = not token.has("NAMED|LINK|BREAK|COURTESY|TIME|HAS_RANK|its|their|core|underlying|COMMA|STOP")
    is_a_name = is_a_word and token.word not in word_lists()["modifiers"]
    return is_a_name and holds(after[:1], "business|arm|franchise") and holds(before, "NAMED|OWNER|its")


def _closes_a_fiscal_period(before: list[Token], after: list[Token]) -> bool:
    """As in "at FY25 close" and "at the close of fiscal 2024". `before` runs backwards."""
    times = [time for each in (*before[:1], *after[:2]) for time in each.meaning.times]
    return holds(before[1:2], "at") and any(each.meant(False).is_fiscal for each in times)


def _is_got_from(earlier: list[Token]) -> bool:
    """As in "how much revenue did it get from"."""
    return holds(earlier[-1:], "from") and holds(earlier[-2:-1], _GETS) and holds(earlier, _OF_PARTS, "money")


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
