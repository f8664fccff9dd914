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
    if view == "news" and "why" in phrase.marks and any(catalogue.metric(each).is_filed for each in names):
        view, phrase = "filings", phrase.but(times=()).marked("search")  # the company's own account of its figures
    if view == "news" and "why" in phrase.marks and (phrase.sign or phrase.steps & MOVES or phrase.has_period or "return" in phrase.hints) and not any(catalogue.metric(each).topic not in ("quote", "performance") for each in names if catalogue.find(each)):
        view = "move"
    phrase = phrase.placed_like(next(iter(phrase.parts), phrase))
    options, phrase = _MAKERS[view](context, phrase, names)
    periods = [When(each.meant(view == "statements" or "fiscal" in phrase.marks)) for each in phrase.times]
    if view not in ("news", "filings", "brief", "move"):
        chart = "drawdown" if phrase.terms.get("chart") == "default" and names == ["max_drawdown"] else phrase.terms.get("chart")
        options |= {"chart": "price" if chart == "default" and view != "performance" else None if chart == "default" else chart}
        options |= {"currency": phrase.terms.get("currency")} if view not in ("earnings", "analysts", "macro") else {}
        left = [
            *(phrase.terms.keys() - {"chart", "currency", "excluded", "order", "dividends"}),
            *phrase.steps - {"sum"},
            *(each for each in ("rank", "test", "when", "unit") if getattr(phrase, each)),
            *phrase.marks & {"not", "previous"},
            *(["how_many"] if "how_many" in phrase.marks and view in ("quote", "performance") and not set(names) & {"volume", "average_volume", "total_volume"} and not phrase.terms.get("size") and "shares" not in str(names) and not any(catalogue.metric(each).unit in ("number", "days", "shares") for each in names) else []),
        ]
        if left:
            raise unused(phrase, left[0])
    for each in periods:
        if not each.period.is_fiscal and view != "statements":
            each.period.window(context.today)
    subjects = Items(()) if view == "macro" else members(phrase)
    return call(view, subjects, *([one_or_all(periods)] if periods else []), **options)
