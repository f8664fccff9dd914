"""Works out a formula: a tree in, and a fact for each of its steps out. evaluator.py gives the measures."""

from tieout.engine.calculation.dispatch import Calculation
from tieout.engine.calculation.work import Bindings, Missing, Value

__all__ = ["Bindings", "Calculation", "Missing", "Value"]
