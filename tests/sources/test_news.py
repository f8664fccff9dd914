import json
import logging
import threading
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from support.data import RECORDINGS, needs_recordings
from support.loopback import Clock, Raw
from support.news import story
from tieout.domain.errors import InvalidRequest, MissingData, SourceUnavailable
from tieout.domain.facts import Listing
from tieout.english.directory import listing_of
from tieout.sources.files.content import content_of
from tieout.sources.files.table import BadFile
from tieout.sources.news import Headline, NewsFolder, NewsOnline
from tieout.sources.news.gdelt import Gdelt
from tieout.sources.news.newsapi import NewsApi
from tieout.sources.news.yahoo import YahooNews
from tieout.sources.pacing import Pacer
from tieout.sources.storage import Storage

NVIDIA = listing_of("NVDA")
FIRST, LAST, NOON = date(2024, 5, 20), date(2024, 5, 24), "2024-05-22T16:00"
GOOD = story("Nvidia opens a plant", NOON)


@pytest.fixture
def clock():
    return Clock("2024-06-01T12:00Z")


@pytest.fixture
def feeds(gdelt, newsapi, yahoo_news, tmp_path):
    def unpaced():
        return Pacer(interval=0, back_off=(), cool_down=0)

    return {
        "yahoo": YahooNews(tmp_path, unpaced()),
        "gdelt": Gdelt(gdelt.url, pacer=unpaced()),
        "newsapi": NewsApi(newsapi.key, newsapi.url),
    }


@pytest.fixture
def ask(feeds, clock, tmp_path):
    def headlines(names="gdelt", listing=NVIDIA, first=FIRST, last=LAST, limit=50, patience=60, grace=60):
        chosen = [feeds[name] for name in names.split()]
        news = NewsOnline(Storage(tmp_path), None, feeds=chosen, patience=patience, grace=grace, clock=clock)
        return news.headlines(listing, first, last, limit)

    return headlines


def titles(fetched):
    return [each.title for each in fetched.value]


def test_all_feeds_are_merged_newest_first_and_then_cached(ask, gdelt, newsapi, yahoo_news):
    yahoo_news.stories = [story(f"Nvidia story {n}", f"2024-05-20T1{n}:00") for n in (3, 2, 1)]
    yahoo_news.found = [story("NVDA slips", "2024-05-21T12:00")]
    gdelt.stories, newsapi.stories = [GOOD], [story("Nvidia hires", "2024-05-23T12:00")]
    found = ask("yahoo gdelt newsapi")
    assert [each.feed for each in found.value] == ["NewsAPI", "GDELT", *["Yahoo Finance"] * 4]
    assert found.value[1] == Headline(GOOD["title"], GOOD["url"], GOOD["at"], "news.example", "GDELT")
    yahoo_news.stop()
    assert ask("yahoo gdelt newsapi") == found and len(gdelt.requests) == len(newsapi.requests) == 1
    assert "newest 2 of 6" in ask("yahoo gdelt newsapi", limit=2).warnings[-1].message


def test_the_feeds_are_asked_at_the_same_time(ask, gdelt, newsapi):
    both, gdelt.stories = threading.Barrier(2, timeout=5), [GOOD]
    for server in (gdelt, newsapi):
        server.answer = lambda request, answer=server.answer: (both.wait(), answer(request))[1]
    assert not ask("gdelt newsapi").warnings


@pytest.mark.parametrize(
    ("symbol", "inside", "outside"),
    [
        ("NVDA", ["2024-05-25T03:59", "2024-05-20T04:00"], ["2024-05-25T04:00", "2024-05-20T03:59"]),
        ("7203.T", ["2024-05-24T14:59", "2024-05-19T15:00"], ["2024-05-24T15:00", "2024-05-19T14:59"]),
    ],
)
def test_the_dates_are_the_exchanges_own(ask, gdelt, symbol, inside, outside):
    gdelt.stories = [story(f"${symbol} story {n}", at) for n, at in enumerate(inside + outside)]
    assert titles(ask(listing=listing_of(symbol))) == [f"${symbol} story 0", f"${symbol} story 1"]


