"""Rules for companies, lists of them, and those that are left out."""

from dataclasses import replace

from tieout.domain.meaning import Phrase
from tieout.english import directory
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import NOTHING, Token, first_with, holds

rules = Rules()


@rules("PEERS ^UNKNOWN? ^CLASSES|CLASS ^sector|#many?", "<#it|SIDE|VERSUS ^UNKNOWN ^PEERS", tags="PEERS")
def rivals_of_a_kind(*tokens: Token | None) -> Made:
    return first_with(tokens, "PEERS").meaning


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
    if noun and noun.has("investors|shareholders|holders"):
        return None
    if noun and noun.has("HAS_VIEWS") and not noun.has("#comps|holdings"):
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
    subject, venue = (first_with(tokens, tag) for tag in ("SUBJECT", "VENUE"))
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


@rules("SWAP SUBJECT for|with|to|by SUBJECT")
def swapped(verb: Token, old: Token, link: Token, new: Token) -> Made:
    old, new = (new, old) if verb.has("substitute") and link.has("for") else (old, new)
    return new.meaning.but(terms={"excluded": old.meaning.subjects}).marked("add")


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
    if first.meaning.subjects == ("@symbols",) and not link:
        return second  # "the universe A, B and C"
    marks = first.meaning.marks | second.meaning.marks
    marks |= {"versus"} if link and link.has("VERSUS|to|with") else {"either"} if link and link.has("OR") else set()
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
    if word.has("drop|dropped|sold") and (before or subject.start - word.end > 1):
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
        is_compared = before.has(*compares) and not after.has("#spend|then|HAS_HINTS|#supposing")
        is_a_subject = after.has("OWNER|MOVE|OPEN") or each.word.endswith(" s")
        kept += [each] if not each.has("MARKET") or is_compared or is_a_subject else []
    return kept
