"""Methods by name and version, so that a derived fact can be computed again from its inputs alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import TypeVar

from tieout.analytics.series import Series
from tieout.domain.facts import Fact

Function = TypeVar("Function", bound=Callable[..., float | date])


@dataclass(frozen=True)
class Method:
    id: str
    function: Callable[..., float | date]


METHODS: dict[str, Method] = {}


def method(version: int) -> Callable[[Function], Function]:
    """Register a function under its name. Raise the version whenever its results change."""

    def register(function: Function) -> Function:
        METHODS[function.__name__] = Method(f"{function.__name__}@{version}", function)
        return function

    return register


def recompute(fact: Fact, inputs: Mapping[str, Series | Fact]) -> float | date:
    name = (fact.method or "").partition("@")[0]
    if name not in METHODS or METHODS[name].id != fact.method:
        raise LookupError(f"{fact.id} names the method {fact.method}, which this version does not have.")
    return apply(METHODS[name], [inputs[key] for key in fact.inputs])


def apply(chosen: Method, inputs: list[Series | Fact]) -> float | date:
    return chosen.function(*(item.value if isinstance(item, Fact) else item for item in inputs))
