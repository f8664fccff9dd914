"""Periods, cutoffs and the arithmetic across filings, on invented companies."""

import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.accounts import TODAY, Company, everything, quarter, to_date, without_facts_after, year
from tieout.domain.errors import MissingData, SourceUnavailable, Withheld
from tieout.sources.accounts import Accounts, Filed

CONTRACT = "RevenueFromContractWithCustomerExcludingAssessedTax"
CASH_FLOW = "NetCashProvidedByUsedInOperatingActivities"
EPS = "EarningsPerShareDiluted"
SHARES = "WeightedAverageNumberOfDilutedSharesOutstanding"


def sales(amount, tag="Revenues"):
    return {tag: amount}


def flows(size):
    return {"Revenues": size * 100, "NetIncomeLoss": size * 10, CASH_FLOW: size * 20, EPS: size / 10, SHARES: 100}


def steady():
    """Each quarter of 2022 has size 1, of 2023 size 2 and of 2024 size 3; the last report is 2024's second."""
    company = Company()
    for number, size in ((2022, 1), (2023, 2), (2024, 3)):
        for quarters in (1, 2, 3) if number < 2024 else (1, 2):
            company.interim(number, quarters, flows(size * quarters), size > 1 and flows((size - 1) * quarters))
        if number < 2024:
            company.annual(number, flows(size * 4), size > 1 and flows(4), {"Assets": size * 1000})
    return company


def named(books, number, which=None):
    return next(p for p in (books.quarters if which else books.years) if (p.year, p.quarter) == (number, which))


def value(books, item, number, which=None):
    return books.figure(item, named(books, number, which)).value


def working(figure):
    return [(sign, filed.value) for sign, filed in figure.terms]


def test_a_reported_year_is_one_number_from_one_filing():
    books = steady().books()
    filed = Filed(
        800, date(2023, 1, 1), date(2023, 12, 31), date(2024, 2, 15), "0000000001-00-000008", "10-K", "us-gaap:Revenues"
    )
    assert books.figure("revenue", named(books, 2023)).terms == [(1, filed)]
    assert (books.currency, books.last_filed, books.financial_kind) == ("USD", date(2024, 7, 31), None)


def test_a_comparative_year_is_known_by_its_dates_and_not_by_the_filings_year():
    books = Company().annual(2023, sales(30), sales(20)).books()
    assert [(p.year, books.figure("revenue", p).value) for p in books.years] == [(2022, 20), (2023, 30)]


def test_a_restated_figure_counts_from_the_day_it_is_filed_wherever_the_frame_sits():
    company = Company().annual(2022, sales(100)).annual(2023, sales(120), sales(90), frame="CY2022")
    assert value(company.books("2024-02-14"), "revenue", 2022) == 100
    assert value(company.books("2024-02-15"), "revenue", 2022) == 90


def test_a_cash_flow_quarter_is_a_difference_of_years_to_date():
    books = steady().books()
    assert working(books.figure("operating_cash_flow", named(books, 2023, 3))) == [(1, 120), (-1, 80)]


def test_the_fourth_quarter_is_the_year_less_nine_months():
    books = steady().books()
    assert working(books.figure("revenue", named(books, 2023, 4))) == [(1, 800), (-1, 600)]


@pytest.mark.parametrize("item", ["eps_diluted", "diluted_shares"])
def test_a_quarters_eps_or_share_count_is_never_had_by_subtraction(item):
    with pytest.raises(Withheld, match="cannot be worked out"):
        value(steady().books(), item, 2023, 4)


def test_a_filed_fourth_quarter_is_used_as_filed():
    columns = {year(2023): flows(8), quarter(2023, 4): flows(2) | {EPS: 0.21}}
    assert value(Company().file("10-K", "2024-02-15", columns).books(), "eps_diluted", 2023, 4) == 0.21


def test_twelve_months_are_last_year_plus_this_year_to_date_less_last_years():
    books = steady().books()
    period = books.trailing()
    assert (period.kind, period.start, period.end) == ("ttm", date(2023, 7, 1), date(2024, 6, 30))
    assert working(books.figure("revenue", period)) == [(1, 800), (1, 600), (-1, 400)]
    assert books.figure("eps_diluted", period).value == 1.0
    assert books.figure("revenue", books.year_before(period)).value == 600


