"""The record of a run: each call with its arguments, times and outcome."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from tieout.domain.report import Step, StepKind


class Trace:
    def __init__(self) -> None:
        self.steps: list[Step] = []

    @contextmanager
    def step(self, kind: StepKind, name: str, arguments: dict[str, Any] | None = None) -> Iterator[Step]:
        step = Step(kind=kind, name=name, arguments=arguments or {}, started=datetime.now(UTC))
        self.steps.append(step)
        started = time.perf_counter()
        try:
            yield step
        except Exception as error:
            step.outcome, step.detail = "error", str(error)
            raise
        finally:
            step.duration_ms = round((time.perf_counter() - started) * 1000, 3)
