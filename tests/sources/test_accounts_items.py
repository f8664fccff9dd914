"""Line items across tagging styles and kinds of company, and Yahoo's statements."""

from datetime import date

import pytest

from support.accounts import TODAY, Company, everything, yahoo_reply
from tieout.domain.errors import MissingData, SourceUnavailable, Withheld
from tieout.sources.accounts import Accounts, yahoo_types

CONTRACT = "RevenueFromContractWithCustomerExcludingAssessedTax"
WITH_MINORITY = "StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest"
BANK = {"InterestIncomeExpenseNet": 70, "NoninterestIncome": 30, CONTRACT: 12}
LANDLORD = {"RealEstateInvestmentPropertyNet": 900}
NONCURRENT, MATURING, SHORT = "LongTermDebtNoncurrent", "LongTermDebtCurrent", "ShortTermBorrowings"
COMBINED, PRINCIPAL = "DebtLongtermAndShorttermCombinedAmount", "DebtInstrumentCarryingAmount"


def read(item, flows=None, balance=None, taxonomy="us-gaap"):
    """The item's value for a company with one annual report, or None where it is withheld."""
    books = Company(taxonomy).annual(2023, flows or {"ProfitLoss": 1}, balance=balance).books()
    try:
        return books.figure(item, books.years[-1]).value
    except Withheld:
        return None


@pytest.mark.parametrize(
    ("flows", "balance", "revenue"),
    [
        pytest.param({"Revenues": 105, CONTRACT: 100}, {}, 105, id="a retailer with membership income"),
        pytest.param({"Revenues": 95, CONTRACT: 100}, {}, 95, id="hedging losses"),
        pytest.param({"Revenues": 4, CONTRACT: 100}, {}, 100, id="a fragment under the total's tag"),
        pytest.param({"Revenues": 85, CONTRACT: 100, "GrossProfit": 40, "CostOfRevenue": 60}, {}, 100, id="a segment"),
        pytest.param({"SalesRevenueGoodsNet": 70, "SalesRevenueServicesNet": 30}, {}, 100, id="goods and services"),
        pytest.param(BANK, {"Deposits": 900}, 100, id="a bank with no revenue tag"),
        pytest.param(BANK | {"Revenues": 150}, {"Deposits": 900}, 100, id="a bank's gross income"),
        pytest.param({CONTRACT: 12, "NoninterestExpense": 60}, {"Deposits": 900}, None, id="a bank's fees alone"),
        pytest.param({"PremiumsEarnedNet": 80, "Revenues": 100, CONTRACT: 5}, {}, 100, id="an insurer"),
        pytest.param({"PremiumsEarnedNet": 80, CONTRACT: 5}, {}, None, id="an insurer's fees alone"),
        pytest.param({"OperatingLeaseLeaseIncome": 94, CONTRACT: 6}, LANDLORD, 100, id="a property trust"),
        pytest.param({"RegulatedAndUnregulatedOperatingRevenue": 100, CONTRACT: 97}, {}, 100, id="a utility"),
    ],
)
def test_revenue_is_the_whole_of_it_for_each_kind_of_company(flows, balance, revenue):
    assert read("revenue", flows, balance) == revenue


@pytest.mark.parametrize(
    ("flows", "balance", "kind"),
    [
        (BANK, {"Deposits": 900}, "bank"),
        ({"PremiumsEarnedNet": 80}, {}, "insurer"),
        ({"RevenuesNetOfInterestExpense": 80}, {"PayablesToCustomers": 5}, "broker"),
        ({"PremiumsEarnedNet": 80, "Revenues": 900}, {"AssetsCurrent": 50}, None),
        ({"InterestIncomeExpenseNet": -8, "Revenues": 900}, {"AssetsCurrent": 50}, None),
        ({"OperatingLeaseLeaseIncome": 94}, LANDLORD, None),
    ],
)
def test_a_financial_company_is_known_by_its_tags(flows, balance, kind):
    books = Company().annual(2023, flows, balance=balance).books()
    assert books.financial_kind == kind


