"""Nearby questions that work, to offer with a question back."""

from collections.abc import Callable

from tieout.domain import catalogue
from tieout.domain.formula.naming import is_plural, possessive
from tieout.domain.request import AnalysisRequest
from tieout.english.directory import KnownListings
from tieout.english.grammar import Understood
from tieout.planner.outcomes import NoAnswer

MOST = 3
_NO_USE = frozenset({"off_topic", "order", "unknown_name", "ambiguous_name", "not_listed"})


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
    metrics = [each for token in tokens if (each := catalogue.find(token.meaning.measure or "")) and each.is_computed]
    times = [token.meaning.said["times"] for token in tokens if token.has("TIME") and "times" in token.meaning.said][:1]
    when = "".join(f" in {each}" if each[:1].isdigit() or each.startswith(("q", "f")) else f" {each}" for each in times)
    is_filed = stop.reason == "segments" or any(each.is_filed for each in metrics)
    labels = list(
        dict.fromkeys(
            [
                *(each.label for each in metrics),
                *(["revenue", "operating margin"] if is_filed else ["total return", "volatility"]),
            ]
        )
    )
    asks = [f"What {'were' if is_plural(label) else 'was'} {possessive(name)} {label}" for label in labels[: MOST + 1]]
    drafts = [[f"{ask}{each}?" for each in (when, "")] for ask in asks]
    working = (next((each for each in dict.fromkeys(ways) if plan(each).outcome == "answer"), None) for ways in drafts)
    return list(filter(None, working))[:MOST]
