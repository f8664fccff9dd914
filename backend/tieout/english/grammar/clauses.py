"""Rules for whole clauses: comparisons, their conjunctions, and what is said between commas."""

from dataclasses import replace

from tieout.domain.meaning import Amount, Phrase, Test
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.senses import says
from tieout.english.grammar.tokens import Token
from tieout.english.grammar.values import listed, metric_of, operation

rules = Rules()
_OF_THE_WHOLE = ("by", "by_side", "excluded", "chart", "dividends", "currency", "count", "benchmark")


@rules("PHRASE? SIDE|than PHRASE ^COMMA? ^BY?")
def against_another(left: Token | None, side: Token, right: Token, comma: Token | None, margin: Token | None) -> Made:
    if right.has("SIDE|VERSUS") or (left and left.has("SIDE|VERSUS")) or (comma and not margin):
        return None
    if side.has("#ever|#cover") and not right.has("VALUE"):
        return None  # "hit hard in March" compares nothing
    other = join(right, margin) or right.meaning
    is_a_level = (metric := metric_of(other)) and metric.distance
    if is_a_level and "owner" not in other.marks and other.subjects and not (left and left.meaning.has_subject):
        left = tagged(phrase=join(left, Phrase(subjects=other.subjects)))  # "above their average, out of KO and PEP"
        if left.phrase is None:
            return None
        other = other.but(subjects=())
    told = str(side.meaning.terms.get("side", "than"))
    kept = {name: each for name, each in other.terms.items() if name in _OF_THE_WHOLE}
    lifted = Phrase(
        terms=kept,
        views=other.views,
        marks=other.marks
        & {"points", "percent", "basis_points", "dollars", "always", "ever", "how_much", "each", "comps"},
        said=other.said,
    )
    if "peers" in other.views and not other.has_subject:  # "better than its peers"
        return join(
            left,
            other,
            Phrase(rank=told) if told in ("better", "worse", "highest", "lowest", "cheap", "dear") else None,
        )
    test = Phrase(test=Test(told, other.without(*kept).but(views=(), test=None)))
    if left and left.has("HAS_TEST"):
        whole = join(side.meaning.without("side"), lifted, test)
        return [left, tagged("AND", "BREAK"), tagged(phrase=whole)] if whole else None
    return join(left, side.meaning.without("side"), lifted, test)


@rules("PHRASE? VERSUS PHRASE")
def versus(left: Token | None, link: Token, right: Token) -> Made:
    if right.has("SIDE|VERSUS"):
        return None
    one, other = left.meaning if left else Phrase(), right.meaning
    if not one.slots and other.slots == {"times"}:
        return join(one, other, link)  # "vs 2024" of what was asked before
    if left and not one.has_value and "stock" in one.marks and other.has_value:
        one = one.but(measure="return")
    if other.subjects and other.steps & {"mean", "median", "sum"} and not other.has_value and one.has_value:
        return listed(one, other.measured_like(one)).marked("versus")  # "against the average of KO and PEP"
    if other.subjects and not other.has_value and not (other.times and one.times):
        against = Phrase(terms={"versus": other.subjects}) if one.has_subject or one.has_value or not left else other
        return join(one, other.but(subjects=()), against, link)
    if other.times and one.times and not other.has_value and not other.has_subject and not other.steps:
        return join(one.but(times=(*one.times, *other.times)), other.but(times=()), link)
    if (
        (link.word == "relative to" or "percent" in other.marks)
        and not one.has_value
        and not one.has_subject
        and other.measure
        and set(one.hints) <= {"market_cap"}
        and not one.views
    ):
        return operation("/", Phrase(marks=frozenset({"previous"})), other)
    if (
        not one.has_value
        and not other.has_subject
        and not one.hints
        and (metric := metric_of(other))
        and metric.distance
    ):
        return join(one, other.but(measure=metric.distance))
    if (other.views or "trend" in other.marks) and not other.has_value:
        return join(one, other, link)
    if (
        (link.word in ("relative to", "in relation to") or (one.rank and "spend" in one.marks))
        and one.has_value
        and other.has_value
        and not other.steps
    ):
        return operation("/", one, other)
    return listed(one, other).marked("versus")


