"""A formula's measures, and the operations that read more of the place from which a figure comes."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import cast

from tieout.domain import catalogue
from tieout.domain.catalogue import Metric
from tieout.domain.errors import MissingData, NotFiled, Withheld
from tieout.domain.facts import Fact
from tieout.domain.formula import steps
from tieout.domain.formula.functions import OVER_DAYS
from tieout.domain.formula.nodes import Call, Measure, Symbol, When, options_of
from tieout.domain.period import LATEST, PAST_YEAR, Period
from tieout.domain.periods import long_date
from tieout.engine import evaluator
from tieout.engine.calculation.arithmetic import alike
from tieout.engine.calculation.work import Absent, Bindings, Missing, Work, missing, missing_on_failure
from tieout.engine.company import figures, multiples, releases
from tieout.engine.company.figures import Ledger
from tieout.engine.company.statements import add_as_first_filed
from tieout.engine.evaluator import Place, evaluate
from tieout.engine.inputs import Scope, Terms
from tieout.engine.maths import METHODS
from tieout.engine.maths.registry import apply
from tieout.engine.spans import Span

Read = Callable[[Place, str], Fact]  # from a place and a metric's name
FEWEST_DAYS = 0.9  # the share of a window's days that a daily statistic must cover


def measure(work: Work, node: Measure, within: Bindings, read: Read = evaluate) -> Fact:
    assert node.subject
    symbol, span = work.symbol(node.subject, within), work.span(node.period, within) if node.period else None
    metric = catalogue.metric("price_return" if work.on_price and node.name == "total_return" else node.name)
    terms, own_currency = _terms(work, node, within), work.call.currency
    work.call.currency = node.words("currency").upper() or own_currency
    try:
        with missing_on_failure(symbol, metric.name):
            return _read(work, metric, symbol, span, within.back, terms, read)
    finally:
        work.call.currency = own_currency


def _terms(work: Work, node: Measure, within: Bindings) -> Terms:
    benchmark = node.option("benchmark")
    return Terms(
        benchmark=work.symbol(benchmark, within) if benchmark else None,
        amount=node.number("amount") or None,
        paid=node.number("paid") or None,
        label=node.words("label"),
        dividends=bool(node.number("dividends", True)),
        at_least=node.number("at_least") or None,
    )


def _read(work: Work, metric: Metric, symbol: str, span: Span | None, back: int, terms: Terms, read: Read) -> Fact:
    call = work.call
    if metric.name == "last_report_date":
        return releases.last_report_date(call, symbol)
    try:
        place = work.places.of(metric, symbol, span, back, terms)
    except MissingData:
        if metric.name != "shares_outstanding":
            raise
        return multiples.shares_without_prices(call, symbol, work.places.in_calendar(metric, symbol, span, back))
    if call.currency and symbol in call.unconverted and isinstance(place, Scope):
        raise call.unconverted[symbol]
    if metric.name != "total_return":
        return _with_a_late_start(place, metric.name, read)
    work.has_a_total[symbol] = False
    fact = read(place, metric.name)
    # A currency or a future pays nothing, and "total" would suggest that its interest or roll is counted.
    work.has_a_total[symbol] = cast(Scope, place).history.listing.kind not in ("currency", "commodity")
    return fact


def _with_a_late_start(place: Place, name: str, read: Read) -> Fact:
    """A reason that gives the data's first day makes a claim, which needs its fact like any other."""
    try:
        return read(place, name)
    except Withheld as reason:
        if isinstance(place, Scope) and long_date(place.history.day(0)) in str(reason):
            evaluate(place, "first_day")
        raise


def with_companions(place: Place, name: str) -> Fact:
    try:
        fact = evaluate(place, name)
    except NotFiled:
        from tieout.engine.company import own_lines

        if isinstance(place, Ledger) and (own := own_lines.in_the_place_of(place, catalogue.metric(name))):
            return own
        raise
    if isinstance(place, Scope):
        companions = {"close": ["close_as_traded"], "dividends_per_share": catalogue.KINDS_OF_DIVIDEND}
        evaluator.gather(place, [name, *companions.get(name, ())], optional=True)
    elif catalogue.metric(name).item:
        add_as_first_filed(place, name)
    return fact


def before(work: Work, node: Call, within: Bindings) -> Fact:
    return work.fact(node.arguments[0], within.earlier(_quarters_back(node)))


def _quarters_back(node: Call) -> int:
    return int(node.number("quarters") or 4 * node.number("years", 1))


def move(work: Work, node: Call, within: Bindings) -> Fact:
    """A change, a growth or a compound rate: between two figures, or since some time before one."""
    last, back = node.arguments[-1], _quarters_back(node)
    is_of_a_year = len(node.arguments) == 1 and back == 4
    if node.function == "growth" and is_of_a_year and isinstance(last, Measure) and catalogue.metric(last.name).grows:
        return measure(work, replace(last, name=f"{last.name}_growth"), within)  # the catalogue's name for it
    if node.function == "growth" and is_of_a_year and isinstance(last, Measure) and last.words("label"):
        return _growth_of_a_line(work, last, within)
    later = work.fact(last, within)
    earlier = work.fact(node.arguments[0], within if node.arguments[1:] else within.earlier(back))
    if earlier.symbol == later.symbol and earlier.share_basis != later.share_basis:
        _check_no_split_between(work, earlier, later)
    return work.step(node.function, alike([earlier, later]))


