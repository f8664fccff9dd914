"""Companies side by side on trailing figures, with the median of each measure."""

from datetime import date

from tieout.domain import catalogue, periods
from tieout.domain.catalogue import Metric
from tieout.domain.errors import InvalidRequest, MissingData, SourceUnavailable, Withheld
from tieout.domain.facts import LONGEST_CLOSURE, Fact, Listing
from tieout.domain.replies import Reply
from tieout.domain.symbols import COMPS_MEDIAN
from tieout.engine.company.multiples import trailing_on
from tieout.engine.company.receipts import fetch_ahead
from tieout.engine.company.reports import Company, companies_of
from tieout.engine.evaluator import day_scopes, evaluate
from tieout.engine.inputs import Scope
from tieout.engine.market import Call
from tieout.engine.maths import METHODS
from tieout.engine.maths.registry import apply


def comps(call: Call, written: list[str], period: str, metrics: list[str] | None) -> Reply:
    """With no metrics named, a bank gets a bank's and any other company the usual ones."""
    named = [catalogue.metric(name) for name in metrics or ()]
    if wrong := next((each for each in named if not each.is_comparable), None):
        raise InvalidRequest("bad_metric", f"{wrong.name} is no multiple or filed figure. Use compare_peers.")
    day, symbols = periods.resolve(period, call.as_of).end, call.symbols(written)
    call.fetch(symbols)
    fetch_ahead(call, symbols, metrics or catalogue.COMPS)
    # A data folder may well lack some of an industry, which is no failure.
    companies = {each.symbol: each for each in companies_of(call, symbols, quietly=not call.market.source.remote)}
    closes, columns = _last_closes(call, list(companies), period), dict[str, list[Fact]]()
    for symbol in symbols:
        call.named.setdefault(symbol, call.listing(symbol))
        company = companies.get(symbol)
        for metric in named or map(catalogue.metric, _usual(company)):
            try:
                fact = _figure(company, closes.get(symbol), metric, day)
                columns.setdefault(metric.name, []).append(fact)
            except Withheld as reason:
                call.withhold(symbol, metric.name, str(reason))
    for facts in columns.values():
        _add_median(call, facts)
    reply = call.reply(Reply)
    reply.listings.append(Listing(symbol=COMPS_MEDIAN, name="Group median", kind="composite"))
    return reply


def _usual(company: Company | None) -> list[str]:
    is_a_bank = company and company.books(company.call.as_of).financial_kind == "bank"
    return catalogue.BANK_COMPS if is_a_bank else catalogue.COMPS


def _last_closes(call: Call, symbols: list[str], period: str) -> dict[str, Scope]:
    """Without those whose prices stop well before the others', since a column is of one day."""
    histories = []
    for symbol in symbols:
        try:
            histories.append(call.history(symbol))
        except SourceUnavailable as error:
            call.fail(error)
        except MissingData:
            continue
    scopes = day_scopes(call, histories, period)
    last = max((each.days.last for each in scopes), default=date.min)
    return {each.history.symbol: each for each in scopes if last - each.days.last <= LONGEST_CLOSURE}


def _figure(company: Company | None, close: Scope | None, metric: Metric, day: date) -> Fact:
    """A company without prices keeps the figures that need none."""
    if not company:
        raise Withheld("its statements are not at hand")
    if metric.is_filed:
        return evaluate(trailing_on(company, day, day), metric.name)
    if not close:
        raise Withheld("its prices for that day are not at hand")
    return evaluate(close, metric.name)


def _add_median(call: Call, facts: list[Fact]) -> None:
    """Of those that have the figure. Sums in several currencies, and prices of different shares, have none."""
    latest, method = max(facts, key=lambda each: str(each.end)), METHODS["median_of"]
    if len(facts) < 2 or latest.unit == "price" or len({each.currency for each in facts}) > 1:
        return
    kept = latest.model_dump(include={"metric", "period", "unit", "currency", "start", "end", "published"})
    fact = Fact.about(
        **kept,
        symbol=COMPS_MEDIAN,
        value=apply(method, facts, {}),
        kind="invented" if any(each.kind == "invented" for each in facts) else "derived",
        source=latest.source.partition(": ")[0],
        formula="median of the companies that have the figure",
        method=method.id,
        inputs=[each.id for each in facts],
    )
    call.facts[fact.id] = fact
