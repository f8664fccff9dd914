"""The watchlist, and a look at what changed on it."""

import asyncio
from collections.abc import Callable
from datetime import date

from tieout.domain.changes import Look, Mark, SymbolChanges, Watched
from tieout.domain.display import listed
from tieout.domain.errors import InvalidRequest, MissingData, SourceUnavailable
from tieout.domain.limits import MAX_HOLDINGS, checked_as_of
from tieout.domain.periods import long_date
from tieout.domain.symbols import canonical_symbol
from tieout.research.researcher import Researcher
from tieout.research.tracking.calls import Calls
from tieout.research.tracking.watch_scan import Looker


async def watched(researcher: Researcher) -> list[Watched]:
    return [
        each.public for each in await researcher.stored(lambda store: store.watchlist.all(researcher.settings.source))
    ]


async def add(researcher: Researcher, written: list[str], since: date | str | None = None) -> list[Watched]:
    """With `since`, the first look reports from that day. Without, it only sets the mark."""
    symbols, first = _symbols(written), checked_as_of(since) if since else None
    calls = await Calls.on(researcher, None)

    async def check(symbol: str) -> InvalidRequest | None:
        try:
            await calls("get_quote", symbol)
        except (MissingData, SourceUnavailable) as error:  # a source that is down says nothing of the symbol
            return InvalidRequest(error.code, error.message) if error.code == "unknown_symbol" else None
        return None

    for error in filter(None, await asyncio.gather(*map(check, symbols))):
        raise error
    mark = Mark(first=first, as_of=first) if first else None
    await researcher.stored(lambda store: store.watchlist.add(symbols, researcher.settings.source, mark))
    return await watched(researcher)


async def remove(researcher: Researcher, written: list[str]) -> list[Watched]:
    symbols = _symbols(written)
    await researcher.stored(lambda store: store.watchlist.remove(symbols, researcher.settings.source))
    return await watched(researcher)


async def look(
    researcher: Researcher,
    as_of: date | str | None = None,
    since: date | str | None = None,
    peek: bool = False,
    deliver: Callable[[Look], None] | None = None,
) -> Look:
    """The marks move last, after `deliver`, so a look that is cut off loses nothing. `peek` and `since` move none."""
    calls, source = await Calls.on(researcher, as_of), researcher.settings.source
    first = checked_as_of(since) if since else None
    if first and first > calls.as_of:
        raise InvalidRequest("reversed_window", f"{first} is after the cutoff, {calls.as_of}. Give an earlier day.")
    entries = await researcher.stored(lambda store: store.watchlist.all(source))
    lookers = [Looker(each.symbol, Mark(first=first, as_of=first) if first else each.mark, calls) for each in entries]
    await asyncio.gather(*(each.look() for each in lookers))
    symbols = sorted((each.changes for each in lookers), key=_importance, reverse=True)
    warnings = [(await researcher.source())[0].notice, *(warning for each in lookers for warning in each.warnings)]
    result = Look(
        as_of=calls.as_of,
        changed=any(each.changed for each in symbols),
        complete=not any(each.errors for each in symbols),
        summary=_summary(symbols, calls.as_of),
        symbols=symbols,
        next_reports=sorted(filter(None, (each.next_report for each in lookers)), key=lambda each: each.day),
        warnings=list(dict.fromkeys(filter(None, warnings))),
    )
    if deliver:
        deliver(result)
    marks = [(entry, each.mark) for entry, each in zip(entries, lookers, strict=True) if each.mark != entry.mark]
    if marks and not peek and not first:
        await researcher.stored(lambda store: store.watchlist.move(marks, source))
    return result


def _symbols(written: list[str]) -> list[str]:
    if not 0 < len(written) <= MAX_HOLDINGS:
        raise InvalidRequest("bad_symbol", f"Name from 1 to {MAX_HOLDINGS} symbols, as in: tieout watch add AAPL KO")
    return list(dict.fromkeys(map(canonical_symbol, written)))


def _importance(changes: SymbolChanges) -> tuple[object, ...]:
    move = abs(changes.price.change or 0) if changes.price else 0
    return bool(changes.restated), bool(changes.new_figures), changes.changed, move


def _summary(symbols: list[SymbolChanges], as_of: date) -> str:
    if not symbols:
        return "The watchlist of this source of data is empty."
    changed, failed = sum(each.changed for each in symbols), [each.symbol for each in symbols if each.errors]
    if all(each.since is None for each in symbols):
        told = "this is the first look, and the next tells what changed"
    elif changed:
        told = f"{changed} of {len(symbols)} {'symbol' if len(symbols) == 1 else 'symbols'} changed"
    else:
        told = "no change was found" if failed else "nothing is new"
    unseen = listed(failed) if len(failed) <= 5 else f"{len(failed)} symbols"
    caveat = f" {unseen} could not be looked at in full." if failed else ""
    return f"As of {long_date(as_of)}, {told}.{caveat}"
