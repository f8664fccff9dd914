"""Rules for the user's own sums and holdings."""

from dataclasses import replace

from tieout.domain.meaning import Amount, Phrase
from tieout.english.grammar.amounts import A_COUNT_OF_SHARES, A_HUNDRED, of_every_hundred, so_many_shares
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import Token, first_with, holds

rules = Rules()
SMALLEST_BARE_SUM = 100  # below it, a number with no currency is more likely a count
_REBALANCING = {"day": "daily", "week": "weekly", "month": "monthly", "quarter": "quarterly", "year": "yearly"}


def _held(subjects: tuple[str, ...], size: Amount) -> Phrase:
    return Phrase(subjects=subjects, terms={"size": size}, said={"size": f"{size.value:g}"})


@rules("MONEY ^a? ^DURATION|#each|month|week ^in|into >NAMED")
def regular_purchases(_: Token, __: Token | None, often: Token, *___: Token) -> Made:
    return Phrase(terms={"refuse": "not_computed"}) if often.has("#each|a_month|a_week|a_quarter|month|week") else None


@rules("how_many NAMED? #stock NAMED? BOUGHT with|for MONEY|one_share|a_share_of NAMED?")
def how_many_it_buys(*tokens: Token | None) -> Made:
    """ "How many shares of Ford can I buy with $5,000?", or with one share of another."""
    bought, means, other = tokens[1] or tokens[3], tokens[-2], tokens[-1]
    if not bought or not means or bool(means.amount) == bool(other):
        return None
    paid = other.meaning.but(measure="close") if other else Phrase(number=means.figure)
    return Phrase(operator="/", parts=(paid, bought.meaning.but(measure="close")))


@rules("one NAMED ^#stock buys|HAS_HINTS #continuing? how_many NAMED ^#stock")
def how_many_one_buys(*tokens: Token | None) -> Made:
    """As in "one Costco share buys how many Walmart shares?"."""
    return Phrase(
        operator="/", parts=tuple(each.meaning.but(measure="close") for each in tokens if each and each.has("NAMED"))
    )


@rules("paid MONEY ^#per_share? for NAMED")
def paid_for_it(_: Token, price: Token, __: Token | None, ___: Token, named: Token) -> Made:
    return named.meaning.but(terms={"paid": price.figure}) if price.figure.value < 1e4 else None


@rules("PLAIN ^NAMED ^shares|shs")
def so_many_of_its_shares(count: Token, named: Token, _: Token) -> Made:
    return [replace(count, amount=Amount(count.figure.value, "shares")), named]


@rules("MOVE >^MONEY|PLAIN >^into")
def dropped_into(*_: Token) -> Made:
    return tagged("BOUGHT", phrase=Phrase(marks=frozenset({"bought"})))


@rules("<MONEY ^of UNKNOWN? OWNER? profits|earnings|cash|money >in|into >NAMED")
def of_the_users_own_money(*_: Token | None) -> Made:
    return []


@rules("long >^PLAIN >^NAMED", tags="OWNS")
def long_so_many(*_: Token) -> Made:
    return Phrase(marks=frozenset({"mine"}))


@rules("<#worth|=market_cap ^of >^PLAIN >^NAMED")
def the_value_of(*_: Token) -> Made:
    return []


@rules("<NAMED|#it|#them ^holding")
def a_company_holding(*_: Token) -> Made:
    return []


@rules(
    "REBALANCED HYPHEN? once? HAS_UNIT|A_YEAR|HALF_YEARLY|END_OF?",
    "HAS_UNIT|A_YEAR|HALF_YEARLY ^HYPHEN? ^once? ^REBALANCED",
)
def rebalanced(*tokens: Token | None) -> Made:
    often = next((each for each in tokens if each and not each.has("REBALANCED|HYPHEN|once")), None)
    how = (
        "unsaid"
        if not often
        else "half-yearly"
        if often.has("HALF_YEARLY")
        else _REBALANCING[often.meaning.unit or "year"]
    )
    return Phrase(views=("portfolio",), terms={"rebalance": how})


