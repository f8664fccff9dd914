"""The sections on the price, the peers, the analysts and the calendar."""

from tieout.domain import catalogue, periods
from tieout.domain.display import listed, show
from tieout.domain.replies import AnalysisReply, ChartReply, FilingsReply, PeersReply
from tieout.domain.runs import Order
from tieout.domain.symbols import PEERS_SUFFIX
from tieout.render.text import peers, quotations
from tieout.render.text.draft import Draft, ToolCall
from tieout.render.text.sheet import Sheet
from tieout.render.text.technicals import distances
from tieout.research.briefs.dossier import YEAR, Dossier
from tieout.research.briefs.write_ups.wording import IT, ITS, Paragraph, add_year_return, counted, figure

FIVE_YEARS = "last_5_years"
INDICATORS = ["sma_distance_50", "sma_distance_200", "high_52w_distance", "low_52w_distance", "rsi_14"]
OF_THE_YEAR = ["total_return", "price_return", "annualized_volatility", "max_drawdown", "beta"]
AMONG_PEERS = ["total_return", "pe_ratio", "revenue_growth", "operating_margin"]
OVERBOUGHT, OVERSOLD = 70, 30
GRADES = ("strong buy", "buy", "hold", "sell", "strong sell")
MOST_RATING_CHANGES = 3


def price_calls(order: Order) -> list[ToolCall]:
    calls = [
        ToolCall("get_technicals", {"metrics": INDICATORS}, AnalysisReply),
        ToolCall("compare_performance", {"metrics": OF_THE_YEAR, "period": YEAR}),
        ToolCall("compare_performance", {"metrics": ["cagr"], "period": FIVE_YEARS}, optional=True),
        ToolCall("plot_chart", {"kind": "price", "period": YEAR}, ChartReply),
    ]
    if benchmark := order.benchmark:
        pair = {"symbols": [order.subject.symbol, benchmark], "metrics": OF_THE_YEAR[:2], "period": YEAR}
        calls.append(ToolCall("compare_performance", pair, optional=True))
    return calls


def write_price(dossier: Dossier) -> Draft:
    paragraph = Paragraph(dossier)
    if close := dossier.get("close"):
        ends = distances(dossier.sheet, dossier.symbol, "high_52w", "low_52w")
        clause = f"{IT} closed at {show(close)}"
        paragraph.add(close, f"{clause}, {ends}" if ends else clause)
    if averages := distances(dossier.sheet, dossier.symbol, "sma_50", "sma_200"):
        paragraph.add(close, f"{IT} stood {averages}")
    if (rsi := dossier.get("rsi_14")) and not OVERSOLD < rsi.number < OVERBOUGHT:
        word = "overbought" if rsi.number >= OVERBOUGHT else "oversold"
        paragraph.add(rsi, f"{IT} had {figure(rsi)}, which chartists call {word}")
    add_year_return(dossier, paragraph)
    paragraph.state([dossier.get("cagr", FIVE_YEARS)])
    return Draft(paragraph.sentences, asides=["Indicators describe past prices, and are not signals."])


def peers_calls(_: Order) -> list[ToolCall]:
    return [ToolCall("compare_peers", {"metrics": AMONG_PEERS, "period": YEAR}, PeersReply)]


def write_peers(dossier: Dossier) -> Draft:
    draft, reply = Draft(), dossier.results[0][1]
    for group in reply.groups if isinstance(reply, PeersReply) else ():
        sheet = Sheet([reply], [group.subject, *(peer.symbol for peer in group.peers)], reply.as_of)
        names = listed([sheet.names[peer.symbol] for peer in group.peers])
        ground = "industry" if all(peer.reason == "industry" for peer in group.peers) else "sector"
        told = [f"{dossier.name} is set beside {names}, from its own {ground}"]
        sheet = _without_lone_peers(sheet)
        ranked = [name for name in AMONG_PEERS if peers.rank_of(sheet, group, name)]
        draft.summary += sheet.sentences(*told, *(peers.standing(sheet, group, name) for name in ranked[:2]))
        draft.found = sheet.symbols
        known = [name for name in AMONG_PEERS if len(sheet.across(name)) * 2 > len(sheet.symbols)]
        draft.blocks += peers.figures_of(sheet, group, known)
        if lacking := [catalogue.metric(name).label for name in AMONG_PEERS if name not in known]:
            draft.warnings.append(f"Too few of them have a figure at hand for {listed(lacking, 'or')}.")
        draft.asides.append("The peer median leaves out the company itself.")
    return draft


