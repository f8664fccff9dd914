"""Rules for the user's own figures: sums and holdings, and the assumptions of a scenario."""

from dataclasses import replace

from tieout.domain import catalogue
from tieout.domain.meaning import Amount, Phrase, Test
from tieout.domain.period import Period
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import Token
from tieout.english.grammar.values import number

holdings, assumptions = Rules(), Rules()
SMALLEST_BARE_SUM = 100  # below it, a number with no currency is more likely a count
_REBALANCING = {"day": "daily", "week": "weekly", "month": "monthly", "quarter": "quarterly", "year": "yearly"}


def _held(subjects: tuple[str, ...], size: Amount) -> Phrase:
    return Phrase(subjects=subjects, terms={"size": size}, said={"size": f"{size.value:g}"})


@holdings("REBALANCED HYPHEN? once? HAS_UNIT|A_YEAR|HALF_YEARLY|END_OF?", "HAS_UNIT|A_YEAR|HALF_YEARLY ^HYPHEN? ^once? ^REBALANCED")
def rebalanced(*tokens: Token | None) -> Made:
    often = next((each for each in tokens if each and not each.has("REBALANCED", "HYPHEN", "once")), None)
    how = "unsaid" if not often else "half-yearly" if often.has("HALF_YEARLY") else _REBALANCING[often.meaning.unit or "year"]
    return Phrase(views=("portfolio",), terms={"rebalance": how})


@holdings("PLAIN ^SLASH ^PLAIN ^SLASH? ^PLAIN? HAS_VIEWS|split? NAMED ^SLASH|AND|COMMA? ^NAMED ^SLASH|AND|COMMA? ^NAMED?")
def sixty_forty(*tokens: Token | None) -> Made:
    sizes = [each.figure.value for each in tokens if each and each.amount]
    named = [each for each in tokens if each and each.has("NAMED")]
    if len(sizes) != len(named) or sum(sizes) != 100 or (tokens[-2] and not tokens[-1]):
        return None
    return [tagged("HELD", phrase=_held(each.meaning.subjects, Amount(size / 100, "percent"))) for each, size in zip(named, sizes, strict=True)]


@holdings("NAMED ^PLAIN ^COMMA|AND? ^NAMED ^PLAIN ^COMMA|AND? ^NAMED? ^PLAIN?")
def names_with_their_weights(*tokens: Token | None) -> Made:
    return sixty_forty(*tokens[:-3], *(tokens[-2:] if tokens[-1] else ()))  # type: ignore[no-any-return]


@holdings("half ^in? >^NAMED", "a|one ^quarter|third|fifth ^in? >^NAMED")
def a_half_in(*tokens: Token | None) -> Made:
    share = next(size for word, size in {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "fifth": 1 / 5}.items() if any(each and each.has(word) for each in tokens))
    return Token(0, 0, "", amount=Amount(share, "percent"))


@holdings("PERCENT ^in? ^=cash")
def in_cash(size: Token, _: Token | None, __: Token) -> Made:
    return Phrase(views=("portfolio",), terms={"cash": size.figure.value})


@holdings("PLAIN ^shares|share|shs|units")
def so_many_shares(count: Token, _: Token) -> Made:
    return Token(0, 0, "", amount=Amount(count.figure.value, "shares"))


@holdings("<SIDE|than|MOVE|HAS_RANK|by|at|HELD|PHRASE|COMMA|BREAK|LINK? ^FIGURE ^BOUGHT|#worth|each? ^in|into|of|on? ^NAMED >^OWNER?", tags="HELD")
def a_holding(before: Token | None, size: Token, _: Token | None, link: Token | None, name: Token, owner: Token | None) -> Made:
    amount = size.figure
    if owner or amount.unit in ("times", "points") or (before and before.has("SIDE", "than", "MOVE", "HAS_RANK", "by", "at", "top", "bottom")) or amount.signed:
        return None
    if amount.unit == "plain":
        is_owned = before and before.has("OWNS", "BOUGHT", "AND", "COMMA") and not (link and link.has("in", "into"))
        if not is_owned and (amount.value < SMALLEST_BARE_SUM or not link):
            return None
        amount = replace(amount, unit="shares" if is_owned else "money")
    elif amount.unit == "percent" and link and link.has("of", "on"):
        return None
    return _held(name.meaning.subjects, amount)


