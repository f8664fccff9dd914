"""GDELT's article search. It needs no key, is often busy, and dates a story by when it first saw it."""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tieout.domain.errors import SourceUnavailable
from tieout.domain.facts import Listing
from tieout.english.words import lexicon
from tieout.sources.fetched import MINUTE, Json
from tieout.sources.news.feed import Story, search_phrase, stories
from tieout.sources.pacing import Pacer
from tieout.sources.web import Reply, Web

MOST_ARTICLES = 250
SHORTEST_PHRASE = 5  # it refuses shorter ones
WEB = Web("GDELT", deadline=30, max_bytes=5_000_000)  # it often takes 13 to 22 seconds


def new_pacer() -> Pacer:
    return Pacer(interval=5.5, back_off=(), cool_down=MINUTE, longest_wait=2, remembered=("rate_limited", "timeout"))


@dataclass
class Gdelt:
    url: str = "https://api.gdeltproject.org"
    web: Web = WEB
    pacer: Pacer = field(default_factory=new_pacer)

    name = "GDELT"
    reach = timedelta(days=90)
    searches_dates = True
    is_slow = True

    def fetch(self, listing: Listing, start: datetime, end: datetime) -> Json:
        params: dict[str, str | int] = {
            "query": _query(search_phrase(listing)),
            "mode": "artlist",
            "format": "json",
            "sort": "hybridrel",  # by date, a large company would fill the list in its last few hours
            "maxrecords": MOST_ARTICLES,
            "startdatetime": f"{start:%Y%m%d%H%M%S}",
            "enddatetime": f"{end:%Y%m%d%H%M%S}",
        }
        return self.pacer.call(lambda: self._read(self.web.get(f"{self.url}/api/v2/doc/doc", params)))

    def _read(self, reply: Reply) -> Json:
        text = reply.body.decode(errors="replace").strip()
        is_json = text.startswith("{")
        if reply.status == 429 or (not is_json and "limit requests" in text.lower()):
            raise SourceUnavailable("rate_limited", "GDELT is refusing requests for now. Wait a minute.")
        if reply.status != 200:
            raise self.web.unusable(f"status {reply.status}")
        if not is_json:
            raise self.web.unusable("a notice in place of articles")
        with self.web.reading():
            sent = json.loads(_with_valid_escapes(text), strict=False)
            articles = sent["articles"] if sent else []  # no match is {}
            english = [each for each in articles if each.get("language") == "English"]
            notes = [f"GDELT gave only its {MOST_ARTICLES} best matches."] if len(articles) >= MOST_ARTICLES else []
            return {"stories": stories(english, _story), "notes": notes}


def _query(phrase: str) -> str:
    if len(phrase) >= SHORTEST_PHRASE:
        term = f'"{phrase}"'
    elif len(phrase) > 2 and phrase.isalpha() and phrase not in lexicon().function:
        term = phrase
    else:
        term = f'"{phrase} stock"'
    narrowed = " (stock OR shares OR earnings OR company)" if phrase in lexicon().english else ""
    return f"{term}{narrowed} sourcelang:english"


def _with_valid_escapes(text: str) -> str:
    return re.sub(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\', lambda match: match[1] or "", text)


def _story(article: Json) -> Story:
    # It puts spaces around punctuation, which would turn 3.5 into two numbers.
    title = re.sub(r"(?<=\d) ?([.]) (?=\d)|(?<=\d) ?(,) (?=\d{3}\b)", r"\1\2", article["title"])
    title = re.sub(r" +(?=[,.:;?!%)](?:\s|$))|(?<=\() +", "", title)
    return Story(title, article["url"], datetime.fromisoformat(article["seendate"]), article.get("domain"))
