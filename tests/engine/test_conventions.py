"""The rules of docs/conventions.md, on series short enough to check by eye."""

from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tieout
from support.data import first_sentence, make_folder, rows, value, weekdays
from support.yahoo import rows_of
from tieout.settings import SAMPLE_FOLDER


@pytest.fixture
def ask(tmp_path):
    def asking(question, as_of, manifest=None, **files):
        report = tieout.ask(question, data=make_folder(tmp_path, manifest, **files), as_of=as_of)
        assert report.check.passed or not report.sections, report.check
        return report

    return asking


def test_year_to_date_starts_from_the_last_close_of_the_year_before(ask):
    report = ask("KO YTD", "2024-01-03", KO=rows(["2023-12-31", "2024-01-02", "2024-01-03"], [100, 90, 99]))
    assert report.metrics["KO"].total_return == pytest.approx(-0.01)


def test_a_window_that_starts_on_a_day_starts_from_that_days_close(ask):
    prices = rows(weekdays("2024-02-01", 4), [50, 100, 110, 120])
    assert value(
        ask("KO from 2 Feb 2024 to 5 Feb 2024", "2024-03-01", KO=prices), "KO", "total_return"
    ) == pytest.approx(0.1)


def test_a_window_includes_its_last_day(ask):
    prices = rows(["2023-12-29", "2024-12-30", "2024-12-31", "2025-01-02"], [100, 101, 105, 150])
    assert value(ask("KO in 2024", "2025-02-01", KO=prices), "KO", "total_return") == pytest.approx(0.05)


def test_the_close_before_a_year_is_not_that_years_high(ask):
    prices = rows(weekdays("2023-12-29", 4), [120, 100, 110, 105])
    assert value(ask("KO's high this year", "2024-01-03", KO=prices), "KO", "high") == 110


def test_ten_days_have_no_cagr_and_the_answer_says_why(ask):
    report = ask(
        "KO's CAGR over the last 10 days",
        "2024-01-12",
        KO=rows(weekdays("2024-01-02", 9), np.linspace(100, 105, 9).tolist()),
    )
    assert report.metrics["KO"].cagr is None
    assert "not longer than a year" in first_sentence(report)
    assert "+5.0%" in report.summary


@pytest.mark.parametrize("adjusted", [[98, 98], None])
def test_a_dividend_counts_in_the_total_return_and_not_in_the_price(ask, adjusted):
    prices = rows(["2024-01-02", "2024-01-03"], [100, 98], adjusted=adjusted, dividends=[0, 2])
    report = ask("KO from 2 Jan 2024 to 3 Jan 2024", "2024-01-03", KO=prices)
    assert (report.metrics["KO"].price_return, report.metrics["KO"].total_return) == pytest.approx((-0.02, 0))
    assert value(ask("KO's price on 2 Jan 2024", "2024-01-03", KO=prices), "KO", "close") == 100


def test_a_file_without_an_adjusted_close_gives_a_price_return_and_says_so(ask):
    report = ask("KO ytd", "2024-01-02", KO=rows(weekdays("2023-12-29", 3), [100, 101, 102], adjusted=None))
    assert report.metrics["KO"].total_return is None
    assert "price return was +2.0%" in report.summary and "no adjusted close" in report.summary


def test_prices_are_on_the_share_basis_of_the_cutoff(ask):
    prices = rows(weekdays("2024-06-06", 3), [100, 101, 102], splits=[0, 0, 10])
    before = ask("KO's close on 6 June 2024", "2024-06-07", KO=prices)
    after = ask("KO's close on 6 June 2024", "2024-06-10", KO=prices)
    assert value(before, "KO", "close") == 1000
    assert (value(after, "KO", "close"), value(after, "KO", "close_as_traded")) == (100, 1000)
    assert "$1,000.00" in after.summary
    assert "as traded was $1,010.00" in ask("KO's high from 6 to 7 June 2024", "2024-06-10", KO=prices).summary


def test_a_later_listing_shortens_the_window_for_all_and_the_first_sentence_says_so(ask):
    days = weekdays("2023-12-29", 30)
    report = ask(
        "KO vs PEP ytd", days[-1], KO=rows(days, list(range(100, 130))), PEP=rows(days[20:], list(range(10, 20)))
    )
    assert report.metrics["KO"].total_return == pytest.approx(129 / 120 - 1)
    assert first_sentence(report).startswith("For PepsiCo (PEP) the data starts on 26 January 2024")


