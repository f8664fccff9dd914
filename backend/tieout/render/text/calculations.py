"""The answer to any formulas: first what was asked, then how it was chosen, then what is missing."""

from tieout.domain import catalogue, periods
from tieout.domain.display import capitalized, show
from tieout.domain.facts import STEP, Fact, Gap, Problem
from tieout.domain.period import Period
from tieout.domain.replies import CalculationReply, Result
from tieout.render.text import working
from tieout.render.text.draft import Draft
from tieout.render.text.sentences import MOST_TOLD, Wording

MOST_JOINED = 3
FILED = (
    "Years and quarters bear the company's own names. Figures are as last restated by the cutoff, and those per "
    "share count the splits up to it."
)
RETURNS = "Total return counts reinvested dividends, and price return does not. Risk figures rest on total returns."


def write(reply: CalculationReply) -> Draft:
    wording, draft = Wording(reply.facts, reply.listings, reply.as_of), Draft()
    answered = [each for each in reply.results if each.answer is not None]
    gaps = list({gap.model_dump_json(): gap for each in reply.results for gap in each.withheld}.values())
    refusals = _refusals(wording, gaps, reply)
    if not answered:
        if not reply.errors:
            draft.unanswered = Problem(code="withheld", message=" ".join(map(wording.sentence, refusals[:MOST_JOINED])))
        return draft
    values = list({key: wording.facts[key] for each in answered for key in each.fact_ids}.values())
    judged = [
        wording.facts[key] for each in answered for one in each.selections[-1:] for key in (*one.chosen, *one.others)
    ]
    leads, rest = _clauses(wording, answered)
    if len(answered) < len(reply.results) and reply.results[0].answer is None and refusals:
        leads.insert(0, refusals.pop(0))  # the figure that was asked for first is missing, and that comes first
    leads[-1] += _SHORTER if _is_short(wording, [*values, *judged]) else ""
    draft.summary = list(
        map(wording.sentence, [*leads, *rest, *refusals[:MOST_TOLD], *_caveats(wording, reply, values)])
    )
    figures = _figures(wording, [*values, *judged])
    if len(figures) > 2 or len({each.symbol for each in figures}) > 1:
        draft.blocks.append(working.side_by_side(wording, figures))
    if len(figures) <= 3 * MOST_TOLD:
        draft.blocks.append(working.working(wording, [*judged, *values]))
    draft.blocks = [each for each in draft.blocks if getattr(each, "rows", None)]
    draft.asides = asides_of(reply.facts, figures)
    last = next((one for each in reversed(answered) for one in reversed(each.selections) if one.of == "subjects"), None)
    draft.found = [wording.facts[key].symbol for key in last.chosen] if last else []
    return draft


_SHORTER = ", a shorter window than was asked"


def _clauses(wording: Wording, results: list[Result]) -> tuple[list[str], list[str]]:
    leads, rest, pending, told = list[str](), list[str](), list[Fact](), list[object]()

    def flush() -> None:
        clauses = wording.state(list({each.id: each for each in pending}.values())) if pending else []
        leads.extend(["; ".join(clauses)] if 0 < len(clauses) <= MOST_JOINED else clauses[:MOST_TOLD])
        pending.clear()

    for result in results:
        facts = [wording.facts[key] for key in result.fact_ids]
        is_chosen = bool(result.selections) and result.fact_ids in (
            [],
            result.selections[-1].chosen,
            [result.selections[-1].ranking],
        )
        if len(facts) == len(results) == 1 and facts[0].unit == "truth":
            leads += wording.verdict(facts[0])
        elif facts and facts[0].unit == "truth":
            leads += [clause for each in facts[:MOST_TOLD] for clause in wording.verdict(each)[1:]]
        elif not is_chosen:
            pending += facts
        for place, selection in enumerate(reversed(result.selections)):
            if selection not in told:
                told.append(selection)
                chosen, others = wording.selection(selection, not result.withheld)
                if is_chosen and not place:
                    flush()
                    leads += chosen
                    chosen = []
                # "It was" and "did not" lean on the sentence before them.
                rest += [*chosen, *others] if chosen or len(results) == 1 else []
    flush()
    return leads, rest


