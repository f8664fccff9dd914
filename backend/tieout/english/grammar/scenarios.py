"""Rules for the assumptions of a scenario. They apply only where the question supposes something."""

from dataclasses import replace

from tieout.domain import catalogue
from tieout.domain.meaning import Amount, Phrase, Test
from tieout.domain.period import Period
from tieout.english.grammar.periods import time_of
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import Token, first_with, holds
from tieout.english.grammar.values import metric_of, number

rules = Rules()


def _term(name: str, value: float | Amount) -> Phrase:
    return Phrase(terms={name: value}, marks=frozenset({"supposing"}), said={name: name})


@rules("from_here")
def from_where_it_stands(_: Token) -> Made:
    return []


@rules("#stock|=close ^#not MOVE|move|change")
def the_price_stays(*_: Token) -> Made:
    return []


@rules(
    "IDLE_ASSUMPTION ^adjustment|adjustments?",
    "LINE ^AND|COMMA ^LINE #always? UNCHANGED|as_reported|as_filed",
    "OPEN ^END_OF ^CLOSE",
    "UNCHANGED? TIME? OWNER? LINE|costs #always? UNCHANGED",
    "same|keep|UNCHANGED|holding #it? TIME? OWNER? LINE UNCHANGED?",
)
def already_so(*tokens: Token | None) -> Made:
    """What is held stays as it is anyway, but it tells which of the other figures may not."""
    found = [each for each in tokens if each]
    years = [each for each in found if each.has("TIME") and any(time.meant(True).year for time in each.meaning.times)]
    held = [f"held {each.meaning.measure or each.word}" for each in found if each.has("LINE|costs")]
    return [*years, *([tagged("LINK", phrase=Phrase().marked(*held))] if held else [])]


@rules("alone|only")
def merely(_: Token) -> Made:
    return []


@rules("LINE ^of|for|at ^NAMED >MOVE|#would|#always|FIGURE|GOES_TO")
def the_line_of_a_company(line: Token, _: Token, named: Token, __: Token) -> Made:
    """The company goes first, so that it does not part the line from what is supposed of it."""
    return [named, line]


@rules("goes_to|go_to|went_to|GOES_TO|get_to|got_to|reaches|reach|hit|hits >^PLAIN|MONEY|MULTIPLE|PERCENT")
def goes_to(*_: Token) -> Made:
    return [tagged("MOVE", phrase=Phrase(steps=frozenset({"move"}))), Token(0, 0, "to", frozenset({"LINK"}))]


@rules("LINE TIME? FUTURE|#would? MOVE ^to ^PERCENT|MONEY|MULTIPLE ^#per_share?")
def moved_to(line: Token, time: Token | None, *rest: Token | None) -> Made:
    """Before the rules for growth, since "falls to 5%" is no rate."""
    level = first_with(rest, "FIGURE")
    return _given(join(line, time) or line.meaning, number(level.figure))


@rules("MOVE ^to >^PERCENT")
def moved_to_a_level_of_no_line(*_: Token) -> Made:
    return tagged("UNKNOWN")


@rules("SUPPOSED")
def idle_in_a_scenario(word: Token) -> Made:
    return [] if word.has("UNKNOWN") else None


@rules("UNTIL")
def as_the_last_year(time: Token) -> Made:
    return replace(time, own_tags=frozenset())


@rules("HAS_TEST")
def doubles_or_halves(verb: Token) -> Made:
    level = verb.meaning.test and verb.meaning.test.other.number
    return _stage(level.value, 0) if level and verb.has("#growth") else None


@rules("PERCENT ^correction|pullback|drawdown|haircut|markdown")
def a_correction(size: Token, _: Token) -> Made:
    return _stage(-size.figure.value, 0)


@rules("MOVE PERCENT ^of #it? LINE")
def so_much_of_a_line(move: Token, size: Token, _: Token, __: Token | None, line: Token) -> Made:
    return [line, move, size] if line.has("=share_count|=shares_outstanding") else None


