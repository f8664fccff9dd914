"""Rules for a measure's growth, and for lists of measures. They are the last that bind tightly."""

from tieout.domain import catalogue
from tieout.domain.meaning import Phrase
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import Token, first_with
from tieout.english.grammar.values import MOVES, listed

rules = Rules()


@rules(
    "LINE ^growth|growth_rate ^TIME? ^MOVE", "change|drop|decline|rise|increase ^in ^TIME? ^LINE ^growth|growth_rate"
)
def a_move_of_its_growth(*tokens: Token | None) -> Made:
    """ "Did revenue growth slow?" sets one year's rate against the last."""
    line = first_with(tokens, "LINE")
    if not catalogue.find(name := f"{line.meaning.measure}_growth"):
        return None
    return join(line.meaning.but(measure=name), *(each for each in tokens if each and not each.has("LINE|#growth")))


@rules(
    "GROWTH ^in|of ^TIME? ^ADJECTIVE? ^LINE",
    "LINE ^TIME? ^ADJECTIVE|#yearly|#sequential|PERCENT_WORD? ^PERCENT_WORD? ^GROWTH",
    tags="MODIFIED",
)
def growth_of(*tokens: Token | None) -> Made:
    return join(*tokens)


@rules("LINE ^HYPHEN? ^#per_share", tags="MODIFIED")
def per_share(line: Token, _: Token, step: Token) -> Made:
    return join(line, step)


@rules("MODIFIED ^GROWTH", tags="MODIFIED")
def growth_per_share(line: Token, step: Token) -> Made:
    return None if line.meaning.steps & MOVES else join(line, step)


@rules("PACE")
def a_pace_of_no_growth(_: Token) -> Made:
    return tagged("UNKNOWN")


@rules("LINE ^OPEN ^LINE ^CLOSE", "LINE ^COMMA ^LINE ^COMMA")
def named_twice(first: Token, _: Token, second: Token, after: Token) -> Made:
    """As in "cost of goods sold (COGS)" and "profit (net income)"."""
    is_vague = first.word in (
        "profit",
        "profits",
        "earnings",
        "return",
        "debt",
        "margin",
        "dividends",
        "cash",
        "cash flow",
        "price",
        "risk",
    )
    is_the_same = first.meaning == second.meaning or (is_vague and after.has("CLOSE"))
    return [second, *([] if after.has("CLOSE") else [after])] if is_the_same else None


@rules("between ^LINE ^AND ^LINE ^COMMA >^#how_much", tags="MODIFIED")
def between_the_two_of_them(_: Token, first: Token, __: Token, second: Token, *___: Token) -> Made:
    """As in "between dividends and buybacks, how much did it hand back?"."""
    return listed(first.meaning, second.meaning).but(steps=frozenset({"sum"}))


@rules(
    "LINE|MODIFIED ^COMMA? ^AND|OR|VERSUS? ^#it|their? ^LINE|MODIFIED", "LINE ^COMMA? ^OR ^on|in ^LINE", tags="MODIFIED"
)
def measures(first: Token, comma: Token | None, link: Token | None, _: Token | None, second: Token) -> Made:
    if second.start - first.end > 16:
        return None  # "..., and tell me its ..." begins another request
    if link and link.word in ("relative to", "in relation to"):
        return Phrase(operator="/", parts=(first.meaning, second.meaning))
    if not (comma or link) or (comma and comma.has("COLON|DASH")) or first.has("GIVEN") or second.has("GIVEN|#not"):
        return None
    whole = listed(first.meaning, second.meaning)
    return whole.marked("versus") if link and link.has("VERSUS") else whole


@rules("LINE ^LINE ^LINE", tags="MODIFIED")
def measures_in_a_row(first: Token, second: Token, third: Token) -> Made:
    """Three are a hurried list. Two may be one name that is not known, such as "cash taxes"."""
    return None if first.meaning.operator == "list" else listed(listed(first.meaning, second.meaning), third.meaning)
