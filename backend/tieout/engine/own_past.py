"""The days on which a multiple is taken to give its own five years."""

from datetime import date
from itertools import pairwise

import numpy as np

from tieout.domain import periods
from tieout.domain.errors import Withheld
from tieout.engine.company import multiples
from tieout.engine.company.reports import listed_splits
from tieout.engine.inputs import Scope
from tieout.engine.maths import Series
from tieout.engine.maths.series import NOT_DAILY

MONTHS = 60


def closes_of(scope: Scope) -> Series:
    return scope.history.series("close", periods.months_before(scope.days.last, MONTHS), scope.days.last)


def month_ends(scope: Scope) -> list[date]:
    days = closes_of(scope).days
    ends: list[date] = days[np.append(np.diff(days.astype("datetime64[M]")).astype(bool), True)].tolist()
    return ends


def turning_points(scope: Scope) -> list[date]:
    """Between two filings a multiple moves with the price alone, so its extremes lie on the price's.

    The first day of each stretch is there for one whose filing grows too old before the next comes.
    """
    closes, history = closes_of(scope), scope.history
    accounts, start = multiples.company_in(scope).statements.accounts, periods.months_before(scope.days.last, MONTHS)
    if not history.days_a_year:
        raise Withheld(NOT_DAILY)
    if max([history.day(0), *accounts.filing_days[:1]]) > start:
        raise Withheld("its prices or its filings do not reach back five years")
    changes = [*(day + periods.DAY for day in accounts.filing_days), *(day for day, _ in listed_splits(history))]
    edges = np.unique([0, len(closes), *np.searchsorted(closes.days, np.array(changes, "datetime64[D]"))])
    places = {
        int(first + each)
        for first, after in pairwise(edges)
        for each in (0, closes.values[first:after].argmin(), closes.values[first:after].argmax())
    }
    # The neighbours of a missing close, which tell whether it could have been an extreme.
    holes = np.searchsorted(closes.days, closes.missing[-MONTHS:])
    return [
        closes.day(place)
        for place in sorted(places | {*holes.tolist(), *(holes - 1).tolist()})
        if 0 <= place < len(closes)
    ]
