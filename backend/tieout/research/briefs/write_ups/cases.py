"""The bull and bear cases. A point is a fact that passes a fixed bar; docs/briefs.md lists the bars."""

from collections.abc import Iterator

from tieout.render.text.draft import Draft
from tieout.render.text.technicals import distances
from tieout.research.briefs.dossier import Dossier
from tieout.research.briefs.write_ups.accounts import QUARTER
from tieout.research.briefs.write_ups.own_points import own_points
from tieout.research.briefs.write_ups.point import FAST_GROWTH, Point
from tieout.research.briefs.write_ups.wording import (
    IT,
    ITS,
    Paragraph,
    against_the_market,
    counted,
    grew,
    lead_multiple,
    profit,
    return_and_benchmark,
)

MOST_POINTS, MOST_OF_ITS_OWN = 5, 3
HIGH_MULTIPLE = {"pe_ratio": 30, "ps_ratio": 10, "pb_ratio": 10}


def points(dossier: Dossier, is_bullish: bool) -> list[Point]:
    """The case's points: one for each theme, what is particular to the company first, and the price last."""
    own = [each for each in own_points(dossier) if each.is_bullish == is_bullish]
    found = {each.theme: each for each in own[:MOST_OF_ITS_OWN]}
    for rule in (_growth, _profit, _cash, _debt, _valuation, _returns, _price, _opinion):
        for point in rule(dossier):
            if point.is_bullish == is_bullish:
                found.setdefault(point.theme, point)
    return list(found.values())[:MOST_POINTS]


def write_bull(dossier: Dossier) -> Draft:
    return _case(dossier, True)


def write_bear(dossier: Dossier) -> Draft:
    return _case(dossier, False)


def _case(dossier: Dossier, is_bullish: bool) -> Draft:
    if not dossier.facts:
        return Draft()
    paragraph = Paragraph(dossier)
    for point in points(dossier, is_bullish):
        if point.evidence and not point.facts:
            paragraph.add_whole(point.evidence, point.theme)
        elif point.evidence:
            paragraph.add(point.facts[0], point.evidence, point.theme)
        else:
            paragraph.state(point.facts, point.theme)
    nothing = f"None of the figures at hand speaks clearly {'for' if is_bullish else 'against'} {dossier.name}."
    aside = "The bull and bear cases pick facts by fixed rules. They do not weigh them, and are no rating."
    return Draft(paragraph.sentences or [nothing], asides=[aside])


def _growth(dossier: Dossier) -> Iterator[Point]:
    if sales := dossier.current("revenue_growth"):
        evidence, quarter = f"{ITS} revenue {grew(sales)}", dossier.current("revenue_growth", QUARTER)
        # A year's figure can hide a turn.
        if quarter and quarter.end == sales.end and abs(quarter.number - sales.number) >= 0.1:
            evidence += f"; {dossier.when(quarter)}, revenue {grew(quarter)} year on year"
        if sales.number >= FAST_GROWTH:
            yield Point(True, "sales growth", [sales], evidence)
        elif sales.number < 0:
            yield Point(False, "shrinking sales", [sales], evidence)
        elif sales.number < 0.03:
            yield Point(False, "flat sales", [sales], evidence)
    if earnings := dossier.current("eps_diluted_growth"):
        told = [earnings], f"{ITS} diluted EPS {grew(earnings)}"
        if earnings.number >= 0.1 and not (sales and sales.number >= FAST_GROWTH):
            yield Point(True, "earnings growth", *told)
        elif earnings.number <= -0.1:
            yield Point(False, "weaker earnings", *told)


def _profit(dossier: Dossier) -> Iterator[Point]:
    income, margin = dossier.current("net_income"), dossier.current("operating_margin") or dossier.current("net_margin")
    if income and income.number < 0:
        yield Point(False, "losses", [income], f"{IT} had {profit(income)}")
    elif margin and margin.number >= 0.2:
        yield Point(True, "wide margins", [margin])
    elif margin and margin.number < 0.05:
        yield Point(False, "thin margins", [margin])
    elif (equity := dossier.current("return_on_equity")) and equity.number >= 0.15:
        yield Point(True, "return on equity", [equity])


def _cash(dossier: Dossier) -> Iterator[Point]:
    flow, margin = dossier.current("free_cash_flow"), dossier.current("free_cash_flow_margin")
    if flow and flow.number < 0:
        yield Point(False, "cash burn", [flow])
    elif margin and margin.number >= 0.15:
        yield Point(True, "cash generation", [margin])


def _debt(dossier: Dossier) -> Iterator[Point]:
    cash, debt, gearing = map(dossier.current, ("cash", "total_debt", "debt_to_equity"))
    if dossier.current("deposits"):  # borrowing is a bank's trade
        return
    liquid = list(filter(None, [cash, dossier.current("short_term_investments")]))
    if cash and debt and sum(fact.number for fact in liquid) > debt.number:
        yield Point(True, "its balance sheet", [*liquid, debt])
    elif gearing and gearing.number >= 2:
        yield Point(False, "debt", [gearing])


def _valuation(dossier: Dossier) -> Iterator[Point]:
    if not (lead := lead_multiple(dossier)):
        return
    multiple, median = lead
    gap = multiple.number / median.number - 1 if median else 0
    if median and gap >= 0.15:
        yield Point(False, "a premium to its own past", [multiple, median])
    elif multiple.number >= HIGH_MULTIPLE[multiple.metric]:  # which is never also a point for it
        yield Point(False, "its high multiple", [multiple])
    elif median and gap <= -0.15:
        yield Point(True, "a discount to its own past", [multiple, median])


def _returns(dossier: Dossier) -> Iterator[Point]:
    if shares := dossier.current("share_count_growth"):
        evidence = [shares], f"{ITS} diluted share count {grew(shares)}"
        if shares.number <= -0.02:
            yield Point(True, "buybacks", *evidence)
        elif shares.number >= 0.02:
            yield Point(False, "dilution", *evidence)
    if (paid := dossier.current("dividend_yield")) and paid.number >= 0.02:
        yield Point(True, "its dividend", [paid])


def _price(dossier: Dossier) -> Iterator[Point]:
    if pair := return_and_benchmark(dossier):
        gap, evidence = pair[0].number - pair[1].number, ([pair[0]], against_the_market(dossier, *pair))
        if gap >= 0.05:
            yield Point(True, "outperformance", *evidence)
        elif gap <= -0.05:
            yield Point(False, "underperformance", *evidence)
    if (distance := dossier.current("sma_distance_200")) and dossier.current("sma_200"):
        evidence = [distance], f"{IT} stood {distances(dossier.sheet, dossier.symbol, 'sma_200')}"
        lately = dossier.current("sma_distance_50") or distance  # the two averages must agree
        if distance.number >= 0.05 and lately.number >= 0:
            yield Point(True, "a rising trend", *evidence)
        elif distance.number <= -0.05 and lately.number < 0:
            yield Point(False, "a falling trend", *evidence)
    if (fall := dossier.current("max_drawdown")) and fall.number <= -0.2:
        yield Point(False, "a deep drawdown", [fall])


def _opinion(dossier: Dossier) -> Iterator[Point]:
    if (short := dossier.current("short_float")) and short.number >= 0.05:
        yield Point(False, "short interest", [short])
    if (added := dossier.current("risks_added")) and added.number:
        evidence = f"{dossier.name} has listed {counted(added, 'new risk factor')}"
        yield Point(False, "new risk factors", [], evidence)
