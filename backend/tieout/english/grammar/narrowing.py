"""Known words that here name a part of a company or a line of its own, and so must not pass in their usual sense."""

from collections.abc import Callable
from itertools import dropwhile
from typing import NamedTuple

from tieout.domain import catalogue
from tieout.english.directory import CURATED_RANK, listing_of, rank_of
from tieout.english.grammar.lexicon import entry_of, word_lists
from tieout.english.grammar.names import is_whole
from tieout.english.grammar.tokens import NOTHING, Token, holds

OF_PARTS = "=revenue|=operating_income|=operating_margin|=gross_margin|=gross_profit|=net_income"
_GETS = "get|got|gets|make|made|makes|earn|earned|earns|come|came|comes|generate|generated|derive|derived|ADD"
_PAID_OUT = "=shareholder_returns|=buybacks|=dividends_paid|=capex"


class Word(NamedTuple):
    token: Token
    before: list[Token]  # the nearest first
    after: list[Token]
    question: list[Token]
    is_capitalised: bool  # where the question's other words are not


Sense = Callable[[Word], object]
_SENSES: list[tuple[Sense, str]] = []


def _means(key: str) -> Callable[[Sense], Sense]:
    """`key` is one of the lexicon's. The first sense that fits a word stands."""

    def register(fits: Sense) -> Sense:
        _SENSES.append((fits, key))
        return fits

    return register


def with_own_senses(tokens: list[Token], text: str) -> list[Token]:
    found, is_a_title = list(tokens), text.istitle()
    for place, token in enumerate(tokens):
        is_capitalised = text[token.start : token.end].istitle() and not is_a_title
        before, after = tokens[max(place - 4, 0) : place][::-1], tokens[place + 1 : place + 4]
        word = Word(token, before, after, tokens, is_capitalised)
        if key := next((key for fits, key in _SENSES if fits(word)), None):
            found[place] = Token(token.start, token.end, token.word, *entry_of(key))
    return found


@_means("UNKNOWN PART")
def _another_companys(word: Word) -> bool:
    """ "Tesla's bitcoin" is a holding, and "revenue that Nvidia got from Microsoft" a customer's."""
    name = word.token
    if not name.has("NAMED") or name.meaning.subjects[0].startswith("^") or holds(word.after[:1], "OWNER"):
        return False
    earlier = [each for each in word.question if each.start < name.start]
    owners = [each for each in earlier if each.has("NAMED") and each.meaning.subjects != name.meaning.subjects]
    is_owned = holds(earlier[-1:], "OWNER") and earlier[-2:-1] == owners[-1:]
    is_owned = is_owned and listing_of(name.meaning.subjects[0]).kind in ("equity", "crypto")
    return bool(owners) and (is_owned or _is_got_from(earlier))


@_means("UNKNOWN PART")
def _no_second_company(word: Word) -> bool:
    """As in "GS FICC revenue" and "Chevron Permian earnings"."""
    token = word.token
    is_between = token.has("NAMED") and holds(word.before[:1], "NAMED") and holds(word.after[:1], OF_PARTS, "=earnings")
    if not is_between or sum(each.has("NAMED") for each in word.question) > 2:
        return False
    return token.has("GUESSED") or not (is_whole(token) or rank_of(token.meaning.subjects[0]) <= CURATED_RANK)


@_means("UNKNOWN PART")
def _what_is_left_to_buy_back(word: Word) -> bool:
    is_left = word.token.has("left|remaining|allowed|authorized|authorization")
    return is_left and holds(word.question, "=buybacks") and not holds(word.question, "after|MINUS|LESS")


@_means("UNKNOWN PART")
def _what_it_holds(word: Word) -> bool:
    """As in "Tesla's crypto" and "Uber's stake in Grab"."""
    is_held = word.token.has("CLASS|CLASSES|crypto|stake") and holds(word.before[:1], "OWNER")
    is_held = is_held and holds(word.before[1:2], "NAMED") and not holds(word.after[:1], "PEERS|#many|#stock")
    return is_held or (word.token.has("FILLER") and word.is_capitalised and holds(word.before[1:2], "stake"))


@_means("UNKNOWN PART")
def _a_business(word: Word) -> bool:
    """As in "its payments business" and "FedEx Express"."""
    token = word.token
    if token.has("FILLER") and word.is_capitalised and holds(word.before[:1], "NAMED"):
        is_a_name = not token.has("COURTESY|PERSON|REQUEST") or holds(word.after[:1], "VALUE|OWNER|DIVISION")
        return is_a_name and token.word not in word_lists()["modifiers"]
    if not (holds(word.after[:1], "business|arm|franchise") and holds(word.before[:3], "NAMED|OWNER|its")):
        return False
    is_plain = token.has("NAMED|LINK|BREAK|COURTESY|TIME|HAS_RANK|its|their|core|underlying|COMMA|STOP")
    return not is_plain and token.word not in word_lists()["modifiers"]


@_means("UNKNOWN")
def _the_end_of_a_longer_name(word: Word) -> bool:
    """As in "goodwill impairment" and "profit sharing expense"."""
    if word.token.has("expense|expenses|costs|payments"):
        is_of_income = holds(word.before[:2], "=net_income|=revenue|=earnings")
        return is_of_income and not holds(word.before[:1], "AND|COMMA|VERSUS|MINUS")
    metric = word.token.has("THING") and word.before and catalogue.find(word.before[0].meaning.measure or "")
    return bool(metric and metric.item)


