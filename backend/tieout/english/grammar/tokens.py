"""A token: some words of a text, the tags that rules match, and what the words mean."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from tieout.domain.meaning import Amount, Phrase
from tieout.english.spans import Span

# The tag of a phrase that fills no slots but these.
_ALONE = {
    "SUBJECT": {"subjects"},
    "TIME": {"times"},
    "UNIT": {"unit"},
    "LINE": {"measure", "operator", "parts"},
    "RANK": {"rank"},
}


@dataclass(frozen=True)
class Token:
    start: int
    end: int
    word: str  # as it was written, in lower case
    own_tags: frozenset[str] = frozenset()
    phrase: Phrase | None = None
    amount: Amount | None = None
    span: Span | None = None  # of a name or a period that could not be placed

    @cached_property
    def tags(self) -> frozenset[str]:
        """Its own, its word, and those that its meaning gives it."""
        found = {*self.own_tags, self.word.replace(" ", "_")}
        if self.amount:
            found |= {"FIGURE", self.amount.unit.upper().replace("TIMES", "MULTIPLE")}
        if (phrase := self.phrase) is not None:
            slots = phrase.slots
            found |= {"PHRASE", *(tag for tag, only in _ALONE.items() if slots and slots <= only)}
            found |= {f"HAS_{slot.upper()}" for slot in slots} | {f"#{each}" for each in (*phrase.marks, *phrase.steps)}
            found |= {"VALUE"} if phrase.has_value else set()
            found |= {f"={phrase.measure}"} if phrase.measure else set()
        return frozenset(found)

    @property
    def meaning(self) -> Phrase:
        return self.phrase or Phrase()

    @property
    def figure(self) -> Amount:
        assert self.amount
        return self.amount

    def has(self, *tags: str) -> bool:
        """Any of them. As in a rule's pattern, each may list several, parted by bars."""
        return not self.tags.isdisjoint(_parted(tags))


NOTHING = Token(0, 0, "")  # stands before a text's first token and after its last


def first_with(tokens: Iterable[Token | None], tag: str) -> Token:
    """Of those that a rule's pattern matched, which are None where an element is absent."""
    return next(each for each in tokens if each and each.has(tag))


def holds(tokens: Iterable[Token | None], *tags: str) -> bool:
    wanted = _parted(tags)
    return any(each is not None and not wanted.isdisjoint(each.tags) for each in tokens)


@cache
def _parted(tags: tuple[str, ...]) -> frozenset[str]:
    return frozenset("|".join(tags).split("|"))
