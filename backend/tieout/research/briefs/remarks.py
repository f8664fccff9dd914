"""A figure that is derived, repaired or does not foot is never plain fact: a section that gives one says so."""

from tieout.domain import catalogue
from tieout.domain.facts import Fact
from tieout.domain.parts import owner_of
from tieout.domain.report import Text
from tieout.research.briefs.merging import cited_facts
from tieout.research.briefs.part import Part


def add_remarks(part: Part, earlier: list[Part]) -> bool:
    """Of the figures that its check found in it. They stand apart from the paragraph, which a model may reword."""
    known = [notice.message for each in (part, *earlier) for notice in each.notices if notice.code == "remark"]
    remarked = (fact for fact in cited_facts(part.report) if "remark" in fact.params)
    part.footings = list(dict.fromkeys(each for fact in remarked for each in _about(fact, known)))
    part.report.sections[0].blocks[:0] = [Text(text=each, aside=True) for each in part.footings]
    return bool(part.footings)


def _about(fact: Fact, remarks: list[str]) -> list[str]:
    """Those that name its line; or, where none does, all of its company's."""
    own = [each for each in remarks if owner_of(fact.symbol) in each.partition(",")[0]]
    return [each for each in own if f" {catalogue.metric(fact.metric).label} " in each] or own