@holdings("NAMED ^OPEN|COLON|DASH|at? ^PERCENT|SHARES ^CLOSE? >^COMMA|AND|STOP|NAMED|TIME|LINK?", tags="HELD")
def a_holding_then_its_size(name: Token, _: Token | None, size: Token, __: Token | None, ___: Token | None) -> Made:
    return None if size.figure.signed or (_ and _.has("at")) else _held(name.meaning.subjects, size.figure)


@holdings("<HELD ^COMMA? ^AND? ^the_rest|rest|remainder #equal? in|into|between|across NAMED ^AND|COMMA? ^NAMED?")
def the_rest_in(*tokens: Token | None) -> Made:
    named = [each for each in tokens[1:] if each and each.has("NAMED")]
    if tokens[-2] and not tokens[-1]:
        return None
    return [tagged("HELD", phrase=_held(each.meaning.subjects, Amount(0, "percent"))) for each in named]


@holdings("HELD ^#stock? ^BOUGHT? TIME? ^at? ^MONEY? ^#per_share|each? TIME?", "BOUGHT ^NAMED ^#stock? TIME? ^at ^MONEY ^#per_share|each? TIME?", tags="HELD")
def bought_on_a_day(first: Token, *rest: Token | None) -> Made:
    found = [each for each in rest if each]
    price, times = next((each for each in found if each.amount), None), [each for each in found if each.has("TIME")]
    if not (price or times) or (price and not any(each.has("at") for each in found)) or len(times) > 1:
        return None
    if first.has("HELD") and (first.meaning.times or "paid" in first.meaning.terms or first.meaning.terms["size"].unit != "shares"):  # type: ignore[union-attr]
        return None
    return join(first, *(each for each in found if each.has("NAMED", "TIME", "BOUGHT")), Phrase(terms={"paid": price.figure} if price else {}))


@holdings("HELD ^COMMA? ^AND|PLUS|SLASH|with? ^HELD", tags="HELD")
def several_holdings(first: Token, _: Token | None, __: Token | None, second: Token) -> Made:
    lots = first.meaning.parts if first.meaning.operator == "held" else (first.meaning,)
    return Phrase(operator="held", parts=(*lots, second.meaning))


@holdings("HELD")
def as_terms(held: Token) -> Made:
    """They leave the phrase free to name a measure."""
    lots = held.meaning.parts or (held.meaning,)
    sizes = [lot.terms.get("size") for lot in lots]
    subjects = tuple(symbol for lot in lots for symbol in lot.subjects)
    if len(lots) == 1:
        return held.meaning
    units = {each.unit if isinstance(each, Amount) else None for each in sizes}
    if len(units) > 1 or len(subjects) > len(lots) or any(lot.times or "paid" in lot.terms for lot in lots[:-1]) or "paid" in lots[-1].terms:
        return Phrase(subjects=subjects, terms={"refuse": "lots"})
    amounts = [each for each in sizes if isinstance(each, Amount)]
    terms = {"sizes": tuple(each.value for each in amounts), "sizes_in": amounts[0].unit, "currencies": tuple(each.currency or "" for each in amounts)}
    return Phrase(subjects=subjects, times=lots[-1].times, views=("portfolio",), terms=terms)  # type: ignore[arg-type]


@holdings("BOUGHT|#equal|HAS_VIEWS|growth|split COMMA? MONEY|PLAIN", "MONEY ^COMMA? ^BOUGHT|#equal|HAS_VIEWS|split", "MONEY ^in|into HAS_VIEWS")
def a_sum_invested(*tokens: Token | None) -> Made:
    size = next(each for each in tokens if each and each.amount)
    word = next(each for each in tokens if each and each.phrase)
    if not word.has("BOUGHT", "growth", "split") and "portfolio" not in word.meaning.views or (size.has("PLAIN") and size.figure.value < SMALLEST_BARE_SUM):
        return None
    return join(None if word.has("growth", "split") else word, Phrase(terms={"size": replace(size.figure, unit="money")}))


# These apply only where the question supposes something.


def _term(name: str, value: float | Amount) -> Phrase:
    return Phrase(terms={name: value}, marks=frozenset({"supposing"}), said={name: name})


@assumptions("IDLE_ASSUMPTION", "OPEN ^END_OF ^CLOSE", "TIME? LINE #always? UNCHANGED", "same|keep|UNCHANGED|holding #it? LINE UNCHANGED?")
def already_so(*_: Token | None) -> Made:
    return []


