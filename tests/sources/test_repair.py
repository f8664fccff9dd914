import numpy as np
import pytest

from support.data import weekdays
from tieout.english.directory import listing_of
from tieout.sources.repair import repaired


def mend(symbol, close, **columns):
    days = np.array(weekdays("2024-03-01", len(close)), "datetime64[D]")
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


@pytest.mark.parametrize(
    ("columns", "is_a_break"), [({}, True), ({"volume": [1, 40, 9]}, False), ({"splits": [0] * 3}, False)]
)
def test_what_looks_like_an_unlisted_split_is_flagged_and_not_changed(columns, is_a_break):
    history = mend("KO", [400, 100, 101], **columns)
    assert history.columns["close"][0] == 400 and "no split listed" in history.notes[0].text
    assert len(history.breaks) == is_a_break


WOBBLE = [100, 101, 100.5] * 10


@pytest.mark.parametrize(
    ("close", "columns"),
    [
        ([*WOBBLE, 160, *WOBBLE], {"volume": [*[10] * 30, 90, 70, *[10] * 29]}),  # a leap on heavy trading
        ([1] * 60, {}),  # a money fund
        ([5] * 9 + [5.1] * 14 + [5] * 20 + [5.2] * 17, {"volume": [0] * 59 + [500]}),  # a thin stock
        (  # pinned at a bid's price
            [*WOBBLE, *[120] * 6],
            {"high": [121 + n / 100 for n in range(36)], "low": [99] * 36, "volume": list(range(1, 37))},
        ),
    ],
)
def test_what_only_looks_stale_or_wild_is_kept(close, columns):
    history = mend("KO.MI", close, **columns)
    assert history.columns["close"].tolist() == close and not history.notes


def held(symbol, days, close=None):
    close = np.array(close or [100 + number % 7 for number in range(len(days))], float)
    return repaired(listing_of(symbol), "test", np.array(days, "datetime64[D]"), {"close": close})


@pytest.mark.parametrize(
    ("symbol", "left_out", "missing"),
    [
        ("KO", ["2024-03-29", "2024-05-27"], []),
        ("KO", ["2024-03-29", "2024-05-27", "2024-04-01"], ["2024-04-01"]),
        ("VOD.L", ["2024-03-29", "2024-04-01", "2024-05-06", "2024-05-27"], []),
        ("VOD.L", ["2024-03-29", "2024-04-01", "2024-05-06", "2024-05-27", "2024-05-28"], ["2024-05-28"]),
        ("2330.TW", ["2024-04-04", "2024-04-05", "2024-05-01"], []),  # whose holidays are not known
        ("2330.TW", weekdays("2024-04-01", 9), weekdays("2024-04-01", 9)),
        ("SHELL", ["2024-04-01", "2024-05-01"], []),  # it moves on New York's holidays, so it trades elsewhere
    ],
)
def test_a_day_is_missing_only_if_its_exchange_was_open(symbol, left_out, missing):
    history = held(symbol, [day for day in weekdays("2024-03-01", 70) if day not in left_out])
    assert history.missing.astype(str).tolist() == missing


@pytest.mark.parametrize("symbol", ["BTC-USD", "BTC"])
def test_a_coin_keeps_its_weekends(symbol):
    history = held(
        symbol, np.arange("2024-03-01", "2024-05-01", dtype="datetime64[D]"), [n * n + 900 for n in range(61)]
    )
    assert (len(history.days), history.days_a_year) == (61, 365)


@pytest.mark.parametrize("weekend", [(100, 100), (103, 103), (101, 102)], ids=["forward", "back", "in a line"])
def test_weekends_that_were_filled_in_are_dropped(weekend):
    days = np.arange("2024-04-05", "2024-05-03", dtype="datetime64[D]")
    history = held("KO", days, [100, *weekend, 103, 99, 104, 98] * 4)
    assert (len(history.days), history.days_a_year, history.notes) == (20, 252, ())


def test_a_blank_or_zero_close_is_skipped_and_noted():
    history = mend("KO", [100, np.nan, 0, 103])
    assert history.columns["close"].tolist() == [100, 103] and "2 trading days" in history.notes[0].text


def test_pence_dividends_applied_as_pounds_give_no_total_return():
    history = mend("VOD.L", [100, 100, 100], adjusted=[99.97, 100, 100])
    assert "adjusted" not in history.columns and "omits its dividends" in history.no_total_return[0].text
    assert not mend("VOD.L", [100, 100, 100], adjusted=[97, 100, 100]).no_total_return
