"""Undoes the paging: drops what is printed around each page, and rejoins what a page break cut."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby

from tieout.sources.documents.blocks import Block
from tieout.sources.documents.sentences import BULLET, ends_sentence

EDGE = 5  # blocks at each end of a page that may be furniture
LONGEST_HEADER = 160
FEWEST_REPEATS = 3
SMALLEST_SHARE = 0.08  # of the pages, that a running header stands on
PAGE_NUMBER = re.compile(r"(?:page )?[-–— ]*(?:[A-Z]{1,2}-)?(?:\d{1,3}|[ivx]{1,5})[-–—. ]*(?:of \d+)?", re.I)
BACK_LINK = re.compile(r"(?:(?:back|return) to )?(?:table of contents|contents|index)", re.I)
RUNNING_ITEM = re.compile(r"Item \d{1,2}[A-C]?(?:, \d{1,2}[A-C]?)*")
ITEM = re.compile(r"(?:part [iv]+\W+)?items? ?\d", re.I)
FULL_LINE = 100  # characters; unfinished text of this length is a cut sentence and not a caption


def without_paging(blocks: list[Block]) -> list[Block]:
    pages = [list(page) for _, page in groupby(blocks, key=lambda block: block.page)]
    seen = Counter(shape for page in pages for shape in {_shape(block) for block in page[:EDGE] + page[-EDGE:]})
    running = {shape for shape, count in seen.items() if count >= max(FEWEST_REPEATS, SMALLEST_SHARE * len(pages))}
    kept: list[Block] = []
    for block in (block for page in pages for block in _trimmed(page, running)):
        if kept and _continues(kept[-1], block):
            kept[-1] = _joined(kept[-1], block)
        elif not BACK_LINK.fullmatch(block.text) and (block.table or not PAGE_NUMBER.fullmatch(block.text)):
            kept.append(block)
    return kept


def _shape(block: Block) -> str:
    return re.sub(r"\d+", "0", block.text[: LONGEST_HEADER + 1])


def _trimmed(page: list[Block], running: set[str]) -> list[Block]:
    start, end = 0, len(page)
    while start < min(end, EDGE) and _is_header_or_footer(page[start], running):
        start += 1
    while end > max(start, len(page) - EDGE) and _is_header_or_footer(page[end - 1], running):
        end -= 1
    return page[start:end]


def _is_header_or_footer(block: Block, running: set[str]) -> bool:
    text = block.text
    if PAGE_NUMBER.fullmatch(text) or BACK_LINK.fullmatch(text):
        return True
    if ITEM.match(text):
        return not block.lead and RUNNING_ITEM.fullmatch(text) is not None
    is_sentence = ends_sentence(text) and (" " not in text or text.split()[-1][0].islower())
    return _shape(block) in running and len(text) <= LONGEST_HEADER and not is_sentence


def _continues(before: Block, block: Block) -> bool:
    if block.table or BULLET.match(block.text) or ITEM.match(block.text) or PAGE_NUMBER.fullmatch(block.text):
        return False
    if before.table and not BULLET.match(before.text):
        return False
    if (before.lead == before.text) != bool(block.lead):
        return False
    starts_low = block.text.split()[0].islower() and not block.text.startswith("(")
    is_cut = len(before.text) >= FULL_LINE and not ends_sentence(before.text) and not before.text.endswith((":", ";"))
    if before.page == block.page and not block.after_break:
        return starts_low and is_cut and not before.text.endswith((" and", " or"))
    return is_cut or (starts_low and not before.text.endswith((":", ";")))


def _joined(before: Block, block: Block) -> Block:
    space = "" if re.search(r"\w-$", before.text[-2:]) else " "
    lead = before.text + space + block.lead if block.lead else before.lead
    return replace(before, text=before.text + space + block.text, lead=lead, page=block.page)