def test_repeats_go_and_the_earliest_stays(ask, gdelt, newsapi):
    newsapi.stories = [
        story("Nvidia's profit rises 3.5% on the year - The Daily Example", "2024-05-22T10:00"),
        story("Nvidia wins an order", "2024-05-22T11:00", "https://www.news.example/a/?utm_source=x"),
        story("Nvidia's profit falls 3.5% on the year", "2024-05-22T12:00"),
    ]
    gdelt.stories = [
        story("UPDATE : Nvidia profit rises 3 . 5 % on the year", NOON),
        story("An order for Nvidia", NOON, "http://news.example/a"),
    ]
    assert titles(ask("gdelt newsapi")) == [each["title"] for each in reversed(newsapi.stories)]


def test_only_clean_english_titles_with_web_links_are_kept(ask, gdelt):
    gdelt.stories = [
        story("<b>Nvidia</b> &amp;amp; friends\n\x1b gain 3 . 5 % , again", NOON, "https://news.example/a (b)"),
        story("Nvidia runs a script", NOON, "javascript:alert(1)"),
        story("Nvidia steigt", NOON, language="German"),
        story("Las acciones de Nvidia suben en la bolsa", NOON),
        story("Chip makers gain", NOON),
        story(None, NOON),
    ]
    [kept] = ask().value
    assert (kept.title, kept.url) == ("Nvidia & friends gain 3.5%, again", "https://news.example/a%20%28b%29")


@pytest.mark.parametrize(
    ("name", "phrase", "query"),
    [
        ('Acme" OR (x) -y domain:z +NOT', '"acme or x y domain z not"', '"acme or x y domain z not"'),
        ("Target Corp.", '"target"', '"target" (stock OR shares OR earnings OR company)'),
        ("3M Co", '"3m"', '"3m stock"'),
    ],
)
def test_a_name_is_never_a_search_operator(ask, gdelt, newsapi, name, phrase, query):
    with pytest.raises(MissingData, match="No headline"):
        ask("gdelt newsapi", Listing(symbol="ACME", name=name))
    assert newsapi.requests[0].query["q"] == phrase
    assert gdelt.requests[0].query["query"] == f"{query} sourcelang:english"


def test_a_feed_that_cannot_reach_the_dates_is_skipped_or_cut_short_and_says_so(ask, gdelt, newsapi):
    gdelt.stories = [story("Nvidia in spring", "2024-03-20T12:00")]
    warnings = ask("gdelt newsapi", first=date(2024, 1, 1), last=date(2024, 3, 31)).warnings
    assert "NewsAPI was not asked" in warnings[0].message and "only to 2024-03-03" in warnings[1].message
    assert not newsapi.requests and gdelt.requests[0].query["startdatetime"] == "20240303120000"
    with pytest.raises(MissingData, match="GDELT was not asked"):
        ask("yahoo gdelt newsapi", first=date(2020, 1, 1), last=date(2020, 2, 1))


def test_yahoo_says_how_far_back_its_latest_stories_go_and_is_asked_again_later(ask, yahoo_news, clock):
    yahoo_news.found = [GOOD]
    [warning] = ask("yahoo", last=date(2024, 6, 1)).warnings
    assert warning.message == "Yahoo Finance's headlines reach back only to 2024-05-22."
    yahoo_news.found = [GOOD, story("Nvidia hires", "2024-06-01T12:30")]
    clock.now += 3_600
    assert len(ask("yahoo", last=date(2024, 6, 1)).value) == 2


FAULTS = [
    (200, "That query will not do."),
    (200, b'{"status": "ok", "articles": [{"title": "Nvi'),
    (200, {"status": "error", "code": "unexpectedError"}),
    (200, Raw(fault="truncated")),
    (200, Raw(fault="trickling")),
    (200, b" " * 30_000),
    *((status, "no") for status in (403, 404, 429, 500)),
]


