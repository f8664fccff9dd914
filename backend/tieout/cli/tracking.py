"""The commands thesis, watch and diff."""

import sys
from argparse import Namespace
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from tieout.cli import common
from tieout.domain.errors import InvalidRequest

if TYPE_CHECKING:
    from tieout.domain.changes import Look, Watched
    from tieout.domain.theses import Scorecard, Thesis
    from tieout.research.researcher import Researcher


def add_thesis(arguments: Namespace) -> int:
    as_of = common.as_of(arguments)

    async def work(researcher: "Researcher") -> "Thesis":
        from tieout.research.tracking import theses

        return await theses.record(
            researcher, " ".join(arguments.statement), arguments.probability, arguments.by, as_of
        )

    _print(common.researched(arguments, common.settings_of(arguments), work), arguments)
    return 0


def scorecard(arguments: Namespace) -> int:
    as_of = common.as_of(arguments)

    async def work(researcher: "Researcher") -> "Scorecard":
        from tieout.research.tracking import theses

        return await theses.scorecard(researcher, as_of)

    _print(card := common.researched(arguments, common.settings_of(arguments), work), arguments)
    return 1 if card.errors else 0


def _print(result: "Thesis | Scorecard", arguments: Namespace) -> None:
    from tieout.cli import tracking_terminal

    (common.print_json if arguments.json else tracking_terminal.print_theses)(result)


def delete_thesis(arguments: Namespace) -> int:
    with common.open_store() as store:
        deleted = store.theses.delete(arguments.id)
    print(f'{{"deleted": "{deleted}"}}' if arguments.json else f"Deleted thesis {deleted[:8]}.")
    return 0


def add_symbols(arguments: Namespace) -> int:
    from tieout.research.tracking import watch

    return _print_watchlist_after(
        arguments, lambda researcher: watch.add(researcher, arguments.symbols, arguments.as_of), uses_tools=True
    )


def remove_symbols(arguments: Namespace) -> int:
    from tieout.research.tracking import watch

    return _print_watchlist_after(arguments, lambda researcher: watch.remove(researcher, arguments.symbols))


def list_symbols(arguments: Namespace) -> int:
    from tieout.research.tracking import watch

    return _print_watchlist_after(arguments, watch.watched)


def _print_watchlist_after(
    arguments: Namespace, work: Callable[["Researcher"], Awaitable["list[Watched]"]], uses_tools: bool = False
) -> int:
    from tieout.cli import tracking_terminal

    if arguments.quiet or arguments.peek or arguments.since:
        raise InvalidRequest("bad_flags", "--quiet, --peek and --since go only with a look: plain `tieout watch`.")
    watched = common.with_researcher(common.settings_of(arguments), work, uses_tools)
    (common.print_json if arguments.json else tracking_terminal.print_watched)(watched)
    return 0


def look(arguments: Namespace) -> int:
    as_of = common.as_of(arguments)

    def deliver(result: "Look") -> None:
        from tieout.cli import tracking_terminal

        if not arguments.json:
            tracking_terminal.print_look(result, arguments.quiet)
        elif result.changed or not result.complete or not arguments.quiet:
            common.print_json(result)
        sys.stdout.flush()

    async def work(researcher: "Researcher") -> "Look":
        from tieout.research.tracking import watch

        return await watch.look(researcher, as_of, arguments.since, arguments.peek, deliver)

    return 0 if common.researched(arguments, common.settings_of(arguments), work).complete else 1


def diff(arguments: Namespace) -> int:
    from tieout.cli import tracking_terminal
    from tieout.research.tracking import briefs

    with common.open_store() as store:
        if arguments.new:
            result = briefs.of_runs(store, arguments.old, arguments.new)
        else:
            result = briefs.of_symbol(store, arguments.old, common.settings_of(arguments).source or None)
    if arguments.json:
        common.print_json(result)
    else:
        tracking_terminal.print_diff(result, arguments.all)
    return 0
