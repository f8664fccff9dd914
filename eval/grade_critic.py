"""Grades the critic on the rules' own formulas, as they are and with one fault put in."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from tieout.domain.errors import InvalidRequest
from tieout.domain.formula import parse, text_of
from tieout.domain.formula.functions import MOVES
from tieout.domain.formula.nodes import Call, Node, Number, Symbol, When, walk
from tieout.domain.period import Period
from tieout.english.reader import NOTHING_HELD
from tieout.planner import critic, rules
from tieout.planner.critic.question import Question

STRANGER = Symbol("GILD")
_FLIPPED = {">": "<", "<": ">", ">=": "<=", "<=": ">=", "+": "-", "-": "+", "max": "min", "min": "max"}
_ORDERED = (">", "<", ">=", "<=", "-", "/", "share", *MOVES)


def _faults_at(node: Node) -> Iterator[tuple[str, Node]]:
    match node:
        case Symbol() if node != STRANGER:
            yield "swapped company", STRANGER
        case When(period) if period.year:
            yield "wrong year", When(Period(period.replace(str(period.year), str(period.year - 1))))
        case Number(value) if not isinstance(value, bool):
            yield "invented number", Number(value * 3 + 7)
        case Call("and" | "or", (first, _)):
            yield "dropped condition", first
        case Call(function, arguments):
            if function in _FLIPPED:
                yield "flipped sign", replace(node, function=_FLIPPED[function])
            if function in _ORDERED and len(set(arguments)) == 2:
                yield "reversed order", replace(node, arguments=arguments[::-1])


def with_one_fault(formulas: list[str]) -> dict[str, list[str]]:
    """For each kind of fault that fits and leaves them well typed, the formulas with it."""
    found: dict[str, list[str]] = {}
    for node in walk(parse(formulas[0])):
        for kind, faulty in _faults_at(node):
            changed = formulas[0].replace(text_of(node), text_of(faulty), 1)
            try:
                found.setdefault(kind, [text_of(parse(changed)), *formulas[1:]])
            except InvalidRequest:
                continue
    return {kind: each for kind, each in found.items() if each != formulas}


def grade(questions: list[tuple[str, str, date]]) -> dict[str, Any]:
    """Each is an id, a question and its day. Faults are put only into plans that the critic accepts."""
    caught, refused, misses = dict[str, list[bool]](), list[bool](), list[dict[str, str]]()
    for name, text, today in questions:
        if not (formulas := (by_rules := rules.plan(text, today)).formulas):
            continue
        question = Question(by_rules, NOTHING_HELD)
        refused.append(bool(faults := critic.faults_of(formulas, question)))
        reasons = [f"refused {'; '.join(formulas)}: {each}" for each in faults[:1]]
        for kind, faulty in ({} if faults else with_one_fault(formulas)).items():
            caught.setdefault(kind, []).append(is_caught := bool(critic.faults_of(faulty, question)))
            reasons += [] if is_caught else [f"missed, {kind}: {faulty[0]}"]
        misses += [{"id": name, "question": text, "reason": each} for each in reasons]
    every = [each for marks in caught.values() for each in marks]
    return {
        "faults": len(every),
        "caught": _share(every),
        "caught_by_kind": {kind: _share(marks) for kind, marks in caught.items()},
        "sound_plans": len(refused),
        "refused": _share(refused),
        "misses": sorted(misses, key=lambda each: each["reason"].startswith("refused")),
    }


def _share(marks: list[bool]) -> float | None:
    return sum(marks) / len(marks) if marks else None