@pytest.mark.parametrize(
    ("tags", "total", "long_term"),
    [
        ({NONCURRENT: 80, MATURING: 15, "CommercialPaper": 5, "LongTermDebt": 95}, 100, 80),
        ({NONCURRENT: 80, MATURING: 15, "DebtCurrent": 20, "CommercialPaper": 5}, 100, 80),
        ({NONCURRENT: 80, MATURING: 12, SHORT: 8, "CommercialPaper": 5, COMBINED: 92}, 100, 80),
        ({NONCURRENT: 80, MATURING: 20, SHORT: 20}, 100, 80),
        ({NONCURRENT: 80, MATURING: 15, SHORT: 20, "CommercialPaper": 5}, 100, 80),
        ({NONCURRENT: 80, MATURING: 15, SHORT: 20, COMBINED: 100}, 100, 80),
        ({NONCURRENT: 80, "LongTermDebt": 100}, 100, 80),
        ({NONCURRENT: 50, "LongTermLineOfCredit": 40, MATURING: 10, "LongTermDebt": 100}, 100, 90),
        ({NONCURRENT: 90, "LongTermLineOfCredit": 40, MATURING: 10, "LongTermDebt": 100}, 100, 90),
        ({"LongTermNotesPayable": 60, "ConvertibleDebtNoncurrent": 30, "NotesPayableCurrent": 10}, 100, 90),
        ({"LongTermDebt": 80, "DebtCurrent": 20, PRINCIPAL: 101}, 100, 80),
        ({"LongTermDebt": 100, MATURING: 20, PRINCIPAL: 101}, 100, 80),
        ({"LongTermDebt": 80, SHORT: 20}, 100, 80),
        ({"LongTermDebt": 80, "DebtCurrent": 20}, None, None),
        ({"CommercialPaper": 5}, None, None),
        ({NONCURRENT: 10, "SeniorNotes": 90}, None, None),
        ({NONCURRENT: 10, PRINCIPAL: 100}, None, None),
        ({"SecuredDebt": 30}, None, None),
        ({}, None, None),
    ],
)
def test_debt_is_counted_once_and_withheld_where_only_a_part_is_tagged(tags, total, long_term):
    balance = {"Assets": 500, "LiabilitiesCurrent": 60} | tags
    assert (read("total_debt", balance=balance), read("long_term_debt", balance=balance)) == (total, long_term)


def test_debt_by_type_is_given_where_the_principal_confirms_it():
    balance = {"Assets": 500, "SecuredDebt": 30, "UnsecuredDebt": 60, "LineOfCredit": 10, PRINCIPAL: 101}
    assert read("total_debt", balance=balance) == 100


def test_debt_is_withheld_from_a_report_that_drops_a_part_tagged_before():
    company = Company().annual(2023, {"Revenues": 9}, balance={"Assets": 500, NONCURRENT: 70, "CommercialPaper": 30})
    sheets = {"2023-12-31": {"Assets": 500, NONCURRENT: 70}, "2024-03-31": {"Assets": 510, NONCURRENT: 71}}
    books = company.interim(2024, 1, {"Revenues": 3}, more=sheets).books()
    assert books.figure("total_debt", books.years[-1]).value == 100
    with pytest.raises(Withheld, match="too little"):
        books.figure("total_debt", books.quarters[-1])


def test_ifrs_debt_counts_bonds_beside_loans():
    balance = {"Assets": 500, "LongtermBorrowings": 20, "NoncurrentPortionOfNoncurrentBondsIssued": 70}
    assert read("total_debt", balance=balance | {"CurrentPortionOfLongtermBorrowings": 10}, taxonomy="ifrs-full") == 100


def test_income_and_equity_are_the_parents():
    assert read("net_income", {"ProfitLoss": 12, "NetIncomeLossAttributableToNoncontrollingInterest": 2}) == 10
    assert read("net_income", {"ProfitLoss": 12}) == 12
    assert read("net_income", {"ProfitLoss": 12}, {"MinorityInterest": 5}) is None
    assert read("equity", balance={WITH_MINORITY: 45, "MinorityInterest": 5}) == 40


