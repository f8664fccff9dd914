"""The range of values for which a claim is true, and whether a figure could ever lie outside it."""

import math
from dataclasses import dataclass, replace

from tieout.checker.claims import Comparison, ValueClaim
from tieout.checker.tolerance import ABOUT
from tieout.domain.catalogue import Metric
from tieout.english.spans import Figure
from tieout.research.tracking.reading import refusal

_NEVER_NEGATIVE = frozenset({
    "annualized_volatility", "daily_volatility", "volume", "average_volume", "revenue", "total_assets", "cash",
    "total_debt", "inventory", "share_count", "market_cap", "pe_ratio", "ps_ratio", "dividend_yield", "current_ratio",
})  # fmt: skip
_MAY_BE_NEGATIVE = frozenset({"eps_basic", "eps_diluted", "book_value_per_share"})
_RANGES = {
    **dict.fromkeys(("total_return", "price_return", "day_return", "cagr", "revenue_growth"), (-1.0, math.inf)),
    "max_drawdown": (-1.0, 0.0),
    "correlation": (-1.0, 1.0),
    "rsi": (0.0, 100.0),
    "gross_margin": (-math.inf, 1.0),
}


@dataclass(frozen=True)
class Levels:
    low: float | None = None
    high: float | None = None
    includes_low: bool = False
    includes_high: bool = False
    by_size: bool = False

    def mirrored(self) -> "Levels":
        low, high = (None if level is None else 0.0 - level for level in (self.high, self.low))
        return Levels(low, high, self.includes_high, self.includes_low, self.by_size)

    def denied(self) -> "Levels":
        if self.low is not None and self.high is not None:
            raise refusal("The denial of one value or of a range cannot be scored.", 'Say "above" or "below" a level.')
        return Levels(self.high, self.low, not self.includes_high, not self.includes_low, self.by_size)


def of_a_comparison(claim: Comparison, metric: Metric) -> Levels:
    if claim.relation == "level":
        raise refusal("A tie cannot be scored.", "Say which of the two is higher.")
    best = metric.better == "highest"
    wants_higher = {"more": True, "less": False, "better": best, "worse": not best}[claim.relation]
    levels = Levels(low=0.0, by_size=metric.by_size) if wants_higher else Levels(high=0.0, by_size=metric.by_size)
    return levels.denied() if claim.negated else levels


def of_a_value(claim: ValueClaim, metric: Metric, lead: str) -> Levels:
    """As the checker's tolerance has it, but that "at least" includes its level. `lead` is the text before it."""
    figure = claim.value
    if not isinstance(figure, Figure):
        raise refusal("A thesis cannot be about the date of something.")
    if claim.bounds:
        levels = _of_a_word(claim.bounds, figure.value, lead)
    else:
        levels = _around(figure, claim.hedge, lead)
        direction = claim.direction if metric.signed or metric.by_size or metric.is_filed or claim.minus else None
        if figure.signed and direction and figure.value * direction < 0:
            raise refusal("Its verb and the sign of its figure disagree.", "Leave the sign out.")
        if not figure.signed and direction == -1 and not metric.by_size:
            levels = levels.mirrored()
        elif not figure.signed and (metric.by_size or direction == 0):
            levels = replace(levels, by_size=True)
    return levels.denied() if claim.negated else levels


def _of_a_word(bounds: tuple[float, float], move: float, lead: str) -> Levels:
    """Whoever says "doubles" of the future is right if it triples."""
    if move and not lead.endswith(("nearly ", "almost ", "about ", "roughly ", " than ")):
        return Levels(low=move, includes_low=True) if move > 0 else Levels(high=move, includes_high=True)
    low, high = (level if math.isfinite(level) else None for level in bounds)
    return Levels(low, high)


def _around(figure: Figure, hedge: str | None, lead: str) -> Levels:
    level = float(f"{figure.value:.12g}")
    if hedge == "above" or lead.endswith("at least "):
        return Levels(low=level, includes_low=lead.endswith("at least "))
    if hedge == "below" or lead.endswith("at most "):
        return Levels(high=level, includes_high=lead.endswith("at most "))
    if lead.endswith(" than "):
        raise refusal("It is not clear on which side of the level it is to lie.", 'Say "above" or "below".')
    size, step = abs(level), figure.step
    slack = size * ABOUT if hedge else 0
    low, high = size - max(step / 2, slack), size if hedge == "nearly" else size + max(step, slack)
    levels = Levels(low, high, includes_low=True, includes_high=hedge == "nearly" or slack >= step)
    return levels.mirrored() if level < 0 else levels


def check_can_go_either_way(levels: Levels, metric: Metric) -> None:
    is_a_price = metric.unit == "price" and not metric.signed and metric.name not in _MAY_BE_NEGATIVE
    is_positive = is_a_price or metric.name in _NEVER_NEGATIVE or metric.name.endswith("_count")
    least, most = _RANGES.get(metric.family, (0.0 if is_positive else -math.inf, math.inf))
    if levels.by_size:
        least, most = 0.0, max(-least, most)
    low, high = -math.inf if levels.low is None else levels.low, math.inf if levels.high is None else levels.high
    # A count or a dividend can be exactly nothing.
    may_be_zero = least == 0 and (metric.name.endswith("_count") or "dividend" in metric.name or "debt" in metric.name)
    leaves_zero_out = may_be_zero and low == 0 and not levels.includes_low
    if low <= least and high >= most and not leaves_zero_out:
        raise refusal(
            f"That could never be false: every {metric.label} passes it.",
            "Name a level that it might miss.",
            "unfalsifiable_thesis",
        )
    if low >= most or (high <= least and not (may_be_zero and high == 0 and levels.includes_high)):
        raise refusal(
            f"That could never be true: no {metric.label} passes it.",
            "Check the level and its unit.",
            "unfalsifiable_thesis",
        )
