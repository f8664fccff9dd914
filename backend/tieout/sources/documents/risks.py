"""The risk factors of a filing, and what changed between two filings."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from tieout.domain.errors import InvalidRequest, MissingData
from tieout.sources.documents.document import Document, Paragraph
from tieout.sources.documents.sentences import BULLET, ends_sentence, sentences
from tieout.sources.documents.wordlists import wordlist

FEWEST_WORDS = 4  # in a heading that states a risk
SAME_RISK = 0.4  # the least similarity at which two risk factors are one, reworded
SAME_SENTENCE = 0.8  # the share of a sentence's word pairs that an older sentence holds, for it not to be new

Weights = dict[str, float]


@dataclass(frozen=True)
class RiskFactor:
    heading: str
    category: str | None
    paragraphs: tuple[str, ...]


@dataclass(frozen=True)
class Reworded:
    """The heading, the body or both differ. `new_sentences` leaves out those that were only touched up or moved."""

    old: RiskFactor
    new: RiskFactor
    similarity: float
    new_sentences: tuple[str, ...]


@dataclass(frozen=True)
class RiskChanges:
    added: tuple[RiskFactor, ...]
    dropped: tuple[RiskFactor, ...]
    reworded: tuple[Reworded, ...]
    unchanged: tuple[RiskFactor, ...]


def risk_factors(document: Document) -> list[RiskFactor]:
    section = document.section("risk factors")
    paragraphs = section.paragraphs
    starts = _risk_headings(paragraphs)
    if not starts:
        raise MissingData(
            "risk_factors_not_found",
            f"{section.label} of this {document.form} sets out no risk factors under headings of their own. "
            "Read the section itself, which may refer to another filing.",
        )
    ends = [*starts[1:], len(paragraphs)]
    categories = [at for at in range(len(paragraphs)) if at not in starts and _is_category(paragraphs, at, starts)]
    return [
        RiskFactor(
            paragraphs[start].text,
            next((paragraphs[at].text for at in reversed(categories) if at < start), None),
            tuple(each.text for each in paragraphs[start + 1 : min([end, *(at for at in categories if at > start)])]),
        )
        for start, end in zip(starts, ends, strict=True)
    ]


def _risk_headings(paragraphs: tuple[Paragraph, ...]) -> list[int]:
    """Filers set every risk's heading alike, and categories and captions otherwise, so the commonest style wins."""
    found = [at for at in range(len(paragraphs) - 1) if _states_risk(paragraphs[at], paragraphs[at + 1])]
    styles = Counter(paragraphs[at].emphasis for at in found)
    usual = max(styles, key=styles.__getitem__, default="")
    found = [at for at in found if paragraphs[at].emphasis == usual or _is_full_sentence(paragraphs[at], usual)]
    # Some name a risk in a word or two, as in "Competition". That is told from a category only by its style.
    captions = (each for each in paragraphs if each.kind == "heading" and not ends_sentence(each.text))
    categories = {each.emphasis for each in captions if _matches("category", each.text)}
    if usual and usual not in categories and not all(ends_sentence(paragraphs[at].text) for at in found):
        alike = (at for at in range(len(paragraphs) - 1) if paragraphs[at].emphasis == usual)
        return sorted({*found, *(at for at in alike if _states_risk(paragraphs[at], paragraphs[at + 1], 1))})
    return found


def _is_full_sentence(heading: Paragraph, usual: str) -> bool:
    return ends_sentence(heading.text) and set(usual) & set(heading.emphasis) != set()


def _states_risk(heading: Paragraph, following: Paragraph, fewest_words: int = FEWEST_WORDS) -> bool:
    text = heading.text
    if not heading.emphasis or len(text.split()) < fewest_words or _matches("preamble", text):
        return False
    if ends_sentence(text):
        return following.kind != "heading" or not ends_sentence(following.text)
    return following.kind == "text" and not _matches("category", text) and not BULLET.match(following.text)


