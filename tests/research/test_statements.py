"""Questions about the statements, from plain English to a checked answer."""

from datetime import date, timedelta

import pytest

import tieout
from support.accounts import Company, yahoo_reply
from support.data import (
    RECORDINGS,
    answered,
    call_tool,
    demo,
    falsified,
    first_sentence,
    needs_recordings,
    recomputed,
    recorded,
    value,
)  # fmt: skip
from support.sec import CONTACT, folder_of, ticker_table
from tieout.domain import catalogue
from tieout.planner import rules


def filed(report, metric, period):
    facts = (fact for fact in report.facts if fact.metric == metric and "of" not in fact.params)
    return next(fact for fact in facts if period in (fact.period, fact.params.get("fiscal")))


def test_a_figure_is_given_with_its_period_and_its_dates():
    report = answered("What was Zorvane's revenue in fiscal 2012?")
    assert report.summary.startswith(
        "Zorvane's revenue was $3.27 billion in fiscal 2012 (from 1 January 2012 to 31 December 2012)."
    )
    assert "$3,266m" in report.text and "is invented" in report.summary
    assert {fact.kind for fact in report.facts} == {"invented"}


@pytest.mark.parametrize(
    ("true", "false"),
    [("$3.27 billion", "$2.88 billion"), ("$3,266m", "$2,883m"), ("| In fiscal 2012 |", "| In fiscal 2010 |")],
)
def test_the_check_catches_a_figure_of_another_year(true, false):
    assert falsified(answered("Zorvane's revenue from 2010 to 2012"), true, false) == "failed"


def test_a_restated_figure_is_the_latest_known_and_the_first_is_told_too():
    now, then = (answered("Druvano's net income in fiscal 2011", as_of=day) for day in (None, "2011-12-01"))
    assert filed(now, "net_income", "FY2011").value == 78.8e6 and "as first filed" in now.summary
    assert filed(then, "net_income", "FY2011").value == 82.7e6 and "first filed" not in then.summary
    assert falsified(now, "$82.70 million", "$78.80 million") == "failed"


def test_a_figure_per_share_counts_only_the_splits_up_to_the_cutoff():
    before, after = (answered("Zorvane's EPS in 2011", as_of=day) for day in ("2012-06-01", "2012-07-02"))
    assert filed(before, "eps_diluted", "FY2011").value == 3.82
    assert filed(after, "eps_diluted", "FY2011").value == pytest.approx(1.91)


def test_a_report_is_unknown_until_it_is_filed():
    report = demo("Zorvane's revenue in fiscal 2012", as_of="2013-02-13")
    assert not report.success and "no report of that period was filed by the cutoff" in report.summary
    assert filed(answered("Zorvane's revenue", as_of="2013-02-13"), "revenue", "ttm").end == date(2012, 9, 30)


def test_companies_side_by_side_are_told_that_their_years_differ():
    report = answered("Which had the higher gross margin in 2012, Zorvane or Druvano?")
    assert first_sentence(report).startswith("Zorvane had the higher gross margin in fiscal 2012")
    assert "Each company's period is its own" in report.summary and "30 June 2012" in report.text
    statements = answered("Compare the income statements of Zorvane and Druvano for 2012, no chart")
    assert "ends on 31 December 2012 for ZORV and on 30 June 2012 for DRUV" in statements.summary


@pytest.mark.parametrize(
    "question",
    [
        "Pemvolo's financial statements",
        "Quorbel's financials",
        "Druvano's quarterly revenue and net margin",
        "Compare the balance sheets of Zorvane and Pemvolo",
        "Zorvane and Pemvolo free cash flow over the last 3 years",
        "Pemvolo's cash on 15 January 2012",
        "Which year had Zorvane's highest operating margin, 2008 to 2012?",
        "Which of Zorvane, Pemvolo and Druvano had a net margin above 5% in 2011?",
        "Zorvane's margins against its peers",
        "Zorvane earnings",
    ],
)
def test_each_kind_of_answer_passes_its_check(question):
    assert len(answered(f"{question}, no chart").check.claims) > 1


def test_every_metric_is_told_in_words_that_the_checker_reads_back():
    names = [name for name in catalogue.computed("fundamentals") if not catalogue.metric(name).follows]
    assert sum(bool(catalogue.metric(name).item) for name in names) >= 30
    for start in range(0, len(names), 5):
        labels = [catalogue.metric(name).label for name in names[start : start + 5]]
        report = demo(f"Pemvolo in fiscal 2012: {'; '.join(labels)}")
        wanted = [f"{name}(PEMV, FY2012)" for name in names[start : start + 5]]
        assert report.extracted_request.formulas == wanted
        assert report.check.passed if report.facts else report.summary.startswith("No figure"), report.summary


