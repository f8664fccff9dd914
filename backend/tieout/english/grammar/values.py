"""Rules for what is measured: a measure's modifiers, levels to hold it against, and arithmetic."""

from dataclasses import replace

from tieout.domain import catalogue
from tieout.domain.meaning import Amount, Phrase, Test
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import Token

MOVES = frozenset({"growth", "move", "cagr"})
GATHERS = frozenset({"mean", "median", "sum"})
# What is said of one side of an operator, and is meant of the whole.
_LIFTED = frozenset({*GATHERS, "gap", "ratio"})
_LEVELS = {"high": "below_high", "low": "above_low"}
words, phrases, arithmetic = Rules(), Rules(), Rules()


def metric_of(phrase: Phrase) -> catalogue.Metric | None:
    return catalogue.find(phrase.measure or "")


def number(amount: Amount) -> Phrase:
    return Phrase(number=amount)


def operand(token: Token) -> Phrase:
    return number(token.amount) if token.amount else token.meaning


def listed(first: Phrase, second: Phrase) -> Phrase:
    def items(phrase: Phrase) -> tuple[Phrase, ...]:
        return phrase.parts if phrase.operator == "list" and phrase.slots == {"operator", "parts"} else (phrase,)

    views = tuple(dict.fromkeys([*first.views, *second.views]))
    return Phrase(operator="list", parts=(*items(first), *items(second)), views=views, marks=first.marks | second.marks)


def operation(operator: str, left: Phrase, right: Phrase) -> Phrase:
    """A rank, a test or an average on either side is of the whole. A side with no measure repeats the other's."""
    whole, sides = Phrase(operator=operator), []
    for side, other in ((left, right), (right, left)):
        metric = metric_of(side)
        is_a_balance = "mean" in side.steps and ((operator == "/" and side is right) or (bool(metric and metric.is_a_balance) and (side is right or "defined" in side.marks or len(side.subjects) < 2)))
        is_its_own = is_a_balance or not other.has_value or other.steps & _LIFTED or side.operator == "list" or len(side.times) > 1
        is_its_own = is_its_own or "opening" in side.marks or (len(side.subjects) > 1 and other.has_subject) or (side.times and other.times and side.times != other.times)
        steps = frozenset() if is_its_own else side.steps & _LIFTED
        steps |= side.steps & {"annualized"} | (side.steps & MOVES if "verb" in side.marks and not other.steps & MOVES and other.has_value else set())
        has_own_rank = side.rank and (other.rank or side.unit)
        lifted = Phrase(steps=steps, rank=None if has_own_rank else side.rank, test=side.test, views=side.views, marks=side.marks - {"opening"}, sign=side.sign if steps & MOVES else 0, said=side.said)
        kept = {name: each for name, each in side.terms.items() if name in ("count", "place", "excluded", "order", "chart")}
        whole = join(whole, lifted.but(terms=kept)) or whole.but(terms={"refuse": "unclear"})
        sides.append(side.without(*kept).but(steps=side.steps - steps, rank=side.rank if has_own_rank else None, test=None, views=(), sign=0 if steps & MOVES else side.sign))
    return whole.but(parts=tuple(sides))


# Modifiers, which bind more tightly than anything else.


@words("<PHRASE|FIGURE? ^MOVE")
def a_verb_of_moving(_: Token | None, verb: Token) -> Made:
    return None if verb.has("#verb", "GROWTH") else replace(verb, phrase=verb.meaning.marked("verb"))


@words("#all >^DIVIDED|OVER|SLASH")
def all_over(_: Token, __: Token) -> Made:
    return []


@words("ADD >^LINE")
def added_debt(word: Token, _: Token) -> Made:
    return tagged("MOVE", phrase=Phrase(steps=frozenset({"move"}), sign=1, marks=frozenset({"verb"}))) if word.has("added") else None


@words("as? PERCENT_WORD ^of", "in PERCENT_WORD ^of", tags="SHARE")
def as_a_percent_of(_: Token, word: Token, __: Token) -> Made:
    return tagged()


