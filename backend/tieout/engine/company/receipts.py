"""Whether the listing's price is that of one of the shares that the accounts count.

A depositary receipt stands for several, and some issuers of receipts file 10-Ks like any US company. So the market
cap that the two give is held against a second source: Yahoo's own, else the public float and the cover of a report.
"""

import math
import re
from datetime import date

from tieout.domain import catalogue
from tieout.domain.errors import TieoutError, Withheld
from tieout.domain.symbols import MINOR_CURRENCIES, whole_currency
from tieout.engine.company.reports import Company, companies_of
from tieout.engine.market import Call
from tieout.sources.fetched import Json
from tieout.sources.history import History
from tieout.sources.profile import Profile

AGREES = 1.35  # a day's move, and shares issued since the last report, explain so much
# The public float over the market cap. It leaves out insiders' shares, so a low one may be a controlled company's.
CONFIRMS, TOO_LOW, WRONG_SCALE = (0.6, 1.6), 0.15, 0.002
RECEIPT = "it may be a depositary receipt, and how many shares one stands for is not known"


def conflict(company: Company, history: History, per_share: bool) -> str | None:
    """Why the price cannot be set against its count of shares or, with `per_share`, against its figures per share."""
    if per_share not in company.conflicts:
        company.conflicts[per_share] = _conflict(company, history, per_share)
    return company.conflicts[per_share]


def fetch_ahead(call: Call, symbols: list[str], metrics: list[str]) -> None:
    """Side by side, the statements that these metrics need, and the profiles that their multiples are held against."""
    companies = companies_of(call, symbols, quietly=True) if catalogue.needs_statements(metrics) else []
    if any(catalogue.metric(name).topic == "valuation" for name in metrics):
        call.each(_todays_profile, companies)


def _conflict(company: Company, history: History, per_share: bool) -> str | None:
    profile = _todays_profile(company)
    ours = _market_cap(company, history, company.call.as_of, history.day(-1)) if profile else None
    if profile and ours and (theirs := _their_market_cap(profile, history)):
        # Yahoo also counts a partner's units that can be swapped for shares. One share is then still one share.
        if _agree(ours, theirs) or (per_share and ours < theirs and _earnings_agree(company, profile)):
            return None
        return (
            "its price times the shares in its filings conflicts with the market cap that Yahoo gives, so the listing "
            "may be a depositary receipt, or one class of several"
        )
    if not company.statements.cik:
        return None
    floating = _floating_share(company, history)
    if floating and CONFIRMS[0] < floating < CONFIRMS[1]:
        return None
    if (is_a_receipt := _cover_lists_receipts(company, company.statements.cik)) is not None:
        return "it is a depositary receipt, and its accounts count ordinary shares" if is_a_receipt else None
    if floating and WRONG_SCALE < floating < TOO_LOW:
        return f"its price times the shares in its filings is far above the public float that they state, so {RECEIPT}"
    return None


def _agree(one: float, other: float) -> bool:
    return bool(other) and 1 / AGREES < one / other < AGREES


def _todays_profile(company: Company) -> Profile | None:
    source = company.call.market.source
    try:
        return source.profile(company.symbol) if source.remote and company.call.as_of >= date.today() else None
    except TieoutError:
        return None


def _their_market_cap(profile: Profile, history: History) -> float | None:
    own = whole_currency(history.listing.currency)
    is_comparable = whole_currency(profile.text("summaryDetail.currency") or own) == own
    return profile.number("summaryDetail.marketCap") if is_comparable else None


def _market_cap(company: Company, history: History, filed_by: date, day: date) -> float | None:
    try:
        count = company.books(filed_by).shares_outstanding()
    except (Withheld, TieoutError):
        return None
    filed, place = count.terms[0][1].filed, history.position(day)
    splits = (company.splits_after(filed) if filed else None) or ()
    price = float(history.columns["close"][place]) / (100 if history.listing.currency in MINOR_CURRENCIES else 1)
    return price * count.value * math.prod(ratio for _, ratio in splits) if place >= 0 else None


def _earnings_agree(company: Company, profile: Profile) -> bool:
    books = company.books(company.call.as_of)
    try:
        ours = books.figure("eps_diluted", books.trailing()).value
    except Withheld:
        return False
    return _agree(ours, profile.number("defaultKeyStatistics.trailingEps") or 0)


def _floating_share(company: Company, history: History) -> float | None:
    if not (stated := company.books(company.call.as_of).public_float()) or not stated.filed:
        return None
    whole = _market_cap(company, history, stated.filed, stated.end)
    return stated.value / whole if whole else None


def _cover_lists_receipts(company: Company, cik: int) -> bool | None:
    """Null where no report is at hand."""
    edgar = company.call.market.library.edgar
    for form in ("10-Q", "10-K"):  # the shorter first
        try:
            filing = edgar.filings(cik, company.call.as_of, [form], limit=1).value[0]
            if (found := edgar.document(filing, _registered, "registered-1").value["receipts"]) is not None:
                return bool(found)
        except TieoutError:
            continue
    return None


def _registered(body: bytes) -> Json:
    """A cover lists the securities that are registered under Section 12(b)."""
    if (start := body.find(b"12(b)")) < 0:
        return {"receipts": None}
    words = b" ".join(re.sub(rb"<[^<>]*>|&#?\w+;", b" ", body[start : start + 30_000]).split())[:1_500]
    return {"receipts": bool(re.search(rb"(?i)American Deposit[ao]ry", words))}
