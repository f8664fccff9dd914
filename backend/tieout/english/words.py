"""Text as words, and the word lists that tell names from ordinary English."""

import gzip
import re
import threading
import tomllib
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, wraps
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

DATA = Path(__file__).parent / "data"
_WORD = re.compile(r"[^\W_]+")
_BREAK = re.compile(r"[,;:?!|()\[\]\n\"“”+*=<>×÷—]|\. | [-–] ")
_SENTENCE_BREAK = re.compile(r"[.?!:\n]")
_APOSTROPHES = ("'", "’")
_loading = threading.RLock()
Loaded = TypeVar("Loaded")


class Word(NamedTuple):
    text: str
    low: str  # without case or accents
    start: int
    end: int
    gap: str  # what stands between it and the word before

    @property
    def joins(self) -> bool:
        """It can continue a phrase that the word before began."""
        return self.gap == " " or not _BREAK.search(self.gap)

    @property
    def is_clitic(self) -> bool:
        """The s of "Apple's", or the t of "don't"."""
        return self.gap in _APOSTROPHES and self.low in ("s", "t", "d", "m", "ll", "re", "ve")

    @property
    def opens_sentence(self) -> bool:
        return self.start == len(self.gap) or bool(_SENTENCE_BREAK.search(self.gap))


def split(text: str) -> list[Word]:
    words, last = [], 0
    for match in _WORD.finditer(text):
        words.append(Word(match[0], fold(match[0]), match.start(), match.end(), text[last : match.start()]))
        last = match.end()
    return words


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ø", "o"))
    return "".join(c for c in letters if not unicodedata.combining(c))


def name_key(name: str) -> str:
    """One spelling for "Coca-Cola" and "coca cola", or "Johnson & Johnson" and "Johnson and Johnson"."""
    return "".join([word for word in _WORD.findall(fold(name)) if word != "and"])


def loaded_once(load: Callable[[], Loaded]) -> Callable[[], Loaded]:
    """Under a plain cache, the threads that start on a first question would each load it."""
    first = cache(load)

    @cache
    @wraps(load)
    def waiting() -> Loaded:
        with _loading:
            return first()

    return waiting


def packed_lines(name: str) -> list[str]:
    return gzip.decompress((DATA / name).read_bytes()).decode().splitlines()


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / name).read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Lexicon:
    english: frozenset[str]  # ordinary words
    proper: frozenset[str]  # places, people and brands, in lower case
    function: frozenset[str]  # grammar words, and others that people write in capitals for emphasis
    filler: frozenset[str]  # words that add nothing to a request, the function words among them
    jargon: frozenset[str]  # abbreviations that are not tickers unless marked as such
    places: frozenset[str]  # capitalised, and not companies
    regions: frozenset[str]  # where a company may earn a part of its revenue


@loaded_once
def lexicon() -> Lexicon:
    lists = {name: frozenset(text.split()) for name, text in data_file("common.toml").items()}
    known = packed_lines("english.txt.gz")
    filler = lists["filler"] | lists["function"]
    return Lexicon(
        english=filler.union(filter(str.islower, known)),
        proper=frozenset(map(str.lower, filterfalse(str.islower, known))),
        function=lists["function"],
        filler=filler,
        jargon=lists["jargon"],
        places=lists["places"] | lists["regions"],
        regions=lists["regions"],
    )
