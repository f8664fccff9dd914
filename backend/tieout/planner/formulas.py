"""A question's clauses as formulas: a scenario, a lot of shares, a view or figures."""

from datetime import date

from tieout.domain import catalogue
from tieout.domain.formula import type_of
from tieout.domain.formula.nodes import Node
from tieout.domain.meaning import Phrase, Time
from tieout.domain.period import Period
from tieout.planner import lots, scenarios, shapes
from tieout.planner.binding import Binder
from tieout.planner.measures import settled
from tieout.planner.outcomes import clarify
from tieout.planner.subjects import Subjects
from tieout.planner.views import Context, formula_of, names_in, view_of


def formulas_of(clauses: list[Phrase], subjects: Subjects, today: date) -> list[Node]:
    if not clauses:
        raise clarify("no_subject")
    binder, context = Binder(today, subjects.figures_members), Context(today, subjects.notes)
    if scenarios.is_a_scenario(clauses):
        found = scenarios.formulas(clauses, binder)
        for clause in clauses:
            shapes.check_its_unit(clause, found)
    elif (len(clauses) > 1 and _supposes_in_vain(clauses)) or any(map(_supposes_a_move, clauses)):
        raise clarify("no_scenario", "answer")
    else:
        parts = [part for each in clauses for part in _by_view(subjects.placed(each))]
        found = [
            each
            for part in parts
            for each in lots.formulas(part, binder) or _of_a_clause(part, binder, context, subjects)
        ]
    for each in found:
        type_of(each)
    return list(dict.fromkeys(found))


def _of_a_clause(clause: Phrase, binder: Binder, context: Context, subjects: Subjects) -> list[Node]:
    view = view_of(_without_its_source(clause) if "defined" in clause.marks else clause)
    found = (
        [formula_of(view, clause, context, subjects.members)]
        if view
        else binder.formulas(_without_its_source(settled(clause)))
    )
    shapes.check(clause, found)
    is_of_a_gain = "gain" in clause.marks or clause.measure == "net_income" or {"dollars", "verb"} <= clause.marks
    if view == "performance" and is_of_a_gain and (size := clause.terms.get("size")):
        return [lots.gain_of(found[0], size), *found]
    return found


def _supposes_in_vain(clauses: list[Phrase]) -> bool:
    """It asks what would follow from something, and no scenario was made of it."""
    marks = frozenset[str]().union(*(each.marks for each in clauses))
    is_held = any(each.terms.keys() & {"size", "sizes", "paid"} for each in clauses)
    is_a_premise = "supposing" in clauses[0].marks and not (clauses[0].rank or clauses[0].test)
    return (
        {"supposing", "would"} <= marks
        and not is_held
        and (is_a_premise or any(each.measure == "close" for each in clauses))
    )


def _supposes_a_move(clause: Phrase) -> bool:
    """Of no size, as in "if it cuts its dividend"."""
    is_a_record = clause.has_period or clause.test or clause.rank or clause.terms or "past" in clause.marks
    return {"supposing", "verb"} <= clause.marks and bool(clause.sign) and not is_a_record


def _by_view(clause: Phrase) -> list[Phrase]:
    """ "Its price, its P/E and its next dividend" are answered by three tools."""
    if clause.views == ("brief",) and clause.times and catalogue.find(clause.measure or "") and not clause.steps:
        clause = clause.but(views=())  # "for due diligence, its drawdown in 2022"
    if clause.test and (rival := catalogue.find(clause.test.other.measure or "")) and rival.topic == "macro":
        own = clause.but(test=None).placed_like(clause.test.other)  # an economy's figures come only side by side
        return [own.but(hints=("return",)), clause.test.other.but(times=own.times)]
    if "why" not in clause.marks and "news" in clause.views and clause.steps and clause.times:
        clause = clause.marked("why")
    if "why" not in clause.marks and "news" in clause.views and (clause.measure == "close" or "close" in clause.hints):
        return [Phrase(subjects=clause.subjects, measure="close"), clause]
    is_a_plain_list = (
        clause.operator == "list" and not (clause.steps or clause.rank or clause.test) and names_in(clause)
    )
    if (
        not is_a_plain_list
        or set(clause.views) & {"portfolio", "peers", "comps", "filings", "news"}
        or "size" in clause.terms
    ):
        return [clause]
    groups: dict[str | None, list[Phrase]] = {}
    for part in clause.parts:
        groups.setdefault(
            view_of(clause.but(operator=None, parts=(), measure=part.measure, views=part.views or clause.views)), []
        ).append(part)
    return [
        clause.but(parts=tuple(each))
        if each[1:]
        else clause.but(operator=None, parts=(), measure=each[0].measure, said=clause.said | each[0].said)
        for each in groups.values()
    ]


def _without_its_source(clause: Phrase) -> Phrase:
    """A statement or a report that is named beside a figure only says where the figure stands."""
    form = {"10-K": "year", "10-Q": "quarter"}.get(str(clause.terms.get("forms")))
    times = clause.times or ((Time.of(Period.last(1, form)),) if form else ())
    views = tuple(
        each
        for each in clause.views
        if each not in ("statements", "performance", "filings", "valuation", "technicals", "portfolio", "brief")
    )
    return clause.without("kinds", "as_reported", "forms", "query").but(
        views=views, times=times, parts=tuple(map(_without_its_source, clause.parts))
    )
