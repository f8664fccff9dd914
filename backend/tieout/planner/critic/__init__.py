"""Holds a model's formulas against the question's tokens, and decides whose plan stands. It calls no model."""

from tieout.domain.display import listed
from tieout.domain.formula import parse
from tieout.domain.request import AnalysisRequest
from tieout.english.directory import KnownListings
from tieout.planner.critic import coverage, order
from tieout.planner.critic.question import Question

# The rules were at a loss. Any other refusal of theirs rests on words that they knew, and a model cannot lift it.
_OPEN_TO_A_MODEL = frozenset({
    "not_understood", "not_used", "no_subject", "no_measure", "no_sense", "no_scenario", "off_topic", "one_period",
    "too_many_lists", "unknown_name", "unknown_period",
})  # fmt: skip


def review(
    draft: AnalysisRequest, by_rules: AnalysisRequest, held: KnownListings, follows: AnalysisRequest | None = None
) -> tuple[AnalysisRequest, list[str]]:
    """The request to go on with, and the faults of the model's `draft`."""
    if draft.outcome != "answer":
        return by_rules, ["The model gave no formulas."] if by_rules.outcome == "answer" else []
    if draft.formulas == by_rules.formulas:
        return by_rules, []
    question = Question(by_rules, held, follows)
    faults = faults_of(draft.formulas, question)
    if by_rules.outcome == "answer":
        if faults:
            by_rules.notes.append(f"The model's plan was corrected to the rules' own. {faults[0]}")
        return by_rules, faults
    if by_rules.reason not in _OPEN_TO_A_MODEL:
        return by_rules, faults or [by_rules.message or ""]
    if faults:
        by_rules.notes.append(f"The model's plan was not used. {faults[0]}")
        return by_rules, faults
    unread = listed([f'"{each.said}"' for each in question.gaps]) or "this question"
    notes = [*question.notes, f"The model read {unread}, which the rules could not. Check the reading."]
    return draft.model_copy(update={"notes": notes, "charted": question.is_charted}), []


def faults_of(formulas: list[str], question: Question) -> list[str]:
    """What they drop, invent or turn round."""
    nodes = list(map(parse, formulas))
    faults, places = coverage.check(nodes, question)
    return faults or order.check(nodes, question, places)
