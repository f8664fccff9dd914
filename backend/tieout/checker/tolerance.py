"""Whether a figure as written is true of a value. Tolerance follows the digits written."""

from tieout.checker.claims import Hedge, ValueClaim
from tieout.domain import catalogue
from tieout.domain.facts import Fact
from tieout.english.spans import Figure

ABOUT = 0.05  # "about 30%" allows a twentieth of the figure either way, and "nearly 30%" that much below it
_UNITS = {
    "percent": {"fraction"},
    "points": {"points"},
    "money": {"price", "money"},
    "plain": {"price", "money", "ratio", "number", "shares"},
}


def unit_fits(figure: Figure, fact: Fact) -> bool:
    """A bare number may be a price, but not one in pence, which a reader would take for pounds."""
    if fact.unit not in _UNITS[figure.unit]:
        return False
    return figure.currency == fact.currency or (figure.currency is None and fact.currency != "GBp")


def holds(claim: ValueClaim, fact: Fact) -> bool:
    figure = claim.value
    if not isinstance(figure, Figure) or fact.unit == "date":
        return figure == fact.value
    if claim.bounds:
        return claim.bounds[0] < fact.number < claim.bounds[1]
    if not unit_fits(figure, fact) or figure.among != fact.params.get("among"):
        return False
    metric, stated, value = catalogue.metric(fact.metric), figure.value, fact.number
    direction = claim.direction if metric.signed or metric.by_size or metric.is_filed else None
    if figure.signed:
        if direction and stated * direction < 0:
            return False
    elif direction:
        value *= direction  # "fell more than 10%" is about the size of a fall
    elif metric.by_size or direction == 0:
        value = abs(value)
    return _agrees(stated, figure.step, value, claim.hedge)


def _agrees(stated: float, step: float, value: float, hedge: Hedge | None) -> bool:
    if hedge in ("above", "below"):
        # Vendors' prices carry single-precision noise, so a hair's difference is none.
        return abs(value - stated) > abs(stated) * 1e-7 and (value > stated) == (hedge == "above")
    if stated < 0 or (stated == 0 and value < 0):
        stated, value = -stated, -value
    slack = step * 1e-6 + stated * 1e-12
    if hedge == "nearly":
        return stated - max(stated * ABOUT, step / 2) - slack <= value <= stated + slack
    rounds_or_truncates = stated - step / 2 - slack <= value < stated + step - slack
    return rounds_or_truncates or (hedge == "about" and abs(value - stated) <= stated * ABOUT)
