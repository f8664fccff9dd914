"""The first rules: numbers with their units."""

from dataclasses import replace

from tieout.domain.meaning import Amount, Phrase
from tieout.domain.period import Period
from tieout.english.grammar.periods import during, time_of
from tieout.english.grammar.rules import Made, Rules, tagged
from tieout.english.grammar.tokens import Token

A_COUNT_OF_SHARES = "PLAIN ^shares|share|shs|sh|units"
A_HUNDRED = "out|of|for ^of? ^every? ^MONEY|PLAIN ^dollars?"
rules = Rules()


def _figure(amount: Amount) -> Token:
    return Token(0, 0, "", amount=amount)


@rules("COUNT ^PERCENT_WORD")
def percent_in_words(count: Token, _: Token) -> Made:
    return _figure(Amount(count.figure.value / 100, "percent"))


@rules("COUNT|PLAIN ^HYPHEN? ^#points|#basis_points")
def points_in_words(count: Token, _: Token, unit: Token) -> Made:
    return _figure(Amount(count.figure.value / (100 if unit.has("#points") else 1e4), "points"))


@rules(
    "<by ^a|one? ^quarter|third|half|fifth|tenth >^STOP|COMMA|AND|from|in|TIME?",
    "<than|SIDE ^a|one ^quarter|third|fifth|tenth >^of",
)
def by_a_fraction(_: Token, one: Token | None, part: Token, __: Token | None) -> Made:
    size = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}[part.word]
    return _figure(Amount(1 / size, "percent")) if one or size == 2 else None


@rules("PLAIN ^times|x")
def so_many_times(count: Token, _: Token) -> Made:
    return _figure(Amount(count.figure.value, "times"))


@rules("PLAIN ^times_earnings|times_sales|times_book|times_trailing_earnings")
def so_many_times_a_line(count: Token, multiple: Token) -> Made:
    return [replace(count, amount=Amount(count.figure.value, "times")), multiple]


@rules(A_COUNT_OF_SHARES)
def so_many_shares(count: Token, _: Token) -> Made:
    return _figure(Amount(count.figure.value, "shares"))


@rules("how_many ^PERCENT_WORD? ^#points|#basis_points|dollars|percent|euros")
def how_many_points(_: Token, __: Token | None, unit: Token) -> Made:
    return Phrase(marks=frozenset({"how_much", *(unit.meaning.marks or {"dollars"})}))


@rules("more_than_double|more_than_triple >^#it|SUBJECT|TIME|that|what >^TIME|LINE|OWNER|of")
def more_than_double_that(words: Token, _: Token, after: Token) -> Made:
    factor = _figure(Amount(2 if words.has("more_than_double") else 3, "times"))
    return [tagged("SIDE", phrase=Phrase(terms={"side": ">"})), factor] if after.has("TIME|OWNER|of") else None


@rules("<MULTIPLE|SIDE ^book")
def book_value(_: Token, __: Token) -> Made:
    return Token(0, 0, "book", phrase=Phrase(measure="equity"))


@rules("<would|do|does|will|OWNS|had|held|bought|have|has|holds|owns|got ^PLAIN ^of ^them|those|these")
def so_many_of_those_shares(_: Token, count: Token, *__: Token) -> Made:
    return _figure(Amount(count.figure.value, "shares"))


@rules("PLAIN ^bucks|dollars")
def so_many_dollars(count: Token, _: Token) -> Made:
    return _figure(Amount(count.figure.value, "money", "USD"))


@rules(A_HUNDRED)
def of_every_hundred(lead: Token, _: Token | None, __: Token | None, size: Token, ___: Token | None) -> Made:
    return [] if lead.has("out") and size.figure.value == 100 else None


@rules("<UNIT|#then ^PLAIN")
def a_year_after_its_noun(noun: Token, number: Token) -> Made:
    """In "business year 2025" the longer phrase has taken the word "year"."""
    year = int(number.figure.value)
    return during(f"year:{year}", f"FY{year}") if noun.word.endswith("year") and year in range(1900, 2100) else None


@rules("COUNT|PLAIN ^more|further ^UNIT", tags="DURATION")
def so_many_more_years(count: Token, _: Token, unit: Token) -> Made:
    is_a_length = count.figure.value in range(1, 41) and unit.meaning.unit == "year"
    return (
        during(Period.last(int(count.figure.value), "year")).but(said={"times": "more years"}) if is_a_length else None
    )


@rules("SLASH ^yr|year", tags="A_YEAR")
def a_year(*_: Token) -> Made:
    return Phrase(marks=frozenset({"a_year"}))


@rules("DURATION ^before|earlier|prior|later|after ^that|#it? >^STOP|COMMA?")
def so_long_before(length: Token, way: Token, that: Token | None, end: Token | None) -> Made:
    period = time_of(length).meant(False)
    if period.form != "trailing" or period.length[1] != "year" or not (that or end or way.has("earlier|later")):
        return None
    return Phrase(terms={"shift": "+year" if way.has("later|after") else "-year", "shifts": period.length[0]})


@rules("<TIME ^COMMA|AND|SLASH ^AND? ^PLAIN")
def a_year_in_two_digits(earlier: Token, link: Token, _: Token | None, number: Token) -> Made:
    """As in "2021, 22 and 23"."""
    time, year = time_of(earlier), time_of(earlier).meant(True).year
    if not year or number.figure.value != year % 100 + 1 or time.meant(True).form != "fiscal_year":
        return None
    later = during(*(each.replace(str(year), str(year + 1)) for each in (time.calendar, time.fiscal)))
    return [link, replace(number, amount=None, phrase=later)]


@rules("<last|latest|past|recent ^COUNT|PLAIN ^UNIT", "COUNT ^UNIT")
def so_many_periods(*tokens: Token) -> Made:
    count, unit = tokens[-2:]
    if count.figure.value not in range(2, 41) or unit.has("#each") or unit.meaning.unit == "day":
        return None
    period = Period.last(int(count.figure.value), unit.meaning.unit or "year")
    calendar = Period.last(period.length[0] * 3, "month") if unit.meaning.unit == "quarter" else period
    is_of_each = len(tokens) == 2 or unit.has("ADJECTIVE")
    return tagged(
        *(["DURATION"] if len(tokens) == 2 else []),
        phrase=during(calendar, period).but(unit=unit.meaning.unit if is_of_each else None),
    )


@rules("=cash NAMED|#it? #spend =income_tax|=interest_expense")
def what_was_paid_in_cash(_: Token, payer: Token | None, __: Token, charge: Token) -> Made:
    paid = "taxes_paid" if charge.has("=income_tax") else "interest_paid"
    return [*filter(None, [payer]), replace(charge, phrase=charge.meaning.but(measure=paid))]
