"""Yahoo's latest stories, through yfinance: those on the symbol's own page, and those that a search for it finds."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from tieout.domain.errors import MissingData, SourceUnavailable
from tieout.domain.facts import Listing
from tieout.sources.fetched import Json
from tieout.sources.news.feed import Story, stories
from tieout.sources.pacing import Pacer
from tieout.sources.web import in_background

PAGE_STORIES, SEARCH_STORIES = 100, 20


@dataclass
class YahooNews:
    cookie_folder: Path
    pacer: Pacer

    name = "Yahoo Finance"
    reach = timedelta(days=90)  # for a company that is seldom in the news; for a large one, a day or two
    searches_dates = False
    is_slow = False

    def fetch(self, listing: Listing, start: datetime, end: datetime) -> Json:
        found: list[Json] = []
        failures = []
        for pending in [in_background(partial(self._paced, request, listing.symbol)) for request in (_page, _search)]:
            try:
                found += pending.result()
            except SourceUnavailable as error:
                failures.append(error)
        if failures and not found:
            raise failures[0]
        return {"stories": found, "notes": [f"Some of Yahoo's headlines are missing. {error}" for error in failures]}

    def _paced(self, request: Callable[[str], list[Json]], symbol: str) -> list[Json]:
        from tieout.sources import yahoo_client

        def translated() -> list[Json]:
            with yahoo_client.translated(symbol):
                return request(symbol)

        try:
            return yahoo_client.ask(self.pacer, self.cookie_folder, translated)
        except MissingData:  # a 404, which is worded for prices
            return []


def _page(symbol: str) -> list[Json]:
    import yfinance as yf

    def story(article: Json) -> Story:
        content = article["content"]
        link = (content["canonicalUrl"] or content["clickThroughUrl"])["url"]
        publisher = (content["provider"] or {}).get("displayName")
        return Story(content["title"], link, datetime.fromisoformat(content["pubDate"]), publisher, tagged=True)

    return stories(yf.Ticker(symbol).get_news(count=PAGE_STORIES), story)


def _search(symbol: str) -> list[Json]:
    import yfinance as yf
    from yfinance.data import YfData

    from tieout.sources.yahoo_client import TIMEOUT_SECONDS

    def story(item: Json) -> Story:
        published, tickers = datetime.fromtimestamp(item["providerPublishTime"], UTC), item.get("relatedTickers") or []
        return Story(item["title"], item["link"], published, item.get("publisher"), tagged=symbol in tickers)

    YfData.cache_get.cache_clear()  # or it would repeat its first answer for as long as the process lives
    found = yf.Search(symbol, max_results=0, news_count=SEARCH_STORIES, lists_count=0, timeout=TIMEOUT_SECONDS)
    return stories(found.response["news"], story)
