"""Rules for a measure's own words, which bind more tightly than anything else."""

from dataclasses import replace

from tieout.domain.meaning import Phrase
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import Token
from tieout.english.grammar.values import listed, metric_of

rules = Rules()


@rules("<PHRASE|FIGURE? ^MOVE")
def a_verb_of_moving(_: Token | None, verb: Token) -> Made:
    return None if verb.has("#verb|GROWTH") else replace(verb, phrase=verb.meaning.marked("verb"))


@rules("<#opening ^COMMA? ^OVER|DIVIDED ^COUNT|PLAIN")
def over_two(*tokens: Token | None) -> Made:
    return [] if tokens[-1] and tokens[-1].figure.value == 2 else None


@rules("#all >^DIVIDED|OVER|SLASH")
def all_over(_: Token, __: Token) -> Made:
    return []


@rules("<=dupont <for|on? <NAMED|#it? <OWNER? <TIME? =return_on_equity")
def what_dupont_is_of(*_: Token | None) -> Made:
    return []


@rules("=eps_diluted|=earnings ^=eps_surprise")
def eps_against_the_consensus(line: Token, surprise: Token) -> Made:
    return join(line.meaning.but(measure=None), surprise)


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


@rules("from? HAS_RANK ^TIME? ^LINE ^to ^HAS_RANK")
def from_the_highest_to_the_lowest(
    _: Token | None, first: Token, time: Token | None, line: Token, __: Token, last: Token
) -> Made:
    is_an_order = first.meaning.rank != last.meaning.rank and not last.has("VALUE")
    return (
        [*filter(None, [time]), line, tagged(phrase=Phrase(terms={"order": str(first.meaning.rank)}).marked("sorted"))]
        if is_an_order
        else None
    )


@rules("from ^HAS_RANK ^to ^HAS_RANK ^LINE?")
def from_one_end_to_the_other(_: Token, first: Token, __: Token, last: Token, line: Token | None) -> Made:
    """As in "from calmest to most volatile"."""
    if {first.meaning.rank, last.meaning.rank} not in ({"highest", "lowest"}, {"cheap", "dear"}):
        return None
    order = first.meaning.but(rank=None, terms={"order": str(first.meaning.rank)}).marked("sorted")
    return [*filter(None, [line]), tagged(phrase=order)]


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


@rules("#stock ^outstanding|out >^of?")
def shares_outstanding(_: Token, word: Token, of: Token | None) -> Made:
    return None if of and word.has("out") else Phrase(measure="shares_outstanding")


@rules("without|but_not #it|#them? TIME? LINE")
def without_a_figure(word: Token, _: Token | None, time: Token | None, line: Token) -> Made:
    denied = replace(line, phrase=line.meaning.marked("not"))
    return [replace(word, word="and", own_tags=frozenset({"AND", "BREAK"})), *filter(None, [time]), denied]


@rules("<AND|#continuing ^on ^LINE >^STOP?", "on ^LINE >^#correcting")
def and_on_another(*tokens: Token | None) -> Made:
    line, end = tokens[-2:]
    is_a_base = line and line.has("=revenue|=equity|=earnings|=free_cash_flow|=ebitda")
    return line.meaning.marked("on") if line and end and is_a_base else None


@rules("<OWNER|#it <^LINE <^be? ^in ^DURATION >^MOVE|SIDE|HAS_RANK?", "<VALUE <^in ^DURATION >^at")
def in_so_many_years(*tokens: Token | None) -> Made:
    """ "Its EPS in 5 years" may lie ahead, and no assumption has taken it."""
    return None if tokens[-1] and not tokens[-1].has("at") else tagged("VAGUE")


@rules("=return|returned|hand|handed|give|gave ^HAS_RANK? ^to? ^shareholders|stockholders|investors")
def returned_to_shareholders(verb: Token, rank: Token | None, *_: Token | None) -> Made:
    return join(Phrase(measure="shareholder_returns"), rank) if rank else None


@rules("#mean|#median|RANK ^AND ^=close_variance|=price_range|=low|=high")
def two_statistics_of_prices(first: Token, _: Token, second: Token) -> Made:
    own = {"mean": "average_close", "median": "median_close"}.get(
        next(iter(first.meaning.steps), ""), "high" if first.meaning.rank == "highest" else "low"
    )
    return listed(Phrase(measure=own), second.meaning)


@rules("#ever ^out|#it? LINE|=high|=low")
def hit_a_new_high(_: Token, owner: Token | None, line: Token) -> Made:
    metric = metric_of(line.meaning)
    return line if metric and (metric.plural or (owner and line.has("=high|=low"))) else None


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


@rules("#growth ^=volume_spike")
def triple_its_volume(factor: Token, volume: Token) -> Made:
    test = factor.meaning.test
    rise = test and test.other.number
    return volume.meaning.but(terms={"factor": rise.value + 1}) if rise else None


@rules("=next_report_date #it|their? TIME? =earnings")
def the_date_of_its_next_earnings(date: Token, *_: Token | None) -> Made:
    return date if date.word == "set a date for" else None


@rules("<#how_much ^=cash >NAMED|#it >#spend")
def how_much_cash_it_paid(*_: Token) -> Made:
    return Phrase(marks=frozenset({"spend"}), said={"spend": "cash"})


@rules("<at|on|using|into TIME? ^OWNER? ^=close >^STOP|COMMA?")
def at_todays_price(_: Token, time: Token | None, __: Token | None, price: Token, ___: Token | None) -> Made:
    """It only says that a yield or a multiple is wanted as of now."""
    is_now = (time and time.has("NOW")) or price.word.startswith(("current", "latest"))
    return Phrase(hints=("close",), marks=frozenset({"present"})) if is_now else None


@rules("=annualized_volatility ^of >NAMED? >OWNER? >LINE")
def the_deviation_of_a_line(*tokens: Token | None) -> Made:
    metric = metric_of(line.meaning) if (line := tokens[-1]) else None
    return tagged("UNKNOWN") if metric and metric.is_filed else None


@rules("=eps_surprise ^on|for|in? ^=revenue", "=revenue ^=eps_surprise")
def a_surprise_in_revenue(*_: Token | None) -> Made:
    return Phrase(views=("earnings",), terms={"refuse": "revenue_estimates"})


@rules("#contributes ^HAS_RANK >^STOP|COMMA|TIME|over|in?", "#contributes ^the ^HAS_RANK >^STOP|COMMA|TIME|over|in?")
def contributed_the_most(*tokens: Token | None) -> Made:
    rank = tokens[-2]
    return None if not rank or rank.has("VALUE") else join(rank, Phrase(measure="return_contribution"))


@rules("<#how_much|#portion <NAMED|#it =drawdown_recovery_date", tags="MOVE")
def recovered_so_much(*_: Token) -> Made:
    return Phrase(steps=frozenset({"move"}), sign=1, marks=frozenset({"verb"}))


@rules("=drawdown_recovery_date from #it? TIME? =max_drawdown|crash|selloff|slump")
def recovered_from_a_fall(verb: Token, _: Token, __: Token | None, time: Token | None, ___: Token) -> Made:
    return join(verb, time)


@rules("=macd CROSS bullish|bearish|up|down?")
def the_macd_crossed(line: Token, *_: Token | None) -> Made:
    """Its line, its signal and their gap tell which is on top."""
    return line
