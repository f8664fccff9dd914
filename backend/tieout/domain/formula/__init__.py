"""The formula language: its tree, its text form, its units and its words. docs/formulas.md teaches it."""

from tieout.domain.formula.parser import parse, parse_all
from tieout.domain.formula.printer import text_of
from tieout.domain.formula.types import type_of

__all__ = ["parse", "parse_all", "text_of", "type_of"]
