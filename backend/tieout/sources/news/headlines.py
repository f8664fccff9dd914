"""A headline, and what is done to those of every source: cleaning, the cutoff, and the removal of repeats."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Protocol
from urllib.parse import parse_qsl, quote, urlsplit
from zoneinfo import ZoneInfo

from tieout.domain import symbols
from tieout.domain.errors import InvalidRequest, MissingData
from tieout.domain.facts import Listing
from tieout.domain.limits import FIRST_YEAR, printable_line
from tieout.domain.notices import Notice
from tieout.english.words import fold
from tieout.sources.fetched import Fetched

LONGEST_TITLE, LONGEST_URL = 300, 2_000
REPRINTED_WITHIN = timedelta(days=3)  # later than this, the same words are a new story
SHARED_WORDS = 0.8
NEGATIONS = frozenset({"no", "not", "never"})
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_CREDIT = re.compile(r" [-|–—] [^-|–—]{1,30}$")
_TRACKING = re.compile(r"utm_.*|\.tsrc|guccounter|ncid|fbclid|gclid|ref|src|yptr")


@dataclass(frozen=True)
class Headline:
    title: str  # one printable line, and still other people's text: escape it for Markdown or HTML
    url: str | None  # None only from a data folder
    published: datetime  # UTC
    publisher: str
    feed: str


class News(Protocol):
    def headlines(self, listing: Listing, first: date, last: date, limit: int) -> Fetched[list[Headline]]:
        """Newest first, from the exchange's own days `first` to `last`. Raises rather than return none."""


@dataclass(frozen=True)
class Search:
    listing: Listing
    first: date
    last: date
    limit: int

    def __post_init__(self) -> None:
        if not date(FIRST_YEAR, 1, 1) <= self.first <= self.last < date.max or self.limit < 1:
            raise InvalidRequest(
                "bad_window",
                f"{self.limit} headlines from {self.first} to {self.last} cannot be listed. Ask for one or more, "
                f"from {FIRST_YEAR} on, with the earlier date first.",
            )

    @property
    def start(self) -> datetime:
        return datetime.combine(self.first, time.min, exchange_zone(self.listing.symbol)).astimezone(UTC)

    @property
    def end(self) -> datetime:
        return datetime.combine(self.last, time.max, exchange_zone(self.listing.symbol)).astimezone(UTC)

    def result(self, found: Iterable[Headline], warnings: list[Notice]) -> Fetched[list[Headline]]:
        start, end = self.start, self.end
        kept = _without_repeats(each for each in found if start <= each.published <= end)[::-1]
        if not kept:
            none = f"No headline about {self.listing.name} was found from {self.first} to {self.last}."
            raise MissingData("no_news", " ".join([none, *(each.message for each in warnings)]))
        if len(kept) > self.limit:
            warnings = [*warnings, Notice(f"These are the newest {self.limit} of {len(kept)} headlines.")]
        return Fetched(kept[: self.limit], tuple(warnings))


def exchange_zone(symbol: str) -> ZoneInfo:
    return ZoneInfo(symbols.time_zone_of(symbol) or "America/New_York")


def one_line(text: str) -> str:
    text = _TAG.sub("", html.unescape(html.unescape(text[: 10 * LONGEST_TITLE])))  # some feeds escape twice
    line = printable_line(text)
    return line if len(line) <= LONGEST_TITLE else f"{line[: LONGEST_TITLE - 1]}…"


def web_link(url: str) -> str | None:
    """An http(s) address, with nothing left in it that could end a Markdown link or an attribute."""
    url = url.strip()
    if len(url) > LONGEST_URL or not url.isprintable():
        return None
    if not re.match(r"(?ai)https?://\w[\w.-]*(:\d+)?([/?#]|$)", url):
        return None
    return quote(url, safe="%/:?#&=+,;@!$~")


def _without_repeats(headlines: Iterable[Headline]) -> list[Headline]:
    """Oldest first. Of repeats the earliest stays, since it is the one that dates the news."""
    kept: list[tuple[Headline, frozenset[str]]] = []
    addresses = set()
    for each in sorted(headlines, key=lambda headline: headline.published):
        words, address = _words(each), _address(each.url) if each.url else None
        recent = (theirs for old, theirs in kept if each.published - old.published <= REPRINTED_WITHIN)
        if address not in addresses and not any(_are_alike(words, theirs) for theirs in recent):
            kept.append((each, words))
        if address:
            addresses.add(address)
    return [headline for headline, _ in kept]


def _address(url: str) -> tuple[object, ...]:
    parts = urlsplit(url)
    query = sorted(pair for pair in parse_qsl(parts.query, keep_blank_values=True) if not _TRACKING.fullmatch(pair[0]))
    return parts.netloc.lower().removeprefix("www."), parts.path.rstrip("/"), *query


def _words(headline: Headline) -> frozenset[str]:
    """Without a closing credit to the publisher, or the apostrophes and possessives that GDELT drops."""
    title, publisher = fold(headline.title), re.sub(r"\W", "", fold(headline.publisher))
    if (credit := _CREDIT.search(title)) and re.sub(r"\W", "", credit[0]) in publisher:
        title = title[: credit.start()]
    return frozenset(re.findall(r"[^\W_]+", re.sub(r"['’](s\b)?", "", title)))


def _are_alike(one: frozenset[str], other: frozenset[str]) -> bool:
    """Whether one title only adds a little to the other. A changed word, "rises" for "falls", is another story."""
    short, long = sorted((one, other), key=len)
    return short <= long and len(short) >= SHARED_WORDS * len(long) and not NEGATIONS & (long - short)
