"""Rules for ranks: so many of the best, and the period that a rank picks."""

from dataclasses import replace

from tieout.domain.meaning import Amount, Phrase
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import Token, holds
from tieout.english.points import COUNTS

rules = Rules()


@rules("=high|=low ^LINE|HAS_UNIT", "=high|=low ^TIME >^LINE")
def a_peak_of(end: Token, other: Token, *_: Token) -> Made:
    """In "peak margin" and "the bottom quarter" the word ranks."""
    if other.has("=low|=high|=volume|=open"):
        return None
    if other.has("=close"):
        return end
    return [replace(end, word="", phrase=Phrase(rank="highest" if end.has("=high") else "lowest")), other]


@rules("LINE ^=high|=low")
def peaked(line: Token, end: Token) -> Made:
    return end if line.has("=close") else join(line, Phrase(rank="highest" if end.has("=high") else "lowest"))


@rules("the_two|the_three|the_four|the_five >^HAS_RANK")
def the_two_best(count: Token, _: Token) -> Made:
    return Token(0, 0, "", frozenset({"COUNT"}), amount=Amount(COUNTS[count.word.split()[-1]]))


@rules("top|bottom|HAS_RANK ^COUNT|PLAIN", "COUNT|PLAIN ^HAS_RANK|=best_day|=worst_day")
def so_many_of_the_best(first: Token, second: Token) -> Made:
    count, rank = (first, second) if first.amount else (second, first)
    if count.figure.value not in range(1, 201) or rank.has("LESS|more|higher|lower"):
        return None
    ranked = Phrase(rank="lowest") if rank.has("bottom") else rank.meaning
    return ranked.but(terms=ranked.terms | {"count": count.figure.value})


@rules("#which ^COUNT >^PHRASE|of")
def which_two(which: Token, count: Token, _: Token) -> Made:
    return which.meaning.but(terms={"count": count.figure.value})


@rules("ORDINAL ^HYPHEN? ^HAS_RANK|=best_day|=worst_day")
def second_best(place: Token, _: Token, rank: Token) -> Made:
    return join(place, rank)


@rules("HAS_RANK ^=max_drawdown|=best_day|=worst_day|=high|=low >^COMMA|STOP|LINK|TIME|BREAK|SUBJECT?")
def the_worst_drawdown(rank: Token, line: Token, _: Token | None) -> Made:
    """The word may only repeat the measure, which the planner can tell once it knows how many companies there are."""
    return (
        (join(rank, line) or Phrase()).marked("idle_rank")
        if rank.meaning.rank in ("highest", "worse") and not rank.word.endswith("er") and rank.word != "worse"
        else None
    )


@rules("<in|during|for #it|their ^HAS_RANK ^UNIT", tags="OPENS")
def in_its_most_profitable_year(_: Token, owner: Token, rank: Token, unit: Token) -> Made:
    """The word ranks by a measure of its own, and not by the one that is asked for."""
    whole = join(owner, rank, unit) if set(rank.meaning.hints) - {"market_cap"} else None
    return whole and whole.marked("picks_time", "relative")


@rules("HAS_RANK ^=dividends|#growth? ^=margin|=earnings? ^HAS_UNIT >^PHRASE|LINK|COMMA|STOP?")
def the_best_year(rank: Token, _: Token | None, __: Token | None, unit: Token, ___: Token | None) -> Made:
    return None if _ or __ or unit.has("#each") else (join(rank, unit) or Phrase()).marked("picks_time")


@rules("<in|during|for #it|SUBJECT? OWNER? ^HAS_RANK ^LINE ^HYPHEN? ^GROWTH? ^UNIT")
def in_its_peak_year(_: Token, owner: Token | None, __: Token | None, *rest: Token | None) -> Made:
    whole = None if holds(rest[-1:], "ADJECTIVE|#each") else join(owner, *rest)
    return tagged("OPENS", phrase=whole.marked("picks_time", "relative")) if whole else None


@rules("HAS_RANK ^HYPHEN? ^LINE ^HYPHEN? ^GROWTH? ^UNIT >^TIME|LINK|COMMA|STOP?")
def its_fastest_growth_year(*tokens: Token | None) -> Made:
    unit, whole = tokens[-2], join(*tokens[:-1])
    return whole.marked("picks_time") if whole and unit and unit.has("year|quarter|yr|qtr") else None


@rules(
    "#which|what ^TIME? ^UNIT", "TIME? ^UNIT ^in? ^#when|#which|where|that", "UNIT TIME ^in? ^#when|#which|where|that"
)
def which_year(*tokens: Token | None) -> Made:
    if any(each and each.has("ADJECTIVE") for each in tokens):
        return None
    whole = join(*(each for each in tokens if each and each.has("TIME|UNIT")))
    is_relative = len(tokens) == 4 or any(each and each.has("#whichever") for each in tokens)
    return tagged("OPENS", phrase=whole.marked("picks_time", "relative" if is_relative else "which")) if whole else None


@rules("<since|on|from|in|for|during ^UNIT >^SUBJECT|#it|LINE")
def the_day_it_peaked(_: Token, unit: Token, __: Token) -> Made:
    return (
        None
        if unit.has("ADJECTIVE|#each|OPENS")
        else tagged("OPENS", phrase=unit.meaning.marked("picks_time", "relative"))
    )


@rules("<in|during|for ^UNIT ^of|with >#it|SUBJECT? >OWNER? >HAS_RANK", tags="OPENS")
def the_year_of_its_worst(_: Token, unit: Token, *__: Token) -> Made:
    return None if unit.has("ADJECTIVE|#each") else unit.meaning.marked("picks_time", "relative")


@rules("on_the_day >^SUBJECT|#it", tags="OPENS")
def on_the_day_that(*_: Token) -> Made:
    return Phrase(unit="day", marks=frozenset({"picks_time", "relative"}))
