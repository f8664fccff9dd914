"""A 10-K, 10-Q or 20-F as sections of plain paragraphs."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from tieout.domain.errors import InvalidRequest, MissingData
from tieout.sources.documents.blocks import Block, read_blocks
from tieout.sources.documents.outline import ITEM_HEADING, PART_HEADING, Opening, find_openings
from tieout.sources.documents.pages import without_paging
from tieout.sources.documents.parts import Part, parts_of, span_of
from tieout.sources.documents.sentences import BULLET, ends_sentence
from tieout.sources.documents.wordlists import wordlist

VERSION = 1  # raise it when parsing changes, so that cached documents are parsed again
LONGEST_HEADING = 900  # a risk factor's heading can run to several sentences
LONGEST_CAPTION = 80
FIGURE = re.compile(r"\(?\$?\d[\d,.]*\)?%?|[—–$%]")
ITEM_NAME = re.compile(r"(?:part ?)?(?P<part>i{1,3}|iv|[12](?= item))? ?(?:item ?)?(?P<number>\d{1,2} ?[a-k]?)")
PART_NAME = re.compile(r"(?:item ?)?(?P<item>\d{1,2})(?P<gap> ?)(?P<letter>[a-j])")

Kind = Literal["text", "heading", "row"]


@dataclass(frozen=True)
class Paragraph:
    text: str
    kind: Kind = "text"
    emphasis: str = ""  # of a heading: b, i and u for bold, italic and underlined


@dataclass(frozen=True)
class Section:
    """`items` holds two for "Items 1 and 2", and none for the cover, the signatures and the like."""

    items: tuple[str, ...]
    title: str
    paragraphs: tuple[Paragraph, ...]
    letter: str = ""  # where it is only a part of its Item

    @property
    def item(self) -> str | None:
        return self.items[0] if self.items else None

    @property
    def label(self) -> str:
        """Outside any Item it is the title, which is empty where nothing is known."""
        if not self.items:
            return self.title
        part = self.items[0].rpartition("-")[0]
        numbers = " and ".join(item.rpartition("-")[2] for item in self.items) + (self.letter and f".{self.letter}")
        return (f"Part {part}, " if part else "") + ("Items " if self.items[1:] else "Item ") + numbers


@dataclass(frozen=True)
class Document:
    form: str  # "10-K", "10-Q" or "20-F", for amendments and transition reports too
    sections: tuple[Section, ...]

    @classmethod
    def parse(cls, body: bytes, form: str) -> "Document":
        family = form.strip().upper()[:4]
        if family not in ("10-K", "10-Q", "20-F") or "SB" in form.upper():
            raise InvalidRequest(
                "unsupported_form", f"Form {form} cannot be split into Items. Choose a 10-K, 10-Q or 20-F."
            )
        blocks = [part for block in without_paging(read_blocks(body)) for part in _split_off_heading(block)]
        if not blocks:
            raise MissingData("empty_document", f"The {form} holds no text. Fetch it again, or open it at the SEC.")
        openings = [Opening(0, 0, (), ""), *find_openings(blocks, family)]
        ends = [opening.start for opening in openings[1:]] + [len(blocks)]
        sections = (_section(opening, blocks[opening.end : end]) for opening, end in zip(openings, ends, strict=True))
        return cls(family, tuple(section for section in sections if section.items or section.paragraphs))

    def section(self, name: str) -> Section:
        """By Item ("1A", "Item 7", "Part II, Item 1A") or by common name ("risk factors", "MD&A")."""
        wanted = _plain(name)
        if (part := _part_meant(wanted, self.form)) and (of_an_item := self._part(part)):
            return of_an_item
        items = [] if part else _items_meant(wanted, self.form)
        titles = {
            wanted,
            *(known for known, item in _names(self.form).items() if item == _names(self.form).get(wanted)),
        }
        found = [
            section
            for section in self.sections
            if set(items).intersection(section.items) or (wanted and _plain(section.title) in titles)
        ]
        if found and len(items) <= 1:
            # Where the statements follow the last Item, Item 8 only points to them.
            return max(found, key=lambda section: len(section.paragraphs))
        raise MissingData("section_not_found", self._not_found(name, ambiguous=len(items) > 1))

    def is_risk_factors(self, section: Section) -> bool:
        """An annual report's. A 10-Q gives only those that changed."""
        return (section.item, section.letter) == (("3", "D") if self.form == "20-F" else ("1A", ""))

    def _part(self, part: Part) -> Section | None:
        whole = next((each for each in self.sections if part.item in each.items), Section((), "", ()))
        headings = {at: each.text for at, each in enumerate(whole.paragraphs) if each.kind == "heading"}
        if not (span := span_of(part, self.form, headings, len(whole.paragraphs))):
            return None
        return Section((part.item,), headings[span[0]], whole.paragraphs[span[0] + 1 : span[1]], part.letter)

    def _not_found(self, name: str, ambiguous: bool) -> str:
        problem = f'"{name}": section not found in this {self.form}.'
        found = "; ".join(f"{section.label} ({section.title})" for section in self.sections if section.items)
        if not found:
            return f"{problem} No Item headings were found in it, so search its whole text instead."
        advice = "Both parts of a 10-Q have that number, so name the part too." if ambiguous else "Name one of them."
        return f"{problem} The Items found are: {found}. {advice}"

    def to_json(self) -> str:
        sections = [
            [section.items, section.title, [[each.text, each.kind, each.emphasis] for each in section.paragraphs]]
            for section in self.sections
        ]
        return json.dumps({"version": VERSION, "form": self.form, "sections": sections})

    @classmethod
    def from_json(cls, text: str | bytes) -> "Document":
        """Raises ValueError for damaged text, and for what another version wrote: parse the filing again."""
        try:
            stored = json.loads(text)
            if stored["version"] != VERSION:
                raise ValueError(f"The stored document is of version {stored['version']}, not {VERSION}.")
            sections = (
                Section(tuple(items), title, tuple(Paragraph(*each) for each in paragraphs))
                for items, title, paragraphs in stored["sections"]
            )
            return cls(stored["form"], tuple(sections))
        except (KeyError, TypeError) as error:
            raise ValueError("The stored document is damaged.") from error


