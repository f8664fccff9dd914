"""What the commands share. It leaves the MCP SDK unimported, so that a tool server can be started first."""

import sys
from argparse import Namespace
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from tieout.cli.sec_contact import asking_if_needed
from tieout.domain.errors import InvalidRequest
from tieout.domain.limits import checked_as_of
from tieout.mcp.child import Child
from tieout.settings import SAMPLE_FOLDER, Settings

if TYPE_CHECKING:
    from pydantic import BaseModel

    from tieout.domain.report import Report
    from tieout.research.researcher import Researcher
    from tieout.store.store import Store

Result = TypeVar("Result")
_NOT_TEXT = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a Word or other zipped document",
    b"{\\rtf": "RTF",
    b"\xd0\xcf\x11\xe0": "an Office document",
}


def settings_of(arguments: Namespace) -> Settings:
    if arguments.demo and arguments.data is not None:
        raise InvalidRequest("bad_flags", "Give --demo or --data, and not both.")
    return Settings.load(SAMPLE_FOLDER if arguments.demo else arguments.data)


def as_of(arguments: Namespace) -> date | None:
    return None if arguments.as_of is None else checked_as_of(arguments.as_of)


def with_researcher(
    settings: Settings,
    work: Callable[["Researcher"], Awaitable[Result]],
    uses_tools: bool = True,
    child: Child | None = None,
    stops_for_contact: bool = False,
) -> Result:
    """`child` is the tool server that `main` started, if it did."""
    # Before the heavy imports below, so that the two processes warm up side by side.
    child = (child or Child()).configure(settings) if settings.mcp == "stdio" and uses_tools else None

    import asyncio

    from tieout.research.researcher import Researcher

    async def once() -> Result:
        async with Researcher(settings, child) as researcher:
            researcher.client.stops_for_contact = stops_for_contact
            return await work(researcher)

    return asyncio.run(once())


def researched(
    arguments: Namespace, settings: Settings, work: Callable[["Researcher"], Awaitable[Result]], uses_tools: bool = True
) -> Result:
    """As `with_researcher`, for work that may need the SEC: a person is asked for the contact, if there is none."""
    children = [arguments.child]  # a tool server serves one attempt

    def attempt(stops_for_contact: bool) -> Result:
        return with_researcher(settings, work, uses_tools, children.pop() if children else None, stops_for_contact)

    return asking_if_needed(settings, arguments, attempt)


@contextmanager
def open_store() -> Iterator["Store"]:
    from tieout.store.store import Store

    with closing(Store(Settings.load())) as store:
        yield store


def text_of(name: str, limit: int) -> str:
    most = limit * 4 + 8  # as UTF-32; any more is over the limit in every encoding
    try:
        if name == "-":
            content = sys.stdin.buffer.read(most)
        else:
            with Path(name).expanduser().open("rb") as file:
                content = file.read(most)
    except OSError as error:
        raise InvalidRequest(
            "bad_file", f"{name} cannot be read ({error.strerror}). Give a text file, or - for standard input."
        ) from None
    kind = next((kind for start, kind in _NOT_TEXT.items() if content.startswith(start)), None)
    if not kind:
        from tieout.sources.files.table import decoded

        if "\0" not in (text := decoded(content)):
            return text
    raise InvalidRequest("bad_file", f"{name} is {kind or 'not text'}. Save it as plain text.")


def show(report: "Report", arguments: Namespace) -> int:
    """Prints a report, and returns the exit status."""
    if arguments.json:
        print_json(report)
    else:
        from tieout.cli import terminal

        terminal.print_report(report, arguments.trace)
    return 0 if report.success and report.check.passed else 1


def print_json(value: "BaseModel | Sequence[BaseModel]") -> None:
    from pydantic_core import to_json

    # In ASCII, so that it is valid whatever the terminal's encoding.
    print(to_json(value, indent=2, ensure_ascii=True).decode())
