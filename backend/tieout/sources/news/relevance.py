"""Whether a title is in English and names a given company."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tieout.domain.facts import Listing
from tieout.english import directory
from tieout.english.companies import LEGAL_FORMS, LONGEST_NAME, WELL_KNOWN
from tieout.english.words import Word, lexicon, name_key, split
from tieout.sources.names import bare_name, leads_to


def is_english(title: str) -> bool:
    """The feeds are asked for English. This catches other scripts, and titles with only foreign grammar words."""
    words = [word.low for word in split(title)]
    if sum(not word.isascii() for word in words) * 3 > len(words):
        return False
    foreign = sum(word in _words()["foreign"] for word in words)
    return foreign < 2 or foreign <= sum(len(word) > 1 and word in lexicon().function for word in words)


def is_about(title: str, listing: Listing, tagged: bool = False) -> bool:
    """`tagged`: the feed files the story under this symbol, so an ordinary word needs no further sign."""
    words = split(title)
    return _has_ticker(title, listing.symbol) or any(
        _means_the_company(words, first, last, tagged) for first, last in _names(words, listing)
    )


def _has_ticker(title: str, symbol: str) -> bool:
    spelt = re.escape(symbol).replace(r"\-", "[-.]")
    low, lex = symbol.lower(), lexicon()
    if len(symbol) > 2 and not (low in lex.english or low in lex.jargon or low in lex.places or title.isupper()):
        return bool(re.search(rf"(?<![\w.-]){spelt}(?![\w&]|\.[A-Z])", title))
    exchange = r"\b(?i:NYSE|Nasdaq|AMEX)\w* ?: ?"
    marked = rf"(?:\$|{exchange}){spelt}(?![\w&]|\.[A-Z])"
    # "(AI)" and "AI stock" seldom mean the company whose ticker that is.
    hinted = rf"|\({spelt}\)|(?<![\w.&-]){spelt} (?:[Ss]tock|[Ss]hares)\b" if low not in lex.jargon else ""
    return bool(re.search(marked + hinted, title))


def _names(words: list[Word], listing: Listing) -> Iterator[tuple[int, int]]:
    """The first and last word of each of its names, unless that lies within a longer name of another company."""
    own = {name_key(listing.name), name_key(bare_name(listing.name))} if listing.name != listing.symbol else set()
    taken = -1
    for first in range(len(words)):
        for last, key in reversed(list(_keys(words, first)) if first > taken else []):
            name = directory.named(key)
            if key in own or (not listing.invented and leads_to(name, listing.symbol)):
                yield first, last
            elif not (name and name.symbols and last > first and words[last].text[0].isupper()):
                continue
            taken = last
            break


def _keys(words: list[Word], first: int) -> Iterator[tuple[int, str]]:
    key = ""
    for last, word in enumerate(words[first : first + LONGEST_NAME], first):
        if word.low == "and" and last > first:
            continue
        if last > first and not word.joins and not (word.gap == ". " and len(words[last - 1].text) <= 4):
            return
        key += word.low
        yield last, key


def _means_the_company(words: list[Word], first: int, last: int, tagged: bool) -> bool:
    used, lex = words[first : last + 1], lexicon()
    before = words[first - 1] if first and words[first].joins else None
    after = words[last + 1] if last + 1 < len(words) and words[last + 1].joins else None
    is_a_sum = used[0].low[0].isdigit() and used[0].gap.endswith(("$", "£", "€", "."))  # $3M
    if is_a_sum or _is_another_phrase(before, used, after):
        return False
    if any(len(word.low) > 2 and word.low not in lex.english for word in used):
        return True
    if any(word.text.islower() and not word.is_clitic and word.low not in ("and", "of") for word in used):
        return False
    if after and (after.is_clitic or after.low in LEGAL_FORMS or after.low in _words()["after_a_company"]):
        return True
    if before and before.low in _words()["articles"]:
        return tagged and before.low != "the"
    return tagged or len(used) > 1 or _stands_out(words, first) or _stands_alone_in_business_news(words, before, after)


def _is_another_phrase(before: Word | None, used: list[Word], after: Word | None) -> bool:
    name = " ".join(word.low for word in used)
    phrases = {f"{before.low} {name}" if before else "", f"{name} {after.low}" if after else ""}
    return not phrases.isdisjoint(_words()["other_phrases"])


def _stands_out(words: list[Word], place: int) -> bool:
    """It has a capital in mid-sentence, in a title that does not give one to every word."""
    in_sentence_case = any(word.text.islower() and word.low not in lexicon().function for word in words)
    return in_sentence_case and not words[place].opens_sentence


def _stands_alone_in_business_news(words: list[Word], before: Word | None, after: Word | None) -> bool:
    alone = all(word is None or word.low in lexicon().function for word in (before, after))
    return alone and any(word.low in _words()["business"] or _is_a_company(word) for word in words)


def _is_a_company(word: Word) -> bool:
    is_ordinary = word.low in lexicon().english or word.low in lexicon().places
    name = None if is_ordinary else directory.named(word.low)
    return bool(name and name.whole and name.symbols and directory.rank_of(name.symbols[0]) < WELL_KNOWN)


@cache
def _words() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
    return {name: frozenset(each.split() if isinstance(each, str) else each) for name, each in lists.items()}