@rules("LINE TIME? MOVE|#would? PERCENT ^of #it? TIME? LINE", "#spend PERCENT ^of #it? TIME? LINE as|on|in LINE")
def at_a_share_of_another(*tokens: Token | None) -> Made:
    found = [each for each in tokens if each]
    part, whole = [each.meaning for each in found if each.has("LINE")][:: 1 if found[0].has("LINE") else -1]
    size, times = first_with(found, "FIGURE"), [each for each in found if each.has("TIME")]
    part = part.but(measure="dividends_paid") if part.measure == "dividends" else part
    return [*times, _given(part, Phrase(operator="*", parts=(whole, number(size.figure))))]


@rules("UNCHANGED >^PERCENT")
def at_a_constant_rate(*_: Token) -> Made:
    return []


@rules("<LINE ^results")
def what_results(*_: Token) -> Made:
    return []


@rules("TIME? =dividends ^to >^=dividend_yield")
def for_its_dividends_to_yield(time: Token | None, *_: Token) -> Made:
    return [time] if time and time_of(time).meant(True).year else []


@rules(
    "PERCENT ^A_YEAR? ^GROWTH? ^TERMINAL ^GROWTH?",
    "GROWTH|MOVE? ^TERMINAL ^GROWTH? COLON|DEFINES? PERCENT ^GROWTH?",
    "MOVE PERCENT ^A_YEAR? ^TERMINAL",
)
def terminal_growth(*tokens: Token | None) -> Made:
    return _term("terminal", first_with(tokens, "FIGURE").figure.value)


@rules("PERCENT ^DISCOUNT", "DISCOUNT #it|#all|#them? COLON|DEFINES? PERCENT ^A_YEAR?")
def discount_rate(*tokens: Token | None) -> Made:
    return _term("discount", first_with(tokens, "FIGURE").figure.value)


@rules("DISCOUNT|TERMINAL ^at|of? ^PLAIN >^COMMA|STOP|AND|EXCEPT|IDLE_ASSUMPTION|what|DISCOUNT|TERMINAL?")
def a_bare_rate(word: Token, _: Token | None, rate: Token, after: Token | None) -> Made:
    is_a_rate = after and rate.figure.value < 16 and word.word != "terminal value"
    return _term("discount" if word.has("DISCOUNT") else "terminal", rate.figure.value / 100) if is_a_rate else None


@rules("EXIT|TERMINAL #it? COLON|DEFINES? MULTIPLE|PLAIN NTH_YEAR? LINE?", "MULTIPLE ^LINE? ^EXIT|TERMINAL ^multiple?")
def exit_multiple(*tokens: Token | None) -> Made:
    line = next((each.meaning.measure for each in tokens if each and each.has("LINE")), "free_cash_flow")
    return _term("exit", first_with(tokens, "FIGURE").figure.value) if line in ("free_cash_flow", "cash_flow") else None


@rules("ADD|PLUS|MINUS|less|with? MONEY =net_cash|=net_debt", "ADD|PLUS|MINUS|less|with? =net_cash|=net_debt MONEY")
def net_cash_given(*tokens: Token | None) -> Made:
    size = first_with(tokens, "FIGURE").figure
    return _term("net_cash", size.value * (1 if any(each and each.has("=net_cash") for each in tokens) else -1))


@rules("ADD|PLUS|MINUS|less #it? TIME? =net_cash|=net_debt")
def net_cash_as_filed(*_: Token | None) -> Made:
    return Phrase(marks=frozenset({"with_net_cash"}))


@rules("DIVIDED|OVER? SHARES ^outstanding?", "DIVIDED|OVER? PLAIN ^=share_count|=shares_outstanding ^outstanding?")
def shares_given(_: Token | None, count: Token, *__: Token | None) -> Made:
    return _term("shares", count.figure.value)


@rules("taxed ^at ^an|a? ^effective? ^PERCENT ^rate?")
def taxed_at(*tokens: Token | None) -> Made:
    return _given(Phrase(measure="effective_tax_rate"), number(first_with(tokens, "FIGURE").figure))


@rules("<EXIT|TERMINAL|DISCOUNT|PHRASE|COMMA|BREAK|LINK? DIVIDED|OVER TIME? =share_count|=shares_outstanding")
def by_its_shares(*_: Token | None) -> Made:
    return Phrase(steps=frozenset({"per_share"}))


def _stage(rate: float, years: float, is_yearly: bool = False) -> Token:
    marks = frozenset({"supposing", *(["a_year"] if is_yearly else [])})
    return tagged(
        "STAGE", phrase=Phrase(terms={"rates": (rate,), "years": (years,)}, marks=marks, said={"rates": f"{rate:.0%}"})
    )


