"""Threads that want one key of the cache at the same time."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from tieout.domain.errors import SourceUnavailable
from tieout.sources.cache import DiskCache, Entry


def stored(cache):
    return cache.get("key", lambda _: True, lambda: Entry(0, {})).entry


@pytest.mark.parametrize(("is_on_disk", "step"), [(False, "replace"), (True, "read_bytes")])
def test_one_who_arrives_while_an_entry_is_on_disk_but_not_yet_in_memory_gets_the_same_copy(
    tmp_path, monkeypatch, is_on_disk, step
):
    if is_on_disk:
        stored(DiskCache(tmp_path))
    cache, late, take_step = DiskCache(tmp_path), [], getattr(Path, step)

    def then_let_another_in(*arguments):
        result = take_step(*arguments)
        monkeypatch.setattr(Path, step, take_step)
        late.append(pool.submit(stored, cache))
        wait(late, timeout=0.3)  # it ends sooner only if the latecomer did not wait for its turn
        return result

    with ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(Path, step, then_let_another_in)
        assert stored(cache) is late[0].result()


def test_one_for_whom_the_stored_entry_will_do_does_not_wait_for_a_download(tmp_path):
    stored(DiskCache(tmp_path))
    cache = DiskCache(tmp_path)

    def download():
        # One thread of this process, and one that stands for another process.
        assert [each.fetched for each in pool.map(stored, [cache, DiskCache(tmp_path)], timeout=20)] == [0, 0]
        return Entry(1, {})

    with ThreadPoolExecutor(2) as pool:
        assert cache.get("key", lambda _: False, download).entry.fetched == 1


def test_callers_who_waited_for_a_download_share_its_failure_and_a_later_one_tries_again(tmp_path):
    cache, asking, downloads = DiskCache(tmp_path), threading.Barrier(5), []
    cache.get("key", lambda _: False, lambda: Entry(0, {}))

    def download():
        downloads.append(time.sleep(0.2))
        raise SourceUnavailable("timeout", "It did not answer in time.")

    def ask(_):
        asking.wait()
        return cache.get("key", lambda _: False, download).stale_because.code

    with ThreadPoolExecutor(5) as pool:
        assert list(pool.map(ask, range(5))) == ["timeout"] * 5 and len(downloads) == 1
    cache.get("key", lambda _: False, download)
    assert len(downloads) == 2
