"""The cache's folder stays within TIEOUT_CACHE_MB."""

import os
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import numpy as np

from support.data import rows, weekdays
from support.yahoo import chart_body
from tieout.settings import Settings
from tieout.sources.base import open_source
from tieout.sources.cache import Entry
from tieout.sources.storage import Storage


def size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def is_downloaded(cache, key, kilobytes=100, fresh=True):
    asked = []
    entry = Entry(0, {}, {"bytes": np.zeros(kilobytes * 1000, np.uint8)})
    served = cache.get(key, lambda _: fresh, lambda: asked.append(key) or entry)
    assert len(served.entry.arrays["bytes"]) == kilobytes * 1000 and not served.warnings
    return bool(asked)


def test_the_entry_used_longest_ago_is_dropped_first_whatever_its_source(tmp_path):
    storage = Storage(tmp_path, max_mb=1)
    prices, filings = storage.cache("prices"), storage.cache("filings")
    is_downloaded(prices, "favourite")
    is_downloaded(prices, "forgotten")
    for number in range(30):
        assert is_downloaded(filings, str(number)) and not is_downloaded(prices, "favourite")
        assert size(tmp_path) <= 1_000_000
    assert not is_downloaded(filings, "25") and is_downloaded(prices, "forgotten")


def test_writers_that_know_nothing_of_each_other_keep_one_bound_and_leave_no_locks(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda key: is_downloaded(Storage(tmp_path, 1).cache("a"), str(key)), range(60)))
    assert 500_000 < size(tmp_path) <= 1_000_000 and not list(tmp_path.rglob("*.lock"))


def test_the_folder_is_not_walked_until_it_is_full(tmp_path, monkeypatch):
    is_downloaded(Storage(tmp_path, 1).cache("a"), "first")
    walked, walk = [], os.walk
    monkeypatch.setattr(os, "walk", lambda folder: walked.append(folder) or walk(folder))
    for _ in range(20):
        assert is_downloaded(Storage(tmp_path, 1).cache("a"), "refreshed", fresh=False)
    assert tmp_path not in walked


def test_a_lower_limit_clears_old_entries_and_what_a_killed_process_left(tmp_path):
    (tmp_path / "a").mkdir()
    (draft := tmp_path / "a" / "key.123.part").write_bytes(bytes(900_000))
    os.utime(draft, (0, 0))
    for key in "abc":
        is_downloaded(Storage(tmp_path, 10).cache("a"), key, 400)
    is_downloaded(Storage(tmp_path, 1).cache("a"), "d")
    assert size(tmp_path) <= 1_000_000 and not draft.exists()


def test_an_entry_larger_than_the_limit_is_served_from_memory_and_displaces_nothing(tmp_path):
    cache = Storage(tmp_path, 1).cache("a")
    is_downloaded(cache, "small")
    assert is_downloaded(cache, "huge", 2_000) and not is_downloaded(cache, "huge", 2_000)
    assert [path.name for path in tmp_path.rglob("*.npz")] == ["small.npz"]


def test_the_setting_bounds_what_yahoo_leaves(yahoo):
    settings, days = Settings.load().replace(cache_mb=1), weekdays("2010-01-04", 3_000)
    source = open_source(settings)
    for symbol in ("A", "B", "C", "D", "E", "F"):
        yahoo.charts[symbol] = chart_body(symbol, rows(days, [50] * len(days)))
        source.history(symbol, date(2020, 1, 2))
    assert 400_000 < size(settings.home) <= 1_000_000
