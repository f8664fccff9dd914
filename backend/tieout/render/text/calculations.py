"""The answer to any formulas: first what was asked, then how it was chosen, then what is missing."""

import re
from datetime import date, timedelta

from tieout.domain import catalogue, periods
from tieout.domain.display import capitalized, listed, show
from tieout.domain.facts import LONGEST_CLOSURE, STEP, Fact, Problem
from tieout.domain.formula import steps
from tieout.domain.formula.naming import possessive
from tieout.domain.period import Period
from tieout.domain.replies import CalculationReply, Result, Selection
from tieout.domain.report import Table
from tieout.render.text import selections, working
from tieout.render.text.draft import Draft
from tieout.render.text.sentences import MOST_TOLD, Wording

MOST_JOINED = 3
MOST_REFUSALS = 20
MONTHS_APART = timedelta(days=100)
_EDGES = {"first_day": "starts", "last_day": "ends"}
_OF_PRICES = ("quote", "performance", "technicals", "valuation")
FILED = (
    "Years and quarters bear the company's own names. Figures are as last restated by the cutoff, and those per "
    "share count the splits up to it."
)
RETURNS = "Total return counts reinvested dividends, and price return does not. Risk figures rest on total returns."


def write(reply: CalculationReply) -> Draft:
    wording, draft = Wording(reply.facts, reply.listings, reply.as_of, shortens=True), Draft()
    answered = [each for each in reply.results if each.answer is not None]
    refusals = _refusals(wording, reply)
    if not answered:
        if not reply.errors:
            draft.unanswered = Problem(code="withheld", message=" ".join(map(wording.sentence, refusals[:MOST_JOINED])))
        return draft
    values = list({key: wording.facts[key] for each in answered for key in each.fact_ids}.values())
    judged = [wording.facts[key] for each in answered for one in _deciding(each) for key in (*one.chosen, *one.others)]
    leads, rest = _clauses(wording, answered)
    if leads and _is_short(wording, [*values, *judged]):
        leads[1 if leads[0] in ("yes", "no") else 0] += ", a shorter window than was asked"
    stale = [each for each in reply.facts if (each.metric, each.period) == ("last_day", periods.LATEST)]
    if stale and leads[:1] in (["yes"], ["no"]):  # an old close settles nothing about now
        leads[0] = f"for {stale[0].symbol} the data ends on {show(stale[0])}"
    if reply.results[0].answer is None and refusals:
        leads.insert(0, refusals.pop(0))  # the figure that was asked for first is missing, and that comes first
    rankings = [one for each in answered for one in _deciding(each) if one.ranking]
    if len(values) > MOST_TOLD or any(len(one.chosen) > MOST_TOLD for one in rankings):
        leads.append("the table has them all")
    told, untold = _divided(refusals)
    told += ["more figures are missing, and the notes say why"] if untold else []
    clauses = [*leads, *rest[:MOST_TOLD], *wording.definitions(), *told, *_caveats(wording, reply, values)]
    draft.summary = list(map(wording.sentence, dict.fromkeys(clauses)))
    figures = _figures(wording, [*values, *judged])
    draft.blocks += _tables(wording, figures, [*judged, *values])
    draft.asides = [*map(wording.sentence, untold[:MOST_REFUSALS]), *asides_of(reply.facts, figures)]
    if (gap := _widest_gap(wording, figures)) > MONTHS_APART:
        draft.summary.append("Each company's period is its own, and they end months apart.")
    elif gap > LONGEST_CLOSURE:
        draft.asides.append("Each company's period is its own, and they do not all end on the same day.")
    last = next((one for each in reversed(answered) for one in reversed(each.selections) if one.of == "subjects"), None)
    draft.found = list(filter(None, (wording.facts[key].symbol for key in last.chosen))) if last else []
    return draft


def _divided(refusals: list[str]) -> tuple[list[str], list[str]]:
    """Those for the summary, and those for the notes. A few are told, and none that opens as an earlier one does."""
    first_of_each = dict[str, str]()
    for refusal in refusals:
        first_of_each.setdefault(refusal.partition(": ")[0], refusal)
    told = list(first_of_each.values())[: 1 if len(first_of_each) > MOST_JOINED else MOST_JOINED]
    return told, [each for each in refusals if each not in told]


