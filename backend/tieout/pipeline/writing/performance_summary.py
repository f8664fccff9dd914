"""The sentences that answer a question about performance over one window. The first answers what was asked."""

from collections import defaultdict

from tieout.domain import catalogue
from tieout.domain.display import listed, show
from tieout.domain.facts import Fact, Problem
from tieout.domain.request import AnalysisRequest
from tieout.pipeline.writing import clauses
from tieout.pipeline.writing.draft import Draft
from tieout.pipeline.writing.sheet import Sheet, basis_of

MOST_CLAUSES = 6


def asked_metrics(request: AnalysisRequest) -> list[str]:
    entries = {name: catalogue.metric(name) for name in request.metrics}
    return [name for name, entry in entries.items() if entry.topic == "performance" and entry.method]


def leading_metric(sheet: Sheet, asked: list[str]) -> str:
    return _common(sheet, asked[0] if asked else "total_return")


def _common(sheet: Sheet, metric: str) -> str:
    """The metric, or its stand-in. Returns are compared on price where any symbol lacks a total return."""
    facts, stand_in = sheet.across(metric), catalogue.metric(metric).stand_in
    lacking = len(facts) < len(sheet.across("price_return")) if metric == "total_return" else not facts
    # A currency or a future pays nothing, and "total" would suggest that its interest or roll is counted.
    priced = metric == "total_return" and all(
        sheet.kinds[symbol] in ("currency", "commodity") for symbol in sheet.symbols
    )
    return _common(sheet, stand_in) if (lacking or priced) and stand_in else metric


def one_window(sheet: Sheet, request: AnalysisRequest, draft: Draft) -> None:
    asked = asked_metrics(request) or ["total_return"]
    if request.amount and not {"total_return", "price_return"} & set(asked):
        asked.append("total_return" if request.dividends else "price_return")
    metrics = [name for name in dict.fromkeys(_common(sheet, name) for name in asked) if sheet.across(name)]
    refusals = refusals_in(sheet, asked, request)
    answered = _common(sheet, asked[0]) in metrics
    fallback = next(name for name in (leading_metric(sheet, []), "end_close") if sheet.across(name))
    verdict, found = (
        _answers(sheet, metrics or [fallback], request, draft)
        if answered
        else ("", _answers(sheet, metrics or [fallback], AnalysisRequest(), draft)[1])
    )
    if request.interval and not asked_metrics(request)[:1]:
        found.insert(0, _price_list(sheet, request))
    # Where the very figure asked for is missing, that comes first.
    if not sheet.across(asked[0]) and asked[0] != "total_return" and refusals:
        found.insert(0, refusals.pop(0))
        if not answered:
            draft.unanswered = Problem(code="withheld", message=sheet.sentence(found[0]))
    moves = sheet.across(leading_metric(sheet, []))
    if request.premise and len(moves) == 1 and not verdict and (moves[0].number > 0) != (request.premise == "rose"):
        verdict = "on the contrary"
    short = shortfall(sheet)
    found[0] = (f"{verdict}, though " if verdict and short else f"{verdict}, " if verdict else "") + short + found[0]
    if "max_drawdown" in asked[:1]:
        found[1:1] = [clause for symbol in sheet.symbols[:3] if (clause := _drawdown(sheet, symbol))]
    draft.summary += map(sheet.sentence, [*found, *refusals])