def _years(token: Token | None) -> float:
    if not token or not token.has("DURATION"):
        return 1 if token else 0
    count, unit = Period(token.meaning.times[0].calendar).length
    return count if unit == "year" else -1


_LASTS = "for|over|in? next|another|first|further? DURATION|NTH_YEAR|next_year|next_fiscal_year?"


@rules(f"PERCENT ^A_YEAR|ADJECTIVE|#each? ^LINE? ^GROWTH|MOVE ^A_YEAR|#each? {_LASTS}")
def a_rate_of_growth(
    rate: Token, each_year: Token | None, line: Token | None, move: Token, *rest: Token | None
) -> Made:
    is_yearly = holds([each_year, *rest], "A_YEAR|ADJECTIVE|#each")
    stage = _stage(rate.figure.value * (move.meaning.sign or 1), _years(rest[-1]), is_yearly)
    return [*filter(None, [line]), stage]


@rules("PERCENT ^premium_to|discount_to|premium|above|below NAMED? OWNER? TIME? OWNER? =close")
def at_a_premium(size: Token, side: Token, named: Token | None, *_: Token | None) -> Made:
    change = replace(size.figure, value=size.figure.value * (-1 if side.has("discount_to|below") else 1))
    return [*filter(None, [named]), _given(Phrase(measure="close"), number(change), "by")]


@rules("MOVE ^NAMED ^OWNER? ^TIME? ^LINE")
def grow_its_line(verb: Token, *named: Token | None) -> Made:
    return [*filter(None, named), verb]


@rules("STARTING|from|VERSUS|over|on TIME? OWNER? =close >^COMMA|STOP|LINK|BREAK?")
def from_the_price(*tokens: Token | None) -> Made:
    is_now = any(each and (each.has("NOW") or each.word.startswith(("current", "last", "latest"))) for each in tokens)
    return Phrase(marks=frozenset({"stock"}), hints=("close",)) if is_now else None


@rules("=target_mean")
def a_target_of_ones_own(_: Token) -> Made:
    return Phrase(measure="close", said={"measure": "price target"})


@rules("#not? #spend? SIDE|HAS_RANK ^than? >^MULTIPLE")
def no_more_than(denial: Token | None, verb: Token | None, *_: Token | None) -> Made:
    """The most that one would pay is the multiple supposed."""
    return [] if verb else None


@rules("multiple MOVE|#always|SIDE? MULTIPLE|PLAIN", "PLAIN ^multiple")
def the_multiple(*tokens: Token | None) -> Made:
    factor = first_with(tokens, "FIGURE")
    return _given(Phrase(measure="pe_ratio"), number(factor.figure))


@rules("PERCENT ^A_YEAR? for|over|x? ^DURATION")
def a_bare_stage(rate: Token, each_year: Token | None, _: Token | None, lasts: Token) -> Made:
    return _stage(rate.figure.value, _years(lasts)) if rate.figure.signed else None


@rules(f"MOVE|GROWTH #it|#them|#supposing? TIME? LINE? TIME? COLON|DEFINES? PERCENT ^A_YEAR|ADJECTIVE|#each? {_LASTS}")
def growing_at(
    move: Token,
    _: Token | None,
    time: Token | None,
    line: Token | None,
    since: Token | None,
    __: Token | None,
    rate: Token,
    *rest: Token | None,
) -> Made:
    size = rate.figure.value * (-1 if move.meaning.sign < 0 and not rate.figure.signed else 1)
    return [*filter(None, [time, line, since]), _stage(size, _years(rest[-1]), bool(rest[0]) or move.has("#cagr"))]


@rules("at ^PERCENT ^A_YEAR for|over? DURATION?")
def at_so_much_a_year(_: Token, rate: Token, *rest: Token | None) -> Made:
    return _stage(rate.figure.value, _years(rest[-1]), is_yearly=True)


@rules("STAGE TIME? ^A_YEAR|#each? for|over|in? next|another|first? DURATION|NTH_YEAR|next_year")
def for_so_long(stage: Token, time: Token | None, *rest: Token | None) -> Made:
    terms = stage.meaning.terms
    if terms["years"] != (0,) or (time and time.has("DURATION")):
        return None
    return [*filter(None, [time]), _stage(terms["rates"][0], _years(rest[-1]))]