def test_untagged_totals_are_worked_out_from_their_own_column():
    balance = {"Assets": 100, WITH_MINORITY: 45, "RedeemableNoncontrollingInterestEquityCarryingAmount": 3}
    assert read("total_liabilities", balance=balance) == 52
    assert read("gross_profit", {"Revenues": 100, "CostOfRevenue": 60}) == 40
    assert read("selling_general_admin", {"GeneralAndAdministrativeExpense": 5}) is None


def test_net_interest_is_a_banks_income_and_a_retailers_expense():
    retailer = {"InterestIncomeExpenseNet": -8, "Revenues": 900}
    assert (read("net_interest_income", retailer), read("interest_expense", retailer)) == (None, 8)
    assert read("net_interest_income", BANK, {"Deposits": 900}) == 70


def test_a_share_count_in_millions_or_a_negative_outflow_is_withheld():
    flows = {"NetIncomeLoss": 8e9, "EarningsPerShareBasic": 10, "WeightedAverageNumberOfDilutedSharesOutstanding": 805}
    assert read("diluted_shares", flows) is None
    assert read("capex", {"PaymentsToAcquirePropertyPlantAndEquipment": -5}) is None


QUARTERS = {"2023-09-30": 20, "2023-12-31": 30, "2024-03-31": 40, "2024-06-30": 50}
YEARS = {"2023-03-31": 90, "2024-03-31": 100}


def test_yahoos_statements_name_no_filing_and_ignore_the_cutoff():
    reply = yahoo_reply(annualTotalRevenue=YEARS, annualCapitalExpenditure={"2024-03-31": -7})
    accounts = Accounts.from_yahoo(reply)
    books = accounts.known_on(date(2000, 1, 1))
    capex = books.figure("capex", books.trailing())
    assert (accounts.point_in_time, books.currency, books.last_filed) == (False, "EUR", None)
    assert (capex.value, capex.terms[0][1].filed, books.trailing().start) == (7, None, date(2023, 4, 1))
    assert everything(Accounts.from_json(accounts.to_json()), TODAY) == everything(accounts, TODAY)


def test_yahoos_twelve_months_are_its_trailing_series_or_else_four_quarters():
    series = {"annualTotalRevenue": YEARS, "quarterlyTotalRevenue": QUARTERS, "quarterlyNetIncome": QUARTERS}
    books = Accounts.from_yahoo(yahoo_reply(**series, trailingNetIncome={"2024-06-30": 141})).known_on(TODAY)
    assert [(p.year, p.quarter) for p in books.quarters] == [(2024, 2), (2024, 3), (2024, 4), (2025, 1)]
    assert [books.figure(item, books.trailing()).value for item in ("revenue", "net_income")] == [140, 141]


def test_a_yahoo_figure_in_another_currency_is_withheld():
    reply = yahoo_reply(annualTotalRevenue=YEARS, annualDilutedEPS={"2024-03-31": (2.5, "USD")})
    books = Accounts.from_yahoo(reply).known_on(TODAY)
    with pytest.raises(Withheld):
        books.figure("eps_diluted", books.trailing())


def test_a_bank_is_known_from_yahoos_series():
    reply = yahoo_reply(annualNetInterestIncome=YEARS, annualTotalAssets=YEARS)
    assert Accounts.from_yahoo(reply).known_on(TODAY).financial_kind == "bank"


def test_an_empty_or_malformed_yahoo_reply_is_a_typed_error():
    with pytest.raises(MissingData):
        Accounts.from_yahoo(yahoo_reply())
    with pytest.raises(SourceUnavailable):
        Accounts.from_yahoo({"timeseries": {"result": None}})


def test_only_flows_are_requested_as_trailing_series():
    assert {"annualTotalAssets", "quarterlyCurrentDebt", "trailingTotalRevenue"} <= set(yahoo_types())
    assert "trailingTotalAssets" not in yahoo_types()
