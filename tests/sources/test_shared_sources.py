"""Downloads and rate limits shared through a real Redis. Each worker has a home of its own, as on its own machine."""

import io
import itertools
import pickle
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import numpy as np
import pytest
import redis

from support.data import rows, weekdays
from support.loopback import Clock
from support.news import story
from support.sec import CONTACT, filing, submissions
from support.yahoo import chart_body
from tieout.domain.errors import InvalidRequest, SourceUnavailable
from tieout.english.directory import listing_of
from tieout.settings import Settings
from tieout.sources import shared
from tieout.sources.base import open_source
from tieout.sources.library import Library
from tieout.sources.sec import EdgarOnline
from tieout.sources.sec.client import new_pacer
from tieout.sources.storage import Storage

# Waits for a line of CIKs, and looks them up side by side.
WORKER = """
import sys
from concurrent.futures import ThreadPoolExecutor
from tieout.settings import Settings
from tieout.sources.library import Library
import httpx2, redis

edgar = Library(Settings.load(), None).edgar
print("ready", flush=True)
for line in sys.stdin:
    print(*ThreadPoolExecutor(8).map(lambda cik: edgar.filer(int(cik)).name, line.split()), flush=True)
"""


@pytest.fixture
def store(redis_server):
    with redis.Redis.from_url(redis_server.start().url) as client:
        client.flushall()
        yield client
    redis_server.start()


@pytest.fixture
def filers(sec):
    for cik in range(1, 50):
        sec.files |= submissions(cik, [filing("2024-05-01")], name=f"Filer{cik}")
    return sec


@pytest.fixture
def worker(store, redis_server, filers, tmp_path):
    """Each call gives a source that has only Redis in common with the others."""
    homes = itertools.count()

    def make(url=redis_server.url, **options):
        storage = Storage(tmp_path / str(next(homes)))
        storage.shared = shared.Shared(url)  # a connection of its own
        return EdgarOnline(storage, CONTACT, pacer=new_pacer(back_off=()), **options)

    return make


def most_in_a_second(requests):
    return max(sum(0 <= other.arrived - each.arrived < 1 for other in requests) for each in requests)


def test_processes_download_once_and_keep_the_secs_limit_even_as_redis_dies_and_returns(
    store, redis_server, filers, tmp_path, monkeypatch
):
    monkeypatch.setenv("TIEOUT_REDIS_URL", redis_server.url)
    monkeypatch.setenv("TIEOUT_SEC_CONTACT", CONTACT)
    workers = []

    def look_up(ciks_of):
        for number, each in enumerate(workers):
            print(*ciks_of(number), file=each.stdin, flush=True)
        for number, each in enumerate(workers):
            assert each.stdout.readline().split() == [f"Filer{cik}" for cik in ciks_of(number)]

    def downloads_when_all_want(cik):
        before = len(filers.requests)
        look_up(lambda _: [cik])
        return len(filers.requests) - before

    try:
        for number in range(4):
            monkeypatch.setenv("TIEOUT_HOME", str(tmp_path / str(number)))
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            workers.append(subprocess.Popen([sys.executable, "-c", WORKER], **pipes))
        assert [each.stdout.readline() for each in workers] == ["ready\n"] * 4

        look_up(lambda number: [1, 2, *range(10 + number, 26, 4)])
        assert len(filers.requests) == 18
        redis_server.kill()
        look_up(lambda number: [1, *range(26 + number, 34, 4)])
        assert len(filers.requests) == 26
        redis_server.start()
        look_up(lambda number: [*range(34 + number, 46, 4)])
        # Each process tries Redis again in its own time, and until then downloads for itself.
        assert any(downloads_when_all_want(cik) == 1 for cik in range(3, 10))
    finally:
        for each in workers:
            each.kill()
            each.communicate()
    assert most_in_a_second(filers.requests) <= 10


