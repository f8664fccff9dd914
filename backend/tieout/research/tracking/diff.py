"""What changed between two briefs of a company, from what each one stored. It calls no tool."""

from array import array
from base64 import b64decode
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from tieout.domain import catalogue, fiscal
from tieout.domain.changes import Change, Diff, Side
from tieout.domain.display import listed, named, show
from tieout.domain.facts import Fact
from tieout.domain.inputs import Inputs
from tieout.domain.period import Period
from tieout.domain.periods import DAY, LATEST, describe, long_date
from tieout.domain.replies import Quotation
from tieout.domain.report import Report
from tieout.domain.runs import Run
from tieout.domain.splits import is_a_true_split
from tieout.research.tracking import figures
from tieout.research.tracking.watch_scan import unseen

# These lead, in this order. The rest follow by topic, and dates come last.
LEADING = [
    "close", "market_cap", "pe_ratio", "revenue", "revenue_growth", "net_income", "eps_diluted", "gross_margin",
    "operating_margin", "net_margin", "free_cash_flow", "cash", "total_debt", "total_return", "target_mean",
]  # fmt: skip
TOPICS = ["fundamentals", "valuation", "dividends", "performance", "analysts", "earnings", "technicals", "peers"]
ONE_REPORT_APART = 550 * DAY
LIKE_HEADING = 80  # of 100
Pair = tuple[Fact, Fact]


@dataclass
class Brief:
    run: Run
    report: Report
    inputs: Inputs

    @cached_property
    def own(self) -> list[Fact]:
        return [fact for fact in self.report.facts if fact.symbol == self.run.tickers[0] and fact.kind != "assumption"]

    @cached_property
    def filed(self) -> dict[object, Fact]:
        """Of two for one period, that which bears its name."""
        found = sorted(filter(figures.is_a_filed_figure, self.own), key=lambda fact: "fiscal" in fact.params)
        return {_of_a_period(fact): fact for fact in found}

    @cached_property
    def printed(self) -> list[Fact]:
        """Those that its reader saw. The others are only their inputs."""
        cited = {each for claim in self.report.check.claims for each in claim.fact_ids}
        wanted = (fact for fact in self.own if catalogue.metric(fact.metric).topic != "filings")
        return sorted((fact for fact in wanted if fact.id in cited), key=_importance)

    def quoted(self, kind: str) -> list[Quotation]:
        ours = (each for each in self.inputs.quotations if each.kind == kind and each.symbol == self.run.tickers[0])
        return list({each.model_dump_json(): each for each in ours}.values())

    def closes(self) -> dict[int, float]:
        found = (
            each for each in self.inputs.series.values() if (each.symbol, each.column) == (self.run.tickers[0], "close")
        )
        return {
            day: close
            for each in found
            for day, close in zip(array("i", b64decode(each.days)), array("d", b64decode(each.values)), strict=True)
        }


def diff(old: Brief, new: Brief) -> Diff:
    symbol = new.run.tickers[0]
    name = next((each.name for each in new.inputs.listings if each.symbol == symbol), symbol)
    sides = [Side(run_id=each.run.id, as_of=each.run.as_of, created=each.run.created) for each in (old, new)]
    result = Diff(symbol=symbol, name=name, old=sides[0], new=sides[1], summary="")
    _add_figures(result, old, new)
    _add_filings(result, old, new)
    _add_risks(result, old, new)
    titles = [[section.title for section in each.report.sections if section.title] for each in (old, new)]
    result.sections_only_old = [title for title in titles[0] if title not in titles[1]]
    result.sections_only_new = [title for title in titles[1] if title not in titles[0]]
    result.summary = _summary(result)
    return result