def _split_off_heading(block: Block) -> Iterator[Block]:
    """A heading that runs into its paragraph becomes a block of its own."""
    lead = block.lead.rstrip(' “"($')
    is_set_off = ends_sentence(lead) or lead.endswith((":", "—", "–")) or ITEM_HEADING.match(lead)
    rest = block.text[len(lead) :].strip()
    if is_set_off and ends_sentence(rest) and not rest.split()[0].islower() and not BULLET.match(lead):
        yield replace(block, text=lead, lead=lead)
        yield replace(block, text=rest, lead="", marks="")
    else:
        yield block


def _section(opening: Opening, blocks: list[Block]) -> Section:
    own_heading = re.compile(rf"{re.escape(opening.title)}\W*(?:continued\W*)?", re.I)
    paragraphs = (
        _paragraph(block)
        for block in blocks
        if not PART_HEADING.fullmatch(block.text)
        and not ((item := ITEM_HEADING.fullmatch(block.text)) and own_heading.fullmatch(item["title"]))
    )
    return Section(opening.items, opening.title, tuple(paragraphs))


def _paragraph(block: Block) -> Paragraph:
    text = block.text
    if BULLET.match(text):
        return Paragraph(text)
    if block.table and not ends_sentence(text) and any(map(FIGURE.fullmatch, text.split())):
        return Paragraph(text, "row")
    if block.lead == text and len(text) <= LONGEST_HEADING:
        return Paragraph(text, "heading", block.marks)
    if block.table and not ends_sentence(text):
        return Paragraph(text, "row")
    is_caption = len(text) <= LONGEST_CAPTION and text[0].isupper() and text[-1].isalpha() and "," not in text
    return Paragraph(text, "heading" if is_caption else "text")


def _plain(name: str) -> str:
    words = re.sub(r"[^a-z0-9]+", " ", re.sub("['’]", "", name.lower()).replace("&", " and ")).split()
    return " ".join(word for word in words if word not in ("the", "section"))


def _names(form: str) -> dict[str, str]:
    return {_plain(name): item for item, entry in wordlist("items")[form].items() for name in entry["names"]}


def _part_meant(name: str, form: str) -> Part | None:
    """By its common name, or as "3.D". Item 4A and Item 16A are whole Items, and 4.A is a part."""
    parts = parts_of(form)
    if named := next((each for each in parts if name in map(_plain, each.names)), None):
        return named
    if not (parts and (match := PART_NAME.fullmatch(name))) or match["item"] == "16":
        return None
    item, letter = match["item"], match["letter"].upper()
    if item + letter in wordlist("items")[form] and not match["gap"]:
        return None
    return next((each for each in parts if (each.item, each.letter) == (item, letter)), Part(item, letter))


def _items_meant(name: str, form: str) -> list[str]:
    match = ITEM_NAME.fullmatch(name)
    if not match:
        return [item for known, item in _names(form).items() if known == name]
    number = match["number"].replace(" ", "").upper()
    part = {"1": "I", "2": "II"}.get(match["part"], (match["part"] or "").upper())
    spellings = {number, *(f"{each}-{number}" for each in ([part] if part else ["I", "II"]))}
    return [item for item in wordlist("items")[form] if item in spellings]