def test_a_restart_that_nobody_notices_does_not_double_the_burst(worker, redis_server, filers):
    first, second = worker(), worker()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(first.filer, range(1, 9)))
        redis_server.kill()
        redis_server.start()
        list(pool.map(second.filer, range(9, 17)))
    assert most_in_a_second(filers.requests) <= 10


def test_a_refusal_seen_by_one_rests_them_all(worker, filers):
    filers.failures = [(429, "no")]
    for source in (worker(), worker()):
        with pytest.raises(SourceUnavailable, match="too many requests"):
            source.filer(1)
    assert len(filers.requests) == 1


def test_one_machines_dead_network_rests_no_other(worker, monkeypatch):
    with monkeypatch.context() as patch, socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        patch.setenv("TEST_SEC_URL", f"http://127.0.0.1:{unlistening.getsockname()[1]}")
        with pytest.raises(SourceUnavailable, match="cannot be reached"):
            worker().filer(1)
    assert worker().filer(1).name == "Filer1"


def test_the_teams_old_copy_is_not_taken_for_fresh_but_answers_when_the_source_fails(worker, filers):
    clock, today = Clock("2024-06-05T15:00Z"), date(2024, 6, 5)
    worker(clock=clock).filings(1, today)
    clock.now += 3 * 86_400
    filers.failures = [(503, "down")]
    assert "3 days old" in worker(clock=clock).filings(1, today).warnings[0].message
    assert not worker(clock=clock).filings(1, today).warnings and len(filers.requests) == 3


def test_a_pickle_in_redis_is_never_loaded(worker, store, filers, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").mkdir, ()

    worker().filer(1)
    np.savez(archive := io.BytesIO(), _entry=np.array([Trap()]))
    for planted in (pickle.dumps(Trap()), archive.getvalue()):
        for key in store.keys():  # noqa: SIM118 - a Redis command
            store.set(key, planted)
        assert worker().filer(1).name == "Filer1"
    assert len(filers.requests) == 3 and not (tmp_path / "sprung").exists()


def test_a_silent_redis_costs_one_timeout_and_its_password_is_not_logged(worker, monkeypatch, caplog):
    monkeypatch.setattr(shared, "TIMEOUT_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert worker(f"redis://:hunter2@127.0.0.1:{silent.getsockname()[1]}").filer(1).name == "Filer1"
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
    assert "Redis cannot be used" in caplog.text and "hunter2" not in caplog.text


def test_prices_headlines_and_the_economy_are_shared_too_and_every_key_expires(
    store, redis_server, yahoo_news, gdelt, world_bank, tmp_path
):
    today = date.today() - timedelta(days=2)  # a day that has begun in every time zone
    yahoo_news.charts["KO"] = chart_body("KO", rows(weekdays("2024-01-08", 3), [60, 61, 62]))
    yahoo_news.stories = [story("Coca-Cola opens a plant", f"{today}T12:00")]
    world_bank.values = {"NY.GDP.MKTP.CD": {"USA": {2020: 5.0}}}
    for home in "ab":
        settings = Settings.load().replace(home=tmp_path / home, redis_url=redis_server.url)
        library = Library(settings, prices := open_source(settings))
        assert prices.history("KO", date(2024, 1, 10)).columns["close"].tolist() == [60, 61, 62]
        assert len(library.news.headlines(listing_of("KO"), today - timedelta(days=5), today, 5).value) == 1
        assert library.world_bank.series(["USA"], "gdp", 2020, 2020).value.values == {"USA": {2020: 5.0}}
        yahoo_news.stories = []
    assert (yahoo_news.downloads, len(world_bank.requests)) == (["KO"], 1)
    assert len(store.keys("*:pace:*")) == 3 and all(store.ttl(key) > 0 for key in store.scan_iter())


def test_without_the_redis_package_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "redis", None)
    with pytest.raises(InvalidRequest, match=r'pip install "\.\[team\]"'):
        shared.Shared("redis://127.0.0.1:1")
