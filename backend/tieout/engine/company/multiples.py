"""Joins a day's price to the filings dated before that day, on one share basis and in one currency."""

import math
from datetime import date
from typing import TYPE_CHECKING

from tieout.domain import catalogue, fiscal, periods
from tieout.domain.catalogue import Metric
from tieout.domain.display import currency_name
from tieout.domain.errors import MissingData, TieoutError, Withheld
from tieout.domain.facts import Fact
from tieout.domain.period import Period
from tieout.domain.splits import is_a_true_split
from tieout.domain.symbols import MINOR_CURRENCIES, whole_currency
from tieout.engine.company import figures, receipts, share_counts
from tieout.engine.company.figures import Ledger
from tieout.engine.company.foreign import reporting
from tieout.engine.company.periods import periods_of
from tieout.engine.company.reports import Company, company_of, listed_splits
from tieout.engine.inputs import Scope
from tieout.engine.market import Call
from tieout.engine.windows import HOLIDAYS
from tieout.english.directory import listing_of
from tieout.english.industries import issuer_of

if TYPE_CHECKING:
    from tieout.sources.accounts import Figure

FOREIGN_FORMS = ("20-F", "6-K")
LIKE_CLASSES = 1.3  # share classes whose prices differ by more do not carry one claim on the company


def company_in(scope: Scope) -> Company:
    try:
        return company_of(scope.call, scope.history.symbol)
    except TieoutError as error:
        kind = scope.history.listing.kind
        if kind == "equity" and error.code not in ("not_a_filer", "not_in_folder"):
            scope.call.fail(error)
        if kind == "equity" and not scope.call.market.source.remote:
            raise Withheld("the data folder has no statements for it") from None
        raise Withheld(
            "its statements are not at hand" if kind == "equity" else "it is no company, so it has no statements"
        ) from None


def ledger_in(scope: Scope) -> Ledger:
    """For a set of peers: of the fiscal period named, and else of the latest twelve months."""
    company, asked = company_in(scope), fiscal.as_fiscal(scope.period)
    if Period(asked).is_a_fiscal_name:
        company = reporting(company, asked)
        books = company.books(scope.call.as_of)
        return Ledger(company, books, periods_of(books, asked)[-1], asked, scope.call.as_of)
    return trailing_on(company, scope.window.end, scope.window.end)


def trailing_on(company: Company, cutoff: date, day: date) -> Ledger:
    if not company.statements.cik and (company.call.as_of - day).days > 5:
        raise Withheld("Yahoo's statements are today's, and cannot be set against a past day")
    try:
        books = company.books(cutoff)
    except MissingData:
        raise Withheld("nothing had been filed by then") from None
    is_current = company.call.as_of - day <= HOLIDAYS
    ledger = Ledger(company, books, books.trailing(), fiscal.TRAILING if is_current else f"on:{day}", day)
    if ledger.is_stale:
        raise figures.too_old(ledger)
    return ledger


def ledger_before(scope: Scope, metric: Metric) -> Ledger:
    """A filing of the day itself may have come after the close."""
    ledger = trailing_on(company_in(scope), scope.days.last - periods.DAY, scope.days.last)
    ledger.supporting = scope.supporting
    if not scope.supporting and (ledger.day - ledger.period.end).days > figures.STALE_QUARTER:
        scope.call.warn(
            f"The newest statements of {ledger.company.symbol} at hand for {ledger.day} end on "
            f"{ledger.period.end}, so its multiples rest on old figures."
        )
    figures.check_it_applies(metric, ledger.books)
    return ledger


def shares(scope: Scope, metric: Metric) -> Fact:
    ledger = ledger_before(scope, metric)
    return _shares(ledger, share_counts.as_counted(ledger), scope.period)


def shares_at_its_price(scope: Scope) -> Fact:
    """Those that a market cap counts, and that a value per share is shared among."""
    ledger = ledger_before(scope, catalogue.metric("shares_outstanding"))
    return _shares(ledger, share_counts.at_one_price(ledger), scope.period)


def shares_without_prices(call: Call, symbol: str, period: Period) -> Fact:
    day = period.window(call.as_of).end
    ledger = trailing_on(company_of(call, symbol), day, day)
    return _shares(ledger, share_counts.as_counted(ledger), period)


def _shares(ledger: Ledger, found: "Figure", period: str) -> Fact:
    metric = catalogue.metric("shares_outstanding")
    # It is dated by the day on which it was the latest count, so that it stands beside that day's price.
    params = {"fiscal": "", "counted": str(found.terms[0][1].end)}
    if found.terms[0][1].start:
        params["of"] = "on the weighted average"
    return figures.filed(ledger, metric, found, start=None, end=ledger.day, period=period, params=params)


def price_factor(scope: Scope) -> float:
    """What turns the close into the price of one of the shares that the accounts count. Raises where nothing can."""
    history, ledger = scope.history, ledger_before(scope, catalogue.metric("share_price"))
    own, reported = history.listing.currency, ledger.books.currency
    if history.native:
        raise Withheld("its accounts are not converted, so a converted price cannot be set against them")
    if whole_currency(own) != whole_currency(reported):
        raise Withheld(
            f"its price is in {currency_name(own or 'an unknown currency')} and its accounts are in {reported}"
        )
    _check_the_share(scope, ledger)
    if ledger.company.splits_after(_earliest_filing(ledger)) is None:
        raise Withheld("its prices do not list the splits since its filings, so the two may count different shares")
    check_against_a_second_source(scope, per_share=True)
    spin_offs = [ratio for day, ratio in listed_splits(history) if day > scope.days.last and not is_a_true_split(ratio)]
    return math.prod(spin_offs) / (100 if own in MINOR_CURRENCIES else 1)


def check_against_a_second_source(scope: Scope, per_share: bool = False) -> None:
    if reason := receipts.conflict(company_in(scope), scope.history, per_share):
        raise Withheld(reason)


def _earliest_filing(ledger: Ledger) -> date:
    return min(
        (term.filed for _, term in ledger.books.figure("net_income", ledger.period).terms if term.filed),
        default=ledger.day,
    )


def _check_the_share(scope: Scope, ledger: Ledger) -> None:
    company, symbol = ledger.company, scope.history.symbol
    receipt = Withheld(receipts.RECEIPT)
    if not company.statements.cik:
        if "." not in symbol and scope.call.profile(symbol).text("assetProfile.country") != "United States":
            raise receipt
        return
    if any(
        (term.form or "").startswith(FOREIGN_FORMS)
        for _, term in ledger.books.figure("net_income", ledger.period).terms
    ):
        raise receipt
    main = next(iter(scope.call.market.library.edgar.tickers_of(company.statements.cik)), symbol)
    if main != symbol and not _is_a_like_class(scope, main):
        raise Withheld(f"its accounts count the shares of {main}, which is another class")


def _is_a_like_class(scope: Scope, main: str) -> bool:
    try:
        other = scope.call.native(main)
    except TieoutError:
        return "-" not in scope.history.symbol and issuer_of(listing_of(main)) == issuer_of(scope.history.listing)
    ours, theirs = (each.columns["close"][each.position(scope.days.last)] for each in (scope.history, other))
    return bool(1 / LIKE_CLASSES < ours / theirs < LIKE_CLASSES) and "-P" not in scope.history.symbol
