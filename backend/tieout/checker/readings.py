"""The ways in which a claim may be meant, and so the facts that it needs."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from tieout.checker.claims import ANY_RETURN, UNKNOWN, About, Comparison, TextClaim, ValueClaim
from tieout.checker.evidence import TIMELESS
from tieout.domain import catalogue
from tieout.domain.errors import InvalidRequest
from tieout.domain.period import Period

AS_FIRST_FILED = "as first filed"
_ALSO = {"close": "close_as_traded", "high": "intraday_high", "low": "intraday_low"}
_THE_INDEX = {"^GSPC": "SPY"}


def unclear(about: About) -> str | None:
    if about.symbol in (None, UNKNOWN):
        return "It is not clear which company this is about."
    if not about.metric:
        return "It is not clear what this figure measures."
    if about.period in (None, UNKNOWN) and about.metric not in TIMELESS:
        return "It is not clear which period this is about."
    return None


def readings(about: About, loosely: bool) -> list[About]:
    """The likeliest first. Other people's text is read `loosely`: it need not follow our conventions."""
    about = _in_its_own_terms(about) if loosely else about
    if about.metric == ANY_RETURN:
        kinds = [f"{about.basis}_return"] if about.basis else ["total_return", "price_return"]
        return [about._replace(metric=name) for name in ([*kinds, "day_return"] if about.basis != "total" else kinds)]
    return [about, *_loose(about)] if loosely else [about]


def _in_its_own_terms(about: About) -> About:
    """Three or twelve months to a day are a fiscal period for a filed figure, and the other way round for a price."""
    period = Period(about.period or "")
    is_filed = about.metric != ANY_RETURN and catalogue.metric(about.metric or "").is_filed
    with suppress(InvalidRequest, ValueError):
        if is_filed and period.form == "range":
            window = period.window(date.max)
            kind = {3: "quarter", 12: "year"}.get(round((window.end - window.start).days / 30.4))
            return about._replace(period=Period.ended(kind, window.end)) if kind else about
        if not is_filed and period.is_ended:
            return about._replace(period=period.absolute(date.max))
    return about


def _loose(about: About) -> Iterator[About]:
    entry, period = catalogue.metric(about.metric or ""), Period(about.period or "")
    if other := _ALSO.get(entry.name):
        yield about._replace(metric=other)
    if entry.name == "cagr" and not about.basis:
        yield about._replace(basis="price")
    if entry.name in ("price_return", "total_return") and period.is_day:
        yield about._replace(metric="day_return")
    if entry.relative and about.benchmark in _THE_INDEX:
        yield about._replace(benchmark=_THE_INDEX[about.benchmark])
    if entry.is_filed:
        yield from [about._replace(label=AS_FIRST_FILED)] if entry.item else []
        if period.form in ("year", "quarter"):
            yield about._replace(period=Period.ended(period.form, period.whole.end))
        yield from [about._replace(period="ttm")] if period == "last_1_years" else []


def needs(claim: TextClaim) -> Iterator[About]:
    """Each is one query for the evaluator."""
    if isinstance(claim, ValueClaim) and not claim.doubt:
        abouts = [claim.about, *filter(None, [claim.minus])]
    elif isinstance(claim, Comparison):
        abouts = [
            claim.about,
            *filter(None, [claim.other]),
            *(claim.about._replace(symbol=each) for each in claim.rivals),
        ]
    else:
        return
    for about in abouts if not any(map(unclear, abouts)) else ():
        yield from (each._replace(label=None, unit=None) for each in readings(about, loosely=True))