@rules("PLAIN ^SLASH ^PLAIN ^SLASH? ^PLAIN? HAS_VIEWS|split? NAMED ^SLASH|AND|COMMA? ^NAMED ^SLASH|AND|COMMA? ^NAMED?")
def sixty_forty(*tokens: Token | None) -> Made:
    sizes = [each.figure.value for each in tokens if each and each.amount]
    named = [each for each in tokens if each and each.has("NAMED")]
    if len(sizes) != len(named) or sum(sizes) != 100 or (tokens[-2] and not tokens[-1]):
        return None
    return [
        tagged("HELD", phrase=_held(each.meaning.subjects, Amount(size / 100, "percent")))
        for each, size in zip(named, sizes, strict=True)
    ]


@rules("NAMED ^PLAIN ^COMMA|AND? ^NAMED ^PLAIN ^COMMA|AND? ^NAMED? ^PLAIN?")
def names_with_their_weights(*tokens: Token | None) -> Made:
    return sixty_forty(*tokens[:-3], *(tokens[-2:] if tokens[-1] else ()))


@rules("half ^in? >^NAMED", "a|one ^quarter|third|fifth ^in? >^NAMED")
def a_half_in(*tokens: Token | None) -> Made:
    share = next(
        size
        for word, size in {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "fifth": 1 / 5}.items()
        if any(each and each.has(word) for each in tokens)
    )
    return Token(0, 0, "", amount=Amount(share, "percent"))


@rules("PERCENT ^in? ^=cash")
def in_cash(size: Token, _: Token | None, __: Token) -> Made:
    return Phrase(views=("portfolio",), terms={"cash": size.figure.value})


rules(A_COUNT_OF_SHARES)(so_many_shares)  # a holding needs these before their turn
rules(A_HUNDRED)(of_every_hundred)


@rules(
    "<than|PHRASE|COMMA|BREAK|PLUS|LINK? ^FIGURE ^BOUGHT|#worth|#spend|each? ^in|into|of|on? ^NAMED >^OWNER?",
    tags="HELD",
)
def a_holding(
    before: Token | None, size: Token, _: Token | None, link: Token | None, name: Token, owner: Token | None
) -> Made:
    amount = size.figure
    if (
        owner
        or amount.unit in ("times", "points")
        or (before and before.has("SIDE|than|MOVE|HAS_RANK|by|at|top|bottom") and not (link and link.has("into")))
        or amount.signed
    ):
        return None
    if amount.unit == "plain":
        is_owned = (
            before
            and before.has("OWNS|BOUGHT|AND|PLUS|COMMA|#worth|=market_cap|holds|owns|hold|own|got|held")
            and not (link and link.has("in|into"))
        )
        if not is_owned and (amount.value < SMALLEST_BARE_SUM or not link):
            return None
        amount = replace(amount, unit="shares" if is_owned else "money")
    elif amount.unit == "percent" and link and link.has("of|on"):
        return None
    return _held(name.meaning.subjects, amount)


@rules("NAMED ^OPEN|COLON|DASH|at? ^PERCENT|SHARES ^CLOSE? >^COMMA|AND|STOP|NAMED|TIME|LINK?", tags="HELD")
def a_holding_then_its_size(name: Token, _: Token | None, size: Token, __: Token | None, ___: Token | None) -> Made:
    return None if size.figure.signed or (_ and _.has("at")) else _held(name.meaning.subjects, size.figure)


@rules("<HELD ^COMMA? ^AND? ^the_rest|rest|remainder #equal? in|into|between|across NAMED ^AND|COMMA? ^NAMED?")
def the_rest_in(*tokens: Token | None) -> Made:
    named = [each for each in tokens[1:] if each and each.has("NAMED")]
    if tokens[-2] and not tokens[-1]:
        return None
    return [tagged("HELD", phrase=_held(each.meaning.subjects, Amount(0, "percent"))) for each in named]