@assumptions("PERCENT ^A_YEAR? ^GROWTH? ^TERMINAL ^GROWTH?", "GROWTH|MOVE? ^TERMINAL ^GROWTH? COLON|DEFINES? PERCENT ^GROWTH?", "MOVE PERCENT ^A_YEAR? ^TERMINAL")
def terminal_growth(*tokens: Token | None) -> Made:
    return _term("terminal", next(each for each in tokens if each and each.amount).figure.value)


@assumptions("PERCENT ^DISCOUNT", "DISCOUNT #it|#all|#them? COLON|DEFINES? PERCENT ^A_YEAR?")
def discount_rate(*tokens: Token | None) -> Made:
    return _term("discount", next(each for each in tokens if each and each.amount).figure.value)


@assumptions("DISCOUNT|TERMINAL ^at|of? ^PLAIN >^COMMA|STOP|AND|EXCEPT|IDLE_ASSUMPTION|what|DISCOUNT|TERMINAL?")
def a_bare_rate(word: Token, _: Token | None, rate: Token, after: Token | None) -> Made:
    is_a_rate = after and rate.figure.value < 16 and word.word != "terminal value"
    return _term("discount" if word.has("DISCOUNT") else "terminal", rate.figure.value / 100) if is_a_rate else None


@assumptions("EXIT|TERMINAL #it? COLON|DEFINES? MULTIPLE|PLAIN NTH_YEAR? LINE?", "MULTIPLE ^LINE? ^EXIT|TERMINAL ^multiple?")
def exit_multiple(*tokens: Token | None) -> Made:
    line = next((each.meaning.measure for each in tokens if each and each.has("LINE")), "free_cash_flow")
    return _term("exit", next(each for each in tokens if each and each.amount).figure.value) if line in ("free_cash_flow", "cash_flow") else None


@assumptions("ADD|PLUS|MINUS|less|with? MONEY =net_cash|=net_debt", "ADD|PLUS|MINUS|less|with? =net_cash|=net_debt MONEY")
def net_cash_given(*tokens: Token | None) -> Made:
    size = next(each for each in tokens if each and each.amount).figure
    return _term("net_cash", size.value * (1 if any(each and each.has("=net_cash") for each in tokens) else -1))


@assumptions("ADD|PLUS|MINUS|less #it? TIME? =net_cash|=net_debt")
def net_cash_as_filed(*_: Token | None) -> Made:
    return Phrase(marks=frozenset({"with_net_cash"}))


@assumptions("DIVIDED|OVER? SHARES ^outstanding?", "DIVIDED|OVER? PLAIN ^=share_count|=shares_outstanding ^outstanding?")
def shares_given(_: Token | None, count: Token, *__: Token | None) -> Made:
    return _term("shares", count.figure.value)


@assumptions("<EXIT|TERMINAL|DISCOUNT|PHRASE|COMMA|BREAK|LINK? DIVIDED|OVER TIME? =share_count|=shares_outstanding")
def by_its_shares(*_: Token | None) -> Made:
    return Phrase(steps=frozenset({"per_share"}))


def _stage(rate: float, years: float) -> Token:
    return tagged("STAGE", phrase=Phrase(terms={"rates": (rate,), "years": (years,)}, marks=frozenset({"supposing"}), said={"rates": f"{rate:.0%}"}))


def _years(token: Token | None) -> float:
    if not token or not token.has("DURATION"):
        return 1 if token else 0
    count, unit = Period(token.meaning.times[0].calendar).length
    return count if unit == "year" else -1


_LASTS = "for|over|in? next|another|first|further? DURATION|NTH_YEAR|next_year|next_fiscal_year?"


@assumptions(f"PERCENT ^A_YEAR|ADJECTIVE|#each? ^LINE? ^GROWTH|MOVE ^A_YEAR|#each? {_LASTS}")
def a_rate_of_growth(rate: Token, _: Token | None, line: Token | None, move: Token, *rest: Token | None) -> Made:
    stage = _stage(rate.figure.value * (move.meaning.sign or 1), _years(rest[-1]))
    return [*filter(None, [line]), stage]


@assumptions("MOVE ^NAMED ^OWNER? ^TIME? ^LINE")
def grow_its_line(verb: Token, *named: Token | None) -> Made:
    return [*filter(None, named), verb]


@assumptions("from|VERSUS|over|on TIME? =close >^COMMA|STOP|LINK|BREAK?")
def from_the_price(*tokens: Token | None) -> Made:
    is_now = any(each and (each.has("NOW") or each.word.startswith(("current", "last", "latest"))) for each in tokens)
    return Phrase(marks=frozenset({"stock"}), hints=("close",)) if is_now else None


