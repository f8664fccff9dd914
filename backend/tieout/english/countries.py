"""Economies, by their names and adjectives."""

import re
from functools import cache

from tieout.domain.errors import InvalidRequest
from tieout.english.words import data_file


@cache
def _names() -> dict[str, list[str]]:
    """The name to print comes first."""
    return {
        code: [
            name.strip()
            for place, part in enumerate(row.split("|"))
            for name in (part.split(",") if place else [part])
            if name.strip()
        ]
        for code, row in data_file("countries.toml").items()
    }


@cache
def _codes() -> dict[str, str]:
    return {name.lower(): code for code, names in _names().items() for name in names}


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(_codes(), key=len, reverse=True)))})(?!\w)", re.I)


def name_of(code: str) -> str:
    return _names()[code][0] if code in _names() else code


def code_of(written: str) -> str:
    if code := _codes().get(written.strip().lower()) or (re.fullmatch("[A-Za-z]{3}", written) and written.upper()):
        return code
    raise InvalidRequest(
        "bad_country", f"{written!a:.40} is not a country that is known. Give its three-letter code, such as DEU."
    )


def find(text: str) -> list[tuple[re.Match[str], str]]:
    """Each mention, with its code. The "us" of "tell us" is none, and nor is the "World" of "World Bank"."""
    found = []
    for match in _pattern().finditer(text):
        is_a_pronoun = match[0] == "us" and re.search(r"\b(?:give|tell|show|let|for|to) $", text[: match.start()], re.I)
        if not is_a_pronoun and not text.startswith(" Bank", match.end()):
            found.append((match, _codes()[match[0].lower()]))
    return found
