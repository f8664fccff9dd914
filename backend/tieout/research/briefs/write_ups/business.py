"""What is particular to the company: its parts, its largest customer and its guidance."""

from datetime import timedelta

from tieout.domain.facts import Fact
from tieout.domain.recaps import GuidedLine, RecapReply
from tieout.domain.runs import Order
from tieout.render.text import guidance, part_tables
from tieout.render.text.draft import Draft, ToolCall
from tieout.render.text.part_tables import Share
from tieout.research.briefs.dossier import Dossier

MOST_ROWS, MOST_GUIDED = 4, 2
STILL_AHEAD = timedelta(days=60)  # after a guided period's end, its results are due


def calls(_: Order) -> list[ToolCall]:
    return [ToolCall("get_recap", {"include": ["mix", "against_guidance", "outlook"]}, RecapReply)]


def shares(dossier: Dossier) -> list[Share]:
    return part_tables.shares_of(dossier.recap.parts, dossier.sheet.wording.facts)


def largest_customer(dossier: Dossier) -> Fact | None:
    return dossier.sheet.wording.facts.get(dossier.recap.largest_customer or "")


def outlook(dossier: Dossier) -> list[GuidedLine]:
    """Without guidance for a period that is long over."""
    facts = dossier.sheet.wording.facts
    return [
        each
        for each in dossier.recap.outlook
        if (facts[each.middle].end or dossier.as_of) + STILL_AHEAD > dossier.as_of
    ]


def held(dossier: Dossier) -> GuidedLine | None:
    """The leading result that had guidance, unless it is too old for the company to have guided since."""
    found = (each for each in dossier.recap.against_guidance if each.result)
    return next(found, None) if dossier.current("revenue") or outlook(dossier) else None


def told(dossier: Dossier, *facts: Fact | None) -> list[str]:
    wording = dossier.sheet.wording
    return [wording.sentence(wording.one(each, dated=False)) for each in facts if each]


def main_business(dossier: Dossier) -> Share | None:
    every = shares(dossier)
    return next(iter(part_tables.businesses(every) or part_tables.regions(every)), None)


def write(dossier: Dossier) -> Draft:
    draft, wording, every = Draft(), dossier.sheet.wording, shares(dossier)
    if main := main_business(dossier):
        draft.summary += told(dossier, main.share or main.revenue)
    draft.summary += told(dossier, largest_customer(dossier))
    if line := held(dossier):
        draft.summary.append(guidance.against(wording, line))
    if ahead := outlook(dossier):
        draft.summary += told(dossier, *guidance.in_order(wording, ahead)[:MOST_GUIDED])
    if lines := [*filter(None, [line]), *ahead]:
        draft.summary.append(guidance.whose_word(wording, lines))
    businesses = part_tables.businesses(every)
    segments = [each for each in every if each.division == "segments" and each.margin and each not in businesses]
    for own in filter(None, (businesses, segments, part_tables.regions(every))):
        draft.blocks += part_tables.blocks(wording, own[:MOST_ROWS])
    if draft.blocks:
        draft.asides.append("The tables of its business give the largest parts, and may not add up to the whole.")
    for piece, lead in (("mix", "No parts are given"), ("outlook", "No guidance is given")):
        if reason := next((why for name, why in dossier.recap.missing.items() if name == piece), None):
            draft.warnings.append(f"{lead}: {reason}.")
    return draft
