"""Each function of the language: on closes that can be checked by eye, and on the sample's filed figures."""

import statistics
import time
from datetime import date

import pytest
from pytest import approx

from support.data import copy_of_the_sample, make_folder, rows, weekdays
from support.formulas import answer, calc, result, why_not
from support.yahoo import rows_of
from tieout.domain.errors import InvalidRequest

DAYS = ["2019-12-31", "2020-01-02", "2020-01-03", "2020-01-06"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return make_folder(
        tmp_path_factory.mktemp("formulas"),
        {"A": {"currency": "USD"}, "EUR": {"currency": "EUR"}, "UK": {"currency": "GBp"}},
        A=rows(DAYS, [100, 110, 88, 120]),
        B=rows(DAYS, [50, 50, 55, 40]),
        C=rows(DAYS, [10, 12, 12, 12]),
        EUR=rows(DAYS, [5, 5, 5, 6]),
        UK=rows(DAYS, [200, 200, 200, 250]),
    )


@pytest.mark.parametrize(
    ("formula", "due"),
    [
        ("close(A) + close(B) - close(C)", 148),
        ("close(A) / close(B) * 2 ** 3", 24),
        ("-abs(close(B) - close(A))", -80),
        ("share(close(C), close(A))", 0.1),
        ("as_percent(close(B) / close(A))", 1 / 3),
        ("as_basis_points(total_return(A, 2020) - total_return(B, 2020))", 0.4),
        ("close(A) * shares(10) + money(300)", 1_500),
        ("percent(14) + points(2)", 0.16),
        ("after_tax(price(200), 0.25)", 150),
        ('change(close(A, "2020-01-02"), close(A))', 10),
        ('growth(close(B, "2020-01-02"), close(B))', -0.2),
        ("sum([close(s) for s in [A, B, C]])", 172),
        ("mean(close(A), close(B))", 80),
        ("median([close(s) for s in [A, B, C]])", 40),
        ("stdev([close(s) for s in [A, B, C]])", statistics.stdev([120, 40, 12])),
        ("max(close(B), 100)", 100),
        ("min([close(s) for s in [A, B, C]], place=2)", 40),
        ("max([A, B, C], key=close)", "A"),
        ("top([C, B, A], key=close, n=2)", ["A", "B"]),
        ("bottom([A, B, C], key=close)", ["C", "B", "A"]),
        ("rank(B, [A, C], key=close)", 2),
        ("rank(A, [A, B, C], key=close, lowest=True)", 3),
        ("[s for s in [A, B, C] if 20 < close(s) <= 120]", ["A", "B"]),
        ("count([s for s in [A, B, C] if close(s) > 20])", 2),
        ("count([total_return(s, 2020) > 0 for s in [A, B, C] if close(s) > 20])", 1),
        ("count([s for s in [A, B] if close(s) > 500])", 0),
        ("any([close(s) == 40 for s in [A, B]])", True),
        ("all([close(s) != 40 for s in [A, B]])", False),
        ("close(A) > 100 and not close(B) > 100", True),
        ("close(A) < 100 or close(B) >= 100", False),
        ("daily_high(close(A, 2020))", 120),
        ("daily_low(close(A, 2020))", 88),
        ("daily_mean(close(A, 2020))", 106),
        ("daily_median(close(A, 2020))", 110),
        ("total_return(B, worst_day_date(A, 2020))", 0.1),
        ("price_return(A, since(low_date(A, 2020)))", 120 / 88 - 1),
        ('price_return(B, between("2020-01-02", low_date(A, 2020)))', 0.1),
        ("grown(close(A), 0.5, years=2)", 270),
        ("at_multiple(price(4), 25)", 100),
        ("at_yield(price(4), 0.05)", 80),
        ("dcf(money(100), growth=0.1, years=2, discount=0.1, exit_multiple=10)", 100 + 100 + 1_000),
        ("dcf(money(100), growth=[0.1, 0], years=[1, 1], discount=0.1, terminal_growth=0)", 100 + 110 / 0.1 / 1.1),
        ('close(UK) > price(2, currency="GBP") and close(UK) < price(3, currency="GBP")', True),
    ],
)
def test_it_gives_the_known_answer(folder, formula, due):
    assert answer(formula, folder, date(2020, 1, 6)) == approx(due)


def revenue(period, symbol="ZORV"):
    return answer(f"revenue({symbol}, {period})")


def test_moves_and_runs_of_filed_figures_follow_from_the_figures():
    first, before, last = map(revenue, ("FY2009", "FY2011", "FY2012"))
    assert answer("before(revenue(ZORV, FY2012), years=3)") == first
    assert answer("change(revenue(ZORV, FY2012))") == last - before
    assert answer("growth(revenue(ZORV, FY2012))") == approx(last / before - 1)
    assert answer("cagr(revenue(ZORV, FY2012), years=3)") == approx((last / first) ** (1 / 3) - 1)
    assert answer("growth(revenue(ZORV, FY2012_Q1), quarters=1)") == approx(
        revenue("FY2012_Q1") / revenue("FY2011_Q4") - 1
    )
    assert answer("sum([revenue(ZORV, q) for q in fiscal_quarters(ZORV, FY2012)])") == approx(last)
    assert answer("per_share(revenue(ZORV, FY2012))") == approx(last / answer("share_count(ZORV, FY2012)"))
    assert answer("average(equity(ZORV, FY2012))") == approx(answer("mean(equity(ZORV, FY2011), equity(ZORV, FY2012))"))
    assert answer("revenue(ZORV, FY2012) + optional(deposits(ZORV, FY2012))") == last


@pytest.mark.parametrize(
    ("run", "due"),
    [
        ("years(last_2_years)", ["year:2011", "year:2012"]),
        ("years(since(2012))", ["year:2012", "year:2013"]),
        ('years(between("2010-06", "2012-06"))', "year:2011"),
        ('quarters("2012-H2")', ["quarter:2012-Q3", "quarter:2012-Q4"]),
        ("months(last_2_months)", ["month:2013-01", "month:2013-02"]),
        ('weeks(between("2013-02-04", "2013-02-17"))', ["week:2013-02-04", "week:2013-02-11"]),
        ("fiscal_years(PEMV, since(2011))", ["FY2011", "FY2012"]),
        ("fiscal_quarters(PEMV, FY2013)", "FY2013-Q1"),
        ("fiscal_quarters(PEMV, last_2_quarters)", ["FY2012-Q4", "FY2013-Q1"]),
    ],
)
def test_a_run_holds_the_periods_that_a_person_means(run, due):
    assert answer(run) == due


def test_a_year_that_is_still_running_is_no_part_of_a_mean_or_a_count():
    returns = [answer(f"total_return(IBM, {year})") for year in (2011, 2012)]
    assert answer("mean([total_return(IBM, y) for y in years(since(2011))])") == approx(statistics.mean(returns))
    assert answer("count([total_return(IBM, y) > -1 for y in years(since(2011))])") == 2


def test_a_year_that_is_still_running_is_set_against_the_same_part_of_the_last():
    assert answer("before(price_return(IBM, 2013))") == answer('price_return(IBM, between("2011-12-31", "2012-03-01"))')


def test_fewer_reports_than_were_asked_for_are_said_to_be():
    report = calc("mean([net_margin(ZORV, y) for y in fiscal_years(ZORV, last_10_years)])")
    assert "from fiscal 2007 to fiscal 2012" in report.summary and "only 6 of the 10 years" in report.warnings[-1]


def test_one_companys_period_stands_by_its_dates_for_another():
    quarters = sum(revenue(each, "PEMV") for each in ("FY2012_Q2", "FY2012_Q3", "FY2012_Q4", "FY2013_Q1"))
    assert answer("[revenue(PEMV, y) for y in fiscal_years(ZORV, FY2012)]") == approx(quarters)


def test_companies_whose_years_end_apart_are_said_to():
    assert "they end months apart" in calc("revenue(ZORV, FY2012) - revenue(DRUV, FY2012)").summary
    assert "do not all end on the same day" in calc("revenue(ZORV, FY2012) - revenue(PEMV, FY2012)").text
    assert "period is its own" not in calc("revenue(ZORV, FY2012) - revenue(QUOR, FY2012)").text


def test_what_a_formula_picks_is_not_picked_again_a_year_before():
    assert answer("before(close(AAPL, worst_day_date(AAPL, 2012)))") == answer('close(AAPL, "2011-12-05")')
    best = "max([AAPL, IBM], key=lambda s: total_return(s, 2012))"  # in 2011 it was IBM
    assert answer(f"before(close({best}))") == answer("before(close(AAPL))")


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("total_debt(QUOR) / net_income(QUOR)", "divided by its net income, which is zero or negative"),
        ("growth(net_income(QUOR, FY2012), net_income(ZORV, FY2012))", "zero or negative"),
        ("at_multiple(eps_diluted(QUOR), 20)", "no price"),
        ("mean([pe_ratio(s) for s in [ZORV, QUOR]])", "a loss"),
        ("count([pe_ratio(s) > 5 for s in [ZORV, QUOR]])", "a loss"),
        ("all([pe_ratio(s) > 5 for s in [ZORV, QUOR]])", "a loss"),
        ("rank(QUOR, [ZORV, PEMV], key=pe_ratio)", "a loss"),
        ("pe_ratio(ZORV) > 5 and pe_ratio(QUOR) > 5", "a loss"),
        ("any([close(s) > 5 for s in [ZORV] if close(s) < 0])", "passes the test"),
        ("sum([revenue(ZORV, m) for m in months(2012)])", "by quarter and by year"),
        ("revenue(ZORV, last_3_years)", "several reports"),
        ("cagr(close(IBM, 2012), close(IBM, 2010))", "the earlier first"),
        ("dcf(money(1), growth=0, years=1, discount=0.02, terminal_growth=0.03)", "above the terminal growth"),
        ("dcf(money(1), growth=0, years=1, discount=-1, terminal_growth=-2)", "no finite value"),
        ("close_as_traded(ZORV, 2009) / eps_diluted(ZORV, FY2009)", "as it stood before a split"),
        ("1e18 ** 1e18", "too large"),
        ("revenue(ZORV) * 1e18", "too large"),
    ],
)
def test_what_has_no_honest_answer_is_withheld_with_its_reason(formula, reason):
    assert reason in why_not(formula)


