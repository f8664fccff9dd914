"""The template's sentences that stay in the answer whatever a model writes."""

import re
from dataclasses import dataclass

from tieout.domain.report import Report
from tieout.render.text.markdown import escaped

_QUOTED = re.compile(r"“[^“”]*”")
_QUALIFIES = re.compile(
    r"\b(?:yes|no|not|none|nor|never|cannot|only|but|though|so|data|left out"
    r"|first filed|stood|splits?|restated|zero)\b",
    re.I,
)


@dataclass(frozen=True)
class Frame:
    before: list[str]
    replaced: list[str]
    after: list[str]


def frame(report: Report, sentences: list[str]) -> Frame:
    """A sentence may be replaced only where it states checked claims and qualifies nothing."""
    supposed = {
        fact.id for fact in report.facts if fact.kind in ("assumption", "estimate") and fact.metric != "amount_invested"
    }
    found, start = Frame([], [], []), 0
    for sentence in sentences:
        end = start + len(escaped(sentence))
        claims = [claim for claim in report.check.claims if start <= claim.span[0] < end]
        supposes = any(supposed.intersection(claim.fact_ids) for claim in claims)
        if claims and not supposes and not _QUALIFIES.search(_QUOTED.sub("", sentence)):
            found.replaced.append(sentence)
        else:
            (found.after if found.replaced else found.before).append(sentence)
        start = end + 1
    return found
