"""Rules for arithmetic, from the tightest operator to the loosest."""

from tieout.domain.meaning import Phrase
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import Token
from tieout.english.grammar.values import operand, operation

rules = Rules()

_OPERAND = "PHRASE|FIGURE"


def _binary(operator: str, left: Token, right: Token) -> Made:
    sides = [operand(left), operand(right)]
    if not sides[0].slots and sides[0].marks & {"continuing", "it", "them"} and sides[1].has_value:
        sides[0] = sides[0].marked("previous")  # "that same figure as a share of revenue"
    if (
        left.has("SIDE|VERSUS")
        or right.has("SIDE|VERSUS")
        or not any(each.has_value or each.hints or each.has_subject for each in sides)
    ):
        return None
    if any(set(each.views) - {"statements", "performance", "peers"} for each in sides):
        return None
    is_a_total = operator == "share" and sides[1].steps == {"sum"} and sides[0].has_subject
    if not sides[1].has_value and not (
        sides[1].has_subject or sides[1].has_period or sides[1].terms or sides[1].hints or is_a_total
    ):
        return None
    return operation(operator, *sides)


@rules("MULTIPLE ^as? ^PHRASE")
def a_multiple_of(factor: Token, _: Token | None, right: Token) -> Made:
    return None if right.has("SIDE") else join(right.meaning, Phrase(terms={"factor": factor.figure.value}))


@rules(f"{_OPERAND} TIMES|times|x|DIVIDED|SLASH|per {_OPERAND}")
def product_or_quotient(left: Token, sign: Token, right: Token) -> Made:
    is_a_product = sign.has("TIMES|times|x")
    if is_a_product and right.amount and right.figure.value == 100:
        return left.meaning.marked("percent")
    return (
        _binary("*" if is_a_product else "/", left, right)
        if sign.has("SLASH|TIMES|times|x") or (sign.has("per") and right.has("VALUE"))
        else None
    )


@rules(f"{_OPERAND} ^COMMA? PLUS|MINUS|DASH|after|FROM_THE_SECOND {_OPERAND}")
def sum_or_difference(left: Token, comma: Token | None, sign: Token, right: Token) -> Made:
    if (
        ((sign.has("DASH") and left.has("VALUE")) or (comma and sign.has("plus")))
        and left.has("HAS_RANK")
        and right.has("#it")
    ):
        return [left, comma or tagged("COMMA"), tagged("AND", "BREAK"), right]  # "the highest yielder, plus its return"
    both = operand(left).has_value and operand(right).has_value
    if sign.has("DASH|after") and not both:
        return None
    if sign.has("after") and left.has("=net_income|=earnings") and right.has("=income_tax"):
        return left  # it is after tax already
    if sign.has("FROM_THE_SECOND"):
        return _binary("-", right, left)
    return _binary("+" if sign.has("PLUS") else "-", left, right)


@rules(f"{_OPERAND} ^COMMA? DIVIDED|OVER|SHARE {_OPERAND}")
def divided(left: Token, _: Token | None, sign: Token, right: Token) -> Made:
    if sign.has("OVER") and not (operand(right).has_value and operand(left).has_value):
        return None
    return _binary("share" if sign.has("SHARE") else "/", left, right)


@rules("STRIP VALUE out|off|from PHRASE")
def one_taken_out_of_another(_: Token, part: Token, __: Token, whole: Token) -> Made:
    return _binary("-", whole, part)


@rules("PORTION_OF PHRASE PHRASE")
def what_share_went_to(_: Token, whole: Token, part: Token) -> Made:
    if not (part.has("VALUE|HAS_TIMES|HAS_SUBJECTS|HAS_HINTS")):
        return None
    if whole.has("#spend") and whole.has("HAS_SUBJECTS") and part.has("SUBJECT"):
        return tagged("UNKNOWN")  # "how much of Microsoft's capex went to Nvidia?" is of a supplier
    return operation("share", part.meaning, whole.meaning)


@rules("VALUE PORTION_OF PHRASE")
def is_what_share_of(part: Token, _: Token, whole: Token) -> Made:
    return operation("share", part.meaning, whole.meaning)


@rules("#ratio ^to|of|VERSUS|as|than? ^as? ^PHRASE")
def the_ratio_of(top: Token, _: Token | None, __: Token | None, bottom: Token) -> Made:
    """As in "the ratio of A to B", "how many times A is B" and "how many times as volatile as B"."""
    if not (top.has("VALUE|HAS_HINTS|HAS_SUBJECTS") and bottom.has("VALUE|HAS_SUBJECTS|HAS_TIMES")) or bottom.has(
        "SIDE|VERSUS"
    ):
        return None
    return operation("/", top.meaning.without("ratio").but(rank=None), bottom.meaning)
