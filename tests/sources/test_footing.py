"""What does not add up is repaired, withheld or remarked on, and what is true is kept."""

import pytest

from support.accounts import Company, quarter, to_date, year
from tieout.domain.errors import Withheld

PRETAX = "IncomeLossFromContinuingOperationsBeforeIncomeTaxesExtraordinaryItemsNoncontrollingInterest"


def sales(value):
    return {"Revenues": value, "NetIncomeLoss": 1, "IncomeTaxExpenseBenefit": 1}


def with_quarters(filed, to_dates, before=900):
    """Three 10-Qs, and a 10-K that gives its fourth quarter too."""
    company = Company().annual(2022, sales(900))
    for count in (1, 2, 3):
        company.interim(2023, count, sales(to_dates[count - 1]), more={quarter(2023, count): sales(filed[count - 1])})
    columns = {year(2023): sales(to_dates[3]), year(2022): sales(before), quarter(2023, 4): sales(filed[3])}
    return company.file("10-K", "2024-02-15", columns, fy=2023, fp="FY").books()


def told(figure):
    return figure.value, [remark.kind for remark in figure.remarks]


def revenues(books):
    return [told(books.figure("revenue", each)) for each in books.quarters if each.year == 2023]


def of_a_year(name, flows=None, **balance):
    books = Company().annual(2023, flows or sales(5), balance=balance).books()
    return told(books.figure(name, books.years[-1]))


def test_a_fourth_quarter_tagged_with_the_wrong_sign_is_the_year_less_nine_months():
    books = with_quarters([400.2e6, 350.3e6, 250.4e6, 309.1e6], [400.2e6, 750.5e6, 1000.9e6, 691.8e6])
    assert revenues(books) == [(400.2e6, []), (350.3e6, []), (250.4e6, []), (-309.1e6, ["repaired"])]


@pytest.mark.parametrize(
    ("filed", "place"),
    [([211, 223_000, 237, 249], 1), ([211, 223, 237, 249_000_000], 3), ([211, 223, 237, 920], 3)],
)
def test_a_quarter_in_the_wrong_scale_or_with_its_years_figure_is_repaired(filed, place):
    due = [(each, ["repaired"] if index == place else []) for index, each in enumerate([211, 223, 237, 249])]
    assert revenues(with_quarters(filed, [211, 434, 671, 920])) == due


def with_a_fourth_amended_to(slip):
    company = Company().annual(2022, sales(900))
    for count, so_far in enumerate([211, 434, 671], 1):
        company.interim(2023, count, sales(so_far))
    for form, filed, fourth in (("10-K", "2024-02-15", 249), ("10-K/A", "2024-04-15", slip)):
        company.file(form, filed, {year(2023): sales(920), quarter(2023, 4): sales(fourth)}, fy=2023, fp="FY")
    return company.books()


def test_a_slip_that_replaces_a_right_figure_is_not_taken_for_a_restatement():
    assert revenues(with_a_fourth_amended_to(249_000))[-1] == (249, ["repaired"])
    with pytest.raises(Withheld, match="do not add up"):
        revenues(with_a_fourth_amended_to(920))


def test_a_slip_in_a_year_to_date_reaches_no_derived_figure():
    company = Company().annual(2022, sales(900))
    for count, (own, so_far) in enumerate([(211, 211), (223, 434), (237, 671_000)], 1):
        company.interim(2023, count, sales(so_far), more={quarter(2023, count): sales(own)})
    assert revenues(company.annual(2023, sales(920)).books()) == [(211, []), (223, []), (237, []), (249, [])]


def test_a_quarter_that_contradicts_its_year_is_withheld_and_the_rest_stand():
    books = with_quarters([211, 223, 237, 555], [211, 434, 671, 920])
    with pytest.raises(Withheld, match="do not add up"):
        books.figure("revenue", books.quarters[-1])
    assert [books.figure("revenue", each).value for each in (books.quarters[-2], books.years[-1])] == [237, 920]


