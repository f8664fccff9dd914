"""Outcomes other than an answer: a question back, or a plain statement of what Tieout does not do."""

import tomllib
from functools import cache
from pathlib import Path

from tieout.domain.request import Outcome


class NoAnswer(Exception):
    def __init__(
        self,
        outcome: Outcome,
        reason: str,
        message: str,
        candidates: tuple[str, ...] = (),
        unplaced: tuple[str, ...] = (),
    ) -> None:
        super().__init__(message)
        self.outcome, self.reason, self.message = outcome, reason, message
        self.candidates, self.unplaced = candidates, unplaced


@cache
def _messages() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("refusals.toml").read_text(encoding="utf-8"))


def clarify(reason: str, said: str = "") -> NoAnswer:
    message = _messages()["clarify"][reason].replace("{said}", said[:80])
    return NoAnswer(
        "clarify", reason, message, unplaced=(said,) if reason.endswith(("period", "date", "window")) else ()
    )


def out_of_scope(reason: str, said: str = "") -> NoAnswer:
    return NoAnswer("out_of_scope", reason, _messages()["out_of_scope"][reason].replace("{said}", said[:80]))
