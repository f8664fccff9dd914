"""The lettered parts of a 20-F's Items, such as Item 3.D, the risk factors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tieout.sources.documents.wordlists import wordlist

LONGEST_HEADING = 120
_LETTERED = re.compile(r"(?:(?i:item) ?)?(?:\d{1,2}\.? ?(?P<numbered>[A-J])\b\.?|\(?(?P<bare>[A-J])[.)])[ :–—-]*")


@dataclass(frozen=True)
class Part:
    item: str
    letter: str
    title: str = ""  # a pattern
    names: Sequence[str] = ()
    is_last: bool = False

    def has_title(self, title: str) -> bool:
        return bool(self.title and re.fullmatch(self.title, title, re.I))


def parts_of(form: str) -> list[Part]:
    return [Part(**entry) for entry in wordlist("items")["parts"].get(form, ())]


def span_of(part: Part, form: str, headings: dict[int, str], length: int) -> tuple[int, int] | None:
    """From its heading to the next part's, among an Item's `length` paragraphs."""
    read = {at: _letter_and_title(text) for at, text in headings.items() if len(text) <= LONGEST_HEADING}
    starts = [
        at for at, (letter, title) in read.items() if (part.has_title(title) if part.title else letter == part.letter)
    ]
    if not starts:
        return None
    start = min(starts, key=lambda at: read[at][0] != part.letter)  # a summary may bear the title too, but no letter
    if part.is_last:  # whatever letters its own subheadings have
        return start, length
    own, others = read[start][0], [each for each in parts_of(form) if each.item == part.item and each != part]

    def opens_another(letter: str, title: str) -> bool:
        if own:
            return letter > own
        return bool(letter) or any(each.has_title(title) for each in others)

    return start, next((at for at in read if at > start and opens_another(*read[at])), length)


def _letter_and_title(heading: str) -> tuple[str, str]:
    match = _LETTERED.match(heading)
    letter = match["numbered"] or match["bare"] if match else ""
    return letter, heading[match.end() if match else 0 :].rstrip(".: ")
