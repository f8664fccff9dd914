"""The opening of a brief, and the text of a section that only builds on others."""

from tieout.domain.display import listed, show
from tieout.render.text.draft import Draft
from tieout.research.briefs.dossier import Dossier
from tieout.research.briefs.write_ups import cases
from tieout.research.briefs.write_ups.wording import (
    IT,
    Paragraph,
    against_its_past,
    figure,
    lead_multiple,
    profit,
    sales,
    tell_the_year,
)

MOST_THEMES = 3


def write(dossier: Dossier) -> Draft:
    paragraph = Paragraph(dossier, dossier.full_name)
    if close := dossier.get("close"):
        worth, lead = dossier.get("market_cap"), lead_multiple(dossier)
        terms = [*([figure(worth)] if worth else []), *([against_its_past(*lead)] if lead else [])]
        paragraph.tell(close, f"{IT} closed at {show(close)}" + f", for {listed(terms)}" * bool(terms))
    if revenue := dossier.get("revenue"):
        told, income = sales(revenue, dossier.get("revenue_growth")), dossier.get("net_income")
        paragraph.tell(revenue, f"{told}, with {profit(income)}" if income else told)
    tell_the_year(dossier, paragraph)
    for is_for, words in ((True, "the case for it rests on"), (False, "the case against rests on")):
        if paragraph.sentences and (themes := [point.theme for point in cases.points(dossier, is_for)]):
            paragraph.tell(None, f"{words} {listed(themes[:MOST_THEMES])}")
    return Draft(paragraph.sentences)


def write_digest(dossier: Dossier) -> Draft:
    """Each section's opening, which names its company and period. A model can make more of it."""
    return Draft([part.sentences[0] for part in dossier.earlier if part.report.success and part.sentences])
