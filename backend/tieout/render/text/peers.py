"""The peers topic: who they are and why, and where the company stands among them."""

from tieout.domain import catalogue, periods
from tieout.domain.display import capitalized, listed, show
from tieout.domain.facts import Fact
from tieout.domain.replies import PeerGroup, PeersReply
from tieout.domain.report import Cell, Table
from tieout.domain.symbols import PEERS_SUFFIX
from tieout.domain.views import View
from tieout.render.text import answers, clauses, tables
from tieout.render.text.draft import Draft, Results, ToolCall, fiscal_windows, given, terms_of
from tieout.render.text.performance import conventions, windows_of
from tieout.render.text.performance_summary import shortfall
from tieout.render.text.sheet import Sheet, basis_of

ALWAYS = ["total_return", "annualized_volatility", "max_drawdown", "beta", "rsi_14", "sma_distance_200"]
MULTIPLES = ["pe_ratio", "ps_ratio", "ev_to_ebitda"]
MARGINS = ["gross_margin", "operating_margin", "net_margin", "revenue_growth"]
MOST_CALLS = 5
_REASONS = {"industry": "same industry", "sector": "same sector", "named": "named by you"}


def _asked(request: View) -> list[str]:
    asked = [f"{name}_count" if catalogue.metric(name).plural else name for name in answers.asked_of(request)]
    by_topic = {
        "dividends": ["dividend_yield"],
        "technicals": ["rsi_14"],
        "valuation": MULTIPLES,
        "fundamentals": MARGINS,
    }
    asked = [
        name for name in asked if catalogue.metric(name).topic != "valuation" or not catalogue.metric(name).follows
    ]
    asked = asked or [name for topic in request.topics for name in by_topic.get(topic, ())]
    is_also_of_returns = "performance" in request.topics
    return [*asked, "total_return"] if asked and is_also_of_returns and _are_of_a_day(asked) else asked


def _of_the_accounts(request: View) -> list[str]:
    """They cost a download for each peer, so a question about something else goes without."""
    is_wanted = not _asked(request) or {"fundamentals", "valuation"} & set(request.topics)
    return [*MULTIPLES, *MARGINS] if is_wanted and not request.currency else []


def add_multiples(reply: PeersReply, draft: Draft) -> None:
    """For another topic's answer, where any peer has them."""
    for group in reply.groups:
        sheet = Sheet([reply], [group.subject, *(peer.symbol for peer in group.peers)], reply.as_of)
        if ranked := [name for name in MULTIPLES if rank_of(sheet, group, name)]:
            draft.summary.append(sheet.sentence(standing(sheet, group, ranked[0]) or ""))
            draft.blocks += figures_of(sheet, group, ranked)


def calls(request: View) -> list[ToolCall]:
    companies = [symbol for symbol in request.tickers if symbol != request.benchmark] or request.tickers
    subjects, peers = (companies[:1], companies[1:]) if request.own_peers else (companies, [])
    common = given(
        peers=peers,
        exclude=request.excluded,
        metrics=list(dict.fromkeys([*_asked(request), *ALWAYS, *_of_the_accounts(request)])),
    ) | terms_of(request)
    topics = {catalogue.metric(name).topic for name in _asked(request)}
    is_drawn = request.chart != "none" and (
        bool(request.chart) or not topics or not topics <= {"fundamentals", "valuation"}
    )
    each = [(subject, window) for subject in subjects for window in windows_for(request)][:MOST_CALLS]
    return [
        ToolCall(
            "compare_peers",
            common | {"symbols": [subject], "period": window, "chart": is_drawn},
            PeersReply,
        )
        for subject, window in each
    ]


def windows_for(request: View) -> list[str]:
    """For a figure of one day, the window is the year that ends on it."""
    if not request.periods and (named := fiscal_windows(request)):
        return named
    if request.periods and all(map(periods.is_day, request.periods)) and request.period != periods.LATEST:
        days = [periods.Unit.parse(period[3:]).first for period in request.periods if period != periods.LATEST]
        return [f"range:{periods.months_before(day, 12)}..{day}" for day in days]
    return windows_of(request)


def write(request: View, results: Results) -> Draft:
    draft = Draft()
    for _, reply in results:
        for group in reply.groups if isinstance(reply, PeersReply) else ():
            sheet = Sheet([reply], [group.subject, *(peer.symbol for peer in group.peers)], reply.as_of)
            draft.found += sheet.symbols
            _write_group(sheet, group, request, draft)
    if draft.summary and not request.periods and not _is_of_a_day(request):
        draft.summary.append("No window was named, so this covers one year.")
    if len(request.tickers[: 1 if request.own_peers else None]) * len(windows_for(request)) > MOST_CALLS + bool(
        request.benchmark
    ):
        draft.warnings.append(
            f"Peers are given for only the first {MOST_CALLS} companies or windows. Ask about the rest apart."
        )
    return draft


def _is_of_a_day(request: View) -> bool:
    return bool(asked := _asked(request)) and _are_of_a_day(asked)


def _are_of_a_day(names: list[str]) -> bool:
    return all(catalogue.metric(name).scope != "window" for name in names)


