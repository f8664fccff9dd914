"""The first rules: counts with their units, companies and lists of them, and what is left out."""

from dataclasses import replace

from tieout.domain.meaning import Amount, Phrase
from tieout.domain.period import Period
from tieout.english import directory
from tieout.english.grammar.periods import during, time_of
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import NOTHING, Token, holds

A_COUNT_OF_SHARES = "PLAIN ^shares|share|shs|sh|units"
rules = Rules()


@rules("COUNT ^PERCENT_WORD")
def percent_in_words(count: Token, _: Token) -> Made:
    return Token(0, 0, "", amount=Amount(count.figure.value / 100, "percent"))


@rules("COUNT|PLAIN ^HYPHEN? ^#points|#basis_points")
def points_in_words(count: Token, _: Token, unit: Token) -> Made:
    return Token(0, 0, "", amount=Amount(count.figure.value / (100 if unit.has("#points") else 1e4), "points"))


@rules("<by ^a|one? ^quarter|third|half|fifth|tenth >^STOP|COMMA|AND|from|in|TIME?")
def by_a_fraction(_: Token, one: Token | None, part: Token, __: Token | None) -> Made:
    size = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}[part.word]
    return Token(0, 0, "", amount=Amount(1 / size, "percent")) if one or size == 2 else None


@rules("take|taking|pull|pulling ^LINE >^out|off")
def taken_out(_: Token, line: Token, __: Token) -> Made:
    return [tagged("STRIP"), line]


@rules("<=cash ^COMMA|OPEN? ^EXCEPT =short_term_investments ^AND? ^=short_term_investments? ^CLOSE?")
def cash_alone(*_: Token | None) -> Made:
    return []


@rules("PLAIN ^times|x")
def so_many_times(count: Token, _: Token) -> Made:
    return Token(0, 0, "", amount=Amount(count.figure.value, "times"))


@rules("PLAIN ^times_earnings|times_sales|times_book|times_trailing_earnings")
def so_many_times_a_line(count: Token, multiple: Token) -> Made:
    return [replace(count, amount=Amount(count.figure.value, "times")), multiple]


@rules(A_COUNT_OF_SHARES)
def so_many_shares(count: Token, _: Token) -> Made:
    return Token(0, 0, "", amount=Amount(count.figure.value, "shares"))


@rules("how_many ^PERCENT_WORD? ^#points|#basis_points|dollars|percent|euros")
def how_many_points(_: Token, __: Token | None, unit: Token) -> Made:
    return Phrase(marks=frozenset({"how_much", *(unit.meaning.marks or {"dollars"})}))


@rules("more_than_double|more_than_triple >^#it|SUBJECT|TIME|that|what >^TIME|LINE|OWNER|of")
def more_than_double_that(words: Token, _: Token, after: Token) -> Made:
    factor = Token(0, 0, "", amount=Amount(2 if words.has("more_than_double") else 3, "times"))
    return [tagged("SIDE", phrase=Phrase(terms={"side": ">"})), factor] if after.has("TIME|OWNER|of") else None


@rules("<MULTIPLE|SIDE ^book")
def book_value(_: Token, __: Token) -> Made:
    return Token(0, 0, "book", phrase=Phrase(measure="equity"))


@rules("PEERS ^UNKNOWN? ^CLASSES|CLASS ^sector|#many?", "<#it|SIDE|VERSUS ^UNKNOWN ^PEERS", tags="PEERS")
def rivals_of_a_kind(*tokens: Token | None) -> Made:
    return next(each for each in tokens if each and each.has("PEERS")).meaning


@rules("CLASS|CLASSES ^#many|#stock? >TIME? >^OPEN|COLON >^NAMED")
def a_class_that_is_listed(*_: Token | None) -> Made:
    return []


@rules("<#it|their ^peer|rival|competitor >^NAMED")
def its_rival(*_: Token) -> Made:
    return []


@rules("COUNT ^holdings|#many|#stock|positions >^COLON|OPEN|COMMA >^NAMED")
def so_many_that_are_listed(*_: Token) -> Made:
    return []


@rules("CLASS >^NAMED", "NAME ^OWNER >^NAMED")
def a_description(*_: Token) -> Made:
    """As in "the semiconductor fund SMH" and "Vanguard's VFIAX"."""
    return []


@rules("CLASS ^#many|#stock|sector|HAS_VIEWS", "CLASSES ^#many?", tags="NAMED CLASS_NAMED")
def an_industry(word: Token, noun: Token | None) -> Made:
    if noun and noun.has("investors", "shareholders", "holders"):
        return None
    if noun and noun.has("HAS_VIEWS") and not noun.has("#comps", "holdings"):
        return None
    named = Phrase(subjects=(f"@{word.word}",), said={"subjects": word.word})
    return join(named, noun if noun and noun.has("HAS_VIEWS") else None)


