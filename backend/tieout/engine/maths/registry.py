"""Methods by name and version, so that a derived fact can be computed again from its inputs alone."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TypeVar

from tieout.domain import catalogue
from tieout.domain.facts import Fact, Params
from tieout.engine.maths.series import Series

Function = TypeVar("Function", bound=Callable[..., float | date])


@dataclass(frozen=True)
class Method:
    id: str
    function: Callable[..., float | date]
    keywords: frozenset[str]  # filled from the metric's arguments and the fact's params


METHODS: dict[str, Method] = {}


def method(version: int) -> Callable[[Function], Function]:
    """Register a function under its name. Raise the version whenever its results change."""

    def register(function: Function) -> Function:
        parameters = inspect.signature(function).parameters.values()
        keywords = frozenset(each.name for each in parameters if each.kind is each.KEYWORD_ONLY)
        METHODS[function.__name__] = Method(f"{function.__name__}@{version}", function, keywords)
        return function

    return register


def recompute(fact: Fact, inputs: Mapping[str, Series | Fact]) -> float | date:
    name = (fact.method or "").partition("@")[0]
    if name not in METHODS or METHODS[name].id != fact.method:
        raise LookupError(f"{fact.id} names the method {fact.method}, which this version does not have.")
    arguments = catalogue.metric(fact.metric).arguments | fact.params
    return apply(METHODS[name], [inputs[key] for key in fact.inputs], arguments)


def apply(chosen: Method, inputs: Sequence[Series | Fact], arguments: Params) -> float | date:
    return chosen.function(
        *(item.value if isinstance(item, Fact) else item for item in inputs),
        **{name: value for name, value in arguments.items() if name in chosen.keywords},
    )
