"""Splits a move into the market's part, the industry's and the company's own. All series share their days."""

import math

import numpy as np

from tieout.engine.maths.arithmetic import ratio
from tieout.engine.maths.registry import method
from tieout.engine.maths.returns import daily_returns, growth
from tieout.engine.maths.series import Series, Values


def _slope(of: Values, on: Values) -> float:
    centred = on - on.mean()
    return ratio(float(centred @ of), float(centred @ centred))


@method(version=1)
def factor_beta(stock: Series, market: Series, *peers: Series, part: str) -> float:
    """The industry's factor is what the market leaves of the peers' returns, so the two slopes are independent."""
    own, broad = daily_returns(stock), daily_returns(market)
    if part == "market":
        return _slope(own, broad)
    industry = daily_returns(peers[0])
    return _slope(industry, broad) if part == "peers" else _slope(own, industry - _slope(industry, broad) * broad)


@method(version=1)
def move_part(stock: Series, market: Series, market_beta: float, *industry: Series | float, part: str) -> float:
    """Each day's part counts by what the stock had grown to by then, so the three add up to its return.

    `industry` is the peers' series, their beta to the market, and the stock's to them; or nothing.
    """
    grown, broad = stock.values[:-1] / stock.values[0], daily_returns(market)
    parts = {"market": float(grown @ broad) * market_beta, "industry": 0.0}
    match industry:
        case Series() as peers, float(peers_beta), float(industry_beta):
            parts["industry"] = float(grown @ (daily_returns(peers) - peers_beta * broad)) * industry_beta
    return parts[part] if part in parts else growth(stock) - math.fsum(parts.values())


def equally_weighted(prices: Values) -> Values:
    """The path of a basket that is reset to equal weights each day. `prices` has a row a member."""
    return np.concatenate([[1.0], np.cumprod((prices[:, 1:] / prices[:, :-1]).mean(axis=0))])
