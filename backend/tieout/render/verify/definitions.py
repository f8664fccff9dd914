"""Is a fact what it says it is? A right sum on another company's prices, or another year's, is a wrong figure."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import product
from typing import cast

import numpy as np

from tieout.domain import catalogue, periods
from tieout.domain.catalogue import Metric
from tieout.domain.facts import CONSTANT, LONGEST_CLOSURE, STEP, Fact, Params
from tieout.domain.formula import steps
from tieout.domain.formula.functions import OVER_DAYS
from tieout.domain.formula.naming import Namer
from tieout.domain.period import Period
from tieout.domain.symbols import PEERS_SUFFIX, PORTFOLIO, whole_currency
from tieout.engine.maths import Series
from tieout.render.verify.audit import Audit

Inputs = Sequence[Series | Fact]
MOST_YEARS = 100  # of a discounted cash flow, whose work grows with them
_RETURNS = {"adjusted", "close"}
# The columns that each of the catalogue's series may be, beside those named for their column. See engine/inputs.py.
_COLUMNS = {
    "closes": [{"close"}],
    "total": [{"adjusted"}],
    "performance": [_RETURNS],
    "pair": [_RETURNS, _RETURNS],
    "like_pair": [_RETURNS, _RETURNS],
    "bill_yield": [{"close"}],
    "close_52_weeks": [{"close"}],
    "regular_dividends_back": [{"regular_dividends", "dividends"}],  # the first exports did not tell the two apart
}
_ANY_UNIT = frozenset({"filed_figure", "threshold", catalogue.GUIDED})
_ONLY_A_METHODS = frozenset({"signs", "shares_per_share", "mean"})
_A_MONTH = timedelta(days=35)


def faults(audit: Audit, fact: Fact, inputs: Inputs) -> Iterator[str]:
    if fact.metric in (STEP, CONSTANT):
        yield from _unlike_its_step(audit, fact, inputs)
        return
    metric, method = catalogue.metric(fact.metric), _method_of(fact)
    if method not in _methods(fact, metric):
        yield f"It names {f'the method {method}' if method else 'no method'}, which is not how {metric.label} is found."
    if bool(method) != bool(inputs) or fact.kind in (("reported", "assumption") if method else ("derived",)):
        yield f"Its kind ({fact.kind}), its method and its inputs do not go together."
    if not method and _ONLY_A_METHODS & fact.params.keys():
        yield "It has the terms of a computed fact, and names no method."
    if fact.unit != metric.unit and fact.metric not in _ANY_UNIT:
        yield f"Its unit is {fact.unit}, and that of {metric.label} is {metric.unit}."
    if changed := [name for name, value in metric.arguments.items() if fact.params.get(name, value) != value]:
        yield f"Its terms replace the {changed[0]} that defines {metric.label}."
    if (listing := audit.listings.get(fact.symbol)) and listing.invented and fact.kind in ("reported", "derived"):
        yield f"The data of {fact.symbol} is invented, and this fact does not say so."
    if method:
        yield from _wrong_inputs(fact, metric, method, inputs)
        yield from _wrong_symbols(fact, metric, inputs)
        yield from _wrong_dates(fact, metric, inputs)
        yield from _inputs_of_another_time(fact, metric, method, inputs)
        yield from _wrong_currency(audit, fact, inputs)
    yield from _wrong_period(audit, fact, metric, inputs)
    if not _has_its_id(fact):
        yield "Its id does not follow from its symbol, metric, period, dates, currency and terms."


def _unlike_its_step(audit: Audit, fact: Fact, inputs: Inputs) -> Iterator[str]:
    """All of a formula's own fact follows from its operation and its inputs, so it is built again."""
    due, own = _built_again(audit, fact, inputs), fact.model_copy(update={"method": _method_of(fact)})
    # The id is looked at last, since it differs wherever something else does.
    if unlike := next((name for name, value in reversed(list(due)) if value != getattr(own, name)), None):
        yield f"Its {unlike} is not what its operation gives from its inputs."


def _built_again(audit: Audit, fact: Fact, inputs: Inputs) -> Fact:
    """With the value that it has: facts.py computes that again."""
    if fact.metric == CONSTANT:
        return steps.constant(fact.number, str(fact.params["as"]), fact.currency)
    namer, operation = Namer(list(audit.listings.values()), audit.report.as_of), steps.operation_of(fact) or ""
    if not isinstance(series := inputs[0], Series):
        terms = {name: each for name, each in fact.params.items() if name in steps.TERMS}
        return steps.step(operation, cast(Sequence[Fact], inputs), terms, namer, lambda *_: fact.value)
    key = (series.symbol, series.column, fact.period, series.day(-1))
    last = next(
        (each for each in audit.facts.values() if (each.symbol, each.metric, each.period, each.end) == key), None
    )
    if not last:
        raise LookupError("no fact gives the last value of its series")
    fields = steps.over_days(operation, last, fact.period, series.day(0), namer)
    return Fact.about(**fields, value=fact.value, method=OVER_DAYS[operation], inputs=fact.inputs)


