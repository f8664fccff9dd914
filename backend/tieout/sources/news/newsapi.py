"""NewsAPI, within the limits of its free plan: a month back, and the first hundred results."""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tieout.domain.errors import MissingData, SourceUnavailable, TieoutError
from tieout.domain.facts import Listing
from tieout.sources.fetched import HOUR, MINUTE, Json
from tieout.sources.news.feed import Story, search_phrase, stories
from tieout.sources.pacing import Pacer
from tieout.sources.web import Reply, Web

MOST_ARTICLES = 100
WEB = Web("NewsAPI", deadline=8, max_bytes=5_000_000)


def _new_pacer() -> Pacer:
    """No retries: each would spend a part of the day's quota."""
    return Pacer(burst=2, back_off=(), refusals={"rate_limited": HOUR, "newsapi_key": 10 * MINUTE})


@dataclass
class NewsApi:
    key: str = field(repr=False)
    url: str = "https://newsapi.org"
    web: Web = WEB
    pacer: Pacer = field(default_factory=_new_pacer)

    name = "NewsAPI"
    reach = timedelta(days=28)  # the shortest month
    searches_dates = True
    is_slow = False

    def fetch(self, listing: Listing, start: datetime, end: datetime) -> Json:
        if not re.fullmatch("[!-~]{1,200}", key := self.key.strip()):
            raise _bad_key("The key for NewsAPI has characters that no key has.")
        params: dict[str, str | int] = {
            "q": f'"{search_phrase(listing)}"',
            "searchIn": "title",
            "language": "en",
            "sortBy": "relevancy",
            "pageSize": MOST_ARTICLES,
            "from": f"{start:%Y-%m-%dT%H:%M:%S}",
            "to": f"{end:%Y-%m-%dT%H:%M:%S}",
        }
        url, headers = f"{self.url}/v2/everything", {"X-Api-Key": key}
        return self.pacer.call(lambda: self._read(self.web.get(url, params, headers)))

    def _read(self, reply: Reply) -> Json:
        with self.web.reading():
            sent = json.loads(reply.body) if reply.body.lstrip().startswith(b"{") else {}
            if reply.status != 200 or sent["status"] != "ok":
                raise self._error(reply.status, str(sent.get("code") or ""), str(sent.get("message")))
            count, total = len(sent["articles"]), int(sent["totalResults"])
            notes = [f"NewsAPI gave only the best {count} of its {total:,} matches."] if total > count > 0 else []
            return {"stories": stories(sent["articles"], _story), "notes": notes}

    def _error(self, status: int, code: str, message: str) -> TieoutError:
        """Goes by the error's code, since its status varies. Its text may hold the key, and is left out."""
        if code == "parameterInvalid" and "in the past" in message:
            return MissingData("no_news", "The NewsAPI plan of this key does not reach back to those dates.")
        if code in ("rateLimited", "apiKeyExhausted") or (status == 429 and not code):
            return SourceUnavailable("rate_limited", "The NewsAPI key has used up its quota. Try in some hours.")
        if code.startswith("apiKey") or status == 401:
            return _bad_key("NewsAPI did not accept the key.")
        return self.web.unusable(f"an error, with status {status}")


def _bad_key(cause: str) -> SourceUnavailable:
    return SourceUnavailable("newsapi_key", f"{cause} Correct TIEOUT_NEWSAPI_KEY, or remove it.")


def _story(article: Json) -> Story:
    publisher = (article.get("source") or {}).get("name")
    return Story(article["title"], article["url"], datetime.fromisoformat(article["publishedAt"]), publisher)
