"""The search index of each filing: by meaning where the model is at hand, and by keywords until it is."""

import threading
from concurrent.futures import Future
from pathlib import Path

from tieout.domain.errors import TieoutError
from tieout.domain.notices import Notice
from tieout.settings import DEMO_SOURCE, Settings
from tieout.sources import search_model
from tieout.sources.documents import Document, Embedder, Index
from tieout.sources.documents.embeddings import check_installed
from tieout.sources.fetched import Fetched
from tieout.sources.memo import Memo
from tieout.sources.storage import Storage
from tieout.sources.web import in_background

SHARE_OF_A_CALL = 0.4  # of a tool's time limit: the longest that a search waits for a filing to be embedded
BY_KEYWORDS = "Filings were searched by keywords alone, which find less."


class Indexes:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._embedder: Embedder | None = None
        # By the document's id, which no other can take while the index holds the document.
        self._built: Memo[Future[Index]] = Memo(12)
        self._loading, self._building = threading.Lock(), threading.Lock()

    def of(self, document: Document, by_meaning: bool) -> Fetched[Index]:
        try:
            if by_meaning and (embedder := self._model()):
                patience = self._settings.tool_timeout * SHARE_OF_A_CALL
                return Fetched(self._index(document, embedder).result(patience))
            why = None
        except TimeoutError:
            why = "Indexing this filing by meaning takes longer than TIEOUT_TOOL_TIMEOUT allows."
        except TieoutError as error:
            why = error.message
        return Fetched(self._index(document, None).result(), (Notice(f"{BY_KEYWORDS} {why}"),) if why else ())

    def _index(self, document: Document, embedder: Embedder | None) -> Future[Index]:
        key = id(document), bool(embedder)
        with self._building:
            kept = self._built.get(key)
            if kept and not (kept.done() and kept.exception()):
                return kept
            return self._built.put(key, in_background(lambda: Index(document, embedder)))

    def _model(self) -> Embedder | None:
        """None where none is wanted. A failure is not kept, so a running server takes the model up when it comes."""
        settings = self._settings
        is_offline = settings.embeddings == "auto" and settings.source == DEMO_SOURCE  # the demo uses no network
        if settings.embeddings == "off" or (is_offline and not search_model.is_at_hand(settings.home)):
            return None
        with self._loading:
            self._embedder = self._embedder or self._load()
            return self._embedder

    def _load(self) -> Embedder:
        check_installed()
        home, choice, cache = self._settings.home, self._settings.embeddings, Storage.of(self._settings).cache("search")
        if choice != "auto":
            return Embedder(Path(choice).expanduser(), cache)
        search_model.fetch(home)
        try:
            return Embedder(search_model.folder_in(home), cache)
        except TieoutError as error:
            if error.code == "model_unreadable":
                search_model.discard(home)
            raise