@_means("UNKNOWN")
def _what_is_counted(word: Word) -> bool:
    """As in "how many planes" and "barrels a day"."""
    is_a_noun = word.token.has("CHATTER") and not word.token.has("COURTESY") and word.token.word.endswith("s")
    is_daily = word.token.has("day") and holds(word.before[:1], "a|per") and holds(word.question, "barrels|boe")
    return is_daily or (is_a_noun and holds(word.before[:1], "#how_many"))


@_means("UNKNOWN")
def _a_contract(word: Word) -> bool:
    """ "Contract assets" did not shrink."""
    is_a_noun = holds(word.after[:1], "VALUE|UNKNOWN|THING|costs|cost") or holds(word.before[:1], "UNKNOWN")
    return word.token.has("contract|contracts") and is_a_noun


@_means("UNKNOWN")
def _comparable_sales(word: Word) -> bool:
    """In "McDonald's US comps" they are no peers."""
    is_of_a_part = holds(word.before[:1], "us|PART") and holds(word.before[1:3], "NAMED")
    return word.token.has("comps") and is_of_a_part


@_means("FILLER")
def _hauling(word: Word) -> bool:
    """As in "How many carloads did it move?"."""
    return word.token.has("move|moved") and holds(word.question, "#how_many") and holds(word.before, "UNKNOWN")


@_means("FILLER")
def _cash_that_was_paid_out(word: Word) -> bool:
    return word.token.has("cash") and holds(word.before[:1], "#how_much") and holds(word.question, _PAID_OUT)


@_means("FILLER")
def _a_fiscal_periods_close(word: Word) -> bool:
    """As in "at FY25 close" and "at the close of fiscal 2024"."""
    if not (word.token.has("close") and holds(word.before[1:2], "at")):
        return False
    return any(time.meant(False).is_fiscal for each in (word.before[0], *word.after[:2]) for time in each.meaning.times)


@_means("time:last_1_quarters")
def _the_latest_report(word: Word) -> bool:
    """As in "revenue in its latest earnings"."""
    if not (word.token.has("earnings") and holds(word.before[:1], "latest|recent")):
        return False
    return holds((each for each in word.question if each.start < word.token.start), "VALUE|GROWTH")


@_means("measure:shares_outstanding")
def _the_covers_count(word: Word) -> bool:
    return word.token.has("=share_count") and holds(word.question, "cover")


@_means("FILLER")
def _the_report_of_that_cover(word: Word) -> bool:
    is_a_count = holds(word.question, "=share_count|=shares_outstanding")
    return word.token.has("REPORT") and is_a_count and holds(word.question, "cover")


def may_be_a_part(tokens: list[Token], place: int) -> bool:
    """Any word can name a segment: "Visa's data processing revenue", "revenue from search", "sales in the US"."""
    token, earlier = tokens[place], tokens[:place]
    if not token.has("FILLER") or token.has("LINK|the") or token.word in word_lists()["modifiers"] or " " in token.word:
        return False
    if token.has("us") and holds(earlier[-1:], "the|NAMED|OWNER|its"):
        return not holds(tokens[place + 1 : place + 2], "MARKET|#stock|listing|dollar|dollars|HAS_VIEWS|#many")
    if _is_what_it_is_measured_for(tokens, place):
        return True
    lead = list(dropwhile(lambda each: each.has("FILLER|UNKNOWN|TIME") and not each.has("the"), reversed(earlier)))
    if holds(lead[:1], "from") and (holds(lead[1:2], OF_PARTS) or _is_got_from(earlier)):
        return not token.has("COURTESY") and not holds(tokens[place:][:4], "HAS_VIEWS")
    after = next((each for each in tokens[place + 1 :] if not each.has("FILLER|UNKNOWN") or each.has("the")), NOTHING)
    is_a_noun = not token.word.endswith("ly") and (not token.has("CHATTER|COURTESY") or token.word.endswith("ing"))
    is_owned = (holds(lead[:1], "OWNER") and not token.word.endswith("ly")) or (holds(lead[:1], "NAMED") and is_a_noun)
    return is_owned and after.has(OF_PARTS, "=share_count|=shares_outstanding")


def _is_what_it_is_measured_for(tokens: list[Token], place: int) -> bool:
    """As in "the margin of Apple's stores", and "cash that went to shareholders"."""
    before = tokens[max(place - 4, 0) : place][::-1]
    if tokens[place].has("shareholders|stockholders"):
        return holds(before[:1], "to") and holds(tokens, "=cash")
    is_owned = holds(before[:1], "OWNER") and holds(before[1:2], "NAMED") and holds(before[2:3], "of|at|for|in|from")
    return is_owned and holds(before[3:], OF_PARTS) and tokens[place].has("THING")


def _is_got_from(earlier: list[Token]) -> bool:
    """As in "how much revenue did it get from"."""
    return holds(earlier[-1:], "from") and holds(earlier[-2:-1], _GETS) and holds(earlier, OF_PARTS, "money")
