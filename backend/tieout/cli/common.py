"""What the commands share. It imports nothing heavy, so that a tool server can be started first."""

from argparse import Namespace
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date
from typing import TYPE_CHECKING, TypeVar

from tieout.domain.limits import checked_as_of
from tieout.pipeline.child import Child
from tieout.settings import SAMPLE_FOLDER, Settings

if TYPE_CHECKING:
    from pydantic import BaseModel

    from tieout.pipeline.engine import Engine
    from tieout.store.store import Store

Result = TypeVar("Result")


def settings_of(arguments: Namespace) -> Settings:
    return Settings.load(SAMPLE_FOLDER if arguments.demo else arguments.data)


def as_of(arguments: Namespace) -> date | None:
    return None if arguments.as_of is None else checked_as_of(arguments.as_of)


def with_engine(settings: Settings, work: Callable[["Engine"], Awaitable[Result]], uses_tools: bool = True) -> Result:
    # Started before the heavy imports below, so that the two processes warm up side by side.
    child = Child(settings) if settings.mcp == "stdio" and uses_tools else None

    import asyncio

    from tieout.pipeline.engine import Engine

    async def once() -> Result:
        async with Engine(settings, child) as engine:
            return await work(engine)

    return asyncio.run(once())


@contextmanager
def open_store() -> Iterator["Store"]:
    from tieout.store.store import Store

    with closing(Store(Settings.load())) as store:
        yield store


def print_json(value: "BaseModel | Sequence[BaseModel]") -> None:
    from pydantic_core import to_json

    # In ASCII, so that it is valid whatever the terminal's encoding.
    print(to_json(value, indent=2, ensure_ascii=True).decode())
