"""The cards that figures open: one for each fact or series that the page shows, or that those are made from."""

from collections.abc import Iterator, Sequence

from tieout.domain.facts import Fact
from tieout.render.export.bundle import Bundle, ReadableSeries
from tieout.render.export.layout_1 import words

Subject = Fact | ReadableSeries


class Cards:
    def __init__(self, bundle: Bundle) -> None:
        self.subjects: dict[str, Subject] = {**bundle.inputs.series, **{fact.id: fact for fact in bundle.facts}}
        self._numbers: dict[tuple[str, ...], int] = {}
        self._wanted: list[tuple[str, ...]] = []

    def known(self, keys: Sequence[str | None]) -> list[str]:
        return [key for key in keys if key and key in self.subjects]

    def anchor(self, keys: Sequence[str | None]) -> str | None:
        """Of the card for these, which is thereby wanted. A comparison's card lists several."""
        if not (known := tuple(dict.fromkeys(self.known(keys)))):
            return None
        if known not in self._numbers:
            self._wanted.append(known)
            self._numbers[known] = len(self._wanted)
        return f"f{self._numbers[known]}"

    def __iter__(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Drawing a card asks for those of its inputs, so the list grows while it is read."""
        for number, keys in enumerate(self._wanted, 1):
            yield f"f{number}", keys

    def is_a_fact(self, key: str) -> bool:
        return isinstance(self.subjects[key], Fact)

    def documents(self) -> dict[str, str]:
        """The label of each link that a fact gives as its source."""
        found: dict[str, str] = {}
        for fact in self.subjects.values():
            if isinstance(fact, Fact) and not fact.method:
                name, url = words.source(fact)
                published = f", {words.day(fact.published)}" if fact.published else ""
                found |= {url: f"{name}: {fact.symbol}{published}"} if url and url not in found else {}
        return found
