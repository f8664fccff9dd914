"""The sign that the words around a figure give it."""

import re

from tieout.checker.claims import ANY_RETURN
from tieout.checker.clauses import Clauses
from tieout.checker.measures import Measures
from tieout.domain import catalogue

_A_LOSS = re.compile(r"\b(?:loss|lost|losing|deficit|burn\w*|negative|minus|outflow|in the red)\b", re.I)


def direction(sentence: Clauses, measures: Measures, place: int, name: str | None) -> int | None:
    """The sign that a verb carries. Zero where it may carry over from an earlier clause, or may not."""
    first = sentence.list_around(place)[0]
    entry = catalogue.metric(name) if name and name != ANY_RETURN else None
    own = sentence.own(first, sentence.before(first))
    if entry and not entry.signed and not entry.by_size:
        start = sentence.spans[own[-1] if own else first].start - 12
        words = (
            sentence.text[
                max(
                    start, sentence.whole.start, sentence.spans[first - len(own) - 1].end if first > len(own) else 0
                ) : sentence.spans[place].end
            ]
            + sentence.tail(place, 11).split(",")[0]
        )
        return -1 if entry.is_filed and _A_LOSS.search(words) else None
    if re.search(r"\b(?:to|from) $", sentence.lead(first)):
        return None
    after = sentence.own(place, sentence.after(place))[:2] if sentence.gap(place) == " " else []
    verb = (
        sentence.cue(after[:1], "rose", "fell")
        or sentence.cue(own, "rose", "fell")
        or sentence.cue(after[1:] if sentence.gap(place + 1) == " " else [], "rose", "fell")
    )
    if re.search(r"\b(?:negative|minus) $", sentence.lead(place)):
        return -1
    if verb or any(map(measures.named, own)):
        return {"rose": 1, "fell": -1}.get(verb or "")
    earlier = next(
        (each for each in sentence.before(first) if measures.named(each) or sentence.cue([each], "rose", "fell")), None
    )
    return 0 if earlier is not None and sentence.cue([earlier], "fell") else None