@words("how_many ^of ^NAMED|#them >^OWNER?")
def how_many_of_them(asking: Token, _: Token, named: Token, owner: Token | None) -> Made:
    return None if owner else join(asking, named)


@words("what|which ^SHARE", "PORTION|how_much|how_many ^of", "how_many ^SHARE", tags="PORTION_OF")
def what_share_of(*_: Token) -> Made:
    return tagged()


@words("what ^PERCENT_WORD", "PORTION")
def what_percentage(*_: Token) -> Made:
    return Phrase(marks=frozenset({"percent", "portion"}))


@words("per ^MONEY ^of|in")
def per_hundred_dollars(_: Token, amount: Token, __: Token) -> Made:
    return tagged({1: "DIVIDED", 100: "SHARE"}.get(int(amount.figure.value), "UNKNOWN"))


@words("#stock ^outstanding|out >^of?")
def shares_outstanding(_: Token, word: Token, of: Token | None) -> Made:
    return None if of and word.has("out") else Phrase(measure="shares_outstanding")


@words("without LINE")
def without_a_figure(word: Token, line: Token) -> Made:
    return [replace(word, word="and", own_tags=frozenset({"AND", "BREAK"})), replace(line, phrase=line.meaning.marked("not"))]


@words("<SIDE|than|of PERCENT|half ^of #it|their? TIME? LINE")
def so_much_of_a_whole(_: Token, size: Token, __: Token, ___: Token | None, time: Token | None, whole: Token) -> Made:
    out_of = join(time, Phrase(terms={"out_of": whole.meaning.measure or ""}))
    level = replace(size, amount=Amount(size.figure.value, "percent"))
    return [level, tagged(phrase=out_of)] if whole.meaning.measure and not _.has("of") else None


@words("LINE ^PERCENT_WORD? ^=margin")
def a_margin(line: Token, _: Token | None, __: Token) -> Made:
    return Phrase(operator="share", parts=(line.meaning, Phrase(measure="revenue")))


@words("LINE ^=dividend_yield")
def a_yield(line: Token, _: Token) -> Made:
    return Phrase(operator="share", parts=(line.meaning, Phrase(measure="market_cap")))


@words("HAS_RANK ^of #them|#it? =revenue #spend|back? into|on|to|in LINE")
def more_of_its_sales(rank: Token, _: Token, __: Token | None, whole: Token, *rest: Token) -> Made:
    return join(rank, Phrase(operator="share", parts=(rest[-1].meaning, whole.meaning)))


@words("#mean|#median|RANK ^AND ^=close_variance|=price_range|=low|=high")
def two_statistics_of_prices(first: Token, _: Token, second: Token) -> Made:
    own = {"mean": "average_close", "median": "median_close"}.get(next(iter(first.meaning.steps), ""), "high" if first.meaning.rank == "highest" else "low")
    return listed(Phrase(measure=own), second.meaning)


@words("#ever ^out|#it? LINE|=high|=low")
def hit_a_new_high(_: Token, owner: Token | None, line: Token) -> Made:
    metric = metric_of(line.meaning)
    return line if metric and (metric.plural or (owner and line.has("=high", "=low"))) else None


@words("LINE? CROSS SIDE? #it|their? LINE")
def one_average_crossed_another(fast: Token | None, _: Token, side: Token | None, __: Token | None, slow: Token) -> Made:
    averages = [each.meaning for each in (fast, slow) if each and not each.has("=close")]
    if not all((metric := metric_of(each)) and metric.family == "sma" for each in averages):
        return None
    ways = {">": ["upward_cross"], "<": ["downward_cross"]}.get(str(side and side.meaning.terms["side"]), ["upward_cross", "downward_cross"])
    return Phrase(operator="list", parts=(*(Phrase(measure=each) for each in ways), *averages))


@words("CROSS ^SIDE? >^FIGURE", tags="SIDE")
def crossed_a_level(_: Token, side: Token | None, __: Token) -> Made:
    return Phrase(terms={"side": side.meaning.terms["side"] if side else ">="}, marks=frozenset({"ever"}))


