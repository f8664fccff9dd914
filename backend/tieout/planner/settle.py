"""The last step of every planner: code resolves the dates, names the companies and holds the limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from tieout.domain import periods
from tieout.domain.errors import InvalidRequest
from tieout.domain.limits import MAX_WINDOWS
from tieout.domain.request import AnalysisRequest, Company
from tieout.domain.symbols import check_holding_count, check_symbol_count
from tieout.english.directory import KnownListings
from tieout.planner.outcomes import NoAnswer, clarify


def set_periods(request: AnalysisRequest, windows: list[str], of_prices: bool = True) -> None:
    assert request.as_of
    if len(windows) > MAX_WINDOWS:
        raise clarify("too_many_windows", str(MAX_WINDOWS))
    resolved = [periods.resolve(period, request.as_of) for period in windows]
    request.period, request.other_periods = (windows[0], windows[1:]) if windows else (None, [])
    # The two dates are those of a window of prices.
    named = (
        of_prices and bool(windows) and windows[0] not in (periods.LATEST, "max") and request.topics != ["dividends"]
    )
    # A span that was split into its months or years is still the window that was named.
    is_split = len(resolved) > 2 and all(one.end + periods.DAY == other.start for one, other in pairwise(resolved))
    request.start_date, request.end_date = (
        (resolved[0].start, resolved[-1 if is_split else 0].end) if named else (None, None)
    )


@contextmanager
def settling(request: AnalysisRequest, held: KnownListings) -> Iterator[None]:
    """Whatever stops the plan inside becomes the request's outcome."""
    try:
        yield
        is_a_long_list = request.screen or (request.from_holdings and "portfolio" in request.topics)
        (check_holding_count if is_a_long_list else check_symbol_count)(len(request.tickers))
    except InvalidRequest as error:
        set_outcome(request, NoAnswer("clarify", error.code, error.message), held)
    except NoAnswer as stop:
        set_outcome(request, stop, held)
    request.companies = [Company(symbol=symbol, name=held.name_of(symbol)) for symbol in request.tickers]
    request.notes = list(dict.fromkeys(request.notes))


def set_outcome(request: AnalysisRequest, stop: NoAnswer, held: KnownListings) -> None:
    request.outcome, request.reason, request.message = stop.outcome, stop.reason, stop.message
    request.candidates = [Company(symbol=symbol, name=held.name_of(symbol)) for symbol in stop.candidates]
    request.unplaced, request.topics, request.notes = list(stop.unplaced), [], []
