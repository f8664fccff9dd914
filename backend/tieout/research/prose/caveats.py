"""The template's sentences that stay in the answer whatever a model writes."""

import re
from dataclasses import dataclass

from tieout.domain.facts import Fact
from tieout.domain.formula.steps import operation_of
from tieout.domain.report import Report
from tieout.render.text.markdown import escaped

_QUOTED = re.compile(r"“[^“”]*”")
_QUALIFIES = re.compile(
    r"\b(?:yes|no|not|none|nor|never|cannot|only|but|though|so|shorter|data|left out"
    r"|first filed|stood|splits?|restated|zero)\b",
    re.I,
)


@dataclass(frozen=True)
class Frame:
    before: list[str]
    replaced: list[str]
    after: list[str]


def is_a_verdict(fact: Fact) -> bool:
    """A yes or no, a test that a company passed, or its place in a ranking."""
    return fact.unit == "truth" or operation_of(fact) == "rank"


def frame(report: Report, sentences: list[str]) -> Frame:
    """A sentence may be replaced only where it states checked claims, qualifies nothing and gives no verdict."""
    supposed = (fact for fact in report.facts if fact.kind in ("assumption", "estimate"))
    fixed = {fact.id for fact in supposed if fact.metric != "amount_invested"}
    fixed |= {fact.id for fact in report.facts if is_a_verdict(fact)}
    found, start = Frame([], [], []), 0
    for sentence in sentences:
        end = start + len(escaped(sentence))
        claims = [claim for claim in report.check.claims if start <= claim.span[0] < end]
        is_fixed = any(fixed.intersection(claim.fact_ids) for claim in claims)
        if claims and not is_fixed and not _QUALIFIES.search(_QUOTED.sub("", sentence)):
            found.replaced.append(sentence)
        else:
            (found.after if found.replaced else found.before).append(sentence)
        start = end + 1
    return found