@words("DISTANCE >=death_cross|=golden_cross")
def near_a_cross(*_: Token) -> Made:
    return []


@words("=operating_income|=ebitda ^=interest_cover")
def cover_by(line: Token, cover: Token) -> Made:
    return cover if line.has("=operating_income") else Phrase(operator="/", parts=(line.meaning, Phrase(measure="interest_expense")))


@words("LINE ^#ratio")
def a_ratio_by_name(line: Token, _: Token) -> Made:
    metric = metric_of(line.meaning)
    is_its_name = not metric or metric.unit == "ratio" or "ratio" in metric.label
    return line if is_its_name else line.meaning.marked("named_ratio") if metric and metric.unit not in ("money", "price") else None


@words("LINE ^HYPHEN? ^to|SLASH ^HYPHEN? ^LINE ^#ratio?")
def one_to_another(top: Token, _: Token, link: Token, __: Token, bottom: Token, ___: Token) -> Made:
    """Only the two nearest: in "cash plus investments / debt" the bar is left to the arithmetic."""
    if link.has("SLASH") and link.start > top.end:
        return None
    if top.meaning.measure == "close" and (metric_of(bottom.meaning) or catalogue.metric("revenue")).unit == "money":
        top = replace(top, phrase=Phrase(measure="market_cap"))
    return Phrase(operator="/", parts=(top.meaning, bottom.meaning))


@words("=high|=low ^LINE|HAS_UNIT", "=high|=low ^TIME >^LINE")
def a_peak_of(end: Token, other: Token, *_: Token) -> Made:
    """In "peak margin" and "the bottom quarter" the word ranks."""
    if other.has("=low", "=high", "=volume", "=open"):
        return None
    if other.has("=close"):
        return end
    return [replace(end, word="", phrase=Phrase(rank="highest" if end.has("=high") else "lowest")), other]


@words("LINE ^=high|=low")
def peaked(line: Token, end: Token) -> Made:
    return end if line.has("=close") else join(line, Phrase(rank="highest" if end.has("=high") else "lowest"))


@words("top|bottom|HAS_RANK ^COUNT|PLAIN", "COUNT|PLAIN ^HAS_RANK|=best_day|=worst_day")
def so_many_of_the_best(first: Token, second: Token) -> Made:
    count, rank = (first, second) if first.amount else (second, first)
    if count.figure.value not in range(1, 201) or rank.has("LESS", "more", "higher", "lower"):
        return None
    ranked = Phrase(rank="lowest") if rank.has("bottom") else rank.meaning
    return ranked.but(terms=ranked.terms | {"count": count.figure.value})


@words("#which ^COUNT >^PHRASE|of")
def which_two(which: Token, count: Token, _: Token) -> Made:
    return which.meaning.but(terms={"count": count.figure.value})


@words("ORDINAL ^HYPHEN? ^HAS_RANK|=best_day|=worst_day")
def second_best(place: Token, _: Token, rank: Token) -> Made:
    return join(place, rank)


@words("HAS_RANK ^=max_drawdown|=best_day|=worst_day|=high|=low >^COMMA|STOP|LINK|TIME|BREAK|SUBJECT?")
def the_worst_drawdown(rank: Token, line: Token, _: Token | None) -> Made:
    """The word may only repeat the measure, which the planner can tell once it knows how many companies there are."""
    return (join(rank, line) or Phrase()).marked("idle_rank") if rank.meaning.rank in ("highest", "worse") and not rank.word.endswith("er") and rank.word != "worse" else None


@words("HAS_RANK ^=dividends|#growth? ^=margin|=earnings? ^HAS_UNIT >^PHRASE|LINK|COMMA|STOP?")
def the_best_year(rank: Token, _: Token | None, __: Token | None, unit: Token, ___: Token | None) -> Made:
    return None if _ or __ or unit.has("#each") else (join(rank, unit) or Phrase()).marked("picks_time")


