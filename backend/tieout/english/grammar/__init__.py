"""One grammar: it composes the reader's typed tokens into phrases, and accounts for every word."""

from tieout.english.grammar.sentences import Understood, understand

__all__ = ["Understood", "understand"]
