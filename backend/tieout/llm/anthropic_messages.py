"""Anthropic's messages."""

from typing import Any

import anthropic
from pydantic import BaseModel

from tieout.llm.base import MOST_OUTPUT_TOKENS, RETRIES, Completion, Endpoint, ModelFailure, Turn


class AnthropicMessages:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._client = anthropic.AsyncAnthropic(
            api_key=endpoint.key, base_url=endpoint.url, timeout=endpoint.timeout, max_retries=RETRIES
        )

    async def complete(self, system: str, turns: list[Turn], schema: type[BaseModel]) -> Completion:
        messages: Any = [{"role": role, "content": text} for role, text in turns]
        output: Any = {"format": {"type": "json_schema", "schema": anthropic.transform_schema(schema)}}
        if self.endpoint.effort:
            output["effort"] = self.endpoint.effort
        try:
            # Not `parse`, which loses the stop reason and the usage when it raises.
            reply = await self._client.messages.create(
                model=self.endpoint.model,
                max_tokens=MOST_OUTPUT_TOKENS,
                system=system,
                messages=messages,
                output_config=output,
            )
            stop = reply.stop_reason
            return Completion(
                text="".join(block.text for block in reply.content if block.type == "text"),
                stop="refused" if stop == "refusal" else "truncated" if stop == "max_tokens" else "done",
                input_tokens=reply.usage.input_tokens,
                output_tokens=reply.usage.output_tokens,
            )
        except anthropic.APIStatusError as error:
            raise self.endpoint.failure(error.status_code, error.message) from None
        except anthropic.APIConnectionError as error:
            raise self.endpoint.failure(
                None, "timed out" if isinstance(error, anthropic.APITimeoutError) else "no connection"
            ) from None
        except (anthropic.AnthropicError, AttributeError, LookupError, TypeError, ValueError):
            raise ModelFailure("its reply was not a message") from None

    async def close(self) -> None:
        await self._client.close()
