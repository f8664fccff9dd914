"""OpenAI's chat completions, which Gemini, Ollama and llama.cpp speak too."""

from typing import Any

import openai
from pydantic import BaseModel

from tieout.llm.base import MOST_OUTPUT_TOKENS, RETRIES, Completion, Endpoint, ModelFailure, Turn

LOCAL_OUTPUT_TOKENS = 400  # a small model that starts repeating itself is stopped early


class OpenAIChat:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._client = openai.AsyncOpenAI(
            api_key=endpoint.key or "none", base_url=endpoint.url, timeout=endpoint.timeout, max_retries=RETRIES
        )
        # The SDK adds headers from OPENAI_ variables. Those are OpenAI's, and must not go to another service.
        standard = ("accept", "content-type", "user-agent", "x-stainless", "authorization")
        foreign = [name for name in self._client.default_headers if not name.lower().startswith(standard)]
        own: dict[str, Any] = dict.fromkeys(foreign, openai.omit) | {
            "Authorization": f"Bearer {endpoint.key or 'none'}"
        }
        self._headers = {} if endpoint.provider == "openai" else own

    async def complete(self, system: str, turns: list[Turn], schema: type[BaseModel]) -> Completion:
        options: dict[str, Any] = {
            "openai": {"max_completion_tokens": MOST_OUTPUT_TOKENS},
            "local": {"max_tokens": LOCAL_OUTPUT_TOKENS, "temperature": 0},
        }.get(self.endpoint.provider, {"max_tokens": MOST_OUTPUT_TOKENS})
        if self.endpoint.effort:
            options["reasoning_effort"] = self.endpoint.effort
        messages: Any = [{"role": role, "content": text} for role, text in (("system", system), *turns)]
        form = {"name": schema.__name__, "strict": True, "schema": schema.model_json_schema()}
        try:
            # Not `parse`, which loses the usage when it raises.
            reply = await self._client.chat.completions.create(  # type: ignore[call-overload]
                model=self.endpoint.model,
                messages=messages,
                response_format={"type": "json_schema", "json_schema": form},
                extra_headers=self._headers,
                **options,
            )
            choice, usage = reply.choices[0], reply.usage
            refused = choice.message.refusal or choice.finish_reason == "content_filter"
            return Completion(
                text=str(choice.message.content or ""),
                stop="refused" if refused else "truncated" if choice.finish_reason == "length" else "done",
                input_tokens=usage.prompt_tokens if usage else None,
                output_tokens=usage.completion_tokens if usage else None,
            )
        except openai.APIStatusError as error:
            raise self.endpoint.failure(error.status_code, error.message) from None
        except openai.APIConnectionError as error:
            raise self.endpoint.failure(
                None, "timed out" if isinstance(error, openai.APITimeoutError) else "no connection"
            ) from None
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
            raise ModelFailure("its reply was not a chat completion") from None

    async def close(self) -> None:
        await self._client.close()