def test_every_derived_figure_can_be_computed_again():
    statements = ["income", "balance", "cash_flow", "ratios"]
    facts = recomputed("get_financials", symbols=["ZORV", "DRUV"], statement=statements, periods=["ttm", "FY2011-Q4"])
    assert sum(bool(fact.method) for fact in facts) > 80


def test_ratios_have_their_textbook_values(tmp_path):
    flows = {"Revenues": 1_000, "CostOfRevenue": 600, "OperatingIncomeLoss": 200, "NetIncomeLoss": 150}
    balances = [{"Assets": 2_000, "StockholdersEquity": equity, "InventoryNet": 120} for equity in (500, 1_000)]
    company = Company().annual(2022, {"Revenues": 800}, balance=balances[0]).annual(2023, flows, balance=balances[1])
    report = answered(
        "KO's gross margin, ROE, inventory days and revenue growth in 2023", folder_of(tmp_path, KO=company)
    )
    wanted = {"gross_margin": 0.4, "return_on_equity": 0.2, "days_inventory": 73, "revenue_growth": 0.25}
    assert {name: value(report, "KO", name) for name in wanted} == pytest.approx(wanted)


def test_a_calendar_year_is_four_quarters_whatever_the_fiscal_year():
    year, quarters = (
        answered(f"Druvano's {words}")
        for words in ("revenue in calendar 2011", "revenue in the 12 months to December 2011")
    )
    assert (year.facts[0].start, year.facts[0].end) == (date(2011, 1, 1), date(2011, 12, 31))
    assert year.facts[0].value == pytest.approx(quarters.facts[0].value)


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("in calendar H1 2011", date(2011, 1, 1), date(2011, 6, 30)),
        ("from 1 March 2011 to 31 May 2011", date(2011, 4, 1), date(2011, 6, 30)),
        ("from 1 February 2011 to 30 April 2011", date(2011, 1, 1), date(2011, 3, 31)),
    ],
)
def test_dates_stand_for_the_quarters_that_lie_mostly_within_them(words, first, last):
    facts = [fact for fact in answered(f"Druvano's revenue {words}, no chart").facts if fact.metric == "revenue"]
    assert (min(fact.start for fact in facts), max(fact.end for fact in facts)) == (first, last)


def test_a_few_days_are_not_answered_with_a_whole_quarter():
    assert "no whole quarter" in demo("Druvano's revenue from 1 April 2011 to 10 April 2011").summary


def test_follow_ups_keep_the_fiscal_year():
    quarter = answered("and the fourth quarter?", follows=answered("Zorvane's revenue in fiscal 2010"))
    assert "in Q4 of fiscal 2010" in first_sentence(quarter)
    assert "in Q4 of fiscal 2009" in first_sentence(answered("and the year before?", follows=quarter))


def test_a_large_balance_that_loses_its_tag_is_not_taken_for_zero(tmp_path):
    balance = {"Assets": 1_000, "LongTermDebt": 300, "CashAndCashEquivalentsAtCarryingValue": 100}
    company = Company().annual(2022, {"Revenues": 9}, balance=balance | {"ShortTermInvestments": 400})
    company.annual(2023, {"Revenues": 9}, balance=balance).annual(2024, {"Revenues": 9}, balance=balance)
    report = tieout.ask("KO's net debt from 2022 to 2024, no chart", data=folder_of(tmp_path, KO=company))
    assert {fact.period: fact.value for fact in report.facts if fact.metric == "net_debt"} == {
        "FY2022": -200,
        "FY2024": 200,
    }


def test_a_fund_has_no_statements():
    report = demo("What is SPY's revenue?")
    assert not report.success and "is a fund, which has no financial statements" in report.summary


def test_a_compact_reply_of_whole_statements_keeps_the_latest_and_says_what_it_cut():
    reply = call_tool("get_financials", symbols=["ZORV", "PEMV"], statement=["income"], periods=["last_20_quarters"])
    assert "fit" in reply.structured_content["left_out"]
    assert {"2012-12-31", "2012-12-29"} <= {fact["end"] for fact in reply.structured_content["facts"]}


