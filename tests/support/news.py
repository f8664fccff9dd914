"""The three news feeds. Each serves its `stories` whatever the query and dates, as the real ones partly do."""

import json
import zlib
from datetime import datetime
from urllib.parse import urlsplit

from support.loopback import Service
from support.yahoo import FakeYahoo


def story(title, at, url=None, publisher="The Daily Example", language="English", tickers=()):
    """`at` is UTC, written without an offset."""
    url = url or f"https://news.example/{zlib.crc32(f'{title}{at}'.encode())}"
    at = datetime.fromisoformat(f"{at}Z")
    return {"title": title, "at": at, "url": url, "publisher": publisher, "language": language, "tickers": tickers}


class FakeGdelt(Service):
    stories = ()

    def answer(self, request):
        articles = [
            {name: each[name] for name in ("title", "url", "language")}
            | {"seendate": f"{each['at']:%Y%m%dT%H%M%SZ}", "domain": "news.example"}
            for each in self.stories[: int(request.query["maxrecords"])]
        ]
        return 200, {"articles": articles} if articles else {}


class FakeNewsApi(Service):
    key = "secret-newsapi"
    stories = ()

    def answer(self, request):
        if (key := request.headers.get("x-api-key")) != self.key:
            return 401, {"status": "error", "code": "apiKeyInvalid", "message": f"{key} is not known."}
        articles = [
            {name: each[name] for name in ("title", "url")}
            | {"publishedAt": f"{each['at']:%Y-%m-%dT%H:%M:%SZ}", "source": {"name": each["publisher"]}}
            for each in self.stories[: int(request.query["pageSize"])]
        ]
        return 200, {"status": "ok", "totalResults": len(self.stories), "articles": articles}


class FakeYahooNews(FakeYahoo):
    """`stories` are on the symbol's page, two to a reply. `found` are those that a search gives."""

    stories = found = ()

    def respond(self, path, headers, body):
        if b"FinanceTickerListNews" in body:
            return self.always or (200, self._page(int(json.loads(body)["variables"]["after"] or 0)))
        status, reply = super().respond(path, headers, body)
        if urlsplit(path).path.endswith("/search") and status == 200 and isinstance(reply, dict):
            return status, {"news": [_search_item(each) for each in self.found]} | reply
        return status, reply

    def _page(self, start):
        return news_page(self.stories[start : start + 2], start + 2 if start + 2 < len(self.stories) else None)


def news_page(stories, next_start):
    edges = [{"node": {"asset": _asset(each)}} for each in stories]
    more = {"hasNextPage": next_start is not None, "endCursor": str(next_start)}
    return {"data": {"lightyearList": {"main": {"edges": edges, "pageInfo": more}}}}


def _asset(each):
    attributes = {
        "publishTime": f"{each['at']:%Y-%m-%dT%H:%M:%SZ}",
        "canonicalUrl": each["url"],
        "provider": {"displayName": each["publisher"]},
    }
    return {"__typename": "Story", "id": each["url"], "title": each["title"], "contentAttributes": attributes}


def _search_item(each):
    return {
        "title": each["title"],
        "link": each["url"],
        "publisher": each["publisher"],
        "providerPublishTime": int(each["at"].timestamp()),
        "relatedTickers": list(each["tickers"]),
    }
