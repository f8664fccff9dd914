"""Finds the sentences of a filing that really hold some words. Nothing is matched by likeness or by a synonym."""

import re
from collections.abc import Iterable

from tieout.domain.errors import InvalidRequest
from tieout.sources.documents.document import Section
from tieout.sources.documents.passages import LONGEST, LONGEST_SENTENCE, Passage
from tieout.sources.documents.sentences import sentence_spans, sentences

MOST_WORDS = 12
_WORD = r"[^\W_]+"
_BETWEEN = r"(?:['’]s)?[^\w,;:]{1,3}"  # spaces, hyphens, the stops of "U.S.", but no end of a clause


def pattern_for(words: str) -> re.Pattern[str]:
    """Those words in that order, singular or plural. Case counts only in an acronym, so that "IT" is not "it"."""
    found = re.findall(_WORD, re.sub(r"['’]s\b", "", words))
    if not 0 < len(found) <= MOST_WORDS:
        raise InvalidRequest("bad_query", f"Give from 1 to {MOST_WORDS} words to look for, or search with a question.")
    return re.compile(rf"(?<![^\W_]){_BETWEEN.join(map(_forms_of, found))}(?![^\W_])")


def _forms_of(word: str) -> str:
    if re.fullmatch(r"[A-Z]{2,4}s?", word):
        return r"\.?".join(word.removesuffix("s")) + "s?"
    low = word.lower()
    if len(low) < 3 or not low.isalpha():
        return f"(?i:{re.escape(word)})"
    singulars = {low}
    if low.endswith("s") and not low.endswith(("ss", "us", "is", "news")):
        singulars |= {low[:-1], re.sub("ies$", "y", low), re.sub("(?<=[sxzh])es$", "", low)}
    plurals = {
        re.sub("(?<![aeiou])y$", "ie", each) + ("es" if re.search("[sxz]$|[cs]h$", each) else "s") for each in singulars
    }
    return f"(?i:{'|'.join(map(re.escape, sorted(singulars | plurals)))})"


def mentions(sections: Iterable[Section], words: str) -> list[Passage]:
    """The most telling first: prose before headings and rows, and from the paragraphs that dwell on the words."""
    pattern, ranked = pattern_for(words), list[tuple[tuple[bool, bool, int, int], Passage]]()
    for section in sections:
        for paragraph in section.paragraphs:
            if not (hits := len(pattern.findall(text := paragraph.text))):
                continue
            quoted, partial = _around(text, next(pattern.finditer(text)))
            passage = Passage(quoted, section.item, section.label, None, partial=partial)
            ranked.append(((not quoted.endswith(".") or paragraph.kind == "row", partial, -hits, len(quoted)), passage))
    return list({each.text: each for _, each in sorted(ranked, key=lambda each: each[0])}.values())


def with_the_words_apart(sections: Iterable[Section], words: str) -> list[Passage]:
    """The sentences of prose that hold each of the words somewhere, the shortest first. They are no mention."""
    patterns = [pattern_for(word) for word in re.findall(r"[^\W_]{2,}", words)]
    found = [
        Passage(sentence, section.item, section.label, None)
        for section in sections
        for paragraph in section.paragraphs
        if section.items and paragraph.kind == "text" and all(each.search(paragraph.text) for each in patterns)
        for sentence in sentences(paragraph.text)
        if len(sentence) <= LONGEST_SENTENCE and all(each.search(sentence) for each in patterns)
    ]
    return sorted(found, key=lambda each: len(each.text)) if patterns[1:] else []


def _around(text: str, hit: re.Match[str]) -> tuple[str, bool]:
    """Its sentence; or of one that is too long, the words on either side."""
    spans = [(start, end) for start, end in sentence_spans(text) if start < hit.end() and end > hit.start()]
    start, end = spans[0][0], spans[-1][1]
    if end - start <= LONGEST_SENTENCE:
        return text[start:end], False
    first, last = max(start, hit.start() - LONGEST // 2), min(end, hit.end() + LONGEST // 2)
    first = first if first == start else text.find(" ", first, hit.start()) + 1 or hit.start()
    last = last if last == end else max(text.rfind(" ", hit.end(), last), hit.end())
    return text[first:last], True
