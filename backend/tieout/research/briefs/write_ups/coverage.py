"""Which sources answered, which did not, and how old each is."""

from datetime import date

from tieout.domain import catalogue, periods
from tieout.domain.display import capitalized, listed
from tieout.domain.facts import Fact
from tieout.domain.replies import Reply
from tieout.domain.report import Cell, Table
from tieout.render.text import tables
from tieout.render.text.draft import Draft, ToolCall
from tieout.research.briefs.dossier import Dossier
from tieout.research.briefs.part import Feed, SourceOutcome

TAKEN_AWAY = "tool_taken_away"  # the code of a call that was refused
# They label facts, so they must not be words that other sentences use.
FEEDS: dict[Feed, str] = {
    "prices": "Daily bars",
    "statements": "Financial statements",
    "filings": "List of filings",
    "reports": "Text of reports",
    "estimates": "Analysts' figures",
    "news": "News feed",
}
_OUTCOMES = {
    "failed": "no answer",
    "closed": "nothing to give",
    "taken_away": "not asked, on request",
    "no_contact": "not asked, as no SEC contact is set",
}
_HOLDS_NOTHING = ("no_news", "not_in_folder", "no_statements", "no_filings")
_OF_ANY_SYMBOL = ("prices", "news")


def outcomes_of(call: ToolCall, reply: Reply, symbol: str) -> list[SourceOutcome]:
    """What one reply tells of its source."""
    if not (feed := _feed(call)):
        return []
    own = [fact for fact in reply.facts if fact.symbol == symbol]
    found: list[tuple[date | None, str]] = []
    if feed == "prices":
        found = [(each.last, reply.source) for each in reply.listings if each.symbol == symbol and each.last]
    elif feed == "statements":
        found = [(fact.published or fact.end, fact.source) for fact in own]
    elif feed == "estimates":
        found = [(fact.published, fact.source) for fact in own if catalogue.metric(fact.metric).profile]
    else:
        found = [(each.day, "the publishers named" if feed == "news" else reply.source) for each in reply.quotations]
    if found:
        # A multiple brings the statements with it.
        filed = [
            (fact.published, fact.source) for fact in own if feed == "prices" and catalogue.metric(fact.metric).is_filed
        ]
        return [_answered(feed, found), *([_answered("statements", filed)] if filed else [])]
    if any(problem.code == TAKEN_AWAY for problem in reply.errors):
        return [SourceOutcome(feed=feed, outcome="taken_away")]
    if any(problem.code == "sec_contact" for problem in reply.errors):
        return [SourceOutcome(feed=feed, outcome="no_contact")]
    has_failed = any(problem.code not in _HOLDS_NOTHING for problem in reply.errors)
    return [SourceOutcome(feed=feed, outcome="failed" if has_failed else "closed")]


def _answered(feed: Feed, found: list[tuple[date | None, str]]) -> SourceOutcome:
    newest, source = max(found, key=lambda each: each[0] or date.min)
    return SourceOutcome(feed=feed, outcome="answered", source=source.partition(": ")[0], newest=newest)


def _feed(call: ToolCall) -> Feed | None:
    if call.name == "get_filings":
        is_read = {"item", "query"} & set(call.arguments) or call.arguments.get("action", "list") != "list"
        return "reports" if is_read else "filings"
    by_tool: dict[str, Feed | None] = {
        "get_financials": "statements",
        "get_recap": None,  # it reads the statements, reports and releases
        "get_estimates": "estimates",
        "get_news": "news",
        "get_macro": None,
        "calculate": None,  # it may read any source, or several
    }
    return by_tool.get(call.name, "prices")


def write(dossier: Dossier) -> Draft:
    draft, rows, missing = Draft(), [], dict[str, list[str]]()
    order = ("answered", *_OUTCOMES)
    for feed, name in FEEDS.items():
        replies = [each for part in dossier.earlier for each in part.heard if each.feed == feed]
        if not replies or not (dossier.is_a_company or feed in _OF_ANY_SYMBOL):
            continue
        best = min(replies, key=lambda each: (order.index(each.outcome), -(each.newest or date.min).toordinal()))
        if best.outcome != "answered":
            missing.setdefault(_OUTCOMES[best.outcome], []).append(name.lower())
            continue
        dated = _dated(dossier, name, best) if best.newest else [None, None]
        draft.facts += filter(None, dated)
        rows.append([Cell(text=name), Cell(text=best.source), *map(tables.cell, dated)])
    lacks = [f"the {listed(names)} ({outcome})" for outcome, names in missing.items()]
    draft.summary.append(f"This brief goes without {listed(lacks)}." if missing else "Every source answered.")
    if not dossier.is_a_company:
        draft.summary.append("It is not about a company, so there are no accounts, peers or filings to tell of.")
    columns = ["", "Source", *(capitalized(catalogue.metric(name).label) for name in ("data_date", "data_age"))]
    title = f"Sources for {dossier.header} on {periods.long_date(dossier.as_of)}"
    if rows:
        draft.blocks.append(Table(title=title, columns=columns, rows=rows))
    return draft


def _dated(dossier: Dossier, name: str, best: SourceOutcome) -> list[Fact | None]:
    assert best.newest
    about = {"symbol": dossier.symbol, "period": periods.LATEST, "end": dossier.as_of, "source": best.source}
    is_invented = dossier.subject.invented
    day = Fact.about(
        metric="data_date",
        params={"of": name},
        value=best.newest,
        unit="date",
        kind="invented" if is_invented else "reported",
        **about,
    )
    age = Fact.about(
        metric="data_age",
        params={"of": name, "until": str(dossier.as_of)},
        value=(dossier.as_of - best.newest).days,
        unit="number",
        kind="invented" if is_invented else "derived",
        formula=catalogue.metric("data_age").formula,
        method="days_until@1",
        inputs=[day.id],
        **about,
    )
    return [day, age]