def test_an_asset_that_trades_every_day_has_a_year_of_365(ask):
    days = [str(date(2023, 12, 29) + timedelta(days=offset)) for offset in range(29)]
    closes = [100, 110] * 14 + [100]
    files = {"BTC-USD": rows(days, closes), "SPY": rows(weekdays(days[0], 21), list(range(100, 121)))}
    report = ask("Bitcoin vs SPY volatility ytd", days[-1], **files)
    daily = np.diff(closes) / closes[:-1]
    assert report.metrics["BTC-USD"].annualized_volatility == pytest.approx(daily.std(ddof=1) * 365**0.5)


def test_a_window_with_no_new_close_is_an_error_that_names_the_cutoff_that_would_work(ask):
    report = ask("KO over the last 6 months", "2025-06-01", KO=rows(weekdays("2024-01-02", 4), [1, 2, 2, 2]))
    assert not report.success and not report.facts
    assert "2024-01-02 to 2024-01-05" in report.summary and "--as-of 2024-01-05" in report.summary


def test_an_old_last_close_is_not_passed_off_as_the_price_now(ask):
    report = ask("Is KO above $1 now?", "2025-06-01", KO=rows(weekdays("2024-01-02", 2), [2, 2]))
    assert report.summary.startswith("For KO the data ends on 3 January 2024") and "Yes" not in report.summary
    assert ask("KO's price", "2025-06-01").summary.startswith("For Coca-Cola (KO) the data ends on 3 January 2024")


def test_against_a_price_index_the_winner_is_judged_on_price(ask):
    days = weekdays("2023-12-29", 2)
    files = {"KO": rows(days, [100, 101], adjusted=[95, 101]), "^GSPC": rows(days, [100, 103])}
    assert ask("Did KO beat the S&P 500 this year?", days[-1], **files).summary.startswith("No. ")


def test_pence_are_never_shown_as_pounds(ask):
    report = ask("VOD.L price", "2024-01-03", **{"VOD.L": rows(weekdays("2024-01-02", 2), [70, 71.5])})
    assert "71.50p" in report.summary and "£" not in report.text


def test_a_sum_in_another_currency_is_not_grown_as_if_rates_stood_still(ask):
    report = ask(
        "What did $100 in SAP.DE become ytd?", "2024-01-01", **{"SAP.DE": rows(weekdays("2023-12-29", 2), [70, 77])}
    )
    assert value(report, "SAP.DE", "invested_value") is None
    assert "no exchange rate" in first_sentence(report)


def test_weekly_prices_give_no_daily_volatility(ask):
    days = [str(date(2023, 12, 29) + timedelta(weeks=week)) for week in range(9)]
    report = ask("KO's volatility ytd", days[-1], KO=rows(days, list(range(100, 109))))
    assert not report.success and "daily prices" in report.summary


def test_the_risk_free_rate_is_the_bills_yield_where_it_is_at_hand(ask):
    days, closes = weekdays("2023-12-29", 5), [100, 101, 100, 103, 102]
    report = ask("KO's Sharpe ratio ytd", days[-1], KO=rows(days, closes))
    assert "risk-free rate taken as zero" in first_sentence(report) and report.check.passed
    report = ask("KO's Sharpe ratio ytd", days[-1], **{"^IRX": rows(days, [5, 5, 5, 5, 5])})
    assert value(report, "KO", "risk_free_rate") == pytest.approx(0.05)
    assert "13-week" in report.text


def test_an_invented_company_is_marked_and_known_by_its_name(ask):
    manifest = {"WDGT": {"name": "Widget & Sprocket *5*", "currency": "USD", "invented": True}}
    report = ask("Price of Widget and Sprocket 5", "2024-01-03", manifest, WDGT=rows(weekdays("2024-01-02", 2), [7, 8]))
    assert {fact.kind for fact in report.facts} == {"invented"}
    assert "invented" in report.summary


@settings(max_examples=8)
@given(st.dates(date(2009, 1, 1), date(2013, 3, 1)))
def test_deleting_all_that_follows_the_cutoff_changes_no_figure(tmp_path_factory, cutoff):
    files = {
        symbol: [row for row in rows_of(SAMPLE_FOLDER / "prices" / f"{symbol}.csv.gz") if row["Date"] <= str(cutoff)]
        for symbol in ("MSFT", "^GSPC")
    }
    question = "Microsoft's current price, and its beta, Sharpe ratio, high and drawdown over 18 months, no chart"
    whole, cut = (
        tieout.ask(question, data=data, as_of=cutoff)
        for data in (SAMPLE_FOLDER, make_folder(tmp_path_factory.mktemp("cut"), **files))
    )
    assert whole.text == cut.text and len(whole.facts) > 10
    assert all(fact.end <= cutoff for fact in whole.facts if fact.end)
