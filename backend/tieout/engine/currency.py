"""Converts prices at each day's exchange rate."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from tieout.domain.display import currency_name
from tieout.domain.errors import MissingData, SourceUnavailable
from tieout.domain.symbols import MINOR_CURRENCIES, whole_currency
from tieout.engine.maths.series import Days, Values
from tieout.sources.history import PER_SHARE_COLUMNS, History, Note

OLDEST_RATE = np.timedelta64(5, "D")  # a day with no rate takes the last one before it, up to so far back
DOLLAR = "USD"
Load = Callable[[str], History]


@dataclass(frozen=True)
class _Leg:
    pair: History
    inverted: bool

    def on(self, days: Days) -> Values:
        positions = np.searchsorted(self.pair.days, days, side="right") - 1
        known = (positions >= 0) & (days - self.pair.days[positions] <= OLDEST_RATE)
        rates = np.where(known, self.pair.columns["close"][positions], np.nan)
        return 1 / rates if self.inverted else rates


def _leg(source: str, target: str, load: Load) -> _Leg | None:
    """Yahoo also spells USD/JPY as JPY=X."""
    for base, quote in ((source, target), (target, source)):
        for symbol in (f"{base}{quote}=X", *([f"{quote}=X"] if base == DOLLAR else [])):
            try:
                return _Leg(load(symbol), inverted=base != source)
            except MissingData:
                continue
    return None


def _legs(source: str, target: str, load: Load) -> list[_Leg]:
    if source == target:
        return []
    try:
        if direct := _leg(source, target, load):
            return [direct]
        crossed = [] if DOLLAR in (source, target) else [_leg(source, DOLLAR, load), _leg(DOLLAR, target, load)]
    except SourceUnavailable as error:
        raise MissingData("no_rate", f"The rate from {source} to {target} could not be fetched. {error}") from None
    if not crossed or None in crossed:
        raise MissingData(
            "no_rate",
            f"There is no exchange rate from {source} to {target}. "
            f"In a data folder, add prices/{source}{target}=X.csv.",
        )
    return [leg for leg in crossed if leg]


def rates(source: str, target: str, days: Days, load: Load) -> tuple[Values, list[History]]:
    """Units of `target` for one of `source` on each day, NaN where there is no rate; and the pairs that gave them."""
    legs = _legs(whole_currency(source) or source, target, load)
    found = np.full(len(days), 0.01 if source in MINOR_CURRENCIES else 1.0)
    for leg in legs:
        found *= leg.on(days)
    return found, [leg.pair for leg in legs]


def converted(history: History, target: str, load: Load) -> History:
    """Only the days that have a rate are kept."""
    own, symbol = history.listing.currency, history.symbol
    if own == target or history.listing.kind in ("rate", "currency"):
        return history
    if not own:
        raise MissingData("no_rate", f"The currency of {symbol} is not known. Give it in prices/manifest.json.")
    found, pairs = rates(own, target, history.days, load)
    names = " and ".join(pair.symbol for pair in pairs)
    if not (kept := np.isfinite(found)).any():
        raise MissingData("no_rate", f"{names} has no rate on any day of {symbol}'s. Use a longer history of rates.")
    columns = {name: values[: len(kept)][kept] for name, values in history.columns.items()} | {"rate": found[kept]}
    columns |= {name: columns[name] * found[kept] for name in PER_SHARE_COLUMNS if name in columns}
    days = history.days[kept]
    notes = []
    if pairs:
        notes.append(Note(f"Prices in {currency_name(own)} are converted to {target} at each day's close of {names}."))
    if len(lost := history.days[~kept]):
        for run in np.split(lost, np.flatnonzero(np.diff(np.flatnonzero(~kept)) > 1) + 1)[-5:]:
            first, last = run[0].item(), run[-1].item()
            margin = (OLDEST_RATE * 2).item()
            notes.append(
                Note(
                    f"{names} has no rate from {first} to {last}, so those days are left out.",
                    first - margin,
                    last + margin,
                )
            )
    return replace(
        history,
        listing=history.listing.model_copy(
            update={"currency": target, "first": days[0].item(), "last": days[-1].item()}
        ),
        days=days,
        columns=columns,
        notes=(*history.notes, *notes, *(note for pair in pairs for note in pair.notes)),
        live=None,
        native=history,
    )