@pytest.mark.parametrize("fault", FAULTS, ids=range(len(FAULTS)))
@pytest.mark.parametrize("failing", ["gdelt", "newsapi"])
def test_one_feeds_failure_is_a_warning(ask, feeds, gdelt, newsapi, failing, fault):
    gdelt.stories = newsapi.stories = [GOOD]
    {"gdelt": gdelt, "newsapi": newsapi}[failing].always = fault
    feeds[failing].web = replace(feeds[failing].web, deadline=0.2, max_bytes=20_000)
    found = ask("gdelt newsapi")
    assert len(found.value) == 1 and found.warnings[0].message.lower().startswith(f"{failing}'s headlines are missing")


@pytest.mark.parametrize("fault", [(429, "no"), (200, "Will be right back"), (200, b'{"da'), (500, {})])
def test_it_is_an_error_only_when_every_feed_fails(ask, gdelt, yahoo_news, fault):
    gdelt.always = yahoo_news.always = fault
    with pytest.raises(SourceUnavailable, match=r"Yahoo Finance's headlines are missing.*GDELT's"):
        ask("yahoo gdelt")


def test_a_silent_feed_is_not_waited_for(ask, gdelt, newsapi):
    gdelt.always, newsapi.stories = (200, Raw(fault="silent")), [GOOD]
    ask("newsapi")
    assert "did not answer in time" in ask("gdelt newsapi", patience=0.3).warnings[0].message


@pytest.mark.parametrize("trouble", [(200, Raw(fault="silent")), (429, "Too Many Requests")])
def test_gdelt_holds_up_no_answer_and_its_rest_outlasts_the_process(ask, feeds, gdelt, newsapi, clock, trouble):
    gdelt.always, newsapi.stories = trouble, [GOOD]
    for last in (LAST, date(2024, 5, 25)):
        feeds["gdelt"] = Gdelt(gdelt.url)  # as in a new process
        found = ask("gdelt newsapi", last=last, grace=1)
        assert titles(found) == [GOOD["title"]] and "GDELT's headlines are missing" in found.warnings[0].message
    assert len(gdelt.requests) == 1
    clock.now += 61
    feeds["gdelt"], gdelt.always = Gdelt(gdelt.url), None
    gdelt.stories = [GOOD]
    assert titles(ask(last=date(2024, 5, 26))) == [GOOD["title"]] and len(gdelt.requests) == 2


def test_gdelt_is_not_asked_out_of_turn_nor_waited_for(ask, feeds, gdelt):
    feeds["gdelt"].pacer, gdelt.stories = Pacer(interval=500, longest_wait=2), [GOOD]
    ask()
    with pytest.raises(SourceUnavailable, match="one request in 500 seconds"):
        ask(listing=listing_of("AMD"))
    assert len(gdelt.requests) == 1


def test_gdelts_invalid_characters_are_forgiven(ask, gdelt):
    article = b'"url": "https://news.example/", "seendate": "20240522T160000Z", "language": "English"'
    gdelt.always = 200, b'{"articles": [{"title": "Nvidia\\\'s\tday", ' + article + b"}]}"
    assert titles(ask()) == ["Nvidia's day"]


def test_a_stale_copy_is_served_with_its_age(ask, gdelt, clock):
    gdelt.stories = [GOOD]
    ask()
    clock.now += 8 * 86_400
    gdelt.always = 200, "Kindly limit requests."
    [warning] = ask().warnings
    assert warning.code == "stale_cache" and "8 days old" in warning.message and "refusing" in warning.message


@pytest.mark.parametrize("key", ["secret-wrong", "secret\nX: y", "secret-é"])
def test_the_key_is_in_no_url_message_or_log(ask, feeds, newsapi, caplog, key):
    feeds["newsapi"].key = key
    with caplog.at_level(logging.DEBUG), pytest.raises(SourceUnavailable, match="TIEOUT_NEWSAPI_KEY") as caught:
        ask("newsapi")
    assert "secret" not in f"{caught.value}{caplog.text}{feeds['newsapi']}{[each.query for each in newsapi.requests]}"


