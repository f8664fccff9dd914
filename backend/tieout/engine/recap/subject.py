"""The company and the period that a recap is of, and a way to work out formulas about them."""

from datetime import date
from functools import cached_property

from tieout.domain.errors import Withheld
from tieout.domain.facts import Fact
from tieout.domain.formula.nodes import Measure, Node, Symbol, When, options_of
from tieout.domain.period import Period
from tieout.domain.recaps import Horizon
from tieout.domain.replies import Quotation, QuotationKind
from tieout.engine.calculation import Calculation, Missing
from tieout.engine.calculation.work import Bindings
from tieout.engine.company.documents import documents_of
from tieout.engine.company.filings import link
from tieout.engine.company.reports import company_of
from tieout.engine.market import Call
from tieout.sources.disclosures.disclosure import Disclosure


class Subject:
    def __init__(self, call: Call, symbol: str, asked: Period | None, horizon: Horizon | None) -> None:
        """Raises where the company has no statements."""
        self.call, self.symbol, self.asked, self.horizon = call, symbol, asked, horizon
        self.company, self.documents = company_of(call, symbol), documents_of(call, symbol)
        self._work = Calculation(call, [symbol])

    @cached_property
    def _anchor(self) -> Fact:
        """A figure that dates the period. Raises where it has not been reported."""
        period = self.asked or Period.last(1, self.horizon or "quarter")
        apart = Calculation(self.call.apart(), [self.symbol])
        try:
            return apart.fact(self.measure("revenue", period), Bindings())
        except Missing as reason:
            try:
                return apart.fact(self.measure("net_income", period), Bindings())
            except Missing:
                raise Withheld(str(reason)) from None

    @property
    def period(self) -> Period:
        """By the company's own name for it, where it has one."""
        return Period(str(self._anchor.params.get("fiscal") or self._anchor.period))

    @property
    def end(self) -> date:
        assert self._anchor.end
        return self._anchor.end

    @property
    def release(self) -> Disclosure | None:
        return self.documents.release_of(self.end)

    def measure(self, name: str, period: Period | None = None, part: str | None = None, label: str = "") -> Measure:
        options = options_of({"label": label or None})
        return Measure(name, Symbol(part or self.symbol), When(period or self.period), options)

    def figure(self, formula: Node) -> Fact | None:
        try:
            fact = self._work.fact(formula, Bindings())
        except Missing:
            return None
        return self.call.facts.setdefault(fact.id, fact)

    def id_of(self, formula: Node) -> str | None:
        return fact.id if (fact := self.figure(formula)) else None

    def quote(self, kind: QuotationKind, text: str, document: Disclosure, item: str = "") -> None:
        self.call.quotations.append(
            Quotation(
                symbol=self.symbol,
                kind=kind,
                text=text,
                source=", ".join(filter(None, [f"{self.symbol}'s {document}", item])),
                day=document.filing.filed,
                url=link(self.company.listing, document.filing),
            )
        )

    def why_no_release(self) -> str:
        """Of the period's own."""
        known = len(self.documents.failures)
        return (not self.release and self.documents.why(known)) or "no earnings release of that quarter is at hand"
