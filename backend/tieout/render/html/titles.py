"""What a card is called."""

import re

from tieout.domain import catalogue, reported
from tieout.domain.display import capitalized
from tieout.domain.errors import InvalidRequest
from tieout.domain.facts import CONSTANT, STEP, Fact
from tieout.domain.formula.naming import own_label, title_of_step
from tieout.domain.places import LEVELS, Place

_SHORT_FORMS = {"pe": "P/E", "ps": "P/S", "pb": "P/B", "adjusted": "dividend-adjusted close", "52w": "52-week"} | {
    each: each.upper()
    for each in ("atr", "cagr", "dcf", "ebit", "ebitda", "ema", "eps", "ev", "gdp", "macd", "peg", "rsi", "sma")
}


def title(fact: Fact) -> str:
    """Of its card, and of its row on the card of a fact that was computed from it."""
    if fact.metric == STEP:
        return capitalized(title_of_step(fact).words())
    if fact.metric == CONSTANT:
        return "A number given in the formula"
    if label := own_label(fact):
        return capitalized(label)
    if fact.metric == "filed_figure" and (place := Place.of(fact)) and place.row:
        return LEVELS.join(place.row.split(LEVELS)[-2:])
    if fact.metric == reported.METRIC:
        return str(fact.params.get("label", "Subtotal"))
    try:
        label = catalogue.metric(fact.metric).label
    except InvalidRequest:  # a stored run can outlive its metric
        return plain_title(fact)
    return plain_title(fact) if fact.metric == "filed_figure" else capitalized(f"{label} {_of(fact)}".strip())


def plain_title(fact: Fact) -> str:
    """From the fact's own fields, and so the same in every version."""
    if fact.metric != "filed_figure":
        return f"{spelled(fact.metric)} {_of(fact)}".strip()
    if mean := fact.params.get("mean"):
        return spelled(f"average_{mean}")
    tag = str(fact.params.get("tag", "")).rpartition(":")[2]
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", tag) or "Filed figure"


def spelled(name: str) -> str:
    """A metric's or a column's name as words: `sma_50` is SMA 50."""
    return capitalized(" ".join(_SHORT_FORMS.get(word, word) for word in name.split("_")))


def _of(fact: Fact) -> object:
    return fact.params.get("of", "")