class _Basis:
    """Puts the old brief's per-share figures on the share basis of the new."""

    def __init__(self, old: Brief, new: Brief) -> None:
        before, after = old.closes(), new.closes()
        ratios = sorted(before[day] / after[day] for day in before.keys() & after.keys() if after[day] > 0)
        ratios = ratios or [  # briefs years apart share no close, and may share a filed figure
            fact.number / twin.number
            for key, fact in old.filed.items()
            if fact.unit == "price" and (twin := new.filed.get(key)) and twin.source == fact.source and twin.number
        ]
        ratio = ratios[len(ratios) // 2] if ratios else 1.0 if old.run.as_of == new.run.as_of else None
        self.of_prices = ratio if ratio is None or abs(ratio - 1) > 1e-3 else 1.0
        self.of_filings = self.of_prices if self.of_prices and is_a_true_split(self.of_prices) else None

    def applied(self, old: Fact) -> Fact | None:
        """Null where the basis cannot be told."""
        if not figures.follows_splits(old):
            return old
        factor = self.of_filings if figures.is_filed(old) else self.of_prices
        return figures.rebased(old, factor) if factor else None


def _add_figures(result: Diff, old: Brief, new: Brief) -> None:
    basis = _Basis(old, new)

    def comparable(pairs: Iterable[Pair]) -> list[Pair]:
        return [(rebased, after) for before, after in pairs if (rebased := basis.applied(before))]

    same_period = [(fact, new.filed[key]) for key, fact in old.filed.items() if key in new.filed]
    same_period.sort(key=lambda pair: _importance(pair[1]))
    restated = figures.restatements(comparable(same_period), basis.of_filings or 1)
    result.restated = [figures.change(*pair) for pair in restated]

    earlier = {_role(fact): fact for fact in (*old.own, *old.printed)}
    later = {_role(fact): fact for fact in (*new.own, *new.printed)}
    roles = dict.fromkeys(map(_role, sorted([*new.printed, *old.printed], key=_importance)))
    pairs = [(earlier[role], later[role]) for role in roles if role in earlier and role in later]
    for before, after in comparable(pairs):
        if not figures.is_a_filed_figure(after) or _of_a_period(before) != _of_a_period(after):
            result.moved += [_move(before, after, new.run.as_of)] if show(before) != show(after) else []
        result.unchanged += show(before) == show(after)

    fresh = _newly_reported(old, new)
    result.new_figures = list(map(figures.shown, fresh.values()))
    alone = (fact for fact in new.printed if _role(fact) not in earlier)
    result.only_new = [figures.shown(fact) for fact in alone if _of_a_period(fact) not in old.filed | fresh]
    gone = (fact for fact in old.printed if _role(fact) not in later and _of_a_period(fact) not in new.filed)
    result.only_old = [figures.shown(basis.applied(fact) or fact) for fact in gone]

    if len(comparable([*pairs, *same_period])) < len(pairs) + len(same_period):
        result.notes.append("Some per-share figures are left out: the briefs do not tell which splits lie between.")
    if basis.of_prices not in (None, 1):
        split = show(Fact(symbol=result.symbol, metric="split", value=basis.of_prices or 1, unit="ratio"))
        result.notes.append(
            f"A split of {split} lies between the briefs. The old per-share figures are given on the new share basis."
        )


def _newly_reported(old: Brief, new: Brief) -> dict[object, Fact]:
    """Those of the fiscal years and quarters since the old brief's last, the newest first."""
    newest = max((fact.end for fact in old.filed.values() if fact.end), default=old.run.as_of)
    printed = {fact.metric for fact in new.printed}
    named_ones = (fact for fact in new.filed.values() if "fiscal" in fact.params and fact.metric in printed)
    fresh = sorted((fact for fact in named_ones if fact.end and fact.end > newest), key=_importance)
    return {_of_a_period(fact): fact for fact in sorted(fresh, key=lambda fact: str(fact.end), reverse=True)}


def _of_a_period(fact: Fact) -> object:
    return fact.metric, fact.start, fact.end, fact.params.get("of")


def _role(fact: Fact) -> object:
    """What stays the same as the days pass: "the latest close", "the trailing twelve months' revenue"."""
    if figures.is_a_filed_figure(fact) and fact.period != fiscal.TRAILING:
        return _of_a_period(fact)
    terms = [fact.params.get(name) for name in ("of", "at", "benchmark", "metric", "in")]
    return fact.metric, LATEST if fact.metric == "peer_rank" and Period(fact.period).is_day else fact.period, *terms


def _move(old: Fact, new: Fact, as_of: date) -> Change:
    change = figures.change(old, new)
    if new.period == fiscal.TRAILING:
        change.label += " (TTM)" if new.start else ""
    elif new.start and new.unit != "date" and not Period(new.period).is_day and not figures.is_filed(new):
        change.label += f" {describe(new.period or LATEST, as_of)}"
    return change


def _importance(fact: Fact) -> tuple[object, ...]:
    topic = catalogue.metric(fact.metric).topic
    return (
        LEADING.index(fact.metric) if fact.metric in LEADING else len(LEADING),
        fact.unit == "date",
        TOPICS.index(topic) if topic in TOPICS else len(TOPICS),
    )


def _add_filings(result: Diff, old: Brief, new: Brief) -> None:
    before, after = old.quoted("filing"), new.quoted("filing")
    # Only the time that the old list covers can show a filing to be new.
    covered = min((each.day for each in before if each.day), default=old.run.as_of)
    fresh = [each for each in unseen(after, before) if each.day and each.day > covered]
    result.new_filings = sorted(fresh, key=lambda each: str(each.day), reverse=True)
    if before and not after:
        result.notes.append("The new brief lists no filings, so it cannot tell which are new.")
    elif after and len(fresh) == len(after):
        result.notes.append(f"The new brief lists its latest {len(after)} filings, and there may be more between.")


def _add_risks(result: Diff, old: Brief, new: Brief) -> None:
    before, after, added = old.quoted("risk"), new.quoted("risk"), new.quoted("added")
    if not after and not added:
        if before:
            result.notes.append("The new brief has no risk factors, so it cannot tell which are new.")
        return
    report = (after or added)[0]
    if not before:
        result.new_risks = added if report.day and report.day > old.run.as_of else []
        if result.new_risks:
            result.notes.append("The old brief has no risk factors, so these are new since the 10-K before.")
    elif report.source != before[0].source:
        is_the_next = report.day and before[0].day and report.day - before[0].day < ONE_REPORT_APART
        was_compared = added or any(fact.metric == "risks_added" for fact in new.own)
        result.new_risks = added if is_the_next and was_compared else _unlike(after, before, result)


def _unlike(risks: list[Quotation], known: list[Quotation], result: Diff) -> list[Quotation]:
    from rapidfuzz import fuzz

    result.notes.append(
        "New risk factors are told by their headings alone, so one that was reworded may be among them."
    )
    return [
        risk
        for risk in risks
        if all(fuzz.token_set_ratio(risk.text.lower(), each.text.lower()) < LIKE_HEADING for each in known)
    ]


def _summary(result: Diff) -> str:
    def counted(items: list[object], one: str, many: str) -> list[str]:
        return [f"{len(items)} {one if len(items) == 1 else many}"] if items else []

    told = [
        *counted([*result.restated], "restated figure", "restated figures"),
        *counted([*result.moved], "figure that moved", "figures that moved"),
        *counted([*result.new_figures], "newly reported figure", "newly reported figures"),
        *counted([*result.new_risks], "new risk factor", "new risk factors"),
        *counted([*result.new_filings], "new filing", "new filings"),
    ]
    days = f"from {long_date(result.old.as_of)} to {long_date(result.new.as_of)}"
    if result.old.as_of == result.new.as_of:
        days = f"in two briefs as of {long_date(result.new.as_of)}"
    return (
        f"{named(result.name, result.symbol)}, {days}: {listed(told) or 'nothing that both briefs give has changed'}."
    )
