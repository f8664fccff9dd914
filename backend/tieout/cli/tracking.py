"""The commands thesis, watch and diff."""

import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from tieout.cli import common
from tieout.domain.errors import InvalidRequest

if TYPE_CHECKING:
    from tieout.domain.changes import Look, Watched
    from tieout.domain.theses import Scorecard, Thesis
    from tieout.pipeline.engine import Engine


def thesis(arguments: Namespace) -> int:
    if arguments.action == "delete":
        return _delete_thesis(arguments.id, arguments.json)
    as_of = common.as_of(arguments)

    async def work(engine: "Engine") -> "Thesis | Scorecard":
        from tieout.pipeline.tracking import theses

        if arguments.action == "add":
            return await theses.record(
                engine, " ".join(arguments.statement), arguments.probability, arguments.by, as_of
            )
        return await theses.scorecard(engine, as_of)

    result = common.with_engine(common.settings_of(arguments), work)

    from tieout.cli import tracking_terminal

    (common.print_json if arguments.json else tracking_terminal.print_theses)(result)
    return 1 if getattr(result, "errors", None) else 0


def _delete_thesis(given: str, as_json: bool) -> int:
    with common.open_store() as store:
        deleted = store.theses.delete(given)
    print(f'{{"deleted": "{deleted}"}}' if as_json else f"Deleted thesis {deleted[:8]}.")
    return 0


def watch(arguments: Namespace) -> int:
    if not (action := arguments.action):
        return _look(arguments)
    if arguments.quiet or arguments.peek or arguments.since:
        raise InvalidRequest("bad_flags", "--quiet, --peek and --since go only with a look: plain `tieout watch`.")
    as_of = common.as_of(arguments)

    async def work(engine: "Engine") -> "list[Watched]":
        from tieout.pipeline.tracking import watch

        if action == "add":
            return await watch.add(engine, arguments.symbols, as_of)
        return await (watch.remove(engine, arguments.symbols) if action == "remove" else watch.watched(engine))

    result = common.with_engine(common.settings_of(arguments), work, uses_tools=action == "add")

    from tieout.cli import tracking_terminal

    (common.print_json if arguments.json else tracking_terminal.print_watched)(result)
    return 0


def _look(arguments: Namespace) -> int:
    as_of = common.as_of(arguments)

    def deliver(look: "Look") -> None:
        from tieout.cli import tracking_terminal

        if arguments.json and (look.changed or not look.complete or not arguments.quiet):
            common.print_json(look)
        elif not arguments.json:
            tracking_terminal.print_look(look, arguments.quiet)
        sys.stdout.flush()

    async def work(engine: "Engine") -> "Look":
        from tieout.pipeline.tracking import watch

        return await watch.look(engine, as_of, arguments.since, arguments.peek, deliver)

    return 0 if common.with_engine(common.settings_of(arguments), work).complete else 1


def diff(arguments: Namespace) -> int:
    from tieout.cli import tracking_terminal
    from tieout.pipeline.tracking import briefs

    with common.open_store() as store:
        if arguments.new:
            result = briefs.of_runs(store, arguments.old, arguments.new)
        else:
            is_chosen = arguments.demo or arguments.data
            result = briefs.of_symbol(store, arguments.old, common.settings_of(arguments).source if is_chosen else None)
    if arguments.json:
        common.print_json(result)
    else:
        tracking_terminal.print_diff(result, arguments.all)
    return 0