def _tables(wording: Wording, figures: list[Fact], results: list[Fact]) -> list[Table]:
    found = []
    if len(figures) > 2 or len({each.symbol for each in figures if each.symbol}) > 1:
        found.append(working.side_by_side(wording, figures))
    if len(figures) <= 3 * MOST_TOLD:
        found.append(working.working(wording, results))
    return [each for each in found if each.rows]


def _deciding(result: Result) -> list[Selection]:
    """The last selection; or all, where each picked one member of the answer, as for the best of each year."""
    rankings = [each for each in result.selections if each.ranking and len(each.chosen) == 1]
    is_one_each = len(rankings) == len(result.selections) == len(result.answer or ())
    is_the_answer = result.fact_ids in ([], [each.chosen[0] for each in rankings])
    return rankings if is_one_each and is_the_answer else result.selections[-1:]


def _is_told_by(result: Result, deciding: list[Selection]) -> bool:
    """The answer is who was chosen, or the very figures that they were chosen by."""
    chosen = [key for each in deciding for key in each.chosen]
    return bool(deciding) and result.fact_ids in ([], chosen, [each.ranking for each in deciding])


def _clauses(wording: Wording, results: list[Result]) -> tuple[list[str], list[str]]:
    """Those that give what was asked, and those that tell how companies or periods were picked on the way."""
    leads, rest, figures, told = list[str](), list[str](), dict[str, Fact](), list[Selection]()
    for result in results:
        facts = [wording.facts[key] for key in result.fact_ids]
        leading = _deciding(result) if _is_told_by(result, _deciding(result)) else []
        if leading:  # figures that were asked for before it stay before it
            leads += _stated(wording, list(figures.values()))
            figures.clear()
        elif facts and facts[0].unit == "truth":
            is_the_only_one = len(facts) == len(results) == 1
            leads += [clause for each in facts[:MOST_TOLD] for clause in wording.verdict(each)[not is_the_only_one :]]
        else:
            figures |= {each.id: each for each in facts}
        for selection in (*leading[:MOST_TOLD], *reversed(result.selections if len(leading) < 2 else [])):
            if selection in told:
                continue
            told.append(selection)
            chosen, others = selections.told(wording, selection, not result.withheld)
            if selection not in leading:
                rest += [*chosen, *others]
                continue
            leads += chosen
            if len(results) == len(leading) == 1:  # "it was" and "did not" lean on the sentence before them
                leads += others
    return leads + _stated(wording, list(figures.values())), rest


def _stated(wording: Wording, facts: list[Fact]) -> list[str]:
    clauses = wording.state(facts)
    if not 0 < len(clauses) <= MOST_JOINED:
        return clauses[:MOST_TOLD]
    owners = {wording.title(each).subject for each in facts}
    if len(owners) == 1 and (name := owners.pop()):  # one company is named once
        clauses[1:] = [re.sub(f"^{re.escape(possessive(name))} ", "its ", each) for each in clauses[1:]]
    return ["; ".join(clauses)]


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
    """The measures that the steps rest on."""
    found, waiting = dict[str, Fact](), list(facts)
    while waiting:
        if (fact := waiting.pop()).id not in found:
            found[fact.id] = fact
            waiting += wording.inputs(fact) if fact.metric == STEP else []
    return [each for each in found.values() if each.metric != STEP]


def _is_short(wording: Wording, facts: list[Fact]) -> bool:
    windows = [each for each in _leaves(wording, facts) if catalogue.metric(each.metric).scope == "window"]
    return any(each.params.get("cut_short") and each.period != "max" for each in windows)


def _refusals(wording: Wording, reply: CalculationReply) -> list[str]:
    """A source's own error is reported with the answer, and is only named here."""
    failures, grouped = {each.message for each in reply.errors}, dict[tuple[str, str], list[str]]()
    for gap in {gap.model_dump_json(): gap for each in reply.results for gap in each.withheld}.values():
        reason = "its data is not at hand" if gap.reason in failures else gap.reason
        grouped.setdefault((gap.metric, reason), []).append(gap.symbol)
    return [wording.refusal(metric, symbols, reason) for (metric, reason), symbols in grouped.items()]


