"""The share's return in the first session after the release."""

from datetime import timedelta

from tieout.domain.errors import Withheld
from tieout.domain.period import Period
from tieout.domain.recaps import Recap
from tieout.engine.company.releases import release_of_the_period
from tieout.engine.recap.subject import Subject

FILED_WITHIN = timedelta(days=1)  # of the announcement; a later 8-K does not tell at what hour that was


def add(subject: Subject, recap: Recap) -> None:
    release = subject.release
    if not (filing := release.filing if release else release_of_the_period(subject.call, subject.symbol, subject.end)):
        raise Withheld("no release of those results is among its SEC filings at hand")
    day, accepted = filing.trading_day, filing.accepted and filing.accepted.date()
    announced = filing.period_end if filing.period_end and filing.period_end > subject.end else accepted
    if not (day and accepted and announced) or accepted - announced > FILED_WITHIN:
        raise Withheld("the SEC's time stamp does not tell which session was the first after the release")
    recap.released = min(announced, accepted)
    if day > subject.call.as_of:
        raise Withheld("no session had closed since the release")
    fact = subject.figure(subject.measure("day_return", Period.on(day)))
    if not fact or fact.end != day:
        raise Withheld("its price for the first session after the release is not at hand")
    recap.reaction = fact.id