def _method_of(fact: Fact) -> str | None:
    """Without its version."""
    return (fact.method or "").partition("@")[0] or None


def _methods(fact: Fact, metric: Metric) -> set[str | None]:
    if fact.symbol.endswith(PEERS_SUFFIX):
        return {"median_of", metric.method}
    if fact.metric == "filed_figure":
        return {None, "rebased", "mean_of", "signed_sum"}
    if fact.metric in ("eps_basic", "eps_diluted") and fact.params.get("remark") == "derived":
        return {"eps_of_the_rest"}
    if metric.item or fact.metric == "shares_outstanding":
        return {None, "signed_sum"}
    if (metric.column and metric.unit == "price") or fact.metric == "share_price":
        return {None, "product"}
    if fact.metric == "risk_free_rate" and fact.value == 0:
        return {None, metric.method}
    return {metric.method}


def _name(item: Series | Fact) -> str:
    return item.column if isinstance(item, Series) else str(item.params.get("mean", item.metric))


def _wanted(written: str, part: str) -> list[set[str]]:
    if written in _COLUMNS:
        return _COLUMNS[written]
    if written.endswith(("_inside", "_back")):
        return [{written.rpartition("_")[0]}]
    name = catalogue.metric(part).name
    return [{name, "close"} if name == "share_price" else {name}]


def _wrong_inputs(fact: Fact, metric: Metric, method: str, inputs: Inputs) -> Iterator[str]:
    names = list(map(_name, inputs))
    if method == metric.method and metric.inputs:
        rest = list(names)
        for written, part in zip(metric.inputs, metric.parts, strict=True):
            for wanted in _wanted(written, part):
                if rest and rest[0] in wanted:
                    del rest[0]
                elif not written.startswith("optional("):
                    rest.append("")
        fits = not rest
    elif method == "median_of" or fact.metric == "peer_rank":
        fits = set(names) == {fact.params.get("metric", fact.metric)}
        fits = fits and fact.params.get("among", len(names)) == len(set(fact.inputs))
    elif method in ("signed_sum", "rebased", "eps_of_the_rest"):
        fits = set(names) == {"filed_figure"}
    elif method == "product" and metric.column:
        fits = names == [fact.metric, "exchange_rate"]
    else:
        fits = set(names) == {only} if (only := metric.follows or fact.params.get("mean")) else True
    if not fits:
        yield f"It is computed from {', '.join(names[:6])}, which is not what {metric.label} is made of."
    basis = {"adjusted": "total", "close": "price"}.get(names[0]) if isinstance(inputs[0], Series) else None
    if basis and fact.params.get("basis", basis) != basis:
        yield f"It claims a {fact.params['basis']} basis, and is computed from the {names[0]} series."
    if any(isinstance(each, Fact) and each.metric == "growth_years" and each.number > MOST_YEARS for each in inputs):
        yield f"It is computed over more than {MOST_YEARS} years."


def _wrong_symbols(fact: Fact, metric: Metric, inputs: Inputs) -> Iterator[str]:
    symbols = [each.symbol for each in inputs]
    if fact.metric == "risk_free_rate" or fact.symbol.endswith(PEERS_SUFFIX):
        return
    if metric.relative:
        wanted = [fact.symbol, str(fact.params.get("benchmark"))]
        symbols = symbols[:2]
    elif metric.scope == "group" and not metric.follows and fact.metric != "dcf_value":
        # Its own figure comes first, and a portfolio's are made of its holdings'.
        wanted, symbols = [fact.symbol], [fact.symbol if fact.symbol == PORTFOLIO else symbols[0]]
    else:
        wanted = [fact.symbol] * len(symbols)
    if symbols != wanted:
        own, theirs = (" and ".join(dict.fromkeys(each)) for each in (wanted, symbols))
        yield f"It is said of {own}, and computed from the data of {theirs}."