@assumptions("=target_mean")
def a_target_of_ones_own(_: Token) -> Made:
    return Phrase(measure="close", said={"measure": "price target"})


@assumptions("multiple MOVE|#always|SIDE? MULTIPLE|PLAIN")
def the_multiple(_: Token, __: Token | None, factor: Token) -> Made:
    return _given(Phrase(measure="pe_ratio"), number(factor.figure))


@assumptions("PERCENT ^A_YEAR? for|over|x? ^DURATION")
def a_bare_stage(rate: Token, each_year: Token | None, _: Token | None, lasts: Token) -> Made:
    return _stage(rate.figure.value, _years(lasts)) if rate.figure.signed else None


@assumptions(f"MOVE|GROWTH #it|#supposing? TIME? LINE? TIME? COLON|DEFINES? PERCENT ^A_YEAR|ADJECTIVE|#each? {_LASTS}")
def growing_at(move: Token, _: Token | None, time: Token | None, line: Token | None, since: Token | None, __: Token | None, rate: Token, *rest: Token | None) -> Made:
    size = rate.figure.value * (-1 if move.meaning.sign < 0 and not rate.figure.signed else 1)
    return [*filter(None, [time, line, since]), _stage(size, _years(rest[-1]))]


@assumptions("STAGE TIME? ^A_YEAR|#each? for|over|in? next|another|first? DURATION|NTH_YEAR|next_year")
def for_so_long(stage: Token, time: Token | None, *rest: Token | None) -> Made:
    terms = stage.meaning.terms
    if terms["years"] != (0,) or (time and time.has("DURATION")):
        return None
    return [*filter(None, [time]), _stage(terms["rates"][0], _years(rest[-1]))]  # type: ignore[index,arg-type]


@assumptions(f"STAGE ^COMMA? ^AND? ^then? by|at? PERCENT ^A_YEAR|#each? {_LASTS} ^ORDINAL? ^HAS_TERMS?")
def and_then(stage: Token, *rest: Token | None) -> Made:
    rate, lasts, ordinal, later = rest[4], rest[-3], rest[-2], rest[-1]
    assert rate
    if later and "shift" not in later.meaning.terms:
        return None
    return [stage, _stage(rate.figure.value, _years(lasts) if lasts else 1 if ordinal or later else 0)]


@assumptions("STAGE ^in? ^ORDINAL")
def in_the_third(stage: Token, *_: Token | None) -> Made:
    return _stage(stage.meaning.terms["rates"][0], 1)  # type: ignore[index,arg-type]


@assumptions("STAGE ^COMMA? ^AND? ^then? ^STAGE", tags="STAGE")
def stages(first: Token, *rest: Token) -> Made:
    one, other = first.meaning.terms, rest[-1].meaning.terms
    return first.meaning.but(terms={name: (*one[name], *other[name]) for name in ("rates", "years")})  # type: ignore[misc]


def _given(line: Phrase, value: Phrase, how: str = "=") -> Token:
    """A figure that is set to a value, or is moved by one."""
    return tagged("GIVEN", phrase=Phrase(operator="given", parts=(line.but(test=Test(how, value)),), marks=frozenset({"supposing"})))


@assumptions("MULTIPLE ^on|to ^NAMED ^OWNER?")
def a_multiple_on(factor: Token, _: Token, named: Token, __: Token | None) -> Made:
    return [named, factor]


@assumptions("MULTIPLE TIME? #it? TIME? LINE ^multiple?")
def at_a_multiple(factor: Token, time: Token | None, _: Token | None, later: Token | None, line: Token, __: Token | None) -> Made:
    if line.meaning.measure and "_to_" in line.meaning.measure or line.has("=pe_ratio", "=ps_ratio", "=pb_ratio"):
        return _given(join(line, time, later) or line.meaning, number(factor.figure))
    return _given(join(line, time, later) or line.meaning, number(factor.figure), "times")


@assumptions("LINE TIME? MOVE? by? POINTS|PERCENT|MONEY ^higher|lower|more|less|better|worse|bigger|smaller?")
def moved_by(line: Token, time: Token | None, move: Token | None, _: Token | None, size: Token, side: Token | None) -> Made:
    if not (move or side):
        return None
    is_down = move.meaning.sign < 0 if move else bool(side and side.meaning.rank in ("lowest", "worse"))
    return _given(join(line, time) or line.meaning, number(replace(size.figure, value=size.figure.value * (-1 if is_down else 1))), "by")