def test_two_currencies_are_never_mixed(folder):
    for formula in ("close(A) + close(EUR)", "close(A) / close(UK)", "max([A, EUR], key=close)"):
        assert "would mix" in why_not(formula, folder, date(2020, 1, 6))


def test_a_price_is_not_set_against_filed_figures_that_may_count_other_shares(tmp_path):
    data = copy_of_the_sample(tmp_path)
    prices = data / "prices" / "ZORV.csv.gz"
    unsplit = [{"Date": each["Date"], "Close": each["Close"]} for each in rows_of(prices)]
    prices.unlink()
    make_folder(data, ZORV=unsplit)
    for formula in ("close(ZORV) / eps_diluted(ZORV)", "at_multiple(eps_diluted(ZORV), 20) > close(ZORV)"):
        assert why_not(formula, data) == why_not("pe_ratio(ZORV)", data)
    assert answer("close(ZORV) / eps_diluted(ZORV)") == approx(answer("pe_ratio(ZORV)"))


def test_a_ranking_goes_on_without_a_member_and_says_so():
    found = result("min([ZORV, QUOR], key=pe_ratio)")
    assert found.answer == ["ZORV"] and [gap.symbol for gap in found.withheld] == ["QUOR"]


def test_a_side_that_settles_it_is_enough_and_no_other_side_is():
    assert answer("pe_ratio(QUOR) > 5 or pe_ratio(ZORV) > 5") is True
    assert answer("pe_ratio(QUOR) > 5 and pe_ratio(ZORV) < 5") is False
    assert answer("close(min([ZORV, QUOR], key=pe_ratio)) > 0 and close(ZORV) < 0") is False


