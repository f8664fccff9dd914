"""Indicators: known answers, TA-Lib as the oracle, and the answers and charts that use them."""

from datetime import date

import numpy as np
import pytest
import talib

import tieout
from support.data import (
    RECORDINGS,
    answered,
    call_tool,
    demo,
    falsified,
    make_folder,
    needs_recordings,
    rows,
    value,
    values,
    weekdays,
)
from support.yahoo import rows_of
from tieout.settings import SAMPLE_FOLDER


def indicators(tmp_path, closes, *metrics):
    days = weekdays("2024-01-01", len(closes))
    return call_tool(
        "get_technicals", make_folder(tmp_path, X=rows(days, closes)), symbols=["X"], metrics=metrics, as_of=days[-1]
    )


@pytest.mark.parametrize(
    ("closes", "metric", "expected"),
    [
        ([10, 11, 10, 12, 11], "rsi_3", 54.55),
        ([10, 10, 11, 12, 12], "rsi_3", 100),
        ([12, 11, 10, 9], "rsi_3", 0),
        ([10, 11, 12, 16], "sma_3", 13),
        ([10, 11, 12, 15], "ema_3", 13),
        ([9, 11], "bollinger_upper_2", 12),
        ([10, 11, 12, 16], "sma_distance_3", 3 / 13),
    ],
)
def test_known_answers(tmp_path, closes, metric, expected):
    assert values(indicators(tmp_path, closes, metric))["X", metric] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("closes", "metric", "reason"),
    [
        ([10, 11, 12], "rsi_3", "more trading days"),
        ([10, 11, 12], "sma_4", "more trading days"),
        ([10] * 6, "rsi_3", "did not move"),
        ([10, 11, 12], "atr_2", "no high column"),
        (list(range(10, 200)), "high_52w", "a year of prices"),
    ],
)
def test_an_indicator_that_lacks_its_window_is_withheld(tmp_path, closes, metric, reason):
    result = indicators(tmp_path, closes, metric)
    assert ("X", metric) not in values(result) and reason in result.structured_content["withheld"][0]["reason"]


def test_support_and_resistance_are_the_nearest_swings_that_five_later_days_confirm(tmp_path):
    def swing(level, floor):
        return [*[floor] * 6, level]

    closes = [*swing(30, 20), *swing(26, 20), *swing(12, 20), *swing(15, 20), *swing(24, 20), 21, 22]
    found = values(indicators(tmp_path, closes, "support", "resistance"))
    assert (found["X", "resistance"], found["X", "resistance_date"]) == (26, "2024-01-18")
    assert found["X", "support"] == 15


def agrees_with_talib(folder, symbol, days_from_the_start):
    bars = rows_of(folder / "prices" / f"{symbol}.csv.gz")
    highs, lows, closes = (np.array([float(bar[name]) for bar in bars]) for name in ("High", "Low", "Close"))
    upper, _, lower = talib.BBANDS(closes, 20)
    oracle = dict(zip(("macd", "macd_signal", "macd_histogram"), talib.MACD(closes), strict=True))
    oracle |= {"bollinger_upper_20": upper, "bollinger_lower_20": lower, "atr_14": talib.ATR(highs, lows, closes, 14)}
    oracle |= {
        f"{name}_{n}": getattr(talib, name.upper())(closes, n) for name in ("sma", "ema", "rsi") for n in (2, 14, 200)
    }
    for place in (*days_from_the_start, len(bars) - 1):
        arguments = {
            "symbols": [symbol],
            "metrics": list(oracle),
            "period": f"on:{bars[place]['Date']}",
            "as_of": bars[-1]["Date"],
        }
        ours = values(call_tool("get_facts", folder, **arguments))
        theirs = {(symbol, name): line[place] for name, line in oracle.items() if np.isfinite(line[place])}
        assert {key: ours[key] for key in ours if key[1] in oracle} == pytest.approx(theirs, abs=0.01)


def test_the_sample_agrees_with_talib_from_its_first_days_on():
    agrees_with_talib(SAMPLE_FOLDER, "GOOGL", (13, 14, 32, 33, 40, 199, 200, 700))


@needs_recordings
@pytest.mark.parametrize("symbol", ["AAPL", "NVDA", "BTC-USD", "^GSPC", "Q", "AZN.L"])
def test_the_recordings_agree_with_talib(symbol):
    agrees_with_talib(RECORDINGS, symbol, (35, 90))


def test_a_past_date_gives_what_was_known_then():
    then = answered("RSI and 50-day average of IBM, no chart", as_of="2011-06-01")
    since = answered("RSI and 50-day average of IBM on 1 June 2011, no chart")
    assert then.summary == since.summary and then.summary.startswith("On 1 June 2011, IBM's 14-day RSI was")


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("Is Apple above its 200-day?", "No. Apple's close was $430.47 on 1 March 2013, below its 200-day"),
        ("Is Google overbought?", "No. Alphabet's 14-day RSI was "),
        ("Which has the lower RSI, Google or Apple?", "Apple had the lower 14-day RSI on 1 March 2013"),
        (
            "How far is Apple from its 52-week high?",
            "On 1 March 2013, Apple (AAPL) closed at $430.47, 38.7% below its 52-week",
        ),
    ],
)
def test_the_first_sentence_answers_what_was_asked(question, opening):
    assert answered(f"{question} No chart.").summary.startswith(opening)


@pytest.mark.parametrize("question", ["Weekly RSI of IBM", "IBM's stochastic"])
def test_another_indicator_is_not_passed_off_as_the_one_asked_for(question):
    report = demo(f"{question} No chart.")
    assert not report.success and not report.facts


def test_an_indicators_high_over_a_window_is_of_all_its_days():
    report = answered("What was IBM's highest RSI in 2012? No chart.")
    assert report.extracted_request.formulas == ["daily_high(rsi_14(IBM, 2012))"]


def test_the_overview_describes_and_is_checked_figure_by_figure():
    report = answered("Technical analysis of Apple, no chart")
    assert not {"buy", "sell", "bullish", "bearish"} & set(report.summary.lower().split())
    assert falsified(report, "below its 50-day", "above its 50-day") == "failed"
    assert falsified(report, "its 200-day simple", "its 50-day simple") == "failed"


def test_the_candlestick_chart_has_the_overlays_asked_for_and_they_end_at_the_facts():
    report = answered("Candlestick chart of IBM for 2012 with the 30-day EMA and MACD")
    (chart,) = report.charts
    ends = {line.label: line.values[-1] for line in chart.lines}
    assert chart.kind == "candlestick" and len(chart.candles.rows) == 250 and "volume" in chart.candles.columns
    assert list(ends) == ["EMA 30", "RSI 14", "MACD", "Signal"] and chart.lines[0].dates[0] == date(2012, 1, 3)
    assert (ends["EMA 30"], ends["MACD"]) == pytest.approx(
        (value(report, "IBM", "ema_30"), value(report, "IBM", "macd")), abs=1e-6
    )


def test_a_file_of_closes_alone_is_drawn_as_a_line(tmp_path):
    folder = make_folder(tmp_path, IBM=rows(weekdays("2024-01-01", 40), list(range(50, 90))))
    report = tieout.ask("IBM candlestick chart", data=folder, as_of="2024-02-23")
    assert report.chart_path and "no full open, high and low" in report.charts[0].subtitle