def _figures(wording: Wording, facts: list[Fact]) -> list[Fact]:
    """A test stands by the figures that it compares."""
    found = dict[str, Fact]()
    for fact in facts:
        if fact.unit == "truth":
            found |= {each.id: each for each in _figures(wording, wording.inputs(fact))}
        elif fact.end and fact.params.get("operation") != "rank":
            found[fact.id] = fact
    return list(found.values())


def _leaves(wording: Wording, facts: list[Fact]) -> list[Fact]:
    return [
        leaf for fact in facts for leaf in (_leaves(wording, wording.inputs(fact)) if fact.metric == STEP else [fact])
    ]


def _is_short(wording: Wording, facts: list[Fact]) -> bool:
    windows = [each for each in _leaves(wording, facts) if catalogue.metric(each.metric).scope == "window"]
    return any(each.params.get("cut_short") and each.period != "max" for each in windows)


def _refusals(wording: Wording, gaps: list[Gap], reply: CalculationReply) -> list[str]:
    """A source's own error is reported with the answer, and is only named here."""
    failures, grouped = {each.message for each in reply.errors}, dict[tuple[str, str], list[str]]()
    for gap in gaps:
        reason = "its data is not at hand" if gap.reason in failures else gap.reason
        grouped.setdefault((gap.metric, reason), []).append(gap.symbol)
    return [wording.refusal(metric, symbols, reason) for (metric, reason), symbols in grouped.items()]


def _caveats(wording: Wording, reply: CalculationReply, values: list[Fact]) -> list[str]:
    names, found = wording.title.names, []
    for gap in [each for each in reply.withheld if each.metric == "total_return"][:1]:
        if any(each.metric == "price_return" for each in reply.facts):
            found.append(f"{names.get(gap.symbol, gap.symbol)} has no total return, so returns here are on price alone")
    edges = {(fact.symbol, fact.metric): fact for fact in reply.facts if fact.metric in ("first_day", "last_day")}
    for fact in list(edges.values())[:MOST_JOINED]:
        found.append(f"for {fact.symbol} the data {'starts' if fact.metric == 'first_day' else 'ends'} on {show(fact)}")
    for fact in values[:MOST_JOINED]:
        period = Period(fact.period)
        if period.form == "on" and catalogue.metric(fact.metric).scope == "day" and period.value != str(fact.end):
            day = periods.long_date(period.window(reply.as_of).end)
            found.append(f"there is no close for {day}, so this is the last one before it")
    as_they_stood = [
        each for each in reply.facts if each.params.get("of") == "as first filed" or each.metric == "close_as_traded"
    ]
    found += [wording.one(each, dated=False) for each in as_they_stood[:2] if each not in values]
    return list(dict.fromkeys(found))


def asides_of(facts: list[Fact], figures: list[Fact]) -> list[str]:
    metrics = [catalogue.metric(name) for name in dict.fromkeys(fact.metric for fact in facts)]
    asked = [
        each
        for each in metrics
        if each.name in {fact.metric for fact in figures} and each.topic in ("fundamentals", "valuation")
    ]
    found = [
        f"{capitalized(each.label)} is {each.formula}."
        for each in asked[:4]
        if each.definition and each.formula and not any(map(str.isdigit, each.formula))
    ]
    if any(each.name == "total_debt" for each in metrics):
        found.append("Debt leaves out leases, unless the company reports the two as one line.")
    found += [FILED] if any(each.is_filed for each in metrics) else []
    return found + (
        [RETURNS] if any(each.topic == "performance" and each.unit == "fraction" for each in metrics) else []
    )
