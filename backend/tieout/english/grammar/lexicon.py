"""The lexicon's entries and lists of words, as tags and phrases."""

import re
from dataclasses import replace
from functools import cache
from typing import Any

from tieout.domain.meaning import Amount, Phrase, Test, Time
from tieout.english import industries
from tieout.english.grammar.tokens import Token
from tieout.english.points import COUNTS
from tieout.english.words import Word, data_file, lexicon, split

LEXICON = "grammar.toml"
THE_MARKET = "^GSPC"
_LEVEL = re.compile(r"([<>]=?)(-?\d+)(%?)")
_ORDINALS = {"second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4, "fifth": 5, "5th": 5}


@cache
def word_lists() -> dict[str, frozenset[str]]:
    return {name: frozenset(words.split()) for name, words in data_file("filler.toml").items()}


@cache
def entry_of(key: str) -> tuple[frozenset[str], Phrase | None]:
    """A key of the lexicon, as tags and a phrase."""
    tags, slots, terms = set[str](), dict[str, Any](), dict[str, Any]()
    for part in key.split():
        name, _, value = part.partition(":")
        if part.isupper() and "=" not in part:
            tags.add(part)
        elif "=" in name:
            name, _, value = part.partition("=")
            terms[name] = int(value) if value.isdigit() else tuple(value.split("/")) if name == "kinds" else value
        elif name in ("step", "mark"):
            slots[f"{name}s"] = slots.get(f"{name}s", frozenset()) | {value}
        elif name in ("hint", "view", "subject", "time"):
            slots[f"{name}s"] = (
                Time("previous_quarter" if value == "last_1_quarters" else value, value) if name == "time" else value,
            )
        elif level := name == "test" and _LEVEL.fullmatch(value):
            slots[name] = Test(
                level[1],
                Phrase(
                    number=Amount(
                        int(level[2]) / (100 if level[3] else 1), "percent" if level[3] else "plain", signed=True
                    )
                ),
            )
        else:
            slots[name] = int(value) if name == "sign" else value
    if "MARKET" in tags:
        slots["subjects"] = (THE_MARKET,)
    return frozenset(tags), Phrase(**slots, terms=terms) if slots or terms else None


def of_a_word(word: Word) -> Token:
    low, lists = word.low, word_lists()
    token = Token(word.start, word.end, low)
    if word.is_clitic:
        return replace(token, own_tags=frozenset({"LINK", "OWNER"} if low == "s" else {"FILLER"}))
    if low in COUNTS and low not in ("a", "an", "one", "couple"):
        return replace(token, own_tags=frozenset({"COUNT"}), amount=Amount(COUNTS[low]))
    if key := short_key(low):
        return replace(token, own_tags=entry_of(key)[0], phrase=entry_of(key)[1])
    if low in _ORDINALS:
        return replace(token, own_tags=frozenset({"ORDINAL"}), phrase=Phrase(terms={"place": _ORDINALS[low]}))
    if low in ("twice", "half"):
        return replace(token, amount=Amount(2 if low == "twice" else 0.5, "times"))
    if low[0] == "x" and low[1:].isdecimal():
        return replace(token, phrase=Phrase(terms={"factor": int(low[1:20])}))
    kinds = {
        "links": "LINK",
        "breaks": "BREAK",
        "harmless": "FILLER",
        "persons": "PERSON",
        "instructions": "INSTRUCTION",
        "narrowing": "NARROWING",
        "requests": "REQUEST",
        "reports": "REPORTS",
        "qualifiers": "QUALIFIER",
        "pointers": "POINTER",
        "supposed": "SUPPOSED",
        "courtesies": "COURTESY",
    }
    tags = {tag for name, tag in kinds.items() if low in lists[name]} | (
        {low.upper()} if low in ("and", "or") else set()
    )
    if tags & {"LINK", "BREAK"}:
        tags.discard("FILLER")
    elif low == "than":
        pass
    elif "FILLER" not in tags and _is_listed(low, "verbs", "opinions"):
        tags |= {"FILLER", "CHATTER", *(["COURTESY"] if low in lists["opinions"] else [])}
    elif "FILLER" not in tags and (_is_listed(low, "things") or _is_an_inflection(low)):
        tags |= {"FILLER", "CHATTER", "THING"}
    elif low.endswith("ly") and low in lexicon().english and low not in lists["narrowing"]:
        tags.add("FILLER")
    elif "FILLER" not in tags:
        tags |= {"UNKNOWN", *(["PART"] if low in lexicon().regions else [])}
    if suffix := data_file("nicknames.toml")["venues"].get(low):
        return replace(token, own_tags=frozenset({"VENUE", "PART", "UNKNOWN"}), word=suffix)
    if low in industries.classes() or low.removesuffix("s") in industries.classes():
        tags = tags - {"FILLER", "CHATTER", "THING"} | {"UNKNOWN"} if "CHATTER" in tags else tags
        tags.add("CLASSES" if low.endswith("s") else "CLASS")
    return replace(token, own_tags=frozenset(tags))


def short_key(word: str) -> str | None:
    return next((key for key, words in data_file(LEXICON)["short"].items() if word in words.split(", ")), None)


def are_plain(said: str) -> bool:
    return all(
        _is_listed(word.low, *word_lists().keys() - {"supposed", "courtesies", "getting", "modifiers"})
        or word.low in COUNTS
        or word.low in _ORDINALS
        or short_key(word.low)
        or word.low[1:].isdecimal()
        for word in split(said)
    )


def _is_an_inflection(word: str) -> bool:
    """Of a harmless verb. As "reported" and "retained" show, it may narrow a measure that it touches."""
    return word.endswith(("ed", "ing")) and not word_lists()["harmless"].isdisjoint(_stems(word))


def _is_listed(word: str, *lists: str) -> bool:
    """A verb or a noun counts with its endings."""
    return any(
        not word_lists()[name].isdisjoint(_stems(word) if name in ("verbs", "things") else {word}) for name in lists
    )


def _stems(word: str) -> set[str]:
    stems = {
        word,
        word.removesuffix("s"),
        word.removesuffix("es"),
        *([f"{word[:-3]}y"] if word.endswith("ies") else []),
    }
    stems |= {f"{word[:-3]}y"} if word.endswith("ied") else set()
    for ending in ("ed", "ing"):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 2:
            stems |= {stem, f"{stem}e", *([stem[:-1]] if stem[-1] == stem[-2] else [])}
    return stems
