"""The valuation topic: multiples on a day, against the company's own past and its peers, and a DCF's scenarios."""

from tieout.domain import catalogue, periods
from tieout.domain.display import capitalized, listed, show
from tieout.domain.facts import Fact, Problem
from tieout.domain.replies import AnalysisReply, PeersReply, Reply
from tieout.domain.views import View
from tieout.render.text import answers, peers, tables
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sheet import Sheet

ENDS = ("median", "low", "high")
LEADS = ["market_cap", "pe_ratio", "ps_ratio", "ev_to_ebitda", "free_cash_flow_yield"]
BEHIND = {"pe_ratio": "eps_diluted", "earnings_yield": "eps_diluted", "ps_ratio": "revenue", "pb_ratio": "equity"}
CASES = ("in the base case", "in the low case", "in the high case")


def _asked(request: View) -> list[str]:
    """A five-year median stands for its own multiple."""
    return list(
        dict.fromkeys(catalogue.metric(name).follows or name for name in answers.asked_of(request, "valuation"))
    )


def _is_open(request: View) -> bool:
    return not _asked(request) and not request.assumptions


def needs_its_own_tool(request: View) -> bool:
    """A set of peers, or a screen, gives neither a DCF nor a history."""
    asked = answers.asked_of(request, "valuation")
    return bool(request.assumptions or any(catalogue.metric(name).follows for name in asked))


def calls(request: View) -> list[ToolCall]:
    asked, found = _asked(request), []
    asked += [each for name in asked if (each := catalogue.metric(name).stand_in) and each not in asked]
    with_history = not request.assumptions and (needs_its_own_tool(request) or _is_open(request))
    for place, period in enumerate(answers.days_asked(request)):
        arguments = given(
            symbols=request.tickers,
            period=period,
            metrics=asked or ["market_cap"] * bool(request.assumptions),
            history=with_history and not place,
            dcf=request.assumptions and request.assumptions.model_dump(exclude_none=True),
            chart=request.chart != "none",
        )
        found.append(ToolCall("get_valuation", arguments, AnalysisReply))
    if _is_open(request) and len(request.tickers) == len(found) == 1:
        window = peers.windows_for(request)[0]
        arguments = {"symbols": request.tickers, "metrics": peers.MULTIPLES, "period": window}
        found.append(ToolCall("compare_peers", arguments, PeersReply, optional=True))
    return found


def write(request: View, results: Results) -> Draft:
    draft = Draft()
    for _, reply in results:
        if not isinstance(reply, PeersReply) and reply.listings:
            _write_day(request, reply, draft)
        elif isinstance(reply, PeersReply) and draft.summary:
            peers.add_multiples(reply, draft)
    if draft.summary:
        draft.asides.append(
            "A multiple sets the day's close against the trailing figures of the filings dated before that day."
        )
    if draft.summary and any(not periods.is_day(each) for each in request.periods) and not needs_its_own_tool(request):
        draft.summary.append("A valuation is of one day, so a longer period stands for its last close.")
    if draft.summary and _is_open(request):
        draft.summary.append("These describe the price; whether it is too high or too low is for you to judge.")
    if draft.summary and request.currency:
        draft.summary.append("Valuation figures are in the listing's own currency, and are not converted.")
    return draft


def _write_day(request: View, reply: Reply, draft: Draft) -> None:
    whole = Sheet([reply], request.tickers, reply.as_of).with_the_unanswered()
    # The multiples of earlier months are among the facts, as the inputs of their median.
    days = {fact.symbol: fact.end for fact in whole.across("close")}
    sheet = whole.only(
        lambda fact: (
            catalogue.metric(fact.metric).is_filed or fact.end == days.get(fact.symbol) or fact.metric == "last_day"
        )
    )
    asked = _asked(request)
    if request.assumptions:
        for symbol in sheet.symbols:
            _write_dcf(sheet, symbol, request, draft)
    if asked or not request.assumptions:
        leads = asked or [name for name in LEADS if sheet.across(name)] or LEADS[:1]
        answers.answer(sheet, leads, request, draft)
        names = [answers.common_metric(sheet, name) for name in asked] or catalogue.MULTIPLES
        if not asked:
            draft.summary += map(
                sheet.sentence,
                answers.refusals_in(
                    sheet, ["pe_ratio"] * ("pe_ratio" not in leads and bool(sheet.across("market_cap"))), request
                ),
            )
        draft.blocks += tables.by_period(sheet, "Valuation", [*names, "close", "close_as_traded"])
        _add_history(sheet, names, draft)
        _add_what_is_behind(sheet, asked, draft)
        draft.summary += answers.closed_days(sheet)


