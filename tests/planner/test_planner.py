"""The mock planner. eval/ grades it on whole questions; these pin its rules."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tieout
from support.data import rows, weekdays
from support.yahoo import chart_body
from tieout.domain import periods
from tieout.domain.symbols import canonical_symbol
from tieout.english.reader import read
from tieout.english.spans import When
from tieout.english.vocabulary import vocabulary_words
from tieout.planner import mock

TODAY = date(2026, 6, 15)


def plan(question, follows=None):
    return mock.plan(question, TODAY, follows=follows)


@pytest.mark.parametrize(
    ("question", "tickers"),
    [
        ("how did nvidia and msft do", "NVDA MSFT"),
        ("Lowe's price vs Home Depot's", "LOW HD"),
        ("Microsfot and Goldman Sacks ytd", "MSFT GS"),
        ("BRK.B, brk-b, VOD.L and $f prices", "BRK-B VOD.L F"),
        ("Compare ALL, KEY and ON this year", "ALL KEY ON"),
        ("Show ALL the KEY ratios of Intel NOW", "INTC"),
        ("Is IT LOW or is Nike just cheap ON paper?", "NKE"),
        ("RSI, EPS and YTD return of KO", "KO"),
        ("What is the P/E on Nike?", "NKE"),
        ("Chart SO and D", "SO D"),
        ("Super Micro in 2024", "SMCI"),
        ("price of ticker HP", "HP"),
        ("price of HP", "HPQ"),
        ("What is the price target on Visa?", "V"),
        ("V MA KO in 2025", "V MA KO"),
        ("MS vs M&S vs P&G", "MS MKS.L PG"),
        ("WHAT IS THE PRICE OF TESLA NOW", "TSLA"),
        ("FAANG without Netflix and Apple in 2024", "META AMZN GOOGL"),
        ("Did gold beat the market, bitcoin or the DAX?", "GC=F ^GSPC BTC-USD ^GDAXI"),
        ("Mag 7 ex-Tesla, ex-Meta", "AAPL MSFT GOOGL AMZN NVDA"),
        ("Nike 1M, 3M and 6M returns", "NKE"),
        ("Toyota in Tokyo in 2024", "7203.T"),
        ("BP's London listing vs its ADR in 2024", "BP.L BP"),
        ("Morgan Stanley's price target for Nike", "NKE"),
        ("EUR/CHF and Siemens today", "EURCHF=X SIE.DE"),
    ],
)
def test_companies(question, tickers):
    assert plan(question).tickers == tickers.split()


def test_a_former_name_or_a_slip_is_said():
    assert plan("Facebook in 2021").notes == ["Facebook is now Meta (META)."]
    assert "Nvidia (NVDA)" in plan("Nvidai in 2021").notes[0]


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("over the last 6 months", "2025-12-15", "2026-06-15"),
        ("over the last year", "2025-06-15", "2026-06-15"),
        ("last year", "2025-01-01", "2025-12-31"),
        ("YTD", "2026-01-01", "2026-06-15"),
        ("in 2026", "2026-01-01", "2026-06-15"),
        ("last quarter", "2026-01-01", "2026-03-31"),
        ("last week", "2026-06-08", "2026-06-14"),
        ("in 3Q24", "2024-07-01", "2024-09-30"),
        ("in the second half of last year", "2025-07-01", "2025-12-31"),
        ("in September", "2025-09-01", "2025-09-30"),
        ("since March 2024", "2024-03-01", "2026-06-15"),
        ("since the election in November 2024", "2024-11-01", "2026-06-15"),
        ("since its split on June 10, 2024", "2024-06-10", "2026-06-15"),
        ("since the November 2024 election", "2024-11-01", "2026-06-15"),
        ("between its split in June 2024 and today", "2024-06-01", "2026-06-15"),
        ("in the month after the election on 5 November 2024", "2024-11-05", "2024-12-05"),
        ("since I bought it in 2021", "2021-01-01", "2026-06-15"),
        ("since I own it how did it do in 2021", "2021-01-01", "2021-12-31"),
        ("2021-23", "2021-01-01", "2023-12-31"),
        ("from November to February 2024", "2023-11-01", "2024-02-29"),
        ("between 5 Feb and 2 May 2025", "2025-02-05", "2025-05-02"),
        ("over the past two and a half years", "2023-12-15", "2026-06-15"),
        ("in the six months to June 2024", "2024-01-01", "2024-06-30"),
        ("in the month after 2 April 2025", "2025-04-02", "2025-05-02"),
        ("in the 3 months after January 2024", "2024-01-31", "2024-04-30"),
        ("on its 5 year return to the end of 2023", "2019-01-01", "2023-12-31"),
        ("in each month of 2024", "2024-01-01", "2024-12-31"),
        ("last yr", "2025-01-01", "2025-12-31"),
        ("on 14-Mar-24", "2024-03-14", "2024-03-14"),
        ("on 31.12.2024", "2024-12-31", "2024-12-31"),
        ("at the end of 2023", "2023-12-31", "2023-12-31"),
        ("last Friday", "2026-06-12", "2026-06-12"),
        ("on Thanksgiving 2025", "2025-11-27", "2025-11-27"),
        ("YTD as of 1 March 2024", "2024-01-01", "2024-03-01"),
    ],
)
def test_dates(words, start, end):
    request = plan(f"How did Nike do {words}?")
    assert (str(request.start_date), str(request.end_date)) == (start, end)


def test_a_date_that_could_be_read_two_ways_is_said():
    assert "4 March 2025" in plan("Nike's price on 3/4/2025").notes[0]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("20 and 50-day EMA and RSI(9) of Nike", {"metrics": ["ema_20", "ema_50", "rsi_9"], "period": None}),
        ("Nike's revenue in Q2 FY25 and fiscal 2023", {"fiscal_periods": ["FY2025-Q2", "FY2023"], "start_date": None}),
        ("Nike's net income for the last 8 quarters", {"fiscal_periods": ["last_8_quarters"]}),
        (
            "What would €2.5k in SAP.DE in 2019 be worth now?",
            {"amount": 2500, "amount_currency": "EUR", "period": "since:2019"},
        ),
        (
            "I bought $1,000 of Nike in 2018 and sold in 2022; my profit?",
            {"amount": 1000, "period": "range:2018..2022"},
        ),
        ("60% KO and 40% PEP last year", {"weights": {"KO": 0.6, "PEP": 0.4}, "topics": ["portfolio"]}),
        ("a 70/30 mix of SPY and AGG", {"weights": {"SPY": 0.7, "AGG": 0.3}}),
        ("What is Nike's 52-week high?", {"topics": ["performance", "quote"], "metrics": ["high"]}),
        ("Nike's 1, 3 and 5 year returns", {"other_periods": ["last_3_years", "last_5_years"]}),
        ("€1.000 in SAP.DE in 2020", {"amount": 1000}),
        ("half KO half PEP in 2024", {"weights": {"KO": 0.5, "PEP": 0.5}}),
        ("70% KO, 20% PEP and the rest in Nike", {"weights": {"KO": 0.7, "PEP": 0.2, "NKE": 0.1}}),
        ("If I had shorted Nike with $1000 in 2022", {"amount": None, "unsupported": ['"shorted"']}),
        ("Nike's return in euros", {"currency": "EUR"}),
        ("Plot Nike's drawdown", {"chart": "drawdown"}),
        ("Nike candlestick chart", {"chart": "candlestick"}),
        ("Nike's price as of 2024-03-01", {"as_of": date(2024, 3, 1), "topics": ["quote"]}),
        ("Why did Nike drop in May 2024?", {"premise": "fell", "topics": ["news", "performance"]}),
        ("Nike in 2022 vs 2023", {"period": "year:2022", "other_periods": ["year:2023"]}),
        ("Beta of Nike against QQQ", {"benchmark": "QQQ", "metrics": ["beta"]}),
        ("Weekly closes of Nike since April", {"interval": "weekly"}),
        ("Nike's 52-week range", {"metrics": ["high", "low"], "period": "last_52_weeks"}),
        ("Which had the worst drawdown, KO or PEP?", {"rank": "highest", "metrics": ["max_drawdown"]}),
        ("Was KO beaten by PEP?", {"rank": "lowest", "yes_or_no": True}),
        ("Did KO fail to beat PEP?", {"yes_or_no": False}),
        ("Did KO stay above $60 in 2025?", {"metrics": ["low"], "threshold": 60}),
        ("Did KO return over 8% a year since 2015?", {"metrics": ["cagr"], "threshold": 0.08}),
        ("Did KO beat PEP by 10 points in 2025?", {"metrics": ["excess_return"], "benchmark": "PEP"}),
        ("Did KO sneakily rise in 2025?", {"yes_or_no": False, "ignored": ["sneakily"]}),
        ("$100 a month in KO since 2020", {"amount": None, "unsupported": ["regular purchases"]}),
        ("$100 in KO since 2020 without reinvesting dividends", {"dividends": False, "topics": ["performance"]}),
    ],
)
def test_details(question, expected):
    request = plan(question)
    assert {name: getattr(request, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Compare Apple and Zorblax in 2024", "unknown_name"),
        ("Acme vs Apple", "unknown_name"),
        ("Huntington stock price", "ambiguous_name"),
        ("Apple during the pandemic", "unknown_period"),
        ("Apple in summer 2024", "unknown_period"),
        ("Apple since 2020 excluding 2022", "unknown_period"),
        ("How did JPM do in the year leading up to the March 2023 crisis?", "unknown_period"),
        ("How did Apple do in the rest of 2024?", "unknown_period"),
        ("Apple's revenue in the year before fiscal 2024", "unknown_period"),
        ("How did Nvidia do before its split in June 2024?", "unknown_period"),
        ("Apple's return in fiscal 2024", "fiscal_window"),
        ("Compare Apple's emissions with Nike's in 2024", "unknown_request"),
        ("Did Apple hire in 2024?", "unknown_request"),
        ("Best performing stock in 2025", "no_subject"),
        ("compare nike, stripe and visa in 2024", "unknown_name"),
        ("AWS revenue in 2024", "unknown_name"),
        ("Nike's 30-day volatility in 2024", "unknown_period"),
        ("Nike's price at 10:30 yesterday", "intraday"),
        ("Nike's revenue in China", "segments"),
        ("iPhone revenue", "segments"),
        ("Amazon's cloud revenue in 2024", "segments"),
        ("Nike's sales by region", "segments"),
        ("Apple's option chain", "options"),
        ("Apple 5 minute bars", "intraday"),
        ("Where will Apple be next year?", "forecast"),
        ("Buy 10 shares of Apple", "order"),
    ],
)
def test_what_cannot_be_placed_or_done_is_said(question, reason):
    request = plan(question)
    assert request.reason == reason and request.message and not request.topics


def test_a_question_back_offers_candidates_and_a_short_reply_completes_it():
    asked = plan("Compare Huntington with Nike in 2024")
    assert {"HBAN", "HII"} <= {each.symbol for each in asked.candidates}
    assert (plan("HII", asked).tickers, plan("HII", asked).period) == (["HII", "NKE"], "year:2024")


@pytest.mark.parametrize(
    ("question", "tickers", "period", "metrics"),
    [
        ("and Tesla?", "TSLA", "year:2024", ["sharpe_ratio"]),
        ("what about 2023?", "AAPL MSFT", "year:2023", ["sharpe_ratio"]),
        ("which was riskier?", "AAPL MSFT", "year:2024", ["annualized_volatility", "max_drawdown"]),
        ("add Nike", "AAPL MSFT NKE", "year:2024", ["sharpe_ratio"]),
        ("without Microsoft", "AAPL", "year:2024", ["sharpe_ratio"]),
        ("what is their price now?", "AAPL MSFT", None, []),
    ],
)
def test_a_follow_up_inherits_what_it_leaves_out(question, tickers, period, metrics):
    request = plan(question, plan("Sharpe ratio of Apple and Microsoft in 2024"))
    assert (request.tickers, request.period, request.metrics) == (tickers.split(), period, metrics)


@pytest.mark.parametrize(
    ("conversation", "expected"),
    [
        ("KO vs PEP in 2024 > drop Pepsi", {"tickers": ["KO"]}),
        ("KO vs PEP in 2024 > replace Pepsi with Nike", {"tickers": ["KO", "NKE"]}),
        ("KO vs PEP in 2024 > Nike instead of Pepsi", {"tickers": ["KO", "NKE"]}),
        ("KO in 2024 > did it beat the market?", {"tickers": ["KO", "^GSPC"]}),
        ("KO in 2024 > how did the market do over that period?", {"tickers": ["^GSPC"], "period": "year:2024"}),
        ("KO in 2024 > not KO, Nike", {"tickers": ["NKE"]}),
        ("KO in 2024 > and Nike? > which was riskier?", {"tickers": ["KO", "NKE"], "period": "year:2024"}),
        ("KO in 2024 > and the year before?", {"period": "year:2023"}),
        ("KO in 2023 > what about the following year?", {"period": "year:2024"}),
        ("KO in 2023 > and since then?", {"period": "since:2023-12-31"}),
        ("KO in 2023 > what about Q3?", {"period": "quarter:2023-Q3"}),
        ("KO in 2023 > no, I meant 2022", {"period": "year:2022"}),
        ("KO's price on 3 March 2025 > and the day after?", {"period": "on:2025-03-04"}),
        ("KO ytd as of 1 June 2025 > and Nike? > and PEP?", {"end_date": date(2025, 6, 1)}),
        ("KO's beta against QQQ > against SPY?", {"tickers": ["KO", "SPY"], "benchmark": "SPY"}),
        ("$1000 in KO since 2020 > and $5000?", {"amount": 5000, "period": "since:2020"}),
        ("Is KO above 60? > what about 70?", {"threshold": 70, "topics": ["quote"]}),
        ("KO's RSI > and 21 day?", {"metrics": ["rsi_21"], "period": None}),
        ("60/40 SPY and AGG > what about 80/20?", {"weights": {"SPY": 0.8, "AGG": 0.2}}),
        ("60/40 SPY and AGG > add gold", {"reason": "unknown_weights"}),
        ("KO's option chain > and Nike?", {"reason": "options"}),
        ("KO during the pandemic > 2020", {"period": "year:2020"}),
        ("KO vs Zorblax in 2024 > 2023", {"reason": "unknown_name"}),
        ("How volatile was it in 2024? > Nike", {"tickers": ["NKE"], "metrics": ["annualized_volatility"]}),
    ],
)
def test_a_conversation(conversation, expected):
    request = None
    for question in conversation.split(" > "):
        request = plan(question, request)
    assert {name: getattr(request, name) for name in expected} == expected


def test_more_than_25_symbols_are_refused():
    assert plan(" ".join(f"$Z{letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ")).reason == "too_many_symbols"


def test_yahoos_search_is_asked_where_the_directory_fails(yahoo):
    yahoo.charts["ZRB.DE"] = chart_body("ZRB.DE", rows(weekdays("2024-01-08", 2), [5, 6]), currency="EUR")
    yahoo.searches["zorblax"] = {"quotes": [{"symbol": "ZRB.DE", "longname": "Zorblax AG", "quoteType": "EQUITY"}]}
    yahoo.searches["quux"] = {
        "quotes": [{"symbol": f"Q{n}.L", "longname": f"Quux {name}"} for n, name in enumerate(("Oil", "Gas"))]
    }
    report = tieout.ask("Zorblax's price on 9 January 2024")
    assert "€6.00" in report.summary and "Yahoo's search" in report.warnings[0]
    assert [each.symbol for each in tieout.ask("Quux's price").extracted_request.candidates] == ["Q0.L", "Q1.L"]


@pytest.mark.parametrize("text", ["../x", "A/B/C", "AAPL?x=1", "A B", "", ".", "ſPY", "A" * 30, "AAPL\nX"])  # noqa: RUF001
def test_what_is_not_a_symbol_never_reaches_a_path_or_a_url(text):
    with pytest.raises(tieout.TieoutError, match="is not a symbol"):
        canonical_symbol(text)


days = st.dates(date(1990, 1, 1), TODAY)
units = st.builds(periods.Unit.holding, days, st.sampled_from(["year", "half", "quarter", "month", "on"]))
patterns = st.one_of(
    units.map(lambda unit: unit.period),
    units.map(lambda unit: f"since:{unit.code}"),
    st.lists(units, min_size=2, max_size=2).map(
        lambda two: "range:" + "..".join(each.code for each in sorted(two, key=lambda unit: unit.first))
    ),
    st.builds(
        "last_{}_{}".format, st.integers(2, 99), st.sampled_from(["days", "sessions", "weeks", "months", "years"])
    ),
    st.sampled_from(["ytd", "qtd", "mtd", "max", "previous_year", "previous_week", "last_1_years", "last_1_months"]),
)


@given(patterns)
def test_a_period_as_we_write_it_is_read_back_as_the_same_window(period):
    (when,) = read(periods.describe(period, TODAY), TODAY).all(When)
    assert periods.resolve(when.period, TODAY) == periods.resolve(period, TODAY)


pieces = st.sampled_from(
    [
        *sorted(vocabulary_words()),
        *[
            "Apple",
            "KO",
            "ALL",
            "Zorblax",
            "2024",
            "Q5",
            "Feb 30",
            "$5k",
            "50%",
            "0",
            "99999 years",
            "9999-99-99",
            "'s",
            ",",
            "(",
            "as of",
        ]
        * 40,
    ]
)


@given(st.one_of(st.text(max_size=60), st.lists(pieces, max_size=12).map(" ".join)))
def test_any_text_gets_a_plan_that_is_an_answer_or_says_why_not(text):
    request = plan(text)
    assert request.topics if request.outcome == "answer" else request.message


@pytest.mark.parametrize("question", ["How did Lincoln do in 2025?", "and Lincoln?", "How did Zorblax do in 2025?"])
def test_a_follow_up_about_a_name_that_cannot_be_placed_is_not_answered_for_the_earlier_company(question):
    earlier = mock.plan("Nike's revenue", date(2026, 6, 15))
    assert mock.plan(question, date(2026, 6, 15), follows=earlier).outcome == "clarify"
