"""The opening of a brief, and the text of a section that only builds on others."""

from tieout.domain.display import listed, show
from tieout.render.text import guidance
from tieout.render.text.draft import Draft
from tieout.research.briefs.dossier import Dossier
from tieout.research.briefs.write_ups import business, cases
from tieout.research.briefs.write_ups.wording import (
    IT,
    Paragraph,
    add_year_return,
    figure,
    lead_multiple,
    multiple_against_median,
    profit,
    sales,
)

MOST_THEMES = 3


def write(dossier: Dossier) -> Draft:
    paragraph = Paragraph(dossier, dossier.full_name)
    if close := dossier.get("close"):
        worth, lead = dossier.get("market_cap"), lead_multiple(dossier)
        terms = [*([figure(worth)] if worth else []), *([multiple_against_median(*lead)] if lead else [])]
        clause = f"{IT} closed at {show(close)}"
        paragraph.add(close, f"{clause}, for {listed(terms)}" if terms else clause)
    if revenue := dossier.get("revenue"):
        told, income = sales(revenue, dossier.get("revenue_growth")), dossier.get("net_income")
        paragraph.add(revenue, f"{told}, with {profit(income)}" if income else told)
    wording, main = dossier.sheet.wording, business.main_business(dossier)
    for fact in filter(None, [main and main.share, *guidance.in_order(wording, business.outlook(dossier))[:1]]):
        paragraph.add_whole(wording.one(fact, dated=False))
    add_year_return(dossier, paragraph)
    for is_bullish, words in ((True, "the case for it rests on"), (False, "the case against rests on")):
        if paragraph.sentences and (themes := [point.theme for point in cases.points(dossier, is_bullish)]):
            paragraph.add(None, f"{words} {_in_a_list(themes[:MOST_THEMES])}")
    return Draft(paragraph.sentences)


def _in_a_list(themes: list[str]) -> str:
    """A part's name may be a list itself, as "Wearables, Home and Accessories" is."""
    if themes[1:] and any(", " in each or " and " in each for each in themes):
        return f"{', on '.join(themes[:-1])}, and on {themes[-1]}"
    return listed(themes)


def write_digest(dossier: Dossier) -> Draft:
    """The first sentence of each earlier section, which a model may then reword."""
    return Draft([part.sentences[0] for part in dossier.earlier if part.report.success and part.sentences])
