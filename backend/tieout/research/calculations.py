"""A request made of the caller's own formulas, with no planner."""

from collections.abc import Sequence
from datetime import date

from tieout.domain.errors import InvalidRequest
from tieout.domain.formula import parse_all
from tieout.domain.formula.nodes import Name, walk
from tieout.domain.limits import printable_line
from tieout.domain.meaning import Phrase, Thread
from tieout.domain.request import AnalysisRequest, Portfolio
from tieout.english.directory import KnownListings
from tieout.planner.requests import answered


def request_of(texts: Sequence[str], as_of: date, held: KnownListings, portfolio: Portfolio | None) -> AnalysisRequest:
    """Raises InvalidRequest for a faulty formula, before any data is fetched."""
    formulas = parse_all(texts)
    request = AnalysisRequest(question=printable_line("; ".join(texts)), as_of=as_of)
    if any(node == Name("holdings") for formula in formulas for node in walk(formula)):
        if not portfolio:
            raise InvalidRequest("no_holdings", "No holdings came with the formula. Give a file, or name the symbols.")
        request.holdings, request.notes = portfolio.holdings, list(portfolio.left_out)
    request = answered(request, formulas, held)
    # A later question can speak of its companies. What was asked of them is in no phrase, and does not carry over.
    request.thread = Thread(asked=[Phrase(subjects=tuple(request.tickers))], subjects=request.tickers)
    return request
