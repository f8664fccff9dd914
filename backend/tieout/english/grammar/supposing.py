"""Whether a question supposes anything. Only then do the rules for scenarios apply."""

from itertools import pairwise

from tieout.domain.period import LATEST
from tieout.english.grammar.tokens import Token, holds

_OF_THE_PRICE = "=pe_ratio|=dividend_yield|=market_cap|=ps_ratio|=free_cash_flow_yield"


def is_supposing(tokens: list[Token]) -> bool:
    """A sum invested and "would" are history. A scenario has a rate, a multiple or a level of the user's own."""
    if any(each.meaning.terms.keys() & {"size", "sizes", "paid"} for each in tokens):
        return _moves_a_holding(tokens)
    if (
        holds(tokens, "UNCHANGED")
        and holds(tokens, "MOVE")
        and holds(tokens, "PERCENT|POINTS")
        and holds(tokens, "VALUE")
    ):
        return holds(tokens, "#would") or not holds(tokens, "#which|#yes_no|#any")
    if _asks_for_an_outcome(tokens) or _projects(tokens):
        return True
    if holds(tokens, "#which") and holds(tokens, "SIDE|AT_LEAST|AT_MOST"):
        return False
    has_a_level = holds(tokens, "FIGURE|OWNER") or (holds(tokens, "same|the_same") and holds(tokens, "as"))
    if has_a_level and holds(tokens, "#supposing|#would|DISCOUNT|TERMINAL|REVERSE"):
        return True
    return _is_at_a_level(tokens) and not holds(tokens, "SIDE|#which")


def _follows(tokens: list[Token], first: str, second: str) -> bool:
    return any(one.has(first) and other.has(second) for one, other in pairwise(tokens))


def _moves_a_holding(tokens: list[Token]) -> bool:
    is_dated = any(
        time.calendar != LATEST for each in tokens if not each.has("DURATION") for time in each.meaning.times
    )
    is_moved = holds(tokens, "MOVE|GROWTH") and not holds(tokens, "REBALANCED")
    has_a_rate = holds(tokens, "PERCENT") and (is_moved or (holds(tokens, "A_YEAR") and holds(tokens, "DURATION")))
    doubles = any(each.has("HAS_TEST") and each.has("#growth") for each in tokens)
    is_priced = _follows(tokens, "at|to|hit|hits|goes_to|GOES_TO", "MONEY|MULTIPLE|PLAIN")
    return holds(tokens, "#supposing|#would|A_YEAR") and (has_a_rate or doubles or is_priced) and not is_dated


def _asks_for_an_outcome(tokens: list[Token]) -> bool:
    """As in "what price gives a 5% yield?" and "bear case: ..."."""
    is_from_here = holds(tokens, "MOVE") and _follows(tokens, "NOW", "OWNER|=close") and holds(tokens, "where|#worth")
    is_of_a_rate = _follows(tokens, "what", "=close") or is_from_here or holds(tokens, "CASE|bear_case|bull_case")
    is_an_upside = holds(tokens, "=upside") and holds(tokens, "MULTIPLE|multiple")
    return (
        holds(tokens, "=dcf_value|deserves|deserve")
        or is_an_upside
        or (is_of_a_rate and holds(tokens, "PERCENT|MULTIPLE"))
    )


def _projects(tokens: list[Token]) -> bool:
    """As in "grow it 5%" and "it compounds 8% a year for ten years"."""
    verbs = "grow|compound|project|haircut|shave|trim|cut|raise"
    if (holds(tokens[:1], verbs) or _follows(tokens, "STOP|COMMA|AND", verbs)) and holds(tokens, "PERCENT|POINTS"):
        return True
    runs_on = all(holds(tokens, each) for each in ("PERCENT", "A_YEAR|ADJECTIVE", "DURATION", "MOVE|GROWTH"))
    return runs_on and not holds(tokens, "SIDE|#which|#yes_no|#any|HAS_RANK|did|was|why")


def _is_at_a_level(tokens: list[Token]) -> bool:
    """As in "at 20 times earnings", "its P/E at $300" and "at a 20% margin on 2025 sales"."""
    at_a_multiple = _follows(tokens, "at|worth|on|valued", "MULTIPLE") or _follows(tokens, "MULTIPLE", "on|multiple")
    at_a_price = _follows(tokens, "at", "MONEY") and holds(tokens, _OF_THE_PRICE)
    is_on_a_base = holds(tokens, "at|GOES_TO") and holds(tokens, "on") and not holds(tokens, "#yes_no|#any")
    at_a_rate = is_on_a_base and _follows(tokens, "PERCENT", "LINE")
    at_a_price = at_a_price or _follows(tokens, "PERCENT", "premium_to")
    return at_a_multiple or at_a_price or at_a_rate or _follows(tokens, "PLAIN", "=pe_ratio")
