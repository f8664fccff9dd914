"""Rules for a measure's own words, which bind more tightly than anything else: its growth, its rank, a list of them."""

from dataclasses import replace

from tieout.domain import catalogue
from tieout.domain.meaning import Amount, Phrase
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import Token, holds
from tieout.english.grammar.values import MOVES, listed, metric_of
from tieout.english.points import COUNTS

_A_PART = "share|portion|proportion|fraction|part|chunk|slice|percent|percentage"
rules = Rules()


@rules("<PHRASE|FIGURE? ^MOVE")
def a_verb_of_moving(_: Token | None, verb: Token) -> Made:
    return None if verb.has("#verb", "GROWTH") else replace(verb, phrase=verb.meaning.marked("verb"))


@rules("<#opening ^COMMA? ^OVER|DIVIDED ^COUNT|PLAIN")
def over_two(*tokens: Token | None) -> Made:
    return [] if tokens[-1] and tokens[-1].figure.value == 2 else None


@rules("#all >^DIVIDED|OVER|SLASH")
def all_over(_: Token, __: Token) -> Made:
    return []


@rules("<LINE ^COMMA ^AND? ^then? ^add|adding >#it? >LINE")
def then_add(*_: Token | None) -> Made:
    """In a recipe: "take R&D, add capex, and divide by revenue"."""
    return [tagged("PLUS")]


@rules("COMMA|AND|then ^AND|then? ^then? >^PLUS|MINUS|DIVIDED")
def a_step_of_a_recipe(first: Token, *rest: Token | None) -> Made:
    return [tagged("COMMA")] if not first.has("COMMA") or any(rest[:2]) else None


@rules("<GROWTH|#gap ^between_them")
def between_the_two(*_: Token) -> Made:
    return Phrase(marks=frozenset({"them"}))


@rules("how_many ^more|fewer|less ^dollars")
def how_many_more_dollars(_: Token, rank: Token, __: Token) -> Made:
    return [tagged(phrase=Phrase(marks=frozenset({"how_much", "dollars"}))), rank]


@rules(
    "did|does|done|do|perform|performed|performs|fared ^HAS_RANK >^on|by|at?",
    "HAS_RANK ^TIME? ^performer|performers|performing >^on|by|at?",
)
def the_best_performer(*tokens: Token | None) -> Made:
    """It is ranked by its return, whatever else is asked of it."""
    found = [each for each in tokens[:-1] if each and each.phrase]
    is_by_return = not tokens[-1] and any(each.meaning.rank in ("better", "worse") or each.has("top") for each in found)
    return join(*found, Phrase(measure="return")) if is_by_return else None


@rules("from? HAS_RANK ^LINE ^to ^HAS_RANK")
def from_the_highest_to_the_lowest(_: Token | None, first: Token, line: Token, __: Token, last: Token) -> Made:
    is_an_order = first.meaning.rank != last.meaning.rank and not last.has("VALUE")
    return (
        [line, tagged(phrase=Phrase(terms={"order": str(first.meaning.rank)}).marked("sorted"))]
        if is_an_order
        else None
    )


@rules("LINE ^HYPHEN? ^intensive|intensity")
def so_intensive(line: Token, *_: Token | None) -> Made:
    return Phrase(operator="share", parts=(line.meaning, Phrase(measure="revenue")))


@rules("better_investment|better_buy|worse_investment ^than")
def a_better_investment(word: Token, than: Token) -> Made:
    return [replace(word, phrase=Phrase(rank=word.word.split()[0], hints=("return",), views=word.meaning.views)), than]


@rules("HAS_RANK ^=high|=low")
def the_highest_high(rank: Token, end: Token) -> Made:
    """It is of the day's own range, and not of closes."""
    return (
        Phrase(measure=f"intraday_{end.word}")
        if (rank.word, end.word) in (("highest", "high"), ("lowest", "low"))
        else None
    )


@rules("ADD >^LINE")
def added_debt(word: Token, _: Token) -> Made:
    return (
        tagged("MOVE", phrase=Phrase(steps=frozenset({"move"}), sign=1, marks=frozenset({"verb"})))
        if word.has("added")
        else None
    )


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


