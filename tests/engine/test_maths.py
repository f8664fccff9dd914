from datetime import date

import numpy as np
import pandas as pd
import pytest
import quantstats
from hypothesis import given
from hypothesis import strategies as st

from tieout.domain.errors import Withheld
from tieout.engine.maths import Series, returns, risk

prices = st.lists(st.floats(1, 1000), min_size=5, max_size=40)


def series(values, first="2024-01-01", days_a_year=252):
    days = np.datetime64(first) + np.arange(len(values))
    return Series("X", "close", days, np.array(values, float), days_a_year)


def walk(seed, count=500):
    return 100 * np.cumprod(1 + np.random.default_rng(seed).normal(0.0004, 0.015, count))


def test_a_fall_on_the_first_day_counts_as_drawdown():
    assert risk.max_drawdown(series([100, 80, 90])) == pytest.approx(-0.20)


def test_a_drawdown_has_its_peak_trough_and_recovery():
    closes = series([100, 120, 120, 90, 110, 120, 100])
    assert risk.drawdown_peak(closes) == date(2024, 1, 3)
    assert risk.drawdown_trough(closes) == date(2024, 1, 4)
    assert risk.drawdown_recovery(closes) == date(2024, 1, 6)


def test_a_purchase_breaks_even_on_the_first_day_back_at_its_price():
    closes = series([120, 90, 110, 120, 100, 130])
    assert risk.break_even(closes) == date(2024, 1, 4) and risk.days_to_break_even(closes) == 3
    with pytest.raises(Withheld, match="not regained"):
        risk.break_even(series([120, 90, 119]))


def test_a_drawdown_that_is_still_open_has_no_recovery():
    with pytest.raises(Withheld, match="not regained"):
        risk.drawdown_recovery(series([100, 80, 90]))


def test_volatility_is_the_sample_deviation_over_the_assets_own_year():
    # Returns of +10% and -10% have a sample deviation of 0.1 * sqrt(2).
    assert risk.annualized_volatility(series([100, 110, 99])) == pytest.approx(0.1 * (2 * 252) ** 0.5)
    assert risk.annualized_volatility(series([100, 110, 99], days_a_year=365)) == pytest.approx(0.1 * (2 * 365) ** 0.5)


def test_cagr_counts_calendar_days():
    days = np.array(["2020-01-01", "2024-01-01"], "datetime64[D]")  # 1,461 days: four years of 365.25
    assert returns.cagr(Series("X", "close", days, np.array([100.0, 1600.0]))) == pytest.approx(1.0)


def test_the_best_and_worst_day_are_dated_by_their_own_close():
    closes = series([100, 110, 88, 90])
    assert (returns.best_return(closes), returns.day_of_best_return(closes)) == (pytest.approx(0.1), date(2024, 1, 2))
    assert (returns.worst_return(closes), returns.day_of_worst_return(closes)) == (
        pytest.approx(-0.2),
        date(2024, 1, 3),
    )


@pytest.mark.parametrize(
    ("compute", "reason"),
    [
        (lambda: risk.sharpe_ratio(series([5, 5, 5, 5]), 0), "did not vary"),
        (lambda: risk.sortino_ratio(series([1, 2, 3, 4]), 0), "no day"),
        (lambda: risk.annualized_volatility(series([1, 2])), "too few"),
        (lambda: risk.annualized_volatility(series([1, 2, 3], days_a_year=None)), "daily prices"),
        (lambda: returns.growth(series([20, -37, 10])), "negative"),
    ],
)
def test_a_figure_without_meaning_is_withheld(compute, reason):
    with pytest.raises(Withheld, match=reason):
        compute()


def test_beta_uses_returns_between_common_days():
    market = series([100, 110, 99, 108.9, 98.01])
    days = np.sort(np.append(np.datetime64("2024-01-01") + np.arange(0, 10, 2), np.datetime64("2024-01-04")))
    market = Series("M", "close", np.datetime64("2024-01-01") + np.arange(0, 10, 2), market.values)
    doubled = Series("X", "close", days, np.array([100, 120, 555, 96, 115.2, 92.16]))
    assert risk.beta(doubled, market) == pytest.approx(2)
    assert risk.correlation(doubled, market) == pytest.approx(1)


@given(prices, st.floats(0.01, 100))
def test_scaling_every_price_changes_no_return_or_risk(values, factor):
    for measure in (returns.growth, risk.max_drawdown, risk.annualized_volatility):
        assert measure(series(np.array(values) * factor)) == pytest.approx(measure(series(values)), abs=1e-7)


@given(prices)
def test_a_drawdown_is_at_least_as_deep_as_the_worst_day_and_the_whole_loss(values):
    closes = series(values)
    assert -1 < risk.max_drawdown(closes) <= min(0, returns.worst_return(closes), returns.growth(closes)) + 1e-12


@given(prices, st.integers(1, 3))
def test_the_returns_of_two_parts_compound_to_the_whole(values, cut):
    parts = (1 + returns.growth(series(values[: cut + 1]))) * (1 + returns.growth(series(values[cut:])))
    assert parts - 1 == pytest.approx(returns.growth(series(values)), abs=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_the_maths_agrees_with_quantstats(seed):
    ours, market = series(walk(seed)), series(walk(seed + 10))
    theirs, their_market = (
        pd.Series(each.values, pd.DatetimeIndex(each.days)).pct_change().dropna() for each in (ours, market)
    )
    stats = quantstats.stats
    assert returns.growth(ours) == pytest.approx(stats.comp(theirs))
    assert risk.annualized_volatility(ours) == pytest.approx(stats.volatility(theirs))
    assert risk.max_drawdown(ours) == pytest.approx(stats.max_drawdown(theirs))
    assert risk.sharpe_ratio(ours, 0.04) == pytest.approx(stats.sharpe(theirs, rf=0.04))
    assert risk.sortino_ratio(ours, 0.04) == pytest.approx(stats.sortino(theirs, rf=0.04))
    assert risk.beta(ours, market) == pytest.approx(stats.greeks(theirs, their_market)["beta"])
    assert risk.correlation(ours, market) == pytest.approx(theirs.corr(their_market))