def _growth_of_a_line(work: Work, line: Measure, within: Bindings) -> Fact:
    """Where a document lacks the level of a year before, it may state the rate."""
    try:
        return work.step("growth", [work.fact(line, within.earlier(4)), work.fact(line, within)])
    except Missing as lack:
        label = options_of({"label": f"{line.words('label')} growth"})
        try:
            return measure(work, replace(line, name=catalogue.LABELLED["fraction"], options=label), within)
        except Missing:
            raise lack from None


def _check_no_split_between(work: Work, earlier: Fact, later: Fact) -> None:
    def ledger(fact: Fact) -> Ledger:
        day = Span(Period.on(fact.end or date.min))
        return cast(Ledger, work.places.of(catalogue.metric("eps_diluted"), fact.symbol, day, 0, Terms()))

    with missing_on_failure(earlier.symbol):
        figures.check_no_split_between(ledger(earlier), ledger(later))


def average(work: Work, node: Call, within: Bindings) -> Fact:
    """Of a figure at its period's start and at its end."""

    def read(place: Place, name: str) -> Fact:
        return evaluator.average_balance(cast(Ledger, place), name)

    (inner,) = node.arguments
    if isinstance(inner, Measure) and catalogue.metric(inner.name).statement == "balance":
        return measure(work, inner, within, read)
    own = work.fact(inner, within)
    back = 1 if "Q" in str(own.params.get("fiscal", own.period)) and own.period != "ttm" else 4
    return work.step("average", [work.fact(inner, within.earlier(back)), own])


def optional(work: Work, node: Call, within: Bindings) -> Fact:
    def read(place: Place, name: str) -> Fact:
        if isinstance(place, Ledger) and catalogue.metric(name).statement == "balance":
            evaluator.if_any(place, name)  # a line that has only lost its tag is missing, and not absent
        try:
            with missing_on_failure(place.symbol, name):
                return evaluate(place, name)
        except Missing as reason:
            raise (reason if reason.error else Absent(reason.gap)) from None

    (inner,) = node.arguments
    return measure(work, inner, within, read) if isinstance(inner, Measure) else work.fact(inner, within)


def per_share(work: Work, node: Call, within: Bindings) -> Fact:
    whole = work.fact(node.arguments[0], within)
    return work.step("per_share", [whole, _shares_for(work, whole)])


def _shares_for(work: Work, fact: Fact) -> Fact:
    """A flow of one report goes by that report's diluted count, and all else by the shares outstanding."""
    if not fact.symbol:
        raise missing("a figure of no one company has no count of shares")
    period, subject = Period(fact.period) or LATEST, Symbol(fact.symbol)
    if fact.start and period.form != "ttm" and (period.is_fiscal or period.form == "trailing"):
        try:
            return measure(work, Measure("share_count", subject, When(period)), Bindings())
        except Missing:
            pass
    day = When(Period.on(fact.end)) if fact.end and fact.period not in ("ttm", "latest") else None
    return measure(work, Measure("shares_outstanding", subject, day), Bindings())


def over_days(work: Work, node: Call, within: Bindings) -> Fact:
    """A statistic of a measure's value on each day of a window."""

    def read(place: Place, name: str) -> Fact:
        last, whole = evaluate(place, name), work.places.window_of(cast(Scope, place))
        days = whole.history.series("close", whole.days.inside_from, whole.days.last).days.tolist()
        work.spend(len(days) * 2)
        series = evaluator.on_days(whole, name, days)
        if not len(series) or len(series) < len(days) * FEWEST_DAYS:
            raise Withheld("it can be given for too few of those days")
        method = METHODS[OVER_DAYS[node.function]]
        fields = steps.over_days(node.function, last, whole.period, series.day(0), work.namer([last]))
        value, inputs = apply(method, [series], {}), [work.call.publish(series)]
        fact = Fact.about(**fields, value=value, method=method.id, inputs=inputs)
        return work.call.supporting.setdefault(fact.id, fact)

    inner = cast(Measure, node.arguments[0])
    return measure(work, inner if inner.period else replace(inner, period=When(PAST_YEAR)), within, read)


def guidance(work: Work, node: Call, within: Bindings) -> Fact:
    from tieout.engine.company.guidance import Asked, guided

    inner = cast(Measure, node.arguments[0])
    assert inner.subject
    symbol, span = work.symbol(inner.subject, within), work.span(inner.period, within) if inner.period else None
    asked = Asked(
        catalogue.metric(inner.name), inner.words("label"), span.period if span else None, node.words("horizon")
    )
    with missing_on_failure(symbol):
        return guided(work.call, symbol, asked)[node.words("end") or "middle"]
