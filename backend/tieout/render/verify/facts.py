"""Series against their hashes, derived facts against their inputs, and the rest against what the file can show."""

from collections import Counter
from datetime import date
from graphlib import TopologicalSorter

import numpy as np

from tieout.domain import catalogue
from tieout.domain.facts import Fact
from tieout.domain.periods import DAY
from tieout.engine.maths import METHODS, Series, recompute
from tieout.render.export.bundle import formula_of
from tieout.render.verify import definitions
from tieout.render.verify.audit import RELATIVE, Audit, quoted, same

_BAR_COLUMNS = frozenset({"open", "high", "low", "close", "volume"})
_REPEATS_ITS_VALUE = {"filed_figure": "value", "constant": "value", "amount_invested": "amount", "threshold": "level"}


def check(audit: Audit) -> None:
    for uri in audit.report.inputs.series:
        with audit.reading("series", uri):
            _check_series(audit, uri)
    for key, count in Counter(fact.id for fact in audit.report.facts).items():
        if count > 1:
            audit.altered("fact", key, "Several facts have this id.")
    for fact in audit.report.facts:
        with audit.reading("fact", fact.id):
            _check_fact(audit, fact)
    with audit.reading("fact", "facts"):  # none may rest on itself
        TopologicalSorter({fact.id: fact.inputs for fact in audit.report.facts}).prepare()
    _check_twins(audit)


def _check_series(audit: Audit, uri: str) -> None:
    written, series = audit.report.inputs.series[uri], audit.series.get(uri)
    name = f"{written.symbol}'s {written.column} series"
    if series is None or series.uri != uri:
        audit.altered("series", uri, f"{name} does not match its hash.")
    elif (series.days[1:] <= series.days[:-1]).any() or (series.days > np.datetime64(audit.report.as_of)).any():
        audit.altered("series", uri, f"{name} has days out of order, or after the cutoff.")
    elif day := _disagreement(audit, series):
        audit.altered("series", uri, f"{name} has one value on {day}, and another series of the same has another.")
    else:
        audit.counts.series += 1


def _disagreement(audit: Audit, series: Series) -> date | None:
    """A portfolio's own series begin anew with each window, so only a listing's are compared."""
    listing = audit.listings.get(series.symbol)
    is_quoted = listing and listing.kind != "composite" and series.column in (*_BAR_COLUMNS, "adjusted")
    if not is_quoted or not series.days_a_year or audit.converted:
        return None
    for other in audit.by_column[series.symbol, series.column][:20]:
        if other is not series and other.days_a_year:
            days, own, theirs = np.intersect1d(series.days, other.days, return_indices=True)
            if (apart := ~np.isclose(series.values[own], other.values[theirs], RELATIVE, 0, equal_nan=True)).any():
                day: date = days[apart][0].item()
                return day
    return None


def _check_fact(audit: Audit, fact: Fact) -> None:
    known = [found for key in fact.inputs if (found := audit.facts.get(key) or audit.series.get(key)) is not None]
    if len(known) < len(fact.inputs):
        lost = next(key for key in fact.inputs if key not in audit.facts and key not in audit.series)
        audit.altered("fact", fact.id, f"Its input {lost} is not in the file.")
        return
    if fact.method and not _has_its_method(audit, fact):
        return
    if fault := next(definitions.faults(audit, fact, known), None):
        audit.differs("fact", fact.id, fault)
    elif not fact.method:
        _check_given(audit, fact)
    elif same(value := recompute(fact, dict(zip(fact.inputs, known, strict=True))), fact.value):
        audit.counts.recomputed += 1
        _check_formula(audit, fact)
    else:
        audit.altered("fact", fact.id, f"{_name(fact)} is given as {fact.value}, and its inputs give {value}.")


def _has_its_method(audit: Audit, fact: Fact) -> bool:
    name, _, version = (fact.method or "").partition("@")
    current = METHODS[name].id if name in METHODS else None
    if current == fact.method:
        return True
    said = f"{_name(fact)} was not computed again: it names the method {quoted(fact.method, 60)}"
    if current and version.isdecimal() and int(version) < int(current.partition("@")[2]):
        message = f"{said}, which has changed since the export and is {current} here. That is no sign of an edit."
        audit.add("incomplete", "method_changed", fact.id, message)
    else:
        message = f"{said}, which this version does not have. Either a later Tieout wrote it, or the name was edited."
        audit.add("incomplete", "method_unknown", fact.id, message)
    return False


def _check_formula(audit: Audit, fact: Fact) -> None:
    """Another version may word the same method differently."""
    if (formula := formula_of(fact)) and formula != fact.formula:
        message = f"Its formula reads {quoted(fact.formula)}. This version words it {quoted(formula)}."
        audit.add("altered" if audit.is_of_this_version else "note", "formula", fact.id, message)


def _check_given(audit: Audit, fact: Fact) -> None:
    repeated = fact.params.get(_REPEATS_ITS_VALUE.get(fact.metric, ""), fact.value)
    found = _in_the_series(audit, fact)
    if repeated != fact.value:
        audit.altered("fact", fact.id, f"{_name(fact)} is given as {fact.value}, and its own terms say {repeated}.")
    elif any(same(each, fact.value) for each in found):
        audit.counts.matched += 1
    elif found and fact.symbol not in audit.converted:
        audit.altered("fact", fact.id, f"{_name(fact)} is given as {fact.value}, and the series has {found[0]}.")
    else:
        audit.counts.given += 1


def _in_the_series(audit: Audit, fact: Fact) -> list[float]:
    column = catalogue.metric(fact.metric).column
    if not fact.end or column not in (*_BAR_COLUMNS, "previous_close"):
        return []
    if column != "previous_close":
        return audit.values_on(fact.symbol, column or "", fact.end)
    if not audit.values_on(fact.symbol, "close", fact.end):
        return []
    earlier = (audit.values_on(fact.symbol, "close", fact.end - days * DAY) for days in range(1, 11))
    return next(filter(None, earlier), [])


def _check_twins(audit: Audit) -> None:
    """One day's bar, asked for under two names of the period, is two facts."""
    seen: dict[tuple[object, ...], Fact] = {}
    for fact in audit.report.facts:
        if not fact.method and not fact.params and fact.metric in ("close", "open", "volume", "previous_close"):
            twin = seen.setdefault((fact.symbol, fact.metric, fact.end, fact.currency, fact.share_basis), fact)
            if not same(twin.value, fact.value):
                message = f"{_name(fact)} is given as {fact.value}, and in {twin.id} as {twin.value}."
                audit.altered("fact", fact.id, message)


def _name(fact: Fact) -> str:
    return f"{fact.symbol}'s {fact.metric.replace('_', ' ')}"
