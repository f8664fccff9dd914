"""Rules for words that point to another figure or company, or correct one: "the latter", "not that", "add it"."""

from tieout.domain.meaning import Phrase
from tieout.english.grammar.rules import Made, Rules, tagged
from tieout.english.grammar.tokens import Token, first_with

_A_FIGURE = "ORDINAL|latter|first|former|#it|that|LINE"
rules = Rules()


@rules("take|taking|pull|pulling ^LINE >^out|off")
def taken_out(_: Token, line: Token, __: Token) -> Made:
    return [tagged("STRIP"), line]


@rules("MOVE ^#it|that|this ^off|out|from >NAMED|VALUE")
def takes_it_off(*_: Token) -> Made:
    """In "knock it off free cash flow" nothing moves, and what is taken off stands elsewhere."""
    return tagged("UNKNOWN")


@rules("that >^VALUE|GROWTH >^for >NAMED")
def that_figure_for_another(*_: Token) -> Made:
    return Phrase(marks=frozenset({"continuing"}))


@rules("<=cash ^COMMA|OPEN? ^EXCEPT =short_term_investments ^AND? ^=short_term_investments? ^CLOSE?")
def cash_alone(*_: Token | None) -> Made:
    return []


@rules("<=total_assets|=current_assets|=equity ^excluding|ex|without >^=goodwill|=inventory|=intangible_assets|=cash")
def less_one_of_its_parts(*_: Token) -> Made:
    return tagged("MINUS")


@rules("<#yearly|#sequential ^COMMA? ^not ^#yearly|#sequential")
def not_that_comparison(*_: Token | None) -> Made:
    return []


@rules("not ^#per_share")
def not_per_share(*_: Token) -> Made:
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


@rules("wrong ^CLASS|UNKNOWN|THING|#stock|ticker")
def the_wrong_one(*_: Token) -> Made:
    return Phrase(marks=frozenset({"continuing", "correcting"}))


@rules(f"subtract|take_away|deduct {_A_FIGURE} ^from {_A_FIGURE}")
def one_from_another(_: Token, part: Token, __: Token, whole: Token) -> Made:
    return [whole, tagged("MINUS"), part]


@rules("<HAS_RANK ^one|spender >^OWNER", "runner_up >^OWNER")
def the_higher_ones(*_: Token) -> Made:
    """What it was ranked by stands in another clause, and is not the measure that follows."""
    return tagged("UNKNOWN")


@rules("<OPEN|COMMA ^using >LINE")
def its_inputs(*_: Token) -> Made:
    return Phrase(marks=frozenset({"using"}))


@rules("not ^LINE ^COMMA >^LINE")
def not_this_but_that(*_: Token) -> Made:
    return Phrase(marks=frozenset({"correcting"}))


@rules("<#correcting|LINE|COMMA ^COMMA? ^not ^LINE|TIME >^STOP|COMMA?")
def not_that_measure(before: Token, *_: Token | None) -> Made:
    """ "Return on equity, not assets" names what is not wanted."""
    return tagged("LINK", phrase=Phrase(marks=frozenset({"correcting"}))) if before.has("LINE|COMMA") else None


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
    word = first_with(tokens, "ORDINAL|latter|first|former")
    which = "latter" if word.has("second|latter") else "former" if word.has("first|former") else None
    return Phrase(measure=which, marks=frozenset({"previous"})) if which else None


@rules("ADD #it|#them? LINE to|onto|on ^that|this|#it|top")
def added_to_that(_: Token, __: Token | None, line: Token, *___: Token) -> Made:
    return [tagged("PLUS"), line]


@rules("operating ^COMMA? ^=outside_flows")
def flows_by_activity(*_: Token | None) -> Made:
    flows = ("operating_cash_flow", "investing_cash_flow", "financing_cash_flow")
    return Phrase(operator="list", parts=tuple(Phrase(measure=each) for each in flows))
