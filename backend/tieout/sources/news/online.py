"""Headlines from all the online feeds at once, behind the cache."""

import time
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from datetime import UTC, date, datetime
from functools import partial

from tieout.domain.errors import MissingData, SourceUnavailable
from tieout.domain.facts import Listing
from tieout.domain.notices import Notice
from tieout.sources.fetched import DAY, MINUTE, Fetched, Json, ParsedCache
from tieout.sources.news.feed import Feed
from tieout.sources.news.gdelt import Gdelt
from tieout.sources.news.headlines import Headline, Search, exchange_zone
from tieout.sources.news.newsapi import NewsApi
from tieout.sources.news.relevance import is_about, is_english
from tieout.sources.news.yahoo import YahooNews
from tieout.sources.pacing import Pacer
from tieout.sources.storage import Storage
from tieout.sources.web import in_background
from tieout.sources.yahoo import new_pacer

FRESH_FOR_TODAY = 15 * MINUTE
FRESH_FOR_THE_PAST = 7 * DAY
SETTLING = 2 * DAY  # NewsAPI's free plan runs a day late
Answer = Fetched[list[Headline]]


class NewsOnline:
    def __init__(
        self,
        storage: Storage,
        newsapi_key: str | None,
        *,
        feeds: Sequence[Feed] | None = None,
        yahoo_pacer: Pacer | None = None,
        patience: float = 12,
        grace: float = 2,
        clock: Callable[[], float] = time.time,
    ) -> None:
        """`feeds` replaces the usual ones. A feed is left out after `patience` seconds, a slow one after `grace`."""
        keyed = [NewsApi(newsapi_key)] if newsapi_key else []
        yahoo = YahooNews(storage.yfinance_folder, yahoo_pacer or new_pacer())
        self._feeds: Sequence[Feed] = feeds or [yahoo, Gdelt(), *keyed]
        for feed in self._feeds:
            feed.pacer = feed.pacer.shared_through(storage, f"news:{feed.name}", clock)
        cache = storage.cache("news")
        self._caches = {feed.name: ParsedCache(cache, feed.name, clock) for feed in self._feeds}
        self._patience, self._grace, self._clock = patience, grace, clock

    def headlines(self, listing: Listing, first: date, last: date, limit: int) -> Answer:
        search, now = Search(listing, first, last, limit), datetime.fromtimestamp(self._clock(), UTC)
        asked = [feed for feed in self._feeds if now - feed.reach < search.end and search.start < now]
        pending = [in_background(partial(self._ask, feed, search, now)) for feed in asked]
        wait(pending, min(self._grace, self._patience))
        wait([future for feed, future in zip(asked, pending, strict=True) if not feed.is_slow], self._patience)
        outcomes = [_outcome(feed, future) for feed, future in zip(asked, pending, strict=True)]
        warnings = [
            Notice(f"{feed.name} was not asked: it covers at most the last {feed.reach.days} days.")
            for feed in self._feeds
            if feed not in asked
        ]
        warnings += [warning for outcome in outcomes for warning in outcome.warnings]
        if outcomes and all(outcome.value is None for outcome in outcomes):
            causes = " ".join(each.message for each in warnings)
            raise SourceUnavailable("news_unavailable", f"No news feed answered. {causes}")
        return search.result((each for outcome in outcomes for each in outcome.value or ()), warnings)

    def _ask(self, feed: Feed, search: Search, now: datetime) -> Answer:
        listing, start = search.listing, max(search.start, now - feed.reach)
        fetched = self._caches[feed.name].get(
            _key(feed, search),
            f"headlines about {listing.symbol}",
            lambda at: FRESH_FOR_THE_PAST if at > search.end.timestamp() + SETTLING else FRESH_FOR_TODAY,
            lambda: feed.fetch(listing, start, min(search.end, now)),
        )
        found = fetched.value["stories"]
        if not feed.searches_dates and found:
            start = min(datetime.fromisoformat(story["published"]) for story in found)
        day = start.astimezone(exchange_zone(listing.symbol)).date()
        warnings = [*fetched.warnings, *map(Notice, fetched.value["notes"])]
        if start > search.start:
            warnings.append(Notice(f"{feed.name}'s headlines reach back only to {day}."))
        headlines = [
            _headline(story, feed)
            for story in found
            if is_english(story["title"]) and is_about(story["title"], listing, story["tagged"])
        ]
        return Fetched(headlines, tuple(warnings))


def _key(feed: Feed, search: Search) -> str:
    listing = search.listing
    asked = f"-{zlib.crc32(listing.name.encode(errors='replace')):08x}-{search.first}-{search.last}"
    return f"{feed.name}-{listing.symbol}{asked if feed.searches_dates else ''}"


def _outcome(feed: Feed, future: Future[Answer]) -> Fetched[list[Headline] | None]:
    """A feed's headlines, or None and a warning if it failed."""
    try:
        answer = future.result(timeout=0)
    except TimeoutError:
        late = SourceUnavailable("timeout", "It did not answer in time.")
        # The request goes on, and what it brings is cached. Until then, no other waits for this feed.
        if feed.is_slow:
            feed.pacer.cool_down_after(late)
        return Fetched(None, (Notice(f"{feed.name}'s headlines are missing. {late}"),))
    except SourceUnavailable as error:
        return Fetched(None, (Notice(f"{feed.name}'s headlines are missing. {error}"),))
    except MissingData as error:
        return Fetched([], (Notice.of(error),))
    return Fetched(answer.value, answer.warnings)


def _headline(story: Json, feed: Feed) -> Headline:
    published = datetime.fromisoformat(story["published"])
    return Headline(story["title"], story["url"], published, story["publisher"], feed.name)
