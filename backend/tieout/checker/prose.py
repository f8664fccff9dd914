"""Prepares prose for binding: takes its markup out, and lays the phrases of prose.toml over the reader's spans."""

import re
import string
from dataclasses import replace
from functools import cache

from tieout.english.spans import Figure, Mention, Span, Term, When
from tieout.english.words import data_file

# With the markup go combining accents, so that a name reads alike however it was composed.
_MARKUP = re.compile(r"[\u0300-\u036f]|\\(?=[^\w\s]|_)|(?<!\\)(?:\*+|`+|(?<!\w)_+|_+(?!\w))")
_MAY_BE_MARKUP = re.compile(r"[\u0300-\u036f\\*`_]")
_LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def without(dropped: set[int], text: str) -> tuple[str, list[int]]:
    """The other characters, and where each stood."""
    kept = [place for place in range(len(text)) if place not in dropped]
    return "".join(text[place] for place in kept), kept


def without_markup(text: str) -> tuple[str, list[int]]:
    return without({place for match in _MARKUP.finditer(text) for place in range(*match.span())}, text)


def has_markup(text: str) -> bool:
    return _MAY_BE_MARKUP.search(text) is not None and _MARKUP.search(text) is not None


@cache
def harmless_words() -> frozenset[str]:
    return frozenset(data_file("prose.toml")["words"]["harmless"].split())


@cache
def verbs() -> frozenset[str]:
    return frozenset(data_file("prose.toml")["words"]["verbs"].split())


@cache
def _phrases() -> tuple[dict[str, Term], re.Pattern[str]]:
    terms: dict[str, Term] = {}
    for table in ("cue", "metric"):
        for name, phrases in data_file("prose.toml")[table].items():
            for phrase in (" ".join(each.split()) for each in phrases.split(",")):
                term = terms.get(phrase, Term(0, 0, None, frozenset()))
                terms[phrase] = (
                    replace(term, metric=name) if table == "metric" else replace(term, cues=term.cues | {name})
                )
    longest_first = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
    return terms, re.compile(rf"(?<![\w-])(?:{longest_first})(?![\w-])", re.A)


def with_phrases(text: str, spans: list[Span]) -> list[Span]:
    """A phrase replaces the spans inside it, adds its cues to one of its own length, and yields to a longer one."""
    terms, pattern = _phrases()
    spans = _with_price_returns(text, spans) if "est price return" in text else spans
    found, place = list[Span](), 0
    # Ignoring case would make the pattern many times slower, and str.lower can move the offsets.
    for match in pattern.finditer(text.translate(_LOWER_CASE)):
        term = Term(*match.span(), terms[match[0]].metric, terms[match[0]].cues)
        if term.cues & {"profitable", "unprofitable"} and text.startswith((" of ", " per "), term.end):
            continue  # a figure follows
        while place < len(spans) and spans[place].end <= term.start:
            found.append(spans[place])
            place += 1
        stop = place
        while stop < len(spans) and spans[stop].start < term.end:
            stop += 1
        if merged := _merged(term, spans[place:stop]):
            found.append(merged)
            place = stop
    return [*found, *spans[place:]]


def _with_price_returns(text: str, spans: list[Span]) -> list[Span]:
    """The reader finds "highest price" in "the highest price return"."""
    for match in re.finditer(r"(high|low)est (price returns?)", text):
        superlative = Term(
            match.start(), match.start(2) - 1, None, frozenset({"more" if match[1] == "high" else "less"})
        )
        before, after = (
            [each for each in spans if each.end <= match.start()],
            [each for each in spans if each.start >= match.end()],
        )
        spans = [*before, superlative, Term(*match.span(2), "price_return", frozenset()), *after]
    return spans


def _merged(term: Term, under: list[Span]) -> Term | None:
    if any(each.start < term.start or each.end > term.end or isinstance(each, Figure) for each in under):
        return None
    same = under[0] if under and (under[0].start, under[0].end) == (term.start, term.end) else None
    if isinstance(same, Term) and "nothing" not in term.cues:
        return replace(same, metric=term.metric or same.metric, cues=same.cues | term.cues)
    is_kept = isinstance(same, When) and "year_before" not in term.cues
    return None if is_kept or (isinstance(same, Mention) and same.listed and "nothing" not in term.cues) else term