@rules("what|which ^SHARE", "PORTION|how_much|how_many ^of", "how_many ^SHARE", tags="PORTION_OF")
def what_share_of(*_: Token) -> Made:
    return tagged()


@rules("what ^PERCENT_WORD", "PORTION")
def what_percentage(*_: Token) -> Made:
    return Phrase(marks=frozenset({"percent", "portion"}))


@rules("per ^MONEY ^of|in")
def per_hundred_dollars(_: Token, amount: Token, __: Token) -> Made:
    return tagged({1: "DIVIDED", 100: "SHARE"}.get(int(amount.figure.value), "UNKNOWN"))


@rules("#stock ^outstanding|out >^of?")
def shares_outstanding(_: Token, word: Token, of: Token | None) -> Made:
    return None if of and word.has("out") else Phrase(measure="shares_outstanding")


@rules("without|but_not #it|#them? TIME? LINE")
def without_a_figure(word: Token, _: Token | None, time: Token | None, line: Token) -> Made:
    denied = replace(line, phrase=line.meaning.marked("not"))
    return [replace(word, word="and", own_tags=frozenset({"AND", "BREAK"})), *filter(None, [time]), denied]


@rules("<SIDE|than|of PERCENT|half ^of #it|their? TIME|#then? LINE")
def so_much_of_a_whole(_: Token, size: Token, __: Token, ___: Token | None, time: Token | None, whole: Token) -> Made:
    out_of = join(time, Phrase(terms={"out_of": whole.meaning.measure or ""}))
    level = replace(size, amount=Amount(size.figure.value, "percent"))
    return [level, tagged(phrase=out_of)] if whole.meaning.measure and not _.has("of") else None


@rules("=margin ^on ^that|#it|this", "what ^=margin ^is|was ^that|this")
def the_margin_on_that(*_: Token) -> Made:
    return Phrase(operator="share", parts=(Phrase(marks=frozenset({"previous"})), Phrase(measure="revenue")))


@rules("#ratio|quotient ^of LINE ^AND LINE")
def the_quotient_of(word: Token, _: Token, top: Token, __: Token, bottom: Token) -> Made:
    quotient = Phrase(operator="/", parts=(top.meaning, bottom.meaning))
    return quotient.marked("bracketed") if word.has("quotient") else None


@rules("<AND|#continuing ^on ^LINE >^STOP?")
def and_on_another(_: Token, __: Token, line: Token, stop: Token | None) -> Made:
    return (
        line.meaning.marked("on") if stop and line.has("=revenue|=equity|=earnings|=free_cash_flow|=ebitda") else None
    )


@rules("=return|returned|hand|handed|give|gave ^HAS_RANK? ^to? ^shareholders|stockholders|investors")
def returned_to_shareholders(verb: Token, rank: Token | None, *_: Token | None) -> Made:
    return join(Phrase(measure="shareholder_returns"), rank) if rank else None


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


@rules(f"HAS_RANK ^{_A_PART}? ^of|SHARE #them|#it? LINE #spend|back? into|on|to|in|for|#spend LINE")
def more_of_its_sales(rank: Token, _: Token | None, __: Token, ___: Token | None, whole: Token, *rest: Token) -> Made:
    return join(rank, Phrase(operator="share", parts=(rest[-1].meaning, whole.meaning)))


@rules(f"LINE #spend? HAS_RANK ^{_A_PART} ^of #it|#them? LINE")
def a_bigger_share_of(part: Token, _: Token | None, rank: Token, *rest: Token) -> Made:
    return Phrase(
        operator="share", parts=(part.meaning, rest[-1].meaning), rank=rank.meaning.rank, said=rank.meaning.said
    )


@rules("#mean|#median|RANK ^AND ^=close_variance|=price_range|=low|=high")
def two_statistics_of_prices(first: Token, _: Token, second: Token) -> Made:
    own = {"mean": "average_close", "median": "median_close"}.get(
        next(iter(first.meaning.steps), ""), "high" if first.meaning.rank == "highest" else "low"
    )
    return listed(Phrase(measure=own), second.meaning)


