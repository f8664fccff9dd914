"""The valuation and scenarios views: multiples on a day, against their own past and the peers', and a DCF."""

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
CASES = ("in the base case", "in the low case", "in the high case")


def _asked(view: View) -> list[str]:
    """A five-year median stands for its own multiple."""
    return list(dict.fromkeys(catalogue.metric(name).follows or name for name in answers.asked_of(view, "valuation")))


def _is_open(view: View) -> bool:
    return not _asked(view) and not view.assumptions


def _asks_for_its_past(view: View) -> bool:
    return any(catalogue.metric(name).follows for name in answers.asked_of(view, "valuation"))


def calls(view: View) -> list[ToolCall]:
    asked, found = _asked(view), []
    asked += [each for name in asked if (each := catalogue.metric(name).stand_in) and each not in asked]
    with_history = not view.assumptions and (_asks_for_its_past(view) or _is_open(view))
    for place, period in enumerate(view.periods or [periods.LATEST]):
        arguments = given(
            symbols=view.tickers,
            period=period,
            metrics=asked or (["market_cap"] if view.assumptions else []),
            history=with_history and not place,
            dcf=view.assumptions and view.assumptions.model_dump(exclude_none=True),
            chart=view.chart != "none",
        )
        found.append(ToolCall("get_valuation", arguments, AnalysisReply))
    if _is_open(view) and len(view.tickers) == len(found) == 1:
        window = peers.windows_for(view)[0]
        arguments = {"symbols": view.tickers, "metrics": peers.MULTIPLES, "period": window}
        found.append(ToolCall("compare_peers", arguments, PeersReply, optional=True))
    return found


def write(view: View, results: Results) -> Draft:
    draft = Draft()
    for _, reply in results:
        if not isinstance(reply, PeersReply) and reply.listings:
            _write_day(view, reply, draft)
        elif isinstance(reply, PeersReply) and draft.summary:
            peers.add_multiples(reply, draft)
    if draft.summary:
        draft.asides.append(
            "A multiple sets the day's close against the trailing figures of the filings dated before that day."
        )
    if (
        draft.summary
        and any(not periods.is_day(each) for each in view.periods)
        and not (view.assumptions or _asks_for_its_past(view))
    ):
        draft.summary.append("A valuation is of one day, so a longer period stands for its last close.")
    if draft.summary and _is_open(view):
        draft.summary.append("These describe the price; whether it is too high or too low is for you to judge.")
    if draft.summary and view.currency:
        draft.summary.append("Valuation figures are in the listing's own currency, and are not converted.")
    return draft


def _write_day(view: View, reply: Reply, draft: Draft) -> None:
    whole = Sheet([reply], view.tickers, reply.as_of).with_the_unanswered()
    # The multiples of earlier months are among the facts, as the inputs of their median.
    days = {fact.symbol: fact.end for fact in whole.across("close")}
    sheet = whole.only(
        lambda fact: (
            catalogue.metric(fact.metric).is_filed or fact.end == days.get(fact.symbol) or fact.metric == "last_day"
        )
    )
    asked = _asked(view)
    if view.assumptions:
        for symbol in sheet.symbols:
            _write_dcf(sheet, symbol, view, draft)
    if asked or not view.assumptions:
        leads = answers.asked_of(view, "valuation") or [name for name in LEADS if sheet.across(name)] or LEADS[:1]
        answers.answer(sheet, leads, draft)
        names = [answers.common_metric(sheet, name) for name in asked] or catalogue.MULTIPLES
        if not asked and "pe_ratio" not in leads and sheet.across("market_cap"):
            draft.summary += sheet.sentences(*answers.refusals_in(sheet, ["pe_ratio"]))
        draft.blocks += tables.by_period(sheet, "Valuation", [*names, "close", "close_as_traded"])
        _add_history(sheet, names, draft)
        draft.summary += answers.closed_days(sheet)


def _add_history(sheet: Sheet, names: list[str], draft: Draft) -> None:
    past = [name for name in names if catalogue.metric(name).has_a_history and sheet.across(f"{name}_median")]
    for symbol in sheet.symbols[:3] if past else ():
        if facts := sheet.among([f"{past[0]}_{end}" for end in ENDS], [symbol]):
            draft.summary += sheet.sentences(f"against its own past: {sheet.stated(facts)}")
    draft.blocks += tables.by_period(sheet, "Its own past,", [f"{name}_{end}" for name in past for end in ENDS])
    draft.warnings += dict.fromkeys(
        f"{symbol} has no {catalogue.metric(name).label}: {reason}."
        for (symbol, name), reason in sheet.reasons.items()
        if name.endswith("_median") or (name.endswith("_low") and sheet.get(symbol, f"{name[:-4]}_median"))
    )


def _write_dcf(sheet: Sheet, symbol: str, view: View, draft: Draft) -> None:
    own = [fact for fact in sheet.facts if fact.symbol == symbol]
    cases = {(fact.metric, fact.params["of"]): fact for fact in own if fact.params.get("of") in CASES}
    name, base = sheet.names[symbol], cases.get(("dcf_value", CASES[0]))
    if not base:
        cause = sheet.reasons.get((symbol, "dcf_value"), "its figures are not at hand")
        draft.summary.append(f"No DCF is given for {name}: {cause}.")
        draft.unanswered = Problem(code="withheld", message=draft.summary[-1])
        return
    values = [f"{show(fact)} {case}" for case in CASES if (fact := cases.get(("dcf_value", case)))]
    told = [f"{sheet.when(base)}, a DCF of {name} gives a scenario value per share of {listed(values)}"]
    told.append(sheet.stated(sheet.across("close", [symbol])))
    fixed = [fact for each in ("terminal_growth", "growth_years") if (fact := sheet.get(symbol, each))]
    growth, rate = (show(cases[each, CASES[0]]) for each in ("assumed_growth", "discount_rate"))
    told.append(
        f"in the base case the assumptions are: assumed growth of {growth} a year in cash flow, for "
        f"{show(fixed[1])} years of growth, then terminal growth of {show(fixed[0])}, at a discount rate of {rate}"
    )
    if implied := sheet.get(symbol, "implied_growth"):
        reverse = f"{sheet.when(implied)}, {name} had implied growth of {show(implied)} a year"
        reverse += ": the rate at which a DCF meets its price"
        told.insert(0 if "implied_growth" in view.metrics else len(told), reverse)
    elif reason := sheet.reasons.get((symbol, "implied_growth")):
        told.append(sheet.wording.refusal("implied_growth", [], reason))
    draft.summary += [*sheet.sentences(*told), "These are scenarios of their assumptions, and not targets."]
    _add_dcf_tables(sheet, own, base, draft)
    if view.assumptions and view.assumptions.growth is None:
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