def _wrong_dates(fact: Fact, metric: Metric, inputs: Inputs) -> Iterator[str]:
    if series := next((each for each in inputs if isinstance(each, Series)), None):
        first, last = series.day(0), series.day(-1)
        if (fact.start, fact.end) != (None if metric.scope == "day" else first, last):
            yield f"It is dated {_dates(fact)}, and its series runs from {first} to {last}."
        return
    facts = [each for each in inputs if isinstance(each, Fact)]
    if fact.symbol.endswith(PEERS_SUFFIX) or fact.metric == "peer_rank":
        # Each company has its own last close and fiscal year.
        if fact.start and (fact.start, fact.end) not in {(each.start, each.end) for each in facts}:
            yield f"It is dated {_dates(fact)}, and none of its inputs is."
        return
    if fact.symbol == PORTFOLIO and metric.scope == "group" and fact.end in {each.end for each in facts}:
        return
    if fact.metric == "shares_outstanding":
        return  # it is dated by the price beside it
    latest = max(facts, key=lambda each: each.end or fact.end or date.min)
    is_a_sum = _method_of(fact) in ("signed_sum", "eps_of_the_rest")
    # A filing may give a period's end a few days off the company's calendar.
    if not (fact.end and latest.end) or abs(fact.end - latest.end) > (LONGEST_CLOSURE if is_a_sum else timedelta()):
        yield f"It is dated {_dates(fact)}, and its latest input {_dates(latest)}."
    elif metric.scope in ("window", "fiscal") and not is_a_sum and "mean" not in fact.params:
        alike = [each for each in facts if each.end == fact.end]
        if (starts := {each.start for each in alike} - {None}) and fact.start not in starts:
            yield f"It is dated {_dates(fact)}, and none of its inputs is."
        names = {each.params.get("fiscal") for each in alike} - {None}
        if names and metric.scope == "fiscal" and fact.params.get("fiscal") not in names:
            yield f"It is said of {fact.params.get('fiscal', fact.period)}, and its inputs of {names.pop()}."


def _inputs_of_another_time(fact: Fact, metric: Metric, method: str, inputs: Inputs) -> Iterator[str]:
    if method != metric.method or not fact.end:
        return
    facts = [each for each in inputs if isinstance(each, Fact) and each.end]
    if method == "yearly_growth":
        due = 365.25 * ((metric.length or 1) if metric.inputs else 0.25)
        fits = facts[1].end == fact.end and abs((fact.end - (facts[0].end or fact.end)).days - due) <= _A_MONTH.days
    elif metric.follows and method == "difference":
        fits = facts[0].end == fact.end
    elif metric.scope == "fiscal":
        fits = all(each.end == fact.end and each.start in (None, fact.start) for each in facts)
    elif metric.inputs:  # a multiple sets the day's price against what was filed before
        fits = all((each.end or fact.end) <= fact.end if _is_filed(each) else each.end == fact.end for each in facts)
    else:
        fits = True
    if metric.relative:
        windows = [(each.day(0), each.day(-1)) for each in inputs if isinstance(each, Series)]
        fits = fits and len(set(windows)) == 1
    if not fits:
        yield f"It is dated {_dates(fact)}, and one of its inputs belongs to another time."


def _is_filed(fact: Fact) -> bool:
    return catalogue.metric(fact.metric).is_filed or fact.metric == "filed_figure"


def _wrong_period(audit: Audit, fact: Fact, metric: Metric, inputs: Inputs) -> Iterator[str]:
    """The text may name the period that was asked for, so that must be the one which the dates belong to."""
    series = next((each for each in inputs if isinstance(each, Series)), None)
    if not fact.end or not (series or metric.column == "close"):
        return
    window = periods.resolve(fact.period, audit.report.as_of)
    is_outside = fact.end > window.end
    if series and len(series) > 1 and metric.inputs and metric.inputs[0] in _COLUMNS and metric.scope == "window":
        is_outside |= not window.sessions and series.day(1) < window.start - _leeway(audit)
    if Period(fact.period).form == "on" and metric.scope == "day":
        after, until = np.datetime64(fact.end), np.datetime64(window.end)
        closes = audit.by_column.get((fact.symbol, "close"), ()) if fact.symbol not in audit.converted else ()
        is_outside |= any(((each.days > after) & (each.days <= until)).any() for each in closes)
    if is_outside:
        yield f"It is said of the period {fact.period}, and dated {_dates(fact)}."


def _leeway(audit: Audit) -> timedelta:
    """Symbols that are compared start on a day when all traded."""
    return LONGEST_CLOSURE if audit.are_all_daily else _A_MONTH


def _wrong_currency(audit: Audit, fact: Fact, inputs: Inputs) -> Iterator[str]:
    listing = audit.listings.get(fact.symbol)
    known = {each.currency for each in inputs if isinstance(each, Fact)} | {listing.currency if listing else None}
    known |= set(map(whole_currency, known))
    if fact.currency and any(known) and fact.currency not in known | {fact.params.get("in")}:
        yield f"It is given in {fact.currency}, and its inputs are not."


def _has_its_id(fact: Fact) -> bool:
    """A tool may have given a whole number among the terms as an int, and the id tells the two apart."""
    fields = fact.model_dump(exclude={"id", "params"})
    whole = [name for name, each in fact.params.items() if isinstance(each, float) and each.is_integer()][:4]
    for kinds in product((float, int), repeat=len(whole)):
        params: Params = fact.params | {name: kind(fact.params[name]) for name, kind in zip(whole, kinds, strict=True)}
        if Fact.about(**fields, params=params).id == fact.id:
            return True
    return False


def _dates(fact: Fact) -> str:
    return f"{fact.start} to {fact.end}" if fact.start else str(fact.end)
