"""Shades of meaning that one slot's words carry, such as "combined" for a sum. The planner asks, and reads no words."""

from tieout.domain.meaning import Phrase
from tieout.english.words import data_file, split


def says(phrase: Phrase, sense: str) -> bool:
    """Whether the words behind one of its slots have that sense, which data/senses.toml lists."""
    entry = data_file("senses.toml")[sense]
    said = f" {' '.join(word.low for word in split(phrase.said.get(entry['slot'], '')))} "
    return any(f" {each} " in said for each in entry["words"].split(", "))
