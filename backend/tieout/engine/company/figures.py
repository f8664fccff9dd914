"""Reads filed figures for the evaluator: a line of one company's statements, over one fiscal period."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TYPE_CHECKING, Any

from tieout.domain import catalogue, fiscal
from tieout.domain.catalogue import Metric
from tieout.domain.errors import Withheld
from tieout.domain.facts import Fact, Params
from tieout.domain.period import Period
from tieout.domain.periods import DAY, long_date
from tieout.domain.sought import origin
from tieout.domain.symbols import whole_currency
from tieout.engine.company.periods import name_of
from tieout.engine.company.reports import Company
from tieout.engine.market import Call
from tieout.engine.maths import METHODS
from tieout.engine.maths.registry import apply

if TYPE_CHECKING:
    from tieout.sources.accounts import Books, Figure, Filed, FiscalPeriod

# Past these many days after its end, a newer report is overdue.
STALE_QUARTER, STALE_YEAR = 200, 500
# Where splits are not known, share counts that differ by more may stand on two bases.
ONE_BASIS = 1.35
MATERIAL = 0.02  # of total assets; for a bank, whose assets dwarf all else, of its equity


@dataclass
class Ledger:
    """One company over one fiscal period, as its reports stood on one day."""

    company: Company
    books: "Books"
    period: "FiscalPeriod"
    asked: str  # the period in words
    day: date  # from which its age is counted
    supporting: bool = False
    is_on_a_day: bool = False  # it was asked for by its last day
    label: str = ""  # the words for a line of the company's own
    facts: dict[str, Fact] = field(default_factory=dict)

    @property
    def call(self) -> Call:
        return self.company.call

    @property
    def symbol(self) -> str:
        return self.company.symbol

    @property
    def is_stale(self) -> bool:
        """The newest report at hand is one that a newer should have followed."""
        newest = max((*self.books.years[-1:], *self.books.quarters[-1:]), key=lambda each: each.end)
        by_quarter = any(each.end == newest.end for each in self.books.quarters[-1:])
        return (self.day - newest.end).days > (STALE_QUARTER if by_quarter else STALE_YEAR)

    def of(self, period: "FiscalPeriod") -> "Ledger":
        """Another period, wanted only as an input."""
        return replace(
            self,
            period=period,
            asked=name_of(period) or f"range:{period.start}..{period.end}",
            supporting=True,
            facts={},
        )


def check_it_applies(metric: Metric, books: "Books") -> None:
    if metric.for_banks and books.financial_kind != "bank":
        raise Withheld("it is a measure of banks, and its statements are not a bank's")
    if metric.not_for_banks and (kind := books.financial_kind):
        raise Withheld(
            f"it has no meaning for {'an' if kind == 'insurer' else 'a'} {kind}, whose cash and debt are its "
            "stock in trade"
        )


def filed(ledger: Ledger, metric: Metric, found: "Figure", **fields: Any) -> Fact:
    """One number of a filing, or a signed sum of them, each first put on the share basis of the cutoff."""
    if found.remarks:
        fields["params"] = fields.get("params", {}) | {"remark": found.remarks[0].kind}
    fact = _as_filed(ledger, metric, found, fields)
    for kind, words in found.remarks:
        _remark_on(ledger, fact, kind, words)
    return fact


def as_an_input(ledger: Ledger, like: Metric, found: "Figure") -> Fact:
    """A filed figure in the unit of `like`, which goes under no metric's name, with its own dates."""
    apart, part = replace(ledger, supporting=True), replace(like, name="filed_figure")
    if len(found.terms) == 1 and found.terms[0][0] > 0:
        term = found.terms[0][1]
        return _term(apart, like, term, _shares_per_share(ledger, term) if like.unit == "shares" else 1)
    return _as_filed(apart, part, found, {"params": {"tag": found.terms[0][1].tag}})


def _remark_on(ledger: Ledger, fact: Fact, kind: str, words: str) -> None:
    """Says why a figure is no plain fact."""
    label = catalogue.metric(fact.metric).label
    if kind in ("an_average", "a_balance", "unlike_classes"):
        subject = "the share count"
    elif kind == "apart_from_its_year":
        subject = f"the figures for {label} in the quarters of fiscal {ledger.period.year}"
    else:
        own = fiscal.name_of(str(fact.params.get("fiscal", ""))) if fact.start else None
        subject = f"the figure for {label} {f'in {own}' if own else fiscal.describe(fact, in_full=True)}"
    ledger.call.warn(f"For {ledger.symbol}, {subject} {words}.", "remark")