def test_just_after_an_annual_report_the_twelve_months_are_that_year():
    books = steady().books("2024-03-01")
    assert books.trailing() == books.trailing(named(books, 2023, 4)) == named(books, 2023)


def test_a_new_listing_has_quarters_but_no_twelve_months_and_nothing_before():
    books = Company().interim(2024, 1, sales(30), sales(20)).books()
    assert [(p.year, p.quarter) for p in books.quarters] == [(2023, 1), (2024, 1)]
    with pytest.raises(Withheld, match="no revenue"):
        books.figure("revenue", books.trailing())
    with pytest.raises(Withheld, match="do not cover"):
        books.trailing(books.quarters[0])
    with pytest.raises(Withheld, match="a year before"):
        books.year_before(books.quarters[0])


def test_twelve_months_shown_in_a_quarterly_report_are_no_fiscal_year():
    books = steady().interim(2024, 3, flows(9), flows(6), {"2023-10-01/2024-09-30": flows(11)}).books()
    assert [p.year for p in books.years] == [2022, 2023]
    assert working(books.figure("revenue", books.trailing())) == [(1, 1100)]


def test_balances_are_read_at_a_periods_end_and_on_the_eve_of_its_start():
    books = steady().books()
    assert value(books, "total_assets", 2023, 4) == 2000
    assert books.opening("total_assets", named(books, 2023)).value == 1000


def test_terms_across_a_split_stand_as_filed_with_their_dates():
    company = steady().interim(2024, 3, flows(9) | {EPS: 0.09, SHARES: 1000}, flows(6) | {EPS: 0.06, SHARES: 1000})
    books = company.books()
    terms = books.figure("eps_diluted", books.trailing()).terms
    assert [(filed.value, filed.filed.month) for _, filed in terms] == [(0.8, 2), (0.09, 10), (0.06, 10)]


def test_a_restated_year_is_not_mixed_with_nine_months_that_were_not_restated():
    books = steady().annual(2024, sales(900), sales(650)).books()
    assert value(books, "revenue", 2023) == 650
    assert working(books.figure("revenue", named(books, 2023, 4))) == [(1, 800), (-1, 600)]


def test_a_business_sold_in_the_fourth_quarter_withholds_it_until_the_nine_months_are_recast():
    company = Company().annual(2022, sales(400)).interim(2023, 3, sales(330)).annual(2023, sales(350), sales(300))
    with pytest.raises(Withheld, match="restatement"):
        value(company.books(), "revenue", 2023, 4)
    assert value(company.interim(2024, 3, sales(280), sales(255)).books(), "revenue", 2023, 4) == 95


def test_a_small_revision_does_not_hide_a_large_one_later_in_the_year():
    company = Company().interim(2022, 3, sales(300)).annual(2022, sales(400))
    company.interim(2023, 3, sales(330), sales(294)).annual(2023, sales(350), sales(300))
    with pytest.raises(Withheld, match="restatement"):
        value(company.books(), "revenue", 2023, 4)


def test_twelve_months_across_a_recast_are_withheld_until_the_year_is_recast_too():
    company = steady().interim(2024, 3, sales(700), sales(450))
    books = company.books()
    with pytest.raises(Withheld, match="restatement"):
        books.figure("revenue", books.trailing())
    books = company.file("8-K", "2024-11-20", {year(2023): sales(610), "2023-12-31": {"Assets": 2000}}).books()
    assert books.figure("revenue", books.trailing()).value == 860


def test_a_slight_reclassification_does_not_withhold_twelve_months():
    books = steady().interim(2024, 3, sales(900), sales(594)).books()
    assert books.figure("revenue", books.trailing()).value == 1106


def test_a_change_of_tag_is_bridged_where_the_comparatives_agree():
    books = steady().interim(2024, 3, sales(900, CONTRACT), sales(600, CONTRACT)).books()
    assert books.figure("revenue", books.trailing()).value == 1100


