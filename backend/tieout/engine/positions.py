"""From holdings as people state them to stakes in one currency, over one window."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np

from tieout.domain import periods, symbols
from tieout.domain.display import listed
from tieout.domain.errors import InvalidRequest, MissingData
from tieout.domain.facts import Listing
from tieout.domain.request import Holding
from tieout.domain.symbols import CASH, MINOR_CURRENCIES, whole_currency
from tieout.engine.currency import DOLLAR, rates
from tieout.engine.evaluator import window_scopes
from tieout.engine.inputs import Scope, Terms
from tieout.engine.market import Call
from tieout.engine.maths.series import Values
from tieout.engine.windows import NO_CLOSE
from tieout.sources.history import History

ROUNDING = 0.011  # by which stated weights may miss the whole with nothing said


@dataclass(frozen=True)
class Positions:
    scopes: list[Scope]  # the largest first
    stakes: Values  # what each is worth at the first close
    currency: str | None
    shares: dict[str, float]  # where they were given


def positions_of(call: Call, holdings: list[Holding], period: str, terms: Terms, cash_weight: float) -> Positions:
    _check_sizes(holdings)
    held = [each.model_copy(update={"symbol": _symbol(each.symbol)}) for each in holdings]
    asked, call.currency = call.currency, None
    natives = call.histories([each.symbol for each in held])
    currency = _settle_currency(call, natives, asked, held)
    scopes = window_scopes(call, [call.history(each.symbol) for each in natives], period, terms)
    by_symbol = {scope.history.symbol: scope for scope in scopes}
    _check_enough_is_left(call, held, set(by_symbol))
    stakes, shares = defaultdict[str, float](float), defaultdict[str, float](float)
    # Sums that are all in one currency give the weights as they stand.
    sums_in = currency if any(each.shares for each in held) or len({each.currency for each in held}) > 1 else None
    for each in (each for each in held if each.symbol in by_symbol):
        stakes[each.symbol] += _stake(by_symbol[each.symbol], each, sums_in)
        shares[each.symbol] += each.shares or 0
    if (stated := sum(each.weight or 0 for each in held)) and not any(
        abs(stated / whole + cash_weight - 1) < ROUNDING for whole in (1, 100)
    ):
        percent = (stated if stated > 3 else stated * 100) + cash_weight * 100
        call.warn(f"The weights add up to {percent:.4g}%, so they are scaled to make 100%.")
    if cash_weight:
        by_symbol[CASH] = _cash(scopes[0], currency)
        stakes[CASH] = sum(stakes.values()) * cash_weight / (1 - cash_weight)
    order = sorted(stakes, key=lambda symbol: -stakes[symbol])
    return Positions(
        [by_symbol[each] for each in order],
        np.array([stakes[each] for each in order], float),
        currency,
        {symbol: count for symbol, count in shares.items() if count},
    )


def _symbol(written: str) -> str:
    """A faulty one is kept as it is, to be reported with the rest."""
    return symbols.canonical_symbol(written) if symbols.is_symbol(written) else written


def _check_sizes(holdings: list[Holding]) -> None:
    forms = [[name for name in ("weight", "shares", "value") if getattr(each, name)] for each in holdings]
    kinds = {"sum" if form in (["shares"], ["value"]) else " ".join(form) for form in forms}
    if len(kinds) > 1 or any(len(form) > 1 for form in forms):
        raise InvalidRequest(
            "bad_holding", "Give every holding a weight, or every holding either shares or a value, or none a size."
        )


def _settle_currency(call: Call, natives: list[History], asked: str | None, held: list[Holding]) -> str | None:
    """The one asked for; else that of the sums; else the commonest, and the dollar among equals."""
    counts = Counter(currency for each in natives if (currency := whole_currency(each.listing.currency)))
    unknown = [each.symbol for each in natives if not each.listing.currency]
    own = max(counts, key=lambda each: (counts[each], each == DOLLAR), default=None)
    sums = {each.currency.upper() for each in held if each.currency}
    call.currency = asked or ((sums.pop() if len(sums) == 1 else own) if len(counts) > 1 else None)
    for each in natives:
        call.history(each.symbol)
    failed = {symbol: error for symbol, error in call.unconverted.items() if asked or symbol not in unknown}
    if failed and len(counts) > 1:
        causes = " ".join(dict.fromkeys(error.message for error in failed.values()))
        raise MissingData(
            "no_rate",
            f"The holdings are in {listed(list(counts))}, and {listed(list(failed)[:8])} cannot be converted to "
            f"{call.currency}, so there are no figures for the portfolio. {causes}",
        )
    call.unconverted.clear()
    if failed:
        call.fail(next(iter(failed.values())))
        call.currency = None
    if unknown and own:
        call.warn(f"The currency of {listed(unknown[:8])} is not known, and is taken to be {call.currency or own}.")
    return call.currency or own


def _check_enough_is_left(call: Call, held: list[Holding], at_hand: set[str]) -> None:
    if hole := next((problem for problem in call.errors if problem.code == NO_CLOSE), None):
        raise MissingData(hole.code, hole.message)  # without that holding it would be another portfolio
    sizes = [1.0 if any(each.shares for each in held) else each.weight or each.value or 1.0 for each in held]
    lost = sum(size for each, size in zip(held, sizes, strict=True) if each.symbol not in at_hand)
    if lost >= sum(sizes) / 2:
        causes = " ".join(problem.message for problem in call.errors[:2])
        raise MissingData("no_data", f"Half or more of the portfolio has no prices for this window. {causes}")


def _stake(scope: Scope, holding: Holding, currency: str | None) -> float:
    history, first = scope.history, scope.days.first
    if holding.shares:
        close = float(history.columns["close"][history.position(first)])
        return holding.shares * close / (100 if history.listing.currency in MINOR_CURRENCIES else 1)
    if not (holding.value and holding.currency and currency):
        return holding.value or holding.weight or 1.0
    rate = float(rates(holding.currency.upper(), currency, np.array([first], "datetime64[D]"), scope.call.native)[0][0])
    if np.isnan(rate):
        raise MissingData(
            "no_rate", f"There is no rate from {holding.currency} to {currency} on {first}. Name a later window."
        )
    return holding.value * rate


def _cash(like: Scope, currency: str | None) -> Scope:
    """It earns nothing, and is there on every day."""
    days = np.arange(str(like.days.first), str(like.days.last + periods.DAY), dtype="datetime64[D]")
    listing = Listing(symbol=CASH, name="Uninvested cash", kind="composite", currency=currency)
    columns = dict.fromkeys(("close", "adjusted"), np.ones(len(days)))
    return replace(like, history=History(listing, "the question", days, columns), facts={})
