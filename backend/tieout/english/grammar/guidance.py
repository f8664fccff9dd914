"""In a question about guidance, the future is the company's own word, and "beat" sets a result against it."""

from dataclasses import replace
from itertools import pairwise

from tieout.domain.meaning import Phrase
from tieout.english.grammar.tokens import NOTHING, Token, holds

_AHEAD = {"next_quarter": "quarter", "the_next_quarter": "quarter", "next_year": "year", "next_fiscal_year": "year"}
_AHEAD |= {"this_fiscal_year": "year", "the_current_fiscal_year": "year"}
_PLANS = "plan|plans|planning"
_FORECASTS = (
    "expect|expects|expecting|expected|forecast|forecasts|forecasting|forecasted|target|targets|targeting|projecting|"
    f"outlook|{_PLANS}"
)
_OF_OTHERS = "analyst|analysts|street|consensus|you|price|stock|shares|market"
_AGAINST = "SIDE|VERSUS|than|beat|miss|missed|meet|met|hit|exceed|exceeded|against|compare|compared|within"
_IDLE = (
    "range|give|gave|given|issue|issued|provide|provided|own|management|company|END_OF_RANGE|FUTURE|will|updated|"
    "current|latest|investors|raised|lowered|reaffirmed"
)


def with_guidance(tokens: list[Token]) -> list[Token]:
    if not _is_asked(tokens):
        return tokens
    is_held = holds(tokens, _AGAINST) and sum(each.has("NAMED") for each in tokens) < 2 and not holds(tokens, "FIGURE")
    if is_held and holds(tokens, "will|going_to"):  # whether it will beat it is a forecast
        return tokens
    marks = {"against_guidance"} if is_held else set()
    marks |= {"missed"} if is_held and holds(tokens, "miss|missed|below|short") else set()
    marks |= {"gaap"} if any(each.word.startswith("gaap") for each in tokens) and not holds(tokens, "non") else set()
    ends = {key: each.meaning.terms[key] for each in tokens for key in ("end",) if key in each.meaning.terms}
    made = Phrase(steps=frozenset({"guidance"}), marks=frozenset(marks), terms=ends)
    found, is_placed = list[Token](), False
    for token, after in pairwise([*tokens, NOTHING]):
        if token.has("new") and (_names_it(after) or after.has("VALUE|TIME")):
            continue
        if unit := _AHEAD.get(token.word.replace(" ", "_")):
            found.append(replace(token, own_tags=frozenset(), phrase=Phrase(unit=unit)))
        elif _names_it(token):
            found += (
                [] if is_placed else [replace(token, own_tags=frozenset(), phrase=made.but(said={"steps": token.word}))]
            )
            is_placed = True
        elif not (token.has(_IDLE) or (is_held and token.has(_AGAINST))):
            found.append(token)
    return found


def _is_asked(tokens: list[Token]) -> bool:
    """ "Expects" is guidance only of a filed figure, and where no analyst is named."""
    if any("filings" in each.meaning.views and each.has("#search") for each in tokens) or holds(
        tokens, "news|headlines"
    ):
        return False
    if any("analysts" in each.meaning.views or "earnings" in each.meaning.views for each in tokens):
        return holds(tokens, "GUIDANCE") or (_is_its_own_word(tokens) and holds(tokens, "VALUE|UNKNOWN"))
    if not holds(tokens, "GUIDANCE") and any(
        each.has(_PLANS) and not after.has("to") for each, after in pairwise([*tokens, NOTHING])
    ):
        return False  # a pension plan
    is_its_outlook = holds(tokens, "outlook") and holds(tokens, "OWNER")
    is_of_its_own = (is_its_outlook or holds(tokens, "VALUE|UNKNOWN|arr")) and not holds(
        (each for each in tokens if not (each.has("stock|shares") and holds(tokens, "=buybacks"))),
        _OF_OTHERS,
        "=close|=return|=total_return|=dividend_yield|#supposing|FIGURE|i|we|#why",
    )
    return holds(tokens, "GUIDANCE") or (is_of_its_own and any(map(_names_it, tokens)) and holds(tokens, "NAMED"))


def _is_its_own_word(tokens: list[Token]) -> bool:
    """As in "What margin does AMD expect?", and not in "What is AMD expected to earn?"."""
    place = next((n for n, each in enumerate(tokens) if each.has("expect|expects|expecting")), 0)
    lead = [each for each in tokens[:place] if not each.has("FILLER|LINK|NOW|investors") or each.has("PERSON|OWNER")]
    return holds(lead[-1:], "NAMED|management") and not holds(tokens, _OF_OTHERS)


def _names_it(token: Token) -> bool:
    return token.has("GUIDANCE", _FORECASTS) and not token.has("NAMED")
