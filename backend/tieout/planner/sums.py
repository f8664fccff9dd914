"""The money in a question: a sum invested, or the size of each holding."""

import re

from tieout.english.spans import Figure, Term
from tieout.planner.question import Question
from tieout.planner.subjects import Subjects

SMALLEST_BARE_SUM = 100  # below it, a number with no currency is more likely a count
_TO_ITS_HOLDING = re.compile(r" ?(?:(?:is |invested |was )?(?:in|into|of|to|on) )?(?:the )?", re.I)
_FROM_ITS_HOLDING = re.compile(r" ?(?:[:(=-] ?|at |is )?", re.I)
_REPEATED = re.compile(r"\b(?:(?:a|per|every|each) (?:day|week|month|quarter|year)|weekly|monthly)\b", re.I)


def _is_a_sum(figure: Figure) -> bool:
    return 0 < figure.value < 1e15 and (
        figure.unit == "money" or (figure.unit == "plain" and figure.value >= SMALLEST_BARE_SUM)
    )


def holdings(question: Question, subjects: Subjects) -> tuple[dict[str, float], list[Figure]]:
    """Each holding's stated percentage or sum, and the figures that gave them."""
    for side, gap_form in ((question.before, _TO_ITS_HOLDING), (question.after, _FROM_ITS_HOLDING)):
        figures: dict[str, Figure] = {}
        for mention in subjects.mentions:
            span, gap = side(mention)
            if isinstance(span, Figure) and gap_form.fullmatch(gap):
                is_a_size = span.unit == "percent" or (_is_a_sum(span) and (span.unit == "money" or gap.strip()))
                figures |= {mention.symbol: span} if is_a_size and span.value else {}
        has_a_rest = figures and re.search(r"\b(?:rest|remainder|remaining)\b", question.text, re.I)
        if (len(figures) > 1 or has_a_rest) and len({figure.unit == "percent" for figure in figures.values()}) == 1:
            sizes = {symbol: figure.value for symbol, figure in figures.items()}
            unsized = [symbol for symbol in subjects.symbols if symbol not in sizes]
            if has_a_rest and sum(sizes.values()) < 1 and (len(unsized) == 1 or question.has("equal")):
                sizes |= dict.fromkeys(unsized, (1 - sum(sizes.values())) / max(len(unsized), 1))
            return sizes, list(figures.values())
    bare = [figure for figure in question.reading.all(Figure) if figure.unit == "plain" and figure.value > 0]
    if (
        len(bare) == len(subjects.symbols) > 1
        and sum(figure.value for figure in bare) == 100
        and not question.has("shares")
    ):
        return {symbol: figure.value / 100 for symbol, figure in zip(subjects.symbols, bare, strict=True)}, bare
    halves = [each.symbol for each in subjects.mentions if "half" in question.words_before(each, 2).split()]
    if len(halves) == 2 == len(subjects.symbols):
        return dict.fromkeys(halves, 0.5), []
    return {}, []


def sum_invested(question: Question) -> Figure | None:
    for figure in filter(_is_a_sum, question.reading.all(Figure)):
        before, _ = question.before(figure)
        following = question.words_after(figure)
        is_a_level = isinstance(before, Term) and before.cues & {"above", "below", "reach"}
        per_share = following in ("shares", "share") or question.words_before(figure) == "at"
        placed = following in ("in", "into", "invested", "investment") or _REPEATED.match(question.text, figure.end + 1)
        if not is_a_level and not per_share and (placed or question.has("invest")):
            return figure
    return None


def is_repeated(question: Question, amount: Figure) -> bool:
    """As in "$500 a month": not one sum, invested once."""
    return bool(question.has("recurring") or _REPEATED.search(question.text, amount.end, amount.end + 40))


def value_of(question: Question, amount: Figure) -> float:
    """No sum is written to three decimals, so €1.000 is a thousand."""
    return (
        amount.value * 1000
        if re.fullmatch(r"\D*[1-9]\d{0,2}\.\d{3}\W*(?:euros?|EUR)?", question.said(amount))
        else amount.value
    )