@rules(f"STAGE ^COMMA? ^AND? ^then? by|at? PERCENT ^A_YEAR|#each? {_LASTS} ^ORDINAL? ^HAS_TERMS?")
def and_then(stage: Token, *rest: Token | None) -> Made:
    rate, lasts, ordinal, later = rest[4], rest[-3], rest[-2], rest[-1]
    assert rate
    if later and "shift" not in later.meaning.terms:
        return None
    return [stage, _stage(rate.figure.value, _years(lasts) if lasts else 1 if ordinal or later else 0)]


@rules("STAGE ^in? ^ORDINAL")
def in_the_third(stage: Token, *_: Token | None) -> Made:
    return _stage(stage.meaning.terms["rates"][0], 1)


@rules("STAGE ^COMMA? ^AND? ^then? ^STAGE", tags="STAGE")
def stages(first: Token, *rest: Token) -> Made:
    one, other = first.meaning.terms, rest[-1].meaning.terms
    return first.meaning.but(terms={name: (*one[name], *other[name]) for name in ("rates", "years")})


@rules("<NAMED|#it|#stock ^STAGE")
def a_move_of_the_company(_: Token, stage: Token) -> Made:
    return None if stage.has("#unowned") else replace(stage, phrase=stage.meaning.marked("unowned"))


def _given(line: Phrase, value: Phrase, how: str = "=") -> Token:
    """A figure that is set to a value, or is moved by one."""
    return tagged(
        "GIVEN",
        phrase=Phrase(operator="given", parts=(line.but(test=Test(how, value)),), marks=frozenset({"supposing"})),
    )


@rules("BOUGHT? MULTIPLE ^on ^#it|that|this")
def a_multiple_on_it(_: Token | None, factor: Token, *__: Token) -> Made:
    return _given(Phrase(measure="pe_ratio"), number(factor.figure))


@rules("MULTIPLE ^multiple? ^on|to ^NAMED ^OWNER?")
def a_multiple_on(factor: Token, _: Token | None, __: Token, named: Token, ___: Token | None) -> Made:
    return [named, factor]


@rules("MULTIPLE TIME? #it|#them? TIME? LINE ^multiple?")
def at_a_multiple(
    factor: Token, time: Token | None, _: Token | None, later: Token | None, line: Token, __: Token | None
) -> Made:
    if (line.meaning.measure and "_to_" in line.meaning.measure) or line.has("=pe_ratio|=ps_ratio|=pb_ratio"):
        return _given(join(line, time, later) or line.meaning, number(factor.figure))
    return _given(join(line, time, later) or line.meaning, number(factor.figure), "times")


@rules("ADD|MINUS|MOVE POINTS|PERCENT|MONEY ^to|onto|off|from #it|their|NAMED? OWNER? TIME? LINE")
def added_to_a_line(verb: Token, size: Token, link: Token, owner: Token | None, *rest: Token | None) -> Made:
    line = join(*rest[1:])
    if not line or link.has("to|onto") != verb.has("ADD") or line.measure == "close":
        return None
    change = replace(size.figure, value=size.figure.value * (1 if verb.has("ADD") else -1))
    return [*filter(None, [owner]), _given(line, number(change), "by")]


@rules("LINE TIME? MOVE ^by ^PLAIN|SHARES|MULTIPLE")
def moved_by_a_number(line: Token, time: Token | None, move: Token, _: Token, size: Token) -> Made:
    return moved_by(line, time, move, _, size, None) if move.meaning.sign else None


@rules("LINE TIME? MOVE? by? POINTS|PERCENT|MONEY ^higher|lower|more|less|better|worse|bigger|smaller? ^than? ^#it?")
def moved_by(
    line: Token,
    time: Token | None,
    move: Token | None,
    _: Token | None,
    size: Token,
    side: Token | None,
    *__: Token | None,
) -> Made:
    if not (move or side or size.figure.signed):
        return None
    is_down = move.meaning.sign < 0 if move else bool(side and side.meaning.rank in ("lowest", "worse"))
    return _given(
        join(line, time) or line.meaning,
        number(replace(size.figure, value=size.figure.value * (-1 if is_down else 1))),
        "by",
    )