def _as_filed(ledger: Ledger, metric: Metric, found: "Figure", fields: dict[str, Any]) -> Fact:
    is_a_balance = found.terms[0][1].start is None
    fields = {"start": None if is_a_balance else ledger.period.start} | fields
    if metric.unit in ("price", "shares"):
        fields["share_basis"] = share_basis(ledger, found)
    ratios = [_shares_per_share(ledger, term) if metric.unit in ("price", "shares") else 1.0 for _, term in found.terms]
    if len(found.terms) == 1 and found.terms[0][0] > 0 and ratios == [1]:
        term = found.terms[0][1]
        return _stated(ledger, metric, term.value, "reported", **_origin(ledger, term) | fields)
    terms = [_term(ledger, metric, term, ratio) for (_, term), ratio in zip(found.terms, ratios, strict=True)]
    signs = "".join("+" if sign > 0 else "-" for sign, _ in found.terms)
    parts = " ".join(
        f"{sign} {_name_of(term)} ({f'{term.start} to ' if term.start else ''}{term.end})"
        for sign, (_, term) in zip(signs, found.terms, strict=True)
    )
    rebased = ", each counting the splits since its filing" if set(ratios) != {1} else ""
    params = {"signs": signs} | fields.pop("params", {})
    fact = computed(
        ledger,
        metric,
        terms,
        params,
        method="signed_sum",
        formula=parts.removeprefix("+ ") + rebased,
        **fields,
    )
    if metric.unit == "price" and fields["share_basis"] != ledger.company.call.as_of and len(terms) > 1:
        _check_one_basis(ledger, fact)
    return fact


def _name_of(term: "Filed") -> str:
    return term.label or (term.place and term.place.label) or term.tag.rpartition(":")[2]


def as_it_stood(ledger: Ledger, metric: Metric, term: "Filed") -> Fact:
    basis = term.filed if metric.unit != "money" else None
    params = {"of": "as first filed"}
    return _stated(
        ledger,
        metric,
        term.value,
        "reported",
        params=params,
        start=term.start and ledger.period.start,
        share_basis=basis,
        **_origin(ledger, term),
    )


def share_basis(ledger: Ledger, found: "Figure") -> date | None:
    """The cutoff where the splits since are known, and else the day of the filing."""
    days = [term.filed for _, term in found.terms if term.filed]
    is_known = all(ledger.company.splits_after(day) is not None for day in days)
    return ledger.company.call.as_of if is_known else max(days)


def _shares_per_share(ledger: Ledger, term: "Filed") -> float:
    splits = ledger.company.splits_after(term.filed) if term.filed else None
    return math.prod(ratio for _, ratio in splits or ())


def _check_one_basis(ledger: Ledger, per_share: Fact) -> None:
    """A split between the filings would show as a sum that the whole and the share count do not bear out."""
    if not per_share.metric.startswith("eps") or abs(per_share.number) < 0.05:
        return
    implied = ledger.books.figure("net_income", ledger.period).value / per_share.number
    if not 1 / ONE_BASIS < implied / ledger.books.shares_outstanding().value < ONE_BASIS:
        ledger.company.call.facts.pop(per_share.id, None)
        raise Withheld("its parts may stand on both sides of a split, and there are no prices with splits to tell")


def _origin(ledger: Ledger, term: "Filed") -> dict[str, Any]:
    formula = origin(term.tag, term.form)
    return {"place": term.place, "source": ledger.company.source_of(term), "published": term.filed, "formula": formula}


def _term(ledger: Ledger, metric: Metric, term: "Filed", ratio: float) -> Fact:
    """It has a metric of its own, so that a part is never taken for the whole."""
    part, apart = catalogue.metric("filed_figure"), replace(ledger, supporting=True)
    params: Params = {"tag": term.tag, "filing": term.accession or "", "value": term.value, "label": term.label}
    about = {"start": term.start, "end": term.end, "unit": metric.unit, "currency": _currency(ledger, metric)}
    if term.label:  # it stands in the working, under its own day
        params["fiscal"], about["period"] = "", f"on:{term.end}"
    as_filed = _stated(apart, part, term.value, "reported", params=params, **about | _origin(ledger, term))
    if ratio == 1:
        return as_filed
    params = params | {"shares_per_share": ratio, "per_share": metric.unit == "price"}
    return computed(
        apart,
        part,
        [as_filed],
        params,
        method="rebased",
        formula="the figure as filed, counting the splits since",
        **about,
    )