@rules("<NAMED ^a|b|c ^#stock")
def a_class_of_shares(_: Token, __: Token, noun: Token) -> Made:
    return [noun]


@rules("<NAMED ^OWNER? ^#stock|#many")
def a_companys_stock(_: Token, owner: Token | None, noun: Token) -> Made:
    return tagged("LINK", "ITS_STOCK", *(["OWNER"] if owner else []), *(["MEMBERS"] if noun.has("#many") else []))


@rules("SUBJECT ^ITS_STOCK")
def with_its_stock(subject: Token, noun: Token) -> Made:
    return replace(subject, phrase=subject.meaning.marked("members" if noun.has("MEMBERS") else "stock"))


@rules(
    "SUBJECT in|on ^VENUE ^exchange|listing?",
    "SUBJECT ^OWNER? ^VENUE ^HYPHEN? ^listing|listed|line|#stock",
    "SUBJECT ^OWNER? ^VENUE >^=close",
    "VENUE ^HYPHEN? ^listed ^SUBJECT",
)
def listed_there(*tokens: Token | None) -> Made:
    """ "Toyota in Tokyo" is 7203.T."""
    subject, venue = (next(each for each in tokens if each and each.has(tag)) for tag in ("SUBJECT", "VENUE"))
    symbol = subject.meaning.subjects[0]
    there = symbol if symbol.endswith(venue.word) else directory.listing_at(symbol, venue.word)
    return replace(subject, phrase=subject.meaning.but(subjects=(there,)).marked("listed_there")) if there else None


@rules("SUBJECT ^=close|HAS_HINTS ^in|on ^VENUE")
def priced_there(subject: Token, price: Token, _: Token, venue: Token) -> Made:
    """As in "what does Adidas cost in Frankfurt?"."""
    there = listed_there(subject, venue)
    return [there, price] if isinstance(there, Token) else None


@rules("<a|an SUBJECT ^like|such_as|companies_like ^SUBJECT")
def for_example(_: Token, __: Token, ___: Token, example: Token) -> Made:
    """In "an S&P fund like SPY" the first only describes the second."""
    return example


@rules("SUBJECT ^OPEN ^SUBJECT ^CLOSE")
def glossed(name: Token, _: Token, symbol: Token, __: Token) -> Made:
    return symbol if name.has("MARKET") or name.meaning.subjects == symbol.meaning.subjects else None


@rules("SWAP SUBJECT for|with|to SUBJECT")
def swapped(verb: Token, old: Token, link: Token, new: Token) -> Made:
    old, new = (new, old) if verb.has("substitute") and link.has("for") else (old, new)
    return new.meaning.but(terms={"excluded": old.meaning.subjects}).marked("add")


@rules("<#yearly|#sequential ^COMMA? ^not ^#yearly|#sequential")
def not_that_comparison(*_: Token | None) -> Made:
    return []


@rules("not ^HAS_TERMS")
def not_what_is_declined(_: Token, word: Token) -> Made:
    return [] if "refuse" in word.meaning.terms and word.meaning.terms["refuse"] in ("intraday", "forecast") else None


@rules("HAS_RANK ^spender? ^first|on_top|at_the_top")
def which_end_first(rank: Token, *_: Token | None) -> Made:
    return (
        Phrase(marks=frozenset({"sorted"}), terms={"order": str(rank.meaning.rank)})
        if rank.word.endswith("st")
        else None
    )


@rules("<VALUE|TIME|NAMED ^alone|only >^STOP|COMMA|LINK|CLOSE|TIME?")
def that_and_no_more(*_: Token) -> Made:
    return []


@rules("latter|former >OWNER|#spend|BOUGHT|VALUE|MOVE|HAS_HINTS|TIME")
def one_of_two_companies(word: Token, _: Token) -> Made:
    return Phrase(marks=frozenset({word.word}))


@rules("ADD #them|#all ^up|together")
def add_them_up(*_: Token) -> Made:
    return Phrase(steps=frozenset({"sum"}), marks=frozenset({"them"}))


@rules("SUBJECT ^as MARKET|benchmark|my_benchmark")
def as_the_benchmark(subject: Token, *_: Token) -> Made:
    return Phrase(terms={"benchmark": subject.meaning.subjects[0]})


@rules("UNKNOWN|THING ^OPEN ^NAMED ^CLOSE")
def a_kind_with_its_example(kind: Token, _: Token, named: Token, __: Token) -> Made:
    """As in "bonds (AGG)"."""
    return [named] if kind.word in ("bonds", "gold", "tech", "treasuries", "oil") else None


