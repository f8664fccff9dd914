"""Rules for the levels that a figure is held against."""

from dataclasses import replace

from tieout.domain.meaning import Amount, Phrase, Test, Time
from tieout.domain.period import ALL_TIME, LATEST
from tieout.english.grammar.periods import time_of
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import Token, first_with, holds
from tieout.english.grammar.values import metric_of, number

_LEVELS = {"high": "below_high", "low": "above_low"}
_HOW_FAR = "#how_much|PERCENT_WORD|#portion|HAS_RANK|#how_many"
_OPPOSITES = {">": "<", ">=": "<=", "better": "worse", "worse": "better"}
rules = Rules()


@rules("=high|=low|=below_high ^ever")
def of_all_time(level: Token, _: Token) -> Made:
    """Its period stands first, as in "its 2021 high"."""
    return [tagged(phrase=Phrase(times=(Time.of(ALL_TIME),))), level]


@rules("GOAL? MOVE BACK_TO #it|their? TIME? =high|=high_52w", "GOAL? MOVE BACK_TO|SIDE ^MONEY >^STOP|COMMA?")
def the_way_back(_: Token | None, move: Token, link: Token, *rest: Token | None) -> Made:
    """ "How far must it rise to regain its high?" is counted from today's close."""
    level = first_with(rest, "LINE|MONEY")
    if not link.has("BACK_TO") and not (link.has("#ever") and link.start - move.end == 4):  # "... to reach $100"
        return None
    times = [each for each in rest if each and each.has("TIME")]
    goal = number(level.figure) if level.amount else join(level, *times) if times else Phrase(measure="high_52w")
    now = Phrase(measure="close", times=(Time.of(LATEST),))
    return Phrase(operator="share", parts=(Phrase(operator="-", parts=(goal, now)), now)) if goal else None


@rules("SIDE ^by >^NAMED|VALUE|#it|their|the|TIME")
def in_the_passive(verb: Token, *_: Token) -> Made:
    """In "was its dividend covered by cash flow?" the second is to be the greater."""
    side = _OPPOSITES.get(str(verb.meaning.terms.get("side")))
    is_passive = side and verb.word.endswith(("ed", "en", "own", "done"))
    return replace(verb, phrase=verb.meaning.but(terms={"side": str(side)})) if is_passive else None


@rules("SIDE COUNT|PLAIN ^of >^NAMED|#them")
def so_many_of_a_list(*_: Token) -> Made:
    """ "At least two of them" counts companies, and is no level."""
    return tagged("UNKNOWN")


@rules("<MOVE ^to ^SIDE|HAS_RANK ^than? >^FIGURE")
def moved_to_a_level(_: Token, __: Token, side: Token, than: Token | None, ___: Token) -> Made:
    """ "Rose to more than $50 billion" says where it stands, and not how far it came."""
    return [replace(side, phrase=side.meaning.marked("level")), *filter(None, [than])]


@rules("HAS_RANK ^than", tags="SIDE")
def more_than(rank: Token, _: Token) -> Made:
    return rank.meaning.but(rank=None, terms={"side": str(rank.meaning.rank)})


@rules("AT_LEAST|AT_MOST >^FIGURE", "and_above|or_above|or_below >the|#it|their? >^LINE")
def or_above_another(word: Token, *_: Token) -> Made:
    """In "below $60 or above $160" the words begin a second test."""
    link, side = word.word.split()
    told = ">" if word.has("AT_LEAST") else "<"
    return [
        replace(word, word=link, own_tags=frozenset({link.upper(), "BREAK"})),
        replace(word, word=side, own_tags=frozenset({"SIDE"}), phrase=Phrase(terms={"side": told})),
    ]


@rules("FIGURE ^AT_LEAST|AT_MOST|PLUS >^PHRASE|LINK|COMMA|STOP|BREAK?")
def or_more(level: Token, side: Token, after: Token | None) -> Made:
    if side.has("PLUS") and side.start > level.end:
        return None
    return [tagged("SIDE", phrase=Phrase(terms={"side": "<=" if side.has("AT_MOST") else ">="})), level]


@rules("SIDE|within? PERCENT ^SIDE|DISTANCE|of|from|MOVE ^from? #it|their? TIME? LINE")
def so_far_from_a_level(
    side: Token | None, size: Token, way: Token, _: Token, __: Token, time: Token | None, line: Token
) -> Made:
    """As in "more than 20% off its high" and "within 5% of its 200-day average"."""
    distance = _distance(line.meaning)
    if not distance or (way.has("of") and not (side and side.has("within"))):
        return None
    is_below = way.meaning.terms.get("side") == "<" or way.meaning.sign < 0 or way.has("off")
    told = "<=" if side and side.has("within") else str(side.meaning.terms["side"]) if side else ">="
    found = distance.but(test=Test(told, number(size.figure)), sign=-1 if is_below else 0)
    return join(found.marked("by_size") if side and side.has("within") else found, time)


@rules("closest|closer|nearest|furthest|farthest|further|farther ^to|from #it|their? TIME? LINE")
def closest_to_a_level(rank: Token, _: Token, __: Token | None, time: Token | None, line: Token) -> Made:
    """A price may lie on either side of an average, so the gap's size is what ranks."""
    if not (distance := _distance(line.meaning)):
        return tagged("UNKNOWN")
    is_two_sided = line.meaning.measure not in (*_LEVELS, "high_52w", "low_52w")
    return join(rank, distance, time, Phrase(steps=frozenset({"absolute"})) if is_two_sided else None)


