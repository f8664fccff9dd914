"""Words of two senses, told apart by their neighbours. data/homonyms.toml lists them."""

from dataclasses import replace
from typing import Any

from tieout.english.grammar.lexicon import entry_of
from tieout.english.grammar.tokens import NOTHING, Token
from tieout.english.words import data_file


def in_its_place(before: Token, token: Token, after: Token, opens: bool) -> Token:
    for entry in data_file("homonyms.toml").values():
        is_the_word = _fits(entry, "word", token) and entry.get("opens", opens) == opens
        if (
            is_the_word
            and _fits(entry, "before", _or_the(before, "START"))
            and _fits(entry, "after", _or_the(after, "END"))
        ):
            tags, phrase = entry_of(entry["means"].format(word=token.word))
            said = dict.fromkeys(phrase.terms if phrase else (), token.word)
            return replace(token, own_tags=tags, phrase=phrase and phrase.but(said=said))
    return token


def _fits(entry: dict[str, Any], key: str, token: Token) -> bool:
    return (key not in entry or token.has(entry[key])) and not token.has(entry.get(f"not_{key}", "NEVER"))


def _or_the(neighbour: Token, edge: str) -> Token:
    return replace(neighbour, own_tags=frozenset({edge})) if neighbour is NOTHING else neighbour
