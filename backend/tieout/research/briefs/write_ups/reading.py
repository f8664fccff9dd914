"""The sections that quote: filings, risk factors and headlines."""

import re

from tieout.domain.display import show
from tieout.domain.replies import FilingsReply
from tieout.domain.runs import Order
from tieout.render.text import news, quotations
from tieout.render.text.draft import Draft, ToolCall
from tieout.research.briefs.dossier import Dossier
from tieout.research.briefs.write_ups.wording import IT, Paragraph, counted

MOST_LISTED, MOST_PASSAGES, MOST_RISKS, MOST_HEADLINES = 3, 1, 2, 3
LONGEST_PASSAGE = 480
WHY_SALES_MOVED = "revenue or net sales increased or decreased compared to a year ago, driven by demand"
# A passage that says which way sales went, and why.
_EXPLAINS_SALES = re.compile(
    r"^(?:\S+ ){0,5}(?:revenues?|net sales)\b[^.]{0,90}\b(?:increase|decrease|grew|rose|fell|decline|was up|was down)",
    re.I,
)
_OF_COSTS = re.compile(r"^(?:\S+ ){0,4}(?:costs?|margins?|expenses?|percentage|deferred)\b", re.I)


def filings_calls(_: Order) -> list[ToolCall]:
    search = {"query": WHY_SALES_MOVED, "item": "md&a", "forms": ["10-K", "10-Q"], "limit": 20}
    search |= {"keywords_only": True}  # a pattern picks among what is found, so a brief need not wait for the model
    return [
        ToolCall("get_filings", {"forms": ["10-K", "10-Q", "8-K", "20-F", "6-K"], "limit": 12}, FilingsReply),
        ToolCall("get_filings", {"item": "business", "limit": 1}, FilingsReply, optional=True),
        ToolCall("get_filings", search, FilingsReply, optional=True),
    ]


def write_filings(dossier: Dossier) -> Draft:
    draft = Draft()
    filed, business, found = (reply.quotations for _, reply in dossier.results)
    if business and quotations.fits_a_sentence(business[0]) and len(business[0].text) <= LONGEST_PASSAGE:
        draft.blocks += quotations.quoted("The business, in its own words", business)
    fitting = [each for each in found if _EXPLAINS_SALES.match(each.text) and not _OF_COSTS.match(each.text)]
    fitting.sort(key=lambda each: not re.match(r"(?:total |our )?(?:revenue|net sales)", each.text, re.I))
    draft.blocks += quotations.quoted(
        "Management on sales", [each for each in fitting if len(each.text) <= LONGEST_PASSAGE][:MOST_PASSAGES]
    )
    if draft.blocks:
        draft.asides.append(quotations.COMPANYS_CLAIMS)
    if filed:
        draft.summary.append(f"The newest filing of {dossier.name} is {quotations.a_filing(filed[0])}.")
        report = next((each for each in filed if each.source[5:] in ("10-K", "10-Q", "20-F")), filed[0])
        if report is not filed[0]:
            draft.summary.append(f"Its latest accounts are in {quotations.a_filing(report)}.")
        draft.blocks.append(quotations.records("Recent filings", ["Filed", "Form", "About"], filed[:MOST_LISTED]))
    elif draft.blocks:
        draft.summary.append(f"This is what {dossier.name} says in its reports.")
    return draft


def risks_calls(_: Order) -> list[ToolCall]:
    return [
        ToolCall("get_filings", {"item": "1A"}, FilingsReply),
        ToolCall("get_filings", {"action": "compare", "limit": 1}, FilingsReply, optional=True),
    ]


def write_risks(dossier: Dossier) -> Draft:
    paragraph, added = Paragraph(dossier), dossier.quoted("added")
    draft = Draft(paragraph.sentences)
    if (count := dossier.get("risk_count")) and count.number:
        paragraph.add(None, f"in the annual report quoted here, {IT} lists {show(count)} risk factors in all")
        if (new := dossier.get("risks_added")) and (dropped := dossier.get("risks_dropped")):
            changes = f"{counted(new, 'new risk factor')}, with {counted(dropped, 'risk factor')} dropped"
            paragraph.add(None, f"against the earlier report at hand, {IT} has listed {changes}")
    measures = filter(None, map(dossier.get, ("annualized_volatility", "max_drawdown", "beta")))
    paragraph.state(fact for fact in measures if fact.params.get("benchmark") != dossier.symbol)
    headings = {each.text for each in added}
    first = [each for each in dossier.quoted("risk") if each.text not in headings]
    draft.blocks += quotations.quoted("Newly listed", added[:MOST_RISKS])
    draft.blocks += quotations.quoted("Listed first by the company", first[: max(MOST_RISKS - len(added), 0)])
    if draft.blocks:
        draft.asides.append(quotations.COMPANYS_CLAIMS)
    return draft


def news_calls(_: Order) -> list[ToolCall]:
    return [ToolCall("get_news", {"period": "last_30_days", "limit": 50})]


def write_news(dossier: Dossier) -> Draft:
    if found := dossier.quoted("headline")[:MOST_HEADLINES]:
        lead = f"These are the newest headlines about {dossier.name} from the past month."
        return Draft([lead], quotations.quoted(None, found), [news.UNCHECKED])
    if dossier.results[0][1].listings and not dossier.results[0][1].errors:
        return Draft([f"No headline about {dossier.name} was found in the past month."])
    return Draft()
