"""Pure maths on series, in a registry of versioned methods. No I/O and no clock."""

from tieout.engine.maths import (
    accounts,
    arithmetic,
    dividends,
    events,
    indicators,
    levels,
    moves,
    portfolio,
    returns,
    risk,
)
from tieout.engine.maths.registry import METHODS, recompute
from tieout.engine.maths.series import Series

__all__ = [
    "METHODS", "Series", "accounts", "arithmetic", "dividends", "events", "indicators", "levels", "moves", "portfolio",
    "recompute", "returns", "risk",
]  # fmt: skip