@rules("#ever ^out|#it? LINE|=high|=low")
def hit_a_new_high(_: Token, owner: Token | None, line: Token) -> Made:
    metric = metric_of(line.meaning)
    return line if metric and (metric.plural or (owner and line.has("=high", "=low"))) else None


@rules("LINE? CROSS SIDE? #it|their? LINE")
def one_average_crossed_another(
    fast: Token | None, _: Token, side: Token | None, __: Token | None, slow: Token
) -> Made:
    averages = [each.meaning for each in (fast, slow) if each and not each.has("=close")]
    if not all((metric := metric_of(each)) and metric.family == "sma" for each in averages):
        return None
    ways = {">": ["upward_cross"], "<": ["downward_cross"]}.get(
        str(side and side.meaning.terms["side"]), ["upward_cross", "downward_cross"]
    )
    return Phrase(operator="list", parts=(*(Phrase(measure=each) for each in ways), *averages))


@rules("CROSS ^SIDE? >^FIGURE", tags="SIDE")
def crossed_a_level(_: Token, side: Token | None, __: Token) -> Made:
    return Phrase(terms={"side": side.meaning.terms["side"] if side else ">="}, marks=frozenset({"ever"}))


@rules("DISTANCE >=death_cross|=golden_cross")
def near_a_cross(*_: Token) -> Made:
    return []


@rules("MULTIPLE ^=volume_spike")
def so_many_times_its_volume(factor: Token, volume: Token) -> Made:
    return volume.meaning.but(terms={"factor": factor.figure.value})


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


@rules("<#how_much ^=cash >NAMED|#it >#spend")
def how_much_cash_it_paid(*_: Token) -> Made:
    return Phrase(marks=frozenset({"spend"}), said={"spend": "cash"})


@rules("<at|on|using|into TIME? ^OWNER? ^=close >^STOP|COMMA?")
def at_todays_price(_: Token, time: Token | None, __: Token | None, price: Token, ___: Token | None) -> Made:
    """It only says that a yield or a multiple is wanted as of now."""
    is_now = (time and time.has("NOW")) or price.word.startswith(("current", "latest"))
    return Phrase(hints=("close",), marks=frozenset({"present"})) if is_now else None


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


@rules("=high|=low ^LINE|HAS_UNIT", "=high|=low ^TIME >^LINE")
def a_peak_of(end: Token, other: Token, *_: Token) -> Made:
    """In "peak margin" and "the bottom quarter" the word ranks."""
    if other.has("=low", "=high", "=volume", "=open"):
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
    if count.figure.value not in range(1, 201) or rank.has("LESS", "more", "higher", "lower"):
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


@rules("HAS_RANK ^=dividends|#growth? ^=margin|=earnings? ^HAS_UNIT >^PHRASE|LINK|COMMA|STOP?")
def the_best_year(rank: Token, _: Token | None, __: Token | None, unit: Token, ___: Token | None) -> Made:
    return None if _ or __ or unit.has("#each") else (join(rank, unit) or Phrase()).marked("picks_time")


@rules("<in|during|for #it|SUBJECT? OWNER? ^HAS_RANK ^LINE ^HYPHEN? ^GROWTH? ^UNIT")
def in_its_peak_year(_: Token, owner: Token | None, __: Token | None, *rest: Token | None) -> Made:
    whole = None if holds(filter(None, rest[-1:]), "ADJECTIVE|#each") else join(owner, *rest)
    return tagged("OPENS", phrase=whole.marked("picks_time", "relative")) if whole else None


@rules("HAS_RANK ^LINE ^HYPHEN? ^GROWTH? ^UNIT >^TIME|LINK|COMMA|STOP?")
def its_fastest_growth_year(*tokens: Token | None) -> Made:
    unit, whole = tokens[-2], join(*tokens[:-1])
    return whole.marked("picks_time") if whole and unit and unit.has("year|quarter|yr|qtr") else None


@rules("=eps_surprise ^on|for|in? ^=revenue", "=revenue ^=eps_surprise")
def a_surprise_in_revenue(*_: Token | None) -> Made:
    return Phrase(views=("earnings",), terms={"refuse": "revenue_estimates"})