@words("<in|during|for #it|SUBJECT? OWNER? ^HAS_RANK ^LINE ^UNIT")
def in_its_peak_year(_: Token, owner: Token | None, __: Token | None, *rest: Token) -> Made:
    whole = None if rest[-1].has("ADJECTIVE", "#each") else join(owner, *rest)
    return tagged("OPENS", phrase=whole.marked("picks_time", "relative")) if whole else None


@words("=eps_surprise ^on|for|in? ^=revenue", "=revenue ^=eps_surprise")
def a_surprise_in_revenue(*_: Token | None) -> Made:
    return Phrase(views=("earnings",), terms={"refuse": "revenue_estimates"})


@words("#which|what ^TIME? ^UNIT", "TIME? ^UNIT ^in? ^#when|#which|where|that", "UNIT TIME ^in? ^#when|#which|where|that")
def which_year(*tokens: Token | None) -> Made:
    whole = join(*(each for each in tokens if each and each.has("TIME", "UNIT")))
    is_relative = len(tokens) == 4 or any(each and each.has("#whichever") for each in tokens)
    return tagged("OPENS", phrase=whole.marked("picks_time", "relative" if is_relative else "which")) if whole else None


@words("<since|on|from|in|for|during ^UNIT >^SUBJECT|#it|LINE")
def the_day_it_peaked(_: Token, unit: Token, __: Token) -> Made:
    return None if unit.has("ADJECTIVE", "#each", "OPENS") else tagged("OPENS", phrase=unit.meaning.marked("picks_time", "relative"))


@words("GROWTH ^in|of ^TIME? ^ADJECTIVE? ^LINE", "LINE ^TIME? ^ADJECTIVE|#yearly|#sequential|PERCENT_WORD? ^PERCENT_WORD? ^GROWTH", tags="MODIFIED")
def growth_of(*tokens: Token | None) -> Made:
    return join(*tokens)


@words("LINE ^HYPHEN? ^#per_share", tags="MODIFIED")
def per_share(line: Token, _: Token, step: Token) -> Made:
    return join(line, step)


@words("MODIFIED ^GROWTH", tags="MODIFIED")
def growth_per_share(line: Token, step: Token) -> Made:
    return None if line.meaning.steps & MOVES else join(line, step)


@words("LINE ^OPEN ^LINE ^CLOSE", "LINE ^COMMA ^LINE ^COMMA")
def named_twice(first: Token, _: Token, second: Token, after: Token) -> Made:
    """As in "cost of goods sold (COGS)" and "profit (net income)"."""
    is_vague = first.word in ("profit", "profits", "earnings", "return", "debt", "margin", "dividends", "cash", "cash flow", "price", "risk")
    is_the_same = first.meaning == second.meaning or (is_vague and after.has("CLOSE"))
    return [second, *([] if after.has("CLOSE") else [after])] if is_the_same else None


@words("LINE|MODIFIED ^COMMA? ^AND|OR|VERSUS? ^#it|their? ^LINE|MODIFIED", tags="MODIFIED")
def measures(first: Token, comma: Token | None, link: Token | None, _: Token | None, second: Token) -> Made:
    if link and link.word in ("relative to", "in relation to"):
        return Phrase(operator="/", parts=(first.meaning, second.meaning))
    if not (comma or link) or (comma and comma.has("COLON", "DASH")) or first.has("GIVEN") or second.has("GIVEN"):
        return None
    whole = listed(first.meaning, second.meaning)
    return whole.marked("versus") if link and link.has("VERSUS") else whole


@words("LINE ^LINE ^LINE", "<MODIFIED? ^LINE ^LINE", tags="MODIFIED")
def measures_in_a_row(*lines: Token | None) -> Made:
    """Three are a hurried list. Two may be one name that is not known, such as "cash taxes"."""
    if not all(lines) or not lines[0].has("LINE") or lines[0].meaning.operator == "list":  # type: ignore[union-attr]
        return None
    return listed(listed(lines[0].meaning, lines[1].meaning), lines[2].meaning)  # type: ignore[union-attr]


# Levels.


@words("HAS_RANK ^than", tags="SIDE")
def more_than(rank: Token, _: Token) -> Made:
    return rank.meaning.but(rank=None, terms={"side": str(rank.meaning.rank)})