@assumptions("<LINE? MOVE|SIDE|#would? at|to|hit|hits|reaches|trades_at|traded_at|trading_at ^MONEY ^#per_share? >^LINE?")
def at_a_price(line: Token | None, _: Token | None, __: Token, price: Token, ___: Token | None, after: Token | None) -> Made:
    metric = catalogue.find(line.meaning.measure or "") if line else None
    is_the_lines = after or (line and (not metric or metric.unit in ("money", "price")))
    return None if is_the_lines or price.figure.value > 1e5 else _given(Phrase(measure="close"), number(price.figure))


@assumptions("STARTING? FIGURE ^#per_share? TIME? LINE STARTING? next_year?", "STARTING? LINE TIME? MOVE|#always|#would|SIDE? COLON|DEFINES? FIGURE ^#per_share? STARTING? next_year?")
def set_to(*tokens: Token | None) -> Made:
    size, line = (next(each for each in tokens if each and each.has(tag)) for tag in ("FIGURE", "LINE"))
    return _given(join(line, *(each for each in tokens if each and each.has("TIME"))) or line.meaning, number(size.figure))


@assumptions("earn|earns|earned|made|makes MONEY ^#per_share next_year?")
def earns_a_share(_: Token, size: Token, *__: Token | None) -> Made:
    return _given(Phrase(measure="eps_diluted"), number(size.figure))


@assumptions("trades_at|traded_at|trade_at|trading_at|at|to|valued MULTIPLE ^multiple?")
def trades_at(_: Token, factor: Token, __: Token | None) -> Made:
    return _given(Phrase(measure="pe_ratio"), number(factor.figure))


@assumptions("had|at|traded_at|trade_at|trades_at|with|matched|applying|apply ^SUBJECT ^OWNER ^TIME? ^LINE", "<#supposing|SUBJECT same LINE as ^SUBJECT ^OWNER?")
def at_anothers(*tokens: Token | None) -> Made:
    found = [each for each in tokens[1:] if each]
    line, subject = (next(each for each in found if each.has(tag)) for tag in ("LINE", "SUBJECT"))
    theirs = join(line, subject, *(each for each in found if each.has("TIME")))
    return _given(line.meaning, theirs) if theirs else None


@assumptions("STARTING", "NTH_YEAR", "CASE", "bear_case|bull_case")
def as_the_base(_: Token) -> Made:
    return []


def is_supposing(tokens: list[Token]) -> bool:
    """A sum invested and "would" are history. A scenario has a rate, a multiple or a level of the user's own."""
    tags = set[str]().union(*(each.tags for each in tokens))
    if any(each.meaning.terms.keys() & {"size", "sizes", "paid"} for each in tokens):
        return {"#supposing", "PERCENT"} <= tags and not any(each.meaning.times and not each.has("NOW", "DURATION") for each in tokens) and not tags & {"REBALANCED"} and bool(tags & {"MOVE", "GROWTH"})
    if any(one.has("what") and other.has("=close") for one, other in zip(tokens, tokens[1:], strict=False)) and tags & {"PERCENT", "MULTIPLE"}:
        return True
    at_a_multiple = any(one.has("at", "worth", "on", "valued") and other.has("MULTIPLE") or (one.has("MULTIPLE") and other.has("on")) for one, other in zip(tokens, tokens[1:], strict=False))
    is_told_to_grow = any(verb.has("grow", "compound", "project") and (not n or tokens[n - 1].has("STOP", "COMMA")) for n, verb in enumerate(tokens))
    if tags & {"=dcf_value"} or (is_told_to_grow and "PERCENT" in tags) or (tags & {"PERCENT", "MULTIPLE"} and (tags & {"CASE"} or tags & {"bear_case", "bull_case"})):
        return True
    has_a_figure = "FIGURE" in tags or any(each.has("OWNER") for each in tokens)
    return bool(has_a_figure and tags & {"#supposing", "#would", "DISCOUNT", "TERMINAL", "REVERSE"}) or (at_a_multiple and not tags & {"SIDE", "#which"})


def held_until_now(tokens: list[Token]) -> list[Token]:
    """Of a sum that was put in on a date, "now" is when it is valued, and no second period."""
    is_dated = any(each.meaning.times and not each.has("NOW") for each in tokens)
    if not is_dated or not any(each.meaning.terms.keys() & {"size", "sizes", "paid"} for each in tokens):
        return tokens
    return [replace(each, phrase=Phrase(marks=frozenset({"until_now"}))) if each.has("NOW") else each for each in tokens]