def _is_category(paragraphs: tuple[Paragraph, ...], at: int, starts: list[int]) -> bool:
    paragraph = paragraphs[at]
    if paragraph.kind != "heading" or ends_sentence(paragraph.text):
        return False
    return at + 1 in starts or (at + 2 in starts and _matches("category", paragraph.text))


def _matches(name: str, text: str) -> bool:
    return re.search(wordlist("words")["risks"][name], text, re.I) is not None


def compare_risks(older: Document, newer: Document) -> RiskChanges:
    """The risks that were added, dropped and reworded, each in its own filing's order."""
    if "10-Q" in (older.form, newer.form):
        raise InvalidRequest("unsupported_form", "A 10-Q lists only the risks that changed. Compare two 10-Ks.")
    old, new = risk_factors(older), risk_factors(newer)
    pairs = _pair_up(old, new)
    known = [_word_pairs(sentence) for risk in old for sentence in _sentences_of(risk)]
    reworded, unchanged = [], []
    for at, (was, similarity) in sorted(pairs.items()):
        if _words(_whole(old[was])) == _words(_whole(new[at])):
            unchanged.append(new[at])
        else:
            fresh = tuple(sentence for sentence in _sentences_of(new[at]) if _is_new(sentence, known))
            reworded.append(Reworded(old[was], new[at], similarity, fresh))
    kept = {was for was, _ in pairs.values()}
    return RiskChanges(
        added=tuple(risk for at, risk in enumerate(new) if at not in pairs),
        dropped=tuple(risk for at, risk in enumerate(old) if at not in kept),
        reworded=tuple(reworded),
        unchanged=tuple(unchanged),
    )


def _pair_up(old: list[RiskFactor], new: list[RiskFactor]) -> dict[int, tuple[int, float]]:
    """Maps each new risk's index to its older version and their similarity: equal headings first, then the closest."""
    headings = _weights([risk.heading for risk in old + new])
    wholes = _weights([_whole(risk) for risk in old + new])
    scored = []
    for was, before in enumerate(old):
        for at, after in enumerate(new):
            similarity = sum(_cosine(texts[was], texts[len(old) + at]) for texts in (headings, wholes)) / 2
            scored.append((_words(before.heading) == _words(after.heading), min(similarity, 1.0), was, at))
    pairs: dict[int, tuple[int, float]] = {}
    for same_heading, similarity, was, at in sorted(scored, reverse=True):
        if (same_heading or similarity >= SAME_RISK) and at not in pairs and all(was != w for w, _ in pairs.values()):
            pairs[at] = (was, similarity)
    return pairs


def _weights(texts: list[str]) -> list[Weights]:
    """TF-IDF vectors of unit length, so that the boilerplate which all risks share counts for little."""
    counts = [Counter(word[:6] for word in _words(text)) for text in texts]
    spread = Counter(word for count in counts for word in count)
    vectors = [
        {word: (1 + math.log(times)) * math.log((len(texts) + 1) / spread[word]) for word, times in count.items()}
        for count in counts
    ]
    lengths = [math.hypot(*vector.values()) for vector in vectors]
    return [
        {word: weight / length for word, weight in vector.items()}
        for vector, length in zip(vectors, lengths, strict=True)
    ]


def _cosine(one: Weights, other: Weights) -> float:
    return sum(one[word] * other[word] for word in one.keys() & other.keys())


def _is_new(sentence: str, known: list[set[tuple[str, str]]]) -> bool:
    pairs = _word_pairs(sentence)
    return bool(pairs) and all(len(pairs & old) < SAME_SENTENCE * len(pairs) for old in known)


def _word_pairs(sentence: str) -> set[tuple[str, str]]:
    return set(pairwise(_words(sentence)))


def _sentences_of(risk: RiskFactor) -> list[str]:
    return [sentence for paragraph in risk.paragraphs for sentence in sentences(paragraph)]


def _whole(risk: RiskFactor) -> str:
    return " ".join((risk.heading, *risk.paragraphs))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