def _write_group(sheet: Sheet, group: PeerGroup, request: View, draft: Draft) -> None:
    asked = _asked(request)
    leads = list(dict.fromkeys(answers.common_metric(sheet, name) for name in asked or ALWAYS[:2]))
    found = [clause for name in leads[: answers.MOST_CLAUSES] if (clause := standing(sheet, group, name))]
    if request.rank and len(facts := sheet.across(leads[0])) > 1 and facts[0].unit not in ("price", "date"):
        found.insert(0, clauses.compared(sheet, facts, request.rank))
    if found and not _is_of_a_day(request):
        found[0] = shortfall(sheet) + found[0]
    refusals = answers.refusals_in(sheet, asked or ALWAYS[:1], request)
    is_about_who = request.topics == ["peers"] and not (asked or request.periods or request.rank)
    found.insert(0 if is_about_who else len(found), _who(sheet, group))
    draft.summary += map(sheet.sentence, [*found, *refusals])
    names = list(dict.fromkeys([*leads, *(answers.common_metric(sheet, name) for name in ALWAYS)]))
    by_scope: dict[tuple[str, bool], list[str]] = {}
    for name in dict.fromkeys([*names, *_of_the_accounts(request)]):
        entry = catalogue.metric(name)
        by_scope.setdefault((entry.scope, entry.topic == "valuation"), []).append(name)
    for shown in by_scope.values():
        draft.blocks += figures_of(sheet, group, shown[: tables.MOST_METRIC_COLUMNS])
    draft.blocks.append(_reasons(sheet, group))
    draft.asides += [
        *conventions([sheet], request)[:2],
        f"{capitalized(group.chosen_by)}.",
        "The median leaves out the company itself. Ranks count down from high figures, but up from low risk "
        "and low multiples.",
    ]


def rank_of(sheet: Sheet, group: PeerGroup, name: str) -> Fact | None:
    ranks = (fact for fact in sheet.facts if fact.metric == "peer_rank" and fact.symbol == group.subject)
    return next((fact for fact in ranks if fact.params["metric"] == name), None)


def standing(sheet: Sheet, group: PeerGroup, name: str) -> str | None:
    own, median, rank = (
        sheet.get(group.subject, name),
        sheet.get(group.subject + PEERS_SUFFIX, name),
        rank_of(sheet, group, name),
    )
    if not (own and median and rank):
        facts = sheet.across(name)
        return clauses.in_turn(sheet, facts) if facts else None
    label = " ".join(filter(None, [catalogue.metric(name).label, sheet.against(own)]))
    return (
        f"{sheet.when(own, as_asked=True)}, {sheet.names[group.subject]} ranked {show(rank)} on {label}, "
        f"{rank.params['first']} first, "
        f"at {' '.join(filter(None, [show(own), basis_of(own)]))}; {sheet.names[median.symbol]} was {show(median)}"
    )


def _who(sheet: Sheet, group: PeerGroup) -> str:
    ways = {
        "industry": f"from its industry ({group.industry})",
        "sector": f"from its sector ({group.sector}), as its industry has too few here",
        "named": "as you named them",
    }
    parts = [
        f"{listed(names)}, {words}"
        for reason, words in ways.items()
        if (names := [sheet.names[peer.symbol] for peer in group.peers if peer.reason == reason])
    ]
    noun, verb = ("peers", "are") if len(group.peers) > 1 else ("peer", "is")
    return f"the {noun} of {sheet.names[group.subject]} {verb} {'; and '.join(parts)}"


def figures_of(sheet: Sheet, group: PeerGroup, names: list[str]) -> list[Table]:
    table = tables.in_rows(sheet, "Beside its peers", names, [*sheet.symbols, group.subject + PEERS_SUFFIX])
    ranks = {
        sheet.label(own): rank
        for name in names
        if (own := sheet.get(group.subject, name)) and (rank := rank_of(sheet, group, name))
    }
    if ranks:
        cells = [
            next((rank for label, rank in ranks.items() if column.startswith(label)), None)
            for column in table.columns[1:]
        ]
        table.rows.append([Cell(text=f"{group.subject} rank"), *map(tables.cell, cells)])
    return [table] if table.rows else []


def _reasons(sheet: Sheet, group: PeerGroup) -> Table:
    with_subject = [
        fact for fact in sheet.facts if fact.metric == "correlation" and fact.params["benchmark"] == group.subject
    ]
    correlations = {fact.symbol: fact for fact in with_subject}
    sizes = {fact.symbol: fact for name in ("size_at_yahoo", "dollar_volume") for fact in sheet.across(name)}
    why = {group.subject: group.industry or ""} | {
        peer.symbol: ": ".join(
            filter(None, [_REASONS[peer.reason], peer.industry if peer.reason != "industry" else None])
        )
        for peer in group.peers
    }
    figures = [facts for facts in (sizes, correlations) if facts]
    firsts = [next(iter(facts.values())) for facts in figures]
    headers = [f"{sheet.label(fact)} {sheet.when(fact, as_asked=True)}" for fact in firsts]
    rows = [
        [
            Cell(text=sheet.headers[symbol]),
            Cell(text=why[symbol]),
            *(tables.cell(facts.get(symbol)) for facts in figures),
        ]
        for symbol in sheet.symbols
    ]
    return Table(title="Why each is in", columns=["", "Why", *headers], rows=rows)
