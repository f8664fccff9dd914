"""Semantic similarity, by all-MiniLM-L6-v2. Its libraries are imported only when a filing is searched."""

import hashlib
import os
import time
import zlib
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from tieout.domain.errors import InvalidRequest
from tieout.sources.web import in_background

if TYPE_CHECKING:
    import numpy as np

    from tieout.sources.cache import DiskCache

MODEL = "Xenova/all-MiniLM-L6-v2"
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
MOST_TOKENS = 256
DIMENSIONS = 384
MOST_THREADS = 4


def check_installed() -> None:
    if missing := next((name for name in ("onnxruntime", "tokenizers") if not find_spec(name)), None):
        raise _not_installed(missing)


def _not_installed(name: str | None) -> InvalidRequest:
    return InvalidRequest(
        "embeddings_not_installed",
        f"Searching by meaning needs {name}, which cannot be loaded. Install Tieout again, or set TIEOUT_EMBEDDINGS "
        "to off.",
    )


class Embedder:
    """Loads the model from `folder`. With a `cache`, a filing is embedded only once. Safe across threads."""

    def __init__(self, folder: Path, cache: "DiskCache | None" = None) -> None:
        weights, vocabulary = _in_folder(folder)
        try:
            import onnxruntime  # type: ignore[import-untyped, import-not-found, unused-ignore]
            from tokenizers import Tokenizer
        except ImportError as error:
            raise _not_installed(error.name) from error
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            onnxruntime.disable_telemetry_events()
            self._session = onnxruntime.InferenceSession(model := weights.read_bytes(), options)
            self._tokenizer = Tokenizer.from_file(str(vocabulary)).compile()
        except Exception as error:  # neither library has an error class of its own to catch
            raise InvalidRequest(
                "model_unreadable", f"The copy of {MODEL} in {folder} cannot be read, and has to be downloaded again."
            ) from error
        self._cache, self._version = cache, f"{zlib.crc32(model):08x}-{MOST_TOKENS}"

    def likeness_to(self, texts: list[str]) -> Callable[[str], list[float]]:
        """A function from a question to its cosine with each text: about 0.2 if unrelated, above 0.4 if related."""
        vectors = self._kept_vectors(texts, self._cache) if self._cache else self._vectors(texts)
        return lambda question: list(map(float, vectors @ self._vector(question)))

    def _kept_vectors(self, texts: list[str], cache: "DiskCache") -> "np.ndarray":
        from tieout.sources.cache import Entry

        digest = hashlib.sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:32]
        served = cache.get(
            f"{self._version}-{digest}",
            lambda _: True,
            lambda: Entry(time.time(), {}, {"vectors": self._vectors(texts)}),
        )
        return served.entry.arrays["vectors"]

    def _vectors(self, texts: list[str]) -> "np.ndarray":
        import numpy as np

        vectors, threads = np.zeros((len(texts), DIMENSIONS), np.float32), min(os.cpu_count() or 1, MOST_THREADS)

        def fill(first: int) -> None:
            for at in range(first, len(texts), threads):
                vectors[at] = self._vector(texts[at])

        for work in [in_background(partial(fill, first)) for first in range(threads)]:
            work.result()
        return vectors

    def _vector(self, text: str) -> "np.ndarray":
        """Embeds one text at a time, since the quantized model's result would depend on the rest of a batch."""
        import numpy as np
        from tokenizers import Truncation

        ids = np.array([self._tokenizer.encode(text, padding=None, truncation=Truncation(MOST_TOKENS)).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean))


def _in_folder(folder: Path) -> list[Path]:
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise InvalidRequest(
            "model_not_found", f"{folder} lacks {' and '.join(missing)}. Name a folder that holds a copy of {MODEL}."
        )
    return [folder / name for name in FILES]
