"""What the pipeline needs from a language model."""

from dataclasses import dataclass, field
from typing import Literal, Protocol

from pydantic import BaseModel

from tieout.domain.errors import InvalidRequest

MOST_OUTPUT_TOKENS = 8_000  # a plan takes about 100, but thinking counts too, and a reply that is cut off is billed
RETRIES = 1
Turn = tuple[Literal["user", "assistant"], str]


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    url: str | None
    key_variable: str
    timeout: float
    key: str = field(repr=False)
    effort: str | None = None  # how long it may think; None leaves that to the model

    def scrubbed(self, text: str) -> str:
        """The text without the key, which some services echo."""
        return text.replace(self.key, "[key]") if self.key else text

    def failure(self, status: int | None, text: str) -> Exception:
        """The error to raise for an HTTP status or, with none, for a failed connection."""
        if status in (401, 403) or (status == 400 and "api key" in text.lower().replace("_", " ")):
            return InvalidRequest(
                "key_refused",
                f"{self.provider} refused the key in {self.key_variable}. Set a valid one, or use the provider mock.",
            )
        if status is None:
            return ModelFailure(f"it could not be reached ({text})")
        if status == 429 or status >= 500:
            return ModelFailure(f"it is {'rate-limiting requests' if status == 429 else 'failing'} (status {status})")
        return ModelFailure(f"it rejected the request (status {status}: {' '.join(self.scrubbed(text).split())[:160]})")


@dataclass(frozen=True)
class Completion:
    text: str
    stop: Literal["done", "refused", "truncated"]
    input_tokens: int | None
    output_tokens: int | None


class ModelFailure(Exception):
    """The model gave nothing usable this time. The text is the cause."""


class Model(Protocol):
    endpoint: Endpoint

    async def complete(self, system: str, turns: list[Turn], schema: type[BaseModel]) -> Completion:
        """JSON constrained to `schema`, not yet validated. Raises ModelFailure, or InvalidRequest for a refused key."""

    async def close(self) -> None: ...
