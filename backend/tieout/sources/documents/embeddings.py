"""Semantic similarity, by all-MiniLM-L6-v2. It needs the optional extra "embeddings"."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from tieout.domain.errors import InvalidRequest, SourceUnavailable

if TYPE_CHECKING:
    import numpy as np

MODEL = "Xenova/all-MiniLM-L6-v2"
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
MOST_TOKENS = 256
DIMENSIONS = 384


class Embedder:
    """Loads the model from `folder`, or else by name from the Hugging Face hub. Safe across threads."""

    def __init__(self, folder: Path | None = None) -> None:
        try:
            weights, vocabulary = _in_folder(folder) if folder else _from_hub()
            import onnxruntime  # type: ignore[import-untyped, import-not-found, unused-ignore]
            from tokenizers import Tokenizer
        except ImportError as error:
            raise InvalidRequest(
                "embeddings_not_installed",
                f'Ranking by meaning needs {error.name}. In the clone, run: pip install ".[embeddings]"',
            ) from error
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            self._session = onnxruntime.InferenceSession(str(weights), options)
            self._tokenizer = Tokenizer.from_file(str(vocabulary)).compile()
        except Exception as error:  # neither library has an error class of its own to catch
            raise InvalidRequest(
                "model_unreadable", f"The model in {vocabulary.parent} cannot be read. Download {MODEL} again."
            ) from error

    def likeness_to(self, texts: list[str]) -> Callable[[str], list[float]]:
        """A function from a question to its cosine with each text: about 0.2 if unrelated, above 0.4 if related."""
        import numpy as np

        vectors = np.array([self._vector(text) for text in texts]).reshape(-1, DIMENSIONS)
        return lambda question: list(map(float, vectors @ self._vector(question)))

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


def _from_hub() -> list[Path]:
    from huggingface_hub import hf_hub_download

    try:
        return [Path(hf_hub_download(MODEL, name)) for name in FILES]
    except Exception as error:  # the hub's client lets its transport's errors through
        raise SourceUnavailable(
            "model_unavailable", f"{MODEL} could not be downloaded. Try again, or name a folder that holds a copy."
        ) from error
