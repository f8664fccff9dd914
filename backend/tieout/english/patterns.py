"""A pattern that is tried only on a text which could hold it."""

import re
from collections.abc import Iterator
from functools import cached_property


class Gated:
    """Every match of the pattern holds one of the `signs`, which are in lower case and parted by bars.

    A pattern that ignores case is tried at every character, and there are dozens for dates alone. Looking for a plain
    word is many times quicker, and spares most of them even their compiling.
    """

    def __init__(self, signs: str, pattern: str, flags: int = re.I | re.A) -> None:
        self._signs, self._source = signs.split("|"), (pattern, flags)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(*self._source)

    def may_be_in(self, lowered: str) -> bool:
        return any(map(lowered.__contains__, self._signs))

    def matches(self, text: str, lowered: str) -> Iterator[re.Match[str]]:
        return self.pattern.finditer(text) if self.may_be_in(lowered) else iter(())
