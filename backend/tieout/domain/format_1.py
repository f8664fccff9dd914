"""Migrates the request of a format 1 report, whose fields described a question before there were formulas."""

from typing import TYPE_CHECKING, Any

from tieout.domain import catalogue, fiscal
from tieout.domain.meaning import Amount, Phrase, Test, Thread, Time

if TYPE_CHECKING:
    from tieout.domain.request import AnalysisRequest

_DEFAULTS = {"dividends": True, "among": "tickers", "action": "list", "weights": {}}  # others were null, false or []
_VIEWS = {"fundamentals": "statements", "quote": None, "dividends": None}
_MEASURES = {"quote": ["close"], "dividends": ["dividends"]}  # of a topic, where the request named none
_SIDES = {"above": ">", "below": "<", "at_least": ">=", "at_most": "<="}


def without_defaults(fields: Any) -> Any:
    """A request's JSON as its hashes were taken. Its old fields are extras now, whose defaults no model knows."""
    if isinstance(fields, list):
        return list(map(without_defaults, fields))
    if not isinstance(fields, dict):
        return fields
    return {name: without_defaults(each) for name, each in fields.items() if not _is_a_default(name, each)}


def _is_a_default(name: str, value: object) -> bool:
    return value == _DEFAULTS[name] if name in _DEFAULTS else value is None or value is False or value == []


def thread_of(request: "AnalysisRequest") -> Thread:
    """What a later question can take from it."""
    if request.outcome != "answer":
        return Thread()
    old = request.model_extra or {}
    periods = old.get("fiscal_periods") or [*filter(None, [request.period]), *old.get("other_periods", ())]
    subjects = list(old.get("weights") or request.tickers)
    times = [Time(str(each), fiscal.as_fiscal(str(each))) for each in periods]
    phrase = _asked(old, list(request.topics)).but(subjects=tuple(subjects), times=tuple(times), terms=_terms(old))
    return Thread(asked=[phrase], subjects=subjects, times=times)


def _asked(old: dict[str, Any], topics: list[str]) -> Phrase:
    screen = old.get("screen") or {}
    which = ("which", "many") if screen.get("among", "").startswith("folder") else ("which",)
    if tests := list(map(_test, screen.get("conditions", ()))):
        return _joined(tests, "or" if screen.get("any_of") else "and").marked(*which)
    if old.get("asks_why"):
        sign = {"rose": 1, "fell": -1}.get(str(old.get("premise")), 0)
        return Phrase(views=("news",), steps=frozenset({"move"}), sign=sign).marked("why")
    names = [each for each in old.get("metrics", ()) if catalogue.find(str(each))]
    names = names or _MEASURES.get(next(iter(topics), ""), [])
    views = [_VIEWS.get(topic, topic) for topic in topics if not names or topic in ("portfolio", "peers")]
    phrase = _joined([Phrase(measure=each) for each in names], "list").but(views=tuple(filter(None, views)))
    is_a_ranking = old.get("rank") and len(names) == 1 and not old.get("yes_or_no") and not phrase.views
    return phrase.but(rank=old["rank"]).marked(*which) if is_a_ranking else phrase


def _joined(parts: list[Phrase], operator: str) -> Phrase:
    return Phrase(operator=operator, parts=tuple(parts)) if parts[1:] else next(iter(parts), Phrase())


def _test(condition: dict[str, Any]) -> Phrase:
    metric = catalogue.metric(condition["metric"])
    unit: Any = {"fraction": "percent", "points": "points", "money": "money", "price": "money"}.get(
        metric.unit, "plain"
    )
    level = Phrase(number=Amount(condition["level"], unit, condition.get("currency")))
    return Phrase(measure=metric.name, test=Test(_SIDES[condition["side"]], level)).marked("level")


def _terms(old: dict[str, Any]) -> dict[str, Any]:
    assumed, weights = old.get("assumptions") or {}, old.get("weights") or {}
    found = {
        "sizes": tuple(weights.values()) or None,
        "sizes_in": "percent" if weights else None,
        "size": old.get("amount") and Amount(old["amount"], "money", old.get("amount_currency")),
        "currency": old.get("currency"),
        "dividends": "without" if old.get("dividends") is False else None,
        "versus": old.get("benchmark") and (old["benchmark"],),
        "kinds": tuple(old.get("statements") or ()) or None,
        "discount": assumed.get("discount_rate"),
        "terminal": assumed.get("terminal_growth"),
    }
    if assumed.get("growth") is not None:
        found |= {"rates": (assumed["growth"],), "years": (float(assumed.get("years") or 0),)}
    return {name: each for name, each in found.items() if each is not None}
