import pytest

from tieout.domain.facts import Listing
from tieout.english.directory import listing_of
from tieout.sources.news.relevance import is_about

ABOUT = """
AAPL Apple unveils a thinner laptop
AAPL Why Apple's margins matter
AAPL Regulators fine Apple over app rules
AAPL Apple, Nvidia Lead Stocks Higher
TGT Target Cuts Its Outlook
TGT Is Target a Buy Before Earnings?
V Visa Inc. names a finance chief
V Card issuer (V) gains
V Visa and Mastercard agree to lower fees
GOOG Google loses an appeal
KO Coca - Cola lifts prices
BRK-B What BRK.B holds now
T AT&T adds subscribers
F Ford recalls pickups
BBY Best Buy trims its forecast
JNJ Johnson & Johnson settles a case
MMM 3M beats estimates
ALL Insurer $ALL rallies
VOD.L Vodafone sells a unit
KSS Kohl's shuts stores
"""
NOT_ABOUT = """
AAPL An apple a day
AAPL Apple Pie Recipes For Autumn
AAPL A weekend in the Big Apple
AAPL Apple Hospitality REIT declares a dividend
TGT Nvidia Price Target Raised as Stock Soars
TGT Hackers Target Banks
TGT Fed misses its target again
V H-1B Visa Fee Hits Tech Stocks
V Visa delays worry students
V A V-shaped recovery
KO Coca-Cola Consolidated posts a profit
T T-Mobile adds subscribers
F Harrison Ford returns to the screen
BBY Which Chip Stock Is the Best Buy Now?
AMZN Fires spread in the Amazon rainforest
ALL ALL eyes on the Fed
AI One AI Stock to Own in Artificial Intelligence (AI)
MMM Startup raises $3M
NVDA The Magnificent Seven slide
"""


@pytest.mark.parametrize("case", ABOUT.strip().splitlines())
def test_a_title_that_names_the_company_is_about_it(case):
    symbol, title = case.split(" ", 1)
    assert is_about(title, listing_of(symbol))


@pytest.mark.parametrize("case", NOT_ABOUT.strip().splitlines())
def test_an_ordinary_word_or_another_company_is_not(case):
    symbol, title = case.split(" ", 1)
    assert not is_about(title, listing_of(symbol))


def test_a_feeds_tag_settles_a_doubtful_word_but_not_a_known_phrase():
    assert [is_about("Apple Watch Gets Thinner", listing_of("AAPL"), tagged) for tagged in (False, True)] == [0, 1]
    assert not is_about("Walmart Price Target Raised", listing_of("TGT"), tagged=True)


def test_a_company_outside_the_directory_is_known_by_its_own_name():
    assert is_about("Zorblat Tools opens a plant", Listing(symbol="ZRBT", name="Zorblat Tools, Inc."))
