"""The arguments of diff, watch and thesis. An action's flags may stand before it or after it."""

from argparse import SUPPRESS, ArgumentParser
from collections.abc import Callable, Mapping
from typing import Any

_SHARED = ("--as-of", "--data", "--demo", "--json")


def add(command: Callable[..., ArgumentParser], flags: Mapping[str, Any]) -> None:
    def actions_of(parent: ArgumentParser) -> Callable[[str, str], ArgumentParser]:
        actions = parent.add_subparsers(dest="action", metavar="ACTION")

        def action(name: str, summary: str) -> ArgumentParser:
            each = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
            for flag in _SHARED:
                each.add_argument(flag, **flags[flag], default=SUPPRESS)
            return each

        return action

    diff = command("diff", "tracking", "Set two briefs of a company side by side.", "--data", "--demo", "--json")
    diff.add_argument("old", metavar="SYMBOL|ID", help="a symbol, for its two newest briefs; or the first of two runs")
    diff.add_argument("new", nargs="?", metavar="ID", help="the second run")
    diff.add_argument("--all", action="store_true", help="print every figure, and not only the first of each kind")

    watch = command("watch", "tracking", "Tell what changed on your watchlist since the last look.", *_SHARED)
    watch.add_argument("--quiet", action="store_true", help="print only what changed, and nothing if nothing did")
    watch.add_argument("--peek", action="store_true", help="look without moving the mark")
    watch.add_argument("--since", metavar="DATE", help="look from this day, without moving the mark")
    action = actions_of(watch)
    action("add", "Watch symbols; with --as-of, from that day.").add_argument("symbols", nargs="+", metavar="SYMBOL")
    action("remove", "Stop watching symbols.").add_argument("symbols", nargs="+", metavar="SYMBOL")
    action("list", "List the symbols, with no look at them.")

    action = actions_of(
        command("thesis", "tracking", "Record statements that can turn out false, and score them.", *_SHARED)
    )
    record = action("add", "Record a thesis.")
    record.add_argument("statement", nargs="+", metavar="STATEMENT", help='such as "KO beats SPY in 2026"')
    record.add_argument("--probability", type=float, metavar="P", help="how likely you think it, from 0 to 1")
    record.add_argument("--by", metavar="DATE", help="its date, where the statement names none")
    action("list", "Score every thesis, and print the scorecard. This is the default.")
    action("delete", "Delete a thesis.").add_argument("id", metavar="ID", help="or its first characters")
