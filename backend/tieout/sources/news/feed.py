"""What an online feed has to offer, and the plain form in which its stories are cached."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple, Protocol

from tieout.domain.errors import MissingData
from tieout.domain.facts import Listing
from tieout.sources.fetched import Json
from tieout.sources.names import bare_name
from tieout.sources.news.headlines import one_line, web_link
from tieout.sources.pacing import Pacer
from tieout.sources.web import MALFORMED


class Story(NamedTuple):
    title: str
    url: str
    published: datetime
    publisher: str | None
    tagged: bool = False  # the feed itself files it under the symbol


class Feed(Protocol):
    name: str
    pacer: Pacer
    reach: timedelta  # how far back it goes
    searches_dates: bool  # if not, it gives its latest stories whatever is asked
    is_slow: bool  # no answer waits for it

    def fetch(self, listing: Listing, start: datetime, end: datetime) -> Json:
        """{"stories": what `stories` returns, "notes": sentences for the reader}. The bounds are UTC."""


def stories(items: Iterable[Any], convert: Callable[[Any], Story]) -> list[Json]:
    """The items that have a title, a web link and a date. Raises ValueError if there are items and none does."""
    found = [_cleaned(item, convert) for item in items]
    if found and not any(found):
        raise ValueError("no story can be read")
    return [story for story in found if story]


def _cleaned(item: Any, convert: Callable[[Any], Story]) -> Json | None:
    try:
        story = convert(item)
        title, url = one_line(story.title), web_link(story.url)
        if not (title and url and story.published.tzinfo):
            return None
        return {
            "title": title,
            "url": url,
            "published": story.published.astimezone(UTC).isoformat(),
            "publisher": one_line(story.publisher or url.split("/")[2])[:80],
            "tagged": story.tagged,
        }
    except (*MALFORMED, OSError):  # a time stamp out of range is an OSError
        return None


def search_phrase(listing: Listing) -> str:
    """The name in lower case, with no punctuation but that inside a word, so that no part of it is an operator."""
    if words := re.findall(r"[^\W_]+(?:[&'.-][^\W_]+)*", bare_name(listing.name).lower()):
        return " ".join(words[:8])
    raise MissingData("no_news", f"{listing.symbol} has no name to search for.")
