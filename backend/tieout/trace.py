"""The record of a run: each call with its arguments, times and outcome. Each is an OpenTelemetry span too."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from typing import Any

from opentelemetry.trace import Span, StatusCode, get_tracer

from tieout.domain.report import Step, StepKind

Listener = Callable[[Step], None]
_tracer = get_tracer("tieout")


def span(name: str, attributes: dict[str, str] | None = None) -> AbstractContextManager[Span]:
    """An error's text can quote the question, so a collector is not sent it."""
    return _tracer.start_as_current_span(
        name, attributes=attributes, record_exception=False, set_status_on_exception=False
    )


class Trace:
    def __init__(self, on_step: Listener | None = None) -> None:
        """`on_step` hears of each step as it starts."""
        self.steps: list[Step] = []
        self._on_step = on_step

    @contextmanager
    def step(self, kind: StepKind, name: str, arguments: dict[str, Any] | None = None) -> Iterator[Step]:
        step = Step(kind=kind, name=name, arguments=arguments or {}, started=datetime.now(UTC))
        self.steps.append(step)
        if self._on_step:
            self._on_step(step)
        started = time.perf_counter()
        with span(f"{kind} {name}") as own:
            try:
                yield step
            except Exception as error:
                step.outcome, step.detail = "error", str(error)
                raise
            finally:
                step.duration_ms = round((time.perf_counter() - started) * 1000, 3)
                if own.is_recording():
                    _describe(own, step)


def _describe(span: Span, step: Step) -> None:
    attributes = {
        "tieout.step": step.kind,
        "tieout.outcome": step.outcome,
        "tieout.attempts": step.attempts,
        "tieout.cost_usd": step.cost_usd,
        "gen_ai.request.model": step.arguments.get("model"),
        "gen_ai.usage.input_tokens": step.input_tokens,
        "gen_ai.usage.output_tokens": step.output_tokens,
    }
    span.set_attributes({name: value for name, value in attributes.items() if value is not None})
    if step.outcome != "ok":
        span.set_status(StatusCode.ERROR)