@words("AT_LEAST|AT_MOST >^FIGURE")
def or_above_another(word: Token, _: Token) -> Made:
    """In "below $60 or above $160" the words begin a second test."""
    link, side = word.word.split()
    told = ">" if word.has("AT_LEAST") else "<"
    return [replace(word, word=link, own_tags=frozenset({link.upper(), "BREAK"})), replace(word, word=side, own_tags=frozenset({"SIDE"}), phrase=Phrase(terms={"side": told}))]


@words("FIGURE ^AT_LEAST|AT_MOST|PLUS >^PHRASE|LINK|COMMA|STOP|BREAK?")
def or_more(level: Token, side: Token, after: Token | None) -> Made:
    if side.has("PLUS") and side.start > level.end:
        return None
    return [tagged("SIDE", phrase=Phrase(terms={"side": "<=" if side.has("AT_MOST") else ">="})), level]


@words("SIDE|within? PERCENT ^SIDE|DISTANCE|of|from|MOVE ^from? #it|their? TIME? LINE")
def so_far_from_a_level(side: Token | None, size: Token, way: Token, _: Token, __: Token, time: Token | None, line: Token) -> Made:
    """As in "more than 20% off its high" and "within 5% of its 200-day average"."""
    distance = _distance(line.meaning)
    if not distance or (way.has("of") and not (side and side.has("within"))):
        return None
    is_below = way.meaning.terms.get("side") == "<" or way.meaning.sign < 0 or way.has("off")
    told = "<=" if side and side.has("within") else str(side.meaning.terms["side"]) if side else ">="
    found = distance.but(test=Test(told, number(size.figure)), sign=-1 if is_below else 0)
    return join(found.marked("by_size") if side and side.has("within") else found, time)


@words("DISTANCE|from #it|their? TIME? LINE", "<#how_much|PERCENT_WORD|#portion|HAS_RANK|#how_many SUBJECT? SIDE|MOVE|from? OR? SIDE|DISTANCE|from #it|their? LINE")
def the_distance_from(*tokens: Token | None) -> Made:
    line = tokens[-1]
    distance = _distance(line.meaning) if line else None
    if not distance or (tokens[0] and tokens[0].has("from") and "high" not in str(distance.measure) and "low" not in str(distance.measure)):
        return None
    return join(distance, *(each for each in tokens[1:] if each and each.has("SUBJECT", "TIME")))


@words("<MOVE since #it|the? TIME? =high|=low|=high_52w|=low_52w")
def fallen_since_its_peak(_: Token, __: Token, ___: Token | None, time: Token | None, line: Token) -> Made:
    return join(_distance(line.meaning), time)


def _distance(level: Phrase) -> Phrase | None:
    metric = metric_of(level)
    name = _LEVELS.get(level.measure or "") or (metric and metric.distance)
    return level.but(measure=name) if name else None


@words("between ^FIGURE ^AND ^FIGURE")
def between_two_levels(_: Token, low: Token, __: Token, high: Token) -> Made:
    floor = replace(low.figure, unit=high.figure.unit, value=low.figure.value / 100) if (low.figure.unit, high.figure.unit) == ("plain", "percent") else low.figure
    return Phrase(test=Test("between", Phrase(operator="list", parts=(number(floor), number(high.figure)))))


@words("by SIDE? POINTS|PERCENT|MONEY")
def by_a_margin(_: Token, side: Token | None, size: Token) -> Made:
    told = str(side.meaning.terms["side"]) if side else ">="
    return tagged("BY", phrase=Phrase(terms={"by": size.figure, "by_side": told}))


@words("<MOVE BY", "<MOVE <#it|their? <LINE ^BY")
def moved_by(*tokens: Token) -> Made:
    margin = tokens[-1]
    terms = margin.meaning.terms
    return Phrase(test=Test(str(terms["by_side"]), number(terms["by"])))  # type: ignore[arg-type]


@words("SIDE|than ^zero")
def than_zero(side: Token, zero: Token) -> Made:
    return [side, replace(zero, own_tags=frozenset(), amount=Amount(0))]


