"""Refuses to join two per-share figures of one company that count different shares."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from tieout.domain import catalogue
from tieout.domain.errors import Withheld
from tieout.domain.facts import STEP, Fact
from tieout.domain.period import Period
from tieout.domain.symbols import MINOR_CURRENCIES
from tieout.engine.company import multiples
from tieout.engine.inputs import Scope, Terms
from tieout.engine.market import Call
from tieout.engine.places import Places
from tieout.engine.spans import Span

_AS_IT_STOOD = ("close_as_traded", "dividend_as_paid")


def check(call: Call, places: Places, inputs: Sequence[Fact]) -> None:
    """Raises Withheld, as the catalogue's own multiples do for a depositary receipt or another class of share."""
    by_symbol: dict[str, list[list[Fact]]] = {}
    for fact in inputs:
        if fact.symbol and _is_of_shares(fact):
            by_symbol.setdefault(fact.symbol, []).append(
                [each for each in _measures(call, fact) if each.symbol == fact.symbol]
            )
    for sides in by_symbol.values():
        if len(sides) > 1:
            _check_one_company(places, [each for side in sides for each in side])


def _check_one_company(places: Places, facts: list[Fact]) -> None:
    if len({each.end if each.metric in _AS_IT_STOOD else None for each in facts}) > 1:
        raise Withheld("one figure is as it stood before a split, and the other counts that split")
    quoted = [each for each in facts if each.unit == "price" and not _is_filed(each) and each.metric != "share_price"]
    if not quoted or not any(map(_is_filed, facts)):
        return
    for price in quoted:
        assert price.end
        scope = places.of(catalogue.metric("close"), price.symbol, Span(Period.on(price.end)), 0, Terms())
        factor = multiples.price_factor(replace(cast(Scope, scope), supporting=True))
        if factor != (1 / 100 if price.currency in MINOR_CURRENCIES else 1):
            raise Withheld("its prices of that time were lowered for a later spin-off, and its filings were not")


def _is_of_shares(fact: Fact) -> bool:
    return fact.unit in ("price", "shares")


def _is_filed(fact: Fact) -> bool:
    return catalogue.metric(fact.metric).is_filed or fact.metric in ("shares_outstanding", "book_value_per_share")


def _measures(call: Call, fact: Fact) -> Iterator[Fact]:
    """The per-share figures and counts of shares that it rests on."""
    parts = [part for key in fact.inputs if (part := call.facts.get(key) or call.supporting.get(key))]
    if fact.metric != STEP or not parts:  # a daily statistic rests on a series
        yield fact
        return
    for part in filter(_is_of_shares, parts):
        yield from _measures(call, part)
