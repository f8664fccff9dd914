"""A foreign company tags only its years for the SEC, so its quarters come from Yahoo."""

from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING

from tieout.domain.errors import TieoutError, Withheld
from tieout.domain.period import Period
from tieout.engine.company.periods import NEAR_ITS_END, is_of_quarters, periods_of
from tieout.engine.company.reports import Company
from tieout.sources.library import Statements

if TYPE_CHECKING:
    from tieout.sources.accounts import Books

ANNUAL_FORMS = ("20-F", "40-F")


def reporting(company: Company, period: str) -> Company:
    """The company with the statements that hold that period: its own, unless only Yahoo has such a quarter."""
    if not is_of_quarters(Period(period)) or not (other := _with_yahoos(company)):
        return company
    try:
        periods_of(other.books(company.call.as_of), period)
    except Withheld:
        with suppress(Withheld):
            periods_of(company.books(company.call.as_of), period)
            return company
    _label(company, other)
    return other


def reporting_quarters(company: Company) -> Company:
    return reporting(company, Period.last(1, "quarter"))


def _with_yahoos(company: Company) -> Company | None:
    """None where the SEC's quarters are as new as Yahoo's, or Yahoo's cannot be used."""
    if company.listing.kind == "part":  # Yahoo has none, and a look at its year would settle its basis
        return None
    call, own = company.call, company.books(company.call.as_of)
    if not (company.statements.cik and call.market.source.remote and _is_foreign(own)):
        return None
    if call.as_of < date.today():
        call.warn(
            f"{company.symbol} files no 10-Q. Yahoo has its quarters only as they stand today, so they are not used "
            "for a past cutoff."
        )
        return None
    try:
        fetched = call.market.source.statements(company.symbol)
        theirs = fetched.value.known_on(call.as_of).quarters
    except TieoutError as error:
        call.warn(f"{company.symbol} files no 10-Q, so Yahoo was asked for its quarters. {error}")
        return None
    if not theirs or (own.quarters and (theirs[-1].end - own.quarters[-1].end).days <= NEAR_ITS_END):
        return None
    return Company(call, company.listing, Statements(fetched.value, None, fetched.warnings))


def _is_foreign(books: "Books") -> bool:
    for year in books.years[-1:]:
        for item in ("net_income", "revenue", "total_assets"):
            with suppress(Withheld):
                return any((term.form or "").startswith(ANNUAL_FORMS) for _, term in books.figure(item, year).terms)
    return False


def _label(company: Company, other: Company) -> None:
    call = company.call
    call.warnings += other.statements.warnings
    call.warn(
        f"{company.symbol} files no 10-Q, so its quarters are Yahoo's, as they stand today. They are not point-in-time "
        "and link to no filing, and a figure per share may be per depositary receipt."
    )
    names = {each.end: each.year for each in other.books(call.as_of).years}
    if any(names.get(each.end, each.year) != each.year for each in company.books(call.as_of).years):
        call.warn(f"Yahoo names a fiscal year for the year in which it ends, which {company.symbol} does not.")
