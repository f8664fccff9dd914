"""From a phrase to its formula. Each part of the phrase is used up, and one that cannot be is asked about."""

from tieout.planner.binding.binder import Binder
from tieout.planner.binding.loops import Several
from tieout.planner.binding.parts import parts_of

__all__ = ["Binder", "Several", "parts_of"]