def check_it_has_none(ledger: Ledger, name: str) -> None:
    """Of a balance that a company need not have. One that it lately had in size has more likely lost its tag."""
    books, metric, end = ledger.books, catalogue.metric(name), ledger.period.end
    whole = "equity" if books.financial_kind else "total_assets"
    lately = [each for each in (*books.years, *books.quarters) if 0 < (end - each.end).days < 380]
    for period in sorted(lately, key=lambda each: each.end, reverse=True):
        try:
            share = books.figure(metric.item or "", period).value / books.figure(whole, period).value
        except (Withheld, ZeroDivisionError):
            continue
        if abs(share) < MATERIAL:
            break
        raise Withheld(
            f"it had {metric.label} on {long_date(period.end)}, and this report gives no figure for that line"
        )


def opening_balance(ledger: Ledger, line: Metric) -> Fact:
    start, found = ledger.period.start - DAY, ledger.books.opening(line.item or "", ledger.period)
    return filed(replace(ledger, supporting=True, asked=f"on:{start}"), line, found, end=start, params={"fiscal": ""})


def mean_balance(ledger: Ledger, opening: Fact, own: Fact) -> Fact:
    name, line, apart = own.metric, catalogue.metric(own.metric), replace(ledger, supporting=True)
    about = {"unit": line.unit, "currency": own.currency, "formula": f"mean of the opening and closing {line.label}"}
    return computed(apart, catalogue.metric("filed_figure"), [opening, own], {"mean": name}, method="mean_of", **about)


def earlier(ledger: Ledger, quarters: int) -> Ledger:
    """The like period, so many quarters before."""
    books, period = ledger.books, ledger.period
    for _ in range(quarters // 4):
        period = books.year_before(period)
    for _ in range(quarters % 4):
        last = next((each for each in books.quarters if 75 < (period.end - each.end).days < 125), None)
        if not last:
            raise Withheld(f"its reports hold no quarter before the one that ended on {long_date(period.end)}")
        period = last if period.kind == "quarter" else books.trailing(last)
    return ledger.of(period)


def check_no_split_between(first: Ledger, last: Ledger) -> None:
    def shares(ledger: Ledger) -> float:
        income, per_share = (ledger.books.figure(item, ledger.period).value for item in ("net_income", "eps_diluted"))
        return income / (per_share or math.nan)

    if not 1 / ONE_BASIS < shares(last) / shares(first) < ONE_BASIS:
        raise Withheld(
            "the two figures may stand on both sides of a split, and there are no prices with splits to tell"
        )


def computed(
    ledger: Ledger, metric: Metric, inputs: Sequence[Fact], params: Params | None = None, **fields: Any
) -> Fact:
    method, params = METHODS[fields.pop("method", metric.method)], params or {}
    value = apply(method, inputs, metric.arguments | params)
    latest = max(inputs, key=lambda each: each.published or date.min)
    told = {"formula": metric.formula, "source": latest.source, "published": latest.published}
    return _stated(
        ledger,
        metric,
        value,
        "derived",
        params=params,
        method=method.id,
        inputs=[each.id for each in inputs],
        **told | fields,
    )


def _currency(ledger: Ledger, metric: Metric) -> str | None:
    return whole_currency(ledger.books.currency) if metric.unit in ("money", "price") else None


def _stated(ledger: Ledger, metric: Metric, value: float | date, kind: str, **fields: Any) -> Fact:
    company, period = ledger.company, ledger.period
    params: Params = {"fiscal": name_of(period) or ""} | fields.pop("params", {})
    params |= place.as_params() if (place := fields.pop("place", None)) else {}
    if ledger.is_stale and Period(ledger.asked).form in ("ttm", "trailing"):
        params["cut_short"] = True
    told = {
        "period": ledger.asked,
        "start": period.start,
        "end": period.end,
        "unit": metric.unit,
        "currency": _currency(ledger, metric),
    }
    fact = Fact.about(
        **told | fields,
        symbol=company.symbol,
        metric=metric.name,
        params={name: each for name, each in params.items() if each != ""},
        value=value,
        kind="invented" if company.listing.invented else kind,
    )
    (company.call.supporting if ledger.supporting else company.call.facts)[fact.id] = fact
    return fact


def too_old(ledger: Ledger) -> Withheld:
    return Withheld(f"its latest statements at hand end on {long_date(ledger.period.end)}, too long before")
