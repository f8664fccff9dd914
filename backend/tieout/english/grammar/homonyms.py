"""Words of two senses, told apart by their neighbours. data/homonyms.toml lists them."""

from dataclasses import replace
from typing import Any

from tieout.english.grammar.lexicon import entry_of
from tieout.english.grammar.tokens import NOTHING, Token
from tieout.english.words import data_file


def in_its_place(before: Token, token: Token, after: Token, opens: bool) -> Token:
    for entry in data_file("homonyms.toml").values():
        is_the_word = (
            token.has(entry["word"])
            and not token.has(entry.get("not_word", "NEVER"))
            and entry.get("opens", opens) == opens
        )
        if is_the_word and _fits(entry, "before", before, "START") and _fits(entry, "after", after, "END"):
            tags, phrase = entry_of(entry["means"].format(word=token.word))
            said = dict.fromkeys(phrase.terms if phrase else (), token.word)
            return replace(token, own_tags=tags, phrase=phrase and phrase.but(said=said))
    return token


def _fits(entry: dict[str, Any], side: str, neighbour: Token, edge: str) -> bool:
    neighbour = replace(neighbour, own_tags=frozenset({edge})) if neighbour is NOTHING else neighbour
    return (side not in entry or neighbour.has(entry[side])) and not neighbour.has(entry.get(f"not_{side}", "NEVER"))
