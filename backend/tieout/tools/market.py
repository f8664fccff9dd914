"""The state behind the tools, and one call's view of it: nothing after its cutoff."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from typing import TypeVar

from tieout.analytics import Series
from tieout.domain import symbols
from tieout.domain.errors import InvalidRequest, MissingData, SourceUnavailable, TieoutError
from tieout.domain.facts import Fact, Gap, Problem
from tieout.domain.limits import checked_as_of
from tieout.domain.periods import Window
from tieout.domain.replies import Reply
from tieout.language import directory
from tieout.sources.base import PriceSource
from tieout.sources.history import History
from tieout.sources.memo import Memo
from tieout.tools.windows import TradingWindow, trading_window

VALUES_IN_MEMORY = 3_000_000
Kind = TypeVar("Kind", bound=Reply)


class Market:
    def __init__(self, source: PriceSource) -> None:
        self.source = source
        self.series: Memo[Series] = Memo(VALUES_IN_MEMORY, lambda series: len(series) + 100)
        self.downloads = ThreadPoolExecutor(8, thread_name_prefix="download")

    def call(self, as_of: date | None) -> "Call":
        return Call(self, checked_as_of(as_of or self.source.info().as_of or date.today()))


class Call:
    """Gathers what one tool call finds. A symbol that fails is noted, and costs only its own part."""

    def __init__(self, market: Market, as_of: date) -> None:
        self.market, self.as_of = market, as_of
        self.facts: dict[str, Fact] = {}
        self.withheld: list[Gap] = []
        self.warnings: list[str] = []
        self.errors: list[Problem] = []
        self.used: dict[str, History] = {}
        self._loaded: dict[str, History | TieoutError] = {}

    def histories(self, written: list[str], also: Iterable[str] = ()) -> list[History]:
        """`also` are fetched alongside, for later use, and their failure is not an error."""
        symbols.check_symbol_count(len(written))
        wanted = []
        for text in written:
            try:
                wanted.append(symbols.canonical_symbol(text))
            except InvalidRequest as error:
                self.fail(error)
        wanted = list(dict.fromkeys(wanted))
        everything = list(dict.fromkeys([*wanted, *also]))
        run = self.market.downloads.map if self.market.source.remote and len(everything) > 1 else map
        self._loaded.update(zip(everything, run(self._load, everything), strict=True))
        found = []
        for symbol in wanted:
            try:
                found.append(self.history(symbol))
            except TieoutError as error:
                self.fail(error)
        return found

    def history(self, symbol: str) -> History:
        loaded = self._loaded.get(symbol) or self._loaded.setdefault(symbol, self._load(symbol))
        if isinstance(loaded, TieoutError):
            raise loaded
        return loaded

    def _load(self, symbol: str) -> History | TieoutError:
        try:
            return self.market.source.history(symbol, self.as_of).as_of(self.as_of)
        except (MissingData, SourceUnavailable) as error:
            name = (
                directory.named(symbol.lower())
                if error.code == "unknown_symbol" and not directory.entry(symbol)
                else None
            )
            return (
                MissingData(error.code, f"Did you mean {name.symbols[0]}? {error}") if name and name.symbols else error
            )

    def shared(self, histories: list[History], window: Window) -> tuple[list[History], TradingWindow | None]:
        """Those with closes in the window, and the window that they share."""
        kept, alone = [], None
        for history in histories:
            try:
                alone = trading_window([history], window, self.as_of)
                kept.append(history)
            except MissingData as error:
                self.fail(error)
        return kept, trading_window(kept, window, self.as_of) if len(kept) > 1 else alone

    def use(self, history: History, first: date, last: date) -> None:
        """Name it in the reply, with whatever must be said of these days."""
        self.used.setdefault(history.symbol, history)
        self.warnings += [note.text for note in history.notes if note.touches(first, last)]

    def publish(self, series: Series) -> str:
        return self.market.series.put(series.uri, series).uri

    def fail(self, error: TieoutError) -> None:
        problem = Problem(code=error.code, message=error.message)
        if problem not in self.errors:
            self.errors.append(problem)

    def reply(self, kind: type[Kind]) -> Kind:
        return kind(
            as_of=self.as_of,
            source=next((history.source for history in self.used.values()), ""),
            listings=[history.listing for history in self.used.values()],
            facts=list(self.facts.values()),
            withheld=self.withheld,
            warnings=list(dict.fromkeys(self.warnings)),
            errors=self.errors,
        )
