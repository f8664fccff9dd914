"""Rules for one figure as a part of another: shares, margins, yields and cover."""

from dataclasses import replace

from tieout.domain import catalogue
from tieout.domain.meaning import Amount, Phrase
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import Token
from tieout.english.grammar.values import metric_of

_A_PART = "share|portion|proportion|fraction|part|chunk|slice|percent|percentage"
rules = Rules()


@rules("LINE ^HYPHEN? ^intensive|intensity")
def so_intensive(line: Token, *_: Token | None) -> Made:
    return Phrase(operator="share", parts=(line.meaning, Phrase(measure="revenue")))


@rules("<OWNER|TIME|LINE ^share ^of", tags="SHARE")
def its_share_of(*_: Token) -> Made:
    """As in "SBC share of opex" and "Nike's share of their sales"."""
    return tagged()


@rules("as? PERCENT_WORD ^of", "in PERCENT_WORD ^of", tags="SHARE")
def as_a_percent_of(_: Token, word: Token, __: Token) -> Made:
    return tagged()


@rules("how_many ^of ^NAMED|#them >^OWNER?")
def how_many_of_them(asking: Token, _: Token, named: Token, owner: Token | None) -> Made:
    return None if owner else join(asking, named)


@rules("#points|#how_much ^of NAMED? OWNER? TIME? =return|=total_return from =dividends")
def the_dividends_part(
    asking: Token, _: Token, named: Token | None, __: Token | None, time: Token | None, *___: Token
) -> Made:
    return join(named, time, Phrase(measure="dividend_return")) if asking.has("#points") else None


@rules("OF_THAT ^UNIT")
def of_that_years(_: Token, unit: Token) -> Made:
    """In "what share of that year's profit" the word "that" belongs to the year."""
    return [tagged("PORTION_OF"), tagged(phrase=Phrase(marks=frozenset({"then"}), said={"then": f"that {unit.word}"}))]


@rules("what|which ^SHARE", "PORTION|how_much|how_many ^of", "how_many ^SHARE", tags="PORTION_OF")
def what_share_of(*_: Token) -> Made:
    return tagged()


@rules("what ^PERCENT_WORD", "PORTION")
def what_percentage(*_: Token) -> Made:
    return Phrase(marks=frozenset({"percent", "portion"}))


@rules("per ^MONEY ^of|in")
def per_hundred_dollars(_: Token, amount: Token, __: Token) -> Made:
    return tagged({1: "DIVIDED", 100: "SHARE"}.get(int(amount.figure.value), "UNKNOWN"))


@rules("<SIDE|than|of PERCENT|half ^of #it|their? TIME|#then? LINE")
def so_much_of_a_whole(_: Token, size: Token, __: Token, ___: Token | None, time: Token | None, whole: Token) -> Made:
    out_of = join(time, Phrase(terms={"out_of": whole.meaning.measure or ""}))
    level = replace(size, amount=Amount(size.figure.value, "percent"))
    return [level, tagged(phrase=out_of)] if whole.meaning.measure and not _.has("of") else None


@rules("#it|that|this ^into|as ^a ^=margin", "=margin ^on ^that|#it|this", "what ^=margin ^is|was ^that|this")
def the_margin_on_that(*_: Token) -> Made:
    return Phrase(operator="share", parts=(Phrase(marks=frozenset({"previous"})), Phrase(measure="revenue")))


@rules("#ratio|quotient ^of LINE ^AND LINE")
def the_quotient_of(word: Token, _: Token, top: Token, __: Token, bottom: Token) -> Made:
    quotient = Phrase(operator="/", parts=(top.meaning, bottom.meaning))
    return quotient.marked("bracketed") if word.has("quotient") else None


@rules("<LINE ^OPEN ^LINE from SOURCE ^CLOSE")
def named_again_with_its_source(first: Token, _: Token, second: Token, *__: Token) -> Made:
    return [] if first.meaning.measure == second.meaning.measure else None


@rules("LINE ^PERCENT_WORD? ^=margin")
def a_margin(line: Token, _: Token | None, __: Token) -> Made:
    return Phrase(operator="share", parts=(line.meaning, Phrase(measure="revenue")))


@rules("LINE ^=dividend_yield")
def a_yield(line: Token, word: Token) -> Made:
    if line.has("=dividends"):
        return word
    return Phrase(operator="share", parts=(line.meaning, Phrase(measure="market_cap")))


@rules(f"HAS_RANK ^{_A_PART}? ^of|SHARE #them|#it? LINE #spend|back? into|on|to|in|for|as|#spend LINE")
def more_of_its_sales(rank: Token, _: Token | None, __: Token, ___: Token | None, whole: Token, *rest: Token) -> Made:
    return join(rank, Phrase(operator="share", parts=(rest[-1].meaning, whole.meaning)))


@rules(f"LINE #spend? HAS_RANK ^{_A_PART} ^of #it|#them? LINE")
def a_bigger_share_of(part: Token, _: Token | None, rank: Token, *rest: Token) -> Made:
    return Phrase(
        operator="share", parts=(part.meaning, rest[-1].meaning), rank=rank.meaning.rank, said=rank.meaning.said
    )


@rules(
    "=operating_income|=ebitda ^HYPHEN? ^to|SLASH? ^HYPHEN? ^=interest_cover",
    "=interest_cover ^out? ^of|from|with #it? =operating_income|=ebitda",
)
def cover_by(*tokens: Token | None) -> Made:
    line, cover = (
        next(each for each in tokens if each and each.has(*tags))
        for tags in (("=operating_income", "=ebitda"), ("=interest_cover",))
    )
    return (
        cover
        if line.has("=operating_income")
        else Phrase(operator="/", parts=(line.meaning, Phrase(measure="interest_expense")))
    )


@rules("LINE ^#ratio")
def a_ratio_by_name(line: Token, _: Token) -> Made:
    metric = metric_of(line.meaning)
    is_its_name = not metric or metric.unit == "ratio" or "ratio" in metric.label
    return (
        line
        if is_its_name
        else line.meaning.marked("named_ratio")
        if metric and metric.unit not in ("money", "price")
        else None
    )


@rules("LINE ^HYPHEN? ^to|SLASH ^HYPHEN? ^LINE ^#ratio?")
def one_to_another(top: Token, _: Token, link: Token, __: Token, bottom: Token, ___: Token) -> Made:
    """Only the two nearest: in "cash plus investments / debt" the bar is left to the arithmetic."""
    if link.has("SLASH") and link.start > top.end:
        return None
    if top.meaning.measure == "close" and (metric_of(bottom.meaning) or catalogue.metric("revenue")).unit == "money":
        top = replace(top, phrase=Phrase(measure="market_cap"))
    return Phrase(operator="/", parts=(top.meaning, bottom.meaning))