def test_a_screen_sets_aside_a_listing_whose_data_has_stopped(tmp_path):
    days = weekdays("2020-01-01", 60)
    data = make_folder(tmp_path, A=rows(days, [10] * 60), OLD=rows(days[:20], [99] * 20))
    found = result("[s for s in [A, OLD] if close(s) > 5]", data, date.fromisoformat(days[-1]))
    assert found.answer == ["A"] and found.withheld[0].reason == "its data ends on 28 January 2020"


def test_too_much_work_is_refused():
    started = time.process_time()
    with pytest.raises(InvalidRequest, match="more than 20,000 steps"):
        result("[1 + 1 for a in weeks(last_10_years) for b in weeks(last_10_years)]")
    assert "over 600 weeks" in why_not("weeks(last_20_years)") and time.process_time() - started < 5


def test_nothing_after_the_cutoff_is_used():
    cutoff = date(2012, 11, 15)
    reports = [
        calc(formula, as_of=cutoff)
        for formula in (
            "max(fiscal_quarters(ZORV, all_time), key=lambda q: revenue(ZORV, q))",
            "daily_low(pe_ratio(ZORV, 2012)) * eps_diluted(ZORV)",
            "total_return(MSFT, since(worst_day_date(AAPL, 2012)))",
            "[per_share(revenue(s)) for s in [ZORV, PEMV] if total_return(s, 2012) > -1]",
        )
    ]
    days = [day for report in reports for fact in report.facts for day in (fact.end, fact.published) if day]
    assert all(report.success for report in reports) and max(days) == cutoff
    assert "filed by the cutoff" in why_not("revenue(ZORV, FY2012)", as_of=cutoff)
    assert "in the future" in why_not('close(IBM, "2012-11-16")', as_of=cutoff)