@pytest.mark.parametrize(
    ("question", "formulas"),
    [
        ("Nike's revenue CAGR from 2019 to 2024", ["cagr(revenue(NKE, FY2019), revenue(NKE, FY2024))"]),
        ("Nike's 10-year EPS CAGR", ["cagr(eps_diluted(NKE, last_1_years), years=10)"]),
        ("How much did Nike's sales grow in 2024?", ["change(revenue(NKE, FY2024))", "growth(revenue(NKE, FY2024))"]),
        ("Nike's quarterly revenue in 2024", ["[revenue(NKE, p) for p in fiscal_quarters(NKE, FY2024)]"]),
        ("Nike's cash on 31 May 2024", ['cash(NKE, "2024-05-31")']),
        ("Nike's revenue in calendar 2024", ['revenue(NKE, "year_ended:2024-12-31")']),
        (
            "Nike's H1 FY2025 revenue",
            ["sum([revenue(NKE, p) for p in fiscal_quarters(NKE, between(FY2025_Q1, FY2025_Q2))])"],
        ),
        ("Nike's revenue in the August 2024 quarter", ['revenue(NKE, "quarter_ended:2024-08-31")']),
        ("Nike's revenue growth quarter over quarter", ["growth(revenue(NKE, last_1_quarters), quarters=1)"]),
        ("Nike's average ROE", ["mean([return_on_equity(NKE, p) for p in fiscal_years(NKE, last_5_years)])"]),
        ("Nike's capex as a % of sales", ["share(capex(NKE), revenue(NKE))"]),
        ("Nike's dividend per share in fiscal 2019", ["dividends_declared_per_share(NKE, FY2019)"]),
        ("Nike's capex over time", ["[capex(NKE, p) for p in fiscal_years(NKE, last_5_years)]"]),
        ("Nike's margins", ["gross_margin(NKE)", "operating_margin(NKE)", "net_margin(NKE)"]),
        ("Nike's free cash flow per share", ["per_share(free_cash_flow(NKE))"]),
        ("Nike's cash to assets", ["cash(NKE) / total_assets(NKE)"]),
    ],
)
def test_metrics_and_fiscal_periods_are_read(question, formulas):
    assert rules.plan(question, date(2026, 6, 15)).formulas == formulas


@pytest.mark.parametrize(("words", "named"), [("adjusted EBITDA", "adjusted EBITDA"), ("lease liabilities", "lease")])
def test_a_figure_that_is_not_computed_is_never_answered_with_its_neighbour(words, named):
    report = demo(f"Zorvane's {words}")
    assert not report.success and not report.facts and f'"{named}' in first_sentence(report)


@pytest.fixture
def filer(sec, yahoo):
    year = date.today().year - 1
    company = Company().annual(year - 1, {"Revenues": 7e9}, accession="0000000001-24-000001")
    sec.files |= ticker_table({"KO": 1}) | {"companyfacts/CIK0000000001.json": company.body()}
    yahoo.statements["KO"] = yahoo_reply("USD", annualTotalRevenue={f"{year - 1}-12-31": 7.1e9})
    return f"KO's revenue in {year - 1}"


def test_a_fact_links_to_its_filing_and_a_second_question_asks_nothing_more(filer, sec, monkeypatch):
    monkeypatch.setenv("TIEOUT_SEC_CONTACT", CONTACT)
    report, requests = answered(filer, None), len(sec.requests)
    assert report.facts[0].value == 7e9 and "0000000001-24-000001-index.htm)" in report.text
    assert answered("KO's sales", None) and len(sec.requests) == requests


def test_without_a_contact_the_sec_is_not_asked_and_yahoo_stands_in(filer, sec):
    report = answered(filer, None)
    assert report.facts[0].value == 7.1e9 and not sec.requests
    assert all(any(words in each for each in report.warnings) for words in ("TIEOUT_SEC_CONTACT", "not point-in-time"))


def test_yahoos_statements_never_reach_a_past_cutoff(filer):
    report = tieout.ask(filer, as_of=date.today() - timedelta(days=1))
    assert not report.facts and "not used for a past cutoff" in report.summary


@needs_recordings
@pytest.mark.parametrize(
    ("question", "as_of", "metric", "period", "expected"),
    [
        ("Apple's revenue for fiscal 2024", "2026-03-13", "revenue", "FY2024", 391_035e6),
        ("Apple's revenue in Q4 of fiscal 2024", "2026-03-13", "revenue", "FY2024-Q4", 94_930e6),
        ("Apple's trailing revenue", "2024-10-15", "revenue", "ttm", 385_603e6),
        ("Nvidia's diluted EPS for fiscal 2024", "2024-03-01", "eps_diluted", "FY2024", 11.93),
        ("Nvidia's diluted EPS for fiscal 2024", "2026-03-13", "eps_diluted", "FY2024", 1.19),
    ],
)
def test_recorded_figures(question, as_of, metric, period, expected):
    assert filed(answered(question, RECORDINGS, as_of=as_of), metric, period).value == expected


@needs_recordings
def test_statements_that_stopped_long_ago_are_never_called_the_latest_twelve_months():
    before_its_release, after = (recorded("Tesla's financials, no chart", day) for day in ("2026-01-27", "2026-03-13"))
    assert "twelve months to 30 June 2025" in first_sentence(before_its_release)
    assert first_sentence(after).startswith("In fiscal 2025")
    for report in (before_its_release, after):
        assert report.check.passed and "Trailing" not in report.text
        assert any("newer ones may be missing" in each for each in report.warnings)