def test_quarters_of_a_restated_year_are_kept_with_a_remark():
    books = with_quarters([211, 223, 237, 149], [211, 434, 671, 560], before=500)
    assert revenues(books) == [(each, ["apart_from_its_year"]) for each in (211, 223, 237, 149)]


def test_rounding_is_no_fault():
    assert revenues(with_quarters([3e6, 3e6, 3e6, 3e6], [3e6, 5e6, 8e6, 11e6])) == [(3e6, [])] * 4


@pytest.mark.parametrize(
    "between",
    [{"MinorityInterest": 150}, {"TemporaryEquityCarryingAmountAttributableToParent": 150}],
)
def test_minority_interests_and_temporary_equity_are_counted(between):
    assert of_a_year("equity", Assets=1001, Liabilities=600, StockholdersEquity=251, **between) == (251, [])


def test_a_gap_that_an_unread_line_may_fill_is_remarked_on():
    assert of_a_year("equity", Assets=1001, Liabilities=600, StockholdersEquity=251) == (251, ["unfooted"])


def test_a_deficit_tagged_as_a_surplus_is_repaired():
    assert of_a_year("equity", Assets=1001, Liabilities=1252, StockholdersEquity=251) == (-251, ["repaired"])


def test_liabilities_and_equity_beyond_the_assets_are_withheld():
    sheet = {"Assets": 1001, "Liabilities": 900, "StockholdersEquity": 251}
    assert of_a_year("total_assets", **sheet) == (1001, [])
    for name in ("equity", "total_liabilities"):
        with pytest.raises(Withheld, match="do not add up to its assets"):
            of_a_year(name, **sheet)


def test_liabilities_are_not_worked_out_from_a_mistagged_equity():
    stray = {"StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest": 18}
    assert of_a_year("total_liabilities", Assets=1001, StockholdersEquity=251, **stray) == (750, [])


def test_a_part_beyond_its_total_is_withheld():
    with pytest.raises(Withheld, match="exceeds its current assets"):
        of_a_year("inventory", Assets=1001, AssetsCurrent=400, InventoryNet=777)


def test_a_tax_with_the_wrong_sign_is_repaired_and_a_true_benefit_is_not():
    flows = {"Revenues": 5000, PRETAX: 1001, "IncomeTaxExpenseBenefit": -250}
    assert of_a_year("income_tax", flows | {"NetIncomeLoss": 751}) == (250, ["repaired"])
    assert of_a_year("income_tax", flows | {"NetIncomeLoss": 1251}) == (-250, [])


def test_a_loss_per_share_tagged_as_a_gain_is_repaired():
    flows = {PRETAX: -500, "NetIncomeLoss": -500, "WeightedAverageNumberOfDilutedSharesOutstanding": 200}
    assert of_a_year("eps_diluted", flows | {"EarningsPerShareDiluted": 2.5}) == (-2.5, ["repaired"])


def test_a_repair_uses_nothing_filed_after_the_cutoff():
    company = Company().annual(2022, sales(900)).interim(2023, 1, sales(211_000))
    company.interim(2023, 2, sales(434), more={quarter(2023, 2): sales(223), to_date(2022, 2): sales(400)})
    first = [told(books.figure("revenue", books.quarters[-back])) for books, back in (
        (company.books("2023-06-01"), 1), (company.books(), 2),
    )]  # fmt: skip
    assert first == [(211_000, []), (211, ["repaired"])]


@pytest.mark.parametrize(("securities", "fits"), [(390, True), (700, False), (90, False)])
def test_debt_securities_stand_in_where_they_fill_the_current_assets(securities, fits):
    sheet = {
        "Assets": 2001, "AssetsCurrent": 651, "CashAndCashEquivalentsAtCarryingValue": 101,
        "PrepaidExpenseAndOtherAssetsCurrent": 30, "AvailableForSaleSecuritiesDebtSecurities": securities,
    }  # fmt: skip
    if fits:
        assert of_a_year("short_term_investments", **sheet) == (390, ["from_a_note"])
    else:
        with pytest.raises(Withheld):
            of_a_year("short_term_investments", **sheet)
