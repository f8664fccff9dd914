"""What the prose of a report or a release may name in braces: a period's figures, and the reasons for their change."""

from invented import parts
from invented.ledger import Figures
from invented.lines import change, in_words
from invented.markup import long_date
from invented.tables import Tables

ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth"}


def fields(tables: Tables) -> dict[str, object]:
    """Of the first two columns: the year or the quarter, and the same a year before."""
    company, quarter = tables.company, tables.quarter
    now, before = (
        tables.books.flows(span, tables.day) | tables.books.balance(span[-1].end, tables.day)
        for span in tables.spans[:2]
    )
    is_wider = now["gross_profit"] / now["revenue"] > before["gross_profit"] / before["revenue"]
    return {
        "name": company.name,
        "legal_name": company.legal_name,
        "symbol": company.symbol,
        "year": quarter.year,
        "last_year": quarter.year - 1,
        "ordinal": ORDINALS[quarter.number],
        "end": long_date(quarter.end),
        "filed": long_date(quarter.filed),
        "released": long_date(quarter.released),
        "revenue_change": change(now["revenue"], before["revenue"]),
        "now": _phrases(now),
        "before": _phrases(before),
        "margin_move": "increase" if is_wider else "decrease",
        "margin_reason": company.report.margin_rise if is_wider else company.report.margin_fall,
        **_reasons(tables),
    }


def _phrases(figures: Figures) -> dict[str, str]:
    words = in_words(figures)
    net = "net income" if figures["net_income"] > 0 else "a net loss"
    operating = "operating income" if figures["operating_income"] > 0 else "an operating loss"
    cash = "provided" if figures["operating_cash_flow"] > 0 else "used"
    return words | {
        "gross_margin": f"{figures['gross_profit'] / figures['revenue']:.1%}",
        "net_result": f"{net} of {words['net_income']}",
        "operating_result": f"{operating} of {words['operating_income']}",
        "operating_cash": f"{cash} {words['operating_cash_flow']}",
    }


def _reasons(tables: Tables) -> dict[str, str]:
    """A change is put down to the product that moved most in its direction."""
    company, year = tables.company, tables.quarter.year
    now, before = (parts.revenue(company.parts.products, tables.books, span, tables.day) for span in tables.spans[:2])
    moves = {name: now[name] - before[name] for name in now}

    def reason(segment: str | None) -> str:
        own = [each for each in company.parts.products if segment in (None, parts.segment_of(company, each, year))]
        if sum(moves[each.name] for each in own) > 0:
            return max(own, key=lambda each: moves[each.name]).rise
        return min(own, key=lambda each: moves[each.name]).fall

    sales, earlier = (parts.by_segment(company, each, year) for each in (now, before))
    segments = [
        f"{name} revenue was {in_words(dict(sales))[name]}, {change(sales[name], earlier[name])} from a year earlier, "
        f"primarily due to {reason(name)}."
        for name in sales
    ]
    return {
        "revenue_move": "increase" if sum(moves.values()) > 0 else "decrease",
        "revenue_reason": reason(None),
        "segments": "\n\n".join(segments),
    }
