"""Migrates the request of a format 1 report, whose fields described a question before there were formulas."""

from typing import TYPE_CHECKING, Any

from tieout.domain import catalogue, fiscal
from tieout.domain.meaning import Phrase, Thread, Time

if TYPE_CHECKING:
    from tieout.domain.request import AnalysisRequest

_DEFAULTS = {"dividends": True, "among": "tickers", "action": "list", "weights": {}}  # others were null, false or []
_VIEWS = {"fundamentals": "statements", "quote": None, "dividends": None}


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
    old = request.model_extra or {}
    if request.outcome != "answer":
        return Thread()
    periods = old.get("fiscal_periods") or [*filter(None, [request.period]), *old.get("other_periods", ())]
    names = [each for each in old.get("metrics", ()) if catalogue.find(str(each))] or {
        "quote": ["close"],
        "dividends": ["dividends"],
    }.get(next(iter(request.topics), ""), [])
    views = [_VIEWS.get(topic, topic) for topic in request.topics if not names or topic in ("portfolio", "peers")]
    subjects, terms = tuple(request.tickers), dict[str, Any]()
    if weights := old.get("weights"):
        subjects, terms = tuple(weights), {"sizes": tuple(weights.values()), "sizes_in": "percent"}
    phrase = Phrase(
        measure=names[0] if len(names) == 1 else None,
        operator="list" if names[1:] else None,
        parts=tuple(Phrase(measure=each) for each in names) if names[1:] else (),
        views=tuple(filter(None, views)),
        subjects=subjects,
        times=tuple(Time(str(each), fiscal.as_fiscal(str(each))) for each in periods),
        terms=terms,
    )
    return Thread(asked=[phrase], subjects=list(subjects), times=list(phrase.times))