def _picked_days(facts: list[Fact], values: list[Fact]) -> list[Fact]:
    """The dates that another figure's period was taken from."""
    periods_used = " ".join({each.period for each in facts if each.unit != "date"})
    told = [*values, *(steps.day_of(each, facts) for each in values)]
    days = [each for each in facts if each.unit == "date" and each.metric not in _EDGES]
    return [each for each in days if str(each.value) in periods_used and each not in told]


def _widest_gap(wording: Wording, figures: list[Fact]) -> timedelta:
    """Between the ends of periods that bear one name: two companies' "fiscal 2024" may be most of a year apart."""
    ends: dict[str, list[date]] = {}
    for fact in _leaves(wording, figures):
        if catalogue.metric(fact.metric).is_filed and fact.end:
            ends.setdefault(wording.title(fact).when, []).append(fact.end)
    return max((max(each) - min(each) for each in ends.values()), default=timedelta())


def _caveats(wording: Wording, reply: CalculationReply, values: list[Fact]) -> list[str]:
    stood = [
        each for each in reply.facts if each.params.get("of") == "as first filed" or each.metric == "close_as_traded"
    ]
    found = [
        *map(wording.one, _picked_days(reply.facts, values)[:MOST_JOINED]),
        *_whose_word(reply.facts),
        *_on_price_alone(wording, reply),
        *_edges_of_the_data(reply)[:MOST_JOINED],
        *filter(None, map(_day_without_a_close, values[:MOST_JOINED])),
        *_kinds_of_dividend(wording, reply.facts, values),
        *(wording.one(each, dated=False) for each in stood[:2] if each not in values),
    ]
    return list(dict.fromkeys(found))


def _whose_word(facts: list[Fact]) -> list[str]:
    days = sorted({each.published for each in facts if each.metric == catalogue.GUIDED and each.published})
    release = f"release{'s' if days[1:] else ''} of {listed(list(map(periods.long_date, days)))}"
    found = [f"the guidance is the company's own, from its earnings {release}"] if days else []
    if any("own_measure" in each.params for each in facts):
        found.append("a non-GAAP or adjusted figure is the company's own measure, by its own definition")
    return found


def _on_price_alone(wording: Wording, reply: CalculationReply) -> list[str]:
    """Where a total return was asked for, and the answer does not itself say that it is withheld."""
    told = [gap for result in reply.results for gap in result.withheld]
    symbol = next((gap.symbol for gap in reply.withheld if gap.metric == "total_return" and gap not in told), None)
    if not symbol or not any(each.metric == "price_return" for each in reply.facts):
        return []
    return [f"{wording.title.names.get(symbol, symbol)} has no total return, so returns here are on price alone"]


def _edges_of_the_data(reply: CalculationReply) -> list[str]:
    def is_told(symbol: str, words: str) -> bool:
        return any(gap.symbol == symbol and gap.reason.endswith(words) for gap in reply.withheld)

    edges = [(each, _EDGES[each.metric]) for each in reply.facts if each.metric in _EDGES]
    said = {(fact.symbol, f"data {verb} on {show(fact)}"): None for fact, verb in edges}
    return [f"for {symbol} the {words}" for symbol, words in said if not is_told(symbol, words)]


def _kinds_of_dividend(wording: Wording, facts: list[Fact], values: list[Fact]) -> list[str]:
    """Where a sum of dividends holds a special one."""
    specials = [(each.symbol, each.period) for each in facts if each.metric == "special_dividends" and each.number]
    kinds = [each for each in facts if each.metric in catalogue.KINDS_OF_DIVIDEND and each not in values]
    parts = ([each for each in kinds if (each.symbol, each.period) == place] for place in specials)
    return [clause for each in parts for clause in wording.state(each)]


def _day_without_a_close(fact: Fact) -> str | None:
    period, metric = Period(fact.period), catalogue.metric(fact.metric)
    if period.form != "on" or metric.topic not in _OF_PRICES or fact.metric == STEP or period.value == str(fact.end):
        return None
    day = periods.long_date(date.fromisoformat(period.value))
    return f"there is no close for {day}, so this is the last one before it"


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
    if {each.name for each in metrics} & {"total_debt", "debt_with_leases"} == {"total_debt"}:
        found.append("Debt leaves out leases, unless the company reports the two as one line.")
    found += [FILED] if any(each.is_filed for each in metrics) else []
    return found + (
        [RETURNS] if any(each.topic == "performance" and each.unit == "fraction" for each in metrics) else []
    )
