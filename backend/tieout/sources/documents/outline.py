"""Finds the headings that open the Items, among a table of contents, cross-references and running headers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tieout.sources.documents.blocks import Block
from tieout.sources.documents.sentences import ends_sentence
from tieout.sources.documents.wordlists import wordlist

NUMBER = r"(?:16\.?[D-K](?![A-Za-z])|\d{1,2}(?:\.?\(?[A-C]\)?(?![A-Za-z]))?)"
ITEM_HEADING = re.compile(
    rf"(?:part (?P<part>[iv]+)\b[^.]{{0,30}}?\W+)?items? ?(?P<numbers>{NUMBER}(?:\.?(?:,? and|,| ?&) {NUMBER})*)"
    r"(?!\.?\d)[ .:–—-]*(?P<title>.*)",
    re.I,
)
PART_HEADING = re.compile(r"part (?P<part>i{1,3}|iv)\b[ .:–—-]*(?:(?:financial|other) information)?\.?", re.I)
PAGE_REFERENCE = re.compile(r"[ .](?:[A-Z]-)?\d{1,3}(?: ?[-–] ?\d{1,3})?$")
POINTS_ELSEWHERE = re.compile(r"\b(?:see|of this|in this|above|below|herein|is|are|under the)\b|\(continued\)", re.I)
EXHIBIT_INDEX = "Exhibit index"  # part of its Item, unless something else came between
LONGEST_HEADING = 220
SHORTEST_CONTENTS = 4
DISCUSSION = {"10-K": "7", "10-Q": "I-2", "20-F": "5"}
MAIN_ITEMS = {"10-K": {"1", "1A", "7"}, "10-Q": {"I-1", "I-2", "II-1A"}, "20-F": {"3", "4", "5"}}


@dataclass(frozen=True)
class Opening:
    """A heading that takes up `blocks[start:end]`. `items` is empty for a part of the filing outside any Item."""

    start: int
    end: int
    items: tuple[str, ...]
    title: str


def find_openings(blocks: list[Block], form: str) -> list[Opening]:
    order = list(wordlist("items")[form])
    candidates = _outside_contents(list(_candidates(blocks, form)), blocks, order, DISCUSSION[form])
    candidates = [found for found in candidates if not PAGE_REFERENCE.search(found.title)]
    items = _best_sequence(candidates, blocks, order)
    # A cross-reference index can leave a few minor Items standing, which would claim text that is not theirs.
    if not any(MAIN_ITEMS[form].intersection(opening.items) for opening in items):
        return []
    ends = [opening.start for opening in items[1:]] + [len(blocks)]
    spans = zip(items, ends, strict=True)
    return [each for item, end in spans for each in (item, *_unnumbered(blocks, item, end, form))]


def _candidates(blocks: list[Block], form: str) -> Iterator[Opening]:
    part = "I"
    for start, block in enumerate(blocks):
        if len(block.text) > LONGEST_HEADING:
            continue
        match = ITEM_HEADING.fullmatch(block.text)
        if (named := match or PART_HEADING.fullmatch(block.text)) and named["part"]:
            part = named["part"].upper()
        if not match:
            continue
        title, end = match["title"], start + 1
        if not title and end < len(blocks) and _could_be_title(blocks[end]):
            title, end = blocks[end].text, end + 1
        numbers = [re.sub(r"\W", "", number).upper() for number in re.findall(NUMBER, match["numbers"], re.I)]
        is_told_by_number = block.lead and not wordlist("items")[form].get(numbers[0], {}).get("only_by_title")
        items = _items_titled(numbers, title, form) or (
            _items_in_part(numbers, part, form) if is_told_by_number else ()
        )
        if items and not POINTS_ELSEWHERE.search(title) and not title.startswith((",", "“", '"', "of ", "in ")):
            yield Opening(start, end, items, title.rstrip(".: "))


def _could_be_title(block: Block) -> bool:
    is_prose = ends_sentence(block.text) and not block.lead
    return len(block.text) <= LONGEST_HEADING and not is_prose and not ITEM_HEADING.fullmatch(block.text)


def _items_titled(numbers: list[str], title: str, form: str) -> tuple[str, ...]:
    """The title also tells the two parts of a 10-Q apart, whose own headings are often missing."""
    for item, entry in wordlist("items")[form].items():
        part, _, number = item.rpartition("-")
        if number == numbers[0] and re.match(entry["title"], title, re.I):
            return _items_in_part(numbers, part, form)
    return ()


def _items_in_part(numbers: list[str], part: str, form: str) -> tuple[str, ...]:
    known = wordlist("items")[form]
    return tuple(item for number in numbers for item in (number, f"{part}-{number}") if item in known)


def _outside_contents(
    candidates: list[Opening], blocks: list[Block], order: list[str], discussion: str
) -> list[Opening]:
    """A table of contents is a run of headings with no prose between them, not even under management's discussion."""
    runs: list[list[Opening]] = []
    for opening in candidates:
        if runs and _follows_in_list(runs[-1][-1], opening, blocks, order):
            runs[-1].append(opening)
        else:
            runs.append([opening])
    return [opening for run in runs if not _is_contents(run, discussion) for opening in run]


def _follows_in_list(before: Opening, opening: Opening, blocks: list[Block], order: list[str]) -> bool:
    if order.index(opening.items[0]) <= order.index(before.items[0]):
        return False
    return not any(ends_sentence(block.text) and not block.table for block in blocks[before.end : opening.start])


def _is_contents(run: list[Opening], discussion: str) -> bool:
    return len(run) >= SHORTEST_CONTENTS and any(discussion in opening.items for opening in run[:-1])


def _best_sequence(candidates: list[Opening], blocks: list[Block], order: list[str]) -> list[Opening]:
    """The most headings that stand in the form's order; emphasised ones count for more, and the earlier wins a tie."""
    best: dict[int, tuple[int, list[Opening]]] = {-1: (0, [])}
    for opening in candidates:
        rank = order.index(opening.items[0])
        score, chain = max((kept for last, kept in best.items() if last < rank), key=lambda kept: kept[0])
        block = blocks[opening.start]
        score += 2 + bool(block.lead or block.text.isupper())
        if score > best.get(rank, (0,))[0]:
            best[rank] = (score, [*chain, opening])
    return max(best.values(), key=lambda kept: kept[0])[1]


def _unnumbered(blocks: list[Block], item: Opening, end: int, form: str) -> Iterator[Opening]:
    kinds = [kind for kind in wordlist("items")["unnumbered"] if item.items[-1] in kind["after"].get(form, ())]
    current = None
    for start in range(item.end, end):
        block = blocks[start]
        if not (block.lead == block.text or block.text.isupper()) or PAGE_REFERENCE.search(block.text):
            continue
        title = next((kind["title"] for kind in kinds if re.fullmatch(kind["heading"], block.text, re.I)), current)
        if title != current and title and (current or title != EXHIBIT_INDEX):
            yield Opening(start, start, (), title)
            current = title