@words("SIDE|than ^a|an|at|of? ^FIGURE >^PHRASE|as|LINK|COMMA|STOP|BREAK?")
def against_a_level(side: Token, _: Token, level: Token, after: Token | None) -> Made:
    if level.has("MULTIPLE") and after and after.has("as", "SUBJECT", "#it", "that", "their"):
        return None  # "more than twice Microsoft's" holds another phrase
    if side.has("OVER") and level.has("COUNT"):
        return None
    return side.meaning.without("side").but(test=Test(str(side.meaning.terms.get("side", "than")), number(level.figure)))


@words("<MOVE|=return ^PERCENT")
def rose_so_much(_: Token, size: Token) -> Made:
    return Phrase(test=Test(">=", number(size.figure)), marks=frozenset({"stated"}))


@words("HAS_TEST ^LINE")
def so_many_times_earnings(test: Token, line: Token) -> Made:
    level = test.meaning.test and test.meaning.test.other.number
    if not level or level.unit != "times" or test.meaning.has_value:
        return None
    multiple = {"earnings": "pe_ratio", "revenue": "ps_ratio", "equity": "pb_ratio", "ebitda": "ev_to_ebitda", "free_cash_flow": "price_to_free_cash_flow"}  # fmt: skip
    return join(test, Phrase(measure=multiple[line.meaning.measure], marks=frozenset({"times_line"}))) if line.meaning.measure in multiple and line.has("earnings", "book", "sales") else None


# Phrases: a company, a period and a measure that stand together.


@phrases("HAS_RANK ^TIME? ^by|on|in? ^TIME? LINE|MODIFIED|HAS_HINTS", tags="RANKED")
def ranked_by(rank: Token, *rest: Token | None) -> Made:
    return None if rank.has("VALUE", "SIDE") or rest[-1].has("SIDE", "VERSUS") else join(rank, *rest)  # type: ignore[union-attr]


@phrases("SUBJECT ^OWNER?", tags="OWNED")
def an_owner(subject: Token, owner: Token | None) -> Made:
    return subject.meaning.marked("owner") if owner or (subject.has("#owner") and not subject.has("OWNED")) else None


@phrases("<SIDE|than|VERSUS|DIVIDED|MINUS|SHARE|PLUS|PORTION_OF|OPENS|since|on|in|during|BREAK|COMMA|STOP|LINK|PHRASE? ^OWNED|its ^PHRASE", tags="OWNED")
def what_is_owned(_: Token | None, owner: Token, owned: Token) -> Made:
    return None if owner.has("VALUE") or owned.has("SIDE", "VERSUS", "SUBJECT", "OPENS") else join(owner, owned)


@phrases("on ^PHRASE")
def on_its_best_day(_: Token, event: Token) -> Made:
    is_a_day = event.has("=best_day", "=worst_day") and not event.has("HAS_RANK", "HAS_TEST")
    return tagged("OPENS", phrase=event.meaning.marked("relative")) if is_a_day and event.has("HAS_SUBJECTS") else None


@phrases("since|from ^PHRASE")
def since_an_event(link: Token, event: Token) -> Made:
    is_an_event = event.has("#picks_time") or bool((metric := metric_of(event.meaning)) and (metric.dated_by or metric.unit == "date"))
    return tagged("OPENS", phrase=event.meaning.marked("since", "relative")) if is_an_event else None


@phrases("PHRASE PHRASE")
def together(first: Token, second: Token) -> Made:
    if first.has("SIDE", "VERSUS", "ADD_TO") or second.has("SIDE", "VERSUS", "OPENS") or _is_an_operator(first) or _is_an_operator(second):
        return None
    is_two_steps = first.has("VALUE") and second.has("HAS_RANK") and (second.has("#owner") or "return" in second.meaning.hints)
    is_two_steps |= first.has("VALUE") and second.has("#whichever")
    is_two_steps |= first.has("HAS_TEST") and (second.has("#not") or (first.has("HAS_HINTS") and second.has("VALUE")))
    whole = None if is_two_steps or (first.has("VALUE") and second.has("VALUE") and first.meaning.steps != second.meaning.steps and first.meaning.has_period) else join(first, second)
    return tagged(*(first.own_tags & {"OPENS"}), phrase=whole) if whole else None


