import numpy as np
import pytest

from support.data import weekdays
from tieout.language.directory import listing_of
from tieout.sources.repair import repaired


def mend(symbol, close, **columns):
    days = np.array(weekdays("2024-01-01", len(close)), "datetime64[D]")
    arrays = {name: np.array(values, float) for name, values in ({"close": close, "adjusted": close} | columns).items()}
    return repaired(listing_of(symbol), "test", days, arrays)


def test_pounds_among_pence_are_rescaled():
    history = mend("VOD.L", [70, 0.71, 0.72, 0.73, 74])
    assert history.columns["close"] == pytest.approx([70, 71, 72, 73, 74])
    assert history.columns["adjusted"] == pytest.approx([70, 71, 72, 73, 74])
    assert "factor of 100" in history.notes[0].text


def test_a_listed_split_that_was_not_applied_is_applied():
    history = mend("KO", [400, 404, 102, 103], splits=[0, 0, 4, 0], volume=[10, 10, 40, 40])
    assert history.columns["close"] == pytest.approx([100, 101, 102, 103])
    assert history.columns["volume"] == pytest.approx([40, 40, 40, 40])


def test_an_adjusted_close_that_already_counts_the_split_is_not_split_twice():
    history = mend("KO", [400, 404, 102, 103], adjusted=[100, 101, 102, 103], splits=[0, 0, 4, 0])
    assert history.columns["close"] == pytest.approx(history.columns["adjusted"]) == [100, 101, 102, 103]


def test_a_split_that_only_the_adjusted_close_shows_is_applied_to_the_close():
    history = mend("KO", [400, 404, 102, 103], adjusted=[100, 101, 102, 103])
    assert history.columns["close"] == pytest.approx([100, 101, 102, 103])
    assert history.split_factor_after(0) == 4


def test_a_dividend_that_the_adjusted_close_omits_is_put_in():
    assert mend("KO", [100, 98, 98], dividends=[0, 2, 0]).columns["adjusted"] == pytest.approx([98, 98, 98])


def test_a_dividend_on_the_old_share_basis_is_rebased():
    history = mend("KO", [100, 99, 99, 98], adjusted=[93.06, 94, 94, 98], dividends=[0, 1, 0, 5], splits=[0, 0, 0, 5])
    assert history.columns["dividends"][-1] == 1
    assert history.columns["adjusted"][-2:] == pytest.approx([98, 98])


@pytest.mark.parametrize("close", [[100, 152, 150], [100, 65, 66]])
def test_a_large_real_move_is_left_alone(close):
    history = mend("KO", close, splits=[0, 0, 0])
    assert history.columns["close"].tolist() == close and not history.notes


def test_what_looks_like_an_unlisted_split_is_flagged_and_not_changed():
    history = mend("KO", [400, 100, 101])
    assert history.columns["close"][0] == 400 and "no split listed" in history.notes[0].text


def test_a_blank_or_zero_close_is_skipped_and_noted():
    history = mend("KO", [100, np.nan, 0, 103])
    assert history.columns["close"].tolist() == [100, 103] and "2 days" in history.notes[0].text


def test_pence_dividends_applied_as_pounds_give_no_total_return():
    history = mend("VOD.L", [100, 100, 100], adjusted=[99.97, 100, 100])
    assert "adjusted" not in history.columns and "omits its dividends" in history.no_total_return[0].text
    assert not mend("VOD.L", [100, 100, 100], adjusted=[97, 100, 100]).no_total_return