@rules("MONEY ^of ^LINE")
def so_much_of_it(size: Token, _: Token, line: Token) -> Made:
    return [size, line]


@rules(
    "<LINE? MOVE|SIDE|#would? at|to|hit|hits|reaches|trades_at|traded_at|trading_at ^MONEY|PLAIN ^#per_share? >^LINE?"
)
def at_a_price(
    line: Token | None, move: Token | None, __: Token, price: Token, ___: Token | None, after: Token | None
) -> Made:
    metric = catalogue.find(line.meaning.measure or "") if line else None
    if price.has("PLAIN"):  # a bare number is a price only where the stock moves to it
        return (
            _given(Phrase(measure="close"), number(replace(price.figure, unit="money")))
            if move and move.has("MOVE") and not line
            else None
        )
    is_the_lines = after or (line and (not metric or metric.unit in ("money", "price")))
    return None if is_the_lines or price.figure.value > 1e5 else _given(Phrase(measure="close"), number(price.figure))


@rules("=dividend_yield PERCENT on #it? =dividends")
def a_yield_on_its_dividends(line: Token, level: Token, *_: Token | None) -> Made:
    return _given(line.meaning, number(level.figure))


@rules(
    "STARTING? FIGURE ^#per_share? TIME? LINE STARTING? next_year?",
    "STARTING? LINE TIME? MOVE|#always|#would|SIDE? COLON|DEFINES? FIGURE ^#per_share? STARTING? next_year?",
)
def set_to(*tokens: Token | None) -> Made:
    size, line = (first_with(tokens, tag) for tag in ("FIGURE", "LINE"))
    unit = metric.unit if (metric := metric_of(line.meaning)) else "money" if line.has("=dividends|=earnings") else None
    if (size.has("PERCENT") and unit in ("money", "price")) or (size.has("MONEY") and unit in ("fraction", "ratio")):
        return None  # it is of the line on its other side
    if size.has("POINTS") or (size.has("COUNT") and unit in ("money", "price")):
        return None
    if size.has("half|twice"):  # "were half" is of what it is
        return _given(line.meaning, number(Amount(size.figure.value - 1, "percent")), "by")
    return _given(
        join(line, *(each for each in tokens if each and each.has("TIME"))) or line.meaning, number(size.figure)
    )


@rules("earn|earns|earning|earned|made|makes MONEY ^#per_share? next_year?")
def earns_a_share(_: Token, size: Token, *__: Token | None) -> Made:
    return _given(Phrase(measure="eps_diluted" if size.figure.value < 1e4 else "net_income"), number(size.figure))


@rules("#it #would? PERCENT")
def set_to_a_rate(_: Token, __: Token | None, level: Token) -> Made:
    """ "Suppose it had been 25%" is of the figure that was asked about before."""
    return _given(Phrase(), number(level.figure))


@rules("trades_at|traded_at|trade_at|trading_at|at|to|valued|#spend MULTIPLE ^multiple?")
def trades_at(_: Token, factor: Token, __: Token | None) -> Made:
    return _given(Phrase(measure="pe_ratio"), number(factor.figure))


@rules(
    "had|at|traded_at|trade_at|trades_at|with|matched|applying|apply ^SUBJECT ^OWNER ^TIME? ^LINE",
    "<#supposing|SUBJECT same|the_same LINE as ^SUBJECT ^OWNER?",
)
def at_anothers(*tokens: Token | None) -> Made:
    found = [each for each in tokens[1:] if each]
    line, subject = (first_with(found, tag) for tag in ("LINE", "SUBJECT"))
    theirs = join(line, subject, *(each for each in found if each.has("TIME")))
    return _given(line.meaning, theirs) if theirs else None


@rules("EXIT >GIVEN")
def an_exit_at_a_price(*_: Token) -> Made:
    return []


@rules("GOAL >HAS_HINTS")
def has_to_trade_at(*_: Token) -> Made:
    return []


@rules("UNCHANGED", "after|until")
def as_it_is(_: Token) -> Made:
    """Whatever is not supposed stays as it is."""
    return []


@rules("STARTING", "NTH_YEAR", "off", "CASE", "bear_case|bull_case")
def as_the_base(_: Token) -> Made:
    return []