@rules("low|high ^HYPHEN ^LINE >^#many|#stock")
def of_a_low_or_high_kind(_: Token, __: Token, line: Token, ___: Token) -> Made:
    return [line]


@rules("wrong ^CLASS|UNKNOWN|THING|#stock|ticker")
def the_wrong_one(*_: Token) -> Made:
    return Phrase(marks=frozenset({"continuing", "correcting"}))


@rules("<would|do|does|will ^PLAIN ^of ^them|those|these")
def so_many_of_those_shares(_: Token, count: Token, *__: Token) -> Made:
    return Token(0, 0, "", amount=Amount(count.figure.value, "shares"))


@rules(
    "subtract|take_away|deduct ORDINAL|latter|first|former|#it|that|LINE ^from ORDINAL|latter|first|former|#it|that|LINE"
)
def one_from_another(_: Token, part: Token, __: Token, whole: Token) -> Made:
    return [whole, tagged("MINUS"), part]


@rules("<UNIT|#then ^PLAIN")
def a_year_after_its_noun(noun: Token, number: Token) -> Made:
    """In "business year 2025" the longer phrase has taken the word "year"."""
    year = int(number.figure.value)
    return during(f"year:{year}", f"FY{year}") if noun.word.endswith("year") and year in range(1900, 2100) else None


@rules("<HAS_RANK ^one|spender >^OWNER")
def the_higher_ones(*_: Token) -> Made:
    """What it was ranked by stands in another clause, and is not the measure that follows."""
    return tagged("UNKNOWN")


@rules("<OPEN|COMMA ^using >LINE")
def its_inputs(*_: Token) -> Made:
    return Phrase(marks=frozenset({"using"}))


@rules("PLAIN ^bucks|dollars")
def so_many_dollars(count: Token, _: Token) -> Made:
    return Token(0, 0, "", amount=Amount(count.figure.value, "money", "USD"))


@rules("not ^LINE ^COMMA >^LINE")
def not_this_but_that(*_: Token) -> Made:
    return Phrase(marks=frozenset({"correcting"}))


@rules("<#correcting|LINE|COMMA ^COMMA? ^not ^LINE|TIME >^STOP|COMMA?")
def not_that_measure(before: Token, *_: Token | None) -> Made:
    """ "Return on equity, not assets" names what is not wanted."""
    return tagged("LINK", phrase=Phrase(marks=frozenset({"correcting"}))) if before.has("LINE", "COMMA") else None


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
    if period.form != "trailing" or period.length[1] != "year" or not (that or end or way.has("earlier", "later")):
        return None
    return Phrase(terms={"shift": "+year" if way.has("later", "after") else "-year", "shifts": period.length[0]})


@rules("<TIME ^COMMA|AND|SLASH ^AND? ^PLAIN")
def a_year_in_two_digits(earlier: Token, link: Token, _: Token | None, number: Token) -> Made:
    """As in "2021, 22 and 23"."""
    time, year = time_of(earlier), time_of(earlier).meant(True).year
    if not year or number.figure.value != year % 100 + 1 or time.meant(True).form != "fiscal_year":
        return None
    later = during(*(each.replace(str(year), str(year + 1)) for each in (time.calendar, time.fiscal)))
    return [link, replace(number, amount=None, phrase=later)]


@rules("what ^PERCENT_WORD first|former of second|latter")
def the_first_of_the_second(*_: Token) -> Made:
    former, latter = (Phrase(measure=each, marks=frozenset({"previous"})) for each in ("former", "latter"))
    return Phrase(operator="share", parts=(former, latter))


@rules("divide TIME? LINE NAMED? ^by", "divide NAMED ^OWNER? TIME? LINE ^by")
def divide_its_line_by(_: Token, *rest: Token | None) -> Made:
    return [*filter(None, rest[:-1]), tagged("DIVIDED")]


@rules("divide ORDINAL|latter|first|former|#it|LINE by")
def divide_one_by(_: Token, top: Token, __: Token) -> Made:
    return [top, tagged("DIVIDED")]


@rules(
    "ORDINAL|latter|first|former >^as|in|DIVIDED|MINUS|OVER|SHARE|LESS",
    "<of|DIVIDED|MINUS|OVER|SHARE|LESS ^ORDINAL|latter|first|former >STOP?",
)
def one_of_the_last_two(*tokens: Token) -> Made:
    word = next(each for each in tokens if each.has("ORDINAL", "latter", "first", "former"))
    which = "latter" if word.has("second", "latter") else "former" if word.has("first", "former") else None
    return Phrase(measure=which, marks=frozenset({"previous"})) if which else None


