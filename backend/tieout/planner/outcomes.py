"""Outcomes other than an answer: a question back, or a plain statement of what Tieout does not do."""

import tomllib
from functools import cache
from pathlib import Path

from tieout.domain.display import listed, named
from tieout.domain.meaning import Phrase
from tieout.domain.request import Outcome

_OF_WORDS = frozenset({"not_understood", "not_used", "unknown_period", "no_such_date", "fiscal_window"})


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

    @property
    def awaits_a_reply(self) -> bool:
        """A name or a date alone would complete the question."""
        return self.reason in ("no_subject", "unknown_name", "ambiguous_name", "unknown_period", "no_such_date")


@cache
def _messages() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("refusals.toml").read_text(encoding="utf-8"))


def clarify(reason: str, *said: str) -> NoAnswer:
    words = listed([f'"{each[:40]}"' for each in said[:6]]) if reason == "not_understood" else "".join(said[:1])[:200]
    message = _messages()["clarify"][reason].replace("{said}", words)
    return NoAnswer("clarify", reason, message, unplaced=said[:6] if reason in _OF_WORDS else ())


def unused(phrase: Phrase, slot: str) -> NoAnswer:
    """A part of the question that was read, and that its formula has no place for."""
    return clarify("not_used", phrase.said.get(slot) or phrase.said.get(f"{slot}s") or next(iter(phrase.said.values()), slot.replace("_", " ")))


def out_of_scope(reason: str, said: str = "") -> NoAnswer:
    return NoAnswer("out_of_scope", reason, _messages()["out_of_scope"][reason].replace("{said}", said[:80]))


def which_company(said: str, candidates: list[tuple[str, str]], ambiguous: bool = False) -> NoAnswer:
    choices = listed([named(name, symbol) for name, symbol in candidates], "or")
    message = f'Which do you mean by "{said}": {choices}?'
    if not ambiguous:
        guess = f"Did you mean {choices}? If not, give" if choices else "Check the spelling, or give"
        message = f'I could not find a listing called "{said}". {guess} its ticker.'
    reason = "ambiguous_name" if ambiguous else "unknown_name"
    return NoAnswer("clarify", reason, message, tuple(symbol for _, symbol in candidates), (said,))
