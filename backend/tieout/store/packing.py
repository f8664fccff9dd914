"""Models as the compressed JSON that the tables hold."""

import zlib
from typing import Any, TypeVar

from pydantic import BaseModel

from tieout.domain.errors import StoreError

Model = TypeVar("Model", bound=BaseModel)


def packed(model: BaseModel, exclude: Any = None) -> bytes:
    return zlib.compress(model.model_dump_json(exclude=exclude).encode(), 1)


def unpacked(kind: type[Model], blob: bytes) -> Model:
    try:
        return kind.model_validate_json(zlib.decompress(blob))
    except (zlib.error, ValueError):
        raise StoreError(
            "store_damaged", "That record in the store is damaged. Delete it, or restore the store from a copy."
        ) from None