def _add_what_is_behind(sheet: Sheet, asked: list[str], draft: Draft) -> None:
    if len(sheet.symbols) == 1 and asked and sheet.across(asked[0]):
        draft.summary += [
            f"The {catalogue.metric(asked[0]).label} rests on {sheet.phrase(fact)} "
            f"{sheet.when(fact).replace('in the twelve months ', '')}."
            for fact in sheet.across(BEHIND.get(asked[0], ""))
        ]


def _add_history(sheet: Sheet, names: list[str], draft: Draft) -> None:
    past = [name for name in names if catalogue.metric(name).has_a_history and sheet.across(f"{name}_median")]
    for symbol in sheet.symbols[:3] if past else ():
        if facts := [fact for end in ENDS if (fact := sheet.get(symbol, f"{past[0]}_{end}"))]:
            draft.summary.append(
                f"Against its own past, {sheet.short(symbol)} had {listed(list(map(sheet.phrase, facts)))}."
            )
    draft.blocks += tables.by_period(sheet, "Its own past,", [f"{name}_{end}" for name in past for end in ENDS])
    draft.warnings += dict.fromkeys(
        f"{symbol} has no {catalogue.metric(name).label}: {reason}."
        for (symbol, name), reason in sheet.reasons.items()
        if name.endswith("_median") or (name.endswith("_low") and sheet.get(symbol, f"{name[:-4]}_median"))
    )


def _write_dcf(sheet: Sheet, symbol: str, request: View, draft: Draft) -> None:
    own = [fact for fact in sheet.facts if fact.symbol == symbol]
    cases = {(fact.metric, fact.params["of"]): fact for fact in own if fact.params.get("of") in CASES}
    name, base = sheet.names[symbol], cases.get(("dcf_value", CASES[0]))
    if not base:
        cause = sheet.reasons.get((symbol, "dcf_value"), "its figures are not at hand")
        draft.summary.append(f"No DCF is given for {name}: {cause}.")
        draft.unanswered = Problem(code="withheld", message=draft.summary[-1])
        return
    values = [f"{show(fact)} {case}" for case in CASES if (fact := cases.get(("dcf_value", case)))]
    close = sheet.get(symbol, "close")
    told = [f"{sheet.when(base)}, a DCF of {name} gives a scenario value per share of {listed(values)}"]
    told += [f"it had {sheet.phrase(close)}"] if close else []
    fixed = [fact for each in ("terminal_growth", "growth_years") if (fact := sheet.get(symbol, each))]
    growth, rate = (show(cases[each, CASES[0]]) for each in ("assumed_growth", "discount_rate"))
    told.append(
        f"in the base case the assumptions are: assumed growth of {growth} a year in cash flow, for "
        f"{show(fixed[1])} years of growth, then {sheet.phrase(fixed[0])}, at a discount rate of {rate}"
    )
    if implied := sheet.get(symbol, "implied_growth"):
        reverse = (
            f"{sheet.when(implied)}, {name} had {sheet.phrase(implied)} a year: the rate at which a DCF meets its price"
        )
        told.insert(0 if "implied_growth" in request.metrics else len(told), reverse)
    elif reason := sheet.reasons.get((symbol, "implied_growth")):
        told.append(f"no implied growth is given: {reason}")
    draft.summary += [*map(sheet.sentence, told), "These are scenarios of their assumptions, and not targets."]
    _add_dcf_tables(sheet, own, base, draft)
    if request.assumptions and request.assumptions.growth is None:
        draft.warnings.append(f"{symbol}: the assumed growth comes from {cases['assumed_growth', CASES[0]].source}.")
    draft.asides.append(
        "The DCF grows trailing free cash flow, which is after interest, so no debt is taken off. Set any "
        "assumption in the question: growth, the discount rate, terminal growth or the years."
    )


def _add_dcf_tables(sheet: Sheet, own: list[Fact], base: Fact, draft: Draft) -> None:
    def case(fact: Fact) -> str:
        return capitalized(str(fact.params["of"]))

    def label(fact: Fact) -> str:
        return capitalized(catalogue.metric(fact.metric).label)

    where = f"{sheet.headers[base.symbol]} on {periods.long_date(base.end or sheet.as_of)}"
    columns = [capitalized(CASES[place]) for place in (1, 0, 2)]
    in_cases = [fact for fact in own if fact.params.get("of") in CASES]
    draft.blocks.append(tables.grid(f"Scenarios for {where}", "", in_cases, label, case, columns))
    cells = [fact for fact in own if fact.metric == "dcf_value" and "at" in fact.params]
    draft.blocks.append(
        tables.grid(
            f"Scenario value per share of {where}", "", cells, case, lambda fact: capitalized(str(fact.params["at"]))
        )
    )