@rules(
    "#which|what ^TIME? ^UNIT", "TIME? ^UNIT ^in? ^#when|#which|where|that", "UNIT TIME ^in? ^#when|#which|where|that"
)
def which_year(*tokens: Token | None) -> Made:
    if any(each and each.has("ADJECTIVE") for each in tokens):
        return None
    whole = join(*(each for each in tokens if each and each.has("TIME", "UNIT")))
    is_relative = len(tokens) == 4 or any(each and each.has("#whichever") for each in tokens)
    return tagged("OPENS", phrase=whole.marked("picks_time", "relative" if is_relative else "which")) if whole else None


@rules("<since|on|from|in|for|during ^UNIT >^SUBJECT|#it|LINE")
def the_day_it_peaked(_: Token, unit: Token, __: Token) -> Made:
    return (
        None
        if unit.has("ADJECTIVE", "#each", "OPENS")
        else tagged("OPENS", phrase=unit.meaning.marked("picks_time", "relative"))
    )


@rules("<in|during|for ^UNIT ^of|with >#it|SUBJECT? >OWNER? >HAS_RANK", tags="OPENS")
def the_year_of_its_worst(_: Token, unit: Token, *__: Token) -> Made:
    return None if unit.has("ADJECTIVE|#each") else unit.meaning.marked("picks_time", "relative")


@rules("on_the_day >^SUBJECT|#it", tags="OPENS")
def on_the_day_that(*_: Token) -> Made:
    return Phrase(unit="day", marks=frozenset({"picks_time", "relative"}))


@rules(
    "GROWTH ^in|of ^TIME? ^ADJECTIVE? ^LINE",
    "LINE ^TIME? ^ADJECTIVE|#yearly|#sequential|PERCENT_WORD? ^PERCENT_WORD? ^GROWTH",
    tags="MODIFIED",
)
def growth_of(*tokens: Token | None) -> Made:
    return join(*tokens)


@rules("LINE ^HYPHEN? ^#per_share", tags="MODIFIED")
def per_share(line: Token, _: Token, step: Token) -> Made:
    return join(line, step)


@rules("MODIFIED ^GROWTH", tags="MODIFIED")
def growth_per_share(line: Token, step: Token) -> Made:
    return None if line.meaning.steps & MOVES else join(line, step)


@rules("LINE ^OPEN ^LINE ^CLOSE", "LINE ^COMMA ^LINE ^COMMA")
def named_twice(first: Token, _: Token, second: Token, after: Token) -> Made:
    """As in "cost of goods sold (COGS)" and "profit (net income)"."""
    is_vague = first.word in (
        "profit",
        "profits",
        "earnings",
        "return",
        "debt",
        "margin",
        "dividends",
        "cash",
        "cash flow",
        "price",
        "risk",
    )
    is_the_same = first.meaning == second.meaning or (is_vague and after.has("CLOSE"))
    return [second, *([] if after.has("CLOSE") else [after])] if is_the_same else None


@rules(
    "LINE|MODIFIED ^COMMA? ^AND|OR|VERSUS? ^#it|their? ^LINE|MODIFIED", "LINE ^COMMA? ^OR ^on|in ^LINE", tags="MODIFIED"
)
def measures(first: Token, comma: Token | None, link: Token | None, _: Token | None, second: Token) -> Made:
    if second.start - first.end > 16:
        return None  # "..., and tell me its ..." begins another request
    if link and link.word in ("relative to", "in relation to"):
        return Phrase(operator="/", parts=(first.meaning, second.meaning))
    if not (comma or link) or (comma and comma.has("COLON", "DASH")) or first.has("GIVEN") or second.has("GIVEN"):
        return None
    whole = listed(first.meaning, second.meaning)
    return whole.marked("versus") if link and link.has("VERSUS") else whole


@rules("LINE ^LINE ^LINE", tags="MODIFIED")
def measures_in_a_row(first: Token, second: Token, third: Token) -> Made:
    """Three are a hurried list. Two may be one name that is not known, such as "cash taxes"."""
    return None if first.meaning.operator == "list" else listed(listed(first.meaning, second.meaning), third.meaning)
