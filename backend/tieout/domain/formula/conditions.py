"""How a test is named, so that it follows "had": "a net margin above 30%", "net cash", "a fall in revenue"."""

from dataclasses import replace

from tieout.domain import catalogue
from tieout.domain.display import with_article
from tieout.domain.facts import CONSTANT, STEP, Fact
from tieout.domain.formula.naming import OPPOSITES, Title, composed, is_plural

_MOVES = ("change in ", "growth in ")
_OF_A_MOVE = {">": "a rise in {}", "<": "a fall in {}", "<=": "no rise in {}", ">=": "no fall in {}"}
_SIGNS = {">": "positive", "<": "negative"}
_DEPTHS = {"<": "deeper than", "<=": "at least as deep as", ">": "shallower than", ">=": "within"}
_DISTANCES = {"<": "more than", "<=": "at least"}
_BESIDE_A_FIGURE = {"<=": "{0} at or below {1}", ">=": "{0} at or above {1}"}
_DISTANCE = "distance from the "


def condition(sign: str, figure: Fact, level: Fact, own: Title, other: Title) -> Title:
    """`own` and `other` are the titles of the figure and of the level that it is held against."""
    own = replace(own, is_compound=own.is_compound and ", " in own.measure)
    if level.metric == CONSTANT and (words := _idiom(sign, figure, level, own.measure, other.measure)):
        return replace(own, measure=words, is_compound=True)
    if other.subject == own.subject != "" and not other.opens_with_a_figure:
        other = replace(other, measure=f"the {other.measure}", is_compound=False)
    template = None if level.metric == CONSTANT else _BESIDE_A_FIGURE.get(sign)
    return composed(sign, [replace(own, measure=_counted(own.measure, figure)), other], template)


def _idiom(sign: str, figure: Fact, level: Fact, measure: str, shown: str) -> str | None:
    if level.number < 0 and figure.metric != STEP and measure.startswith(_DISTANCE) and sign in _DISTANCES:
        return f"a close {_DISTANCES[sign]} {shown.lstrip('-')} below the {measure.removeprefix(_DISTANCE)}"
    if level.number < 0 and catalogue.metric(figure.metric).by_size and sign in _DEPTHS:
        return f"{_counted(measure, figure)} {_DEPTHS[sign]} {shown.lstrip('-')}"
    return None if level.number else _against_zero(sign, figure, measure)


def _against_zero(sign: str, figure: Fact, measure: str) -> str | None:
    if measure in OPPOSITES and sign in ("<", ">="):
        opposite = OPPOSITES[measure]
        if sign == ">=":
            return f"no {opposite}"
        return with_article(opposite) if opposite.endswith("loss") else opposite
    if figure.metric == "total_debt" and sign in ("<=", "=="):
        return "no debt"
    if figure.params.get("operation") in ("change", "growth") and measure.startswith(_MOVES) and sign in _OF_A_MOVE:
        return _OF_A_MOVE[sign].format(measure.partition(" in ")[2])
    if figure.metric == STEP:
        return None  # "positive" would seem to be said of a compound's first part alone
    if sign in _SIGNS:
        return _counted(f"{_SIGNS[sign]} {measure}", figure)
    return f"no {measure}" if sign == "==" else None


def _counted(measure: str, figure: Fact) -> str:
    """With "a", where it is a thing that one has one of. Sums of money, growth and formulas go without."""
    is_a_mass = figure.unit in ("money", "shares") or measure.endswith(("growth", "EPS")) or is_plural(measure)
    return measure if is_a_mass or figure.metric == STEP else with_article(measure)