@rules(
    "DISTANCE|from #it|their? TIME? LINE|=high|=low",
    f"<{_HOW_FAR} SUBJECT? SIDE|MOVE|from? OR? SIDE|DISTANCE|from #it|their? TIME? LINE",
)
def the_distance_from(*tokens: Token | None) -> Made:
    line = tokens[-1]
    distance = _distance(line.meaning) if line else None
    if not distance or (
        tokens[0]
        and tokens[0].has("from")
        and "high" not in str(distance.measure)
        and "low" not in str(distance.measure)
    ):
        return None
    distance = distance.marked("present") if holds(tokens, "#present") else distance
    return join(distance, *(each for each in tokens[1:] if each and each.has("SUBJECT|TIME")))


@rules("<MOVE since #it|the? TIME? =high|=low|=high_52w|=low_52w")
def fallen_since_its_peak(_: Token, __: Token, ___: Token | None, time: Token | None, line: Token) -> Made:
    return join(_distance(line.meaning), time)


def _distance(level: Phrase) -> Phrase | None:
    metric = metric_of(level)
    name = _LEVELS.get(level.measure or "") or (metric and metric.distance)
    return level.but(measure=name) if name else None


@rules("between ^FIGURE ^AND ^FIGURE")
def between_two_levels(_: Token, low: Token, __: Token, high: Token) -> Made:
    floor = (
        replace(low.figure, unit=high.figure.unit, value=low.figure.value / 100)
        if (low.figure.unit, high.figure.unit) == ("plain", "percent")
        else low.figure
    )
    return Phrase(test=Test("between", Phrase(operator="list", parts=(number(floor), number(high.figure)))))


@rules("by SIDE? POINTS|PERCENT|MONEY")
def by_a_margin(_: Token, side: Token | None, size: Token) -> Made:
    told = str(side.meaning.terms["side"]) if side else ">="
    return tagged("BY", phrase=Phrase(terms={"by": size.figure, "by_side": told}))


@rules("<MOVE BY", "<MOVE <#it|their? <LINE ^BY")
def moved_by(*tokens: Token) -> Made:
    margin = tokens[-1]
    terms = margin.meaning.terms
    return Phrase(test=Test(str(terms["by_side"]), number(terms["by"])))


@rules("SIDE|than ^zero")
def than_zero(side: Token, zero: Token) -> Made:
    return [side, replace(zero, own_tags=frozenset(), amount=Amount(0))]


@rules("SIDE|than ^a|an|at|of|either? ^FIGURE >^PHRASE|as|LINK|COMMA|STOP|BREAK?")
def against_a_level(side: Token, _: Token, level: Token, after: Token | None) -> Made:
    if (
        level.has("MULTIPLE")
        and after
        and (after.has("as|SUBJECT|#it|that|their") or (level.has("twice|half") and after.has("LINE")))
    ):
        return None  # "more than twice Microsoft's" holds another phrase
    if side.has("OVER") and level.has("COUNT"):
        return None
    return side.meaning.without("side").but(
        test=Test(str(side.meaning.terms.get("side", "than")), number(level.figure))
    )


@rules("<MOVE|=return ^PERCENT")
def rose_so_much(_: Token, size: Token) -> Made:
    return Phrase(test=Test(">=", number(size.figure)), marks=frozenset({"stated"}))


@rules("positive|negative ^TIME? ^LINE|MODIFIED")
def a_positive_figure(*tokens: Token | None) -> Made:
    return join(*tokens)


@rules("PERCENT ^MODIFIED")
def so_much_growth(size: Token, growth: Token) -> Made:
    """As in "who managed 10% revenue growth?"."""
    return join(growth, Phrase(test=Test(">=", number(size.figure)))) if growth.has("#growth") else None


@rules("HAS_TEST ^TIME? ^LINE")
def so_many_times_earnings(test: Token, time: Token | None, line: Token) -> Made:
    level = test.meaning.test and test.meaning.test.other.number
    if not level or level.unit != "times" or test.meaning.has_value or (time and time_of(time).fiscal != "ttm"):
        return None
    if line.word.startswith("times "):
        return join(test, line)
    multiple = {"earnings": "pe_ratio", "sales": "ps_ratio", "revenue": "ps_ratio", "book": "pb_ratio"}.get(line.word)
    return join(test, Phrase(measure=multiple)) if multiple else None


@rules("<=return|=total_return|=price_return|=above_low|=below_high ^up? ^to #it|their? TIME? =high|=low")
def until_an_event(*_: Token | None) -> Made:
    """A window may start at an event, but cannot end at one."""
    return tagged("UNKNOWN")


@rules("<HAS_TEST <TIME? ^with >TIME? >LINE >^HAS_TEST")
def with_another_test(*_: Token | None) -> Made:
    return tagged("AND", "BREAK")


@rules("<VALUE ^avg")
def the_average_said_again(distance: Token, _: Token) -> Made:
    return [] if "distance" in str(distance.meaning.measure) else None
