"""A view's formula: its subjects, its periods and its options."""

from collections.abc import Callable

from tieout.domain import catalogue
from tieout.domain.formula.nodes import Items, Node, When, call
from tieout.domain.meaning import Phrase
from tieout.planner.measures import MOVES
from tieout.planner.outcomes import unused
from tieout.planner.views import company, market
from tieout.planner.views.choice import names_in
from tieout.planner.views.options import Context, Options, one_or_all

_MAKERS: dict[str, Callable[[Context, Phrase, list[str]], tuple[Options, Phrase]]] = {
    "quote": market.quote,
    "performance": market.performance,
    "technicals": market.technicals,
    "events": market.events,
    "dividends": market.dividends,
    "peers": market.peers,
    "portfolio": market.portfolio,
    "move": market.move,
    "statements": company.statements,
    "valuation": company.valuation,
    "comps": company.comps,
    "recap": company.recap,
    "outlook": company.guidance,
    "against_guidance": company.guidance,
    "earnings": company.earnings,
    "analysts": company.analysts,
    "macro": company.macro,
    "news": company.news,
    "filings": company.filings,
    "brief": company.brief,
}


def formula_of(view: str, phrase: Phrase, context: Context, members: Callable[[Phrase], Node]) -> Node:
    names = [each for each in names_in(phrase) or [] if catalogue.find(each) or (each, view) == ("upside", "analysts")]
    if names_in(phrase) is None and view not in ("news", "filings", "brief", "peers"):
        raise unused(phrase, "operator")
    metrics = [each for each in map(catalogue.find, names) if each]
    if view == "news" and "why" in phrase.marks:
        is_of_a_move = phrase.sign or phrase.steps & MOVES or phrase.has_period or "return" in phrase.hints
        if any(each.is_filed for each in metrics):  # the company's own account of its figures
            view, phrase = "filings", company.in_its_report(phrase).marked("search")
        elif is_of_a_move and all(each.topic in ("quote", "performance") for each in metrics):
            view = "move"
    phrase = phrase.placed_like(next(iter(phrase.parts), phrase))
    options, phrase = _MAKERS[view](context, phrase, names)
    periods = [When(each.meant(view == "statements" or "fiscal" in phrase.marks)) for each in phrase.times]
    if view not in ("news", "filings", "brief", "move"):
        chart = (
            "drawdown"
            if phrase.terms.get("chart") == "default" and names == ["max_drawdown"]
            else phrase.terms.get("chart")
        )
        options |= {
            "chart": "price" if chart == "default" and view != "performance" else None if chart == "default" else chart
        }
        options |= {"currency": phrase.terms.get("currency")} if view not in ("earnings", "analysts", "macro") else {}
        left = {
            *phrase.terms,
            *phrase.steps,
            *phrase.slots & {"rank", "test", "when", "unit"},
            *phrase.marks & {"not", "previous"},
        }
        left -= {"chart", "currency", "excluded", "order", "dividends", "sum"}
        if "sum" in phrase.steps and "weak_sum" not in phrase.marks and len(phrase.times) > 1:
            left.add("sum")
        is_a_count = "size" in phrase.terms or any(each.unit in ("number", "days", "shares") for each in metrics)
        if "how_many" in phrase.marks and view in ("quote", "performance", "peers") and not is_a_count:
            left.add("how_many")
        if left:
            raise unused(phrase, min(left))
    for each in periods:
        if not each.period.is_fiscal and view != "statements":
            each.period.window(context.today)
    subjects = Items(()) if view == "macro" else members(phrase)
    return call(view, subjects, *([one_or_all(periods)] if periods else []), **options)
