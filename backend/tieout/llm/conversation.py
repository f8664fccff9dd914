"""Asks a model for typed output, with one repair, and records each call's tokens, time and cost."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from tieout.llm import providers
from tieout.llm.base import RETRIES, Model, ModelFailure, Turn
from tieout.trace import Trace

Output = TypeVar("Output", bound=BaseModel)


class Conversation:
    def __init__(self, model: Model, system: str, trace: Trace) -> None:
        self._model, self._system, self._trace = model, system, trace
        self._turns: list[Turn] = []

    async def ask(
        self, purpose: str, text: str, schema: type[Output], faults: Callable[[Output], list[str]], repairs: int = 1
    ) -> Output:
        """`faults` finds what the schema cannot express. Raises ModelFailure where nothing valid comes."""
        self._turns.append(("user", text))
        written = await self._complete(purpose, schema)
        self._turns.append(("assistant", written or "{}"))
        try:
            output = schema.model_validate_json(written)
            found = faults(output)
        except ValidationError as error:
            found = [f"{'.'.join(map(str, each['loc'])) or 'reply'}: {each['msg']}" for each in error.errors()[:5]]
        if not found:
            return output
        self._trace.steps[-1].outcome, self._trace.steps[-1].detail = "error", f"invalid output: {found[0][:200]}"
        if not repairs:
            raise ModelFailure("its output was not valid")
        return await self.ask(
            "repair", f"That is not valid. {' '.join(found)} Reply again, corrected.", schema, faults, repairs - 1
        )

    async def _complete(self, purpose: str, schema: type[BaseModel]) -> str:
        target = self._model.endpoint
        with self._trace.step("model", target.provider, {"model": target.model, "purpose": purpose}) as step:
            try:
                # The SDK's limit is on each read, so a reply that trickles needs one on the whole.
                async with asyncio.timeout(target.timeout * (RETRIES + 1)):
                    completion = await self._model.complete(self._system, self._turns, schema)
            except TimeoutError:
                raise ModelFailure("it could not be reached (timed out)") from None
            step.input_tokens, step.output_tokens = completion.input_tokens, completion.output_tokens
            step.cost_usd = providers.cost(target, completion.input_tokens, completion.output_tokens)
            if completion.stop != "done":
                raise ModelFailure("it declined to answer" if completion.stop == "refused" else "its reply was cut off")
            return target.scrubbed(completion.text)