def _answers(sheet: Sheet, metrics: list[str], request: AnalysisRequest, draft: Draft) -> tuple[str, list[str]]:
    """A yes or no, if one was asked for, and the clauses."""
    lead = sheet.across(metrics[0])
    if request.threshold is not None and lead[0].unit != "date":
        judged = [clauses.against_threshold(fact, request) for fact in lead]
        draft.facts += [level for fact in lead for level in clauses.threshold_fact(fact, request)]
        clause = "; ".join(clauses.stated(sheet, [fact]) + words for fact, (words, _) in zip(lead, judged, strict=True))
        # Across a split, the level may be meant on either share basis.
        is_split = lead[0].unit == "price" and sheet.get(lead[0].symbol, "close_as_traded")
        holds = judged[0][1] if request.yes_or_no and len(lead) == 1 and not is_split else None
        return "" if holds is None else clauses.yes_or_no(holds), [clause]
    if len(sheet.symbols) == 1:
        groups: dict[str, list[Fact]] = defaultdict(list)
        for fact in (fact for name in metrics for fact in sheet.across(name)):
            groups[sheet.when(fact)].append(fact)
        return "", [clauses.stated(sheet, facts) for facts in groups.values()]
    verdict, found = "", []
    for name in metrics[:MOST_CLAUSES]:
        facts, metric, is_lead = sheet.across(name), catalogue.metric(name), name == metrics[0]
        if name == "correlation" and not request.benchmark:
            found.append(_pairs(sheet, request))
        elif (
            len({(sheet.when(fact), basis_of(fact), fact.params.get("benchmark")) for fact in facts}) > 1
            or len(facts) == 1
        ):
            few = facts[:MOST_CLAUSES]
            found += (
                [clauses.stated(sheet, [fact]) for fact in few] if basis_of(few[0]) else [clauses.in_turn(sheet, few)]
            )
        elif metric.unit in ("price", "date", "number") or len({fact.currency for fact in facts}) > 1:
            found.append(clauses.side_by_side(sheet, facts))
        else:
            alike = metric.better == catalogue.metric(metrics[0]).better
            rank = request.rank if alike and request.rank else metric.better
            asks = is_lead and request.yes_or_no and len(facts) == 2
            verdict = clauses.yes_or_no(clauses.is_as_ranked(facts, rank)) if asks else verdict
            found.append(clauses.compared(sheet, facts, rank, keep_order=asks))
    return verdict, found


def _pairs(sheet: Sheet, request: AnalysisRequest) -> str:
    """Each pair once, from the end that is asked for."""
    place = {symbol: index for index, symbol in enumerate(request.tickers)}
    facts = [
        fact
        for fact in sheet.facts
        if fact.metric == "correlation" and place[fact.symbol] < place.get(str(fact.params["benchmark"]), len(place))
    ]
    return clauses.in_turn(sheet, clauses.ranked(facts, request.rank or "highest")[:3])


def _price_list(sheet: Sheet, request: AnalysisRequest) -> str:
    ends = sheet.across("end_close")
    clause = (
        f"the table lists the {request.interval} closes of {listed([sheet.names[fact.symbol] for fact in ends])} "
        f"{sheet.when(ends[0])}"
    )
    return f"{clause}, with {sheet.phrase(ends[0])}" if len(ends) == 1 else clause


def _drawdown(sheet: Sheet, symbol: str) -> str | None:
    peak, trough, recovery = (sheet.get(symbol, f"drawdown_{name}_date") for name in ("peak", "trough", "recovery"))
    if not (peak and trough):
        return None
    regained = f"regained that peak on {show(recovery)}" if recovery else "had not regained it by the end of the window"
    return f"{symbol} fell from a peak on {show(peak)} to a trough on {show(trough)}, and {regained}"


def shortfall(sheet: Sheet) -> str:
    """The start of the first sentence, where short data changed the window."""
    closes = sheet.across("end_close")
    if closes[0].fills_its_period(sheet.as_of):
        return ""
    edges = [
        (
            f"for {listed([sheet.names[fact.symbol] for fact in facts[:3]] + ['others'] * (len(facts) > 3))} the "
            f"data {verb} on {show(facts[0])}"
        )
        for name, verb in (("first_day", "starts"), ("last_day", "ends"))
        if (facts := sheet.across(name))
    ]
    cause = listed(edges) or "the data has a gap"
    if closes[0].period == "max":
        return f"{cause}: "
    return f"{cause}, so the window is shorter than asked{' for all' * (len(closes) > 1)}: "


def refusals_in(sheet: Sheet, asked: list[str], request: AnalysisRequest) -> list[str]:
    """Each figure asked for and withheld, with the reason."""
    found = []
    for name in asked:
        by_reason = defaultdict(list)
        for symbol in sheet.symbols:
            is_benchmark = catalogue.metric(name).relative and (symbol == request.benchmark or sheet.get(symbol, name))
            if (reason := sheet.reasons.get((symbol, name))) and not is_benchmark:
                by_reason[reason].append(sheet.names[symbol])
        for reason, names in by_reason.items():
            judged = (
                ", so all are judged on price returns"
                if name == "total_return" and len(sheet.across("price_return")) > 1
                else ""
            )
            if name == "total_return" and len(names) == 1 and reason.startswith("it is "):
                found.append(f"{names[0]}{reason.removeprefix('it')}{judged}")
            else:
                found.append(f"no {catalogue.metric(name).label} is given for {listed(names, 'or')}: {reason}{judged}")
    return found
