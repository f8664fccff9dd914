"""Where a figure stands in its document."""

from typing import NamedTuple
from urllib.parse import quote

from tieout.domain.facts import Fact, Params

LONGEST_TEXT = 600


class Place(NamedTuple):
    """A row of a table, or else a sentence."""

    shown: str  # the figure as it is printed there
    heading: str = ""
    row: str = ""
    headers: str = ""
    sentence: str = ""
    anchor: str = ""  # the id of a tagged number

    def link(self, url: str) -> str:
        """A browser finds an untagged number by its text."""
        if self.anchor:
            return f"{url}#{quote(self.anchor, safe='')}"
        text = " ".join(self.sentence.split()[:8]) or self.row or self.shown
        return f"{url}#:~:text={quote(text, safe='').replace('-', '%2D')}"

    def as_params(self) -> Params:
        return {name: text[:LONGEST_TEXT] for name, text in self._asdict().items() if text and name != "anchor"}

    @classmethod
    def of(cls, fact: Fact) -> "Place | None":
        told = {name: str(fact.params[name]) for name in cls._fields if name in fact.params}
        return cls(**told) if "shown" in told else None
