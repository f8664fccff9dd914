"""Each real service still answers in the form that Tieout reads. The figures are ones that history has settled."""

from datetime import date, timedelta

import pytest

import tieout
from tieout.english.directory import listing_of
from tieout.llm import providers
from tieout.settings import SAMPLE_FOLDER, Settings
from tieout.sources.base import open_source
from tieout.sources.library import Library
from tieout.sources.news import NewsOnline
from tieout.sources.news.gdelt import Gdelt
from tieout.sources.news.newsapi import NewsApi
from tieout.sources.news.yahoo import YahooNews
from tieout.sources.storage import Storage
from tieout.sources.yahoo import new_pacer

pytestmark = pytest.mark.live
TODAY = date.today()


@pytest.fixture(scope="module")
def settings():
    return Settings.load()


@pytest.fixture(scope="module")
def prices(settings):
    return open_source(settings)


@pytest.fixture(scope="module")
def library(settings, prices):
    return Library(settings, prices)


def needs(value, variable):
    return value or pytest.skip(f"{variable} is not set.")


def values(report):
    assert report.success and report.check.passed, (report.errors, report.warnings)
    return {fact.metric: fact.value for fact in report.facts}


def test_yahoo_gives_apples_return_in_2024():
    report = tieout.ask("What was Apple's return in 2024? No chart.", provider="mock")
    assert values(report)["total_return"] == pytest.approx(0.307, abs=0.002)


def test_yahoos_prices_are_current(prices):
    assert prices.history("AAPL", TODAY).day(-1) > TODAY - timedelta(days=7)


def test_yahoo_gives_a_profile_and_the_members_of_its_industry(prices):
    profile = prices.profile("AAPL")
    assert profile.text("assetProfile.sector") == "Technology"
    assert "AAPL" in [each.symbol for each in prices.members("industries", profile.text("assetProfile.industryKey"))]


def test_yahoo_gives_estimates(prices):
    profile = prices.profile("AAPL")
    assert profile.number("financialData.targetMeanPrice") > 0
    assert profile.number("earningsTrend.trend.0.earningsEstimate.avg") > 0


def test_the_sec_gives_apples_revenue_as_filed(settings):
    needs(settings.sec_contact, "TIEOUT_SEC_CONTACT")
    report = tieout.ask("What was Apple's revenue in fiscal 2024?", as_of="2025-01-15", provider="mock")
    assert values(report) and 391_035e6 in [fact.value for fact in report.facts if fact.metric == "revenue"]


def test_the_sec_gives_an_annual_report_with_its_risk_factors(settings, library):
    needs(settings.sec_contact, "TIEOUT_SEC_CONTACT")
    (latest,) = library.edgar.filings(library.edgar.cik_of("AAPL"), date(2025, 1, 15), ["10-K"], limit=1).value
    assert library.index(latest).value.search("competition", item="1A")


@pytest.mark.parametrize("name", ["Yahoo", "GDELT", "NewsAPI"])
def test_each_news_feed_has_recent_headlines(settings, name):
    storage = Storage.of(settings)
    feed = {
        "Yahoo": lambda: YahooNews(storage.yfinance_folder, new_pacer()),
        "GDELT": Gdelt,
        "NewsAPI": lambda: NewsApi(needs(settings.newsapi_key, "TIEOUT_NEWSAPI_KEY")),
    }[name]()
    news = NewsOnline(storage, None, feeds=[feed], patience=60, grace=60)
    assert news.headlines(listing_of("NVDA"), TODAY - timedelta(days=7), TODAY, 10).value


def test_the_world_bank_gives_the_size_of_the_us_economy(library):
    assert 20e12 < library.world_bank.series(["USA"], "gdp", 2019, 2019).value.values["USA"][2019] < 23e12


@pytest.mark.parametrize("name", [name for name, vendor in providers.VENDORS.items() if vendor.keys])
def test_each_hosted_model_plans_and_writes_an_answer_that_ties_out(settings, name):
    info = next(each for each in providers.describe(settings) if each.name == name)
    needs(info.ready, providers.VENDORS[name].keys[0])
    report = tieout.ask("How did Apple do in 2012? No chart.", data=SAMPLE_FOLDER, provider=name)
    assert values(report) and (report.extracted_request.provider, report.extracted_request.tickers) == (name, ["AAPL"])
    assert all(step.output_tokens for step in report.trace if step.kind == "model"), report.warnings
