"""The default search gets its model from a stand-in for the hub, and keywords serve until it has."""

import hashlib
import os
import threading
import time

import numpy as np
import pytest

from support.filing_html import p, parse
from support.loopback import Raw, Service
from tieout.settings import SAMPLE_FOLDER, Settings
from tieout.sources import indexes, search_model
from tieout.sources.documents import Embedder
from tieout.sources.documents.embeddings import DIMENSIONS, FILES
from tieout.sources.indexes import Indexes
from tieout.sources.storage import Storage

DOCUMENT = parse(p("Cobalt for our glazing is scarce this year.", "Our kilns burn gas day and night."))


class Hub(Service):
    def __init__(self):
        self.gate = threading.Event()
        self.gate.set()
        super().__init__()

    def answer(self, request):
        self.gate.wait(60)
        body = request.path.encode()
        headers = {"etag": hashlib.sha256(body).hexdigest(), "x-repo-commit": "a" * 40, "connection": "close"}
        return 200, Raw(body, headers=headers)


class Glazing:
    """In the model's place. It takes every question to be about glazing."""

    def __init__(self, folder, cache):
        assert all((folder / name).read_text().endswith(name) for name in FILES)

    def likeness_to(self, texts):
        return lambda question: [0.7 * ("glazing" in text) for text in texts]


@pytest.fixture
def hub(monkeypatch, tmp_path):
    server = Hub()
    monkeypatch.delenv("TIEOUT_EMBEDDINGS")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    for name, value in {
        "HF_ENDPOINT": server.url,
        "HF_HOME": tmp_path / "hf",
        "TIEOUT_HOME": tmp_path / "home",
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(search_model, "WAIT_SECONDS", 60)
    monkeypatch.setattr(indexes, "Embedder", Glazing)
    yield server
    server.gate.set()
    server.stop()


def searched(source, question="pigment famine", by_meaning=True):
    index = source.of(DOCUMENT, by_meaning)
    return bool(index.value.search(question)), " ".join(each.message for each in index.warnings)


def test_a_plain_install_downloads_the_model_once_and_searches_by_meaning(hub):
    assert searched(Indexes(Settings.load())) == (True, "")
    requests = len(hub.requests)
    assert searched(Indexes(Settings.load())) == (True, "") and len(hub.requests) == requests


def test_keywords_serve_while_it_downloads_and_a_running_server_then_takes_it_up(hub, monkeypatch):
    monkeypatch.setattr(search_model, "WAIT_SECONDS", 0)
    hub.gate.clear()
    source = Indexes(settings := Settings.load())
    is_found, note = searched(source, "cobalt")
    assert is_found and "keywords alone" in note and "still being downloaded" in note and not searched(source)[0]
    hub.gate.set()
    for _ in range(600):
        if not search_model.is_at_hand(settings.home):
            time.sleep(0.1)
    assert searched(source) == (True, "")


def test_a_failed_download_is_said_and_is_tried_again_only_later(hub):
    hub.always, source = (404, Raw(b"")), Indexes(settings := Settings.load())
    assert "could not be downloaded" in searched(source)[1]
    hub.always, requests = None, len(hub.requests)
    assert searched(source, "cobalt")[0] and len(hub.requests) == requests
    os.utime(search_model.folder_in(settings.home) / search_model.ATTEMPT, (0, 0))
    assert searched(source) == (True, "")


def test_a_damaged_model_is_dropped(hub, monkeypatch):
    monkeypatch.setattr(indexes, "Embedder", Embedder)
    is_found, note = searched(Indexes(settings := Settings.load()), "cobalt")
    assert is_found and "cannot be read" in note and not search_model.is_at_hand(settings.home)


def test_the_demo_a_search_by_keywords_and_the_setting_off_download_nothing(hub):
    assert searched(Indexes(Settings.load(SAMPLE_FOLDER))) == (False, "")
    assert searched(Indexes(Settings.load()), by_meaning=False) == (False, "")
    assert searched(Indexes(Settings.load().replace(embeddings="off"))) == (False, "")
    assert not hub.requests


def test_a_filing_that_is_slow_to_embed_is_searched_by_keywords_meanwhile(hub, monkeypatch):
    gate = threading.Event()
    monkeypatch.setattr(Glazing, "likeness_to", lambda *_: gate.wait(60))
    is_found, note = searched(Indexes(Settings.load().replace(tool_timeout=0.01)), "cobalt")
    gate.set()
    assert is_found and "TIEOUT_TOOL_TIMEOUT" in note


def test_a_filing_is_embedded_once_for_all_processes(tmp_path):
    embedded = []

    class Counting(Embedder):
        def __init__(self):
            self._cache, self._version = Storage(tmp_path).cache("search"), "one"

        def _vector(self, text):
            embedded.append(text)
            return np.eye(DIMENSIONS, dtype=np.float32)[len(text)]

    assert [Counting().likeness_to(["a", "bb", "ccc"])("??") for _ in range(2)] == [[0, 1, 0]] * 2
    assert sorted(embedded) == ["??", "??", "a", "bb", "ccc"]
