"""What a topic asks of the tools, and what its write-up hands back."""

from dataclasses import dataclass, field
from typing import Any

from tieout.domain.facts import Fact, Problem
from tieout.domain.replies import Reply
from tieout.domain.report import Block


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: dict[str, Any]
    reply: type[Reply] = Reply


@dataclass
class Draft:
    summary: list[str] = field(default_factory=list)  # sentences; the first answers the question
    blocks: list[Block] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)  # those that the user supplied
    warnings: list[str] = field(default_factory=list)
    unanswered: Problem | None = None  # the very figure asked for is withheld


Results = list[tuple[ToolCall, Reply]]