def test_tags_that_measure_different_things_are_not_subtracted():
    company = Company().interim(2023, 3, sales(300, CONTRACT)).annual(2023, sales(440) | sales(400, CONTRACT))
    with pytest.raises(Withheld):
        value(company.books(), "revenue", 2023, 4)


def test_a_later_filing_that_repeats_only_a_lesser_tag_changes_nothing():
    company = Company().annual(2022, sales(440) | sales(400, CONTRACT)).annual(2023, sales(500), sales(400, CONTRACT))
    assert value(company.books(), "revenue", 2022) == 440


def test_a_sign_flipped_in_the_third_telling_is_a_slip():
    company = Company().annual(2021, {CASH_FLOW: -50}).annual(2022, {CASH_FLOW: 7}, {CASH_FLOW: -50})
    company.file("10-K", "2024-02-15", {year(2023): {CASH_FLOW: 9}, year(2021): {CASH_FLOW: 50}})
    assert value(company.books(), "operating_cash_flow", 2021) == -50


def test_a_value_that_the_next_filing_takes_back_is_no_restatement():
    company = steady().file("10-K/A", "2024-08-20", {year(2023): flows(8), to_date(2023, 3): flows(2)})
    books = company.interim(2024, 3, flows(9), flows(6)).books()
    assert books.figure("revenue", books.trailing()).value == 1100


@pytest.mark.parametrize("form", ["DEF 14A", "S-1", "8-K"])
def test_figures_outside_periodic_reports_are_ignored(form):
    books = Company().annual(2023, flows(8)).file(form, "2024-04-01", {year(2023): flows(9)}).books()
    assert (value(books, "net_income", 2023), books.last_filed) == (80, date(2024, 2, 15))


def test_a_53_week_year_keeps_the_companys_name_and_has_a_long_fourth_quarter():
    columns = {"2023-01-29/2024-02-03": flows(8), "2022-01-30/2023-01-28": flows(4)}
    company = Company().file("10-Q", "2023-12-01", {"2023-01-29/2023-10-28": flows(5)}, 2023, "Q3")
    books = company.file("10-K", "2024-03-20", columns, 2023, "FY").books()
    assert [p.year for p in books.years] == [2022, 2023]
    assert (named(books, 2023, 4).start, value(books, "revenue", 2023, 4)) == (date(2023, 10, 29), 300)
    assert books.year_before(books.years[1]) == books.years[0]


def test_quarters_of_twelve_and_sixteen_weeks_are_numbered_in_order():
    company = Company()
    for number, end in enumerate(["2023-05-20", "2023-08-12", "2023-11-04"], 1):
        company.file("10-Q", "2023-12-01", {f"2023-01-29/{end}": flows(number)}, 2023, f"Q{number}")
    assert [(p.year, p.quarter) for p in company.books().quarters] == [(2023, 1), (2023, 2), (2023, 3)]


@pytest.mark.parametrize("said", [(2021, 2022, 2023), (2020, 2022, 2023), (2021, 2022, 2022), (2021, None, 1999)])
def test_a_mistyped_fiscal_year_is_outvoted(said):
    company = Company()
    for end, name in zip((2021, 2022, 2023), said, strict=True):
        company.file("10-K", f"{end}-03-20", {f"{end - 1}-02-01/{end}-01-31": sales(1)}, name, "FY")
    assert [p.year for p in company.books().years] == [2021, 2022, 2023]


def test_a_transition_quarter_belongs_to_no_year_and_twelve_months_span_it():
    company = Company().interim(2021, 1, sales(10)).interim(2021, 2, sales(21)).annual(2021, sales(46))
    company.file("10-QT", "2022-05-09", {quarter(2022, 1): sales(14), quarter(2021, 1): sales(10)}, 2022, "Q1")
    company.file("10-Q", "2022-08-04", {quarter(2022, 2): sales(15), quarter(2021, 2): sales(11)}, 2023, "Q1")
    books = company.books()
    assert [(p.year, p.quarter) for p in books.quarters[-2:]] == [(2022, None), (2023, 1)]
    assert books.figure("revenue", books.trailing()).value == 46 + 14 + 15 - 21