@rules("PHRASE ^COMMA? ^AND|OR|but|while|yet|nor? ^also|then? PHRASE")
def one_test_after_another(
    first: Token, comma: Token | None, link: Token | None, _: Token | None, second: Token
) -> Made:
    one, other = (as_a_test(each.meaning) for each in (first, second))
    if one and second.has("TIME") and second.has("#not") and not one.operator:  # "in 2023 but not in 2025"
        test = one.test and replace(one.test, other=one.test.other.but(times=()))
        other = one.but(times=second.meaning.times, subjects=(), test=test).marked("not")
    if one and not (other or one.operator or one.test) and second.has("VALUE") and second.has("#not"):
        other = join(second, Phrase(steps=one.steps, sign=one.sign).marked("verb"))  # "grew sales but not profit"
    if one and link and first.has("#which|#any") and second.meaning.sign and not second.has("HAS_RANK|#how_much"):
        other = second.meaning.marked("verb")  # "growth over 20% or a fall in net income"
    if (
        link and first.has("#which|#any|#yes_no") and bool(one) != bool(other)
    ):  # "bought back stock but paid no dividend"
        one, other = (test or _as_done(each.meaning) for test, each in ((one, first), (other, second)))
    if (
        not one
        or not other
        or not (
            first.has("HAS_TEST|=net_cash")
            or second.has("HAS_TEST")
            or (link and (first.has("#which|#yes_no|#any") or (one.times and other.times and one.times != other.times)))
        )
    ):
        return None
    if (comma and comma.has("COLON")) or (
        (second.has("#yes_no|#which") and (link or comma)) and second.meaning.has_subject
    ):
        return None
    if "dropping" in other.marks - one.marks:  # "keep those that ..., but drop any that ..."
        other = other.without("dropping").marked("not")
    operator = "or" if link and link.has("OR") else "and"
    parts = one.parts if one.operator == operator and one.slots == {"operator", "parts"} else (one,)
    return Phrase(operator=operator, parts=(*parts, other), marks=(one.marks | other.marks) - {"not", "always", "ever"})


def _as_done(phrase: Phrase) -> Phrase | None:
    side = ">" if says(phrase, "a_purchase") else "<" if says(phrase, "a_loss") else None
    return phrase.but(test=Test(side, Phrase(number=Amount(0, signed=True)))) if side else None


def as_a_test(phrase: Phrase) -> Phrase | None:
    """A phrase that can be true or false: it has a level, or says that something rose or fell."""
    is_a_move = phrase.sign and "verb" in phrase.marks and not phrase.rank and "how_much" not in phrase.marks
    is_a_test = phrase.test or phrase.operator in ("and", "or") or phrase.measure == "net_cash" or is_a_move
    return phrase if is_a_test and not (phrase.rank and not phrase.test) else None


@rules("#gap|#sum|#mean|#median|#ratio ^COMMA? ^AND PHRASE")
def between_one_and_another(first: Token, _: Token | None, __: Token, second: Token) -> Made:
    """As in "the gap between Apple's margin and Microsoft's"."""
    one, other = first.meaning, second.meaning
    if not one.has_value or one.test or second.has("#which|#how_much|#yes_no|HAS_VIEWS") or len(one.subjects) > 1:
        return None
    steps = one.steps & {"gap", "sum", "mean", "median", "ratio"}
    is_of_two = (
        steps & {"gap", "ratio"}
        or (other.has_subject and other.subjects != one.subjects)
        or (other.has_period and one.has_period)
    )
    if not is_of_two or other.steps & steps:
        return None
    return listed(one.without(*steps), other).but(steps=steps, said=one.said)
