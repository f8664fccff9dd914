"""A view in words, with what its options ask for."""

from collections.abc import Callable

from tieout.domain import catalogue
from tieout.domain.display import in_currency, listed, show
from tieout.domain.errors import InvalidRequest
from tieout.domain.formula import steps
from tieout.domain.formula.functions import VIEWS
from tieout.domain.formula.nodes import Call, Node, Number, Words, walk

_OPTIONS = {
    "benchmark": "against {}",
    "amount": "with {} invested",
    "weights": "weighted {}",
    "shares": "with {} shares",
    "cash": "with {} in cash",
    "peers": "beside {}",
    "exclude": "leaving out {}",
    "rank": "{} first",
    "growth": "with growth of {}",
    "discount": "at a discount rate of {}",
    "terminal_growth": "with terminal growth of {}",
    "years": "over {} years",
    "chart": "with a {} chart",
    "interval": "with {} closes",
    "rebalance": "rebalanced {}",
    "horizon": "for a {}",
    "about": "about “{}”",
}
_PERCENTAGES = ("weights", "cash", "growth", "discount", "terminal_growth")
_STATEMENTS = {"income": "income statement", "balance": "balance sheet", "cash_flow": "cash flow statement"}
_TOLD_WITH_ANOTHER = ("measures", "kinds", "amount_currency")


def view_words(view: Call, who: str, when: str, words: Callable[[Node], str]) -> str:
    """`who` and `when` are the words for its companies and periods, and `words` gives those of any other part."""
    names = [_STATEMENTS.get(each, each) for each in _listed(view, "kinds")]
    names += map(_label, _listed(view, "measures"))
    what = f"the {listed(names)}" if names else VIEWS[view.function].words
    if names and view.function == "portfolio":
        what += " of a portfolio"
    lead = " ".join(filter(None, [what, who and f"of {who}", when]))
    options = [_option(view, name, each, words) for name, each in view.options if name not in _TOLD_WITH_ANOTHER]
    return ", ".join([lead, *options])


def _listed(view: Call, option: str) -> list[str]:
    given = view.option(option)
    return [each.text for each in walk(given) if isinstance(each, Words)] if given else []


def _label(measure: str) -> str:
    try:
        return catalogue.metric(measure).label
    except InvalidRequest:  # the view itself refuses it, with the nearest name
        return measure


def _option(view: Call, name: str, node: Node, words: Callable[[Node], str]) -> str:
    said, numbers = words(node), [each.value for each in walk(node) if isinstance(each, Number)]
    if name == "dividends":
        return "with dividends" if said == "yes" else "without dividends"
    if name == "as_reported":
        return "as reported" if said == "yes" else "in the standard lines"
    if name == "absent":
        return "those without the words first" if said == "yes" else "those with the words first"
    if name == "benchmark" and _listed(view, "measures") == ["correlation"]:
        return f"with {said}"
    if name == "chart" and said == "none":
        return "with no chart"
    if name == "currency":
        return in_currency(said.upper())
    if name == "amount":
        said = show(steps.constant(numbers[0], "money", view.words("amount_currency").upper() or None))
    elif name in _PERCENTAGES:
        said = listed([show(steps.constant(round(each, 4), "fraction")) for each in numbers])
    return _OPTIONS.get(name, f"{name.replace('_', ' ')}: {{}}").format(said)