def test_a_start_that_is_a_day_out_is_the_same_period():
    company = Company().annual(2022, sales(100))
    books = company.file("10-K", "2024-02-15", {year(2023): sales(120), "2021-12-31/2022-12-31": sales(95)}).books()
    assert [books.figure("revenue", p).value for p in books.years] == [95, 120]


def test_an_ifrs_filer_is_read_in_its_own_currency_and_not_in_translation():
    company = Company("ifrs-full")
    own = {year(2023): {"Revenue": 3000}, year(2022): {"Revenue": 2700}}
    company.file("20-F", "2024-04-01", own, currency="TWD", accession="1")
    books = company.file("20-F", "2024-04-01", {year(2023): {"Revenue": 100}}, accession="1").books()
    assert (books.currency, books.figure("revenue", books.trailing()).value) == ("TWD", 3000)


def test_after_a_change_of_currency_years_in_the_old_one_are_withheld():
    company = Company().annual(2021, sales(90), currency="EUR").annual(2023, sales(120), sales(110))
    assert company.books("2023-01-01").currency == "EUR"
    with pytest.raises(Withheld):
        value(company.books(), "revenue", 2021)


def test_share_classes_on_one_cover_are_summed():
    figure = steady().interim(2024, 3, flows(9), cover=[70, 31]).books().shares_outstanding()
    assert (figure.value, figure.terms[0][1].tag) == (101, "dei:EntityCommonStockSharesOutstanding")


def test_a_stale_or_misscaled_cover_count_gives_way_to_the_balance_sheet_and_then_the_average():
    company = Company().annual(2022, flows(4), cover=[90]).annual(2023, flows(8))
    assert company.books().shares_outstanding().terms[0][1].tag == f"us-gaap:{SHARES}"
    company.interim(2024, 1, flows(3), more={"2024-03-31": {"CommonStockSharesOutstanding": 98}}, cover=[98_000_000])
    assert company.books().shares_outstanding().value == 98
    with pytest.raises(Withheld, match="no share count"):
        company.interim(2024, 2, sales(600)).books().shares_outstanding()


@settings(max_examples=25, deadline=None)
@given(st.dates(date(2022, 4, 1), date(2026, 6, 1)))
def test_deleting_what_was_filed_after_a_cutoff_changes_nothing(cutoff):
    company = steady().interim(2024, 3, sales(700, CONTRACT), sales(450, CONTRACT), cover=[100])
    company.annual(2024, {"InterestIncomeExpenseNet": 5, "NoninterestIncome": 2}, flows(7), {"Deposits": 9})
    company.file("10-KT", "2025-08-15", {to_date(2025, 2): flows(5), year(2024): flows(9)}, 2026, currency="EUR")
    assert everything(company.body(), cutoff) == everything(without_facts_after(company.body(), cutoff), cutoff)


def test_the_stored_form_gives_the_same_books():
    accounts = Accounts.parse(steady().interim(2024, 3, flows(9), cover=[100]).body())
    assert everything(Accounts.from_json(accounts.to_json()), TODAY) == everything(accounts, TODAY)


def test_a_stored_form_made_for_other_tags_is_refused():
    stored = json.loads(Accounts.parse(steady().body()).to_json()) | {"version": 0}
    with pytest.raises(SourceUnavailable, match="another list of tags"):
        Accounts.from_json(json.dumps(stored))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda body: body[:-40],
        lambda body: b"<Error>NoSuchKey</Error>",
        lambda body: b"[]",
        lambda body: b"\xff\xfe\x00",
        lambda body: body.replace(b'"val": 800', b'"val": "800"'),
        lambda body: body.replace(b'"val": 800', b'"val": NaN'),
        lambda body: body.replace(b"2023-12-31", b"2023-13-31"),
        lambda body: body.replace(b'"filed"', b'"dated"'),
    ],
)
def test_a_malformed_reply_is_a_typed_error(spoil):
    with pytest.raises(SourceUnavailable, match="cut short or malformed"):
        Accounts.parse(spoil(steady().body()))


def test_no_statements_at_all_or_none_yet_is_missing_data():
    with pytest.raises(MissingData, match="funds"):
        Company().books()
    with pytest.raises(MissingData, match="later date"):
        steady().books("2022-04-30")