def test_a_backward_window_is_refused(ask):
    with pytest.raises(InvalidRequest):
        ask(first=LAST, last=FIRST)


def from_folder(root, content):
    (root / "headlines").mkdir()
    (root / "headlines" / "NVDA.json").write_text(content if isinstance(content, str) else json.dumps(content))
    return NewsFolder(root).headlines(NVIDIA, FIRST, LAST, 10)


def test_a_folder_gives_its_headlines_within_the_dates(tmp_path):
    days = ["2024-05-20", "2024-05-24T23:00", "2024-05-22T10:00:00+02:00", "2024-05-25"]
    items = [{"title": f"Q&amp;A {n}", "published": day, "publisher": "Wire"} for n, day in enumerate(days)]
    assert from_folder(tmp_path, items).value == [
        Headline(f"Q&A {n}", None, datetime(2024, 5, day, hour, tzinfo=UTC), "Wire", "data folder")
        for n, day, hour in ((1, 25, 3), (2, 22, 8), (0, 20, 16))
    ]


ITEM = {"title": "A", "published": "2024-05-21", "publisher": "Wire"}


@pytest.mark.parametrize(
    "content",
    ["[{", {}, [3], [ITEM | {"title": 4}], [ITEM | {"published": "May"}], [ITEM | {"url": "ftp://a.example"}]],
)
def test_a_bad_file_is_named(tmp_path, content):
    with pytest.raises(BadFile, match=r"headlines/NVDA\.json"):
        from_folder(tmp_path, content)


def test_no_file_is_missing_data(tmp_path):
    with pytest.raises(MissingData, match=r"Add headlines/NVDA\.json"):
        NewsFolder(tmp_path).headlines(NVIDIA, FIRST, LAST, 10)


@needs_recordings
@pytest.mark.parametrize(("symbol", "name"), [("AAPL", "Apple"), ("TSLA", "Tesla")])
def test_a_recorded_search_keeps_exactly_the_titles_that_name_the_company(ask, yahoo_news, clock, symbol, name):
    sent = yahoo_news.searches[symbol] = json.loads(content_of(RECORDINGS / "yahoo" / f"search-{symbol}.news.json"))
    clock.now, day = Clock("2025-08-23T00:00Z").now, date(2025, 8, 22)
    expected = [each["title"] for each in sent["news"] if name in each["title"]]
    assert titles(ask("yahoo", listing_of(symbol), day, day)) == expected


@needs_recordings
def test_recorded_articles_are_read(ask, gdelt, newsapi, clock):
    gdelt.always = 200, content_of(RECORDINGS / "news/gdelt/artlist-india.200.json.gz")
    newsapi.always = 200, content_of(RECORDINGS / "news/newsapi/everything-dated.200.json")
    clock.now = Clock("2026-01-24T00:00Z").now
    found = ask("gdelt", Listing(symbol="ZZZZ", name="India"), date(2026, 1, 1), date(2026, 1, 23))
    assert len(set(titles(found))) == len(found.value) > 10 and "250 best" in found.warnings[0].message
    clock.now = Clock("2021-10-14T00:00Z").now
    found = ask("newsapi", listing_of("MRNA"), date(2021, 10, 10), date(2021, 10, 12))
    assert all("Moderna" in title for title in titles(found)) and "20 of its 162" in found.warnings[0].message


@needs_recordings
@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("gdelt/rate-limit.429.txt", "refusing"),
        ("gdelt/query-too-short.200.txt", "a notice"),
        ("newsapi/apiKeyInvalid.401.json", "did not accept the key"),
        ("newsapi/rateLimited.429.json", "quota"),
        ("newsapi/too-far-in-past.426.json", "does not reach back"),
        ("newsapi/everything-empty.200.json", "No headline"),
    ],
)
def test_recorded_errors_are_told_apart(ask, gdelt, newsapi, name, said):
    gdelt.always = newsapi.always = int(name.split(".")[1]), content_of(RECORDINGS / "news" / name)
    with pytest.raises((SourceUnavailable, MissingData), match=said):
        ask(name.partition("/")[0])
