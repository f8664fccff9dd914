"""Pure maths on series, in a registry of versioned methods. No I/O and no clock."""

from tieout.analytics import levels, returns, risk
from tieout.analytics.registry import METHODS, recompute
from tieout.analytics.series import Series

__all__ = ["METHODS", "Series", "levels", "recompute", "returns", "risk"]
