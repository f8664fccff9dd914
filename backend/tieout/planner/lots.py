"""Shares that the user bought on a day or at a price."""

from datetime import date
from functools import partial, reduce

from tieout.domain import catalogue
from tieout.domain.formula import type_of
from tieout.domain.formula.nodes import Call, Items, Measure, Node, Number, Symbol, When, call, options_of
from tieout.domain.meaning import Amount, Phrase
from tieout.domain.period import LATEST, Period
from tieout.planner.asking import as_asked, constant
from tieout.planner.binding import Binder
from tieout.planner.measures import settled
from tieout.planner.outcomes import clarify, unused


def formulas(clause: Phrase, binder: Binder) -> list[Node]:
    """None, unless the clause is of a number of shares or a price paid."""
    size = clause.terms.get("size")
    if size and size.unit == "shares":
        if clause.times and settled(clause).measure in ("dividends", "dividend_income", "dividends_per_share"):
            return _dividends_of(clause, binder)
        if _is_valued_on_a_day(clause):
            close = binder.figure(Phrase(measure="close", subjects=clause.subjects, times=clause.times), {})
            return [call("*", close, constant(size))]
        if "bought" in clause.marks and any(each.calendar != LATEST for each in clause.times):
            return _bought(clause)
    if clause.terms.get("sizes_in") == "shares" and _is_valued_on_a_day(clause.without("sum", "weak_sum")):
        closes = (
            binder.figure(Phrase(measure="close", subjects=(each,), times=clause.times), {}) for each in clause.subjects
        )
        counts = (constant(Amount(each, "shares")) for each in clause.terms["sizes"])
        return [reduce(partial(call, "+"), map(partial(call, "*"), closes, counts))]
    return _bought(clause) if "paid" in clause.terms else []


def _is_valued_on_a_day(clause: Phrase) -> bool:
    is_of_a_day = len(clause.times) == 1 and clause.times[0].meant(False).form == "on"
    is_plain = settled(clause).measure in (None, "close", "market_cap") and not (
        clause.steps or clause.test or clause.rank or "paid" in clause.terms
    )
    has_each_size = len(clause.subjects) == len(clause.terms.get("sizes", [0]))
    return is_of_a_day and is_plain and has_each_size and not clause.marks & {"bought", "until_now"}


def _bought(phrase: Phrase) -> list[Node]:
    """Shares bought on a day or at a price. Later splits multiply them, unless the price is adjusted already."""
    size, paid = phrase.terms.get("size"), phrase.terms.get("paid")
    period = phrase.times[0].meant(False) if phrase.times else None
    if (
        len(phrase.subjects) != 1
        or (period and period.form not in ("on", "latest") and not paid)
        or phrase.steps - {"move", "growth", "sum", "cagr", "annualized"}
    ):
        raise clarify("lots")
    subject, day = (
        Symbol(phrase.subjects[0]),
        When(Period.on(period.window(date.max).start)) if period and period.form != "latest" else None,
    )
    basis = options_of({"paid": paid.value if isinstance(paid, Amount) else None})
    now, splits = Measure("close", subject), call("optional", Measure("split_factor", subject, day, basis))
    count: Node = constant(size) if isinstance(size, Amount) else Number(1)
    held = call("*", count, splits) if day else count
    cost = (
        call("*", constant(paid, "price"), count)
        if isinstance(paid, Amount)
        else call("*", Measure("close", subject, day), held)
    )
    value = call("*", now, held) if size or day else now
    asked = as_asked(settled(phrase.marked("bought")))
    if (
        asked.steps & {"cagr", "annualized"}
        or asked.measure not in (None, "close", *catalogue.RETURNS, "net_income")
        or asked.terms.get("dividends") == "with"
        or asked.rank
        or "versus" in asked.terms
    ):
        raise clarify("lots")
    gain = call("-", value, cost)
    if asked.test:
        if asked.test.other.number != Amount(0, signed=True):
            raise unused(phrase, "test")
        return [call(asked.test.side, gain, Number(0))]
    rate = call("share", gain, cost)
    if not size:
        return [rate]
    return [value, gain] if asked.measure in (None, "close") and "gain" not in phrase.marks else [gain, rate]


def gain_of(view: Node, size: Amount) -> Node:
    """What a sum gained over the window of its view."""
    assert isinstance(view, Call)
    subject, *period = view.arguments
    if not isinstance(subject, Symbol) or any(isinstance(each, Items) for each in period):
        raise clarify("lots")
    name = "total_return" if view.option("dividends") is None else "price_return"
    return call("*", constant(size, "money"), Measure(name, subject, period[0] if period else None))


def _dividends_of(phrase: Phrase, binder: Binder) -> list[Node]:
    """What a number of shares was paid, or how much more than in another period."""
    size = phrase.terms["size"]
    of_a_share = binder.formulas(phrase.without("size", "currency").but(measure="dividends_per_share", views=()))
    if not all(type_of(each).kind == "price" and not type_of(each).many for each in of_a_share):
        raise clarify("lots")
    return [call("*", each, constant(size)) for each in of_a_share]
