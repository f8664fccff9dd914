"""The peers view: who they are and why, and where the company stands among them."""

from tieout.domain import catalogue, periods
from tieout.domain.display import capitalized, listed, show
from tieout.domain.facts import Fact
from tieout.domain.replies import PeerGroup, PeersReply
from tieout.domain.report import Cell, Table
from tieout.domain.symbols import PEERS_SUFFIX
from tieout.domain.views import View
from tieout.render.text import answers, tables
from tieout.render.text.draft import Draft, Results, ToolCall, fiscal_windows, given, terms_of
from tieout.render.text.performance import conventions, windows_of
from tieout.render.text.sentences import MOST_TOLD
from tieout.render.text.sheet import Sheet

ALWAYS = ["total_return", "annualized_volatility", "max_drawdown", "beta", "rsi_14", "sma_distance_200"]
MULTIPLES = ["pe_ratio", "ps_ratio", "ev_to_ebitda"]
MARGINS = ["gross_margin", "operating_margin", "net_margin", "revenue_growth"]
MOST_CALLS = 5
_REASONS = {"industry": "same industry", "sector": "same sector", "named": "named by you"}


def _asked(view: View) -> list[str]:
    """An event stands for its count. Peers have no five-year history."""
    entries = map(catalogue.metric, answers.asked_of(view))
    given_here = (each for each in entries if each.topic != "valuation" or not each.follows)
    return [f"{each.name}_count" if each.plural else each.name for each in given_here]


def _of_the_accounts(view: View) -> list[str]:
    """They cost a download for each peer, so a question about something else goes without."""
    is_wanted = not _asked(view) or catalogue.needs_statements(_asked(view))
    return [*MULTIPLES, *MARGINS] if is_wanted and not view.currency else []


def add_multiples(reply: PeersReply, draft: Draft) -> None:
    """For another view's answer, where any peer has them."""
    for group in reply.groups:
        sheet = Sheet([reply], [group.subject, *(peer.symbol for peer in group.peers)], reply.as_of)
        if ranked := [name for name in MULTIPLES if rank_of(sheet, group, name)]:
            draft.summary += sheet.sentences(standing(sheet, group, ranked[0]))
            draft.blocks += figures_of(sheet, group, ranked)


def calls(view: View) -> list[ToolCall]:
    subjects, peers = (view.tickers[:1], view.tickers[1:]) if view.own_peers else (view.tickers, [])
    common = given(
        peers=peers,
        exclude=view.excluded,
        metrics=list(dict.fromkeys([*_asked(view), *ALWAYS, *_of_the_accounts(view)])),
    ) | terms_of(view)
    topics = {catalogue.metric(name).topic for name in _asked(view)}
    is_drawn = view.chart != "none" and (bool(view.chart) or not topics or not topics <= {"fundamentals", "valuation"})
    each = [(subject, window) for subject in subjects for window in windows_for(view)][:MOST_CALLS]
    return [
        ToolCall(
            "compare_peers",
            common | {"symbols": [subject], "period": window, "chart": is_drawn},
            PeersReply,
        )
        for subject, window in each
    ]


def windows_for(view: View) -> list[str]:
    """For a figure of one day, the window is the year that ends on it."""
    if not view.periods and (named := fiscal_windows(view)):
        return named
    if view.periods and all(map(periods.is_day, view.periods)) and view.period != periods.LATEST:
        days = [periods.Unit.parse(period[3:]).first for period in view.periods if period != periods.LATEST]
        return [f"range:{periods.months_before(day, 12)}..{day}" for day in days]
    return windows_of(view)


def write(view: View, results: Results) -> Draft:
    draft = Draft()
    for _, reply in results:
        for group in reply.groups if isinstance(reply, PeersReply) else ():
            sheet = Sheet([reply], [group.subject, *(peer.symbol for peer in group.peers)], reply.as_of)
            draft.found += sheet.symbols
            _write_group(sheet, group, view, draft)
    if draft.summary and not view.periods and not _is_of_a_day(view):
        draft.summary.append(answers.ONE_YEAR)
    if (1 if view.own_peers else len(view.tickers)) * len(windows_for(view)) > MOST_CALLS:
        draft.warnings.append(
            f"Peers are given for only the first {MOST_CALLS} companies or windows. Ask about the rest apart."
        )
    return draft


def _is_of_a_day(view: View) -> bool:
    return bool(asked := _asked(view)) and all(catalogue.metric(name).scope != "window" for name in asked)


def _write_group(sheet: Sheet, group: PeerGroup, view: View, draft: Draft) -> None:
    asked = _asked(view)
    leads = list(dict.fromkeys(answers.common_metric(sheet, name) for name in asked or ALWAYS[:2]))
    found = [clause for name in leads[:MOST_TOLD] if (clause := standing(sheet, group, name))]
    if view.rank and len(facts := sheet.across(leads[0])) > 1 and facts[0].unit not in ("price", "date"):
        found.insert(0, answers.leader(sheet, facts, view.rank))
    if found and not _is_of_a_day(view):
        found[0] = answers.shortfall(sheet) + found[0]
    found.insert(len(found) if asked or view.periods or view.rank else 0, _who(sheet, group))
    draft.summary += sheet.sentences(*found, *answers.refusals_in(sheet, asked or ALWAYS[:1]))
    names = list(dict.fromkeys([*leads, *(answers.common_metric(sheet, name) for name in ALWAYS)]))
    by_scope: dict[tuple[str, bool], list[str]] = {}
    for name in dict.fromkeys([*names, *_of_the_accounts(view)]):
        entry = catalogue.metric(name)
        by_scope.setdefault((entry.scope, entry.topic == "valuation"), []).append(name)
    for shown in by_scope.values():
        draft.blocks += figures_of(sheet, group, shown[: tables.MOST_METRIC_COLUMNS])
    draft.blocks.append(_reasons(sheet, group))
    draft.asides += [
        *conventions(sheet, view)[:2],
        f"{capitalized(group.chosen_by)}.",
        "The median leaves out the company itself. Ranks count down from high figures, but up from low risk "
        "and low multiples.",
    ]


def rank_of(sheet: Sheet, group: PeerGroup, name: str) -> Fact | None:
    ranks = (fact for fact in sheet.facts if fact.metric == "peer_rank" and fact.symbol == group.subject)
    return next((fact for fact in ranks if fact.params["metric"] == name), None)


def standing(sheet: Sheet, group: PeerGroup, name: str) -> str:
    own, median, rank = (
        sheet.get(group.subject, name),
        sheet.get(group.subject + PEERS_SUFFIX, name),
        rank_of(sheet, group, name),
    )
    if not (own and median and rank):
        return sheet.stated(sheet.across(name))
    return (
        f"{sheet.when(own, as_asked=True)}, {sheet.names[group.subject]} ranked {show(rank)} on "
        f"{sheet.wording.title(own).measure}, {rank.params['first']} first, at {show(own)}; "
        f"{sheet.names[median.symbol]} was {show(median)}"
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
