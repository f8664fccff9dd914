"""The views that a phrase asks for: a quote, the statements, the news and the like."""

from tieout.planner.views.calls import formula_of
from tieout.planner.views.choice import names_in, view_of
from tieout.planner.views.options import Context

__all__ = ["Context", "formula_of", "names_in", "view_of"]