def _without_lone_peers(sheet: Sheet) -> Sheet:
    """Drops the median and rank of a metric that only one peer has."""
    few = {name for name in AMONG_PEERS if len(sheet.across(name)) < 3}
    return sheet.only(
        lambda fact: (
            fact.params.get("metric") not in few and not (fact.symbol.endswith(PEERS_SUFFIX) and fact.metric in few)
        )
    )


def view_calls(_: Order) -> list[ToolCall]:
    return [ToolCall("get_estimates", {"parts": ["analysts", "holders"]})]


def write_view(dossier: Dossier) -> Draft:
    paragraph = Paragraph(dossier)
    draft = Draft(paragraph.sentences)
    paragraph.state(map(dossier.get, ("target_mean", "target_gap")))
    paragraph.state(map(dossier.get, ("target_low", "target_high")))
    votes = [(grade, dossier.get(f"ratings_{grade.replace(' ', '_')}")) for grade in GRADES]
    if ratings := listed([counted(fact, f"{grade} rating") for grade, fact in votes if fact and fact.number]):
        paragraph.add(None, f"analysts give {IT} {ratings}")
    paragraph.state(map(dossier.get, ("institutional_share", "short_float")))
    if dossier.get("target_mean") or ratings:
        paragraph.add(None, "the ratings and targets are the analysts' own, and not Tieout's")
    if changes := dossier.quoted("rating")[:MOST_RATING_CHANGES]:
        draft.blocks.append(quotations.records("Latest rating changes", ["Date", "Firm", "Change"], changes))
    if not draft.summary and (reason := dossier.reason("target_mean")):
        draft.warnings.append(f"No analysts' view is given: {reason}.")
    return draft


def catalysts_calls(_: Order) -> list[ToolCall]:
    reports = {"forms": ["10-K", "10-Q"], "period": YEAR}
    return [
        ToolCall("get_estimates", {"parts": ["earnings"]}),
        ToolCall("get_facts", {"metrics": ["next_ex_date", "last_ex_date"]}),
        ToolCall("get_filings", reports, FilingsReply, optional=True),
    ]


def write_catalysts(dossier: Dossier) -> Draft:
    paragraph = Paragraph(dossier)
    _add_next_report(dossier, paragraph)
    announced = {fact.params["of"] for fact in dossier.all("eps_actual")}
    if earnings := next((fact for fact in dossier.all("eps_estimate") if fact.params["of"] not in announced), None):
        sales = [fact for fact in dossier.all("revenue_estimate") if fact.params["of"] == earnings.params["of"]]
        paragraph.state([earnings, *sales[:1]])
    paragraph.state(dossier.all("eps_surprise")[:1])
    coming, last = dossier.get("next_ex_date"), dossier.get("last_ex_date")
    if coming and str(coming.value) >= str(dossier.as_of):
        paragraph.state([coming])
    elif last and str(last.value) > str(periods.months_before(dossier.as_of, 13)):
        paragraph.add(None, f"{ITS} latest ex-dividend date was {show(last)}, and no later one is at hand")
    draft = Draft(paragraph.sentences)
    if not draft.summary and (reason := dossier.reason("next_report_date")):
        draft.warnings.append(f"No date is given for the next report: {reason}.")
    return draft


def _add_next_report(dossier: Dossier, paragraph: Paragraph) -> None:
    if coming := dossier.get("next_report_date"):
        paragraph.state([coming])
    elif last := dossier.get("last_report_date"):
        paragraph.add(None, f"{ITS} last report date was {show(last)}, and the date of the next is not at hand")
        # Of the past year's four reports, the oldest is the one whose turn comes next.
        if len(reports := dossier.results[2][1].quotations) == 4:
            paragraph.add(
                None, f"as a guide to the next, its counterpart a year ago was {quotations.a_filing(reports[-1])}"
            )