def _is_an_operator(token: Token) -> bool:
    return token.has("MINUS", "DIVIDED")


# Arithmetic, from the tightest operator to the loosest.

_OPERAND = "PHRASE|FIGURE"


def _binary(operator: str, left: Token, right: Token) -> Made:
    sides = [operand(left), operand(right)]
    if left.has("SIDE", "VERSUS") or right.has("SIDE", "VERSUS") or not any(each.has_value or each.hints or each.has_subject for each in sides):
        return None
    if any(set(each.views) - {"statements", "performance"} for each in sides):
        return None
    if not sides[1].has_value and not (sides[1].has_subject or sides[1].has_period or sides[1].terms or sides[1].hints):
        return None
    return operation(operator, *sides)


@arithmetic("MULTIPLE ^as? ^PHRASE")
def a_multiple_of(factor: Token, _: Token | None, right: Token) -> Made:
    return None if right.has("SIDE") else join(right.meaning, Phrase(terms={"factor": factor.figure.value}))


@arithmetic(f"{_OPERAND} TIMES|times|x|DIVIDED|SLASH|per {_OPERAND}")
def product_or_quotient(left: Token, sign: Token, right: Token) -> Made:
    is_a_product = sign.has("TIMES", "times", "x")
    if is_a_product and right.amount and right.figure.value == 100:
        return left.meaning.marked("percent")
    return _binary("*" if is_a_product else "/", left, right) if sign.has("SLASH", "TIMES", "times", "x") or sign.has("per") and right.has("VALUE") else None


@arithmetic(f"{_OPERAND} ^COMMA? PLUS|MINUS|DASH|after|FROM_THE_SECOND {_OPERAND}")
def sum_or_difference(left: Token, comma: Token | None, sign: Token, right: Token) -> Made:
    both = operand(left).has_value and operand(right).has_value
    if sign.has("DASH", "after") and not both:
        return None
    if sign.has("FROM_THE_SECOND"):
        return _binary("-", right, left)
    made = _binary("+" if sign.has("PLUS") else "-", left, right)
    return made


@arithmetic(f"{_OPERAND} ^COMMA? DIVIDED|OVER|SHARE {_OPERAND}")
def divided(left: Token, _: Token | None, sign: Token, right: Token) -> Made:
    if sign.has("OVER") and not (operand(right).has_value and operand(left).has_value):
        return None
    return _binary("share" if sign.has("SHARE") else "/", left, right)


@arithmetic("STRIP VALUE out|from PHRASE")
def one_taken_out_of_another(_: Token, part: Token, __: Token, whole: Token) -> Made:
    return _binary("-", whole, part)


@arithmetic("PORTION_OF PHRASE PHRASE")
def what_share_went_to(_: Token, whole: Token, part: Token) -> Made:
    if not (part.has("VALUE", "HAS_TIMES", "HAS_SUBJECTS", "HAS_HINTS")):
        return None
    return operation("share", part.meaning, whole.meaning)


@arithmetic("VALUE PORTION_OF PHRASE")
def is_what_share_of(part: Token, _: Token, whole: Token) -> Made:
    return operation("share", part.meaning, whole.meaning)


@arithmetic("#ratio ^to|of|VERSUS|as|than? ^as? ^PHRASE")
def the_ratio_of(top: Token, _: Token | None, __: Token | None, bottom: Token) -> Made:
    """As in "the ratio of A to B", "how many times A is B" and "how many times as volatile as B"."""
    if not (top.has("VALUE", "HAS_HINTS", "HAS_SUBJECTS") and bottom.has("VALUE", "HAS_SUBJECTS", "HAS_TIMES")) or bottom.has("SIDE", "VERSUS"):
        return None
    return operation("/", top.meaning.without("ratio").but(rank=None), bottom.meaning)
