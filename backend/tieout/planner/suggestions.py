"""Nearby questions that work, to offer with a question back."""

from collections.abc import Callable

from tieout.domain import catalogue
from tieout.domain.formula.naming import is_plural, possessive
from tieout.domain.request import AnalysisRequest
from tieout.english.directory import KnownListings
from tieout.english.grammar import Understood
from tieout.english.grammar.tokens import Token
from tieout.planner.measures import BUNDLES, is_of_filings, names_a_fiscal_period, settled
from tieout.planner.outcomes import NoAnswer

MOST = 3
_NO_USE = frozenset({"off_topic", "order", "unknown_name", "ambiguous_name", "not_listed"})
_LINKS = {"on": "on", "trailing": "over"}
_OF_THE_BUSINESS, _OF_THE_STOCK = ("revenue", "operating_margin"), ("total_return", "close")


def near(
    understood: Understood, stop: NoAnswer, plan: Callable[[str], AnalysisRequest], held: KnownListings
) -> list[str]:
    """Built from the words that were understood. Each is planned before it is offered."""
    tokens = understood.tokens
    symbol = next((each.meaning.subjects[0] for each in tokens if each.has("NAMED") and not each.has("GUESSED")), None)
    if not symbol or stop.reason in _NO_USE:
        return []
    name = held.name_of(symbol)
    name = name if plan(f"How did {name} do?").tickers == [symbol] else symbol
    owner = possessive(f"the {name}" if symbol.startswith("^") and name != symbol else name)
    labels = [catalogue.metric(each).label for each in _measures(tokens, stop, held.listing_of(symbol).kind)]
    asks = [f"What {'were' if is_plural(label) else 'was'} {owner} {label}" for label in labels[: MOST + 1]]
    drafts = [[f"{ask}{each}?" for each in (_when(understood), "")] for ask in asks]
    working = (next((each for each in dict.fromkeys(ways) if plan(each).outcome == "answer"), None) for ways in drafts)
    return list(filter(None, working))[:MOST]


def _measures(tokens: list[Token], stop: NoAnswer, kind: str) -> list[str]:
    """Those that the question names. Where it names none, the commonest of its kind."""
    said = [settled(each.meaning).measure or "" for each in tokens if each.has("VALUE")]
    names = [name for each in said for name in BUNDLES.get(each, [each])]
    if found := [each.name for each in map(catalogue.find, names) if each and each.is_computed]:
        return list(dict.fromkeys(found))
    is_filed = stop.reason == "segments" or any(
        is_of_filings(each) or names_a_fiscal_period(each) or "statements" in each.views
        for each in (token.meaning for token in tokens)
    )
    return list(_OF_THE_BUSINESS if is_filed and kind == "equity" else _OF_THE_STOCK)


def _when(understood: Understood) -> str:
    if not (time := next((each for each in understood.tokens if each.has("TIME")), None)):
        return ""
    form, words = time.meaning.times[0].meant(False).form, understood.said(time)
    has_a_link = words.lower().startswith(("since", "from", "between", "in ", "over ", "on ", "last ", "this "))
    if has_a_link or form in ("latest", "to_date", "max"):
        return f" {words}"
    return f" {_LINKS.get(form, 'in')} {words}"