@rules("ADD #it|#them? LINE to|onto|on ^that|this|#it|top")
def added_to_that(_: Token, __: Token | None, line: Token, *___: Token) -> Made:
    return [tagged("PLUS"), line]


@rules("out|of|for ^of? ^every? ^MONEY|PLAIN ^dollars?")
def of_every_hundred(lead: Token, _: Token | None, __: Token | None, size: Token, ___: Token | None) -> Made:
    return [] if lead.has("out") and size.figure.value == 100 else None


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


@rules("not|forget ^SUBJECT >^COMMA")
def not_that_one(_: Token, subject: Token, __: Token) -> Made:
    """ "Not Apple, Amazon" leaves out only the first."""
    return Phrase(terms={"excluded": subject.meaning.subjects}, marks=frozenset({"correcting"}))


@rules("long ^NAMED ^SLASH|COMMA|AND? ^short ^NAMED")
def long_one_and_short_another(_: Token, long: Token, __: Token | None, ___: Token, short: Token) -> Made:
    return Phrase(subjects=(*long.meaning.subjects, *short.meaning.subjects), steps=frozenset({"gap"}))


@rules(
    "SUBJECT ^COMMA? ^AND|OR|VERSUS|SLASH|PLUS|nor|with|to? ^SUBJECT",
    "SUBJECT ^OWNER ^AND|OR|VERSUS|COMMA ^SUBJECT",
    tags="NAMED",
)
def companies(first: Token, between: Token | None, link: Token | None, second: Token) -> Made:
    is_far = not link and second.start - first.end > 6  # words that were passed over stand between
    if is_far or (between and between.has("COLON")) or first.has("CLASS_NAMED") != second.has("CLASS_NAMED"):
        return None
    marks = first.meaning.marks | second.meaning.marks
    marks |= (
        {"versus"} if link and link.has("VERSUS", "to", "with") else {"either"} if link and link.has("OR") else set()
    )
    terms = {"last_versus": second.meaning.subjects[0]} if link and link.has("VERSUS") else {}
    subjects = tuple(dict.fromkeys([*first.meaning.subjects, *second.meaning.subjects]))
    return Phrase(subjects=subjects, marks=marks | {f"against {each}" for each in terms.values()})


@rules("with|using NAMED as #it? PEERS")
def with_these_peers(_: Token, named: Token, *rest: Token | None) -> Made:
    return join(rest[-1], Phrase(terms={"versus": named.meaning.subjects}))


@rules("but_not ^in|for|during|over? ^TIME")
def but_not_then(word: Token, _: Token | None, time: Token) -> Made:
    return [replace(word, word="but", own_tags=frozenset({"BREAK"})), replace(time, phrase=time.meaning.marked("not"))]


@rules("leave|leaving|take|keep SUBJECT out|aside #it?")
def left_aside(_: Token, subject: Token, *__: Token) -> Made:
    return Phrase(terms={"excluded": subject.meaning.subjects})


@rules(
    "<GROUP|CLASS_NAMED|#them|#mine ^COMMA? ^MINUS|LESS ^SUBJECT",
    "<PHRASE? COMMA? EXCEPT|drop|dropped|not|sold SUBJECT",
)
def left_out(before: Token | None, _: Token | None, word: Token, subject: Token) -> Made:
    if word.has("drop", "dropped", "sold") and (before or subject.start - word.end > 1):
        return None
    return Phrase(terms={"excluded": subject.meaning.subjects})


@rules("HAS_TERMS ^COMMA|AND? ^AND? ^HAS_TERMS")
def several_left_out(first: Token, _: Token | None, __: Token | None, second: Token) -> Made:
    one, other = (each.meaning.terms.get("excluded") for each in (first, second))
    return (
        first.meaning.but(terms={"excluded": (*one, *other)})
        if one and other and not second.has("HAS_SUBJECTS")
        else None
    )


def with_the_market_placed(tokens: list[Token]) -> list[Token]:
    """Beside a company "the market" is the index only where the two are compared, and not in "the market pays"."""
    if not holds(tokens, "NAMED"):
        return tokens
    compares = ("SIDE", "VERSUS", "than", "AND", "OR", "with", "to", "MINUS", "LESS", "as", "OPEN", "COMMA")
    kept = []
    for before, each, after in zip([NOTHING, *tokens], tokens, [*tokens[1:], NOTHING], strict=False):
        is_compared = before.has(*compares) and not after.has("#spend", "then", "HAS_HINTS", "#supposing")
        is_a_subject = after.has("OWNER", "MOVE", "OPEN") or each.word.endswith(" s")
        kept += [each] if not each.has("MARKET") or is_compared or is_a_subject else []
    return kept