@rules(
    "HELD ^#stock? ^BOUGHT? TIME? ^at? ^MONEY? ^#per_share|each? TIME?",
    "BOUGHT ^NAMED ^#stock? TIME? ^at ^MONEY ^#per_share|each? TIME?",
    tags="HELD",
)
def bought_on_a_day(first: Token, *rest: Token | None) -> Made:
    found = [each for each in rest if each]
    price, times = next((each for each in found if each.amount), None), [each for each in found if each.has("TIME")]
    if not (price or times) or (price and not holds(found, "at")) or len(times) > 1:
        return None
    if first.has("HELD") and (
        first.meaning.times or "paid" in first.meaning.terms or first.meaning.terms["size"].unit != "shares"
    ):
        return None
    return join(
        first,
        *(each for each in found if each.has("NAMED|TIME|BOUGHT")),
        Phrase(terms={"paid": price.figure} if price else {}),
    )


@rules("HELD ^COMMA? ^AND|PLUS|SLASH|with? ^HELD", tags="HELD")
def several_holdings(first: Token, _: Token | None, __: Token | None, second: Token) -> Made:
    lots = first.meaning.parts if first.meaning.operator == "held" else (first.meaning,)
    return Phrase(operator="held", parts=(*lots, second.meaning))


@rules("HELD ^VERSUS ^HELD")
def two_portfolios(first: Token, _: Token, second: Token) -> Made:
    return Phrase(terms={"refuse": "two_portfolios"}) if first.meaning.parts and second.meaning.parts else None


@rules("HELD")
def as_terms(held: Token) -> Made:
    """They leave the phrase free to name a measure."""
    lots = held.meaning.parts or (held.meaning,)
    sizes = [lot.terms.get("size") for lot in lots]
    subjects = tuple(symbol for lot in lots for symbol in lot.subjects)
    if len(lots) == 1:
        return held.meaning
    units = {each.unit if isinstance(each, Amount) else None for each in sizes}
    if (
        len(units) > 1
        or len(subjects) > len(lots)
        or any(lot.times or "paid" in lot.terms for lot in lots[:-1])
        or "paid" in lots[-1].terms
    ):
        return Phrase(subjects=subjects, terms={"refuse": "lots"})
    amounts = [each for each in sizes if isinstance(each, Amount)]
    terms = {
        "sizes": tuple(each.value for each in amounts),
        "sizes_in": amounts[0].unit,
        "currencies": tuple(each.currency or "" for each in amounts),
    }
    return Phrase(subjects=subjects, times=lots[-1].times, views=("portfolio",), terms=terms)


@rules(
    "BOUGHT|#equal|HAS_VIEWS|growth|split COMMA? MONEY|PLAIN",
    "MONEY ^COMMA? ^BOUGHT|#equal|HAS_VIEWS|split",
    "MONEY ^in|into HAS_VIEWS",
)
def a_sum_invested(*tokens: Token | None) -> Made:
    size = first_with(tokens, "FIGURE")
    word = next(each for each in tokens if each and each.phrase)
    if (not word.has("BOUGHT|growth|split") and "portfolio" not in word.meaning.views) or (
        size.has("PLAIN") and size.figure.value < SMALLEST_BARE_SUM
    ):
        return None
    return join(None if word.has("growth|split") else word, Phrase(terms={"size": replace(size.figure, unit="money")}))


def held_until_now(tokens: list[Token]) -> list[Token]:
    """Of a sum that was put in on a date, "now" is when it is valued, and no second period."""
    is_dated = any(each.meaning.times and not each.has("NOW") for each in tokens)
    if not is_dated or not any(each.meaning.terms.keys() & {"size", "sizes", "paid"} for each in tokens):
        return tokens
    return [
        replace(each, phrase=Phrase(marks=frozenset({"until_now"}))) if each.has("NOW") else each for each in tokens
    ]
